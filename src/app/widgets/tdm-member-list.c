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

  if (state->trace == tdm_session_get_view_state (session)->trace)
    tdm_session_show_resource (session, TDM_PLACE_DETAILS, resource->id, state->time.ticks);
  else
    tdm_session_say (session,
                     _ ("This resource is in the second trace; open that in a window to see its details"));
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

static void
open_row (TdmTableView *view, uint32_t row)
{
  const TdmTable *table = tdm_table_view_get_table (view);
  const TdmState *state = NULL;
  const TdmLiveAllocation *allocation =
      tdm_table_is_of_allocations (table) ? tdm_allocation_table_get (table, row, &state) : NULL;

  if (allocation == NULL)
    tdm_open_resource_row (view, row);
  else if (state->trace == tdm_pane_get_view_state (view)->trace)
    tdm_session_show_allocation (tdm_pane_get_session (view), allocation->id, state->time.ticks);
}

static void
on_done (void *owner, void *data)
{
  TdmMemberList *self = owner;

  if (self->table == NULL)
    {
      self->table = g_object_new (TDM_TYPE_TABLE_VIEW, "title", _ ("Group Members"), "vexpand", TRUE, NULL);
      g_signal_connect (self->table, "activated", G_CALLBACK (open_row), NULL);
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

  if (row == TDM_NONE || !tdm_table_is_of_groups (table))
    tdm_member_list_show (self, NULL);
  else
    tdm_member_list_show (self, &(TdmMemberQuery){ unfold, tdm_table_ref (table), row });
}

static void
tdm_member_list_dispose (GObject *object)
{
  g_clear_pointer (&TDM_MEMBER_LIST (object)->job, tdm_job_free);
  G_OBJECT_CLASS (tdm_member_list_parent_class)->dispose (object);
}

static void
tdm_member_list_class_init (TdmMemberListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tdm_member_list_dispose;
}

static void
tdm_member_list_init (TdmMemberList *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };

  self->job = tdm_job_new (&kind, self);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, 170);
}
