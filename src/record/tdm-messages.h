/* SPDX-License-Identifier: MIT */

#pragma once

/* Keeps what the driver and the layers below have to say. */

#include <vulkan/vulkan.h>

extern const VkDebugUtilsMessengerCreateInfoEXT tdm_messenger_info;

/* Keeps a message that the program itself submits, and passes it on to @next. Some loaders hand such a
 * message to a layer's messenger and some do not; either way it is kept once. */
void tdm_messages_submit (PFN_vkSubmitDebugUtilsMessageEXT next, VkInstance instance,
                          VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                          VkDebugUtilsMessageTypeFlagsEXT types,
                          const VkDebugUtilsMessengerCallbackDataEXT *message);
