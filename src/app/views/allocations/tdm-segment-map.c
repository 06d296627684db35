/* SPDX-License-Identifier: MIT */

#include "views/allocations/tdm-segment-map.h"

#include <glib/gi18n.h>
#include <math.h>

#include "widgets/tdm-canvas.h"
#include "widgets/tdm-controls.h"

#define LINES 6
#define LINE_HEIGHT 14

struct _TdmSegmentMap
{
  AdwBin parent_instance;

  TdmCanvas *canvas;
  TdmSegment *segment;
  TdmUnits units;
  uint32_t highlighted;
};

static guint picked_signal;

G_DEFINE_FINAL_TYPE (TdmSegmentMap, tdm_segment_map, ADW_TYPE_BIN)

/* A pixel's number, counting along the lines. */
static int
pixel_of (const TdmSegmentMap *self, int width, uint64_t offset)
{
  return (int) ((TdmWide) offset * (unsigned) (width * LINES) / MAX (self->segment->size, 1));
}

/* Appends a rectangle for each line that the block touches, at least @least pixels wide. */
static void
append_block (const TdmSegmentMap *self, int width, const TdmBlock *block, int least, GArray *rects)
{
  int first = MIN (pixel_of (self, width, block->range.base), width * LINES - least);
  int end = MAX (pixel_of (self, width, tdm_range_end (block->range)), first + least);

  if (end - first > 4)
    end--;
  for (int line = first / width; line <= (end - 1) / width; line++)
    {
      int left = MAX (first - line * width, 0);

      g_array_append_vals (rects,
                           &(TdmRect){ .x = left,
                                       .y = line * LINE_HEIGHT,
                                       .width = MIN (end - line * width, width) - left,
                                       .height = LINE_HEIGHT - 2 },
                           1);
    }
}

TdmColor
tdm_block_state_get_color (TdmBlockState state, const TdmPalette *palette)
{
  const TdmColor colors[TDM_N_BLOCK_STATES] = { palette->heaps[TDM_HEAP_LOCAL],
                                                palette->usages[TDM_USAGE_DEPTH_STENCIL], palette->neutral };

  return colors[state];
}

TdmColor
tdm_block_change_get_color (const TdmPalette *palette)
{
  return palette->usages[TDM_USAGE_BUFFER];
}

/* Allocated blocks come last, so that even the smallest shows. */
static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmSegmentMap *self = owner;

  for (TdmBlockState state = TDM_N_BLOCK_STATES; self->segment != NULL && state-- > 0;)
    {
      g_autoptr (GArray) rects = g_array_new (FALSE, FALSE, sizeof (TdmRect));
      int drawn_to = -1;

      for (guint i = 0; i < self->segment->blocks->len; i++)
        {
          const TdmBlock *block = &g_array_index (self->segment->blocks, TdmBlock, i);
          int end =
              block->state == state ? pixel_of (self, (int) area.width, tdm_range_end (block->range)) : -1;

          if (end > drawn_to)
            append_block (self, (int) area.width, block, 1, rects);
          drawn_to = MAX (drawn_to, end);
        }
      tdm_paint_fill_all (paint, rects, tdm_block_state_get_color (state, paint->palette));
    }
}

static void
draw_overlay (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmSegmentMap *self = owner;
  int outlined_to = -1;

  for (guint i = 0; self->segment != NULL && i < self->segment->blocks->len; i++)
    {
      const TdmBlock *block = &g_array_index (self->segment->blocks, TdmBlock, i);

      if (i != self->highlighted
          && (block->change == TDM_BLOCK_UNCHANGED
              || pixel_of (self, (int) area.width, tdm_range_end (block->range)) <= outlined_to))
        continue;

      g_autoptr (GArray) rects = g_array_new (FALSE, FALSE, sizeof (TdmRect));
      append_block (self, (int) area.width, block, MIN (6, (int) area.width), rects);
      outlined_to = pixel_of (self, (int) area.width, tdm_range_end (block->range));
      if (i == self->highlighted && block->change != TDM_BLOCK_UNCHANGED)
        tdm_paint_fill_all (paint, rects, tdm_block_change_get_color (paint->palette));
      for (guint line = 0; line < rects->len; line++)
        tdm_paint_outline (
            paint, g_array_index (rects, TdmRect, line), 2,
            i == self->highlighted ? paint->palette->text : tdm_block_change_get_color (paint->palette), 1);
    }
}

static uint32_t
find_block (const TdmSegmentMap *self, double x, double y)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self->canvas));
  int pixel = (int) (y / LINE_HEIGHT) * width + (int) x;

  for (guint i = 0; self->segment != NULL && i < self->segment->blocks->len; i++)
    {
      TdmRange range = g_array_index (self->segment->blocks, TdmBlock, i).range;

      if (pixel_of (self, width, tdm_range_end (range)) > pixel
          || pixel_of (self, width, range.base) == pixel)
        return i;
    }
  return TDM_NONE;
}

static char *
get_tooltip (void *owner, double x, double y)
{
  const TdmSegmentMap *self = owner;
  uint32_t row = find_block (self, x, y);
  const TdmBlock *block = row != TDM_NONE ? &g_array_index (self->segment->blocks, TdmBlock, row) : NULL;

  /* Translators: a block's state, its size and its offset, as in “Free: 4 MiB at 12 MiB” */
  return block != NULL ? g_strdup_printf (_ ("%s: %s at %s"), _ (tdm_block_state_words[block->state].title),
                                          tdm_format_size (&self->units, block->range.size).text,
                                          tdm_format_size (&self->units, block->range.base).text)
                       : NULL;
}

static void
click (void *owner, double x, double y, int n_presses)
{
  if (find_block (owner, x, y) != TDM_NONE)
    g_signal_emit (owner, picked_signal, 0, find_block (owner, x, y));
}

void
tdm_segment_map_clear (TdmSegmentMap *self)
{
  g_clear_pointer (&self->segment, tdm_segment_unref);
}

void
tdm_segment_map_set (TdmSegmentMap *self, const TdmSegment *segment, const TdmUnits *units)
{
  TdmSegment *old = self->segment;
  g_autoptr (GString) text = g_string_new (NULL);

  self->segment = tdm_segment_ref (segment);
  self->units = *units;
  g_clear_pointer (&old, tdm_segment_unref);
  for (TdmBlockState state = 0; state < TDM_N_BLOCK_STATES; state++)
    g_string_append_printf (text, "%s: %s\n", _ (tdm_block_state_words[state].title),
                            tdm_format_size (units, segment->bytes[state]).text);
  tdm_widget_describe (self->canvas, NULL, text->str);
  tdm_canvas_invalidate (self->canvas);
}

void
tdm_segment_map_highlight (TdmSegmentMap *self, uint32_t row)
{
  self->highlighted = row;
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
tdm_segment_map_finalize (GObject *object)
{
  g_clear_pointer (&TDM_SEGMENT_MAP (object)->segment, tdm_segment_unref);
  G_OBJECT_CLASS (tdm_segment_map_parent_class)->finalize (object);
}

static void
tdm_segment_map_class_init (TdmSegmentMapClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_segment_map_finalize;
  picked_signal = g_signal_new ("picked", TDM_TYPE_SEGMENT_MAP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
tdm_segment_map_init (TdmSegmentMap *self)
{
  static const TdmPainter painter = {
    .draw = draw, .draw_overlay = draw_overlay, .get_tooltip = get_tooltip, .click = click
  };

  self->highlighted = TDM_NONE;
  self->canvas = g_object_new (TDM_TYPE_CANVAS, "height-request", LINES * LINE_HEIGHT, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Map of the segment"), NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->canvas));
}
