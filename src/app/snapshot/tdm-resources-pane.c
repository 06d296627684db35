/* SPDX-License-Identifier: MIT */

#include "snapshot/tdm-resources-pane.h"

#include "tdm-allocation-sizes.h"
#include "tdm-totals-table.h"
#include "widgets/tdm-bars.h"
#include "widgets/tdm-filter-bar.h"
#include "widgets/tdm-group-chooser.h"
#include "widgets/tdm-member-list.h"

#define CHARTED_USAGES 6

struct _TdmResourcesPane
{
  TdmPane parent_instance;

  TdmBars *binding;
  TdmBars *usages;
  TdmBars *requested;
  TdmBars *committed;
  TdmBars *sizes;
  TdmTableView *table;
  TdmFilterBar *filters;
  TdmGroupChooser *grouping;
  TdmMemberList *members;

  TdmJob *job;
};

G_DEFINE_FINAL_TYPE (TdmResourcesPane, tdm_resources_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmState *state;
  TdmFilter filter;
  bool fold;
  TdmGrouping grouping;
  TdmTable *table;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  g_autoptr (GArray) rows = tdm_state_filter_resources (request->state, &request->filter);
  g_autoptr (TdmTable) resources = tdm_resource_table_new (request->state, rows);

  request->table =
      request->fold ? tdm_group_table_new (resources, request->grouping) : g_steal_pointer (&resources);
}

static void
request_clear (void *data)
{
  Request *request = data;

  g_clear_pointer (&request->state, tdm_state_unref);

  g_clear_pointer (&request->table, tdm_table_unref);
}

static void
on_done (void *owner, void *data)
{
  TdmResourcesPane *self = owner;
  const Request *request = data;

  tdm_table_view_set_empty_text (self->table, _ ("No Resources"),
                                 request->state->n_resources > 0
                                     ? _ ("The filters leave none at this moment.")
                                     : _ ("None is alive at this moment."));
  tdm_table_view_set_table (self->table, request->table);
}

static void
request_table (TdmResourcesPane *self)
{
  const TdmState *state = tdm_pane_get_view_state (self)->state;

  if (state != NULL)
    tdm_job_submit (self->job,
                    &(Request){ tdm_state_ref (state), tdm_filter_bar_get (self->filters),
                                tdm_group_chooser_is_grouped (self->grouping),
                                tdm_group_chooser_get_grouping (self->grouping) },
                    sizeof (Request));
}

static bool
shows_groups (TdmResourcesPane *self)
{
  const TdmTable *table = tdm_table_view_get_table (self->table);

  return table != NULL && tdm_table_is_of_groups (table);
}

static void
show_members (TdmResourcesPane *self)
{
  tdm_member_list_unfold (self->members, self->table);
}

static void
on_picked (TdmResourcesPane *self)
{
  show_members (self);
  if (!shows_groups (self))
    tdm_pick_resource_row (self->table);
}

static void
on_activated (TdmResourcesPane *self, uint32_t row)
{
  if (!shows_groups (self))
    tdm_open_resource_row (self->table, row);
}

static void
show_usages (TdmResourcesPane *self, const TdmViewState *view_state)
{
  int64_t values[TDM_MAX_SERIES];
  TdmShare shares[TDM_MAX_SERIES];

  tdm_series_get_values (TDM_MODE_SIZE, 1u << TDM_SERIES_UNBOUND, &view_state->state->totals, values);
  tdm_bars_reset (self->usages, 0);
  for (size_t i = 0, length = tdm_series_rank (values, CHARTED_USAGES, shares); i < length; i++)
    tdm_bars_add (self->usages,
                  shares[i].series < TDM_N_USAGES ? _ (tdm_usage_words[shares[i].series].title) : _ ("Other"),
                  tdm_cell_bytes (shares[i].value),
                  view_state->palette->usages[MIN (shares[i].series, TDM_USAGE_HEAP)]);
  tdm_bars_finish (self->usages);
}

static void
show_charts (TdmResourcesPane *self, const TdmViewState *view_state)
{
  const TdmTotals *totals = &view_state->state->totals;
  g_autoptr (TdmTable) heaps = tdm_heap_table_new (totals, false);
  g_autoptr (TdmTable) sizes = tdm_size_class_table_new (view_state->state, NULL);
  uint32_t skipped = 0;

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    skipped |= (uint32_t) !tdm_trace_shows_heap (view_state->trace, totals, heap) << heap;

  tdm_bars_reset (self->binding, 0);
  tdm_bars_add (self->binding, _ ("Bound"), tdm_cell_bytes (tdm_totals_sum (totals).bound),
                view_state->palette->accent);
  tdm_bars_add (self->binding, _ (tdm_unbound_word.title), tdm_cell_bytes (tdm_totals_sum (totals).unbound),
                view_state->palette->usages[TDM_USAGE_HEAP]);
  tdm_bars_finish (self->binding);
  show_usages (self, view_state);
  tdm_bars_show_column (self->requested, heaps, "requested_bytes", view_state->palette->heaps, skipped);
  tdm_bars_show_column (self->committed, heaps, "committed_bytes", view_state->palette->heaps, skipped);
  tdm_bars_show_column (self->sizes, sizes, "count", NULL, 0);
}

static void
tdm_resources_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if (view_state->state != NULL && (changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE)))
    show_charts (TDM_RESOURCES_PANE (pane), view_state);
  if (changes & TDM_CHANGED_STATE)
    request_table (TDM_RESOURCES_PANE (pane));
}

static void
tdm_resources_pane_dispose (GObject *object)
{
  TdmResourcesPane *self = TDM_RESOURCES_PANE (object);

  g_clear_pointer (&self->job, tdm_job_free);

  G_OBJECT_CLASS (tdm_resources_pane_parent_class)->dispose (object);
}

static void
tdm_resources_pane_class_init (TdmResourcesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_resources_pane_dispose;
  TDM_PANE_CLASS (klass)->update = tdm_resources_pane_update;
  g_type_ensure (TDM_TYPE_BARS);
  g_type_ensure (TDM_TYPE_FILTER_BAR);
  g_type_ensure (TDM_TYPE_GROUP_CHOOSER);
  g_type_ensure (TDM_TYPE_MEMBER_LIST);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("snapshot/tdm-resources-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, binding);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, usages);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, requested);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, committed);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, sizes);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, table);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, filters);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, grouping);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, members);
  gtk_widget_class_bind_template_callback (widget_class, request_table);
  gtk_widget_class_bind_template_callback (widget_class, show_members);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
tdm_resources_pane_init (TdmResourcesPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };
  static const char *const columns[] = { "id",
                                         "name",
                                         "call_site",
                                         "usage",
                                         "address",
                                         "size_bytes",
                                         "counted_bytes",
                                         "heap",
                                         "orphaned",
                                         "physical.local_bytes",
                                         "physical.invisible_bytes",
                                         "physical.host_bytes",
                                         "physical.unmapped_bytes",
                                         "commit_type",
                                         "created_ticks",
                                         "dimensions",
                                         "format",
                                         "mip_levels",
                                         NULL };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->job = tdm_job_new (&kind, self);
  tdm_filter_bar_add_usage (self->filters, &tdm_usage_words[TDM_USAGE_HEAP], TDM_USAGE_HEAP);
  tdm_table_view_set_first_columns (self->table, columns);
  tdm_table_view_set_first_sort (self->table, "size_bytes", true);
}
