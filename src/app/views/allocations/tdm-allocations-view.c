/* SPDX-License-Identifier: MIT */

/* Allocations: each as a bar with its resources in place, or the physical layout of a heap. */

#include "inspector/tdm-allocation-picture.h"
#include "table/tdm-table-view.h"
#include "tdm-questions.h"
#include "views/allocations/tdm-segments-pane.h"
#include "views/tdm-view-switcher.h"
#include "views/tdm-view.h"
#include "widgets/tdm-filter-button.h"
#include "widgets/tdm-pane.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MODE_VIRTUAL,
  MODE_PHYSICAL
};

#define TDM_TYPE_ALLOCATIONS_VIEW (tdm_allocations_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmAllocationsView, tdm_allocations_view, TDM, ALLOCATIONS_VIEW, TdmPane)

#define LEAST_BAR_WIDTH 2

struct _TdmAllocationsView
{
  TdmPane parent_instance;

  GtkWidget *tools;
  GtkLabel *aliasing;
  GtkToggleButton *to_scale;
  TdmFilterButton *filter;
  TdmTableView *table;
  GtkWidget *segments;

  uint64_t largest;
};

G_DEFINE_FINAL_TYPE (TdmAllocationsView, tdm_allocations_view, TDM_TYPE_PANE)

static void
draw_bar (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area)
{
  TdmAllocationsView *self = owner;
  const TdmState *state;
  const TdmLiveAllocation *allocation = tdm_allocation_table_get (table, row, &state);
  /* The old rows may still show after @largest has changed. */
  double share = MIN ((double) allocation->range.size / (double) self->largest, 1);

  if (gtk_toggle_button_get_active (self->to_scale))
    area.width = MAX (round (area.width * share), LEAST_BAR_WIDTH);
  tdm_draw_allocation (paint, area, state, allocation);
}

static uint64_t
find_largest_size (const TdmTable *table)
{
  const TdmState *state;
  uint64_t largest = 1;

  for (uint32_t row = 0; row < table->n_rows; row++)
    largest = MAX (largest, tdm_allocation_table_get (table, row, &state)->range.size);
  return largest;
}

static void
list_allocations (TdmAllocationsView *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmState *state = view_state->state;
  TdmFilter filter = tdm_filter_button_get (self->filter);

  if (state == NULL)
    return;

  /* Once any usage is hidden, only allocations that hold a shown resource are listed. Heap resources are
   * hidden by default, so empty allocations would never show. */
  filter.hidden_usages &= ~(1u << TDM_USAGE_HEAP);

  g_autoptr (TdmTable) table = tdm_list_allocations (state, &filter);
  g_autofree char *aliasing = tdm_state_describe_aliasing (state, &view_state->units);

  self->largest = find_largest_size (table);
  gtk_label_set_text (self->aliasing, aliasing != NULL ? aliasing : "");
  tdm_table_view_set_empty_text (self->table, _ ("Nothing to Show"),
                                 state->n_allocations > 0 ? _ ("The filter leaves none at this moment.")
                                                          : _ ("No memory is allocated at this moment."));
  tdm_table_view_set_table (self->table, table);
}

/* The inspected allocation, or that of the inspected resource, or TDM_NONE. */
static uint32_t
find_inspected (const TdmViewState *view_state)
{
  TdmSubject subject = tdm_view_state_get_subject (view_state);
  const TdmTrace *trace = view_state->trace;

  if (subject == TDM_NONE)
    return TDM_NONE;
  if (!tdm_subject_is_resource (subject))
    return tdm_subject_get_allocation (subject);

  uint32_t binding =
      tdm_trace_get_resource_binding (trace, subject, tdm_trace_get_time (trace, view_state->selection.diff));

  return binding != TDM_NONE ? trace->bindings[binding].allocation : TDM_NONE;
}

static void
select_inspected (TdmAllocationsView *self, const TdmViewState *view_state)
{
  uint32_t allocation = find_inspected (view_state);
  uint32_t row = tdm_table_view_get_first_selected (self->table);

  if (allocation != TDM_NONE
      && (row == TDM_NONE
          || tdm_table_get_identity (tdm_table_view_get_table (self->table), row) != allocation))
    tdm_table_view_select (self->table, &(uint64_t){ allocation }, 1, true);
}

static void
on_scale_toggled (TdmAllocationsView *self)
{
  tdm_table_view_redraw (self->table);
}

static void
tdm_allocations_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmAllocationsView *self = TDM_ALLOCATIONS_VIEW (pane);
  bool is_virtual = view_state->place.mode == MODE_VIRTUAL;

  gtk_widget_set_visible (self->tools, is_virtual);
  gtk_widget_set_visible (GTK_WIDGET (self->table), is_virtual);
  gtk_widget_set_visible (self->segments, !is_virtual);
  if (changes & TDM_CHANGED_TARGET)
    select_inspected (self, view_state);
  if (is_virtual && (changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE | TDM_CHANGED_PLACE)))
    list_allocations (self);
}

static void
tdm_allocations_view_class_init (TdmAllocationsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_allocations_view_update;
  g_type_ensure (TDM_TYPE_FILTER_BUTTON);
  g_type_ensure (TDM_TYPE_SEGMENTS_PANE);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  g_type_ensure (TDM_TYPE_VIEW_SWITCHER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TDM_UI ("views/allocations/tdm-allocations-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsView, tools);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsView, aliasing);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsView, to_scale);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsView, filter);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsView, table);
  gtk_widget_class_bind_template_child (widget_class, TdmAllocationsView, segments);
  gtk_widget_class_bind_template_callback (widget_class, on_scale_toggled);
  gtk_widget_class_bind_template_callback (widget_class, list_allocations);
}

static void
tdm_allocations_view_init (TdmAllocationsView *self)
{
  static const TdmPictureColumn bars = { .title = N_ ("Contents"),
                                         .after = "size_bytes",
                                         .width = 180,
                                         .height = 20,
                                         .draw = draw_bar,
                                         .is_essential = true };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_table_view_set_picture (self->table, &bars, self);
  tdm_table_view_set_first_sort (self->table, "size_bytes", true);
  tdm_table_view_set_inspector (self->table, tdm_inspect_cells);
}

static const TdmViewMode modes[] = {
  [MODE_VIRTUAL] = { .word = { .key = "allocations",
                               .title = N_ ("Virtual"),
                               .explanation = N_ ("Each allocation, with what is bound in it.") } },
  [MODE_PHYSICAL] = { .word = { .key = "segments",
                                .title = N_ ("Physical"),
                                .explanation = N_ ("How fragmented is the physical memory of a heap?"),
                                .needs = TDM_HAS_DRIVER_DETAIL } },
};

const TdmView tdm_allocations_view = {
  .word = { .title = N_ ("Allocations"),
            .noun = TDM_NOUN_ALLOCATIONS,
            .explanation = N_ ("How well are the allocations used?") },
  .page = TDM_PAGE_SNAPSHOT,
  .help_page = "views#allocations",
  .get_type = tdm_allocations_view_get_type,
  .modes = modes,
  .n_modes = G_N_ELEMENTS (modes),
};
