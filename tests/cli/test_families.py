"""Families, folders, the breakdown and ranges of time."""

from random import Random

import pytest

from script import KIB, MIB
from story import FRAME, Story

SIZE = 64 * KIB


@pytest.mark.parametrize("names, families", [
    (["rock[0]", "rock[17]"], ["rock[*]"]),
    (["level1/navmesh", "level22/navmesh"], ["level*/navmesh"]),
    (["tex_1k[0]", "tex_1k[1]", "tex_4k[0]"], ["tex_1k[*]", "tex_4k[0]"]),
    (["DX12::pool 1", "DX12::pool 2"], ["DX12::pool *"]),
    (["rt 1920x1080", "rt 960x540"], ["rt *x*"]),
    (["at 0x7fAB", "at 0x10"], ["at *"]),
    (["id deadbee1", "id 12345abc"], ["id *"]),
    (["6ba7b810-9dad-11d1-80b4-00c04fd430c8", "00000000-0000-0000-0000-000000000000"], ["*"]),
    (["pool.c:120", "pool.c:121"], ["pool.c:120", "pool.c:121"])])
def test_names_that_differ_only_in_counters_are_one_family(cli, script, trace, names, families):
    story = Story(script)
    for name in names:
        story.make(name)
    assert sorted(cli.rows("name", "resources", trace(), "--by", "family")) == families


def test_a_breakdown_nests_and_adds_up(cli, script, trace):
    story = Story(script)
    for name, size in ("world/rock 1", 2), ("world/rock 2", 2), ("world/tree", 1), ("ui/font", 3):
        story.make(name, size * MIB)
    assert cli.rows("depth name resources counted_bytes", "breakdown", trace()) == [
        (0, "Buffer", 4, 8 * MIB), (1, "world/", 3, 5 * MIB), (2, "rock *", 2, 4 * MIB),
        (3, "rock 1", 1, 2 * MIB), (3, "rock 2", 1, 2 * MIB), (2, "tree", 1, MIB), (1, "ui/font", 1, 3 * MIB)]


@pytest.mark.parametrize("seed", range(6))
def test_a_range_lists_what_a_naive_walk_does(cli, script, trace, seed):
    rng, story, lives = Random(seed), Story(script), {}
    for _ in range(60):
        story.play()
        if story.alive and rng.random() < 0.4:
            id = rng.choice(list(story.alive))
            story.drop(id)
            lives[id][1] = story.frame
        else:
            lives[story.make("thing")] = [story.frame, 99]
    first, last = sorted(rng.sample(range(1, 60), 2))
    fates = {
        "created": lambda born, died: first < born <= last,
        "destroyed": lambda born, died: first < died <= last,
        "kept": lambda born, died: first < born <= last < died,
        "transient": lambda born, died: first < born and died <= last}
    for fate, has in fates.items():
        assert sorted(cli.rows("id", "resources", trace(), "--from", first * FRAME + 64, "--to",
                               last * FRAME + 64, "--only", fate)) == [
            id - 1 for id, life in lives.items() if has(*life)], fate


def test_the_timeline_stacks_by_family(cli, script, trace):
    story = Story(script)
    story.make("sky", 4 * SIZE)
    for number in range(3):
        story.play()
        story.make(f"rock {number}")
    story.play()
    assert cli.rows("values", "timeline", trace(), "--by", "family", "--buckets", 4)[-1] == {
        "sky": 4 * SIZE, "rock *": 3 * SIZE, "unbound": 0}
