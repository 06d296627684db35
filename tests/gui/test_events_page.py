"""The Events page: all events, frames, address history and notices; and the export for Perfetto."""

import re

import pytest

from desktop import eventually, wait_for
from driver import RIGHT, WHEEL_UP
from graph import Graph, number
from views import go, inspects, search, shows_rows, toggle_filter
from script import BASE, MIB, PAGE, SECOND

HIGH = 0x8001_0000_0000


@pytest.fixture
def story(script, trace):
    """Event n is at n seconds. Frames end at 5 and 10 s."""
    steps = [("allocate", HIGH, 4 * MIB), ("buffer", 1), ("bind", 1, HIGH, 2 * MIB), ("name", 1, "sky"),
             ("misc", 0), ("present",), ("allocate", BASE, 64 * MIB), ("destroy", 1), ("free", 2 * BASE),
             ("misc", 2), ("present",)]
    for second, (method, *args) in enumerate(steps):
        getattr(script.at(second * SECOND), method)(*args)
    return trace()


def open_pane(launch, path, pane=None):
    app = launch(path)
    app.click("Events")
    if pane:
        go(app, pane)
    return app


def shows_events(app, seconds, table="Events"):
    shows_rows(app, table, ["Time"], [(f"{second}.000000 s",) for second in seconds])


def shows_view(graph, start, end):
    """Zooming to a span may leave a margin."""
    wait_for(graph.view, lambda view: view == pytest.approx((start, end), abs=(end - start) / 8))


@pytest.mark.sanitized
def test_rows_follow_the_cursor_and_link_to_objects(launch, story):
    app = open_pane(launch, story)
    table, graph = app.table("Events"), Graph(app)
    eventually(table.selected, ["6.000000 s"])
    table.click(2)
    eventually(lambda: graph.figures()["Selection"], "2.000000 s")
    app.find_text("Size 2.00 MiB · Driver id 1")
    app.key("F9")
    app.key("Down")
    eventually(lambda: graph.figures()["Selection"], "3.000000 s")
    app.drag(graph.at(3), graph.at(8.5))
    eventually(table.selected, ["8.000000 s"])

    app.click(app.point(table.cell(2, "Object"), across=0.08))
    inspects(app, "sky")
    table.click(0, count=2)
    inspects(app, f"Allocation {HIGH:#x}")
    assert app.state("pane") == "events"
    app.click("Show in Allocations")
    eventually(app.table("Allocations").selected, [hex(HIGH)])


def test_filters_and_search(launch, story):
    app = open_pane(launch, story)
    table, graph = app.table("Events"), Graph(app)
    toggle_filter(app,  "Queue", "Free memory")
    shows_events(app, [0, 1, 2, 3, 6, 7])
    table.click(1, button=RIGHT)
    app.pick("Only This Object’s Events")
    shows_events(app, [1, 2, 3, 7])
    app.click("Show All Objects")
    search(app,  hex(BASE))
    shows_events(app, [6])
    app.key("Escape")
    shows_events(app, [0, 1, 2, 3, 6, 7])

    app.key("F9")
    app.drag(graph.at(1.5), graph.at(6.5))
    shows_events(app, [2, 3, 6])


def test_finding_an_address(launch, story):
    app = launch(story)
    Graph(app)
    app.key("ctrl+l")
    app.type("0xffff800100100123")
    shows_rows(app, "Owners", ("Offset", "Fate"),
               [("+0x100123", "Still alive"), ("+0x100123", "Destroyed")])
    app.table("Owners").click("sky", count=2)
    inspects(app, "sky")
    app.key("ctrl+l")
    app.type(hex(HIGH + 4 * MIB + PAGE))
    app.find_text("Nothing was ever there")
    shows_rows(app, "Neighbours", ("Name", "Distance", "Side"), [("sky", "2.00 MiB", "Ends below")])
    app.activate("pane", "address")
    app.type(str(BASE))
    inspects(app, hex(BASE))


def test_notices(launch, script, trace):
    script.allocate(BASE, MIB).at(SECOND).free(2 * BASE).at(2 * SECOND).destroy(9)
    script.at(3 * SECOND).free(3 * BASE)
    app = launch(trace())
    app.click(app.find(re.compile("2 Warnings"), "button"))
    shows_rows(app, "Events", ("Severity", "Count"), [("Warning", "2"), ("Information", "1")])
    app.table("Events").click(0)
    shows_events(app, [1, 3], "Occurrences")
    app.table("Events").click("Unknown resource")
    app.find_text("No live resource has this id")
    shows_events(app, [2], "Occurrences")
    app.table("Occurrences").click(0)
    eventually(lambda: Graph(app).figures()["Selection"], "2.000000 s")


def test_frames(launch, story):
    app = open_pane(launch, story, "Frames")
    frames, graph = app.table("Frames"), Graph(app)
    shows_rows(app, "Frames", ("Name", "Allocated"), [("Frame 1", "4.00 MiB"), ("Frame 2", "64.00 MiB")])
    frames.click("Frame 2", "Allocated")
    app.key("Right")
    frames.click("Submit 2", "Allocated", count=2)
    app.click("Timeline")
    eventually(lambda: app.state("pane"), "timeline")
    shows_view(graph, 5, 9)
    app.key("F9", "h")
    shows_view(graph, 0, 10)
    x, bottom = graph.point(0.8, 1)
    app.click((x, bottom - 14), count=2)
    shows_view(graph, 5, 10)


def test_export_for_perfetto(launch, cli, story, tmp_path):
    app, output = launch(story), tmp_path / "story.json"
    Graph(app)
    app.click("Main Menu")
    app.pick("Export for Perfetto…")
    app.choose_file("Export for Perfetto", output)
    app.find_text("Exported for Perfetto")
    assert output.read_text() == cli("export", story, "--output", "-").stdout


def test_a_wheel_that_is_turned_fast_scrolls_by_its_steps(launch, script, trace):
    for second in range(2000):
        script.at(second * SECOND).misc(0)
        if second == 1000:
            script.allocate(BASE, MIB)
    app = open_pane(launch, trace())
    table = app.table("Events")
    eventually(table.selected, ["1000.000000 s"])
    middle = app.point(app.find("Events", "tree grid"), across=0.6)
    app.click(middle, button=WHEEL_UP, count=10)
    app.click(middle)
    wait_for(table.selected, lambda times: 940 < number(times[0]) < 980)
