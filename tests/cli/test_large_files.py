"""A large file's tokens are let go after loading, and read again for the event list."""

import gzip
import subprocess

import pytest


@pytest.fixture(params=["game", pytest.param("chunks", marks=pytest.mark.slow)])
def large(request, build_dir, tmp_path):
    subprocess.run([build_dir / "tests" / "make-workload", request.param, "500000", tmp_path / "large.rmv"],
                   check=True)
    return tmp_path / "large.rmv"


def test_events_that_are_read_again_are_those_that_stayed(cli, large, tmp_path):
    packed = tmp_path / "large.rmv.gz"
    packed.write_bytes(gzip.compress(large.read_bytes(), 1))
    for query in (["--from", "60%", "--limit", 700], ["--search", "mesh_4242"], ["--resource", 70000],
                  ["--type", "virtual_allocate"], ["--from", "end"]):
        assert cli.json("events", large, *query) == cli.json("events", packed, *query) != []


@pytest.mark.parametrize("change", ["removed", "snapshot", "cut", "overwritten"])
def test_a_file_that_changes_meanwhile(cli, large, change):
    """The full pipe holds the command up near its first event."""
    process = subprocess.Popen(cli.command("events", large, "--csv", "--columns", "type"), env=cli.env,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
    assert process.stdout.readline() == b"type\n"
    if change == "removed":
        large.unlink()
    elif change == "snapshot":
        cli("snapshot", "add", large, "--at", "50%")
    else:
        large.write_bytes(b"" if change == "cut" else large.read_bytes()[::-1])
    listed, complaint = process.communicate()
    assert listed.count(b"\n") >= 500000
    if change in ("removed", "snapshot"):
        assert (process.returncode, complaint) == (0, b"")
    else:
        assert process.returncode == 3 and b"changed while it was read" in complaint
