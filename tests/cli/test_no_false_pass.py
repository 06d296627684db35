"""A gate passes only what it has checked: 1 for a damaged trace, and 2 where nothing could be judged."""

import pytest

import torch_run
from script import BASE, GIB, KIB, MIB, SECOND, Script
from story import Story


@pytest.fixture
def write_run(build_dir, tmp_path):
    """Each keyword is a family that leaks: its size, and how many frames apart."""
    def write(name="run.rmv", frames=120, snapshots=(), spike=0, kept=0, **leaks):
        story = Story(Script(build_dir).container("legacy"))
        for number in range(5):
            story.make(f"mesh {number}", MIB)
        if spike:
            loader = story.make("loader", spike)
            story.play()
            story.drop(loader)
        story.play()
        if kept:
            story.make("kept", kept)
        for frame in range(frames):
            story.play()
            for family, (size, period) in leaks.items():
                if frame % period == 0:
                    story.make(f"{family}_{frame}", size)
            if frame < len(snapshots):
                story.script.snapshot(snapshots[frame])
        return story.script.write(tmp_path / name)
    return write


GATES = ["check --max-bound=1TiB", "findings --fail", "findings --fail --kind=leak", "growth --fail",
         "findings --fail --kind=crash --severity=error", "findings --fail --baseline={}",
         "growth --fail --at=10% --at=20% --at=30%", "check --baseline={} --max-growth=5%"]


def run_gate(cli, gate, path, *more, **options):
    command, *arguments = gate.split()
    return cli(command, path, *(argument.format(path) for argument in arguments), *more, **options)


@pytest.mark.parametrize("gate", GATES)
def test_a_damaged_trace_fails_every_gate(cli, write_run, gate):
    path = write_run()
    run_gate(cli, gate, path)
    path.write_bytes(path.read_bytes()[:-3])
    assert "cannot pass" in run_gate(cli, gate, path, status=1).stderr


def test_damage_is_listed_and_cannot_be_accepted(cli, write_run, tmp_path):
    whole, path = write_run("whole.rmv"), write_run()
    path.write_bytes(path.read_bytes()[:-3])
    (tmp_path / "accepted").write_text("incomplete: *")
    assert cli.rows("kind", "findings", path, "--kind=leak", "--suppress", tmp_path / "accepted", "--fail",
                    status=1) == ["incomplete"]
    result = cli.json("check", path, "--max-bound=1TiB", status=1)
    assert [(rule["rule"], rule["passed"]) for rule in result["rules"]] == [
        ("max-bound", True), ("complete", False)] and not result["passed"]
    assert not cli.json("check", whole, "--baseline", path, "--max-growth=1TiB", status=1)["passed"]


@pytest.mark.parametrize("gate", GATES[:6])
def test_a_trace_without_allocations_is_not_judged(cli, script, trace, gate):
    Story(script).play(100)
    done = run_gate(cli, gate, trace(), status=2)
    assert "no allocations" in done.stderr and not done.stdout


@pytest.mark.parametrize("gate, status", [
    ("findings --fail", 2), ("findings --fail --kind=leak,over_heap", 2), ("growth --fail", 2),
    ("findings --fail --severity=error", 2), ("findings --fail --kind=spike", 2),
    ("findings --fail --kind=over_heap", 0), ("check --max-bound=1GiB", 0)])
def test_a_short_run_passes_only_what_it_can_show(cli, script, trace, gate, status):
    story = Story(script)
    story.make("mesh")
    story.play(100)
    run_gate(cli, gate, trace(), status=status)


@pytest.mark.parametrize("gate, cause", [
    ("findings --fail --from=1min", "past the end"), ("findings --fail --kind=over_heap --from=end", "past"),
    ("findings --fail --from=frame:50 --to=frame:52", "too short"), ("findings --fail --to=0", "empty"),
    ("findings --fail --kind=not_destroyed", "cannot show"), ("findings --fail --kind=", "at least one"),
    ("growth --fail --search=mseh", "mseh"), ("growth --fail --at=1 --at=2 --at=3", "Nothing happens"),
    ("findings --fail --kind=over_heap --from=1 --to=60", "Nothing happens"),
    ("findings --fail --kind=leak,unused", "--uses"),
    ("findings --fail --from=50% --from=start", "only once"),
    ("growth --fail --search=trail --search mesh", "only once"),
    ("check --baseline={} --baseline={} --max-growth=0", "only once")])
def test_a_gate_that_judged_nothing_says_why(cli, write_run, gate, cause):
    done = run_gate(cli, gate, write_run(), status=2)
    assert cause in done.stderr and not done.stdout


def test_a_search_for_a_group_that_no_longer_grows_passes(cli, write_run):
    path = write_run(trail=(MIB, 1))
    cli("growth", path, "--fail", "--search", "MESH")
    cli("growth", path, "--fail", "--search", "trail", "--limit", 0, status=1)


def test_a_number_that_is_also_a_name_is_refused(cli, write_run):
    path = write_run(snapshots=["1", "2", "3", "1s"], trail=(MIB, 1))
    for gate in "growth --at=1 --at=2 --at=3", "findings --fail --from=2", "findings --fail --to=1s":
        assert "snapshot:" in run_gate(cli, gate, path, status=2).stderr
    run_gate(cli, "growth --fail --at=snapshot:1 --at=snapshot:2 --at=snapshot:3", path, status=1)


def test_early_snapshots_hide_no_leak(cli, write_run):
    path = write_run(snapshots=["a", "b", "c"], trail=(MIB, 10))
    assert "trail_*" in cli("growth", path, "--fail", status=1).stderr


@pytest.mark.parametrize("rule", ["--max-bound={}", "--max-virtual={}", "--max-allocations={}"])
def test_every_one_of_a_repeated_rule_counts(cli, write_run, rule):
    for limits in (1, GIB), (GIB, 1):
        result = cli.json("check", write_run(), *(rule.format(limit) for limit in limits), status=1)
        assert [each["passed"] for each in result["rules"]] == [limit > 1 for limit in limits]


def test_every_one_of_repeated_kinds_counts(cli, write_run):
    cli("findings", write_run(trail=(MIB, 1)), "--fail", "--kind", "Leak", "--kind", "churn", status=1)


def test_a_spike_while_loading_hides_no_growth(cli, write_run):
    before, after = write_run("a.rmv", spike=100 * MIB), write_run("b.rmv", spike=100 * MIB, kept=20 * MIB)
    rule, = cli.json("check", after, "--baseline", before, "--max-growth", "5%", status=1)["rules"]
    assert rule["at_end_of_play"] and (rule["actual_bytes"], rule["groups"][0]["name"]) == (20 * MIB, "kept")


@pytest.fixture
def two_devices(tmp_path):
    """The busier one is healthy. The other leaks, and then runs out."""
    busy, other = torch_run.train(torch_run.Device(0), 8, layers=30), torch_run.Device(1)
    torch_run.train(other, 8, leaks=True).log("oom", size=GIB, device_free=0)
    return torch_run.write(tmp_path / "two.pickle", torch_run.snapshot(busy, other))


def test_every_device_is_judged_and_named(cli, two_devices):
    findings = cli.json("findings", two_devices, "--fail", "--severity=error", status=1)
    assert [(each["kind"], each["device"], each["title"][:9]) for each in findings] == [
        ("out_of_memory", 1, "Device 1:"), ("leak", 1, "Device 1:")]
    assert "device 1" in cli("growth", two_devices, "--fail", status=1).stderr
    assert "Device 1" in cli("report", two_devices, "--output", "-").stdout
    assert [rule["device"] for rule in cli.json("check", two_devices, "--max-bound=1GiB")["rules"]] == [0, 1]
    cli("findings", two_devices, "--fail", "--device", 0)
    with two_devices.open("rb") as pipe:
        cli("findings", "-", "--fail", stdin=pipe, status=1)


def test_a_device_that_ran_too_little_is_named(cli, tmp_path):
    devices = torch_run.train(torch_run.Device(0), 8), torch_run.train(torch_run.Device(1), 1)
    done = cli("findings", torch_run.write(tmp_path / "two.pickle", torch_run.snapshot(*devices)), "--fail")
    assert "Device 1 ran too little" in done.stderr and "Device 1 ran" in " ".join(done.stdout.split())


def write_ranks(folder, *ranks):
    """Each rank is a list of devices."""
    folder.mkdir()
    for number, devices in enumerate(ranks):
        torch_run.write(folder / f"rank{number}.pickle", torch_run.snapshot(*devices))
    return folder


def trained(steps=8, **options):
    return [torch_run.train(torch_run.Device(), steps, **options)]


def test_so_is_every_device_of_every_rank(cli, tmp_path):
    stray = torch_run.Device(1)
    stray.alloc(stray.reserve(MIB), MIB)
    idle = write_ranks(tmp_path / "idle", trained(), trained() + [stray])
    cli("findings", idle, "--fail", "--severity=advice")
    stray.log("oom", size=GIB, device_free=0)
    run = write_ranks(tmp_path / "refused", trained(), trained() + [stray])
    assert cli.rows("kind device", "findings", run, "--fail", status=1) == [("out_of_memory", 1)]


@pytest.mark.parametrize("ranks, cause", [([trained()], "rank 1"), ([trained(), trained(1)], "Device 1")])
def test_a_rank_that_is_missing_or_hardly_ran_has_not_fixed_its_leak(cli, tmp_path, ranks, cause):
    run = write_ranks(tmp_path / "run", *ranks)
    baseline = write_ranks(tmp_path / "main", trained(), trained(leaks=True))
    assert cause in cli("findings", run, "--baseline", baseline, "--fail", status=2).stderr
    assert cli.json("findings", run, "--baseline", baseline, "--kind=leak") == []
    if len(ranks) == 1:
        cli("check", run, "--baseline", baseline, "--max-growth=5%", status=2)
    else:
        assert cause in cli("growth", run, "--fail", status=2).stderr


def test_a_snapshot_without_its_history_cannot_show_a_refusal(cli, tmp_path):
    path = torch_run.write(tmp_path / "state.pickle", torch_run.snapshot(*trained(), keep=1))
    assert "no history" in cli("findings", path, "--fail", "--kind=out_of_memory", status=2).stderr
    assert "history starts with" in cli("check", path, "--max-bound=1GiB").stderr
    cli("findings", path, "--fail", "--kind=crash", status=2)


@pytest.mark.parametrize("last", ["end", "1min"])
@pytest.mark.parametrize("leaks", [False, True])
def test_a_moment_in_the_teardown_hides_no_leak(cli, script, trace, last, leaks):
    story = Story(script)
    for frame in range(100):
        story.play()
        story.make(f"trail_{frame}" if leaks or frame < 10 else f"mesh_{frame}")
        story.drop(*[story.last_id] * (not leaks and frame >= 10))
    story.play(3)
    script.at(104 * SECOND // 50)
    story.drop(*story.alive)
    cli("growth", trace(), "--fail", "--at=25%", "--at=50%", f"--at={last}", status=int(leaks))


def test_another_kind_of_file_is_no_baseline(cli, write_run, two_devices):
    for gate in "check --max-growth=5%", "findings --fail", "findings":
        assert "another kind" in run_gate(cli, gate, write_run(), "--baseline", two_devices, status=2).stderr
    cli("check", write_run(), "--max-bound=1", "--max-growth=5%", "--baseline", two_devices, status=1)
    cli("check", two_devices, "--max-heap=host=1", status=2)


def test_a_gate_prints_the_notices_that_put_it_in_doubt(cli, script, trace):
    story = Story(script)
    for _ in range(5):
        story.make("mesh")
    script.free(1 << 40)
    story.play(10)
    for gate in GATES[:4]:
        assert "Free of nothing (1 in" in run_gate(cli, gate, trace()).stderr


@pytest.mark.parametrize("line, status", [
    ("\ufeff# known\r\nleak: trail_*\r\n", 0), ("LEAK : Trail_*", 0), ('leak: "trail_*"', 0),
    ("leak: “trail_*”  # since March", 0), ("leak: 'TRAIL*' #known", 0), ("leak: trail_*\t# known", 0),
    ("leak: smoke*", 1), ("leak: buffer #*", 1), ('leak: ""', 1), ("rise: trail_*", 1), ("leek: trail_*", 2)])
def test_suppressions_as_people_write_them(cli, write_run, tmp_path, line, status):
    (tmp_path / "accepted").write_bytes(line.encode())
    cli("findings", write_run(trail=(MIB, 1)), "--fail", "--suppress", tmp_path / "accepted", status=status)


def test_accepting_a_lead_does_not_accept_what_grows_with_it(cli, write_run, tmp_path):
    path = write_run(trail=(MIB, 1), smoke=(64 * KIB, 1))
    for family in "trail", "smoke":
        (tmp_path / family).write_text(f"leak: {family}*")
    first, both = ("--suppress", tmp_path / "trail"), ("--suppress", tmp_path / "smoke")
    assert cli.rows("name severity", "findings", path, "--fail", *first, status=1) == [("smoke_*", "error")]
    cli("findings", path, "--fail", *first, *both)


@pytest.mark.parametrize("leaks, frames, changes, status", [
    ({"trail": (MIB, 2)}, 120, [("trail_*", "same")], 0),
    ({"trail": (MIB, 2)}, 200, [("trail_*", "same")], 0),
    ({"trail": (MIB, 1)}, 120, [("trail_*", "worse")], 1),
    ({"trail": (MIB, 2), "smoke": (4 * KIB, 2)}, 120, [("trail_*", "same"), ("smoke_*", "new")], 1),
    ({}, 120, [("trail_*", "fixed")], 0)])
def test_only_what_is_new_or_worse_fails_against_a_baseline(cli, write_run, leaks, frames, changes, status):
    before, after = write_run("before.rmv", trail=(MIB, 2)), write_run(frames=frames, **leaks)
    assert cli.rows("name change", "findings", after, f"--baseline={before}", "--fail",
                    status=status) == changes


def test_a_run_that_could_not_show_a_leak_has_not_fixed_it(cli, write_run):
    before = write_run("before.rmv", trail=(MIB, 2))
    assert cli.json("findings", write_run(), "--baseline", before, "--to", "frame:3") == []


def test_a_report_of_two_builds_leads_with_what_changed(cli, write_run, tmp_path):
    before = write_run("before.rmv", trail=(MIB, 2), dust=(MIB, 7))
    after = write_run(trail=(MIB, 2), smoke=(MIB, 5))
    report = cli("report", before, after, "--output", "-").stdout
    assert report.splitlines()[3] == "## What changed since before.rmv"
    assert report.index("New: “smoke") < report.index("Fixed: “dust") < report.index("As before: “trail")
    (tmp_path / "accepted").write_text("leak: smoke*\nleak: dust*")
    report = cli("report", before, after, "--output", "-", "--suppress", tmp_path / "accepted").stdout
    assert "No finding is new, worse or fixed." in report


@pytest.mark.parametrize("path, shown", [
    ("/home/ada/game/bark.png", "~/game/bark.png"), ("/Users/ada/bark.png", "~/bark.png"),
    (r"C:\Users\Ada Byron\bark.png", r"~\bark.png"), ("/mnt/nfs/home2/ada/bark.png", "~/bark.png"),
    ("/scratch/ada/a/b/c/train.py:12", "…/b/c/train.py:12"), ("/root/bark.png", "~/bark.png"),
    ("../../home/ada/bark.png", "~/bark.png"), ("/run/media/ada/disk/bark.png", "~/disk/bark.png"),
    ("ui/home/bark.png", "ui/home/bark.png"),
    ("/tmp/torchinductor_ada/bark.png", "/tmp/torchinductor_…/bark.png"),
    ("/Game/Maps/Forest/Props/Bark", "/Game/Maps/Forest/Props/Bark")])
def test_a_report_gives_no_home_folder_away(cli, script, trace, tmp_path, path, shown):
    story = Story(script)
    for _ in range(60):
        story.play()
        story.make(path)
    page = tmp_path / "report.html"
    cli("report", trace(), "--output", page)
    assert f"“{shown}” leaks" in page.read_text() and "ada" not in page.read_text().lower()
    cli("report", trace(), "--output", page, "--full-paths")
    assert f"“{path}” leaks" in page.read_text()


@pytest.mark.parametrize("home, path, shown", [
    ("/home/CORP/ada", "/home/CORP/ada/bark.png", "~/bark.png"),
    ("/nfs/u/ada/", "/nfs/u/ada/bark.png", "~/bark.png"),
    ("/srv/a (b)+", "/srv/a (b)+/bark.png", "~/bark.png"),
    ("/srv/ada", "/srv/adam/bark.png", "/srv/adam/bark.png"),
    ("/srv/ada", "/home/bob/bark.png", "~/bark.png"), ("/", "mip 1 / bark", "mip 1 / bark")])
def test_a_report_hides_the_users_own_home_wherever_it_is(cli, script, trace, home, path, shown):
    story = Story(script)
    for _ in range(60):
        story.play()
        story.make(path)
    report = cli("report", trace(), "--output", "-", env={"HOME": home}).stdout
    assert f"“{shown}” leaks" in report.replace("\\", "")


@pytest.mark.parametrize("expandable", [False, True])
def test_a_refusal_is_judged_by_the_segment_that_it_needed(cli, tmp_path, expandable):
    device = torch_run.Device()
    for _ in range(4):
        device.alloc(device.reserve(2 * MIB), MIB)
    device.log("oom", size=2 * MIB, device_free=10 * MIB)
    content = torch_run.snapshot(device, allocator_settings={"expandable_segments": expandable})
    finding, = cli.json("findings", torch_run.write(tmp_path / "oom.pickle", content))
    assert finding["cause"] == "fragmented" and "a new segment of 20.00 MiB" in finding["detail"]
    assert ("expandable_segments:True" in finding["detail"]) != expandable


@pytest.mark.parametrize("kinds, severity, status", [
    ("churn", "error", 2), ("spike,churn", "warning", 2), ("many_allocations", "warning", 0),
    ("many_allocations", "error", 2), ("churn,leak", "warning", 0), ("churn", "advice", 0)])
def test_a_gate_that_could_never_fail_is_refused(cli, write_run, kinds, severity, status):
    cli("findings", write_run(), "--fail", "--kind", kinds, "--severity", severity, status=status)


@pytest.mark.parametrize("gate", ["findings --fail --baseline={}", "check --baseline={} --max-growth=5%"])
def test_a_run_that_died_before_its_first_frame_does_not_pass_a_baseline(cli, write_run, script, trace, gate):
    script.allocate(BASE, 8 * MIB)
    for number in range(1, 7):
        script.at(320 * number).buffer(number).bind(number, BASE + number * MIB, MIB)
    command, *options = gate.format(write_run()).split()
    assert "before its first" in cli(command, trace(), *options, status=2).stderr
