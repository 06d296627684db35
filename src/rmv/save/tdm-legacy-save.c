/* SPDX-License-Identifier: MIT */

/* A legacy file has no index, only a row of chunks. But a deleted snapshot may have any size, and every
 * reader skips it, so it serves as padding:
 *
 *   1. Make room with a row of the smallest padding chunks, so that a torn write ends between two of them.
 *   2. Join those into one, and write the new snapshot chunks inside it.
 *   3. Turn the first outdated snapshot into padding that reaches up to the first new one.
 *
 * The last write, of 32 bytes, drops the old snapshots and uncovers the new ones at once. */

#include <glib/gi18n.h>

#include "container/tdm-legacy-file.h"
#include "save/tdm-save.h"
#include "tdm-error.h"
#include "time/tdm-snapshots.h"

#define PADDING_BYTES (sizeof (TdmLegacyChunk) + sizeof (TdmLegacySnapshot))

static bool
read_snapshots (const TdmSource *source, GArray *snapshots, GError **error)
{
  g_auto (TdmLegacyFile) file = { 0 };

  if (!tdm_legacy_file_open (&file, source, error))
    return false;
  tdm_legacy_file_read_snapshots (&file, snapshots, NULL);
  return true;
}

/* The start of a padding chunk of @size bytes. */
static void
append_padding_start (GString *out, size_t size)
{
  tdm_legacy_append_header (out, TDM_LEGACY_SNAPSHOT, TDM_LEGACY_PADDING_INDEX, TDM_STREAM_VERSION (1, 0),
                            size - sizeof (TdmLegacyChunk));
  g_string_append_len (out, (const char *) &(TdmLegacySnapshot){ 0 }, sizeof (TdmLegacySnapshot));
}

static void
append_padding (GString *out, size_t size)
{
  append_padding_start (out, size);
  for (size_t i = PADDING_BYTES; i < size; i++)
    g_string_append_c (out, '\0');
}

static bool
write_padding_start (TdmSource *source, uint64_t offset, size_t size, GError **error)
{
  g_autoptr (GString) start = g_string_new (NULL);

  append_padding_start (start, size);
  return tdm_source_write (source, offset, start->str, start->len, error);
}

/* Grows the file by at least @least bytes. A write is torn at the edge of a sector or a page, so the chunks
 * are first brought into step with those. Each write is of two equal halves, for what tears it elsewhere. */
static bool
make_room (TdmSource *source, size_t least, GError **error)
{
  g_autoptr (GString) row = g_string_new (NULL);
  size_t out_of_step = source->size % PADDING_BYTES;
  size_t lead = 3 * PADDING_BYTES - out_of_step;

  append_padding (row, lead / 2);
  append_padding (row, lead - lead / 2);
  if (out_of_step != 0 && !tdm_source_append (source, row->str, row->len, error))
    return false;

  for (g_string_truncate (row, 0); row->len < least || row->len % (2 * PADDING_BYTES) != 0;)
    append_padding (row, PADDING_BYTES);
  return tdm_source_append (source, row->str, row->len, error);
}

/* Replaces the chunks from @offset on with the @snapshots from @first on. */
static bool
replace_tail (TdmSource *source, uint64_t offset, const GArray *snapshots, guint first, GError **error)
{
  g_autoptr (GString) chunks = g_string_new (NULL);
  uint64_t room = source->size;

  if (room - offset > INT32_MAX - PADDING_BYTES)
    return tdm_fail (error, TDM_ERROR_LIMIT, _ ("The file has no room for more snapshot edits"));
  for (guint i = first; i < snapshots->len; i++)
    tdm_legacy_append_snapshot (chunks, tdm_snapshots_get (snapshots, i)->name,
                                tdm_snapshots_get (snapshots, i)->stored_ticks);

  if (!make_room (source, chunks->len + 2 * PADDING_BYTES, error))
    return false;

  append_padding (chunks, source->size - room - PADDING_BYTES - chunks->len);
  return write_padding_start (source, room, source->size - room, error)
         && tdm_source_write (source, room + PADDING_BYTES, chunks->str, chunks->len, error)
         && write_padding_start (source, offset, room + PADDING_BYTES - offset, error);
}

static uint64_t
offset_of (const TdmLegacyFile *file, uint32_t entry)
{
  return g_array_index (file->entries, TdmLegacyEntry, entry).offset;
}

/* Snapshots that lie among other chunks cannot be covered by the switch, so they move to the tail first.
 * The reader counts one that is in both places once, so the list reads the same throughout. */
static bool
gather_snapshots (TdmSource *source, GError **error)
{
  g_auto (TdmLegacyFile) file = { 0 };
  g_autoptr (GArray) live = tdm_snapshots_new ();
  g_autoptr (GArray) all = tdm_snapshots_new ();
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  const int32_t deleted = 0;

  if (!tdm_legacy_file_open (&file, source, error)
      || (file.end < source->size && !tdm_source_truncate (source, file.end, error)))
    return false;
  tdm_legacy_file_read_snapshots (&file, live, NULL);
  tdm_legacy_file_read_all_snapshots (&file, all, entries);
  if (entries->len == 0 || g_array_index (entries, uint32_t, 0) >= file.tail)
    return true;

  if (!replace_tail (source, file.tail < file.entries->len ? offset_of (&file, file.tail) : source->size,
                     live, 0, error))
    return false;
  for (guint i = 0; i < entries->len && g_array_index (entries, uint32_t, i) < file.tail; i++)
    {
      uint64_t body = offset_of (&file, g_array_index (entries, uint32_t, i)) + sizeof (TdmLegacyChunk);

      if (!tdm_source_write (source, body + offsetof (TdmLegacySnapshot, name_length), &deleted,
                             sizeof deleted, error))
        return false;
    }
  return true;
}

static bool
write_snapshots (TdmSource *source, const GArray *snapshots, GError **error)
{
  g_auto (TdmLegacyFile) file = { 0 };
  g_autoptr (GArray) old = tdm_snapshots_new ();
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  guint same = 0;

  if (!gather_snapshots (source, error) || !tdm_legacy_file_open (&file, source, error))
    return false;
  tdm_legacy_file_read_snapshots (&file, old, entries);
  while (same < MIN (old->len, snapshots->len)
         && tdm_snapshot_equal (tdm_snapshots_get (old, same), tdm_snapshots_get (snapshots, same)))
    same++;
  return replace_tail (
      source, same < old->len ? offset_of (&file, g_array_index (entries, uint32_t, same)) : source->size,
      snapshots, same, error);
}

const TdmSaver tdm_legacy_saver = { .read = read_snapshots, .write = write_snapshots };
