/* SPDX-License-Identifier: MIT */

#include "container/tdm-rdf-file.h"

#include <glib/gi18n.h>

#include "tdm-error.h"
#include "tdm-limits.h"
#include "time/tdm-snapshots.h"

/* Entries can share their data, so the small chunks are limited all together too. */
#define MAX_ALL_INFO_BYTES (8 * (uint64_t) TDM_MAX_INFO_BYTES)

/* A zstd block of four bytes can stand for 128 KiB, and nothing packs better. */
#define BEST_ZSTD_RATIO 32768
#define MAX_ATTEMPTS 5

/* Entries can share their data, and so have a small file read over and over. */
static bool
check_stored_sizes (const TdmRdfFile *self, GError **error)
{
  uint64_t left = tdm_unpack_limit (self->source->stored_size);

  for (const TdmRdfEntry *entry = self->entries; entry < self->entries + self->n_entries; entry++)
    {
      uint64_t size =
          entry->compression == TDM_RDF_ZSTD ? tdm_rdf_file_get_piece (self, entry).stored_size : 0;

      if (size > left)
        return tdm_fail (error, TDM_ERROR_LIMIT, _ ("Its index lists far more data than the file holds"));
      left -= size;
    }
  return true;
}

static bool
read_index (TdmRdfFile *self, const TdmSource *source, GError **error)
{
  const TdmRdfHeader *header = &self->header;

  *self = (TdmRdfFile){ .source = source };
  if (!tdm_source_read (source, 0, &self->header, sizeof self->header))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("The file ends inside its header"));
  if (header->version > TDM_RDF_VERSION)
    return tdm_fail (error, TDM_ERROR_UNREADABLE,
                     _ ("It has RDF version %u, and this release reads up to version %d"), header->version,
                     TDM_RDF_VERSION);
  if (header->index_offset < sizeof *header
      || !tdm_source_has (source, header->index_offset, header->index_size))
    return tdm_fail (error, TDM_ERROR_UNREADABLE,
                     _ ("Its index is missing: the file was cut short or never finished"));

  self->n_entries = header->index_size / sizeof (TdmRdfEntry);
  if (self->n_entries > TDM_MAX_CHUNKS)
    return tdm_fail (error, TDM_ERROR_LIMIT, _ ("It has more than %u chunks"), TDM_MAX_CHUNKS);
  self->entries = tdm_try_new (TdmRdfEntry, self->n_entries);
  if (self->entries == NULL)
    return tdm_fail_no_memory (error);
  if (!tdm_source_read (source, header->index_offset, self->entries, self->n_entries * sizeof (TdmRdfEntry)))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("Its index cannot be read"));
  /* The readers list the pieces in an array that doubles. */
  if (!tdm_memory_has_room (2 * sizeof (TdmPiece) * self->n_entries))
    return tdm_fail_no_memory (error);
  return check_stored_sizes (self, error);
}

/* A recorder moves the index on, and then writes over its old place. */
bool
tdm_rdf_file_open (TdmRdfFile *self, const TdmSource *source, GError **error)
{
  for (int attempt = 1;; attempt++)
    {
      GError *problem = NULL;
      bool is_read = read_index (self, source, &problem);
      TdmRdfHeader now;

      if (attempt == MAX_ATTEMPTS || !tdm_source_read (source, 0, &now, sizeof now)
          || now.index_offset == self->header.index_offset)
        {
          if (!is_read)
            g_propagate_error (error, problem);
          return is_read;
        }
      g_clear_error (&problem);
      tdm_rdf_file_clear (self);
    }
}

void
tdm_rdf_file_clear (TdmRdfFile *self)
{
  g_clear_pointer (&self->entries, g_free);
}

bool
tdm_rdf_entry_is (const TdmRdfEntry *entry, const char *name)
{
  return strncmp (entry->name, name, sizeof entry->name) == 0;
}

TdmPiece
tdm_rdf_file_get_piece (const TdmRdfFile *self, const TdmRdfEntry *entry)
{
  bool packed = entry->compression == TDM_RDF_ZSTD;
  TdmPiece piece = { .file_offset = MIN (entry->data_offset, self->source->size) };

  if (entry->compression > TDM_RDF_ZSTD
      || (packed && entry->unpacked_size / BEST_ZSTD_RATIO > entry->stored_size))
    piece.damage = TDM_DAMAGE_BAD_CHUNK;
  else if (tdm_source_has (self->source, entry->data_offset, entry->stored_size))
    {
      piece.file_offset = entry->data_offset;
      piece.packed = packed && entry->stored_size > 0;
      piece.stored_size = entry->stored_size;
      piece.size = piece.packed ? entry->unpacked_size : entry->stored_size;
    }
  else
    {
      /* Only behind the index is the rest of the file sure to be this chunk's. */
      piece.damage = TDM_DAMAGE_CUT_CHUNK;
      if (!packed && entry->data_offset >= self->header.index_offset + self->header.index_size)
        piece.size = piece.stored_size = self->source->size - piece.file_offset;
    }
  return piece;
}

bool
tdm_rdf_file_read_header (const TdmRdfFile *self, const TdmRdfEntry *entry, void *header, size_t size)
{
  return entry->header_size >= size && tdm_source_read (self->source, entry->header_offset, header, size);
}

GBytes *
tdm_rdf_file_read_data (TdmRdfFile *self, const TdmRdfEntry *entry)
{
  TdmPiece piece = tdm_rdf_file_get_piece (self, entry);
  uint64_t cost = MAX (piece.size, piece.stored_size);

  if (piece.damage == TDM_DAMAGE_NONE && cost <= TDM_MAX_INFO_BYTES
      && self->unpacked + cost <= MAX_ALL_INFO_BYTES)
    {
      g_autofree void *data = tdm_try_alloc (piece.size, 1);
      TdmPieceResult result =
          data != NULL ? tdm_piece_read (&piece, self->source, data) : TDM_PIECE_NO_MEMORY;

      self->unpacked += cost;
      self->out_of_memory |= result == TDM_PIECE_NO_MEMORY;
      if (result == TDM_PIECE_READ)
        return g_bytes_new_take (g_steal_pointer (&data), piece.size);
    }
  self->damage = piece.damage != TDM_DAMAGE_NONE ? piece.damage : TDM_DAMAGE_BAD_CHUNK;
  return NULL;
}

static void
read_snapshot (TdmRdfFile *self, uint32_t entry, GArray *snapshots, GArray *entries)
{
  g_autoptr (GBytes) data = tdm_rdf_file_read_data (self, &self->entries[entry]);

  self->out_of_memory = self->out_of_memory || !tdm_snapshots_can_grow (snapshots);
  if (data == NULL || self->out_of_memory || g_bytes_get_size (data) < sizeof (TdmRdfSnapshot))
    return;

  const TdmRdfSnapshot *record = g_bytes_get_data (data, NULL);
  TdmSnapshot snapshot = { .name = tdm_text_from_bytes (record->name, sizeof record->name),
                           .stored_ticks = record->ticks };
  g_array_append_val (snapshots, snapshot);
  if (entries != NULL)
    g_array_append_val (entries, entry);
}

void
tdm_rdf_file_read_snapshots (TdmRdfFile *self, GArray *snapshots, GArray *entries)
{
  g_autoptr (GArray) chunks = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  const TdmRdfEntry *index = NULL;
  TdmRdfSnapshotIndexHeader header;

  for (uint32_t i = 0; i < self->n_entries; i++)
    if (tdm_rdf_entry_is (&self->entries[i], TDM_RDF_SNAPSHOT) && chunks->len < TDM_MAX_READ_SNAPSHOTS)
      g_array_append_val (chunks, i);
    else if (tdm_rdf_entry_is (&self->entries[i], TDM_RDF_SNAPSHOT_INDEX))
      index = &self->entries[i];

  g_autoptr (GBytes) live = index != NULL ? tdm_rdf_file_read_data (self, index) : NULL;
  if (live == NULL || !tdm_rdf_file_read_header (self, index, &header, sizeof header))
    {
      for (guint i = 0; i < chunks->len; i++)
        read_snapshot (self, g_array_index (chunks, uint32_t, i), snapshots, entries);
      return;
    }

  const uint16_t *places = g_bytes_get_data (live, NULL);
  for (size_t i = 0; i < MIN (header.count, g_bytes_get_size (live) / sizeof *places); i++)
    if (places[i] < chunks->len)
      read_snapshot (self, g_array_index (chunks, uint32_t, places[i]), snapshots, entries);
}

TdmRdfEntry
tdm_rdf_append_chunk (GString *out, uint64_t base, const char *name, const void *header, size_t header_size,
                      const void *data, size_t size)
{
  TdmRdfEntry entry = {
    .version = 1,
    .header_offset = base + out->len,
    .header_size = header_size,
    .data_offset = base + out->len + header_size,
    .stored_size = size,
  };

  memcpy (entry.name, name, strnlen (name, sizeof entry.name));
  g_string_append_len (out, header, (gssize) header_size);
  g_string_append_len (out, data, (gssize) size);
  return entry;
}

TdmRdfSnapshot
tdm_rdf_snapshot_record (const char *name, uint64_t ticks)
{
  TdmRdfSnapshot record = { .ticks = ticks, .version = 1 };

  record.name_length = strnlen (name, sizeof record.name);
  memcpy (record.name, name, record.name_length);
  return record;
}
