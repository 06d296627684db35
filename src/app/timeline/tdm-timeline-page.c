/* SPDX-License-Identifier: MIT */

#include "timeline/tdm-timeline-page.h"

#include "findings/tdm-finding-list.h"
#include "tdm-series-bar.h"
#include "timeline/tdm-legend.h"
#include "timeline/tdm-snapshot-list.h"
#include "timeline/tdm-system-pane.h"
#include "widgets/tdm-check-menu.h"
#include "widgets/tdm-chooser.h"
#include "widgets/tdm-graph.h"
#include "widgets/tdm-mode-chooser.h"
#include "widgets/tdm-snapshot-menu.h"

#define GRAPH_SHARE 0.58
#define FINDINGS_SHARE 0.55

struct _TdmTimelinePage
{
  TdmPane parent_instance;

  GtkPaned *paned;
  GtkPaned *lower;
  GtkWidget *range_bar;
  GtkMenuButton *list_button;
  GtkLabel *range_label;
  TdmGraph *graph;
  GtkAdjustment *adjustment;
  TdmSnapshotList *snapshots;
  GtkWidget *system_box;

  GSimpleAction *rename_action;

  bool showing_view;
};

G_DEFINE_FINAL_TYPE (TdmTimelinePage, tdm_timeline_page, TDM_TYPE_PANE)

static void
show_view (TdmTimelinePage *self, const TdmViewState *view_state)
{
  double length = (double) (view_state->view.to - view_state->view.from) + 1;

  self->showing_view = true;
  gtk_adjustment_configure (self->adjustment, (double) view_state->view.from, 0,
                            (double) view_state->trace->duration + 1, length / 20, length, length);
  self->showing_view = false;
}

static void
on_scrolled (TdmTimelinePage *self)
{
  if (self->showing_view)
    return;

  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  double distance = gtk_adjustment_get_value (self->adjustment) - (double) view_state->view.from;
  tdm_session_pan (tdm_pane_get_session (self), distance / gtk_adjustment_get_page_size (self->adjustment));
}

static void
show_range (TdmTimelinePage *self, const TdmViewState *view_state)
{
  TdmViewport range = view_state->range;
  int64_t change = tdm_timeline_get_total (view_state->timeline, range.to)
                   - tdm_timeline_get_total (view_state->timeline, range.from);

  gtk_widget_set_visible (self->range_bar, view_state->has_range);
  /* Translators: a duration, and a signed size or count */
  tdm_label_printf (
      self->range_label, _ ("Selected %s, net change %s"),
      tdm_format_time (&view_state->units, range.to - range.from).text,
      tdm_mode_format_change (tdm_timeline_get_mode (view_state->timeline), &view_state->units, change).text);
}

/* The window may not have been shown yet. */
static void
share_room (TdmTimelinePage *self)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));
  int width;
  int height;

  gtk_window_get_default_size (GTK_WINDOW (window), &width, &height);
  gtk_paned_set_position (self->paned, (int) (GRAPH_SHARE * MAX (gtk_widget_get_height (window), height)));
  gtk_paned_set_position (self->lower, (int) (FINDINGS_SHARE * MAX (gtk_widget_get_width (window), width)));
}

static void
tdm_timeline_page_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmTimelinePage *self = TDM_TIMELINE_PAGE (pane);

  if (changes & TDM_CHANGED_SESSION)
    share_room (self);
  if (changes & TDM_CHANGED_VIEW)
    show_view (self, view_state);
  if (changes & (TDM_CHANGED_RANGE | TDM_CHANGED_TIMELINE | TDM_CHANGED_STYLE))
    show_range (self, view_state);

  g_simple_action_set_enabled (self->rename_action,
                               view_state->selected->len == 1
                                   && !tdm_snapshots_get (view_state->selected, 0)->recorded);
}

static void
rename_snapshot (TdmTimelinePage *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    tdm_snapshot_list_rename (self->snapshots);
}

static void
on_image_chosen (GtkWidget *widget, GFile *file)
{
  g_autoptr (GError) error = NULL;

  if (g_file_peek_path (file) != NULL
      && tdm_graph_export (TDM_TIMELINE_PAGE (widget)->graph, g_file_peek_path (file), &error))
    tdm_session_say (tdm_pane_get_session (widget), _ ("Graph exported"));
  else
    tdm_session_say (tdm_pane_get_session (widget), _ ("Not exported: %s"),
                     error != NULL ? error->message : _ ("Choose a folder on this computer"));
}

static void
export_graph (TdmTimelinePage *self)
{
  tdm_session_go (tdm_pane_get_session (self), TDM_PLACE_TIMELINE);
  tdm_choose_output (GTK_WIDGET (self), _ ("Export Graph as PNG or SVG"),
                     tdm_pane_get_view_state (self)->trace->path, ".png", on_image_chosen);
}

/* From another page, the action always ends with the information in view. */
static void
toggle_system_info (TdmTimelinePage *self, GVariant *wanted, GSimpleAction *action)
{
  bool shown = g_variant_get_boolean (wanted) || !gtk_widget_get_mapped (GTK_WIDGET (self));

  tdm_session_go (tdm_pane_get_session (self), TDM_PLACE_TIMELINE);
  g_simple_action_set_state (action, g_variant_new_boolean (shown));
  gtk_widget_set_visible (self->system_box, shown);
}

void
tdm_timeline_page_add_actions (TdmTimelinePage *self, GActionMap *actions)
{
  g_autoptr (GSimpleAction) info =
      g_simple_action_new_stateful ("system-info", NULL, g_variant_new_boolean (FALSE));

  g_signal_connect_object (info, "change-state", G_CALLBACK (toggle_system_info), self, G_CONNECT_SWAPPED);
  g_action_map_add_action (actions, G_ACTION (info));
  tdm_action_map_add (actions, "export-graph", G_CALLBACK (export_graph), self);
  self->rename_action =
      g_object_ref (tdm_action_map_add (actions, "rename-snapshot", G_CALLBACK (rename_snapshot), self));
}

static gboolean
tdm_timeline_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (TDM_TIMELINE_PAGE (widget)->graph));
}

/* A table would keep Left and Right to itself, though it has no use for them. */
static gboolean
pass_arrows_to_page (TdmTimelinePage *self, guint key, guint code, GdkModifierType modifiers,
                     GtkEventControllerKey *controller)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  return (key == GDK_KEY_Left || key == GDK_KEY_Right) && focus != NULL
         && gtk_widget_get_ancestor (focus, GTK_TYPE_COLUMN_VIEW) != NULL
         && gtk_event_controller_key_forward (controller, GTK_WIDGET (self));
}

static void
tdm_timeline_page_finalize (GObject *object)
{
  g_clear_object (&TDM_TIMELINE_PAGE (object)->rename_action);
  G_OBJECT_CLASS (tdm_timeline_page_parent_class)->finalize (object);
}

static void
tdm_timeline_page_class_init (TdmTimelinePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tdm_timeline_page_finalize;
  widget_class->grab_focus = tdm_timeline_page_grab_focus;
  TDM_PANE_CLASS (klass)->update = tdm_timeline_page_update;
  g_type_ensure (TDM_TYPE_FINDING_LIST);
  g_type_ensure (TDM_TYPE_GRAPH);
  g_type_ensure (TDM_TYPE_LEGEND);
  g_type_ensure (TDM_TYPE_SERIES_BAR);
  g_type_ensure (TDM_TYPE_SNAPSHOT_LIST);
  g_type_ensure (TDM_TYPE_SYSTEM_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("timeline/tdm-timeline-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, paned);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, lower);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, range_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, list_button);

  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, range_label);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, graph);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, adjustment);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, snapshots);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelinePage, system_box);

  gtk_widget_class_bind_template_callback (widget_class, on_scrolled);
}

static void
tdm_timeline_page_init (TdmTimelinePage *self)
{
  static const char *const keys[][2] = { { "Left", "win.pan(-0.05)" },
                                         { "Right", "win.pan(0.05)" },
                                         { "<Control>Left", "win.pan(-1.0)" },
                                         { "<Control>Right", "win.pan(1.0)" } };
  GtkEventController *arrows =
      g_object_new (GTK_TYPE_EVENT_CONTROLLER_KEY, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  g_autoptr (GMenuModel) fates = tdm_range_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_menu_model (self->list_button, fates);
  tdm_widget_add_keys (GTK_WIDGET (self), keys, G_N_ELEMENTS (keys));
  g_signal_connect_swapped (arrows, "key-pressed", G_CALLBACK (pass_arrows_to_page), self);
  gtk_widget_add_controller (GTK_WIDGET (self->snapshots), arrows);
}
