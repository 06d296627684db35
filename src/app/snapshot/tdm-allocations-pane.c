/* SPDX-License-Identifier: MIT */

#include "snapshot/tdm-allocations-pane.h"

#include <math.h>

#include "snapshot/tdm-allocation-picture.h"
#include "snapshot/tdm-bind-history-view.h"
#include "tdm-allocation-sizes.h"
#include "widgets/tdm-filter-bar.h"
#include "widgets/tdm-member-list.h"

struct _TdmAllocationsPane
{
  TdmPane parent_instance;

  TdmTableView *table;
  TdmFilterBar *filters;
  GtkToggleButton *to_scale;
  GtkLabel *aliasing;
  GtkWidget *inside;
  GtkLabel *title;
  GtkLabel *figures;
  TdmTableView *resources;

  uint64_t largest;
};

G_DEFINE_FINAL_TYPE (TdmAllocationsPane, tdm_allocations_pane, TDM_TYPE_PANE)

static void
draw_bar (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area)
{
  TdmAllocationsPane *self = owner;
  const TdmState *state;
  const TdmLiveAllocation *allocation = tdm_allocation_table_get (table, row, &state);

  if (gtk_toggle_button_get_active (self->to_scale))
    area.width =
        MAX (round (area.width * MIN ((double) allocation->range.size / (double) self->largest, 1)), 2);
  tdm_draw_allocation (paint, area, state, allocation);
}

static void
list_allocations (TdmAllocationsPane *self)
{
  const TdmState *state = tdm_pane_get_view_state (self)->state;
  TdmFilter filter = tdm_filter_bar_get (self->filters);

  if (state == NULL)
    return;

  g_autoptr (GArray) rows = tdm_state_filter_allocations (state, &filter);
  g_autoptr (TdmTable) table = tdm_allocation_table_new (state, rows);
  self->largest = 1;
  for (guint i = 0; i < rows->len; i++)
    self->largest = MAX (self->largest, state->allocations[g_array_index (rows, uint32_t, i)].range.size);
  tdm_table_view_set_empty_text (self->table, _ ("No Allocations"),
                                 state->n_allocations > 0 ? _ ("The filters leave none at this moment.")
                                                          : _ ("No memory is allocated at this moment."));
  tdm_table_view_set_table (self->table, table);
}

static void
show_inside (TdmAllocationsPane *self, const TdmViewState *view_state, bool reveal)
{
  const TdmState *state = view_state->state;
  const TdmUnits *units = &view_state->units;
  uint32_t row = view_state->allocation != TDM_NONE
                     ? tdm_state_find_allocation (state, view_state->allocation)
                     : TDM_NONE;

  gtk_widget_set_visible (self->inside, row != TDM_NONE);
  if (row == TDM_NONE)
    return;

  const TdmLiveAllocation *allocation = &state->allocations[row];
  g_autofree char *title = tdm_describe_allocation (view_state->trace, allocation->id);
  g_autoptr (GArray) rows =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (uint32_t)),
                           state->members + allocation->first_member, allocation->n_members);
  g_autoptr (TdmTable) table = tdm_resource_table_new (state, rows);

  gtk_label_set_text (self->title, title);
  if (allocation->saved < TDM_LEAST_SAVING)
    tdm_label_printf (self->figures, tdm_pane_term (self, _ ("Unbound %s · Largest gap %s")),
                      tdm_format_size (units, allocation->range.size - allocation->bound).text,
                      tdm_format_size (units, allocation->largest_gap).text);
  else
    tdm_label_printf (self->figures, _ ("Unbound %s · Largest gap %s · Aliasing saves %s"),
                      tdm_format_size (units, allocation->range.size - allocation->bound).text,
                      tdm_format_size (units, allocation->largest_gap).text,
                      tdm_format_size (units, allocation->saved).text);
  tdm_table_view_set_table (self->resources, table);
  tdm_table_view_select (self->resources, &(uint64_t){ view_state->resource }, 1, reveal);
}

static void
on_picked (TdmAllocationsPane *self)
{
  uint32_t row = tdm_table_view_get_first_selected (self->table);

  tdm_session_set_subject (
      tdm_pane_get_session (self), tdm_pane_get_view_state (self)->resource,
      row != TDM_NONE ? (uint32_t) tdm_table_get_identity (tdm_table_view_get_table (self->table), row)
                      : TDM_NONE);
}

static void
on_scale_toggled (TdmAllocationsPane *self)
{
  tdm_table_view_redraw (self->table);
}

static void
on_events_clicked (TdmAllocationsPane *self)
{
  tdm_session_show_events (tdm_pane_get_session (self),
                           tdm_pane_get_view_state (self)->allocation | TDM_SUBJECT_ALLOCATION);
}

static void
tdm_allocations_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmAllocationsPane *self = TDM_ALLOCATIONS_PANE (pane);
  uint32_t row = tdm_table_view_get_first_selected (self->table);

  if ((changes & TDM_CHANGED_SUBJECT)
      && (row == TDM_NONE
          || tdm_table_get_identity (tdm_table_view_get_table (self->table), row) != view_state->allocation))
    tdm_table_view_select (self->table, &(uint64_t){ view_state->allocation }, 1, true);
  if (changes & TDM_CHANGED_STATE)
    list_allocations (self);
  if (view_state->state != NULL && (changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE)))
    {
      g_autofree char *aliasing = tdm_state_describe_aliasing (view_state->state, &view_state->units);

      gtk_label_set_text (self->aliasing, aliasing != NULL ? aliasing : "");
    }
  if (view_state->state != NULL && (changes & (TDM_CHANGED_STATE | TDM_CHANGED_SUBJECT | TDM_CHANGED_STYLE)))
    show_inside (self, view_state, (changes & TDM_CHANGED_SUBJECT) != 0);
}

static void
tdm_allocations_pane_class_init (TdmAllocationsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_allocations_pane_update;
  g_type_ensure (TDM_TYPE_ALLOCATION_PICTURE);
  g_type_ensure (TDM_TYPE_FILTER_BAR);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  g_type_ensure (TDM_TYPE_BIND_HISTORY_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("snapshot/tdm-allocations-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsPane, table);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsPane, filters);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsPane, to_scale);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsPane, aliasing);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsPane, inside);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsPane, title);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsPane, figures);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsPane, resources);
  gtk_widget_class_bind_template_callback (widget_class, list_allocations);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_scale_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_events_clicked);
}

static void
tdm_allocations_pane_init (TdmAllocationsPane *self)
{
  static const TdmPictureColumn bars = { N_ ("Contents"), "size_bytes", 160, 20, draw_bar };
  static const char *const resource_columns[] = { "id", "name", "usage", "address", "size_bytes", NULL };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_table_view_set_picture (self->table, &bars, self);
  tdm_table_view_set_first_columns (self->resources, resource_columns);
  tdm_table_view_set_first_sort (self->table, "size_bytes", true);
  tdm_table_view_set_empty_text (self->resources, _ ("No Resources"),
                                 _ ("Nothing is bound in it at this moment."));
  g_signal_connect (self->resources, "picked", G_CALLBACK (tdm_pick_resource_row), NULL);
  g_signal_connect (self->resources, "activated", G_CALLBACK (tdm_open_resource_row), NULL);
}
