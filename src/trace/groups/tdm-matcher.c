/* SPDX-License-Identifier: MIT */

#include "groups/tdm-matcher.h"

typedef enum
{
  NAMES,
  DESCRIPTIONS,
  STACKS,
  STACK_TEXTS,
  N_MEMOS
} Memo;

enum
{
  UNKNOWN,
  NO,
  YES
};

struct _TdmMatcher
{
  const TdmTrace *trace;
  char *folded;
  GString *text;
  uint8_t *answers[N_MEMOS];
};

TdmMatcher *
tdm_matcher_new (const TdmTrace *trace, const char *text)
{
  const size_t lengths[N_MEMOS] = { [NAMES] = trace->strings.offsets.length,
                                    [DESCRIPTIONS] = trace->descriptions.length,
                                    [STACKS] = trace->stacks.stacks.length,
                                    [STACK_TEXTS] = trace->stacks.strings.offsets.length };
  TdmMatcher *self = g_new (TdmMatcher, 1);

  *self = (TdmMatcher){ .trace = trace,
                        .folded = g_strstrip (g_utf8_casefold (text, -1)),
                        .text = g_string_new (NULL) };
  for (Memo memo = 0; memo < N_MEMOS; memo++)
    self->answers[memo] = g_new0 (uint8_t, lengths[memo] + 1);
  return self;
}

void
tdm_matcher_free (TdmMatcher *self)
{
  for (Memo memo = 0; memo < N_MEMOS; memo++)
    g_free (self->answers[memo]);
  g_string_free (self->text, TRUE);
  g_free (self->folded);
  g_free (self);
}

static bool
contains (const TdmMatcher *self, const char *text)
{
  return text != NULL && tdm_text_contains (text, self->folded);
}

static bool
recall (TdmMatcher *self, Memo memo, uint32_t number, bool (*find_out) (TdmMatcher *self, uint32_t number))
{
  if (number != TDM_NONE && self->answers[memo][number] == UNKNOWN)
    self->answers[memo][number] = find_out (self, number) ? YES : NO;
  return number != TDM_NONE && self->answers[memo][number] == YES;
}

static bool
is_in_name (TdmMatcher *self, uint32_t name)
{
  return contains (self, tdm_strings_get (&self->trace->strings, name))
         || (strchr (self->folded, '*') != NULL
             && contains (self, tdm_families_get (tdm_trace_get_families (self->trace), name)->text));
}

static bool
is_in_description (TdmMatcher *self, uint32_t number)
{
  const TdmDescription *description = &self->trace->descriptions.items[number];

  return tdm_word_matches (&tdm_usage_words[description->usage], self->folded)
         || contains (self, description->format_name) || contains (self, description->object)
         || contains (self, tdm_description_get_flags (description, self->text).text);
}

static bool
is_in_stack_text (TdmMatcher *self, uint32_t text)
{
  return contains (self, tdm_stacks_get_text (&self->trace->stacks, text));
}

static bool
is_in_stack (TdmMatcher *self, uint32_t stack)
{
  TdmStackEntry entries[TDM_MAX_STACK_ENTRIES];

  for (size_t i = tdm_stack_list (&self->trace->stacks, stack, entries); i-- > 0;)
    {
      TdmLocation location = tdm_stack_entry_get_location (&self->trace->stacks, entries[i]);

      if (recall (self, STACK_TEXTS, location.function, is_in_stack_text)
          || recall (self, STACK_TEXTS, location.file, is_in_stack_text))
        return true;
    }
  return contains (self, tdm_stacks_name_site (&self->trace->stacks, stack));
}

bool
tdm_matcher_has_stack (TdmMatcher *self, uint32_t stack)
{
  return recall (self, STACKS, stack, is_in_stack);
}

bool
tdm_matcher_has_member (TdmMatcher *self, TdmMember member)
{
  return recall (self, NAMES, member.name, is_in_name)
         || recall (self, DESCRIPTIONS, self->trace->resources[member.id].description, is_in_description)
         || tdm_matcher_has_stack (self, tdm_stacks_get_of_resource (&self->trace->stacks, member.id));
}

TdmMatcher *
tdm_scratch_get_matcher (TdmScratch *scratch, const TdmTrace *trace, const char *folded)
{
  if (scratch->cache != NULL && ((TdmMatcher *) scratch->cache)->trace != trace)
    g_clear_pointer (&scratch->cache, scratch->free_cache);
  if (scratch->cache == NULL)
    scratch->cache = tdm_matcher_new (trace, folded);
  scratch->free_cache = (GDestroyNotify) tdm_matcher_free;
  return scratch->cache;
}
