"""Runs of a made-up game, told by what lives when: the material of the findings' tests."""

from script import BASE, KIB, MIB, SECOND

FRAME = SECOND // 50


class Story:
    """Every buffer has an allocation of its own, unless it is placed in a block."""

    def __init__(self, script, presents=True, names=True):
        self.script, self.presents, self.names = script, presents, names
        self.frame = self.last_id = 0
        self.top = BASE
        self.alive = {}

    def block(self, size, heap="local"):
        address, self.top = self.top, self.top + size + MIB
        self.script.allocate(address, size, heap)
        return address

    def make(self, name, size=64 * KIB, at=None, usage=1 << 7):
        self.last_id += 1
        self.alive[self.last_id] = self.block(size) if at is None else None
        self.script.buffer(self.last_id, size, usage).bind(self.last_id, at or self.alive[self.last_id], size)
        if self.names:
            self.script.name(self.last_id, name)
        return self.last_id

    def drop(self, *ids):
        for id in ids:
            self.script.destroy(id)
            if address := self.alive.pop(id):
                self.script.free(address)

    def play(self, frames=1):
        for _ in range(frames):
            self.frame += 1
            self.script.at(self.frame * FRAME)
            if self.presents:
                self.script.present()


def tell_random_story(script, rng, leaks):
    """Levels, caches, a pool and more, all healthy. With `leaks`, a family called lost* piles up too."""
    story = Story(script, presents=rng.random() < 0.8)
    n_levels, length = rng.randint(6, 10), rng.randint(15, 40)
    total = n_levels * length
    capacity, flush = rng.randint(3, total // 5), rng.randint(5, total // 4)
    period, start = rng.choice([1, 3, length]), rng.choice([0, 0, total // 4])
    late, dip = rng.randrange(total), rng.randrange(total // 2, total)
    level, cache, flushed, lost, ring, target = [], [], [], [], [], None
    for number in range(rng.randint(0, 30)):
        story.make(f"boot/font_{number}", rng.randint(1, 64) * 64 * KIB)
    for frame in range(total - rng.choice([0, length // 2])):
        story.play()
        if frame % length == 0:
            story.drop(*level, *[target] if target else [])
            level = [story.make(f"level{frame // length}/mesh_{number}", rng.randint(1, 16) * 64 * KIB)
                     for number in range(rng.randint(3, 8) + frame // length)]
            target = story.make("backbuffer", (1 + frame // length) * MIB)
        ring.append(story.make("upload"))
        cache.append(story.make(f"glyphs[{frame}]"))
        flushed.append(story.make(f"decal {frame}"))
        for pool, most in (ring, 3), (cache, capacity):
            if len(pool) > most:
                story.drop(pool.pop(0))
        if frame % flush == flush - 1:
            story.drop(*flushed)
            flushed = []
        if frame == late:
            story.make("cinematic", 64 * MIB)
        if leaks and frame >= start and frame % period == 0:
            lost.append(story.make(f"lost_{frame}", rng.randint(1, 4) * 64 * KIB))
        if frame == dip and len(lost) > 6:
            story.drop(lost.pop())
    if rng.random() < 0.5:
        story.play()
        story.drop(*list(story.alive))
