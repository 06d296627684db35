"""The command line itself: help, exit statuses, moments and sizes."""

import re

import pytest

from script import BASE, MIB, SECOND

COMMANDS = ["info", "state", "resources", "allocations", "timeline", "compare", "snapshot list",
            "snapshot add", "snapshot rename", "snapshot delete"]
END = 4000 * SECOND


@pytest.fixture
def path(script, trace):
    script.saved("menu", 100).saved("menu", 50).saved("peak", 7).saved("50%", 9)
    script.at(320).present().misc(0).at(640).allocate(BASE, MIB).present().snapshot("recorded").at(END)
    return trace()


def test_version(cli):
    assert re.fullmatch(r"tidemark-cli \d+\.\d+\.\d+\n", cli("--version").stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_help(cli, command):
    assert f"  {command} " in cli("--help").stdout
    text = cli(*command.split(), "--help").stdout
    assert f"tidemark-cli {command}" in text and "--json" in text


@pytest.mark.parametrize("line", [
    "", "nonsense", "snapshot", "snapshot nonsense T", "info", "info T T", "info T --nonsense",
    "state T --json --csv", "state T --time-unit days", "state T --at", "state T --at nonsense",
    "state T --at frame:0", "state T --at frame:3", "state T --at snapshot:end", "state T --at -5",
    "state T --at 1:60", "resources T --sort nonsense", "resources T --descending", "resources T --limit -1",
    "resources T --columns id,nonsense", "resources T --heap nonsense", "resources T --min-size 5parsecs",
    "timeline T --mode nonsense", "timeline T --buckets 0", "timeline T --from end --to start",
    "timeline T --hide texture", "timeline T --image graph.gif", "compare T --base 0",
    "compare T --base 0 --diff 0 --json --sort nonsense",
])
def test_wrong_usage(cli, path, line):
    done = cli(*(path if word == "T" else word for word in line.split()), status=2, cwd=path.parent)
    assert done.stdout == "" and done.stderr != ""


def test_output_that_cannot_be_written(cli, path):
    with open("/dev/full", "wb") as full:
        assert "No space left" in cli("info", path, stdout=full, status=3).stderr


@pytest.mark.parametrize("moment, ticks", [
    ("12345", 12345), ("1.5s", 15_000_000), ("250ms", 2_500_000), ("40us", 400), ("0.00000019s", 1),
    ("1:02:03", 3723 * SECOND), ("50%", END // 2), ("start", 0), ("end", END), ("peak", 640),
    ("frame:1", 320), ("frame:2", 640), ("menu", 50), ("recorded", 640), ("snapshot:peak", 7),
    ("snapshot:50%", 9), ("150%", END), ("9" * 30, END),
])
def test_moments(cli, path, moment, ticks):
    assert cli.json("state", path, "--at", moment)["ticks"] == ticks


@pytest.mark.parametrize("text, size", [("1000", 1000), ("512MiB", 512 * MIB), ("1.5 GB", 1_500_000_000),
                                        ("2kib", 2048), ("3Mb", 3_000_000)])
def test_sizes(cli, script, trace, text, size):
    for id in range(3):
        script.buffer(id).bind(id, BASE, size - 1 + id)
    assert cli.rows("size_bytes", "resources", trace(), "--min-size", text, "--max-size", text) == [size]
