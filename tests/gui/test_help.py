"""The manual inside the application."""

import re

from desktop import eventually
from graph import Graph
from programs import ROOT

DOCS = ROOT / "docs"


def title_of(page):
    return (DOCS / f"{page}.md").read_text().splitlines()[0].removeprefix("# ")


def list_help_pages():
    return {page for source in (ROOT / "src" / "app").rglob("*.c")
            for page in re.findall(r'page = "([a-z-]+)"', source.read_text())}


def test_f1_opens_the_page_for_what_is_on_screen(launch, sample):
    def shows(page):
        eventually(lambda: app.windows()[-1].labels().count(title_of(page)) >= 2, True)

    app = launch(sample)
    Graph(app)
    for pane, page in ("timeline", "timeline"), ("delta", "comparing"):
        app.focus_window("sample.rmv")
        app.activate("pane", pane)
        app.key("F1")
        shows(page)
    assert app.titles() == ["Help", "sample.rmv"]
    app.focus_window("Help")
    app.key("alt+Left")
    shows("timeline")
    app.click("Contents")
    shows("index")
    text, page = re.search(r"\[(.+?)\]\(([a-z-]+)\.md", (DOCS / "index.md").read_text()).groups()
    app.click(app.point(app.find(re.compile(f"^{text}"), "label"), across=0.02))
    shows(page)


def test_every_page_that_a_view_names_exists_and_the_contents_lead_to_all():
    pages = {page.stem for page in DOCS.glob("*.md")}
    assert {"timeline", "findings"} <= list_help_pages() <= pages
    assert set(re.findall(r"\]\(([a-z-]+)\.md", (DOCS / "index.md").read_text())) == pages - {"index"}
