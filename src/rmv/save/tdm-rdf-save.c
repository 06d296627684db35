/* SPDX-License-Identifier: MIT */

#include "container/tdm-rdf-file.h"
#include "save/tdm-save.h"
#include "tdm-error.h"
#include "time/tdm-snapshots.h"

static bool
read_snapshots (const TdmSource *source, GArray *snapshots, GError **error)
{
  g_auto (TdmRdfFile) file = { 0 };

  if (!tdm_rdf_file_open (&file, source, error))
    return false;
  tdm_rdf_file_read_snapshots (&file, snapshots, NULL);
  return !file.out_of_memory || tdm_fail_no_memory (error);
}

/* Snapshots that the file has already keep their chunks. */
static void
list_snapshots (TdmRdfFile *file, const GArray *snapshots, GString *appended, GArray *index)
{
  g_autoptr (GArray) old = tdm_snapshots_new ();
  g_autoptr (GArray) old_entries = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autofree uint16_t *places = g_new (uint16_t, snapshots->len + 1);
  TdmRdfSnapshotIndexHeader header = { .count = MAX (snapshots->len, 1), .version = 1 };

  tdm_rdf_file_read_snapshots (file, old, old_entries);

  g_autofree uint32_t *kept = tdm_snapshots_match (snapshots, old);

  places[0] = TDM_RDF_NO_SNAPSHOT;
  for (guint i = 0; i < snapshots->len; i++)
    {
      const TdmSnapshot *snapshot = tdm_snapshots_get (snapshots, i);
      TdmRdfSnapshot record = tdm_rdf_snapshot_record (snapshot->name, snapshot->stored_ticks);
      TdmRdfEntry entry = kept[i] != TDM_NONE
                              ? file->entries[g_array_index (old_entries, uint32_t, kept[i])]
                              : tdm_rdf_append_chunk (appended, file->source->size, TDM_RDF_SNAPSHOT, "", 0,
                                                      &record, sizeof record);

      g_array_append_val (index, entry);
      places[i] = i;
    }

  TdmRdfEntry entry = tdm_rdf_append_chunk (appended, file->source->size, TDM_RDF_SNAPSHOT_INDEX, &header,
                                            sizeof header, places, header.count * sizeof *places);
  g_array_append_val (index, entry);
}

/* Appends the new chunks and a whole new index, then points the file's header at that index. */
static bool
write_snapshots (TdmSource *source, const GArray *snapshots, GError **error)
{
  g_auto (TdmRdfFile) file = { 0 };
  g_autoptr (GString) appended = g_string_new (NULL);
  g_autoptr (GArray) index = g_array_new (FALSE, FALSE, sizeof (TdmRdfEntry));

  if (!tdm_rdf_file_open (&file, source, error))
    return false;
  for (size_t i = 0; i < file.n_entries; i++)
    if (!tdm_rdf_entry_is (&file.entries[i], TDM_RDF_SNAPSHOT)
        && !tdm_rdf_entry_is (&file.entries[i], TDM_RDF_SNAPSHOT_INDEX))
      g_array_append_val (index, file.entries[i]);
  list_snapshots (&file, snapshots, appended, index);

  file.header.index_offset = source->size + appended->len;
  file.header.index_size = index->len * sizeof (TdmRdfEntry);
  g_string_append_len (appended, index->data, (gssize) file.header.index_size);
  return tdm_source_append (source, appended->str, appended->len, error)
         && tdm_source_write (source, 0, &file.header, sizeof file.header, error);
}

const TdmSaver tdm_rdf_saver = { .read = read_snapshots, .write = write_snapshots };
