/* SPDX-License-Identifier: MIT */

#include "tdm-tracks.h"

#include <glib/gi18n.h>
#include <math.h>

#define GAP 4
#define MAX_HEAPS 4
#define PROCESS_LINES 3.5
#define HEAP_LINES 2.25
/* The other bands have their heaps' indices. */
#define PROCESS_BAND TDM_NONE
#define KERNEL_BAND (TDM_NONE - 1)

/* A band's two figures: the resident and private bytes, or a heap's budget and usage. The kernel's are the
 * process's GPU memory with and without what is in system memory, and a third. */
typedef struct
{
  uint64_t outer;
  uint64_t inner;
  uint64_t evicted;
} Level;

typedef enum
{
  FIGURE_OUTER,
  FIGURE_INNER,
  FIGURE_EVICTED,
} Figure;

static uint32_t
count_heaps (const TdmTrace *trace)
{
  return MIN (trace->journal.n_sampled_heaps, MAX_HEAPS);
}

static double
count_lines (const TdmTrace *trace)
{
  return PROCESS_LINES * (trace->journal.has_kernel_figures ? 2 : 1) + HEAP_LINES * count_heaps (trace);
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
  if (band == KERNEL_BAND)
    return (Level){ .outer = sample->kernel.in_video_memory + sample->kernel.in_system_memory,
                    .inner = sample->kernel.in_video_memory,
                    .evicted = sample->kernel.evicted };
  if (band >= sample->n_budgets)
    return (Level){ 0 };
  return (Level){ .outer = journal->budgets.items[sample->first_budget + band].budget,
                  .inner = journal->budgets.items[sample->first_budget + band].usage };
}

static Level
highest_of (Level a, Level b)
{
  return (Level){ .outer = MAX (a.outer, b.outer),
                  .inner = MAX (a.inner, b.inner),
                  .evicted = MAX (a.evicted, b.evicted) };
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

static uint64_t
get_figure (Level level, Figure figure)
{
  if (figure == FIGURE_EVICTED)
    return level.evicted;
  return figure == FIGURE_INNER ? level.inner : level.outer;
}

/* With a @thickness it is a line, else an area. */
static void
draw_levels (const TdmPaint *paint, TdmRect area, const Level *columns, Figure figure, uint64_t top,
             double thickness)
{
  for (int first = 0, end; first < (int) area.width; first = end)
    {
      uint64_t value = get_figure (columns[first], figure);
      double height = ceil (area.height * (double) value / (double) top);

      for (end = first + 1; end < (int) area.width && get_figure (columns[end], figure) == value;)
        end++;
      cairo_rectangle (paint->cr, area.x + first, area.y + area.height - height, end - first,
                       thickness > 0 ? MIN (thickness, height) : height);
    }
  cairo_fill (paint->cr);
}

static char *
make_caption (uint32_t band, Level highest, const TdmUnits *units)
{
  TdmShortText inner = tdm_format_size (units, highest.inner);
  TdmShortText outer = tdm_format_size (units, highest.outer);

  if (band == PROCESS_BAND)
    return g_strdup_printf (_ ("Private up to %s, resident up to %s"), inner.text, outer.text);
  if (band != KERNEL_BAND)
    return g_strdup_printf (_ ("In use up to %s, budget up to %s"), inner.text, outer.text);
  if (highest.evicted == 0)
    return g_strdup_printf (_ ("In video memory up to %s, with system memory up to %s"), inner.text,
                            outer.text);
  return g_strdup_printf (_ ("In video memory up to %s, with system memory up to %s, evicted up to %s"),
                          inner.text, outer.text, tdm_format_size (units, highest.evicted).text);
}

static void
draw_band (const TdmPaint *paint, TdmRect area, const TdmTrace *trace, uint32_t band, TdmViewport view,
           const TdmUnits *units)
{
  g_autofree Level *columns = g_new0 (Level, (size_t) area.width + 1);
  Level highest = list_columns (&trace->journal, band, view, columns, (int) area.width);
  uint64_t top = MAX (MAX (highest.outer, highest.inner), MAX (highest.evicted, 1));
  double caption = area.height >= 1.5 * paint->line_height ? paint->line_height : 0;
  TdmRect plot = { .x = area.x, .y = area.y + caption, .width = area.width, .height = area.height - caption };
  bool is_heap = band != PROCESS_BAND && band != KERNEL_BAND;
  TdmColor color =
      paint->palette->usages[band == PROCESS_BAND ? TDM_USAGE_ACCELERATION_STRUCTURE : TDM_USAGE_EVENT];
  g_autofree char *text = make_caption (band, highest, units);

  if (caption > 0)
    tdm_paint_text (paint, tdm_rect_at (area.x, area.y, area.width, caption), 0, text, paint->palette->text,
                    paint->palette->dim_alpha);
  tdm_paint_fill (paint, plot, paint->palette->text, paint->palette->grid_alpha / 2);
  tdm_paint_set_color (paint, is_heap ? paint->palette->text : color,
                       is_heap ? paint->palette->dim_alpha : 0.4);
  draw_levels (paint, plot, columns, FIGURE_OUTER, top, is_heap ? 1 : 0);
  tdm_paint_set_color (paint, color, 1);
  draw_levels (paint, plot, columns, FIGURE_INNER, top, 0);
  tdm_paint_set_color (paint, paint->palette->warning, 1);
  draw_levels (paint, plot, columns, FIGURE_EVICTED, top, 2);
}

/* Returns where the next band begins. */
static double
draw_named_band (const TdmPaint *paint, TdmRect area, double gutter, const TdmTrace *trace, uint32_t band,
                 const char *name, TdmViewport view, const TdmUnits *units)
{
  draw_band (paint, tdm_rect_at (area.x, area.y, area.width, MAX (area.height - GAP, 1)), trace, band, view,
             units);
  tdm_paint_text (paint, tdm_rect_at (area.x - gutter, area.y, gutter - 1.5 * GAP, area.height), 1, name,
                  paint->palette->text, paint->palette->dim_alpha);
  return area.y + area.height;
}

void
tdm_process_track_draw (const TdmPaint *paint, TdmRect area, double gutter, const TdmTrace *trace,
                        TdmViewport view, const TdmUnits *units)
{
  double line = area.height / count_lines (trace);

  area.height = floor (line * PROCESS_LINES);
  area.y = draw_named_band (paint, area, gutter, trace, PROCESS_BAND, _ ("Process"), view, units);
  if (trace->journal.has_kernel_figures)
    area.y = draw_named_band (paint, area, gutter, trace, KERNEL_BAND, _ ("Kernel"), view, units);
  area.height = floor (line * HEAP_LINES);
  for (uint32_t heap = 0; heap < count_heaps (trace); heap++)
    {
      g_autofree char *name = tdm_memory_types_name_heap (&trace->system.memory, heap);

      area.y = draw_named_band (paint, area, gutter, trace, heap, name, view, units);
    }
}
