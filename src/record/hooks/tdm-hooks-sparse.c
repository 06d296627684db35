/* SPDX-License-Identifier: MIT */

/* A resource in a trace has one address, so each bound part of a sparse one is a resource of its own,
 * with the same description. The sparse resource itself stays unbound. */

#include "hooks/tdm-hooks.h"

#include <search.h>

#define MAX_ASPECTS 8

/* A subresource as one number: its aspect, its mip level, and in the low half its layer. 0 is the whole. */
#define ASPECT_SHIFT 48
#define LEVEL_SHIFT 32

/* Where a bind lies in its resource: a range of bytes, or a box in one of an image's subresources. */
typedef struct
{
  uint64_t subresource;
  uint64_t from[3];
  uint64_t to[3];
} Box;

typedef struct
{
  VkObjectType type;
  uint64_t handle;
  Box box;
  VkDeviceMemory memory; /* null to unbind */
  uint64_t offset;
  VkExtent3D tile; /* of an image's box */
} Bind;

/* Parts never overlap, so one that does is the one that is looked for. */
static int
compare_parts (const void *a, const void *b)
{
  const TdmSparseRange *left = &((const TdmObject *) a)->range;
  const TdmSparseRange *right = &((const TdmObject *) b)->range;

  if (left->subresource != right->subresource)
    return left->subresource < right->subresource ? -1 : 1;
  if (left->to <= right->from)
    return -1;
  return right->to <= left->from ? 1 : 0;
}

static void
add_part (TdmObject *owner, TdmSparseRange range, TdmTokenWriter *out)
{
  TdmObject *part = range.from < range.to ? tdm_object_add_part (owner, owner->type, 0) : NULL;

  if (part == NULL)
    return;
  part->range = range;
  part->size = range.to - range.from;
  if (tsearch (part, &owner->tiles, compare_parts) == NULL)
    tdm_recorder_note_no_memory ();
  if (owner->type == VK_OBJECT_TYPE_IMAGE)
    tdm_write_image_info (out, tdm_object_take_id (part), &owner->image, part->size, owner->alignment);
  else
    tdm_write_buffer_info (out, tdm_object_take_id (part), &owner->buffer);
  tdm_write_bind (out, part->id, range.address, part->size);
  if (owner->name_text != NULL)
    tdm_write_name (out, part->id, owner->name_text, 0);
}

/* The address 0 unbinds. What is left of a part on either side goes on as a new one. */
static void
replace_range (TdmObject *owner, TdmSparseRange range, TdmTokenWriter *out)
{
  TdmObject wanted = { .range = range };
  TdmObject **found;

  while (range.from < range.to && (found = tfind (&wanted, &owner->tiles, compare_parts)) != NULL)
    {
      TdmObject *part = *found;
      TdmSparseRange old = part->range;

      tdelete (part, &owner->tiles, compare_parts);
      tdm_object_destroy (part, out);
      add_part (
          owner,
          (TdmSparseRange){
              .subresource = old.subresource, .from = old.from, .to = range.from, .address = old.address },
          out);
      add_part (owner,
                (TdmSparseRange){ .subresource = old.subresource,
                                  .from = range.to,
                                  .to = old.to,
                                  .address = old.address + range.to - old.from },
                out);
    }
  if (range.address != 0)
    add_part (owner, range, out);
}

static uint64_t
count_tiles (uint64_t texels, uint32_t tile)
{
  /* Even the smallest mip level has one. */
  return texels > 0 ? (texels + tile - 1) / tile : 1;
}

/* Tiles are numbered row by row, as a box takes them from its memory. Rows that follow each other are one
 * part. */
static void
replace_box (TdmObject *owner, const Bind *bind, uint64_t address, TdmTokenWriter *out)
{
  const Box *box = &bind->box;
  unsigned level = TDM_MIN ((uint16_t) (box->subresource >> LEVEL_SHIFT), 31);
  uint64_t columns = count_tiles (owner->image.extent.width >> level, bind->tile.width);
  uint64_t rows = count_tiles (owner->image.extent.height >> level, bind->tile.height);
  uint64_t length = count_tiles (box->to[0] - box->from[0], bind->tile.width) * owner->alignment;
  TdmSparseRange run = { .subresource = box->subresource, .address = address };

  for (uint64_t z = box->from[2] / bind->tile.depth; z < count_tiles (box->to[2], bind->tile.depth); z++)
    for (uint64_t y = box->from[1] / bind->tile.height; y < count_tiles (box->to[1], bind->tile.height); y++)
      {
        uint64_t from = ((z * rows + y) * columns + box->from[0] / bind->tile.width) * owner->alignment;

        if (from != run.to)
          {
            replace_range (owner, run, out);
            run = (TdmSparseRange){ .subresource = box->subresource,
                                    .from = from,
                                    .to = from,
                                    .address = address != 0 ? run.address + run.to - run.from : 0 };
          }
        run.to += length;
      }
  replace_range (owner, run, out);
}

static void
log_box (const Box *box)
{
  static const char *const names[][2] = { { "x", "width" }, { "y", "height" }, { "z", "depth" } };

  if (box->subresource == 0)
    {
      tdm_log_bytes ("resourceOffset", box->from[0]);
      tdm_log_bytes ("size", box->to[0] - box->from[0]);
      return;
    }
  tdm_log_flags ("aspectMask", TDM_VK_IMAGE_ASPECT, box->subresource >> ASPECT_SHIFT);
  tdm_log_number ("mipLevel", (uint16_t) (box->subresource >> LEVEL_SHIFT));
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

  uint64_t address = memory != NULL ? memory->address + bind->offset : 0;

  if (owner != NULL && bind->type == VK_OBJECT_TYPE_IMAGE)
    tdm_log_words ("format", TDM_VK_FORMAT, owner->image.format);
  if (owner != NULL && bind->box.subresource == 0)
    replace_range (
        owner,
        (TdmSparseRange){
            .subresource = 0, .from = bind->box.from[0], .to = bind->box.to[0], .address = address },
        out);
  else if (owner != NULL && bind->tile.width != 0 && bind->tile.height != 0 && bind->tile.depth != 0)
    replace_box (owner, bind, address, out);
  tdm_call_end (VK_SUCCESS);
}

static void
record_ranges (const TdmDevice *device, VkObjectType type, uint64_t handle, uint32_t count,
               const VkSparseMemoryBind *ranges)
{
  for (const VkSparseMemoryBind *range = ranges; range < ranges + count; range++)
    record_bind (device, &(Bind){ .type = type,
                                  .handle = handle,
                                  .box = { .subresource = 0,
                                           .from = { range->resourceOffset },
                                           .to = { range->resourceOffset + range->size, 1, 1 } },
                                  .memory = range->memory,
                                  .offset = range->memoryOffset });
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
        .type = VK_OBJECT_TYPE_IMAGE,
        .handle = TDM_HANDLE (info->image),
        .box = { .subresource = (uint64_t) where->aspectMask << ASPECT_SHIFT
                                | (uint64_t) where->mipLevel << LEVEL_SHIFT | where->arrayLayer,
                 .from = { from[0], from[1], from[2] },
                 .to = { from[0] + box->extent.width, from[1] + box->extent.height,
                         from[2] + box->extent.depth } },
        .memory = box->memory,
        .offset = box->memoryOffset,
      };

      for (uint32_t i = 0; i < n_aspects; i++)
        if (aspects[i].formatProperties.aspectMask & where->aspectMask)
          bind.tile = aspects[i].formatProperties.imageGranularity;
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
