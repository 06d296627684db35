"""`address`: everything that was ever at a GPU address."""

import random

import pytest

from script import BASE, MIB, PAGE

HIGH = 0x8001_0000_0000


@pytest.mark.parametrize("text", ["0x800100000123", "0xFFFF800100000123", "ffff8001`00000123",
                                  str(HIGH + 0x123)])
def test_ways_to_write_an_address(cli, script, trace, text):
    script.allocate(HIGH, MIB).buffer(1).bind(1, HIGH, PAGE)
    assert cli.rows("address offset_bytes", "address", trace(), text) == [(hex(HIGH), 0x123)]


@pytest.mark.parametrize("words", [["0x1234800100000123"], ["sky"], ["0x"],
                                   ["0x1", "--allocations", "--neighbours"]])
def test_refusals(cli, sample, words):
    done = cli("address", sample, *words, status=2)
    assert done.stdout == "" and (words[-1] in done.stderr)


def test_moves_orphans_and_reuse(cli, script, trace):
    script.allocate(BASE, 4 * MIB).buffer(1).bind(1, BASE, 2 * MIB).name(1, "mover")
    script.at(32).bind(1, BASE + 2 * MIB, MIB).image(2).bind(2, BASE + MIB, MIB).name(2, "orphan")
    script.at(64).free(BASE).at(96).destroy(2)
    script.at(128).allocate(BASE + MIB, MIB).buffer(3).bind(3, BASE + MIB, PAGE).at(160).present()
    path, address = trace(), hex(BASE + MIB + 7)
    keys = "name offset_bytes from_ticks to_ticks fate orphaned_ticks"
    assert cli.rows(keys, "address", path, address) == [
        ("mover", MIB + 7, 0, 32, "moved", None), ("orphan", 7, 32, 96, "destroyed", 64),
        (None, 7, 128, None, "alive", None)]
    assert cli.rows("offset_bytes to_ticks fate", "address", path, address, "--allocations") == [
        (MIB + 7, 64, "freed"), (7, None, "alive")]
    assert "+0x100007" in cli("address", path, address).stdout


def test_neighbours(cli, script, trace):
    script.allocate(BASE, 16 * MIB)
    for id in range(12):
        script.buffer(id).bind(id, BASE + id * MIB, PAGE)
    path, address = trace(), hex(BASE + 5 * MIB + PAGE)
    assert cli.json("address", path, address) == []
    assert cli.rows("id side distance_bytes", "address", path, address, "--neighbours") == [
        *((id, "below", (5 - id) * MIB) for id in range(2, 6)),
        *((id, "above", (id - 5) * MIB - PAGE) for id in range(6, 10))]
    assert "Ends below" in cli("address", path, address).stdout


@pytest.mark.parametrize("seed", range(4))
def test_neighbours_are_the_nearest_in_any_allocation(cli, script, trace, seed):
    chance = random.Random(seed)
    ranges = []
    for block in chance.sample(range(12), 12):
        script.allocate(BASE + block * MIB, MIB)
        for slot in chance.sample(range(16), chance.randrange(3)):
            size = PAGE * chance.choice([1, 7, 300]) + len(ranges)
            ranges.append((BASE + block * MIB + slot * 65536, size))
            script.buffer(len(ranges)).bind(len(ranges), *ranges[-1])
    path = trace()
    for address in chance.sample(range(BASE - MIB, BASE + 13 * MIB), 6):
        below = sorted(base + size for base, size in ranges if base + size <= address)[-4:]
        above = sorted(base for base, _ in ranges if base > address)[:4]
        assert cli.rows("distance_bytes", "address", path, hex(address), "--neighbours") == [
            abs(address - edge) for edge in below + above]
        assert cli.rows("size_bytes", "address", path, hex(address)) == [
            size for base, size in ranges if base <= address < base + size]
