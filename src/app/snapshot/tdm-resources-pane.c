/* SPDX-License-Identifier: MIT */

#include "snapshot/tdm-resources-pane.h"

#include "tdm-allocation-sizes.h"
#include "tdm-listing.h"
#include "tdm-totals-table.h"
#include "widgets/tdm-bars.h"
#include "widgets/tdm-filter-bar.h"
#include "widgets/tdm-group-chooser.h"
#include "widgets/tdm-member-list.h"

#define CHARTED_USAGES 3

struct _TdmResourcesPane
{
  TdmPane parent_instance;

  TdmBars *usages;
  TdmBars *heaps;
  GtkDropDown *scope;
  TdmTableView *table;
  TdmFilterBar *filters;
  TdmGroupChooser *grouping;
  TdmMemberList *members;

  TdmJob *job;
  TdmJob *summary_job;
};

G_DEFINE_FINAL_TYPE (TdmResourcesPane, tdm_resources_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  TdmState *state; /* NULL for a range */
  TdmViewport range;
  TdmFate fate;
  TdmFilter filter;
  bool fold;
  TdmGrouping grouping;
  TdmTable *table;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  if (request->state == NULL)
    request->state =
        tdm_state_new_over (request->trace, request->range.from, request->range.to, request->fate);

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
  tdm_trace_unref (request->trace);

  g_clear_pointer (&request->table, tdm_table_unref);
}

static void
on_done (void *owner, void *data)
{
  TdmResourcesPane *self = owner;
  const Request *request = data;

  tdm_table_view_set_empty_text (self->table, _ ("No Resources"),
                                 request->state->is_range ? _ ("This range has none that pass the filters.")
                                 : request->state->n_resources > 0
                                     ? _ ("The filters leave none at this moment.")
                                     : _ ("None is alive at this moment."));
  tdm_table_view_set_table (self->table, request->table);
}

static void
request_table (TdmResourcesPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  bool of_range = view_state->scope >= TDM_SCOPE_RANGE;

  if (view_state->scope == TDM_SCOPE_CURSOR && view_state->state == NULL)
    return;

  Request request = { tdm_trace_ref (view_state->trace),
                      view_state->scope == TDM_SCOPE_CURSOR ? tdm_state_ref (view_state->state) : NULL,
                      of_range && view_state->has_range ? view_state->range
                                                        : (TdmViewport){ 0, view_state->trace->duration },
                      of_range ? view_state->scope - TDM_SCOPE_RANGE : TDM_FATE_ANY,
                      tdm_filter_bar_get (self->filters),
                      tdm_group_chooser_is_grouped (self->grouping),
                      tdm_group_chooser_get_grouping (self->grouping) };

  request.filter.with_objects = true;
  tdm_job_submit (self->job, &request, sizeof request);
}

static bool
shows_groups (TdmResourcesPane *self)
{
  return tdm_table_get_groups (tdm_table_view_get_table (self->table)) != NULL;
}

static void
on_picked (TdmResourcesPane *self)
{
  tdm_member_list_unfold (self->members, self->table);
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
show_charts (TdmResourcesPane *self, const TdmTotals *totals)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  int64_t values[TDM_MAX_SERIES];
  TdmShare shares[TDM_MAX_SERIES];

  tdm_series_get_values (TDM_MODE_SIZE, 1u << TDM_SERIES_UNBOUND, totals, values);
  tdm_bars_reset (self->usages, 0);
  for (size_t i = 0, length = tdm_series_rank (values, CHARTED_USAGES, shares); i < length; i++)
    tdm_bars_add (self->usages,
                  shares[i].series < TDM_N_USAGES ? _ (tdm_usage_words[shares[i].series].title) : _ ("Other"),
                  tdm_cell_bytes (shares[i].value),
                  view_state->palette->usages[MIN (shares[i].series, TDM_USAGE_HEAP)]);
  tdm_bars_finish (self->usages);
  tdm_bars_reset (self->heaps, 0);
  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    if (totals->heaps[heap].bound > 0)
      tdm_bars_add (self->heaps, _ (tdm_heap_words[heap].title), tdm_cell_bytes (totals->heaps[heap].bound),
                    view_state->palette->heaps[heap]);
  tdm_bars_finish (self->heaps);
}

/* What is said about the rows that show. */
typedef struct
{
  TdmTable *table;
  GArray *rows;
  char *missed; /* a search that finds nothing at the cursor, or NULL */
  TdmTrace *trace;
  TdmUnits units;
  TdmTotals totals;
  char *elsewhen;
} Summary;

static void
summarize (void *data, GCancellable *cancellable)
{
  Summary *summary = data;

  summary->totals = tdm_listing_add_up (summary->table, summary->rows);
  if (summary->missed != NULL)
    summary->elsewhen =
        tdm_trace_describe_matches (summary->trace, summary->missed, &summary->units, cancellable);
}

static void
summary_clear (void *data)
{
  Summary *summary = data;

  tdm_table_unref (summary->table);
  tdm_trace_unref (summary->trace);
  g_clear_pointer (&summary->rows, g_array_unref);
  g_free (summary->missed);
  g_free (summary->elsewhen);
}

static void
on_summarized (void *owner, void *data)
{
  const Summary *summary = data;

  show_charts (owner, &summary->totals);
  if (summary->elsewhen != NULL)
    tdm_table_view_explain_no_results (TDM_RESOURCES_PANE (owner)->table, summary->elsewhen);
}

static void
on_shown (TdmResourcesPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmTable *table = tdm_table_view_get_table (self->table);
  const char *search = tdm_table_view_get_search (self->table);

  tdm_member_list_unfold (self->members, self->table);
  if (table == NULL)
    return;

  Summary summary = { tdm_table_ref (table), tdm_table_view_ref_rows (self->table), NULL,
                      tdm_trace_ref (view_state->trace), view_state->units };

  if (*search != '\0' && tdm_rows_count (table, summary.rows) == 0 && view_state->scope != TDM_SCOPE_TRACE)
    summary.missed = g_strdup (search);
  tdm_job_submit (self->summary_job, &summary, sizeof summary);
}

static void
on_scope_chosen (TdmResourcesPane *self)
{
  tdm_session_set_scope (tdm_pane_get_session (self), gtk_drop_down_get_selected (self->scope));
}

static void
tdm_resources_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmResourcesPane *self = TDM_RESOURCES_PANE (pane);

  if ((changes & TDM_CHANGED_SESSION) && tdm_trace_has (view_state->trace, TDM_HAS_OBJECTS))
    tdm_filter_bar_add_usage (self->filters, &tdm_usage_words[TDM_USAGE_OBJECT], TDM_USAGE_OBJECT, true);
  gtk_drop_down_set_selected (self->scope, view_state->scope);
  /* Only single resources have lifetimes to show. */
  if ((changes & TDM_CHANGED_SCOPE) && view_state->scope != TDM_SCOPE_CURSOR)
    tdm_group_chooser_set_plain (self->grouping);
  if (changes
      & (TDM_CHANGED_SCOPE
         | (view_state->scope == TDM_SCOPE_CURSOR ? TDM_CHANGED_STATE
                                                  : TDM_CHANGED_RANGE | TDM_CHANGED_TRACE)))
    request_table (self);
  if (changes & TDM_CHANGED_STYLE)
    on_shown (self);
}

static void
tdm_resources_pane_class_init (TdmResourcesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_resources_pane_update;
  g_type_ensure (TDM_TYPE_BARS);
  g_type_ensure (TDM_TYPE_FILTER_BAR);
  g_type_ensure (TDM_TYPE_GROUP_CHOOSER);
  g_type_ensure (TDM_TYPE_MEMBER_LIST);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("snapshot/tdm-resources-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, usages);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, heaps);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, scope);

  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, table);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, filters);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, grouping);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesPane, members);
  gtk_widget_class_bind_template_callback (widget_class, request_table);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
tdm_resources_pane_init (TdmResourcesPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };
  static const TdmJobKind summary_kind = { summarize, on_summarized, summary_clear };
  static const TdmWord scopes[TDM_N_SCOPES] = {
    TDM_WORD ("At the Cursor"),      TDM_WORD ("Whole Trace"),   TDM_WORD ("Created in Range"),
    TDM_WORD ("Destroyed in Range"), TDM_WORD ("Kept in Range"), TDM_WORD ("Transient in Range"),
    TDM_WORD ("Alive in Range")
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_filter_bar_add_usage (self->filters, &tdm_usage_words[TDM_USAGE_HEAP], TDM_USAGE_HEAP, false);
  tdm_pane_add_job (self, &self->summary_job, &summary_kind);
  tdm_drop_down_set_words (self->scope, TDM_WORDS (scopes));
  g_signal_connect_object (self->scope, "notify::selected", G_CALLBACK (on_scope_chosen), self,
                           G_CONNECT_SWAPPED);
  tdm_show_lifetimes (self->table);
  tdm_table_view_set_first_sort (self->table, "size_bytes", true);
}
