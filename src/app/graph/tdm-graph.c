/* SPDX-License-Identifier: MIT */

#include "graph/tdm-graph-private.h"
#include "report/tdm-report.h"

#define EXPORT_HEADING_HEIGHT 70
#define EXPORT_LEAST_WIDTH 640

G_DEFINE_FINAL_TYPE (TdmGraph, tdm_graph, TDM_TYPE_PANE)

const TdmTimeline *
tdm_graph_get_timeline (TdmGraph *self)
{
  return self->is_slim ? tdm_pane_get_view_state (self)->overview : tdm_pane_get_view_state (self)->timeline;
}

TdmViewport
tdm_graph_get_view (TdmGraph *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  TdmViewport view = self->is_slim ? (TdmViewport){ .from = 0, .to = tdm_view_state_get_end (view_state) }
                                   : view_state->view;

  return tdm_view_state_put_on_axis (view_state, view);
}

static TdmChartSpec
get_spec (TdmGraph *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmStacking *stacking = tdm_timeline_get_stacking (view_state->timeline);
  bool shows_all = stacking == NULL || !stacking->is_narrowed;

  return (TdmChartSpec){
    .timeline = tdm_graph_get_timeline (self),
    .view = tdm_graph_get_view (self),
    .units = view_state->units,
    .snapshots = view_state->snapshots,
    .selected = self->is_slim ? NULL : view_state->selected,
    .slim = self->is_slim,
    .scale = gtk_widget_get_scale_factor (GTK_WIDGET (self)),
    .budget = !self->is_slim && shows_all ? view_state->budget : 0,
  };
}

static GArray *
list_flags (TdmGraph *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  if (self->is_slim || view_state->summary == NULL)
    return NULL;

  GArray *flags = tdm_findings_list_flags (view_state->summary->findings);

  for (guint i = 0; i < flags->len; i++)
    {
      TdmFlag *flag = &g_array_index (flags, TdmFlag, i);

      flag->is_selected = (uint32_t) flag->number - 1 == view_state->finding;
    }
  return flags;
}

static void
describe (TdmGraph *self)
{
  g_autofree char *description = tdm_graph_describe (self);

  tdm_widget_describe (self->canvas, NULL, description);
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmGraph *self = owner;
  TdmChartSpec spec = get_spec (self);

  g_autoptr (GArray) flags = list_flags (self);
  TdmPaint own_paint = *paint;

  own_paint.palette = tdm_pane_get_view_state (self)->palette;
  spec.flags = flags;
  spec.marked = tdm_pane_get_view_state (self)->work + 1;
  tdm_chart_draw (&self->chart, &spec, &own_paint, area);
  g_clear_pointer (&self->drawn_snapshots, g_array_unref);
  self->drawn_snapshots = g_array_ref (tdm_pane_get_view_state (self)->snapshots);
  describe (self);
}

const TdmFailure *
tdm_graph_find_failure (TdmGraph *self, double x, double y)
{
  int found = tdm_chart_find_failure (&self->chart, x, y);

  return found >= 0 ? &tdm_pane_get_view_state (self)->trace->failures.items[found] : NULL;
}

void
tdm_graph_refresh_overlay (TdmGraph *self)
{
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  describe (self);
}

static void
tdm_graph_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmGraph *self = TDM_GRAPH (pane);
  bool is_slim = view_state->place.view->page != TDM_PAGE_TIMELINE;
  TdmChanges drawn = TDM_CHANGED_TIMELINE | TDM_CHANGED_TAIL | TDM_CHANGED_STYLE | TDM_CHANGED_SNAPSHOTS;

  if (!is_slim)
    drawn |= TDM_CHANGED_VIEW | TDM_CHANGED_FINDING | TDM_CHANGED_WORK | TDM_CHANGED_BUDGET
             | TDM_CHANGED_SELECTED_SNAPSHOTS;
  if (is_slim != self->is_slim)
    {
      self->is_slim = is_slim;
      self->hovering = self->line_is_keyed = false;
      tdm_session_set_pointer (tdm_pane_get_session (self), -1);
      drawn = TDM_CHANGED_ALL;
    }
  if (changes & drawn)
    tdm_canvas_invalidate (self->canvas);
  else if (changes & (TDM_CHANGED_VIEW | TDM_CHANGED_SELECTION | TDM_CHANGED_PLACE))
    tdm_graph_refresh_overlay (self);
}

bool
tdm_graph_export (TdmGraph *self, const char *path, GError **error)
{
  TdmChartSpec spec = get_spec (self);
  int width = gtk_widget_get_width (GTK_WIDGET (self));

  spec.selected = NULL;
  return tdm_chart_export (&spec, tdm_pane_get_view_state (self)->palette, MAX (width, EXPORT_LEAST_WIDTH),
                           gtk_widget_get_height (GTK_WIDGET (self)) + EXPORT_HEADING_HEIGHT, path, error);
}

static gboolean
tdm_graph_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (TDM_GRAPH (widget)->canvas));
}

static void
tdm_graph_finalize (GObject *object)
{
  TdmGraph *self = TDM_GRAPH (object);

  tdm_chart_clear (&self->chart);
  g_clear_pointer (&self->drawn_snapshots, g_array_unref);
  G_OBJECT_CLASS (tdm_graph_parent_class)->finalize (object);
}

static void
tdm_graph_class_init (TdmGraphClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_graph_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = tdm_graph_grab_focus;
  TDM_PANE_CLASS (klass)->update = tdm_graph_update;
}

static void
tdm_graph_init (TdmGraph *self)
{
  static const TdmPainter painter = { .draw = draw, .draw_overlay = tdm_graph_draw_overlay };

  self->canvas = g_object_new (TDM_TYPE_CANVAS, "vexpand", TRUE, "focusable", TRUE, NULL);
  self->popover = g_object_new (GTK_TYPE_POPOVER_MENU, NULL);
  gtk_widget_set_parent (GTK_WIDGET (self->popover), GTK_WIDGET (self->canvas));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Timeline graph"), NULL);
  self->active_side = TDM_SIDE_DIFF;
  tdm_graph_init_input (self);
}
