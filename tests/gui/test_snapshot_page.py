"""The Snapshot page's views, against the command line."""

import json
import re

import pytest

from desktop import eventually, wait_for
from driver import RIGHT
from graph import Graph, figures, size
from views import (POOL, UPLOADS, drag_moment, go, group, inspects, search, set_moment, show_columns,
                   shows_facts, shows_moment, shows_rows, shows_sizes, toggle_filter, write_game)
from script import BASE, GIB, MIB, SECOND

LARGEST_FIRST = ("--sort", "size_bytes", "--descending")
RESOURCE_COLUMNS = {"Name": "name", "Address": "address", "Size": "size_bytes", "Counted": "counted_bytes"}


@pytest.fixture
def game(script, trace):
    write_game(script)
    return trace()


def open_pane(launch, path, pane, moment=("Menu 2", 5)):
    app = launch(path)
    app.click("Snapshot")
    set_moment(app, *moment)
    app.activate("pane", pane)
    if pane == "resources":
        group(app, "None")
    return app


def shows_resources(app, cli, path, *options, table="Resources"):
    rows = cli.rows(" ".join(RESOURCE_COLUMNS.values()), "resources", path, *options)
    assert rows
    shows_rows(app, table, RESOURCE_COLUMNS,
               [(name, address, size(length), size(counted)) for name, address, length, counted in rows])


def shows_heap(app, state, heap, total):
    bars = {kind: state["heaps"][heap][f"{kind.lower()}_bytes"]
            for kind in ("Requested", "Bound", "Committed")}
    shows_sizes(app, f"{heap.title()} totals", bars | ({"Total size": total} if total else {}))


def test_heaps_follow_the_cursor_and_warn(launch, cli, script, trace):
    script.at(SECOND).allocate(BASE, 10 * MIB).allocate(2 * BASE, 230 * MIB).pages(BASE, MIB, 10 * MIB)
    script.buffer(1).bind(1, BASE, 3 * MIB).allocate(3 * BASE, GIB, "invisible").snapshot("Tight")
    script.at(4 * SECOND).allocate(4 * BASE, 60 * MIB).at(10 * SECOND).present()
    path = trace()
    app = open_pane(launch, path, "heaps", ("Tight", 1))
    for heap, (_, total) in script.segments.items():
        shows_heap(app, cli.json("state", path, "--at", "Tight"), heap, total)
    shows_sizes(app, "Local by usage", {"Buffer": 3 * MIB, "Unbound": 237 * MIB})
    shows_facts(app, "Lives in", {"CPU can see it": "Yes", "Smallest allocation": "10.00 MiB",
                                  "Mean allocation": "120.00 MiB", "Largest allocation": "230.00 MiB"})
    warning = app.find("Close to its size: 16.00 MiB left")
    labels = app.windows()[0].labels()
    assert "No Preferred Heap" not in labels and labels.index("Local") < labels.index("Invisible")

    moment = drag_moment(app, Graph(app), 1, 6)
    app.find_text("Over its size by 44.00 MiB")
    shows_heap(app, cli.json("state", path, "--at", moment), "local", 256 * MIB)
    app.click("Save as Snapshot")
    (name, ticks), = wait_for(lambda: cli.rows("name ticks", "snapshot", "list", path)[1:])
    assert ticks / SECOND == pytest.approx(float(moment[:-1]), abs=1e-6)
    shows_moment(app, name)

    set_moment(app, "Start", 0)
    app.gone(warning)
    for view in "Resources", "Allocations":
        go(app, view)
        app.find_text("No memory is allocated")


def test_resizable_bar_and_memory_without_a_heap(launch, cli, script, trace):
    script.segment("local", 0, 8 * GIB).segment("invisible", 0, 0)
    script.allocate(BASE, 64 * MIB).allocate(2 * BASE, GIB, "unspecified").at(SECOND).present()
    path = trace()
    app = open_pane(launch, path, "heaps", ("End", 1))
    app.find_text("Resizable BAR")
    app.find("No Preferred Heap")
    shows_heap(app, cli.json("state", path), "local", 8 * GIB)
    shows_heap(app, cli.json("state", path), "unspecified", None)
    assert "Invisible totals" not in app.windows()[0].labels()


def test_the_treemap_groups_filters_zooms_and_opens(launch, cli, game):
    app = open_pane(launch, game, "overview")
    state = cli.json("state", game, "--at", "Menu 2")
    usages = {key.replace("_", " ").capitalize(): row["bytes"]
              for key, row in state["usage"].items() if row["bytes"]}
    heaps = {heap.title(): state["heaps"][heap]["requested_bytes"] for heap in ("invisible", "host")}
    total = {"Total": state["virtual_bytes"]}
    group(app, "Preferred heap")
    shows_sizes(app, "Treemap", total | heaps | {"In no allocation": 0})

    treemap = app.find("Treemap", "image")
    app.key("F9")
    heading, largest = app.point(treemap, 0.1, 0.015), app.point(treemap, 0.1, 0.5)
    app.click(heading, count=2)
    eventually(lambda: list(figures(app.describe("Treemap")).items())[1:3],
               [("Total", size(heaps["Invisible"])), ("shadow map", "64.00 MiB")])
    app.click("Leave the Group")
    eventually(lambda: figures(app.describe("Treemap"))["Total"], size(total["Total"]))

    by_usage = app.pixel(largest)
    group(app, "Colour By", "In preferred heap")
    app.find("Not all in its preferred heap")
    wait_for(lambda: app.pixel(largest) != by_usage)
    group(app, "Usage")
    wait_for(lambda: figures(app.describe("Treemap")).items()
             >= {name: size(count) for name, count in (total | usages).items()}.items())

    app.click(app.point(treemap, 0.1, 0.2))
    inspects(app, "shadow map")
    shows_facts(app, "Counted", {"Name": "shadow map"})

    toggle_filter(app, "Invisible", "Unbound")
    shows_sizes(app, "Treemap", dict.fromkeys(("Total", "Buffer"), state["heaps"]["host"]["bound_bytes"]))
    app.click("Filtered")
    app.click(app.menu_item("Smallest size", "text box"))
    app.type("10MiB")
    shows_sizes(app, "Treemap", {"Total": 20 * MIB, "Buffer": 20 * MIB})
    app.key("Home", "9")
    app.find_text("leaves none at this moment")


def test_the_list_keeps_filter_sort_and_selection_while_the_cursor_moves(launch, cli, game):
    app = open_pane(launch, game, "resources", ("Menu 1", 2))
    table = app.table("Resources")

    shows_resources(app, cli, game, "--at", "Menu 1", *LARGEST_FIRST)

    toggle_filter(app, "All Usages", "Buffer")
    table.click_header("Name")
    options = ("--usage", "buffer", "--sort", "name")
    shows_resources(app, cli, game, "--at", "Menu 1", *options)
    table.click("stale")
    selected = wait_for(table.selected)
    app.key("F9")
    moment = drag_moment(app, Graph(app), 2, 6)
    shows_resources(app, cli, game, "--at", moment, *options)
    eventually(table.selected, selected)
    assert [row["Name"] for row in table.rows() if row["Orphaned"]] == ["stale"]

    for text, names in (("SHADER", ["shader cache"] * 2), (hex(UPLOADS + 11 * MIB), ["level mesh"]),
                        (str(UPLOADS + 5), ["shader cache"])):
        search(app,  text)
        eventually(lambda: table.column("Name"), names)
    app.key("Escape")
    group(app, "Exact name")
    table.click("shader cache")
    shows_rows(app, "Members", ["Size"], [("1.00 MiB",), ("6.00 MiB",)])


def test_a_sorted_tree_stays_a_tree(launch, game):
    app = open_pane(launch, game, "overview")
    table = app.table("Resources")
    table.click_header("Name")
    assert table.column("Name")[:8] == ["Buffer", "level mesh", "shader cache", "stale", "Render target",
                                        "bloom",
                                        "blur", "shadow map"]


def test_the_list_chooses_columns_copies_and_exports(launch, cli, game, tmp_path):
    app = open_pane(launch, game, "resources")
    table = app.table("Resources")
    search(app,  "shadow")
    eventually(lambda: table.column("Name"), ["shadow map"])
    app.key("F9")
    show_columns(app, "In invisible", "In host")
    shown = {"Preferred heap": "Invisible", "In invisible": "60.00 MiB", "In host": "4.00 MiB",
             "Size": "64.00 MiB"}
    shows_rows(app, "Resources", shown, [tuple(shown.values())])

    show_columns(app, "Usage")
    wait_for(lambda: "Usage" not in table.headers())

    table.click("shadow map", button=RIGHT)
    app.pick("Copy as CSV")
    copied = wait_for(app.clipboard, lambda text: "shadow map" in text)
    keys = copied.splitlines()[0]
    assert "usage" not in keys and "physical.host_bytes" in keys
    same = ("resources", game, "--at", "Menu 2", "--search", "shadow", "--columns", keys)
    assert copied == cli(*same, "--csv").stdout
    table.click("shadow map", "Name")
    app.key("ctrl+c")
    eventually(app.clipboard, cli(*same).stdout)

    app.click("Table Menu")
    app.pick("Export…")
    app.choose_file("Export Table as CSV, JSON or Text", tmp_path / "list.json")
    wait_for((tmp_path / "list.json").exists)
    assert json.loads((tmp_path / "list.json").read_text()) == cli.json(*same)


def shows_allocations(app, cli, path, *options):
    rows = cli.rows("address size_bytes resources fragmentation_percent", "allocations", path, *options)
    shows_rows(app, "Allocations", ("Address", "Size", "Resources", "Fragmentation"),
               [(address, size(length), str(count), f"{share}%") for address, length, count, share in rows])


def shows_pool(app, cli, path, moment):
    sizes, = cli.rows("unbound_bytes largest_gap_bytes aliasing_saves_bytes", "allocations", path,
                      "--at", moment, "--heap", "invisible")
    shows_facts(app, "Aliasing saves",
                dict(zip(("Unbound", "Largest gap", "Aliasing saves"), map(size, sizes))))


def test_allocations_lead_to_details_and_back(launch, cli, game):
    app = open_pane(launch, game, "allocations", ("Menu 1", 2))
    table = app.table("Allocations")
    shows_allocations(app, cli, game, "--at", "Menu 1", *LARGEST_FIRST)
    bar = app.point(table.cell(hex(UPLOADS), "Contents"), 0.6)
    normalised = app.pixel(bar)
    app.click("To Scale")
    wait_for(lambda: app.pixel(bar) != normalised)
    table.click_header("Fragmentation")
    shows_allocations(app, cli, game, "--at", "Menu 1", "--sort", "fragmentation_percent")

    table.click(hex(POOL))
    shows_pool(app, cli, game, "Menu 1")
    set_moment(app, "Menu 2", 5)
    shows_pool(app, cli, game, "Menu 2")
    eventually(lambda: app.table("Contents").column("Name", 3), ["shadow map", "bloom", "blur"])
    app.find("5 rows", "label")
    eventually(lambda: app.describe("Addresses against time"), "6 bindings")

    app.click(app.point(app.find("Resources in the allocation", "image"), 0.65, 0.2))
    shows_facts(app, "Commit type", {"Name": "bloom", "Size": "16.00 MiB", "Aliased": "Yes"})
    eventually(lambda: app.table("Overlaps").column("Name"), ["blur"])
    app.key("alt+Left")
    inspects(app, f"Allocation {POOL:#x}")
    app.key("F9")
    assert table.selected() == [hex(POOL)]
    toggle_filter(app,  "Invisible")
    shows_allocations(app, cli, game, "--at", "Menu 2", "--heap", "host")


def test_details_warn_and_their_history_moves_the_cursor(launch, cli, game):
    app = open_pane(launch, game, "resources")
    for id, name in (0, "shadow map"), (6, "stale"):
        app.table("Resources").click(name)
        details = cli.json("resource", game, id, "--at", "Menu 2")
        app.find(details["warning"], "label")
        shows_facts(app, "Commit type",
                    {"Name": name, "Address": details["address"], "Size": size(details["size_bytes"])})
        shows_rows(app, "History", ("Time", "Event"), [
            (f"{event['ticks'] / SECOND:.6f} s", event["event"].replace("_", " ").capitalize())
            for event in details["history"]])

    warning = app.find(re.compile("has been freed"))
    app.scroll_to_end("Inspector")
    app.table("History").click("Created", "Time")
    shows_moment(app, "Peak")
    app.gone(warning)
    set_moment(app, "Start", 0)
    app.find_text("This is how it is at 1.000000 s.")


@pytest.mark.sanitized
def test_the_views_and_the_inspector_follow_the_selection(launch, cli, game):
    app = open_pane(launch, game, "overview")
    eventually(lambda: figures(app.describe("Treemap")).get("Total"), "160.00 MiB")
    app.table("Resources").click("minimap")
    eventually(lambda: len(app.table("Members").rows()), 2)
    set_moment(app, "Menu 3", 8)
    eventually(lambda: len(app.table("Members").rows()), 3)
    set_moment(app, "Menu 2", 5)
    app.table("Resources").click("level mesh")
    eventually(lambda: app.table("History").column("Event")[-1:], ["Destroyed"])
    app.click("Show in Allocations")
    eventually(app.table("Allocations").selected, [hex(UPLOADS)])
    app.table("Allocations").click(hex(UPLOADS))
    eventually(lambda: app.table("Contents").column("Name")[-1:], ["level mesh"])
    set_moment(app, "Menu 3", 8)
    eventually(lambda: app.table("Contents").column("Name")[-1:], ["credits"])
    app.click("Compare")
    app.table("Changes").click("credits")
    eventually(lambda: app.table("Members").column("Size"), ["7.00 MiB"])
    go(app, "Leak Finder")
    assert not app.state("inspector")
    app.click("Switch")
    eventually(lambda: app.table("Changes").column("Name"), ["splash"])
