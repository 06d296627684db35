/* SPDX-License-Identifier: MIT */

#include "report/tdm-report.h"

#include "describe/tdm-info.h"
#include "tdm-blame.h"
#include "tdm-breakdown.h"
#include "tdm-comparison.h"
#include "tdm-stack-table.h"
#include "tdm-table-select.h"

#include <glib/gi18n.h>

#define MOST_FINDINGS 50
#define EVIDENCE_ROWS 6
#define STACK_ROWS 10
#define LIST_ROWS 40
/* The breakdown leaves out what is less than this part of the peak. */
#define LEAST_SHARE 200

GArray *
tdm_findings_list_flags (const TdmFindings *self)
{
  GArray *flags = g_array_new (FALSE, FALSE, sizeof (TdmFlag));

  for (guint i = 0; i < MIN (self->items->len, MOST_FINDINGS); i++)
    g_array_append_vals (
        flags, &(TdmFlag){ tdm_findings_get (self, i)->ticks, i + 1, tdm_findings_get (self, i)->severity },
        1);
  return flags;
}

/* Takes @table, which may be NULL. */
static void
add_list (const TdmDocument *page, TdmTable *table, const GArray *rows, uint32_t most)
{
  if (table == NULL)
    return;
  tdm_document_add_table (
      page,
      &(TdmExcerpt){ table, rows,
                     tdm_table_find_filled_columns (
                         table, tdm_table_kind_get_usual_columns (&table->kind, page->units.dialect),
                         page->units.dialect) },
      most);
  tdm_table_unref (table);
}

static void
add_graph (const TdmDocument *page, const TdmReport *report)
{
  const TdmTrace *trace = report->findings->trace;
  TdmViewport whole = { 0, trace->duration };
  g_autoptr (TdmStacking) stacking = tdm_stacking_new (
      trace, &(TdmStackingQuery){ TDM_MODE_SIZE, TDM_GROUP_BY_FAMILY, .focus = whole }, NULL);
  g_autoptr (TdmTimeline) timeline = tdm_timeline_new_stacked (stacking, 0);
  g_autoptr (GArray) flags = tdm_findings_list_flags (report->findings);

  if (trace->duration > 0)
    tdm_document_add_chart (
        page, &(TdmChartSpec){ timeline, whole, page->units, report->snapshots, .scale = 1, .flags = flags });
}

static void
add_finding (const TdmDocument *page, const TdmFinding *finding, guint number, const TdmTrace *trace)
{
  const TdmWord *severity = &tdm_finding_severity_words[finding->severity];
  g_autofree char *label = g_strdup_printf ("%u · %s", number, _ (severity->title));

  tdm_document_add_callout (page, severity->key, label, finding->title);
  tdm_document_add_paragraph (page, finding->detail->str);
  add_list (page, tdm_finding_list_evidence (finding, trace), NULL, EVIDENCE_ROWS);
  if (finding->stack != TDM_NONE)
    add_list (page, tdm_stack_table_new (trace, finding->stack), NULL, STACK_ROWS);
  if (finding->kind != TDM_FINDING_CRASH)
    return;

  g_autoptr (GHashTable) none = g_hash_table_new (g_int64_hash, g_int64_equal);
  TdmTable *markers = tdm_marker_table_new (trace);
  g_autoptr (GArray) rows = tdm_table_list_unfolded (markers, none);

  add_list (page, markers, rows, LIST_ROWS);
}

static void
add_findings (const TdmDocument *page, const TdmFindings *findings, const char *heading)
{
  g_autofree char *checks = tdm_findings_describe_checks (findings);

  tdm_document_add_heading (page, heading);
  if (findings->items->len == 0)
    tdm_document_add_paragraph (page, _ ("No problems found."));
  tdm_document_add_paragraph (page, checks);
  for (guint i = 0; i < MIN (findings->items->len, MOST_FINDINGS); i++)
    add_finding (page, tdm_findings_get (findings, i), i + 1, findings->trace);
  if (findings->items->len > MOST_FINDINGS)
    tdm_document_add_paragraph (page, _ ("“tidemark-cli findings” lists the rest."));
}

static void
add_breakdown (const TdmDocument *page, const TdmTrace *trace)
{
  g_autoptr (TdmState) state = tdm_state_new (trace, trace->ledger.peak.ticks);
  g_autoptr (TdmBreakdown) tree = tdm_breakdown_new (state, &TDM_USUAL_BREAKDOWN, &page->units);
  g_autoptr (GArray) rows = tdm_breakdown_list_groups (tree, trace->ledger.peak.bytes / LEAST_SHARE);

  tdm_document_add_heading (page, _ ("Breakdown at the peak"));
  add_list (page, tdm_breakdown_table_new (tree), rows, LIST_ROWS);
}

static void
add_changes (const TdmDocument *page, const TdmTrace *base, const TdmTrace *diff)
{
  g_autoptr (TdmComparison) comparison =
      tdm_comparison_new (base, base->ledger.peak.ticks, diff, diff->ledger.peak.ticks);
  TdmDocument other_page = { page->out,
                             page->format,
                             { page->units.time, page->units.decimal_sizes, diff->ticks_per_second } };
  g_autoptr (TdmFindings) findings =
      tdm_findings_new (diff, TDM_ALL_FINDINGS, 0, diff->duration, &other_page.units, NULL);
  g_autofree char *name = g_filename_display_basename (diff->path);
  g_autofree char *heading = g_strdup_printf (_ ("What changed in %s"), name);
  g_autofree char *other_heading = g_strdup_printf (_ ("Findings in %s"), name);
  g_autofree char *peaks = g_strdup_printf (
      _ ("The peak goes from %s to %s, a change of %s. These families differ between the two peaks."),
      tdm_format_size (&page->units, base->ledger.peak.bytes).text,
      tdm_format_size (&page->units, diff->ledger.peak.bytes).text,
      tdm_format_size_change (&page->units, diff->ledger.peak.bytes - base->ledger.peak.bytes).text);

  tdm_document_add_heading (page, heading);
  tdm_document_add_paragraph (page, peaks);
  add_list (page, tdm_comparison_group (comparison, TDM_GROUP_BY_FAMILY), NULL, LIST_ROWS);
  add_findings (&other_page, findings, other_heading);
}

void
tdm_report_write (FILE *out, void *data)
{
  const TdmReport *report = data;
  const TdmTrace *trace = report->findings->trace;
  TdmDocument page = { out, report->format, report->units };
  g_autofree char *name = g_filename_display_basename (trace->path);
  g_autofree char *title = g_strdup_printf (_ ("GPU memory report: %s"), name);
  g_autofree char *peak = tdm_trace_describe_peak (trace, &page.units);
  g_autoptr (TdmFacts) facts = tdm_trace_get_info (trace);

  tdm_document_begin (&page, title);
  tdm_document_add_paragraph (&page, peak);
  add_graph (&page, report);
  add_findings (&page, report->findings, _ ("Findings"));
  add_breakdown (&page, trace);
  if (report->other != NULL)
    add_changes (&page, trace, report->other);
  tdm_document_add_heading (&page, _ ("Trace and machine"));
  tdm_document_add_facts (&page, facts);
  tdm_document_end (&page);
}
