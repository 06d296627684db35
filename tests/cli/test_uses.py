"""Uses in journals that journal.py writes: the lists, the timeline and the findings."""

import pytest

from journal import Journal, Kind
from script import BASE, MIB

USE, PLAN, ROUND = 17, 18, 19
FOLLOWED, BEGINS, ENDS, MORE_THAN_FILL, DOUBTED, ALL_DOUBTED, LENT = range(1, 8)
ADDRESS = 2
FRAME = 3200
N_FRAMES = 100
SIZE = 4 * MIB


class Run:
    """Buffers of 4 MiB, and a hundred frames that count from 1."""

    def __init__(self, script, write):
        self.script, self.write = script, write
        self.journal = Journal()
        self.journal.call(0, "vkCreateDevice")
        self.queue = self.journal.object("queue", 1)
        self.n_buffers = 0
        self.records = {frame: [] for frame in range(1, N_FRAMES + 1)}
        script.allocate(BASE, 64 * MIB)

    def buffer(self, name, *runs, fills=False, followed=True, offset=None, size=SIZE):
        """Each run is its first and last frame. Without a last, it never ends."""
        self.n_buffers += 1
        number = self.n_buffers
        offset = (number - 1) * SIZE if offset is None else offset
        self.script.buffer(number, size).bind(number, BASE + offset, size).name(number, name)
        buffer = self.journal.object("buffer", number, number)
        if followed:
            self.journal.put(USE, FOLLOWED, buffer, 0)
        for first, last in runs:
            self.records[first].append((USE, BEGINS, buffer, 0))
            if not fills:
                self.records[first].append((USE, MORE_THAN_FILL, buffer, 0))
            if last:
                self.records[last + 2].append((USE, ENDS, buffer, 2))
        return buffer

    def plan(self, frames, *targets):
        """Each target is a buffer, its queue or 0, its first step and its last."""
        plan = self.journal.put(PLAN, *(field for target in targets for field in target))
        for frame in frames:
            self.records[frame].append((ROUND, plan))

    def finish(self):
        for frame, records in self.records.items():
            self.script.at(frame * FRAME).present()
            self.journal.call(frame * FRAME, "vkQueuePresentKHR", ("queue", Kind.OBJECT, self.queue))
            for record in records:
                self.journal.put(*record)
        return self.journal.add_to(self.write())


@pytest.fixture
def run(script, trace):
    return Run(script, trace)


@pytest.fixture
def mixed(run):
    run.buffer("busy", (1, None))
    run.buffer("upload", (1, 3))
    run.buffer("decal", (2, 2), fills=True)
    run.buffer("menu", (1, 5), (80, 90))
    run.buffer("spare")
    run.journal.put(USE, DOUBTED, run.buffer("pointer", (1, 1)), ADDRESS)
    run.buffer("stranger", followed=False)
    return run.finish()


def test_each_resource_has_its_first_and_last_use(cli, mixed):
    keys = "name use first_used_ticks last_used_ticks idle_ticks unknown_because"
    assert cli.rows(keys, "resources", mixed, "--at", "frame:50") == [
        ("busy", "seen", FRAME, 100 * FRAME, 0, None),
        ("upload", "seen", FRAME, 3 * FRAME, 47 * FRAME, None),
        ("decal", "seen", 2 * FRAME, 2 * FRAME, 48 * FRAME, None),
        ("menu", "seen", FRAME, 90 * FRAME, 45 * FRAME, None),
        ("spare", "never", None, None, 50 * FRAME, None),
        ("pointer", "unknown", FRAME, FRAME, None, "address"),
        ("stranger", "unknown", None, None, None, "not_followed")]


def test_lists_are_filtered_and_grouped_by_use(cli, mixed):
    def names(*options):
        return cli.rows("name", "resources", mixed, "--at", "frame:50", *options)
    rate = cli.json("info", mixed)["ticks_per_second"]
    assert names("--use", "in_use,never") == ["busy", "spare"]
    assert names("--idle-for", f"{47.5 * FRAME / rate:.9f}s") == ["decal", "spare"]
    assert sorted(names("--by", "use")) == ["idle", "in_use", "never", "unknown"]
    assert "unit" in cli("resources", mixed, "--idle-for", "5", status=2).stderr
    tree = cli("breakdown", mixed, "--at", "frame:50", "--levels", "idle_time", "--use", "idle").stdout
    assert "Idle for less than a second" in tree and "12.00 MiB" in tree and "Unbound" not in tree


@pytest.mark.parametrize("frame, counts", [
    (20, (5, 0, 1, 1)), (31, (5, 0, 1, 1)), (32, (4, 0, 1, 2)), (50, (1, 3, 1, 2)), (80, (2, 2, 1, 2))])
def test_the_timeline_stacks_what_is_in_use_under_the_rest(cli, mixed, frame, counts):
    [bucket] = cli.json("timeline", mixed, "--by", "use", "--from", frame * FRAME, "--to", frame * FRAME)
    expected = dict(zip(["in_use", "idle", "never", "unknown"], (count * SIZE for count in counts)))
    assert list(bucket["values"].items()) == [*expected.items(), ("unbound", 36 * MIB)]


def test_what_stays_idle_for_most_of_the_run_is_unused(cli, mixed):
    assert sorted(cli.rows("title", "findings", mixed, "--kind", "unused")) == [
        "4.00 MiB of “decal” is filled, and then never used",
        "4.00 MiB of “spare” is never used",
        "4.00 MiB of “upload” is not used after frame 3"]
    text = " ".join(cli("findings", mixed, "--kind", "unused").stdout.split())
    assert "The use of another 8.00 MiB is unknown" in text and "It was last used at" in text
    assert cli.json("summary", mixed, "--budget", "56MiB")["budget"]["saved_bytes"] == 2 * SIZE


def test_a_use_after_the_judged_range_still_counts(cli, mixed):
    assert "menu" not in cli.rows("name", "findings", mixed, "--kind", "unused", "--to", "frame:79")


def test_only_the_idle_members_of_a_family_count(cli, run):
    for number, last in enumerate([None, 60, 40, 10]):
        run.buffer(f"tile {number}", (1, last))
    assert cli.rows("name count size_bytes", "findings", run.finish(), "--kind", "unused") == [
        ("tile *", 2, 2 * SIZE)]


@pytest.mark.parametrize("record", [
    (USE, ALL_DOUBTED, 0, 6), (USE, DOUBTED, 2, 99), (USE, 99, 2, 0), (USE, LENT, 2, 0),
    (USE, BEGINS, 999, 0), (USE, ENDS, 2, 999), (ROUND, 5), (PLAN, 2, 1, 5, 4)])
def test_no_doubt_or_damage_reads_as_unused(cli, run, record):
    assert run.buffer("spare") == 2
    run.records[90].append(record)
    assert "unused" not in cli.rows("kind", "findings", run.finish(), status=None)


def test_bytes_that_another_resource_uses_are_not_unused(cli, run):
    run.buffer("used", (1, None))
    run.buffer("twin", offset=0)
    run.buffer("part", offset=MIB, size=2 * MIB)
    run.buffer("early", (1, 2), offset=0, size=3 * MIB)
    path = run.finish()
    assert cli.rows("use", "resources", path) == ["seen", "seen", "unknown", "unknown"]
    assert cli.json("findings", path, "--kind", "unused") == []


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("last_frame, n_findings", [(47, 1), (73, 0)])
def test_shared_bytes_are_idle_only_after_their_last_user(cli, run, first, last_frame, n_findings):
    for tenant in first, 1 - first:
        run.buffer(f"tenant {tenant}", [(1, 45), (46, last_frame)][tenant], offset=0)
    assert len(cli.json("findings", run.finish(), "--kind", "unused")) == n_findings


def chain(run, frames):
    targets = [run.buffer(f"effect {number}", (1, None)) for number in range(4)]
    run.plan(frames, *((target, run.queue, step, step + 1) for step, target in enumerate(targets)))
    return targets


def test_a_chain_of_targets_needs_two_and_is_drawn(cli, run, tmp_path):
    chain(run, range(1, 101))
    path = run.finish()
    assert cli.rows("name count size_bytes", "findings", path, "--kind", "could_share") == [
        ("effect *", 4, 2 * SIZE)]
    cli("report", path, "--output", tmp_path / "report.md")
    assert "░" * 6 + "█" * 12 + "░" * 12 in (tmp_path / "report.md").read_text()


def test_a_chain_in_a_few_frames_is_not_the_usual(cli, run):
    chain(run, range(1, 55))
    assert cli.json("findings", run.finish(), "--kind", "could_share") == []


def test_a_target_that_keeps_its_contents_once_in_play_cannot_share(cli, run):
    targets = chain(run, range(1, 99))
    run.plan([99], (targets[0], 0, 0, 0))
    assert cli.rows("count size_bytes", "findings", run.finish(), "--kind", "could_share") == [(3, SIZE)]


@pytest.mark.parametrize("last_step, saved", [(1, [2 * SIZE]), (2, [SIZE]), (4, [])])
def test_a_target_that_is_needed_for_longer_in_one_frame_stays_apart(cli, run, last_step, saved):
    first, second, *later = chain(run, range(1, 99))
    run.plan([99], (first, run.queue, 0, last_step), (second, run.queue, 1, max(last_step, 2)),
             *((target, run.queue, step, max(last_step, step + 1)) for step, target in enumerate(later, 2)))
    assert cli.rows("size_bytes", "findings", run.finish(), "--kind", "could_share") == saved


def test_a_target_that_changes_its_queue_cannot_share(cli, run):
    targets = chain(run, range(1, 99))
    run.plan([99], (targets[0], run.journal.object("queue", 2), 0, 0))
    assert cli.rows("count size_bytes", "findings", run.finish(), "--kind", "could_share") == [(3, SIZE)]


def test_targets_on_two_queues_cannot_share(cli, run):
    other = run.journal.object("queue", 2)
    run.plan(range(1, 101), (run.buffer("a", (1, None)), run.queue, 0, 1),
             (run.buffer("b", (1, None)), other, 2, 3))
    assert cli.json("findings", run.finish(), "--kind", "could_share") == []


def test_a_leak_says_when_its_members_were_last_used(cli, script, trace):
    journal = Journal()
    script.allocate(BASE, 64 * MIB)
    for frame in range(1, 51):
        script.at(frame * FRAME).buffer(frame, MIB).bind(frame, BASE + frame * MIB, MIB)
        script.name(frame, f"tooltip {frame}").present()
        journal.call(frame * FRAME, "vkQueuePresentKHR")
        buffer = journal.object("buffer", frame, frame)
        for change in [FOLLOWED, BEGINS, ENDS] if frame <= 40 else [FOLLOWED]:
            journal.put(USE, change, buffer, 0)
    text = " ".join(cli("findings", journal.add_to(trace()), "--time-unit", "ticks").stdout.split())
    assert "40 of them were last used between 3200 ticks and 128000 ticks. 10 of them are never" in text
