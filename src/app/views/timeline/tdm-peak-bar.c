/* SPDX-License-Identifier: MIT */

#include "views/timeline/tdm-peak-bar.h"

#include "widgets/tdm-canvas.h"
#include "widgets/tdm-swatch.h"
#include "widgets/tdm-wrap-box.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEIGHT 22
#define MOST_NAME_CHARACTERS 32
#define BUDGET_LINE_WIDTH 2

struct _TdmPeakBar
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  GtkBox *key;
  GtkWidget *buttons[TDM_MOST_PARTS];
};

G_DEFINE_FINAL_TYPE (TdmPeakBar, tdm_peak_bar, TDM_TYPE_PANE)

static TdmColor
get_color (const TdmViewState *view_state, const TdmPart *part)
{
  if (tdm_part_is_group (part))
    return tdm_view_state_get_group_color (view_state, part->name);
  if (part->kind == TDM_PART_UNBOUND)
    return view_state->palette->neutral;
  return tdm_palette_get_series (view_state->palette, &(TdmSeries){ .kind = TDM_SERIES_OF_OTHERS });
}

/* The bar is as long as the peak, or the budget if that is more. */
static double
get_x (const TdmViewState *view_state, uint64_t bytes, double width)
{
  uint64_t whole = MAX ((uint64_t) view_state->summary->peak.size, view_state->budget);

  return round (width * (double) bytes / (double) MAX (whole, 1));
}

static TdmRect
place_part (const TdmViewState *view_state, guint index, double width)
{
  const TdmAccount *peak = &view_state->summary->peak;
  uint64_t start = 0;

  for (guint i = 0; i < index; i++)
    start += (uint64_t) tdm_account_get_part (peak, i)->size;

  double left = get_x (view_state, start, width);
  double right = get_x (view_state, start + (uint64_t) tdm_account_get_part (peak, index)->size, width);

  return (TdmRect){ .x = left,
                    .y = BUDGET_LINE_WIDTH,
                    .width = MAX (right - left - 1, 1),
                    .height = HEIGHT - 2 * BUDGET_LINE_WIDTH };
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (owner);

  if (view_state->summary == NULL)
    return;

  const TdmAccount *peak = &view_state->summary->peak;
  TdmRect line = { .x = get_x (view_state, view_state->budget, area.width - BUDGET_LINE_WIDTH),
                   .width = BUDGET_LINE_WIDTH,
                   .height = HEIGHT };

  for (guint i = 0; i < peak->parts->len; i++)
    tdm_paint_fill (paint, place_part (view_state, i, area.width),
                    get_color (view_state, tdm_account_get_part (peak, i)), 1);
  if (view_state->budget == 0)
    return;
  tdm_paint_hatch (paint, (TdmRect){ .x = line.x, .width = area.width - line.x, .height = HEIGHT },
                   paint->palette->background, 1);
  tdm_paint_fill (paint, line, paint->palette->text, 1);
}

static uint32_t
find_part (TdmPeakBar *self, double x)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  for (guint i = 0; view_state->summary != NULL && i < view_state->summary->peak.parts->len; i++)
    {
      TdmRect rect = place_part (view_state, i, gtk_widget_get_width (GTK_WIDGET (self->canvas)));

      if (x <= rect.x + rect.width)
        return i;
    }
  return TDM_NONE;
}

static char *
get_tooltip (void *owner, double x, double y)
{
  uint32_t part = find_part (owner, x);

  return part != TDM_NONE ? g_strdup (gtk_widget_get_tooltip_text (TDM_PEAK_BAR (owner)->buttons[part]))
                          : NULL;
}

static void
click (void *owner, double x, double y, int n_presses)
{
  if (find_part (owner, x) != TDM_NONE)
    tdm_session_open_part (tdm_pane_get_session (owner), find_part (owner, x));
}

static void
on_clicked (TdmPeakBar *self, GtkWidget *button)
{
  for (uint32_t i = 0; i < TDM_MOST_PARTS; i++)
    if (self->buttons[i] == button)
      tdm_session_open_part (tdm_pane_get_session (self), i);
}

/* The buttons stay, since one may have the focus while a live trace grows. */
static void
show_part (GtkWidget *button, const TdmViewState *view_state, const TdmPart *part)
{
  TdmShortText size = tdm_format_size (&view_state->units, (uint64_t) part->size);
  g_autofree char *abridged = tdm_text_abridge (part->name);
  g_autofree char *start = tdm_text_shorten (part->name, MOST_NAME_CHARACTERS);
  g_autofree char *printable = tdm_text_printable (start);
  g_autofree char *label = g_strdup_printf ("%s · %s", printable, size.text);
  g_autoptr (GString) tooltip = g_string_new (NULL);

  tdm_text_append_printable (tooltip, abridged);
  g_string_append_printf (tooltip, " · %s", size.text);
  if (part->description != NULL)
    g_string_append_printf (tooltip, "\n%s", part->description);
  gtk_button_set_child (GTK_BUTTON (button), tdm_swatch_new (get_color (view_state, part), label));
  gtk_widget_set_tooltip_text (button, tooltip->str);
  tdm_widget_describe (button, label, NULL);
}

static void
tdm_peak_bar_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmPeakBar *self = TDM_PEAK_BAR (pane);

  /* The findings need the room more. */
  gtk_widget_set_visible (GTK_WIDGET (self->key), !view_state->is_narrow);
  if (view_state->summary == NULL
      || !(changes & (TDM_CHANGED_FINDINGS | TDM_CHANGED_BUDGET | TDM_CHANGED_TIMELINE | TDM_CHANGED_STYLE)))
    return;

  const TdmAccount *peak = &view_state->summary->peak;

  for (guint i = 0; i < TDM_MOST_PARTS; i++)
    {
      gtk_widget_set_visible (self->buttons[i], i < peak->parts->len);
      if (i < peak->parts->len)
        show_part (self->buttons[i], view_state, tdm_account_get_part (peak, i));
    }
  tdm_canvas_invalidate (self->canvas);
}

static void
tdm_peak_bar_class_init (TdmPeakBarClass *klass)
{
  TDM_PANE_CLASS (klass)->update = tdm_peak_bar_update;
  GTK_WIDGET_CLASS (klass)->focus = tdm_pane_focus_as_one;
}

static void
tdm_peak_bar_init (TdmPeakBar *self)
{
  static const TdmPainter painter = { .draw = draw, .get_tooltip = get_tooltip, .click = click };

  self->canvas = g_object_new (TDM_TYPE_CANVAS, "height-request", HEIGHT, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Bar of the peak"), NULL);
  self->key = g_object_new (GTK_TYPE_BOX, "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, "halign",
                            GTK_ALIGN_START, NULL);
  tdm_box_wrap_children (self->key);
  tdm_widget_describe (self->key, _ ("Parts of the peak"), NULL);
  for (size_t i = 0; i < TDM_MOST_PARTS; i++)
    {
      self->buttons[i] = g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "visible", FALSE, NULL);
      g_signal_connect_swapped (self->buttons[i], "clicked", G_CALLBACK (on_clicked), self);
      gtk_box_append (self->key, self->buttons[i]);
    }
  gtk_widget_add_css_class (GTK_WIDGET (self), "peak-bar");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->key));
}
