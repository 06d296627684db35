"""From opening a trace to reading the delta of two moments."""

import shutil

import pytest
from pytest import approx

from desktop import eventually
from graph import Graph, size
from views import shows_sizes

MODES = {"size": "Resource usage size", "count": "Resource usage count", "heap": "Virtual memory heap"}


def change(value):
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
    assert [row[title] for title in ("Virtual", "Bound")] == [
        size(saved[f"{kind}_bytes"]) for kind in ("virtual", "bound")]
    return saved["name"]


def do_main_job(launch, cli, path):
    stored = path.read_bytes()
    app = launch(path)
    graph = Graph(app)
    if app.state("inspector"):
        app.key("F9")
    zoom_with_keys(app, graph)
    see_every_mode(app, graph, cli, path)
    assert path.read_bytes() == stored

    base, diff = (add_snapshot(app, graph, cli, path, across) for across in (0.075, 0.6))
    app.table("Snapshots").click(base, hold="ctrl")
    app.click("Compare Snapshots")
    app.click("By Heap and Usage")
    delta = cli.json("compare", path, "--base", base, "--diff", diff)["delta"]
    assert delta["resources"] != 0
    shows_sizes(app, "Memory",
                {kind.title(): delta[f"{kind}_bytes"] for kind in ("virtual", "bound", "unbound")},
                signed=True)
    assert app.table("By Usage").column("Count") == [change(row["count"]) for row in delta["usage"].values()]


@pytest.mark.sanitized
def test_on_the_sample(launch, cli, sample):
    do_main_job(launch, cli, sample)


@pytest.mark.parametrize("name", ["vulkan-2020-legacy.rmv", "vulkan-2025.rmv", "dx12-crash-2024.rgd"])
def test_on_a_real_capture(launch, cli, shared, tmp_path, name):
    do_main_job(launch, cli, shutil.copyfile(shared / "traces" / "real" / name, tmp_path / name))
