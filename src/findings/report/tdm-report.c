/* SPDX-License-Identifier: MIT */

#include "report/tdm-report.h"

#include <glib/gi18n.h>

#include "describe/tdm-info.h"
#include "report/tdm-private-paths.h"
#include "summary/tdm-summary.h"
#include "tdm-breakdown.h"
#include "tdm-comparison.h"
#include "tdm-output.h"
#include "tdm-peaks.h"
#include "tdm-stack-table.h"
#include "tdm-table-select.h"

#define MOST_FINDINGS 50
#define MOST_FOLLOWERS 10
#define EVIDENCE_ROWS 6
#define STACK_ROWS 10
#define LIST_ROWS 40
#define CHANGE_ROWS 12
/* The breakdown leaves out what is less than this part of the peak. */
#define LEAST_SHARE 200

GArray *
tdm_findings_list_flags (const TdmFindings *self)
{
  static const TdmSeverity severities[] = { [TDM_FINDING_ERROR] = TDM_SEVERITY_ERROR,
                                            [TDM_FINDING_WARNING] = TDM_SEVERITY_WARNING,
                                            [TDM_FINDING_ADVICE] = TDM_SEVERITY_INFO };
  GArray *flags = g_array_new (FALSE, FALSE, sizeof (TdmFlag));

  for (guint i = 0; i < MIN (self->items->len, MOST_FINDINGS); i++)
    {
      const TdmFinding *finding = tdm_findings_get (self, i);

      if (finding->trace == self->trace && finding->severity != TDM_FINDING_NOTE)
        g_array_append_vals (
            flags,
            &(TdmFlag){ .ticks = finding->ticks, .number = i + 1, .severity = severities[finding->severity] },
            1);
    }
  return flags;
}

static bool
is_same_entry (TdmStackEntry a, TdmStackEntry b)
{
  return a.frame == b.frame && a.location == b.location;
}

GArray *
tdm_stack_choose_rows (const TdmTrace *trace, uint32_t stack, uint32_t most)
{
  TdmStackEntry all[TDM_MAX_STACK_ENTRIES];
  TdmStackEntry own[TDM_MAX_STACK_ENTRIES];
  size_t n_all = tdm_stack_list (&trace->stacks, stack, all);
  size_t n_own = tdm_stack_list_own (&trace->stacks, stack, own, G_N_ELEMENTS (own));
  size_t site = 0;

  while (site + 1 < n_own && !is_same_entry (own[site], trace->stacks.stacks.items[stack].site_entry))
    site++;

  /* Whatever room is left goes to the frames that the call site calls. */
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  size_t n_spare = most - MIN (n_own - MIN (site, n_own), most);
  size_t next_own = 0;

  for (uint32_t row = 0; row < n_all && rows->len < most; row++)
    {
      bool is_own = next_own < n_own && is_same_entry (all[row], own[next_own]);
      bool is_wanted = is_own && next_own >= site;

      if (is_own)
        next_own++;
      if (!is_wanted && n_spare == 0)
        continue;
      if (!is_wanted)
        n_spare--;
      g_array_append_val (rows, row);
    }
  return rows;
}

/* Takes @table, which may be NULL. */
static void
add_list (const TdmDocument *page, TdmTable *table, const GArray *rows, uint32_t most)
{
  if (table == NULL)
    return;

  const TdmProfile *profile = &page->units.profile;
  TdmColumnSet columns = tdm_table_kind_get_default_columns (&table->kind, profile);

  tdm_document_add_table (
      page,
      &(TdmExcerpt){ .table = table, .rows = rows, .columns = tdm_table_drop_empty_columns (table, columns) },
      most);
  tdm_table_unref (table);
}

/* Takes @text, which may be NULL or empty. */
static void
add_sentences (const TdmDocument *page, char *text)
{
  if (text != NULL && *text != '\0')
    tdm_document_add_paragraph (page, text);
  g_free (text);
}

static void
add_graph (const TdmDocument *page, const TdmReport *report)
{
  const TdmTrace *trace = report->findings->trace;
  TdmViewport whole = { .from = 0, .to = trace->duration };

  if (trace->duration == 0)
    return;

  g_autoptr (TdmStacking) stacking = tdm_stacking_new (
      trace,
      &(TdmStackingQuery){ .mode = TDM_MODE_SIZE,
                           .grouping =
                               tdm_trace_has (trace, TDM_HAS_ROLES) ? TDM_GROUP_BY_ROLE : TDM_GROUP_BY_FAMILY,
                           .focus = whole,
                           .rewrite_title = page->keeps_paths ? NULL : tdm_text_hide_homes },
      NULL);
  g_autoptr (TdmTimeline) timeline = tdm_timeline_new_stacked (stacking, 0);
  g_autoptr (GArray) flags = tdm_findings_list_flags (report->findings);

  tdm_document_add_chart (page, &(TdmChartSpec){ .timeline = timeline,
                                                 .view = whole,
                                                 .units = page->units,
                                                 .snapshots = report->snapshots,
                                                 .scale = 1,
                                                 .flags = flags });
}

static void
add_followers (const TdmDocument *page, const TdmFindings *findings, uint32_t place)
{
  g_autoptr (GArray) followers = tdm_findings_list_followers (findings, place);

  for (guint i = 0; i < MIN (followers->len, MOST_FOLLOWERS); i++)
    add_sentences (
        page, g_strdup_printf (_ ("With it: %s."),
                               tdm_findings_get (findings, g_array_index (followers, uint32_t, i))->title));
  if (followers->len > MOST_FOLLOWERS)
    tdm_document_add_paragraph (page, _ ("“tidemark-cli findings” lists the rest."));
}

static void
add_evidence (const TdmDocument *page, const TdmFinding *finding)
{
  add_list (page, tdm_finding_list_evidence (finding), NULL, EVIDENCE_ROWS);
  if (finding->stack != TDM_NONE)
    {
      g_autoptr (GArray) rows = tdm_stack_choose_rows (finding->trace, finding->stack, STACK_ROWS);

      add_list (page, tdm_stack_table_new (finding->trace, finding->stack), rows, STACK_ROWS);
    }
  if (finding->kind == &tdm_kind_crash)
    {
      g_autoptr (GHashTable) none = g_hash_table_new (g_int64_hash, g_int64_equal);
      TdmTable *markers = tdm_marker_table_new (finding->trace);
      g_autoptr (GArray) rows = tdm_table_list_unfolded (markers, none);

      add_list (page, markers, rows, LIST_ROWS);
    }
}

static void
add_headline (const TdmDocument *page, const TdmFinding *finding, uint32_t place)
{
  const TdmWord *severity = &tdm_finding_severity_words[finding->severity];
  g_autoptr (GString) label = g_string_new (NULL);

  g_string_printf (label, "%u · %s", place + 1, _ (severity->title));
  if (finding->change != TDM_FINDING_NOT_COMPARED)
    g_string_append_printf (label, " · %s", _ (tdm_finding_change_words[finding->change].title));
  tdm_document_add_callout (page, finding->change == TDM_FINDING_FIXED ? "advice" : severity->key, label->str,
                            finding->title);
}

static void
add_finding (const TdmDocument *page, const TdmFindings *findings, uint32_t place)
{
  const TdmFinding *finding = tdm_findings_get (findings, place);

  add_headline (page, finding, place);
  if (finding->change == TDM_FINDING_FIXED)
    return;
  tdm_document_add_paragraph (page, finding->detail->str);
  add_followers (page, findings, place);
  add_evidence (page, finding);
}

static bool
has_changed (const TdmFinding *finding)
{
  return finding->change != TDM_FINDING_SAME && finding->change != TDM_FINDING_NOT_COMPARED;
}

/* Those that have @changed since the baseline, or the others. Returns how many there are. */
static uint32_t
add_findings (const TdmDocument *page, const TdmFindings *findings, bool changed)
{
  uint32_t count = 0;

  for (uint32_t place = 0; place < findings->items->len; place++)
    {
      const TdmFinding *finding = tdm_findings_get (findings, place);

      if (finding->follows == TDM_NONE && has_changed (finding) == changed && count++ < MOST_FINDINGS)
        add_finding (page, findings, place);
    }
  if (count > MOST_FINDINGS)
    tdm_document_add_paragraph (page, _ ("“tidemark-cli findings” lists the rest."));
  return count;
}

/* An allocator's blocks can hide from the peak what the resources in them gained. */
static void
add_bound_change (const TdmDocument *page, const TdmTrace *base, const TdmTrace *trace)
{
  int64_t before = base->ledger.bound_peak.bytes;
  int64_t after = trace->ledger.bound_peak.bytes;

  add_sentences (page, g_strdup_printf (_ ("The most that is in use goes from %s to %s, a change of %s."),
                                        tdm_format_size (&page->units, before).text,
                                        tdm_format_size (&page->units, after).text,
                                        tdm_format_size_change (&page->units, after - before).text));
}

static void
add_changes (const TdmDocument *page, const TdmFindings *findings)
{
  const TdmTrace *base = findings->baseline;
  TdmPeak before = base->ledger.peak;
  TdmPeak after = findings->trace->ledger.peak;
  g_autoptr (TdmComparison) comparison =
      tdm_comparison_new (base, before.ticks, findings->trace, after.ticks);
  g_autofree char *name = g_filename_display_basename (base->path);
  g_autofree char *heading = g_strdup_printf (_ ("What changed since %s"), name);

  tdm_document_add_heading (page, heading);
  add_sentences (page,
                 g_strdup_printf (_ ("The peak goes from %s to %s, a change of %s."),
                                  tdm_format_size (&page->units, before.bytes).text,
                                  tdm_format_size (&page->units, after.bytes).text,
                                  tdm_format_size_change (&page->units, after.bytes - before.bytes).text));
  add_bound_change (page, base, findings->trace);
  add_list (page, tdm_comparison_group (comparison, TDM_GROUP_BY_FAMILY), NULL, CHANGE_ROWS);
  if (add_findings (page, findings, true) == 0)
    tdm_document_add_paragraph (page, _ ("No finding is new, worse or fixed."));
}

static void
add_summary (const TdmDocument *page, const TdmReport *report)
{
  g_autoptr (TdmSummary) summary = tdm_summary_new (report->findings);

  tdm_document_add_heading (page, _ ("Summary"));
  add_sentences (page, tdm_summary_describe_peak (summary));
  add_list (page, tdm_account_table_new (&summary->peak), NULL, TDM_MOST_PARTS);
  add_sentences (page, tdm_summary_describe_gain (summary));
  add_list (page, tdm_account_table_new (&summary->gained), NULL, TDM_MOST_PARTS);
  add_sentences (page, tdm_findings_describe_checks (report->findings));
  add_graph (page, report);
}

static void
add_breakdown (const TdmDocument *page, const TdmTrace *trace)
{
  g_autoptr (TdmState) state = tdm_state_new (trace, tdm_trace_get_main_peak (trace).ticks);
  TdmBreakdownQuery query = tdm_trace_get_usual_breakdown (trace);
  g_autoptr (TdmBreakdown) tree = tdm_breakdown_new (state, &query, &page->units);
  g_autoptr (GArray) rows = tdm_breakdown_list_groups (tree, trace->ledger.peak.bytes / LEAST_SHARE);

  tdm_document_add_heading (page, _ ("Breakdown at the peak"));
  add_list (page, tdm_breakdown_table_new (tree), rows, LIST_ROWS);
}

void
tdm_report_write (FILE *out, void *data)
{
  const TdmReport *report = data;
  const TdmFindings *findings = report->findings;
  TdmDocument page = {
    .out = out, .format = report->format, .units = findings->units, .keeps_paths = report->keeps_paths
  };
  g_autofree char *name = g_filename_display_basename (findings->trace->path);
  g_autofree char *title = g_strdup_printf (_ ("GPU memory report: %s"), name);
  g_autoptr (TdmFacts) facts = tdm_trace_get_info (findings->trace);

  tdm_document_begin (&page, title);
  if (findings->baseline != NULL)
    add_changes (&page, findings);
  add_summary (&page, report);
  tdm_document_add_heading (&page,
                            findings->baseline != NULL ? _ ("Findings that are as before") : _ ("Findings"));
  if (add_findings (&page, findings, false) == 0)
    tdm_document_add_paragraph (&page, _ ("There are none."));
  add_breakdown (&page, findings->trace);
  tdm_document_add_heading (&page, _ ("Trace and machine"));
  tdm_document_add_facts (&page, facts);
  tdm_document_end (&page);
}

typedef struct
{
  const TdmFindings *findings;
  uint32_t place;
} Excerpt;

static void
write_excerpt (FILE *out, void *data)
{
  const Excerpt *excerpt = data;
  const TdmFinding *finding = tdm_findings_get (excerpt->findings, excerpt->place);
  const TdmSystem *system = &finding->trace->system;
  const char *process = tdm_system_get_process_name (system, system->process_id);
  TdmDocument page = { .out = out, .format = TDM_DOCUMENT_MARKDOWN, .units = excerpt->findings->units };
  g_autofree char *file = g_filename_display_basename (finding->trace->path);
  g_autoptr (TdmFacts) facts = tdm_facts_new ();

  tdm_facts_add (facts, NULL, N_ ("File"), tdm_cell_text (file));
  tdm_facts_add (facts, NULL, N_ ("Time"), tdm_cell_ticks (finding->ticks));
  tdm_facts_add (facts, NULL, N_ ("Program"),
                 tdm_cell_text (system->program != NULL ? system->program : process));
  tdm_facts_add (facts, NULL, N_ ("GPU"), tdm_cell_text (system->gpu));
  tdm_facts_add (facts, NULL, N_ ("Driver"), tdm_cell_text (system->driver));
  add_finding (&page, excerpt->findings, excerpt->place);
  tdm_document_add_facts (&page, facts);
}

char *
tdm_findings_copy_one (const TdmFindings *self, uint32_t place)
{
  char *text = tdm_output_to_string (write_excerpt, &(Excerpt){ .findings = self, .place = place });

  return text != NULL ? g_strchug (text) : NULL;
}
