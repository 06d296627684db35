/* SPDX-License-Identifier: MIT */

#pragma once

/* An RDF file's index, and its small chunks. Shared by reading and by saving snapshots. */

#include "container/tdm-container.h"

typedef struct
{
  const TdmSource *source; /* borrowed */
  TdmRdfHeader header;
  TdmRdfEntry *entries;
  size_t n_entries;
  uint64_t unpacked; /* bytes that tdm_rdf_file_read_data() has handed out */
  TdmDamageKind damage;
  bool out_of_memory; /* a small chunk could not be read for that reason, and not for damage */
} TdmRdfFile;

bool tdm_rdf_file_open (TdmRdfFile *self, const TdmSource *source, GError **error);
void tdm_rdf_file_clear (TdmRdfFile *self);

bool tdm_rdf_entry_is (const TdmRdfEntry *entry, const char *name);
/* Where the entry's data lies, or as much of it as is sure to be its own. */
TdmPiece tdm_rdf_file_get_piece (const TdmRdfFile *self, const TdmRdfEntry *entry);
bool tdm_rdf_file_read_header (const TdmRdfFile *self, const TdmRdfEntry *entry, void *header, size_t size);
/* A small chunk's data; NULL, with the file's damage set, if it is cut, undecodable or too large. */
GBytes *tdm_rdf_file_read_data (TdmRdfFile *self, const TdmRdfEntry *entry);
/* Appends the live snapshots to @snapshots, and the number of each one's entry to @entries if given. */
void tdm_rdf_file_read_snapshots (TdmRdfFile *self, GArray *snapshots, GArray *entries);

/* Appends a chunk's header and data to @out, which starts at @base in the file, and returns its entry. */
TdmRdfEntry tdm_rdf_append_chunk (GString *out, uint64_t base, const char *name, const void *header,
                                  size_t header_size, const void *data, size_t size);
TdmRdfSnapshot tdm_rdf_snapshot_record (const char *name, uint64_t ticks);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmRdfFile, tdm_rdf_file_clear)
