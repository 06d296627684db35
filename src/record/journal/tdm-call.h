/* SPDX-License-Identifier: MIT */

#pragma once

/* The call log. A hook begins a call, which takes the recorder's lock, writes the call's events and
 * arguments, and ends it. Every name here is a string literal. */

#include "journal/tdm-vulkan-words.h"
#include "objects/tdm-objects.h"

/* The result of a call that returns nothing. */
#define TDM_NO_RESULT VK_RESULT_MAX_ENUM

/* Returns the stream of events, or NULL if nothing is being recorded. */
TdmTokenWriter *tdm_call_begin (const char *name);
/* The same, and keeps the caller's stack if stacks are being recorded. */
TdmTokenWriter *tdm_call_begin_traced (const char *name);
/* Releases the lock, and returns @result. */
VkResult tdm_call_end (VkResult result);

/* tdm_call_end() in two steps, for a call that other records follow. Returns the call's number. */
uint32_t tdm_call_write (VkResult result);
/* For a call that was written as a success before the driver ran it. Takes the lock, and returns @result. */
VkResult tdm_call_amend (uint32_t call, VkResult result);

void tdm_log_number (const char *name, uint64_t value);
void tdm_log_bytes (const char *name, uint64_t value);
void tdm_log_real (const char *name, float value);
void tdm_log_words (const char *name, TdmVulkanFamily family, uint32_t value);
/* Leaves out flags that are all clear. */
void tdm_log_flags (const char *name, TdmVulkanFamily family, uint32_t value);
void tdm_log_text (const char *name, const char *text);
/* The first object is the one that the call is about. @object may be NULL. */
void tdm_log_object (const char *name, TdmObject *object);
/* Logs the object with that handle and returns it, or NULL if it is unknown. */
TdmObject *tdm_log_handle (const char *name, const TdmDevice *device, VkObjectType type, uint64_t handle);
void tdm_log_device (const TdmDevice *device);

/* A whole call that destroys an object. It ignores a null or unknown handle. */
void tdm_record_destroy (const char *call, const char *name, const TdmDevice *device, VkObjectType type,
                         uint64_t handle);

/* With the lock held, these return a definition's number in the journal, and write it if it is new. */
uint32_t tdm_define_object (TdmObject *object);
uint32_t tdm_define_thread (void);
uint32_t tdm_define_words (TdmVulkanFamily family, uint32_t value);

/* For a forked child, which has none of the objects and begins a journal of its own. */
void tdm_call_log_reset (void);
