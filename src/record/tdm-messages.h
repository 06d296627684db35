/* SPDX-License-Identifier: MIT */

#pragma once

/* Keeps what the driver and the layers below have to say. */

#include <vulkan/vulkan.h>

extern const VkDebugUtilsMessengerCreateInfoEXT tdm_messenger_info;
