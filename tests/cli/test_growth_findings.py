"""Leaks and rises: their causes, their severity, and what must never change a verdict."""

import os
from random import Random

import pytest

from expect import assert_has
from script import KIB, MIB, SECOND, Script
from story import FRAME, Story

SEEDS = range(int(os.environ.get("TIDEMARK_SEEDS", 12)))


@pytest.fixture
def story(script):
    return Story(script)


def test_one_cause_is_one_finding(cli, story, trace):
    for frame in range(200):
        story.play()
        if frame % 5 == 0:
            story.make(f"tip_{frame}", 256 * KIB)
            story.make(f"tip constants {frame}", 4 * KIB)
        if frame % 17 == 3:
            story.make("lightmap", 128 * KIB)
    assert cli.rows("number name severity follows bytes_per_round", "findings", trace()) == [
        (1, "tip_*", "error", None, 260 * KIB // 5), (2, "lightmap", "error", None, round(128 * KIB / 17)),
        (3, "tip constants *", "note", 1, round(4 * KIB / 5))]
    assert cli.rows("name", "findings", trace(), "--severity", "warning") == ["tip_*", "lightmap"]
    text = cli("findings", trace()).stdout
    assert "Error [leak]: “tip_*” leaks 256.00 KiB every 5 frames" in text
    assert "\n  With it: “tip constants *” leaks 4.00 KiB every 5 frames.\n" in text and "Note" not in text


@pytest.mark.parametrize("size, severity", [(4 * KIB, "warning"), (256 * KIB, "error")])
def test_severity_follows_what_leaked_and_not_what_was_loaded(cli, story, trace, size, severity):
    story.make("mesh", 100 * MIB)
    for _ in range(6):
        story.play(20)
        story.make("mesh", size)
    story.play(5)
    assert cli.rows("kind severity", "findings", trace()) == [("leak", severity)]
    cli("findings", trace(), "--fail", status=severity == "error")
    cli("findings", trace(), "--fail", "--severity", "warning", status=1)


def late(story):
    story.play(170)
    for _ in range(30):
        story.make("hog", 8 * MIB)
        story.play()


def idle(story):
    for _ in range(60):
        story.make("hog", 4 * MIB)
        story.play()
    story.play(140)


def doubling(story):
    hog = story.make("hog", MIB)
    for size in 2, 4, 8, 16, 32, 64, 128:
        story.play(size)
        old, hog = hog, story.make("hog", size * MIB)
        story.play()
        story.drop(old)
    story.play(50)


@pytest.mark.parametrize("plot", [late, idle, doubling])
def test_a_large_gain_that_proves_no_leak_is_a_rise(cli, story, trace, plot):
    plot(story)
    assert cli.rows("kind severity name", "findings", trace(), "--fail", "--kind=leak,rise", status=1) == [
        ("rise", "warning", "hog")]
    assert cli.json("summary", trace())["gained"]["parts"][0]["name"] == "hog"


@pytest.mark.parametrize("pattern, name", [("ui/{}.png", "ui/"), ("{}", None)])
def test_a_leak_whose_names_all_differ_is_found_beside_a_cache(cli, story, trace, pattern, name):
    cache = []
    for frame in range(26 * 8):
        story.play()
        cache.append(story.make(pattern.format(f"glyph {frame}"), MIB))
        if len(cache) > 100:
            story.drop(cache.pop(0))
        if frame % 8 == 0:
            story.make(pattern.format(chr(ord("a") + frame // 8) * 2))
    assert cli.rows("name count", "findings", trace(), "--kind", "leak,rise") == [(name, 26)]


@pytest.mark.parametrize("marks, kinds", [(True, ["leak"]), (False, ["rise"])])
def test_three_steps_prove_a_leak_only_between_marks(cli, story, trace, marks, kinds):
    for number in range(3):
        story.make("target", 16 * MIB)
        story.play(50)
        if marks:
            story.script.snapshot(f"menu {number}")
    assert cli.rows("kind", "findings", trace()) == kinds


@pytest.mark.parametrize("length, closing", [(40, 1), (90, 2), (300, 25)])
def test_frames_after_everything_is_freed_are_teardown(cli, story, trace, length, closing):
    for _ in range(length):
        story.make("lost", MIB)
        story.play()
    story.script.at(story.frame * FRAME + FRAME // 2)
    story.drop(*list(story.alive))
    story.play(closing)
    assert cli.rows("name", "findings", trace(), "--fail", "--kind=leak", status=1) == ["lost"]
    assert_has(cli.json("summary", trace()), {
        "rounds": {"count": length}, "gained": {"size_bytes": (length - length // 5 - 1) * MIB}})


def test_a_splash_screens_frames_are_no_clock_for_the_rest(cli, story, script, trace):
    story.play(6)
    story.presents = False
    for _ in range(100):
        story.play()
        script.misc(0)
        story.make("lost", MIB)
    assert cli.rows("title", "findings", trace()) == ["“lost” leaks 1.00 MiB a submit"]


def test_a_buffer_that_is_replaced_within_one_tick_still_rises(cli, story, trace):
    hog = story.make("hog", MIB)
    for size in 2, 4, 8, 16, 32, 64, 128:
        story.play(size)
        old, hog = hog, story.make("hog", size * MIB)
        story.drop(old)
    story.play(50)
    assert cli.rows("kind name size_bytes", "findings", trace()) == [("rise", "hog", 128 * MIB)]


def tell(script, seed, *, healthy=True, growing=True, pace=None, marks=False):
    """The same run for one seed, whatever else is asked."""
    rng, story, cache, level = Random(seed), Story(script), [], []
    length, period, capacity = rng.randint(150, 300), rng.randint(1, 12), rng.randint(5, 100)
    start, stop = rng.choice([(0, 1), (0.4, 1), (0.85, 1), (0, 0.5)])
    for frame in range(length):
        story.frame += pace(frame) if pace else 0
        story.play()
        if marks and frame % 37 == 0:
            script.snapshot(f"mark {frame}")
        if growing and start * length <= frame <= stop * length and frame % period == 0:
            story.make(f"lost_{frame}", 8 * MIB)
        if healthy:
            cache.append(story.make(f"cache_{frame}"))
            story.drop(*cache[:-capacity])
            del cache[:-capacity]
            if frame % 40 == 0:
                story.drop(*level)
                level = [story.make(f"level_{frame}_{number}") for number in range(5 + frame // 40)]


@pytest.fixture
def verdicts(cli, build_dir, tmp_path):
    def judge(seed, **variation):
        script = Script(build_dir)
        tell(script, seed, **variation)
        return cli.rows("kind name", "findings", script.write(tmp_path / "run.rmv"), "--kind", "leak,rise")
    return judge


@pytest.mark.parametrize("seed", SEEDS)
def test_neither_time_nor_marks_nor_healthy_neighbours_change_a_verdict(verdicts, seed):
    plain = verdicts(seed)
    rng = Random(seed)
    assert [name for _, name in plain] == ["lost_*"]
    assert verdicts(seed, pace=lambda frame: rng.choice([0, 0, 3, 500])) == plain
    assert verdicts(seed, healthy=False) == plain
    assert verdicts(seed, marks=True) in (plain, [("leak", "lost_*")])
    assert verdicts(seed, growing=False, marks=True) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_cutting_a_healthy_run_gives_no_error(cli, script, trace, seed):
    tell(script, seed, growing=False)
    rng = Random(seed)
    for cut in ("--from", f"frame:{rng.randint(100, 120)}"), ("--to", f"frame:{rng.randint(125, 150)}"):
        assert cli.json("findings", trace(), "--severity", "error", *cut) == []


@pytest.mark.parametrize("presents, submits, rounds", [
    (7, 9, {"count": 7, "source": "frames"}), (4, 9, {"count": 9, "source": "submits"}),
    (4, 4, {"count": 64, "source": "time"})])
def test_a_trace_has_one_clock(cli, script, trace, presents, submits, rounds):
    story = Story(script)
    for number in range(9):
        script.at(number * SECOND)
        story.make("mesh")
        if number < presents:
            script.present()
        if number < submits:
            script.misc(0)
    assert_has(cli.json("summary", trace()), {"rounds": rounds})


@pytest.mark.parametrize("count", [4, 10, 20])
def test_a_load_before_the_only_frame_is_no_leak(cli, story, script, trace, count):
    for number in range(count):
        script.at((number + 1) * SECOND // 300)
        story.make(f"texture {number}", 4 * MIB)
    story.make("constants")
    script.at(SECOND // 10).present()
    assert cli.json("findings", trace(), "--fail", "--kind=leak") == []


def test_a_cause_is_told_and_saved_as_a_whole(cli, story, trace):
    for frame in range(100):
        story.play()
        story.make(f"albedo {frame}", 2 * MIB)
        story.make(f"normals {frame}", MIB)
    assert "the rate is 3.00 MiB a frame" in cli.json("findings", trace())[0]["detail"]
    saving, = cli.json("summary", trace(), "--budget=100MiB")["budget"]["findings"]
    assert saving["size_bytes"] == 80 * 3 * MIB


def test_a_buffer_that_is_replaced_by_larger_ones_does_not_pile_up(cli, story, trace):
    buffer = story.make("heap", MIB)
    for step in range(1, 8):
        story.play(30)
        old, buffer = buffer, story.make("heap", MIB << step)
        story.drop(old)
    story.play(5)
    rise, = cli.json("findings", trace(), "--kind=leak,rise")
    assert rise["kind"] == "rise" and "replaced by ever larger" in rise["detail"]
