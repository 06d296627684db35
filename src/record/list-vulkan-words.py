#!/usr/bin/env python3
"""Usage: list-vulkan-words.py VULKAN_CORE_H

Prints the names of the enums and flags that the call log spells out, as rows for tdm-vulkan-words.c.
"""

import re
import sys
from collections.abc import Iterator

# A type in Vulkan's header: its family in tdm-vulkan-words.h, and the prefix that its names lose.
FAMILIES = {
    "VkResult": ("RESULT", ""),
    "VkObjectType": ("OBJECT_TYPE", "VK_OBJECT_TYPE_"),
    "VkFormat": ("FORMAT", "VK_FORMAT_"),
    "VkImageType": ("IMAGE_TYPE", "VK_IMAGE_TYPE_"),
    "VkImageTiling": ("IMAGE_TILING", "VK_IMAGE_TILING_"),
    "VkSharingMode": ("SHARING_MODE", "VK_SHARING_MODE_"),
    "VkQueryType": ("QUERY_TYPE", "VK_QUERY_TYPE_"),
    "VkPresentModeKHR": ("PRESENT_MODE", "VK_PRESENT_MODE_"),
    "VkBufferCreateFlagBits": ("BUFFER_CREATE", "VK_BUFFER_CREATE_"),
    "VkBufferUsageFlagBits": ("BUFFER_USAGE", "VK_BUFFER_USAGE_"),
    "VkImageCreateFlagBits": ("IMAGE_CREATE", "VK_IMAGE_CREATE_"),
    "VkImageUsageFlagBits": ("IMAGE_USAGE", "VK_IMAGE_USAGE_"),
    "VkImageAspectFlagBits": ("IMAGE_ASPECT", "VK_IMAGE_ASPECT_"),
    "VkMemoryPropertyFlagBits": ("MEMORY_PROPERTY", "VK_MEMORY_PROPERTY_"),
    "VkMemoryAllocateFlagBits": ("MEMORY_ALLOCATE", "VK_MEMORY_ALLOCATE_"),
    "VkExternalMemoryHandleTypeFlagBits": ("EXTERNAL_MEMORY", "VK_EXTERNAL_MEMORY_HANDLE_TYPE_"),
    "VkPipelineCreateFlagBits": ("PIPELINE_CREATE", "VK_PIPELINE_CREATE_"),
    "VkShaderStageFlagBits": ("SHADER_STAGE", "VK_SHADER_STAGE_"),
    "VkCommandPoolCreateFlagBits": ("COMMAND_POOL_CREATE", "VK_COMMAND_POOL_CREATE_"),
    "VkDescriptorPoolCreateFlagBits": ("DESCRIPTOR_POOL_CREATE", "VK_DESCRIPTOR_POOL_CREATE_"),
    "VkEventCreateFlagBits": ("EVENT_CREATE", "VK_EVENT_CREATE_"),
    "VkDebugUtilsMessageTypeFlagBitsEXT": ("MESSAGE_TYPE", "VK_DEBUG_UTILS_MESSAGE_TYPE_"),
}


# Formats that real programs use, and that are newer than our oldest headers.
NEWER_FORMATS = {"A1B5G5R5_UNORM_PACK16": 1000470000, "A8_UNORM": 1000470001}


def list_rows(header: str) -> Iterator[str]:
    for word, value in NEWER_FORMATS.items():
        yield f'{{ TDM_VK_FORMAT, {value}, "{word}" }},'
    for type_name, (family, prefix) in FAMILIES.items():
        body = re.search(rf"typedef enum {type_name} {{(.*?)}}", header, re.DOTALL)
        assert body, f"the header has no {type_name}"
        # Aliases, whose value is another name, are left out.
        for name, value in re.findall(r"(VK_\w+) = (-?\d\w*)", body[1]):
            word = re.sub(r"_BIT(?=_[A-Z]+$|$)", "", name.removeprefix(prefix))
            word = word.lower() if family == "OBJECT_TYPE" else word
            if "MAX_ENUM" not in name:
                yield f'{{ TDM_VK_{family}, {value}, "{word}" }},'


with open(sys.argv[1], encoding="utf-8") as file:
    print("\n".join(list_rows(file.read())))
