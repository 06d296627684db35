"""What a crash dump says about its crash."""

import pytest

import crash
from expect import assert_has
from script import BASE, MIB, PAGE, UNIT


@pytest.fixture
def dump(script, trace):
    script.allocate(BASE, MIB).buffer(1).bind(1, BASE, MIB).name(1, "gone")
    script.allocate(2 * BASE, 2 * MIB).buffer(2).bind(2, 2 * BASE, MIB).name(2, "here")
    script.at(10 * UNIT).destroy(1).free(BASE).at(20 * UNIT).present()
    return lambda *chunks: crash.add(trace("dump.rgd"), *chunks)


@pytest.mark.parametrize("address, cause, resource", [
    (BASE + PAGE, "freed", "gone"), (2 * BASE, "live", "here"), (2 * BASE + 3 * MIB, "outside", "here"),
    (0, "hang", None)])
def test_the_cause_and_the_marker(cli, dump, address, cause, resource):
    path = dump(crash.chunk(crash.KERNEL, crash.fault(address)), crash.MARKERS)
    finding, = cli.json("findings", path, "--fail", status=1)
    assert_has(finding,
               {"kind": "crash", "severity": "error", "cause": cause, "markers": [["Frame", "Bloom"]]})
    assert (finding["resource"] and finding["resource"]["name"]) == resource and "Bloom" in finding["title"]


def test_the_fault_is_an_address(cli, dump):
    path = dump(crash.chunk(crash.KERNEL, crash.fault(BASE + PAGE)))
    assert "gone" in cli.rows("name", "address", path, "fault")
    assert "fault" in cli("address", dump(), "fault", status=2).stderr


def test_markers_are_finished_in_progress_or_not_begun(cli, dump):
    assert cli.rows("name state", "markers", dump(crash.MARKERS)) == [
        ("Frame", "in_progress"), ("Shadows", "finished"), ("Bloom", "in_progress"), ("UI", "not_begun")]


def test_a_crash_chunk_cut_anywhere_never_stops_the_load(cli, dump):
    for length in range(0, len(crash.MARKERS.data), 7):
        cut = crash.files.Chunk("DDEvent", crash.MARKERS.data[:length], crash.MARKERS.header)
        assert cli.json("state", dump(cut))["virtual_bytes"] == 2 * MIB
