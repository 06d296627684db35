/* SPDX-License-Identifier: MIT */

/* Measures one trace. scripts/bench runs it.
 *
 *   measure floor FILE     only reads and tokenizes, and prints the number of events
 *   measure open FILE      opens, draws up all three timelines and takes one snapshot
 *   measure findings FILE  prints the milliseconds of the first findings, and of the load before them
 *   measure queries FILE   times each query of an open trace, or only those whose names have $TIDEMARK_QUERY
 *   measure save FILE      times adding a snapshot, which changes FILE
 *
 * The last two print lines of a name, the median and the worst milliseconds, between tabs. */

#include <stdio.h>

#include "tdm-address.h"
#include "tdm-bind-history.h"
#include "tdm-breakdown.h"
#include "tdm-chart.h"
#include "tdm-comparison.h"
#include "tdm-event-table.h"
#include "tdm-finding.h"
#include "tdm-findings.h"
#include "tdm-open.h"
#include "tdm-rmv.h"
#include "tdm-snapshot-store.h"

#define COLUMNS 1920
#define CHART_HEIGHT 480

typedef struct
{
  TdmTrace *trace;
  TdmTimeline *timelines[TDM_N_MODES];
  GRand *random;
  cairo_t *cr;
  PangoContext *context;
} Bench;

typedef void (*Query) (Bench *bench, int round);

static uint64_t
any_time (Bench *self)
{
  return (uint64_t) (g_rand_double (self->random) * (double) self->trace->duration);
}

/* Each zoom level from the whole trace down by halves, at a random place. */
static TdmViewport
any_view (Bench *self, int round)
{
  return tdm_viewport_zoom ((TdmViewport){ 0, self->trace->duration }, 1 << round / TDM_N_MODES % 16,
                            g_rand_double (self->random), self->trace->duration);
}

static void
query_timeline (Bench *self, int round)
{
  TdmViewport view = any_view (self, round);

  g_array_unref (
      tdm_timeline_get_buckets (self->timelines[round % TDM_N_MODES], view.from, view.to, COLUMNS));
}

static void
draw_timeline (Bench *self, int round)
{
  TdmChartSpec spec = { self->timelines[round % TDM_N_MODES],
                        any_view (self, round),
                        { TDM_TIME_SECONDS, false, self->trace->ticks_per_second },
                        .scale = 1 };
  TdmRect area = { 0, 0, COLUMNS, CHART_HEIGHT };
  g_auto (TdmPaint) paint = { 0 };
  g_auto (TdmChart) chart = { 0 };

  tdm_paint_init (&paint, self->cr, self->context, tdm_palette_get (false));
  tdm_paint_fill (&paint, area, paint.palette->background, 1);
  tdm_chart_draw (&chart, &spec, &paint, area);
}

static void
change_filter (Bench *self, int round)
{
  tdm_timeline_free (tdm_timeline_new (self->trace, round % 2 ? TDM_MODE_SIZE : TDM_MODE_COUNT,
                                       g_rand_int (self->random) % (1u << TDM_N_USAGES)));
}

static void
query_totals (Bench *self, int round)
{
  TdmTotals totals = tdm_ledger_get_totals_at (&self->trace->ledger, any_time (self));

  g_assert (tdm_totals_sum (&totals).unbound >= 0);
}

static void
query_state (Bench *self, int round)
{
  tdm_state_unref (tdm_state_new (self->trace, any_time (self)));
}

static void
query_comparison (Bench *self, int round)
{
  tdm_comparison_unref (tdm_comparison_new (self->trace, any_time (self), self->trace, any_time (self)));
}

static void
query_breakdown (Bench *self, int round)
{
  g_autoptr (TdmState) state = tdm_state_new (self->trace, any_time (self));

  tdm_breakdown_unref (tdm_breakdown_new (state, &TDM_USUAL_BREAKDOWN, &(TdmUnits){ 0 }));
}

static void
query_stacking (Bench *self, int round)
{
  tdm_stacking_unref (tdm_stacking_new (
      self->trace,
      &(TdmStackingQuery){ TDM_MODE_SIZE, TDM_GROUP_BY_FAMILY, .focus = { 0, self->trace->duration } },
      NULL));
}

static void
query_findings (Bench *self, int round)
{
  TdmFindingsQuery query = tdm_findings_query_all (self->trace, &(TdmUnits){ 0 });

  tdm_findings_unref (tdm_findings_new (&query, NULL));
}

static void
query_address (Bench *self, int round)
{
  if (self->trace->n_bindings > 0)
    tdm_table_unref (tdm_address_table_new (
        self->trace, self->trace->bindings[g_rand_int (self->random) % self->trace->n_bindings].address,
        TDM_ADDRESS_BINDINGS | TDM_ADDRESS_ALLOCATIONS | TDM_ADDRESS_NEIGHBOURS));
}

static void
query_resource (Bench *self, int round)
{
  if (self->trace->n_resources > 0)
    tdm_table_unref (tdm_history_table_new (
        self->trace,
        tdm_events_find (self->trace,
                         &(TdmEventFilter){ .to = UINT64_MAX,
                                            .subject = g_rand_int (self->random) % self->trace->n_resources },
                         NULL),
        &(TdmUnits){ 0 }));
}

static void
query_allocation (Bench *self, int round)
{
  if (self->trace->n_allocations > 0)
    tdm_bind_history_free (
        tdm_bind_history_new (self->trace, g_rand_int (self->random) % self->trace->n_allocations));
}

static void
save_snapshot (Bench *self, int round)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TdmSnapshotEdit) edit = tdm_snapshot_edit_new_add (self->trace, NULL, any_time (self));
  g_autoptr (GArray) snapshots = tdm_snapshot_store_apply (self->trace, edit, &error);

  if (snapshots != NULL)
    return;
  fprintf (stderr, "%s\n", error->message);
  exit (1);
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
measure (Bench *self, const char *name, Query query, int rounds)
{
  const char *wanted = g_getenv ("TIDEMARK_QUERY");

  if (wanted != NULL && strstr (name, wanted) == NULL)
    return;

  g_autofree double *times = g_new (double, rounds);

  for (int round = 0; round < rounds; round++)
    {
      gint64 start = g_get_monotonic_time ();

      query (self, round);
      times[round] = (double) (g_get_monotonic_time () - start) / 1000;
    }
  qsort (times, rounds, sizeof *times, compare_doubles);
  printf ("%s\t%.3f\t%.3f\n", name, times[rounds / 2], times[rounds - 1]);
}

static void
measure_queries (Bench *self)
{
  self->cr = cairo_create (cairo_image_surface_create (CAIRO_FORMAT_ARGB32, COLUMNS, CHART_HEIGHT));
  self->context = pango_cairo_create_context (self->cr);
  draw_timeline (self, 0); /* loads the fonts */
  measure (self, "Timeline query, 1,920 columns", query_timeline, 96);
  measure (self, "Timeline query and drawing", draw_timeline, 96);
  measure (self, "Changing the usage filter", change_filter, 20);
  measure (self, "Totals of a state", query_totals, 1000);
  measure (self, "All live resources, with counted bytes", query_state, 40);
  measure (self, "Delta and groups", query_comparison, 20);
  measure (self, "A state and its breakdown", query_breakdown, 20);
  measure (self, "Stacking by family", query_stacking, 5);
  measure (self, "All findings", query_findings, 5);
  measure (self, "An address’s history", query_address, 41);
  measure (self, "A resource’s history", query_resource, 41);
  measure (self, "An allocation’s history", query_allocation, 41);
}

static int
measure_findings (Bench *self, gint64 load_start)
{
  gint64 start = g_get_monotonic_time ();

  query_findings (self, 0);
  printf ("%.1f\t%.1f\n", (double) (g_get_monotonic_time () - start) / 1000,
          (double) (start - load_start) / 1000);
  return 0;
}

static int
measure_save (Bench *self)
{
  const char *why_apart = tdm_snapshot_store_why_apart (self->trace);

  if (why_apart != NULL)
    {
      fprintf (stderr, "%s: snapshots would not go into the file: %s\n", self->trace->path, why_apart);
      return 1;
    }
  measure (self, "Saving a snapshot", save_snapshot, 10);
  return 0;
}

static int
fail (const char *path, const GError *error)
{
  fprintf (stderr, "%s: %s\n", path, error->message);
  return 1;
}

int
main (int argc, char **argv)
{
  static Bench bench;
  g_autoptr (GError) error = NULL;

  if (argc != 3
      || !g_strv_contains ((const char *[]){ "floor", "open", "findings", "queries", "save", NULL }, argv[1]))
    {
      fprintf (stderr, "Usage: measure floor|open|findings|queries|save FILE\n");
      return 2;
    }
  if (g_str_equal (argv[1], "floor"))
    {
      int64_t events = tdm_rmv_count_events (argv[2], &error);

      return events < 0 ? fail (argv[2], error) : printf ("%" G_GINT64_FORMAT "\n", events) < 0;
    }

  gint64 start = g_get_monotonic_time ();

  bench.trace = tdm_trace_open (argv[2], NULL, NULL, NULL, &error);
  if (bench.trace == NULL)
    return fail (argv[2], error);
  bench.random = g_rand_new_with_seed (1);
  if (g_str_equal (argv[1], "findings"))
    return measure_findings (&bench, start);
  if (g_str_equal (argv[1], "save"))
    return measure_save (&bench);
  for (TdmMode mode = 0; mode < TDM_N_MODES; mode++)
    {
      bench.timelines[mode] = tdm_timeline_new (bench.trace, mode, 0);
      query_timeline (&bench, (int) mode);
    }
  tdm_state_unref (tdm_state_new (bench.trace, bench.trace->duration / 2));
  if (g_str_equal (argv[1], "queries"))
    measure_queries (&bench);
  return 0;
}
