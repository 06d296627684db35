/* SPDX-License-Identifier: MIT */

#pragma once

/* The commands that are only counted: each one's name, what it counts as, its parameters after the command
 * buffer, and the same as arguments. An indirect or multiple draw counts once. */

/* clang-format off */
#define TDM_INDIRECT(CALL, Name) \
  CALL (Name, DRAWS, (VkBuffer a, VkDeviceSize b, uint32_t c, uint32_t d), (a, b, c, d))
#define TDM_INDIRECT_COUNT(CALL, Name) \
  CALL (Name, DRAWS, (VkBuffer a, VkDeviceSize b, VkBuffer c, VkDeviceSize d, uint32_t e, uint32_t f), \
        (a, b, c, d, e, f))
#define TDM_REGION const VkStridedDeviceAddressRegionKHR *

#define TDM_COUNTED_CALLS(CALL) \
  CALL (CmdDraw, DRAWS, (uint32_t a, uint32_t b, uint32_t c, uint32_t d), (a, b, c, d)) \
  CALL (CmdDrawIndexed, DRAWS, (uint32_t a, uint32_t b, uint32_t c, int32_t d, uint32_t e), (a, b, c, d, e)) \
  TDM_INDIRECT (CALL, CmdDrawIndirect) \
  TDM_INDIRECT (CALL, CmdDrawIndexedIndirect) \
  TDM_INDIRECT_COUNT (CALL, CmdDrawIndirectCount) \
  TDM_INDIRECT_COUNT (CALL, CmdDrawIndexedIndirectCount) \
  CALL (CmdDrawIndirectByteCountEXT, DRAWS, \
        (uint32_t a, uint32_t b, VkBuffer c, VkDeviceSize d, uint32_t e, uint32_t f), (a, b, c, d, e, f)) \
  CALL (CmdDrawMultiEXT, DRAWS, \
        (uint32_t a, const VkMultiDrawInfoEXT *b, uint32_t c, uint32_t d, uint32_t e), (a, b, c, d, e)) \
  CALL (CmdDrawMultiIndexedEXT, DRAWS, \
        (uint32_t a, const VkMultiDrawIndexedInfoEXT *b, uint32_t c, uint32_t d, uint32_t e, const int32_t *f), \
        (a, b, c, d, e, f)) \
  CALL (CmdDrawMeshTasksEXT, DRAWS, (uint32_t a, uint32_t b, uint32_t c), (a, b, c)) \
  TDM_INDIRECT (CALL, CmdDrawMeshTasksIndirectEXT) \
  TDM_INDIRECT_COUNT (CALL, CmdDrawMeshTasksIndirectCountEXT) \
  CALL (CmdExecuteGeneratedCommandsNV, DRAWS, (VkBool32 a, const VkGeneratedCommandsInfoNV *b), (a, b))      \
  CALL (CmdTraceRaysIndirect2KHR, DISPATCHES, (VkDeviceAddress a), (a))                                      \
  CALL (CmdDispatch, DISPATCHES, (uint32_t a, uint32_t b, uint32_t c), (a, b, c)) \
  CALL (CmdDispatchIndirect, DISPATCHES, (VkBuffer a, VkDeviceSize b), (a, b)) \
  CALL (CmdDispatchBase, DISPATCHES, \
        (uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e, uint32_t f), (a, b, c, d, e, f)) \
  CALL (CmdTraceRaysKHR, DISPATCHES, \
        (TDM_REGION a, TDM_REGION b, TDM_REGION c, TDM_REGION d, uint32_t e, uint32_t f, uint32_t g), \
        (a, b, c, d, e, f, g)) \
  CALL (CmdTraceRaysIndirectKHR, DISPATCHES, \
        (TDM_REGION a, TDM_REGION b, TDM_REGION c, TDM_REGION d, VkDeviceAddress e), (a, b, c, d, e))

/* These are newer than our headers. Each takes one structure, which has addresses in place of buffers. */
#define TDM_COUNTED_BY_ADDRESS(CALL) \
  CALL (CmdDrawIndirect2KHR, DRAWS) \
  CALL (CmdDrawIndexedIndirect2KHR, DRAWS) \
  CALL (CmdDrawIndirectCount2KHR, DRAWS) \
  CALL (CmdDrawIndexedIndirectCount2KHR, DRAWS) \
  CALL (CmdDrawMeshTasksIndirect2EXT, DRAWS) \
  CALL (CmdDrawMeshTasksIndirectCount2EXT, DRAWS) \
  CALL (CmdDispatchIndirect2KHR, DISPATCHES)
/* clang-format on */
