/* SPDX-License-Identifier: MIT */

#include "tdm-perfetto.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#include "tdm-frames.h"
#include "tdm-process.h"
#include "tdm-queue-labels.h"
#include "tdm-table-write.h"
#include "tdm-work-table.h"
#include "time/tdm-snapshots.h"

#define NANOSECONDS 1000000000u
#define PROCESS 1
#define FRAME_THREAD 1
#define LABEL_THREAD 2
/* A queue's number among the objects, and a recorded thread's, count from these. */
#define FIRST_QUEUE_THREAD 1000000
#define FIRST_CALL_THREAD 100
#define FIRST_GPU_THREAD 1000000000u
/* More than a viewer can load. A command buffer that is recorded once can be submitted without end. */
#define MAX_WORK_SLICES 2000000
/* A small file gets fewer. */
#define LEAST_WORK_SLICES 200000
#define WORK_SLICES_PER_FILE_BYTE 8
/* The three modes, and committed bytes per heap. */
#define N_TRACKS (TDM_N_MODES + 1)

typedef struct
{
  const TdmTrace *trace;
  TdmJson json;
  uint64_t n_work_slices;
  uint64_t n_work_rows;
  TdmKeySet gpu_tracks;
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
begin_event_at (Writer *self, const char *phase, const char *name, TdmWide nanoseconds)
{
  tdm_json_begin_object (&self->json, NULL);
  tdm_json_string (&self->json, "ph", phase);
  tdm_json_string (&self->json, "name", name);
  tdm_json_unsigned (&self->json, "pid", PROCESS);
  write_microseconds (self, "ts", nanoseconds);
}

static void
begin_event (Writer *self, const char *phase, const char *name, uint64_t ticks)
{
  begin_event_at (self, phase, name, nanoseconds_of (self, ticks));
}

static void
begin_arguments (Writer *self, uint64_t thread)
{
  tdm_json_unsigned (&self->json, "tid", thread);
  tdm_json_begin_object (&self->json, "args");
}

/* Closes the event's arguments too. */
static void
end_event (Writer *self)
{
  tdm_json_end_object (&self->json);
  tdm_json_end_object (&self->json);
}

static void
write_name (Writer *self, const char *what, uint64_t thread, const char *name)
{
  begin_event (self, "M", what, 0);
  begin_arguments (self, thread);
  tdm_json_string (&self->json, "name", name);
  end_event (self);
}

/* @scope is "t" for the thread's track, or "p" for a line across the process. */
static void
begin_instant (Writer *self, const char *name, uint64_t ticks, const char *scope, uint64_t thread)
{
  begin_event (self, "i", name, ticks);
  tdm_json_string (&self->json, "s", scope);
  begin_arguments (self, thread);
}

static void
name_gpu_track (Writer *self, uint32_t queue)
{
  size_t n_named = self->gpu_tracks.keys.length;

  if (tdm_key_set_add (&self->gpu_tracks, queue) < n_named)
    return;

  g_autoptr (GString) name = g_string_new ("GPU ");

  tdm_journal_append_object_id (&self->trace->journal, queue, name);
  write_name (self, "thread_name", FIRST_GPU_THREAD + queue, name->str);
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
      tdm_json_signed (&self->json, tdm_mode_get_series (mode, series).key, written[series] = value);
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
      if (position > first && !tdm_ledger_ends_instant (ledger, position - 1))
        continue;

      TdmTotals totals = tdm_ledger_get_totals (ledger, position);
      for (size_t track = 0; track < N_TRACKS; track++)
        write_track (self, track, &totals, tdm_ledger_get_ticks (ledger, position), written[track],
                     position == first);
    }
}

/* A slice from @from to @to nanoseconds, with a table's row as its arguments. */
static void
write_slice (Writer *self, const char *name, uint64_t thread, TdmWide from, TdmWide to, const TdmTable *table,
             uint32_t row, TdmScratch *scratch)
{
  begin_event_at (self, "X", name, from);
  write_microseconds (self, "dur", to - from);
  begin_arguments (self, thread);
  tdm_excerpt_write_json_members (&(TdmExcerpt){ .table = table, .rows = NULL, .columns = TDM_ALL_COLUMNS },
                                  row, &self->json, scratch);
  end_event (self);
}

/* A row's name, which its first column has. */
static const char *
get_row_name (const TdmTable *table, uint32_t row, TdmScratch *scratch)
{
  TdmCell name = tdm_table_get_cell (table, row, 0, scratch);

  return name.kind == TDM_CELL_TEXT ? name.text : "";
}

/* Work that was timed is a slice on its queue's track. All other is an instant, at its submit's @ticks. */
static void
write_work (Writer *self, uint32_t submit, uint64_t ticks)
{
  const TdmJournal *journal = &self->trace->journal;
  g_autoptr (TdmTable) table = tdm_work_table_new (self->trace, submit, 1, false);
  uint64_t most =
      MIN (LEAST_WORK_SLICES + WORK_SLICES_PER_FILE_BYTE * self->trace->origin.weight, MAX_WORK_SLICES);
  uint32_t call =
      tdm_journal_find_call (journal, ((const TdmQueueEvent *) self->trace->submits.items)[submit].event);
  uint32_t queue =
      call != TDM_NONE ? tdm_journal_get_call_object (journal, &journal->calls.items[call]) : TDM_NONE;
  g_auto (TdmScratch) scratch = { 0 };

  self->n_work_rows += table->n_rows;
  for (uint32_t row = 0; row < table->n_rows && self->n_work_slices < most && !ferror (self->json.out);
       row++, self->n_work_slices++)
    {
      TdmViewport span = tdm_work_table_get_gpu_span (table, row);

      if (span.from != UINT64_MAX && queue != TDM_NONE)
        {
          name_gpu_track (self, queue);
          write_slice (self, get_row_name (table, row, &scratch), FIRST_GPU_THREAD + queue,
                       nanoseconds_of (self, span.from), nanoseconds_of (self, span.to), table, row,
                       &scratch);
          continue;
        }
      begin_instant (self, get_row_name (table, row, &scratch), ticks, "t", FRAME_THREAD);
      tdm_excerpt_write_json_members (
          &(TdmExcerpt){ .table = table, .rows = NULL, .columns = TDM_ALL_COLUMNS }, row, &self->json,
          &scratch);
      end_event (self);
    }
}

static void
write_spans (Writer *self, const TdmTable *table, bool are_submits)
{
  g_auto (TdmScratch) scratch = { 0 };

  for (uint32_t row = 0; row < table->n_rows && !ferror (self->json.out); row++)
    {
      TdmWide from = nanoseconds_of (self, tdm_frames_table_get_span (table, row).from);
      TdmWide to = nanoseconds_of (self, tdm_frames_table_get_span (table, row).to);

      write_slice (self, are_submits ? "submit" : "frame", FRAME_THREAD, from, to, table, row, &scratch);
      if (are_submits && self->trace->journal.submissions.length > 0)
        write_work (self, row, tdm_frames_table_get_span (table, row).to);
    }
}

static void
write_queue_labels (Writer *self)
{
  const TdmJournal *journal = &self->trace->journal;
  g_autoptr (TdmQueueLabels) labels = tdm_queue_labels_new (self->trace);
  g_autoptr (TdmTable) table =
      tdm_queue_label_table_new (labels, (TdmViewport){ .from = 0, .to = UINT64_MAX });
  g_auto (TdmScratch) scratch = { 0 };

  for (uint32_t row = 0, previous = TDM_NONE; row < table->n_rows && !ferror (self->json.out); row++)
    {
      uint32_t queue = journal->queue_labels.items[tdm_table_get_identity (table, row)].queue;
      TdmViewport span = tdm_queue_label_table_get_span (table, row);

      if (queue != previous)
        write_name (self, "thread_name", FIRST_QUEUE_THREAD + queue,
                    tdm_journal_get_object_cell (journal, queue, tdm_scratch_begin_text (&scratch)).text);
      write_slice (self, get_row_name (table, row, &scratch), FIRST_QUEUE_THREAD + queue,
                   nanoseconds_of (self, span.from), nanoseconds_of (self, span.to), table, row, &scratch);
      previous = queue;
    }
}

static void
write_labels (Writer *self)
{
  const TdmTracks *tracks = &self->trace->tracks;

  for (const TdmSliceRow *row = tracks->rows.items;
       row != NULL && row < tracks->rows.items + tracks->rows.length; row++)
    for (size_t i = 0; i < row->slices.length && row->slices.items[i].timing == 0 && !ferror (self->json.out);
         i++)
      {
        const TdmSlice *slice = &row->slices.items[i];

        begin_event (self, "X", tdm_strings_get (&tracks->strings, slice->name), slice->from);
        write_microseconds (self, "dur",
                            nanoseconds_of (self, slice->to) - nanoseconds_of (self, slice->from));
        begin_arguments (self, LABEL_THREAD);
        end_event (self);
      }
}

static void
write_kernel_figures (Writer *self, const TdmSample *sample)
{
  begin_event (self, "C", "kernel_bytes", sample->ticks);
  tdm_json_begin_object (&self->json, "args");
  tdm_json_unsigned (&self->json, "in_video_memory", sample->kernel.in_video_memory);
  tdm_json_unsigned (&self->json, "in_system_memory", sample->kernel.in_system_memory);
  if (sample->kernel.knows_evicted)
    tdm_json_unsigned (&self->json, "evicted", sample->kernel.evicted);
  end_event (self);
}

static void
write_samples (Writer *self)
{
  const TdmJournal *journal = &self->trace->journal;

  for (size_t i = 0; i < journal->samples.length && !ferror (self->json.out); i++)
    {
      const TdmSample *sample = &journal->samples.items[i];

      begin_event (self, "C", "process_bytes", sample->ticks);
      tdm_json_begin_object (&self->json, "args");
      tdm_json_unsigned (&self->json, "resident", sample->resident);
      tdm_json_unsigned (&self->json, "private", sample->private);
      end_event (self);
      if (sample->kernel.is_known)
        write_kernel_figures (self, sample);
      for (uint32_t heap = 0; heap < sample->n_budgets; heap++)
        {
          g_autofree char *name = g_strdup_printf ("heap_%u_bytes", heap);

          begin_event (self, "C", name, sample->ticks);
          tdm_json_begin_object (&self->json, "args");
          tdm_json_unsigned (&self->json, "usage", journal->budgets.items[sample->first_budget + heap].usage);
          tdm_json_unsigned (&self->json, "budget",
                             journal->budgets.items[sample->first_budget + heap].budget);
          end_event (self);
        }
    }
}

static void
write_calls (Writer *self)
{
  const TdmJournal *journal = &self->trace->journal;
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t i = 0; i < journal->threads.length; i++)
    write_name (self, "thread_name", FIRST_CALL_THREAD + i,
                tdm_journal_get_text (journal, journal->threads.items[i].name));
  for (size_t i = 0; i < journal->calls.length && !ferror (self->json.out); i++)
    {
      const TdmCall *call = &journal->calls.items[i];

      begin_instant (self, tdm_journal_get_text (journal, call->name), call->ticks, "t",
                     FIRST_CALL_THREAD + call->thread);
      tdm_cell_write_json (
          tdm_journal_get_object_cell (journal, tdm_journal_get_call_object (journal, call), text),
          &self->json, "object");
      tdm_json_string (&self->json, "result", tdm_journal_get_text (journal, call->result));
      if (call->stack != TDM_NONE)
        tdm_json_string (&self->json, "call_site", tdm_stacks_name_site (journal->stacks, call->stack));
      end_event (self);
    }
}

static void
write_incidents (Writer *self)
{
  const TdmJournal *journal = &self->trace->journal;
  g_autofree bool *told = g_new0 (bool, journal->wordings.length + 1);

  for (size_t i = 0; i < self->trace->failures.length && !ferror (self->json.out); i++)
    {
      const TdmFailure *failure = &self->trace->failures.items[i];

      begin_instant (self, "failed_allocation", failure->ticks, "p", FRAME_THREAD);
      tdm_json_unsigned (&self->json, "size_bytes", failure->size);
      tdm_json_string (&self->json, "heap", tdm_heap_words[failure->heap].key);
      end_event (self);
    }
  /* A repeat leaves its text out, or a million of them would fill the disk. */
  for (size_t i = 0; i < journal->messages.length && !ferror (self->json.out); i++)
    {
      const TdmMessage *message = &journal->messages.items[i];
      const TdmWording *wording = &journal->wordings.items[message->wording];

      begin_instant (self, wording->id != TDM_NONE ? tdm_journal_get_text (journal, wording->id) : "message",
                     message->ticks, "t", FIRST_CALL_THREAD + message->thread);
      if (!told[message->wording])
        tdm_json_string (&self->json, "text", tdm_journal_get_text (journal, wording->text));
      told[message->wording] = true;
      end_event (self);
    }
}

uint64_t
tdm_perfetto_write (const TdmTrace *trace, const GArray *snapshots, FILE *out)
{
  const TdmSystem *system = &trace->system;
  const char *program = tdm_system_get_process_name (system, system->process_id);
  g_autoptr (TdmFrames) frames = tdm_frames_new (trace);
  g_autoptr (TdmTable) frame_table = tdm_frame_table_new (frames);
  g_autoptr (TdmTable) submit_table = tdm_submit_table_new (frames, TDM_NONE);
  Writer writer = { .trace = trace, .json = { .out = out } };

  tdm_json_begin_object (&writer.json, NULL);
  tdm_json_begin_array (&writer.json, "traceEvents");
  write_name (&writer, "process_name", FRAME_THREAD, program != NULL ? program : "GPU memory");
  write_name (&writer, "thread_name", FRAME_THREAD, "Frames");
  write_spans (&writer, frame_table, false);
  write_spans (&writer, submit_table, true);
  write_queue_labels (&writer);
  write_labels (&writer);
  write_calls (&writer);
  write_incidents (&writer);
  write_samples (&writer);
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
  tdm_key_set_clear (&writer.gpu_tracks);
  return writer.n_work_rows - writer.n_work_slices;
}

char *
tdm_describe_omitted_work (uint64_t n_rows)
{
  return g_strdup_printf (ngettext ("The last %s row of work was left out, as more than a viewer can load",
                                    "The last %s rows of work were left out, as more than a viewer can load",
                                    n_rows),
                          tdm_format_count (n_rows).text);
}
