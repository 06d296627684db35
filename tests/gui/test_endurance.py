"""The window as people have it, with animations: hurried input, and many reloads.

TIDEMARK_MONKEY_SEEDS and TIDEMARK_MONKEY_STEPS make the monkey's run longer; scripts/monkey sets them.
"""

import os
import re
import resource
import subprocess
import time

import pytest

import crash
import game
from desktop import eventually, wait_for
from graph import Graph
from monkey import Monkey
from script import BASE, MIB, SECOND
from views import status_bytes

FIRST_SEED, LAST_SEED = map(int, os.environ.get("TIDEMARK_MONKEY_SEEDS", "1 2").split())
STEPS = int(os.environ.get("TIDEMARK_MONKEY_STEPS", 100))

# GTK 4.8 complains of a row that is recycled while pressed.
GTKS_OWN = "Broken accounting of active state"


@pytest.fixture
def animations():
    return True


@pytest.mark.sanitized
def test_toasts_in_quick_succession(launch, cli, sample):
    before = len(cli.json("snapshot", "list", sample))
    app = launch(sample)
    Graph(app)
    app.activate("pane", "resources")
    app.table("Resources").click(0)
    app.key("--repeat", 20, "--repeat-delay", 30, "ctrl+d")
    eventually(lambda: len(cli.json("snapshot", "list", sample)), before + 20)
    app.key("--repeat", 6, "--repeat-delay", 120, "ctrl+c")
    app.find("1 row copied", "label")


@pytest.mark.sanitized
@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_a_monkey(launch, cli, build_dir, sample, output, tmp_path, seed):
    """Odd seeds get the sample, and even ones a recording with stacks."""
    path = sample if seed % 2 else game.record(cli, build_dir, output)
    # In time it reaches GTK's file chooser and clipboard, whose leaks have no stack to suppress them by.
    leaks = ":detect_leaks=0" * ("TIDEMARK_MONKEY_STEPS" in os.environ)
    app = launch(path, ASAN_OPTIONS=cli.env["ASAN_OPTIONS"] + leaks, G_DEBUG="")
    Graph(app)
    Monkey(app, path.name, seed).play(STEPS)
    assert path.name in app.titles()
    complaints = re.findall(r".*(?:WARNING|CRITICAL).*", (tmp_path / "tidemark.log").read_text())
    assert [line for line in complaints if not re.search(GTKS_OWN, line)] == []


def test_a_crash_opens_the_inspector_before_the_first_frame(launch, script, trace):
    script.allocate(BASE, MIB).buffer(1).bind(1, BASE, MIB).at(SECOND).destroy(1).at(2 * SECOND).present()
    app = launch(crash.add(trace("dump.rgd"), crash.chunk(crash.KERNEL, crash.fault(BASE)), crash.MARKERS))
    eventually(app.table("What the GPU Was Running").selected, ["Bloom"])
    app.key("F1")
    app.find("Explain a crash", "label")


def test_a_reload_frees_the_old_trace_whichever_pane_was_used(launch, build_dir, tmp_path):
    path = tmp_path / "game.rmv"
    subprocess.run([build_dir / "tests" / "make-workload", "game", "1000000", path], check=True)
    app = launch(path)
    Graph(app)
    start = status_bytes(app, "RssAnon")
    for pane, table in ("resources", "Resources"), ("allocations", "Allocations"), ("events", "Events"):
        app.activate("pane", pane)
        app.table(table).click(0)
        app.key("alt+1")
        old = app.find("No Snapshots")
        app.key("ctrl+r")
        app.gone(old)
        Graph(app)
    wait_for(lambda: status_bytes(app, "RssAnon"), lambda now: now < start + 50 * MIB)


def settled_address_space(app):
    """Idle threads end after half a second, and give their stacks back."""
    def read_twice():
        before = status_bytes(app, "VmSize")
        time.sleep(1)
        return before, status_bytes(app, "VmSize")
    return wait_for(read_twice, lambda sizes: sizes[0] == sizes[1])[0]


def test_a_query_without_memory_leaves_the_window_open(launch, build_dir, tmp_path):
    path = tmp_path / "game.rmv"
    subprocess.run([build_dir / "tests" / "make-workload", "game", "3000000", path], check=True)
    app = launch(path)
    app.find_text("The peak is")
    app.activate("mode", "size")
    eventually(Graph(app).mode, "Resource usage size")
    size = settled_address_space(app)
    resource.prlimit(app.process.pid, resource.RLIMIT_AS, (size + 8 * MIB, resource.RLIM_INFINITY))
    app.choose("Stacking", "By Family")
    app.find("There is not enough memory to show that")
    resource.prlimit(app.process.pid, resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
    app.activate("pane", "resources")
    wait_for(lambda: app.table("Resources").rows(1))
