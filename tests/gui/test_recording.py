"""Recording programs that need a display, and recording from the window."""

from pathlib import Path

import pytest

from desktop import eventually, wait_for
from lavapipe import lavapipe_env


def test_vkcube(cli, desktop, build_dir, tmp_path):
    output = tmp_path / "cube.rmv"
    cli("record", "--output", output, "--", "vkcube", "--c", "100",
        env={**desktop.env, **lavapipe_env(build_dir)})
    resources = cli.json("resources", output, "--at", "frame:50")
    asked = [row["size_bytes"] for row in resources if row["usage"] == "heap"]
    swapchain = [row for row in resources if row["name"] == "Swapchain image (estimated size)"]
    assert (len(asked), sum(asked)) == (5, 777_792)
    assert {row["size_bytes"] for row in swapchain} == {500 * 500 * 4}
    assert len(cli.json("events", output, "--type", "virtual_allocate")) == 5 + len(swapchain)
    assert "shader_pipeline" in {row["usage"] for row in resources}
    assert cli.json("info", output)["frames"] == 100
    assert cli.json("state", output)["virtual_bytes"] == 0


@pytest.mark.sanitized
def test_record_from_the_welcome_page(launch, cli, build_dir):
    env = lavapipe_env(build_dir)
    app = launch(VK_ICD_FILENAMES=env["VK_ICD_FILENAMES"])
    app.find_text("amd_rmv")
    app.click("Record…")
    app.focus_window("Record a Trace")
    app.click(app.find("Command", "text box"))
    app.type("true")
    app.key("Return")
    app.find_text("never created a Vulkan device")

    app.key("ctrl+a")
    app.type(f"'{build_dir}/tests/vulkan-workload' wait")
    app.click("Start Recording")
    trace = wait_for(lambda: next(Path(cli.env["HOME"]).glob("vulkan-workload-*.rmv"), None))
    wait_for(lambda: "3145728" in cli("state", trace, "--json", status=None).stdout)
    app.find_text("The trace grows")
    app.focus_window("Record a Trace")
    app.click("Take Snapshot")
    eventually(lambda: cli.rows("name", "snapshot", "list", trace), ["Snapshot 1"])
    app.click("Stop")
    eventually(lambda: app.table("Snapshots").column("Virtual"), ["3.00 MiB"])
    eventually(lambda: [trace.name in title for title in app.titles()], [True])
