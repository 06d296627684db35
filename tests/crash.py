"""The chunks that make a trace a crash dump."""

import struct

import files

KERNEL, USER = 0xE43C9C8E, 0x50434145
NOT_STARTED, FINISHED = 0xFFFFAAAA, 0xFFFFBBBB


def event(id, payload):
    return struct.pack("<BBH", id, 0, len(payload)) + payload


def fault(address):
    return event(16, struct.pack("<IIQH", 1, 1234, address, 4) + b"game")


def begin(buffer, value, name):
    return event(16, struct.pack("<IIH", buffer, value, len(name.encode())) + name.encode())


def end(buffer, value):
    return event(17, struct.pack("<II", buffer, value))


def progress(buffer, begun, ended):
    return event(18, struct.pack("<III", buffer, begun, ended))


def chunk(provider, *events):
    header = struct.pack("<8xI20x", provider)
    return files.Chunk("DDEvent", bytes(4) + header + b"".join(events), header)


MARKERS = chunk(USER, begin(7, 1, "Frame"), begin(7, 2, "Shadows"), end(7, 2), begin(7, 3, "Bloom"),
                end(7, 3),
                begin(7, 4, "UI"), end(7, 4), end(7, 1), begin(8, 1, "Upload"), end(8, 1),
                progress(7, 3, 2), progress(8, FINISHED, FINISHED))


def add(path, *chunks):
    return files.write_rdf(path, [*files.read_rdf(path), *chunks])
