/* SPDX-License-Identifier: MIT */

#include "tdm-facts.h"

#include <glib/gi18n.h>

TdmFacts *
tdm_facts_new (void)
{
  static const TdmWord no_section = { .key = NULL, .title = NULL };
  TdmFacts *self = g_new0 (TdmFacts, 1);

  self->items = g_array_new (FALSE, FALSE, sizeof (TdmFact));
  self->texts = g_string_chunk_new (256);
  self->section = &no_section;
  return self;
}

void
tdm_facts_free (TdmFacts *self)
{
  g_array_unref (self->items);
  g_string_chunk_free (self->texts);
  g_free (self);
}

void
tdm_facts_begin_section (TdmFacts *self, const TdmWord *section)
{
  self->section = section;
}

void
tdm_facts_add_word (TdmFacts *self, const TdmWord *word, TdmCell value)
{
  TdmFact fact = {
    .section = self->section,
    .key = word->key,
    .title = word->title,
    .value = value,
    .explanation = word->explanation,
    .noun = word->noun,
    .needs = word->needs,
  };

  if (value.kind == TDM_CELL_TEXT)
    fact.value.text = g_string_chunk_insert (self->texts, value.text);
  g_array_append_val (self->items, fact);
}

void
tdm_facts_add (TdmFacts *self, const char *key, const char *title, TdmCell value)
{
  tdm_facts_add_word (self, &(TdmWord){ .key = key, .title = title }, value);
}

void
tdm_facts_add_printf (TdmFacts *self, const char *key, const char *title, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  tdm_facts_add (self, key, title, tdm_cell_text (text));
}

bool
tdm_fact_applies (const TdmFact *fact, const TdmProfile *profile)
{
  return fact->title != NULL && fact->value.kind != TDM_CELL_NULL
         && tdm_profile_has (profile, fact->needs | fact->section->needs);
}

const char *
tdm_fact_get_title (const TdmFact *fact, const TdmProfile *profile)
{
  return tdm_profile_get_noun (profile, fact->noun, _ (fact->title));
}

void
tdm_facts_write_text (const TdmFacts *self, const TdmUnits *units, FILE *out)
{
  const TdmFact *facts = (const TdmFact *) self->items->data;
  const TdmWord *section = NULL;
  size_t width = 0;

  for (guint i = 0; i < self->items->len; i++)
    if (tdm_fact_applies (&facts[i], &units->profile))
      width = MAX (width, tdm_text_width (tdm_fact_get_title (&facts[i], &units->profile)));

  for (guint i = 0; i < self->items->len; i++)
    {
      if (!tdm_fact_applies (&facts[i], &units->profile))
        continue;
      if (facts[i].section != section && facts[i].section->title != NULL)
        fprintf (out, "%s%s\n", section != NULL ? "\n" : "",
                 tdm_word_get_title (facts[i].section, &units->profile));
      section = facts[i].section;

      const char *title = tdm_fact_get_title (&facts[i], &units->profile);
      g_autofree char *value = tdm_cell_to_string (facts[i].value, units);
      /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every fact has a section */
      fprintf (out, "%s%s%*s  %s\n", section->title != NULL ? "  " : "", title,
               (int) (width - tdm_text_width (title)), "", value);
    }
}

void
tdm_facts_write_json (const TdmFacts *self, TdmJson *json)
{
  const char *open = NULL;

  for (guint i = 0; i < self->items->len; i++)
    {
      const TdmFact *fact = &g_array_index (self->items, TdmFact, i);

      if (fact->section->key != open)
        {
          if (open != NULL)
            tdm_json_end_object (json);
          open = fact->section->key;
          if (open != NULL)
            tdm_json_begin_object (json, open);
        }
      if (fact->key != NULL)
        tdm_cell_write_json (fact->value, json, fact->key);
    }
  if (open != NULL)
    tdm_json_end_object (json);
}

void
tdm_facts_write_csv (const TdmFacts *self, FILE *out)
{
  g_autoptr (GString) text = g_string_new ("key,value\n");

  for (guint i = 0; i < self->items->len; i++)
    {
      const TdmFact *fact = &g_array_index (self->items, TdmFact, i);

      if (fact->key == NULL)
        continue;
      if (fact->section->key != NULL)
        g_string_append_printf (text, "%s.", fact->section->key);
      g_string_append_printf (text, "%s,", fact->key);
      tdm_cell_append_csv (fact->value, text);
      g_string_append_c (text, '\n');
    }
  fputs (text->str, out);
}
