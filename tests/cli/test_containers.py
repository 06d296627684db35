"""Both containers, and what they say about the machine."""

import struct

import pytest

import files
from expect import assert_has
from files import Chunk
from script import BASE, GIB, MIB, PAGE, START, Type


def fill(script):
    for i in range(20):
        script.at(320 * i).allocate(BASE + i * MIB, MIB).image(i).bind(i, BASE + i * MIB, PAGE)
    return {"allocations": 20, "resources": 20, "virtual_bytes": 20 * MIB, "bound_bytes": 20 * PAGE}


def test_the_container_is_told_by_its_first_bytes(cli, script, trace, container):
    state = fill(script)
    assert_has(cli.json("state", trace("trace.txt")), state)
    assert_has(cli.json("info", trace()), {
        "container": container, "gpu": "Test GPU", "process_id": 1234, "ticks_per_second": 10_000_000,
        "events": 60, "duration_ticks": 19 * 320, "frames": 0, "damaged": False, "notices": [],
        "min_engine_mhz": 500, "max_engine_mhz": 2100,
        "memory": {"type": "GDDR6", "bus_bits": 256, "local_bytes": 256 * MIB, "host_bytes": 16 * GIB,
                   "invisible_bytes": 3840 * MIB, "resizable_bar": False, "min_mhz": 96, "max_mhz": 1000}})


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("size", [1, 7, 500])
def test_tokens_straddle_chunks(cli, script, trace, size, compress):
    state = fill(script.chunks(size, compress))
    path = trace()
    assert {c.compression for c in files.read_rdf(path) if c.kind == "RmtData"} == {int(compress)}
    assert_has(cli.json("state", path), state)


def test_any_chunk_may_be_compressed(cli, script, trace):
    script.present()
    path = trace()
    text = b'{"os": {"name": "Packed OS"}}'
    # A zstd frame of one segment, which holds one raw block.
    frame = b"\x28\xb5\x2f\xfd\x20" + bytes([len(text)]) + (len(text) << 3 | 1).to_bytes(3, "little") + text
    packed = Chunk("SystemInfo", frame, compression=1, unpacked_size=len(text))
    files.write_rdf(path, [*files.read_rdf(path), packed])
    assert cli.json("info", path)["computer"]["os"] == "Packed OS"


def test_chunks_of_streams_interleave(cli, script, trace):
    state = fill(script.chunks(50))
    script.stream().at(32000).free(BASE).name(19, "a name that is long enough to need a second chunk")
    chunks = files.read_rdf(path := trace())
    files.write_rdf(path, [chunks[-2], *chunks[:5], chunks[-1], *chunks[5:-2]])
    assert_has(cli.json("state", path, "--at", 31999), state)
    assert cli.json("state", path)["allocations"] == 19


def test_chunks_beyond_4_gib(cli, script, trace):
    state = fill(script.chunks(100))
    files.write_rdf(path := trace(), files.read_rdf(path), start=5 * GIB)
    assert cli.json("snapshot", "add", path, "--name", "far", "--at", 320)["in_file"]
    assert_has(cli.json("state", path), state)
    assert cli.rows("name ticks", "snapshot", "list", path) == [("far", 320)]
    path.unlink()


def test_unknown_chunks_are_skipped(cli, script, trace, container):
    state = fill(script)
    chunks = files.read_chunks(path := trace())
    if container == "rdf":
        files.write_rdf(path, [Chunk("RmtDataButLonger", b"\xff" * 40), *chunks])
    else:
        files.write_legacy(path, [Chunk(99, b"\xff" * 40, version=(1, 0)), *chunks])
    assert_has(cli.json("state", path), state)
    assert not cli.json("info", path)["damaged"]


def test_a_trace_from_standard_input(cli, script, trace):
    state = fill(script)
    assert_has(cli.json("state", "-", input=trace().read_bytes()), state)


def test_legacy_system_chunk_date_and_empty_stream(cli, script, trace):
    script.container("legacy").present()
    system = struct.pack("<16s48s8xQIiii", b"Vendor", b"Quick CPU\n", 10**6, 3000, 16, 8, 1024)
    extra = [Chunk(files.LEGACY_SYSTEM, system, version=(1, 0)),
             Chunk(files.LEGACY_TOKENS, bytes(16), version=(1, 6))]
    files.write_legacy(path := trace(), files.read_legacy(path) + extra, (5, 4, 3, 2, 0, 124, 2, 1, 0))
    info = cli.json("info", path)
    assert_has(info, {"damaged": False, "computer": {
        "cpu": "Quick CPU", "cpu_mhz": 3000, "logical_cores": 16, "physical_cores": 8, "ram_bytes": GIB}})
    assert info["date"].startswith("2024-01-02") and "03:04" in info["date"]


def test_a_swapped_legacy_version_is_put_right(cli, script, trace):
    script.container("legacy").stream((0, 1)).image(1, width=300).create(2, Type.EVENT)
    script.stream((1, 6)).allocate(BASE, MIB).image(3, width=500)
    chunks = files.read_legacy(path := trace())
    chunks[-1].version = (6, 1)
    files.write_legacy(path, chunks)
    assert cli.rows("dimensions", "resources", path) == ["300×64", None, "500×64"]


def test_system_information_is_of_the_traced_gpu_and_process(cli, script, trace):
    script.system({
        "gpus": [{"name": "Other", "asic": {"ids": {"device": 1}}},
                 {"name": "Test GPU", "asic": {"ids": {"device": 0x73BF}}}],
        "cpus": [{"name": "Quick CPU", "numLogicalCores": 16}], "os": {"name": "Some OS"},
        "driver": {"name": "Some driver", "softwareVersion": "1.2"},
        "processes": [{"processId": 7, "path": "/bin/other"}, {"processId": 1234, "path": "/bin/game"}],
    }).present()
    assert_has(cli.json("info", trace()), {
        "gpu": "Test GPU", "program": "/bin/game", "driver": {"name": "Some driver", "version": "1.2"},
        "computer": {"cpu": "Quick CPU", "logical_cores": 16, "os": "Some OS", "ram_bytes": None}})


@pytest.mark.parametrize("text", ["{}", "[]", "{", '{"gpus": 1, "cpus": [null], "os": {"name": 5}}',
                                  '{"a": [1]} {"os": {"name": "Second"}}'])
def test_odd_system_information_is_left_out(cli, script, trace, text):
    script.system(text).present()
    assert_has(cli.json("info", trace()), {"gpu": "Test GPU", "computer": {"os": None, "cpu": None}})


def test_the_process_chunk_names_the_program(cli, script, trace):
    script.present()
    process = Chunk("TraceProcessInfo", struct.pack("<II", 1234, 10) + b"/bin/game\0")
    files.write_rdf(path := trace(), [*files.read_rdf(path), process])
    assert cli.json("info", path)["program"] == "/bin/game"


def test_only_experiments_in_force_are_listed(cli, script, trace):
    script.overrides({"IsDriverExperiments": True, "Components": [{"Structures": {"Group": [
        {"SettingName": "On", "Description": "Why", "Current": True, "UserOverride": True},
        {"SettingName": "Overruled", "Current": False, "UserOverride": True},
        {"SettingName": "Unsupported", "Current": 1, "UserOverride": 1, "Supported": False},
    ]}}]}).present()
    assert_has(cli.json("info", trace())["driver_experiments"], [{"name": "On", "description": "Why"}])


@pytest.mark.parametrize("indexes, names", [
    ([], ["a", "b", "c"]), ([(2, 0)], ["a", "c"]), ([(0,), (1, 0xFFFF)], ["b"]), ([(0xFFFF,)], [])])
def test_the_last_snapshot_index_says_which_are_live(cli, script, trace, indexes, names):
    script.saved("a", 32).saved("b", 64).saved("c", 96).at(320)
    files.write_rdf(path := trace(), files.read_rdf(path) + [files.snapshot_index(*i) for i in indexes])
    assert cli.rows("name", "snapshot", "list", path) == names


def test_junk_after_a_snapshot_name_is_ignored(cli, script, trace):
    script.at(320)
    record = Chunk("RmvSnapshotData", struct.pack("<128sQII", b"name\0junk", START + 64, 4, 1))
    files.write_rdf(path := trace(), [*files.read_rdf(path), record])
    assert cli.rows("name ticks", "snapshot", "list", path) == [("name", 64)]
