/* SPDX-License-Identifier: MIT */

#include "tdm-breakdown.h"

#include <glib/gi18n.h>

#include "tdm-occupancy.h"
#include "tdm-sort.h"

#define NOT_AN_ID (UINT64_C (1) << 63)
#define PREFETCH_DISTANCE 16

/* A branch that is yet to be placed, and where to go on inside it. */
typedef struct
{
  TdmBranch branch;
  uint32_t level;
  uint32_t folder_depth;
} Pending;

typedef struct
{
  TdmBreakdown *tree;
  const TdmFacet *levels;
  uint32_t n_portions;
  TdmPair *order; /* as long as the portions */
  TdmPortion *spare;
} Builder;

static GArray *
list_portions (const TdmState *state, const TdmBreakdownQuery *query)
{
  const TdmFilter *filter = &query->filter;
  uint32_t n_rows = state->n_resources + (filter->with_objects ? state->n_objects : 0);
  GArray *portions = g_array_sized_new (FALSE, FALSE, sizeof (TdmPortion), state->n_resources + 1);

  for (uint32_t i = 0; i < (query->rows != NULL ? query->rows->len : n_rows); i++)
    {
      uint32_t row = query->rows != NULL ? g_array_index (query->rows, uint32_t, i) : i;
      const TdmLiveResource *resource = &state->resources[row];

      if (!tdm_usage_is_heap (resource->usage) && tdm_filter_passes_resource (filter, state, resource))
        g_array_append_vals (portions,
                             &(TdmPortion){
                                 .resource = row,
                                 .allocation = resource->allocation,
                                 .range = { .base = resource->range.base, .size = resource->counted },
                             },
                             1);
    }
  if (query->rows != NULL || (filter->hidden_usages >> TDM_FILTER_UNBOUND & 1)
      || tdm_filter_goes_by_use (filter))
    return portions;

  for (uint32_t row = 0; row < state->n_allocations; row++)
    {
      if (state->allocations[row].n_gaps == 0 || (filter->hidden_heaps >> state->allocations[row].heap & 1))
        continue;

      g_autoptr (GArray) gaps = tdm_state_get_gaps (state, &state->allocations[row]);

      for (guint i = 0; i < gaps->len; i++)
        if (tdm_filter_passes_size (filter, g_array_index (gaps, TdmRange, i).size))
          g_array_append_vals (portions,
                               &(TdmPortion){ .resource = TDM_NONE,
                                              .allocation = row,
                                              .range = g_array_index (gaps, TdmRange, i) },
                               1);
    }
  return portions;
}

/* Once the portions are sorted, their resources lie all over the state. */
static inline void
prefetch_resource (const TdmBreakdown *self, const TdmPortion *portion)
{
  if (portion->resource != TDM_NONE)
    __builtin_prefetch (&self->state->resources[portion->resource]);
}

static TdmBranch
sum_up (const TdmBreakdown *self, uint32_t first, uint32_t length)
{
  TdmBranch branch = { .first = first,
                       .n_portions = length,
                       .has_one_format = true,
                       .has_one_shape = true,
                       .has_one_layer_count = true };
  const TdmDescription *model = NULL;

  for (const TdmPortion *portion = self->portions + first; portion < self->portions + first + length;
       portion++)
    {
      const TdmLiveResource *resource =
          portion->resource != TDM_NONE ? &self->state->resources[portion->resource] : NULL;

      prefetch_resource (self, MIN (portion + PREFETCH_DISTANCE, self->portions + first + length - 1));
      branch.counted += portion->range.size;
      branch.size += resource != NULL ? resource->range.size : portion->range.size;
      if (resource != NULL)
        branch.n_resources++;
      if (length == 1 || !branch.has_one_format)
        continue;

      const TdmDescription *own =
          resource != NULL ? &self->state->trace->descriptions.items[resource->description] : NULL;

      model = model != NULL ? model : own;
      branch.has_one_format =
          own != NULL && own->format_name != NULL && own->format_name == model->format_name;
      branch.has_one_shape &= branch.has_one_format && own->width == model->width
                              && own->height == model->height && own->depth == model->depth
                              && own->mip_levels == model->mip_levels && own->samples == model->samples;
      branch.has_one_layer_count &= branch.has_one_shape && own->slices == model->slices;
    }
  return branch;
}

static uint64_t
classify (const Builder *self, TdmFacet facet, uint32_t depth, uint32_t place)
{
  const TdmBreakdown *tree = self->tree;

  prefetch_resource (tree, &tree->portions[MIN (place + PREFETCH_DISTANCE, self->n_portions - 1)]);
  return tdm_facet_classify (facet, depth, tree->state, &tree->portions[place]);
}

static bool
is_one_class (const Builder *self, const TdmBranch *branch, TdmFacet facet, uint32_t depth)
{
  uint64_t class = classify (self, facet, depth, branch->first);

  for (uint32_t i = 1; i < branch->n_portions && class != TDM_CLASS_NONE; i++)
    if (classify (self, facet, depth, branch->first + i) != class)
      return false;
  return class != TDM_CLASS_NONE;
}

/* Brings the portions of each class together, and returns a pending branch for each. */
static GArray *
split (const Builder *self, const Pending *parent)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (Pending));
  TdmFacet facet = self->levels[parent->level];
  uint32_t depth = parent->folder_depth + 1;
  uint32_t first = parent->branch.first;
  uint32_t length = parent->branch.n_portions;
  g_auto (TdmKeySet) classes = { 0 };

  for (uint32_t i = 0; i < length; i++)
    self->order[i] = (TdmPair){ .key = tdm_key_set_add (&classes, classify (self, facet, depth, first + i)),
                                .value = first + i };
  tdm_sort_pairs (self->order, length);
  for (uint32_t i = 0; i < length; i++)
    self->spare[i] = self->tree->portions[self->order[i].value];
  memcpy (self->tree->portions + first, self->spare, length * sizeof *self->spare);
  for (uint32_t from = 0, to = 1; from < length; from = to++)
    {
      while (to < length && self->order[to].key == self->order[from].key)
        to++;

      Pending pending = { .branch = sum_up (self->tree, first + from, to - from),
                          .level = parent->level + 1 };
      uint64_t class = classes.keys.items[self->order[from].key];

      pending.branch.facet = facet;
      pending.branch.identity = tdm_key_join (parent->branch.identity + facet, class) | NOT_AN_ID;
      if (facet == TDM_FACET_FOLDER && class != TDM_CLASS_NONE)
        {
          /* Folders that only hold one another are shown as one. */
          for (pending.folder_depth = depth;
               is_one_class (self, &pending.branch, facet, pending.folder_depth + 1);)
            pending.folder_depth++;
          pending.branch.folder_depth = pending.folder_depth;
          pending.level = parent->level;
        }
      g_array_append_val (parts, pending);
    }
  return parts;
}

/* Whether what lies inside can take its place, since the branch would add a click and say nothing. */
static bool
is_needless (const Builder *self, const Pending *pending, const Pending *parent)
{
  const TdmBranch *branch = &pending->branch;

  if (branch->n_resources == 0 && branch->facet != TDM_FACET_PREFERRED_HEAP)
    return branch->facet == TDM_FACET_FOLDER || (parent->branch.n_resources == 0 && parent->branch.depth > 0);
  if (branch->facet == TDM_FACET_FOLDER)
    return branch->folder_depth == 0 || branch->n_portions == 1
           || (pending->level + 1 < TDM_BREAKDOWN_LEVELS
               && self->levels[pending->level + 1] == TDM_FACET_FAMILY
               && is_one_class (self, branch, TDM_FACET_FAMILY, 0));
  return (branch->facet == TDM_FACET_FAMILY || branch->facet == TDM_FACET_NAME) && branch->n_portions == 1;
}

static void
collect (const Builder *self, Pending parent, GArray *children)
{
  while (parent.level < TDM_BREAKDOWN_LEVELS && self->levels[parent.level] == TDM_FACET_NONE)
    parent.level++;
  if (parent.level < TDM_BREAKDOWN_LEVELS)
    {
      g_autoptr (GArray) parts = split (self, &parent);

      for (guint i = 0; i < parts->len; i++)
        {
          Pending pending = g_array_index (parts, Pending, i);
          bool needless = is_needless (self, &pending, &parent);

          pending.branch.depth = parent.branch.n_resources == 0 ? parent.branch.depth : 0;
          if (needless)
            collect (self, pending, children);
          else
            g_array_append_val (children, pending);
        }
      return;
    }
  for (uint32_t place = parent.branch.first; place < parent.branch.first + parent.branch.n_portions; place++)
    {
      const TdmPortion *portion = &self->tree->portions[place];
      Pending pending = { .branch = sum_up (self->tree, place, 1) };

      pending.branch.identity =
          portion->resource != TDM_NONE ? tdm_trace_get_handle (
              self->tree->state->trace, self->tree->state->resources[portion->resource].id)
                                        : portion->range.base | NOT_AN_ID;
      g_array_append_val (children, pending);
    }
}

static void
add_branch (const Builder *self, Pending pending)
{
  GArray *branches = self->tree->branches;
  uint32_t number = branches->len;

  g_array_append_val (branches, pending.branch);
  if (pending.branch.n_portions == 0 || (number > 0 && pending.branch.facet == TDM_FACET_NONE))
    return;

  g_autoptr (GArray) children = g_array_new (FALSE, FALSE, sizeof (Pending));

  collect (self, pending, children);

  g_autofree TdmPair *order = g_new (TdmPair, children->len);

  for (guint i = 0; i < children->len; i++)
    order[i] = (TdmPair){ .key = ~g_array_index (children, Pending, i).branch.counted, .value = i };
  tdm_sort_pairs (order, children->len);
  for (guint i = 0; i < children->len; i++)
    {
      Pending child = g_array_index (children, Pending, order[i].value);

      __builtin_prefetch (
          &g_array_index (children, Pending, order[MIN (i + PREFETCH_DISTANCE, children->len - 1)].value));
      child.branch.parent = number;
      child.branch.depth = pending.branch.depth + 1;
      add_branch (self, child);
    }
  g_array_index (branches, TdmBranch, number).n_inside = branches->len - number - 1;
}

TdmBreakdown *
tdm_breakdown_new (const TdmState *state, const TdmBreakdownQuery *query, const TdmUnits *units)
{
  TdmBreakdown *self = g_atomic_rc_box_new (TdmBreakdown);
  GArray *portions = list_portions (state, query);
  uint32_t length = portions->len;
  g_autofree TdmPair *order = g_new (TdmPair, length + 1);
  g_autofree TdmPortion *spare = g_new (TdmPortion, length + 1);

  *self = (TdmBreakdown){
    .state = tdm_state_ref (state),
    .units = *units,
    .portions = (TdmPortion *) g_array_free (portions, FALSE),
    .branches = g_array_sized_new (FALSE, FALSE, sizeof (TdmBranch), length + 1),
  };

  tdm_prefer_huge_pages (self->branches->data, length * sizeof (TdmBranch));

  Pending root = { .branch = sum_up (self, 0, length) };

  root.branch.identity = NOT_AN_ID;
  root.branch.parent = TDM_NONE;
  add_branch (
      &(Builder){
          .tree = self, .levels = query->levels, .n_portions = length, .order = order, .spare = spare },
      root);
  return self;
}

TdmBreakdown *
tdm_breakdown_ref (const TdmBreakdown *self)
{
  return g_atomic_rc_box_acquire ((TdmBreakdown *) self);
}

static void
breakdown_clear (void *data)
{
  TdmBreakdown *self = data;

  tdm_state_unref (self->state);
  g_array_unref (self->branches);
  g_free (self->portions);
}

void
tdm_breakdown_unref (TdmBreakdown *self)
{
  g_atomic_rc_box_release_full (self, breakdown_clear);
}

uint32_t
tdm_breakdown_find (const TdmBreakdown *self, uint64_t identity)
{
  for (uint32_t branch = 0; branch < self->branches->len; branch++)
    if (tdm_breakdown_get (self, branch)->identity == identity)
      return branch;
  return TDM_NONE;
}

static char *
name_whole (const TdmBreakdown *self, const TdmBranch *branch)
{
  const TdmPortion *portion = &self->portions[branch->first];

  if (branch->parent == TDM_NONE)
    return g_strdup (_ ("Total"));
  if (branch->facet != TDM_FACET_NONE)
    return tdm_facet_name_class (branch->facet, branch->folder_depth, self->state, portion, &self->units);
  if (portion->resource == TDM_NONE)
    /* Translators: “Unbound”, and an address */
    return g_strdup_printf (C_ ("range", "%s at %s"),
                            tdm_word_get_title (&tdm_unbound_word, &self->units.profile),
                            tdm_format_address (portion->range.base).text);
  return tdm_describe_resource (self->state->trace, self->state->resources[portion->resource].id,
                                self->state->time.ticks);
}

char *
tdm_breakdown_name (const TdmBreakdown *self, uint32_t branch)
{
  const TdmBranch *folder = tdm_breakdown_get (self, branch);
  g_autofree char *name = name_whole (self, folder);

  do
    folder = folder->parent != TDM_NONE ? tdm_breakdown_get (self, folder->parent) : NULL;
  while (folder != NULL && folder->facet != TDM_FACET_FOLDER);

  g_autofree char *prefix = folder != NULL ? name_whole (self, folder) : NULL;

  return prefix != NULL && g_str_has_prefix (name, prefix) && name[strlen (prefix)] != '\0'
             ? g_strdup (name + strlen (prefix))
             : g_steal_pointer (&name);
}
