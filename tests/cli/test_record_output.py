"""Which file has a recording's name in the end, whatever else happens to that name."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from recording import start_waiting
from script import MIB

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


@pytest.fixture
def old(cli, workload, output):
    cli("record", "--output", output, "--", workload, "again")
    return output.read_bytes()


def peak_of(cli, path):
    info = cli.json("info", path)
    assert not info["damaged"]
    return info["peak_virtual_bytes"]


def beside(output):
    """The file that a run with --force writes until it is whole."""
    path, = output.parent.glob(f"{output.stem}-*")
    return path


def end(process):
    process.terminate()
    return process.communicate(timeout=60)


def test_a_run_without_an_allocation_spares_a_good_trace(cli, workload, output, old):
    script = f"'{workload}' idle; ./missing; true"
    done = cli("record", "--force", "--output", output, "--", "sh", "-c", script, status=3)
    assert "No process allocated" in done.stderr and output.read_bytes() == old


def test_but_replaces_an_empty_file_and_its_own_like(cli, workload, output):
    output.touch()
    for _ in range(2):
        cli("record", "--force", "--output", output, "--", workload, "idle")
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.slow
def test_a_game_that_starts_long_after_a_helper_gets_the_name(cli, workload, output):
    script = f"'{workload}' again; (sleep 6; '{workload}' _exit) &"
    cli("record", "--output", output, "--", "sh", "-c", script)
    assert peak_of(cli, output) == 3 * MIB


def test_what_was_not_waited_for_is_named(cli, workload, output):
    script = f"trap '' TERM; '{workload}' again; sleep 60 >/dev/null 2>&1 & kill $PPID"
    done = cli("record", "--json", "--output", output, "--", "sh", "-c", script)
    name, process_id = json.loads(done.stdout)["left_running"].split()
    os.kill(int(process_id.strip("()")), signal.SIGKILL)
    assert "still running" in done.stderr and name in ("sleep", "sh")


@pytest.mark.parametrize("script", ["(sleep 0.2; exec '{0}' kill) &", "(sleep 0.2; '{0}' kill; exit $?) &",
                                    "setsid sh -c \"sleep 0.2; '{0}' kill\" &"])
def test_a_game_that_is_killed_in_the_background_gives_its_status(cli, workload, output, script):
    cli("record", "--output", output, "--", "sh", "-c", script.format(workload), status=128 + signal.SIGKILL)
    assert peak_of(cli, output) == 3 * MIB


def test_the_status_of_a_bystander_does_not_count(cli, workload, output):
    cli("record", "--output", output, "--", "sh", "-c", f"'{workload}' again; (sleep 0.2; false) &")


@pytest.mark.parametrize("how", ["emptied", "cut", "overwritten"])
def test_a_file_that_is_written_to_during_the_run_is_no_recording(cli, workload, output, old, how):
    with start_waiting(cli, workload, output, "--force", "--json", ready="stderr") as process:
        if how == "overwritten":
            beside(output).write_bytes(old + b"theirs")
        else:
            os.truncate(beside(output), 0 if how == "emptied" else 1000)
        printed, said = end(process)
    assert not json.loads(printed)["complete"] and "emptied, overwrote or removed" in said
    assert output.read_bytes() == old and "is still the old trace" in said
    assert how != "overwritten" or beside(output).read_bytes() == old + b"theirs"


@pytest.mark.parametrize("command", [": >'{0}'", "rm '{0}'", "cp '{1}' '{0}'"])
def test_nor_is_one_that_the_script_destroys_afterwards(cli, workload, output, sample, command):
    script = f"'{workload}' again; flock '{output}' true; {command.format(output, sample)}"
    done = cli("record", "--output", output, "--", "sh", "-c", script, status=3)
    assert "emptied, overwrote or removed" in done.stderr and "Recorded" not in done.stderr


def test_nor_is_one_that_is_damaged_in_the_middle(cli, workload, output, old):
    with start_waiting(cli, workload, output, "--force") as process:
        with beside(output).open("r+b") as file:
            file.seek(file.read().index(ZSTD_MAGIC) + 10)
            file.write(b"junk")
        assert "emptied, overwrote or removed" in end(process)[1]
    assert output.read_bytes() == old


def test_a_removed_folder_loses_the_recording_and_a_moved_one_does_not(cli, workload, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (folder / "out.rmv").write_text("old")
    with start_waiting(cli, workload, folder / "out.rmv", "--force") as process:
        moved = folder.rename(tmp_path / "moved")
        said = end(process)[1]
    new = beside(moved / "out.rmv")
    assert f"Recorded “{new}”" in said and peak_of(cli, new) == 3 * MIB
    assert (moved / "out.rmv").read_text() == "old"
    with start_waiting(cli, workload, moved / "next.rmv") as process:
        shutil.rmtree(moved.rename(folder))
        assert "emptied, overwrote or removed" in end(process)[1]


def test_a_file_that_is_moved_stays_where_it_was_put(cli, workload, output, old):
    with start_waiting(cli, workload, output, "--force") as process:
        kept = beside(output).rename(output.with_name("keep.rmv"))
        assert f"Recorded “{kept}”" in end(process)[1]
    assert peak_of(cli, kept) == 3 * MIB and output.read_bytes() == old


def test_so_does_one_that_the_script_moves_afterwards(cli, workload, output):
    kept = output.with_name("keep.rmv")
    script = f"'{workload}' _exit; flock '{output}' true; mv '{output}' '{kept}'"
    done = cli("record", "--json", "--output", output, "--", "sh", "-c", script)
    assert json.loads(done.stdout)["path"] == str(kept) and list(output.parent.iterdir()) == [kept]


def test_a_file_that_is_linked_and_removed_comes_back(cli, workload, output):
    with start_waiting(cli, workload, output) as process:
        os.link(output, output.with_name("link.rmv"))
        output.unlink()
        end(process)
    assert peak_of(cli, output) == 3 * MIB


def test_a_second_run_to_the_same_name_is_refused(cli, workload, output, tmp_path):
    (tmp_path / "link").symlink_to(output.parent)
    with start_waiting(cli, workload, output) as process:
        for path in output, tmp_path / "link" / output.name:
            assert "another recording" in cli("record", "--force", "--output", path, "--", workload, "again",
                                              status=3).stderr
        end(process)
    assert peak_of(cli, output) == 3 * MIB


def test_even_before_the_first_has_a_file(cli, workload, output):
    inner = cli.command("record", "--output", output, "--", workload, "again")
    assert "another recording" in cli("record", "--output", output, "--", *inner, status=3).stderr


def test_a_trace_from_elsewhere_is_not_reported_as_the_runs(cli, workload, output, old):
    other = shutil.move(output, output.with_name("other.rmv"))
    done = cli("record", "--output", output, "--", "cp", other, output, status=3)
    assert "Recorded" not in done.stderr and output.read_bytes() == old


def test_a_program_that_cannot_reach_the_launcher_still_counts(cli, workload, output):
    if shutil.which("unshare") is None or os.system("unshare -rn true 2>/dev/null") != 0:
        pytest.skip("needs a network namespace")
    for options in [], ["--force"]:
        done = cli("record", *options, "--output", output, "--", "unshare", "-rn", workload, "again")
        assert "Recorded" in done.stderr and list(output.parent.iterdir()) == [output]


def test_the_new_trace_is_on_the_disk_before_the_old_one_goes(cli, workload, output, old, tmp_path):
    if shutil.which("strace") is None:
        pytest.skip("needs strace")
    command = cli.command("record", "--force", "--output", output, "--", workload, "again")
    subprocess.run(["strace", "-y", "-e", "fsync,/^rename", "-o", tmp_path / "calls", *command],
                   env=cli.env)
    calls = [line for line in (tmp_path / "calls").read_text().splitlines() if str(output.parent) in line]
    assert [call[:5] for call in calls] == ["fsync", "renam", "fsync"] and f"/{output.stem}-" in calls[0]


def test_the_old_trace_keeps_its_name_when_everything_is_killed(cli, workload, output, old):
    with start_waiting(cli, workload, output, "--force", start_new_session=True) as process:
        os.killpg(process.pid, signal.SIGKILL)
    assert output.read_bytes() == old and cli.json("info", beside(output))["damaged"]


def test_a_file_that_takes_the_old_ones_place_is_not_replaced(cli, workload, output, old):
    with start_waiting(cli, workload, output, "--force") as process:
        output.unlink()
        output.write_text("theirs")
        assert "another file has taken" in end(process)[1]
    assert output.read_text() == "theirs" and peak_of(cli, beside(output)) == 3 * MIB


def test_a_flatpak_says_why_it_cannot_record(cli, tmp_path):
    (tmp_path / "bin").mkdir()
    cli.program = shutil.copy(cli.program, tmp_path / "bin")
    done = cli("record", "--output", tmp_path / "out.rmv", "--", "true", env={"FLATPAK_ID": "x"}, status=3)
    assert "The Flatpak cannot record" in done.stderr


def test_a_program_that_closes_our_descriptors_replaces_nothing(cli, workload, output, old):
    done = cli("record", "--force", "--output", output, "--", workload, "daemon", status=3)
    assert "cut short" in done.stderr and output.read_bytes() == old
    cli("check", beside(output), "--max-virtual=2MiB", status=1)


def test_a_helpers_trace_does_not_pass_for_a_run_that_was_killed(cli, workload, output):
    script = f"'{workload}' again; flock '{output}' true; kill -KILL $PPID"
    cli("record", "--output", output, "--", "sh", "-c", script, status=-signal.SIGKILL)
    assert "never finished" in cli("check", output, "--max-virtual=1TiB", status=1).stderr


def test_only_a_trace_is_replaced(cli, workload, tmp_path):
    game, trace = tmp_path / "game", tmp_path / "trace"
    shutil.copy(workload, game)
    assert "not a trace" in cli("record", "--force", "--output", game, "--", game, "again", status=2).stderr
    assert game.read_bytes() == workload.read_bytes()
    for _ in range(2):
        cli("record", "--force", "--output", trace, "--", game, "again")
