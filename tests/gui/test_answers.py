"""From a finding, a family or a range of time to the resources behind it."""

import crash
from desktop import eventually, wait_for
from graph import Graph, figures
from panes import choose, go, group, pick, search, shows_moment, shows_rows, write_game
from script import BASE, MIB, SECOND
from story import Story


def test_a_leak_is_read_without_a_click_and_leads_to_its_members(launch, cli, script, trace, tmp_path):
    story = Story(script)
    for frame in range(12):
        story.play(5)
        story.make(f"trail {frame}")
    app = launch(trace())
    title = app.find("“trail *” leaks 64.00 KiB every 5 frames", "label")
    app.click(title)
    app.click("Copy Finding")
    wait_for(app.clipboard, lambda text: title.name in text and "trace.rmv" in text)
    app.click("Export Report")
    app.choose_file("Export Report as HTML or Markdown", tmp_path / "report.md")
    wait_for(lambda: (tmp_path / "report.md").exists() and "leaks" in (tmp_path / "report.md").read_text())
    app.click(title, count=2)
    eventually(lambda: app.state("pane"), "evidence")
    eventually(lambda: sorted(app.table("Evidence").column("Name")), sorted(f"trail {n}" for n in range(12)))


def test_a_crash_dump_opens_at_its_cause(launch, script, trace):
    script.allocate(BASE, MIB).buffer(1).bind(1, BASE, MIB).name(1, "gone")
    script.at(SECOND).destroy(1).free(BASE).at(2 * SECOND).present()
    app = launch(crash.add(trace("dump.rgd"), crash.chunk(crash.KERNEL, crash.fault(BASE)), crash.MARKERS))
    app.find("The GPU used “gone” after it was destroyed, in “Bloom”")
    app.click(app.find("Evidence", "button"))
    wait_for(lambda: app.table("Markers").rows(), lambda rows: ("Bloom", "In progress") in [
        (row["Marker"], row["State"]) for row in rows])
    assert "gone" in app.table("Evidence").column("Name")


def test_a_range_lists_what_it_kept(launch, script, trace):
    write_game(script)
    app = launch(trace())
    graph = Graph(app)
    app.drag(graph.at(3), graph.at(7.5))
    app.click("List What Was")
    pick(app, "Kept")
    shows_rows(app, "Resources", ["Name"], [("credits",), ("shader cache",), ("minimap",), ("minimap",)])
    choose(app, "Time covered", "Transient in Range")
    shows_rows(app, "Resources", ["Name"], [("level mesh",)])


def test_the_graph_shows_when_a_family_lived_and_a_budget(launch, script, trace):
    write_game(script)
    app = launch(trace())
    graph = Graph(app)
    search(app, "Graph", "minimap")
    eventually(graph.highest, "6.00 MiB")
    search(app, "Graph", "")
    group(app, "By Family")
    eventually(lambda: graph.read(graph.at(6)).get("level mesh"), "20.00 MiB")
    app.click("Budget")
    app.type("100 MiB")
    app.key("Return")
    app.find("Budget 100 MiB")


def test_the_breakdown_selects_in_the_treemap(launch, script, trace):
    write_game(script)
    app = launch(trace())
    app.click("Snapshot")
    go(app, "Resource Overview")
    app.table("Breakdown").click("minimap", "Counted")
    wait_for(lambda: figures(app.describe("Treemap")).get("Selection", "").startswith("minimap"))


def test_a_page_change_keeps_the_view_and_a_moment_can_be_typed(launch, script, trace):
    write_game(script)
    app = launch(trace())
    graph = Graph(app)
    app.drag(graph.at(1), graph.at(3))
    app.key("ctrl+z")
    view = wait_for(graph.view, lambda view: view[1] < 4)
    app.click("Events")
    app.click("Snapshot")
    app.click("Moment")
    app.click("Typed moment")
    app.type("65%")
    app.key("Return")
    shows_moment(app, "6.500000 s")
    app.click("Timeline")
    eventually(lambda: app.state("pane"), "timeline")
    eventually(graph.view, view)
