"""The ways into a trace, and what is said when there is none."""

import os
import subprocess
import sys
from pathlib import Path

from desktop import TIMEOUT, eventually, wait_for
from graph import Graph
from script import SECOND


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
    eventually(app.titles, ["sample.rmv"])


def test_each_file_has_a_window_of_its_own(launch, sample, script, trace):
    script.present()
    app = launch(sample, trace(), sample)
    eventually(app.titles, ["sample.rmv", "trace.rmv"])
    app.focus_window("trace.rmv")
    app.key("ctrl+w")
    eventually(app.titles, ["sample.rmv"])


def test_a_second_start_adds_a_window_or_raises_one(launch, app_env, sample, script, trace, tmp_path):
    def start_again(path):
        subprocess.run([app.process.args[0], path], env=app_env, check=True, timeout=TIMEOUT)

    script.present()
    other = trace()
    (link := tmp_path / "link.rmv").symlink_to(sample)
    app = launch(sample)
    Graph(app)
    for path, title in zip((other, sample, other, link), ["trace.rmv", "sample.rmv"] * 2):
        start_again(path)
        eventually(app.topmost, title)
        assert app.titles() == ["sample.rmv", "trace.rmv"]


def test_a_trace_can_come_through_standard_input(launch, sample, cli):
    with subprocess.Popen(["cat", sample], stdout=subprocess.PIPE) as cat:
        app = launch("-", stdin=cat.stdout)
        app.table("Snapshots").cell("Menu 2")
    app.key("ctrl+q")
    eventually(app.process.poll, 0)
    assert "stdin" not in (cli.data_dir / "recently-used.xbel").read_text()


def test_loading_can_be_cancelled(launch, tmp_path):
    os.mkfifo(pipe := tmp_path / "endless.rmv")
    app = launch(pipe)
    app.find("Opening “endless.rmv”")
    app.find("Progress", "progress bar")
    with app.hurrying():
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
        return app.titles() == ["sample.rmv"]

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


def test_a_trace_that_is_cut_short_can_be_reloaded(launch, script, trace):
    script.container("legacy")
    script.at(SECOND).present().at(2 * SECOND).present()
    path = trace()
    app = launch(path)
    graph = Graph(app)
    os.truncate(path, path.stat().st_size - 1)
    banner = app.find_text("The file has been replaced, cut short")
    assert graph.view() == (0, 2)
    app.key("ctrl+r")
    app.gone(banner)
    app.find_text("This trace is damaged")


def test_saved_snapshots_do_not_ask_for_a_reload(launch, cli, script, trace, container):
    script.at(SECOND).present()
    path = trace()
    app = launch(path)
    Graph(app)
    app.key("ctrl+d")
    app.table("Snapshots").cell("Snapshot 1")
    # When this one shows, the window has looked at the file again after both saves.
    cli("snapshot", "add", path, "--name", "Elsewhere", "--at", "end")
    app.table("Snapshots").cell("Elsewhere")
    assert not [text for text in app.windows()[0].labels() if "The file has been" in text]
