"""The main jobs without a pointer, and what a screen reader gets of each chart."""

import re

import pytest

from desktop import eventually, wait_for
from graph import Graph, figures
from views import go, inspects, search, shows_moment, write_game

CHARTS = {"overview": {"Treemap", "Lifetime", "Resources in the allocation"},
          "segments": {"Map of the segment"},
          "delta": {"Memory"}, "allocations": {"Addresses against time"}}
PANES = "timeline heaps overview resources allocations segments delta leaks growth events frames".split()


@pytest.fixture
def path(script, trace):
    write_game(script)
    return trace()


@pytest.fixture
def app(launch, path):
    app = launch(path)
    Graph(app)
    return app


def tab_to(app, name, role=None):
    """Presses Tab until the widget, or one inside it, has the focus. Returns how often."""
    target = app.find(name, role)
    for presses in range(60):
        if any(widget.has("focused") for widget in target.walk()):
            return presses
        app.key("Tab")
    pytest.fail(f"Tab does not reach {name}")


def test_read_the_timeline_add_a_snapshot_and_select_a_range(app, cli, path):
    graph = Graph(app)
    app.key("Home", "Next")
    wait_for(graph.figures, lambda shown: shown.get("Total") == "168.00 MiB")
    app.key("Next", "Next", "period", "period", "ctrl+d")
    eventually(lambda: cli.rows("ticks", "snapshot", "list", path),
               [20_000_000, 50_000_000, 52_000_000, 80_000_000])
    app.key("Escape")

    tab_to(app, "Timeline graph")
    app.key("End", "Prior", "ctrl+shift+Left", "ctrl+shift+Left", "shift+Right")
    eventually(lambda: graph.figures().get("Selection"), "6.100000 s – 8.000000 s")
    app.key("ctrl+z")
    eventually(graph.view, (6.1, 8))
    app.key("Home", "Next", "Next", "Return")
    shows_moment(app, "Menu 1")


def test_both_compared_cursors_move(app):
    app.key("alt+3")
    shows_moment(app, "Menu 3")
    tab_to(app, "Timeline graph")
    app.key("Prior", "Up", "Home")
    shows_moment(app, "Menu 2")
    shows_moment(app, "Start", "Base moment")


def test_walk_the_treemap_and_open_a_resource(app):
    def selection():
        return figures(app.describe("Treemap")).get("Selection")

    app.key("alt+2")
    go(app, "Resources")
    total = wait_for(lambda: figures(app.describe("Treemap")).get("Total"))
    tab_to(app, "Treemap", "image")
    app.key("Right")
    eventually(selection, "shadow map, 64.00 MiB")
    app.key("plus")
    wait_for(lambda: figures(app.describe("Treemap"))["Total"] != total)
    app.key("Escape", "Escape")
    eventually(lambda: figures(app.describe("Treemap"))["Total"], total)
    app.key("Right")
    wait_for(selection)
    app.key("Return")
    assert app.state("inspector") and app.state("pane") == "overview"


def test_menus_sort_a_table_and_follow_its_links(app):
    app.key("alt+4")
    app.find("Events", "tree grid")
    app.click("Table Menu")
    app.pick("Sort By")
    app.pick("Type")
    wait_for(lambda: app.table("Events").column("Type"), lambda types: types == sorted(types,
                                                                                       key=types.index))
    search(app,  "credits")
    wait_for(app.table("Events").rows, lambda rows: {"credits" in str(row) for row in rows} == {True})
    app.table("Events").click("Create resource", "Type")
    app.key("Menu")
    app.pick("Go to Object")
    inspects(app, "credits")


def test_every_chart_has_a_name_and_figures_and_every_control_a_name(app):
    def list_faults():
        widgets = [widget for widget in app.windows()[0].walk() if widget.showing]
        charts.update(widget.name for widget in widgets if widget.role == "image" and widget.description)
        return [widget.role for widget in widgets
                if widget.role in ("button", "toggle button", "check box", "text box", "combo box")
                and not widget.name and not widget.labels() and not widget.parent.name]

    charts = set()
    for pane in PANES:
        app.activate("pane", pane)
        if pane == "overview":
            app.table("Resources").click("shadow map", "Name")
        if pane == "allocations":
            app.table("Allocations").click(0, "Size")
        eventually(lambda: (pane, list_faults(), CHARTS.get(pane, {"Timeline graph"}) - charts),
                   (pane, [], set()))


def focused_row(app, table):
    """The first cell of the row that has the focus."""
    rows = app.find(table, "tree grid").children[1].children
    return [row.children[0].children[0].name for row in rows if row.has("focused")]


def test_the_focus_stays_with_a_renamed_snapshot_and_undo_has_a_key(app):
    names = ["Menu 1", "Menu 2", "mine", "Menu 3"]
    app.key("Next", "Next", "period", "ctrl+d")
    eventually(app.table("Snapshots").selected, ["Snapshot 1"])
    app.key("F2")
    app.find("New name")
    app.type("mine")
    app.key("Return")
    eventually(lambda: app.table("Snapshots").column("Name"), names)
    eventually(lambda: focused_row(app, "Snapshots"), ["mine"])
    for undo in "ctrl+z", "alt+u":
        app.table("Snapshots").click("mine")
        app.key("Delete")
        app.find("Undo")
        app.key(undo)
        eventually(lambda: app.table("Snapshots").column("Name"), names)


def test_tab_leaves_a_table_for_the_inspector_and_back_returns_to_its_group(app):
    app.key("alt+3")
    tab_to(app, "Grouping")
    app.key("Tab", "Down", "Down", "Return")
    group, = app.table("Changes").selected()
    tab_to(app, "Show in Timeline")
    app.key("Tab", "Tab", "Return")
    app.find("Lifetime", "image")
    app.key("alt+Left")
    inspects(app, group)
    app.table("Members").cell(group)
    app.key("alt+1")
    wait_for(lambda: app.find("Timeline graph").has("focused"))


def test_the_first_finding_is_a_few_tabs_from_the_graph(launch, sample):
    app = launch(sample)
    app.find_text("leaks")
    app.activate("mode", "size")
    assert tab_to(app, re.compile("^Error: ")) <= 4
    app.key("Return")
    app.table("Evidence").cell("minimap")
    app.key("Return", "Return")
    inspects(app, "minimap")
    facts, history = app.find("Commit type", "label").rect, app.find("History", "label").rect
    assert facts.y < history.y
