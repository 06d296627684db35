/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-member-list.h"

struct _TdmMemberList
{
  TdmPane parent_instance;

  TdmTableView *table;
  TdmJob *job;
};

G_DEFINE_FINAL_TYPE (TdmMemberList, tdm_member_list, TDM_TYPE_PANE)

typedef struct
{
  TdmMemberQuery query;
  TdmTable *members;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->members = request->query.find (&request->query);
}

static void
request_clear (void *data)
{
  Request *request = data;

  g_clear_pointer (&request->query.source, tdm_table_unref);

  g_clear_pointer (&request->query.comparison, tdm_comparison_unref);

  g_clear_pointer (&request->members, tdm_table_unref);
}

void
tdm_open_resource_row (TdmTableView *view, uint32_t row)
{
  TdmSession *session = tdm_pane_get_session (view);
  const TdmState *state;
  const TdmLiveResource *resource = tdm_resource_table_get (tdm_table_view_get_table (view), row, &state);

  tdm_session_show_subject_of (session, state->trace, resource->id, state->time.ticks);
}

void
tdm_pick_resource_row (TdmTableView *view)
{
  uint32_t row = tdm_table_view_get_first_selected (view);
  const TdmState *state;
  const TdmLiveResource *resource =
      row != TDM_NONE ? tdm_resource_table_get (tdm_table_view_get_table (view), row, &state) : NULL;

  if (resource != NULL)
    tdm_session_set_subject (tdm_pane_get_session (view), resource->id,
                             resource->allocation != TDM_NONE ? state->allocations[resource->allocation].id
                                                              : TDM_NONE);
}

static bool
is_of_range (const TdmTable *table)
{
  return tdm_table_is_of_resources (table) && tdm_resource_table_get_state (table)->is_range;
}

static void
draw_lifetime (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (owner);
  const TdmState *state;
  const TdmLiveResource *resource = tdm_resource_table_get (table, row, &state);
  TdmSpan life = state->trace->resources[resource->id].life;
  TdmViewport span = view_state->scope >= TDM_SCOPE_RANGE && view_state->has_range
                         ? view_state->range
                         : (TdmViewport){ 0, state->trace->duration };
  double from = CLAMP (tdm_viewport_get_share (span, state->trace->instants[life.from]), 0, 1);
  double to =
      life.to != TDM_NEVER ? CLAMP (tdm_viewport_get_share (span, state->trace->instants[life.to]), 0, 1) : 1;
  TdmRect bar = { 0, floor (area.height / 4), area.width, floor (area.height / 2) };

  tdm_paint_fill (paint, bar, paint->palette->text, paint->palette->grid_alpha);
  bar.x = MIN (floor (from * area.width), area.width - 2);
  bar.width = MAX (floor (to * area.width) - bar.x, 2);
  tdm_paint_fill (paint, bar, paint->palette->usages[resource->usage], 1);
}

void
tdm_show_lifetimes (TdmTableView *view)
{
  static const TdmPictureColumn lifetimes = { N_ ("Lifetime"), "name", 160, 18, draw_lifetime, is_of_range };

  tdm_table_view_set_picture (view, &lifetimes, view);
}

void
tdm_open_member_row (TdmTableView *view, uint32_t row)
{
  const TdmTable *table = tdm_table_view_get_table (view);
  const TdmState *state = NULL;
  const TdmLiveAllocation *allocation =
      tdm_table_is_of_allocations (table) ? tdm_allocation_table_get (table, row, &state) : NULL;

  if (allocation == NULL)
    tdm_open_resource_row (view, row);
  else
    tdm_session_show_subject_of (tdm_pane_get_session (view), state->trace,
                                 allocation->id | TDM_SUBJECT_ALLOCATION, state->time.ticks);
}

static void
on_done (void *owner, void *data)
{
  TdmMemberList *self = owner;

  if (self->table == NULL)
    {
      self->table = g_object_new (TDM_TYPE_TABLE_VIEW, "title", _ ("Group Members"), "vexpand", TRUE, NULL);
      tdm_show_lifetimes (self->table);
      g_signal_connect (self->table, "activated", G_CALLBACK (tdm_open_member_row), NULL);
      gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->table));
      tdm_table_view_set_empty_text (self->table, _ ("No Resources"),
                                     _ ("The group has none at this moment."));
    }
  tdm_table_view_set_table (self->table, ((Request *) data)->members);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

void
tdm_member_list_show (TdmMemberList *self, const TdmMemberQuery *query)
{
  if (query != NULL)
    tdm_job_submit (self->job, &(Request){ *query }, sizeof (Request));
  else
    {
      tdm_job_cancel (self->job);
      gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
    }
}

static TdmTable *
unfold (const TdmMemberQuery *query)
{
  return tdm_group_table_unfold (query->source, query->row);
}

void
tdm_member_list_unfold (TdmMemberList *self, TdmTableView *view)
{
  const TdmTable *table = tdm_table_view_get_table (view);
  uint32_t row = tdm_table_view_get_first_selected (view);

  if (row == TDM_NONE || tdm_table_get_groups (table) == NULL)
    tdm_member_list_show (self, NULL);
  else
    tdm_member_list_show (self, &(TdmMemberQuery){ unfold, tdm_table_ref (table), row });
}

static void
tdm_member_list_class_init (TdmMemberListClass *klass)
{
}

static void
tdm_member_list_init (TdmMemberList *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };

  tdm_pane_add_job (self, &self->job, &kind);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, 170);
}
