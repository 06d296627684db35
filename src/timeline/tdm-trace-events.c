/* SPDX-License-Identifier: MIT */

#include "tdm-trace-events.h"

#include <inttypes.h>

#include "tdm-frames.h"
#include "tdm-snapshots.h"
#include "tdm-table-write.h"

#define NANOSECONDS 1000000000u
#define PROCESS 1
#define FRAME_THREAD 1
/* The three modes, and committed bytes per heap. */
#define N_TRACKS (TDM_N_MODES + 1)

typedef struct
{
  const TdmTrace *trace;
  TdmJson json;
} Writer;

/* Without a rate, a tick is written as a microsecond. */
static TdmWide
nanoseconds_of (const Writer *self, uint64_t ticks)
{
  return (TdmWide) ticks * NANOSECONDS
         / (self->trace->ticks_per_second != 0 ? self->trace->ticks_per_second : 1000000);
}

static void
write_microseconds (Writer *self, const char *key, TdmWide nanoseconds)
{
  char text[32];

  g_snprintf (text, sizeof text, "%" PRIu64 ".%03u", (uint64_t) MIN (nanoseconds / 1000, UINT64_MAX),
              (unsigned) (nanoseconds % 1000));
  tdm_json_literal (&self->json, key, text);
}

static void
begin_event (Writer *self, const char *phase, const char *name, uint64_t ticks)
{
  tdm_json_begin_object (&self->json, NULL);
  tdm_json_string (&self->json, "ph", phase);
  tdm_json_string (&self->json, "name", name);
  tdm_json_unsigned (&self->json, "pid", PROCESS);
  write_microseconds (self, "ts", nanoseconds_of (self, ticks));
}

/* Closes the event's arguments too. */
static void
end_event (Writer *self)
{
  tdm_json_end_object (&self->json);
  tdm_json_end_object (&self->json);
}

static void
write_name (Writer *self, const char *what, const char *name)
{
  begin_event (self, "M", what, 0);
  tdm_json_unsigned (&self->json, "tid", FRAME_THREAD);
  tdm_json_begin_object (&self->json, "args");
  tdm_json_string (&self->json, "name", name);
  end_event (self);
}

/* Each series is a counter of its own to a viewer, so only those that changed are written. */
static void
write_track (Writer *self, size_t track, const TdmTotals *totals, uint64_t ticks,
             int64_t written[TDM_MAX_SERIES], bool all)
{
  static const char *const names[N_TRACKS] = { "requested_bytes", "resources", "counted_bytes",
                                               "committed_bytes" };
  TdmMode mode = track % TDM_N_MODES;
  int64_t values[TDM_MAX_SERIES];
  bool begun = false;

  tdm_series_get_values (mode, 0, totals, values);
  for (size_t series = 0; series < tdm_mode_count_series (mode); series++)
    {
      int64_t value = track < TDM_N_MODES ? values[series] : totals->heaps[series].committed;

      if (value == written[series] && !all)
        continue;
      if (!begun)
        {
          begin_event (self, "C", names[track], ticks);
          tdm_json_begin_object (&self->json, "args");
        }
      begun = true;
      tdm_json_signed (&self->json, tdm_series_get_word (mode, series)->key, written[series] = value);
    }
  if (begun)
    end_event (self);
}

static void
write_counters (Writer *self)
{
  const TdmLedger *ledger = &self->trace->ledger;
  int64_t written[N_TRACKS][TDM_MAX_SERIES] = { 0 };
  size_t first = tdm_ledger_count_up_to (ledger, 0);

  for (size_t position = first; position <= ledger->length && !ferror (self->json.out); position++)
    {
      if (position > first && !tdm_change_ends_instant (&ledger->changes[position - 1]))
        continue;

      TdmTotals totals = tdm_ledger_get_totals (ledger, position);
      for (size_t track = 0; track < N_TRACKS; track++)
        write_track (self, track, &totals, position > first ? ledger->changes[position - 1].ticks : 0,
                     written[track], position == first);
    }
}

static void
write_slices (Writer *self, const TdmTable *table, const char *name)
{
  g_auto (TdmScratch) scratch = { 0 };

  for (uint32_t row = 0; row < table->n_rows && !ferror (self->json.out); row++)
    {
      TdmViewport span = tdm_frames_table_get_span (table, row);

      begin_event (self, "X", name, span.from);
      write_microseconds (self, "dur", nanoseconds_of (self, span.to) - nanoseconds_of (self, span.from));
      tdm_json_unsigned (&self->json, "tid", FRAME_THREAD);
      tdm_json_begin_object (&self->json, "args");
      tdm_excerpt_write_json_members (&(TdmExcerpt){ table, NULL, TDM_ALL_COLUMNS }, row, &self->json,
                                      &scratch);
      end_event (self);
    }
}

void
tdm_write_trace_events (const TdmTrace *trace, const GArray *snapshots, FILE *out)
{
  const TdmSystem *system = &trace->container.system;
  const char *program = tdm_system_get_process_name (system, system->process_id);
  g_autoptr (TdmFrames) frames = tdm_frames_new (trace);
  g_autoptr (TdmTable) frame_table = tdm_frame_table_new (frames);
  g_autoptr (TdmTable) submit_table = tdm_submit_table_new (frames, TDM_NONE);
  Writer writer = { trace, { out } };

  tdm_json_begin_object (&writer.json, NULL);
  tdm_json_begin_array (&writer.json, "traceEvents");
  write_name (&writer, "process_name", program != NULL ? program : "GPU memory");
  write_name (&writer, "thread_name", "Frames");
  write_slices (&writer, frame_table, "frame");
  write_slices (&writer, submit_table, "submit");
  for (guint i = 0; i < snapshots->len; i++)
    {
      begin_event (&writer, "i", tdm_snapshots_get (snapshots, i)->name,
                   tdm_snapshots_get (snapshots, i)->ticks);
      tdm_json_string (&writer.json, "s", "p");
      tdm_json_end_object (&writer.json);
    }
  write_counters (&writer);
  tdm_json_end_array (&writer.json);
  tdm_json_end_object (&writer.json);
}
