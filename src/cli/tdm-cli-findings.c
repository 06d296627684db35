/* SPDX-License-Identifier: MIT */

#include "tdm-cli-findings.h"

#include "gate/tdm-suppressions.h"

#define LINE_COLUMNS 96
#define INDENT "  "
#define MOST_FOLLOWERS 10

TdmFindingsQuery
tdm_cli_query_findings (const TdmCli *self, const TdmInput *input, const TdmInput *baseline)
{
  TdmFindingsQuery query = tdm_findings_query_all (input->trace, &self->units);

  query.devices = input->devices;
  if (baseline != NULL)
    {
      query.baseline = baseline->trace;
      query.baseline_devices = baseline->devices;
    }
  return query;
}

static bool
read_suppressions (TdmCli *self, GArray *suppressions, char *const *paths)
{
  for (size_t i = 0; paths != NULL && paths[i] != NULL; i++)
    if (!tdm_suppressions_read (suppressions, paths[i], &self->error))
      {
        g_autofree char *shown = g_filename_display_name (paths[i]);

        g_prefix_error (&self->error, _ ("Cannot open “%s”: "), shown);
        return false;
      }
  return true;
}

TdmFindings *
tdm_cli_find (TdmCli *self, TdmFindingsQuery query, char *const *paths)
{
  g_autoptr (GArray) suppressions = tdm_suppressions_new ();

  if (!read_suppressions (self, suppressions, paths))
    return NULL;
  query.suppressions = suppressions;

  TdmFindings *findings = tdm_findings_new (&query, NULL);

  if (findings->n_accepted > 0)
    tdm_cli_message (ngettext ("%u finding is accepted by a suppression",
                               "%u findings are accepted by suppressions", findings->n_accepted),
                     findings->n_accepted);
  for (guint i = 0; i < suppressions->len; i++)
    {
      const TdmSuppression *suppression = &g_array_index (suppressions, TdmSuppression, i);

      if (suppression->n_matches == 0 && query.kinds & tdm_finding_kind_get_bit (suppression->kind))
        tdm_cli_message (_ ("Line %u of “%s” matches no finding"), suppression->line, suppression->file);
    }
  return findings;
}

bool
tdm_cli_apply_gate (TdmCli *self, const TdmGate *gate)
{
  g_autofree char *reason = NULL;
  TdmGateResult result = tdm_gate_decide (gate, &reason);

  if (result == TDM_GATE_UNJUDGED)
    /* Translators: why */
    return tdm_cli_refuse (self, _ ("Nothing was checked. %s"), reason);

  g_auto (GStrv) doubts = tdm_gate_list_doubts (gate);

  for (size_t i = 0; doubts[i] != NULL; i++)
    tdm_cli_message (_ ("Warning: %s"), doubts[i]);
  if (reason != NULL)
    tdm_cli_message ("%s", reason);
  self->found = result == TDM_GATE_FAILED;
  return true;
}

void
tdm_cli_print_wrapped (const char *text, const char *indent, FILE *out)
{
  g_autofree char *printable = tdm_text_printable (text);
  g_auto (GStrv) words = g_strsplit (printable, " ", -1);
  size_t width = 0;

  for (size_t i = 0; words[i] != NULL; i++)
    {
      if (width > 0 && width + tdm_text_width (words[i]) >= LINE_COLUMNS)
        {
          fputc ('\n', out);
          width = 0;
        }
      fprintf (out, "%s%s", width == 0 ? indent : " ", words[i]);
      width += 1 + tdm_text_width (words[i]);
    }
  if (width > 0)
    fputc ('\n', out);
}

static void
print_account (const TdmAccount *account, const char *sentence, const TdmUnits *units, FILE *out)
{
  g_autoptr (TdmTable) parts = tdm_account_table_new (account);

  tdm_cli_print_wrapped (sentence, "", out);
  if (parts->n_rows > 0)
    {
      fputc ('\n', out);
      tdm_excerpt_write_text (&(TdmExcerpt){ .table = parts, .columns = TDM_ALL_COLUMNS }, units, out);
    }
  fputc ('\n', out);
}

void
tdm_cli_print_summary (const TdmSummary *summary, FILE *out)
{
  g_autofree char *peak = tdm_summary_describe_peak (summary);
  g_autofree char *gain = tdm_summary_describe_gain (summary);
  g_autofree char *checks = tdm_findings_describe_checks (summary->findings);

  print_account (&summary->peak, peak, &summary->findings->units, out);
  if (gain != NULL)
    print_account (&summary->gained, gain, &summary->findings->units, out);
  tdm_cli_print_wrapped (checks, "", out);
}

void
tdm_cli_print_finding (const TdmFindings *findings, uint32_t place, FILE *out)
{
  const TdmFinding *finding = tdm_findings_get (findings, place);
  g_autofree char *title = tdm_text_printable (finding->title);
  g_autoptr (GArray) followers = tdm_findings_list_followers (findings, place);

  fprintf (out, "%s [%s]", _ (tdm_finding_severity_words[finding->severity].title), finding->kind->word.key);
  if (finding->change != TDM_FINDING_NOT_COMPARED)
    fprintf (out, " (%s)", _ (tdm_finding_change_words[finding->change].title));
  fprintf (out, ": %s\n", title);
  if (finding->change != TDM_FINDING_FIXED)
    tdm_cli_print_wrapped (finding->detail->str, INDENT, out);
  for (guint i = 0; i < MIN (followers->len, MOST_FOLLOWERS); i++)
    {
      g_autofree char *follower =
          tdm_text_printable (tdm_findings_get (findings, g_array_index (followers, uint32_t, i))->title);

      fputs (INDENT, out);
      fprintf (out, _ ("With it: %s."), follower);
      fputc ('\n', out);
    }
  if (followers->len > MOST_FOLLOWERS)
    fprintf (out, INDENT "%s\n", _ ("--json and --csv list the rest."));
}
