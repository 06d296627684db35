/* SPDX-License-Identifier: MIT */

/* The two forms of `events` that list a recording's calls rather than its events. */

#include "tdm-alignment.h"
#include "tdm-call-table.h"
#include "tdm-cli-findings.h"

bool
tdm_cli_require_calls (TdmCli *self, const TdmInput *input)
{
  g_autofree char *shown = g_filename_display_name (input->trace->path);

  return tdm_trace_has (input->trace, TDM_HAS_CALLS)
         || tdm_cli_refuse (self, _ ("“%s” has no call log; “tidemark-cli record” makes traces that do"),
                            shown);
}

bool
tdm_cli_write_calls (TdmCli *self, const TdmInput *input, uint64_t from, uint64_t to)
{
  g_autoptr (TdmTable) table = tdm_call_table_new (input->trace, from, to);
  g_autoptr (GArray) rows = NULL;
  TdmExcerpt excerpt;

  if (!tdm_cli_require_calls (self, input))
    return false;
  if (!self->json || self->columns != NULL)
    return tdm_cli_write_list (self, table, NULL);
  if (!tdm_cli_select (self, table, &excerpt, &rows))
    return false;

  tdm_json_begin_array (&self->writer, NULL);
  for (uint32_t i = 0; i < tdm_rows_count (table, rows) && !ferror (stdout); i++)
    {
      tdm_json_begin_object (&self->writer, NULL);
      tdm_call_write_json (&input->trace->journal, tdm_table_get_identity (table, tdm_rows_get (rows, i)),
                           &self->writer);
      tdm_json_end_object (&self->writer);
    }
  tdm_json_end_array (&self->writer);
  return true;
}

static void
write_half (const TdmAlignment *alignment, const TdmCallPair *pair, size_t side, char sign)
{
  if (pair->calls[side] == TDM_NONE)
    return;

  g_autofree char *text = tdm_call_describe (&alignment->traces[side]->journal, pair->calls[side], false);

  printf ("%c %7u  %s\n", sign, pair->calls[side], text);
}

/* As diff writes them, since two calls side by side are wider than a terminal. */
static void
write_pairs (const TdmAlignment *alignment, const TdmExcerpt *excerpt)
{
  for (uint32_t i = 0; i < tdm_rows_count (excerpt->table, excerpt->rows) && !ferror (stdout); i++)
    {
      const TdmCallPair *pair = tdm_alignment_get (
          alignment, tdm_table_get_identity (excerpt->table, tdm_rows_get (excerpt->rows, i)));

      write_half (alignment, pair, 0, pair->difference == TDM_CALL_SAME ? ' ' : '-');
      if (pair->difference != TDM_CALL_SAME)
        write_half (alignment, pair, 1, '+');
    }
}

static bool
judge (TdmCli *self, const TdmAlignment *alignment)
{
  g_autoptr (GPtrArray) traces = g_ptr_array_new ();
  TdmGate gate = { .traces = traces, .found = alignment->differences->len > 0, .is_about_calls = true };

  g_ptr_array_add (traces, alignment->traces[0]);
  g_ptr_array_add (traces, alignment->traces[1]);
  return tdm_cli_apply_gate (self, &gate);
}

bool
tdm_cli_write_alignment (TdmCli *self, const TdmInput *base, const TdmInput *diff, bool all, bool fail)
{
  if (!tdm_cli_require_calls (self, base) || !tdm_cli_require_calls (self, diff))
    return false;

  g_autoptr (TdmAlignment) alignment = tdm_alignment_new (base->trace, diff->trace, NULL);
  g_autoptr (TdmTable) table = tdm_alignment_table_new (alignment, !all);
  g_autofree char *summary = tdm_alignment_summarize (alignment);
  g_autoptr (GArray) rows = NULL;
  TdmExcerpt excerpt;

  if (!tdm_cli_select (self, table, &excerpt, &rows) || (fail && !judge (self, alignment)))
    return false;
  if (self->json)
    {
      tdm_json_begin_object (&self->writer, NULL);
      tdm_json_unsigned (&self->writer, "differences", alignment->differences->len);
      tdm_json_unsigned (&self->writer, "same", alignment->pairs->len - alignment->differences->len);
      tdm_excerpt_write_json (&excerpt, &self->writer, "calls");
      tdm_json_end_object (&self->writer);
    }
  else if (self->csv || self->columns != NULL)
    return tdm_cli_write_list (self, table, NULL);
  else
    {
      puts (summary);
      write_pairs (alignment, &excerpt);
    }
  return true;
}
