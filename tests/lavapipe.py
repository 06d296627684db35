"""The environment in which Vulkan programs run on the CPU, whatever GPU the machine has.

TIDEMARK_DRIVERS names another folder to take lavapipe from.
"""

import os
from pathlib import Path

import pytest


def lavapipe_env(build_dir):
    folder = Path(os.environ.get("TIDEMARK_DRIVERS", "/usr/share/vulkan/icd.d"))
    drivers = sorted(folder.glob("lvp_icd*.json"))
    if not drivers or not (build_dir / "tests" / "vulkan-workload").exists():
        pytest.skip("needs Vulkan's headers and Mesa's lavapipe")
    # The driver and the leaking scenes are not ours to hold to LeakSanitizer.
    return {"VK_ICD_FILENAMES": ":".join(map(str, drivers)), "MESA_SHADER_CACHE_DISABLE": "true",
            "ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0:detect_leaks=0:allocator_may_return_null=1"}
