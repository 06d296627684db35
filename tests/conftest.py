"""Fixtures for every test. TIDEMARK_BUILD names the build folder under test."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from lavapipe import lavapipe_env
from script import Script

ROOT = Path(__file__).resolve().parent.parent

# Every program that a test starts inherits these. A sanitizer's report ends it with a status of its own.
os.environ.update(
    G_SLICE="always-malloc",
    ASAN_OPTIONS="exitcode=99:verify_asan_link_order=0",
    LSAN_OPTIONS=f"suppressions={ROOT / 'tests' / 'lsan.supp'}:print_suppressions=0",
    UBSAN_OPTIONS="exitcode=99:halt_on_error=1:print_stacktrace=1",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if ROOT / "tests" / "gui" in item.path.parents:
            item.add_marker("gui")


class Cli:
    """Runs tidemark-cli with a home folder of its own."""

    def __init__(self, build_dir, home):
        self.program = build_dir / "src" / "cli" / "tidemark-cli"
        self.data_dir = home / "data"
        self.env = {
            **os.environ, "HOME": str(home), "LC_ALL": "C.UTF-8", "LANGUAGE": "", "G_DEBUG": "fatal-warnings",
            **{f"XDG_{kind.upper()}_HOME": str(home / kind) for kind in ("data", "state", "cache", "config")},
        }

    def command(self, *args):
        return [self.program, *(arg if isinstance(arg, bytes) else str(arg) for arg in args)]

    def __call__(self, *args, status=0, env=None, **options):
        """The finished process, which must have that exit status unless it is None."""
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(self.command(*args), env={**self.env, **(env or {})}, stderr=subprocess.PIPE,
                              timeout=120, **options)
        done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
        assert status in (None, done.returncode), f"{args}: status {done.returncode}\n{done.stderr}"
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def rows(self, keys, *args, **options):
        """From a list, each row's value for one key, or its tuple of values for keys between spaces."""
        rows = [tuple(row[key] for key in keys.split()) for row in self.json(*args, **options)]
        return rows if " " in keys else [row[0] for row in rows]


@pytest.fixture(scope="session")
def build_dir():
    folder = ROOT / os.environ.get("TIDEMARK_BUILD", "build")
    if not (folder / "src" / "cli" / "tidemark-cli").exists():
        pytest.fail(f"Nothing is built in {folder}. Run scripts/test, or set TIDEMARK_BUILD.", pytrace=False)
    return folder


@pytest.fixture
def cli(build_dir, tmp_path_factory):
    return Cli(build_dir, tmp_path_factory.mktemp("home"))


@pytest.fixture
def script(build_dir):
    return Script(build_dir)


@pytest.fixture
def trace(script, tmp_path):
    """A function that writes `script` as it then is, and returns the path."""
    return lambda name="trace.rmv": script.write(tmp_path / name)


@pytest.fixture(params=["rdf", "legacy"])
def container(request, script):
    """Runs the test once with `script` set to each container."""
    script.container(request.param)
    return request.param


@pytest.fixture
def sample(build_dir, tmp_path):
    """A writable copy of the bundled sample."""
    return Path(shutil.copyfile(build_dir / "data" / "sample.rmv", tmp_path / "sample.rmv"))


@pytest.fixture
def workload(build_dir, cli):
    """tools/vulkan-workload.c, which `cli` then runs on lavapipe."""
    cli.env.update(lavapipe_env(build_dir))
    return build_dir / "tests" / "vulkan-workload"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.rmv"


@pytest.fixture(scope="session")
def shared():
    """The folder of real captures and reference figures, which is not part of the project."""
    folder = ROOT.parent / "shared"
    if not (folder / "traces").is_dir():
        pytest.skip("../shared is absent")
    return folder
