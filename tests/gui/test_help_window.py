"""The manual inside the application."""

from desktop import eventually, wait_for
from graph import Graph

# From the top of the window to just under its header bar.
TOP_PIXELS = 100


def test_f1_opens_the_section_for_what_is_on_screen(launch, sample):
    def find(name, role):
        return [each for each in app.windows()[-1].walk() if each.matches(name, role)]

    def starts_at(heading):
        eventually(lambda: any(0 < label.rect.y < TOP_PIXELS for label in find(heading, "label")), True)

    app = launch(sample)
    Graph(app)
    for pane, heading in ("timeline", "Timeline"), ("heaps", "Heap Overview"):
        app.focus_window("sample.rmv")
        app.activate("pane", pane)
        app.key("F1")
        wait_for(lambda: app.titles() == ["Help", "sample.rmv"])
        starts_at(heading)
    assert max(each.rect.height for each in app.windows()[-1].walk() if each.role == "image") > 300
    app.focus_window("Help")
    app.key("alt+Left")
    starts_at("Timeline")
    app.click("Contents")
    starts_at("Tidemark Help")
    app.click(app.point(app.find("Getting a trace", "label"), across=0.1, down=0.3))
    starts_at("Getting a trace")
