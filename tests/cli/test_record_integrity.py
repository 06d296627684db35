"""A recording that is unfinished or corrupted never reads as whole."""

import json
import random
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import files
from programs import ROOT
from recording import start_waiting, wait_until
from script import MIB


def damage_of(cli, path):
    return [damage["kind"] for damage in cli.json("info", path)["damage"]]


def backlog_of(path):
    status, = [chunk.data for chunk in files.read_rdf(path) if chunk.kind == "TidemarkStatus"]
    return Path(f"/dev/shm/tidemark-backlog-{int.from_bytes(status[8:16], 'little'):016x}")


@pytest.fixture
def killed(cli, workload, output):
    """The program allocates, and at once is killed together with its launcher."""
    cli("record", "--output", output, "--", workload, "kill-all", start_new_session=True,
        status=-signal.SIGKILL)
    return output


def test_a_killed_recorder_leaves_every_call_and_no_pass(cli, killed):
    assert damage_of(cli, killed) == ["unfinished"] and not backlog_of(killed).exists()
    assert cli.json("state", killed)["virtual_bytes"] == 3 * MIB
    assert "never finished" in cli("info", killed).stderr
    assert cli.rows("kind", "findings", killed, "--kind", "incomplete") == ["incomplete"]
    cli("check", killed, "--max-virtual", "2MiB", status=1)


def test_the_next_recording_completes_and_frees_what_was_left(cli, killed):
    cli("record", "--output", killed.with_name("next.rmv"), "--", "true", status=3)
    assert not backlog_of(killed).exists()
    assert cli.json("state", "-", input=killed.read_bytes())["virtual_bytes"] == 3 * MIB


def test_reading_a_copy_leaves_the_last_calls_for_the_original(cli, killed):
    assert damage_of(cli, shutil.copy(killed, killed.with_name("copy.rmv"))) == ["unfinished"]
    assert cli.json("state", killed)["virtual_bytes"] == 3 * MIB


def test_a_recording_is_unfinished_until_it_is_finished(cli, workload, output):
    with start_waiting(cli, workload, output) as process:
        assert damage_of(cli, output) == ["still_recording"]
        copy = shutil.copy(output, output.with_name("copy.rmv"))
        process.terminate()
    assert (damage_of(cli, output), damage_of(cli, copy)) == ([], ["unfinished"])
    assert not backlog_of(output).exists()


def test_a_program_that_outlives_its_launcher_finishes_the_file(cli, workload, output):
    cli("record", "--output", output, "--", "sh", "-c", f"kill -KILL $PPID; '{workload}' again",
        status=-signal.SIGKILL)
    wait_until(lambda: damage_of(cli, output) == [])


def test_without_a_launcher_the_programs_own_death_is_no_damage(cli, workload, output):
    variables = cli("record", "--output", output, "--", "sh", "-c", "env -0; exit 1", status=1).stdout
    env = dict(line.split("=", 1) for line in variables.split("\0") if line)
    del env["TIDEMARK_RECORD_LAUNCHER"]
    subprocess.run([workload, "kill-all"], env=env, start_new_session=True)
    assert damage_of(cli, output) == [] and cli.json("state", output)["virtual_bytes"] == 3 * MIB


@pytest.mark.parametrize("name", ["recording.rmv", "failed-import.rmv"])
def test_what_a_release_recorded_is_finished(cli, name):
    assert damage_of(cli, ROOT / "tests" / "released" / name) == []


def test_snapshots_and_another_layout_leave_the_seal_intact(cli, workload, output):
    cli("record", "--stacks", "--output", output, "--", workload, "again")
    cli("snapshot", "add", output, "--name", "Mine")
    chunks = sorted(files.read_rdf(output), key=lambda chunk: chunk.kind)
    assert damage_of(cli, files.write_rdf(output, chunks)) == []
    last = max(i for i, chunk in enumerate(chunks) if chunk.kind == "RmtData")
    assert damage_of(cli, files.write_rdf(output, chunks[:last] + chunks[last + 1:])) == ["bad_checksum"]


@pytest.mark.parametrize("offset", [0, 20])
def test_zeros_over_the_status_are_damage(cli, workload, output, offset):
    cli("record", "--output", output, "--", workload, "again")
    data = output.read_bytes()
    at = files.RDF_HEADER.unpack_from(data)[3] + offset
    output.write_bytes(data[:at] + bytes(100) + data[at + 100:])
    assert damage_of(cli, output) == ["bad_checksum"]


def test_no_corruption_changes_an_answer_in_silence(cli, workload, output, tmp_path):
    cli("record", "--output", output, "--", workload, "known")
    whole, data = cli.json("info", output), output.read_bytes()
    index = files.RDF_HEADER.unpack_from(data)[3]
    rng = random.Random(1)
    for turn in range(60):
        at = rng.randrange(index if turn % 2 else 0, len(data))
        output.write_bytes(data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1:])
        done = cli("info", output, "--json", status=None)
        assert done.returncode == 3 or (info := json.loads(done.stdout))["damaged"] or info == whole, at
