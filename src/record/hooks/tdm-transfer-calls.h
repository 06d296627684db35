/* SPDX-License-Identifier: MIT */

#pragma once

/* The usual commands outside a render pass that neither draw nor dispatch: each one's name, its parameters
 * after the command buffer, and the same as arguments. */

/* clang-format off */
#define TDM_WITH_INFO(CALL, Name, Info) CALL (Name, (const Info *a), (a))
#define TDM_IMAGE_TO_IMAGE(CALL, Name, Region) \
  CALL (Name, (VkImage a, VkImageLayout b, VkImage c, VkImageLayout d, uint32_t e, const Region *f), \
        (a, b, c, d, e, f))
#define TDM_CLEAR_IMAGE(CALL, Name, Value) \
  CALL (Name, (VkImage a, VkImageLayout b, const Value *c, uint32_t d, const VkImageSubresourceRange *e), \
        (a, b, c, d, e))

#define TDM_TRANSFER_CALLS(CALL) \
  CALL (CmdPipelineBarrier, \
        (VkPipelineStageFlags a, VkPipelineStageFlags b, VkDependencyFlags c, uint32_t d, \
         const VkMemoryBarrier *e, uint32_t f, const VkBufferMemoryBarrier *g, uint32_t h, \
         const VkImageMemoryBarrier *i), \
        (a, b, c, d, e, f, g, h, i)) \
  TDM_WITH_INFO (CALL, CmdPipelineBarrier2, VkDependencyInfo) \
  CALL (CmdCopyBuffer, (VkBuffer a, VkBuffer b, uint32_t c, const VkBufferCopy *d), (a, b, c, d)) \
  TDM_WITH_INFO (CALL, CmdCopyBuffer2, VkCopyBufferInfo2) \
  TDM_IMAGE_TO_IMAGE (CALL, CmdCopyImage, VkImageCopy) \
  TDM_WITH_INFO (CALL, CmdCopyImage2, VkCopyImageInfo2) \
  CALL (CmdCopyBufferToImage, (VkBuffer a, VkImage b, VkImageLayout c, uint32_t d, const VkBufferImageCopy *e), \
        (a, b, c, d, e)) \
  TDM_WITH_INFO (CALL, CmdCopyBufferToImage2, VkCopyBufferToImageInfo2) \
  CALL (CmdCopyImageToBuffer, (VkImage a, VkImageLayout b, VkBuffer c, uint32_t d, const VkBufferImageCopy *e), \
        (a, b, c, d, e)) \
  TDM_WITH_INFO (CALL, CmdCopyImageToBuffer2, VkCopyImageToBufferInfo2) \
  CALL (CmdBlitImage, \
        (VkImage a, VkImageLayout b, VkImage c, VkImageLayout d, uint32_t e, const VkImageBlit *f, VkFilter g), \
        (a, b, c, d, e, f, g)) \
  TDM_WITH_INFO (CALL, CmdBlitImage2, VkBlitImageInfo2) \
  TDM_IMAGE_TO_IMAGE (CALL, CmdResolveImage, VkImageResolve) \
  TDM_WITH_INFO (CALL, CmdResolveImage2, VkResolveImageInfo2) \
  TDM_CLEAR_IMAGE (CALL, CmdClearColorImage, VkClearColorValue) \
  TDM_CLEAR_IMAGE (CALL, CmdClearDepthStencilImage, VkClearDepthStencilValue) \
  CALL (CmdFillBuffer, (VkBuffer a, VkDeviceSize b, VkDeviceSize c, uint32_t d), (a, b, c, d)) \
  CALL (CmdUpdateBuffer, (VkBuffer a, VkDeviceSize b, VkDeviceSize c, const void *d), (a, b, c, d)) \
  CALL (CmdBuildAccelerationStructuresKHR, \
        (uint32_t a, const VkAccelerationStructureBuildGeometryInfoKHR *b, \
         const VkAccelerationStructureBuildRangeInfoKHR *const *c), \
        (a, b, c)) \
  TDM_WITH_INFO (CALL, CmdCopyAccelerationStructureKHR, VkCopyAccelerationStructureInfoKHR)
/* clang-format on */
