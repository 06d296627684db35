/* SPDX-License-Identifier: MIT */

#pragma once

/* Keeps what the driver and the layers below have to say. */

#include "tdm-token-writer.h"

#include <vulkan/vulkan.h>

extern const VkDebugUtilsMessengerCreateInfoEXT tdm_messenger_info;

/* Keeps a message that the program itself submits, and passes it on to @next. Some loaders hand such a
 * message to a layer's messenger and some do not; either way it is kept once. */
void tdm_messages_submit (PFN_vkSubmitDebugUtilsMessageEXT next, VkInstance instance,
                          VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                          VkDebugUtilsMessageTypeFlagsEXT types,
                          const VkDebugUtilsMessengerCallbackDataEXT *message);

/* With the recorder's lock held: keeps a remark of our own. */
void tdm_messages_remark (const TdmTokenWriter *events, const char *id, const char *text);
