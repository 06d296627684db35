"""Seeded random input for the window: keys held down, clicks, drags, pages, resizing and reloading."""

import random
import time

from driver import BACK, FORWARD, LEFT, MIDDLE, RIGHT, WHEEL_DOWN, WHEEL_UP

KEYS = """a s z x h p ctrl+z ctrl+t ctrl+d ctrl+l ctrl+f ctrl+i ctrl+a ctrl+c ctrl+shift+c F2 F9 Delete Return
    Escape Menu Tab shift+Tab space Up Down Left Right Home End Prior Next shift+Down alt+Left alt+Right alt+1
    alt+2 alt+3 alt+4""".split()
PANES = """timeline heaps overview resources allocations segments stacks details evidence delta leaks growth
    stack-delta logs events calls frames address notices""".split()
WORDS = ["a", "level", "0x1", "peak", "1.5s", "<b>&", "50%"]
# The header bar's right end holds the button that closes the window.
HEADER_HEIGHT, CLOSE_WIDTH = 56, 60


class Monkey:
    def __init__(self, app, title, seed):
        self._app, self._title, self._random = app, title, random.Random(seed)
        self._resize()
        self._window = app.xdotool("search", "--onlyvisible", "--name", f"^{title}$").strip()

    def _point(self):
        x, y = (self._random.randrange(12, side - 12) for side in self._size)
        return (min(x, self._size[0] - CLOSE_WIDTH) if y < HEADER_HEIGHT else x), y

    def _press(self):
        self._app.key(self._random.choice(KEYS))

    def _hold(self):
        """The X server of the tests repeats no keys itself."""
        self._app.key("--repeat", self._random.randint(3, 15), "--repeat-delay", 30,
                      self._random.choice(KEYS))

    def _type(self):
        self._app.type(self._random.choice(WORDS))

    def _click(self):
        button = self._random.choice([LEFT] * 8 + [RIGHT, RIGHT, MIDDLE, WHEEL_UP, WHEEL_DOWN, BACK, FORWARD])
        with self._app.holding(self._random.choice([None] * 6 + ["ctrl", "shift"])):
            self._app.xdotool("mousemove", *self._point(), "click", "--repeat",
                              self._random.choice([1, 1, 2]),
                              "--delay", 20, button)

    def _drag(self):
        x, y = self._point()
        self._app.drag((x, max(y, HEADER_HEIGHT)), self._point())

    def _go(self):
        self._app.activate("pane", self._random.choice(PANES))

    def _resize(self):
        self._size = self._random.randint(560, 1270), self._random.randint(600, 790)
        self._app.resize(self._title, *self._size)

    def _reload(self):
        self._app.key("ctrl+r")

    def _close_dialogs(self):
        """So that the monkey never fills in a file chooser, or starts a program."""
        for window in self._app.xdotool("search", "--onlyvisible", "--name", ".").split():
            # A popover is named after the program.
            if window != self._window and self._app.xdotool("getwindowname", window) != "tidemark\n":
                self._app.xdotool("windowfocus", window, "key", "Escape")
        # A drag can take the window off the screen, where no click reaches it and GDK cannot place its menus.
        self._app.xdotool("windowmove", self._window, 0, 0, "windowraise", self._window,
                          "windowfocus", self._window)

    def play(self, steps):
        moves = {self._press: 10, self._hold: 4, self._type: 1, self._click: 14, self._drag: 3, self._go: 5,
                 self._resize: 1, self._reload: 1}
        for move in self._random.choices(list(moves), list(moves.values()), k=steps):
            with self._app.hurrying():
                move()
            time.sleep(self._random.choice([0, 0, 0.02, 0.12]))
            # The answer also shows that the program is alive, and keeps the monkey from running ahead.
            self._app.windows()
            self._close_dialogs()
