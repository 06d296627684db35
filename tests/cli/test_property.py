"""Seeded random traces give the figures of the naive model. TIDEMARK_SEEDS=N tries more small ones."""

import os
from collections import Counter
from itertools import accumulate
from random import Random

import pytest

from expect import assert_has
from model import Model, SERIES, describe_segment, join_runs
from random_trace import RandomTrace
from script import HEAPS, UNIT

# Seed, events, address slots, driver ids
SMALL = [(seed, 400, (2, 6, 20)[seed % 3], (8, 40)[seed % 2])
         for seed in range(int(os.environ.get("TIDEMARK_SEEDS", 12)))]
MANY_ALLOCATIONS = (1001, 30000, 4000, 5000)
CROWDED_ALLOCATIONS = (1002, 3000, 3, 400)


def check_moment(cli, path, model, ticks):
    assert_has(cli.json("state", path, "--at", ticks), model.state(ticks), f"state at {ticks}")
    for command, rows in (("resources", model.resources), ("allocations", model.allocations)):
        assert_has(cli.json(command, path, "--at", ticks), rows[ticks], f"{command} at {ticks}")


def check_segment(cli, path, model, ticks, heap):
    got, runs = cli.json("segment", path, "--at", ticks, "--heap", heap), model.layouts[ticks][heap]
    assert_has(got, {"physical": heap in model.physical, **describe_segment(runs)}, f"{heap} at {ticks}")
    assert got["allocated_bytes"] + got["marked_bytes"] + got["free_bytes"] == got["size_bytes"]
    edges = [0, *accumulate(block["size_bytes"] for block in got["blocks"])]
    assert edges == [*(block["offset_bytes"] for block in got["blocks"]), got["size_bytes"]]
    assert join_runs((block["size_bytes"], block["state"]) for block in got["blocks"]) == runs


def check_address(cli, path, model, address):
    def order(row):
        return row["from_ticks"], row["id"], row["to_ticks"] or 0, row["offset_bytes"]

    got = cli.json("address", path, hex(address))
    assert got == sorted(got, key=lambda row: row["from_ticks"])
    assert_has(sorted(got, key=order), sorted(model.owners(address), key=order), f"address {address:#x}")


def check_comparison(cli, path, model, base, diff):
    got = cli.json("compare", path, "--base", base, "--diff", diff)
    assert_has(got, model.compare(base, diff), f"compare {base} {diff}")
    groups = [(g["name"], g["usage"], g["delta_resources"], g["delta_bytes"]) for g in got["groups"]]
    assert Counter(groups) == model.group_changes(base, diff)
    assert groups == sorted(groups, key=lambda group: -abs(group[3]))


def check_timeline(cli, path, model, mode, first, last, n_buckets, hidden=()):
    options = ["--mode", mode, "--from", first, "--to", last, "--buckets", n_buckets]
    options += ["--hide", ",".join(hidden)] if hidden else []
    got, want = cli.json("timeline", path, *options), model.timeline(mode, first, last, n_buckets, hidden)
    assert_has(got, want, f"timeline {options}")
    assert got[0]["values"].keys() == want[0]["values"].keys()


def check_timelines(cli, path, model, random, duration):
    for mode, series in SERIES.items():
        # A bucket for each unit of time holds one state, so this compares every state there is.
        check_timeline(cli, path, model, mode, 0, duration - 1, duration // UNIT)
        check_timeline(cli, path, model, mode, 0, duration, random.choice([1, 2, 3, 7]),
                       random.sample(series, random.randrange(2)))
        first, last = sorted(random.randint(0, duration) for _ in range(2))
        check_timeline(cli, path, model, mode, first, last, random.choice([1, 5, 33, 100, 997]),
                       random.sample(series, random.randrange(1, len(series))))


@pytest.mark.parametrize("seed, n_events, slots, ids", [MANY_ALLOCATIONS, CROWDED_ALLOCATIONS, *SMALL])
def test_random_trace_matches_the_model(cli, script, trace, seed, n_events, slots, ids):
    random = Random(seed)
    maker = RandomTrace(script, random, slots, ids)
    duration = maker.fill(n_events).duration
    moments = [random.randint(0, duration), random.randint(duration // 2, duration) // UNIT * UNIT, duration]
    model, path = Model(script, moments), trace()

    assert_has(cli.json("info", path), {"events": len(script.events), "duration_ticks": duration,
                                        "peak_ticks": model.peak(), "damaged": False})
    for ticks in moments:
        check_moment(cli, path, model, ticks)
        for heap in HEAPS:
            check_segment(cli, path, model, ticks, heap)
    for offset in 0, 99, 4095:
        check_address(cli, path, model, maker.address() + offset)
    assert_has(cli.json("frames", path), model.frames(), "frames")
    check_comparison(cli, path, model, *random.sample(moments, 2))
    check_timelines(cli, path, model, random, duration)
