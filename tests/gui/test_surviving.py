"""Damaged files, text that means harm, and closing a window in the middle of its work."""

import errno
import os

import pytest

import costly
import files
from desktop import eventually, wait_for
from graph import Graph
from views import go, inspects, search
from script import BASE, GIB, MIB, SECOND

HARMFUL = '<b>_x</b>&amp;%s%n\n\x1b'
SHOWN = "<b>_x</b>&amp;%s%n\\n\\x1b"


def colours_along(app, graph, seconds):
    x, y = graph.at(seconds, down=0.7)
    return {app.pixel((x + step, y)) for step in range(0, 8, 2)}


def test_damage_has_a_banner_and_a_shade_and_keeps_edits_apart(launch, cli, script, trace):
    script.allocate(BASE, MIB).at(10 * SECOND).misc(4).stream().at(6 * SECOND).misc(4).raw(b"\x02")
    before = (path := trace()).read_bytes()
    app = launch(path)
    graph = Graph(app)
    app.find("This trace is damaged and was read in part. "
             "Events of stream 1 after 6.000000 s are lost: an event has an unknown type.")
    graph.at(0)
    app.hover((300, 2))
    wait_for(lambda: len(whole := colours_along(app, graph, 5.7)) == 1
             and not whole & colours_along(app, graph, 6.2))

    app.find("This trace is damaged, so snapshot edits are kept in your data folder")
    app.key("ctrl+d")
    eventually(lambda: cli.rows("name", "snapshot", "list", path), ["Snapshot 1"])
    assert path.read_bytes() == before


def test_names_are_shown_as_they_are(launch, script, trace):
    """GTK warns of the broken markup, and so ends the program, if any widget parses these."""
    script.system({"os": {"name": HARMFUL}}).overrides({"Components": [{"Structures": {"G": [
        {"SettingName": "Setting", "Description": "<a & b", "Current": 1, "UserOverride": 1}]}}]})
    script.saved(HARMFUL, SECOND).allocate(BASE, MIB).buffer(1).bind(1, BASE, MIB).name(1, HARMFUL + "<")
    app = launch(script.at(2 * SECOND).present().write(trace().with_name("<i>&_.rmv")))
    eventually(app.titles, ["<i>&_.rmv"])
    app.key("ctrl+i")
    app.find(SHOWN, "label")
    app.scroll_to_end("Inspector")
    app.table("Driver Experiments").click("Setting", count=2)
    app.find("<a & b", "label")

    app.table("Snapshots").click(SHOWN)
    app.key("Delete")
    assert SHOWN in app.find_text("eleted").name

    app.key("alt+2")
    go(app, "Resources")
    app.table("Resources").click(SHOWN + "<")
    inspects(app, SHOWN + "<")
    app.key("alt+4")
    app.table("Events").cell(SHOWN + "<")


def test_a_message_of_one_endless_word_shows_its_start(launch, tmp_path):
    app = launch(costly.write_recording(tmp_path / "long.rmv", costly.record(costly.WORDING, 3, 0, 1, 2),
                                        costly.record(costly.MESSAGE, 0, 1, 1)))
    Graph(app)
    app.key("alt+4")
    go(app, "Notices")
    app.table("Events").click(0)
    app.find("é" * 3000 + "…", "label")


@pytest.mark.sanitized
def test_closing_a_window_ends_its_load(launch, sample, tmp_path):
    def is_read():
        try:
            return os.write(writer, b"MINI") > 0
        except OSError as error:
            assert error.errno == errno.EPIPE
            return False

    os.mkfifo(pipe := tmp_path / "endless.rmv")
    app = launch(sample, pipe)
    app.find("Opening “endless.rmv”")
    writer = os.open(pipe, os.O_WRONLY)
    assert is_read()
    app.focus_window("endless.rmv")
    app.key("ctrl+w")
    eventually(is_read, False)
    os.close(writer)
    eventually(app.titles, ["sample.rmv"])
    Graph(app)


@pytest.mark.sanitized
def test_closing_a_window_in_a_long_search(launch, tmp_path):
    """Each of these events is a text that the search has to fold."""
    path = costly.write_events(tmp_path / "long.rmv", costly.name(7, "Größe".encode() * 20) * 200_000)
    app = launch(path)
    Graph(app)
    app.key("alt+4")
    app.table("Events").cell(0)
    with app.hurrying():
        search(app,  "nothing")
    # The field waits 150 ms for more typing before the search begins.
    app.xdotool("sleep", 0.2, "key", "ctrl+w")
    eventually(app.process.poll, 0)


def test_a_trace_that_is_truncated_stays_on_show(launch, sample):
    app = launch(sample)
    Graph(app)
    os.truncate(sample, 100)
    app.key("ctrl+d")
    app.find_text("The file has changed since it was opened")
    app.key("alt+4")
    app.table("Events").cell(0)
    assert sample.stat().st_size == 100


def test_the_window_outlives_a_load_that_runs_out_of_memory(launch, build_dir, tmp_path):
    """The file is one chunk of 6 GiB, which is a hole."""
    path = files.write_rdf(tmp_path / "vast.rmv", [costly.tokens(costly.TIMESTAMP)])
    with path.open("r+b") as file:
        file.seek(-16, os.SEEK_END)
        file.write((6 * GIB).to_bytes(8, "little"))
        file.truncate(7 * GIB)
    app = launch(f"--as={4 * GIB}", build_dir / "src" / "app" / "tidemark", path, program="prlimit")
    app.find("Cannot open “vast.rmv”: There is not enough memory")
    path.unlink()
    app.key("ctrl+n")
    app.click("Open Sample")
    Graph(app)
