/* SPDX-License-Identifier: MIT */

/* Resources: what is alive at the selected moment as one tree, which a treemap can draw beside it, or as a
 * flame graph. */

#include "table/tdm-table-view.h"
#include "tdm-questions.h"
#include "tdm-resource-table.h"
#include "views/resources/tdm-group-button.h"
#include "views/resources/tdm-treemap-view.h"
#include "views/tdm-view-switcher.h"
#include "views/tdm-view.h"
#include "widgets/tdm-filter-button.h"
#include "widgets/tdm-flame-pane.h"
#include "widgets/tdm-pane.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MODE_TREEMAP,
  MODE_LIST,
  MODE_FLAME
};

#define TDM_TYPE_RESOURCES_VIEW (tdm_resources_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmResourcesView, tdm_resources_view, TDM, RESOURCES_VIEW, TdmPane)

struct _TdmResourcesView
{
  TdmPane parent_instance;

  GtkWidget *tools;
  TdmGroupButton *grouping;
  TdmFilterButton *filter;
  GtkWidget *paned;
  TdmTableView *tree;
  TdmTreemapView *map;
  GtkWidget *flame;

  TdmJob *job;
  uint32_t resource; /* the inspected one, when it was last selected here */
};

G_DEFINE_FINAL_TYPE (TdmResourcesView, tdm_resources_view, TDM_TYPE_PANE)

typedef struct
{
  TdmState *state;
  TdmBreakdownQuery query;
  char *search;
  bool needs_breakdown;
  TdmUnits units;
  TdmTable *table;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;
  const TdmFilter *filter = &request->query.filter;
  g_autoptr (GArray) matches = NULL;

  if (*request->search != '\0')
    matches = tdm_state_search_resources (request->state, filter, request->search, cancellable);
  if (!request->needs_breakdown)
    {
      request->table = matches != NULL
                           ? tdm_resource_table_new (request->state, matches)
                           : tdm_list_resources (request->state, &(TdmResourceQuery){ .filter = *filter });
      return;
    }

  request->query.rows = matches;

  g_autoptr (TdmBreakdown) breakdown = tdm_breakdown_new (request->state, &request->query, &request->units);

  request->table = tdm_breakdown_table_new (breakdown);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_state_unref (request->state);
  g_free (request->search);
  g_clear_pointer (&request->table, tdm_table_unref);
}

static const char *
explain_emptiness (const Request *request)
{
  if (*request->search != '\0')
    return _ ("Nothing that is alive at this moment matches the search.");
  return request->state->n_allocations > 0 ? _ ("The filter leaves none at this moment.")
                                           : _ ("No memory is allocated at this moment.");
}

static void
on_done (void *owner, void *data)
{
  TdmResourcesView *self = owner;
  const Request *request = data;

  tdm_table_view_set_empty_text (self->tree, _ ("Nothing to Show"), explain_emptiness (request));
  tdm_table_view_set_first_sort (self->tree, request->needs_breakdown ? NULL : "size_bytes", true);
  tdm_table_view_set_table (self->tree, request->table);
}

static void
request_tree (TdmResourcesView *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  if (view_state->state == NULL || view_state->place.mode == MODE_FLAME)
    return;

  Request request = {
    .state = tdm_state_ref (view_state->state),
    .query.filter = tdm_filter_button_get (self->filter),
    .search = g_strdup (view_state->search),
    .needs_breakdown = view_state->place.mode == MODE_TREEMAP,
    .units = view_state->units,
  };

  tdm_group_button_get_levels (self->grouping, request.query.levels);
  for (size_t level = 0; level < TDM_BREAKDOWN_LEVELS; level++)
    request.needs_breakdown |= request.query.levels[level] != TDM_FACET_NONE;
  tdm_job_submit (self->job, &request, sizeof request);
}

static const TdmBreakdown *
get_breakdown (TdmResourcesView *self)
{
  return tdm_table_get_breakdown (tdm_table_view_get_table (self->tree));
}

/* The tree follows the inspected resource when that changes elsewhere. */
static void
select_inspected (TdmResourcesView *self)
{
  const TdmBreakdown *breakdown = get_breakdown (self);
  TdmSubject subject = tdm_view_state_get_subject (tdm_pane_get_view_state (self));

  if (subject == self->resource || !tdm_subject_is_resource (subject)
      || tdm_table_view_get_table (self->tree) == NULL)
    return;

  uint32_t branch = breakdown != NULL
                        ? tdm_breakdown_find (breakdown, tdm_pane_get_view_state (self)->target.subject)
                        : TDM_NONE;

  self->resource = subject;
  if (branch != TDM_NONE)
    tdm_table_view_select_in_tree (self->tree, branch - 1);
  else if (breakdown == NULL)
    tdm_table_view_select (self->tree, &tdm_pane_get_view_state (self)->target.subject, 1, true);
}

/* The map follows the tree. */
static void
show_map (TdmResourcesView *self)
{
  uint32_t row = tdm_table_view_get_first_selected (self->tree);

  if (get_breakdown (self) == NULL || tdm_pane_get_view_state (self)->place.mode != MODE_TREEMAP)
    return;
  tdm_treemap_view_set (self->map, get_breakdown (self), tdm_group_button_get_coloring (self->grouping));
  if (row != TDM_NONE)
    tdm_treemap_view_highlight (self->map,
                                tdm_table_get_identity (tdm_table_view_get_table (self->tree), row));
}

static void
on_shown (TdmResourcesView *self)
{
  select_inspected (self);
  show_map (self);
}

static void
on_tile_picked (TdmResourcesView *self, uint32_t branch)
{
  tdm_treemap_view_highlight (self->map, tdm_breakdown_get (get_breakdown (self), branch)->identity);
  tdm_table_view_select_in_tree (self->tree, branch - 1);
  tdm_session_inspect_row (tdm_pane_get_session (self), tdm_table_view_get_table (self->tree), branch - 1,
                           tdm_inspect_group, TDM_INSPECT_PICK);
}

static void
on_tile_activated (TdmResourcesView *self, uint32_t number)
{
  const TdmBranch *branch = tdm_breakdown_get (get_breakdown (self), number);

  if (branch->n_inside > 0)
    tdm_treemap_view_zoom (self->map, branch->identity);
  else
    tdm_session_inspect_row (tdm_pane_get_session (self), tdm_table_view_get_table (self->tree), number - 1,
                             tdm_inspect_group, TDM_INSPECT_OPEN);
}

static void
on_row_activated (TdmResourcesView *self, uint32_t row)
{
  if (get_breakdown (self) != NULL && tdm_pane_get_view_state (self)->place.mode == MODE_TREEMAP)
    on_tile_activated (self, row + 1);
}

static void
show_mode (TdmResourcesView *self, const TdmViewState *view_state)
{
  uint32_t mode = view_state->place.mode;

  gtk_widget_set_visible (self->tools, mode != MODE_FLAME);
  gtk_widget_set_visible (self->paned, mode != MODE_FLAME);
  gtk_widget_set_visible (self->flame, mode == MODE_FLAME);
  gtk_widget_set_visible (GTK_WIDGET (self->map), mode == MODE_TREEMAP);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->paned), view_state->is_narrow
                                                                    ? GTK_ORIENTATION_VERTICAL
                                                                    : GTK_ORIENTATION_HORIZONTAL);
}

static void
tdm_resources_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmResourcesView *self = TDM_RESOURCES_VIEW (pane);

  if (changes & (TDM_CHANGED_PLACE | TDM_CHANGED_WIDTH))
    show_mode (self, view_state);
  /* At first, the grouping's button asks for the tree. */
  if ((changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE | TDM_CHANGED_SEARCH | TDM_CHANGED_PLACE))
      && !(changes & TDM_CHANGED_SESSION))
    request_tree (self);
  if (changes & TDM_CHANGED_TARGET)
    on_shown (self);
}

static void
draw_share (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area)
{
  const TdmBreakdown *breakdown = tdm_table_get_breakdown (table);
  TdmRect bar = {
    .x = area.x, .y = floor (area.height / 4), .width = area.width, .height = floor (area.height / 2)
  };

  tdm_paint_fill_rounded (paint, bar, 2, paint->palette->text, paint->palette->grid_alpha);
  bar.width *= (double) tdm_breakdown_get (breakdown, row + 1)->counted
               / (double) MAX (tdm_breakdown_get (breakdown, 0)->counted, 1);
  tdm_paint_fill_rounded (paint, bar, MIN (bar.width / 2, 2), paint->palette->accent, 1);
}

static bool
is_breakdown (const TdmTable *table)
{
  return tdm_table_get_breakdown (table) != NULL;
}

static void
tdm_resources_view_class_init (TdmResourcesViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_resources_view_update;
  g_type_ensure (TDM_TYPE_FILTER_BUTTON);
  g_type_ensure (TDM_TYPE_FLAME_PANE);
  g_type_ensure (TDM_TYPE_GROUP_BUTTON);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  g_type_ensure (TDM_TYPE_TREEMAP_VIEW);
  g_type_ensure (TDM_TYPE_VIEW_SWITCHER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TDM_UI ("views/resources/tdm-resources-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesView, tools);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesView, grouping);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesView, filter);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesView, paned);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesView, tree);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesView, map);
  gtk_widget_class_bind_template_child (widget_class, TdmResourcesView, flame);
  gtk_widget_class_bind_template_callback (widget_class, request_tree);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, show_map);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_tile_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_tile_activated);
}

static void
tdm_resources_view_init (TdmResourcesView *self)
{
  static const TdmJobKind kind = { .work = work, .done = on_done, .clear = request_clear };
  static const TdmPictureColumn share = { .title = N_ ("Of all"),
                                          .after = "share_percent",
                                          .width = 72,
                                          .height = 18,
                                          .draw = draw_share,
                                          .suits = is_breakdown };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  self->resource = TDM_NONE;
  tdm_table_view_set_picture (self->tree, &share, self);
  tdm_table_view_set_inspector (self->tree, tdm_inspect_group);
}

static const TdmViewMode modes[] = {
  [MODE_TREEMAP] = { .word = { .key = "overview",
                               .title = N_ ("Treemap"),
                               .explanation = N_ ("Each resource is a tile as large as its memory.") } },
  [MODE_LIST] = { .word = { .key = "resources",
                            .title = N_ ("List"),
                            .explanation = N_ ("The tree alone, with room for all its columns.") } },
  [MODE_FLAME] = { .word = { .key = "stacks",
                             .title = N_ ("Flame Graph"),
                             .explanation = N_ ("Which code holds the memory?"),
                             .needs = TDM_HAS_STACKS },
                   .help_page = "call-stacks" },
};

const TdmView tdm_resources_view = {
  .word = { .title = N_ ("Resources"),
            .noun = TDM_NOUN_RESOURCES,
            .explanation = N_ ("Where did the memory go?") },
  .page = TDM_PAGE_SNAPSHOT,
  .help_page = "views#resources",
  .get_type = tdm_resources_view_get_type,
  .modes = modes,
  .n_modes = G_N_ELEMENTS (modes),
};
