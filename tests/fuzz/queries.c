/* SPDX-License-Identifier: MIT */

#include "queries.h"

#include "describe/tdm-info.h"
#include "gate/tdm-limit.h"
#include "growth/tdm-growth-table.h"
#include "report/tdm-report.h"
#include "summary/tdm-summary.h"
#include "tdm-address.h"
#include "tdm-allocation-sizes.h"
#include "tdm-bind-history.h"
#include "tdm-chart.h"
#include "tdm-comparison.h"
#include "tdm-details.h"
#include "tdm-event-table.h"
#include "tdm-finding.h"
#include "tdm-findings.h"
#include "tdm-frames.h"
#include "tdm-group-table.h"
#include "tdm-listing.h"
#include "tdm-notice-table.h"
#include "tdm-occupancy.h"
#include "tdm-perfetto.h"
#include "tdm-segment.h"
#include "tdm-totals-table.h"
#include "tdm-treemap.h"
#include "time/tdm-snapshots.h"

#define N_BUCKETS 7
#define CHART_WIDTH 320
#define CHART_HEIGHT 240

static Queries
inquiry_new (const TdmTrace *trace, const GArray *snapshots, GRand *random)
{
  Queries self = { trace, snapshots, random };

  self.units =
      (TdmUnits){ pick_below (&self, TDM_N_TIME_UNITS), pick_below (&self, 2), trace->ticks_per_second };
  return self;
}

uint64_t
pick_ticks (const Queries *self)
{
  const TdmTrace *trace = self->trace;
  uint64_t instant = trace->instants[pick_below (self, trace->n_instants)];
  const uint64_t choices[] = { instant, instant - (instant > 0), trace->ledger.peak.ticks, trace->duration };

  return choices[pick_below (self, G_N_ELEMENTS (choices))];
}

TdmViewport
pick_view (const Queries *self)
{
  uint64_t one = pick_ticks (self);
  uint64_t other = pick_ticks (self);

  return pick_below (self, 2) ? (TdmViewport){ 0, self->trace->duration }
                              : (TdmViewport){ MIN (one, other), MAX (one, other) };
}

/* Mostly the empty set. */
static uint32_t
pick_bits (const Queries *self, size_t n_bits)
{
  return pick_below (self, 3) == 0 ? pick_below (self, 1u << n_bits) : 0;
}

static void
ask_about_the_file (const Queries *self)
{
  g_autoptr (GArray) snapshots = tdm_snapshots_copy (self->snapshots);

  check_facts (self, tdm_trace_get_info (self->trace));
  check_table (self, tdm_experiments_table_new (self->trace));
  check_table (self, tdm_damage_table_new (self->trace));
  check_table (self, tdm_notice_table_new (self->trace));
  check_table (self, tdm_snapshot_table_new (self->trace, NULL, snapshots));
  check_sentence (tdm_trace_describe_damage (self->trace, &self->units));
}

/* The ledger and a state count bytes in different ways. */
static void
check_totals (const TdmState *state)
{
  TdmSums sums = tdm_totals_sum (&state->totals);
  int64_t counted[TDM_N_USAGES + 1] = { 0 };
  int64_t requested[TDM_N_HEAPS] = { 0 };

  g_assert_cmpint (sums.resources, ==, state->n_resources);
  g_assert_cmpint (sums.allocations, ==, state->n_allocations);
  g_assert_cmpint (sums.unbound, >=, 0);
  for (uint32_t row = 0; row < state->n_resources; row++)
    counted[state->resources[row].usage] += (int64_t) state->resources[row].counted;
  for (uint32_t row = 0; row < state->n_allocations; row++)
    requested[state->allocations[row].heap] += (int64_t) state->allocations[row].range.size;
  for (TdmUsage usage = 0; usage < TDM_N_USAGES; usage++)
    g_assert_cmpint (counted[usage], ==, state->totals.usages[usage].bytes);
  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    g_assert_cmpint (requested[heap], ==, state->totals.heaps[heap].requested);
}

static void
ask_about_a_resource (const Queries *self, const TdmState *state, uint32_t id)
{
  uint32_t row = tdm_state_find_resource (state, id);

  if (row == TDM_NONE)
    {
      check_facts (self, tdm_get_absent_resource_facts (state, id));
      check_sentence (tdm_explain_absence (self->trace, id, state->time.ticks, &self->units));
      return;
    }

  g_autoptr (GArray) overlaps = tdm_state_get_overlaps (state, row);

  g_assert_cmpint (overlaps->len > 0, ==, state->resources[row].aliased);
  check_facts (self, tdm_state_get_resource_facts (state, row));
  check_sentence (tdm_state_get_resource_warning (state, row, &self->units));
}

static void
ask_about_an_allocation (const Queries *self, const TdmState *state, const TdmLiveAllocation *allocation)
{
  g_autoptr (GArray) gaps = tdm_state_get_gaps (state, allocation);
  TdmBindHistory *bind_history = tdm_bind_history_new (self->trace, allocation->id);
  uint8_t n_lanes;

  g_assert_cmpuint (gaps->len, ==, allocation->n_gaps);
  g_free (tdm_state_assign_lanes (state, allocation, 4, &n_lanes));
  tdm_bind_history_find (bind_history, 0.5, 0.5, 0.1, 0.1);
  tdm_bind_history_free (bind_history);
}

static void
ask_for_a_treemap (const Queries *self, const TdmState *state)
{
  TdmBreakdownQuery levels = { 0 };

  for (size_t level = 0; level < TDM_BREAKDOWN_LEVELS; level++)
    levels.levels[level] = pick_below (self, TDM_N_FACETS);

  g_autoptr (TdmBreakdown) tree = tdm_breakdown_new (state, &levels, &self->units);
  TdmTreemapQuery query = { pick_below (self, TDM_N_FACETS),
                            tdm_breakdown_get (tree, pick_below (self, tree->branches->len))->identity,
                            CHART_WIDTH, CHART_HEIGHT, 16 };
  g_autoptr (TdmTreemap) treemap = tdm_treemap_new (tree, &query);
  const TdmTile *tile =
      tdm_treemap_find_tile (treemap, pick_below (self, CHART_WIDTH), pick_below (self, CHART_HEIGHT));

  check_table (self, tdm_breakdown_table_new (tree));
  g_assert_cmpint (tdm_breakdown_get (tree, 0)->counted, ==, tdm_totals_sum (&state->totals).virtual);
  if (tile == NULL)
    return;
  check_sentence (tdm_treemap_name_tile (treemap, tile));
  check_sentence (tdm_treemap_describe_tile (treemap, tile));
  if (query.coloring != TDM_FACET_NONE)
    check_sentence (
        tdm_facet_name_class (query.coloring, 0, state, &tree->portions[tile->portion], &self->units));
}

static void
ask_about_a_heap (const Queries *self, const TdmState *state, TdmHeap heap)
{
  g_autoptr (TdmSegmentEvents) events = tdm_segment_events_new (self->trace, heap);
  g_autoptr (TdmSegment) segment = tdm_segment_new (state, events);
  uint64_t usages[TDM_N_USAGES];
  uint64_t found;

  g_assert_cmpuint (segment->bytes[TDM_BLOCK_ALLOCATED] + segment->bytes[TDM_BLOCK_MARKED]
                        + segment->bytes[TDM_BLOCK_FREE],
                    ==, segment->size);
  check_facts (self, tdm_segment_get_facts (segment));
  check_table (self, tdm_segment_table_new (segment));
  tdm_segment_find_change (self->trace, events, state->time.ticks, pick_below (self, 2) ? 1 : -1, NULL,
                           &found);
  tdm_state_get_heap_pressure (state, heap);
  tdm_state_get_heap_usages (state, heap, usages);
  check_facts (self, tdm_state_get_heap_facts (state, heap));
}

static void
ask_about_a_state (const Queries *self, const TdmState *state)
{
  TdmFilter filter = { pick_bits (self, TDM_N_HEAPS), pick_bits (self, TDM_FILTER_UNBOUND + 1) };
  g_autoptr (GArray) resources = tdm_state_filter_resources (state, &filter);
  g_autoptr (GArray) allocations = tdm_state_filter_allocations (state, &filter);
  TdmTable *table = tdm_resource_table_new (state, resources);
  TdmTable *groups = tdm_group_table_new (table, pick_below (self, TDM_N_GROUPINGS));

  check_totals (state);
  check_facts (self, tdm_totals_get_facts (&state->totals, false));
  check_table (self, tdm_heap_table_new (&state->totals, false));
  if (groups->n_rows > 0)
    check_table (self, tdm_group_table_unfold (groups, pick_below (self, groups->n_rows)));
  check_table (self, groups);
  check_table (self, table);
  check_table (self, tdm_allocation_table_new (state, allocations));
  if (self->trace->n_resources > 0)
    ask_about_a_resource (self, state, pick_below (self, self->trace->n_resources));
  if (state->n_allocations > 0)
    ask_about_an_allocation (self, state, &state->allocations[pick_below (self, state->n_allocations)]);
  ask_for_a_treemap (self, state);
  ask_about_a_heap (self, state, pick_below (self, 2) ? TDM_HEAP_LOCAL : pick_below (self, TDM_N_HEAPS));
}

static void
ask_for_a_timeline (const Queries *self, TdmMode mode)
{
  TdmSeriesSet hidden = pick_bits (self, tdm_mode_count_series (mode));
  g_autoptr (TdmTimeline) timeline = tdm_timeline_new (self->trace, mode, hidden);
  TdmViewport view = pick_view (self);
  GArray *buckets = tdm_timeline_get_buckets (timeline, view.from, view.to, N_BUCKETS);

  for (guint i = 0; i < buckets->len; i++)
    {
      const TdmBucket *bucket = &g_array_index (buckets, TdmBucket, i);
      TdmTotals totals = tdm_ledger_get_totals_at (&self->trace->ledger, bucket->at);
      int64_t values[TDM_MAX_SERIES];

      g_assert_true (bucket->from <= bucket->at && bucket->at <= bucket->to);
      g_assert_cmpint (bucket->total, ==, tdm_series_get_values (mode, hidden, &totals, values));
      g_assert_cmpint (bucket->total, >=, tdm_timeline_get_total (timeline, bucket->to));
    }
  check_table (self, tdm_timeline_table_new (timeline, buckets));
}

/* However it is stacked, the whole is the same as by usage. */
static void
ask_for_a_stacking (const Queries *self)
{
  TdmStackingQuery query = { TDM_MODE_COUNT + pick_below (self, 2), pick_below (self, TDM_N_GROUPINGS),
                             .focus = pick_view (self) };
  g_autoptr (TdmStacking) stacking = tdm_stacking_new (self->trace, &query, NULL);
  g_autoptr (TdmTimeline) stacked = tdm_timeline_new_stacked (stacking, 0);
  g_autoptr (TdmTimeline) plain = tdm_timeline_new (self->trace, query.mode, 0);
  uint64_t ticks = pick_ticks (self);

  g_assert_cmpint (tdm_timeline_get_total (stacked, ticks), ==, tdm_timeline_get_total (plain, ticks));
  g_assert_cmpint (tdm_timeline_get_peak (stacked, query.focus.from, query.focus.to).total, ==,
                   tdm_timeline_get_peak (plain, query.focus.from, query.focus.to).total);
  check_table (self, tdm_timeline_table_new (stacked, tdm_timeline_get_buckets (stacked, query.focus.from,
                                                                                query.focus.to, N_BUCKETS)));
}

static void
ask_about_a_range (const Queries *self)
{
  TdmViewport view = pick_view (self);
  g_autoptr (TdmState) state =
      tdm_state_new_over (self->trace, view.from, view.to, pick_below (self, TDM_FATE_ANY + 1));
  g_autoptr (GArray) rows = tdm_state_filter_resources (state, &(TdmFilter){ .with_objects = true });
  TdmTable *table = tdm_resource_table_new (state, rows);
  TdmTable *groups = tdm_group_table_new (table, pick_below (self, TDM_N_GROUPINGS));
  TdmTotals flat = tdm_listing_add_up (table, NULL);
  TdmTotals folded = tdm_listing_add_up (groups, NULL);

  g_assert_cmpmem (&flat, sizeof flat, &folded, sizeof folded);
  check_table (self, groups);
  check_table (self, table);
}

static void
check_account (const Queries *self, const TdmAccount *account)
{
  int64_t sum = 0;

  for (guint i = 0; i < account->parts->len; i++)
    sum += tdm_account_get_part (account, i)->size;
  g_assert_cmpint (sum, ==, account->size);
  g_assert_cmpuint (account->parts->len, <=, TDM_MOST_PARTS);
  check_table (self, tdm_account_table_new (account));
}

static void
ask_for_findings (const Queries *self)
{
  TdmViewport view = pick_view (self);
  TdmFindingsQuery query = tdm_findings_query_all (self->trace, &self->units);

  query.from = view.from;
  query.to = view.to;
  query.baseline = pick_below (self, 4) == 0 ? self->trace : NULL;

  g_autoptr (TdmFindings) findings = tdm_findings_new (&query, NULL);
  g_autoptr (TdmSummary) summary = tdm_summary_new (findings);

  check_account (self, &summary->peak);
  check_account (self, &summary->gained);
  for (guint i = 0; i < findings->items->len; i++)
    {
      TdmTable *evidence = tdm_finding_list_evidence (tdm_findings_get (findings, i));
      g_autofree char *copy = tdm_findings_copy_one (findings, i);

      g_assert_true (g_utf8_validate (copy, -1, NULL));
      if (evidence != NULL)
        check_table (self, evidence);
    }
  check_table (self, tdm_findings_table_new (findings));
  if (self->trace->system.crash != NULL)
    check_table (self, tdm_marker_table_new (self->trace));
}

static void
ask_for_a_comparison (const Queries *self, const TdmComparison *comparison)
{
  TdmPresenceQuery query = { pick_below (self, 1u << TDM_N_PRESENCES), pick_below (self, 2) };
  TdmTally tallies[TDM_N_PRESENCES];
  g_autoptr (TdmTable) groups = tdm_comparison_group (comparison, pick_below (self, TDM_N_GROUPINGS));

  check_table (self, tdm_table_ref (groups));
  check_table (self, tdm_usage_table_new (&comparison->delta, true));
  check_table (self, tdm_size_class_table_new (comparison->diff, comparison->base));
  check_table (self, tdm_comparison_list_resources (comparison, query, tallies));
  if (groups->n_rows > 0)
    check_table (self, tdm_comparison_get_members (comparison, tdm_group_table_get (groups, 0)->id));
}

static void
ask_for_growth_and_a_limit (const Queries *self)
{
  uint64_t ticks[TDM_GROWTH_LEAST_MOMENTS];

  for (size_t i = 0; i < G_N_ELEMENTS (ticks); i++)
    ticks[i] = pick_ticks (self);

  for (size_t i = 1; i < G_N_ELEMENTS (ticks); i++)
    ticks[i] = MAX (ticks[i], ticks[i - 1]);

  g_autoptr (GArray) moments =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *ticks), ticks, G_N_ELEMENTS (ticks));
  TdmGrowthQuery query = { .moments = pick_below (self, 2) == 0 ? moments : NULL,
                           .grouping = pick_below (self, TDM_N_GROUPINGS),
                           .with_unbound = true };
  TdmTable *growth = tdm_growth_table_new (self->trace, query, NULL);
  TdmLimit limit = { .kind = pick_below (self, TDM_N_LIMIT_KINDS), .heap = pick_below (self, TDM_N_HEAPS) };
  TdmLimitResult result =
      tdm_limit_check (limit, self->trace, self->trace, pick_below (self, TDM_N_GROUPINGS));

  if (growth->n_rows > 1)
    check_table (self, tdm_growth_table_get_members (growth, 0));
  check_table (self, growth);
  check_table (self, result.groups);
  g_assert_cmpuint (result.ticks, <=, self->trace->duration);
}

static TdmSubject
pick_subject (const Queries *self)
{
  return self->trace->n_events > 0 ? self->trace->subjects[pick_below (self, self->trace->n_events)]
                                   : TDM_NONE;
}

static void
ask_for_events (const Queries *self)
{
  const TdmTrace *trace = self->trace;
  const TdmUnits *units = pick_below (self, 2) ? &self->units : NULL;
  TdmViewport view = pick_view (self);
  TdmEventFilter filter = { pick_bits (self, TDM_N_EVENT_TYPES), view.from, view.to, pick_subject (self) };
  TdmTable *all = tdm_event_table_new (trace, tdm_events_find (trace, &TDM_ALL_EVENTS, NULL), units);
  FILE *out = open_checked_output ();

  g_assert_cmpuint (tdm_event_table_count_up_to (all, trace->duration), ==, trace->n_events);
  tdm_event_table_write_json (all, NULL, &(TdmJson){ out }, NULL);
  fclose (out);
  check_table (self, all);
  check_table (self, tdm_history_table_new (trace, tdm_events_find (trace, &filter, NULL), units));
  check_table (self, tdm_event_table_new (
                         trace, tdm_events_of_notice (trace, pick_below (self, TDM_N_NOTICE_KINDS)), units));
}

static void
ask_about_an_address (const Queries *self)
{
  const TdmTrace *trace = self->trace;
  uint64_t address =
      trace->n_bindings > 0 ? trace->bindings[pick_below (self, trace->n_bindings)].address : 0;

  check_table (self, tdm_address_table_new (trace, address, TDM_ADDRESS_BINDINGS | TDM_ADDRESS_ALLOCATIONS));
  check_table (self, tdm_address_table_new (trace, address, TDM_ADDRESS_NEIGHBOURS));
}

static void
ask_for_frames_and_an_export (const Queries *self)
{
  g_autoptr (TdmFrames) frames = tdm_frames_new (self->trace);
  size_t n_frames = self->trace->presents.length;
  FILE *out = open_checked_output ();

  check_table (self, tdm_frame_table_new (frames));
  check_table (self, tdm_submit_table_new (frames, n_frames > 0 ? pick_below (self, n_frames) : TDM_NONE));
  tdm_perfetto_write (self->trace, self->snapshots, out);
  fclose (out);
}

void
ask_everything (const TdmTrace *trace, const GArray *snapshots, uint32_t seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Queries self = inquiry_new (trace, snapshots, random);
  uint64_t base_ticks = pick_ticks (&self);
  g_autoptr (TdmComparison) comparison = tdm_comparison_new (trace, base_ticks, trace, pick_ticks (&self));

  ask_about_the_file (&self);
  check_totals (comparison->base);
  ask_about_a_state (&self, comparison->diff);
  for (TdmMode mode = 0; mode < TDM_N_MODES; mode++)
    ask_for_a_timeline (&self, mode);
  ask_for_a_comparison (&self, comparison);
  ask_for_growth_and_a_limit (&self);
  ask_for_a_stacking (&self);
  ask_about_a_range (&self);
  ask_for_findings (&self);
  ask_for_events (&self);
  ask_about_an_address (&self);
  ask_for_frames_and_an_export (&self);
  if (trace->journal.strings.offsets.length == 0 && pick_below (&self, 8) > 0)
    return;
  ask_about_the_journal (&self);
  ask_for_flames (&self, comparison);
}

void
compare_traces (const TdmTrace *base, const TdmTrace *diff, uint32_t seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Queries self = inquiry_new (base, NULL, random);
  g_autoptr (TdmComparison) comparison = tdm_comparison_new (base, pick_ticks (&self), diff, diff->duration);

  check_table (&self, tdm_comparison_group (comparison, pick_below (&self, TDM_N_GROUPINGS)));
  ask_for_flames (&self, comparison);
  ask_for_an_alignment (&self, diff);
}

void
draw_timeline (const TdmTrace *trace, const GArray *snapshots, uint32_t seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Queries self = inquiry_new (trace, snapshots, random);
  g_autoptr (TdmTimeline) timeline = tdm_timeline_new (trace, pick_below (&self, TDM_N_MODES), 0);
  TdmChartSpec spec = { timeline, pick_view (&self), self.units, snapshots, .scale = 1 };
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, CHART_WIDTH, CHART_HEIGHT);
  cairo_t *cr = cairo_create (surface);
  PangoContext *context = pango_cairo_create_context (cr);
  g_auto (TdmPaint) paint = { 0 };
  g_auto (TdmChart) chart = { 0 };

  spec.slim = pick_below (&self, 4) == 0;
  tdm_paint_init (&paint, cr, context, tdm_palette_get (false));
  tdm_chart_draw (&chart, &spec, &paint, (TdmRect){ 0, 0, CHART_WIDTH, CHART_HEIGHT });
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  g_assert_true (
      tdm_viewport_contains (spec.view, tdm_chart_get_ticks (&chart, pick_below (&self, CHART_WIDTH))));
  g_object_unref (context);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
}
