/* SPDX-License-Identifier: MIT */

#include "uses/tdm-descriptors.h"

#include <stdlib.h>
#include <string.h>

/* No driver has sets this large. The slots of one would not fit a 32-bit program. */
#define MAX_SLOTS (UINT32_C (1) << 24)

typedef struct
{
  uint32_t number;
  uint32_t first_slot;
  uint32_t count;
  bool is_variable;
} Binding;

/* Those of a layout that can hold a resource, by number. Their slots follow each other, so a write that runs
 * over into the next binding needs no care. The layout's sets share this, and may outlive the layout. */
typedef struct TdmBindings
{
  uint32_t n_owners;
  uint32_t length;
  Binding items[];
} TdmBindings;

typedef struct
{
  TdmTracked tracked;
  TdmBindings *bindings;
} SetLayout;

TdmTrackedKind
tdm_descriptor_type_get_kind (VkDescriptorType type)
{
  switch (type)
    {
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
      return TDM_TRACKED_IMAGE_VIEW;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return TDM_TRACKED_BUFFER_VIEW;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return TDM_TRACKED_BUFFER;
    default:
      return TDM_N_TRACKED_KINDS;
    }
}

TdmDescriptorRow
tdm_descriptor_row_of_write (const VkWriteDescriptorSet *write)
{
  TdmDescriptorRow row = { .binding = write->dstBinding,
                           .element = write->dstArrayElement,
                           .count = write->descriptorCount,
                           .kind = tdm_descriptor_type_get_kind (write->descriptorType) };

  switch (row.kind)
    {
    case TDM_TRACKED_IMAGE_VIEW:
      row.data = (const uint8_t *) write->pImageInfo;
      row.stride = sizeof (VkDescriptorImageInfo);
      break;
    case TDM_TRACKED_BUFFER_VIEW:
      row.data = (const uint8_t *) write->pTexelBufferView;
      row.stride = sizeof (VkBufferView);
      break;
    default:
      row.data = (const uint8_t *) write->pBufferInfo;
      row.stride = sizeof (VkDescriptorBufferInfo);
    }
  return row;
}

TdmDescriptorRow
tdm_descriptor_row_of_entry (const VkDescriptorUpdateTemplateEntry *entry, const void *data)
{
  return (TdmDescriptorRow){ .binding = entry->dstBinding,
                             .element = entry->dstArrayElement,
                             .count = entry->descriptorCount,
                             .kind = tdm_descriptor_type_get_kind (entry->descriptorType),
                             .data = (const uint8_t *) data + entry->offset,
                             .stride = entry->stride };
}

TdmReference
tdm_descriptor_row_get (const TdmDescriptorRow *self, uint32_t index)
{
  TdmReference reference = { .kind = self->kind };
  size_t offset = self->kind == TDM_TRACKED_IMAGE_VIEW ? offsetof (VkDescriptorImageInfo, imageView) : 0;

  if (self->kind == TDM_N_TRACKED_KINDS)
    return TDM_REFERENCE (BUFFER, (uint64_t) 0);
  memcpy (&reference.handle, self->data + index * self->stride + offset, sizeof reference.handle);
  return reference;
}

static int
compare_bindings (const void *a, const void *b)
{
  uint32_t left = ((const Binding *) a)->number;
  uint32_t right = ((const Binding *) b)->number;

  if (left == right)
    return 0;
  return left < right ? -1 : 1;
}

static bool
can_hold_resource (VkDescriptorType type)
{
  return type == VK_DESCRIPTOR_TYPE_MUTABLE_VALVE
         || tdm_descriptor_type_get_kind (type) != TDM_N_TRACKED_KINDS;
}

/* The buffer of an acceleration structure is unknown anyway. */
static bool
is_known (VkDescriptorType type)
{
  return can_hold_resource (type) || type == VK_DESCRIPTOR_TYPE_SAMPLER
         || type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK
         || type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
}

/* NULL when out of memory. */
static TdmBindings *
bindings_new (const VkDescriptorSetLayoutCreateInfo *info)
{
  const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  TdmBindings *self = calloc (1, sizeof *self + info->bindingCount * sizeof (Binding));

  if (self == NULL)
    return NULL;
  self->n_owners = 1;
  for (uint32_t i = 0; i < info->bindingCount; i++)
    if (can_hold_resource (info->pBindings[i].descriptorType) || info->pBindings[i].descriptorCount == 0)
      self->items[self->length++] = (Binding){
        .number = info->pBindings[i].binding,
        .count = info->pBindings[i].descriptorCount,
        .is_variable = flags != NULL && i < flags->bindingCount
                       && (flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT),
      };
  qsort (self->items, self->length, sizeof (Binding), compare_bindings);
  for (uint32_t i = 1; i < self->length; i++)
    self->items[i].first_slot =
        TDM_MIN ((uint64_t) self->items[i - 1].first_slot + self->items[i - 1].count, MAX_SLOTS);
  return self;
}

static void
release_bindings (TdmBindings *self)
{
  if (--self->n_owners == 0)
    free (self);
}

static void
end_layout (TdmTracker *tracker, TdmTracked *tracked)
{
  release_bindings (((SetLayout *) tracked)->bindings);
}

void
tdm_set_layout_add (TdmTracker *tracker, VkDescriptorSetLayout handle,
                    const VkDescriptorSetLayoutCreateInfo *info)
{
  TdmBindings *bindings = bindings_new (info);
  SetLayout *self = bindings != NULL
                        ? tdm_tracker_add (tracker, TDM_REFERENCE (SET_LAYOUT, handle), sizeof *self, NULL)
                        : NULL;

  for (uint32_t i = 0; i < info->bindingCount; i++)
    if (info->pBindings[i].descriptorCount > 0 && !is_known (info->pBindings[i].descriptorType))
      tracker->is_blind = true;
  if (self == NULL)
    {
      free (bindings);
      tdm_recorder_note_no_memory ();
      return;
    }
  self->bindings = bindings;
  self->tracked.end = end_layout;
}

static void
end_set (TdmTracker *tracker, TdmTracked *tracked)
{
  TdmSet *self = (TdmSet *) tracked;

  tdm_set_empty (self, tracker);
  release_bindings (self->bindings);
}

static uint64_t
count_slots (const TdmBindings *bindings, uint32_t variable_count)
{
  if (bindings->length == 0)
    return 0;

  const Binding *last = &bindings->items[bindings->length - 1];

  return (uint64_t) last->first_slot + (last->is_variable ? variable_count : last->count);
}

void
tdm_sets_add (TdmTracker *tracker, const VkDescriptorSetAllocateInfo *info, const VkDescriptorSet *sets)
{
  const VkDescriptorSetVariableDescriptorCountAllocateInfo *variable = tdm_find_in_chain (
      info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
  TdmTracked *pool = tdm_tracker_get_owner (tracker, TDM_REFERENCE (DESCRIPTOR_POOL, info->descriptorPool));

  for (uint32_t i = 0; i < info->descriptorSetCount; i++)
    {
      const SetLayout *layout = tdm_tracker_find (tracker, TDM_REFERENCE (SET_LAYOUT, info->pSetLayouts[i]));
      uint32_t variable_count =
          variable != NULL && i < variable->descriptorSetCount ? variable->pDescriptorCounts[i] : 0;
      uint64_t n_slots = layout != NULL ? count_slots (layout->bindings, variable_count) : MAX_SLOTS;
      TdmSet *self = n_slots < MAX_SLOTS ? tdm_tracker_add (tracker, TDM_REFERENCE (SET, sets[i]),
                                                            sizeof *self + n_slots * sizeof (TdmSlot), pool)
                                         : NULL;

      if (self == NULL)
        {
          tracker->is_blind = true;
          continue;
        }
      self->tracked.end = end_set;
      self->n_slots = n_slots;
      self->bindings = layout->bindings;
      self->bindings->n_owners++;
    }
}

/* The set's count of slots if the binding can hold no resource. */
static uint32_t
find_slot (const TdmSet *self, uint32_t number, uint32_t element)
{
  const Binding *binding = bsearch (&(Binding){ .number = number }, self->bindings->items,
                                    self->bindings->length, sizeof (Binding), compare_bindings);

  return binding != NULL ? TDM_MIN ((uint64_t) binding->first_slot + element, self->n_slots) : self->n_slots;
}

void
tdm_sets_write (TdmTracker *tracker, VkDescriptorSet handle, const TdmDescriptorRow *row)
{
  TdmSet *self = tdm_tracker_find (tracker, TDM_REFERENCE (SET, handle));

  if (self == NULL)
    return;

  uint32_t first = find_slot (self, row->binding, row->element);

  for (uint32_t i = 0; i < TDM_MIN (row->count, self->n_slots - first); i++)
    tdm_set_write (self, tracker, first + i, tdm_tracker_resolve (tracker, tdm_descriptor_row_get (row, i)));
}

void
tdm_sets_copy (TdmTracker *tracker, const VkCopyDescriptorSet *copy)
{
  const TdmSet *source = tdm_tracker_find (tracker, TDM_REFERENCE (SET, copy->srcSet));
  TdmSet *target = tdm_tracker_find (tracker, TDM_REFERENCE (SET, copy->dstSet));

  if (source == NULL || target == NULL)
    return;

  uint32_t from = find_slot (source, copy->srcBinding, copy->srcArrayElement);
  uint32_t to = find_slot (target, copy->dstBinding, copy->dstArrayElement);

  for (uint32_t i = 0; i < TDM_MIN (copy->descriptorCount, source->n_slots - from); i++)
    tdm_set_write (target, tracker, to + i, source->slots[from + i].resource);
}
