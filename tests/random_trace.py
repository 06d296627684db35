"""Fills a Script with random events, many of them odd: overlaps, reused ids, binds outside, late names."""

from script import BASE, COLOR, DEPTH, HEAPS, MIB, PAGE, RAY_TRACING, SHAREABLE, SPARSE, Type, UNIT, VERTICES

SLOT = 16 * PAGE
BUFFER_USAGES = (VERTICES, RAY_TRACING, RAY_TRACING | VERTICES)
OTHER_TYPES = [*Type][2:] + [Type.HEAP] * 6


class RandomTrace:
    """Addresses fall in `slots` slots and driver ids below `ids`: the fewer, the more events collide."""

    def __init__(self, script, random, slots, ids):
        self.script, self.random, self.slots, self.ids = script, random, slots, ids

    def fill(self, n_events):
        pick = self.random.choice
        self.set_up_machine()
        n_streams = pick([1, 2, 3, 5])
        for _ in range(n_streams):
            self.script.stream(pick([(1, 6), (1, 8), (1, 9)]))
        growth = [self.allocate] * 4 + [self.create] * 6 + [self.bind] * 2 + [self.label] * 3
        decline = [self.free] * 2 + [self.destroy] * 3
        other = [self.update, self.pages, self.pages, self.residency]
        ticks = 0
        while len(self.script.events) < n_events:
            ticks += UNIT * pick([0, 0, 0, 1, 1, 2])
            self.script.use(self.random.randrange(n_streams) if pick([0, 0, 1]) else 0).at(ticks)
            pick(growth + other + decline * (6 if len(self.script.events) > 0.7 * n_events else 1))()
        return self.script.at(ticks + UNIT)

    def set_up_machine(self):
        pick = self.random.choice
        self.script.container(pick(["rdf", "legacy"])).chunks(pick([0, 61, 1000]), pick([False, True]))
        self.script.segment("local", 0, MIB).segment("invisible", MIB, pick([MIB, MIB, MIB, 0]))
        self.script.family(pick([0x8F, 0x8F, 0x8F, 0x98]))

    def id(self):
        return self.random.randrange(self.ids) * 0x10001 % 2**32

    def address(self):
        offset = self.random.choice([0, 0, self.random.randrange(16) * PAGE])
        return BASE + self.random.randrange(self.slots) * SLOT + offset

    def allocate(self):
        size = self.random.choice([SLOT, SLOT, self.random.randint(1, 24) * PAGE])
        self.script.allocate(self.address(), size, self.random.choice(HEAPS))

    def free(self):
        self.script.free(self.address())

    def create(self):
        pick, id = self.random.choice, self.id()
        kind = self.random.randrange(3)
        if kind == 0:
            self.script.buffer(id, usage=pick(BUFFER_USAGES))
        elif kind == 1:
            self.script.image(id, pick([0, COLOR, DEPTH, COLOR | DEPTH]),
                              pick([0] * 9 + [SHAREABLE, SHAREABLE, SPARSE]), pick([32, 64]))
        else:
            self.script.create(id, pick(OTHER_TYPES))
        if self.random.random() < 0.8:
            self.bind(id)

    def bind(self, id=None):
        pick = self.random.choice
        address = pick([0] + [self.address()] * 15 + [self.address() + 100] * 4)
        size = pick([0, PAGE, PAGE, 4 * PAGE, 4 * PAGE, SLOT, self.random.randrange(SLOT + PAGE)])
        self.script.bind(self.id() if id is None else id, address, size)

    def destroy(self):
        self.script.destroy(self.id())

    def update(self):
        self.script.update(self.id(), self.random.choice(BUFFER_USAGES))

    def label(self):
        pick = self.random.choice
        lag, id = pick([0, 0, 1, UNIT, 20 * UNIT, 10**9]), pick([self.id(), self.id(), self.id() + 1])
        kind = self.random.randrange(6)
        if kind == 0:
            self.script.correlate(self.id(), id)
        elif kind == 1:
            self.script.implicit(id, lag, pick([None, 1, 1, 2]))
        else:
            self.script.name(id, pick(["sky", "rock", "water", "größe", f"mesh {id}"]), lag)

    def pages(self):
        physical = self.random.choice([0, MIB - 3 * PAGE, 2 * MIB - 3 * PAGE,
                                       self.random.randrange(600) * PAGE])
        self.script.pages(self.address(), physical, self.random.randint(1, 24) * PAGE,
                          self.random.random() < 0.3)

    def residency(self):
        self.script.present().cpu_map(self.address())
        self.script.reference(self.address(), evict=self.random.random() < 0.6)
