"""Names, correlations and implicit resources."""

from script import BASE, MIB, PAGE, Type


def names(cli, path, at="end"):
    return cli.rows("name", "resources", path, "--at", at)


def test_a_name_is_the_last_given_or_else_the_first_to_come(cli, script, trace):
    script.create(1, Type.PIPELINE).at(320).name(1, "first").at(960).name(1, "second", lag=300)
    assert [names(cli, trace(), t)[0] for t in (0, 659, 660)] == ["first", "first", "second"]


def test_a_late_name_goes_to_the_resource_of_its_time(cli, script, trace):
    script.at(32).buffer(1).at(320).destroy(1).at(640).buffer(1)
    script.stream().at(960).name(1, "old", lag=500).name(1, "too early", lag=10**9)
    assert (names(cli, trace(), 32), names(cli, trace())) == (["old"], [None])


def test_correlation_ids_and_driver_ids_share_a_table(cli, script, trace):
    script.buffer(1).buffer(2).correlate(1, 2).name(2, "by correlation").correlate(2, 50).name(50, "second")
    script.correlate(1, 3).buffer(3).name(3, "by create")
    assert names(cli, trace()) == ["by correlation", "second", "by create"]


def test_a_marked_resource_is_in_no_figure_from_the_start(cli, script, trace):
    script.allocate(BASE, MIB).buffer(1).bind(1, BASE, MIB).buffer(2).buffer(3).bind(3, BASE, PAGE)
    script.name(3, "only one").at(640).implicit(1).implicit(2, lag=32, mark=2)
    assert cli.rows("id", "resources", trace(), "--at", 0) == [2]
    assert cli.rows("name bound_bytes", "allocations", trace(), "--at", 0) == [("only one", PAGE)]


def test_mark_1_hides_the_heap_and_keeps_the_resource(cli, script, trace):
    script.allocate(BASE, MIB).image(1).bind(1, BASE, PAGE).implicit(1).implicit(1, mark=1)
    script.at(32).create(2, Type.HEAP).bind(2, BASE, MIB).create(3, Type.HEAP).bind(3, BASE, MIB)
    assert cli.rows("id", "resources", trace()) == [0, 2]


def test_an_allocation_is_named_after_its_heap_or_its_only_resource(cli, script, trace):
    script.allocate(BASE, MIB).create(1, Type.HEAP).bind(1, BASE, MIB).name(1, "heap")
    script.allocate(2 * BASE, MIB).allocate(3 * BASE, MIB).allocate(4 * BASE, MIB)
    for id, address in enumerate([BASE, 2 * BASE, 3 * BASE + PAGE, 4 * BASE, 4 * BASE + PAGE], 2):
        script.buffer(id).bind(id, address, PAGE).name(id, "buffer")
    assert cli.rows("name", "allocations", trace()) == ["heap", "buffer", None, None]
