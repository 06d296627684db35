"""Moments and sizes as people type them."""

import bz2
import io
import tarfile

import pytest

from script import BASE, MIB

SECOND = 32_000


@pytest.fixture
def path(script, trace):
    script.rate(SECOND).saved("Main Menu", 640).saved("boss", 320).saved("BOSS", 960)
    script.at(3200).allocate(BASE, 1024 * MIB).buffer(1, 512 * MIB).bind(1, BASE, 512 * MIB).at(100 * SECOND)
    return trace()


@pytest.mark.parametrize("typed, ticks", [
    ("PEAK", 3200), ("End", 100 * SECOND), ("1.5S", 48_000), ("1.5s ", 48_000), ("1,5s", 48_000),
    ("1min", 60 * SECOND), ("50,5%", 1_616_000), ("main menu", 640), ("BOSS", 960), ("1,024", 1024)])
def test_a_moment(cli, path, typed, ticks):
    assert cli.json("state", path, "--at", typed)["ticks"] == ticks


@pytest.mark.parametrize("typed, cause", [("Boss", "ambiguous"),
                         ("1,024s", "ambiguous"), ("1.5", "Add a unit")])
def test_a_moment_in_doubt(cli, path, typed, cause):
    assert cause in cli("state", path, "--at", typed, status=2).stderr


@pytest.mark.parametrize("typed, rows", [("512m", 1), ("513M", 0),
                         ("0,5 GiB", 1), ("0,51 GiB", 0), (" 536 mb", 1)])
def test_a_size(cli, path, typed, rows):
    assert len(cli.json("resources", path, "--min-size", typed)) == rows


@pytest.mark.parametrize("typed, cause", [("1,024MB", "ambiguous"), ("1.5", "bytes")])
def test_a_size_in_doubt(cli, path, typed, cause):
    assert cause in cli("check", path, "--max-virtual", typed, status=2).stderr


def test_an_archive_is_named_as_the_cause(cli, path):
    data, packed = path.read_bytes(), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(path, "trace.rmv")
    for content, cause in (packed.getvalue(), "tar"), (bz2.compress(data), "bzip2"):
        path.write_bytes(content)
        assert cause in cli("info", path, status=3).stderr.replace(str(path), "")
