/* SPDX-License-Identifier: MIT */

#pragma once

/* The Vulkan objects that have no resource in a trace: each one's type without "Vk", and its VkObjectType.
 * The numbers are spelled out, since some are newer than our oldest headers. */

/* clang-format off */

/* vkCreateX (device, info, allocator, &object) makes these, and vkDestroyX (device, object, allocator) ends them. */
#define TDM_PLAIN_OBJECT_KINDS(KIND)                                                                         \
  KIND (Semaphore, 5)                                                                                        \
  KIND (Fence, 7)                                                                                            \
  KIND (BufferView, 13)                                                                                      \
  KIND (ImageView, 14)                                                                                       \
  KIND (ShaderModule, 15)                                                                                    \
  KIND (PipelineCache, 16)                                                                                   \
  KIND (PipelineLayout, 17)                                                                                  \
  KIND (RenderPass, 18)                                                                                      \
  KIND (DescriptorSetLayout, 20)                                                                             \
  KIND (Sampler, 21)                                                                                         \
  KIND (Framebuffer, 24)                                                                                     \
  KIND (VideoSessionKHR, 1000023000)                                                                         \
  KIND (VideoSessionParametersKHR, 1000023001)                                                               \
  KIND (CuModuleNVX, 1000029000)                                                                             \
  KIND (CuFunctionNVX, 1000029001)                                                                           \
  KIND (DescriptorUpdateTemplate, 1000085000)                                                                \
  KIND (AccelerationStructureKHR, 1000150000)                                                                \
  KIND (SamplerYcbcrConversion, 1000156000)                                                                  \
  KIND (ValidationCacheEXT, 1000160000)                                                                      \
  KIND (AccelerationStructureNV, 1000165000)                                                                 \
  KIND (IndirectCommandsLayoutNV, 1000277000)                                                                \
  KIND (PrivateDataSlot, 1000295000)                                                                         \
  KIND (CudaModuleNV, 1000307000)                                                                            \
  KIND (CudaFunctionNV, 1000307001)                                                                          \
  KIND (MicromapEXT, 1000396000)                                                                             \
  KIND (OpticalFlowSessionNV, 1000464000)                                                                    \
  KIND (IndirectCommandsLayoutEXT, 1000572000)                                                               \
  KIND (IndirectExecutionSetEXT, 1000572001)

/* These end in the same way, and are made in one of their own. */
#define TDM_DESTROYED_OBJECT_KINDS(KIND)                                                                     \
  TDM_PLAIN_OBJECT_KINDS (KIND)                                                                              \
  KIND (DeferredOperationKHR, 1000268000)                                                                    \
  KIND (ShaderEXT, 1000482000)                                                                               \
  KIND (PipelineBinaryKHR, 1000483000)

#define TDM_OBJECT_KINDS(KIND)                                                                               \
  TDM_DESTROYED_OBJECT_KINDS (KIND)                                                                          \
  KIND (Device, 3)                                                                                           \
  KIND (CommandBuffer, 6)                                                                                    \
  KIND (DescriptorSet, 23)                                                                                   \
  KIND (SwapchainKHR, 1000001000)

/* clang-format on */
