/* SPDX-License-Identifier: MIT */

/* Measures one trace, and prints lines of a name and a number. scripts/bench runs it.
 *
 *   measure floor FILE     only reads and tokenizes
 *   measure open FILE      opens, draws up all three timelines and takes one snapshot
 *   measure queries FILE   times each query of an open trace, in milliseconds */

#include <stdio.h>

#include "tdm-chart.h"
#include "tdm-comparison.h"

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
  tdm_timeline_unref (tdm_timeline_new (self->trace, round % 2 ? TDM_MODE_SIZE : TDM_MODE_COUNT,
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

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
measure (Bench *self, const char *name, Query query, int rounds)
{
  g_autofree double *times = g_new (double, rounds);

  query (self, 0);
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
  measure (self, "Timeline query, 1,920 columns", query_timeline, 96);
  measure (self, "Timeline query and drawing", draw_timeline, 96);
  measure (self, "Changing the usage filter", change_filter, 20);
  measure (self, "Totals of a state", query_totals, 1000);
  measure (self, "All live resources, with counted bytes", query_state, 40);
  measure (self, "Delta and groups", query_comparison, 20);
}

int
main (int argc, char **argv)
{
  static Bench bench;
  g_autoptr (GError) error = NULL;

  if (argc != 3)
    return 2;
  if (g_str_equal (argv[1], "floor"))
    return printf ("%" G_GINT64_FORMAT "\n", tdm_trace_count_events (argv[2], &error)) < 0 || error != NULL;

  bench.trace = tdm_trace_load (argv[2], NULL, NULL, NULL, &error);
  if (bench.trace == NULL)
    {
      fprintf (stderr, "%s: %s\n", argv[2], error->message);
      return 1;
    }
  bench.random = g_rand_new_with_seed (1);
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
