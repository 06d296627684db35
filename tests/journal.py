"""Writes a recording's journal as docs/file-format.md describes it, without the project's own writer.

Its numbers are the released format's: a test that needs one changed has found a break.
"""

import collections
import enum

from files import Chunk, read_rdf, write_rdf
from script import START, UNIT

Record = enum.IntEnum("Record", """TEXT THREAD OBJECT MODULE FRAME STACK WORDING CALL WORK RESULT SUBMISSION
    LABEL MESSAGE SAMPLE SYMBOL""")
Kind = enum.IntEnum("Kind", "NUMBER BYTES WORDS TEXT OBJECT REAL", start=0)
Node = enum.IntEnum("Node", "COMMAND_BUFFER LABEL RENDER_PASS ATTACHMENT", start=0)
Level = enum.IntEnum("Level", "VERBOSE INFO WARNING ERROR", start=0)


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def counted(data):
    return number(len(data)) + data


class Journal:
    """Times are ticks from the trace's start. A definition returns its number."""

    def __init__(self):
        self.data = bytearray()
        self._counts = collections.Counter()
        self._texts = {None: 0}
        self._units = 0
        self.thread = self.put(Record.THREAD, 77, "render")

    def put(self, kind, *fields):
        """A field is a number, a text, which is defined on first use, None for none, or raw bytes."""
        body = b"".join(field if isinstance(field, bytes) else
                        number(field if isinstance(field, int) else self._text(field)) for field in fields)
        self.data += number(kind) + counted(body)
        self._counts[kind] += 1
        return self._counts[kind]

    def _text(self, text):
        if text not in self._texts:
            self._texts[text] = self.put(Record.TEXT, text.encode())
        return self._texts[text]

    def _advance(self, ticks):
        before, self._units = self._units, (START + ticks) // UNIT
        return self._units - before

    def object(self, kind, handle, driver_id=0):
        return self.put(Record.OBJECT, kind, handle, driver_id)

    def frame(self, module, offset, *symbols):
        """Each symbol is (function, file, line), the innermost inlined one first."""
        frame = self.put(Record.FRAME, module, offset)
        if symbols:
            self.put(Record.SYMBOL, frame, *(counted(name.encode()) + counted(file.encode()) + number(line)
                                             for name, file, line in symbols))
        return frame

    def call(self, ticks, function, *arguments, result="VK_SUCCESS", stack=0, skipped=0, events=0):
        """Each argument is (name, kind, value)."""
        return self.put(Record.CALL, self._advance(ticks), function, result, self.thread, stack, skipped,
                        events,
                        *(field for argument in arguments for field in argument))

    def message(self, ticks, wording):
        self.put(Record.MESSAGE, self._advance(ticks), wording, self.thread)

    def sample(self, ticks, resident, private, *heaps):
        """Each heap is (budget, usage)."""
        self.put(Record.SAMPLE, self._advance(ticks), resident, private, len(heaps),
                 *(figure for heap in heaps for figure in heap))

    def add_to(self, path, version=1):
        return write_rdf(path, [*read_rdf(path), Chunk("TidemarkJournal", bytes(self.data), version=version)])
