"""The panes in a small window with large text, and the charts in high contrast."""

from pathlib import Path

from desktop import eventually, wait_for
from graph import Graph
from panes import go, write_game
from script import BASE, MIB, SECOND

WIDEST_PANES = {"alt+2": ["Resource Overview", "Resource List", "Allocations"], "alt+3": ["Leak Finder"]}


def test_toolbars_wrap_rather_than_leave_a_small_window(launch, cli, script, trace):
    with (Path(cli.env["XDG_CONFIG_HOME"]) / "gtk-4.0" / "settings.ini").open("a") as settings:
        settings.write("gtk-font-name=DejaVu Sans 14\n")
    write_game(script)
    app = launch(trace())
    Graph(app)
    app.resize("trace.rmv", 1024, 600)
    for key, panes in WIDEST_PANES.items():
        app.key(key)
        for pane in panes:
            go(app, pane)
            last = app.find("Sizes" if pane == "Resource Overview" else "Table Menu")
            eventually(lambda: 900 < last.rect.x + last.rect.width <= 1024 and last.rect.y < 570, True)
            assert app.size("trace.rmv") == (1024, 600)


def test_high_contrast_darkens_what_is_faint(launch, script, trace):
    script.allocate(BASE, 64 * MIB).at(SECOND).present()
    for contrast, unbound in ("0", "DEDDDA"), ("1", "B0AFAC"):
        app = launch(trace(), ADW_DEBUG_HIGH_CONTRAST=contrast)
        graph = Graph(app)
        app.choose("Timeline mode", "Resource usage size")
        eventually(lambda: app.pixel(graph.point(0.6, 0.6)), unbound)
        app.quit()


MAIN_COLUMNS = {
    "overview": ("Breakdown", "Counted"), "resources": ("Resources", "Counted"),
    "allocations": ("Allocations", "Unbound"), "segments": ("Blocks", "Size"),
    "delta": ("Changed Groups", "Change in size"), "leaks": ("Resources", "Total size"),
    "growth": ("Groups", "Change in size"), "events": ("Events", "Arguments"), "frames": ("Frames", "Peak"),
}


def test_every_pane_shows_its_main_columns_in_a_small_window(launch, sample):
    app = launch(sample)
    Graph(app)
    app.resize("sample.rmv", 1024, 700)
    for pane, (table, column) in MAIN_COLUMNS.items():
        app.activate("pane", pane)

        def right_edge():
            cell = app.table(table).cell(0, column).rect
            return pane, cell.x + min(cell.width, 200)
        wait_for(right_edge, lambda seen: 150 < seen[1] <= 1024)
        assert app.size("sample.rmv") == (1024, 700)
