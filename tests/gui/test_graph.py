"""Reading, filtering, zooming, panning and exporting the timeline."""

import subprocess
from xml.etree import ElementTree

import pytest
from pytest import approx

from desktop import eventually, wait_for
from driver import WHEEL_DOWN, WHEEL_LEFT, WHEEL_RIGHT, WHEEL_UP
from graph import Graph, number
from script import BASE, COLOR, DEPTH, GIB, MIB, SECOND, UNIT, Type
from views import search

LEGEND = ["Shader pipeline", "Internal", "Depth stencil", "Render target", "Texture", "Buffer", "Unbound"]
ZOOM_BUTTONS = ("Zoom to Selection", "Reset Zoom", "Zoom In", "Zoom Out")
LOCAL, INVISIBLE, HOST, WARNING = "1A5FB4", "7FB2EE", "E66100", "C01C28"


@pytest.fixture
def scene(script, trace):
    """Ten seconds: 128 MiB, 640 from 1 s, 704 from 4 s, and 960 from 6 to 6.5 s, too much for Local."""
    block = BASE + GIB
    script.saved("Mark", 2 * SECOND).allocate(BASE, 128 * MIB)
    script.at(SECOND).allocate(block, 512 * MIB, "invisible")
    script.image(1, COLOR).bind(1, block, 64 * MIB).image(2).bind(2, block, 160 * MIB)
    script.buffer(3).bind(3, block + 256 * MIB, 32 * MIB).image(4, DEPTH).bind(4, block + 300 * MIB, 16 * MIB)
    script.create(5, Type.PIPELINE).bind(5, block + 400 * MIB, 2 * MIB)
    script.create(6, Type.INTERNAL).bind(6, block + 420 * MIB, 4 * MIB)
    script.at(4 * SECOND).allocate(BASE + 2 * GIB, 64 * MIB, "host")
    script.at(6 * SECOND).allocate(BASE + 3 * GIB, 256 * MIB).at(13 * SECOND // 2).free(BASE + 3 * GIB)
    script.at(10 * SECOND).present()
    return trace()


def near(*times):
    """To a pixel or two of the whole scene."""
    return approx(times, abs=0.03)


def sensitive_buttons(app):
    return [name for name in ZOOM_BUTTONS if app.find(name).has("sensitive")]


def test_the_stack_and_its_figures_under_the_pointer(launch, scene):
    app = launch(scene)
    graph = Graph(app)
    # In heap order from the bottom, with what passes the size of Local in red.
    probes = (5, 0.82, LOCAL), (5, 0.56, INVISIBLE), (6.25, 0.63, WARNING), (6.25, 0.17, HOST)
    for time, down, color in probes:
        eventually(lambda: app.pixel(graph.at(time, down)), color)

    shown = graph.read(graph.at(5))
    assert (number(shown.pop("Pointer")),) == near(5)
    assert list(shown.items())[1:] == [("Invisible", "512.00 MiB"), ("Local", "128.00 MiB"),
                                       ("Host", "64.00 MiB"), ("Total", "704.00 MiB")]
    guide = graph.at(5, 0.3)
    assert app.pixel((guide[0] - 3, guide[1])) == "FFFFFF"
    wait_for(lambda: app.pixel(guide) != "FFFFFF")

    app.choose("Timeline mode", "Resource usage size")
    eventually(graph.mode, "Resource usage size")
    assert list(graph.read(graph.at(3)).items())[2:] == [
        ("Unbound", "426.00 MiB"), ("Texture", "96.00 MiB"), ("Render target", "64.00 MiB"),
        ("Buffer", "32.00 MiB"), ("The rest", "22.00 MiB"), ("Total", "640.00 MiB")]
    assert app.find("Legend").labels() == LEGEND
    assert "each byte counts once" in app.find("Texture", "button").description
    assert "GPU profile" in app.find("Internal", "button").description


def test_filtering_by_legend(launch, scene):
    app = launch(scene)
    graph = Graph(app)
    app.choose("Timeline mode", "Resource usage size")
    app.click("Unbound")
    eventually(graph.highest, "214.00 MiB")
    app.click("Render target")
    eventually(graph.highest, "150.00 MiB")
    assert graph.read(graph.at(3))["Texture"] == "96.00 MiB"

    for name in LEGEND:
        if name not in ("Unbound", "Render target", "Shader pipeline"):
            app.click(app.find(name, "button"))
    eventually(graph.highest, "2.00 MiB")
    # The axis has rescaled: 2 MiB fill the plot.
    eventually(lambda: app.pixel(graph.at(8, 0.3)), "DC8ADD")
    assert [name for name in LEGEND if app.find(name, "button").has("pressed")] == ["Shader pipeline"]

    app.choose("Timeline mode", "Resource usage count")
    eventually(graph.highest, "1")
    app.click("Buffer")
    eventually(graph.highest, "2")


def test_selecting_a_range_and_zooming(launch, scene):
    app = launch(scene)
    graph = Graph(app)
    assert sensitive_buttons(app) == ["Zoom In"]
    app.drag(graph.at(5), graph.at(3))
    label = app.find_text("+64.00 MiB in ")
    eventually(lambda: (number(label.name.split(" in ")[1]),), near(2))

    for zoom in (lambda: app.click("Zoom to Selection"), lambda: app.key("ctrl+z"),
                 lambda: graph.pick(graph.at(4.5), "Zoom to Selection")):
        zoom()
        eventually(graph.view, near(3, 5))
        assert sensitive_buttons(app) == ["Reset Zoom", "Zoom In", "Zoom Out"]
        app.click("Reset Zoom")
        eventually(graph.view, (0, 10))

    app.click(graph.at(8))
    eventually(lambda: sensitive_buttons(app), ["Zoom In"])
    app.click("Zoom In")
    eventually(graph.view, near(1.6, 9.6))
    app.click("Zoom Out")
    eventually(graph.view, near(0, 10))

    app.click(graph.at(8), button=WHEEL_UP, count=2, hold="ctrl")
    eventually(graph.view, near(8 - 8 / 1.3**2, 8 + 2 / 1.3**2))
    app.click(graph.at(8), button=WHEEL_DOWN, count=3, hold="ctrl")
    eventually(graph.view, (0, 10))

    app.key("p")
    wait_for(lambda: graph.width() < 2)
    assert (sum(graph.view()) / 2,) == near(6)


def test_panning(launch, scene):
    app = launch(scene)
    graph = Graph(app)
    app.drag(graph.at(4), graph.at(5))
    app.key("ctrl+z")
    eventually(graph.view, near(4, 5))

    def pans(action, share):
        start, end = graph.view()
        action()
        distance = share * (end - start)
        eventually(graph.view, approx((start + distance, end + distance), abs=0.005))

    for key, share in ("Right", 0.05), ("ctrl+Right", 1), ("Left", -0.05), ("ctrl+Left", -1):
        pans(lambda: app.key(key), share)
    pans(lambda: app.click(graph.point(0.5), button=WHEEL_RIGHT, count=2), 0.1)
    pans(lambda: app.click(graph.point(0.5), button=WHEEL_LEFT), -0.05)
    start = graph.view()[0]
    graph.read(graph.at(start + graph.width() * 0.7))
    pans(lambda: app.drag(graph.at(start + graph.width() * 0.7), graph.at(start + graph.width() * 0.2),
                          hold="space"), 0.5)

    scrollbar = app.find("Visible range")
    app.drag(app.point(scrollbar, sum(graph.view()) / 20), app.point(scrollbar, 0))
    eventually(lambda: graph.view()[0], 0)
    app.table("Snapshots").click("Mark")
    eventually(app.table("Snapshots").selected, ["Mark"])
    pans(lambda: app.key("Right"), 0.05)


def test_letters_typed_in_a_field_do_not_zoom(launch, scene):
    app = launch(scene)
    graph = Graph(app)
    search(app, "hzxaspa s")
    app.find_text("Nothing that ever lived")
    assert graph.view() == (0, 10)


def test_units_change_everywhere(launch, scene):
    app = launch(scene)
    graph, table = Graph(app), app.table("Snapshots")
    for end, mark in (("0:00:10.000000", "0:00:02.000000"), ("100000000 ticks", "20000000 ticks"),
                      ("10000.000 ms", "2000.000 ms"), ("10.000000 s", "2.000000 s")):
        app.key("ctrl+t")
        eventually(lambda: (graph.heading()[2], *table.column("Time")), (end, mark))
    app.click("Main Menu")
    app.pick("Size Unit")
    app.pick("Decimal (MB)")
    eventually(lambda: (graph.highest(), *table.column("Virtual")), ("1.01 GB", "671.09 MB"))


def test_single_events_300_hours_in(launch, cli, script, trace):
    late = 300 * 3600 * SECOND
    script.allocate(BASE, MIB).at(late).allocate(BASE + GIB, 2 * MIB)
    script.at(late + UNIT).allocate(BASE + 2 * GIB, 4 * MIB).at(late + 2 * UNIT).free(BASE + 2 * GIB)
    script.at(late + 3600 * SECOND).present()
    app = launch(path := trace())
    graph = Graph(app)
    assert graph.highest() == "7.00 MiB"
    app.key("ctrl+t", "ctrl+t", *"s" * 12, "p")
    eventually(lambda: (graph.width(), sum(graph.view()) / 2), (8 * UNIT, late + UNIT))
    assert sensitive_buttons(app) == ["Reset Zoom", "Zoom Out"]
    assert [graph.read(graph.at(late + UNIT * (step + 0.5)))["Total"] for step in range(-1, 3)] == [
        "1.00 MiB", "3.00 MiB", "7.00 MiB", "3.00 MiB"]
    graph.pick(graph.at(late + UNIT * 1.5), "Add Snapshot")
    eventually(lambda: cli.rows("virtual_bytes", "snapshot", "list", path), [7 * MIB])


def test_export_draws_what_is_in_view(launch, scene, tmp_path):
    def export(name):
        app.key("ctrl+e")
        app.choose_file("Export Graph as PNG or SVG", tmp_path / name)
        return tmp_path / name

    def colors(image):
        wait_for(image.exists)
        counts = subprocess.check_output(["convert", image, "-format", "%c", "histogram:info:"], text=True)
        return [color for color in (LOCAL, INVISIBLE, HOST, WARNING) if color in counts]

    app = launch(scene)
    graph = Graph(app)
    assert colors(export("whole.png")) == [LOCAL, INVISIBLE, HOST, WARNING]
    app.drag(graph.at(7), graph.at(9))
    app.key("ctrl+z")
    eventually(graph.view, near(7, 9))
    assert colors(export("part.png")) == [LOCAL, INVISIBLE, HOST]
    wait_for(export("part.svg").exists)
    assert ElementTree.parse(tmp_path / "part.svg").getroot().tag == "{http://www.w3.org/2000/svg}svg"
    refused = export("part.jpg")
    app.find_text("must end in .png or .svg")
    assert not refused.exists()
