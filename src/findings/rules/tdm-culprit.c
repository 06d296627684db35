/* SPDX-License-Identifier: MIT */

/* Says what a finding is about. */

#include "rules/tdm-analysis.h"

#include "tdm-blame.h"

#define NAME_CHARACTERS 80
#define BLAMED_FAMILIES 3

char *
tdm_quote (const char *name)
{
  g_autofree char *part = tdm_text_shorten (name, NAME_CHARACTERS);

  return g_strdup_printf (_ ("“%s”"), part);
}

char *
tdm_finding_blame_kind (TdmFinding *self, uint32_t id)
{
  const TdmTrace *trace = self->trace;
  const TdmDescription *description = tdm_trace_get_description (trace, id);
  TdmMember member = tdm_trace_get_member (trace, id, self->ticks);

  self->usage = &tdm_usage_words[member.usage];
  self->object = description->object;
  self->call_site = tdm_trace_name_site (trace, id);
  self->subject = id;
  self->stack = tdm_stacks_get_of_resource (&trace->stacks, id);

  if (description->object != NULL && self->size == 0)
    return g_strdup (description->object);
  /* The call site comes at the end of the title. */
  if (self->call_site != NULL)
    return g_strdup (tdm_trace_get_title (trace, self->usage));

  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);

  member.name = TDM_NONE;
  return tdm_grouper_make_title (&grouper, member);
}

char *
tdm_finding_blame_group (TdmFinding *self, uint32_t id, TdmGroupId group)
{
  TdmGrouper grouper = tdm_grouper_new (self->trace, group.grouping, group.depth);
  g_autofree char *kind = tdm_finding_blame_kind (self, id);

  self->name = tdm_grouper_get_name (&grouper, tdm_trace_get_member (self->trace, id, self->ticks));
  self->evidence = TDM_EVIDENCE_GROUP;
  self->group = group;
  return self->name != NULL ? tdm_quote (self->name) : g_steal_pointer (&kind);
}

char *
tdm_finding_blame_family (TdmFinding *self, uint32_t id)
{
  TdmGrouper grouper = tdm_grouper_new (self->trace, TDM_GROUP_BY_FAMILY, 0);
  uint64_t key = tdm_grouper_get_key (&grouper, tdm_trace_get_member (self->trace, id, self->ticks));

  return tdm_finding_blame_group (self, id, (TdmGroupId){ .grouping = TDM_GROUP_BY_FAMILY, .key = key });
}

void
tdm_finding_blame_allocations (TdmFinding *self, uint32_t typical, GArray *ids)
{
  const TdmTrace *trace = self->trace;

  self->subject = typical | TDM_SUBJECT_ALLOCATION;
  self->heap = &tdm_heap_words[trace->allocations[typical].heap];
  self->stack = tdm_stacks_get_of_allocation (&trace->stacks, typical);
  self->call_site = tdm_stacks_name_site (&trace->stacks, self->stack);
  self->object = trace->system.recording_version > 0 ? "VkDeviceMemory" : NULL;
  self->evidence = TDM_EVIDENCE_ALLOCATIONS;
  self->ids = ids;
}

/* A family of resources, or one of named allocations that hold no resource. */
typedef struct
{
  char *title;
  uint64_t bytes;
  uint32_t typical;    /* a resource, which for allocations is the heap resource over one */
  GArray *allocations; /* their ids, or NULL */
} Holder;

static void
holder_clear (void *data)
{
  Holder *self = data;

  g_free (self->title);
  g_clear_pointer (&self->allocations, g_array_unref);
}

static int
compare_holders (const void *a, const void *b)
{
  return TDM_COMPARE (((const Holder *) b)->bytes, ((const Holder *) a)->bytes);
}

static void
add_families (GArray *holders, const TdmState *state, uint32_t heaps)
{
  g_autoptr (TdmTable) table = tdm_blame_total (state, heaps, TDM_GROUP_BY_FAMILY, false);
  const TdmGroupList *list = tdm_table_get_groups (table);

  for (uint32_t row = 0;
       row < MIN (table->n_rows, BLAMED_FAMILIES) && tdm_group_table_get (table, row)->remainder == NULL;
       row++)
    {
      Holder holder = {
        .title = tdm_groups_make_title (list->groups, g_array_index (list->order, uint32_t, row)),
        .bytes = tdm_group_table_get_tallies (table, row)[1].counted,
        .typical = tdm_group_table_get (table, row)->first.id,
      };

      g_array_append_val (holders, holder);
    }
}

static void
add_named_memory (GArray *holders, const TdmState *state, uint32_t heaps)
{
  TdmGrouper grouper = tdm_grouper_new (state->trace, TDM_GROUP_BY_FAMILY, 0);
  g_auto (TdmKeySet) families = { 0 };
  g_auto (TdmKeySet) counted = { 0 };
  guint first = holders->len;

  for (const TdmLiveResource *heap = state->resources; heap < state->resources + state->n_resources; heap++)
    {
      if (!tdm_usage_is_heap (heap->usage) || heap->name == TDM_NONE || heap->allocation == TDM_NONE)
        continue;

      const TdmLiveAllocation *allocation = &state->allocations[heap->allocation];
      TdmMember member = tdm_live_resource_get_member (heap);

      if (allocation->n_members > 0 || (heaps >> allocation->heap & 1) == 0
          || tdm_key_set_find (&counted, allocation->id) != TDM_NONE)
        continue;
      tdm_key_set_add (&counted, allocation->id);

      guint place = first + tdm_key_set_add (&families, tdm_grouper_get_key (&grouper, member));

      if (place == holders->len)
        g_array_append_vals (holders,
                             &(Holder){ .title = tdm_grouper_make_title (&grouper, member),
                                        .typical = heap->id,
                                        .allocations = g_array_new (FALSE, FALSE, sizeof (uint32_t)) },
                             1);
      g_array_index (holders, Holder, place).bytes += allocation->range.size;
      g_array_append_val (g_array_index (holders, Holder, place).allocations, allocation->id);
    }
}

/* The bytes in @heaps that neither a resource nor one of the @holders has. */
static uint64_t
count_unclaimed (const TdmState *state, uint32_t heaps, const GArray *holders)
{
  uint64_t bytes = 0;

  for (uint32_t row = 0; row < state->n_allocations; row++)
    if (heaps >> state->allocations[row].heap & 1)
      bytes += state->allocations[row].range.size - state->allocations[row].bound;
  for (guint i = 0; i < holders->len; i++)
    if (g_array_index (holders, Holder, i).allocations != NULL)
      bytes -= g_array_index (holders, Holder, i).bytes;
  return bytes;
}

void
tdm_finding_blame_heaps (TdmFinding *self, uint32_t heaps, const TdmUnits *units)
{
  g_autoptr (TdmState) state = tdm_state_new (self->trace, self->ticks);
  g_autoptr (GArray) holders = g_array_new (FALSE, FALSE, sizeof (Holder));
  g_autoptr (GString) list = g_string_new (NULL);

  g_array_set_clear_func (holders, holder_clear);
  add_families (holders, state, heaps);
  add_named_memory (holders, state, heaps);
  g_array_sort (holders, compare_holders);
  for (guint i = 0; i < MIN (holders->len, BLAMED_FAMILIES); i++)
    {
      const Holder *holder = &g_array_index (holders, Holder, i);
      g_autofree char *quoted = tdm_quote (holder->title);

      g_string_append_printf (list, "%s%s (%s)", i > 0 ? ", " : "", quoted,
                              tdm_format_size (units, holder->bytes).text);
    }
  if (holders->len > 0)
    {
      Holder *largest = &g_array_index (holders, Holder, 0);

      g_free (tdm_finding_blame_family (self, largest->typical));
      if (count_unclaimed (state, heaps, holders) > largest->bytes)
        tdm_finding_say (self, _ ("Of the memory that was not empty, the most was held by %s."), list->str);
      else
        tdm_finding_say (self, _ ("The most was held by %s."), list->str);
      self->ids = g_steal_pointer (&largest->allocations);
    }
  self->evidence = self->ids != NULL ? TDM_EVIDENCE_ALLOCATIONS : TDM_EVIDENCE_HEAPS;
  self->heaps = heaps;
}
