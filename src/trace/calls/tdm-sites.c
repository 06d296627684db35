/* SPDX-License-Identifier: MIT */

#include "calls/tdm-site-rules.h"

/* How many of a stack's functions can be wrappers. */
#define MAX_WRAPPERS 12
#define MANY_CALLERS 3
/* A name that says no more than the Vulkan call does. */
#define PLAIN_NAME                                                                                           \
  "(^|::|_)(make|create|alloc|allocate|new)_?(vk|gpu|device)?_?(buffer|image|texture|memory|view|fence|semaphore|sampler|pipeline)?(_?(impl|internal))?($|[(<])"

/* The least and the greatest of some keys, which is enough to tell whether two such sets differ. */
typedef struct
{
  uint64_t low;
  uint64_t high;
} KeyRange;

/* What a stack, or a line that calls a function, makes. */
typedef struct
{
  KeyRange families;
  KeyRange shapes; /* these differ by size too */
  bool has_nameless;
} Products;

typedef enum
{
  UNDECIDED,
  WRAPPER,
  SITE
} Role;

typedef struct
{
  TdmStackEntry entry;
  uint32_t n_lines; /* its own, on the way to making something */
  uint32_t n_callers;
  uint32_t caller;   /* the function of one of them */
  Products products; /* of the same one */
  bool families_differ;
  bool shapes_differ;
  bool is_innermost;
  Role role;
} Function;

typedef struct
{
  uint32_t function;
  uint32_t caller;
  Products products;
} Call;

typedef struct
{
  const TdmStacks *stacks;
  TdmSiteRules rules;
  GRegex *plain_name;
  TdmKeySet function_keys;
  TdmKeySet line_keys;
  TdmKeySet call_keys;
  TDM_VECTOR_OF (Function) functions;
  TDM_VECTOR_OF (Call) calls;
} CallGraph;

static void
widen (KeyRange *self, KeyRange other)
{
  if (self->high == 0)
    *self = other;
  else if (other.high != 0)
    *self = (KeyRange){ .low = MIN (self->low, other.low), .high = MAX (self->high, other.high) };
}

static void
add_products (Products *self, Products other)
{
  widen (&self->families, other.families);
  widen (&self->shapes, other.shapes);
  self->has_nameless |= other.has_nameless;
}

static void
note_made (Products *products_by_stack, uint32_t stack, uint64_t family, uint64_t shape, bool is_nameless)
{
  /* A range whose high end is 0 is empty, so no key may be 0. */
  Products made = { .families = { .low = family | 1, .high = family | 1 },
                    .shapes = { .low = shape | 1, .high = shape | 1 },
                    .has_nameless = is_nameless };

  if (stack != TDM_NONE)
    add_products (&products_by_stack[stack], made);
}

static void
find_products (const TdmTrace *trace, const TdmFamilies *families, Products *products_by_stack)
{
  for (uint32_t id = 0; id < tdm_trace_count_ids (trace); id++)
    {
      const TdmResource *resource = &trace->resources[id];
      bool is_named = resource->name != TDM_NONE;
      uint64_t family = is_named ? tdm_families_get (families, resource->name)->key
                                 : tdm_description_get_kind_key (tdm_trace_get_description (trace, id));
      uint64_t size = resource->binding != TDM_NONE ? trace->bindings[resource->binding].size : 0;

      if (!tdm_usage_is_heap (resource->usage))
        note_made (products_by_stack, tdm_stacks_get_of_resource (&trace->stacks, id), family,
                   is_named ? family : tdm_key_join (family + resource->description, size), !is_named);
    }
  for (uint32_t id = 0; id < trace->n_allocations; id++)
    note_made (products_by_stack, tdm_stacks_get_of_allocation (&trace->stacks, id), 0,
               trace->allocations[id].range.size << 1, true);
}

/* Without symbols, a return address stands for its function and its line. */
static uint64_t
get_key (const TdmStacks *stacks, TdmStackEntry entry, bool of_line)
{
  TdmLocation location = tdm_stack_entry_get_location (stacks, entry);

  if (location.function == TDM_NONE || (of_line && location.line == 0))
    return ~(uint64_t) entry.frame;
  return tdm_key_join ((uint64_t) location.function << 32 | location.file, of_line ? location.line : 0);
}

/* Returns the function's number, or TDM_NONE when out of memory. */
static uint32_t
add_line (CallGraph *self, TdmStackEntry entry)
{
  size_t n_lines = self->line_keys.keys.length;
  uint32_t number = tdm_key_set_try_add (&self->function_keys, get_key (self->stacks, entry, false));
  uint32_t line = tdm_key_set_try_add (&self->line_keys, get_key (self->stacks, entry, true));

  if (number == TDM_NONE || line == TDM_NONE
      || !tdm_vector_reserve (&self->functions.vector, 1, sizeof (Function)))
    return TDM_NONE;
  if (number == self->functions.length)
    self->functions.items[self->functions.length++] = (Function){ .entry = entry };
  if (line == n_lines)
    self->functions.items[number].n_lines++;
  return number;
}

/* Notes that the line at @entry, in @caller, makes those @products by calling @function. */
static bool
add_call (CallGraph *self, TdmStackEntry entry, uint32_t caller, uint32_t function, Products products)
{
  uint32_t call =
      tdm_key_set_try_add (&self->call_keys, tdm_key_join (get_key (self->stacks, entry, true), function));

  if (call == TDM_NONE || !tdm_vector_reserve (&self->calls.vector, 1, sizeof (Call)))
    return false;
  if (call == self->calls.length)
    self->calls.items[self->calls.length++] = (Call){ .function = function, .caller = caller };
  add_products (&self->calls.items[call].products, products);
  return true;
}

static bool
add_stack (CallGraph *self, uint32_t stack, Products products)
{
  TdmStackEntry entries[MAX_WRAPPERS + 1];
  size_t length = tdm_stack_list_own (self->stacks, stack, entries, G_N_ELEMENTS (entries));
  uint32_t inner = TDM_NONE;

  for (size_t i = 0; i < length; i++)
    {
      uint32_t function = add_line (self, entries[i]);

      if (function == TDM_NONE)
        return false;
      if (inner == TDM_NONE)
        self->functions.items[function].is_innermost = true;
      else if (function != inner && !add_call (self, entries[i], function, inner, products))
        return false;
      inner = function;
    }
  return true;
}

static void
compare_callers (CallGraph *self)
{
  for (size_t i = 0; i < self->calls.length; i++)
    {
      const Call *call = &self->calls.items[i];
      Function *function = &self->functions.items[call->function];

      if (function->n_callers++ == 0)
        {
          function->caller = call->caller;
          function->products = call->products;
        }
      function->families_differ |=
          memcmp (&function->products.families, &call->products.families, sizeof (KeyRange)) != 0;
      function->shapes_differ |=
          memcmp (&function->products.shapes, &call->products.shapes, sizeof (KeyRange)) != 0;
    }
}

static bool
matches_path (const char *pattern, const char *path)
{
  g_auto (GStrv) parts = g_strsplit_set (path, "/\\", -1);

  for (size_t i = 0; parts[i] != NULL; i++)
    if (g_str_equal (pattern, parts[i])
        || (parts[i + 1] == NULL && g_pattern_match_simple (pattern, parts[i])))
      return true;
  return g_pattern_match_simple (pattern, path);
}

bool
tdm_site_is_listed (const char *const *patterns, const char *function, const char *file)
{
  for (; patterns != NULL && *patterns != NULL; patterns++)
    if (g_pattern_match_simple (*patterns, function) || (file != NULL && matches_path (*patterns, file)))
      return true;
  return false;
}

/* A wrapper leaves it to its callers to say what is made. One with more lines than callers does work of its
 * own. */
static bool
serves_callers (const Function *function)
{
  if (function->n_callers < MAX (function->n_lines, 2))
    return false;
  return function->families_differ || (function->is_innermost && function->shapes_differ)
         || (function->n_callers >= MANY_CALLERS && function->products.has_nameless);
}

static bool
is_wrapper (CallGraph *self, uint32_t number, size_t reach)
{
  Function *function = &self->functions.items[number];

  if (function->role != UNDECIDED || reach == 0)
    return function->role == WRAPPER;

  g_autoptr (GString) name = g_string_new (NULL);
  const char *file =
      tdm_stacks_get_text (self->stacks, tdm_stack_entry_get_location (self->stacks, function->entry).file);

  tdm_stack_entry_append (self->stacks, function->entry, TDM_STACK_FUNCTION, name);
  function->role = SITE;
  if (tdm_site_is_listed (self->rules.keep, name->str, file))
    return false;

  bool is_found = function->n_callers > 0
                  && (serves_callers (function) || g_regex_match (self->plain_name, name->str, 0, NULL)
                      || (function->n_callers == 1 && function->n_lines == 1
                          && is_wrapper (self, function->caller, reach - 1)));

  function->role = is_found || tdm_site_is_listed (self->rules.skip, name->str, file) ? WRAPPER : SITE;
  return function->role == WRAPPER;
}

static TdmStackEntry
choose_site (CallGraph *self, uint32_t stack)
{
  TdmStackEntry entries[TDM_MAX_STACK_ENTRIES];
  size_t length = tdm_stack_list_own (self->stacks, stack, entries, MAX_WRAPPERS + 1);
  size_t site = 0;

  if (length == 0)
    tdm_stack_list (self->stacks, stack, entries);
  while (site + 1 < length
         && is_wrapper (self,
                        tdm_key_set_find (&self->function_keys, get_key (self->stacks, entries[site], false)),
                        MAX_WRAPPERS))
    site++;
  return entries[site];
}

static bool
name_site (TdmStacks *stacks, uint32_t number, TdmStackEntry site, GString *text)
{
  TdmStack *stack = &stacks->stacks.items[number];

  stack->site_entry = site;
  stack->script_site = TDM_NONE;
  tdm_stack_entry_append (stacks, site, TDM_STACK_WITH_LINE, g_string_truncate (text, 0));
  stack->site_key = tdm_hash_bytes (text->str, text->len);
  stack->site = tdm_strings_intern (&stacks->sites, text->str, text->len);
  return stack->site != TDM_NONE;
}

static void
call_graph_clear (CallGraph *self)
{
  g_regex_unref (self->plain_name);
  tdm_key_set_clear (&self->function_keys);
  tdm_key_set_clear (&self->line_keys);
  tdm_key_set_clear (&self->call_keys);
  tdm_vector_clear (&self->functions.vector);
  tdm_vector_clear (&self->calls.vector);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CallGraph, call_graph_clear)

bool
tdm_trace_find_sites (TdmTrace *trace, TdmSiteRules rules, GCancellable *cancellable)
{
  size_t n_stacks = trace->stacks.stacks.length;

  if (n_stacks == 0)
    return true;
  if (trace->stacks.has_own_rule)
    return tdm_trace_find_script_sites (trace, rules);

  g_auto (CallGraph) graph = { .stacks = &trace->stacks,
                               .rules = rules,
                               .plain_name = g_regex_new (PLAIN_NAME, G_REGEX_CASELESS, 0, NULL) };
  g_autofree Products *products_by_stack = tdm_try_new (Products, n_stacks);
  g_autoptr (GString) text = g_string_new (NULL);
  const TdmFamilies *families = tdm_trace_try_get_families (trace);

  if (products_by_stack == NULL || families == NULL)
    return false;
  find_products (trace, families, products_by_stack);
  for (uint32_t stack = 0; stack < n_stacks && !g_cancellable_is_cancelled (cancellable); stack++)
    if (!add_stack (&graph, stack, products_by_stack[stack]))
      return false;
  compare_callers (&graph);
  for (uint32_t stack = 0; stack < n_stacks && !g_cancellable_is_cancelled (cancellable); stack++)
    if (!name_site (&trace->stacks, stack, choose_site (&graph, stack), text))
      return false;
  tdm_strings_seal (&trace->stacks.sites);
  return true;
}

/* Gives a copy resources and names of its own, without the names that came from call sites. */
static void
copy_names (TdmTrace *copy)
{
  const TdmTrace *original = copy->original;

  copy->resources = g_memdup2 (original->resources, tdm_trace_count_ids (original) * sizeof (TdmResource));
  copy->families = NULL;
  copy->strings = (TdmStrings){ 0 };
  for (uint32_t name = 0; name < original->n_own_names; name++)
    tdm_need_memory (tdm_strings_intern (&copy->strings, tdm_strings_get (&original->strings, name),
                                         tdm_strings_get_size (&original->strings, name) - 1)
                     != TDM_NONE);
  tdm_strings_seal (&copy->strings);
}

static bool
is_empty (const char *const *patterns)
{
  return patterns == NULL || *patterns == NULL;
}

TdmTrace *
tdm_trace_with_sites (const TdmTrace *trace, TdmSiteRules rules)
{
  const TdmTrace *original = trace->original != NULL ? trace->original : trace;

  if (!tdm_trace_has (trace, TDM_HAS_STACKS)
      || (is_empty (rules.skip) && is_empty (rules.keep) && rules.like == NULL))
    return tdm_trace_ref (original);

  TdmTrace *copy = g_atomic_rc_box_dup (sizeof *copy, (TdmTrace *) original);

  copy->original = tdm_trace_ref (original);
  copy->classes = NULL;
  copy->journal.stacks = &copy->stacks;
  copy->stacks.sites = (TdmStrings){ 0 };
  copy->stacks.stacks.items =
      g_memdup2 (original->stacks.stacks.items, original->stacks.stacks.length * sizeof (TdmStack));
  if (copy->stacks.has_own_rule)
    copy_names (copy);
  tdm_need_memory (tdm_trace_find_sites (copy, rules, NULL));
  if (rules.like != NULL)
    tdm_stacks_follow_moved_lines (&copy->stacks, &rules.like->stacks);
  return copy;
}

const char *
tdm_stack_get_site_function (const TdmStacks *stacks, uint32_t stack, bool inner)
{
  if (stack == TDM_NONE)
    return NULL;

  TdmStackEntry entries[TDM_MAX_STACK_ENTRIES];
  size_t length = tdm_stack_list_own (stacks, stack, entries, G_N_ELEMENTS (entries));
  size_t offset = inner ? 1 : 0;

  for (size_t i = offset; i < length; i++)
    if (memcmp (&entries[i], &stacks->stacks.items[stack].site_entry, sizeof *entries) == 0)
      return tdm_stacks_get_text (stacks,
                                  tdm_stack_entry_get_location (stacks, entries[i - offset]).function);
  return NULL;
}
