"""A save that is stopped at any write leaves the old snapshots or the new ones. See tools/interrupt.c."""

import itertools
import signal

import pytest

import files
from script import BASE, MIB

OLD = [("a", 32), ("b", 64), ("c", 96)]
EDITS = {
    "add": (["--name", "d", "--at", 128], [*OLD, ("d", 128)]),
    "rename": (["b", "renamed"], [OLD[0], ("renamed", 64), OLD[2]]),
    "delete": (["a"], OLD[1:]),
}


@pytest.fixture(params=["rdf", "legacy", "legacy, snapshots first"])
def path(request, script, trace):
    for name, ticks in OLD:
        script.saved(name, ticks)
    script.container(request.param.split(",")[0]).allocate(BASE, MIB).at(3200)
    path = trace()
    if request.param.endswith("first"):
        *others, a, b, c = files.read_legacy(path)
        files.write_legacy(path, [a, *others[:-1], b, others[-1], c])
    return path


@pytest.mark.parametrize("how", [pytest.param("kill", marks=pytest.mark.slow),
                                 pytest.param("tear", marks=pytest.mark.slow), "full"])
@pytest.mark.parametrize("verb", EDITS)
def test_an_interrupted_save(cli, build_dir, path, verb, how):
    arguments, new = EDITS[verb]
    original, others = path.read_bytes(), files.other_chunks(path)
    env = {"LD_PRELOAD": str(build_dir / "tests" / "libinterrupt.so"), "INTERRUPT_HOW": how}

    for write in itertools.count(1):
        path.write_bytes(original)
        done = cli("snapshot", verb, path, *arguments, env={**env, "INTERRUPT_AT": str(write)}, status=None)
        if done.returncode == 0:
            break
        assert done.returncode == (3 if how == "full" else -signal.SIGKILL), done.stderr
        assert how != "full" or "No space left" in done.stderr
        assert files.other_chunks(path) == others, "a strict reader must get through every chunk"
        left = cli.rows("name ticks", "snapshot", "list", path)
        assert left in (OLD, new), f"write {write}"

        # The file is whole, so the next edit goes into it and not to the data folder.
        assert cli.json("snapshot", "add", path, "--name", "next")["in_file"]
        assert files.stored_snapshots(path) == [*left, ("next", 3200)]
        assert files.other_chunks(path) == others and list(path.parent.iterdir()) == [path]

    assert write > 2, "a save appends and then switches, and both must have been stopped"
    assert files.stored_snapshots(path) == new
