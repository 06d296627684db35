"""A recording is whole however its program ends, and says so when it cannot be."""

import gzip
import json
import os
import re
import resource
import select
import shutil
import signal
import subprocess

import pytest

import files
from recording import start_waiting, wait_until
from script import MIB

ENDINGS = {"abort": 128 + signal.SIGABRT, "kill": 128 + signal.SIGKILL, "_exit": 0}


def ends_with_index(path):
    data = path.read_bytes()
    return int.from_bytes(data[16:24], "little") + int.from_bytes(data[24:32], "little") == len(data)


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB))


@pytest.mark.parametrize("how", ENDINGS)
def test_every_call_that_returned_is_in_the_trace(cli, workload, output, how):
    summary = json.loads(cli("record", "--json", "--output", output, "--", workload, how,
                             status=ENDINGS[how]).stdout)
    assert (summary["complete"], summary["never_freed_bytes"], summary["failed_allocations"]) == (True, MIB,
                                                                                                  1)
    assert cli.json("state", output, "--at", "peak")["virtual_bytes"] == 3 * MIB
    assert ends_with_index(output) and not cli.json("info", output)["damaged"]


def test_the_layer_alone_writes_a_failed_call_at_once(cli, workload, output):
    variables = cli("record", "--output", output, "--", "sh", "-c", "env -0; exit 1", status=1).stdout
    env = dict(line.split("=", 1) for line in variables.split("\0") if line)
    del env["TIDEMARK_RECORD_LAUNCHER"]
    subprocess.run([workload, "kill"], env={**env, "TIDEMARK_RECORD_OUTPUT": output})
    assert len(cli.json("events", output, "--type", "failed_allocation")) == 1 and ends_with_index(output)


def test_a_file_that_is_replaced_during_the_run_comes_back_whole(cli, workload, output):
    with start_waiting(cli, workload, output) as process:
        wait_until(lambda: cli("info", output, status=None).returncode == 0)
        os.replace(shutil.copy(output, output.with_suffix(".copy")), output)
        process.send_signal(signal.SIGUSR1)
        assert "Snapshot 1" in process.stderr.readline()
        process.terminate()
        process.wait(60)
    assert cli.rows("name", "snapshot", "list", output) == ["Snapshot 1"] and ends_with_index(output)
    assert cli.json("state", output)["virtual_bytes"] == 3 * MIB


@pytest.mark.slow
def test_a_recording_that_is_cut_short_says_why_and_spares_the_old_trace(cli, workload, output):
    cli("record", "--output", output, "--", workload, "again")
    old = output.read_bytes()
    done = cli("record", "--force", "--output", output, "--", workload, "flood", preexec_fn=limit_files,
               status=3)
    assert "File too large" in done.stderr and int(done.stdout) > 0 and output.read_bytes() == old
    cut, = output.parent.glob("out-*.rmv")
    info = cli.json("info", cut)
    assert info["events"] > 0 and [damage["kind"] for damage in info["damage"]] == ["file_too_large"]


@pytest.mark.parametrize("launcher", ["'{0}' again; '{0}' _exit; '{0}' again", "(sleep 0.5; '{0}' _exit) &"])
def test_the_name_goes_to_the_process_that_used_the_most(cli, workload, output, launcher):
    cli("record", "--output", output, "--", "sh", "-c", launcher.format(workload))
    assert cli.json("info", output)["peak_virtual_bytes"] == 3 * MIB


def test_a_run_that_records_nothing_is_no_pass(cli, workload, output):
    cli("record", "--output", output, "--", workload, "again")
    old = files.read_rdf(output)
    done = cli("record", "--force", "--json", "--output", output, "--", "true", status=3)
    assert not json.loads(done.stdout)["complete"] and files.read_rdf(output) == old


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["maps", "messages"])
def test_a_repetitive_recording_opens_when_gzipped(cli, workload, output, scene):
    cli("record", "--output", output, "--", workload, scene)
    info = cli.json("info", output)
    assert info["events"] > 3_000_000 or info["notices"][0]["count"] >= 100_000
    output.write_bytes(gzip.compress(output.read_bytes(), 6))
    assert cli.json("info", output) == info


def test_a_terminal_gets_one_line_that_updates(cli, workload, output):
    ours, theirs = os.openpty()
    process = subprocess.Popen(["setsid", "--ctty", *cli.command("record", "--output", output, "--",
                                                                 workload, "wait")],
                               env={**cli.env, "TERM": "xterm"}, stdin=theirs, stdout=subprocess.DEVNULL,
                               stderr=theirs)
    shown = b""
    while shown.count(b"3.00 MiB") < 6:
        assert select.select([ours], [], [], 60)[0]
        shown += os.read(ours, 4096)
    process.terminate()
    process.wait()
    os.close(ours)
    os.close(theirs)
    lines = shown.decode().split("\n")[-1]
    assert len(re.findall(r"\d+ s  3.00 MiB, peak 3.00 MiB, \d+ objects?\x1b\[K", lines)) >= 2
