"""Drives the window with real input, and reads it through AT-SPI.

    app = launch(sample)
    app.table("Snapshots").click("Menu 2", button=RIGHT)
    app.pick("Open Snapshot")
    eventually(lambda: app.state("pane"), "heaps")

Each input waits until the program has handled it, finished the work and drawn the result: see App.sync().
What a timer or another process brings about needs eventually() or wait_for(). Finding a widget waits for it.
"""

import collections
import contextlib
import os
import re
import subprocess
import time

import dbus

from accessible import Accessible
from desktop import OLDEST_GTK, TIMEOUT, NotYet, eventually, wait_for

APP_ID = "org.tidemark.Tidemark"
APP_PATH = "/org/tidemark/Tidemark"
LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN, WHEEL_LEFT, WHEEL_RIGHT, BACK, FORWARD = range(1, 10)
# Around a window, when there is no compositor.
BORDER = 5
# The most that a popover has above its content.
POPOVER_PADDING = 8
# Further than this apart, two clicks are not a double click.
DOUBLE_CLICK_DISTANCE = 5
# Longer than GTK's default, so that a busy machine cannot split a double click in two.
DOUBLE_CLICK_MS = 1000


class App:
    """A running tidemark.

    A `target` is a widget's name, a widget, a function that finds one, or a point (x, y) of the screen.
    """

    def __init__(self, desktop, command, env, log, stdin):
        self._desktop, self._log = desktop, log
        self._found = {}
        self._clicks = collections.Counter()
        self._root = None
        self._n_syncs = 0
        self._last_click = 0
        self._syncs = True
        self._clients = contextlib.ExitStack()
        self.xdotool("mousemove", 300, 2)
        with log.open("w") as output:
            self.process = subprocess.Popen(command, env=env, stdin=stdin, stdout=output, stderr=output)

    # Reading

    def _find_root(self):
        bus = self._desktop.accessibility_bus
        for owner, path in bus.call("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root",
                                    "org.a11y.atspi.Accessible.GetChildren"):
            if bus.ask_daemon("GetConnectionUnixProcessID", owner) == self.process.pid:
                return Accessible(bus, owner, path)
        raise NotYet("the program is not on the accessibility bus")

    def windows(self):
        assert self.process.poll() is None, f"tidemark ended with status {self.process.returncode}"
        self._root = self._root or self._find_root()
        return self._root.children

    def titles(self):
        return sorted(window.name for window in self.windows())

    def topmost(self):
        """The title of the window in front."""
        return self.xdotool("search", "--onlyvisible", "--name", ".", "getwindowname", "%@").splitlines()[-1]

    def size(self, title):
        """The width and height of a window, without its border."""
        geometry = self.xdotool("getwindowgeometry", wait_for(lambda: self._find_surface(title)))
        return tuple(int(side) - 2 * BORDER for side in geometry.split()[-1].split("x"))

    def _search(self, name, role):
        with contextlib.suppress(KeyError, NotYet):
            if self._found[name, role].matches(name, role):
                return self._found[name, role]
        for window in self.windows():
            with contextlib.suppress(NotYet):
                self._found[name, role] = window.search(name, role)
                return self._found[name, role]
        raise NotYet(f"no {role or 'widget'} named {name!r}")

    def find(self, name, role=None):
        """Waits for a widget on show. A label's name is its text. `name` may be a compiled pattern."""
        return wait_for(lambda: self._search(name, role))

    def find_text(self, part):
        """Waits for a label that contains `part`."""
        return self.find(re.compile(re.escape(part)), "label")

    def gone(self, widget):
        """Waits until a widget is hidden or destroyed."""
        def is_gone():
            try:
                return not widget.showing
            except NotYet:
                return True
        wait_for(is_gone)

    def describe(self, name):
        """The figures of the canvas or bar chart with that name."""
        return self.find(name, "image").description

    def table(self, name):
        return Table(self, name)

    def state(self, action, window=1):
        """The state of a window's action, such as "pane"."""
        return self._desktop.session_bus.call(
            APP_ID, f"{APP_PATH}/window/{window}", "org.gtk.Actions.Describe", "s", action)[2][0]

    def activate(self, action, text):
        """Activates an action of the first window that takes a string."""
        self._desktop.session_bus.call(APP_ID, f"{APP_PATH}/window/1", "org.gtk.Actions.Activate", "sava{sv}",
                                       action, [text], {})
        self.sync()

    def clipboard(self):
        return self._desktop.run("xclip", "-o", "-selection", "clipboard")

    def screenshot(self, path):
        self._desktop.run("import", "-window", "root", path)

    def pixel(self, point):
        """The screen's colour there, as RRGGBB."""
        return self._desktop.run("import", "-window", "root", "-crop", "1x1+%d+%d" % point, "-depth", 8,
                                 "txt:-").rsplit("#", 1)[1][:6]

    def _origin(self, widget):
        popover = widget.popover if OLDEST_GTK else None
        if popover is None:
            return BORDER, BORDER
        rect = popover.rect
        surfaces = self.xdotool("search", "--onlyvisible", "--name", ".", "getwindowgeometry", "%@")
        for surface in re.findall(r"Position: (-?\d+),(-?\d+).*\n.*Geometry: (\d+)x(\d+)", surfaces):
            x, y, width, height = map(int, surface)
            if width == rect.width and 0 <= height - rect.height <= POPOVER_PADDING:
                return x - rect.x, y + height - rect.height - rect.y
        raise NotYet(f"no popover of {rect} among {surfaces}")

    def point(self, target, across=0.5, down=0.5):
        """The point of the screen at those shares of the target's width and height."""
        if isinstance(target, tuple):
            return target

        def locate():
            # Found anew each time, since a table replaces its cells when its rows change.
            widget = (target if isinstance(target, Accessible) else target() if callable(target)
                      else self._search(target, None))
            rect = widget.rect
            if rect.width <= 0 or rect != widget.rect:
                raise NotYet(f"the widget at {rect} has no size or is moving")
            x, y = self._origin(widget)
            return x + rect.x + int(rect.width * across), y + rect.y + int(rect.height * down)
        return wait_for(locate)

    def sync(self):
        """Waits for the program's own word that it is at rest. Until then a widget may still move, and a
        menu that is opening or closing may still hold the pointer."""
        def call(method, *args):
            return self._desktop.session_bus.call(APP_ID, APP_PATH, f"org.gtk.Actions.{method}", *args)

        def has_ended():
            return self.process.poll() is not None

        if not self._syncs:
            return
        self._n_syncs += 1
        number = dbus.UInt32(self._n_syncs)
        wait_for(lambda: has_ended() or not call("Activate", "sava{sv}", "sync", [number], {}))
        wait_for(lambda: has_ended() or call("Describe", "s", "sync")[2][0] == number, interval=0.005)

    @contextlib.contextmanager
    def hurrying(self):
        """Input in here does not wait for the program."""
        self._syncs = False
        try:
            yield
        finally:
            self._syncs = True

    # Input

    def xdotool(self, *words):
        return self._desktop.run("xdotool", *words)

    def copy(self, text):
        """Puts text on the clipboard. Unlike typing, this is reliable beyond ASCII.

        GTK leaks when another program owns the clipboard, so a `sanitized` test cannot use this.
        """
        owner = self._clients.enter_context(subprocess.Popen(
            ["xclip", "-quiet", "-selection", "clipboard"], env={**os.environ, **self._desktop.env},
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        self._clients.callback(owner.terminate)
        with owner.stdin:
            owner.stdin.write(text.encode())
        eventually(self.clipboard, text)

    def key(self, *keys):
        self.xdotool("key", *keys)
        self.sync()

    def type(self, text):
        self.xdotool("type", "--delay", 1, "--", text)
        self.sync()

    @contextlib.contextmanager
    def holding(self, key):
        """Keeps a key down, unless it is None."""
        if key:
            self.xdotool("keydown", key)
        try:
            yield
        finally:
            if key:
                self.xdotool("keyup", key)

    def hover(self, target):
        self.xdotool("mousemove", *self.point(target))

    def _approach(self, x, y):
        """Where the pointer has rested there may be a tooltip, which takes a click that comes before it has
        gone. The busier the machine, the longer the pointer rests."""
        self.hover((x, y))
        self.sync()

    def click(self, target, button=LEFT, count=1, hold=None):
        """Also turns the wheel. A named widget is clicked once it is sensitive."""
        if isinstance(target, str):
            target = self.find(target)
            wait_for(lambda: target.has("sensitive"))
        self.sync()
        x, y = self.point(target)
        # Each widget counts its own clicks, so one elsewhere in between does not prevent a double click.
        aside = self._clicks[x, y] % 2 * (DOUBLE_CLICK_DISTANCE + 1)
        self._clicks[x, y] += 1
        x, y = (x, y + aside) if isinstance(target, tuple) else (x + aside, y)
        if button == LEFT and count > 1:
            # GTK miscounts a double click that comes sooner after another click on the same widget.
            time.sleep(max(self._last_click + DOUBLE_CLICK_MS / 1000 + 0.1 - time.monotonic(), 0))
        self._approach(x, y)
        with self.holding(hold):
            # These act when they are pressed.
            if button in (WHEEL_UP, WHEEL_DOWN, RIGHT):
                self.xdotool("click", "--repeat", count, "--delay", 1, button)
            else:
                self.xdotool(*["mousedown", button, "mouseup", button] * (count - 1), "mousedown", button)
                self._release(button)
        self._last_click = time.monotonic()
        self.sync()

    def _release(self, button):
        """After a layout GTK asks the X server where the pointer is, and cancels a gesture if the button is
        up by then. So the button stays down until the program has caught up, as under a finger."""
        self.sync()
        self.xdotool("mouseup", button)

    def scroll_to_end(self, name):
        """Turns the wheel over the left edge of a panel, where no table takes it."""
        self.click(self.point(self.find(name, "group"), across=0.015), button=WHEEL_DOWN, count=30)

    def drag(self, start, end, button=LEFT, hold=None):
        (x0, y0), (x1, y1) = self.point(start), self.point(end)
        self._approach(x0, y0)
        with self.holding(hold):
            self.xdotool("mousedown", button, "mousemove", (x0 + x1) // 2, (y0 + y1) // 2,
                         "mousemove", x1, y1)
            self._release(button)
        self._last_click = time.monotonic()
        self.sync()

    def _find_in_popover(self, name, role):
        for window in self.windows():
            for widget in window.walk():
                if widget.popover and widget.matches(name, role):
                    return widget
        raise NotYet(f"no open menu has {name!r}")

    def menu_item(self, name, role=None):
        """Waits for an item of an open menu, drop-down list or other popover."""
        return wait_for(lambda: self._find_in_popover(name, role))

    def pick(self, name):
        """Clicks an item of the open menu or drop-down list, and waits for that to close or move on."""
        item = self.menu_item(name)
        wait_for(lambda: item.has("sensitive"))
        self.click(item)
        self.gone(item)
        self._leave_popover()

    def _leave_popover(self):
        """GTK 4.8 goes on giving the pointer to a closed popover that it lies over. A click there is lost if
        the pointer jumps to it, as no mouse does."""
        self.hover((300, 2))
        self.sync()

    def choose(self, drop_down, name):
        self.click(drop_down)
        self.pick(name)

    def close_popover(self, item):
        """Closes the popover that has that widget in it."""
        self._leave_popover()
        self.key("Escape")
        self.gone(item)

    def _find_surface(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", f"^{title}$").strip()

    def focus_window(self, title):
        surface = wait_for(lambda: self._find_surface(title))
        self.xdotool("windowraise", surface, "windowfocus", "--sync", surface)

    def resize(self, title, width, height):
        self.xdotool("windowsize", wait_for(lambda: self._find_surface(title)), width + 2 * BORDER,
                     height + 2 * BORDER)
        self.sync()

    def choose_file(self, title, path):
        """Answers the file chooser with that title, whether it opens or saves. It uses copy()."""
        self.focus_window(title)
        chooser = wait_for(lambda: self.windows()[-1], lambda window: window.name == title)
        # Typing would race with the field's completion.
        self.copy(str(path))
        self.key("ctrl+l", "ctrl+a", "ctrl+v")
        wait_for(lambda: str(path) in (field.text for field in chooser.walk() if field.role == "text box"))
        accept = wait_for(lambda: chooser.search(re.compile("^(Open|Save)$"), "button"))
        wait_for(lambda: accept.has("sensitive"))
        self.key("Return")
        eventually(lambda: self._find_surface(title), "")

    # The end

    def quit(self):
        """Asks the program to quit, unless it has, and checks that it ends well."""
        with contextlib.suppress(NotYet):
            self._desktop.session_bus.call(APP_ID, APP_PATH, "org.gtk.Actions.Activate", "sava{sv}",
                                           "quit", [], {})
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(TIMEOUT)
        self.process.kill()
        self._clients.close()
        assert self.process.wait() == 0, f"status {self.process.returncode}\n{self._log.read_text()}"
        eventually(lambda: self._desktop.session_bus.ask_daemon("NameHasOwner", APP_ID), False)


class Table:
    """A table on show. A `row` is a position, or the text of any of the row's cells.

    GTK has widgets for about 200 rows, and those scrolled out of view can be read but not clicked.
    """

    def __init__(self, app, name):
        self._app, self._name = app, name

    def _parts(self):
        header, body = self._app.find(self._name, "tree grid").children[:2]
        return header.children, body.children

    @staticmethod
    def _texts(row):
        return [cell.children[0].name.lstrip("▸▾  ") for cell in row.children if cell.children]

    @staticmethod
    def _title(header):
        return " ".join(header.labels())

    def headers(self):
        return wait_for(lambda: [self._title(header) for header in self._parts()[0]])

    def rows(self, limit=None):
        """The first rows, each as a dictionary from column title to text."""
        headers = self.headers()
        return wait_for(lambda: [dict(zip(headers, self._texts(row))) for row in self._parts()[1][:limit]],
                        lambda rows: True)

    def column(self, title, limit=None):
        return [row.get(title) for row in self.rows(limit)]

    def selected(self):
        """The first cell of each selected row."""
        return [self._texts(row)[0] for row in self._parts()[1] if row.has("selected")]

    def cell(self, row, column=None):
        """Waits for a cell, by default the row's first."""
        def search():
            headers = self.headers()
            if column and column not in headers:
                raise NotYet(f"no column {column!r} in {self._name}")
            for position, widget in enumerate(self._parts()[1]):
                if row == position if isinstance(row, int) else row in self._texts(widget):
                    cells = widget.children
                    if len(cells) != len(headers):
                        raise NotYet(f"row {row!r} has {len(cells)} cells for the columns {headers}")
                    return cells[headers.index(column) if column else 0]
            raise NotYet(f"no row {row!r} in {self._name}")
        return wait_for(search)

    def click(self, row, column=None, **options):
        """With the options of App.click()."""
        self._app.click(lambda: self.cell(row, column), **options)

    def click_header(self, title):
        self._app.click(self._parts()[0][self.headers().index(title)])
