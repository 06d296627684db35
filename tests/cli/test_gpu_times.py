"""`record --gpu-times`, on tools/scenes-timed.c."""

import collections
import json
import statistics

import pytest

from lavapipe import lavapipe_env

VALIDATION = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG": "layer"}


@pytest.fixture
def record(cli, build_dir, tmp_path):
    def record(*options, scene="timed", **env):
        path = tmp_path / f"out{len(options)}.rmv"
        record.done = cli("record", *options, "--output", path, "--", build_dir / "tests" / "vulkan-scene",
                          scene, env={**lavapipe_env(build_dir), **env})
        return path
    return record


def times_of(rows, name):
    return [row["gpu_ticks"] for row in rows if row["name"] == name]


def test_the_picture_is_the_same_and_validation_is_quiet(cli, record):
    plain = record()
    picture = record.done.stdout
    assert {row["gpu_ticks"] for row in cli.json("frames", plain, "--work")} == {None}
    timed = record("--gpu-times", **VALIDATION)
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in record.done.stderr
    assert record.done.stdout == picture != "0\n"
    assert [row for row in cli.json("messages", timed) if row["severity"] == "error"] == []
    counts = [cli.rows("name resources", "resources", path, "--objects", "--by", "kind")
              for path in (plain, timed)]
    assert counts[0] == counts[1]


def test_ten_times_the_work_takes_several_times_as_long(cli, record):
    path = record("--gpu-times")
    rows = cli.json("frames", path, "--work")
    light, heavy = times_of(rows, "light"), times_of(rows, "heavy")
    assert len(set(heavy)) > 1 and min(heavy) > 3 * min(light)

    summary = {row["name"]: row for row in cli.json("frames", path, "--gpu")}
    assert [summary["heavy"][key] for key in ("count", "total_ticks", "median_ticks", "worst_ticks")] == [
        5, sum(heavy), statistics.median(heavy), max(heavy)]
    third = [row for row in rows if row["name"] == "again"][2]
    part = cli.json("frames", path, "--gpu", "--from", third["gpu_from_ticks"], "--to", third["gpu_to_ticks"])
    assert times_of(rows, "heavy")[2] == next(row["total_ticks"] for row in part if row["name"] == "heavy")


def test_children_lie_inside_their_parents_between_submit_and_fence(cli, record):
    path = record("--gpu-times")
    submits = cli.rows("ticks", "events", path, "--calls", "--search", "vkQueueSubmit")
    fences = cli.rows("ticks", "events", path, "--calls", "--search", "vkDestroyFence")
    bounds = {}
    for row in cli.json("frames", path, "--work"):
        number = row["submit"] - 1
        outer = bounds[row["depth"] - 1] if row["depth"] else (
            submits[number], fences[number - 1] if 0 < number <= len(fences) else float("inf"))
        bounds[row["depth"]] = outer
        if row["gpu_ticks"] is not None:
            assert outer[0] <= row["gpu_from_ticks"] <= row["gpu_to_ticks"] <= outer[1], row
            bounds[row["depth"]] = row["gpu_from_ticks"], row["gpu_to_ticks"]
    assert (len(submits), len(fences)) == (10, 8)


def test_places_that_cannot_be_timed_are_null(cli, record):
    rows = cli.json("frames", record("--gpu-times"), "--work")
    for name in "in secondary", "simultaneous", "suspends", "resumes", "canvas":
        assert set(times_of(rows, name)) == {None}, name
    for name, count in ("two views", 1), ("many", 300), ("first half", 1), ("second half", 1), ("twice", 2):
        assert [ticks is not None for ticks in times_of(rows, name)] == [True] * count, name


def test_the_export_has_only_durations_that_were_measured(cli, record, tmp_path):
    def export(path):
        cli("export", path, "--output", tmp_path / "out.json")
        events = collections.defaultdict(list)
        for event in json.loads((tmp_path / "out.json").read_text())["traceEvents"]:
            events[event["name"]].append(event.get("dur"))
        return events

    assert export(record())["heavy"] == [None] * 5
    path = record("--gpu-times")
    microseconds = [ticks / 10 for ticks in times_of(cli.json("frames", path, "--work"), "heavy")]
    assert export(path)["heavy"] == pytest.approx(microseconds)
    assert export(path)["simultaneous"] == [None] * 2


def test_a_summary_without_times_says_how_to_get_them(cli, record):
    assert "--gpu-times" in cli("frames", record(), "--gpu", status=None).stderr


def test_a_queue_that_waits_for_the_host_is_never_waited_for(cli, record):
    rows = cli.json("frames", record("--gpu-times", scene="wait-before-signal"), "--work")
    assert [ticks is not None for ticks in times_of(rows, "waits")] == [True] * 300


def test_each_view_of_either_kind_of_pass_has_a_query(cli, record):
    path = record("--gpu-times", scene="multiview", **VALIDATION)
    assert [row for row in cli.json("messages", path) if row["severity"] == "error"] == []
    rows = cli.json("frames", path, "--work")
    assert [ticks is not None for ticks in times_of(rows, "eyes")] == [True] * 100


def test_nothing_is_timed_between_a_suspended_pass_and_its_resumption(cli, record):
    rows = cli.json("frames", record("--gpu-times", scene="suspended"), "--work")
    for name in "suspends", "idles", "in between", "around the rest", "resumes":
        assert times_of(rows, name) == [None], name
    for name in "clear", "first half", "second half":
        assert times_of(rows, name)[0] > 0, name
