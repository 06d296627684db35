/* SPDX-License-Identifier: MIT */

#pragma once

/* How descriptor sets are laid out, and what the program writes to them. */

#include "uses/tdm-commands.h"

/* The kind of object that such a descriptor refers to: a buffer or a view. TDM_N_TRACKED_KINDS for a sampler,
 * and for any other that has none. */
TdmTrackedKind tdm_descriptor_type_get_kind (VkDescriptorType type);

/* Descriptors of one type in a row, from a write or from an entry of a template. */
typedef struct
{
  uint32_t binding;
  uint32_t element;
  uint32_t count;
  TdmTrackedKind kind;
  const uint8_t *data;
  size_t stride;
} TdmDescriptorRow;

TdmDescriptorRow tdm_descriptor_row_of_write (const VkWriteDescriptorSet *write);
TdmDescriptorRow tdm_descriptor_row_of_entry (const VkDescriptorUpdateTemplateEntry *entry, const void *data);
/* A null one if the row's kind is none. */
TdmReference tdm_descriptor_row_get (const TdmDescriptorRow *self, uint32_t index);

/* The rest needs the recorder's lock. */

void tdm_set_layout_add (TdmTracker *tracker, VkDescriptorSetLayout handle,
                         const VkDescriptorSetLayoutCreateInfo *info);
void tdm_sets_add (TdmTracker *tracker, const VkDescriptorSetAllocateInfo *info, const VkDescriptorSet *sets);
void tdm_sets_write (TdmTracker *tracker, VkDescriptorSet handle, const TdmDescriptorRow *row);
void tdm_sets_copy (TdmTracker *tracker, const VkCopyDescriptorSet *copy);
