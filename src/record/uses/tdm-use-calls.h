/* SPDX-License-Identifier: MIT */

#pragma once

/* The calls that are taken over only to follow uses. A name also stands for itself with KHR or EXT. */

#include "hooks/tdm-counted-calls.h"

/* clang-format off */
#define TDM_USE_RESOURCE_CALLS(CALL) \
  CALL (CreateBuffer) CALL (DestroyBuffer) CALL (CreateImage) CALL (DestroyImage) CALL (CreateBufferView) \
  CALL (DestroyBufferView) CALL (CreateImageView) CALL (DestroyImageView) CALL (GetSwapchainImagesKHR) \
  CALL (DestroySwapchainKHR)

#define TDM_USE_DOUBT_CALLS(CALL) \
  CALL (BindBufferMemory) CALL (BindImageMemory) CALL (BindBufferMemory2) CALL (BindImageMemory2) \
  CALL (GetBufferDeviceAddress) CALL (CreateAccelerationStructureKHR) CALL (GetDescriptorEXT) \
  CALL (GetImageViewHandleNVX) CALL (GetImageViewHandle64NVX) CALL (GetImageViewAddressNVX) \
  CALL (GetDescriptorSetHostMappingVALVE) CALL (CopyImageToMemory) CALL (CopyImageToImage)

#define TDM_USE_DESCRIPTOR_CALLS(CALL) \
  CALL (CreateDescriptorSetLayout) CALL (DestroyDescriptorSetLayout) CALL (AllocateDescriptorSets) \
  CALL (FreeDescriptorSets) CALL (ResetDescriptorPool) CALL (DestroyDescriptorPool) CALL (UpdateDescriptorSets) \
  CALL (CreateDescriptorUpdateTemplate) CALL (DestroyDescriptorUpdateTemplate) \
  CALL (UpdateDescriptorSetWithTemplate) CALL (CmdBindDescriptorSets) CALL (CmdBindDescriptorSets2) \
  CALL (CmdPushDescriptorSet) CALL (CmdPushDescriptorSet2) CALL (CmdPushDescriptorSetWithTemplate) \
  CALL (CmdPushDescriptorSetWithTemplate2)

#define TDM_USE_PASS_CALLS(CALL) \
  CALL (CreateRenderPass) CALL (CreateRenderPass2) CALL (DestroyRenderPass) CALL (CreateFramebuffer) \
  CALL (DestroyFramebuffer) CALL (CmdBeginRenderPass) CALL (CmdBeginRenderPass2) CALL (CmdBeginRendering)

#define TDM_USE_DRAW_CALLS(CALL) \
  CALL (AllocateCommandBuffers) CALL (FreeCommandBuffers) CALL (DestroyCommandPool) CALL (BeginCommandBuffer) \
  CALL (CmdExecuteCommands) CALL (CmdBindIndexBuffer) CALL (CmdBindIndexBuffer2) CALL (CmdBindVertexBuffers) \
  CALL (CmdBindVertexBuffers2) CALL (CmdBindTransformFeedbackBuffersEXT) CALL (CmdBeginTransformFeedbackEXT) \
  CALL (CmdEndTransformFeedbackEXT) CALL (CmdBeginConditionalRenderingEXT) CALL (CmdDraw) CALL (CmdDrawIndexed) \
  CALL (CmdDrawIndirect) CALL (CmdDrawIndexedIndirect) CALL (CmdDrawIndirectCount) \
  CALL (CmdDrawIndexedIndirectCount) CALL (CmdDrawIndirectCountAMD) CALL (CmdDrawIndexedIndirectCountAMD) \
  CALL (CmdDrawIndirectByteCountEXT) CALL (CmdDrawMultiEXT) CALL (CmdDrawMultiIndexedEXT) \
  CALL (CmdDrawMeshTasksEXT) CALL (CmdDrawMeshTasksIndirectEXT) CALL (CmdDrawMeshTasksIndirectCountEXT) \
  CALL (CmdDrawMeshTasksNV) CALL (CmdDrawMeshTasksIndirectNV) CALL (CmdDrawMeshTasksIndirectCountNV) \
  CALL (CmdDispatch) CALL (CmdDispatchBase) CALL (CmdDispatchIndirect) CALL (CmdTraceRaysKHR) \
  CALL (CmdTraceRaysIndirectKHR) CALL (CmdTraceRaysIndirect2KHR) CALL (CmdExecuteGeneratedCommandsEXT) \
  TDM_COUNTED_BY_ADDRESS (CALL)

#define TDM_USE_TRANSFER_CALLS(CALL) \
  CALL (CmdCopyBuffer) CALL (CmdCopyBuffer2) CALL (CmdCopyImage) CALL (CmdCopyImage2) CALL (CmdCopyBufferToImage) \
  CALL (CmdCopyBufferToImage2) CALL (CmdCopyImageToBuffer) CALL (CmdCopyImageToBuffer2) CALL (CmdBlitImage) \
  CALL (CmdBlitImage2) CALL (CmdResolveImage) CALL (CmdResolveImage2) CALL (CmdClearColorImage) \
  CALL (CmdClearDepthStencilImage) CALL (CmdFillBuffer) CALL (CmdUpdateBuffer) CALL (CmdCopyQueryPoolResults) \
  CALL (CmdWriteBufferMarkerAMD) CALL (CmdWriteBufferMarker2AMD) CALL (CmdPipelineBarrier) \
  CALL (CmdPipelineBarrier2)

#define TDM_USE_CALLS(CALL) \
  TDM_USE_RESOURCE_CALLS (CALL) TDM_USE_DOUBT_CALLS (CALL) TDM_USE_DESCRIPTOR_CALLS (CALL) \
  TDM_USE_PASS_CALLS (CALL) TDM_USE_DRAW_CALLS (CALL) TDM_USE_TRANSFER_CALLS (CALL)

/* The other commands that are known. They name no buffer or image, or only such as are unknown anyway: by
 * their address, or by a usage for video. No command whose name starts with vkCmdSet names one either. */
#define TDM_HARMLESS_COMMANDS(CALL) \
  CALL (CmdBindPipeline) CALL (CmdBindShaders) CALL (CmdBindPipelineShaderGroupNV) CALL (CmdPushConstants) \
  CALL (CmdPushConstants2) CALL (CmdClearAttachments) CALL (CmdNextSubpass) CALL (CmdNextSubpass2) \
  CALL (CmdEndRenderPass) CALL (CmdEndRenderPass2) CALL (CmdEndRendering) CALL (CmdEndRendering2) \
  CALL (CmdResetEvent) CALL (CmdResetEvent2) CALL (CmdWaitEvents) CALL (CmdWaitEvents2) CALL (CmdBeginQuery) \
  CALL (CmdEndQuery) CALL (CmdBeginQueryIndexed) CALL (CmdEndQueryIndexed) CALL (CmdResetQueryPool) \
  CALL (CmdWriteTimestamp) CALL (CmdWriteTimestamp2) CALL (CmdEndConditionalRendering) \
  CALL (CmdBeginDebugUtilsLabel) CALL (CmdEndDebugUtilsLabel) CALL (CmdInsertDebugUtilsLabel) \
  CALL (CmdDebugMarkerBegin) CALL (CmdDebugMarkerEnd) CALL (CmdDebugMarkerInsert) \
  CALL (CmdBindDescriptorBuffers) CALL (CmdBindDescriptorBufferEmbeddedSamplers) \
  CALL (CmdBindDescriptorBufferEmbeddedSamplers2) CALL (CmdBuildAccelerationStructures) \
  CALL (CmdBuildAccelerationStructuresIndirect) CALL (CmdCopyAccelerationStructure) \
  CALL (CmdCopyAccelerationStructureToMemory) CALL (CmdCopyMemoryToAccelerationStructure) \
  CALL (CmdWriteAccelerationStructuresProperties) CALL (CmdBuildMicromaps) CALL (CmdCopyMicromap) \
  CALL (CmdCopyMicromapToMemory) CALL (CmdCopyMemoryToMicromap) CALL (CmdWriteMicromapsProperties) \
  CALL (CmdPreprocessGeneratedCommandsEXT) CALL (CmdCopyMemoryIndirect) CALL (CmdCopyMemoryIndirectNV) \
  CALL (CmdDecompressMemoryNV) CALL (CmdDecompressMemoryIndirectCountNV) CALL (CmdCuLaunchKernelNVX) \
  CALL (CmdBeginVideoCoding) CALL (CmdEndVideoCoding) CALL (CmdControlVideoCoding) CALL (CmdDecodeVideo) \
  CALL (CmdEncodeVideo)
/* clang-format on */

#define TDM_NUMBER_USE_CALL(Name, ...) TDM_CALL_##Name,

typedef enum
{
  TDM_USE_CALLS (TDM_NUMBER_USE_CALL) TDM_N_USE_CALLS
} TdmUseCall;
