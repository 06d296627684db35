"""The manual's links and pictures, and the pages that the window opens."""

import re

from programs import ROOT

DOCS = ROOT / "docs"
PAGES = sorted(DOCS.glob("*.md"))


def list_links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", page.read_text()) if "://" not in link]


def list_anchors(page):
    return {re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"), flags=re.ASCII)
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.is_file() and (not anchor or anchor in list_anchors(target))


def test_every_link_leads_somewhere():
    assert [(page.name, link) for page in (*PAGES, *ROOT.glob("*.md")) for link in list_links(page)
            if not leads_somewhere(page, link)] == []


def test_the_contents_and_the_readme_lead_to_every_page():
    others = {page.name for page in PAGES} - {"index.md"}
    assert others - set(list_links(DOCS / "index.md")) == set()
    assert others - {link.removeprefix("docs/") for link in list_links(ROOT / "README.md")} == set()


def test_every_picture_is_shown():
    shown = {link for page in PAGES for link in list_links(page)}
    assert {f"images/{picture.name}" for picture in (DOCS / "images").iterdir()} - shown == set()


def test_every_page_that_the_window_opens_exists():
    links = {f"{name}.md{anchor}" for source in (ROOT / "src").rglob("*.c")
             for name, anchor in re.findall(r'page = "([a-z-]+)(#[a-z-]+)?"', source.read_text())}
    assert {"views.md#timeline", "find-a-leak.md"} <= links
    assert [link for link in links if not leads_somewhere(DOCS / "index.md", link)] == []
