"""What the window shows of a recording of tools/vulkan-game.c, whose faults are planted."""

import pytest

import game
from desktop import eventually, wait_for
from graph import Graph, figures
from views import go, group, search, shows_facts, shows_rows

LEAK = game.site("make_minimap", "the planted leak")


@pytest.fixture
def recording(cli, build_dir, tmp_path):
    return game.record(cli, build_dir, tmp_path / "game.rmv", "messages", 10_000, "slow")


def test_the_leak_finder_leads_to_the_line_that_leaks(launch, recording):
    app = launch(recording)
    app.click("Compare")
    go(app, "Leak Finder")
    app.choose("Grouping", "Ungrouped")
    shows_rows(app, "Changes", ("Name", "Call site"), [("minimap", LEAK)] * 3)
    app.table("Changes").click(0, "Name")
    eventually(lambda: [(row["Function"], row["Line"]) for row in app.table("Call Stack").rows(2)],
               [("make_minimap", str(game.line_of("the planted leak"))),
                ("play_level", str(game.line_of("calls the leak")))])

    app.choose("Grouping", "By Call Site")
    shows_rows(app, "Changes", ("Call site", "Count", "Total size"), [(LEAK, "3", "12.00 MiB")])
    go(app, "Growth")
    wait_for(lambda: app.table("Changes").rows(1), lambda rows: rows and rows[0].get("Call site") == LEAK)

    go(app, "Flame Graph")
    wait_for(lambda: app.describe("Flame graph"), lambda text: text.startswith("All resources: +12.00 MiB"))
    app.click(app.point(app.find("Flame graph", "image"), down=0.02))
    app.key(*["Down"] * 12)
    eventually(lambda: app.describe("Flame graph"), f"{LEAK}: +12.00 MiB")
    eventually(lambda: app.table("Members").column("Name"), ["minimap"] * 3)


def test_a_click_on_the_failure_shows_what_was_alive(launch, cli, recording):
    failure, = cli.rows("ticks", "events", recording, "--type", "failed_allocation")
    app = launch(recording)
    graph = Graph(app)
    x, y = graph.at(failure / 1e7, down=0.6)
    mark = next((x, low) for low in range(y, y + 120, 8) if "Failed allocation (Local)" in graph.read((x,
                                                                                                       low)))
    app.click(mark)
    eventually(lambda: app.state("pane"), "overview")
    eventually(lambda: figures(app.describe("Treemap")).get("Total"), "29.00 MiB")
    group(app, "Call site")
    eventually(lambda: figures(app.describe("Treemap")).get(LEAK), "8.00 MiB")


def test_calls_work_and_messages(launch, recording):
    app = launch(recording)
    app.click("Events")
    go(app, "Vulkan Calls")
    search(app, "buffer#2")
    eventually(lambda: app.table("Events").column("Call"),
               ["vkCreateBuffer", "vkBindBufferMemory", "vkDestroyBuffer"])

    app.key("Escape")
    go(app, "Frames")
    frames = app.table("Frames")
    frames.click(0, "Name")
    for kind in "Submit 1", "main":
        app.key("Right")
        frames.click(kind, "Name")
    shows_facts(app, "Draws", {"Draws": "5"})

    go(app, "Log", "Notices")
    app.table("Events").click("GAME-slow-path")
    app.find("10000 rows")
    app.table("Occurrences").click(0, count=2)
    shows_facts(app, "Severity", {"Severity": "Warning"})


def test_two_logs_open_on_their_first_difference(launch, cli, build_dir, recording, tmp_path):
    other = game.record(cli, build_dir, tmp_path / "other.rmv", "extra", "larger")
    app = launch(recording)
    app.click("Compare")
    app.click("Second Trace…")
    app.choose_file("Compare with Another Trace", other)
    app.find("Close Second Trace")
    app.click("Events")
    go(app, "Both Runs")
    app.find_text("2 differences")
    app.click("Differences only")
    shows_rows(app, "Calls", ("Difference", "Diff call"),
               [("Only in diff", "vkAllocateMemory"), ("Changed", "vkCreateBuffer")])
    eventually(app.table("Calls").selected, ["Only in diff"])
    app.click("Next Difference")
    app.find_text("This call differs in size.")


def test_other_traces_are_offered_none_of_this(launch, sample):
    app = launch(sample)
    for pane, modes in ("calls", {"Vulkan Calls", "Notices", "Both Runs"}), ("stacks", {"Flame Graph"}):
        Graph(app)
        app.activate("pane", pane)
        assert app.state("pane") not in (pane, "timeline") and not modes & set(app.windows()[0].labels())
