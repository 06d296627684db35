/* SPDX-License-Identifier: MIT */

#include "queries.h"

#include "tdm-alignment.h"
#include "tdm-call-table.h"
#include "tdm-flame.h"
#include "tdm-gpu-summary.h"
#include "tdm-notice-table.h"
#include "tdm-process.h"
#include "tdm-queue-labels.h"
#include "tdm-stack-table.h"
#include "tdm-work-table.h"

static void
ask_for_calls (const Queries *self)
{
  const TdmJournal *journal = &self->trace->journal;
  TdmViewport view = pick_view (self);

  check_table (self, tdm_call_table_new (self->trace, view.from, view.to));
  if (journal->calls.length == 0)
    return;

  uint32_t call = pick_below (self, journal->calls.length);
  FILE *out = open_checked_output ();
  TdmJson json = { out };
  g_autofree char *line = tdm_call_describe (journal, call, pick_below (self, 2));

  fputs (line, out);
  tdm_json_begin_object (&json, NULL);
  tdm_call_write_json (journal, call, &json);
  tdm_json_end_object (&json);
  fclose (out);
  tdm_call_has_failed (journal, call);
  tdm_call_get_subject (self->trace, call);
}

static void
ask_for_messages_and_samples (const Queries *self)
{
  size_t n_groups = self->trace->journal.message_groups.length;
  TdmTable *all = tdm_message_table_new (self->trace, TDM_NONE);

  g_assert_cmpuint (all->n_rows, ==, self->trace->journal.messages.length);
  check_table (self, all);
  if (n_groups > 0)
    check_table (self, tdm_message_table_new (self->trace, pick_below (self, n_groups)));
  tdm_trace_find_message_group (self->trace, "buffer");
  check_table (self, tdm_process_table_new (self->trace));
  check_table (self, tdm_budget_table_new (self->trace));
  tdm_trace_get_sample (self->trace, pick_ticks (self));
}

static void
ask_for_work (const Queries *self)
{
  uint32_t n_submits = self->trace->submits.length;
  uint32_t first = pick_below (self, 2) ? pick_below (self, n_submits + 1) : 0;
  TdmTable *work = tdm_work_table_new (self->trace, first, n_submits - first, pick_below (self, 2));
  g_autoptr (TdmQueueLabels) labels = tdm_queue_labels_new (self->trace);
  TdmTable *listed = tdm_queue_label_table_new (labels, pick_view (self));
  uint64_t ticks;

  if (work->n_rows > 0)
    {
      uint32_t row = pick_below (self, work->n_rows);

      g_assert_cmpuint (row + tdm_work_table_count_inside (work, row), <, work->n_rows);
      tdm_work_table_get_resource (work, row, &ticks);
    }
  if (listed->n_rows > 0)
    tdm_queue_label_table_get_span (listed, pick_below (self, listed->n_rows));
  check_table (self, work);
  check_table (self, listed);

  TdmViewport view = pick_view (self);

  check_table (self, tdm_gpu_summary_new (self->trace, view));
}

void
ask_for_flames (const Queries *self, const TdmComparison *comparison)
{
  bool of_allocations = pick_below (self, 2);
  g_autoptr (TdmFlame) still = tdm_flame_new (comparison->diff, NULL, of_allocations);
  g_autoptr (TdmFlame) change = tdm_flame_new (comparison->diff, comparison->base, of_allocations);
  const TdmFlame *flame = pick_below (self, 2) ? still : change;
  uint32_t node = pick_below (self, flame->nodes->len);
  FILE *out = open_checked_output ();

  if (of_allocations)
    g_assert_cmpint (tdm_flame_get (change, 0)->tally.bytes, ==, tdm_totals_sum (&comparison->delta).virtual);
  check_table (self, tdm_flame_table_new (flame));
  check_table (self, tdm_flame_get_members (flame, node));
  tdm_flame_find (flame, tdm_flame_get (flame, node)->depth, tdm_flame_get (flame, node)->start);
  tdm_flame_find_same (flame == still ? change : still, flame, node);
  tdm_flame_step (flame, node, pick_below (self, 2) ? 1 : -1);
  tdm_flame_write_folded (flame, out);
  fclose (out);
  check_table (self, tdm_comparison_group (comparison, TDM_GROUP_BY_CALL_SITE));
}

void
ask_about_the_journal (const Queries *self)
{
  size_t n_stacks = self->trace->stacks.stacks.length;
  g_autoptr (TdmAlignment) with_itself = tdm_alignment_new (self->trace, self->trace, NULL);

  g_assert_cmpuint (with_itself->differences->len, ==, 0);
  ask_for_calls (self);
  ask_for_messages_and_samples (self);
  ask_for_work (self);
  if (n_stacks > 0)
    check_table (self, tdm_stack_table_new (self->trace, pick_below (self, n_stacks)));
}

void
ask_for_an_alignment (const Queries *self, const TdmTrace *other)
{
  g_autoptr (TdmAlignment) alignment = tdm_alignment_new (self->trace, other, NULL);

  /* Each call of either log is there once. */
  for (size_t side = 0; side < 2; side++)
    {
      size_t n_calls = alignment->traces[side]->journal.calls.length;
      g_autofree uint32_t *counts = g_new0 (uint32_t, n_calls + 1);

      for (guint place = 0; place < alignment->pairs->len; place++)
        counts[MIN (tdm_alignment_get (alignment, place)->calls[side], n_calls)]++;
      for (size_t call = 0; call < n_calls; call++)
        g_assert_cmpuint (counts[call], ==, 1);
    }
  tdm_alignment_step (alignment, TDM_NONE, 1);
  check_sentence (tdm_alignment_summarize (alignment));
  check_table (self, tdm_alignment_table_new (alignment, pick_below (self, 2)));
}
