/* SPDX-License-Identifier: MIT */

#include "compare/tdm-delta-pane.h"

#include "tdm-allocation-sizes.h"
#include "tdm-totals-table.h"
#include "widgets/tdm-bars.h"
#include "widgets/tdm-group-chooser.h"
#include "widgets/tdm-member-list.h"

typedef enum
{
  BY_HEAP,
  BY_USAGE,
  BY_SIZE,
  N_SOURCES
} Source;

static const struct
{
  Source source;
  const char *key;
  const char *title;
} charts[] = {
  { BY_USAGE, "bytes", N_ ("Bytes by usage") },
  { BY_USAGE, "count", N_ ("Resources by usage") },
  { BY_HEAP, "requested_bytes", N_ ("Requested by heap") },
  { BY_HEAP, "committed_bytes", N_ ("Committed by heap") },
  { BY_HEAP, "bound_bytes", N_ ("Bound by heap") },
  { BY_HEAP, "unbound_bytes", N_ ("Unbound by heap") },
  { BY_HEAP, "allocations", N_ ("Allocations by heap") },
  { BY_HEAP, "resources", N_ ("Resources by heap") },
  { BY_SIZE, "count", N_ ("Allocations by size") },
};

struct _TdmDeltaPane
{
  TdmPane parent_instance;

  GtkGrid *grid;
  TdmBars *bytes;
  TdmBars *counts;

  TdmTableView *groups;
  TdmGroupChooser *grouping;
  TdmMemberList *members;
  TdmJob *job;

  TdmBars *details[G_N_ELEMENTS (charts)];
};

G_DEFINE_FINAL_TYPE (TdmDeltaPane, tdm_delta_pane, TDM_TYPE_PANE)

static void
show_sums (TdmBars *bars, const TdmFacts *facts, TdmCellKind kind)
{
  tdm_bars_reset (bars, 0);
  for (guint i = 0; i < facts->items->len; i++)
    {
      const TdmFact *fact = &g_array_index (facts->items, TdmFact, i);

      if (fact->value.kind == kind && fact->title != NULL)
        tdm_bars_add (bars, _ (fact->title), fact->value, 0);
    }
  tdm_bars_finish (bars);
}

static void
show_charts (TdmDeltaPane *self, const TdmComparison *comparison)
{
  g_autoptr (TdmFacts) sums = tdm_totals_get_facts (&comparison->delta, true);
  g_autoptr (TdmTable) heaps = tdm_heap_table_new (&comparison->delta, true);
  g_autoptr (TdmTable) usages = tdm_usage_table_new (&comparison->delta, true);
  g_autoptr (TdmTable) sizes = tdm_size_class_table_new (comparison->diff, comparison->base);

  show_sums (self->bytes, sums, TDM_CELL_BYTES_CHANGE);
  show_sums (self->counts, sums, TDM_CELL_COUNT_CHANGE);
  for (size_t i = 0; i < G_N_ELEMENTS (charts); i++)
    tdm_bars_show_column (self->details[i],
                          (const TdmTable *[N_SOURCES]){ heaps, usages, sizes }[charts[i].source],
                          charts[i].key);
}

static TdmTable *
find_members (const TdmMemberQuery *query)
{
  return tdm_comparison_get_members (query->comparison, tdm_group_table_get (query->source, query->row)->id);
}

static void
show_members (TdmDeltaPane *self)
{
  uint32_t row = tdm_table_view_get_first_selected (self->groups);

  if (row == TDM_NONE)
    tdm_member_list_show (self->members, NULL);
  else
    tdm_member_list_show (
        self->members,
        &(TdmMemberQuery){ find_members, tdm_table_ref (tdm_table_view_get_table (self->groups)), row,
                           .comparison = tdm_comparison_ref (tdm_pane_get_view_state (self)->comparison) });
}

typedef struct
{
  TdmComparison *comparison;
  TdmGrouping grouping;
  TdmTable *groups;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->groups = tdm_comparison_group (request->comparison, request->grouping);
}

static void
request_clear (void *data)
{
  tdm_comparison_unref (((Request *) data)->comparison);
  g_clear_pointer (&((Request *) data)->groups, tdm_table_unref);
}

static void
on_done (void *owner, void *data)
{
  TdmDeltaPane *self = owner;

  tdm_table_view_set_empty_text (
      self->groups, _ ("No Group Changed"),
      tdm_trace_has (tdm_pane_get_view_state (self)->trace, TDM_HAS_TIME)
          ? _ ("Both moments hold the same resources. Drag a cursor, or set it to a snapshot.")
          : _ ("A dump is one moment. Compare it with another dump to see what changed."));
  tdm_table_view_set_table (self->groups, ((Request *) data)->groups);
}

static void
request_groups (TdmDeltaPane *self)
{
  const TdmComparison *comparison = tdm_pane_get_view_state (self)->comparison;

  if (comparison != NULL)
    tdm_job_submit (
        self->job,
        &(Request){ tdm_comparison_ref (comparison), tdm_group_chooser_get_grouping (self->grouping) },
        sizeof (Request));
}

static void
tdm_delta_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmDeltaPane *self = TDM_DELTA_PANE (pane);

  if (view_state->comparison == NULL)
    return;
  if (changes & (TDM_CHANGED_COMPARISON | TDM_CHANGED_STYLE))
    show_charts (self, view_state->comparison);
  if (changes & TDM_CHANGED_COMPARISON)
    request_groups (self);
}

static void
tdm_delta_pane_class_init (TdmDeltaPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_delta_pane_update;
  g_type_ensure (TDM_TYPE_BARS);
  g_type_ensure (TDM_TYPE_GROUP_CHOOSER);
  g_type_ensure (TDM_TYPE_MEMBER_LIST);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("compare/tdm-delta-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaPane, grid);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaPane, bytes);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaPane, counts);

  gtk_widget_class_bind_template_child (widget_class, TdmDeltaPane, groups);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaPane, members);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaPane, grouping);
  gtk_widget_class_bind_template_callback (widget_class, request_groups);
  gtk_widget_class_bind_template_callback (widget_class, show_members);
}

static void
tdm_delta_pane_init (TdmDeltaPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  for (int i = 0; i < (int) G_N_ELEMENTS (charts); i++)
    {
      self->details[i] = g_object_new (TDM_TYPE_BARS, "title", _ (charts[i].title), NULL);
      tdm_bars_hide_unchanged (self->details[i]);
      gtk_grid_attach (self->grid, GTK_WIDGET (self->details[i]), i % 2, i / 2, 1, 1);
    }
}
