"""Watching a trace while `tidemark-cli record` writes it, and the GPU's tracks."""

import subprocess

import pytest

from desktop import eventually, wait_for
from driver import WHEEL_UP
from graph import Graph, number
from lavapipe import lavapipe_env
from script import MIB
from views import group, inspects, search, shows_moment, status_bytes


@pytest.fixture
def record(cli, build_dir, tmp_path):
    def record(scene, *options):
        command = cli.command("record", *options, "--output", tmp_path / "run.rmv", "--",
                              build_dir / "tests" / "vulkan-scene", scene)
        started.append(subprocess.Popen(command, env={**cli.env, **lavapipe_env(build_dir)}, bufsize=0,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        started[0].stdout.readline()
        return started[0], tmp_path / "run.rmv"
    started = []
    yield record
    started[0].communicate()


@pytest.mark.sanitized
def test_mark_load_a_level_mark_and_compare_without_a_stop(launch, record, cli):
    program, path = record("on-request", "--stacks")
    app = launch(path)
    app.find_text("The trace grows")
    for count, virtual in enumerate(["2.00 MiB", "3.00 MiB"], 1):
        wait_for(lambda: cli.json("state", path)["virtual_bytes"] == (1 + count) << 20)
        app.key("ctrl+d")
        wait_for(lambda: app.table("Snapshots").column("Virtual")[count - 1:] == [virtual])
        program.stdin.write(b"\n")

    marks = app.table("Snapshots").column("Name")
    app.key("alt+3")
    shows_moment(app, marks[0], "Base moment")
    shows_moment(app, marks[1])
    app.activate("pane", "resources")
    group(app, "Family")
    search(app, "navmesh")
    table = app.table("Resources")
    eventually(lambda: table.column("Count"), ["2"])
    table.click(0)
    for count in range(3, 10):
        program.stdin.write(b"\n")
        eventually(lambda: table.column("Count"), [str(count)])
    assert len(table.selected()) == 1

    app.key("ctrl+f", "Escape", "alt+3", "ctrl+d")
    eventually(lambda: len(cli.json("snapshot", "list", path)), 3)
    app.key("alt+1")
    app.find_text("from load_level")
    follow = app.find("Follow")
    program.communicate()
    app.gone(follow)
    app.find_text("taken while recording cannot be edited")
    assert len(app.windows()) == 1 and len(app.table("Snapshots").rows()) == 3


def test_the_view_follows_the_end_until_it_is_moved(launch, record):
    program, path = record("on-request")
    app = launch(path)
    graph = Graph(app)
    app.find_text("The trace grows")
    end = graph.view()[1]
    wait_for(lambda: graph.view()[1] > end)
    app.hover(graph.point(0.5))
    app.key("a")
    held = wait_for(graph.view, lambda view: view[0] > 0)
    program.stdin.write(b"\n")
    app.key("ctrl+d")
    wait_for(app.table("Snapshots").rows)
    assert graph.view() == held
    app.key("h")
    end = wait_for(graph.view, lambda view: view[0] == 0)[1]
    wait_for(lambda: graph.view()[1] > end)


def test_totals_and_marks_follow_and_a_chosen_mark_stays(launch, record, cli):
    program, path = record("on-request")
    app = launch(path)
    app.find_text("Lists and findings reach to")
    program.stdin.write(b"\n")
    app.find_text("Virtual 3.00 MiB")
    app.key("ctrl+d")
    eventually(lambda: app.table("Snapshots").column("Virtual"), ["3.00 MiB"])
    app.table("Snapshots").click(0)
    program.stdin.write(b"\n")
    wait_for(lambda: cli.json("state", path)["virtual_bytes"] == 4 << 20)
    app.key("ctrl+d")
    eventually(lambda: app.table("Snapshots").column("Virtual"), ["3.00 MiB", "4.00 MiB"])
    assert len(app.table("Snapshots").selected()) == 1
    app.find_text("Virtual 3.00 MiB")


def test_a_log_that_is_scrolled_back_stays_there_while_it_grows(launch, record, cli):
    def grow(virtual):
        program.stdin.write(b"300\n")
        wait_for(lambda: cli.json("state", path)["virtual_bytes"] == virtual)
        app.find_text(f"{len(cli.json('events', path))} rows")

    program, path = record("on-request")
    app = launch(path)
    app.find_text("The trace grows")
    app.activate("pane", "events")
    table = app.table("Events")
    grow(3 * MIB)
    [former_end] = wait_for(table.selected)
    middle = app.point(app.find("Events", "tree grid"), across=0.6)
    app.click(middle, button=WHEEL_UP, count=5)
    grow(4 * MIB)
    app.click(middle)
    wait_for(table.selected, lambda times: number(times[0].split()[0]) <= number(former_end.split()[0]))


def test_a_recording_that_ends_with_nothing_says_so_and_shows_its_peak(launch, record):
    program, path = record("on-request")
    app = launch(path)
    app.find_text("The trace grows")
    program.communicate()
    app.find_text("The recording has ended")
    shows_moment(app, "Peak")
    app.find_text("Virtual 2.00 MiB")


def test_a_slice_its_row_and_its_attachment_lead_to_each_other(launch, record, cli):
    program, path = record("timed", "--gpu-times")
    program.communicate()
    heavy = [row for row in cli.json("frames", path, "--work") if row["name"] == "heavy"][2]
    app = launch(path)
    graph = Graph(app)
    x, _ = graph.at((heavy["gpu_from_ticks"] + heavy["gpu_to_ticks"]) / 2e7, down=0.2)
    app.click(graph.find_slice("heavy", x), count=2)
    eventually(lambda: app.state("pane"), "frames")
    frames = app.table("Frames")
    wait_for(frames.selected, lambda rows: "heavy" in str(rows))
    frames.click("canvas", count=2)
    inspects(app, "canvas")
    app.click("Show in Frames")
    wait_for(frames.selected, lambda rows: "512×512" in str(rows))
    assert ("512×512", "12") in [(row["Name"], row["Count"]) for row in app.table("GPU Times").rows()]


def test_views_that_were_left_keep_no_earlier_reading(launch, record, cli):
    def anonymous_bytes():
        return status_bytes(app, "RssAnon")

    def let_it_grow():
        count = cli.json("state", path)["allocations"]
        program.stdin.write(b"\n")
        wait_for(lambda: cli.json("state", path)["allocations"] > count)
        app.activate("pane", "heaps")
        app.find(f"{count + 1}", "label")

    program, path = record("on-request", "--stacks")
    program.stdin.write(b"300000\n")
    wait_for(lambda: cli.json("info", path)["events"] > 1_500_000)
    app = launch(path)
    app.find_text("The trace grows")
    let_it_grow()
    start = anonymous_bytes()
    for pane in "overview", "segments", "events", "frames", "stacks":
        app.activate("pane", pane)
        let_it_grow()
    # A reading takes about 100 MB.
    wait_for(anonymous_bytes, lambda now: now < start + 80 * MIB)
