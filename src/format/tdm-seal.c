/* SPDX-License-Identifier: MIT */

#include "tdm-seal.h"

#include <string.h>

#include "tdm-journal-format.h"

#define FNV_PRIME UINT64_C (0x100000001b3)

static const struct
{
  const char *name;
  size_t header_size;
  bool is_single; /* only the first counts, and it is stored as it is, without zstd's checksum */
} sealed_names[TDM_N_SEALED_NAMES] = {
  { .name = TDM_RDF_TOKENS, .header_size = sizeof (TdmRdfTokensHeader) },
  { .name = TDM_RDF_JOURNAL },
  { .name = TDM_RDF_SEGMENTS, .is_single = true },
  { .name = TDM_RDF_ADAPTER, .is_single = true },
  { .name = TDM_RDF_SYSTEM, .is_single = true },
};

uint64_t
tdm_fnv_hash (uint64_t hash, const void *bytes, size_t length)
{
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ ((const uint8_t *) bytes)[i]) * FNV_PRIME;
  return hash;
}

static bool
add_range (TdmSeal *self, const TdmSealedChunks *chunks, uint64_t offset, uint64_t length)
{
  uint8_t block[1024];

  for (uint64_t done = 0; done < length; done += sizeof block)
    {
      size_t part = length - done < sizeof block ? length - done : sizeof block;

      if (!chunks->read (chunks->file, offset + done, block, part))
        return false;
      self->checksum = tdm_fnv_hash (self->checksum, block, part);
    }
  return true;
}

/* Little-endian. */
static void
add_number (TdmSeal *self, uint64_t number)
{
  for (unsigned shift = 0; shift < 64; shift += 8)
    self->checksum = tdm_fnv_hash (self->checksum, &(uint8_t){ number >> shift }, 1);
}

static bool
add_chunk (TdmSeal *self, const TdmSealedChunks *chunks, size_t name, const TdmRdfEntry *entry)
{
  self->n_chunks[name]++;
  add_number (self, entry->compression);
  add_number (self, entry->version);
  add_number (self, entry->header_size);
  add_number (self, entry->stored_size);
  add_number (self, entry->compression == TDM_RDF_ZSTD ? entry->unpacked_size : 0);
  if (sealed_names[name].is_single)
    return add_range (self, chunks, entry->data_offset, entry->stored_size);
  return add_range (self, chunks, entry->header_offset, sealed_names[name].header_size);
}

/* Seals as many chunks of each name as @earlier has, or without it all. */
static bool
make (TdmSeal *self, const TdmSealedChunks *chunks, const TdmSeal *earlier)
{
  *self = (TdmSeal){ .checksum = TDM_FNV_START };
  for (size_t name = 0; name < TDM_N_SEALED_NAMES; name++)
    {
      uint32_t most = earlier != NULL ? earlier->n_chunks[name] : UINT32_MAX;

      if (sealed_names[name].is_single)
        most = 1;
      for (size_t i = 0; i < chunks->n_entries && self->n_chunks[name] < most; i++)
        {
          const TdmRdfEntry *entry = &chunks->entries[i];

          if (strncmp (entry->name, sealed_names[name].name, sizeof entry->name) == 0
              && !add_chunk (self, chunks, name, entry))
            return false;
        }
    }
  return true;
}

bool
tdm_seal_make (TdmSeal *self, const TdmSealedChunks *chunks)
{
  return make (self, chunks, NULL);
}

bool
tdm_seal_is_intact (const TdmSeal *self, const TdmSealedChunks *chunks)
{
  TdmSeal found;

  return make (&found, chunks, self) && memcmp (&found, self, sizeof found) == 0;
}
