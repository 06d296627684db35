"""Editing snapshots, in the trace and in the data folder."""

import os
import subprocess

import pytest

import files
from files import Chunk
from script import BASE, MIB

STORED_NAME = "a43fd48dbbb9517a44919517558adf540e1581f879eabbf710b0ec32cb782edb.ini"
STORED_VERSION_1 = """\
[Tidemark Snapshots]
Version=1

[Added 0]
Name=\\sGröße
Ticks=32000000640

[Removed 0]
Name=old
Ticks=32000000064
"""


@pytest.fixture
def path(script, trace, container):
    script.saved("old", 64).allocate(BASE, MIB).at(3200)
    return trace()


def listed(cli, path):
    return cli.rows("name ticks", "snapshot", "list", path)


def test_edits_land_in_the_file_and_touch_nothing_else(cli, path, container):
    if container == "rdf":
        files.write_rdf(path, [*files.read_rdf(path), Chunk("SixteenLetters16", b"data", b"header", 7)])
    else:
        files.write_legacy(path, [*files.read_legacy(path), Chunk(99, b"data", version=(3, 4))])
    others = files.other_chunks(path)
    for edit, snapshots in [
        (["add", path, "--at", 33, "--name", "new"], [("new", 33), ("old", 64)]),
        (["add", path], [("new", 33), ("old", 64), ("Snapshot 1", 3200)]),
        (["rename", path, "old", "älter"], [("new", 33), ("älter", 64), ("Snapshot 1", 3200)]),
        (["delete", path, "new"], [("älter", 64), ("Snapshot 1", 3200)]),
        (["delete", path, "Snapshot 1"], [("älter", 64)]),
        (["delete", path, "älter"], []),
    ]:
        cli("snapshot", *edit)
        assert listed(cli, path) == files.stored_snapshots(path) == snapshots
        assert files.other_chunks(path) == others
    assert list(path.parent.iterdir()) == [path] and not cli.data_dir.exists()


def test_reading_never_writes(cli, path):
    os.utime(path, ns=(0, 0))
    for command in ("info", "state", "timeline", "snapshot list"):
        cli(*command.split(), path)
    assert path.stat().st_mtime_ns == 0
    assert list(path.parent.iterdir()) == [path] and not cli.data_dir.exists()


@pytest.mark.parametrize("name", ["x", "x" * 32, "with spaces", "😀" * 31 + "€", "-dash"])
def test_good_names(cli, path, name):
    cli("snapshot", "rename", path, "--", "old", name)
    assert listed(cli, path) == files.stored_snapshots(path) == [(name, 64)]


def test_bad_edits_are_refused_with_the_reason(cli, path):
    before = path.read_bytes()
    for name, reason in [("", "needs a name"), ("x" * 33, "32 characters"), ("😀" * 32, "127 bytes"),
                         ("a\nb", "printable"), (b"\xff", "UTF-8"), ("old", "already")]:
        assert reason in cli("snapshot", "add", path, "--name", name, status=2).stderr
    assert "32 characters" in cli("snapshot", "rename", path, "old", "x" * 33, status=2).stderr
    assert "no snapshot" in cli("snapshot", "delete", path, "missing", status=2).stderr
    assert path.read_bytes() == before


def test_a_trace_holds_1024_snapshots(cli, script, trace, container):
    for i in range(1023):
        script.saved(f"number {i}", i)
    script.at(3200).snapshot("not counted")
    cli("snapshot", "add", path := trace())
    assert "1024" in cli("snapshot", "add", path, status=2).stderr
    cli("snapshot", "rename", path, "number 5", "renamed")
    assert len(files.stored_snapshots(path)) == 1024


def test_recorded_snapshots_cannot_be_edited(cli, script, trace):
    script.at(320).allocate(BASE, MIB).snapshot("level").at(640)
    for edit in (["delete", trace(), "level"], ["rename", trace(), "level", "other"]):
        assert "while recording" in cli("snapshot", *edit, status=2).stderr
    assert cli.rows("name ticks recorded virtual_bytes", "snapshot", "list", trace()) == [
        ("level", 320, True, MIB)]


def test_a_time_outside_the_trace_reads_as_its_nearer_end(cli, script, trace, container):
    script.saved("late", 10**9).saved("early", -500).at(640)
    assert listed(cli, trace()) == [("early", 0), ("late", 640)]


@pytest.mark.parametrize("mode", [0o644, 0o444], ids=["writable", "read-only"])
def test_concurrent_editors_lose_nothing(cli, path, mode):
    path.chmod(mode)
    editors = [subprocess.Popen(cli.command("snapshot", "add", path, "--at", 100 + i, "--name", f"by {i}"),
                                env=cli.env) for i in range(12)]
    assert [editor.wait(120) for editor in editors] == [0] * 12
    assert listed(cli, path) == [("old", 64)] + [(f"by {i}", 100 + i) for i in range(12)]


@pytest.mark.parametrize("name, mode, reason", [("trace.rmv", 0o444, "read-only"),
                                                ("crash.rgd", 0o644, "crash dump")])
def test_edits_kept_in_the_data_folder_come_back(cli, path, name, mode, reason):
    path = path.rename(path.with_name(name))
    path.chmod(mode)
    before = path.read_bytes()
    message = cli("snapshot", "add", path, "--name", "new").stderr
    assert reason in message and str(cli.data_dir) in message
    cli("snapshot", "rename", path, "old", "renamed")
    assert listed(cli, path.rename(path := path.with_stem("moved"))) == [("renamed", 64), ("new", 3200)]
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_edits_move_into_a_file_that_becomes_writable(cli, path):
    path.chmod(0o444)
    cli("snapshot", "add", path, "--name", "apart", "--at", 100)
    path.chmod(0o644)
    cli("snapshot", "delete", path, "old")
    assert listed(cli, path) == files.stored_snapshots(path) == [("apart", 100)]
    assert not list(cli.data_dir.rglob("*.ini"))


def test_a_damaged_trace_is_never_written(cli, script, trace, container):
    script.at(320).raw(b"\x02")
    before = (path := trace()).read_bytes()
    assert not cli.json("snapshot", "add", path, "--name", "new")["in_file"]
    assert listed(cli, path) == [("new", 320)] and path.read_bytes() == before


def store(cli, text):
    stored = cli.data_dir / "tidemark" / "snapshots" / STORED_NAME
    stored.parent.mkdir(parents=True)
    stored.write_text(text, encoding="utf-8")
    return stored


def test_a_stored_file_of_version_1_opens(cli, path):
    store(cli, STORED_VERSION_1)
    assert listed(cli, path) == [(" Größe", 640)]


def test_a_stored_file_of_a_later_version_is_left_alone(cli, path):
    stored = store(cli, later := STORED_VERSION_1.replace("Version=1", "Version=2"))
    path.chmod(0o444)
    assert listed(cli, path) == [("old", 64)]
    assert "version" in cli("snapshot", "add", path, status=3).stderr
    assert stored.read_text(encoding="utf-8") == later


@pytest.mark.parametrize("name", ["\f", " \fa", "\va", "\t a\r", "a\f ", "a\\n%41\n[b]"])
def test_a_snapshot_with_any_name_stays_deleted_from_a_read_only_trace(cli, script, trace, name):
    script.saved(name, 320).at(640).present()
    path = trace()
    path.chmod(0o444)
    cli("snapshot", "delete", path, name)
    assert cli.json("snapshot", "list", path) == []


def test_a_snapshot_without_a_name_outlives_an_edit(cli, script, trace, container):
    script.saved("marker", 320).at(640).present()
    path = trace()
    path.write_bytes(path.read_bytes().replace(b"marker", b"\0arker"))
    cli("snapshot", "add", path, "--name", "new")
    assert cli.rows("name", "snapshot", "list", path) == ["", "new"]
