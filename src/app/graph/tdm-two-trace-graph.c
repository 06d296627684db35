/* SPDX-License-Identifier: MIT */

#include "graph/tdm-two-trace-graph.h"

#include "session/tdm-loader.h"
#include "tdm-marks.h"
#include "widgets/tdm-canvas.h"
#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 8
#define KEY_STEP 0.01

struct _TdmTwoTraceGraph
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  TdmSide active_side;
  double drag_x;
};

G_DEFINE_FINAL_TYPE (TdmTwoTraceGraph, tdm_two_trace_graph, TDM_TYPE_PANE)

typedef struct
{
  const TdmViewState *view_state;
  uint64_t ticks;
  TdmColor color;
} Side;

static Side
get_side (TdmTwoTraceGraph *self, TdmSide which)
{
  Side side = { .color = which == TDM_SIDE_BASE ? tdm_pane_get_view_state (self)->palette->accent
                                                : tdm_pane_get_view_state (self)->palette->increase };

  side.view_state = tdm_view_state_get_side (tdm_pane_get_view_state (self), which, &side.ticks);
  return side;
}

/* Two traces may have different clocks. One without a rate is stretched over the whole chart. */
static double
get_share_of_width (TdmTwoTraceGraph *self, const TdmTrace *trace)
{
  const TdmTrace *base = get_side (self, TDM_SIDE_BASE).view_state->trace;
  const TdmTrace *diff = get_side (self, TDM_SIDE_DIFF).view_state->trace;

  if (base->ticks_per_second == 0 || diff->ticks_per_second == 0 || trace->duration == 0)
    return 1;

  double longest = MAX ((double) base->duration / base->ticks_per_second,
                        (double) diff->duration / diff->ticks_per_second);

  return (double) trace->duration / trace->ticks_per_second / longest;
}

static double
get_width (TdmTwoTraceGraph *self, const TdmTrace *trace)
{
  return MAX ((gtk_widget_get_width (GTK_WIDGET (self)) - 2 * MARGIN) * get_share_of_width (self, trace), 1);
}

static double
get_x (TdmTwoTraceGraph *self, const TdmTrace *trace, uint64_t ticks)
{
  return floor (MARGIN
                + tdm_viewport_get_share ((TdmViewport){ .to = trace->duration }, ticks)
                      * get_width (self, trace));
}

static int64_t
get_peak (Side side)
{
  return tdm_trace_get_main_peak (side.view_state->trace).bytes;
}

static char *
describe_side (Side side, TdmSide which)
{
  const TdmTrace *trace = side.view_state->trace;
  g_autoptr (GFile) file = g_file_new_for_path (trace->path);
  g_autofree char *title = tdm_file_get_title (file);

  return g_strdup_printf (which == TDM_SIDE_BASE ? _ ("Base: %s, peak %s") : _ ("Diff: %s, peak %s"), title,
                          tdm_format_size (&side.view_state->units, get_peak (side)).text);
}

/* A timeline of what the peak is of, or NULL if the overview is one. */
static TdmTimeline *
make_timeline (const TdmViewState *view_state)
{
  if (tdm_trace_has (view_state->trace, TDM_HAS_CACHING_ALLOCATOR))
    return tdm_timeline_new (view_state->trace, TDM_MODE_SIZE, 1u << TDM_SERIES_UNBOUND);
  if (tdm_timeline_get_mode (view_state->overview) == TDM_MODE_COUNT)
    return tdm_timeline_new (view_state->trace, TDM_MODE_HEAP, 0);
  return NULL;
}

static void
draw_curve (TdmTwoTraceGraph *self, const TdmPaint *paint, TdmRect plot, Side side, double top)
{
  const TdmTrace *trace = side.view_state->trace;
  double width = get_width (self, trace);
  double bottom = plot.y + plot.height;
  g_autoptr (TdmTimeline) of_bytes = make_timeline (side.view_state);
  g_autoptr (GArray) buckets = tdm_timeline_get_buckets (
      of_bytes != NULL ? of_bytes : side.view_state->overview, 0, trace->duration, (uint32_t) width);

  cairo_move_to (paint->cr, MARGIN, bottom);
  for (guint i = 0; i < buckets->len; i++)
    {
      double y = bottom - plot.height * (double) g_array_index (buckets, TdmBucket, i).total / top;

      cairo_line_to (paint->cr, MARGIN + width * i / buckets->len, y);
      cairo_line_to (paint->cr, MARGIN + width * (i + 1) / buckets->len, y);
    }
  cairo_line_to (paint->cr, MARGIN + width, bottom);
  tdm_paint_set_color (paint, side.color, 0.15);
  cairo_fill_preserve (paint->cr);
  tdm_paint_set_color (paint, side.color, 1);
  cairo_set_line_width (paint->cr, 1.5);
  cairo_stroke (paint->cr);
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmTwoTraceGraph *self = owner;
  TdmRect plot = { .y = paint->line_height + MARGIN,
                   .width = area.width,
                   .height = area.height - paint->line_height - 2 * MARGIN };
  double top = (double) MAX (
      MAX (get_peak (get_side (self, TDM_SIDE_BASE)), get_peak (get_side (self, TDM_SIDE_DIFF))), 1);
  double half = area.width / 2 - MARGIN;

  for (TdmSide which = TDM_SIDE_BASE; which <= TDM_SIDE_DIFF; which++)
    {
      Side side = get_side (self, which);
      g_autofree char *label = describe_side (side, which);
      bool is_base = which == TDM_SIDE_BASE;

      draw_curve (self, paint, plot, side, top);
      tdm_paint_text (
          paint,
          (TdmRect){
              .x = is_base ? MARGIN : area.width / 2, .y = 2, .width = half, .height = paint->line_height },
          is_base ? 0 : 1, label, side.color, 1);
    }
}

static void
draw_moments (void *owner, const TdmPaint *paint, TdmRect area)
{
  for (TdmSide which = TDM_SIDE_BASE; which <= TDM_SIDE_DIFF; which++)
    {
      Side side = get_side (owner, which);
      double top = paint->line_height + 4;
      /* Side by side, where both are at one time. */
      double x = get_x (owner, side.view_state->trace, side.ticks) - (which == TDM_SIDE_BASE ? 2 : 0);

      tdm_paint_fill (paint, (TdmRect){ .x = x, .y = top, .width = 2, .height = area.height - top },
                      side.color, 1);
    }
}

static double
get_distance (TdmTwoTraceGraph *self, TdmSide which, double x)
{
  Side side = get_side (self, which);

  return fabs (get_x (self, side.view_state->trace, side.ticks) - x);
}

static void
on_drag_update (TdmTwoTraceGraph *self, double dx)
{
  const TdmTrace *trace = get_side (self, self->active_side).view_state->trace;
  double share = (self->drag_x + dx - MARGIN) / get_width (self, trace);

  tdm_session_move_side (tdm_pane_get_session (self), self->active_side,
                         tdm_viewport_get_ticks ((TdmViewport){ .to = trace->duration }, share));
}

static void
on_drag_begin (TdmTwoTraceGraph *self, double x)
{
  self->drag_x = x;
  self->active_side = get_distance (self, TDM_SIDE_BASE, x) < get_distance (self, TDM_SIDE_DIFF, x)
                          ? TDM_SIDE_BASE
                          : TDM_SIDE_DIFF;
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  on_drag_update (self, 0);
}

static bool
press_key (void *owner, guint key)
{
  TdmTwoTraceGraph *self = owner;
  Side side = get_side (self, self->active_side);
  const TdmTrace *trace = side.view_state->trace;
  uint64_t step = MAX ((uint64_t) ((double) trace->duration * KEY_STEP), 1);

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    self->active_side = self->active_side == TDM_SIDE_BASE ? TDM_SIDE_DIFF : TDM_SIDE_BASE;
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    tdm_session_move_side (tdm_pane_get_session (self), self->active_side,
                           key == GDK_KEY_Left ? side.ticks - MIN (side.ticks, step) : side.ticks + step);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    tdm_session_move_side (
        tdm_pane_get_session (self), self->active_side,
        tdm_find_mark (trace, side.view_state->snapshots, side.ticks, key == GDK_KEY_Page_Up ? -1 : +1));
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    tdm_session_move_side (tdm_pane_get_session (self), self->active_side,
                           key == GDK_KEY_Home ? 0 : trace->duration);
  else
    return false;
  return true;
}

static void
tdm_two_trace_graph_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmTwoTraceGraph *self = TDM_TWO_TRACE_GRAPH (pane);
  g_autofree char *base = describe_side (get_side (self, TDM_SIDE_BASE), TDM_SIDE_BASE);
  g_autofree char *diff = describe_side (get_side (self, TDM_SIDE_DIFF), TDM_SIDE_DIFF);
  g_autofree char *both = g_strjoin ("\n", base, diff, NULL);

  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (changes & (TDM_CHANGED_OTHER | TDM_CHANGED_TRACE | TDM_CHANGED_STYLE | TDM_CHANGED_PLACE))
    {
      tdm_widget_describe (self->canvas, NULL, both);
      tdm_canvas_invalidate (self->canvas);
    }
}

static void
tdm_two_trace_graph_class_init (TdmTwoTraceGraphClass *klass)
{
  TDM_PANE_CLASS (klass)->update = tdm_two_trace_graph_update;
}

static void
tdm_two_trace_graph_init (TdmTwoTraceGraph *self)
{
  static const TdmPainter painter = { .draw = draw, .draw_overlay = draw_moments, .press_key = press_key };
  GtkGesture *drag = gtk_gesture_drag_new ();

  self->active_side = TDM_SIDE_DIFF;
  self->canvas = g_object_new (TDM_TYPE_CANVAS, "vexpand", TRUE, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Graphs of both traces"), NULL);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  gtk_widget_add_controller (GTK_WIDGET (self->canvas), GTK_EVENT_CONTROLLER (drag));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
}
