/* SPDX-License-Identifier: MIT */

#include "views/timeline/tdm-snapshot-list.h"

#include "graph/tdm-graph-menus.h"
#include "table/tdm-table-view.h"
#include "tdm-totals-table.h"

struct _TdmSnapshotList
{
  TdmPane parent_instance;

  TdmTableView *table;
  GtkLabel *apart_label;
};

G_DEFINE_FINAL_TYPE (TdmSnapshotList, tdm_snapshot_list, TDM_TYPE_PANE)

static const TdmSnapshot *
snapshot_in_row (TdmSnapshotList *self, uint32_t row)
{
  return tdm_snapshots_get (tdm_snapshot_table_get_snapshots (tdm_table_view_get_table (self->table)), row);
}

/* The last selected is the base, so where the table's order decides, its first row goes last. */
static void
select_in_table_order (TdmSnapshotList *self)
{
  g_autoptr (GArray) rows = tdm_table_view_get_selected (self->table);
  g_autoptr (GArray) selected = tdm_snapshots_new ();

  for (guint i = rows->len; i-- > 0;)
    tdm_snapshots_append (selected, snapshot_in_row (self, g_array_index (rows, uint32_t, i)));
  tdm_session_select_snapshots (tdm_pane_get_session (self), selected, true);
}

static void
on_picked (TdmSnapshotList *self)
{
  g_autoptr (GArray) rows = tdm_table_view_get_selected (self->table);
  g_autoptr (GArray) selected = tdm_snapshots_copy (tdm_pane_get_view_state (self)->selected);
  guint before = selected->len;

  for (guint i = 0; i < rows->len && rows->len == before + 1; i++)
    if (tdm_snapshots_find (selected, snapshot_in_row (self, g_array_index (rows, uint32_t, i))) < 0)
      tdm_snapshots_append (selected, snapshot_in_row (self, g_array_index (rows, uint32_t, i)));
  if (selected->len == rows->len && rows->len == before + 1)
    tdm_session_select_snapshots (tdm_pane_get_session (self), selected, true);
  else
    select_in_table_order (self);
}

static void
on_activated (TdmSnapshotList *self, uint32_t row)
{
  tdm_session_select_snapshot (tdm_pane_get_session (self), snapshot_in_row (self, row), false);
  tdm_session_show_pane (tdm_pane_get_session (self), "heaps");
}

static void
show_selection (TdmSnapshotList *self, const TdmViewState *view_state)
{
  g_autoptr (TdmTable) table =
      tdm_snapshot_table_new (view_state->trace, view_state->tail, view_state->snapshots);
  g_autofree uint64_t *identities = g_new (uint64_t, view_state->selected->len + 1);
  size_t n_identities = 0;

  for (guint i = 0; i < view_state->selected->len; i++)
    {
      int row = tdm_snapshots_find (view_state->snapshots, tdm_snapshots_get (view_state->selected, i));

      if (row >= 0)
        identities[n_identities++] = tdm_table_get_identity (table, row);
    }
  tdm_table_view_select (self->table, identities, n_identities, n_identities == 1);
  if (!view_state->selected_in_order && n_identities == 2)
    select_in_table_order (self);
}

static bool
has_recorded (const GArray *snapshots)
{
  for (guint i = 0; i < snapshots->len; i++)
    if (tdm_snapshots_get (snapshots, i)->recorded)
      return true;
  return false;
}

static void
explain_edits (TdmSnapshotList *self, const TdmViewState *view_state)
{
  const char *why = tdm_snapshot_store_why_apart (view_state->trace);

  if (has_recorded (view_state->snapshots) && (why == NULL || view_state->is_live))
    gtk_label_set_text (self->apart_label, _ ("Snapshots that were taken while recording cannot be edited"));
  else if (why != NULL && !view_state->is_live)
    /* Translators: %s is a whole clause, such as “This file is read-only” */
    tdm_label_printf (self->apart_label, _ ("%s, so snapshot edits are kept in your data folder"), why);
  else
    gtk_label_set_text (self->apart_label, "");
  gtk_widget_set_visible (GTK_WIDGET (self->apart_label), *gtk_label_get_text (self->apart_label) != '\0');
}

/* A search is mostly for resources, so it narrows this table only if it finds a snapshot. */
static void
follow_search (TdmSnapshotList *self, const TdmViewState *view_state)
{
  g_autofree char *folded = g_utf8_casefold (view_state->search, -1);
  bool finds_one = false;

  for (guint i = 0; i < view_state->snapshots->len; i++)
    finds_one |= tdm_text_contains (tdm_snapshots_get (view_state->snapshots, i)->name, folded);
  tdm_table_view_set_search (self->table, finds_one ? view_state->search : "");
}

static bool
on_edited (void *owner, uint32_t row, const char *text)
{
  TdmSession *session = tdm_pane_get_session (owner);
  g_autoptr (GError) error = NULL;

  if (tdm_session_rename_snapshot (session, snapshot_in_row (owner, row), text, &error))
    return true;
  tdm_session_say (session, "%s", error->message);
  return false;
}

static void
rename_selected (TdmSnapshotList *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    tdm_table_view_edit (self->table, on_edited, self);
}

static void
tdm_snapshot_list_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmSnapshotList *self = TDM_SNAPSHOT_LIST (pane);

  if (changes & TDM_CHANGED_SESSION)
    g_signal_connect_object (tdm_pane_get_session (self), "rename-wanted", G_CALLBACK (rename_selected), self,
                             G_CONNECT_SWAPPED);
  if (changes & (TDM_CHANGED_SNAPSHOTS | TDM_CHANGED_TRACE))
    {
      g_autoptr (TdmTable) table =
          tdm_snapshot_table_new (view_state->trace, view_state->tail, view_state->snapshots);

      tdm_table_view_set_table (self->table, table);
    }
  if (changes & (TDM_CHANGED_SNAPSHOTS | TDM_CHANGED_TRACE | TDM_CHANGED_FILE))
    explain_edits (self, view_state);
  if (changes & (TDM_CHANGED_SEARCH | TDM_CHANGED_SNAPSHOTS))
    follow_search (self, view_state);
  if (changes & TDM_CHANGED_SELECTED_SNAPSHOTS)
    show_selection (self, view_state);
}

static void
tdm_snapshot_list_class_init (TdmSnapshotListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_snapshot_list_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/timeline/tdm-snapshot-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmSnapshotList, table);
  gtk_widget_class_bind_template_child (widget_class, TdmSnapshotList, apart_label);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
tdm_snapshot_list_init (TdmSnapshotList *self)
{
  g_autoptr (GMenuModel) menu = tdm_snapshot_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_table_view_set_menu (self->table, menu);
  tdm_table_view_set_empty_text (self->table, _ ("No Snapshots"),
                                 _ ("Right-click the graph and choose Add Snapshot to keep a moment."));
}
