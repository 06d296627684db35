/* SPDX-License-Identifier: MIT */

#include "tdm-overview-pane.h"

#include "tdm-allocation-picture.h"
#include "tdm-paint.h"
#include "tdm-rect.h"
#include "tdm-treemap-view.h"
#include "widgets/tdm-adapt.h"
#include "widgets/tdm-filter-bar.h"
#include "widgets/tdm-table-view.h"

#include <glib/gi18n.h>

struct _TdmOverviewPane
{
  TdmPane parent_instance;
  GtkDropDown *first_level;
  GtkDropDown *second_level;
  GtkDropDown *third_level;
  GtkDropDown *coloring;
  TdmFilterBar *filters;
  TdmTableView *tree;
  TdmTreemapView *map;
  GtkWidget *picked_bar;
  GtkLabel *picked_label;

  TdmJob *job;
  uint32_t resource; /* the session's, when it was last selected here */
};

G_DEFINE_FINAL_TYPE (TdmOverviewPane, tdm_overview_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmState *state;
  TdmBreakdownQuery query;
  TdmUnits units;
  TdmTable *table;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;
  g_autoptr (TdmBreakdown) breakdown = tdm_breakdown_new (request->state, &request->query, &request->units);

  request->table = tdm_breakdown_table_new (breakdown);
}

static void
request_clear (void *data)
{
  tdm_state_unref (((Request *) data)->state);
  g_clear_pointer (&((Request *) data)->table, tdm_table_unref);
}

static void
on_done (void *owner, void *data)
{
  TdmOverviewPane *self = owner;
  const Request *request = data;

  tdm_table_view_set_empty_text (self->tree, _ ("Nothing to Show"),
                                 request->state->n_allocations > 0
                                     ? _ ("The filters leave none at this moment.")
                                     : _ ("No memory is allocated at this moment."));
  tdm_table_view_set_table (self->tree, request->table);
}

static void
request_tree (TdmOverviewPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  TdmBreakdownQuery query = { tdm_filter_bar_get (self->filters),
                              { tdm_drop_down_get_choice (self->first_level),
                                tdm_drop_down_get_choice (self->second_level),
                                tdm_drop_down_get_choice (self->third_level) } };

  if (view_state->state != NULL)
    tdm_job_submit (self->job, &(Request){ tdm_state_ref (view_state->state), query, view_state->units },
                    sizeof (Request));
}

static const TdmBreakdown *
get_breakdown (TdmOverviewPane *self)
{
  return tdm_table_get_breakdown (tdm_table_view_get_table (self->tree));
}

/* The map follows the tree's selection, and that follows the session's resource when it changes elsewhere. */
static void
on_shown (TdmOverviewPane *self)
{
  const TdmBreakdown *breakdown = get_breakdown (self);
  uint32_t resource = tdm_pane_get_view_state (self)->resource;

  if (breakdown == NULL)
    return;
  if (resource != self->resource && tdm_breakdown_find (breakdown, resource) != TDM_NONE)
    {
      self->resource = resource;
      tdm_table_view_select_in_tree (self->tree, tdm_breakdown_find (breakdown, resource) - 1);
    }

  uint32_t row = tdm_table_view_get_first_selected (self->tree);

  tdm_treemap_view_set (self->map, get_breakdown (self), tdm_drop_down_get_choice (self->coloring));
  tdm_treemap_view_highlight (
      self->map,
      row != TDM_NONE ? tdm_table_get_identity (tdm_table_view_get_table (self->tree), row) : TDM_NONE);
}

static void
pick_branch (TdmOverviewPane *self, uint32_t number)
{
  const TdmBreakdown *breakdown = get_breakdown (self);
  const TdmBranch *branch = tdm_breakdown_get (breakdown, number);
  const TdmPortion *portion = &breakdown->portions[branch->first];

  tdm_treemap_view_highlight (self->map, branch->identity);
  if (branch->n_inside > 0)
    return;
  self->resource =
      portion->resource != TDM_NONE ? breakdown->state->resources[portion->resource].id : TDM_NONE;
  tdm_session_set_subject (
      tdm_pane_get_session (self), self->resource,
      portion->allocation != TDM_NONE ? breakdown->state->allocations[portion->allocation].id : TDM_NONE);
}

static void
on_row_picked (TdmOverviewPane *self)
{
  if (tdm_table_view_get_first_selected (self->tree) != TDM_NONE)
    pick_branch (self, tdm_table_view_get_first_selected (self->tree) + 1);
}

static void
on_tile_picked (TdmOverviewPane *self, uint32_t branch)
{
  pick_branch (self, branch);
  tdm_table_view_select_in_tree (self->tree, branch - 1);
}

static void
activate_branch (TdmOverviewPane *self, uint32_t number)
{
  const TdmBranch *branch = tdm_breakdown_get (get_breakdown (self), number);

  pick_branch (self, number);
  if (branch->n_inside > 0)
    tdm_treemap_view_zoom (self->map, branch->identity);
  else
    tdm_session_go (tdm_pane_get_session (self),
                    branch->n_resources > 0 ? TDM_PLACE_DETAILS : TDM_PLACE_ALLOCATIONS);
}

static void
on_row_activated (TdmOverviewPane *self, uint32_t row)
{
  activate_branch (self, row + 1);
}

static void
on_options_changed (TdmOverviewPane *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    request_tree (self);
}

static void
show_picked (TdmOverviewPane *self, const TdmViewState *view_state)
{
  bool picked = view_state->state != NULL && view_state->allocation != TDM_NONE
                && tdm_state_find_allocation (view_state->state, view_state->allocation) != TDM_NONE;
  g_autofree char *allocation =
      picked ? tdm_describe_allocation (view_state->trace, view_state->allocation) : NULL;
  g_autofree char *resource =
      picked && tdm_state_find_resource (view_state->state, view_state->resource) != TDM_NONE
          ? tdm_describe_resource (view_state->trace, view_state->resource, view_state->state->time.ticks)
          : NULL;

  gtk_widget_set_sensitive (self->picked_bar, picked);
  if (resource != NULL)
    tdm_label_printf (self->picked_label, "%s › %s", allocation, resource);
  else
    gtk_label_set_text (self->picked_label,
                        picked ? allocation
                               : tdm_pane_term (self, _ ("Click a resource to see it in its allocation")));
}

static void
offer_call_sites (TdmOverviewPane *self)
{
  GtkDropDown *drop_downs[] = { self->first_level, self->second_level, self->third_level, self->coloring };

  for (size_t i = 0; i < G_N_ELEMENTS (drop_downs); i++)
    gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (drop_downs[i])),
                            _ (tdm_facet_words[TDM_FACET_CALL_SITE].title));
}

static void
tdm_overview_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmOverviewPane *self = TDM_OVERVIEW_PANE (pane);

  if ((changes & TDM_CHANGED_SESSION) && tdm_trace_has (view_state->trace, TDM_HAS_STACKS))
    offer_call_sites (self);
  /* A tensor's folder would be the path to its file, which says little. */
  if ((changes & TDM_CHANGED_SESSION) && !tdm_trace_has (view_state->trace, TDM_HAS_HEAPS))
    {
      gtk_drop_down_set_selected (self->first_level, TDM_FACET_FAMILY);
      gtk_drop_down_set_selected (self->second_level, TDM_FACET_NONE);
      gtk_drop_down_set_selected (self->third_level, TDM_FACET_NONE);
      gtk_drop_down_set_selected (self->coloring, TDM_FACET_FAMILY);
    }
  if (changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE))
    request_tree (self);
  if (changes & (TDM_CHANGED_STATE | TDM_CHANGED_SUBJECT))
    show_picked (self, view_state);
  if ((changes & TDM_CHANGED_SUBJECT) && view_state->resource != self->resource)
    on_shown (self);
}

static void
draw_share (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area)
{
  const TdmBreakdown *breakdown = tdm_table_get_breakdown (table);
  TdmRect bar = { area.x, floor (area.height / 4), area.width, floor (area.height / 2) };

  tdm_paint_fill_rounded (paint, bar, 2, paint->palette->text, paint->palette->grid_alpha);
  bar.width *= (double) tdm_breakdown_get (breakdown, row + 1)->counted
               / (double) MAX (tdm_breakdown_get (breakdown, 0)->counted, 1);
  tdm_paint_fill_rounded (paint, bar, MIN (bar.width / 2, 2), paint->palette->accent, 1);
}

static void
tdm_overview_pane_class_init (TdmOverviewPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_overview_pane_update;
  g_type_ensure (TDM_TYPE_ALLOCATION_PICTURE);
  g_type_ensure (TDM_TYPE_FILTER_BAR);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  g_type_ensure (TDM_TYPE_TREEMAP_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("snapshot/tdm-overview-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, first_level);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, second_level);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, third_level);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, coloring);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, filters);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, tree);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, map);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, picked_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, picked_label);
  gtk_widget_class_bind_template_callback (widget_class, on_options_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_row_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_tile_picked);
  gtk_widget_class_bind_template_callback (widget_class, activate_branch);
}

static void
offer_facets (TdmOverviewPane *self, GtkDropDown *drop_down, TdmFacet first_choice)
{
  tdm_drop_down_set_words (drop_down, tdm_facet_words, TDM_FACET_CALL_SITE);
  gtk_drop_down_set_selected (drop_down, first_choice);
  g_signal_connect_object (drop_down, "notify::selected",
                           drop_down == self->coloring ? G_CALLBACK (on_shown)
                                                       : G_CALLBACK (on_options_changed),
                           self, G_CONNECT_SWAPPED);
}

static void
tdm_overview_pane_init (TdmOverviewPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };
  static const TdmPictureColumn share = { N_ ("Of all"), "share_percent", 64, 18, draw_share };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  self->resource = TDM_NONE;
  tdm_table_view_set_picture (self->tree, &share, self);
  tdm_filter_bar_add_usage (self->filters, &tdm_unbound_word, TDM_FILTER_UNBOUND, true);
  offer_facets (self, self->first_level, TDM_USUAL_BREAKDOWN.levels[0]);
  offer_facets (self, self->second_level, TDM_USUAL_BREAKDOWN.levels[1]);
  offer_facets (self, self->third_level, TDM_USUAL_BREAKDOWN.levels[2]);
  offer_facets (self, self->coloring, TDM_FACET_USAGE);
}
