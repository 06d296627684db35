"""The preferences window, and what is remembered from one start to the next."""

import configparser
from pathlib import Path

import pytest

from desktop import eventually, wait_for
from graph import Graph
from script import BASE, MIB, SECOND

LOCAL, LOCAL_IN_DARK = "1A5FB4", "1C64C0"
GROUP = "org/tidemark/Tidemark"


@pytest.fixture
def start(launch, script, trace):
    """A function that opens ten seconds of one local allocation, with settings that last."""
    script.allocate(BASE, 128 * MIB).at(10 * SECOND).present()
    path = trace()
    return lambda *others: launch(path, *others, GSETTINGS_BACKEND="keyfile")


@pytest.fixture
def keyfile(cli):
    path = Path(cli.env["XDG_CONFIG_HOME"]) / "glib-2.0" / "settings" / "keyfile"
    path.parent.mkdir(parents=True)
    return path


def stored(keyfile):
    parser = configparser.ConfigParser()
    parser.read(keyfile)
    return dict(parser[GROUP])


def open_preferences(app):
    app.key("ctrl+comma")
    app.focus_window("Preferences")


def close_preferences(app):
    app.focus_window("Preferences")
    app.key("Escape")
    eventually(app.titles, ["trace.rmv"])
    app.focus_window("trace.rmv")


def fill(app):
    """The colour of the allocation in the graph, beside where the dialogs appear."""
    return app.pixel(Graph(app).point(0.9, 0.7))


@pytest.mark.sanitized
def test_units_apply_at_once_and_are_remembered(start, keyfile):
    app = start()
    graph = Graph(app)
    assert graph.heading()[2:] == ("10.000000 s", "128.00 MiB")
    open_preferences(app)
    app.choose("Time Unit", "Milliseconds")
    app.choose("Size Unit", "Decimal (MB)")
    eventually(lambda: graph.heading()[2:], ("10000.000 ms", "134.22 MB"))
    close_preferences(app)
    app.quit()
    assert stored(keyfile).items() >= {"settings-version": "2", "time-unit": "'ms'",
                                       "size-unit": "'decimal'"}.items()

    app = start()
    assert Graph(app).heading()[2:] == ("10000.000 ms", "134.22 MB")
    open_preferences(app)
    assert "Decimal (MB)" in app.find("Size Unit", "combo box").labels()


def test_a_unit_chosen_by_key_is_every_windows_and_the_next_starts(start, sample):
    app = start(sample)
    eventually(app.titles, ["sample.rmv", "trace.rmv"])
    eventually(lambda: [app.state("time-unit", window) for window in (1, 2)], ["s", "s"])
    app.focus_window("sample.rmv")
    app.key("ctrl+t")
    eventually(lambda: [app.state("time-unit", window) for window in (1, 2)], ["clock", "clock"])
    app.quit()
    assert Graph(start()).heading()[2] == "0:00:10.000000"


def test_the_colour_scheme(start):
    app = start()
    eventually(lambda: fill(app), LOCAL)
    open_preferences(app)
    app.choose("Colour Scheme", "Dark")
    eventually(lambda: fill(app), LOCAL_IN_DARK)
    app.quit()

    app = start()
    eventually(lambda: fill(app), LOCAL_IN_DARK)
    open_preferences(app)
    app.choose("Colour Scheme", "Follow System")
    eventually(lambda: fill(app), LOCAL)


def test_a_series_colour_is_chosen_remembered_and_reset(start, keyfile):
    app = start()
    Graph(app)
    open_preferences(app)
    app.click(app.find("Colour of Local", "button"))
    app.focus_window("Colour of Local")
    chooser = wait_for(lambda: app.windows()[-1], lambda window: window.name == "Colour of Local")
    app.click(wait_for(lambda: chooser.search("Green")))
    app.click(chooser.search("Select", "button"))
    eventually(lambda: fill(app), "33D17A")
    app.quit()
    assert stored(keyfile)["series-colors"] == "{'local': '#33d17a'}"

    app = start()
    eventually(lambda: fill(app), "33D17A")
    open_preferences(app)
    reset = app.find("Reset the Colour of Local")
    app.click(reset)
    eventually(lambda: fill(app), LOCAL)
    app.gone(reset)


def test_the_windows_size_is_remembered(start):
    app = start()
    assert app.size("trace.rmv") != (1100, 640)
    for size, key in ((1100, 640), "ctrl+w"), ((1050, 700), "ctrl+q"):
        app.resize("trace.rmv", *size)
        eventually(lambda: app.windows()[0].children[0].rect[2:], size)
        app.key(key)
        eventually(app.process.poll, 0)
        app.quit()
        app = start()
        eventually(lambda: app.size("trace.rmv"), size)


def test_the_one_budget_of_version_1_goes_to_one_program(start, launch, keyfile, sample):
    keyfile.write_text(f"[{GROUP}]\nsettings-version=1\nbudget=uint64 {100 * MIB}\n")
    for _ in range(2):
        app = start()
        app.find_text("28.00 MiB over the budget of 100.00 MiB")
        app.quit()
    app = launch(sample, GSETTINGS_BACKEND="keyfile")
    app.find_text("The peak is")
    assert not any("budget of" in label for label in app.windows()[0].labels())


def test_settings_of_a_newer_version_or_out_of_range_do_no_harm(start, keyfile):
    keyfile.write_text(f"[{GROUP}]\nsettings-version=7\ntime-unit='fortnights'\nwindow-size=(-5, 700)\n"
                       "series-colors={'local': 'no colour', 'a later series': '#ff0000'}\n")
    app = start()
    assert Graph(app).heading()[2] == "10.000000 s"
    eventually(lambda: fill(app), LOCAL)
    assert app.size("trace.rmv")[0] > 1200
    app.quit()
    assert stored(keyfile)["settings-version"] == "7"
    assert "a later series" in stored(keyfile)["series-colors"]
