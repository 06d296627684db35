"""PyTorch snapshots and allocators' dumps in the window."""

import json

import pytest

import dumps
from desktop import eventually, wait_for
from graph import Graph

from script import MIB
from torch_run import Device, Script, snapshot, train, write
from views import search

SWATCH_DISTANCE = 11
ACTIVATIONS = "813D9C"


@pytest.mark.sanitized
def test_a_snapshot_tells_its_leak_in_pytorchs_words_and_offers_its_devices(launch, tmp_path):
    small = Device(3)
    small.reserve(2 * MIB)
    app = launch(write(tmp_path / "train.pickle", snapshot(train(Device(), 12, leaks=True), small)))
    app.find_text("leaks 1.00 MiB a step")
    assert Graph(app).mode() == "Size by Role"
    app.key("alt+2")
    assert {"Tensors", "Segments", "Flame Graph"} <= set(app.windows()[0].labels())
    assert not {"Heap Overview", "Resources", "Allocations"} & set(app.windows()[0].labels())
    app.click("Device 0")
    app.pick("Device 3")
    app.find("Device 3")
    app.key("alt+1")
    eventually(Graph(app).highest, "2.00 MiB")


def test_ranks_open_in_one_window_at_the_peak_of_their_tensors(launch, tmp_path):
    usual, odd = Script().train(3), Script(unit=4 * MIB).train(3)
    odd.reserve(64 * MIB)
    app = launch(*(write(tmp_path / f"rank{rank}.pickle", snapshot(device))
                   for rank, device in enumerate([usual, odd, usual])))
    app.find_text("Device 1: Its peak is 120.00 MiB above")
    app.find_text("Reserved 160.00 MiB · Allocated 160.00 MiB")
    app.find("Activations · 80.00 MiB")
    assert len(app.windows()) == 1
    app.click("Device 1")
    app.pick("Device 2")
    app.find("Activations · 20.00 MiB")


def test_another_device_keeps_the_view_and_the_search(launch, tmp_path):
    app = launch(*(write(tmp_path / f"rank{rank}.pickle", snapshot(Script(unit=unit).train(3)))
                   for rank, unit in enumerate([2 * MIB, MIB])))
    Graph(app)
    app.activate("pane", "resources")
    search(app, "no such tensor")
    app.click("Device 0")
    app.pick("Device 1")
    app.find_text("Allocated 40.00 MiB")
    eventually(lambda: app.state("pane"), "resources")
    app.find_text("Nothing that is alive at this moment matches the search.")


def test_a_role_has_one_colour_in_every_file(launch, tmp_path):
    def read_colour(name, device):
        app = launch(write(tmp_path / name, snapshot(device)))
        x, y = app.point(app.find("Activations · 20.00 MiB", "label"), across=0)
        app.sync()
        colour = app.pixel((x - SWATCH_DISTANCE, y))
        app.quit()
        return colour

    with_earlier = Script()
    with_earlier.device.events.clear()
    assert read_colour("a.pickle", Script().train(3)) == ACTIVATIONS
    assert read_colour("b.pickle", with_earlier.train(3)) == ACTIVATIONS


def test_two_snapshots_are_compared_by_the_peaks_of_their_tensors(launch, tmp_path):
    for name, unit in ("before", MIB), ("after", 2 * MIB):
        device = Script(unit=unit).train(3)
        device.reserve(64 * MIB)
        write(tmp_path / f"{name}.pickle", snapshot(device))
    app = launch(tmp_path / "before.pickle")
    Graph(app)
    app.activate("page", "compare")
    app.click("Second Trace…")
    app.choose_file("Compare with Another Trace", tmp_path / "after.pickle")
    eventually(lambda: app.describe("Graphs of both traces"),
               "Base: before.pickle, peak 40.00 MiB\nDiff: after.pickle, peak 80.00 MiB")
    assert "By Heap and Usage" not in app.windows()[0].labels()


def test_the_axis_by_event_gives_a_wait_no_room(launch, tmp_path):
    device = Script().train(3)
    device.events[-1]["time_us"] += 100_000_000
    app = launch(write(tmp_path / "train.pickle", snapshot(device)))
    graph = Graph(app)
    app.find("Activations · 20.00 MiB")
    app.hover(graph.point(0.5))
    app.key("a")
    assert graph.width() < 1
    app.key("h")
    app.choose("Axis", "Time Axis")
    app.hover(graph.point(0.5))
    app.key("a")
    assert graph.width() > 10


def test_a_dump_offers_what_it_has_and_compares_with_another(launch, tmp_path):
    for name, sky in ("before.json", 2 * MIB), ("after.json", 3 * MIB):
        (tmp_path / name).write_text(json.dumps(dumps.vma3(sky=sky)))
    app = launch(tmp_path / "before.json")
    app.find("Summary", "tab")
    app.activate("pane", "overview")
    wait_for(app.table("Resources").rows)
    assert not {"Flame Graph", "Physical", "Events"} & set(app.windows()[0].labels())
    app.activate("page", "compare")
    app.click("Second Trace…")
    app.choose_file("Compare with Another Trace", tmp_path / "after.json")
    eventually(lambda: app.table("Changes").column("Change in size"), ["+1.00 MiB"])
