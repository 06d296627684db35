/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-bars.h"

#include <math.h>

#include "widgets/tdm-canvas.h"

#define GAP 8
#define ROW_SPACING 4
/* In heights of a row. */
#define LEAST_WIDTH 9
#define LEAST_CHANGE_WIDTH 11

enum
{
  PROP_TITLE = 1,
};

typedef struct
{
  char *label;
  char *text;
  TdmCell value;
  TdmColor color;
} Bar;

struct _TdmBars
{
  TdmPane parent_instance;

  GtkLabel *title;
  TdmCanvas *canvas;

  GArray *bars;
  GString *description;
  uint64_t limit;
  uint64_t highest;
  int row_height;
};

G_DEFINE_FINAL_TYPE (TdmBars, tdm_bars, TDM_TYPE_PANE)

static bool
is_change (TdmCell value)
{
  return value.kind == TDM_CELL_BYTES_CHANGE || value.kind == TDM_CELL_COUNT_CHANGE;
}

static void
draw_bar (const TdmBars *self, const TdmPaint *paint, const Bar *bar, TdmRect track)
{
  const TdmPalette *palette = paint->palette;
  double share = (double) tdm_magnitude (bar->value.change) / (double) MAX (self->highest, 1);
  double room = is_change (bar->value) ? floor (track.width / 2) : track.width;
  TdmRect filled = {
    .x = track.x, .y = track.y, .width = share > 0 ? MAX (round (room * share), 2) : 0, .height = track.height
  };
  TdmColor color = bar->color;

  tdm_paint_fill_rounded (paint, track, 2, palette->text, palette->grid_alpha * 0.6);
  if (is_change (bar->value))
    {
      filled.x += bar->value.change > 0 ? room : room - filled.width;
      color = bar->value.change > 0 ? palette->increase : palette->decrease;
      tdm_paint_fill (
          paint, (TdmRect){ .x = track.x + room, .y = track.y - 2, .width = 1, .height = track.height + 4 },
          palette->text, paint->palette->line_alpha);
    }
  tdm_paint_fill_rounded (paint, filled, 2, color, 1);
  if (self->limit > 0 && self->limit < self->highest)
    tdm_paint_fill (paint,
                    (TdmRect){ .x = track.x + round (room * (double) self->limit / (double) self->highest),
                               .y = track.y - 3,
                               .width = 2,
                               .height = track.height + 6 },
                    palette->text, 1);
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmBars *self = owner;
  const Bar *bars = (const Bar *) self->bars->data;
  double labels = 0;
  /* A steady width, so that the bars do not jump while a cursor moves. */
  double values = tdm_paint_measure (
      paint, self->bars->len > 0 && is_change (bars[0].value) ? "▲ +0000.00 MiB" : "0000.00 MiB");

  for (guint i = 0; i < self->bars->len; i++)
    {
      double width = tdm_paint_measure (paint, bars[i].label);

      labels = MAX (labels, MIN (width, area.width * 0.45));
    }
  for (guint i = 0; i < self->bars->len; i++)
    {
      TdmRect row = { .x = 0, .y = i * self->row_height, .width = area.width, .height = self->row_height };
      double alpha = bars[i].value.number != 0 ? 1 : paint->palette->dim_alpha;

      tdm_paint_text (paint, (TdmRect){ .x = 0, .y = row.y, .width = labels, .height = row.height }, 0,
                      bars[i].label, paint->palette->text, alpha);
      tdm_paint_text (paint, row, 1, bars[i].text, paint->palette->text, alpha);
      draw_bar (self, paint, &bars[i],
                (TdmRect){ .x = labels + GAP,
                           .y = row.y + ROW_SPACING,
                           .width = MAX (area.width - labels - values - 2 * GAP, 2),
                           .height = row.height - 2 * ROW_SPACING });
    }
}

static char *
get_tooltip (void *owner, double x, double y)
{
  const TdmBars *self = owner;
  guint index = (guint) MAX (y, 0) / MAX (self->row_height, 1);
  const Bar *bar = index < self->bars->len ? &g_array_index (self->bars, Bar, index) : NULL;

  if (bar == NULL || (bar->value.kind != TDM_CELL_BYTES && bar->value.kind != TDM_CELL_BYTES_CHANGE))
    return NULL;
  return g_strdup_printf ("%s: %s", bar->label,
                          tdm_format_exact_size (tdm_magnitude (bar->value.change)).text);
}

void
tdm_bars_reset (TdmBars *self, uint64_t limit)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");

  pango_layout_get_pixel_size (layout, NULL, &self->row_height);
  self->row_height += ROW_SPACING - 1;
  self->limit = self->highest = limit;
  g_array_set_size (self->bars, 0);
  g_string_truncate (self->description, 0);
  tdm_canvas_invalidate (self->canvas);
}

void
tdm_bars_add (TdmBars *self, const char *label, TdmCell value, TdmColor color)
{
  g_autofree char *figure = tdm_cell_to_string (value, &tdm_pane_get_view_state (self)->units);
  const char *arrow = value.change > 0 ? "▲ " : "▼ ";

  g_string_append_printf (self->description, "%s: %s\n", label, figure);

  Bar bar = { .label = g_strdup (label),
              .text = g_strconcat (is_change (value) && value.change != 0 ? arrow : "", figure, NULL),
              .value = value,
              .color = color };
  g_array_append_val (self->bars, bar);
  self->highest = MAX (self->highest, tdm_magnitude (value.change));
}

void
tdm_bars_finish (TdmBars *self)
{
  bool has_changes = self->bars->len > 0 && is_change (g_array_index (self->bars, Bar, 0).value);

  gtk_widget_set_size_request (GTK_WIDGET (self->canvas),
                               (has_changes ? LEAST_CHANGE_WIDTH : LEAST_WIDTH) * self->row_height,
                               (int) MAX (self->bars->len, 1) * self->row_height);
  tdm_widget_describe (self->canvas, NULL, self->description->str);
}

void
tdm_bars_show_column (TdmBars *self, const TdmTable *table, const char *key)
{
  uint32_t column = tdm_table_kind_find_column (&table->kind, key);
  g_auto (TdmScratch) scratch = { 0 };

  tdm_bars_reset (self, 0);
  for (uint32_t row = 0; row < table->n_rows; row++)
    {
      g_autofree char *label = tdm_cell_to_string (tdm_table_get_cell (table, row, 0, &scratch),
                                                   &tdm_pane_get_view_state (self)->units);

      tdm_bars_add (self, label, tdm_table_get_cell (table, row, column, &scratch),
                    tdm_canvas_get_palette ()->accent);
    }
  tdm_bars_finish (self);
}

static void
clear_bar (void *data)
{
  g_free (((Bar *) data)->label);
  g_free (((Bar *) data)->text);
}

static void
tdm_bars_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TdmBars *self = TDM_BARS (object);

  gtk_label_set_text (self->title, g_value_get_string (value));
  tdm_widget_describe (self->canvas, g_value_get_string (value), NULL);
}

static void
tdm_bars_finalize (GObject *object)
{
  g_array_unref (TDM_BARS (object)->bars);
  g_string_free (TDM_BARS (object)->description, TRUE);
  G_OBJECT_CLASS (tdm_bars_parent_class)->finalize (object);
}

static void
tdm_bars_class_init (TdmBarsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = tdm_bars_set_property;
  object_class->finalize = tdm_bars_finalize;
  g_object_class_install_property (
      object_class, PROP_TITLE,
      g_param_spec_string ("title", NULL, NULL, "", G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
}

static void
tdm_bars_init (TdmBars *self)
{
  static const TdmPainter painter = { .draw = draw, .draw_overlay = NULL, .get_tooltip = get_tooltip };

  self->bars = g_array_new (FALSE, FALSE, sizeof (Bar));
  g_array_set_clear_func (self->bars, clear_bar);
  self->description = g_string_new (NULL);
  self->title = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                              (const char *[]){ "caption-heading", NULL }, NULL);
  self->canvas = g_object_new (TDM_TYPE_CANVAS, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  gtk_box_set_spacing (GTK_BOX (self), ROW_SPACING);
  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->title));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
}
