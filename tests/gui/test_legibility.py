"""The views in a small window with large text, and the charts in high contrast."""

from pathlib import Path

from desktop import eventually
from graph import Graph
from views import inspects, write_game
from script import BASE, MIB, SECOND


def test_toolbars_wrap_rather_than_leave_a_small_window(launch, cli, script, trace):
    with (Path(cli.env["XDG_CONFIG_HOME"]) / "gtk-4.0" / "settings.ini").open("a") as settings:
        settings.write("gtk-font-name=DejaVu Sans 14\n")
    write_game(script)
    app = launch(trace())
    Graph(app)
    app.resize("trace.rmv", 1024, 600)
    for pane in MAIN_COLUMNS:
        app.activate("pane", pane)
        last = app.find("Table Menu").rect
        assert last.x + last.width <= 1024 and last.y + last.height <= 600, pane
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
    "overview": ("Resources", "Counted"), "resources": ("Resources", "Counted"),
    "allocations": ("Allocations", "Size"), "segments": ("Blocks", "Size"),
    "delta": ("Changes", "Change in size"), "leaks": ("Changes", "Total size"),
    "growth": ("Changes", "Change in size"), "events": ("Events", "Type"), "frames": ("Frames", "Name"),
}


def test_a_narrow_window_drops_columns_whole_and_lays_the_inspector_over_the_view(launch, sample):
    app = launch(sample)
    Graph(app)
    app.resize("sample.rmv", 590, 700)
    assert app.find("Snapshot", "tab").rect.y > 600
    for pane, (name, main_column) in MAIN_COLUMNS.items():
        app.activate("pane", pane)
        table = app.table(name)
        last = table.cell(0, table.headers()[-1]).rect
        assert main_column in table.headers() and last.x + last.width <= 590, pane
        assert app.size("sample.rmv") == (590, 700)
    app.activate("pane", "resources")
    width = app.find("Resources", "tree grid").rect.width
    app.table("Resources").click("minimap")
    inspects(app, "minimap")
    assert app.find("Resources", "tree grid").rect.width == width
