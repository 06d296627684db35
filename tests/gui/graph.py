"""The timeline graph on show: what it says of itself, and where on the screen a time is."""

import re

from desktop import OLDEST_GTK, NotYet, eventually, wait_for
from driver import RIGHT

NAME = "Timeline graph"
SLICE_PROBE_STEP = 5


def number(text):
    """The figure in a text such as "1.500000 s"."""
    return float(text.split()[0].replace(",", ""))


def figures(description):
    """The lines "label: value" of a canvas's description, in their order."""
    return dict(line.split(": ") for line in description.splitlines() if ": " in line)


def size(count, signed=False):
    """Bytes, as the window writes them."""
    sign = "" if not signed or count == 0 else "+" if count > 0 else "−"
    power = max(abs(count).bit_length() - 1, 0) // 10
    if power == 0:
        return f"{sign}{abs(count)} B"
    hundredths = (abs(count) * 200 // 1024**power + 1) // 2
    return f"{sign}{hundredths // 100}.{hundredths % 100:02} {'KMGT'[power - 1]}iB"


class Graph:
    def __init__(self, app):
        self._app = app
        self._ruler = None
        wait_for(self.heading)

    def heading(self):
        """The mode, the first and the last time in view, and the highest value, as texts."""
        found = re.match(r"(.*) from (.*) to (.*), highest (.*)", self._app.describe(NAME))
        if not found:
            raise NotYet("the graph is not drawn")
        return found.groups()

    def mode(self):
        return self.heading()[0]

    def view(self):
        return tuple(map(number, self.heading()[1:3]))

    def width(self):
        start, end = self.view()
        return end - start

    def highest(self):
        return self.heading()[3]

    def figures(self):
        return figures(self._app.describe(NAME))

    def point(self, across, down=0.5):
        return self._app.point(self._app.find(NAME, "image"), across, down)

    def read(self, point):
        """What hovering there shows."""
        self._app.hover((point[0], 2))
        if not OLDEST_GTK:
            # After a menu, GTK 4.22 misses the pointer's first exit from the graph.
            self._app.xdotool("sleep", 0.05, "mousemove", *point, "sleep", 0.05, "mousemove", point[0], 2)
        eventually(lambda: "Pointer" in self.figures(), False)
        self._app.hover(point)
        return wait_for(self.figures, lambda shown: "Pointer" in shown)

    def at(self, time, down=0.5):
        """The point of a time in the present view. The first call measures the plot by hovering."""
        start, end = self.view()
        if self._ruler is None:
            self._ruler = [(point[0], (number(self.read(point)["Pointer"]) - start) / (end - start))
                           for point in (self.point(0.15), self.point(0.95))]
        (x0, share0), (x1, share1) = self._ruler
        share = (time - start) / (end - start)
        return round(x0 + (x1 - x0) * (share - share0) / (share1 - share0)), self.point(0, down)[1]

    def find_slice(self, name, x):
        """The middle of the slice above `x`. How high the tracks are depends on the font and on the run."""
        bottom = self.point(0, 1)[1]
        hits = []
        for y in range(bottom - 1, self.point(0, 0)[1], -SLICE_PROBE_STEP):
            self._app.hover((x, y))
            self._app.sync()
            if name in self.figures():
                hits.append(y)
            elif hits:
                break
        assert hits, f"no slice named {name}"
        return x, hits[len(hits) // 2]

    def pick(self, point, item):
        """From the context menu at that point."""
        self._app.click(point, button=RIGHT)
        self._app.pick(item)
