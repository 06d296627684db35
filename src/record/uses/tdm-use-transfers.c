/* SPDX-License-Identifier: MIT */

/* Copies, clears and fills, and the barriers that give up an image's contents. */

#include "uses/tdm-commands.h"

#define BUFFER(handle) TDM_REFERENCE (BUFFER, handle)
#define IMAGE(handle) TDM_REFERENCE (IMAGE, handle)

static void
fill (TdmCommands *self, TdmReference target)
{
  tdm_commands_begin_step (self);
  tdm_commands_touch (self, target, TDM_ACCESS_FILL);
}

/* A copy within one resource, as for its mipmaps, only fills it further. */
static void
copy (TdmCommands *self, TdmReference source, TdmReference target)
{
  fill (self, target);
  if (source.handle != target.handle || source.kind != target.kind)
    tdm_commands_touch (self, source, TDM_ACCESS_ANY);
}

static void
discard_if_whole (TdmCommands *self, const TdmTracker *tracker, VkImage handle,
                  const VkImageSubresourceRange *range)
{
  const TdmFollowed *image = tdm_tracker_find (tracker, IMAGE (handle));

  if (image != NULL && (image->shape.aspects & ~range->aspectMask) == 0
      && tdm_image_shape_is_within (&image->shape, range))
    tdm_commands_discard (self, IMAGE (handle));
}

static void
clear (TdmCommands *self, const TdmTracker *tracker, VkImage image, uint32_t count,
       const VkImageSubresourceRange *ranges)
{
  for (uint32_t i = 0; i < count; i++)
    discard_if_whole (self, tracker, image, &ranges[i]);
  fill (self, IMAGE (image));
}

/* A barrier that leaves the layout as it is has no transition, even from an undefined one. */
static bool
gives_up (VkImageLayout from, VkImageLayout to)
{
  return from == VK_IMAGE_LAYOUT_UNDEFINED && to != from;
}

static void
note_barriers (TdmCommands *self, const TdmTracker *tracker, uint32_t count,
               const VkImageMemoryBarrier *barriers)
{
  for (uint32_t i = 0; i < count; i++)
    if (gives_up (barriers[i].oldLayout, barriers[i].newLayout))
      discard_if_whole (self, tracker, barriers[i].image, &barriers[i].subresourceRange);
}

static void
note_barriers2 (TdmCommands *self, const TdmTracker *tracker, uint32_t count,
                const VkImageMemoryBarrier2 *barriers)
{
  for (uint32_t i = 0; i < count; i++)
    if (gives_up (barriers[i].oldLayout, barriers[i].newLayout))
      discard_if_whole (self, tracker, barriers[i].image, &barriers[i].subresourceRange);
}

/* clang-format off */
#define DEFINE_IMAGE_TO_IMAGE(Name, Region) \
  TDM_DEFINE_COMMAND_HOOK (Name, \
    (VkImage source, VkImageLayout b, VkImage target, VkImageLayout d, uint32_t e, const Region *f), \
    (source, b, target, d, e, f), copy (self, IMAGE (source), IMAGE (target)))
#define DEFINE_CLEAR(Name, Value) \
  TDM_DEFINE_COMMAND_HOOK (Name, \
    (VkImage image, VkImageLayout b, const Value *c, uint32_t count, const VkImageSubresourceRange *ranges), \
    (image, b, c, count, ranges), clear (self, tracker, image, count, ranges))

TDM_DEFINE_COMMAND_HOOK (CmdCopyBuffer, (VkBuffer source, VkBuffer target, uint32_t c, const VkBufferCopy *d),
  (source, target, c, d), copy (self, BUFFER (source), BUFFER (target)))
TDM_DEFINE_COMMAND_HOOK (CmdCopyBufferToImage,
  (VkBuffer source, VkImage target, VkImageLayout c, uint32_t d, const VkBufferImageCopy *e),
  (source, target, c, d, e), copy (self, BUFFER (source), IMAGE (target)))
TDM_DEFINE_COMMAND_HOOK (CmdCopyImageToBuffer,
  (VkImage source, VkImageLayout b, VkBuffer target, uint32_t d, const VkBufferImageCopy *e),
  (source, b, target, d, e), copy (self, IMAGE (source), BUFFER (target)))
TDM_DEFINE_COMMAND_HOOK (CmdBlitImage,
  (VkImage source, VkImageLayout b, VkImage target, VkImageLayout d, uint32_t e, const VkImageBlit *f, VkFilter g),
  (source, b, target, d, e, f, g), copy (self, IMAGE (source), IMAGE (target)))
DEFINE_IMAGE_TO_IMAGE (CmdCopyImage, VkImageCopy)
DEFINE_IMAGE_TO_IMAGE (CmdResolveImage, VkImageResolve)

TDM_DEFINE_COMMAND_HOOK (CmdCopyBuffer2, (const VkCopyBufferInfo2 *info), (info),
  copy (self, BUFFER (info->srcBuffer), BUFFER (info->dstBuffer)))
TDM_DEFINE_COMMAND_HOOK (CmdCopyBufferToImage2, (const VkCopyBufferToImageInfo2 *info), (info),
  copy (self, BUFFER (info->srcBuffer), IMAGE (info->dstImage)))
TDM_DEFINE_COMMAND_HOOK (CmdCopyImageToBuffer2, (const VkCopyImageToBufferInfo2 *info), (info),
  copy (self, IMAGE (info->srcImage), BUFFER (info->dstBuffer)))
TDM_DEFINE_COMMAND_HOOK (CmdBlitImage2, (const VkBlitImageInfo2 *info), (info),
  copy (self, IMAGE (info->srcImage), IMAGE (info->dstImage)))
TDM_DEFINE_COMMAND_HOOK (CmdCopyImage2, (const VkCopyImageInfo2 *info), (info),
  copy (self, IMAGE (info->srcImage), IMAGE (info->dstImage)))
TDM_DEFINE_COMMAND_HOOK (CmdResolveImage2, (const VkResolveImageInfo2 *info), (info),
  copy (self, IMAGE (info->srcImage), IMAGE (info->dstImage)))

DEFINE_CLEAR (CmdClearColorImage, VkClearColorValue)
DEFINE_CLEAR (CmdClearDepthStencilImage, VkClearDepthStencilValue)
TDM_DEFINE_COMMAND_HOOK (CmdFillBuffer, (VkBuffer target, VkDeviceSize b, VkDeviceSize c, uint32_t d),
  (target, b, c, d), fill (self, BUFFER (target)))
TDM_DEFINE_COMMAND_HOOK (CmdUpdateBuffer, (VkBuffer target, VkDeviceSize b, VkDeviceSize c, const void *d),
  (target, b, c, d), fill (self, BUFFER (target)))
TDM_DEFINE_COMMAND_HOOK (CmdCopyQueryPoolResults,
  (VkQueryPool a, uint32_t b, uint32_t c, VkBuffer target, VkDeviceSize e, VkDeviceSize f, VkQueryResultFlags g),
  (a, b, c, target, e, f, g), fill (self, BUFFER (target)))

/* These two may come inside a pass, so they begin no step. */
TDM_DEFINE_COMMAND_HOOK (CmdWriteBufferMarkerAMD,
  (VkPipelineStageFlagBits a, VkBuffer target, VkDeviceSize c, uint32_t d), (a, target, c, d),
  tdm_commands_touch (self, BUFFER (target), TDM_ACCESS_FILL))
TDM_DEFINE_COMMAND_HOOK (CmdWriteBufferMarker2AMD,
  (VkPipelineStageFlags2 a, VkBuffer target, VkDeviceSize c, uint32_t d), (a, target, c, d),
  tdm_commands_touch (self, BUFFER (target), TDM_ACCESS_FILL))

TDM_DEFINE_COMMAND_HOOK (CmdPipelineBarrier,
  (VkPipelineStageFlags a, VkPipelineStageFlags b, VkDependencyFlags c, uint32_t d, const VkMemoryBarrier *e,
   uint32_t f, const VkBufferMemoryBarrier *g, uint32_t count, const VkImageMemoryBarrier *barriers),
  (a, b, c, d, e, f, g, count, barriers), note_barriers (self, tracker, count, barriers))
TDM_DEFINE_COMMAND_HOOK (CmdPipelineBarrier2, (const VkDependencyInfo *info), (info),
  note_barriers2 (self, tracker, info->imageMemoryBarrierCount, info->pImageMemoryBarriers))

const TdmHook tdm_use_transfer_hooks[] = { TDM_USE_TRANSFER_CALLS (TDM_LIST_USE_HOOK) { NULL } };
/* clang-format on */
