/* SPDX-License-Identifier: MIT */

#include "journal/tdm-journal-append.h"

#include "container/tdm-rdf-file.h"
#include "tdm-error.h"
#include "tdm-rmv.h"
#include "tdm-trace-file.h"

#include <glib/gi18n.h>

/* NULL when out of memory. */
static GBytes *
compress (const TdmBuffer *records)
{
  size_t room = ZSTD_compressBound (records->length);
  g_autofree void *packed = g_try_malloc (room);
  ZSTD_CCtx *context = packed != NULL ? tdm_chunk_compressor_new () : NULL;

  if (context == NULL)
    return NULL;

  size_t size = ZSTD_compress2 (context, packed, room, records->bytes, records->length);

  ZSTD_freeCCtx (context);
  return ZSTD_isError (size) ? NULL : g_bytes_new_take (g_steal_pointer (&packed), size);
}

static bool
append_chunks (TdmSource *source, const TdmBuffer *records, GError **error)
{
  g_auto (TdmRdfFile) file = { 0 };
  g_autoptr (GString) appended = g_string_new (NULL);

  if (!tdm_rdf_file_open (&file, source, error))
    return false;

  g_autoptr (GBytes) packed = compress (records);

  if (packed == NULL)
    return tdm_fail_no_memory (error);

  TdmRdfEntry entry = tdm_rdf_append_chunk (appended, source->size, TDM_RDF_JOURNAL, "", 0,
                                            g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));

  entry.compression = TDM_RDF_ZSTD;
  entry.unpacked_size = records->length;
  file.header.index_offset = source->size + appended->len;
  file.header.index_size = (file.n_entries + 1) * sizeof entry;
  g_string_append_len (appended, (const char *) file.entries, (gssize) (file.n_entries * sizeof entry));
  g_string_append_len (appended, (const char *) &entry, sizeof entry);
  return tdm_source_append (source, appended->str, appended->len, error)
         && tdm_source_write (source, 0, &file.header, sizeof file.header, error);
}

bool
tdm_journal_append (const TdmTrace *trace, const TdmJournalWriter *records, GError **error)
{
  if (records->failed)
    return tdm_fail_no_memory (error);
  if (records->out.length == 0)
    return true;
  if (!tdm_rmv_is_in_place (trace) || trace->damage->len > 0)
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("Only a plain, undamaged recording can be added to"));

  g_autoptr (TdmSource) source = tdm_source_open_for_update (trace->path, error);

  return source != NULL && tdm_rmv_check_same (trace, source, error)
         && append_chunks (source, &records->out, error);
}
