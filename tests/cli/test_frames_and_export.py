"""`frames`, and `export`, which writes them as slices."""

import json

import pytest

from expect import assert_has
from script import BASE, MIB, SECOND

GRAPHICS, COMPUTE, COPY = range(3)


@pytest.fixture
def two_frames(script, trace):
    """They end at 2 and 5 s. The first has two submits, the second none, and one follows them."""
    script.saved('say "hi"', 3 * SECOND).allocate(BASE, 8 * MIB).buffer(1).bind(1, BASE, MIB)
    script.at(SECOND).misc(GRAPHICS).at(3 * SECOND // 2).pages(BASE, MIB, 2 * MIB).misc(COPY)
    script.at(2 * SECOND).present().at(3 * SECOND).allocate(2 * BASE, 32 * MIB, "host")
    script.at(4 * SECOND).free(2 * BASE).destroy(1).at(5 * SECOND).present().at(6 * SECOND).misc(COMPUTE)
    return trace()


def test_frames_hold_their_submits(cli, two_frames):
    assert_has(cli.json("frames", two_frames), [
        {"frame": 1, "submit_count": 2, "duration_ticks": 2 * SECOND, "allocated_bytes": 8 * MIB, "groups": [
            {"kind": "graphics submit", "to_ticks": SECOND, "bound_bytes": MIB, "paged_bytes": 0},
            {"kind": "copy submit", "from_ticks": SECOND, "bound_bytes": 0, "paged_bytes": 2 * MIB}]},
        {"frame": 2, "freed_bytes": 32 * MIB, "resources_destroyed": 1, "peak_bytes": 40 * MIB,
         "groups": []}])
    assert cli.rows("submit from_ticks", "frames", two_frames, "--submits") == [
        (1, 0), (2, SECOND), (3, 5 * SECOND)]
    assert cli.rows("frame", "frames", two_frames, "--sort", "allocated_bytes", "--descending") == [2, 1]


def test_a_trace_without_frames(cli, script, trace):
    script.allocate(BASE, MIB)
    assert cli.json("frames", trace()) == []
    assert "no frames" in cli("frames", trace()).stderr


def test_export(cli, two_frames, tmp_path):
    def phase(letter):
        return [event for event in events if event["ph"] == letter]

    def counter(name, series):
        return [(e["ts"], e["args"][series]) for e in phase("C") if e["name"] == name and series in e["args"]]

    output = tmp_path / "out.json"
    cli("export", two_frames, "--output", output)
    events = json.loads(output.read_text())["traceEvents"]
    assert cli("export", two_frames, "--output", "-").stdout == output.read_text()
    assert [(e["name"], e["ts"], e["dur"]) for e in phase("X")] == [
        ("frame", 0, 2e6), ("frame", 2e6, 3e6),
        ("submit", 0, 1e6), ("submit", 1e6, 5e5), ("submit", 5e6, 1e6)]
    assert phase("X")[1]["args"]["peak_bytes"] == 40 * MIB
    assert [(e["name"], e["ts"]) for e in phase("i")] == [('say "hi"', 3e6)]
    assert counter("requested_bytes", "host") == [(0, 0), (3e6, 32 * MIB), (4e6, 0)]
    assert counter("committed_bytes", "local") == [(0, 0), (1.5e6, 2 * MIB)]
    assert counter("resources", "buffer") == [(0, 1), (4e6, 0)]
    assert counter("counted_bytes", "unbound") == [(0, 7 * MIB), (3e6, 39 * MIB), (4e6, 8 * MIB)]


def test_export_leaves_the_trace_alone(cli, two_frames, tmp_path):
    before, link = two_frames.read_bytes(), tmp_path / "link.json"
    link.symlink_to(two_frames)
    for output in two_frames, link, tmp_path / "absent" / "out.json":
        done = cli("export", two_frames, "--output", output, status=None)
        assert done.returncode > 0
        assert ("not an earlier output" if output.exists() else output.name) in done.stderr
    assert "--output" in cli("export", two_frames, status=2).stderr
    assert two_frames.read_bytes() == before
