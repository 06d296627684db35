/* SPDX-License-Identifier: MIT */

/* Timeline: what lies under the full graph, which is the summary and the snapshots. */

#include "views/tdm-view.h"
#include "views/timeline/tdm-snapshot-list.h"
#include "views/timeline/tdm-summary-pane.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-pane.h"

#define SUMMARY_SHARE 0.62

#define TDM_TYPE_TIMELINE_VIEW (tdm_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmTimelineView, tdm_timeline_view, TDM, TIMELINE_VIEW, TdmPane)

struct _TdmTimelineView
{
  TdmPane parent_instance;

  GtkWidget *switcher;
  GtkToggleButton *summary_button;
  GtkToggleButton *snapshots_button;
  GtkPaned *paned;
  GtkWidget *summary;
  GtkWidget *snapshots;
};

G_DEFINE_FINAL_TYPE (TdmTimelineView, tdm_timeline_view, TDM_TYPE_PANE)

static gboolean
share_room (GtkWidget *paned, GdkFrameClock *clock, void *data)
{
  if (gtk_widget_get_width (paned) == 0)
    return G_SOURCE_CONTINUE;
  gtk_paned_set_position (GTK_PANED (paned), (int) (SUMMARY_SHARE * gtk_widget_get_width (paned)));
  return G_SOURCE_REMOVE;
}

/* A narrow window has room for only one of the two. */
static void
show_halves (TdmTimelineView *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  bool has_time = tdm_trace_has (view_state->trace, TDM_HAS_TIME);
  bool shows_one = view_state->is_narrow && has_time;
  bool wants_snapshots = gtk_toggle_button_get_active (self->snapshots_button);

  gtk_widget_set_visible (self->switcher, shows_one);
  gtk_widget_set_visible (self->summary, !shows_one || !wants_snapshots);
  gtk_widget_set_visible (self->snapshots, shows_one ? wants_snapshots : has_time);
}

static void
tdm_timeline_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmTimelineView *self = TDM_TIMELINE_VIEW (pane);

  if ((changes & TDM_CHANGED_FINDING) && view_state->finding != TDM_NONE)
    gtk_toggle_button_set_active (self->summary_button, TRUE);
  else if ((changes & TDM_CHANGED_SELECTED_SNAPSHOTS) && view_state->selected->len > 0)
    gtk_toggle_button_set_active (self->snapshots_button, TRUE);
  if (!(changes & TDM_CHANGED_WIDTH))
    return;
  show_halves (self);
  gtk_widget_add_tick_callback (GTK_WIDGET (self->paned), share_room, NULL, NULL);
}

/* A table would keep Left and Right to itself, though it has no use for them. */
static gboolean
pass_arrows_to_graph (TdmTimelineView *self, guint key, guint code, GdkModifierType modifiers,
                      GtkEventControllerKey *controller)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  return (key == GDK_KEY_Left || key == GDK_KEY_Right) && focus != NULL
         && gtk_widget_get_ancestor (focus, GTK_TYPE_COLUMN_VIEW) != NULL
         && gtk_event_controller_key_forward (controller, GTK_WIDGET (self));
}

static void
tdm_timeline_view_class_init (TdmTimelineViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_timeline_view_update;
  g_type_ensure (TDM_TYPE_SUMMARY_PANE);
  g_type_ensure (TDM_TYPE_SNAPSHOT_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/timeline/tdm-timeline-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmTimelineView, paned);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelineView, switcher);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelineView, summary_button);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelineView, snapshots_button);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelineView, summary);
  gtk_widget_class_bind_template_callback (widget_class, show_halves);
  gtk_widget_class_bind_template_child (widget_class, TdmTimelineView, snapshots);
  gtk_widget_class_bind_template_callback (widget_class, pass_arrows_to_graph);
}

static void
tdm_timeline_view_init (TdmTimelineView *self)
{
  static const TdmKey keys[] = { { .trigger = "Left", .action = "win.pan(-0.05)" },
                                 { .trigger = "Right", .action = "win.pan(0.05)" },
                                 { .trigger = "<Control>Left", .action = "win.pan(-1.0)" },
                                 { .trigger = "<Control>Right", .action = "win.pan(1.0)" } };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_widget_add_keys (GTK_WIDGET (self), keys, G_N_ELEMENTS (keys));
}

static const TdmViewMode modes[] = { { .word = { .key = "timeline", .title = N_ ("Timeline") } } };

const TdmView tdm_timeline_view = {
  .word = { .title = N_ ("Timeline"), .explanation = N_ ("When was memory used, and what is wrong?") },
  .page = TDM_PAGE_TIMELINE,
  .help_page = "views#timeline",
  .get_type = tdm_timeline_view_get_type,
  .modes = modes,
  .n_modes = G_N_ELEMENTS (modes),
};
