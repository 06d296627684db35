"""The Compare page's panes, against the command line."""

import pytest

from desktop import eventually, wait_for
from graph import Graph, figures, size
from panes import (group, choose, drag_cursor, go, set_moment, shows_facts, shows_moment, shows_rows,
                   shows_sizes,
                   write_game)
from script import MIB, Script

BASE_MOMENT, DIFF_MOMENT = "Base moment", "Diff moment"


@pytest.fixture
def game(script, trace):
    write_game(script)
    return trace()


@pytest.fixture
def app(launch, game):
    """On the Compare page, which starts from the first menu to the last."""
    app = launch(game)
    app.click("Compare")
    shows_moment(app, "Menu 1 · 2.000000 s", BASE_MOMENT)
    shows_moment(app, "Menu 3 · 8.000000 s", DIFF_MOMENT)
    app.click("More Charts")
    return app


def shows_delta(app, cli, base, diff, *paths):
    comparison = cli.json("compare", *paths, "--base", base, "--diff", diff, "--by", "family")
    delta = comparison["delta"]
    shows_sizes(app, "Memory",
                {kind.title(): delta[f"{kind}_bytes"] for kind in ("virtual", "bound", "unbound")},
                signed=True)
    for kind in "requested", "committed":
        shows_sizes(app, f"{kind.title()} by heap",
                    {heap.title(): row[f"{kind}_bytes"] for heap, row in delta["heaps"].items()}, signed=True)
    shows_rows(app, "Changed Groups", ("Name", "Change in size"),
               [(group["name"], size(group["delta_bytes"], signed=True)) for group in comparison["groups"]])


def test_the_delta_follows_both_cursors_and_opens_groups(app, cli, game):
    shows_delta(app, cli, "Menu 1", "Menu 3", game)
    assert figures(app.describe("Allocations by size"))["Up to 16 MiB"] == "−1"
    app.table("Changed Groups").click("minimap")
    wait_for(lambda: app.table("Group Members").column("Name"), lambda names: set(names) == {"minimap"})

    app.click("Switch")
    shows_delta(app, cli, "Menu 3", "Menu 1", game)
    app.find("Backwards")
    graph = Graph(app)
    base = drag_cursor(app, graph, 8, 6, BASE_MOMENT)
    shows_delta(app, cli, base, "Menu 1", game)
    diff = drag_cursor(app, graph, 2, 9.5, DIFF_MOMENT)
    shows_delta(app, cli, base, diff, game)
    assert app.table("Changed Groups").selected() == ["minimap"]

    drag_cursor(app, graph, 9.5, 6.5, DIFF_MOMENT)
    app.find("No Group Changed")
    set_moment(app, "Menu 1", 2, BASE_MOMENT)
    set_moment(app, "End", 10, DIFF_MOMENT)
    shows_delta(app, cli, "Menu 1", "end", game)


def test_the_leak_finder_lists_sets_and_opens_a_resource_when_it_lived(app, cli, game):
    def lists(*names):
        eventually(lambda: app.table("Resources").column("Name"), list(names))

    def toggle(name):
        app.click(app.find(name, "label"))

    go(app, "Leak Finder")
    comparison = cli.json("compare", game, "--base", "Menu 1", "--diff", "Menu 3")
    for key in "only_in_base", "in_both", "only_in_diff":
        count, total = comparison[key]["resources"], size(comparison[key]["size_bytes"])
        eventually(lambda: app.find(key.replace("_", " ").capitalize(), "label").parent.labels()[1],
                   f"{count} resource{'s' * (count != 1)}, {total}")
    lists("credits", "shader cache", "minimap")
    group(app, "Ungrouped")
    lists("credits", "shader cache", "minimap", "minimap")
    app.click("Never destroyed")
    lists("shader cache", "minimap", "minimap")
    app.click("Never destroyed")
    toggle("Only in diff")
    app.find("Turn on one of the three sets above.")

    for name in "Only in base", "In both", "Only in diff":
        toggle(name)
    eventually(lambda: len(app.table("Resources").rows()), 11)
    for name, moment in ("splash", "Menu 1 · 2"), ("credits", "Menu 3 · 8"), ("bloom", "Menu 1 · 2"):
        app.table("Resources").click(name, count=2)
        shows_facts(app, "Commit type", {"Name": name})
        shows_moment(app, f"{moment}.000000 s")
        app.key("alt+Left")
        eventually(lambda: app.state("pane"), "leaks")


def shows_growth(app, cli, path, *moments):
    rows = cli.rows("name verdict delta_bytes", "growth", path, "--unbound", "--by", "family", *moments)
    shows_rows(app, "Groups", ("Name", "Verdict", "Change in size"),
               [(name, verdict.title(), size(change, signed=True)) for name, verdict, change in rows])
    return {name: verdict for name, verdict, _ in rows}


def test_growth_tells_the_leak_from_the_cache(app, cli, game):
    go(app, "Growth")
    app.find("Over the whole run")
    app.click("Snapshot pattern")
    app.type("*")
    verdicts = shows_growth(app, cli, game)
    assert (verdicts["minimap"], verdicts["shader cache"]) == ("growing", "settled")
    app.table("Groups").click("minimap")
    eventually(lambda: app.table("Group Members").column("Created"),
               ["1.000000 s", "4.000000 s", "7.000000 s"])

    cli("snapshot", "add", game, "--at", "end", "--name", "Exit")
    shows_growth(app, cli, game)
    app.click("Snapshot pattern")
    app.key("ctrl+a", "BackSpace")
    app.click("Timeline")
    app.table("Snapshots").click("Menu 2")
    app.table("Snapshots").click("Exit", hold="shift")
    eventually(app.table("Snapshots").selected, ["Menu 2", "Menu 3", "Exit"])
    app.click("Compare")
    app.find("Over 3 snapshots")
    shows_growth(app, cli, game, "--at", "Menu 2", "--at", "Menu 3", "--at", "Exit")


def test_two_traces_match_by_group_and_offer_pairs(app, cli, game, build_dir, tmp_path):
    other = write_game(Script(build_dir), shadow_map=80 * MIB).write(tmp_path / "regressed.rmv")
    app.click("Compare with Another Trace…")
    app.choose_file("Compare with Another Trace", other)
    app.find("Diff: regressed.rmv")
    shows_delta(app, cli, "Menu 3", "Menu 3", game, other)
    assert app.table("Changed Groups").column("Name") == ["shadow map"]

    choose(app, "Pairs", "Menu 1")
    for button in BASE_MOMENT, DIFF_MOMENT:
        shows_moment(app, "Menu 1 · 2.000000 s", button)
    set_moment(app, "Menu 2", 5, DIFF_MOMENT)
    shows_delta(app, cli, "Menu 1", "Menu 2", game, other)
    app.click("Switch")
    app.find("Base: regressed.rmv")
    shows_delta(app, cli, "Menu 2", "Menu 1", other, game)

    go(app, "Leak Finder")
    explanation = app.find("Not Across Two Traces")
    app.click("Close Second Trace")
    app.find("Only in diff")
    wait_for(lambda: not explanation.showing or explanation.name != "Not Across Two Traces")
