"""Takes trace files apart and puts them together, without the project's own container code."""

import struct
from dataclasses import dataclass

from script import START

RDF_HEADER = struct.Struct("<8sIIqq")
RDF_ENTRY = struct.Struct("<16sB3xI5q")
LEGACY_HEADER_BYTES = 56
LEGACY_CHUNK = struct.Struct("<BBxxhhi4x")
LEGACY_SYSTEM, LEGACY_TOKENS, LEGACY_SNAPSHOT = 2, 3, 6


@dataclass
class Chunk:
    kind: object  # a name in RDF, a number in the legacy container
    data: bytes
    header: bytes = b""
    version: object = 1  # (major, minor) in the legacy container
    compression: int = 0
    unpacked_size: int = 0


def read_rdf(path):
    data = path.read_bytes()
    offset, size = RDF_HEADER.unpack_from(data)[3:]
    return [Chunk(name.rstrip(b"\0").decode(), data[at:at + length], data[head:head + head_length], version,
                  compression, unpacked)
            for name, compression, version, head, head_length, at, length, unpacked
            in RDF_ENTRY.iter_unpack(data[offset:offset + size])]


def write_rdf(path, chunks, start=RDF_HEADER.size):
    """Anything between the header and `start` is left as a hole."""
    index = bytearray()
    with path.open("wb") as file:
        file.seek(start)
        for c in chunks:
            index += RDF_ENTRY.pack(c.kind.encode(), c.compression, c.version, file.tell(), len(c.header),
                                    file.tell() + len(c.header), len(c.data), c.unpacked_size)
            file.write(c.header + c.data)
        header = RDF_HEADER.pack(b"AMD_RDF ", 3, 0, file.tell(), len(index))
        file.write(index)
        file.seek(0)
        file.write(header)
    return path


def read_legacy(path):
    data, at, chunks = path.read_bytes(), LEGACY_HEADER_BYTES, []
    while at < len(data):
        kind, _, minor, major, size = LEGACY_CHUNK.unpack_from(data, at)
        assert LEGACY_CHUNK.size <= size <= len(data) - at
        chunks.append(Chunk(kind, data[at + LEGACY_CHUNK.size:at + size], version=(major, minor)))
        at += size
    return chunks


def write_legacy(path, chunks, date=(0,) * 9):
    path.write_bytes(struct.pack("<4s13i", b"MINI", 1, 0, 0, LEGACY_HEADER_BYTES, *date) + b"".join(
        LEGACY_CHUNK.pack(c.kind, 0, *c.version[::-1], LEGACY_CHUNK.size + len(c.data)) + c.data
        for c in chunks))
    return path


def is_rdf(path):
    return path.read_bytes().startswith(b"AMD_RDF ")


def read_chunks(path):
    return read_rdf(path) if is_rdf(path) else read_legacy(path)


def other_chunks(path):
    """Those that have nothing to do with snapshots."""
    return [c for c in read_chunks(path)
            if c.kind not in ("RmvSnapshotData", "RmvSnapshotIndex", LEGACY_SNAPSHOT)]


def snapshot_index(*places):
    return Chunk("RmvSnapshotIndex", struct.pack(f"<{len(places)}H", *places),
                 struct.pack("<H2xI", len(places), 1))


def stored_snapshots(path):
    """The live snapshots' (name, ticks) by time, as another program would read them."""
    chunks = read_chunks(path)
    records = [struct.unpack("<128sQII", c.data)[:2] for c in chunks if c.kind == "RmvSnapshotData"]
    for index in [c for c in chunks if c.kind == "RmvSnapshotIndex"][-1:]:
        places = struct.unpack_from(f"<{struct.unpack_from('<H', index.header)[0]}H", index.data)
        records = [records[place] for place in places if place != 0xFFFF]
    for chunk in (c for c in chunks if c.kind == LEGACY_SNAPSHOT):
        ticks, length = struct.unpack_from("<Qi", chunk.data)
        records += [(chunk.data[16:16 + length], ticks)] if length else []
    return sorted(((name.split(b"\0")[0].decode(), ticks - START) for name, ticks in records),
                  key=lambda snapshot: snapshot[1])


def zstd_frame(*parts):
    """Each part is bytes, which are stored as they are, or (byte, count), which packs 32,768 to 1."""
    most, blocks = 128 << 10, []
    for part in parts:
        if isinstance(part, bytes):
            blocks += [(0, len(part[at:at + most]), part[at:at + most]) for at in range(0, len(part), most)]
        else:
            blocks += [(1, min(most, part[1] - at), bytes(part[:1])) for at in range(0, part[1], most)]
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(
        (size << 3 | kind << 1 | (number == len(blocks))).to_bytes(3, "little") + data
        for number, (kind, size, data) in enumerate(blocks, 1))
