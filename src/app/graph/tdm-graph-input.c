/* SPDX-License-Identifier: MIT */

/* The graph under the pointer, the wheel and two fingers. */

#include <math.h>

#include "graph/tdm-graph-menus.h"
#include "graph/tdm-graph-private.h"
#include "tdm-tracks.h"

#define DRAG_THRESHOLD 4
/* How far beside the selection's line a drag still moves it. */
#define GRAB_REACH 5
#define WHEEL_ZOOM 1.3
#define WHEEL_PAN 0.05
#define TOUCHPAD_STEP 20

static double
share_at (const TdmGraph *self, double x)
{
  return self->chart.buckets != NULL ? CLAMP ((x - self->chart.plot.x) / self->chart.plot.width, 0, 1) : 0.5;
}

/* The same within the zoomed range, which in the slim graph is only a part of the width. */
static double
share_of_view_at (TdmGraph *self, double x)
{
  double share =
      tdm_viewport_get_share (tdm_view_state_get_view (tdm_pane_get_view_state (self)),
                              tdm_viewport_get_ticks (tdm_graph_get_view (self), share_at (self, x)));

  return !self->is_slim ? share_at (self, x) : CLAMP (share, 0, 1);
}

static TdmViewport
get_gesture_view (TdmGraph *self)
{
  return tdm_view_state_put_on_axis (tdm_pane_get_view_state (self), self->gesture_view);
}

static const TdmSnapshot *
snapshot_at (const TdmGraph *self, double x, double y)
{
  int marker = tdm_chart_find_marker (&self->chart, x, y);

  return marker >= 0 ? tdm_snapshots_get (self->drawn_snapshots, marker) : NULL;
}

static double
get_distance (TdmGraph *self, TdmSide side, double x)
{
  TdmSelection selection = tdm_pane_get_view_state (self)->selection;

  return fabs (tdm_chart_get_x (&self->chart, side == TDM_SIDE_BASE ? selection.base : selection.diff) - x);
}

static TdmSide
find_nearest_side (TdmGraph *self, double x)
{
  return get_distance (self, TDM_SIDE_BASE, x) < get_distance (self, TDM_SIDE_DIFF, x) ? TDM_SIDE_BASE
                                                                                       : TDM_SIDE_DIFF;
}

/* The ruler is a handle all along. In the full graph a moment's line is none, since a range often starts
 * there. */
static bool
is_on_handle (TdmGraph *self, double x, double y)
{
  bool has_lines = self->is_slim || tdm_view_state_has_range (tdm_pane_get_view_state (self));

  if (self->chart.buckets == NULL)
    return false;
  return tdm_rect_contains (self->chart.ruler, x, y)
         || (has_lines && get_distance (self, find_nearest_side (self, x), x) <= GRAB_REACH);
}

static bool
is_on_link (TdmGraph *self, double x, double y)
{
  return !self->is_slim
         && (snapshot_at (self, x, y) != NULL || tdm_chart_find_flag (&self->chart, x, y) >= 0
             || tdm_graph_find_failure (self, x, y) != NULL);
}

static void
refresh_pointer (TdmGraph *self)
{
  const char *name = NULL;

  if (self->drag == TDM_DRAG_PAN)
    name = "grabbing";
  else if (self->space_is_down)
    name = "grab";
  else if (is_on_link (self, self->pointer_x, self->pointer_y))
    name = "pointer";
  else if (is_on_handle (self, self->pointer_x, self->pointer_y))
    name = "col-resize";
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->canvas), name);
  tdm_graph_refresh_overlay (self);
}

static void
on_motion (TdmGraph *self, double x, double y)
{
  /* GTK repeats the last motion after each frame. */
  if (self->hovering && x == self->motion_x && y == self->motion_y)
    return;
  self->hovering = true;
  self->line_is_keyed = false;
  self->motion_x = x;
  self->motion_y = y;
  self->pointer_x = x;
  self->pointer_y = y;
  if (!self->is_slim)
    tdm_session_set_pointer (tdm_pane_get_session (self), share_at (self, x));
  refresh_pointer (self);
}

static void
on_leave (TdmGraph *self)
{
  tdm_session_set_pointer (tdm_pane_get_session (self), -1);
  self->hovering = false;
  if (gtk_widget_get_mapped (GTK_WIDGET (self->canvas)))
    refresh_pointer (self);
}

/* A time snaps to a marker, and to a failure that the pointer is on. */
static uint64_t
ticks_at (TdmGraph *self, double x)
{
  const TdmSnapshot *snapshot = snapshot_at (self, x, self->chart.plot.y);
  const TdmFailure *failure = tdm_graph_find_failure (self, x, self->pointer_y);

  if (failure != NULL)
    return failure->ticks;
  return snapshot != NULL ? snapshot->ticks : tdm_chart_get_ticks (&self->chart, x);
}

static void
on_drag_begin (TdmGraph *self, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);

  if (self->chart.buckets == NULL || button == GDK_BUTTON_SECONDARY)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  self->gesture_view = tdm_pane_get_view_state (self)->view;
  self->drag_x = x;
  self->drag_ticks = ticks_at (self, x);
  self->grabs_side = is_on_handle (self, x, y);
  self->active_side = find_nearest_side (self, x);
  self->drag = TDM_DRAG_UNDECIDED;
  if (self->space_is_down || button == GDK_BUTTON_MIDDLE)
    self->drag = TDM_DRAG_PAN;

  refresh_pointer (self);
}

static void
on_drag_update (TdmGraph *self, double dx, double dy)
{
  TdmSession *session = tdm_pane_get_session (self);
  const TdmViewState *view_state = tdm_session_get_view_state (session);

  if (self->drag == TDM_DRAG_UNDECIDED && fabs (dx) >= DRAG_THRESHOLD)
    self->drag = self->grabs_side ? TDM_DRAG_SIDE : TDM_DRAG_RANGE;
  if (self->drag == TDM_DRAG_RANGE)
    {
      uint64_t ticks = ticks_at (self, self->drag_x + dx);

      tdm_session_select (session, (TdmSelection){ .base = MIN (self->drag_ticks, ticks),
                                                   .diff = MAX (self->drag_ticks, ticks) });
    }
  else if (self->drag == TDM_DRAG_SIDE)
    tdm_session_move_side (session, self->active_side, ticks_at (self, self->drag_x + dx));
  else if (self->drag == TDM_DRAG_PAN && self->is_slim)
    tdm_session_set_view (session, tdm_viewport_center (tdm_view_state_get_view (view_state),
                                                        tdm_chart_get_ticks (&self->chart, self->drag_x + dx),
                                                        tdm_view_state_get_end (view_state)));
  else if (self->drag == TDM_DRAG_PAN)
    tdm_session_set_view (session, tdm_viewport_pan (get_gesture_view (self), -dx / self->chart.plot.width,
                                                     tdm_view_state_get_end (view_state)));
}

/* A comparison needs both ends, so there a click moves the nearer one. */
static void
select_clicked (TdmGraph *self)
{
  if (tdm_pane_get_view_state (self)->place.view->page == TDM_PAGE_COMPARE)
    tdm_session_move_side (tdm_pane_get_session (self), self->active_side, self->drag_ticks);
  else
    tdm_session_select_moment (tdm_pane_get_session (self), self->drag_ticks);
}

static void
on_drag_end (TdmGraph *self, double dx, double dy)
{
  if (self->drag == TDM_DRAG_UNDECIDED && !self->press_is_used)
    select_clicked (self);
  self->drag = TDM_DRAG_NONE;
  refresh_pointer (self);
}

static void
append_with_ticks (GMenu *menu, const char *label, const char *action, uint64_t ticks)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "t", ticks);
  g_menu_append_item (menu, item);
}

static GMenuModel *
make_menu (TdmGraph *self, uint64_t ticks)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) zoom = g_menu_new ();

  append_with_ticks (menu, _ ("_Add Snapshot"), "win.add-snapshot-at", ticks);
  append_with_ticks (menu, _ ("_Open This Moment"), "win.look-at", ticks);
  if (tdm_view_state_has_range (tdm_pane_get_view_state (self)))
    {
      g_autoptr (GMenuModel) fates = tdm_range_menu_new ();
      g_autoptr (GMenu) range = g_menu_new ();

      g_menu_append (range, _ ("_Compare Start and End"), "win.compare-range");
      g_menu_append_submenu (range, _ ("List _Resources"), fates);
      g_menu_append_section (menu, NULL, G_MENU_MODEL (range));
    }
  g_menu_append (zoom, _ ("Zoom to _Selection"), "win.zoom-to-selection");
  g_menu_append (zoom, _ ("_Reset Zoom"), "win.zoom-reset");
  g_menu_append (zoom, _ ("Go to _Peak"), "win.go-to-peak");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (zoom));
  return G_MENU_MODEL (menu);
}

void
tdm_graph_show_menu (TdmGraph *self, double x, double y)
{
  TdmSession *session = tdm_pane_get_session (self);
  const TdmSnapshot *snapshot = !self->is_slim ? snapshot_at (self, x, y) : NULL;
  g_autoptr (GMenuModel) menu =
      snapshot != NULL ? tdm_snapshot_menu_new () : make_menu (self, tdm_chart_get_ticks (&self->chart, x));

  if (snapshot != NULL && tdm_snapshots_find (tdm_session_get_view_state (session)->selected, snapshot) < 0)
    tdm_session_select_snapshot (session, snapshot, false);
  tdm_popover_menu_show (self->popover, menu, x, y);
}

static void
zoom_to_frame (TdmGraph *self, double x)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  TdmViewport span;

  if (tdm_trace_find_frame_span (
          view_state->trace, tdm_viewport_get_ticks (tdm_graph_get_view (self), share_at (self, x)), &span))
    tdm_session_set_view (tdm_pane_get_session (self),
                          tdm_viewport_fit (span.from, span.to, tdm_view_state_get_end (view_state)));
}

/* A double click leads from work to its row, and zooms to a label. */
static bool
click_slice (TdmGraph *self, double x, double y, int n_presses)
{
  const TdmTrace *trace = tdm_pane_get_view_state (self)->trace;
  const TdmSlice *slice = tdm_slice_track_find (self->chart.slices, trace, self->chart.view, x, y);

  if (slice != NULL && slice->timing != 0 && n_presses == 2)
    tdm_session_show_work (tdm_pane_get_session (self), slice->timing - 1);
  else if (slice != NULL && slice->timing != 0)
    tdm_session_choose_work (tdm_pane_get_session (self), slice->timing - 1);
  else if (slice != NULL && n_presses == 2)
    tdm_session_set_view (tdm_pane_get_session (self),
                          tdm_viewport_fit (slice->from, slice->to, trace->duration));
  return slice != NULL;
}

/* Returns whether the press was on something that the full graph shows. */
static bool
press_link (TdmGraph *self, double x, double y, int n_presses, bool toggles)
{
  TdmSession *session = tdm_pane_get_session (self);
  const TdmSnapshot *snapshot = snapshot_at (self, x, y);
  const TdmFailure *failure = tdm_graph_find_failure (self, x, y);
  int flag = tdm_chart_find_flag (&self->chart, x, y);

  if (click_slice (self, x, y, n_presses))
    return true;
  if (flag >= 0)
    tdm_session_open_finding (session, flag - 1);
  else if (failure != NULL)
    tdm_session_show_time (session, "overview", failure->ticks);
  else if (snapshot != NULL && n_presses == 2 && !toggles)
    tdm_session_show_time (session, "heaps", snapshot->ticks);
  else if (snapshot != NULL)
    tdm_session_select_snapshot (session, snapshot, toggles);
  else
    return false;
  return true;
}

static void
on_pressed (TdmGraph *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));
  bool toggles = (modifiers & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) != 0;
  guint button = gtk_gesture_single_get_current_button (gesture);
  /* A first click on a flag opens the inspector, which moves the graph under the second. */
  bool is_plain_double_click = n_presses == 2 && !toggles && !self->press_is_used;

  if (self->chart.buckets != NULL && button == GDK_BUTTON_SECONDARY)
    tdm_graph_show_menu (self, x, y);
  if (self->chart.buckets == NULL || button != GDK_BUTTON_PRIMARY || self->space_is_down)
    return;

  self->press_is_used = (!self->is_slim && press_link (self, x, y, n_presses, toggles)) || n_presses == 2;
  if (is_plain_double_click && tdm_rect_contains (self->chart.track, x, y))
    zoom_to_frame (self, x);
  else if (is_plain_double_click && !self->is_slim && !tdm_rect_contains (self->chart.slices, x, y))
    tdm_session_show_time (tdm_pane_get_session (self), "heaps", tdm_chart_get_ticks (&self->chart, x));
}

static gboolean
on_scroll (TdmGraph *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  TdmSession *session = tdm_pane_get_session (self);
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double step =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? 1 : TOUCHPAD_STEP;

  if (modifiers & GDK_CONTROL_MASK)
    tdm_session_zoom (session, pow (WHEEL_ZOOM, -dy / step), share_of_view_at (self, self->pointer_x));
  else
    tdm_session_pan (session, (modifiers & GDK_SHIFT_MASK ? dx + dy : dx) / step * WHEEL_PAN);
  return TRUE;
}

static void
on_pinch_begin (TdmGraph *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  double y;

  self->gesture_view = tdm_pane_get_view_state (self)->view;
  self->drag = TDM_DRAG_NONE;
  if (!gtk_gesture_get_bounding_box_center (gesture, &self->drag_x, &y))
    self->drag_x = self->pointer_x;
}

static void
on_pinch (TdmGraph *self, double scale)
{
  tdm_session_set_view (tdm_pane_get_session (self),
                        tdm_viewport_zoom (get_gesture_view (self), scale, share_at (self, self->drag_x),
                                           tdm_view_state_get_end (tdm_pane_get_view_state (self))));
}

/* Space pans while the pointer is over the graph, wherever the focus is, unless it is being typed. */
static gboolean
on_space_pressed (TdmGraph *self, guint key)
{
  if (key != GDK_KEY_space || !self->hovering || self->line_is_keyed
      || GTK_IS_EDITABLE (gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)))))
    return FALSE;
  self->space_is_down = true;
  refresh_pointer (self);
  return TRUE;
}

static void
on_space_released (TdmGraph *self, guint key)
{
  if (key != GDK_KEY_space)
    return;
  self->space_is_down = false;
  refresh_pointer (self);
}

static GtkEventController *
listen (TdmGraph *self, void *controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  return controller;
}

static void
on_map (TdmGraph *self)
{
  self->space_watcher =
      g_object_new (GTK_TYPE_EVENT_CONTROLLER_KEY, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  listen (self, self->space_watcher, "key-pressed", G_CALLBACK (on_space_pressed));
  listen (self, self->space_watcher, "key-released", G_CALLBACK (on_space_released));
  gtk_widget_add_controller (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), self->space_watcher);
}

static void
on_unmap (TdmGraph *self)
{
  gtk_widget_remove_controller (gtk_event_controller_get_widget (self->space_watcher), self->space_watcher);
  self->space_watcher = NULL;
  tdm_session_set_pointer (tdm_pane_get_session (self), -1);
  self->space_is_down = self->hovering = false;
  self->drag = TDM_DRAG_NONE;
}

void
tdm_graph_init_input (TdmGraph *self)
{
  GtkWidget *canvas = GTK_WIDGET (self->canvas);
  GtkEventController *motion =
      listen (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  GtkEventController *drag = listen (self, g_object_new (GTK_TYPE_GESTURE_DRAG, "button", 0, NULL),
                                     "drag-begin", G_CALLBACK (on_drag_begin));
  GtkEventController *pinch = listen (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (on_pinch_begin));

  listen (self, motion, "enter", G_CALLBACK (on_motion));
  listen (self, drag, "drag-update", G_CALLBACK (on_drag_update));
  gtk_widget_add_controller (canvas, listen (self, motion, "leave", G_CALLBACK (on_leave)));
  gtk_widget_add_controller (canvas, listen (self, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL),
                                             "pressed", G_CALLBACK (on_pressed)));
  gtk_widget_add_controller (canvas, listen (self, drag, "drag-end", G_CALLBACK (on_drag_end)));
  gtk_widget_add_controller (canvas, listen (self, pinch, "scale-changed", G_CALLBACK (on_pinch)));
  gtk_widget_add_controller (
      canvas, listen (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
                      G_CALLBACK (on_scroll)));
  gtk_widget_add_controller (canvas, listen (self, gtk_event_controller_key_new (), "key-pressed",
                                             G_CALLBACK (tdm_graph_press_key)));
  g_signal_connect (self, "map", G_CALLBACK (on_map), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (on_unmap), NULL);
}
