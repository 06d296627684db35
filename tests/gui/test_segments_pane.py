"""The Segments pane: its heaps, its figures, and stepping through its changes."""

import pytest

from desktop import eventually, wait_for
from graph import size
from views import go, shows_rows
from script import BASE, MIB, SECOND

FIGURES = {"Size": "size_bytes", "Allocated": "allocated_bytes", "Marked": "marked_bytes",
           "Free": "free_bytes", "Largest free": "largest_free_bytes",
           "Largest free or marked": "largest_free_or_marked_bytes"}


def open_segments(launch, path):
    app = launch(path)
    app.click("Snapshot")
    go(app, "Allocations", "Physical")
    wait_for(lambda: read_facts(app))
    return app


def read_facts(app):
    """Each value is described by its label."""
    grid = app.find("Commit limit", "label").parent
    return {label.description: label.name for label in grid.children if label.description}


def read_ticks(app):
    return int(read_facts(app)["Time"].split()[0].replace(",", ""))


def shows_time(app, seconds):
    eventually(lambda: read_facts(app)["Time"], f"{seconds:.6f} s")


@pytest.mark.parametrize("source", ["sample", "shared"])
def test_stepping_agrees_with_the_command_line(launch, cli, request, source):
    path = request.getfixturevalue(source)
    path = path / "traces" / "real" / "vulkan-2025.rmv" if source == "shared" else path
    app = open_segments(launch, path)
    app.click("Main Menu")
    app.pick("Time Unit")
    app.pick("Clock Ticks")
    wait_for(lambda: read_facts(app)["Time"].endswith("ticks"))
    heap, times = read_facts(app)["Segment"].split(":")[0].lower(), [read_ticks(app)]
    for press, control in (app.click, "Previous Event"), (app.key, "comma"), (app.key, "comma"), \
            (app.key, "period"), (app.click, "Next Event"):
        press(control)
        times.append(wait_for(lambda: read_ticks(app), lambda ticks: ticks != times[-1]))
        segment, shown = cli.json("segment", path, "--heap", heap, "--at", times[-1]), read_facts(app)
        assert {label: shown[label] for label in FIGURES} == {
            label: size(segment[key]) for label, key in FIGURES.items()}
        assert any(block["change"] for block in segment["blocks"])
    assert times[0] > times[1] > times[2] > times[3] and times[4:] == [times[2], times[1]]


def test_steps_pass_over_events_that_change_nothing(launch, script, trace):
    script.allocate(BASE, 8 * MIB, "invisible").at(SECOND).pages(BASE, 256 * MIB, 4 * MIB)
    script.at(2 * SECOND).pages(BASE, 256 * MIB, 4 * MIB).at(3 * SECOND).reference(BASE, evict=True)
    script.at(4 * SECOND).pages(BASE, 0, 4 * MIB, unmap=True).at(5 * SECOND).free(BASE)
    script.at(6 * SECOND).present()
    app = open_segments(launch, trace())
    assert read_facts(app)["Segment"].startswith("Invisible")
    for keys, seconds, change in (["period"], 1, "▲ Paged in"), (["period"] * 2, 4, "▼ Discarded"), \
            (["comma"], 3, "◆ Marked"), (["period"], 4, "▼ Discarded"):
        app.key(*keys)
        shows_time(app, seconds)
        eventually(app.table("Blocks").selected, [change])
    app.key("period")
    app.find_text("no later change")
    shows_time(app, 4)


def test_heaps_under_resizable_bar(launch, script, trace):
    script.segment("invisible", 256 * MIB, 0).allocate(BASE, 8 * MIB, "host").at(SECOND).present()
    app = open_segments(launch, trace())
    assert read_facts(app)["Segment"].startswith("Host")
    app.find_text("laid out end to end")
    shows_rows(app, "Blocks", ("State", "Size"), [("Allocated", "8.00 MiB"), ("Free", "15.99 GiB")])
    app.click(app.find("Segment", "combo box"))
    local = app.menu_item("Local")
    assert local.popover.labels() == ["Local", "Host", "Unspecified"]
    app.pick("Local")
    shows_rows(app, "Blocks", ("State", "Size"), [("Free", "256.00 MiB")])
