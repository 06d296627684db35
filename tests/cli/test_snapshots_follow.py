"""Snapshots in the data folder follow their trace, and never pass between copies that are edited apart."""

import gzip
import os
import shutil
import time

import pytest

import files
from programs import ROOT
from recording import start_waiting, wait_until
from script import BASE, MIB


@pytest.fixture
def path(cli, script, trace):
    """A read-only trace, with "Mine" in the data folder."""
    script.saved("First", 32).allocate(BASE, MIB).at(3200)
    path = trace()
    path.chmod(0o444)
    add(cli, path, "Mine")
    return path


def add(cli, path, name):
    cli("snapshot", "add", path, "--name", name)


def names(cli, path):
    return sorted(set(cli.rows("name", "snapshot", "list", path)) - {"First"})


def succeed(old, new, convert=bytes, keeps_time=True):
    """As gzip does, and mv from one file system to another: a new file, and then the old one goes."""
    new.parent.mkdir(exist_ok=True)
    new.write_bytes(convert(old.read_bytes()))
    if keeps_time:
        shutil.copystat(old, new)
    old.unlink()
    return new


def pack(path, **options):
    return succeed(path, path.with_name(path.name + ".gz"), gzip.compress, **options)


def unpack(path):
    return succeed(path, path.with_suffix(""), gzip.decompress)


def copy(path, name):
    new = shutil.copy2(path, path.with_name(name))
    time.sleep(0.02)  # the clock that stamps files must move on
    return new


@pytest.mark.parametrize("keeps_time", [True, False])
def test_through_gzip_and_back_with_an_edit_at_each_step(cli, path, keeps_time):
    expected = ["Mine"]
    for step in range(4):
        path = unpack(path) if step % 2 else pack(path, keeps_time=keeps_time)
        assert names(cli, path) == expected
        add(cli, path, f"Step {step}")
        expected.append(f"Step {step}")
    assert names(cli, succeed(path, path.parent / "far" / "other name")) == expected


def test_a_deletion_follows_too_and_moves_into_the_file(cli, path):
    cli("snapshot", "delete", path, "First")
    path = unpack(pack(path))
    path.chmod(0o644)
    add(cli, path, "Next")
    assert [name for name, _ in files.stored_snapshots(path)] == ["Mine", "Next"]


@pytest.mark.parametrize("is_same_trace", [True, False])
def test_to_another_file_system_with_a_new_file_at_the_old_path(cli, path, script, trace, is_same_trace):
    moved = succeed(path, path.parent / "disk" / path.name)
    if not is_same_trace:
        script.allocate(BASE + MIB, MIB)
    assert trace() == path and names(cli, moved) == ["Mine"]
    add(cli, path, "Other")
    assert names(cli, moved) == ["Mine"] and (is_same_trace or names(cli, path) == ["Other"])


@pytest.mark.parametrize("name", ["renamed.rmv", "folder/renamed.rmv"])
def test_the_owner_renames_it_and_adds_one(cli, path, tmp_path, name):
    (tmp_path / "folder").mkdir()
    path = path.rename(tmp_path / name)
    path.chmod(0o644)
    cli("snapshot", "add", path, "--name", "Owner’s", env={"XDG_DATA_HOME": str(tmp_path / "owner")})
    path.chmod(0o444)
    assert names(cli, path) == ["Mine", "Owner’s"]


def test_copies_that_are_edited_apart_keep_their_own_through_gzip_and_a_move(cli, path):
    other = copy(path, "other.rmv")
    add(cli, other, "Theirs")
    both = [pack(path), pack(other)]
    assert [names(cli, one) for one in both] == [["Mine"], ["Theirs"]]
    both = [succeed(one, one.parent / "disk" / one.name) for one in both]
    assert [names(cli, one) for one in both] == [["Mine"], ["Theirs"]]


@pytest.mark.parametrize("mode", [0o444, 0o644])
def test_a_copy_that_was_edited_does_not_inherit(cli, path, mode):
    other = copy(path, "other.rmv")
    other.chmod(mode)
    add(cli, other, "Theirs")
    path.unlink()
    assert names(cli, other) == ["Theirs"]


def test_a_copy_from_before_the_last_edit_does_not_inherit(cli, path):
    other = copy(path, "other.rmv")
    os.utime(other, (1e9, 1e9))
    add(cli, path, "More")
    path.unlink()
    assert names(cli, other) == []


def test_a_copy_does_not_show_those_of_a_file_that_was_only_renamed(cli, path):
    other = copy(path, "other.rmv")
    assert (names(cli, path.rename(path.with_name("new.rmv"))), names(cli, other)) == (["Mine"], [])


def test_a_file_that_could_be_either_copy_says_so(cli, path):
    other = copy(path, "other.rmv")
    add(cli, other, "Theirs")
    other.unlink()
    unknown = succeed(path, path.with_name("third.rmv"))
    assert names(cli, unknown) == [] and "former name" in cli("snapshot", "list", unknown).stderr
    assert names(cli, unknown.rename(other)) == ["Theirs"]


def test_what_release_0_1_stored_for_a_file_follows_it(cli, tmp_path):
    shutil.copytree(ROOT / "tests" / "released" / "data-of-a-file", cli.data_dir)
    path = shutil.copyfile(ROOT / "tests" / "released" / "recording.rmv", tmp_path / "recording.rmv")
    assert "Apart" in names(cli, path)
    add(cli, path, "Next")
    assert {"Apart", "Next"} <= {name for name, _ in files.stored_snapshots(path)}


def test_edits_during_a_recording_stay_with_it(cli, workload, output):
    with start_waiting(cli, workload, output) as process:
        wait_until(lambda: cli("info", output, status=None).returncode == 0)
        assert "still being recorded" in cli("snapshot", "add", output, "--name", "Live").stderr
        add(cli, output, "Gone")
        cli("snapshot", "rename", output, "Live", "Kept")
        cli("snapshot", "delete", output, "Gone")
        assert names(cli, output) == ["Kept"]
        process.terminate()
        process.wait(60)
    assert names(cli, output) == [name for name, _ in files.stored_snapshots(output)] == ["Kept"]
