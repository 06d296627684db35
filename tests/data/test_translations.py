"""That every text can be translated, and that po/update --check finds what it is there to find."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from programs import ROOT, run

TEXT_PROPERTIES = {"label", "title", "subtitle", "description", "tooltip-text", "placeholder-text", "heading"}

pytestmark = pytest.mark.slow


def test_every_text_in_a_layout_is_marked():
    unmarked = [(path.name, element.text) for path in (ROOT / "src").rglob("*.ui")
                for element in ElementTree.parse(path).iter()
                if element.get("name") in TEXT_PROPERTIES and element.get("translatable") != "yes"
                and re.search(r"\b[A-Za-z]{2}", element.text or "")]
    assert unmarked == []


@pytest.fixture
def project(tmp_path):
    """The project's tools and desktop files, with one source, one layout, and a complete language "xx"."""
    po = shutil.copytree(ROOT / "po", tmp_path / "po", ignore=shutil.ignore_patterns("*.po"))
    shutil.copytree(ROOT / "data", tmp_path / "data")
    (tmp_path / "src").mkdir()
    shutil.copy(ROOT / "src" / "app" / "shell" / "tdm-about-window.ui", tmp_path / "src")
    (tmp_path / "src" / "a.c").write_text(
        '/* Translators: a hint */\n_ ("Open %s");\nN_ ("Later"); C_ ("verb", "Record"); TDM_WORD ("word");\n'
        'ngettext ("%u byte", "%u bytes", n);\n')
    (po / "LINGUAS").write_text("")
    run(po / "update")
    run("msginit", "--no-translator", "--locale=en.UTF-8", "-i", po / "tidemark.pot", "-o", po / "xx.po")
    (po / "LINGUAS").write_text("# A comment\nxx\n")
    return tmp_path


def test_every_kind_of_text_reaches_the_template(project):
    template = (project / "po" / "tidemark.pot").read_text()
    for part in ("#. Translators: a hint", 'msgid "Later"', 'msgctxt "verb"', 'msgid "word"',
                 'msgid_plural "%u bytes"', 'msgid "translator-credits"', "#. Replace this with",
                 'msgid "GPU Memory Trace Viewer"', 'msgid "GPU crash dump"', 'msgid "Window size"',
                 'msgid "The first release."'):
        assert part in template
    run(project / "po" / "update", "--check")


@pytest.mark.parametrize("file, old, new, complaint", [
    ("src/a.c", "Later", "Sooner", "tidemark.pot is out of date"),
    ("src/a.c", "a hint", "a better hint", "tidemark.pot is out of date"),
    ("po/POTFILES", "src/a.c\n", "", "POTFILES is out of date"),
    ("po/xx.po", 'msgstr "Later"', 'msgstr ""', "xx.po is not complete"),
    ("po/xx.po", 'msgid "Later"', '#, fuzzy\nmsgid "Later"', "xx.po is not complete"),
    ("po/xx.po", 'msgstr "Open %s"', 'msgstr "Open %d"', "xx.po is not valid"),
    ("po/LINGUAS", "xx", "", "lacks po/xx.po"),
])
def test_the_check_fails(project, file, old, new, complaint):
    (project / file).write_text((project / file).read_text().replace(old, new))
    done = subprocess.run([project / "po" / "update", "--check"], capture_output=True, text=True)
    assert done.returncode == 1 and complaint in done.stderr
