"""What lies under the graph: the parts of the peak, the findings and the budget."""

import re

from desktop import eventually
from graph import Graph
from script import BASE, KIB, MIB, SECOND
from story import Story
from torch_run import Device, snapshot, train, write
from views import inspects, shows_rows


def list_findings(app):
    return [row.name for row in app.find("Findings", "list").children]


def test_the_parts_of_the_peak_lead_to_their_members_and_to_the_graph(launch, script, trace):
    script.allocate(BASE, 16 * MIB).buffer(1).bind(1, BASE, 9 * MIB).name(1, "terrain")
    script.buffer(2).bind(2, BASE + 9 * MIB, MIB).name(2, "sky").at(SECOND).present()
    app = launch(trace())
    graph = Graph(app)
    eventually(lambda: app.find("Parts of the peak").labels(),
               ["terrain · 9.00 MiB", "sky · 1.00 MiB", "Unbound · 6.00 MiB"])
    app.click("Graph by Family")
    eventually(graph.mode, "Size by Family")
    bar = app.find("Bar of the peak")
    eventually(lambda: app.pixel(graph.point(0.6, 0.7)), app.pixel(app.point(bar, 0.2)))
    app.click(app.point(bar, 0.6))
    inspects(app, "sky")
    shows_rows(app, "Members", ("Name", "Size"), [("sky", "1.00 MiB")])
    app.click(app.find("Unbound · 6.00 MiB", "button"))
    eventually(lambda: app.state("pane"), "allocations")


def test_a_budget_says_which_findings_would_be_enough(launch, sample):
    app = launch(sample)
    app.click(app.find("Budget", "text box"))
    app.type("1.75 GiB")
    app.find(re.compile("over the budget of 1.75 GiB.*which is enough"))
    app.find_text("Would take")
    app.key("ctrl+a")
    app.type("3 GiB")
    app.find_text("fits the budget of 3.00 GiB")
    assert not any(label.startswith("Would take") for label in app.windows()[0].labels())


def test_followers_are_folded_under_their_lead(launch, script, trace):
    story = Story(script)
    for frame in range(40):
        story.play(5)
        story.make(f"tip_{frame}", 256 * KIB)
        story.make(f"tip constants {frame}", 4 * KIB)
    app = launch(trace())
    lead = app.find_text("1 more finding has this cause")
    assert len(list_findings(app)) == 1
    app.click(lead)
    app.key("Down")
    inspects(app, "“tip constants *” leaks 4.00 KiB every 5 frames")


def test_a_leak_on_another_device_is_found_too(launch, tmp_path):
    large = Device()
    large.reserve(1024 * MIB)
    app = launch(write(tmp_path / "train.pickle", snapshot(large, train(Device(3), 12, leaks=True))))
    app.click(app.find_text("leaks 1.00 MiB a step"))
    app.find_text("Choose device 3")
