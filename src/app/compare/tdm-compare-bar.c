/* SPDX-License-Identifier: MIT */

#include "compare/tdm-compare-bar.h"

#include "build/tdm-load.h"
#include "session/tdm-loader.h"
#include "widgets/tdm-chooser.h"
#include "widgets/tdm-graph.h"
#include "widgets/tdm-mode-chooser.h"
#include "widgets/tdm-moment-button.h"

#define MAX_OFFERED_PAIRS 200

struct _TdmCompareBar
{
  TdmPane parent_instance;

  TdmMomentButton *base_button;
  TdmMomentButton *diff_button;
  GtkMenuButton *pairs_button;
  GtkWidget *backwards;
  GtkWidget *open_button;
  GtkWidget *close_button;
  GtkWidget *loading_box;
  GtkProgressBar *progress;
  GtkLabel *own_label;
  TdmGraph *graph;
  GtkBox *other_box;
  GtkLabel *other_label;

  TdmGraph *other_graph;
  TdmLoader *loader;
};

G_DEFINE_FINAL_TYPE (TdmCompareBar, tdm_compare_bar, TDM_TYPE_PANE)

/* Puts both cursors on the snapshots of that name. */
static bool
use_pair (TdmSession *session, const char *name)
{
  for (TdmCursor cursor = TDM_CURSOR_BASE; cursor <= TDM_CURSOR_DIFF; cursor++)
    {
      TdmSession *side = tdm_session_get_side (session, cursor);
      const GArray *snapshots = tdm_session_get_view_state (side)->snapshots;
      int found = tdm_snapshots_find_name (snapshots, name);

      if (found < 0)
        return false;
      tdm_session_set_cursor (side, cursor, tdm_snapshots_get (snapshots, found)->ticks);
    }
  return true;
}

static void
on_use_pair (GtkWidget *widget, const char *action, GVariant *name)
{
  use_pair (tdm_pane_get_session (widget), g_variant_get_string (name, NULL));
}

static GPtrArray *
list_shared_names (const TdmViewState *view_state)
{
  return tdm_snapshots_list_shared_names (view_state->snapshots,
                                          tdm_session_get_view_state (view_state->other)->snapshots);
}

static void
offer_pairs (TdmCompareBar *self, const TdmViewState *view_state)
{
  g_autoptr (GPtrArray) names =
      view_state->other != NULL ? list_shared_names (view_state) : g_ptr_array_new ();
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < MIN (names->len, MAX_OFFERED_PAIRS); i++)
    {
      g_autoptr (GString) label = g_string_new (NULL);

      tdm_text_append_printable (label, names->pdata[i]);
      g_string_replace (label, "_", "__", 0);

      g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "compare.use-pair", "s", names->pdata[i]);
      g_menu_append_item (menu, item);
    }
  gtk_menu_button_set_menu_model (self->pairs_button, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->pairs_button), names->len > 0);
}

static void
show_side (GtkLabel *label, TdmGraph *graph, const TdmTrace *trace, bool is_base)
{
  g_autoptr (GFile) file = g_file_new_for_path (trace->path);
  g_autofree char *title = tdm_file_get_title (file);

  tdm_label_printf (label, is_base ? _ ("Base: %s") : _ ("Diff: %s"), title);
  tdm_graph_set_cursors (graph, 1u << (is_base ? TDM_CURSOR_BASE : TDM_CURSOR_DIFF));
}

static void
show_traces (TdmCompareBar *self, const TdmViewState *view_state)
{
  bool two = view_state->other != NULL;

  if (self->other_graph != NULL)
    gtk_box_remove (self->other_box, GTK_WIDGET (g_steal_pointer (&self->other_graph)));
  gtk_widget_set_visible (GTK_WIDGET (self->other_box), two);
  gtk_widget_set_visible (GTK_WIDGET (self->own_label), two);
  gtk_widget_set_visible (self->close_button, two);
  gtk_widget_set_visible (self->open_button, !two && self->loader == NULL);
  gtk_widget_set_visible (self->loading_box, self->loader != NULL);
  tdm_graph_set_cursors (self->graph, 1u << TDM_CURSOR_BASE | 1u << TDM_CURSOR_DIFF);
  if (!two)
    return;

  self->other_graph = g_object_new (TDM_TYPE_GRAPH, "vexpand", TRUE, NULL);
  tdm_pane_set_session (TDM_PANE (self->other_graph), view_state->other);
  gtk_box_append (self->other_box, GTK_WIDGET (self->other_graph));
  show_side (self->own_label, self->graph, view_state->trace, !view_state->other_is_base);
  show_side (self->other_label, self->other_graph, tdm_session_get_view_state (view_state->other)->trace,
             view_state->other_is_base);
}

static void
tdm_compare_bar_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  gtk_widget_set_visible (TDM_COMPARE_BAR (pane)->backwards,
                          view_state->other == NULL
                              && view_state->cursors[TDM_CURSOR_BASE] > view_state->cursors[TDM_CURSOR_DIFF]);
  if (changes & TDM_CHANGED_OTHER)
    show_traces (TDM_COMPARE_BAR (pane), view_state);
  if (changes & (TDM_CHANGED_OTHER | TDM_CHANGED_SNAPSHOTS))
    offer_pairs (TDM_COMPARE_BAR (pane), view_state);
}

static void
stop_loading (TdmCompareBar *self)
{
  g_clear_pointer (&self->loader, tdm_loader_free);
  show_traces (self, tdm_pane_get_view_state (self));
}

static void
on_loading (void *owner, double fraction, TdmTimeline *preview)
{
  gtk_progress_bar_set_fraction (TDM_COMPARE_BAR (owner)->progress, fraction);
  g_clear_pointer (&preview, tdm_timeline_free);
}

/* Starts from the last snapshot that both traces have, or else from both peaks. */
static void
on_loaded (void *owner, TdmSession *other, const GError *error)
{
  TdmSession *session = tdm_pane_get_session (owner);
  const TdmViewState *view_state = tdm_session_get_view_state (session);

  stop_loading (owner);
  if (error != NULL)
    tdm_session_say (session, "%s", error->message);
  if (other == NULL)
    return;

  const TdmTrace *trace = tdm_session_get_view_state (other)->trace;
  g_autofree char *damage = tdm_trace_describe_damage (trace, &tdm_session_get_view_state (other)->units);
  if (damage != NULL)
    tdm_session_say (session, _ ("The second trace is damaged and was read in part. %s"), damage);
  tdm_session_set_other (session, other);

  g_autoptr (GPtrArray) names = list_shared_names (view_state);
  if (names->len > 0 && use_pair (session, names->pdata[names->len - 1]))
    return;
  tdm_session_set_cursor (session, TDM_CURSOR_BASE, view_state->trace->ledger.peak.ticks);
  tdm_session_set_cursor (other, TDM_CURSOR_DIFF, trace->ledger.peak.ticks);
}

static void
on_file_chosen (GtkWidget *widget, GFile *file)
{
  TdmCompareBar *self = TDM_COMPARE_BAR (widget);

  g_clear_pointer (&self->loader, tdm_loader_free);
  self->loader = tdm_loader_new (file, TDM_ANY_DEVICE, on_loading, on_loaded, self);
  show_traces (self, tdm_pane_get_view_state (self));
}

static void
on_open_clicked (TdmCompareBar *self)
{
  tdm_choose_trace (GTK_WIDGET (self), _ ("Compare with Another Trace"), on_file_chosen);
}

static void
tdm_compare_bar_dispose (GObject *object)
{
  g_clear_pointer (&TDM_COMPARE_BAR (object)->loader, tdm_loader_free);
  G_OBJECT_CLASS (tdm_compare_bar_parent_class)->dispose (object);
}

static void
tdm_compare_bar_class_init (TdmCompareBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_compare_bar_dispose;
  TDM_PANE_CLASS (klass)->update = tdm_compare_bar_update;
  g_type_ensure (TDM_TYPE_GRAPH);
  g_type_ensure (TDM_TYPE_MODE_CHOOSER);
  g_type_ensure (TDM_TYPE_MOMENT_BUTTON);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("compare/tdm-compare-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, base_button);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, diff_button);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, pairs_button);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, open_button);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, close_button);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, loading_box);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, progress);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, own_label);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, graph);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, other_box);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, other_label);
  gtk_widget_class_bind_template_child (widget_class, TdmCompareBar, backwards);
  gtk_widget_class_bind_template_callback (widget_class, on_open_clicked);
  gtk_widget_class_bind_template_callback (widget_class, stop_loading);
  gtk_widget_class_install_action (widget_class, "compare.use-pair", "s", on_use_pair);
}

static void
tdm_compare_bar_init (TdmCompareBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_moment_button_set_cursor (self->base_button, TDM_CURSOR_BASE);
  tdm_moment_button_set_cursor (self->diff_button, TDM_CURSOR_DIFF);
}
