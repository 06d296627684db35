/* SPDX-License-Identifier: MIT */

#include "container/tdm-legacy-file.h"

#define TM_YEAR_BASE 1900

static uint32_t
stream_version_of (const TdmLegacyChunk *header)
{
  /* One writer swaps the two numbers. */
  if (header->minor == 1 && header->major > 1)
    return TDM_STREAM_VERSION (header->minor, header->major);
  return TDM_STREAM_VERSION (header->major, header->minor);
}

static bool
read_stream (TdmContainer *self, const TdmLegacyFile *file, const TdmLegacyEntry *entry, GArray *pieces,
             GError **error)
{
  TdmLegacyTokens tokens = { 0 };
  TdmPiece piece = { .stream = self->streams->len, .damage = entry->damage };

  if (tdm_legacy_file_read_body (file, entry, &tokens, sizeof tokens))
    {
      piece.file_offset = entry->offset + sizeof entry->header + sizeof tokens;
      piece.size = piece.stored_size = entry->body_size - sizeof tokens;
    }
  else
    piece.damage = TDM_DAMAGE_CUT_CHUNK;
  g_array_append_val (pieces, piece);
  return tdm_container_add_stream (self,
                                   &(TdmStream){ .index = piece.stream,
                                                 .process_id = (uint32_t) tokens.process_id,
                                                 .version = stream_version_of (&entry->header) },
                                   error);
}

static void
read_machine (TdmContainer *self, const TdmLegacyFile *file, const TdmLegacyEntry *entry)
{
  TdmSystem *system = &self->system;
  TdmLegacySystem machine;
  TdmLegacySegment segment;
  TdmAdapterRecord adapter;

  if (entry->header.type == TDM_LEGACY_SEGMENT
      && tdm_legacy_file_read_body (file, entry, &segment, sizeof segment))
    tdm_container_set_segment (self, segment.heap, segment.base, segment.size);
  if (entry->header.type == TDM_LEGACY_ADAPTER
      && tdm_legacy_file_read_body (file, entry, &adapter, sizeof adapter))
    tdm_container_set_adapter (self, &adapter);
  if (entry->header.type == TDM_LEGACY_SYSTEM
      && tdm_legacy_file_read_body (file, entry, &machine, sizeof machine))
    {
      tdm_system_set_text (&system->cpu, machine.cpu_name, sizeof machine.cpu_name);
      system->cpu_mhz = machine.mhz;
      system->logical_cores = MAX (machine.logical_cores, 0);
      system->physical_cores = MAX (machine.physical_cores, 0);
      system->ram_bytes = (uint64_t) MAX (machine.ram_megabytes, 0) << 20;
    }
}

static char *
format_date (const TdmLegacyHeader *header)
{
  if (header->year <= 0 || header->year > 1000 || header->month < 0 || header->month > 11)
    return NULL;

  g_autoptr (GDateTime) date =
      g_date_time_new_utc (TM_YEAR_BASE + header->year, header->month + 1, header->day, header->hour,
                           header->minute, header->second);
  return date != NULL ? g_date_time_format (date, "%F %T") : NULL;
}

bool
tdm_legacy_read (TdmContainer *self, const TdmSource *source, GArray *pieces, GError **error)
{
  g_auto (TdmLegacyFile) file = { 0 };

  if (!tdm_legacy_file_open (&file, source, error))
    return false;

  for (guint i = 0; i < file.entries->len; i++)
    {
      const TdmLegacyEntry *entry = &g_array_index (file.entries, TdmLegacyEntry, i);

      if (entry->header.type != TDM_LEGACY_TOKENS)
        read_machine (self, &file, entry);
      else if (!read_stream (self, &file, entry, pieces, error))
        return false;
    }
  tdm_container_find_process (self);
  tdm_legacy_file_read_snapshots (&file, self->snapshots, NULL);
  self->system.date = format_date (&file.header);
  if (file.damage != TDM_DAMAGE_NONE)
    self->damage = file.damage;
  return true;
}
