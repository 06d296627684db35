"""A small game's trace, and what the tests of the views share."""

import re
from pathlib import Path

from desktop import eventually, wait_for
from driver import WHEEL_DOWN
from graph import figures, size
from script import BASE, COLOR, MIB, SECOND

POOL, UPLOADS, DOOMED = BASE, 2 * BASE, 3 * BASE
# A long menu scrolls, and what lies below this may be off the screen.
LOWEST_ITEM = 795


def write_game(script, shadow_map=64 * MIB):
    """Ten seconds, with the snapshots Menu 1, 2 and 3 at 2, 5 and 8 s.

    Each level leaks a minimap, and the shader cache grows once. The level mesh lives from 4 to 7 s, and
    the credits from 7 to 9 s. At 4 s, part of the shadow map is paged out and `stale` loses its allocation.
    """
    def buffer(id, name, address, length):
        script.buffer(id).bind(id, address, length).name(id, name)

    def image(id, name, offset, length, usage=0):
        script.image(id, usage).bind(id, POOL + offset * MIB, length).name(id, name)

    script.at(SECOND).allocate(POOL, 128 * MIB, "invisible").pages(POOL, 256 * MIB, 128 * MIB)
    script.allocate(UPLOADS, 32 * MIB, "host").pages(UPLOADS, 0, 32 * MIB).allocate(DOOMED, 8 * MIB)
    image(1, "shadow map", 0, shadow_map, COLOR)
    image(2, "bloom", 80, 16 * MIB, COLOR)
    image(3, "blur", 80, 12 * MIB, COLOR)
    image(4, "minimap", 100, 2 * MIB)
    buffer(5, "shader cache", UPLOADS, MIB)
    buffer(6, "splash", UPLOADS + MIB, 3 * MIB)
    buffer(7, "stale", DOOMED, 5 * MIB)
    script.at(2 * SECOND).snapshot("Menu 1")

    script.at(4 * SECOND).destroy(6).free(DOOMED).pages(POOL, 0, 4 * MIB)
    image(8, "minimap", 102, 2 * MIB)
    buffer(9, "shader cache", UPLOADS + 4 * MIB, 6 * MIB)
    buffer(10, "level mesh", UPLOADS + 10 * MIB, 20 * MIB)
    script.at(5 * SECOND).snapshot("Menu 2")

    script.at(7 * SECOND).destroy(10)
    image(11, "minimap", 104, 2 * MIB)
    buffer(12, "credits", UPLOADS + 10 * MIB, 7 * MIB)
    script.at(8 * SECOND).snapshot("Menu 3").at(9 * SECOND).destroy(12).at(10 * SECOND).present()
    return script


def go(app, *titles):
    """Clicks the button of a view, and then that of its mode."""
    for title in titles:
        app.click(app.find(title, "button"))


def set_moment(app, name, seconds, button="Moment"):
    app.choose(button, f"{name} · {seconds:.6f} s")
    shows_moment(app, name, button)


def read_moment(app, button="Moment"):
    return wait_for(lambda: next(widget.name for widget in app.find(button).walk() if widget.role == "label"))


def shows_moment(app, label, button="Moment"):
    eventually(lambda: read_moment(app, button), label)


def drag_moment(app, graph, start, end, button="Moment"):
    """Drags the selection's line between those seconds. Returns where it rests, for the command line."""
    app.drag(graph.at(start), graph.at(end))
    text = wait_for(lambda: read_moment(app, button),
                    lambda text: text[0].isdigit() and abs(float(text.split()[0]) - end) < 0.1)
    return text.replace(" ", "")


def toggle_filter(app, *choices):
    app.click(app.find(re.compile("^Filter(ed)?$"), "button"))
    for choice in choices:
        item = app.menu_item(choice)
        checked = item.has("checked")
        app.click(item)
        assert item.has("checked") != checked
    app.close_popover(item)


def group(app, *path):
    """Picks from the one menu that groups the Resources view."""
    app.click(app.find(re.compile("^(By |Ungrouped)"), "button"))
    for item in path:
        app.pick(item)


def scroll_to(app, title):
    """Turns the wheel unless that item of the open menu is on the screen, and returns whether it was."""
    x, y = app.point(app.menu_item(title))
    if y > LOWEST_ITEM:
        app.click((x, LOWEST_ITEM - 50), button=WHEEL_DOWN)
    return y <= LOWEST_ITEM


def show_columns(app, *titles):
    for title in titles:
        app.click("Table Menu")
        app.pick("Columns")
        wait_for(lambda: scroll_to(app, title))
        app.pick(title)
        wait_for(lambda: not app.find("Table Menu").has("checked"))


def search(app, text):
    """The field waits for more typing, so wait for the result before the next click."""
    app.key("ctrl+f", "BackSpace")
    app.type(text)
    eventually(lambda: app.find("Search text").text, text)


def inspects(app, title):
    """Waits for the inspector to show the thing with that title."""
    eventually(lambda: app.find("Inspector", "group").labels()[1:2], [title])


def shows_rows(app, table, titles, expected):
    """Each expected row is a tuple of the texts under those titles."""
    eventually(lambda: [tuple(map(row.get, titles)) for row in app.table(table).rows()], list(expected))


def shows_sizes(app, chart, expected, signed=False):
    """`expected` maps labels of the chart to bytes."""
    eventually(lambda: figures(app.describe(chart)),
               {label: size(count, signed) for label, count in expected.items()})


def shows_facts(app, anchor, expected):
    """The list that has the label `anchor` has those labels and values too."""
    def read():
        widget = app.find(anchor, "label")
        while widget.role != "list":
            widget = widget.parent
        texts = [label.name for label in widget.walk() if label.role == "label"]
        return {label: value for label, value in zip(texts[::2], texts[1::2]) if label in expected}
    eventually(read, expected)


def status_bytes(app, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{app.process.pid}/status").read_text())[1]) << 10
