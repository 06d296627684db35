/* SPDX-License-Identifier: MIT */

/* The graph under the keyboard. Keys move the selection, and in the full graph the figures under the pointer
 * go with it, so whatever a hover or a click does there, a key does too. */

#include "graph/tdm-graph-private.h"
#include "tdm-marks.h"

#include <math.h>

/* Shares of the view. */
#define KEY_PAN 0.05
#define NEAR_STEP 0.01
#define FAR_STEP 0.1
/* Pixels from the foot of the plot to the marks of failed allocations. */
#define FAILURE_HEIGHT 8

static uint64_t
get_place (TdmGraph *self)
{
  TdmSelection selection = tdm_pane_get_view_state (self)->selection;

  return self->active_side == TDM_SIDE_BASE ? selection.base : selection.diff;
}

static void
read_at (TdmGraph *self, uint64_t ticks)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  TdmRect plot = self->chart.plot;

  if (self->is_slim)
    return;
  if (!tdm_viewport_contains (view_state->view, ticks))
    tdm_session_set_view (tdm_pane_get_session (self),
                          tdm_viewport_center (tdm_view_state_get_view (view_state), ticks,
                                               tdm_view_state_get_end (view_state)));
  self->hovering = self->line_is_keyed = true;
  self->pointer_x = plot.x
                    + MIN (tdm_viewport_get_share (tdm_view_state_get_view (view_state), ticks) * plot.width,
                           plot.width - 1);
  self->pointer_y = plot.y + plot.height - FAILURE_HEIGHT;
  tdm_graph_refresh_overlay (self);
}

/* With Shift the other end stays where it is, as it always does in a comparison. */
static void
move_to (TdmGraph *self, uint64_t ticks, GdkModifierType modifiers)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  TdmSelection selection = view_state->selection;

  if (view_state->place.view->page == TDM_PAGE_COMPARE)
    tdm_session_move_side (tdm_pane_get_session (self), self->active_side, ticks);
  else if (modifiers & GDK_SHIFT_MASK)
    {
      uint64_t anchor = self->active_side == TDM_SIDE_BASE ? selection.diff : selection.base;

      self->active_side = ticks < anchor ? TDM_SIDE_BASE : TDM_SIDE_DIFF;
      tdm_session_select (tdm_pane_get_session (self),
                          (TdmSelection){ .base = MIN (anchor, ticks), .diff = MAX (anchor, ticks) });
    }
  else
    tdm_session_select_moment (tdm_pane_get_session (self), ticks);
  read_at (self, ticks);
}

/* By a share of the view, and at least one unit of time or one event. */
static void
step (TdmGraph *self, int direction, double share, GdkModifierType modifiers)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  move_to (self,
           tdm_viewport_step (tdm_view_state_get_view (view_state), get_place (self), direction * share,
                              tdm_view_state_get_end (view_state)),
           modifiers);
}

static void
press_arrow (TdmGraph *self, int direction, GdkModifierType modifiers)
{
  bool far = (modifiers & GDK_CONTROL_MASK) != 0;

  if (modifiers & GDK_SHIFT_MASK)
    step (self, direction, far ? FAR_STEP : NEAR_STEP, modifiers);
  else if (self->is_slim)
    step (self, direction, far ? FAR_STEP : 1 / self->chart.plot.width, modifiers);
  else
    tdm_session_pan (tdm_pane_get_session (self), direction * (far ? 1 : KEY_PAN));
}

static bool
move (TdmGraph *self, guint key, GdkModifierType modifiers)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_to (self, key == GDK_KEY_End ? tdm_view_state_get_end (view_state) : 0, modifiers);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_to (self,
             tdm_find_mark (view_state->trace, view_state->snapshots, get_place (self),
                            key == GDK_KEY_Page_Up ? -1 : +1),
             modifiers);
  /* Off the Timeline page these two belong to the segments. */
  else if (!self->is_slim && (key == GDK_KEY_comma || key == GDK_KEY_period))
    step (self, key == GDK_KEY_comma ? -1 : +1, NEAR_STEP, modifiers);
  else
    return false;
  return true;
}

static bool
act (TdmGraph *self, guint key, GdkModifierType modifiers)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  bool has_range = tdm_view_state_has_range (view_state);
  bool compares = view_state->place.view->page == TDM_PAGE_COMPARE;
  TdmRect plot = self->chart.plot;

  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))
    tdm_graph_show_menu (
        self, CLAMP (tdm_chart_get_x (&self->chart, get_place (self)), plot.x, plot.x + plot.width - 1),
        plot.y + plot.height / 2);
  else if (key == GDK_KEY_Escape && !compares && (has_range || self->line_is_keyed))
    {
      self->hovering = self->hovering && !self->line_is_keyed;
      self->line_is_keyed = false;
      tdm_session_select_moment (tdm_pane_get_session (self), view_state->selection.diff);
      tdm_graph_refresh_overlay (self);
    }
  else if (!self->is_slim && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter))
    tdm_session_go_to_page (tdm_pane_get_session (self), has_range ? TDM_PAGE_COMPARE : TDM_PAGE_SNAPSHOT);
  else if ((key == GDK_KEY_Up || key == GDK_KEY_Down) && (has_range || compares))
    self->active_side = self->active_side == TDM_SIDE_BASE ? TDM_SIDE_DIFF : TDM_SIDE_BASE;
  else
    return false;
  return true;
}

gboolean
tdm_graph_press_key (TdmGraph *self, guint key, guint code, GdkModifierType modifiers)
{
  if (self->chart.buckets == NULL || (modifiers & GDK_ALT_MASK))
    return FALSE;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    {
      press_arrow (self, key == GDK_KEY_Left ? -1 : +1, modifiers);
      return TRUE;
    }
  return (!(modifiers & GDK_CONTROL_MASK) && move (self, key, modifiers)) || act (self, key, modifiers);
}
