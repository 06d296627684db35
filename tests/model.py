"""A naive replay of a Script's events: the memory model said a second time, for clarity and not speed.

It shares no code with the engine. Whenever an event touches an allocation, its bytes are counted afresh.
"""

import bisect
import itertools
from collections import Counter
from dataclasses import dataclass, field

from script import COLOR, DEPTH, HEAPS, PAGE, RAY_TRACING, SHAREABLE, SPARSE, Type

USAGES = ("event", "shader_pipeline", "descriptors", "command_buffer", "internal", "depth_stencil",
          "render_target", "texture", "acceleration_structure", "buffer")
SERIES = {"heap": HEAPS, "count": USAGES, "size": (*USAGES, "unbound")}
USAGE_OF_TYPE = {Type.EVENT: "event", Type.PIPELINE: "shader_pipeline", Type.DESCRIPTOR_HEAP: "descriptors",
                 Type.DESCRIPTOR_POOL: "descriptors", Type.COMMAND_ALLOCATOR: "command_buffer",
                 Type.HEAP: "heap"}
MOVABLE = (Type.BUFFER, Type.HEAP, Type.COMMAND_ALLOCATOR)
RDNA_4 = 0x98
PRESENT = 3
COUNTERS = ("allocated_bytes", "freed_bytes", "bound_bytes", "paged_bytes", "resources_created",
            "resources_destroyed")


@dataclass(eq=False)
class Allocation:
    address: int
    size: int
    heap: str
    created: int
    bound: list = field(default_factory=list)
    evicted: bool = False
    first_heap: "Resource" = None
    first_content: "Resource" = None
    figures: Counter = field(default_factory=Counter)  # what it adds to the totals

    def visible(self):
        return [resource for resource in self.bound if not resource.hidden]

    def contents(self):
        return [resource for resource in self.visible() if resource.usage != "heap"]

    def counted(self):
        """The bytes counted for each resource."""
        end, counted = self.address + self.size, Counter()
        ranked = sorted(self.contents(), key=lambda r: (USAGES.index(r.usage), r.size, -r.id))
        edges = sorted({min(edge, end) for r in ranked for edge in (r.address, r.address + r.size)})
        for low, high in zip(edges, edges[1:]):
            for resource in ranked:
                if resource.address <= low < resource.address + resource.size:
                    counted[resource] += high - low
                    break
        return counted


@dataclass(eq=False)
class Resource:
    id: int
    created: int
    hidden: bool
    type: Type
    usage_flags: int = 0
    create_flags: int = 0
    shape: tuple = None
    address: int = 0
    size: int = 0
    allocation: Allocation = None
    own_allocation: Allocation = None
    orphaned: bool = False
    binding: "Binding" = None

    @property
    def usage(self):
        if self.type == Type.BUFFER:
            return "acceleration_structure" if self.usage_flags == RAY_TRACING else "buffer"
        if self.type != Type.IMAGE:
            return USAGE_OF_TYPE.get(self.type, "internal")
        if self.usage_flags & COLOR:
            return "render_target"
        return "depth_stencil" if self.usage_flags & DEPTH else "texture"


@dataclass(eq=False)
class Binding:
    resource: Resource
    address: int
    size: int
    since: int
    until: int = None


@dataclass
class Page:
    heap: str
    physical: int
    freed: list = field(default_factory=list)  # the virtual ranges freed over it since it was mapped


class Replay:
    """Applies events one by one. Each public method named after a kind of event applies it."""

    def __init__(self, script, hidden=(), names=None):
        self.hidden, self.names = hidden, names or {}
        self.segments = dict(script.segments)
        self.all_local = script.adapter_family == RDNA_4 or self.segments["invisible"][1] == 0
        self.ticks = 0
        self.allocations, self.starts = {}, []
        self.resources, self.n_created = {}, 0
        self.mapped, self.heaps_mapped = {}, set()
        self.bindings = []
        self.heap_of = {}  # resource id: the id of the heap that it is paired with
        self.totals = Counter()

    def apply(self, event):
        self.ticks = event.ticks
        if event.kind in ("allocate", "free", "create", "destroy", "bind", "update", "pages", "reference"):
            getattr(self, event.kind)(*event.args)

    def _heap(self, heap):
        return "local" if heap == "invisible" and self.all_local else heap

    def _owner(self, address):
        place = bisect.bisect_right(self.starts, address)
        allocation = self.allocations[self.starts[place - 1]] if place else None
        return allocation if allocation and address < allocation.address + allocation.size else None

    def _recount(self, allocation):
        if allocation is None:
            return
        heap = allocation.heap
        figures = Counter({("requested", heap): allocation.size, ("allocations", heap): 1,
                           ("resources", heap): len(allocation.contents())})
        for resource, size in allocation.counted().items():
            figures["bound", heap] += size
            figures["bytes", resource.usage] += size
        self.totals.subtract(allocation.figures)
        self.totals.update(figures)
        allocation.figures = figures

    def _count(self, resource, change):
        self.totals["count", resource.usage] += 0 if resource.hidden else change

    def _unbind(self, resource):
        if resource.binding:
            resource.binding.until, resource.binding = self.ticks, None
        if resource.allocation:
            resource.allocation.bound.remove(resource)
            self._recount(resource.allocation)
        resource.allocation, resource.orphaned = None, False

    def _end(self, allocation):
        del self.allocations[allocation.address]
        self.starts.remove(allocation.address)
        self.totals.subtract(allocation.figures)
        self.totals["ever", "freed_bytes"] += allocation.size
        freed = range(allocation.address, allocation.address + allocation.size)
        for address in range(freed.start // PAGE * PAGE, freed.stop, PAGE):
            if address in self.mapped:
                self.mapped[address].freed.append(freed)
        for resource in allocation.bound:
            resource.allocation, resource.orphaned = None, True

    def _pair(self, allocation, resource):
        if resource.type == Type.HEAP:
            allocation.first_heap = allocation.first_heap or resource
        elif resource.type in (Type.BUFFER, Type.IMAGE):
            allocation.first_content = allocation.first_content or resource
        if allocation.first_heap and allocation.first_content:
            if resource in (allocation.first_heap, allocation.first_content):
                self.heap_of[allocation.first_content.id] = allocation.first_heap.id

    def allocate(self, address, size, heap):
        if self._owner(address) is None:
            whole_pages = -(-size // PAGE) * PAGE
            self.allocations[address] = Allocation(address, whole_pages, self._heap(heap), self.ticks)
            bisect.insort(self.starts, address)
            self.totals["ever", "allocated_bytes"] += whole_pages
            self._recount(self.allocations[address])

    def free(self, address):
        if allocation := self._owner(address):
            self._end(allocation)

    def create(self, id, *description):
        self.destroy(id)
        self.resources[id] = Resource(self.n_created, self.ticks, self.n_created in self.hidden, *description)
        self.n_created += 1
        self._count(self.resources[id], 1)
        self.totals["ever", "resources_created"] += not self.resources[id].hidden

    def destroy(self, id):
        if resource := self.resources.pop(id, None):
            self._unbind(resource)
            self._count(resource, -1)
            self.totals["ever", "resources_destroyed"] += not resource.hidden
            own = resource.own_allocation
            if own and self.allocations.get(own.address) is own:
                self._end(own)

    def bind(self, id, address, size):
        resource = self.resources.get(id)
        if not resource or (resource.type not in MOVABLE and (resource.allocation or resource.orphaned)):
            return
        self._unbind(resource)
        resource.address, resource.size = address, size
        resource.binding = Binding(resource, address, size, self.ticks)
        self.bindings.append(resource.binding)
        if resource.create_flags & SHAREABLE and address and size and not self._owner(address):
            self.allocate(address, size, "local")
            resource.own_allocation = self.allocations[address]
        if allocation := self._owner(address):
            resource.allocation = allocation
            allocation.bound.append(resource)
            if not resource.hidden and resource.usage != "heap":
                room = allocation.address + allocation.size - address
                self.totals["ever", "bound_bytes"] += min(size, room)
            if resource.create_flags & SPARSE:
                allocation.heap = "unspecified"
            if address == allocation.address:
                self._pair(allocation, resource)
            self._recount(allocation)

    def update(self, id, usage_flags):
        resource = self.resources.get(id)
        if resource and resource.type == Type.BUFFER:
            self._count(resource, -1)
            resource.usage_flags = usage_flags
            self._count(resource, 1)
            self._recount(resource.allocation)

    def _physical_heap(self, physical):
        for heap in ("local", "invisible"):
            base, size = self.segments[heap]
            if base <= physical < base + size:
                return self._heap(heap)
        return "unspecified"

    def pages(self, address, physical, size, unmap):
        for offset in range(0, size, PAGE):
            if old := self.mapped.pop(address + offset, None):
                self.totals["committed", old.heap] -= PAGE
            if not unmap:
                heap = self._physical_heap(physical + offset) if physical else "host"
                self.mapped[address + offset] = Page(heap, physical + offset)
                self.heaps_mapped.add(heap)
                self.totals["ever", "paged_bytes"] += PAGE
                self.totals["committed", heap] += PAGE

    def reference(self, address, evict):
        if allocation := self._owner(address):
            allocation.evicted = evict

    def _heap_size(self, heap):
        parts = [part for part in self.segments if self._heap(part) == heap]
        return sum(self.segments[part][1] for part in parts)

    def _offset(self, heap, physical):
        """Where local covers both physical ranges, the invisible one follows its own."""
        base, size = self.segments[heap]
        if base <= physical < base + size:
            return physical - base
        return size + physical - self.segments["invisible"][0]

    def _physical_pieces(self, heap):
        """(size, state) from the segment's start. Pages are cut where an allocation may start inside one."""
        cuts = sorted({0, PAGE, *(binding.address % PAGE for binding in self.bindings)})
        states = {}
        for (address, page), cut in itertools.product(self.mapped.items(), cuts[:-1]):
            if page.heap == heap:
                owner = self._owner(address + cut)
                marked = any(address + cut in freed for freed in page.freed) or (owner and owner.evicted)
                offset = self._offset(heap, page.physical) + cut
                states[offset] = "marked" if marked and states.get(offset) != "allocated" else "allocated"
        return [(high - low, states.get(offset + low, "free"))
                for offset in range(0, self._heap_size(heap), PAGE) for low, high in zip(cuts, cuts[1:])]

    def _allocation_pieces(self, heap):
        pieces = [(a.size, "marked" if a.evicted else "allocated")
                  for a in map(self.allocations.get, self.starts) if a.heap == heap]
        return pieces + [(max(self._heap_size(heap) - self.totals["requested", heap], 0), "free")]

    def lay_out(self, heap, physical):
        return join_runs(self._physical_pieces(heap) if physical else self._allocation_pieces(heap))

    def list_owners(self, address, duration):
        return [{"id": b.resource.id, "offset_bytes": address - b.address, "from_ticks": b.since,
                 "to_ticks": b.until,
                 "name": self._name(b.resource, duration if b.until is None else max(b.until - 1, b.since))}
                for b in self.bindings if not b.resource.hidden and 0 <= address - b.address < b.size]

    def _name(self, resource, ticks):
        names = self.names.get(resource.id, [(0, None)])
        return ([name for given, name in names if given <= ticks] or [names[0][1]])[-1]

    def _allocation_name(self, allocation, ticks):
        heaps = [resource for resource in allocation.visible() if resource.usage == "heap"]
        if len(heaps) == 1 and (name := self._name(heaps[0], ticks)):
            return name
        contents = allocation.contents()
        if len(contents) == 1 and contents[0].address == allocation.address:
            return self._name(contents[0], ticks)
        return None

    def list_allocations(self, ticks):
        return [{"address": hex(a.address), "size_bytes": a.size, "heap": a.heap, "created_ticks": a.created,
                 "bound_bytes": a.figures["bound", a.heap], "name": self._allocation_name(a, ticks)}
                for a in map(self.allocations.get, self.starts)]

    def list_resources(self, ticks):
        counted = {r: size for a in self.allocations.values() for r, size in a.counted().items()}
        return [{"id": r.id, "name": self._name(r, ticks), "usage": r.usage, "address": hex(r.address),
                 "size_bytes": r.size, "counted_bytes": counted.get(r, 0), "orphaned": r.orphaned,
                 "heap": r.allocation and r.allocation.heap, "created_ticks": r.created}
                for r in sorted(self.resources.values(), key=lambda r: r.id) if not r.hidden]


def join_runs(pieces):
    """Of (size, state), with neighbours of one state made one."""
    groups = itertools.groupby((piece for piece in pieces if piece[0]), lambda piece: piece[1])
    return [(sum(size for size, _ in group), state) for state, group in groups]


def describe_segment(runs):
    """A layout in the shape of `tidemark-cli segment`."""
    def largest(*states):
        joined = join_runs((size, state in states) for size, state in runs)
        return max((size for size, wanted in joined if wanted), default=0)

    return {**{f"{state}_bytes": sum(size for size, its in runs if its == state)
               for state in ("allocated", "marked", "free")},
            "size_bytes": sum(size for size, _ in runs), "largest_free_bytes": largest("free"),
            "largest_free_or_marked_bytes": largest("free", "marked")}


def resolve_labels(events, heap_of):
    """The ids of hidden resources, and each resource's list of (time given, name)."""
    def given(event):
        return max(event.ticks - event.args[-1], 0) if event.kind in ("name", "implicit") else event.ticks

    meaning, last_created, serials = {}, {}, itertools.count()
    names, marked, kept = {}, set(), set()
    for event in sorted(events, key=given):
        if event.kind == "create":
            meaning[event.args[0]] = last_created[event.args[0]] = next(serials)
        elif event.kind == "correlate" and event.args[0] in last_created:
            meaning[event.args[1]] = last_created[event.args[0]]
        elif event.kind == "name" and event.args[0] in meaning:
            names.setdefault(meaning[event.args[0]], []).append((given(event), event.args[1]))
        elif event.kind == "implicit" and event.args[0] in meaning:
            (kept if event.args[1] == 1 else marked).add(meaning[event.args[0]])
    return (marked - kept) | {heap_of[id] for id in kept if id in heap_of}, names


def describe(totals):
    """Totals in the shape of `tidemark-cli state`."""
    virtual, bound = (sum(totals[kind, heap] for heap in HEAPS) for kind in ("requested", "bound"))
    return {
        "allocations": sum(totals["allocations", heap] for heap in HEAPS),
        "resources": sum(totals["count", usage] for usage in (*USAGES, "heap")),
        "virtual_bytes": virtual, "bound_bytes": bound, "unbound_bytes": virtual - bound,
        "heaps": {heap: {"requested_bytes": totals["requested", heap], "bound_bytes": totals["bound", heap],
                         "committed_bytes": totals["committed", heap], "resources": totals["resources", heap],
                         "allocations": totals["allocations", heap]} for heap in HEAPS},
        "usage": {usage: {"count": totals["count", usage], "bytes": totals["bytes", usage]}
                  for usage in USAGES},
    }


def series_values(totals, mode):
    kind = {"heap": "requested", "count": "count", "size": "bytes"}[mode]
    values = {series: totals[kind, series] for series in SERIES[mode]}
    if mode == "size":
        values["unbound"] = sum(totals["requested", heap] - totals["bound", heap] for heap in HEAPS)
    return values


class Model:
    """The expected output of commands. Lists are kept only for the times in `moments`."""

    def __init__(self, script, moments=()):
        events = sorted(script.events, key=lambda event: (event.ticks, event.stream))
        first_pass = Replay(script)
        for event in events:
            first_pass.apply(event)
        replay = Replay(script, *resolve_labels(events, first_pass.heap_of))

        by_time = {ticks: list(group) for ticks, group in itertools.groupby(events, lambda e: e.ticks)}
        self.times = sorted({0, *by_time, *moments})
        self.totals, self.resources, self.allocations, self.shapes = [], {}, {}, {}
        self.physical, self.layouts = first_pass.heaps_mapped & {"local", "invisible"}, {}
        self._presents = [event.ticks for event in events if (event.kind, event.args) == ("misc", (PRESENT,))]
        self._replay = replay
        for ticks in self.times:
            for event in by_time.get(ticks, ()):
                replay.apply(event)
            self.totals.append(replay.totals.copy())
            if ticks in moments:
                self.resources[ticks] = replay.list_resources(ticks)
                self.allocations[ticks] = replay.list_allocations(ticks)
                self.layouts[ticks] = {heap: replay.lay_out(heap, heap in self.physical) for heap in HEAPS}
                self.shapes.update((resource.id, resource.shape) for resource in replay.resources.values())
        self._values = {mode: [series_values(totals, mode) for totals in self.totals] for mode in SERIES}

    def _place(self, ticks):
        return bisect.bisect_right(self.times, ticks) - 1

    def state(self, ticks):
        return {"ticks": ticks, **describe(self.totals[self._place(ticks)])}

    def peak(self):
        ranks = [(sum(values.values()), -values["unbound"]) for values in self._values["size"]]
        return self.times[ranks.index(max(ranks))]

    def owners(self, address):
        return self._replay.list_owners(address, self.times[-1])

    def frames(self):
        """Events that share a time with a present belong to the first frame that ends then."""
        frames, before, start = [], Counter(), 0
        for end in self._presents:
            totals = self.totals[self._place(end)]
            states = self._values["heap"][self._place(start):self._place(end) + 1]
            frames.append({"from_ticks": start, "to_ticks": end,
                           "peak_bytes": max(sum(values.values()) for values in states),
                           **{key: totals["ever", key] - before["ever", key] for key in COUNTERS}})
            before, start = totals, end
        return frames

    def _bucket(self, mode, hidden, first, last):
        candidates = []
        for place in range(self._place(first), self._place(last) + 1):
            values = {key: value for key, value in self._values[mode][place].items() if key not in hidden}
            candidates.append({"from_ticks": first, "to_ticks": last, "total": sum(values.values()),
                               "at_ticks": max(self.times[place], first), "values": values})
        return max(candidates, key=lambda c: (c["total"], -c["values"].get("unbound", 0), -c["at_ticks"]))

    def timeline(self, mode, first, last, n_buckets, hidden=()):
        span = last - first + 1
        n_buckets = min(n_buckets, span)
        starts = [first + i * span // n_buckets for i in range(n_buckets + 1)]
        return [self._bucket(mode, hidden, start, after - 1) for start, after in zip(starts, starts[1:])]

    def _members(self, ticks):
        return {row["id"]: row for row in self.resources[ticks] if row["usage"] != "heap"}

    def group_changes(self, base, diff):
        """How many groups there are with each (name, usage, change in resources, change in bytes)."""
        counts, sizes = Counter(), Counter()
        for sign, ticks in ((-1, base), (1, diff)):
            for row in self._members(ticks).values():
                description = None if row["name"] else self.shapes[row["id"]] or row["size_bytes"]
                counts[row["name"], row["usage"], description] += sign
                sizes[row["name"], row["usage"], description] += sign * row["size_bytes"]
        return Counter((*key[:2], counts[key], sizes[key]) for key in counts if counts[key] or sizes[key])

    def compare(self, base, diff):
        def tally(rows, ids):
            return {"resources": len(ids), "size_bytes": sum(rows[id]["size_bytes"] for id in ids)}

        before, after = self._members(base), self._members(diff)
        delta = self.totals[self._place(diff)].copy()
        delta.subtract(self.totals[self._place(base)])
        return {"base": self.state(base), "diff": self.state(diff), "delta": describe(delta),
                "only_in_base": tally(before, before.keys() - after.keys()),
                "only_in_diff": tally(after, after.keys() - before.keys()),
                "in_both": tally(after, after.keys() & before.keys())}
