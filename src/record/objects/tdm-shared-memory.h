/* SPDX-License-Identifier: MIT */

#pragma once

/* Memory that several VkDeviceMemory handles share, because one imported what another had exported,
 * imported or mapped. The trace has it once, from the first handle's allocation until the last one is freed.
 */

#include "objects/tdm-objects.h"

/* What an import or an export refers to: bytes of a file, or of the host's address space. */
typedef struct
{
  uint64_t device; /* these two are 0 for the host's */
  uint64_t inode;
  uint64_t from;
  uint64_t to; /* equal to @from if it refers to nothing */
  /* Some drivers give every export the same device file. Then only the descriptor's number tells them apart,
   * and only until it is imported. */
  bool is_known_by_number;
  int fd;
} TdmExternalRange;

TdmExternalRange tdm_external_range_of_fd (int fd, uint64_t size);
TdmExternalRange tdm_external_range_of_import (const VkMemoryAllocateInfo *info);

/* The rest needs the recorder's lock. */

/* If another handle holds all of @range, gives the new @memory its place in the trace and returns true. */
bool tdm_shared_memory_join (TdmObject *memory, const TdmExternalRange *range);
/* Lets later imports of @range join @memory. */
void tdm_shared_memory_offer (TdmObject *memory, const TdmExternalRange *range);
/* The same, for a descriptor that the program now holds. */
void tdm_shared_memory_export (TdmObject *memory, const TdmExternalRange *range);

/* Lets imports of host pointers join @memory, of which @size bytes from @offset are mapped at @pointer. */
void tdm_shared_memory_map (TdmObject *memory, const void *pointer, uint64_t offset, uint64_t size);
void tdm_shared_memory_unmap (TdmObject *memory);

/* Whether @memory is the last handle, and an exported descriptor has not come back as an import. */
bool tdm_shared_memory_may_live_on (const TdmObject *memory);
/* For a forked child. */
void tdm_shared_memory_forget_all (void);
