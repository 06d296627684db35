"""Snapshots in the table and on the graph: selecting, opening, comparing and editing them."""

import pytest

from desktop import eventually, wait_for
from driver import RIGHT
from graph import Graph
from script import BASE, GIB, MIB, SECOND

NAMES = ["Two", "Four", "Six", "Eight"]
ACCENT = "1C71D8"


@pytest.fixture
def marked(script, trace):
    """Ten seconds, with NAMES at their seconds. The program took the last."""
    script.saved("Two", 2 * SECOND).saved("Four", 4 * SECOND).saved("Six", 6 * SECOND)
    script.allocate(BASE, 16 * MIB).at(3 * SECOND).allocate(BASE + GIB, 128 * MIB)
    script.at(5 * SECOND).free(BASE + GIB).allocate(BASE + GIB, 8 * MIB)
    script.at(7 * SECOND).free(BASE).at(8 * SECOND).snapshot("Eight").at(10 * SECOND).present()
    return trace()


def expect_names(app, cli, path, names):
    eventually(lambda: app.table("Snapshots").column("Name"), names)
    assert cli.rows("name", "snapshot", "list", path) == names


def expect_pane(app, pane, *seconds):
    """Checks the pane and the selection, and goes back to the timeline."""
    eventually(lambda: app.state("pane"), pane)
    eventually(lambda: Graph(app).figures()["Selection"], " – ".join(f"{time}.000000 s" for time in seconds))
    app.click("Timeline")
    eventually(lambda: app.state("pane"), "timeline")


def select(app, *steps, gives):
    """Clicks rows, each given as "name" or "modifier+name"."""
    for step in steps:
        hold, _, name = step.rpartition("+")
        app.table("Snapshots").click(name, hold=hold)
    eventually(app.table("Snapshots").selected, gives)


def test_sorting_selecting_and_opening(launch, marked):
    app = launch(marked)
    graph, table = Graph(app), app.table("Snapshots")
    assert table.headers()[:4] == ["Name", "Time", "Virtual", "Bound"]
    select(app, "Four", gives=["Four"])
    x, y = graph.at(4, 0.6)
    wait_for(lambda: ACCENT in [app.pixel((x + dx, y)) for dx in (0, 1, -1)])
    for order in ["Eight", "Two", "Six", "Four"], ["Four", "Six", "Two", "Eight"]:
        table.click_header("Virtual")
        eventually(lambda: table.column("Name"), order)
        assert table.selected() == ["Four"]

    app.click(graph.at(6))
    eventually(table.selected, ["Six"])
    app.click("Snapshot")
    expect_pane(app, "heaps", 6)
    app.click(graph.at(2), count=2)
    expect_pane(app, "heaps", 2)
    table.click("Eight", count=2)
    expect_pane(app, "heaps", 8)


def test_the_base_is_the_one_selected_last(launch, marked):
    app = launch(marked)
    graph, table = Graph(app), app.table("Snapshots")
    select(app, "Two", "ctrl+Six", gives=["Two", "Six"])
    app.click("Compare Snapshots")
    expect_pane(app, "delta", 6, 2)

    select(app, "Eight", "shift+Six", gives=["Six", "Eight"])
    table.click("Eight", button=RIGHT)
    app.pick("Compare Snapshots")
    expect_pane(app, "delta", 6, 8)

    app.click(graph.at(2))
    app.click(graph.at(4), hold="ctrl")
    eventually(table.selected, ["Two", "Four"])
    app.click("Compare")
    expect_pane(app, "delta", 4, 2)

    # After a row is deselected, the table's order decides.
    select(app, "Two", "ctrl+Four", "ctrl+Six", gives=["Two", "Four", "Six"])
    assert not app.find("Compare Snapshots").has("sensitive")
    select(app, "ctrl+Four", gives=["Two", "Six"])
    app.click("Compare Snapshots")
    expect_pane(app, "delta", 2, 6)


@pytest.mark.sanitized
def test_renaming_deleting_and_undoing(launch, cli, marked):
    def enter(name):
        editor = app.find("New name")
        app.key("ctrl+a", "BackSpace")
        app.type(name)
        eventually(lambda: editor.text, name)
        app.key("Return")
        return editor

    app = launch(marked)
    graph, table = Graph(app), app.table("Snapshots")
    select(app, "Four", gives=["Four"])
    app.key("F2")
    for name, reason in ("", "needs a name"), ("x" * 33, "at most 32 characters"), ("Six", "named “Six”"):
        enter(name)
        app.find_text(reason)
    app.gone(editor := enter("a shy <zap> & x"))
    expect_names(app, cli, marked, names := ["Two", "a shy <zap> & x", "Six", "Eight"])
    assert graph.view() == (0, 10)

    table.click("Two", button=RIGHT)
    app.pick("Rename")
    app.find("New name")
    app.key("q", "Escape")
    app.gone(editor)
    app.key("F2")
    app.find("New name")
    app.click(graph.at(9))
    app.gone(editor)

    select(app, "Two", "ctrl+Six", gives=["Two", "Six"])
    app.key("Delete")
    expect_names(app, cli, marked, names[1::2])
    app.click("Undo")
    expect_names(app, cli, marked, names)
    graph.pick(graph.at(6), "Delete")
    expect_names(app, cli, marked, ["Two", names[1], "Eight"])

    table.click("Eight", button=RIGHT)
    assert not any(app.menu_item(item).has("sensitive") for item in ("Rename", "Delete"))
    app.pick("Delete All")
    expect_names(app, cli, marked, ["Eight"])
    assert [file.name for file in marked.parent.glob("*rmv*")] == [marked.name]


def test_a_name_beyond_ascii_is_limited_in_bytes(launch, cli, marked):
    app = launch(marked)
    graph = Graph(app)
    app.copy("😀" * 32)
    graph.pick(graph.at(4), "Rename")
    editor = app.find("New name")
    app.key("ctrl+v")
    eventually(lambda: editor.text, "😀" * 32)
    app.key("Return")
    app.find_text("at most 127 bytes")
    app.key("BackSpace", "Return")
    expect_names(app, cli, marked, ["Two", "😀" * 31, "Six", "Eight"])


def test_edits_are_shared_with_other_programs(launch, cli, script, trace, container):
    script.allocate(BASE, MIB).at(10 * SECOND).present()
    app = launch(path := trace())
    app.find_text("Right-click the graph and choose Add Snapshot")
    app.key("ctrl+d")
    expect_names(app, cli, path, ["Snapshot 1"])
    cli("snapshot", "add", path, "--at", "1s", "--name", "Theirs")
    expect_names(app, cli, path, ["Snapshot 1", "Theirs"])
    app.key("Delete")
    expect_names(app, cli, path, ["Theirs"])


def test_edits_of_a_read_only_file_are_kept_apart(launch, marked):
    marked.chmod(0o444)
    stored = marked.read_bytes()
    app = launch(marked)
    app.find("This file is read-only, so snapshot edits are kept in your data folder")
    select(app, "Two", gives=["Two"])
    app.key("Delete", "ctrl+d")
    edited = ["Snapshot 1", "Four", "Six", "Eight"]
    eventually(lambda: app.table("Snapshots").column("Name"), edited)
    app.quit()
    assert launch(marked).table("Snapshots").column("Name") == edited
    assert marked.read_bytes() == stored


def test_a_full_trace_refuses_another_snapshot(launch, script, trace):
    for index in range(1024):
        script.saved(f"Mark {index}", index * 1024)
    script.at(SECOND).present()
    app = launch(trace())
    Graph(app)
    app.key("ctrl+d")
    app.find_text("at most 1024 snapshots")
