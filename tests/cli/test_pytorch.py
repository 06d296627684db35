"""PyTorch memory snapshots."""

import base64
import collections
import gzip
import json
import pickle
from random import Random

import pytest

import torch_run
from expect import assert_has
from script import MIB
from torch_run import Device, frame, snapshot, stack, train


@pytest.fixture
def write(tmp_path):
    return lambda content, protocol=4: torch_run.write(tmp_path / "memory.pickle", content, protocol)


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_tensors_are_named_after_the_scripts_own_line(cli, write, protocol):
    path = write(snapshot(train(Device(), 2)), protocol)
    assert cli.rows("name resources size_bytes", "resources", path, "--by", "family") == [
        ("/work/train.py:48", 12, 12 * MIB), ("/work/model.py:5", 6, 6 * MIB)]
    assert [row["function"] for row in cli.json("resource", path, 0)["stack"]] == [
        "__init__", "build", "<module>"]
    assert cli.rows("name", "allocations", path) == ["large, stream 0"]


def play_randomly(rng):
    """Returns the device, and its figures after each event."""
    device, figures = Device(times=False), []
    for _ in range(150):
        page, choice = rng.randrange(12), rng.random()
        address = device.page(page)
        if address in device.tensors:
            device.free(address)
        elif page not in device.pages:
            device.map(page, 1 + (choice < 0.3 and page + 1 not in device.pages))
        elif choice < 0.5:
            device.alloc(address, rng.randint(1, 2 * MIB), stack(page))
        elif choice < 0.9:
            device.map(page, 1, unmap=True)
        elif device.segments:
            device.release(next(iter(device.segments)))
        else:
            device.reserve(20 * MIB)
        figures += [None] * (len(device.events) - len(figures) - 1) + [device.figures()]
    return device, figures


@pytest.mark.parametrize("seed", range(8))
def test_runs_grow_split_and_merge_under_tensors_wherever_the_history_starts(cli, write, seed):
    rng = Random(seed)
    device, figures = play_randomly(rng)
    dropped = rng.randrange(100) * (seed % 2)
    path = write(snapshot(device, keep=len(device.events) - dropped))
    assert cli.json("info", path)["notices"] == []
    for place in rng.sample([place for place, known in enumerate(figures) if known and place >= dropped], 8):
        at = ("--at", place + 1 - dropped)
        assert_has(cli.json("state", path, *at), figures[place])
        rows = cli.rows("size_bytes bound_bytes", "allocations", path, *at)
        assert [sum(row[i] for row in rows) for i in (0, 1)] == [
            figures[place]["virtual_bytes"], figures[place]["bound_bytes"]]
        assert cli.json("segment", path, *at)["allocated_bytes"] == figures[place]["virtual_bytes"]
    stacked = cli.rows("total", "timeline", path, "--mode", "size", "--by", "family", "--buckets", 9)
    assert stacked == cli.rows("total", "timeline", path, "--buckets", 9)


def test_an_event_of_an_expandable_segment_shows_its_own_pages(cli, write):
    device = Device()
    device.map(0, 5)
    device.alloc(device.page(0), 512)
    device.alloc(device.page(4), 512)
    device.map(1, 3, unmap=True)
    device.map(1, 3)
    path = write(snapshot(device))
    events = cli.json("events", path)
    assert [(event["address"], event["size_bytes"], "resource" in event) for event in events[3:5]] == [
        (hex(device.page(1)), 6 * MIB, False)] * 2
    assert cli.json("events", path, "--search", "6 MiB") == events[3:5]


def test_the_busiest_device_opens_and_the_others_on_request(cli, write):
    small, large = Device(0), Device(2)
    small.reserve(2 * MIB)
    large.release(large.reserve(20 * MIB))
    path = write(snapshot(small, large))
    assert_has(cli.json("info", path), {"device": 2, "devices": "0, 2", "peak_virtual_bytes": 20 * MIB})
    assert cli.json("state", path, "--device", 0)["virtual_bytes"] == 2 * MIB
    assert "no device 1, only 0, 2" in cli("state", path, "--device", 1, status=2).stderr


def test_a_list_of_segments_in_the_oldest_layout(cli, write):
    history = [{"addr": 4096, "real_size": 1000, "frames": [frame("C:\\work\\a.py", 3, "f")]}]
    path = write([{"device": 0, "address": 4096, "total_size": 2048, "stream": 0, "segment_type": "small",
                   "blocks": [{"size": 1024, "state": "inactive"},
                              {"size": 1024, "state": "active_allocated", "history": history}]}])
    assert cli.rows("address size_bytes name", "resources", path) == [("0x1400", 1000, "C:\\work\\a.py:3")]


def test_an_event_that_does_not_fit_is_a_notice_and_changes_nothing(cli, write):
    device = Device()
    device.log("alloc", addr=device.reserve(2 * MIB), size=512)
    path = write(snapshot(device, allocator_settings={"trace_alloc_overflowed": True}))
    assert [notice["kind"] for notice in cli.json("info", path)["notices"]] == [
        "event_misfits", "events_dropped"]
    assert cli.json("state", path)["bound_bytes"] == 0


def test_annotations_name_tensors_and_end_steps(cli, write, tmp_path):
    device = Device()
    tensor = device.alloc(device.reserve(2 * MIB), 512)
    device.log("annotate", addr=tensor, size=512, user_metadata="embedding")
    device.log("snapshot")
    for _ in range(4):
        device.free(device.alloc(tensor + 512, 512))
    marks = [{"name": "Optimizer.step#SGD.step", "stage": stage, "device": 0,
              "time_us": device.events[0]["time_us"] + time} for stage, time in (("START", 5), ("END", 25))]
    path = write(snapshot(device, external_annotations=marks))
    assert cli.rows("name", "resources", path) == ["embedding"]
    assert cli.rows("name", "snapshot", "list", path) == ["snapshot 1"]
    assert cli.json("info", path)["frames"] == 1
    cli("export", path, "--output", tmp_path / "out.json")
    assert '"Optimizer.step#SGD.step"' in (tmp_path / "out.json").read_text()


@pytest.mark.parametrize("steps", [1, 2, 3, 4, 30, 200])
@pytest.mark.parametrize("stop_inside", [False, True])
def test_weights_optimizer_state_and_activations_are_no_leak(cli, write, steps, stop_inside):
    assert cli.json("findings", write(snapshot(train(Device(), steps, 24, stop_inside=stop_inside))),
                    "--kind", "leak") == []


@pytest.mark.parametrize("steps, stop_inside", [(3, False), (10, True), (200, False)])
def test_keeping_each_steps_tensor_is_a_leak(cli, write, steps, stop_inside):
    path = write(snapshot(train(Device(), steps, leaks=True, stop_inside=stop_inside)))
    assert cli.rows("title", "findings", path, "--kind", "leak") == [
        "“/work/train.py:44” leaks 1.00 MiB a step"]


@pytest.mark.parametrize("held, cause", [(MIB, "fragmented"), (19 * MIB, "full")])
def test_running_out_says_whether_fragmentation_was_the_cause(cli, write, held, cause):
    device = Device()
    for _ in range(4):
        device.alloc(device.reserve(20 * MIB), held, stack(12))
    device.log("oom", stack(13), size=40 * MIB, device_free=MIB)
    path = write(snapshot(device))
    assert cli.rows("kind cause size_bytes call_site name", "findings", path) == [
        ("out_of_memory", cause, 40 * MIB, "/work/train.py:13", "/work/train.py:12")]
    said = " ".join(cli("findings", path).stdout.split())
    assert f"80.00 MiB reserved, and tensors held {4 * held // MIB}.00 MiB" in said
    assert f"largest free block was {20 - held // MIB}.00 MiB" in said
    assert ("Of the memory that was not empty, the most was held by" in said) == (cause == "fragmented")


def test_people_read_pytorchs_words(cli, write):
    path = write(snapshot(train(Device(), 2)))
    assert [line.split()[0] for line in cli("state", path).stdout.splitlines()] == [
        "Time", "Segments", "Tensors", "Reserved", "Allocated", "Unallocated"]
    assert cli("resources", path).stdout.split()[:5] == ["Id", "Name", "Size", "Address", "Created"]
    facts, _, blocks = cli("segment", path).stdout.split("\n\n")
    assert [line.split()[0] for line in facts.splitlines()] == ["Time", "Size"]
    assert blocks.splitlines()[0].split()[3:] == ["Size", "State", "Virtual", "address", "Segment", "Tensor"]


def test_a_dictionary_that_is_filled_a_pair_at_a_time(cli, tmp_path):
    class Piecemeal(pickle._Pickler):
        _BATCHSIZE = 2

    device = train(Device(), 2)
    with (tmp_path / "a").open("wb") as file:
        Piecemeal(file, 2).dump(snapshot(device))
    assert_has(cli.json("state", tmp_path / "a"), device.figures())
    assert cli.rows("name", "resources", tmp_path / "a", "--limit", 1) == ["/work/model.py:5"]


def test_snapshots_go_to_the_data_folder(cli, write, tmp_path):
    packed = tmp_path / "packed"
    packed.write_bytes(gzip.compress(write(snapshot(train(Device(), 2))).read_bytes()))
    for path in packed, tmp_path / "memory.pickle":
        before = path.read_bytes()
        assert not cli.json("snapshot", "add", path, "--at", "peak", "--name", "top")["in_file"]
        assert cli.rows("name", "snapshot", "list", path) == ["top"] and path.read_bytes() == before


def page(content):
    """As memory_viz writes it."""
    data = pickle.dumps(content)
    padded = data + bytes(3 - len(data) % 3)
    files = [{"name": "snapshot.pickle", "base64": base64.b64encode(padded).decode()}]
    return f'\n<!DOCTYPE html>\n<script>\nconst local_files = {json.dumps(files)}\n</script>\n'.encode()


@pytest.mark.parametrize("steps, pack", [(1, bytes), (2, gzip.compress), (60, b"\n    ".__add__)])
def test_a_page_of_memory_viz_opens_as_its_snapshot(cli, write, tmp_path, steps, pack):
    content = snapshot(train(Device(), steps, 24))
    (tmp_path / "page.html").write_bytes(pack(page(content)))
    assert cli.json("summary", tmp_path / "page.html") == cli.json("summary", write(content))


@pytest.mark.parametrize("data, cause", [
    (pickle.dumps({"segments": collections.OrderedDict()}), "names a Python class"),
    (pickle.dumps({"weights": [1, 2]}), "not a PyTorch memory snapshot"),
    (pickle.dumps(snapshot(train(Device(), 1)))[:-40], "cut short"),
    (pickle.dumps({"segments": b"bytes"}), "more than plain data"),
    (b"\x80\x04" + b"(" * 100, "nested more than 64 deep"),
    (pickle.dumps({"segments": []}) * 2, "several pickles"),
    (pickle.dumps({"segments": [], "é": 1}).replace("é".encode(), b"\xc3("), "damaged"),
    (b"\x80\x04]r\xff\xff\xff\x0f.", "damaged"),
    (b"<!DOCTYPE html><html>Sign in</html>", "no PyTorch memory snapshot in it"),
    (page(snapshot(train(Device(), 1)))[:-200], "cut short"),
    (b'{\n  "schemaVersion": 1,\n  "deviceProperties": [{"id": 0}]}', "_record_memory_history"),
    (gzip.compress(b'{"traceEvents": []}'), "_dump_snapshot")], ids=range(12))
def test_a_wrong_file_gets_its_cause(cli, tmp_path, data, cause):
    (tmp_path / "a.pickle").write_bytes(data)
    assert cause in cli("info", tmp_path / "a.pickle", status=3).stderr


@pytest.mark.parametrize("rounds, keeps, titles", [
    (40, True, ["“/work/train.py:25” leaks 1.00 MiB a step"]), (40, False, []), (1, True, [])])
def test_a_loop_that_only_calls_a_model(cli, write, rounds, keeps, titles):
    """A single pass, which keeps something of each layer, is no loop."""
    device = Device()
    free = iter(range(device.reserve(2048 * MIB), 1 << 48, MIB))

    def make(line):
        address = next(free)
        device.alloc(address, MIB, stack(line, "forward"))
        return address

    for _ in range(rounds):
        last = make(20)
        for _ in range(4 if rounds > 1 else 48):
            for _ in range(3):
                before, last = last, make(21)
                device.free(before)
            if rounds == 1:
                make(22)
        output = make(25)
        device.free(last)
        if not keeps:
            device.free(output)
    assert cli.rows("title", "findings", write(snapshot(device)), "--kind", "leak") == titles


def small_run():
    """With the sums that PyTorch states for each segment."""
    device = Device()
    first, second = device.reserve(20 * MIB), device.reserve(2 * MIB)
    device.free(device.alloc(first, 9 * MIB))
    device.alloc(first, 3000)
    device.alloc(second, 700)
    content = snapshot(device)
    for segment in content["segments"]:
        active = [block for block in segment["blocks"] if block["state"] != "inactive"]
        segment["active_size"] = segment["allocated_size"] = sum(block["size"] for block in active)
        segment["requested_size"] = sum(block["requested_size"] for block in active)
    return content


@pytest.mark.parametrize("spoil", [
    lambda segment, events: segment.update(total_size=2 * MIB),
    lambda segment, events: segment.update(address=segment["address"] + 512),
    lambda segment, events: segment.update(active_size=0),
    lambda segment, events: segment.pop("blocks"),
    lambda segment, events: segment["blocks"][0].update(requested_size=30),
    lambda segment, events: segment["blocks"][1].update(state="inactiv"),
    lambda segment, events: events[2].pop("size"),
    lambda segment, events: events[2].pop("action")])
def test_figures_that_contradict_each_other_are_damage(cli, write, spoil):
    content = small_run()
    assert not cli.json("info", write(content))["damaged"]
    spoil(content["segments"][0], content["device_traces"][0])
    assert [damage["kind"] for damage in cli.json("info", write(content))["damage"]] == ["inconsistent"]


def test_an_event_with_another_size_than_its_free_is_a_notice(cli, write):
    content = small_run()
    content["device_traces"][0][4]["size"] = MIB
    assert [notice["kind"] for notice in cli.json("info", write(content))["notices"]] == ["sizes_differ"]


@pytest.mark.parametrize("protocol", [2, 4])
def test_one_wrong_byte_never_changes_the_totals_in_silence(cli, tmp_path, protocol):
    rng, path = Random(protocol), tmp_path / "a.pickle"
    whole = pickle.dumps(small_run(), protocol)
    for _ in range(80):
        at = rng.randrange(2, len(whole))
        path.write_bytes(whole[:at] + rng.choice([b"", rng.randbytes(1), rng.randbytes(2)]) + whole[at + 1:])
        if cli("info", path, status=None).returncode != 3:
            info = cli.json("info", path)
            if info["damaged"] or info["notices"]:
                continue
            peak = cli.json("check", path, "--max-bound", "1TiB")["rules"][0]["actual_bytes"]
            assert (peak, info["peak_virtual_bytes"], cli.json("state", path)["bound_bytes"]) == (
                9 * MIB, 22 * MIB, 3700), at
