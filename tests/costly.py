"""Small files that ask for much: each function writes one to `path`. Tests and scripts/bench share them."""

import gzip
import struct

import files
from files import Chunk
from script import BASE, GIB, MIB, PAGE, SECOND, bits

TIMESTAMP = bits(12, (4, 1000), (64, SECOND))
PRESENT, SUBMIT = b"\x05\x03", b"\x05\x00"
PAUSE = b"\x1e\x01"
TEXT, THREAD, OBJECT, MODULE, FRAME, STACK, WORDING, CALL, WORK, _, SUBMISSION, _, MESSAGE, _, SYMBOL = range(
    1, 16)
SEGMENTS = Chunk("GpuMemSegment", struct.pack("<" + "I4xQQ" * 3, 0, 0, 2**48, 1, 2**48, GIB, 2, 0, GIB))

# The lists are cut, since printing a row costs what a row costs.
COMMANDS = [
    "info", "state --at peak", "resources --sort name --limit 9", "resources --group --limit 9",
    "allocations --limit 9", "timeline --mode size", "timeline --image {folder}/out.svg",
    "compare --base start --diff end --limit 9", "growth --limit 9", "check --max-bound 1", "resource 0",
    "segment --sort resource --limit 9", "events --sort object --descending --limit 2000",
    "events --search nothing", "frames --sort peak_bytes --limit 9", f"address {BASE} --limit 9",
    "export --output {folder}/out.json", "snapshot list --limit 9", "snapshot add --name new",
    "snapshot delete 0",
]
RECORDING_COMMANDS = [
    "stacks --limit 9", "messages --search nothing", "process", "frames --work --limit 9", "frames --labels",
    "events --calls --sort arguments --limit 9", "events --against {folder}/costly.rmv", "symbolize",
]


def command_line(command, path):
    words = command.format(folder=path.parent).split()
    n_words = 2 if words[0] == "snapshot" else 1
    return [*words[:n_words], path, *words[n_words:]]


def allocate(address, size):
    return bits(12, (0, 12), (8, size // PAGE - 1), (34, address), (90, 1))


def buffer(id):
    return bits(18, (0, 13), (8, id), (48, 1))


def bind(id, address, size):
    return bits(17, (0, 7), (8, address), (56, size), (104, id))


def pages(address, physical, count, size_code=1):
    return bits(18, (0, 3), (8, address // PAGE), (44, physical // PAGE), (80, count),
                (100, size_code), (136, 1))


def userdata(kind, payload):
    return bits(4, (0, 4), (8, kind), (12, len(payload))) + payload


def name(id, text):
    return userdata(0, text + b"\0" + struct.pack("<I", id))


def saved(number):
    return Chunk("RmvSnapshotData", struct.pack("<128sQII", b"%d" % number, 32 * (1000 + number), 1, 1))


def tokens(data, stream=0, **packing):
    return Chunk("RmtData", data, struct.pack("<IIQIHH", 1, 0, len(data), stream, 1, 9), **packing)


def packed(*parts):
    """A chunk of tokens from the parts of files.zstd_frame()."""
    size = sum(len(part) if isinstance(part, bytes) else part[1] for part in parts)
    return tokens(files.zstd_frame(*parts), compression=1, unpacked_size=size)


def write(path, *chunks):
    return files.write_rdf(path, [SEGMENTS, *chunks, *map(saved, range(3))])


def write_events(path, *events):
    return write(path, tokens(TIMESTAMP + b"".join(events)))


def compress(path):
    path.write_bytes(gzip.compress(path.read_bytes(), 6))
    return path


def number(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def record(kind, *fields):
    """Of a recording's journal. A field is a number, or bytes that are taken as they are."""
    body = b"".join(field if isinstance(field, bytes) else number(field) for field in fields)
    return number(kind) + number(len(body)) + body


def write_recording(path, *records):
    """Text 1 is short, text 2 as long as can be, and there is a thread."""
    start = record(TEXT, b"word") + record(TEXT, "é".encode() * 32_000) + record(THREAD, 1, 1)
    return compress(write(path, tokens(TIMESTAMP + SUBMIT + buffer(0)),
                          Chunk("TidemarkJournal", start + b"".join(records))))


# These open.


def huge_page_runs(path):
    """Each maps 2 TiB, over the one before."""
    return write_events(path, allocate(BASE, 64 * GIB), buffer(0), bind(0, BASE, 2**44 - 1),
                        *(PAUSE + pages(BASE + i * GIB, PAGE * (i + 1), 2**20 - 1, 5) for i in range(2000)))


def huge_times(path):
    """Nearly 2^64 ticks of a clock that ticks once a second."""
    step = b"\x7e" + b"\xff" * 7
    return write(path, tokens(bits(12, (4, 1), (64, 1)) + b"".join(
        allocate(BASE * (i + 1), MIB) + buffer(i) + bind(i, BASE, PAGE) + step + PRESENT for i in range(7))))


def many_streams(path):
    """As many as are allowed, with events whose names sort in another order than their times."""
    return write(path, *(tokens(TIMESTAMP + buffer(i) + name(i, b"%d" % (i * 389 % 1024))
                                + (PAUSE + bits(14, (0, 1), (8, i))) * 100, i) for i in range(1024)))


def many_chunks(path):
    return compress(write(path, tokens(TIMESTAMP + buffer(0)), *[tokens(PAUSE + PRESENT)] * 30_000))


def many_frames(path):
    return compress(write_events(path, buffer(0), (SUBMIT + PAUSE + PRESENT) * 100_000))


def long_pauses(path):
    """Time tokens, which a reader has to step over to reach an event."""
    return write(path, packed(TIMESTAMP + buffer(0), (0x0E, 900_000), (PAUSE + bind(0, BASE, PAGE)) * 200))


def many_snapshots(path):
    """As many as are read, over many groups."""
    events = b"".join(buffer(i) + bind(i, BASE, i + 1) for i in range(20_000))
    return compress(files.write_rdf(path, [tokens(TIMESTAMP + PAUSE + events + b"\x3e\0\0\1"),
                                           *map(saved, range(65_535))]))


def growing_between_snapshots(path):
    return write_events(path, *(buffer(i) + bind(i, BASE, i + 1) + PAUSE + userdata(1, b"") * (i % 20 == 0)
                                for i in range(20_000)))


def a_long_name_on_many_events(path):
    return compress(write_events(path, allocate(BASE, GIB), buffer(0), name(0, "é".encode() * 500_000),
                                 bind(0, BASE, GIB), bits(14, (0, 1)) * 50_000,
                                 *(pages(BASE + i * 2 * PAGE, PAGE + i * PAGE, 1) for i in range(20_000))))


def many_binds_at_one_time(path):
    return compress(write_events(path, allocate(BASE, MIB), buffer(0), bind(0, BASE, PAGE) * 300_000))


def many_blocks_over_many_resources(path):
    count = 60_000
    return compress(write_events(path, allocate(BASE, GIB),
                                 *(buffer(i) + bind(i, BASE + i * PAGE, PAGE // 2) for i in range(count)),
                                 *(pages(BASE + i * PAGE, PAGE + 2 * i * PAGE, 1) for i in range(count))))


def everything_overlaps(path):
    count = 40_000
    binds = (PAUSE + buffer(i) + bind(i, BASE + i, count * PAGE - 2 * i) for i in range(count))
    return compress(write_events(path, allocate(BASE, GIB), *binds,
                                 *(pages(BASE + i * PAGE, PAGE + 2 * i * PAGE, 1) for i in range(count))))


def deep_stacks(path):
    """Each has 64 frames of 16 inlined functions, and none of them is the program's own."""
    return write_recording(path, record(TEXT, b"/lib/libc.so"), record(MODULE, 3, 0), record(FRAME, 1, 0),
                           record(SYMBOL, 1, b"\1f\0\0" * 16), record(STACK, b"\1" * 64) * 120_000)


def a_long_message_many_times(path):
    return write_recording(path, record(WORDING, 3, 0, 1, 2), record(MESSAGE, 0, 1, 1) * 1_000_000)


def much_work_submitted_often(path):
    """A thousand million render passes."""
    return write_recording(path, record(WORK, 0, 0, b"\2\0\1\0\1\0\0" * 50_000),
                           record(CALL, 0, 1, 0, 1, 0, 0, 1), record(SUBMISSION, 0, 1, 1) * 20_000)


RECORDINGS = [deep_stacks, a_long_message_many_times, much_work_submitted_often]
OPENED = [huge_page_runs, huge_times, many_streams, many_chunks, many_frames, long_pauses, many_snapshots,
          growing_between_snapshots, a_long_name_on_many_events, many_binds_at_one_time,
          many_blocks_over_many_resources, everything_overlaps, *RECORDINGS]


def list_commands(write):
    return COMMANDS + RECORDING_COMMANDS * (write in RECORDINGS)


# These are past a limit.


def a_chunk_bomb(path):
    return write(path, packed(TIMESTAMP, (0x35, 8 * GIB)))


def a_zstd_bomb(path):
    path.write_bytes(files.zstd_frame(b"MINI", (0, 8 * GIB)))
    return path


def a_gzip_bomb(path):
    path.write_bytes(gzip.compress(b"AMD_RDF ") + gzip.compress(bytes(16 * MIB)) * 128)
    return path


def a_large_zstd_bomb(path):
    """A hundred times its size is more than the memory there is."""
    path.write_bytes(files.zstd_frame(b"MINI", (0, 8 * GIB)) * 64)
    return path


def an_event_bomb(path):
    """Sixteen million presents in 32 kilobytes."""
    return compress(write_events(path, PRESENT * 16_000_000))


def a_journal_bomb(path):
    bomb = Chunk("TidemarkJournal", files.zstd_frame((1, GIB)), compression=1, unpacked_size=GIB)
    return write(path, tokens(TIMESTAMP), bomb)


def long_texts_in_many_calls(path):
    return write_recording(path, record(CALL, 0, 1, 0, 1, 0, 0, 0, b"\2\3\2" * 64) * 30_000)


def one_chunk_listed_many_times(path):
    """It is two megabytes of padding, and unpacks to nothing."""
    write(path, tokens(TIMESTAMP), tokens(b"\x50\x2a\x4d\x18" + struct.pack("<I", 2 * MIB) + bytes(2 * MIB),
                                          compression=1))
    data = path.read_bytes()
    magic, version, zero, offset, size = files.RDF_HEADER.unpack_from(data)
    entries = data[offset + 2 * files.RDF_ENTRY.size:][:files.RDF_ENTRY.size] * 30_000
    path.write_bytes(files.RDF_HEADER.pack(magic, version, zero, offset, size + len(entries))
                     + data[files.RDF_HEADER.size:] + entries)
    return path


def too_many_streams(path):
    return write(path, *(tokens(TIMESTAMP, i) for i in range(1025)))


def too_many_legacy_streams(path):
    stream = Chunk(files.LEGACY_TOKENS, bytes(16) + TIMESTAMP, version=(1, 6))
    return files.write_legacy(path, [stream] * 1025)


def too_many_chunks(path):
    """Its index is a hole in the file."""
    with path.open("wb") as file:
        file.write(files.RDF_HEADER.pack(b"AMD_RDF ", 3, 0, 32, (2**22 + 1) * files.RDF_ENTRY.size))
        file.truncate(GIB)
    return path


def too_many_legacy_chunks(path):
    header = files.write_legacy(path, []).read_bytes()
    path.write_bytes(header + files.LEGACY_CHUNK.pack(99, 0, 0, 1, 16) * (2**20 + 1))
    return path


def deep_json(path):
    return write(path, tokens(TIMESTAMP), Chunk("SystemInfo", b"[" * 65 + b"]" * 65))


def wide_json(path):
    return write(path, tokens(TIMESTAMP), Chunk("DriverOverrides", b"[" + b"0," * 200_000 + b"0]"))


def too_many_bound_bytes(path):
    return compress(write_events(path, buffer(0), bind(0, BASE, 2**44 - 1) * (2**17 + 1)))


def too_many_paged_bytes(path):
    return write_events(path, pages(BASE, 0, 2**20 - 1, 5) * (2**20 + 2))


# With a part of the cause that each is given.
REFUSED = {
    a_chunk_bomb: "unpack to more than",
    a_zstd_bomb: "unpacks to far more",
    a_large_zstd_bomb: "unpacks to far more",
    a_gzip_bomb: "unpacks to far more",
    an_event_bomb: "events and time steps, the limit for a file of its size",
    a_journal_bomb: "call log unpacks to more than",
    long_texts_in_many_calls: "repeats far more text",
    one_chunk_listed_many_times: "lists far more data than the file holds",
    too_many_streams: "more than 1024 streams",
    too_many_legacy_streams: "more than 1024 streams",
    too_many_chunks: "more than 4194304 chunks",
    too_many_legacy_chunks: "more than 1048576 chunks",
    deep_json: "nested more than 64 deep",
    wide_json: "more than 200000 values",
    too_many_bound_bytes: "add up to more than",
    too_many_paged_bytes: "add up to more than",
}
