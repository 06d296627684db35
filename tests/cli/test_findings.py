"""`findings` and `report`: each kind on a tiny run, and leaks on random ones."""

import os
from random import Random
from xml.etree import ElementTree

import pytest

from expect import assert_has
from script import COLOR, GIB, KIB, MIB
from story import FRAME, Story, tell_random_story

SEEDS = range(int(os.environ.get("TIDEMARK_SEEDS", 40)))


@pytest.fixture
def story(script):
    return Story(script)


def leak(story, name="trail"):
    for frame in range(60):
        story.play()
        story.make(f"{name}_{frame}")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_planted_leak_is_found_and_nothing_else(cli, script, trace, seed):
    leaks = seed % 2 == 1
    tell_random_story(script, Random(seed), leaks)
    assert cli.rows("name", "findings", trace(), "--kind", "leak") == ["lost_*"] * leaks


def test_a_leak_says_what_and_how_fast(cli, story, trace):
    leak(story)
    assert_has(cli.json("findings", trace(), "--fail", status=1), [{
        "kind": "leak", "severity": "error", "title": "“trail_*” leaks 64.00 KiB a frame", "count": 60,
        "size_bytes": 60 * 64 * KIB, "name": "trail_*", "usage": "buffer", "heap": "local"}])


def test_a_leak_needs_no_names_and_no_frames(cli, script, trace):
    story = Story(script, presents=False, names=False)
    for _ in range(20):
        story.play(5)
        story.make("trail")
    assert cli.rows("count name", "findings", trace(), "--kind", "leak") == [(20, None)]


@pytest.mark.parametrize("goes_round, names", [(False, []), (True, ["mesh_*"])])
def test_without_frames_one_long_load_is_no_leak(cli, script, trace, goes_round, names):
    story = Story(script, presents=False)
    for number in range(200):
        story.play()
        story.make(f"mesh_{number}")
        if goes_round:
            story.drop(story.make("scratch"))
    assert cli.rows("name", "findings", trace(), "--kind", "leak,rise") == names
    for gate in "findings", "growth":
        cli(gate, trace(), "--fail", status=1 if goes_round else 2)


def test_a_range_leaves_out_what_happens_elsewhere(cli, story, trace):
    leak(story)
    for _ in range(20):
        story.play(10)
        story.drop(story.make("upload"))
    assert cli.rows("name", "findings", trace(), "--to", "frame:60") == ["trail_*"]
    assert cli.json("findings", trace(), "--from", "frame:70", "--fail") == []


def test_a_heap_that_is_passed_names_the_family(cli, story, trace):
    story.script.segment("invisible", 0, 0)
    for number in range(3):
        story.make(f"terrain {number}", 100 * MIB)
    story.play(10)
    assert cli.rows("kind severity name heap", "findings", trace(), "--fail") == [
        ("over_heap", "warning", "terrain *", "local")]


def test_idle_memory_names_what_pins_it(cli, story, trace):
    story.script.segment("local", 0, 4 * GIB)
    for _ in range(4):
        story.make("pin", at=story.block(256 * MIB))
    story.play(300)
    assert cli.rows("kind name", "findings", trace()) == [("idle_memory", "pin")]


def test_an_allocators_last_block_is_not_idle(cli, story, trace):
    story.make("mesh", at=story.block(128 * MIB))
    story.play(300)
    assert cli.json("findings", trace()) == []


@pytest.mark.parametrize("frames, found", [(300, [("idle_memory", 7 * 32 * MIB)]), (10, [])])
def test_a_pool_that_never_shrinks(cli, story, trace, frames, found):
    story.script.segment("local", 0, 4 * GIB)
    story.make("world", 1024 * MIB)
    uploads = [story.make("upload", 32 * MIB, at=story.block(32 * MIB)) for _ in range(8)]
    story.play()
    story.drop(*uploads)
    story.play(frames)
    assert cli.rows("kind size_bytes", "findings", trace()) == found


def load_level(story, number, size=16 * MIB):
    return [story.make(f"level{number}/{part}", size) for part in ("land", "sky", "cast", "props")]


@pytest.mark.parametrize("overlap", [5, 0])
def test_two_levels_at_once_read_as_that(cli, story, trace, overlap):
    level = load_level(story, 0)
    for number in 1, 2, 3:
        story.play(100)
        if overlap:
            old, level = level, load_level(story, number)
            story.play(overlap)
            story.drop(*old)
        else:
            story.drop(*level)
            story.play()
            level = load_level(story, number)
    story.play(100)
    assert cli.rows("kind name size_bytes title", "findings", trace()) == [(
        "spike", "level*/", 64 * MIB,
        "“level*/” is still alive when what replaces it is loaded, which adds 64.00 MiB")] * bool(overlap)


def test_also_in_blocks_that_the_allocator_keeps(cli, story, trace):
    halves = [story.block(64 * MIB) for _ in range(2)]
    level = []
    for number in range(4):
        block = halves[number % 2]
        old, level = level, [story.make(f"level{number}/{part}", 16 * MIB, at=block + place * 16 * MIB)
                             for place, part in enumerate(("land", "sky", "cast", "props"))]
        story.play(2)
        story.drop(*old)
        story.play(100)
    spike, = cli.json("findings", trace(), "--kind=spike")
    assert (spike["name"], spike["size_bytes"]) == ("level*/", 64 * MIB) and "still alive" in spike["title"]


def test_a_spike_names_what_makes_the_difference(cli, story, trace):
    load_level(story, 0)
    story.play(100)
    shot = story.make("screenshot", 100 * MIB)
    story.play(2)
    story.drop(shot)
    story.play(100)
    assert cli.rows("title", "findings", trace()) == ["“screenshot” briefly lifts the peak by 100.00 MiB"]


def make_texture(story, name, width=2048):
    story.last_id += 1
    size = 4 * width * width
    story.script.image(story.last_id, 1, width=width, height=width, format=32).name(story.last_id, name)
    story.alive[story.last_id] = story.block(size)
    story.script.bind(story.last_id, story.alive[story.last_id], size)
    return story.last_id


def test_copies_of_a_file_are_counted_once(cli, story, trace):
    for _ in range(3):
        make_texture(story, "art/Bark.PNG")
        make_texture(story, "shadow map", 256)
    make_texture(story, "art/Bark.PNG", 256)
    story.play(10)
    assert cli.rows("kind name count size_bytes", "findings", trace()) == [
        ("duplicates", "art/Bark.PNG", 3, 32 * MIB), ("uncompressed", "art/Bark.PNG", 1, 12 * MIB)]


def test_a_spike_while_loading_hides_no_copies(cli, story, trace):
    loader = story.make("loader", 200 * MIB)
    story.play()
    story.drop(loader)
    for _ in range(3):
        make_texture(story, "rock.png")
    story.play(100)
    assert cli.rows("name size_bytes", "findings", trace(), "--kind=duplicates") == [("rock.png", 32 * MIB)]


def test_textures_that_are_gone_by_the_peak_save_nothing(cli, story, trace):
    uploads = [make_texture(story, f"upload_{number}") for number in range(4)]
    story.play(10)
    story.drop(*uploads)
    story.play()
    story.make("world", 128 * MIB)
    story.play(100)
    assert cli.json("findings", trace(), "--kind", "uncompressed") == []


def test_churn(cli, story, trace):
    for _ in range(200):
        story.play()
        scratch = story.make("scratch", 16 * MIB)
        story.script.at(story.frame * FRAME + FRAME // 2)
        story.drop(scratch)
    assert_has(cli.json("findings", trace()), [
        {"kind": "churn", "name": "scratch", "count": 200, "size_bytes": 200 * 16 * MIB}])
    assert "16.00 MiB a frame" in cli.json("findings", trace())[0]["detail"]


def test_churn_charges_a_family_only_with_its_own_bytes(cli, story, trace):
    for _ in range(200):
        story.play()
        made = [story.make("scratch", 3 * MIB), story.make("mesh", MIB)]
        story.script.at(story.frame * FRAME + FRAME // 2)
        for each in made:
            story.drop(each)
    assert cli.rows("title", "findings", trace()) == [
        "Memory is allocated and freed again and again, 800.00 MiB in all and 600.00 MiB for “scratch”"]


@pytest.mark.parametrize("count, severity", [(2000, "advice"), (4000, "warning")])
def test_many_small_allocations(cli, story, trace, count, severity):
    for _ in range(count):
        story.make("tiny", 4 * KIB)
    story.play(100)
    assert cli.rows("kind severity count", "findings", trace()) == [("many_allocations", severity, count)]
    cli("check", trace(), "--max-allocations", count)
    cli("check", trace(), "--max-allocations", count - 1, status=1)


@pytest.mark.parametrize("usage, found", [(1, [("uncompressed", "albedo_*", 96 * MIB)]), (1 | COLOR, [])])
def test_large_textures_that_could_be_compressed(cli, story, script, trace, usage, found):
    for id in range(1, 9):
        script.image(id, usage, width=2048, height=2048, format=32).name(id, f"albedo_{id}")
        script.bind(id, story.block(16 * MIB), 16 * MIB)
    story.play()
    assert cli.rows("kind name size_bytes", "findings", trace()) == found


def test_a_report_has_the_finding_and_names_stay_text(cli, story, trace, tmp_path):
    leak(story, "<b>|*x*&")
    cli("report", trace(), "--output", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "“&lt;b&gt;|*x*&amp;_*” leaks 64.00 KiB a frame" in page
    assert "<b>|" not in page and "<script" not in page and 'src="http' not in page
    assert ElementTree.fromstring(page[page.index("<svg"):page.index("</svg>") + 6]).tag.endswith("svg")
    assert r"“&lt;b&gt;\|\*x\*&amp;\_\*” leaks" in cli("report", trace(), "--output", "-").stdout


@pytest.mark.parametrize("count", [7, 25, 39, 45, 100])
def test_the_rate_is_the_programs_at_any_length(cli, script, trace, count):
    story = Story(script)
    for _ in range(count):
        story.play(20)
        story.make("trail")
    assert cli.rows("title", "findings", trace()) == ["“trail” leaks 64.00 KiB every 20 frames"]
