/* SPDX-License-Identifier: MIT */
#pragma once

/* zstd's checksum guards the data of a recording's events and journal. The seal guards the rest: which chunks
 * the index lists, their headers, and the description of the machine. It leaves out where the chunks lie and
 * what was added later, so that any program may save snapshots in the file. */

#include <stdbool.h>
#include <stddef.h>

#include "tdm-chunks.h"

typedef struct
{
  const TdmRdfEntry *entries;
  size_t n_entries;
  bool (*read) (const void *file, uint64_t offset, void *bytes, size_t length);
  const void *file;
} TdmSealedChunks;

/* Returns false if a chunk cannot be read. */
bool tdm_seal_make (TdmSeal *self, const TdmSealedChunks *chunks);
bool tdm_seal_is_intact (const TdmSeal *self, const TdmSealedChunks *chunks);

/* FNV-1a: continues @hash, which starts as TDM_FNV_START. Stored seals depend on it. */
#define TDM_FNV_START UINT64_C (0xcbf29ce484222325)
uint64_t tdm_fnv_hash (uint64_t hash, const void *bytes, size_t length);
