/* SPDX-License-Identifier: MIT */

/* A resource or an allocation. */

#include "tdm-inspection.h"

#include "tdm-address.h"
#include "tdm-breakdown.h"
#include "tdm-details.h"
#include "tdm-event-table.h"
#include "tdm-questions.h"
#include "tdm-resource-table.h"
#include "tdm-span-table.h"

#include <glib/gi18n.h>

static const char *const placed_columns[] = { "name", "size_bytes", "usage", "address", NULL };

/* Moves the inspection to the nearest time of @life, and says so if that is another. */
static const TdmState *
enter_life (TdmInspection *self, TdmSpan life)
{
  uint64_t ticks = tdm_trace_clamp_to_life (self->trace, life, self->ticks);

  if (ticks != self->ticks)
    tdm_inspection_add_paragraph (
        self, g_strdup_printf (_ ("It is not alive at the selected moment. This is how it is at %s."),
                               tdm_format_time (&self->units, ticks).text));
  self->ticks = ticks;
  if (self->state != NULL && (self->state->trace != self->trace || self->state->time.ticks != ticks))
    g_clear_pointer (&self->state, tdm_state_unref);
  if (self->state == NULL)
    self->state = tdm_state_new (self->trace, ticks);
  return self->state;
}

/* Takes @table. */
static void
add_placed_resources (TdmInspection *self, const char *title, TdmTable *table)
{
  TdmList *list = tdm_inspection_add_list (self, title, table);

  if (list != NULL)
    list->columns = placed_columns;
}

static void
add_history (TdmInspection *self, GCancellable *cancellable)
{
  if (!tdm_trace_has (self->trace, TDM_HAS_TIME))
    return;

  TdmList *list = tdm_inspection_add_list (
      self, _ ("History"), tdm_list_history (self->trace, self->resource, &self->units, cancellable));

  if (list != NULL)
    list->kind = TDM_LIST_OF_TIMES;
}

static void
describe_live_resource (TdmInspection *self, uint32_t row)
{
  const TdmState *state = self->state;
  const TdmLiveResource *resource = &state->resources[row];
  g_autoptr (GArray) own_row = g_array_append_val (g_array_new (FALSE, FALSE, sizeof row), row);
  g_autoptr (TdmTable) table = tdm_resource_table_new (state, own_row);

  self->warning = tdm_state_get_resource_warning (state, row, &self->units);
  self->facts = tdm_state_get_resource_facts (state, row);
  self->has_group = tdm_listing_get_group (table, 0, &self->group);
  if (resource->allocation != TDM_NONE)
    self->allocation = state->allocations[resource->allocation].id;
  add_placed_resources (self, _ ("Overlaps"), tdm_list_overlaps (state, row));
}

static void
inspect_resource (TdmInspection *self, uint32_t id, GCancellable *cancellable)
{
  const TdmState *state = enter_life (self, self->trace->resources[id].life);
  uint32_t row = tdm_state_find_resource (state, id);

  self->kind = tdm_trace_get_noun (self->trace, TDM_NOUN_RESOURCE, _ ("Resource"));
  self->title = tdm_describe_resource (self->trace, id, self->ticks);
  self->resource = id;
  tdm_inspection_add_stack (self, tdm_stacks_get_of_resource (&self->trace->stacks, id));
  tdm_facts_free (self->facts);
  if (row != TDM_NONE)
    describe_live_resource (self, row);
  else
    {
      self->warning = tdm_explain_absence (self->trace, id, self->ticks, &self->units);
      self->facts = tdm_get_absent_resource_facts (state, id);
    }
  add_history (self, cancellable);
}

static void
inspect_allocation (TdmInspection *self, uint32_t id)
{
  const TdmState *state = enter_life (self, self->trace->allocations[id].life);
  uint32_t row = tdm_state_find_allocation (state, id);

  self->kind = tdm_trace_get_noun (self->trace, TDM_NOUN_ALLOCATION, _ ("Allocation"));
  self->title = tdm_describe_allocation (self->trace, id);
  self->allocation = id;
  if (row == TDM_NONE)
    {
      self->warning = g_strdup (_ ("It was freed at the very time at which it was made."));
      return;
    }

  const TdmLiveAllocation *allocation = &state->allocations[row];
  g_autoptr (GArray) own_row = g_array_append_val (g_array_new (FALSE, FALSE, sizeof row), row);
  g_autoptr (TdmTable) table = tdm_allocation_table_new (state, own_row);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  tdm_inspection_add_cells (self, table, 0, TDM_ALL_COLUMNS);
  g_array_append_vals (members, state->members + allocation->first_member, allocation->n_members);
  add_placed_resources (self, _ ("Contents"), tdm_resource_table_new (state, members));
  tdm_inspection_add_stack (self, tdm_stacks_get_of_allocation (&self->trace->stacks, id));
}

void
tdm_inspect_subject (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  TdmSubject subject = tdm_trace_find_handle (self->trace, target->subject);

  if (tdm_subject_is_resource (subject))
    inspect_resource (self, subject, cancellable);
  else
    inspect_allocation (self, tdm_subject_get_allocation (subject));
}

/* An unbound range stands for its allocation. */
static TdmSubject
get_branch_subject (const TdmBreakdown *tree, uint32_t number)
{
  const TdmBranch *branch = tdm_breakdown_get (tree, number);
  const TdmPortion *portion = &tree->portions[branch->first];

  if (branch->n_inside > 0)
    return TDM_NONE;
  if (portion->resource != TDM_NONE)
    return tree->state->resources[portion->resource].id;
  return tree->state->allocations[portion->allocation].id | TDM_SUBJECT_ALLOCATION;
}

TdmHandle
tdm_table_get_subject (const TdmTable *table, uint32_t row, const TdmTrace **trace)
{
  const TdmBreakdown *tree = tdm_table_get_breakdown (table);
  const TdmState *state = NULL;
  TdmSubject subject = TDM_NONE;
  uint64_t ticks;

  if (tdm_table_is_of_resources (table))
    subject = tdm_resource_table_get (table, row, &state)->id;
  else if (tdm_table_is_of_allocations (table))
    subject = tdm_allocation_table_get (table, row, &state)->id | TDM_SUBJECT_ALLOCATION;
  else if (tdm_table_is_of_occupants (table))
    subject = tdm_address_table_get (table, row, &ticks);
  else if (tdm_table_is_of_spans (table))
    return tdm_table_get_identity (table, row);
  else if (tree != NULL)
    {
      subject = get_branch_subject (tree, row + 1);
      state = tree->state;
    }
  if (state == NULL)
    return subject; /* An occupant has memory, so its id is its handle. */
  *trace = state->trace;
  return tdm_trace_get_handle (state->trace, subject);
}
