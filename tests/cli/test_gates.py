"""`growth` and `check`: the commands that can fail a build."""

import pytest

from expect import assert_has
from script import BASE, MIB, PAGE, UNIT, Script


def write_levels(script, **pages):
    """One snapshot for each figure, when the group of that name has that many buffers of a page."""
    script.allocate(BASE, 64 * MIB)
    alive = [0] * len(pages)
    for step, counts in enumerate(zip(*pages.values()), 1):
        script.at(step * UNIT)
        for group, (name, count) in enumerate(zip(pages, counts)):
            for id in range(100 * group + alive[group], 100 * group + count):
                script.buffer(id).name(id, name).bind(id, BASE + id * PAGE, PAGE)
            for id in range(100 * group + count, 100 * group + alive[group]):
                script.destroy(id)
        alive = counts
        script.snapshot(f"menu {step}")


def test_growth_tells_a_leak_from_a_cache(cli, script, trace):
    write_levels(script, leak=(1, 2, 3), cache=(1, 9, 9), pool=(1, 9, 5), shrinks=(2, 2, 1), level=(1, 9, 1))
    assert cli.rows("name verdict bytes delta_bytes", "growth", trace()) == [
        ("cache", "settled", [PAGE, 9 * PAGE, 9 * PAGE], 8 * PAGE),
        ("pool", "varying", [PAGE, 9 * PAGE, 5 * PAGE], 4 * PAGE),
        ("leak", "growing", [PAGE, 2 * PAGE, 3 * PAGE], 2 * PAGE),
        ("shrinks", "varying", [2 * PAGE, 2 * PAGE, PAGE], -PAGE)]


def test_growth_fails_only_for_a_group_that_grows_over_the_given_moments(cli, script, trace):
    write_levels(script, cache=(1, 2, 3, 3), scratch=(1, 0, 0, 1))
    early = ("--at", "menu 1", "--at", "menu 2", "--at", "menu 3")
    cli("growth", trace(), "--fail")
    cli("growth", trace(), *early)
    assert "Growing" in cli("growth", trace(), *early, "--fail", status=1).stdout


@pytest.mark.parametrize("counts, verdict", [
    ((1, 2, 3, 4, 4), "settled"), ((1, 2, 2, 3, 3, 4, 4), "growing"), ((1, 2, 2, 3, 3, 4, 4, 4), "settled")])
def test_a_group_that_misses_its_turn_has_levelled_off(cli, script, trace, counts, verdict):
    write_levels(script, pool=counts)
    assert cli.rows("verdict", "growth", trace()) == [verdict]


def test_allocations_that_pile_up_empty_are_a_leak(cli, script, trace):
    for step in 1, 2, 3:
        script.at(step * UNIT).allocate(step * BASE, MIB).snapshot(f"menu {step}")
    assert cli.rows("bytes verdict", "growth", trace(), "--fail", status=1) == [
        ([MIB, 2 * MIB, 3 * MIB], "growing")]


@pytest.mark.parametrize("moments", [(), ("start", "end"), ("start", "end", "menu 9")])
def test_growth_needs_three_moments(cli, script, trace, moments):
    write_levels(script, leak=(1, 2))
    done = cli("growth", trace(), "--fail", *(f"--at={moment}" for moment in moments), status=2)
    assert done.stderr and not done.stdout


@pytest.fixture
def build(script, trace):
    """Bound bytes are highest at 32 ticks, host memory at 64, and virtual bytes at 96."""
    script.allocate(BASE, 8 * MIB).buffer(1).bind(1, BASE, MIB).name(1, "mesh")
    script.at(32).image(2).bind(2, BASE + MIB, 4 * MIB).name(2, "shadow map")
    script.at(64).destroy(2).allocate(2 * BASE, 3 * MIB, "host")
    script.buffer(3).bind(3, 2 * BASE, 2 * MIB).name(3, "upload")
    script.at(96).destroy(3).free(2 * BASE).allocate(3 * BASE, 4 * MIB).at(128).free(3 * BASE)
    return trace()


@pytest.fixture
def baseline(build_dir, tmp_path):
    """Its bound bytes reach 4 MiB, which is 1 MiB less than the build's."""
    script = Script(build_dir).allocate(BASE, 8 * MIB).image(7).bind(7, BASE, 2 * MIB).name(7, "shadow map")
    script.buffer(8).bind(8, BASE + 2 * MIB, 2 * MIB).name(8, "mesh")
    return script.write(tmp_path / "baseline.rmv")


@pytest.mark.parametrize("option, highest, ticks, blamed", [
    ("--max-bound=", 5 * MIB, 32, ["shadow map", "mesh"]),
    ("--max-virtual=", 12 * MIB, 96, ["mesh", "Allocators’ spare room"]),
    ("--max-heap=host=", 3 * MIB, 64, ["upload", "Allocators’ spare room"]),
    ("--max-heap=local=", 12 * MIB, 96, ["mesh", "Allocators’ spare room"]),
])
def test_a_limit_holds_up_to_its_own_figures_highest(cli, build, option, highest, ticks, blamed):
    assert cli.json("check", build, f"{option}{highest}")["passed"]
    assert_has(cli.json("check", build, f"{option}{highest - 1}", status=1), {
        "passed": False,
        "rules": [{"rule": option[2:].split("=")[0], "limit_bytes": highest - 1, "actual_bytes": highest,
                   "ticks": ticks, "passed": False, "groups": [{"name": name} for name in blamed]}]})


@pytest.mark.parametrize("limit, limit_bytes, status", [
    ("1MiB", MIB, 0), (MIB - 1, MIB - 1, 1), ("25%", MIB, 0), ("12.5%", MIB // 2, 1), ("0%", 0, 1)])
def test_growth_against_a_baseline_blames_what_grew(cli, build, baseline, limit, limit_bytes, status):
    assert_has(cli.json("check", build, "--baseline", baseline, "--max-growth", limit, status=status), {
        "rules": [{"limit_bytes": limit_bytes, "actual_bytes": MIB,
                   "groups": [{"name": "shadow map", "delta_bytes": 2 * MIB}, {}, {}]}]})


def test_a_build_that_shrank_passes(cli, build, baseline):
    assert_has(cli.json("check", baseline, "--baseline", build, "--max-growth", 0),
               {"passed": True, "rules": [{"actual_bytes": -MIB}]})


def test_the_log_blames_groups_only_for_the_rule_that_failed(cli, build):
    rules = ("--max-bound", "1GiB", "--max-heap", "host=1MiB")
    passed, failed, excess, *blame = cli("check", build, *rules, status=1).stdout.splitlines()
    assert passed.startswith("PASS  Bound memory: 5.00 MiB at ")
    assert failed.startswith("FAIL  Requested memory (Host): 3.00 MiB") and failed.endswith("limit 1.00 MiB")
    assert excess.strip() == "Over by 2.00 MiB."
    assert [line.split()[0] for line in blame if "MiB" in line] == ["upload", "Allocators’"]
    assert cli("check", build, *rules, "--csv", status=1).stdout.splitlines()[1:] == [
        f"max-bound,,{1024 * MIB},{5 * MIB},32,true,,,,false",
        f"max-heap,host,{MIB},{3 * MIB},64,false,,,,false"]


@pytest.mark.parametrize("rules", [
    "", "--max-bound=lots", "--max-bound=10%", "--max-heap=1GiB", "--max-heap=attic=1GiB", "--max-heap=host=",
    "--max-growth=1MiB", "--baseline={}", "--baseline={} --max-growth=-5%"])
def test_a_check_without_a_sound_rule_is_wrong_usage(cli, build, rules):
    done = cli("check", build, *(rule.format(build) for rule in rules.split()), status=2)
    assert done.stderr and not done.stdout


def test_a_missing_baseline_is_no_pass(cli, build, tmp_path):
    cli("check", build, "--baseline", tmp_path / "none.rmv", "--max-growth", "5%", status=3)


def test_each_moment_of_a_comparison_is_read_in_its_own_trace(cli, build, baseline):
    cli("snapshot", "add", baseline, "--at", "end", "--name", "old")
    cli("snapshot", "add", build, "--at", 32, "--name", "new")
    assert_has(cli.json("compare", baseline, build, "--base", "old", "--diff", "new"), {
        "delta": {"bound_bytes": MIB},
        "groups": [{"name": "shadow map", "delta_bytes": 2 * MIB}, {"name": "mesh", "delta_bytes": -MIB}]})
    assert "Only in" not in cli("compare", baseline, build, "--base", "old", "--diff", "new").stdout
    cli("compare", baseline, build, "--base", "new", "--diff", "new", status=2)
    cli("compare", baseline, build, "--base", "old", "--diff", "old", status=2)
    cli("compare", baseline, build.with_name("none.rmv"), "--base", 0, "--diff", 0, status=3)
