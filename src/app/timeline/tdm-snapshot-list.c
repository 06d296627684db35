/* SPDX-License-Identifier: MIT */

#include "timeline/tdm-snapshot-list.h"

#include "tdm-totals-table.h"
#include "widgets/tdm-snapshot-menu.h"
#include "widgets/tdm-table-view.h"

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
  tdm_session_select (tdm_pane_get_session (self), selected, true);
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
    tdm_session_select (tdm_pane_get_session (self), selected, true);
  else
    select_in_table_order (self);
}

static void
on_activated (TdmSnapshotList *self, uint32_t row)
{
  tdm_session_select_one (tdm_pane_get_session (self), snapshot_in_row (self, row), false);
  tdm_session_open_selected (tdm_pane_get_session (self));
}

static void
show_selection (TdmSnapshotList *self, const TdmViewState *view_state)
{
  g_autoptr (TdmTable) table = tdm_snapshot_table_new (view_state->trace, view_state->snapshots);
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

static void
show_where_edits_go (TdmSnapshotList *self, const TdmTrace *trace)
{
  const char *why = tdm_snapshot_store_why_apart (trace);

  gtk_widget_set_visible (GTK_WIDGET (self->apart_label), why != NULL);
  if (why == NULL)
    return;

  /* Translators: %s is a whole clause, such as “This file is read-only” */
  tdm_label_printf (self->apart_label, _ ("%s, so snapshot edits are kept in your data folder"), why);

  /* A narrow window cuts the label short, so its tooltip repeats it. */
  g_autofree char *tooltip = g_strjoin (
      "\n\n", gtk_label_get_text (self->apart_label),
      _ ("They come back when you open this trace again, but other people and RMV do not see them"), NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->apart_label), tooltip);
}

static void
tdm_snapshot_list_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmSnapshotList *self = TDM_SNAPSHOT_LIST (pane);

  if (changes & TDM_CHANGED_SNAPSHOTS)
    {
      g_autoptr (TdmTable) table = tdm_snapshot_table_new (view_state->trace, view_state->snapshots);

      tdm_table_view_set_table (self->table, table);
      show_where_edits_go (self, view_state->trace);
    }
  if (changes & TDM_CHANGED_SELECTED)
    show_selection (self, view_state);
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

void
tdm_snapshot_list_rename (TdmSnapshotList *self)
{
  tdm_table_view_edit (self->table, on_edited, self);
}

static void
tdm_snapshot_list_class_init (TdmSnapshotListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_snapshot_list_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("timeline/tdm-snapshot-list.ui"));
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
