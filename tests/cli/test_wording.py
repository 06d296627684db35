"""People read one name, one spelling and a fitting unit in every list, and programs get the plain values."""

import pytest

import torch_run
from programs import ROOT
from script import BASE, MIB

RECORDING = ROOT / "tests" / "released" / "recording.rmv"


def test_a_resource_without_a_name_is_called_the_same_everywhere(cli):
    row = next(row for row in cli.json("resources", RECORDING, "--at", "peak")
               if row["name"] is None and row["usage"] == "buffer")
    at = "--at", "peak"
    for command in [["resources", *at], ["resources", *at, "--by", "family"],
                    ["breakdown", *at, "--search", "Buffer"],
                    ["segment", *at], ["events", "--resource", row["id"]], ["address", row["address"]]]:
        assert f"Buffer from {row['call_site']}" in cli(command[0], RECORDING, *command[1:]).stdout, command


@pytest.mark.parametrize("command", ["resources", "breakdown", "segment", "events"])
def test_a_format_has_one_spelling(cli, command):
    text = cli(command, RECORDING, *(["--at", "peak"] if command != "events" else [])).stdout
    assert "R8G8B8A8_UNORM" in text and "X8Y8Z8W8" not in text


def test_an_array_shows_its_layers(cli, shared):
    path = shared / "traces" / "real" / "dx12-crash-2024.rgd"
    search = "--search", "Cubemap_layered_half"
    for command in ["resources"], ["resources", "--by", "family"], ["breakdown"]:
        assert "512×512 (6 layers)" in cli(*command, path, *search).stdout
    assert cli.rows("dimensions", "resources", path, *search) == ["512×512"]


@pytest.mark.parametrize("ticks, unit, text", [
    (32, "s", "3.20 µs"), (330_016, "s", "33.0 ms"), (9_999_968, "s", "1.00 s"),
    (10_000_000 * 128, "s", "128 s"), (10_000_000 * 128, "clock", "0:02:08"), (64, "ticks", "64 ticks")])
def test_a_duration_has_three_digits_in_a_fitting_unit(cli, script, trace, ticks, unit, text):
    script.allocate(BASE, MIB).at(ticks).present()
    assert cli("frames", trace(), "--columns", "duration_ticks", "--time-unit", unit).stdout.split(
        "\n")[1].strip() == text


def test_a_column_whose_needs_are_not_met_is_left_out_for_people_only(cli, tmp_path):
    path = torch_run.write(tmp_path / "a.pickle", torch_run.snapshot(torch_run.train(torch_run.Device(), 1)))
    assert cli("timeline", path, "--mode", "count").stdout.split()[:5] == [
        "From", "Peak", "at", "Total", "Tensor"]
    assert "texture" in cli.json("timeline", path, "--mode", "count")[0]["values"]
