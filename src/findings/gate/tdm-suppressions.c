/* SPDX-License-Identifier: MIT */

#include "gate/tdm-suppressions.h"

#include "calls/tdm-sites.h"
#include "tdm-error.h"

#include <glib/gi18n.h>

#define MAX_FILE_BYTES (1u << 20)

/* A pattern in any kind of quotation marks, or a bare one, and then perhaps a comment. “mesh #12” and
 * “mesh #*” are names, so a comment does not start like those. */
#define PATTERN_AND_COMMENT "^(?|[\"'“„‘`](.*?)[\"'”“’`]|(.*?))(?:\\s+(?:#(?![0-9*?])|// ).*)?$"

static void
suppression_clear (void *data)
{
  TdmSuppression *self = data;

  g_free (self->pattern);
  g_free (self->file);
}

GArray *
tdm_suppressions_new (void)
{
  GArray *self = g_array_new (FALSE, FALSE, sizeof (TdmSuppression));

  g_array_set_clear_func (self, suppression_clear);
  return self;
}

static char *
read_pattern (const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (PATTERN_AND_COMMENT, G_REGEX_DOTALL, 0, NULL);
  g_autofree char *pattern = g_regex_replace (regex, text, -1, 0, "\\1", 0, NULL);

  return tdm_text_fold (pattern != NULL ? pattern : text);
}

static bool
parse_line (GArray *self, char *text, const char *path, uint32_t line, GError **error)
{
  char *colon = strchr (text, ':');

  if (colon == NULL || *g_strstrip (colon + 1) == '\0')
    return tdm_fail (error, TDM_ERROR_INVALID,
                     _ ("Line %u must be a kind, a colon and a pattern, as in “leak: cache*”"), line);
  *colon = '\0';

  TdmSuppression suppression = { .kind = tdm_finding_kind_parse (text, error), .line = line };

  if (suppression.kind == NULL)
    {
      g_prefix_error (error, _ ("Line %u: "), line);
      return false;
    }
  suppression.pattern = read_pattern (colon + 1);
  suppression.file = g_filename_display_name (path);
  g_array_append_val (self, suppression);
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

bool
tdm_suppressions_read (GArray *self, const char *path, GError **error)
{
  g_autofree char *text = read_text (path, error);

  if (text == NULL)
    return false;

  g_auto (GStrv) lines = g_regex_split_simple (
      "\r\n|\r|\n", g_str_has_prefix (text, "\uFEFF") ? text + strlen ("\uFEFF") : text, 0, 0);

  for (uint32_t i = 0; lines[i] != NULL; i++)
    if (*g_strstrip (lines[i]) != '\0' && *lines[i] != '#'
        && !parse_line (self, lines[i], path, i + 1, error))
      return false;
  return true;
}

static bool
matches (const TdmSuppression *self, const TdmFinding *finding)
{
  if (self->kind != finding->kind)
    return false;

  /* The empty text lets “*” accept a finding that has none of the others. */
  const char *const texts[] = { "",
                                finding->name,
                                finding->call_site,
                                finding->object,
                                tdm_stack_get_site_function (&finding->trace->stacks, finding->stack, false),
                                finding->usage != NULL ? finding->usage->key : NULL,
                                finding->heap != NULL ? finding->heap->key : NULL };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *folded = texts[i] != NULL ? tdm_text_fold (texts[i]) : NULL;

      if (folded != NULL && *self->pattern != '\0' && g_pattern_match_simple (self->pattern, folded))
        return true;
    }
  return false;
}

bool
tdm_suppressions_accept (GArray *self, const TdmFinding *finding)
{
  bool is_accepted = false;

  for (guint i = 0; i < self->len; i++)
    {
      TdmSuppression *suppression = &g_array_index (self, TdmSuppression, i);

      if (matches (suppression, finding))
        {
          suppression->n_matches++;
          is_accepted = true;
        }
    }
  return is_accepted;
}
