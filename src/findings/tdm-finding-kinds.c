/* SPDX-License-Identifier: MIT */

#include "tdm-finding-kinds.h"

#include <glib/gi18n.h>

#include "tdm-error.h"

#define POINT_TO_KIND(name) &tdm_kind_##name,

const TdmFindingKind *const tdm_finding_kinds[TDM_N_FINDING_KINDS] = { TDM_FINDING_KINDS (POINT_TO_KIND) };

const TdmWord tdm_finding_severity_words[TDM_N_FINDING_SEVERITIES] = {
  [TDM_FINDING_ERROR] = { .key = "error", .title = N_ ("Error") },
  [TDM_FINDING_WARNING] = { .key = "warning", .title = N_ ("Warning") },
  [TDM_FINDING_ADVICE] = { .key = "advice", .title = N_ ("Advice") },
  [TDM_FINDING_NOTE] = { .key = "note", .title = N_ ("Note") },
};

uint32_t
tdm_finding_kind_get_number (const TdmFindingKind *kind)
{
  uint32_t number = 0;

  while (tdm_finding_kinds[number] != kind)
    number++;
  return number;
}

const TdmFindingKind *
tdm_finding_kind_parse (const char *text, GError **error)
{
  g_autofree char *key = tdm_text_fold (text);
  TdmWord words[TDM_N_FINDING_KINDS];

  for (size_t i = 0; i < TDM_N_FINDING_KINDS; i++)
    words[i] = tdm_finding_kinds[i]->word;

  int number = tdm_words_find (TDM_WORDS (words), g_strdelimit (key, "- ", '_'));

  if (number >= 0)
    return tdm_finding_kinds[number];

  g_autofree char *choices = tdm_words_list (TDM_WORDS (words));

  tdm_fail (error, TDM_ERROR_INVALID, _ ("“%s” is not one of: %s"), text, choices);
  return NULL;
}
