/* SPDX-License-Identifier: MIT */

/* The user's scrolling. */

#include "tdm-table-view-private.h"

#include <math.h>

static void
on_scrolled (TdmTableView *self, GtkAdjustment *adjustment)
{
  double position = gtk_adjustment_get_value (adjustment);

  if (position + gtk_adjustment_get_page_size (adjustment) >= gtk_adjustment_get_upper (adjustment))
    self->is_scrolled_back = false;
  else if (position < self->scroll_position)
    self->is_scrolled_back = true;
  self->scroll_position = position;
}

bool
tdm_table_view_may_follow (TdmTableView *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  if (!self->follows_live_end)
    self->is_scrolled_back = false;
  self->follows_live_end = view_state->is_live && view_state->selection.diff >= view_state->trace->duration;
  return !(self->follows_live_end && self->is_scrolled_back);
}

static gboolean
turn_wheel (GtkWidget *widget, GdkFrameClock *clock, void *data)
{
  TdmTableView *self = TDM_TABLE_VIEW (widget);
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (self->scroller);
  /* As far as a step goes in any GtkScrolledWindow. */
  double step = pow (gtk_adjustment_get_page_size (adjustment), 2.0 / 3);

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) + self->wheel_steps * step);
  self->wheel_steps = 0;
  return G_SOURCE_REMOVE;
}

/* Before GTK 4.12, a list that is scrolled twice between two layouts can jump to its end. So the steps of a
 * wheel are added up, and taken once a frame. GDK does that for a touchpad. */
static gboolean
on_wheel (TdmTableView *self, double dx, double dy, GtkEventControllerScroll *wheel)
{
  if (gtk_event_controller_scroll_get_unit (wheel) != GDK_SCROLL_UNIT_WHEEL || dy == 0
      || gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (wheel)) & GDK_SHIFT_MASK)
    return GDK_EVENT_PROPAGATE;

  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (self->scroller);

  /* A table that shows all its rows leaves the wheel to the panel around it. */
  if (gtk_adjustment_get_upper (adjustment) <= gtk_adjustment_get_page_size (adjustment))
    return GDK_EVENT_PROPAGATE;
  if (self->wheel_steps == 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), turn_wheel, NULL, NULL);
  self->wheel_steps += dy;
  return GDK_EVENT_STOP;
}

void
tdm_table_view_init_scrolling (TdmTableView *self)
{
  g_signal_connect_object (gtk_scrolled_window_get_vadjustment (self->scroller), "value-changed",
                           G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
  if (gtk_check_version (4, 12, 0) == NULL)
    return;

  GtkEventController *wheel = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);

  g_signal_connect_object (wheel, "scroll", G_CALLBACK (on_wheel), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (GTK_WIDGET (self->columns), wheel);
}
