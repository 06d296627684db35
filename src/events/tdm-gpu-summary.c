/* SPDX-License-Identifier: MIT */

#include "tdm-gpu-summary.h"

#include <glib/gi18n.h>

#include "tdm-key-set.h"
#include "tdm-sort.h"
#include "tdm-work-table.h"

typedef struct
{
  uint64_t key;
  uint64_t count;
  uint64_t total;
  uint64_t median;
  uint32_t worst;
} Row;

typedef struct
{
  TdmTrace *trace;
  GArray *rows;
} Summary;

static uint64_t
get_length (const TdmJournal *journal, uint32_t timing)
{
  return journal->timings.items[timing].to - journal->timings.items[timing].from;
}

static TdmCell
get_cell (const void *data, uint32_t number, uint32_t column, TdmScratch *scratch)
{
  const Summary *self = data;
  const TdmJournal *journal = &self->trace->journal;
  const Row *row = &g_array_index (self->rows, Row, number);
  TdmWorkNode node = tdm_journal_get_timed_node (journal, row->worst);
  const TdmCell cells[] = { tdm_cell_text (node.name != TDM_NONE ? tdm_journal_get_text (journal, node.name)
                                                                 : _ ("Without a name")),
                            tdm_cell_word (&tdm_work_kind_words[node.kind]),
                            tdm_cell_count (row->count),
                            tdm_cell_duration (row->total),
                            tdm_cell_duration (row->median),
                            tdm_cell_duration (get_length (journal, row->worst)) };

  return cells[column];
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return g_array_index (((const Summary *) data)->rows, Row, row).key;
}

static void
summary_free (void *data)
{
  tdm_trace_unref (((Summary *) data)->trace);
  g_array_unref (((Summary *) data)->rows);
  g_free (data);
}

static int
compare_totals (const void *a, const void *b)
{
  return TDM_COMPARE (((const Row *) b)->total, ((const Row *) a)->total);
}

static Row
sum_up (uint64_t key, GArray *lengths)
{
  TdmPair *pairs = (TdmPair *) lengths->data;
  Row row = { .key = key, .count = lengths->len };

  tdm_sort_pairs (pairs, lengths->len);
  for (guint i = 0; i < lengths->len; i++)
    row.total += pairs[i].key;
  row.median = (pairs[(lengths->len - 1) / 2].key + pairs[lengths->len / 2].key) / 2;
  row.worst = pairs[lengths->len - 1].value;
  return row;
}

TdmTable *
tdm_gpu_summary_new (const TdmTrace *trace, TdmViewport span)
{
  static const TdmColumn columns[] = {
    {
        .key = "name",
        .title = N_ ("Name"),
        .explanation = N_ ("The name that the timed work shares."),
        .kind = TDM_CELL_TEXT,
        .flags = TDM_COLUMN_WIDE,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "kind",
        .title = N_ ("Kind"),
        .explanation = N_ ("Whether it is a command buffer, a label or a render pass."),
        .kind = TDM_CELL_WORD,
        .priority = TDM_PRIORITY_LOW,
    },
    {
        .key = "count",
        .title = N_ ("Count"),
        .explanation = N_ ("How often it ran."),
        .kind = TDM_CELL_COUNT,
    },
    {
        .key = "total_ticks",
        .title = N_ ("Total"),
        .explanation = N_ ("How long the GPU worked on all of it."),
        .kind = TDM_CELL_DURATION,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "median_ticks",
        .title = N_ ("Median"),
        .explanation = N_ ("The time that half of its runs stay under."),
        .kind = TDM_CELL_DURATION,
        .priority = TDM_PRIORITY_HIGH,
    },
    {
        .key = "worst_ticks",
        .title = N_ ("Worst"),
        .explanation = N_ ("Its longest run."),
        .kind = TDM_CELL_DURATION,
    },
  };
  static const TdmTableKind kind = {
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .get_cell = get_cell,
    .get_identity = get_identity,
  };
  const TdmJournal *journal = &trace->journal;
  g_autoptr (GPtrArray) lengths = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_auto (TdmKeySet) keys = { 0 };
  Summary self = { .trace = tdm_trace_ref (trace), .rows = g_array_new (FALSE, FALSE, sizeof (Row)) };

  for (uint32_t i = 0; i < journal->timings.length; i++)
    {
      if (journal->timings.items[i].from == UINT64_MAX
          || !tdm_viewport_contains (span, journal->timings.items[i].from))
        continue;

      TdmWorkNode node = tdm_journal_get_timed_node (journal, i);
      uint32_t group = tdm_key_set_add (&keys, (uint64_t) node.kind << 32 | node.name);

      if (group == lengths->len)
        g_ptr_array_add (lengths, g_array_new (FALSE, FALSE, sizeof (TdmPair)));
      g_array_append_vals (lengths->pdata[group], &(TdmPair){ .key = get_length (journal, i), .value = i },
                           1);
    }
  for (guint i = 0; i < lengths->len; i++)
    g_array_append_vals (self.rows, (Row[]){ sum_up (keys.keys.items[i], lengths->pdata[i]) }, 1);
  g_array_sort (self.rows, compare_totals);
  return tdm_table_new (&kind, self.rows->len, g_memdup2 (&self, sizeof self), summary_free);
}

uint32_t
tdm_gpu_summary_get_worst (const TdmTable *table, uint32_t row)
{
  return g_array_index (((const Summary *) table->data)->rows, Row, row).worst;
}

uint32_t
tdm_trace_find_drawing (const TdmTrace *trace, uint32_t resource, uint64_t ticks)
{
  const TdmJournal *journal = &trace->journal;
  uint64_t nearest = UINT64_MAX;
  uint32_t found = TDM_NONE;

  /* A pass's attachments are the nodes right after it. */
  for (uint32_t i = 0, pass = 0; i < journal->timings.length; i++)
    {
      TdmWorkNode node = tdm_journal_get_timed_node (journal, i);

      pass = node.kind != TDM_WORK_ATTACHMENT ? i : pass;

      uint64_t from = journal->timings.items[pass].from;

      if (pass != i && from != UINT64_MAX && node.object != TDM_NONE
          && journal->objects.items[node.object].resource == resource
          && MAX (from, ticks) - MIN (from, ticks) < nearest)
        {
          nearest = MAX (from, ticks) - MIN (from, ticks);
          found = pass;
        }
    }
  return found;
}
