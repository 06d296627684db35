"""Builds a trace for a test, as a script for tools/write-trace.c.

    script.allocate(BASE, 4 * MIB).at(320).buffer(1).bind(1, BASE, MIB).name(1, "vertices")
    path = script.write(tmp_path / "one.rmv")

Times are ticks from the trace's start, and round down to units of 32. The first event opens a stream of
version 1.9 unless stream() has opened one. Every method but write() returns the script.
"""

import enum
import json
import struct
import subprocess
from collections import namedtuple
from pathlib import Path

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
PAGE = 4 * KIB
UNIT = 32
SECOND = 10_000_000
START = UNIT * 1_000_000_000  # the absolute ticks of time 0
BASE = 0x1_0000_0000  # a convenient virtual address
HEAPS = ("local", "invisible", "host", "unspecified")
SEGMENTS = {"local": (0, 256 * MIB), "invisible": (256 * MIB, 3840 * MIB), "host": (0, 16 * GIB)}

SHAREABLE, SPARSE = 1 << 2, 1 << 6  # an image's create flags
COLOR, DEPTH = 1 << 4, 1 << 5  # an image's usage flags
VERTICES, RAY_TRACING = 1 << 7, 1 << 12  # a buffer's usage flags

Type = enum.IntEnum("Type", """IMAGE BUFFER EVENT PALETTE COMMAND_GENERATOR MOTION_ESTIMATOR EXPERIMENT
    QUERY_HEAP DECODER ENCODER TIMESTAMP HEAP PIPELINE DESCRIPTOR_HEAP DESCRIPTOR_POOL COMMAND_ALLOCATOR
    INTERNAL WORK_GRAPH""", start=0)

Event = namedtuple("Event", "ticks stream kind args")


def bits(length, *fields):
    """That many bytes, with each (first bit, value) set in them."""
    return sum(value << bit for bit, value in fields).to_bytes(length, "little")


def _escape(text):
    data = text if isinstance(text, bytes) else text.encode()
    return "".join(chr(byte) if 32 <= byte < 127 and byte != 92 else f"\\{byte:03o}" for byte in data)


class Script:
    def __init__(self, build_dir):
        self._writer = Path(build_dir) / "tests" / "write-trace"
        self._lines = []
        self._clocks = []
        self._stream = None
        # What model.py replays. Raw bytes are not among the events.
        self.events = []
        self.segments = dict(SEGMENTS)
        self.adapter_family = 0x8F

    def write(self, path):
        """Writes the trace and returns its path."""
        subprocess.run([self._writer, path], input="".join(self._lines).encode(), check=True)
        return Path(path)

    @property
    def duration(self):
        return max(self._clocks)

    def _line(self, command, *numbers, text=None):
        tail = "" if text is None else ":" + _escape(text)
        self._lines.append(" ".join([command, *(str(int(number)) for number in numbers)]) + tail + "\n")
        return self

    def _open(self):
        return self if self._stream is not None else self.stream()

    def _note(self, kind, *args):
        self._open().events.append(Event(self._clocks[self._stream], self._stream, kind, args))
        return self

    # The container

    def container(self, kind):
        """Either "rdf", the default, or "legacy"."""
        return {"rdf": lambda: self, "legacy": lambda: self._line("legacy")}[kind]()

    def chunks(self, size, compress=False):
        return self._line("chunks", size, compress)

    def rate(self, ticks_per_second):
        """For the streams opened after this."""
        return self._line("rate", ticks_per_second)

    def family(self, family):
        self.adapter_family = family
        return self._line("family", family)

    def segment(self, heap, base, size):
        self.segments[heap] = (base, size)
        return self._line("segment", HEAPS.index(heap), base, size)

    def system(self, info):
        return self._line("system", text=info if isinstance(info, str) else json.dumps(info))

    def overrides(self, info):
        return self._line("overrides", text=json.dumps(info))

    def saved(self, name, ticks):
        """A snapshot chunk."""
        return self._line("saved", ticks % 2**64, text=name)

    # Streams and time

    def stream(self, version=(1, 9), pid=1234, start=0):
        """Opens another stream, and writes to it from now on."""
        self._stream = len(self._clocks)
        self._clocks.append(start // UNIT * UNIT)
        return self._line("stream", *version, pid, start)

    def use(self, stream):
        self._stream = stream
        return self._line("use", stream)

    def _advance(self, command, ticks):
        self._open()
        self._clocks[self._stream] = max(self._clocks[self._stream], ticks // UNIT * UNIT)
        return self._line(command, ticks)

    def at(self, ticks):
        """Moves the stream's clock forward."""
        return self._advance("at", ticks)

    def timestamp(self, ticks):
        """Sets the stream's clock, also back."""
        return self._advance("timestamp", ticks)

    # Events

    def raw(self, data):
        return self._open()._line("raw", text=data.hex())

    def allocate(self, address, size, heap="local"):
        self._note("allocate", address, size, heap)
        return self._line("allocate", address, size, HEAPS.index(heap))

    def free(self, address):
        return self._note("free", address)._line("free", address)

    def create(self, id, type):
        """A resource whose description is all zeros."""
        return self._note("create", id, type)._line("create", id, type)

    def image(self, id, usage=0, flags=0, width=64, height=64, format=10):
        self._note("create", id, Type.IMAGE, usage, flags, (width, height, format))
        return self._line("image", id, flags, usage, width, height, format)

    def buffer(self, id, size=PAGE, usage=VERTICES):
        return self._note("create", id, Type.BUFFER, usage)._line("buffer", id, size, usage)

    def bind(self, id, address, size):
        return self._note("bind", id, address, size)._line("bind", id, address, size)

    def update(self, id, usage):
        return self._note("update", id, usage)._line("update", id, usage)

    def destroy(self, id):
        return self._note("destroy", id)._line("destroy", id)

    def pages(self, address, physical, size, unmap=False):
        """Physical address 0 is host memory."""
        self._note("pages", address, physical, size, unmap)
        return self._line("pages", address, physical, size, unmap)

    def cpu_map(self, address, unmap=False):
        return self._note("cpu_map", address, unmap)._line("cpu_map", address, unmap)

    def reference(self, address, evict=False):
        return self._note("reference", address, evict)._line("reference", address, evict)

    def misc(self, kind):
        return self._note("misc", kind)._line("misc", kind)

    def present(self):
        return self.misc(3)

    def snapshot(self, name):
        """A snapshot that the program takes while recording."""
        return self._note("snapshot", name)._line("snapshot", text=name)

    def name(self, id, name, lag=0):
        return self._note("name", id, name, lag)._line("name", id, lag, text=name)

    def userdata(self, kind, payload):
        return self.raw(bits(4, (0, 4), (8, kind), (12, len(payload))) + payload)

    def correlate(self, id, correlation):
        return self._note("correlate", id, correlation).userdata(4, struct.pack("<II", id, correlation))

    def implicit(self, id, lag=0, mark=None):
        """Mark 1 hides the resource's heap in its place."""
        self._note("implicit", id, mark, lag)
        if lag == 0 and mark is None:
            return self.userdata(5, struct.pack("<I", id))
        return self.userdata(7, struct.pack("<IQ", id, lag) + bytes([] if mark is None else [mark]))
