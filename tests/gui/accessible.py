"""Widgets as AT-SPI shows them. Nothing here waits: what is not there raises NotYet."""

import functools
import re
from collections import namedtuple

from desktop import OLDEST_GTK, NotYet

# Desktop coordinates make GTK warn.
WINDOW_COORDINATES = 1
STATES = {"checked": 4, "focused": 12, "pressed": 20, "selected": 23, "sensitive": 24}
POPOVER_ROLES = ("menu", "widget", "group", "list box")
POPUP_LAYER = 5
LABELLED_BY = 2
# Roles of newer GTK, as 4.8 names them.
OLD_ROLES = {"generic": "group", "tab panel": "group", "toggle button": "button"}
# Nothing inside these is worth a search. A table's rows are read through the table.
LEAF_ROLES = ("label", "scroll bar", "separator", "tab", "menu item", "tree grid")

Rect = namedtuple("Rect", "x y width height")


class Accessible:
    def __init__(self, bus, owner, path, parent=None):
        self._bus, self._owner, self._path = bus, owner, path
        self.parent = parent
        self._known = {}
        self._role = None

    def _call(self, method, *args):
        return self._bus.call(self._owner, self._path, f"org.a11y.atspi.{method}", *args)

    def _get(self, interface, name):
        return self._bus.call(self._owner, self._path, "org.freedesktop.DBus.Properties.Get", "ss",
                              f"org.a11y.atspi.{interface}", name)

    @property
    def role(self):
        self._role = self._role or self._call("Accessible.GetRoleName")
        return OLD_ROLES.get(self._role, self._role)

    @property
    def name(self):
        name = self._get("Accessible", "Name")
        if not name and "menu item" in self.role:
            # GTK 4.22 leaves it to the label.
            return " ".join(Accessible(self._bus, *label).text
                            for label in dict(self._call("Accessible.GetRelationSet")).get(LABELLED_BY, []))
        # GTK 4.8 names a button with a mnemonic twice, as in "_Open Open".
        return re.sub(r"^(.*)_(.*) \1\2$", r"\1\2", name)

    @property
    def description(self):
        return self._get("Accessible", "Description")

    @property
    def text(self):
        """What a text field holds."""
        return self._call("Text.GetText", "ii", 0, self._get("Text", "CharacterCount"))

    @property
    def rect(self):
        return Rect(*self._call("Component.GetExtents", "u", WINDOW_COORDINATES))

    @property
    def showing(self):
        """In GTK 4.8, hidden pages keep their states and extents, but contain no point."""
        x, y, width, height = self.rect
        if not OLDEST_GTK:
            return width > 0
        return width > 0 and self._call("Component.Contains", "iiu", x + width // 2, y + height // 2,
                                        WINDOW_COORDINATES)

    def has(self, state):
        return bool(self._call("Accessible.GetState")[0] >> STATES[state] & 1)

    @property
    def children(self):
        self._known = {path: self._known.get(path) or Accessible(self._bus, owner, path, self)
                       for owner, path in self._call("Accessible.GetChildren")}
        return list(self._known.values())

    @functools.cached_property
    def popover(self):
        """The popover that this is in, or None."""
        if self.role in POPOVER_ROLES and self._call("Component.GetLayer") == POPUP_LAYER:
            return self
        return self.parent and self.parent.popover

    def walk(self):
        """This and what is inside it, without hidden pages."""
        yield self
        children = [] if self.role in LEAF_ROLES else self.children
        for child in children:
            if len(children) == 1 or child.role not in ("group", "widget") or child.showing:
                yield from child.walk()

    def matches(self, name, role):
        if role not in (None, self.role):
            return False
        named = name.search(self.name) if isinstance(name, re.Pattern) else name == self.name
        return named and self.showing

    def search(self, name, role=None):
        """The first widget on show with that name, which may be a compiled pattern."""
        for widget in self.walk():
            if widget.matches(name, role):
                return widget
        raise NotYet(f"no {role or 'widget'} named {name!r}")

    def labels(self):
        """The text of every label on show in this, outside tables."""
        return [widget.name for widget in self.walk() if widget.role == "label" and widget.showing]
