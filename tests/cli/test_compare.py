"""Comparisons and groups."""

from expect import assert_has
from script import BASE, MIB, PAGE, Script, Type


def changes(comparison):
    return [(g["name"], g["usage"], g["delta_resources"], g["delta_bytes"]) for g in comparison["groups"]]


def test_a_comparison_is_signed_and_tells_who_came_and_went(cli, script, trace):
    script.allocate(BASE, 8 * MIB).image(1).bind(1, BASE, MIB).buffer(2).bind(2, BASE + MIB, PAGE)
    script.at(32).destroy(1).bind(2, BASE, 2 * PAGE).create(3, Type.HEAP).bind(3, BASE, MIB)
    script.allocate(2 * BASE, MIB, "host").buffer(4).bind(4, 2 * BASE, 100).free(2 * BASE)
    assert_has(cli.json("compare", trace(), "--base", "start", "--diff", "end"), {
        "delta": {"resources": 1, "bound_bytes": PAGE - MIB, "unbound_bytes": MIB - PAGE,
                  "usage": {"texture": {"count": -1, "bytes": -MIB}}},
        "only_in_base": {"resources": 1, "size_bytes": MIB},
        "in_both": {"resources": 1, "size_bytes": 2 * PAGE},
        "only_in_diff": {"resources": 1, "size_bytes": 100}})
    assert "+1" in cli("compare", trace(), "--base", "start", "--diff", "end").stdout
    assert "No group changed" in cli("compare", trace(), "--base", 0, "--diff", 0).stdout


def test_groups_go_by_change_then_usage_and_name(cli, script, trace):
    script.buffer(9).bind(9, BASE, 2 * MIB).name(9, "gone").at(32).destroy(9)
    for id, name in enumerate(["b", "a", "many", "many", "many"]):
        script.buffer(id).bind(id, BASE, MIB).name(id, name)
    assert changes(cli.json("compare", trace(), "--base", 0, "--diff", 32)) == [
        ("many", "buffer", 3, 3 * MIB), ("gone", "buffer", -1, -2 * MIB), ("a", "buffer", 1, MIB),
        ("b", "buffer", 1, MIB)]
    lines = cli("compare", trace(), "--base", 0, "--diff", 32, "--csv", "--columns", "name", "--limit", 1)
    assert lines.stdout == "name\nmany\n"


def test_resources_without_a_name_group_by_description(cli, script, trace):
    for id, (width, format) in enumerate([(64, 10), (64, 10), (64, 10), (32, 10), (64, 11)]):
        script.image(id, width=width, format=format).bind(id, BASE, PAGE)
    script.buffer(5).bind(5, BASE, 100).buffer(6).bind(6, 2 * BASE, 100).buffer(7).bind(7, BASE, 50)
    assert cli.rows("resources size_bytes", "resources", trace(), "--group") == [
        (3, 3 * PAGE), (1, PAGE), (1, PAGE), (2, 200), (1, 50)]


def test_groups_match_across_traces(cli, script, trace, build_dir, tmp_path):
    script.image(1).bind(1, BASE, MIB).buffer(2).bind(2, BASE, PAGE).name(2, "mesh")
    other = Script(build_dir).at(640).buffer(7).bind(7, 5 * BASE, 3 * PAGE).name(7, "mesh")
    other.image(8).bind(8, 6 * BASE, MIB).write(tmp_path / "other.rmv")
    comparison = cli.json("compare", trace(), tmp_path / "other.rmv", "--base", "end", "--diff", "end")
    assert changes(comparison) == [("mesh", "buffer", 0, 2 * PAGE)]
    assert comparison["diff"]["ticks"] == 640
    assert not comparison.keys() & {"only_in_base", "only_in_diff", "in_both"}
