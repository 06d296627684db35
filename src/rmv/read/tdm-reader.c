/* SPDX-License-Identifier: MIT */

#include "read/tdm-reader.h"

#include <glib/gi18n.h>

#include "container/tdm-token-cache.h"
#include "tdm-recovery.h"
#include "tdm-rmv.h"

#define FAMILY_RDNA_4 0x98

bool
tdm_rmv_recognizes (const char *start)
{
  return memcmp (start, TDM_RDF_MAGIC, strlen (TDM_LEGACY_MAGIC)) == 0
         || memcmp (start, TDM_LEGACY_MAGIC, strlen (TDM_LEGACY_MAGIC)) == 0;
}

/* Moves what the container says of the whole file into the trace. */
static void
describe_file (TdmTrace *trace, TdmContainer *container)
{
  static const TdmWord containers[] = { { "rdf", N_ ("RDF") }, { "legacy", N_ ("Legacy") } };

  trace->origin = (TdmFileFacts){ .format = &containers[container->kind],
                                  .n_streams = container->streams->len,
                                  .weight = container->weight };
  trace->heaps = container->heaps;
  trace->heaps.invisible_is_local =
      tdm_heaps_has_resizable_bar (&trace->heaps) || container->system.adapter.family == FAMILY_RDNA_4;
  tdm_system_clear (&trace->system);
  trace->system = container->system;
  container->system = (TdmSystem){ 0 };
  g_array_unref (trace->saved_snapshots);
  trace->saved_snapshots = g_steal_pointer (&container->snapshots);
}

/* Takes @source. */
static bool
read_and_scan (TdmReader *self, TdmSource *source, const TdmLoad *load)
{
  tdm_builder_init (&self->builder, load);
  self->load = load;
  self->file = g_new0 (TdmRmvFile, 1);
  self->builder.trace->events = (TdmEventSource){ .kind = &tdm_rmv_event_source, .data = self->file };
  if (!source->in_memory)
    tdm_recover_recording (source->fd);

  bool is_read = tdm_container_read (&self->file->container, source, load->cancellable, load->error);

  if (self->file->container.cache != NULL)
    tdm_token_cache_set_source (self->file->container.cache, source);
  else
    tdm_source_free (source);
  if (!is_read)
    return false;
  describe_file (self->builder.trace, &self->file->container);
  return tdm_load_continue (load, 0.08) && tdm_reader_scan (self);
}

/* Names are independent of the builder's own work, except that marks hide resources. */
static bool
end_events (TdmReader *self)
{
  if (self->has_marks && !tdm_reader_resolve_names (self))
    return tdm_fail_no_memory (self->load->error);
  return tdm_builder_end_events (&self->builder, self->has_marks ? NULL : tdm_reader_resolve_names, self);
}

static void
reader_clear (TdmReader *self)
{
  tdm_builder_clear (&self->builder);
  tdm_vector_clear (&self->namings);
  tdm_vector_clear (&self->naming_tokens);
  tdm_vector_clear (&self->previewed.vector);
  tdm_vector_clear (&self->ran_out.vector);
  tdm_id_map_clear (&self->targets);
  g_free (self->driver_ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmReader, reader_clear)

TdmTrace *
tdm_rmv_read (TdmSource *source, const TdmLoad *load)
{
  g_auto (TdmReader) self = { 0 };

  if (!read_and_scan (&self, source, load))
    return NULL;

  TdmContainer *container = &self.file->container;

  tdm_reader_preview (&self);
  if (container->cache != NULL)
    container->events_digest = tdm_container_digest_events (container);
  if (!tdm_reader_prepare_journal (&self) || !tdm_reader_replay (&self) || !end_events (&self)
      || !tdm_load_continue (load, 0.55) || !tdm_reader_link_journal (&self))
    return NULL;
  g_clear_pointer (&self.driver_ids, g_free);
  for (guint i = 0; container->cache != NULL && i < container->streams->len; i++)
    {
      const TdmStream *stream = &g_array_index (container->streams, TdmStream, i);

      tdm_token_cache_release (container->cache, i, container->tokens + stream->offset + stream->length);
    }
  return tdm_builder_finish (&self.builder);
}

int64_t
tdm_rmv_count_events (const char *path, GError **error)
{
  TdmSource *source = tdm_source_open (path, tdm_rmv_recognizes, NULL, error);
  TdmLoad load = { .path = path, .error = error };
  g_auto (TdmReader) self = { 0 };

  return source != NULL && read_and_scan (&self, source, &load) ? (int64_t) self.n_events : -1;
}

bool
tdm_rmv_has_bad_chunks (const char *path)
{
  g_autoptr (TdmSource) source = tdm_source_open (path, tdm_rmv_recognizes, NULL, NULL);
  g_auto (TdmContainer) container = { 0 };
  g_autoptr (GError) error = NULL;

  if (source == NULL)
    return false;
  if (!tdm_container_read (&container, source, NULL, &error))
    return g_error_matches (error, TDM_ERROR, TDM_ERROR_UNREADABLE);
  for (guint i = 0; i < container.streams->len; i++)
    if (g_array_index (container.streams, TdmStream, i).damage != TDM_DAMAGE_NONE)
      return true;
  return container.damage != TDM_DAMAGE_NONE || container.journal_damage != TDM_DAMAGE_NONE;
}
