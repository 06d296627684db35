"""PyTorch snapshots and allocators' dumps in the window."""

import json

import pytest

import dumps
from desktop import eventually, wait_for
from graph import Graph
from panes import pick
from script import MIB
from torch_run import Device, snapshot, train, write


def list_panes(app):
    return [row.labels()[0] for row in app.find("Panes").children if row.showing]


@pytest.mark.sanitized
def test_a_snapshot_tells_its_leak_in_pytorchs_words_and_offers_its_devices(launch, tmp_path):
    small = Device(3)
    small.reserve(2 * MIB)
    app = launch(write(tmp_path / "train.pickle", snapshot(train(Device(), 12, leaks=True), small)))
    app.find_text("leaks 1.00 MiB a step")
    assert Graph(app).mode() == "Size by Family"
    app.key("alt+2")
    eventually(lambda: list_panes(app)[:4], ["Tensor Overview", "Tensor List", "Segments", "Call Stacks"])
    app.click("Device 0")
    pick(app, "Device 3")
    app.find("Device 3")
    app.key("alt+1")
    eventually(Graph(app).highest, "2.00 MiB")


def test_a_dump_opens_on_its_breakdown_and_compares_with_another(launch, tmp_path):
    for name, sky in ("before.json", 2 * MIB), ("after.json", 3 * MIB):
        (tmp_path / name).write_text(json.dumps(dumps.vma3(sky=sky)))
    app = launch(tmp_path / "before.json")
    wait_for(app.table("Breakdown").rows)
    assert app.state("pane") == "overview" and "Call Stacks" not in list_panes(app)
    app.activate("page", "compare")
    app.click("Compare with Another Trace…")
    app.choose_file("Compare with Another Trace", tmp_path / "after.json")
    eventually(lambda: app.table("Changed Groups").column("Change in size"), ["+1.00 MiB"])
