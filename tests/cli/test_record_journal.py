"""What a recording knows beyond its events, on the planted faults of tools/vulkan-game.c."""

import collections
import itertools
import json
import shutil
import subprocess

import pytest

import game
from files import read_rdf, write_rdf
from script import MIB

LEAK = game.site("make_minimap", "the planted leak")
VALIDATION = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}


@pytest.fixture
def record(cli, build_dir, tmp_path):
    names = itertools.count()
    return lambda *options, **how: game.record(cli, build_dir, tmp_path / f"{next(names)}.rmv", *options,
                                               **how)


def message_counts(cli, path):
    return {notice["message_id"]: notice["count"] for notice in cli.json("info", path)["notices"]
            if notice["kind"] == "message"}


def test_the_planted_leak_is_named_by_function_and_line(cli, record):
    path = record()
    menus = "--base", "Menu 1", "--diff", "Menu 4"
    assert [(group["call_site"], group["delta_resources"], group["delta_bytes"])
            for group in cli.json("compare", path, *menus, "--by-call-site")["groups"]] == [(LEAK, 3,
                                                                                             12 * MIB)]
    assert cli.rows("call_site verdict delta_bytes", "growth", path, "--by-call-site") == [
        (LEAK, "growing", 12 * MIB)]
    assert cli.rows("call_site", "resources", path, "--search", "minimap", "--usage", "texture") == [LEAK] * 3

    leaked = cli.rows("id", "resources", path, "--usage", "texture")[0]
    assert [(entry["function"], entry["file"], entry["line"])
            for entry in cli.json("resource", path, leaked)["stack"][:2]] == [
        ("make_minimap", str(game.SOURCE), game.line_of("the planted leak")),
        ("play_level", str(game.SOURCE), game.line_of("calls the leak"))]

    folded, = cli("stacks", path, "--base", "Menu 2", "--folded").stdout.splitlines()
    assert folded.endswith(f";{game.site('play_level', 'calls the leak')};{LEAK} {8 * MIB}")


def test_an_inlined_function_has_its_own_line_and_its_callers(cli, record):
    path = record()
    texture = dict(cli.rows("name id", "resources", path, "--at", "peak", "--usage", "texture"))["texture"]
    assert [(entry["function"], entry["line"], entry["inlined"])
            for entry in cli.json("resource", path, texture)["stack"][:2]] == [
        ("make_image", game.line_of("in an inlined function"), True),
        ("load_textures", game.line_of("calls the inlined one"), False)]


def test_stacks_are_stored_once_and_only_on_request(cli, record):
    with_stacks, without = cli.json("info", record()), cli.json("info", record(stacks=False))
    assert 0 < with_stacks["call_stacks"] < 40 < with_stacks["calls"] == without["calls"]
    assert without["call_stacks"] is None


def test_a_reader_that_skips_the_journal_gets_the_same_figures(cli, record, tmp_path):
    path = record()
    bare = write_rdf(tmp_path / "bare.rmv", [c for c in read_rdf(path) if c.kind != "TidemarkJournal"])
    for command in ["state", "--at", "peak"], ["snapshot", "list"], ["timeline"], ["frames", "--submits"]:
        assert cli.json(*command, bare) == cli.json(*command, path)
    assert cli.json("info", bare)["calls"] is None


def test_a_stripped_program_shows_offsets_until_its_symbols_are_found(cli, record, build_dir, tmp_path):
    stripped = tmp_path / "vulkan-game"
    subprocess.run(["strip", "-o", stripped, build_dir / "tests" / "vulkan-game"], check=True)
    path = record(program=stripped)

    def leak_site():
        return cli.rows("call_site", "growth", path, "--by-call-site")[0]

    assert leak_site().startswith("vulkan-game+0x")

    # Another program of the same name has another build id.
    (tmp_path / "other").mkdir()
    shutil.copy(build_dir / "tests" / "vulkan-workload", tmp_path / "other" / "vulkan-game")
    cli("symbolize", path, "--from", tmp_path / "other")
    assert leak_site().startswith("vulkan-game+0x")

    cli("snapshot", "add", path, "--name", "Mine", "--at", "50%")
    cli("symbolize", path, "--from", build_dir / "tests")
    stripped.unlink()
    assert leak_site() == LEAK and "Mine" in cli.rows("name", "snapshot", "list", path)


@pytest.mark.skipif(shutil.which("clang") is None, reason="needs clang")
def test_clangs_debug_information_gives_the_same_line(cli, record, build_dir, tmp_path):
    game.lavapipe_env(build_dir)
    subprocess.run(["clang", "-g", "-O2", "-no-pie", "-o", tmp_path / "game", game.SOURCE, "-lvulkan"],
                   check=True)
    assert cli.rows("call_site", "growth", record(program=tmp_path / "game"), "--by-call-site") == [LEAK]


def test_a_failed_allocation_arrives_with_its_call_and_what_was_alive(cli, record):
    path = record()
    failure, = cli.json("events", path, "--notice", "failed_allocation")
    assert (failure["type"], failure["size_bytes"], failure["heap"]) == ("failed_allocation", 1 << 50,
                                                                         "local")
    assert failure["call"]["result"] == "VK_ERROR_OUT_OF_DEVICE_MEMORY"
    assert failure["call"]["call_site"].startswith("ask_too_much ")
    assert {"name": "priority", "value": 0.25} in failure["call"]["arguments"]
    assert "1 PiB" in cli("events", path, "--calls", "--search", "OUT_OF_DEVICE", "--csv").stdout
    # The target, two minimaps, and a level's mesh and textures.
    assert cli.json("state", path, "--at", failure["ticks"])["virtual_bytes"] == (1 + 2 * 4 + 8 + 12) * MIB


@pytest.mark.parametrize("env", [{}, VALIDATION], ids=["plain", "validated"])
def test_ten_thousand_identical_messages_all_arrive(cli, record, env):
    path = record("messages", 10_000, *["invalid"] * bool(env), env=env)
    assert message_counts(cli, path)["GAME-slow-path"] == 10_000
    assert collections.Counter(cli.rows("severity text", "messages", path, "--id", "GAME-slow-path")) == {
        ("warning", "The texture upload took the slow path, since its format needs converting"): 10_000}


def test_validation_is_not_silenced_after_ten_repeats(cli, record):
    counts = message_counts(cli, record("invalid", env=VALIDATION))
    assert counts["VUID-VkBufferCreateInfo-usage-requiredbitmask"] == 20


@pytest.mark.slow
def test_a_million_repeats_stay_small(cli, record):
    path = record("messages", 1_000_000)
    assert message_counts(cli, path)["GAME-slow-path"] == 1_000_000 and path.stat().st_size < MIB


def test_two_runs_align_until_the_planted_extra_allocation(cli, record):
    base = record()
    calls = cli.json("info", base)["calls"]
    assert cli.json("events", base, "--against", record(), "--fail") == {
        "differences": 0, "same": calls, "calls": []}

    extra = record("extra")
    found = cli.json("events", base, "--against", extra, "--fail", status=1)
    difference, = found["calls"]
    assert (difference["difference"], difference["diff"]["call"], found["same"]) == (
        "only_in_diff", "vkAllocateMemory", calls)
    # It looks just like the level's own block, which follows it. Only its stack tells which is the new one.
    assert f"play_level (vulkan-game.c:{game.line_of('the planted extra')})" in cli(
        "stacks", extra, "--allocations", "--folded").stdout
    leaked = cli.json("events", extra, "--calls")[difference["diff"]["number"]]["object"]
    assert cli.rows("call", "events", extra, "--calls", "--search", leaked) == ["vkAllocateMemory"]


def test_a_changed_argument_is_one_difference(cli, record):
    difference, = cli.json("events", record(), "--against", record("larger"))["calls"]
    assert (difference["difference"], difference["base"]["call"]) == ("changed", "vkCreateBuffer")
    assert "size" in difference["changes"] and "usage" not in difference["changes"]


def test_an_id_or_a_handle_follows_one_object(cli, record):
    path = record()
    calls = cli.json("events", path, "--calls", "--search", "buffer#2")
    assert [call["call"] for call in calls] == ["vkCreateBuffer", "vkBindBufferMemory", "vkDestroyBuffer"]
    buffer, size, usage = calls[0]["arguments"][:3]
    assert (size["value"], usage["value"]) == (5 * MIB, "TRANSFER_DST|VERTEX_BUFFER")
    by_handle = cli.json("events", path, "--calls", "--search", buffer["handle"])
    assert all(call in by_handle for call in calls)
    # Not image#10 and on.
    assert set(cli.rows("object", "events", path, "--calls", "--search", "image#1")) == {"image#1"}


def test_growth_in_the_process_stands_apart_from_gpu_allocations(cli, record):
    path = record("hoard", "slow")
    menus = dict(cli.rows("name ticks", "snapshot", "list", path))
    samples = cli.json("process", path)
    first, last = [sample for sample in samples if sample["ticks"] <= menus["Menu 1"]][-1], samples[-1]
    assert all(0 < sample["private_bytes"] <= sample["resident_bytes"] for sample in samples)
    assert last["private_bytes"] - first["private_bytes"] >= 64 * MIB
    assert last["virtual_bytes"] <= 33 * MIB


def test_work_below_a_submit_and_queue_labels_reach_the_export(cli, record, tmp_path):
    path = record()
    assert cli.rows("depth kind name draws attachment_bytes", "frames", path, "--work")[:8] == [
        (0, "submit", "Submit 1", 5, None),
        (1, "command_buffer", "main", 5, None),
        (2, "label", "Scene", 5, None),
        (3, "render_pass", "256×128", 5, MIB),
        (4, "attachment", "scene colour", None, MIB),
        (4, "label", "Trees", 3, None),
        (2, "command_buffer", "overlay", 0, None),
        (3, "label", "Text", 0, None)]
    assert cli.rows("name depth allocated_bytes freed_bytes", "frames", path, "--labels") == [
        ("Level", 0, 24 * MIB, 20 * MIB), ("Loading", 1, 20 * MIB, 0)] * 3

    cli("export", path, "--output", tmp_path / "out.json")
    events = json.loads((tmp_path / "out.json").read_text())["traceEvents"]
    counts = collections.Counter((event["ph"], event["name"]) for event in events)
    assert [counts["i", name] for name in ("main", "Scene", "256×128", "Trees")] == [3] * 4
    assert [counts["X", name] for name in ("main", "Level", "Loading")] == [0, 3, 3]
    assert (counts["i", "failed_allocation"], counts["i", "vkCreateBuffer"]) == (1, 3)
    assert counts["C", "process_bytes"] == len(cli.json("process", path))


def test_a_pass_has_its_name_and_a_label_goes_on_after_it(cli, record):
    assert cli.rows("depth name draws", "frames", record("shadows"), "--work")[1:7] == [
        (1, "main", 8), (2, "shadows", 1), (3, "Casters", 1),
        (2, "Casters", 2), (3, "shadows", 2), (2, "Scene", 5)]


CPP = """#include <vulkan/vulkan.h>
namespace engine { template <int N> struct Pool { explicit Pool (VkDevice device); }; }
template <int N> engine::Pool<N>::Pool (VkDevice device) {
  VkDeviceMemory memory; VkMemoryAllocateInfo info = { VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, N };
  vkAllocateMemory (device, &info, nullptr, &memory); }
int main () {
  VkInstance instance; VkPhysicalDevice gpu; VkDevice device; uint32_t count = 1; float priority = 1;
  VkInstanceCreateInfo wanted = { VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO };
  VkDeviceQueueCreateInfo queue = { VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, 0, 0, 0, 1, &priority };
  VkDeviceCreateInfo info = { VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue };
  vkCreateInstance (&wanted, nullptr, &instance); vkEnumeratePhysicalDevices (instance, &count, &gpu);
  vkCreateDevice (gpu, &info, nullptr, &device);
  [device] { engine::Pool<4096> pool (device); } (); }
"""


@pytest.mark.slow
@pytest.mark.skipif(shutil.which("g++") is None, reason="needs g++")
def test_cpp_names_are_readable(cli, record, build_dir, tmp_path):
    game.lavapipe_env(build_dir)
    (tmp_path / "a.cpp").write_text(CPP)
    subprocess.run(["g++", "-g", "-O2", "-o", tmp_path / "a", tmp_path / "a.cpp", "-lvulkan"], check=True)
    assert cli.rows("function", "stacks", record(program=tmp_path / "a"), "--allocations")[-3:] == [
        "main (a.cpp:13)", "main::{lambda} (a.cpp:13)", "engine::Pool<4096>::Pool (a.cpp:5)"]


RUST_PROGRAM = """
#[link(name = "vulkan")]
extern "C" {
    fn vkCreateInstance(info: &[usize; 8], allocator: usize, instance: &mut usize) -> i32;
    fn vkEnumeratePhysicalDevices(instance: usize, count: &mut u32, gpu: &mut usize) -> i32;
    fn vkCreateDevice(gpu: usize, info: &[usize; 9], allocator: usize, device: &mut usize) -> i32;
    fn vkAllocateMemory(device: usize, info: &[usize; 4], allocator: usize, memory: &mut u64) -> i32;
}
struct Pool<T>(usize, T);
trait Load { fn load(&self); }
impl<T> Pool<T> {
    fn grow<const SIZE: usize>(&self) {
        (|| unsafe { vkAllocateMemory(self.0, &[5, 0, SIZE, 0], 0, &mut 0) })();
    }
}
impl<T> Load for Pool<T> { fn load(&self) { self.grow::<4096>() } }
impl<T: Load> Load for (T, fn(u8) -> u8) { fn load(&self) { self.0.load() } }
fn main() {
    let (mut instance, mut gpu, mut device, priority) = (0, 0, 0, 1f32);
    let queues = [2, 0, 0, 1, &priority as *const f32 as usize];
    unsafe {
        vkCreateInstance(&[1, 0, 0, 0, 0, 0, 0, 0], 0, &mut instance);
        vkEnumeratePhysicalDevices(instance, &mut 1, &mut gpu);
        vkCreateDevice(gpu, &[3, 0, 1 << 32, queues.as_ptr() as usize, 0, 0, 0, 0, 0], 0, &mut device);
    }
    (Pool(device, vec![1u8]), std::convert::identity as fn(u8) -> u8).load();
}
"""


@pytest.mark.skipif(shutil.which("rustc") is None, reason="needs rustc")
@pytest.mark.parametrize("options", [["-g"], ["-Csymbol-mangling-version=v0"]])
def test_rust_names_are_short_and_plain(cli, workload, output, tmp_path, options):
    (tmp_path / "game.rs").write_text(RUST_PROGRAM)
    subprocess.run(["rustc", *options, "game.rs"], cwd=tmp_path, check=True)
    cli("record", "--stacks", "--output", output, "--", tmp_path / "game")
    folded = cli("stacks", output, "--allocations", "--folded").stdout
    assert [frame.split(" (")[0] for frame in folded.split(";")[-5:]] == [
        "game::main", "game::Load::load", "game::Pool::load", "game::Pool::grow",
        "game::Pool::grow::{closure}"]
