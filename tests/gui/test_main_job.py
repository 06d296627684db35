"""From opening a trace to reading the delta of two moments."""

import shutil

import pytest
from pytest import approx

from desktop import eventually
from graph import Graph, figures, size

MODES = {"size": "Resource usage size", "count": "Resource usage count", "heap": "Virtual memory heap"}
DELTA_CHARTS = {
    "Bound by heap": ("heaps", "bound_bytes"), "Unbound by heap": ("heaps", "unbound_bytes"),
    "Allocations by heap": ("heaps", "allocations"), "Resources by heap": ("heaps", "resources"),
    "Bytes by usage": ("usage", "bytes"), "Resources by usage": ("usage", "count"),
}


def change(key, value):
    if key.endswith("bytes"):
        return size(value, signed=True)
    return f"{value:+}".replace("-", "−") if value else "0"


def see_every_mode(app, graph, cli, path):
    assert graph.mode() == MODES["heap"]
    for mode, label in MODES.items():
        highest = max(cli.rows("total", "timeline", path, "--mode", mode))
        app.choose("Timeline mode", label)
        eventually(lambda: (graph.mode(), graph.highest()),
                   (label, str(highest) if mode == "count" else size(highest)))


def zoom_with_keys(app, graph):
    whole = graph.width()
    for key, steps in ("a", 1), ("s", 11), ("z", 10), ("a", 11), ("x", 1), ("h", 0):
        app.key(key)
        eventually(graph.width, approx(whole / 1.25**steps, rel=1e-3))


def add_snapshot(app, graph, cli, path, across):
    before = cli.json("snapshot", "list", path)
    graph.pick(graph.point(across), "Add Snapshot")
    eventually(lambda: len(app.table("Snapshots").rows()), len(before) + 1)
    saved, = (row for row in cli.json("snapshot", "list", path) if row not in before)
    eventually(app.table("Snapshots").selected, [saved["name"]])
    row, = (row for row in app.table("Snapshots").rows() if row["Name"] == saved["name"])
    assert [row[title] for title in ("Allocations", "Virtual", "Bound", "Unbound")] == [
        str(saved["allocations"]),
        *(size(saved[f"{kind}_bytes"]) for kind in ("virtual", "bound", "unbound"))]
    return saved["name"]


def do_main_job(launch, cli, path):
    stored = path.read_bytes()
    app = launch(path)
    graph = Graph(app)
    zoom_with_keys(app, graph)
    see_every_mode(app, graph, cli, path)
    assert path.read_bytes() == stored

    base, diff = (add_snapshot(app, graph, cli, path, across) for across in (0.075, 0.6))
    app.table("Snapshots").click(base, hold="ctrl")
    app.click("Compare Snapshots")
    app.click("More Charts")
    delta = cli.json("compare", path, "--base", base, "--diff", diff)["delta"]
    assert delta["resources"] != 0
    for chart, (group, key) in DELTA_CHARTS.items():
        eventually(lambda: list(figures(app.describe(chart)).values()),
                   [change(key, row[key]) for row in delta[group].values()])


@pytest.mark.sanitized
def test_on_the_sample(launch, cli, sample):
    do_main_job(launch, cli, sample)


@pytest.mark.parametrize("name", ["vulkan-2020-legacy.rmv", "vulkan-2025.rmv", "dx12-crash-2024.rgd"])
def test_on_a_real_capture(launch, cli, shared, tmp_path, name):
    do_main_job(launch, cli, shutil.copyfile(shared / "traces" / "real" / name, tmp_path / name))
