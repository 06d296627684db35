"""From a finding, a family or a range of time to the resources behind it."""

import crash
from desktop import eventually, wait_for
from graph import Graph, figures
from views import go, group, inspects, search, shows_moment, shows_rows, write_game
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
    inspects(app, title.name)
    app.click("Copy as Markdown")
    wait_for(app.clipboard,
             lambda text: all(part in text
                              for part in ("leaks 64.00 KiB", "trail 5", "Test GPU", "trace.rmv")))
    app.click("Export Report…")
    app.choose_file("Export Report as HTML or Markdown", tmp_path / "report.md")
    wait_for(lambda: (tmp_path / "report.md").exists() and "leaks" in (tmp_path / "report.md").read_text())
    assert app.state("pane") == "timeline"
    eventually(lambda: sorted(app.table("Evidence").column("Name")), sorted(f"trail {n}" for n in range(12)))


def test_a_crash_dump_opens_at_its_cause(launch, script, trace):
    script.allocate(BASE, MIB).buffer(1).bind(1, BASE, MIB).name(1, "gone")
    script.at(SECOND).destroy(1).free(BASE).at(2 * SECOND).present()
    app = launch(crash.add(trace("dump.rgd"), crash.chunk(crash.KERNEL, crash.fault(BASE)), crash.MARKERS))
    app.find("The GPU used “gone” after it was destroyed, in “Bloom”")
    eventually(app.table("What the GPU Was Running").selected, ["Bloom"])
    assert "gone" in app.table("Owners of the Address").column("Name")


def test_a_range_lists_what_it_kept_under_its_own_name(launch, script, trace):
    write_game(script)
    app = launch(trace())
    graph = Graph(app)
    app.drag(graph.at(3), graph.at(7.5))
    selection = graph.figures()["Selection"]
    graph.pick(graph.at(6), "List Resources")
    app.pick("Created and Kept")
    app.choose("Grouping", "Ungrouped")
    shows_rows(app, "Changes", ["Name"], [("credits",), ("shader cache",), ("minimap",), ("minimap",)])
    app.choose("Resources to list", "Temporary")
    shows_rows(app, "Changes", ["Name"], [("level mesh",)])
    for key in "alt+2", "alt+4", "alt+3":
        app.key(key)
        assert graph.figures()["Selection"] == selection


def test_one_search_narrows_the_graph_and_the_view_and_finds_what_is_gone(launch, script, trace):
    write_game(script)
    app = launch(trace())
    graph = Graph(app)
    search(app, "minimap")
    eventually(graph.highest, "6.00 MiB")
    shows_rows(app, "Matches", ["Name"], [("minimap",)] * 3)
    app.activate("pane", "overview")
    eventually(lambda: figures(app.describe("Treemap"))["Total"], "2.00 MiB")
    search(app, "credits")
    app.find_text("Nothing that is alive at this moment matches")
    app.table("Matches").click("credits", count=2)
    app.find_text("This is how it is at 7.000000 s")
    app.key("alt+Left")
    app.table("Matches").cell("credits")
    app.key("ctrl+f", "Escape", "alt+1")
    eventually(graph.mode, "Virtual memory heap")
    app.choose("Timeline mode", "Resource usage size")
    app.choose("Stacking", "By Family")
    eventually(lambda: graph.read(graph.at(6)).get("level mesh"), "20.00 MiB")


def test_a_group_has_one_colour_in_the_graph_and_the_treemap(launch, script, trace):
    script.allocate(BASE, 10 * MIB).buffer(1).bind(1, BASE, 9 * MIB).name(1, "terrain")
    script.buffer(2).bind(2, BASE + 9 * MIB, MIB).name(2, "sky").at(SECOND).present()
    app = launch(trace())
    graph = Graph(app)
    app.choose("Timeline mode", "Resource usage size")
    app.choose("Stacking", "By Family")
    stacked = app.pixel(graph.point(0.6, 0.6))
    app.activate("pane", "overview")
    group(app, "Colour By", "Family")
    eventually(lambda: app.pixel(app.point(app.find("Treemap", "image"),  0.3, 0.5)), stacked)


def test_the_breakdown_selects_in_the_treemap(launch, script, trace):
    write_game(script)
    app = launch(trace())
    app.click("Snapshot")
    go(app, "Resources")
    app.table("Resources").click("minimap", "Counted")
    wait_for(lambda: figures(app.describe("Treemap")).get("Selection", "").startswith("minimap"))
    inspects(app, "minimap")


def test_a_page_change_keeps_the_view_and_a_moment_can_be_typed(launch, script, trace):
    write_game(script)
    app = launch(trace())
    graph = Graph(app)
    app.drag(graph.at(1), graph.at(3))
    app.key("ctrl+z")
    view = wait_for(graph.view, lambda view: view[1] < 4)
    app.key("Escape")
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
