"""`events`: the fields of every token and description, written here bit by bit, and the filters."""

import csv
import struct

import pytest

from expect import assert_has
from script import BASE, KIB, MIB, PAGE, RAY_TRACING, Type, bits

HIGH = 0x8123_4567_8000


def userdata(kind, payload):
    return bits(4, (0, 4), (8, kind), (12, len(payload))) + payload


TOKENS = [
    (bits(14, (0, 1), (8, 7), (40, 3), (72, 1), (78, 1 << 7), (93, 1 << 12 | 1 << 6)),
     {"type": "resource_update", "driver_id": 7, "subresource": 3, "resource_type": "buffer",
      "before": "vertex", "after": "index, ray tracing"}),
    (bits(18, (0, 3), (8, HIGH // PAGE), (44, 0x321), (80, 5), (100, 2), (103, 1), (104, 4),
          (136, 2), (138, 1)),
     {"type": "page_table_update", "address": hex(HIGH), "physical_address": "0x321000",
      "size_bytes": 320 * KIB, "page_bytes": 64 * KIB, "action": "unmap", "process_id": 4,
      "kind": "transfer", "by_kernel_driver": True}),
    (userdata(0, b"sky\0" + struct.pack("<I", 7)), {"type": "userdata", "text": "sky", "driver_id": 7}),
    (userdata(1, b"menu"), {"kind": "snapshot", "text": "menu"}),
    (userdata(2, b"12345"), {"kind": "binary", "size_bytes": 5}),
    (userdata(4, struct.pack("<II", 7, 9)), {"kind": "correlation", "driver_id": 7, "correlation_id": 9}),
    (userdata(5, struct.pack("<I", 7)), {"kind": "implicit", "driver_id": 7}),
    (userdata(6, b"sea\0" + struct.pack("<IQ", 7, 99)), {"kind": "name", "text": "sea", "lag_ticks": 99}),
    (userdata(7, struct.pack("<IQB", 7, 98, 1)), {"kind": "implicit", "lag_ticks": 98, "hides_heap": True}),
    (bits(2, (0, 5), (8, 6)), {"type": "misc", "kind": "trim"}),
    (bits(2, (0, 5), (8, 15)), {"type": "misc", "kind": 15}),
    (bits(8, (0, 6), (8, 1), (9, HIGH), (57, 65)),
     {"type": "resource_reference", "action": "evict", "address": hex(HIGH), "queue": 65}),
    (bits(17, (0, 7), (8, HIGH), (56, 2**43 + 1), (100, 1), (104, 2**31)),
     {"type": "resource_bind", "address": hex(HIGH), "size_bytes": 2**43 + 1, "in_system_memory": True,
      "driver_id": 2**31}),
    (bits(6, (0, 8), (8, 4321), (40, 1)), {"type": "process_event", "process_id": 4321, "action": "stop"}),
    (bits(10, (0, 9)), {"type": "page_reference"}),
    (bits(8, (0, 10), (8, HIGH), (56, 1)), {"type": "cpu_map", "address": hex(HIGH), "action": "unmap"}),
    (bits(12, (0, 12), (8, 255), (32, 3), (34, HIGH), (82, 1), (84, 2), (90, 2), (93, 1)),
     {"type": "virtual_allocate", "size_bytes": MIB, "owner": "kernel driver", "address": hex(HIGH),
      "preferences": "invisible, host", "external": True}),
    (bits(7, (0, 11), (8, HIGH + 1)),
     {"type": "virtual_free", "address": hex(HIGH + 1), "allocation": hex(HIGH)}),
    (bits(5, (0, 15), (8, 7)), {"type": "resource_destroy", "driver_id": 7}),
]

DESCRIPTIONS = {
    Type.BUFFER: (bits(11, (0, 8), (8, 3), (24, 2**40)), {
        "create_flags": "protected", "usage_flags": "transfer source, transfer destination",
        "buffer_bytes": 2**40}),
    Type.EVENT: (b"\1", {"gpu_only": True}),
    Type.PALETTE: (b"\xc8", {"entries": 200}),
    Type.COMMAND_GENERATOR: (b"", {}),
    Type.MOTION_ESTIMATOR: (b"", {}),
    Type.TIMESTAMP: (b"", {}),
    Type.EXPERIMENT: (struct.pack("<3I", 1, 2, 3), {"spm_bytes": 1, "sqtt_bytes": 2, "counter_bytes": 3}),
    Type.QUERY_HEAP: (b"\6", {"kind": "stream-out", "cpu_access": True}),
    Type.DECODER: (bits(4, (0, 8), (4, 11), (8, 3839), (20, 2159)),
                   {"engine": "VCN decode", "codec": "AV1", "width": 3840, "height": 2160}),
    Type.ENCODER: (bits(6, (0, 9), (4, 1), (5, 1919), (17, 1079), (29, 77)),
                   {"engine": "VCN encode", "codec": "H.265", "width": 1920, "height": 1080, "format": 77}),
    Type.HEAP: (bits(10, (0, 4), (5, 3 * MIB), (69, 2), (74, 9)),
                {"flags": "0x4", "heap_bytes": 3 * MIB, "alignment_bytes": 64 * KIB, "segment": 9}),
    Type.PIPELINE: (bits(19, (0, 2), (8, 0xAB << 56), (72, 0xCD), (136, 9), (144, 1)), {
        "flags": "heap override", "hash_high": "ab00000000000000", "hash_low": "00000000000000cd",
        "stages": "PS, VS", "ngg": True}),
    Type.DESCRIPTOR_HEAP: (bits(4, (0, 2), (4, 1), (5, 3), (13, 60000)), {
        "descriptor_type": "RTV", "shader_visible": True, "gpu_mask": 3, "descriptors": 60000}),
    Type.DESCRIPTOR_POOL: (struct.pack("<HB4H", 12, 2, 1, 30, 99, 4),
                           {"max_sets": 12, "sizes": "30 × sampler, 4 × 99"}),
    Type.COMMAND_ALLOCATOR: (
        bits(44, (0, 4), (4, 1), (8, 11), (64, 12), (120, 2), (124, 21), (180, 22),
             (236, 3), (240, 31), (296, 32)),
        {"flags": "thread safe", "command_heap": 1, "command_allocation_bytes": 11, "command_chunk_bytes": 12,
         "embedded_heap": 2, "embedded_allocation_bytes": 21, "embedded_chunk_bytes": 22,
         "scratch_heap": 3, "scratch_allocation_bytes": 31, "scratch_chunk_bytes": 32}),
    Type.INTERNAL: (b"\5", {"kind": 5}),
    Type.WORK_GRAPH: (bits(17, (0, 1), (8, 0xAB << 64 | 0xCD)),
                      {"flags": "0x1", "hash_high": "00000000000000ab", "hash_low": "00000000000000cd"}),
}


def create(type, description):
    return bits(7, (0, 13), (8, 100 + type), (48, type)) + description


def test_the_fields_of_every_token(cli, script, trace):
    for token, _ in TOKENS:
        script.raw(token)
    assert_has(cli.json("events", trace()), [fields for _, fields in TOKENS])
    assert len(cli("events", trace()).stdout.splitlines()) == 1 + len(TOKENS)


def test_the_fields_of_every_description(cli, script, trace):
    for type, (description, _) in DESCRIPTIONS.items():
        script.raw(create(type, description))
    assert [(event["driver_id"], event["description"]) for event in cli.json("events", trace())] == [
        (100 + type, fields) for type, (_, fields) in DESCRIPTIONS.items()]


@pytest.mark.parametrize("version, side_bits, length", [((1, 9), 14, 39), ((0, 1), 13, 38)])
def test_the_fields_of_an_image(cli, script, trace, version, side_bits, length):
    fields = [  # key, bits, what is stored, what it reads as
        ("create_flags", 20, 1 << 19 | 1 << 5, "cube map, externally shared"),
        ("usage_flags", 15, 17, "shader read, colour target"), ("dimensionality", 2, 2, "3D"),
        ("width", side_bits, 8191, 8192), ("height", side_bits, 99, 100), ("depth", side_bits, 5, 6),
        ("swizzle", 12, 0o1234, "ZYX1"), ("format", 8, 255, 255), ("mip_levels", 4, 9, 9),
        ("slices", 11, 11, 12), ("samples", 3, 3, 8), ("fragments", 2, 2, 4), ("tiling", 2, 1, "optimal"),
        ("tiling_goal", 2, 2, "speed"), ("metadata_mode", 2, 2, "off"),
        ("base_alignment_bytes", 5, 16, 64 * KIB), ("presentable", 1, 1, True), ("image_bytes", 32, 1, 1),
        ("metadata_offset_bytes", 32, 2, 2), ("metadata_bytes", 32, 3, 3), ("header_offset_bytes", 32, 4, 4),
        ("header_bytes", 32, 5, 5), ("image_alignment_bytes", 5, 12, PAGE),
        ("metadata_alignment_bytes", 5, 8, 256), ("header_alignment_bytes", 5, 4, 16),
        ("fullscreen", 1, 1, True)]
    placed = [(sum(field[1] for field in fields[:i]), field[2]) for i, field in enumerate(fields)]
    script.stream(version).raw(create(Type.IMAGE, bits(length, *placed)))
    assert cli.rows("description", "events", trace()) == [{key: value for key, _, _, value in fields}]


@pytest.fixture
def story(script, trace):
    """Event n is at 32 n ticks."""
    steps = [("allocate", BASE, MIB), ("allocate", 2 * BASE, MIB), ("buffer", 1), ("bind", 1, BASE, PAGE),
             ("name", 1, 'Sky, "blue"'), ("image", 2), ("bind", 2, 2 * BASE, PAGE),
             ("pages", BASE, MIB, PAGE), ("pages", BASE + PAGE, 2 * MIB, PAGE), ("cpu_map", BASE),
             ("update", 1, RAY_TRACING), ("present",), ("destroy", 1), ("free", BASE), ("free", BASE),
             ("free", 3 * BASE)]
    for number, (method, *args) in enumerate(steps):
        getattr(script.at(32 * number), method)(*args)
    return trace()


@pytest.mark.parametrize("options, numbers", [
    (["--from", 33, "--to", 128], [2, 3, 4]),
    (["--type", "resource_bind,misc"], [3, 6, 11]),
    (["--resource", 0], [2, 3, 4, 7, 9, 10, 12]),
    (["--resource", 0, "--from", 200, "--type", "cpu_map,page_table_update"], [7, 9]),
    (["--allocation", 0], [0, 2, 3, 4, 7, 8, 9, 10, 12, 13]),
    (["--allocation", 1], [1, 5, 6]),
    (["--notice", "free_of_nothing"], [14, 15]),
    (["--search", "sky"], [2, 3, 4, 10, 12]),
    (["--search", "RAY TRACING"], [10]),
    (["--search", hex(3 * BASE)], [15]),
    (["--search", "sky", "--type", "resource_destroy"], [12]),
    (["--search", "nowhere"], []),
])
def test_filters(cli, story, options, numbers):
    assert cli.rows("number ticks", "events", story, *options) == [(n, 32 * n) for n in numbers]


@pytest.mark.parametrize("options", [["--type", "nap"], ["--resource", "2"], ["--allocation", "x"],
                                     ["--notice", "nap"], ["--to", 0, "--notice=free_of_nothing"],
                                     ["--resource", 0, "--allocation", 0]])
def test_refusals(cli, story, options):
    done = cli("events", story, *options, status=2)
    assert done.stdout == "" and done.stderr != ""


def test_csv(cli, story):
    rows = list(csv.DictReader(cli("events", story, "--csv").stdout.splitlines()))
    assert len(rows) == 16
    assert_has(rows[3], {
        "ticks": "96", "stream": "0", "type": "resource_bind", "object": 'Sky, "blue"',
        "arguments": f"address={BASE:#x} size_bytes=4096 in_system_memory=false driver_id=1"})
