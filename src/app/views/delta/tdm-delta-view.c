/* SPDX-License-Identifier: MIT */

/* Snapshot Delta: what changed from the base to the diff, by group, by resource or by call stack. */

#include "growth/tdm-growth-table.h"
#include "table/tdm-table-view.h"
#include "tdm-group-table.h"
#include "tdm-totals-table.h"
#include "views/tdm-view-switcher.h"
#include "views/tdm-view.h"
#include "widgets/tdm-bars.h"
#include "widgets/tdm-choice.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-flame-pane.h"
#include "widgets/tdm-grouping-words.h"
#include "widgets/tdm-pane.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MODE_CHANGES,
  MODE_GROWTH,
  MODE_LEAKS,
  MODE_FLAME
};

#define TDM_TYPE_DELTA_VIEW (tdm_delta_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmDeltaView, tdm_delta_view, TDM, DELTA_VIEW, TdmPane)

struct _TdmDeltaView
{
  TdmPane parent_instance;

  GtkWidget *pattern_box;
  GtkEditable *pattern;
  TdmChoice *set;
  TdmChoice *grouping;
  GtkWidget *totals_button;
  GtkWidget *totals;
  TdmBars *bytes;
  TdmBars *counts;
  GtkLabel *note;
  TdmTableView *table;
  GtkWidget *flame;

  TdmJob *job;
  TdmJob *trend_job;
  TdmGroups *trends; /* for the table that shows, or NULL */
};

G_DEFINE_FINAL_TYPE (TdmDeltaView, tdm_delta_view, TDM_TYPE_PANE)

typedef struct
{
  uint32_t mode;
  TdmComparison *comparison;
  uint32_t grouping; /* a TdmGrouping, or TDM_UNGROUPED */
  TdmResourceSet set;
  GArray *moments; /* that the user chose to judge growth over; it may be empty */
  GArray *snapshots;
  TdmTable *table;
  bool is_too_short; /* the range, to show a leak */
} Request;

static TdmViewport
get_range (const TdmComparison *comparison)
{
  uint64_t base = comparison->base->time.ticks;
  uint64_t diff = comparison->diff->time.ticks;

  return (TdmViewport){ .from = MIN (base, diff), .to = MAX (base, diff) };
}

static TdmTable *
judge_growth (Request *request, GCancellable *cancellable)
{
  const TdmTrace *trace = request->comparison->base->trace;
  TdmViewport range = get_range (request->comparison);
  TdmGrowthQuery query = { .moments = request->moments->len > 0 ? request->moments : NULL,
                           .snapshots = request->snapshots,
                           .has_range = range.from > 0 || range.to < trace->duration,
                           .from = range.from,
                           .to = range.to,
                           .grouping = request->grouping,
                           .with_unbound = true };
  g_autoptr (TdmRounds) rounds = tdm_rounds_new (trace, range.from, range.to);

  request->is_too_short = rounds->is_too_short;
  return tdm_growth_table_new (trace, query, cancellable);
}

static TdmTable *
list_set (const Request *request)
{
  g_autoptr (TdmTable) resources = tdm_comparison_list_set (request->comparison, request->set);

  return request->grouping == TDM_UNGROUPED ? g_steal_pointer (&resources)
                                            : tdm_group_table_new (resources, request->grouping);
}

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  if (request->mode == MODE_CHANGES)
    request->table = tdm_comparison_group (request->comparison, request->grouping);
  else if (request->mode == MODE_GROWTH)
    request->table = judge_growth (request, cancellable);
  else
    request->table = list_set (request);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_comparison_unref (request->comparison);
  g_array_unref (request->moments);
  g_array_unref (request->snapshots);
  g_clear_pointer (&request->table, tdm_table_unref);
}

/* Trends take many states, so they follow the table. */
typedef struct
{
  TdmTrace *trace;
  TdmViewport range;
  TdmGrouping grouping;
  TdmGroups *trends;
} TrendRequest;

static void
find_trends (void *data, GCancellable *cancellable)
{
  TrendRequest *request = data;

  request->trends = tdm_trace_sample_groups (request->trace, request->range, request->grouping, cancellable);
}

static void
trend_request_clear (void *data)
{
  TrendRequest *request = data;

  tdm_trace_unref (request->trace);
  g_clear_pointer (&request->trends, tdm_groups_unref);
}

static void
on_trends_found (void *owner, void *data)
{
  TdmDeltaView *self = owner;

  g_clear_pointer (&self->trends, tdm_groups_unref);
  self->trends = g_steal_pointer (&((TrendRequest *) data)->trends);
  tdm_table_view_redraw (self->table);
}

static bool
has_trends (const TdmTable *table)
{
  const TdmGroupList *list = tdm_table_get_groups (table);

  return list != NULL && list->groups->traces[0] == list->groups->traces[1];
}

/* What has no bytes goes by count. */
static int64_t
get_amount (const TdmGroup *group, TdmTally tally)
{
  return group->usage == TDM_USAGE_OBJECT ? tally.count : tally.bytes;
}

static void
draw_trend (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area)
{
  const TdmGroups *trends = TDM_DELTA_VIEW (owner)->trends;
  const TdmGroup *group = tdm_group_table_get (table, row);
  uint32_t number =
      trends != NULL && group->remainder == NULL ? tdm_key_set_find (&trends->keys, group->id.key) : TDM_NONE;

  if (number == TDM_NONE)
    return;

  const TdmTally *tallies = tdm_groups_get_tallies (trends, number);
  double step = floor (area.width / trends->n_moments);
  int64_t highest = 1;

  for (uint32_t i = 0; i < trends->n_moments; i++)
    highest = MAX (highest, get_amount (group, tallies[i]));
  for (uint32_t i = 0; i < trends->n_moments; i++)
    {
      double height = MAX (area.height * (double) get_amount (group, tallies[i]) / (double) highest, 1);

      tdm_paint_fill (
          paint, (TdmRect){ .x = i * step, .y = area.height - height, .width = step - 1, .height = height },
          paint->palette->text, paint->palette->line_alpha);
    }
}

static bool
has_two_moments (const TdmViewState *view_state)
{
  return (tdm_trace_has (view_state->trace, TDM_HAS_TIME) && view_state->trace->duration > 0)
         || view_state->other != NULL;
}

static void
explain_emptiness (TdmDeltaView *self, const Request *request)
{
  if (!has_two_moments (tdm_pane_get_view_state (self)))
    tdm_table_view_set_empty_text (self->table, _ ("Only One Moment"),
                                   _ ("This file has no history. Open a second trace to see what changed."));
  else if (request->table == NULL)
    tdm_table_view_set_empty_text (self->table, _ ("Too Many Snapshots"),
                                   _ ("Select fewer on the Timeline page to follow the groups over those."));
  else if (request->mode == MODE_LEAKS)
    tdm_table_view_set_empty_text (self->table, _ ("No Resources"),
                                   _ ("There are none of this kind in the selected range."));
  else if (!tdm_comparison_is_of_one_trace (request->comparison))
    tdm_table_view_set_empty_text (
        self->table, _ ("No Group Changed"),
        _ ("Both traces have the same resources at these moments. Any other change is in unbound bytes."));
  else
    tdm_table_view_set_empty_text (
        self->table, _ ("No Group Changed"),
        _ ("Drag in the graph to select another range, or choose its ends above."));
}

/* The times of the snapshots in the range that match @pattern. Fewer than growth needs count as none. */
static GArray *
list_moments (const TdmViewState *view_state, bool only_selected, const char *pattern)
{
  g_autoptr (GArray) in_range = tdm_snapshots_new ();

  for (guint i = 0; i < view_state->snapshots->len; i++)
    {
      const TdmSnapshot *snapshot = tdm_snapshots_get (view_state->snapshots, i);

      if (tdm_viewport_contains (tdm_view_state_get_range (view_state), snapshot->ticks)
          && (!only_selected || tdm_snapshots_find (view_state->selected, snapshot) >= 0))
        tdm_snapshots_append (in_range, snapshot);
    }

  GArray *moments = tdm_snapshots_list_times (in_range, pattern);

  return g_array_set_size (moments, moments->len >= TDM_GROWTH_LEAST_MOMENTS ? moments->len : 0);
}

/* The snapshots that match the pattern, or else the selected ones. */
static GArray *
choose_moments (TdmDeltaView *self, const TdmViewState *view_state)
{
  const char *pattern = gtk_editable_get_text (self->pattern);

  return *pattern != '\0' ? list_moments (view_state, false, pattern) : list_moments (view_state, true, NULL);
}

static void
explain_growth (TdmDeltaView *self, const Request *request)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const uint64_t *judged = tdm_table_get_groups (request->table)->ticks;
  g_autoptr (GArray) all = list_moments (view_state, false, NULL);
  guint n_moments = request->moments->len > 0 ? request->moments->len : all->len;

  if (request->moments->len == 0 && *gtk_editable_get_text (self->pattern) != '\0')
    gtk_label_set_text (self->note,
                        _ ("Fewer than three snapshots in the range match, so the pattern is not used."));
  else if (n_moments > 0)
    tdm_label_printf (
        self->note, ngettext ("Judged over %u snapshot.", "Judged over %u snapshots.", n_moments), n_moments);
  else if (request->is_too_short)
    gtk_label_set_text (self->note, _ ("The selected range is too short to show a leak."));
  else if (judged[0] > get_range (request->comparison).from)
    tdm_label_printf (self->note, _ ("Judged from %s to %s, which leaves out loading and teardown."),
                      tdm_format_time (&view_state->units, judged[0]).text,
                      tdm_format_time (&view_state->units, judged[1]).text);
  else
    gtk_label_set_text (self->note, _ ("Judged over all of the selected range."));
}

static void
on_done (void *owner, void *data)
{
  TdmDeltaView *self = owner;
  const Request *request = data;

  explain_emptiness (self, request);
  if (request->mode == MODE_GROWTH && request->table != NULL)
    explain_growth (self, request);
  else
    gtk_label_set_text (
        self->note, request->mode == MODE_LEAKS ? _ (tdm_resource_set_words[request->set].explanation) : "");
  tdm_table_view_set_inspector (self->table,
                                request->mode == MODE_GROWTH ? tdm_inspect_growth : tdm_inspect_group);
  tdm_table_view_set_first_sort (self->table, request->grouping == TDM_UNGROUPED ? "size_bytes" : NULL, true);
  g_clear_pointer (&self->trends, tdm_groups_unref);
  tdm_job_cancel (self->trend_job);
  tdm_table_view_set_table (self->table, request->table);
  if (request->table == NULL || !has_trends (request->table))
    return;

  TrendRequest trends = { .trace = tdm_trace_ref (request->comparison->base->trace),
                          .range = get_range (request->comparison),
                          .grouping = request->grouping };

  tdm_job_submit (self->trend_job, &trends, sizeof trends);
}

static void
request_table (TdmDeltaView *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  uint32_t mode = view_state->place.mode;

  /* The comparison may still be that of a second trace which has just been closed. */
  if (view_state->comparison == NULL || mode == MODE_FLAME
      || (mode != MODE_CHANGES && !tdm_comparison_is_of_one_trace (view_state->comparison)))
    return;

  Request request = {
    .mode = mode,
    .comparison = tdm_comparison_ref (view_state->comparison),
    .grouping = tdm_choice_get (self->grouping),
    .set = view_state->set,
    .moments = choose_moments (self, view_state),
    .snapshots = g_array_ref (view_state->snapshots),
  };

  tdm_job_submit (self->job, &request, sizeof request);
}

static void
on_set_chosen (TdmDeltaView *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.list-range", "s",
                              tdm_resource_set_words[tdm_choice_get (self->set)].key);
}

static void
show_sums (TdmBars *bars, const TdmFacts *facts, TdmCellKind kind)
{
  const TdmProfile *profile = tdm_pane_get_profile (bars);

  tdm_bars_reset (bars, 0);
  for (guint i = 0; i < facts->items->len; i++)
    {
      const TdmFact *fact = &g_array_index (facts->items, TdmFact, i);

      if (fact->value.kind == kind && tdm_fact_applies (fact, profile))
        tdm_bars_add (bars, tdm_fact_get_title (fact, profile), fact->value, 0);
    }
  tdm_bars_finish (bars);
}

static void
inspect_totals (TdmDeltaView *self, TdmInspectReason reason)
{
  if (tdm_pane_get_view_state (self)->comparison != NULL)
    tdm_session_inspect (tdm_pane_get_session (self),
                         &(TdmTarget){ .inspect = tdm_inspect_change,
                                       .comparison = tdm_pane_get_view_state (self)->comparison },
                         reason);
}

static void
on_totals_clicked (TdmDeltaView *self)
{
  inspect_totals (self, TDM_INSPECT_OPEN);
}

static void
show_totals (TdmDeltaView *self, const TdmViewState *view_state)
{
  g_autoptr (TdmFacts) sums = tdm_totals_get_facts (&view_state->comparison->delta, true);

  show_sums (self->bytes, sums, TDM_CELL_BYTES_CHANGE);
  show_sums (self->counts, sums, TDM_CELL_COUNT_CHANGE);
  if (view_state->target.inspect == tdm_inspect_change)
    inspect_totals (self, TDM_INSPECT_RENEW);
}

static void
show_mode (TdmDeltaView *self, const TdmViewState *view_state)
{
  uint32_t mode = view_state->place.mode;
  bool has_totals = mode == MODE_CHANGES && has_two_moments (view_state);

  gtk_widget_set_visible (self->totals, has_totals);
  gtk_widget_set_visible (self->totals_button,
                          has_totals && tdm_trace_has (view_state->trace, TDM_HAS_HEAPS));
  gtk_widget_set_visible (GTK_WIDGET (self->counts), !view_state->is_narrow);
  gtk_widget_set_visible (self->pattern_box,
                          mode == MODE_GROWTH && view_state->snapshots->len >= TDM_GROWTH_LEAST_MOMENTS);
  gtk_widget_set_visible (GTK_WIDGET (self->set), mode == MODE_LEAKS);
  gtk_widget_set_visible (GTK_WIDGET (self->note), mode == MODE_GROWTH || mode == MODE_LEAKS);
  gtk_widget_set_visible (GTK_WIDGET (self->grouping), mode != MODE_FLAME);
  gtk_widget_set_visible (GTK_WIDGET (self->table), mode != MODE_FLAME);
  gtk_widget_set_visible (self->flame, mode == MODE_FLAME);
  /* Only single resources can be listed ungrouped. */
  tdm_choice_set_words (self->grouping, tdm_grouping_choices,
                        mode == MODE_LEAKS ? TDM_UNGROUPED + 1 : TDM_N_GROUPINGS);
  tdm_choice_set (self->set, view_state->set);
}

static void
tdm_delta_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmDeltaView *self = TDM_DELTA_VIEW (pane);

  if (changes & (TDM_CHANGED_PLACE | TDM_CHANGED_WIDTH | TDM_CHANGED_SNAPSHOTS | TDM_CHANGED_OTHER))
    show_mode (self, view_state);
  if (view_state->comparison != NULL && (changes & (TDM_CHANGED_COMPARISON | TDM_CHANGED_STYLE)))
    show_totals (self, view_state);
  if (changes & (TDM_CHANGED_COMPARISON | TDM_CHANGED_PLACE | TDM_CHANGED_SNAPSHOTS))
    request_table (self);
}

static void
tdm_delta_view_forget_trace (TdmPane *pane)
{
  g_clear_pointer (&TDM_DELTA_VIEW (pane)->trends, tdm_groups_unref);
}

static void
tdm_delta_view_dispose (GObject *object)
{
  g_clear_pointer (&TDM_DELTA_VIEW (object)->trends, tdm_groups_unref);
  G_OBJECT_CLASS (tdm_delta_view_parent_class)->dispose (object);
}

/* Ids mean nothing between two runs. */
static bool
has_one_trace (const TdmViewState *view_state)
{
  return view_state->other == NULL;
}

static void
tdm_delta_view_class_init (TdmDeltaViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_delta_view_update;
  G_OBJECT_CLASS (klass)->dispose = tdm_delta_view_dispose;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_delta_view_forget_trace;
  g_type_ensure (TDM_TYPE_BARS);
  g_type_ensure (TDM_TYPE_CHOICE);
  g_type_ensure (TDM_TYPE_FLAME_PANE);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  g_type_ensure (TDM_TYPE_VIEW_SWITCHER);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/delta/tdm-delta-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, pattern_box);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, pattern);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, totals_button);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, set);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, grouping);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, totals);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, bytes);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, counts);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, note);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, table);
  gtk_widget_class_bind_template_child (widget_class, TdmDeltaView, flame);
  gtk_widget_class_bind_template_callback (widget_class, request_table);
  gtk_widget_class_bind_template_callback (widget_class, on_totals_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_set_chosen);
}

static void
tdm_delta_view_init (TdmDeltaView *self)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .scans_trace = true
  };
  static const TdmJobKind trend_kind = {
    .work = find_trends, .done = on_trends_found, .clear = trend_request_clear, .interrupts = true
  };
  static const TdmPictureColumn trend = { .title = N_ ("Trend"),
                                          .after = "usage",
                                          .width = 112,
                                          .height = 18,
                                          .draw = draw_trend,
                                          .suits = has_trends };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_pane_add_job (self, &self->trend_job, &trend_kind);
  tdm_choice_set_words (self->set, TDM_WORDS (tdm_resource_set_words));
  tdm_table_view_set_picture (self->table, &trend, self);
}

static const TdmViewMode modes[] = {
  [MODE_CHANGES] = { .word = { .key = "delta",
                               .title = N_ ("Snapshot Delta"),
                               .explanation = N_ ("What changed between the two moments?") } },
  [MODE_GROWTH] = { .word = { .key = "growth",
                              .title = N_ ("Growth"),
                              .explanation = N_ ("What keeps growing?"),
                              .needs = TDM_HAS_TIME },
                    .suits = has_one_trace,
                    .covers_whole_run = true },
  [MODE_LEAKS] = { .word = { .key = "leaks",
                             .title = N_ ("Leak Finder"),
                             .explanation = N_ ("Which resources came, went or stayed?"),
                             .needs = TDM_HAS_TIME },
                   .suits = has_one_trace },
  [MODE_FLAME] = { .word = { .key = "stack-delta",
                             .title = N_ ("Flame Graph"),
                             .explanation = N_ ("Which code made the change?"),
                             .needs = TDM_HAS_STACKS },
                   .help_page = "call-stacks" },
};

const TdmView tdm_delta_view = {
  .word = { .title = N_ ("Snapshot Delta"), .explanation = N_ ("What changed between the two moments?") },
  .page = TDM_PAGE_COMPARE,
  .help_page = "views#snapshot-delta",
  .get_type = tdm_delta_view_get_type,
  .modes = modes,
  .n_modes = G_N_ELEMENTS (modes),
};
