"""Work on one file never costs another its snapshots or its content, and no gate passes by accident."""

import gzip
import json
import resource
import shutil

import pytest

import files
from script import BASE, MIB


@pytest.fixture
def plain(script, trace):
    script.saved("First", 32).allocate(BASE, MIB).at(3200)
    return trace()


@pytest.fixture
def packed(plain):
    path = plain.with_suffix(".gz")
    path.write_bytes(gzip.compress(plain.read_bytes()))
    return path


def names(cli, path):
    return cli.rows("name", "snapshot", "list", path)


def test_a_writable_copy_does_not_take_over_the_edits(cli, plain, packed):
    cli("snapshot", "add", packed, "--name", "Mine")
    cli("snapshot", "delete", packed, "First")
    cli("snapshot", "add", plain, "--name", "X")
    assert files.stored_snapshots(plain) == [("First", 32), ("X", 3200)] and names(cli, packed) == ["Mine"]


def test_edits_follow_a_file_that_is_renamed_but_not_its_copy(cli, packed):
    cli("snapshot", "add", packed, "--name", "Mine")
    copy = shutil.copy2(packed, packed.with_name("copy.gz"))
    cli("snapshot", "delete", copy, "First")
    assert (names(cli, copy), names(cli, packed.rename(packed.with_name("new.gz")))) == ([],
                                                                                         ["First", "Mine"])


def test_a_deletion_through_a_pipe_spares_the_files(cli, plain):
    cli("snapshot", "delete", "-", "First", input=plain.read_bytes())
    assert cli.json("snapshot", "list", "-", input=plain.read_bytes()) == [] and names(cli,
                                                                                       plain) == ["First"]


def test_a_failed_export_through_a_link_keeps_the_old_file(cli, sample, tmp_path):
    cli("export", sample, "--output", old := tmp_path / "old.json")
    old.write_text(start := old.read_text()[:200])
    (link := tmp_path / "link.json").symlink_to(old)
    cli("export", sample, "--output", link, status=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert old.read_text() == start
    cli("export", sample, "--output", link)
    assert link.is_symlink() and json.loads(old.read_text())["traceEvents"]


def test_an_export_overwrites_no_trace(cli, sample, plain, packed):
    for other in plain, packed:
        content = other.read_bytes()
        assert "not an earlier output" in cli("export", sample, "--output", other, status=None).stderr
        assert other.read_bytes() == content


def test_the_peak_has_its_cause_bound(cli, script, trace):
    script.at(32).allocate(BASE, MIB).at(64).buffer(1, MIB).bind(1, BASE, MIB).at(96).destroy(1).at(128)
    state = cli.json("state", trace(), "--at", "peak")
    assert (state["ticks"], state["bound_bytes"]) == (64, MIB)


def test_growth_refuses_equal_moments(cli, sample):
    done = cli("growth", sample, "--at", "600s", "--at", "1200s", "--at", "1800s", "--fail", status=2)
    assert "same" in done.stderr


def test_growth_fails_only_for_what_it_shows(cli, sample):
    moments = [word for n in (1, 2, 3) for word in ("--at", f"Menu {n}")]
    cli("growth", sample, *moments, "--fail", status=1)
    cli("growth", sample, *moments, "--fail", "--search", "screenshot")


def test_check_warns_of_a_baseline_that_is_much_longer(cli, script, trace):
    short = script.allocate(BASE, MIB).at(3200) and trace("short.rmv")
    long = script.at(32_000) and trace("long.rmv")
    assert len(cli.json("check", short, "--baseline", long, "--max-growth", "5%")["warnings"]) == 1
    assert cli.json("check", short, "--baseline", short, "--max-growth", "5%")["warnings"] == []


def test_check_warns_of_a_baseline_from_another_program(cli, sample, script, trace):
    script.system({"processes": [{"name": "other", "path": "other", "processId": 1234}]})
    script.allocate(BASE, MIB).at(3200)
    assert "other" in cli("check", sample, "--baseline", trace(), "--max-growth", "1TiB").stderr


def test_pages_of_a_freed_allocation_say_nothing_of_a_later_one(cli, script, trace):
    script.allocate(BASE, MIB, "host").pages(BASE, 0, MIB).at(32).free(BASE)
    script.at(64).allocate(BASE, MIB, "local").buffer(1, MIB).bind(1, BASE, MIB)
    assert cli.json("resource", trace(), 0)["warning"] is None
