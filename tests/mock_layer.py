"""Puts tools/mock-features.c or tools/mock-gpu.c under a Vulkan program."""

import json

EXTENSIONS = {
    "features": ("VK_KHR_map_memory2", "VK_EXT_memory_budget", "VK_KHR_external_memory_fd"),
    "gpu": ("VK_EXT_device_fault",),
}


def write_manifest(build_dir, folder, mock="features"):
    """Returns the variables that load it."""
    (folder / "mock.json").write_text(json.dumps({"file_format_version": "1.1.2", "layer": {
        "name": "VK_LAYER_TIDEMARK_mock", "type": "GLOBAL", "api_version": "1.3.0",
        "library_path": str(build_dir / "tests" / f"libmock-{mock}.so"),
        "implementation_version": "1", "description": "Pretends",
        "functions": {"vkGetInstanceProcAddr": "mock_get_instance_proc_addr",
                      "vkGetDeviceProcAddr": "mock_get_device_proc_addr"},
        "device_extensions": [{"name": name, "spec_version": "1"} for name in EXTENSIONS[mock]]}}))
    return {"VK_ADD_LAYER_PATH": str(folder), "VK_INSTANCE_LAYERS": "VK_LAYER_TIDEMARK_mock"}
