/* SPDX-License-Identifier: MIT */

#include "compare/tdm-leaks-pane.h"

#include "widgets/tdm-group-chooser.h"
#include "widgets/tdm-member-list.h"

struct _TdmLeaksPane
{
  TdmPane parent_instance;

  GtkBox *toggle_box;
  GtkCheckButton *never_destroyed;
  TdmGroupChooser *grouping;
  TdmTableView *table;
  TdmMemberList *members;

  GtkToggleButton *toggles[TDM_N_PRESENCES];
  TdmJob *job;
};

G_DEFINE_FINAL_TYPE (TdmLeaksPane, tdm_leaks_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmComparison *comparison;
  TdmLeakQuery query;
  bool fold;
  TdmGrouping grouping;
  TdmTally tallies[TDM_N_PRESENCES];
  TdmTable *table;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  if (!tdm_comparison_is_of_one_trace (request->comparison))
    return;

  g_autoptr (TdmTable) resources =
      tdm_comparison_find_leaks (request->comparison, request->query, request->tallies);

  request->table =
      request->fold ? tdm_group_table_new (resources, request->grouping) : g_steal_pointer (&resources);
}

static void
request_clear (void *data)
{
  tdm_comparison_unref (((Request *) data)->comparison);
  g_clear_pointer (&((Request *) data)->table, tdm_table_unref);
}

static void
on_done (void *owner, void *data)
{
  TdmLeaksPane *self = owner;
  const Request *request = data;

  for (TdmPresence presence = 0; presence < TDM_N_PRESENCES; presence++)
    {
      const TdmTally *tally = &request->tallies[presence];
      g_autofree char *figures =
          g_strdup_printf (tdm_pane_get_view_state (self)->units.dialect == TDM_DIALECT_TENSORS
                               ? ngettext ("%s tensor, %s", "%s tensors, %s", tally->count)
                               : ngettext ("%s resource, %s", "%s resources, %s", tally->count),
                           tdm_format_count (tally->count).text,
                           tdm_format_size (&tdm_pane_get_view_state (self)->units, tally->bytes).text);

      gtk_label_set_text (
          GTK_LABEL (gtk_widget_get_last_child (gtk_button_get_child (GTK_BUTTON (self->toggles[presence])))),
          figures);
      tdm_widget_describe (self->toggles[presence], NULL, figures);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->toggle_box), request->table != NULL);
  if (request->table == NULL)
    tdm_table_view_set_empty_text (
        self->table, _ ("Not Across Two Traces"),
        _ ("Resources have no identity between runs. Snapshot Delta matches them by group instead."));
  else
    tdm_table_view_set_empty_text (self->table, _ ("No Resources"),
                                   request->query.presences == 0
                                       ? _ ("Turn on one of the three sets above.")
                                       : _ ("The sets that are turned on are empty for these two moments."));
  tdm_table_view_set_table (self->table, request->table);
}

static void
request_table (TdmLeaksPane *self)
{
  const TdmComparison *comparison = tdm_pane_get_view_state (self)->comparison;
  TdmLeakQuery query = { .never_destroyed = gtk_check_button_get_active (self->never_destroyed),
                         .with_objects = true };

  for (TdmPresence presence = 0; presence < TDM_N_PRESENCES; presence++)
    query.presences |= (uint32_t) gtk_toggle_button_get_active (self->toggles[presence]) << presence;
  if (comparison != NULL)
    tdm_job_submit (self->job,
                    &(Request){ tdm_comparison_ref (comparison), query,
                                tdm_group_chooser_is_grouped (self->grouping),
                                tdm_group_chooser_get_grouping (self->grouping) },
                    sizeof (Request));
}

static void
show_members (TdmLeaksPane *self)
{
  tdm_member_list_unfold (self->members, self->table);
}

static void
on_activated (TdmLeaksPane *self, uint32_t row)
{
  if (tdm_table_get_groups (tdm_table_view_get_table (self->table)) == NULL)
    tdm_open_resource_row (self->table, row);
}

static void
tdm_leaks_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if (changes & (TDM_CHANGED_COMPARISON | TDM_CHANGED_STYLE))
    request_table (TDM_LEAKS_PANE (pane));
}

static void
tdm_leaks_pane_class_init (TdmLeaksPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_leaks_pane_update;
  g_type_ensure (TDM_TYPE_GROUP_CHOOSER);
  g_type_ensure (TDM_TYPE_MEMBER_LIST);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("compare/tdm-leaks-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmLeaksPane, toggle_box);
  gtk_widget_class_bind_template_child (widget_class, TdmLeaksPane, never_destroyed);
  gtk_widget_class_bind_template_child (widget_class, TdmLeaksPane, table);
  gtk_widget_class_bind_template_child (widget_class, TdmLeaksPane, grouping);
  gtk_widget_class_bind_template_child (widget_class, TdmLeaksPane, members);
  gtk_widget_class_bind_template_callback (widget_class, show_members);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, request_table);
}

static GtkToggleButton *
add_toggle (TdmLeaksPane *self, TdmPresence presence)
{
  const char *label = _ (tdm_presence_words[presence].title);
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 2));
  GtkWidget *toggle =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", content, "active", presence == TDM_ONLY_IN_DIFF, NULL);

  gtk_box_append (content, gtk_label_new (label));
  gtk_box_append (content, g_object_new (GTK_TYPE_LABEL, "css-classes",
                                         (const char *[]){ "body", "numeric", NULL }, NULL));
  tdm_widget_describe (toggle, label, NULL);
  g_signal_connect_swapped (toggle, "toggled", G_CALLBACK (request_table), self);
  gtk_box_append (self->toggle_box, toggle);
  return GTK_TOGGLE_BUTTON (toggle);
}

static void
tdm_leaks_pane_init (TdmLeaksPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  for (TdmPresence presence = 0; presence < TDM_N_PRESENCES; presence++)
    self->toggles[presence] = add_toggle (self, presence);
  tdm_table_view_set_first_sort (self->table, "size_bytes", true);
}
