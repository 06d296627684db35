/* SPDX-License-Identifier: MIT */

#include "tdm-cli-findings.h"

#include "tdm-suppressions.h"

#define LINE_COLUMNS 96
#define INDENT "  "

bool
tdm_cli_suppress (TdmCli *self, TdmFindings *findings, TdmFindingKinds kinds, const char *path)
{
  if (path == NULL)
    return true;

  g_autoptr (GArray) suppressions = tdm_suppressions_read (path, &self->error);
  g_autofree char *shown = g_filename_display_name (path);
  guint n_accepted = findings->items->len;

  if (suppressions == NULL)
    {
      g_prefix_error (&self->error, _ ("Cannot open “%s”: "), shown);
      return false;
    }
  tdm_suppressions_apply (suppressions, findings);
  n_accepted -= findings->items->len;
  if (n_accepted > 0)
    tdm_cli_message (
        ngettext ("%u finding is accepted by “%s”", "%u findings are accepted by “%s”", n_accepted),
        n_accepted, shown);
  for (guint i = 0; i < suppressions->len; i++)
    {
      const TdmSuppression *suppression = &g_array_index (suppressions, TdmSuppression, i);

      if (suppression->n_matches == 0 && suppression->kinds & kinds)
        tdm_cli_message (_ ("Line %u of “%s” matches no finding"), suppression->line, shown);
    }
  return true;
}

void
tdm_cli_print_finding (const TdmFinding *finding, FILE *out)
{
  g_autofree char *title = tdm_text_printable (finding->title);
  g_autofree char *detail = tdm_text_printable (finding->detail->str);
  g_auto (GStrv) words = g_strsplit (detail, " ", -1);
  size_t width = LINE_COLUMNS;

  fprintf (out, "%s [%s]: %s", _ (tdm_finding_severity_words[finding->severity].title),
           tdm_finding_words[finding->kind].key, title);
  for (size_t i = 0; words[i] != NULL; i++)
    {
      bool wraps = width + tdm_text_width (words[i]) >= LINE_COLUMNS;

      width = (wraps ? 0 : width + 1) + tdm_text_width (words[i]);
      fprintf (out, "%s%s", wraps ? "\n" INDENT : " ", words[i]);
    }
  fputc ('\n', out);
}
