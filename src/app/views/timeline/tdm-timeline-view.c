/* SPDX-License-Identifier: MIT */

/* Timeline: what lies under the full graph, which is the summary and the snapshots. */

#include "views/tdm-view.h"
#include "views/timeline/tdm-snapshot-list.h"
#include "views/timeline/tdm-summary-pane.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-pane.h"

/* Of the width, or in a narrow window of the height. */
#define SUMMARY_SHARE 0.62

#define TDM_TYPE_TIMELINE_VIEW (tdm_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmTimelineView, tdm_timeline_view, TDM, TIMELINE_VIEW, TdmPane)

struct _TdmTimelineView
{
  TdmPane parent_instance;

  GtkPaned *paned;
  TdmSnapshotList *snapshots;
};

G_DEFINE_FINAL_TYPE (TdmTimelineView, tdm_timeline_view, TDM_TYPE_PANE)

static void
share_room (GtkWidget *paned, GdkFrameClock *clock)
{
  int size = gtk_widget_get_size (paned, gtk_orientable_get_orientation (GTK_ORIENTABLE (paned)));

  if (size == 0)
    return;
  gtk_paned_set_position (GTK_PANED (paned), (int) (SUMMARY_SHARE * size));
  g_signal_handlers_disconnect_by_func (clock, share_room, paned);
}

/* Until then it has the size of its old orientation. */
static gboolean
await_layout (GtkWidget *paned, GdkFrameClock *clock, void *data)
{
  g_signal_connect_object (clock, "after-paint", G_CALLBACK (share_room), paned, G_CONNECT_SWAPPED);
  return G_SOURCE_REMOVE;
}

static void
tdm_timeline_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmTimelineView *self = TDM_TIMELINE_VIEW (pane);

  if (!(changes & TDM_CHANGED_WIDTH))
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->snapshots), tdm_trace_has (view_state->trace, TDM_HAS_TIME));
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->paned), view_state->is_narrow
                                                                    ? GTK_ORIENTATION_VERTICAL
                                                                    : GTK_ORIENTATION_HORIZONTAL);
  gtk_widget_add_tick_callback (GTK_WIDGET (self->paned), await_layout, NULL, NULL);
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
  .help_page = "timeline",
  .get_type = tdm_timeline_view_get_type,
  .modes = modes,
  .n_modes = G_N_ELEMENTS (modes),
};
