"""What a PyTorch snapshot's memory is for: roles, steps, call sites and the reserve."""

import copy
from random import Random

import pytest

import torch_run
from expect import assert_has
from script import MIB
from torch_run import CALL, ENGINE, LIBRARY, STEP, Device, Script, frame, snapshot, stack

PACKAGES = "/env/site-packages/"


@pytest.fixture
def write(tmp_path):
    return lambda content, name="memory.pickle": torch_run.write(tmp_path / name, content)


def roles(cli, path, *options):
    return {name: size // MIB for name, size in cli.rows(
        "name size_bytes", "resources", path, "--by", "role", *options)}


def holding(*stacks):
    """A device with a tensor of 1, 2, 3... MiB from each."""
    device = Device()
    for place, frames in enumerate(stacks, 1):
        device.alloc(device.reserve(place * MIB), place * MIB, frames)
    return device


@pytest.mark.parametrize("native", [False, True])
@pytest.mark.parametrize("adam", [False, True])
def test_state_is_twice_the_gradients_and_they_equal_the_weights(cli, write, native, adam):
    path = write(snapshot(Script(native=native).train(4, adam=adam)))
    state = {"optimizer_state": 12} if adam else {}
    assert roles(cli, path, "--at", "peak:bound") == {
        "parameter": 6, "activation": 20, "temporary": 1, "gradient": 1, **state}
    assert roles(cli, path, "--at", "frame:3") == {
        "parameter": 6, "gradient": 6, **state, **({"temporary": 6} if adam else {
            "temporary": 1, "activation": 5})}


def test_tensors_from_before_the_recording(cli, write):
    device = Device()
    device.alloc(device.reserve(2 * MIB), MIB)
    device.alloc(device.reserve(2 * MIB), 2 * MIB, Script.line(48, STEP))
    device.alloc(device.reserve(4 * MIB), 4 * MIB, Script.line(40))
    assert roles(cli, write(snapshot(device, keep=2))) == {"earlier": 1, "optimizer_state": 2, "other": 4}


@pytest.mark.parametrize("frames, role", [
    (Script.line(42, frame("??", 0, "at::autocast::cached_cast(c10::ScalarType)"), CALL), "autocast_copy"),
    (Script.line(48, CALL, frame(PACKAGES + "lightning/loop.py", 9, "closure"), STEP), "activation"),
    (Script.line(48, CALL, frame("/work/muon.py", 9, "step"), STEP), "optimizer_state"),
    ([CALL, frame(LIBRARY + "utils/checkpoint.py", 1100, "unpack_hook")], "gradient"),
    ([CALL, frame("/work/model.py", 3, "backward"), ENGINE], "gradient"),
    ([frame("C:\\env\\site-packages\\torch\\optim\\adam.py", 9, "step"), frame("a.py", 1, "main")],
     "optimizer_state"),
    (Script.line(9, frame(PACKAGES + "transformers/modeling_utils.py", 9, "from_pretrained")), "parameter"),
    ([], "other")])
def test_a_role_comes_from_the_stack(cli, write, frames, role):
    assert roles(cli, write(snapshot(holding(frames)))) == {role: 1}


def test_the_summary_explains_the_peak_of_tensors_by_role(cli, write):
    script = Script(unit=32 * MIB)
    device = script.train(4)
    device.reserve(64 * MIB)
    path = write(snapshot(device))
    peak = cli.json("summary", path)["peak"]
    assert peak["ticks"] == cli.json("state", path, "--at", "peak:bound")["ticks"]
    assert [(part["name"], part["size_bytes"] // script.unit) for part in peak["parts"]] == [
        ("activation", 20), ("optimizer_state", 12), ("parameter", 6), ("gradient", 1), ("temporary", 1)]
    assert "Activations" in cli("summary", path).stdout
    assert cli.json("summary", path, "--budget", peak["size_bytes"])["budget"]["over_bytes"] == 64 * MIB
    assert cli.rows("kind size_bytes", "findings", path) == [
        ("activations", 10 * script.unit), ("optimizer_state", 9 * script.unit)]
    assert cli.json("findings", write(snapshot(Script().train(4)))) == []


@pytest.mark.parametrize("options, steps", [
    ({}, 5), ({"adam": False}, 5), ({"passes": 4}, 5), ({"adam": False, "passes": 2}, 10)])
def test_steps_end_with_the_optimizer_or_else_the_backward_pass(cli, write, options, steps):
    path = write(snapshot(Script().train(5, **options)))
    assert cli.json("summary", path)["rounds"] == {"count": steps, "source": "steps"}


@pytest.mark.parametrize("seed", range(6))
def test_no_cut_of_a_healthy_run_is_an_error(cli, write, seed):
    """A ring buffer drops the start, and the snapshot may be taken anywhere."""
    rng = Random(seed)
    script = Script(layers=rng.choice([4, 60]), native=seed % 2 == 0)
    if seed < 4:
        script.train(5, adam=seed < 2, passes=rng.choice([1, 3]))
    for _ in range(5 * (seed >= 4)):
        script.drop(script.forward(saves=False)[1], script.line(42))
    script.forward()
    total = len(script.device.events)
    for keep in {round(total ** rng.uniform(0.4, 1)) for _ in range(8)}:
        path = write(snapshot(script.device, keep=keep))
        assert cli.json("findings", path, "--severity", "warning") == [], keep


def test_a_window_of_results_that_was_full_before_the_recording(cli, write):
    script, window, starts = Script(), [], []
    for _ in range(24):
        starts.append(len(script.device.events))
        script.train(1)
        window += script.make(1, script.line(52))
        script.drop([window.pop(0)] if len(window) > 10 else [], script.line(52))
    path = write(snapshot(script.device, keep=len(script.device.events) - starts[16]))
    assert cli.json("findings", path, "--severity", "warning") == []


def test_a_kept_graph_is_one_error(cli, write):
    path = write(snapshot(Script().train(8, keeps_graph=True)))
    [leak] = cli.json("findings", path, "--severity", "error")
    assert_has(leak, {"kind": "leak", "bytes_per_round": 20 * MIB})
    assert "autograd graph" in leak["detail"]


@pytest.mark.parametrize("saves, leaked", [(False, 1), (True, 20)])
def test_a_model_that_is_only_called_and_whose_results_are_kept(cli, write, saves, leaked):
    script = Script()
    for _ in range(8):
        script.forward(saves)
    assert cli.rows("kind bytes_per_round", "findings", write(snapshot(script.device)),
                    "--severity", "error") == [("leak", leaked * MIB)]


def test_a_loop_without_any_model(cli, write):
    script = Script(layers=0)
    for _ in range(12):
        batch = script.make(1, script.line(30))
        script.make(1, script.line(31))
        script.drop(batch, script.line(30))
    assert cli.rows("title", "findings", write(snapshot(script.device)), "--kind", "leak") == [
        "“/work/train.py:31” leaks 1.00 MiB a step"]


def test_a_loop_over_the_weights_is_no_loop_of_steps(cli, write):
    device = Device()
    for number in range(80):
        size = (1 + number % 3) * MIB
        scratch = device.alloc(device.reserve(size), size, stack(30))
        device.alloc(device.reserve(size), size, stack(31))
        device.free(scratch)
    assert cli.json("findings", write(snapshot(device)), "--severity", "warning") == []


def test_a_call_site_is_the_users_own_line(cli, write):
    model = frame("/work/model.py", 7, "forward")
    path = write(snapshot(holding(
        Script.line(42, frame(PACKAGES + "einops/einops.py", 5, "einsum"), model),
        Script.line(42, frame("/cache/ab/" + "c" * 52 + ".py", 5, "call"), model),
        Script.line(43, frame(PACKAGES + "transformers/llama.py", 83, "forward"), CALL),
        Script().in_backward("DivBackward0"), [])))
    assert set(cli.rows("name script_site resources", "resources", path, "--by", "call-site")) == {
        ("/work/model.py:7", None, 2), (PACKAGES + "transformers/llama.py:83", "/work/train.py:43", 1),
        ("DivBackward0", None, 1), (None, None, 1)}
    assert "Gradients (no line)" in cli("resources", path, "--by", "family").stdout
    assert "einops.py:5" in cli("resources", path, "--no-skip", "einops").stdout


def test_skip_reaches_names_findings_and_the_breakdown(cli, write):
    path = write(snapshot(Script().train(8, keeps_graph=True)))
    for command in ("findings", "breakdown", "summary", "resources"):
        assert "model.py:" in cli(command, path).stdout
        skipped = cli(command, path, "--skip", "model.py").stdout
        assert "model.py:" not in skipped and "train.py:42" in skipped


def test_a_long_path_keeps_its_end(cli, write):
    path = write(snapshot(holding([frame("/home" + "/folder" * 20 + "/model.py", 7, "f")])))
    assert cli("resources", path, "--by", "family").stdout.splitlines()[1].startswith(
        "…" + "/folder" * 6 + "/model.py:7")


@pytest.mark.parametrize("lines, changes", [
    ([11, 12, 13, 21], []), ([10, 11, 15, 23], []), ([7, 8, 9, 17], []),
    ([11, 12, 13, 21, 16], [("/copy/train.py:16", 5 * MIB)]),
    ([10, 11, 12], [("/work/train.py:20", -4 * MIB)])])
@pytest.mark.parametrize("by", ["name", "family", "call-site"])
def test_runs_match_although_lines_have_moved(cli, write, lines, changes, by):
    before = write(snapshot(holding(*(stack(line) for line in [10, 11, 12, 20]))), "before.pickle")
    after = write(snapshot(holding(*([frame("/copy/train.py", line, "train")] for line in lines))))
    groups = cli.json("compare", before, after, "--base", "end", "--diff", "end", "--by", by)["groups"]
    assert [(group["name"], group["delta_bytes"]) for group in groups] == changes


def test_reserved_memory_is_accounted_for_by_cause(cli, write):
    device = Device()
    device.reserve(64 * MIB)
    device.reserve(32 * MIB, private=True)
    device.alloc(device.reserve(20 * MIB), 4 * MIB - 100, stack(1))
    device.alloc(device.reserve(12 * MIB), 11 * MIB + MIB // 2, stack(2))
    device.request_free(device.alloc(device.reserve(8 * MIB), 8 * MIB, stack(3)))
    expected = {"fragments": 16 * MIB, "free_segments": 64 * MIB, "private_pools": 32 * MIB,
                "rounding": MIB // 2 + 100, "pending_frees": 8 * MIB}
    peak = cli.json("summary", write({"segments": snapshot(device)["segments"]}))["peak"]
    assert peak["reserve"] == {cause + "_bytes": size for cause, size in expected.items()}
    assert {part["name"]: part["size_bytes"] for part in peak["parts"]} == {
        **expected, "other": 15 * MIB + MIB // 2 - 100}
    assert peak["size_bytes"] == sum(part["size_bytes"] for part in peak["parts"]) == 136 * MIB


def test_frees_that_wait_for_a_stream(cli, write):
    device = Device()
    waiting = [device.reserve(64 * MIB) for _ in range(3)]
    for address in waiting:
        device.request_free(device.alloc(address, 64 * MIB, stack(3)))
    for address in waiting:
        device.free(address)
    assert cli.rows("cause size_bytes", "findings", write(snapshot(device))) == [("pending_frees", 128 * MIB)]


@pytest.mark.parametrize("cause", ["fragments", "free_segments", "private_pools"])
def test_a_large_gap_gets_its_cause_without_any_step(cli, write, cause):
    device = Device()
    device.alloc(device.reserve(100 * MIB), 2 * MIB if cause == "fragments" else 100 * MIB, stack(1))
    device.reserve(2 * MIB if cause == "fragments" else 100 * MIB, private=cause == "private_pools")
    assert cli.rows("kind cause size_bytes", "findings", write(snapshot(device))) == [
        ("idle_memory", cause, 100 * MIB)]


def test_a_graphs_pool_is_no_fragmentation(cli, write):
    device = Device()
    device.reserve(100 * MIB, private=True)
    device.log("oom", stack(13), size=40 * MIB, device_free=MIB)
    assert cli.rows("cause", "findings", write(snapshot(device)), "--kind", "out_of_memory") == ["full"]


def test_a_cache_that_is_flushed_in_the_loop(cli, write):
    [flush] = cli.json("findings", write(snapshot(Script(unit=2 * MIB).train(6, flushes=True))))
    assert_has(flush, {"kind": "churn", "count": 6, "call_site": "/work/train.py:50"})
    assert "Take empty_cache() out" in flush["detail"]

    script = Script(unit=2 * MIB)
    script.train(1, flushes=True)
    assert cli.json("findings", write(snapshot(script.train(5)))) == []


@pytest.fixture
def ranks(tmp_path):
    """Of ranks 0, 1, 2 and 10, the last keeps 128 MiB more."""
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "notes.txt").write_text("Not a snapshot")
    usual = Script().train(3)
    odd = copy.deepcopy(usual)
    odd.alloc(odd.reserve(128 * MIB), 128 * MIB, stack(70))
    return [torch_run.write(tmp_path / "run" / f"rank{rank}.pickle", snapshot(odd if rank == 10 else usual))
            for rank in (0, 1, 2, 10)]


def test_ranks_open_together_and_the_odd_one_is_named(cli, ranks):
    for operands in ranks, [ranks[0].parent]:
        [odd] = cli.json("findings", *operands)
        assert_has(odd, {"kind": "imbalance", "device": 10, "name": "/work/train.py:70"})
        assert "rank10.pickle" in odd["detail"]
        cli("check", *operands, "--max-bound", "100MiB", status=1)
        cli("check", *operands, "--max-bound", "100MiB", "--device", 2)
    assert_has(cli.json("info", ranks[0].parent), {"device": 10, "devices": "0, 1, 2, 10"})
    assert cli.json("findings", *ranks[:3]) == []


def test_the_odd_rank_is_blamed_on_what_no_other_line_makes_up_for(cli, tmp_path):
    def write(rank, *tensors):
        script = Script().train(3)
        for size, line in tensors:
            script.alloc(script.reserve(size), size, stack(line))
        return torch_run.write(tmp_path / f"rank{rank}.pickle", snapshot(script))

    ranks = write(0, (512 * MIB, 60)), write(1, (512 * MIB, 61), (128 * MIB, 70))
    assert cli.rows("name", "findings", *ranks, "--kind", "imbalance") == ["/work/train.py:70"]


def test_a_rank_that_cannot_be_read_is_named(cli, ranks):
    ranks[1].write_bytes(ranks[1].read_bytes()[:-50])
    assert "rank1.pickle" in cli("findings", ranks[0].parent, status=3).stderr


def test_an_axis_by_event_gives_waits_no_room(cli, write):
    device = holding(*[stack(1)] * 20)
    for place, event in enumerate(device.events):
        event["time_us"] = 1000 + place + 10**6 * (place >= 36)
    path = write(snapshot(device))
    assert len(set(cli.rows("total", "timeline", path, "--buckets", 4))) == 2
    buckets = cli.rows("from_ticks to_ticks total", "timeline", path, "--buckets", 4, "--by-event")
    assert [total // MIB for _, _, total in buckets] == [15, 55, 120, 210]
    assert [start for start, _, _ in buckets] == [0] + [end + 1 for _, end, _ in buckets[:-1]]


def test_an_evaluation_that_keeps_its_outputs_after_the_last_step(cli, write):
    script = Script()
    script.train(6)
    for _ in range(200):
        script.forward(saves=False)
    path = write(snapshot(script.device))
    assert cli.rows("kind name size_bytes", "findings", path) == [("rise", "/work/model.py:62", 200 * MIB)]
    assert "after the last" in cli("findings", path, "--fail", status=2).stderr


def test_no_cut_lets_earlier_tensors_excuse_a_leak(cli, write):
    """Gradients from before the recording are freed, and have the size of what leaks."""
    script, starts = Script(), []
    for _ in range(12):
        starts.append(len(script.device.events))
        script.train(1)
        script.make(1, script.line(64))
    for start in range(starts[2], starts[3], 7):
        path = write(snapshot(script.device, keep=len(script.device.events) - start))
        assert cli.rows("name", "findings", path, "--kind=leak") == ["/work/train.py:64"], start


def test_growth_over_a_single_step_goes_from_end_to_end(cli, write):
    path = write(snapshot(Script().train(1)))
    start, end = (cli.json("state", path, "--at", moment)["bound_bytes"] for moment in ("start", "end"))
    assert sum(cli.rows("delta_bytes", "growth", path)) == end - start > 0
