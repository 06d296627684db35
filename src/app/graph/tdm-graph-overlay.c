/* SPDX-License-Identifier: MIT */

/* What lies over the chart: the selection, and the figures under the pointer. */

#include <math.h>

#include "graph/tdm-graph-private.h"
#include "tdm-process.h"
#include "tdm-tracks.h"

#define NAMED_SERIES 4
/* Both ends of a range, and the pointer. */
#define MAX_TAGS 3
#define PADDING 8
#define POINTER_GAP 14
#define MAX_LINES (6 + 2 * TDM_MAX_SAMPLED_HEAPS)

typedef struct
{
  TdmShortText label;
  TdmShortText value;
  bool has_color;
  TdmColor color;
  bool is_total;
} Line;

typedef struct
{
  TdmRect rect;
  char *text;
  TdmColor color;
} Tag;

/* They are drawn last, above the room that each has made for itself. */
typedef struct
{
  Tag items[MAX_TAGS];
  size_t length;
} Tags;

static const TdmBucket *
get_hovered (const TdmGraph *self)
{
  TdmRect plot = self->chart.plot;

  if (!self->hovering || self->chart.buckets == NULL || self->pointer_x < plot.x
      || self->pointer_x >= plot.x + plot.width || self->drag > TDM_DRAG_RANGE)
    return NULL;
  return tdm_chart_get_bucket (&self->chart, self->pointer_x);
}

static G_GNUC_PRINTF (2, 3) Line line_new (TdmShortText value, const char *format, ...)
{
  Line line = { .value = value };
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (line.label.text, sizeof line.label.text, format, arguments);
  va_end (arguments);

  const char *end;

  /* A long name may have been cut inside a character. */
  g_utf8_validate (line.label.text, -1, &end);
  line.label.text[end - line.label.text] = '\0';
  return line;
}

static size_t
list_series (const TdmViewState *view_state, const TdmTimeline *timeline, const TdmBucket *bucket,
             Line lines[MAX_LINES])
{
  TdmMode mode = tdm_timeline_get_mode (timeline);
  TdmShare shares[TDM_MAX_SERIES];
  size_t length = tdm_series_rank (bucket->values, NAMED_SERIES, shares);

  for (size_t i = 0; i < length; i++)
    {
      const TdmSeries *series = shares[i].series < tdm_timeline_count_series (timeline)
                                    ? tdm_timeline_get_series (timeline, shares[i].series)
                                    : NULL;

      lines[i] = line_new (tdm_mode_format (mode, &view_state->units, shares[i].value), "%s",
                           series != NULL ? series->title : _ ("The rest"));
      lines[i].has_color = series != NULL;
      lines[i].color = series != NULL ? tdm_palette_get_series (view_state->palette, series) : 0;
    }
  lines[length] = line_new (tdm_mode_format (mode, &view_state->units, bucket->total), "%s", _ ("Total"));
  lines[length].is_total = length > 0;
  return length + 1;
}

static size_t
list_sample (const TdmViewState *view_state, uint64_t ticks, Line lines[MAX_LINES])
{
  const TdmSample *sample = tdm_trace_get_sample (view_state->trace, ticks);
  TdmTotals totals = tdm_ledger_get_totals_at (&view_state->trace->ledger, ticks);
  size_t length = 0;

  lines[length++] = line_new (tdm_format_size (&view_state->units, sample->resident), "%s", _ ("Resident"));
  lines[length++] = line_new (tdm_format_size (&view_state->units, sample->private), "%s", _ ("Private"));
  lines[length++] = line_new (tdm_format_size (&view_state->units, tdm_totals_sum (&totals).virtual), "%s",
                              _ ("GPU allocations"));
  if (sample->kernel.is_known)
    {
      lines[length++] = line_new (tdm_format_size (&view_state->units, sample->kernel.in_video_memory), "%s",
                                  _ ("In video memory"));
      lines[length++] = line_new (tdm_format_size (&view_state->units, sample->kernel.in_system_memory), "%s",
                                  _ ("In system memory"));
    }
  if (sample->kernel.knows_evicted)
    lines[length++] =
        line_new (tdm_format_size (&view_state->units, sample->kernel.evicted), "%s", _ ("Evicted"));
  for (uint32_t heap = 0; heap < sample->n_budgets; heap++)
    {
      const TdmHeapBudget *budget = &view_state->trace->journal.budgets.items[sample->first_budget + heap];
      g_autofree char *name = tdm_memory_types_name_heap (&view_state->trace->system.memory, heap);

      /* Translators: %s is a heap */
      lines[length++] =
          line_new (tdm_format_size (&view_state->units, budget->usage), _ ("%s: in use"), name);
      lines[length++] =
          line_new (tdm_format_size (&view_state->units, budget->budget), _ ("%s: budget"), name);
    }
  return length;
}

/* The figures of what the pointer is on. Returns how many @lines there are. */
static size_t
list_lines (TdmGraph *self, const TdmBucket *bucket, Line lines[MAX_LINES])
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmFailure *failure = tdm_graph_find_failure (self, self->pointer_x, self->pointer_y);

  if (failure != NULL)
    {
      /* Translators: %s is a heap's name */
      lines[0] = line_new (tdm_format_size (&view_state->units, failure->size), _ ("Failed allocation (%s)"),
                           _ (tdm_heap_words[failure->heap].title));
      return 1;
    }

  const TdmSlice *slice = tdm_slice_track_find (self->chart.slices, view_state->trace, self->chart.view,
                                                self->pointer_x, self->pointer_y);

  if (slice != NULL)
    {
      g_autofree char *name =
          tdm_text_abridge (tdm_strings_get (&view_state->trace->tracks.strings, slice->name));

      lines[0] = line_new (tdm_format_duration (&view_state->units, slice->to - slice->from), "%s", name);
      return 1;
    }
  if (tdm_rect_contains (self->chart.process, self->pointer_x, self->pointer_y))
    return list_sample (view_state, bucket->at, lines);
  return list_series (view_state, tdm_graph_get_timeline (self), bucket, lines);
}

static void
draw_card (TdmGraph *self, const TdmPaint *paint, const Line *lines, size_t n_lines)
{
  const TdmPalette *palette = paint->palette;
  TdmRect plot = self->chart.plot;
  double step = paint->line_height + 2;
  TdmRect card = { .height = step * (double) n_lines + 2 * PADDING };

  for (size_t i = 0; i < n_lines; i++)
    {
      double width =
          tdm_paint_measure (paint, lines[i].label.text) + tdm_paint_measure (paint, lines[i].value.text);

      card.width = MAX (card.width, width + step + 4 * PADDING);
    }
  card.x = floor (self->pointer_x + POINTER_GAP + card.width < plot.x + plot.width
                      ? self->pointer_x + POINTER_GAP
                      : self->pointer_x - POINTER_GAP - card.width);
  card.y = floor (MAX (MIN (self->pointer_y + POINTER_GAP, plot.y + plot.height - card.height), 1));
  tdm_paint_fill_rounded (
      paint,
      (TdmRect){ .x = card.x - 1, .y = card.y - 1, .width = card.width + 2, .height = card.height + 2 },
      PADDING + 1, palette->text, paint->palette->line_alpha);
  tdm_paint_fill_rounded (paint, card, PADDING, palette->background, 1);

  for (size_t i = 0; i < n_lines; i++)
    {
      TdmRect row = { .x = card.x + PADDING + step,
                      .y = card.y + PADDING + step * (double) i,
                      .width = card.width - 2 * PADDING - step,
                      .height = step };

      if (lines[i].has_color)
        tdm_paint_fill_rounded (
            paint,
            (TdmRect){
                .x = card.x + PADDING, .y = row.y + step * 0.2, .width = step * 0.6, .height = step * 0.6 },
            2, lines[i].color, 1);
      if (lines[i].is_total)
        tdm_paint_fill (paint, (TdmRect){ .x = row.x, .y = row.y, .width = row.width, .height = 1 },
                        palette->text, paint->palette->line_alpha);
      tdm_paint_text (paint, row, 0, lines[i].label.text, palette->text, 1);
      tdm_paint_text (paint, row, 1, lines[i].value.text, palette->text, 1);
    }
}

/* A tag on the ruler. @align says how much of it lies left of @x. */
static void
add_tag (const TdmGraph *self, const TdmPaint *paint, Tags *tags, double x, double align, const char *text,
         TdmColor color)
{
  TdmRect ruler = self->chart.ruler;
  double width = tdm_paint_measure_tag (paint, text);
  TdmRect rect = { .x = MAX (MIN (floor (x - width * align), ruler.x + ruler.width - width + 2), 0),
                   .y = ruler.y + 1,
                   .width = width,
                   .height = ruler.height - 2 };

  tdm_chart_hide_labels (&self->chart, paint, rect);
  tags->items[tags->length++] = (Tag){ .rect = rect, .text = g_strdup (text), .color = color };
}

static void
draw_hover (TdmGraph *self, const TdmPaint *paint, const TdmViewState *view_state, const TdmBucket *bucket,
            Tags *tags)
{
  TdmRect plot = self->chart.plot;
  int marker = tdm_chart_find_marker (&self->chart, self->pointer_x, self->pointer_y);
  TdmShortText time = tdm_format_time (&view_state->units, bucket->at);
  Line lines[MAX_LINES];

  tdm_paint_fill (
      paint, (TdmRect){ .x = floor (self->pointer_x), .y = plot.y, .width = 1, .height = plot.height + 1 },
      paint->palette->text, paint->palette->dim_alpha);
  tdm_paint_fill (paint,
                  (TdmRect){ .x = floor (self->pointer_x),
                             .y = self->chart.process.y,
                             .width = 1,
                             .height = self->chart.process.height },
                  paint->palette->text, paint->palette->dim_alpha);
  add_tag (self, paint, tags, self->pointer_x, 0.5,
           marker >= 0 ? tdm_snapshots_get (self->drawn_snapshots, marker)->name : time.text,
           paint->palette->text);
  if (!self->is_slim && self->drag == TDM_DRAG_NONE && !gtk_widget_get_visible (GTK_WIDGET (self->popover)))
    draw_card (self, paint, lines, list_lines (self, bucket, lines));
}

static void
draw_range (const TdmGraph *self, const TdmPaint *paint, TdmViewport range)
{
  TdmRect shade = self->chart.plot;
  double left = MAX (tdm_chart_get_x (&self->chart, range.from), shade.x);
  double right = MIN (tdm_chart_get_x (&self->chart, range.to) + 1, shade.x + shade.width);

  shade.x = left;
  shade.width = right - left;
  if (shade.width <= 0)
    return;
  tdm_paint_fill (paint, shade, paint->palette->accent, 0.18);
}

/* What the full graph does not show is paler. */
static void
draw_zoomed_range (const TdmGraph *self, const TdmPaint *paint, TdmViewport view)
{
  TdmRect plot = self->chart.plot;
  double left = tdm_chart_get_x (&self->chart, view.from);
  double right = MAX (tdm_chart_get_x (&self->chart, view.to) + 1, left + 3);

  tdm_paint_fill (paint, (TdmRect){ .x = plot.x, .y = plot.y, .width = left - plot.x, .height = plot.height },
                  paint->palette->background, 0.5);
  tdm_paint_fill (
      paint,
      (TdmRect){
          .x = right, .y = plot.y, .width = MAX (plot.x + plot.width - right, 0), .height = plot.height },
      paint->palette->background, 0.5);
  tdm_paint_outline (paint, (TdmRect){ .x = left, .y = plot.y, .width = right - left, .height = plot.height },
                     1, paint->palette->text, paint->palette->dim_alpha);
}

/* Keeps what is drawn next off the flags, whose numbers a line would strike out. */
static void
clip_out_flags (const TdmGraph *self, cairo_t *cr)
{
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_rectangle (cr, 0, 0, gtk_widget_get_width (GTK_WIDGET (self)),
                   gtk_widget_get_height (GTK_WIDGET (self)));
  for (guint i = 0; self->chart.flags != NULL && i < self->chart.flags->len; i++)
    {
      TdmRect tag = g_array_index (self->chart.flags, TdmMarker, i).tag;

      cairo_rectangle (cr, tag.x, tag.y, tag.width, tag.height);
    }
  cairo_clip (cr);
}

static void
draw_side (const TdmGraph *self, const TdmPaint *paint, const TdmViewState *view_state, TdmSide side,
           Tags *tags)
{
  TdmRect plot = self->chart.plot;
  TdmSelection selection = view_state->selection;
  uint64_t ticks = side == TDM_SIDE_BASE ? selection.base : selection.diff;
  double x = tdm_chart_get_x (&self->chart, ticks);
  TdmShortText time = tdm_format_time (&view_state->units, ticks);
  bool compares = view_state->place.view->page == TDM_PAGE_COMPARE;
  TdmColor color = compares && side == TDM_SIDE_DIFF ? paint->palette->increase : paint->palette->accent;
  bool is_earlier = (selection.base <= selection.diff) == (side == TDM_SIDE_BASE);
  g_autofree char *name = g_strjoin (" ", side == TDM_SIDE_BASE ? _ ("Base") : _ ("Diff"), time.text, NULL);

  if (!tdm_viewport_contains (self->chart.view, ticks))
    return;
  /* In the full graph a wide line would hide a spike. */
  if (self->is_slim)
    tdm_paint_fill (paint, (TdmRect){ .x = x - 2, .y = plot.y, .width = 4, .height = plot.height },
                    paint->palette->background, 0.8);
  tdm_paint_fill (paint, (TdmRect){ .x = x - 1, .y = plot.y, .width = 2, .height = plot.height + 3 },
                  self->is_slim ? color : paint->palette->text, self->is_slim ? 1 : 0.55);
  /* The tags of a range point away from one another. */
  if (!compares && selection.base == selection.diff)
    add_tag (self, paint, tags, x, 0.5, time.text, color);
  else if (is_earlier)
    add_tag (self, paint, tags, x + 1, 1, compares ? name : time.text, color);
  else
    add_tag (self, paint, tags, x - 1, 0, compares ? name : time.text, color);
}

void
tdm_graph_draw_overlay (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmGraph *self = owner;
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  Tags tags = { 0 };

  if (tdm_view_state_has_range (view_state))
    draw_range (self, paint, tdm_view_state_get_range (view_state));
  if (self->is_slim && !tdm_viewport_equal (tdm_view_state_get_view (view_state), self->chart.view))
    draw_zoomed_range (self, paint, view_state->view);
  cairo_save (paint->cr);
  clip_out_flags (self, paint->cr);
  if (tdm_view_state_has_range (view_state))
    draw_side (self, paint, view_state, TDM_SIDE_BASE, &tags);
  draw_side (self, paint, view_state, TDM_SIDE_DIFF, &tags);
  cairo_restore (paint->cr);
  if (get_hovered (self) != NULL)
    draw_hover (self, paint, view_state, get_hovered (self), &tags);
  for (const Tag *tag = tags.items; tag < tags.items + tags.length; tag++)
    {
      tdm_paint_tag (paint, tag->rect, tag->text, tag->color);
      g_free (tag->text);
    }
}

char *
tdm_graph_describe (TdmGraph *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmUnits *units = &view_state->units;
  const TdmTimeline *timeline = tdm_graph_get_timeline (self);
  TdmViewport view = tdm_graph_get_view (self);
  g_autofree char *title = tdm_timeline_make_title (timeline);
  const TdmBucket *hovered = get_hovered (self);
  GString *text = g_string_new (NULL);
  Line lines[MAX_LINES];

  /* Translators: a timeline mode, two times, and a size or a count */
  g_string_printf (text, _ ("%s from %s to %s, highest %s"), title, tdm_format_time (units, view.from).text,
                   tdm_format_time (units, view.to).text,
                   tdm_mode_format (tdm_timeline_get_mode (timeline), units,
                                    tdm_timeline_get_peak (timeline, view.from, view.to).total)
                       .text);
  if (!tdm_viewport_equal (view, tdm_view_state_get_view (view_state)))
    g_string_append_printf (text, "\n%s: %s – %s", _ ("Visible range"),
                            tdm_format_time (units, view_state->view.from).text,
                            tdm_format_time (units, view_state->view.to).text);

  if (view_state->trace->failures.length > 0)
    g_string_append_printf (text, "\n%s: %s", _ ("Failed allocations"),
                            tdm_format_count (view_state->trace->failures.length).text);
  g_string_append_printf (text, "\n%s: %s", _ ("Selection"),
                          tdm_format_time (units, view_state->selection.base).text);
  if (tdm_view_state_has_range (view_state))
    g_string_append_printf (text, " – %s", tdm_format_time (units, view_state->selection.diff).text);
  if (hovered == NULL)
    return g_string_free (text, FALSE);

  g_string_append_printf (text, "\n%s: %s", _ ("Pointer"), tdm_format_time (units, hovered->at).text);
  for (size_t i = 0, length = list_lines (self, hovered, lines); i < length; i++)
    g_string_append_printf (text, "\n%s: %s", lines[i].label.text, lines[i].value.text);
  return g_string_free (text, FALSE);
}
