"""`record --uses` on tools/scenes-uses.c."""

import os

import pytest

import mock_layer
from lavapipe import lavapipe_env
from script import MIB

VALIDATED = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}


@pytest.fixture
def record(cli, build_dir, output):
    def record(scene, *options, status=0, **env):
        done = cli("record", *options, "--force", "--output", output, "--",
                   build_dir / "tests" / "vulkan-scene", scene, env={**lavapipe_env(build_dir), **env},
                   status=status)
        record.printed = done.stdout
        return output
    return record


@pytest.fixture
def mocked(build_dir, tmp_path):
    return {**mock_layer.write_manifest(build_dir, tmp_path), "MOCK_DOES_NO_WORK": "1"}


def assert_named_uses(cli, path, count):
    rows = [row for row in cli.json("resources", path, "--from", "start") if ": " in (row["name"] or "")]
    assert len(rows) == count
    assert [row["name"] for row in rows if not row["name"].startswith(row["use"])] == []
    assert all((row["use"] == "seen") == (row["first_used_ticks"] is not None)
               for row in rows if row["use"] != "unknown")


@pytest.mark.parametrize("options", [[], ["--gpu-times"]])
def test_each_way_to_use_a_resource_and_each_that_is_none(cli, record, options):
    assert_named_uses(cli, record("ways", "--uses", *options), 46)


@pytest.mark.parametrize("scene", ["ways", "frame-graph"])
def test_validation_says_the_same_with_uses(cli, record, scene):
    def messages(*options):
        return cli.rows("message_id", "messages", record(scene, *options, **VALIDATED))
    assert messages("--uses") == messages()


def test_without_the_flag_nothing_is_said_of_uses(cli, record):
    path = record("frame-graph")
    assert "use" not in cli.json("resources", path)[0]
    assert cli.json("findings", path, "--kind", "unused,could_share") == []
    for command in ["resources", "--by", "use"], ["resources", "--use", "idle"], ["timeline", "--by", "use"]:
        assert "record --uses" in cli(command[0], path, *command[1:], status=2).stderr
    cli("findings", path, "--kind", "unused", "--fail", status=2)


def test_an_unknown_command_gets_its_arguments_and_makes_all_unknown(cli, record, mocked):
    path = record("unknown-command", "--uses", **mocked)
    assert record.printed == "0.5 1 2 3 4 5 6.5 7 8\n"
    assert_named_uses(cli, path, 4)


def test_a_killed_program_loses_no_use(cli, record):
    path = record("killed-while-using", "--uses", status=None)
    assert_named_uses(cli, path, 2)
    last_submit = cli.rows("ticks", "events", path, "--calls", "--search", "vkQueueSubmit")[-1]
    assert cli.rows("last_used_ticks", "resources", path, "--search", "seen:") == [last_submit]


def test_only_targets_that_keep_nothing_could_share(cli, record):
    path = record("frame-graph", "--uses")
    assert cli.rows("count size_bytes", "findings", path, "--kind", "could_share") == [(3, 4 * MIB)]
    assert cli.json("findings", path, "--kind", "unused") == []


@pytest.mark.parametrize("second, can_share", [
    ("", True), ("RENDER_PASS=1", True), ("LEVELS=2", False),
    ("FIRST_DRAWN_FRAME=5", True), ("FIRST_DRAWN_FRAME=15", False), ("READ_AT_EXIT=1", False),
    ("UNDER_BUFFER=1", False), ("UNDER_BUFFER=1 ENGINE=DXVK", True), ("UNDER_BUFFER=1 ENGINE=vkd3d", True),
    *((f"LAYERS=2 RENDER_PASS={render_pass} {reach}", can_share) for render_pass in (0, 1)
      for reach, can_share in [("DRAWN_LAYERS=1", False), ("DRAWN_LAYERS=2", True),
                               ("VIEW_MASK=1", False), ("VIEW_MASK=2", False), ("VIEW_MASK=3", True)])])
def test_a_target_can_share_only_if_all_of_it_is_given_up_each_time(cli, record, mocked, second, can_share):
    path = record("two-targets", "--uses", **mocked, **dict(word.split("=") for word in second.split()))
    assert cli.rows("size_bytes", "findings", path, "--kind", "could_share") == [4 * MIB] * can_share


@pytest.mark.parametrize("seed", range(int(os.environ.get("TIDEMARK_SEEDS", 4))))
def test_first_and_last_uses_are_those_of_a_plain_tally(cli, record, mocked, seed):
    path = record("random-uses", "--uses", SEED=str(seed), **mocked)
    submits = [None, *cli.rows("ticks", "events", path, "--calls", "--search", "vkQueueSubmit")]
    lines = map(str.split, record.printed.splitlines())
    expected = {name: (submits[int(first)], submits[int(last)]) for name, first, last in lines}
    rows = cli.rows("name first_used_ticks last_used_ticks", "resources", path, "--from", "start")
    assert len(expected) > 20
    assert {name: (first, last) for name, first, last in rows if name in expected} == expected
