"""What surrounds the pages: recent traces, the header bar, the way back, the dialogs, and the locale."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from desktop import eventually, wait_for
from driver import BACK, FORWARD, MIDDLE
from graph import Graph, figures
from views import go, group, write_game
from programs import ROOT
from script import BASE, MIB, SECOND

APP_SOURCES = ROOT / "src" / "app"


def recent(app):
    return [row.name for row in app.find("Recent Traces", "list").children]


def test_recent_traces_are_those_that_opened_and_still_exist(launch, sample, cli, tmp_path):
    odd = shutil.copyfile(sample, Path(cli.env["HOME"]) / "<b>&amp; %s.rmv")
    doomed = shutil.copyfile(sample, tmp_path / "doomed.rmv")
    (tmp_path / "notes.rmv").write_text("Some notes, and no trace at all. " * 10)
    for path in sample, doomed, odd:
        app = launch(path)
        Graph(app)
        app.quit()
    doomed.unlink()
    app = launch(tmp_path / "notes.rmv")
    app.find("Could Not Open the Trace")
    app.quit()

    app = launch()
    eventually(lambda: recent(app), [odd.name, "sample.rmv"])
    assert app.find(odd.name, "list item").labels() == [odd.name, "Home"]
    app.click("sample.rmv")
    Graph(app)
    assert app.titles() == ["sample.rmv"]

    app.key("ctrl+n")
    app.focus_window("Tidemark")
    eventually(lambda: recent(app), ["sample.rmv", odd.name])
    app.click("Remove “sample.rmv” From the List")
    eventually(lambda: recent(app), [odd.name])
    app.key("Return")
    eventually(app.titles, [odd.name, "sample.rmv"])
    assert sample.exists()


def test_nothing_is_noted_while_the_desktop_keeps_no_history(launch, sample, cli, script, trace):
    def visit(path):
        app = launch(path)
        Graph(app)
        app.quit()
        history = cli.data_dir / "recently-used.xbel"
        return history.exists() and path.name in history.read_text()

    assert visit(sample)
    with (Path(cli.env["XDG_CONFIG_HOME"]) / "gtk-4.0" / "settings.ini").open("a") as settings:
        settings.write("gtk-recent-files-enabled=0\n")
    script.present()
    assert not visit(trace())


@pytest.mark.sanitized
def test_back_and_forward_by_button_key_and_mouse(launch, script, trace):
    def is_at(pane, back, forward):
        eventually(lambda: (app.state("pane"), *(app.find(name, "button").has("sensitive")
                                                 for name in ("Back", "Forward"))), (pane, back, forward))

    def press(button, target):
        app.click(target, button=button)
        # After any button beyond the fifth, GTK 4.22 sends the next click to the widget that had that one.
        app.click(app.find("trace.rmv", "label"), button=MIDDLE)

    write_game(script)
    app = launch(trace())
    is_at("timeline", False, False)
    app.key("alt+2")
    go(app, "Resources")
    is_at("overview", True, False)
    # Over a table, which has a use of its own for other buttons.
    press(BACK, app.table("Resources").cell(0))
    is_at("heaps", True, True)
    app.click("Back")
    is_at("timeline", False, True)
    press(FORWARD, Graph(app).point(0.5))
    is_at("heaps", True, True)
    app.click("Forward")
    is_at("overview", True, False)
    for key, *place in (("alt+Left", "heaps", True, True), ("XF86Back", "timeline", False, True),
                        ("alt+Right", "heaps", True, True), ("XF86Forward", "overview", True, False),
                        ("alt+Left", "heaps", True, True), ("alt+4", "events", True, False)):
        app.key(key)
        is_at(*place)


@pytest.mark.parametrize("font", ["Sans 10", "Sans 16"])
def test_the_header_bar_and_the_welcome_page_fit_a_small_screen(launch, script, trace, cli, font):
    with (Path(cli.env["XDG_CONFIG_HOME"]) / "gtk-4.0" / "settings.ini").open("a") as settings:
        settings.write(f"gtk-font-name={font}\n")
    script.allocate(BASE, MIB).at(SECOND).free(2 * BASE).free(3 * BASE)
    title = "a capture with a name far longer than any header bar has room for.rmv"
    app = launch(trace(title))
    Graph(app)
    app.resize(title, 1024, 600)
    eventually(lambda: app.windows()[0].children[0].rect[2:], (1024, 600))

    parts = [("Open", "button"), ("Back", "button"), ("Forward", "button"), (title, "label"),
             (re.compile("2 Warnings"), "button"), ("Main Menu", None), ("Close", "button")]
    tabs = [(page, "tab") for page in ("Timeline", "Snapshot", "Compare", "Events")]
    # Whether the tabs fit into the header bar with a small font depends on the version of libadwaita.
    has_tabs_below = app.find(*tabs[0]).rect.y > 300
    assert has_tabs_below or font == "Sans 10"
    for row in [parts, tabs] if has_tabs_below else [parts[:4] + tabs + parts[4:]]:
        rects = [app.find(*part).rect for part in row]
        edges = [edge for rect in rects for edge in (rect.x, rect.x + rect.width)]
        assert edges == sorted(edges) and edges[-1] <= 1024
    app.click(app.find("Events", "tab"))
    eventually(lambda: app.state("pane"), "events")
    app.click("Main Menu")
    assert app.point(app.menu_item("About Tidemark"), down=1)[1] <= 600

    app.pick("New Window")
    app.find("Recent Traces", "list")
    app.resize("Tidemark", 1024, 600)
    eventually(lambda: app.windows()[1].children[0].rect[2:], (1024, 600))


@pytest.mark.sanitized
def test_the_shortcuts_window_and_about(launch, cli):
    app = launch()
    app.find("Open Sample")
    app.key("ctrl+question")
    app.focus_window("Keyboard Shortcuts")
    app.find(re.compile("Open a Trace"))
    width, height = app.size("Keyboard Shortcuts")
    assert width <= 1024 and height <= 600
    app.key("Escape")
    eventually(app.titles, ["Tidemark"])

    app.focus_window("Tidemark")
    app.click("Main Menu")
    app.pick("About Tidemark")
    app.find(cli("--version").stdout.split()[1])
    app.find("The Tidemark authors")


def test_the_shortcuts_window_has_every_key_that_has_an_action():
    window = ElementTree.parse(APP_SOURCES / "shell" / "tdm-shortcuts-window.ui")
    listed = {key for element in window.iter("property")
              if element.get("name") == "accelerator" for key in element.text.split()}
    shortcut = re.compile(r'trigger = "([^"|]+)[^"]*",\s+.action = "(?:app|win|table)\.')
    bound = {key for source in APP_SOURCES.rglob("*.c") for key in shortcut.findall(source.read_text())}
    assert {"a", "<Control>q", "<Alt>Left"} <= bound
    assert bound - listed == set()


def test_numbers_follow_the_locale_but_csv_and_json_do_not(launch, cli, script, trace, german_numbers):
    script.allocate(BASE, 64 * MIB).buffer(1).bind(1, BASE, 3 * MIB // 2)
    script.buffer(2).bind(2, BASE + 2 * MIB, MIB)
    script.at(1234 * SECOND + SECOND // 2).present()
    path = trace()
    app = launch(path, **german_numbers)
    assert Graph(app).heading()[2:] == ("1.234,500000 s", "64,00 MiB")

    app.key("alt+2")
    go(app, "Resources", "List")
    group(app, "None")
    resources = app.table("Resources")
    eventually(lambda: sorted(resources.column("Size")), ["1,00 MiB", "1,50 MiB"])
    resources.click("1,50 MiB", "Size")
    app.key("ctrl+shift+c")
    wait_for(app.clipboard, lambda text: f",{3 * MIB // 2}," in text)

    go(app, "Treemap")
    app.click(app.find("Filter", "button"))
    app.click(app.menu_item("Smallest size", "text box"))
    app.type("1,25 MiB")
    eventually(lambda: figures(app.describe("Treemap")).get("Buffer (vertex)"), "1,50 MiB")

    for form in "--json", "--csv":
        assert cli("info", path, form, env=german_numbers).stdout == cli("info", path, form).stdout
    assert "256,00 MiB" in cli("info", path, env=german_numbers).stdout
