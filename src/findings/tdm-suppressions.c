/* SPDX-License-Identifier: MIT */

#include "tdm-suppressions.h"

#include "calls/tdm-sites.h"
#include "tdm-error.h"

#include <glib/gi18n.h>

#define MAX_FILE_BYTES (1u << 20)

static void
suppression_clear (void *data)
{
  g_free (((TdmSuppression *) data)->pattern);
}

static bool
parse_line (char *text, unsigned line, GArray *suppressions, GError **error)
{
  char *colon = strchr (text, ':');

  if (colon == NULL || *g_strstrip (colon + 1) == '\0')
    return tdm_fail (error, TDM_ERROR_INVALID,
                     _ ("Line %u must be a kind, a colon and a pattern, as in “leak: cache*”"), line);
  *colon = '\0';

  g_autofree char *key = tdm_text_fold (text);
  g_autofree char *choices = tdm_words_list (TDM_WORDS (tdm_finding_words));
  int kind = tdm_words_find (TDM_WORDS (tdm_finding_words), key);

  if (kind < 0)
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("Line %u: “%s” is not one of: %s"), line, text, choices);
  g_array_append_vals (suppressions, &(TdmSuppression){ 1u << kind, g_strdup (colon + 1), line }, 1);
  return true;
}

static char *
read_text (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *text = g_malloc0 (MAX_FILE_BYTES + 1);
  size_t size = 0;

  if (stream == NULL
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), text, MAX_FILE_BYTES, &size, NULL, error))
    return NULL;
  if (size == MAX_FILE_BYTES)
    tdm_fail (error, TDM_ERROR_INVALID, _ ("It is larger than 1 MiB"));
  else if (!g_utf8_validate_len (text, size, NULL))
    tdm_fail (error, TDM_ERROR_INVALID, _ ("It is not UTF-8 text; save it as that"));
  else
    return g_steal_pointer (&text);
  return NULL;
}

GArray *
tdm_suppressions_read (const char *path, GError **error)
{
  g_autoptr (GArray) suppressions = g_array_new (FALSE, FALSE, sizeof (TdmSuppression));
  g_autofree char *text = read_text (path, error);

  if (text == NULL)
    return NULL;

  g_auto (GStrv) lines = g_regex_split_simple (
      "\r\n|\r|\n", g_str_has_prefix (text, "\uFEFF") ? text + strlen ("\uFEFF") : text, 0, 0);

  g_array_set_clear_func (suppressions, suppression_clear);
  for (unsigned i = 0; lines[i] != NULL; i++)
    if (*g_strstrip (lines[i]) != '\0' && *lines[i] != '#'
        && !parse_line (lines[i], i + 1, suppressions, error))
      return NULL;
  return g_steal_pointer (&suppressions);
}

static bool
matches (const TdmSuppression *self, const TdmFinding *finding, const TdmTrace *trace)
{

  const char *const texts[] = { "",
                                finding->name,
                                finding->call_site,
                                finding->object,
                                finding->stack != TDM_NONE
                                    ? tdm_stack_get_site_function (&trace->stacks, finding->stack, false)
                                    : NULL,
                                finding->usage != NULL ? finding->usage->key : NULL,
                                finding->heap != NULL ? finding->heap->key : NULL };

  for (size_t i = 0; i < G_N_ELEMENTS (texts) && self->kinds >> finding->kind & 1; i++)
    if (texts[i] != NULL && g_pattern_match_simple (self->pattern, texts[i]))
      return true;
  return false;
}

void
tdm_suppressions_apply (GArray *suppressions, TdmFindings *findings)
{
  for (guint i = findings->items->len; i-- > 0;)
    {
      bool is_accepted = false;

      for (guint j = 0; j < suppressions->len; j++)
        {
          TdmSuppression *suppression = &g_array_index (suppressions, TdmSuppression, j);
          bool is_match = matches (suppression, tdm_findings_get (findings, i), findings->trace);

          suppression->n_matches += is_match;
          is_accepted |= is_match;
        }
      if (is_accepted)
        g_ptr_array_remove_index (findings->items, i);
    }
}
