/* SPDX-License-Identifier: MIT */

#pragma once

/* A legacy file's row of chunks. Shared by reading and by saving snapshots. */

#include "container/tdm-container.h"

/* The chunk index that marks a deleted snapshot as our padding. See tdm-legacy-save.c. */
#define TDM_LEGACY_PADDING_INDEX 0xf7

typedef struct
{
  TdmLegacyChunk header;
  uint64_t offset;
  uint64_t body_size; /* as much as the file has */
  TdmDamageKind damage;
} TdmLegacyEntry;

typedef struct
{
  const TdmSource *source; /* borrowed */
  TdmLegacyHeader header;
  GArray *entries; /* TdmLegacyEntry */
  guint tail;      /* the first of the snapshot chunks that end the file */
  uint64_t end;    /* where the chunks end; what follows is left of an interrupted save */
  TdmDamageKind damage;
} TdmLegacyFile;

bool tdm_legacy_file_open (TdmLegacyFile *self, const TdmSource *source, GError **error);
void tdm_legacy_file_clear (TdmLegacyFile *self);
bool tdm_legacy_file_read_body (const TdmLegacyFile *self, const TdmLegacyEntry *entry, void *body,
                                size_t size);
/* Appends the live snapshots to @snapshots, and the number of each one's entry to @entries if given. */
void tdm_legacy_file_read_snapshots (const TdmLegacyFile *self, GArray *snapshots, GArray *entries);
/* Like that, with the second copies that a save can leave. */
void tdm_legacy_file_read_all_snapshots (const TdmLegacyFile *self, GArray *snapshots, GArray *entries);

/* Appends the header of a chunk whose body will have @body_size bytes. */
void tdm_legacy_append_header (GString *out, TdmLegacyChunkType type, uint8_t index, uint32_t version,
                               size_t body_size);
void tdm_legacy_append_snapshot (GString *out, const char *name, uint64_t ticks);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmLegacyFile, tdm_legacy_file_clear)
