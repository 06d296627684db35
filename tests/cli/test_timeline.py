"""The timeline's buckets and its image."""

import subprocess
from xml.etree import ElementTree

import pytest

from script import BASE, GIB, MIB, PAGE, SECOND, Type

LOCAL, HOST, WARNING, WHITE = map(bytes.fromhex, ["1a5fb4", "e66100", "c01c28", "ffffff"])
WIDTH, HEIGHT = 600, 300


def test_buckets_split_the_range_with_both_ends(cli, script, trace):
    script.at(3200)
    assert cli.rows("from_ticks to_ticks", "timeline", trace(), "--from", 10, "--to", 19, "--buckets", 3) == [
        (10, 12), (13, 15), (16, 19)]
    assert cli.rows("from_ticks", "timeline", trace(), "--from", 5, "--to", 7) == [5, 6, 7]
    assert len(cli.json("timeline", trace())) == 100


def test_a_trace_without_duration_has_one_bucket(cli, script, trace):
    script.allocate(BASE, MIB)
    assert cli.rows("from_ticks to_ticks total", "timeline", trace()) == [(0, 0, MIB)]


def test_a_spike_300_hours_in_shows_at_every_zoom(cli, script, trace):
    spike = 300 * 3600 * SECOND
    script.at(spike).allocate(BASE, GIB).at(spike + 32).free(BASE).at(2 * spike)
    for options in (["--buckets", 1], ["--buckets", 997], ["--from", spike - 500, "--to", spike + 5000]):
        rows = cli.rows("at_ticks total", "timeline", trace(), *options)
        assert [row for row in rows if row[1]][0] == (spike, GIB)


def test_no_state_lies_between_events_of_one_time(cli, script, trace):
    script.at(32).allocate(BASE, GIB).free(BASE).at(64).allocate(BASE, MIB).at(96).free(BASE)
    script.at(128).allocate(BASE, MIB)
    assert cli.rows("at_ticks total", "timeline", trace(), "--buckets", 1) == [(64, MIB)]
    assert cli.json("info", trace())["peak_ticks"] == 64


def test_a_tie_goes_to_the_most_bound_bytes(cli, script, trace):
    script.allocate(BASE, MIB).at(32).buffer(1).bind(1, BASE, PAGE).at(64).destroy(1)
    assert cli.rows("at_ticks", "timeline", trace(), "--mode", "size", "--buckets", 1) == [32]


def test_a_hidden_series_keeps_its_aliased_bytes(cli, script, trace):
    script.allocate(BASE, MIB).buffer(1).bind(1, BASE, MIB).create(2, Type.EVENT).bind(2, BASE, PAGE)
    [values] = cli.rows("values", "timeline", trace(), "--mode", "size", "--hide", "event")
    assert "event" not in values and (values["buffer"], values["unbound"]) == (MIB - PAGE, 0)


@pytest.fixture
def draw(cli, script, trace, tmp_path):
    """Draws steady local memory, a spike of host memory after a quarter, and more of it from half way."""
    script.segment("local", 0, 8 * GIB).segment("invisible", 8 * GIB, GIB)
    script.allocate(BASE, GIB).at(SECOND).allocate(2 * BASE, 3 * GIB, "host").at(SECOND + 32).free(2 * BASE)
    script.at(2 * SECOND).allocate(2 * BASE, GIB, "host").at(4 * SECOND)

    def draw(name, *options, status=0):
        cli("timeline", trace(), "--image", tmp_path / name, "--width", WIDTH, "--height", HEIGHT, *options,
            status=status)
        return tmp_path / name
    return draw


def columns(image):
    """Each column's pixels, from the top."""
    data = subprocess.run(["convert", image, "-depth", "8", "rgb:-"], capture_output=True, check=True).stdout
    assert len(data) == WIDTH * HEIGHT * 3
    pixels = [data[at:at + 3] for at in range(0, len(data), 3)]
    return [pixels[x::WIDTH] for x in range(WIDTH)]


def test_the_image_stacks_series_to_scale_and_keeps_the_spike(draw):
    image = columns(draw("graph.png"))
    early, late = image[WIDTH * 4 // 10 + 7], image[WIDTH * 8 // 10 + 7]
    gibibyte = late.count(LOCAL)
    assert image[0][0] == WHITE and gibibyte > 30
    assert late.count(HOST) == pytest.approx(gibibyte, abs=4) and early.count(HOST) < gibibyte / 2
    assert late.index(HOST) < late.index(LOCAL)
    assert max(column.count(HOST) for column in image) > 2.5 * gibibyte


def test_the_image_shows_what_a_heap_asks_for_beyond_its_size(draw, script):
    x = WIDTH * 8 // 10 + 7
    within = columns(draw("within.png"))[x]
    script.segment("local", 0, GIB // 4)
    beyond = columns(draw("beyond.png"))[x]
    assert WARNING not in within
    assert beyond.count(WARNING) == pytest.approx(within.count(LOCAL) * 3 / 4, abs=4)


def test_hiding_a_series_rescales_the_image(draw):
    x = WIDTH * 8 // 10 + 7
    whole, part = columns(draw("whole.png"))[x], columns(draw("part.png", "--hide", "host", "--dark"))[x]
    assert part[0] != WHITE and HOST not in part[30:-30]
    assert part.count(bytes.fromhex("1c64c0")) > 3 * whole.count(LOCAL)


def test_the_svg_draws_the_series_as_shapes(draw):
    svg = ElementTree.parse(draw("graph.svg")).getroot()
    assert svg.get("viewBox") == f"0 0 {WIDTH} {HEIGHT}"
    styles = " ".join(f"{shape.get('style')} {shape.get('fill')}" for shape in svg.iter())
    assert "rgb(90.196078%," in styles and "rgb(10.196078%," in styles
    assert not svg.findall(".//{*}image")


def test_an_image_that_cannot_be_written(draw):
    assert not draw("missing/graph.png", status=3).parent.exists()
