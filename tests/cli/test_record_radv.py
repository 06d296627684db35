"""The recorder on AMD's real driver, which runs on Mesa's stand-in for the kernel."""

import subprocess

import pytest

import drivers
from script import MIB

# The stand-in is preloaded, which the sanitizers' own library does not go with.
pytestmark = pytest.mark.slow

HEAPS = {"navi21": ["invisible", "host", "local"], "navi31": ["host", "local"], "vangogh": ["host", "local"]}


@pytest.fixture(params=HEAPS)
def gpu(request):
    return request.param


@pytest.fixture
def record(cli, build_dir, tmp_path, gpu):
    def record(scene, *options):
        program = build_dir / "tests" / "vulkan-scene"
        command = cli.command("record", *options, "--output", tmp_path / "out.rmv", "--", program, scene)
        record.printed = subprocess.run([*drivers.on(gpu, program), *command], env=cli.env, check=True,
                                        capture_output=True, text=True).stdout
        return tmp_path / "out.rmv"
    return record


def is_close(recorded, reported):
    return abs(recorded - reported) <= max(MIB, reported // 50)


@pytest.mark.parametrize("scene", ["level", "fill"])
def test_the_total_is_what_the_driver_says(cli, record, scene):
    path = record(scene)
    reported = {name: sum(map(int, heaps)) for name, *heaps in map(str.split, record.printed.splitlines())}
    assert max(reported.values()) > 30 * MIB
    for name, usage in reported.items():
        assert is_close(cli.json("state", path, "--at", name)["virtual_bytes"], usage)
    assert [notice["kind"] for notice in cli.json("info", path)["notices"]] == (
        ["failed_allocation"] if scene == "fill" else [])


def test_a_refusal_is_in_the_heap_that_was_filled(cli, record, gpu):
    path = record("fill")
    [finding] = cli.json("findings", path, "--kind", "out_of_memory")
    heap = "invisible" if gpu == "navi21" else "local"
    assert (finding["heap"], finding["name"]) == (heap, "world")
    samples = [row for row in cli.json("process", path, "--heaps") if row["ticks"] <= finding["ticks"]]
    last = samples[-len(HEAPS[gpu]):]
    assert [row["heap"] for row in last] == HEAPS[gpu]
    assert [row["usage_bytes"] for row in last] == list(map(int, record.printed.split()[1:]))


def test_the_drivers_address_finds_its_buffer(cli, record):
    path = record("address")
    assert "bones" in cli.rows("name", "address", path, record.printed.strip())
    assert "bones" not in cli.rows("name", "address", path, hex(int(record.printed, 16) - 1))


def test_pools_and_command_buffers_have_sizes(cli, record):
    path = record("level", "--stacks")
    sizes = dict(cli.rows("name counted_bytes", "resources", path, "--at", "loaded", "--by", "name"))
    assert sizes["materials"] >= 1024 * 32 and sizes["Driver memory for commands"] > 0
    assert cli.json("findings", path) == []


def test_slow_memory(cli, record, gpu):
    assert set(cli.rows("name", "findings", record("slow"), "--kind", "slow_memory")) == (
        {"screenshot *"} if gpu == "vangogh" else {"screenshot *", "target on the host"})
