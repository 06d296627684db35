"""`summary`: an account whose parts add up, a budget, and the same at the head of other commands."""

import os
from random import Random

import pytest

from expect import assert_has
from script import GIB, MIB
from story import Story, tell_random_story


@pytest.fixture
def game(script, trace):
    story = Story(script)
    script.segment("local", 0, 4 * GIB)
    story.block(10 * MIB)
    intro = story.make("intro", 30 * MIB)
    for part in "abcde":
        story.make(f"level1/{part}", 20 * MIB)
    for frame in range(100):
        story.play()
        if frame == 30:
            story.drop(intro)
        if frame % 10 == 5:
            story.make(f"trail {frame}", 8 * MIB)
    return trace()


def test_the_peak_and_the_gain_in_parts(cli, game):
    assert_has(cli.json("summary", game), {
        "peak": {"size_bytes": 190 * MIB, "parts": [
            {"name": "level1/", "count": 5, "size_bytes": 100 * MIB, "description": "Folder of 5 families"},
            {"name": "trail *", "count": 10, "size_bytes": 80 * MIB, "description": "Buffer, 8 MiB"},
            {"name": "Unbound", "size_bytes": 10 * MIB}]},
        "gained": {"size_bytes": 34 * MIB, "parts": [
            {"name": "trail *", "count": 8, "size_bytes": 64 * MIB},
            {"name": "intro", "count": -1, "size_bytes": -30 * MIB}]},
        "rounds": {"count": 100, "source": "frames"}, "budget": None})


def test_every_kind_has_an_outcome_with_a_reason(cli, game):
    checks = cli.json("summary", game)["checks"]
    outcomes = {check["kind"]: check["outcome"] for check in checks}
    assert_has(outcomes, {"leak": "found", "churn": "clear", "not_destroyed": "not_judged"})
    assert all(check["reason"] for check in checks)
    assert all(f"\n  {kind} " in cli("findings", "--help").stdout for kind in outcomes)


@pytest.mark.parametrize("budget, over, savings, enough", [
    ("1GiB", 0, [], True), ("150MiB", 40 * MIB, [64 * MIB], True), ("100MiB", 90 * MIB, [64 * MIB], False)])
def test_a_budget_names_the_savings_that_would_do(cli, game, budget, over, savings, enough):
    assert_has(cli.json("summary", game, "--budget", budget)["budget"], {
        "over_bytes": over, "enough": enough,
        "findings": [{"kind": "leak", "size_bytes": size} for size in savings]})


def test_savings_count_no_byte_twice(cli, sample):
    summary = cli.json("summary", sample, "--budget", 0)
    assert 0 < summary["budget"]["saved_bytes"] < summary["peak"]["size_bytes"]
    assert summary["budget"]["saved_bytes"] == sum(f["size_bytes"] for f in summary["budget"]["findings"])


def test_it_heads_the_findings_and_the_report(cli, game):
    for text in cli("findings", game).stdout, cli("report", game, "--output", "-").stdout:
        assert text.index("The peak is 190.00 MiB") < text.index("memory grew by 34.00") < text.index("leaks")


@pytest.mark.parametrize("seed", range(int(os.environ.get("TIDEMARK_SEEDS", 12))))
def test_the_parts_add_up_to_the_states(cli, script, trace, seed):
    tell_random_story(script, Random(seed), seed % 2 == 1)
    path = trace()
    summary = cli.json("summary", path)
    peak, gained = summary["peak"], summary["gained"]
    at_peak, first, last = (cli.json("state", path, "--at", ticks)["virtual_bytes"]
                            for ticks in ("peak", gained["from_ticks"], gained["to_ticks"]))
    for account, size in (peak, at_peak), (gained, last - first):
        assert sum(part["size_bytes"] for part in account["parts"]) == account["size_bytes"] == size
        assert len(account["parts"]) <= 8


def test_the_rest_says_what_it_mostly_is(cli, script, trace):
    story = Story(script)
    for letter in "abcdefghijklmnopqrst":
        story.make(f"asset-{letter}", MIB)
    story.play(10)
    assert_has(cli.json("summary", trace())["peak"]["parts"][-1], {
        "name": "Everything else", "size_bytes": 14 * MIB, "description": "Mostly Buffer"})
