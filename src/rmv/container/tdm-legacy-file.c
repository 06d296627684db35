/* SPDX-License-Identifier: MIT */

#include "container/tdm-legacy-file.h"

#include <glib/gi18n.h>

#include "tdm-error.h"
#include "tdm-limits.h"
#include "tdm-strings.h"
#include "time/tdm-snapshots.h"

#define WINDOW_BYTES 4096
#define CHUNKS_BETWEEN_CHECKS 4096
#define UNWRITTEN_BYTES (sizeof (TdmLegacyChunk) + sizeof (TdmLegacyTokens))

/* Some of the file, so that a row of tiny chunks does not cost a system call each. */
typedef struct
{
  uint64_t offset;
  size_t length;
  uint8_t bytes[WINDOW_BYTES];
} Window;

/* @offset never goes back. */
static bool
read_ahead (Window *window, const TdmSource *source, uint64_t offset, void *out, size_t length)
{
  if (offset + length > window->offset + window->length)
    {
      window->offset = offset;
      window->length = MIN (source->size - offset, WINDOW_BYTES);
      if (!tdm_source_read (source, offset, window->bytes, window->length))
        return false;
    }
  memcpy (out, window->bytes + (offset - window->offset), length);
  return true;
}

/* Mesa fills in the start of its token chunk last. */
static bool
is_interrupted_dump (const TdmSource *source, uint64_t offset)
{
  static const uint8_t zeros[UNWRITTEN_BYTES] = { 0 };
  uint8_t start[UNWRITTEN_BYTES];

  return tdm_source_read (source, offset, start, sizeof start) && memcmp (start, zeros, sizeof start) == 0;
}

/* Reads the chunk at the end of those known, and returns whether more can follow. */
static bool
read_entry (TdmLegacyFile *self, Window *window)
{
  uint64_t left = self->source->size - self->end;
  TdmLegacyEntry entry = { .offset = self->end };
  TdmLegacyChunk *header = &entry.header;

  bool readable = read_ahead (window, self->source, self->end, header, MIN (left, sizeof *header));
  bool cut = left < sizeof *header || (header->size > 0 && (uint64_t) header->size > left);
  if (cut && header->type == TDM_LEGACY_SNAPSHOT && header->index == TDM_LEGACY_PADDING_INDEX)
    return false;

  if (header->size == 0 && is_interrupted_dump (self->source, self->end))
    {
      *header = (TdmLegacyChunk){ .type = TDM_LEGACY_TOKENS, .major = 1, .minor = 6 };
      entry.damage = TDM_DAMAGE_INTERRUPTED;
    }
  else if (!readable || left < sizeof *header || header->size < (int32_t) sizeof *header)
    {
      self->damage = cut ? TDM_DAMAGE_CUT_CHUNK : TDM_DAMAGE_BAD_CHUNK;
      return false;
    }
  else if (cut)
    entry.damage = TDM_DAMAGE_CUT_CHUNK;

  entry.body_size = (entry.damage != TDM_DAMAGE_NONE ? left : (uint64_t) header->size) - sizeof *header;
  if (header->type != TDM_LEGACY_TOKENS && entry.damage != TDM_DAMAGE_NONE)
    self->damage = entry.damage;
  g_array_append_val (self->entries, entry);
  if (header->type != TDM_LEGACY_SNAPSHOT)
    self->tail = self->entries->len;
  self->end += sizeof *header + entry.body_size;
  return true;
}

/* The most memory that reading them takes: three copies, in which a byte that is not UTF-8 becomes three. */
static size_t
estimate_snapshots (const TdmLegacyFile *self)
{
  size_t bytes = 0;

  for (guint i = 0; i < self->entries->len; i++)
    {
      const TdmLegacyEntry *entry = &g_array_index (self->entries, TdmLegacyEntry, i);

      if (entry->header.type == TDM_LEGACY_SNAPSHOT)
        bytes += 9 * (sizeof (TdmSnapshot) + MIN (entry->body_size, TDM_MAX_SNAPSHOT_NAME_BYTES));
    }
  return bytes;
}

bool
tdm_legacy_file_open (TdmLegacyFile *self, const TdmSource *source, GError **error)
{
  Window window = { 0 };

  *self = (TdmLegacyFile){ .source = source, .entries = g_array_new (FALSE, FALSE, sizeof (TdmLegacyEntry)) };
  if (!tdm_source_read (source, 0, &self->header, sizeof self->header))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("The file ends inside its header"));
  if (self->header.first_chunk < (int32_t) sizeof self->header)
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("Its header is corrupt"));

  for (self->end = self->header.first_chunk; self->end < source->size && read_entry (self, &window);)
    if (self->entries->len > TDM_MAX_CHUNKS / 4)
      return tdm_fail (error, TDM_ERROR_LIMIT, _ ("It has more than %u chunks"), TDM_MAX_CHUNKS / 4);
    else if (self->entries->len % CHUNKS_BETWEEN_CHECKS == 0
             && !tdm_memory_has_room (self->entries->len * sizeof (TdmLegacyEntry)))
      return tdm_fail_no_memory (error);
  return tdm_memory_has_room (estimate_snapshots (self)) || tdm_fail_no_memory (error);
}

void
tdm_legacy_file_clear (TdmLegacyFile *self)
{
  g_clear_pointer (&self->entries, g_array_unref);
}

bool
tdm_legacy_file_read_body (const TdmLegacyFile *self, const TdmLegacyEntry *entry, void *body, size_t size)
{
  return entry->body_size >= size
         && tdm_source_read (self->source, entry->offset + sizeof entry->header, body, size);
}

void
tdm_legacy_file_read_all_snapshots (const TdmLegacyFile *self, GArray *snapshots, GArray *entries)
{
  for (guint i = 0; i < self->entries->len && snapshots->len < TDM_MAX_READ_SNAPSHOTS; i++)
    {
      const TdmLegacyEntry *entry = &g_array_index (self->entries, TdmLegacyEntry, i);
      struct
      {
        TdmLegacySnapshot record;
        char name[TDM_MAX_SNAPSHOT_NAME_BYTES];
      } body = { 0 };

      if (entry->header.type != TDM_LEGACY_SNAPSHOT
          || !tdm_legacy_file_read_body (self, entry, &body, MIN (entry->body_size, sizeof body))
          || body.record.name_length <= 0 || sizeof body.record + body.record.name_length > entry->body_size)
        continue;

      TdmSnapshot snapshot = { .name = tdm_text_from_bytes (
                                   body.name, MIN (body.record.name_length, TDM_MAX_SNAPSHOT_NAME_BYTES)),
                               .stored_ticks = body.record.ticks };
      g_array_append_val (snapshots, snapshot);
      g_array_append_val (entries, i);
    }
}

void
tdm_legacy_file_read_snapshots (const TdmLegacyFile *self, GArray *snapshots, GArray *entries)
{
  g_autoptr (GArray) all = tdm_snapshots_new ();
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autoptr (GHashTable) in_tail = g_hash_table_new_full (tdm_hash_text, g_str_equal, g_free, NULL);
  g_autofree bool *moved = NULL;

  tdm_legacy_file_read_all_snapshots (self, all, places);

  /* A save first moves snapshots from among the other chunks to the tail. Half done, that leaves
   * one in both places, and it counts once. */
  moved = g_new0 (bool, all->len + 1);
  for (guint i = all->len; i-- > 0;)
    {
      const TdmSnapshot *snapshot = tdm_snapshots_get (all, i);
      g_autofree char *key =
          g_strdup_printf ("%" G_GUINT64_FORMAT " %s", snapshot->stored_ticks, snapshot->name);

      if (g_array_index (places, uint32_t, i) >= self->tail)
        g_hash_table_add (in_tail, g_steal_pointer (&key));
      else
        moved[i] = g_hash_table_contains (in_tail, key);
    }
  for (guint i = 0; i < all->len; i++)
    if (!moved[i])
      {
        tdm_snapshots_append (snapshots, tdm_snapshots_get (all, i));
        if (entries != NULL)
          g_array_append_val (entries, g_array_index (places, uint32_t, i));
      }
}

void
tdm_legacy_append_header (GString *out, TdmLegacyChunkType type, uint8_t index, uint32_t version,
                          size_t body_size)
{
  TdmLegacyChunk header = { .type = type,
                            .index = index,
                            .major = version >> 16,
                            .minor = version & 0xffff,
                            .size = (int32_t) (sizeof header + body_size) };

  g_string_append_len (out, (const char *) &header, sizeof header);
}

void
tdm_legacy_append_snapshot (GString *out, const char *name, uint64_t ticks)
{
  /* A length of 0 marks a deleted one, so an empty name is written as its terminator. */
  TdmLegacySnapshot record = { .ticks = ticks, .name_length = (int32_t) MAX (strlen (name), 1) };

  tdm_legacy_append_header (out, TDM_LEGACY_SNAPSHOT, 0, TDM_STREAM_VERSION (1, 0),
                            sizeof record + record.name_length);
  g_string_append_len (out, (const char *) &record, sizeof record);
  g_string_append_len (out, name, record.name_length);
}
