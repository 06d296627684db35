"""Tables, JSON and CSV, and the options that every list has."""

import csv
import io

import pytest

from script import BASE, COLOR, MIB, PAGE, SECOND


@pytest.fixture
def path(script, trace):
    script.allocate(BASE, 16 * MIB).allocate(2 * BASE, MIB, "host")
    script.image(0).bind(0, BASE, 2 * MIB).name(0, "Größe")
    script.image(1, COLOR).bind(1, BASE + 2 * MIB, 10 * MIB).name(1, "Sky")
    script.at(3 * SECOND // 2).buffer(2).bind(2, 2 * BASE, PAGE).name(2, "sky vertices").buffer(3)
    return trace()


@pytest.mark.parametrize("options, ids", [
    ("--heap host", [2]), ("--heap local,host", [0, 1, 2]), ("--usage buffer,texture", [0, 2, 3]),
    ("--min-size 2MiB", [0, 1]), ("--max-size 0", [3]), ("--usage buffer --heap local", []),
    ("--search SKY", [1, 2]), ("--search GRÖ", [0]), (f"--search {BASE + 3 * MIB:#x}", [1]),
    (f"--search {2 * BASE + PAGE - 1}", [2]), (f"--search {2 * BASE + PAGE}", []),
    ("--sort size_bytes", [3, 2, 0, 1]), ("--sort size_bytes --descending --limit 2", [1, 0]),
    ("--limit 1", [0]), ("--limit 0", []), ("--at 0", [0, 1]),
])
def test_resource_options(cli, path, options, ids):
    assert cli.rows("id", "resources", path, *options.split()) == ids


@pytest.mark.parametrize("options, heaps", [
    ("--heap host", ["host"]), ("--min-size 2MiB", ["local"]), ("--sort size_bytes", ["host", "local"]),
    (f"--search {BASE + 15 * MIB:#x}", ["local"])])
def test_allocation_options(cli, path, options, heaps):
    assert cli.rows("heap", "allocations", path, *options.split()) == heaps


def test_a_table_aligns_text_left_and_figures_right(cli, path):
    assert cli("resources", path, "--columns", "id,name,size_bytes", "--limit", 3).stdout.splitlines() == [
        "Id  Name               Size",
        " 0  Größe          2.00 MiB",
        " 1  Sky           10.00 MiB",
        " 2  sky vertices   4.00 KiB"]


@pytest.mark.parametrize("options, text", [
    ("", "1.500000 s"), ("--time-unit ms", "1500.000 ms"), ("--time-unit ticks", "15000000"),
    ("--time-unit clock", "0:00:01.5"), ("", "17.00 MiB"), ("--decimal", "17.83 MB")])
def test_units(cli, path, options, text):
    assert text in cli("state", path, *options.split()).stdout.replace(",", "")


def flatten(value, prefix=""):
    if not isinstance(value, dict):
        return {prefix[:-1]: "" if value is None else str(value).lower() if isinstance(value, bool)
                else str(value)}
    return {key: text for name, inner in value.items()
            for key, text in flatten(inner, f"{prefix}{name}.").items()}


@pytest.mark.parametrize("command", ["resources", "resources --group", "allocations", "snapshot list",
                                     "timeline --mode size"])
def test_csv_says_what_json_says(cli, sample, command):
    rows = list(csv.DictReader(io.StringIO(cli(*command.split(), sample, "--csv").stdout)))
    assert rows and rows == [flatten(row) for row in cli.json(*command.split(), sample)]


def test_a_state_as_csv(cli, path):
    rows = list(csv.reader(io.StringIO(cli("state", path, "--csv").stdout)))
    assert dict(rows[1:]) == flatten(cli.json("state", path))


def test_hostile_names_cannot_break_the_output(cli, script, trace):
    names = ['say "hi", \\ twice', "two\nlines\ttabbed", "\x1b[2Jclear\u202e", "=1+1", "%s%n", "😀" * 5000]
    for id, name in enumerate(names):
        script.buffer(id).name(id, name)
    assert cli.rows("name", "resources", trace()) == names

    table = cli("resources", trace()).stdout
    assert len(table.splitlines()) == 1 + len(names) and "%s%n" in table
    assert not set(table) & set("\x1b\t\u202e")

    rows = list(csv.DictReader(io.StringIO(cli("resources", trace(), "--csv").stdout)))
    assert [row["name"] for row in rows] == [
        names[0], "two\\nlines\\ttabbed", "\\x1b[2Jclear\\u202e", "'=1+1", *names[4:]]


def test_output_is_utf_8_in_any_locale(cli, path):
    assert "Größe" in cli("resources", path, env={"LC_ALL": "C"}).stdout


def test_allocations_say_what_aliasing_saves_and_show_the_column_that_sorts(cli, script, trace):
    script.allocate(BASE, 8 * MIB).buffer(1).bind(1, BASE, 4 * MIB)
    script.at(320).buffer(2).bind(2, BASE + MIB, 2 * MIB)
    assert "alias" not in cli("allocations", trace(), "--at", 0).stdout
    lines = cli("allocations", trace(), "--sort", "aliasing_saves_bytes").stdout.splitlines()
    assert "Aliasing saves" in lines[0] and lines[-1] == "2 aliased resources save 2.00 MiB"
