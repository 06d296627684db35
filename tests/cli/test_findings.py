"""`findings` and `report`: each kind on a tiny run, and leaks on random ones."""

import os
from random import Random
from xml.etree import ElementTree

import pytest

from expect import assert_has
from script import COLOR, GIB, KIB, MIB
from story import Story, tell_random_story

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
    leak(Story(script, presents=False, names=False))
    assert cli.rows("count name", "findings", trace(), "--kind", "leak") == [(60, None)]


def test_a_range_leaves_out_what_happens_elsewhere(cli, story, trace):
    leak(story)
    for _ in range(20):
        story.play(10)
        story.drop(story.make("upload"))
    assert cli.rows("name", "findings", trace(), "--to", "frame:60") == ["trail_*"]
    assert cli.json("findings", trace(), "--from", "frame:70", "--fail") == []


def test_a_team_can_accept_one_finding_and_still_see_the_next(cli, story, trace, tmp_path):
    accepted = tmp_path / "accepted.txt"
    accepted.write_bytes("\ufeff# known\r\nleak: trail_*\r\n".encode())
    leak(story)
    assert cli.json("findings", trace(), "--fail", "--suppress", accepted) == []
    accepted.write_text("leak: smoke*\n")
    cli("findings", trace(), "--fail", "--suppress", accepted, status=1)
    accepted.write_text("leek: trail_*\n")
    assert "leek" in cli("findings", trace(), "--fail", "--suppress", accepted, status=2).stderr


def test_a_cut_trace_is_no_pass(cli, story, trace):
    story.make("mesh")
    story.script.raw(b"\x09")
    assert cli.rows("kind", "findings", trace(), "--fail", status=1) == ["incomplete"]


def test_a_heap_that_is_passed_names_the_family(cli, story, trace):
    story.script.segment("invisible", 0, 0)
    for number in range(3):
        story.make(f"terrain {number}", 100 * MIB)
    story.play()
    assert cli.rows("kind severity name heap", "findings", trace(), "--fail") == [
        ("over_heap", "warning", "terrain *", "local")]


def test_idle_memory_names_what_pins_it(cli, story, trace):
    story.script.segment("local", 0, 4 * GIB)
    for _ in range(4):
        story.make("pin", at=story.block(256 * MIB))
    story.play(300)
    assert cli.rows("kind name", "findings", trace()) == [("idle_memory", "pin")]


def test_churn(cli, story, trace):
    for _ in range(200):
        story.play()
        story.drop(story.make("scratch", 16 * MIB))
    (kind, name, count, size), = cli.rows("kind name count size_bytes", "findings", trace())
    # What happens as the run starts and ends is left out.
    assert (kind, name, size) == ("churn", "scratch", count * 16 * MIB) and 190 < count <= 200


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
