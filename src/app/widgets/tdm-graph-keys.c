/* SPDX-License-Identifier: MIT */

/* The graph under the keyboard. Where it has no cursor, keys move the line that otherwise follows the
 * pointer, so whatever a hover or a click does there, a key does too. */

#include "tdm-marks.h"
#include "widgets/tdm-graph-private.h"

#define KEY_PAN 0.05
#define NEAR_STEP 0.01
#define FAR_STEP 0.1

static bool
has_line (const TdmGraph *self)
{
  return self->hovering && self->pointer_x >= self->chart.plot.x
         && self->pointer_x < self->chart.plot.x + self->chart.plot.width;
}

static bool
line_is_ours (TdmGraph *self)
{
  /* Not the chart's view, which is a frame behind when keys come fast. */
  return self->line_is_keyed && has_line (self)
         && tdm_viewport_equal (self->line_view, tdm_pane_get_view_state (self)->view);
}

static uint64_t
get_place (TdmGraph *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  if (self->cursors != 0)
    return view_state->cursors[self->active_cursor];
  if (line_is_ours (self))
    return self->line_ticks;
  return has_line (self) ? tdm_chart_get_ticks (&self->chart, self->pointer_x)
                         : tdm_viewport_get_ticks (view_state->view, 0.5);
}

static void
set_place (TdmGraph *self, uint64_t ticks)
{
  TdmSession *session = tdm_pane_get_session (self);
  const TdmViewState *view_state = tdm_session_get_view_state (session);
  TdmRect plot = self->chart.plot;

  if (self->cursors != 0)
    {
      tdm_session_set_cursor (session, self->active_cursor, ticks);
      return;
    }
  if (!tdm_viewport_contains (view_state->view, ticks))
    tdm_session_set_view (session,
                          tdm_viewport_center (view_state->view, ticks, view_state->trace->duration));
  self->hovering = self->line_is_keyed = true;
  self->line_ticks = ticks;
  self->line_view = view_state->view;
  self->pointer_x =
      plot.x + MIN (tdm_viewport_get_share (view_state->view, ticks) * plot.width, plot.width - 1);
  /* Where the marks of failed allocations are. */
  self->pointer_y = plot.y + plot.height - 8;
  tdm_graph_refresh_overlay (self);
}

/* By a share of the view, and at least one unit of time. */
static uint64_t
step_from (TdmGraph *self, uint64_t ticks, int direction, double share)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  uint64_t step =
      MAX (tdm_viewport_get_ticks (view_state->view, share) - view_state->view.from, TDM_SHORTEST_STEP);

  return direction < 0 ? ticks - MIN (ticks, step) : ticks + MIN (step, view_state->trace->duration - ticks);
}

/* The line carries one end of the range. */
static void
extend_range (TdmGraph *self, int direction, double share)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  uint64_t from = get_place (self);
  uint64_t to = step_from (self, from, direction, share);

  if (view_state->has_range && (view_state->range.from == from || view_state->range.to == from))
    from = view_state->range.from == from ? view_state->range.to : view_state->range.from;
  set_place (self, to);
  tdm_session_set_range (tdm_pane_get_session (self),
                         from != to ? &(TdmViewport){ MIN (from, to), MAX (from, to) } : NULL);
}

static void
press_arrow (TdmGraph *self, int direction, GdkModifierType modifiers)
{
  bool far = (modifiers & GDK_CONTROL_MASK) != 0;

  if (self->cursors != 0)
    set_place (self,
               step_from (self, get_place (self), direction, far ? FAR_STEP : 1 / self->chart.plot.width));
  else if (modifiers & GDK_SHIFT_MASK)
    extend_range (self, direction, far ? FAR_STEP : NEAR_STEP);
  else
    tdm_session_pan (tdm_pane_get_session (self), direction * (far ? 1 : KEY_PAN));
}

static bool
move (TdmGraph *self, guint key)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  if (key == GDK_KEY_Home || key == GDK_KEY_End)
    set_place (self, key == GDK_KEY_End ? view_state->trace->duration : 0);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    set_place (self, tdm_find_mark (view_state->trace, view_state->snapshots, get_place (self),
                                    key == GDK_KEY_Page_Up ? -1 : +1));
  else if (self->cursors == 0 && (key == GDK_KEY_comma || key == GDK_KEY_period))
    set_place (self, step_from (self, get_place (self), key == GDK_KEY_comma ? -1 : +1, NEAR_STEP));
  else
    return false;
  return true;
}

static bool
act (TdmGraph *self, guint key, GdkModifierType modifiers)
{
  TdmSession *session = tdm_pane_get_session (self);
  TdmRect plot = self->chart.plot;

  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))
    tdm_graph_show_menu (self, line_is_ours (self) ? self->pointer_x : plot.x + plot.width / 2,
                         plot.y + plot.height / 2);
  else if (key == GDK_KEY_Escape && (tdm_pane_get_view_state (self)->has_range || line_is_ours (self)))
    {
      self->hovering &= !self->line_is_keyed;
      tdm_session_set_range (session, NULL);
      tdm_graph_refresh_overlay (self);
    }
  else if (self->cursors == 0 && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.look-at", "t", get_place (self));
  else if (line_is_ours (self) && key == GDK_KEY_d && (modifiers & GDK_CONTROL_MASK))
    tdm_session_add_snapshot (session, self->line_ticks);
  else if ((key == GDK_KEY_Up || key == GDK_KEY_Down) && __builtin_popcount (self->cursors) == 2)
    self->active_cursor = self->active_cursor == TDM_CURSOR_BASE ? TDM_CURSOR_DIFF : TDM_CURSOR_BASE;
  else
    return false;
  return true;
}

gboolean
tdm_graph_press_key (TdmGraph *self, guint key, guint code, GdkModifierType modifiers)
{
  if (self->chart.buckets == NULL || (modifiers & GDK_ALT_MASK))
    return FALSE;
  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return (!(modifiers & GDK_CONTROL_MASK) && move (self, key)) || act (self, key, modifiers);
  press_arrow (self, key == GDK_KEY_Left ? -1 : +1, modifiers);
  return TRUE;
}
