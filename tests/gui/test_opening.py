"""The ways into a trace, and what is said when there is none."""

import os
import subprocess
import sys
from pathlib import Path

from desktop import eventually, wait_for
from graph import Graph


def titles(app):
    return sorted(window.name for window in app.windows())


def test_the_sample_opens_as_a_copy_that_can_be_edited(launch, cli, build_dir):
    bundled = (build_dir / "data" / "sample.rmv").read_bytes()
    app = launch()
    app.click("Open Sample")
    Graph(app)
    app.key("ctrl+d")
    app.table("Snapshots").cell("Snapshot 1")
    assert "Snapshot 1" in cli.rows("name", "snapshot", "list", cli.data_dir / "tidemark" / "sample.rmv")
    assert (build_dir / "data" / "sample.rmv").read_bytes() == bundled
    app.key("ctrl+q")
    eventually(app.process.poll, 0)


def test_a_file_that_cannot_be_opened_is_named_with_the_cause(launch, sample, tmp_path):
    (tmp_path / "empty.rmv").touch()
    (tmp_path / "<b>&.rmv").write_text("Some notes, and no trace at all. " * 10)
    app = launch(tmp_path / "missing.rmv")
    app.find("Cannot open “missing.rmv”: No such file or directory")
    app.click("Open Another…")
    app.choose_file("Open Trace", tmp_path / "empty.rmv")
    app.find("Cannot open “empty.rmv”: The file is empty")
    app.click("Open")
    app.choose_file("Open Trace", tmp_path / "<b>&.rmv")
    app.find_text("Cannot open “<b>&.rmv”: It is not a memory trace")
    app.key("ctrl+o")
    app.choose_file("Open Trace", sample)
    Graph(app)
    eventually(lambda: titles(app), ["sample.rmv"])


def test_each_file_has_a_window_of_its_own(launch, sample, script, trace):
    script.present()
    app = launch(sample, trace(), sample)
    eventually(lambda: titles(app), ["sample.rmv", "trace.rmv"])
    app.focus_window("trace.rmv")
    app.key("ctrl+w")
    eventually(lambda: titles(app), ["sample.rmv"])


def test_loading_can_be_cancelled(launch, tmp_path):
    os.mkfifo(pipe := tmp_path / "endless.rmv")
    app = launch(pipe)
    app.find("Opening “endless.rmv”")
    app.find("Progress", "progress bar")
    app.click("Cancel")
    app.click("Open Sample")
    Graph(app)


def test_a_dropped_file_opens(launch, desktop, cli, sample):
    app = launch()
    target = app.point("Open Sample", down=3)
    env = {**cli.env, **desktop.env, "GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable", "GTK_A11Y": "none"}

    def drag_until_it_takes():
        # Nothing tells when the two programs have agreed on a drag, so each try is taken slowly.
        app.xdotool("mousemove", 100, 100, "mousedown", 1)
        for point in (130, 130), (160, 160), (400, 400), target:
            app.xdotool("mousemove", *point, "sleep", 0.1)
        app.xdotool("mouseup", 1, "sleep", 0.1)
        return titles(app) == ["sample.rmv"]

    with subprocess.Popen([sys.executable, Path(__file__).with_name("drag_source.py"), sample],
                          env=env) as source:
        try:
            app.focus_window("Drag source")
            wait_for(drag_until_it_takes)
            Graph(app)
        finally:
            source.terminate()


def test_a_trace_that_is_replaced_can_be_reloaded(launch, sample, script, trace):
    app = launch(sample)
    graph = Graph(app)
    script.at(20_000_000).present()
    trace().replace(sample)
    banner = app.find_text("The file has been replaced")
    app.click("Reload")
    app.gone(banner)
    eventually(graph.view, (0, 2))
