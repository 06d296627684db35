/* SPDX-License-Identifier: MIT */

#include "tdm-process.h"

#include <glib/gi18n.h>

enum
{
  COLUMN_TIME,
  COLUMN_RESIDENT,
  COLUMN_PRIVATE,
  COLUMN_VIRTUAL,
  COLUMN_IN_VIDEO_MEMORY,
  COLUMN_IN_SYSTEM_MEMORY,
  COLUMN_EVICTED,
};

static TdmCell
get_sample_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmTrace *trace = data;
  const TdmSample *sample = &trace->journal.samples.items[row];
  const TdmKernelFigures *kernel = &sample->kernel;

  switch (column)
    {
    case COLUMN_TIME:
      return tdm_cell_ticks (sample->ticks);
    case COLUMN_RESIDENT:
      return tdm_cell_bytes (sample->resident);
    case COLUMN_PRIVATE:
      return tdm_cell_bytes (sample->private);
    case COLUMN_IN_VIDEO_MEMORY:
      return kernel->is_known ? tdm_cell_bytes (kernel->in_video_memory) : TDM_NULL_CELL;
    case COLUMN_IN_SYSTEM_MEMORY:
      return kernel->is_known ? tdm_cell_bytes (kernel->in_system_memory) : TDM_NULL_CELL;
    case COLUMN_EVICTED:
      return kernel->knows_evicted ? tdm_cell_bytes (kernel->evicted) : TDM_NULL_CELL;
    default:
      break;
    }

  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, sample->ticks);

  return tdm_cell_bytes (tdm_totals_sum (&totals).virtual);
}

TdmTable *
tdm_process_table_new (const TdmTrace *trace)
{
  static const TdmColumn columns[] = {
    {
        .key = "ticks",
        .title = N_ ("Time"),
        .explanation = N_ ("The time from the start of the trace."),
        .kind = TDM_CELL_TICKS,
        .needs = TDM_HAS_TIME,
        .priority = TDM_PRIORITY_HIGH,
    },
    {
        .key = "resident_bytes",
        .title = N_ ("Resident"),
        .explanation = N_ ("The system memory that the process holds."),
        .kind = TDM_CELL_BYTES,
        .priority = TDM_PRIORITY_HIGH,
    },
    {
        .key = "private_bytes",
        .title = N_ ("Private"),
        .explanation = N_ ("The part of that which it shares with no other process."),
        .kind = TDM_CELL_BYTES,
    },
    {
        .key = "virtual_bytes",
        .title = N_ ("GPU allocations"),
        .explanation = N_ ("The bytes of all live allocations."),
        .kind = TDM_CELL_BYTES,
    },
    {
        .key = "in_video_memory_bytes",
        .title = N_ ("In video memory"),
        .explanation = N_ ("How much of the process’s GPU memory the kernel has in video memory."),
        .kind = TDM_CELL_BYTES,
    },
    {
        .key = "in_system_memory_bytes",
        .title = N_ ("In system memory"),
        .explanation = N_ ("How much of it the kernel has in system memory."),
        .kind = TDM_CELL_BYTES,
    },
    {
        .key = "evicted_bytes",
        .title = N_ ("Evicted"),
        .explanation = N_ ("How much of it the kernel has moved out of video memory."),
        .kind = TDM_CELL_BYTES,
    },
  };
  static const TdmTableKind kind = { .columns = columns,
                                     .n_columns = G_N_ELEMENTS (columns),
                                     .get_cell = get_sample_cell };

  return tdm_trace_table_new (&kind, trace, trace->journal.samples.length);
}

static TdmCell
get_budget_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmTrace *trace = data;
  const TdmJournal *journal = &trace->journal;
  const TdmSample *sample = &journal->samples.items[row / journal->n_sampled_heaps];
  uint32_t heap = row % journal->n_sampled_heaps;
  const TdmHeapBudget *budget =
      heap < sample->n_budgets ? &journal->budgets.items[sample->first_budget + heap] : NULL;
  const TdmWord *word = tdm_memory_types_get_heap_word (&trace->system.memory, heap);
  const TdmCell cells[] = { tdm_cell_ticks (sample->ticks), tdm_cell_id (heap),
                            word != NULL ? tdm_cell_word (word) : TDM_NULL_CELL,
                            budget != NULL ? tdm_cell_bytes (budget->usage) : TDM_NULL_CELL,
                            budget != NULL ? tdm_cell_bytes (budget->budget) : TDM_NULL_CELL };

  return cells[column];
}

TdmTable *
tdm_budget_table_new (const TdmTrace *trace)
{
  static const TdmColumn columns[] = {
    {
        .key = "ticks",
        .title = N_ ("Time"),
        .explanation = N_ ("The time from the start of the trace."),
        .kind = TDM_CELL_TICKS,
        .needs = TDM_HAS_TIME,
        .priority = TDM_PRIORITY_HIGH,
    },
    {
        .key = "heap_index",
        .title = N_ ("Heap index"),
        .explanation = N_ ("The Vulkan heap’s number."),
        .kind = TDM_CELL_ID,
        .priority = TDM_PRIORITY_HIGH,
    },
    {
        .key = "heap",
        .title = N_ ("Heap"),
        .explanation = N_ ("The heap that its allocations count in."),
        .kind = TDM_CELL_WORD,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "usage_bytes",
        .title = N_ ("In use"),
        .explanation = N_ ("How much of the heap the driver says that the process uses."),
        .kind = TDM_CELL_BYTES,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "budget_bytes",
        .title = N_ ("Budget"),
        .explanation = N_ ("How much of it the driver says that the process can have."),
        .kind = TDM_CELL_BYTES,
        .priority = TDM_PRIORITY_HIGH,
    },
  };
  static const TdmTableKind kind = { .columns = columns,
                                     .n_columns = G_N_ELEMENTS (columns),
                                     .get_cell = get_budget_cell };

  return tdm_trace_table_new (
      &kind, trace, MIN (trace->journal.samples.length * trace->journal.n_sampled_heaps, G_MAXINT32));
}

const TdmSample *
tdm_trace_get_sample (const TdmTrace *self, uint64_t ticks)
{
  size_t count = tdm_count_timed_in (self->journal.samples, ticks);

  return self->journal.samples.length > 0 ? &self->journal.samples.items[MAX (count, 1) - 1] : NULL;
}
