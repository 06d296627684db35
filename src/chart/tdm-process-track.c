/* SPDX-License-Identifier: MIT */

#include "tdm-tracks.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 4
#define MAX_HEAPS 4
#define PROCESS_LINES 3.5
#define HEAP_LINES 2.25
#define PROCESS_BAND TDM_NONE

/* A band's two figures: the resident and private bytes, or a heap's budget and usage. */
typedef struct
{
  uint64_t outer;
  uint64_t inner;
} Level;

static uint32_t
count_heaps (const TdmTrace *trace)
{
  return MIN (trace->journal.n_sampled_heaps, MAX_HEAPS);
}

static double
count_lines (const TdmTrace *trace)
{
  return PROCESS_LINES + HEAP_LINES * count_heaps (trace);
}

double
tdm_process_track_measure (const TdmPaint *paint, const TdmTrace *trace)
{
  return trace->journal.samples.length > 0 ? ceil (count_lines (trace) * paint->line_height) : 0;
}

static Level
get_level (const TdmJournal *journal, size_t place, uint32_t band)
{
  const TdmSample *sample = &journal->samples.items[place];

  if (band == PROCESS_BAND)
    return (Level){ .outer = sample->resident, .inner = sample->private };
  if (band >= sample->n_budgets)
    return (Level){ 0 };
  return (Level){ .outer = journal->budgets.items[sample->first_budget + band].budget,
                  .inner = journal->budgets.items[sample->first_budget + band].usage };
}

static Level
highest_of (Level a, Level b)
{
  return (Level){ .outer = MAX (a.outer, b.outer), .inner = MAX (a.inner, b.inner) };
}

/* Each column keeps the highest of the samples that hold in it. Returns the highest of all. */
static Level
list_columns (const TdmJournal *journal, uint32_t band, TdmViewport view, Level *columns, int width)
{
  size_t next = tdm_count_timed_in (journal->samples, view.from);
  Level highest = { 0 };

  for (int x = 0; x < width; x++)
    {
      uint64_t end = tdm_viewport_get_ticks (view, (x + 1.0) / width);

      columns[x] = get_level (journal, MAX (next, 1) - 1, band);
      for (; next < journal->samples.length && journal->samples.items[next].ticks <= end; next++)
        columns[x] = highest_of (columns[x], get_level (journal, next, band));
      highest = highest_of (highest, columns[x]);
    }
  return highest;
}

/* With a @thickness it is a line, else an area. */
static void
draw_levels (const TdmPaint *paint, TdmRect area, const Level *columns, bool inner, uint64_t top,
             double thickness)
{
  for (int first = 0, end; first < (int) area.width; first = end)
    {
      uint64_t value = inner ? columns[first].inner : columns[first].outer;
      double height = ceil (area.height * (double) value / (double) top);

      for (end = first + 1;
           end < (int) area.width && (inner ? columns[end].inner : columns[end].outer) == value;)
        end++;
      cairo_rectangle (paint->cr, area.x + first, area.y + area.height - height, end - first,
                       thickness > 0 ? MIN (thickness, height) : height);
    }
  cairo_fill (paint->cr);
}

static void
draw_caption (const TdmPaint *paint, TdmRect area, uint32_t band, Level highest, const TdmUnits *units)
{
  g_autofree char *text = g_strdup_printf (band == PROCESS_BAND ? _ ("Private up to %s, resident up to %s")
                                                                : _ ("In use up to %s, budget up to %s"),
                                           tdm_format_size (units, highest.inner).text,
                                           tdm_format_size (units, highest.outer).text);

  tdm_paint_text (paint, area, 0, text, paint->palette->text, paint->palette->dim_alpha);
}

static void
draw_band (const TdmPaint *paint, TdmRect area, const TdmTrace *trace, uint32_t band, TdmViewport view,
           const TdmUnits *units)
{
  g_autofree Level *columns = g_new0 (Level, (size_t) area.width + 1);
  Level highest = list_columns (&trace->journal, band, view, columns, (int) area.width);
  uint64_t top = MAX (MAX (highest.outer, highest.inner), 1);
  double caption = area.height >= 1.5 * paint->line_height ? paint->line_height : 0;
  TdmRect plot = { .x = area.x, .y = area.y + caption, .width = area.width, .height = area.height - caption };
  TdmColor color =
      paint->palette->usages[band == PROCESS_BAND ? TDM_USAGE_ACCELERATION_STRUCTURE : TDM_USAGE_EVENT];

  if (caption > 0)
    draw_caption (paint, tdm_rect_at (area.x, area.y, area.width, caption), band, highest, units);
  tdm_paint_fill (paint, plot, paint->palette->text, paint->palette->grid_alpha / 2);
  tdm_paint_set_color (paint, band == PROCESS_BAND ? color : paint->palette->text,
                       band == PROCESS_BAND ? 0.4 : paint->palette->dim_alpha);
  draw_levels (paint, plot, columns, false, top, band == PROCESS_BAND ? 0 : 1);
  tdm_paint_set_color (paint, color, 1);
  draw_levels (paint, plot, columns, true, top, 0);
}

void
tdm_process_track_draw (const TdmPaint *paint, TdmRect area, double gutter, const TdmTrace *trace,
                        TdmViewport view, const TdmUnits *units)
{
  double line = area.height / count_lines (trace);

  for (uint32_t i = 0; i <= count_heaps (trace); i++)
    {
      g_autofree char *name =
          i == 0 ? g_strdup (_ ("Process")) : tdm_memory_types_name_heap (&trace->system.memory, i - 1);

      area.height = floor (line * (i == 0 ? PROCESS_LINES : HEAP_LINES));
      draw_band (paint, tdm_rect_at (area.x, area.y, area.width, MAX (area.height - GAP, 1)), trace,
                 i == 0 ? PROCESS_BAND : i - 1, view, units);
      tdm_paint_text (paint, tdm_rect_at (area.x - gutter, area.y, gutter - 1.5 * GAP, area.height), 1, name,
                      paint->palette->text, paint->palette->dim_alpha);
      area.y += area.height;
    }
}
