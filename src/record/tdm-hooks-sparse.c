/* SPDX-License-Identifier: MIT */

/* A resource in a trace has one address, so each bound part of a sparse one is a resource of its own,
 * with the same description. The sparse resource itself stays unbound. */

#include "tdm-hooks.h"

#define MAX_ASPECTS 8

typedef struct
{
  VkObjectType type;
  uint64_t handle;
  TdmSparseBox box;
  VkDeviceMemory memory; /* null to unbind */
  uint64_t offset;
  uint64_t size; /* in bytes, or for an image's box in tiles */
} Bind;

static bool
overlaps (const TdmSparseBox *a, const TdmSparseBox *b)
{
  bool overlap = a->subresource == b->subresource;

  for (size_t axis = 0; axis < TDM_N_ELEMENTS (a->from); axis++)
    overlap &= a->from[axis] < b->to[axis] && b->from[axis] < a->to[axis];
  return overlap;
}

/* A part that is replaced only in part ends as a whole. */
static void
replace_parts (TdmObject *owner, const TdmObject *memory, const Bind *bind, TdmTokenWriter *out)
{
  for (TdmObject *old = owner->first_part, *next; old != NULL; old = next)
    {
      next = old->next_part;
      if (overlaps (&old->box, &bind->box))
        tdm_object_destroy (old, out);
    }

  TdmObject *part = memory != NULL ? tdm_object_add_part (owner, bind->type, 0) : NULL;
  if (part == NULL)
    return;
  part->box = bind->box;
  part->size = bind->box.subresource != 0 ? bind->size * owner->alignment : bind->size;
  if (bind->type == VK_OBJECT_TYPE_IMAGE)
    tdm_write_image_info (out, tdm_object_take_id (part), &owner->image, part->size, owner->alignment);
  else
    tdm_write_buffer_info (out, tdm_object_take_id (part), &owner->buffer);
  tdm_write_bind (out, part->id, memory->address + bind->offset, part->size);
}

static void
log_box (const TdmSparseBox *box)
{
  static const char *const names[][2] = { { "x", "width" }, { "y", "height" }, { "z", "depth" } };

  if (box->subresource == 0)
    {
      tdm_log_bytes ("resourceOffset", box->from[0]);
      tdm_log_bytes ("size", box->to[0] - box->from[0]);
      return;
    }
  tdm_log_flags ("aspectMask", TDM_VK_IMAGE_ASPECT, box->subresource >> 48);
  tdm_log_number ("mipLevel", (uint16_t) (box->subresource >> 32));
  tdm_log_number ("arrayLayer", (uint32_t) box->subresource);
  for (size_t axis = 0; axis < TDM_N_ELEMENTS (names); axis++)
    {
      tdm_log_number (names[axis][0], box->from[axis]);
      tdm_log_number (names[axis][1], box->to[axis] - box->from[axis]);
    }
}

static void
record_bind (const TdmDevice *device, const Bind *bind)
{
  TdmTokenWriter *out = tdm_call_begin_traced ("vkQueueBindSparse");

  if (out == NULL)
    return;

  TdmObject *owner = tdm_log_handle (bind->type == VK_OBJECT_TYPE_IMAGE ? "image" : "buffer", device,
                                     bind->type, bind->handle);
  const TdmObject *memory =
      tdm_log_handle ("memory", device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (bind->memory));

  tdm_log_bytes ("memoryOffset", bind->offset);
  log_box (&bind->box);
  if (owner != NULL)
    replace_parts (owner, memory, bind, out);
  tdm_call_end (VK_SUCCESS);
}

static void
record_ranges (const TdmDevice *device, VkObjectType type, uint64_t handle, uint32_t count,
               const VkSparseMemoryBind *ranges)
{
  for (const VkSparseMemoryBind *range = ranges; range < ranges + count; range++)
    record_bind (device,
                 &(Bind){ type,
                          handle,
                          { 0, { range->resourceOffset }, { range->resourceOffset + range->size, 1, 1 } },
                          range->memory,
                          range->memoryOffset,
                          range->size });
}

static uint64_t
count_tiles (VkExtent3D extent, VkExtent3D tile)
{
  if (tile.width == 0 || tile.height == 0 || tile.depth == 0)
    return 0;
  return (uint64_t) ((extent.width + tile.width - 1) / tile.width)
         * ((extent.height + tile.height - 1) / tile.height) * ((extent.depth + tile.depth - 1) / tile.depth);
}

static void
record_boxes (const TdmDevice *device, const VkSparseImageMemoryBindInfo *info)
{
  VkSparseImageMemoryRequirements aspects[MAX_ASPECTS];
  uint32_t n_aspects = MAX_ASPECTS;

  device->GetImageSparseMemoryRequirements (device->handle, info->image, &n_aspects, aspects);
  for (const VkSparseImageMemoryBind *box = info->pBinds; box < info->pBinds + info->bindCount; box++)
    {
      const VkImageSubresource *where = &box->subresource;
      uint64_t from[] = { box->offset.x, box->offset.y, box->offset.z };
      Bind bind = {
        VK_OBJECT_TYPE_IMAGE,
        TDM_HANDLE (info->image),
        { (uint64_t) where->aspectMask << 48 | (uint64_t) where->mipLevel << 32 | where->arrayLayer,
          { from[0], from[1], from[2] },
          { from[0] + box->extent.width, from[1] + box->extent.height, from[2] + box->extent.depth } },
        box->memory,
        box->memoryOffset,
      };

      for (uint32_t i = 0; i < n_aspects; i++)
        if (aspects[i].formatProperties.aspectMask & where->aspectMask)
          bind.size = count_tiles (box->extent, aspects[i].formatProperties.imageGranularity);
      record_bind (device, &bind);
    }
}

static VkResult
bind_sparse (VkQueue queue, uint32_t count, const VkBindSparseInfo *infos, VkFence fence)
{
  const TdmDevice *device = tdm_device_of (queue);
  VkResult result = device->QueueBindSparse (queue, count, infos, fence);

  if (result != VK_SUCCESS && tdm_call_begin ("vkQueueBindSparse") != NULL)
    return tdm_call_end (result);
  for (uint32_t batch = 0; batch < count && result == VK_SUCCESS; batch++)
    {
      const VkBindSparseInfo *info = &infos[batch];

      for (uint32_t i = 0; i < info->bufferBindCount; i++)
        record_ranges (device, VK_OBJECT_TYPE_BUFFER, TDM_HANDLE (info->pBufferBinds[i].buffer),
                       info->pBufferBinds[i].bindCount, info->pBufferBinds[i].pBinds);
      for (uint32_t i = 0; i < info->imageOpaqueBindCount; i++)
        record_ranges (device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (info->pImageOpaqueBinds[i].image),
                       info->pImageOpaqueBinds[i].bindCount, info->pImageOpaqueBinds[i].pBinds);
      for (uint32_t i = 0; i < info->imageBindCount; i++)
        record_boxes (device, &info->pImageBinds[i]);
    }
  return result;
}

const TdmHook tdm_sparse_hooks[] = { TDM_HOOK (QueueBindSparse, bind_sparse), { NULL } };
