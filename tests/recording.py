"""Watching a recording of tools/vulkan-workload.c while it runs."""

import subprocess
import time


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def start_waiting(cli, workload, output, *options, ready="stdout", **popen):
    command = cli.command("record", "--output", output, *options, "--", workload, "wait")
    process = subprocess.Popen(command, env=cli.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               text=True, **popen)
    assert getattr(process, ready).readline() == "ready\n"
    return process
