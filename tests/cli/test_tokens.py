"""Streams, time, and the layout of tokens. Raw tokens check the reader against bits that it did not write."""

import pytest

from expect import assert_has
from script import BASE, MIB, PAGE, SECOND, START, Type, UNIT, bits

DESCRIPTIONS = {
    Type.IMAGE: (39, "texture"), Type.BUFFER: (11, "buffer"), Type.EVENT: (1, "event"),
    Type.PALETTE: (1, "internal"), Type.COMMAND_GENERATOR: (0, "internal"),
    Type.MOTION_ESTIMATOR: (0, "internal"), Type.EXPERIMENT: (12, "internal"),
    Type.QUERY_HEAP: (1, "internal"), Type.DECODER: (4, "internal"), Type.ENCODER: (6, "internal"),
    Type.TIMESTAMP: (0, "internal"), Type.HEAP: (10, "heap"), Type.PIPELINE: (19, "shader_pipeline"),
    Type.DESCRIPTOR_HEAP: (4, "descriptors"), Type.DESCRIPTOR_POOL: (3, "descriptors"),
    Type.COMMAND_ALLOCATOR: (44, "command_buffer"), Type.INTERNAL: (1, "internal"),
    Type.WORK_GRAPH: (17, "internal"),
}
# The length of each token that has a time nibble and no part of varying length, by type.
TOKEN_BYTES = {1: 14, 3: 18, 4: 4, 5: 2, 6: 8, 7: 17, 8: 6, 9: 10, 10: 8, 11: 7, 12: 12, 15: 5}


def create(id, type, description, delta=0):
    return bits(7, (0, 13), (4, delta), (8, id), (48, type)) + description


def allocate(address, preference, n_preferences):
    return bits(12, (0, 12), (8, 255), (34, address), (82, preference), (84, 1), (90, n_preferences))


def test_every_resource_type_has_its_length_and_usage(cli, script, trace):
    for type, (length, _) in DESCRIPTIONS.items():
        script.raw(create(type, type, bytes(length)))
    script.raw(create(50, Type.DESCRIPTOR_POOL, bits(3, (16, 2)) + b"\xff" * 8)).buffer(51)
    usages = [usage for _, usage in DESCRIPTIONS.values()]
    assert cli.rows("usage", "resources", trace()) == [*usages, "descriptors", "buffer"]


def test_every_token_has_its_length_and_adds_its_time_nibble(cli, script, trace):
    for type, length in TOKEN_BYTES.items():
        script.raw(bits(length, (0, type), (4, 3)))
    script.raw(create(1, Type.TIMESTAMP, b"", delta=15))
    assert_has(cli.json("info", trace()), {"events": 13, "duration_ticks": (12 * 3 + 15) * UNIT,
                                           "damaged": False})


@pytest.mark.parametrize("version, width", [((0, 1), 13), ((1, 5), 13), ((1, 6), 14), ((1, 10), 14),
                                            ((2, 0), 14)])
def test_image_fields_by_stream_version(cli, script, trace, version, width):
    largest, after = 1 << width, 37 + 3 * width
    description = bits(25 + width, (20, 1 << 4), (35, 2), (37, largest - 1), (37 + width, 599),
                       (37 + 2 * width, 6), (after + 12, 10), (after + 20, 5))
    script.stream(version).raw(create(1, Type.IMAGE, description)).stream().at(32).image(2, format=10)
    first, second = cli.json("resources", trace())
    assert_has(first, {"usage": "render_target", "dimensions": f"{largest}×600×7", "mip_levels": 5,
                       "format": second["format"]})


@pytest.mark.parametrize("version, uncounted", [((0, 1), "host"), ((1, 6), "unspecified")])
def test_heap_preferences(cli, script, trace, version, uncounted):
    script.stream(version)
    for preference in range(4):
        script.raw(allocate(BASE + preference * MIB, preference, 2))
    script.raw(allocate(BASE + 4 * MIB, 2, 0))
    assert cli.rows("heap", "allocations", trace()) == ["local", "invisible", "host", "host", uncounted]


def test_addresses_and_ids_use_all_their_bits(cli, script, trace):
    address, id = 0xFFFF_FFF0_0000, 0xFFFF_FFFF
    script.raw(allocate(address, 0, 1) + create(id, Type.TIMESTAMP, b""))
    script.raw(bits(17, (0, 7), (8, address + 1), (56, 2**44 - 1), (100, 1), (104, id)))
    assert cli.rows("address size_bytes counted_bytes", "resources", trace()) == [
        ("0xfffffff00001", 2**44 - 1, MIB - 1)]


def test_page_sizes_and_kinds(cli, script, trace):
    def update(slot, size_code, kind):
        return bits(18, (0, 3), (8, slot << 20), (80, 3), (100, size_code), (104, 4), (136, kind))

    for code in range(8):
        script.raw(update(code, code, 1))
    script.raw(update(8, 1, 0) + update(9, 1, 2))
    committed = cli.json("state", trace())["heaps"]["host"]["committed_bytes"]
    assert committed == 3 * 1024 * (4 + 64 + 256 + 1024 + 2048)


def test_time_deltas_of_every_length(cli, script, trace):
    for length in range(8):
        script.raw(bits(1, (0, 14), (4, length)) + b"\x01" * length)
    units = sum(int.from_bytes(b"\x01" * length, "little") for length in range(8))
    assert_has(cli.json("info", trace()), {"duration_ticks": units * UNIT, "events": 0})


def test_a_clock_set_back_holds_events_until_it_catches_up(cli, script, trace):
    script.at(3200).buffer(1).timestamp(320).buffer(2).at(640).buffer(3).at(3232).buffer(4)
    script.timestamp(6400).buffer(5)
    assert cli.rows("created_ticks", "resources", trace()) == [3200, 3200, 3200, 3232, 6400]


def test_streams_merge_by_time_and_then_index(cli, script, trace, container):
    script.stream().at(64).create(1, Type.EVENT).at(96).image(2)
    script.stream().at(32).buffer(3).at(64).create(4, Type.PIPELINE).create(5, Type.HEAP)
    assert cli.rows("usage", "resources", trace()) == [
        "buffer", "event", "shader_pipeline", "heap", "texture"]


def test_the_trace_spans_all_streams_and_has_the_first_real_pid(cli, script, trace, container):
    script.stream(pid=0, start=640).buffer(1).stream(pid=7, start=320).at(3200).stream(pid=8, start=960)
    assert_has(cli.json("info", trace()), {"duration_ticks": 2880, "process_id": 7, "events": 1})
    assert cli.rows("created_ticks", "resources", trace()) == [320]


def test_a_raw_timestamp_sets_the_clock(cli, script, trace):
    script.raw(bits(12, (4, START // UNIT + 100), (64, 1)))
    assert_has(cli.json("info", trace()), {"duration_ticks": 3200, "ticks_per_second": SECOND})


def test_without_a_rate_only_ticks_can_be_shown(cli, script, trace):
    script.rate(0).at(640).allocate(BASE, PAGE)
    assert "640" in cli("state", trace()).stdout.splitlines()[0]
    assert "ticks" in cli("state", trace(), "--at", "1s", status=2).stderr


def test_times_whose_nanoseconds_overflow(cli, script, trace):
    script.at(10**12 * SECOND).present()
    assert cli.json("state", trace(), "--at", "999999999999.5s")["ticks"] == 10**12 * SECOND - SECOND // 2
    assert "1000000000000.000000 s" in cli("state", trace()).stdout.replace(",", "")


def test_opaque_and_malformed_userdata_is_skipped(cli, script, trace):
    script.buffer(1).userdata(2, b"\xff" * 70000).userdata(3, b"").userdata(15, b"?").userdata(4, b"\1")
    script.name(1, b"bad \xff byte")
    assert cli.rows("name", "resources", trace()) == ["bad \ufffd byte"]
    assert_has(cli.json("info", trace()), {"damaged": False, "notices": [{"kind": "malformed_userdata"}]})
