"""The Compare page's modes, against the command line."""

import pytest

from desktop import eventually, wait_for
from graph import Graph, size
from views import (drag_moment, go, inspects, set_moment, shows_facts, shows_moment, shows_rows, shows_sizes,
                   write_game)
from script import MIB, Script

BASE_MOMENT, DIFF_MOMENT = "Base moment", "Moment"


@pytest.fixture
def game(script, trace):
    write_game(script)
    return trace()


@pytest.fixture
def app(launch, game):
    """On the Compare page, which starts from the first menu to the last."""
    app = launch(game)
    app.click("Compare")
    shows_moment(app, "Menu 1", BASE_MOMENT)
    shows_moment(app, "Menu 3", DIFF_MOMENT)
    return app


def shows_delta(app, cli, base, diff, *paths):
    comparison = cli.json("compare", *paths, "--base", base, "--diff", diff, "--by", "family")
    delta = comparison["delta"]
    shows_sizes(app, "Memory",
                {kind.title(): delta[f"{kind}_bytes"] for kind in ("virtual", "bound", "unbound")},
                signed=True)
    shows_rows(app, "Changes", ("Name", "Change in size"),
               [(group["name"], size(group["delta_bytes"], signed=True)) for group in comparison["groups"]])


def test_the_delta_follows_both_cursors_and_opens_groups(app, cli, game):
    shows_delta(app, cli, "Menu 1", "Menu 3", game)
    app.click("By Heap and Usage")
    assert ["Up to 16 MiB", "−1"] in [list(row.values()) for row in app.table("By Size").rows()]
    app.table("Changes").click("minimap")
    wait_for(lambda: app.table("Members").column("Name"), lambda names: set(names) == {"minimap"})

    app.key("F9")
    app.click("Switch")
    shows_delta(app, cli, "Menu 3", "Menu 1", game)
    app.find("Backwards")
    graph = Graph(app)
    base = drag_moment(app, graph, 8, 6, BASE_MOMENT)
    shows_delta(app, cli, base, "Menu 1", game)
    diff = drag_moment(app, graph, 2, 9.5, DIFF_MOMENT)
    shows_delta(app, cli, base, diff, game)
    assert app.table("Changes").selected() == ["minimap"]

    drag_moment(app, graph, 9.5, 6.5, DIFF_MOMENT)
    app.find("No Group Changed")
    set_moment(app, "Menu 1", 2, BASE_MOMENT)
    set_moment(app, "End", 10, DIFF_MOMENT)
    shows_delta(app, cli, "Menu 1", "end", game)


def test_the_leak_finder_lists_sets_and_inspects_a_resource_when_it_lived(app, cli, game):
    def lists(*names):
        eventually(lambda: app.table("Changes").column("Name"), list(names))

    go(app, "Leak Finder")
    lists("credits", "shader cache", "minimap")
    comparison = cli.json("compare", game, "--base", "Menu 1", "--diff", "Menu 3")
    for title, key in ("Older and Freed", "only_in_base"), ("In Both", "in_both"), \
            ("Created and Kept", "only_in_diff"):
        app.choose("Resources to list", title)
        listed = comparison[key]
        app.find_text(f"Count {listed['resources']} · Total size {size(listed['size_bytes'])}")
    app.choose("Grouping", "Ungrouped")
    lists("credits", "shader cache", "minimap", "minimap")
    app.activate("list-range", "never-destroyed")
    lists("shader cache", "minimap", "minimap")
    app.activate("list-range", "destroyed")
    lists("level mesh", "splash")
    app.table("Changes").click("splash")
    inspects(app, "splash")
    app.find_text("It is not alive at the selected moment")
    assert app.state("pane") == "leaks"
    shows_moment(app, "Menu 3")


def shows_growth(app, cli, path, *moments):
    rows = cli.rows("name verdict delta_bytes", "growth", path, "--unbound", "--by", "family", *moments)
    shows_rows(app, "Changes", ("Name", "Verdict", "Change in size"),
               [(name, verdict.title(), size(change, signed=True)) for name, verdict, change in rows])
    return {name: verdict for name, verdict, _ in rows}


def test_growth_tells_the_leak_from_the_cache(app, cli, game):
    go(app, "Growth")
    shows_moment(app, "Start", BASE_MOMENT)
    verdicts = shows_growth(app, cli, game)
    app.click(app.find("Over snapshots named", "text box"))
    app.type("*")
    assert (verdicts["minimap"], verdicts["shader cache"]) == ("growing", "settled")
    app.table("Changes").click("minimap")
    eventually(lambda: app.table("Members").column("Size"), ["2.00 MiB"] * 3)

    cli("snapshot", "add", game, "--at", "end", "--name", "Exit")
    shows_growth(app, cli, game)
    app.click(app.find("Over snapshots named", "text box"))
    app.key("ctrl+a", "BackSpace")
    app.click("Timeline")
    app.table("Snapshots").click("Menu 2")
    app.table("Snapshots").click("Exit", hold="shift")
    eventually(app.table("Snapshots").selected, ["Menu 2", "Menu 3", "Exit"])
    app.click("Compare")
    app.find("Judged over 3 snapshots.")
    shows_growth(app, cli, game, "--at", "Menu 2", "--at", "Menu 3", "--at", "Exit")


def test_two_traces_match_by_group_and_offer_pairs(app, cli, game, build_dir, tmp_path):
    other = write_game(Script(build_dir), shadow_map=80 * MIB).write(tmp_path / "regressed.rmv")
    app.click("Second Trace…")
    app.choose_file("Compare with Another Trace", other)
    assert "Diff: regressed.rmv" in app.describe("Graphs of both traces")
    shows_delta(app, cli, "Menu 3", "Menu 3", game, other)
    assert app.table("Changes").column("Name") == ["shadow map"]

    app.choose("Pairs", "Menu 1")
    for button in BASE_MOMENT, DIFF_MOMENT:
        shows_moment(app, "Menu 1", button)
    set_moment(app, "Menu 2", 5, DIFF_MOMENT)
    shows_delta(app, cli, "Menu 1", "Menu 2", game, other)
    app.click("Switch")
    shows_delta(app, cli, "Menu 2", "Menu 1", other, game)
    assert "Base: regressed.rmv" in app.describe("Graphs of both traces")

    app.click("Main Menu")
    app.pick("Export Report…")
    app.choose_file("Export Report as HTML or Markdown", tmp_path / "window.md")
    cli("report", other, game, "--output", tmp_path / "command.md")
    app.find_text("Report exported")
    assert (tmp_path / "window.md").read_text() == (tmp_path / "command.md").read_text()

    assert not {"Leak Finder", "Growth"} & set(app.windows()[0].labels())
    app.table("Changes").click("shadow map")
    app.table("Members").click("80.00 MiB", count=2)
    shows_facts(app, "Commit type", {"Size": "80.00 MiB"})
    app.click("Close Second Trace")
    app.find("Leak Finder")


def test_a_suggested_range_gives_way_to_the_chosen_moment(app):
    app.click("Snapshot")
    shows_moment(app, "Peak")
