/* SPDX-License-Identifier: MIT */

#include "calls/tdm-site-rules.h"

typedef enum
{
  UNDECIDED,
  WRAPPER,
  SKIPPED, /* by the user, so it is still a site where there is no other */
  OWN,
} Standing;

typedef struct
{
  TdmStacks *stacks;
  TdmSiteRules rules;
  uint8_t *standings; /* Standing, by frame */
  GString *text;
} Finder;

static Standing
get_standing (Finder *self, TdmStackEntry entry)
{
  if (self->standings[entry.frame] != UNDECIDED)
    return self->standings[entry.frame];

  TdmLocation location = tdm_stack_entry_get_location (self->stacks, entry);
  const char *function = tdm_stacks_get_text (self->stacks, location.function);
  const char *file = tdm_stacks_get_text (self->stacks, location.file);
  Standing standing = OWN;

  if (self->stacks->frames.items[entry.frame].is_wrapper)
    standing = WRAPPER;
  else if (tdm_site_is_listed (self->rules.skip, function, file))
    standing = SKIPPED;
  if (tdm_site_is_listed (self->rules.keep, function, file))
    standing = OWN;
  self->standings[entry.frame] = standing;
  return standing;
}

/* Leaves the site's text in @self. An operator has no file. */
static uint32_t
name_site (Finder *self, TdmStackEntry entry)
{
  TdmLocation location = tdm_stack_entry_get_location (self->stacks, entry);

  if (location.file == TDM_NONE)
    g_string_assign (self->text, tdm_stacks_get_text (self->stacks, location.function));
  else
    g_string_printf (self->text, "%s:%u", tdm_stacks_get_text (self->stacks, location.file), location.line);
  return tdm_strings_intern (&self->stacks->sites, self->text->str, self->text->len);
}

/* The place of the call site among @entries, or @length. */
static size_t
choose_site (Finder *self, const TdmStackEntry *entries, size_t length)
{
  size_t skipped = length;

  for (size_t i = 0; i < length; i++)
    if (get_standing (self, entries[i]) == OWN)
      return i;
    else if (get_standing (self, entries[i]) == SKIPPED)
      skipped = i;
  return skipped;
}

static bool
find_sites (Finder *self, uint32_t number)
{
  TdmStack *stack = &self->stacks->stacks.items[number];
  TdmStackEntry entries[TDM_MAX_STACK_ENTRIES];
  size_t length = tdm_stack_list_own (self->stacks, number, entries, G_N_ELEMENTS (entries));
  size_t site = choose_site (self, entries, length);

  stack->site = stack->script_site = TDM_NONE;
  stack->site_key = 0;
  if (site == length)
    {
      tdm_stack_list (self->stacks, number, entries);
      stack->site_entry = entries[0];
      return true;
    }
  stack->site_entry = entries[site];
  stack->site = name_site (self, entries[site]);
  stack->site_key = tdm_hash_bytes (self->text->str, self->text->len);

  size_t script = site;

  while (script < length
         && (self->stacks->frames.items[entries[script].frame].is_library
             || get_standing (self, entries[script]) != OWN))
    script++;
  if (script == site || script == length)
    return stack->site != TDM_NONE;
  stack->script_site = name_site (self, entries[script]);
  return stack->site != TDM_NONE && stack->script_site != TDM_NONE;
}

/* The sites' texts follow the names that the trace has. Those are sealed, so none is taken for a site. */
static bool
name_resources (TdmTrace *trace)
{
  const TdmStrings *sites = &trace->stacks.sites;

  trace->n_own_names = (uint32_t) trace->strings.offsets.length;
  for (uint32_t site = 0; site < sites->offsets.length; site++)
    if (tdm_strings_intern (&trace->strings, tdm_strings_get (sites, site),
                            tdm_strings_get_size (sites, site) - 1)
        == TDM_NONE)
      return false;
  tdm_strings_seal (&trace->strings);
  for (uint32_t id = 0; id < trace->n_resources; id++)
    {
      uint32_t site = tdm_stacks_get_site (&trace->stacks, tdm_stacks_get_of_resource (&trace->stacks, id));

      if (trace->resources[id].name >= trace->n_own_names)
        trace->resources[id].name = site != TDM_NONE ? trace->n_own_names + site : TDM_NONE;
    }
  return true;
}

bool
tdm_trace_find_script_sites (TdmTrace *trace, TdmSiteRules rules)
{
  g_autofree uint8_t *standings = tdm_try_new (uint8_t, trace->stacks.frames.length);
  g_autoptr (GString) text = g_string_new (NULL);
  Finder self = { .stacks = &trace->stacks, .rules = rules, .standings = standings, .text = text };

  if (standings == NULL)
    return false;
  for (uint32_t stack = 0; stack < trace->stacks.stacks.length; stack++)
    if (!find_sites (&self, stack))
      return false;
  tdm_strings_seal (&trace->stacks.sites);
  return name_resources (trace);
}
