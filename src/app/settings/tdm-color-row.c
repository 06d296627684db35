/* SPDX-License-Identifier: MIT */

#include "settings/tdm-color-row.h"

#include "settings/tdm-settings.h"
#include "widgets/tdm-pane.h"

struct _TdmColorRow
{
  AdwActionRow parent_instance;

  GtkWidget *reset_button;
  GtkColorButton *color_button;

  TdmSeries series;
};

G_DEFINE_FINAL_TYPE (TdmColorRow, tdm_color_row, ADW_TYPE_ACTION_ROW)

static void
show_color (TdmColorRow *self)
{
  TdmSettings *settings = tdm_settings_get_default ();
  TdmColor color = tdm_palette_get_series (tdm_settings_get_palette (settings), &self->series);

  gtk_color_chooser_set_rgba (GTK_COLOR_CHOOSER (self->color_button),
                              &(GdkRGBA){ .red = (float) (color >> 16) / 255,
                                          .green = (float) (color >> 8 & 0xff) / 255,
                                          .blue = (float) (color & 0xff) / 255,
                                          .alpha = 1 });
  gtk_widget_set_visible (self->reset_button, tdm_settings_has_color (settings, self->series.key));
}

static void
on_color_set (TdmColorRow *self)
{
  GdkRGBA color;

  gtk_color_chooser_get_rgba (GTK_COLOR_CHOOSER (self->color_button), &color);
  tdm_settings_set_color (tdm_settings_get_default (), self->series.key, &color);
}

static void
on_reset_clicked (TdmColorRow *self)
{
  /* The button is about to hide, and the focus would leave the row with it. */
  gtk_widget_grab_focus (GTK_WIDGET (self->color_button));
  tdm_settings_set_color (tdm_settings_get_default (), self->series.key, NULL);
}

static void
tdm_color_row_class_init (TdmColorRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("settings/tdm-color-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmColorRow, reset_button);
  gtk_widget_class_bind_template_child (widget_class, TdmColorRow, color_button);
  gtk_widget_class_bind_template_callback (widget_class, on_color_set);
  gtk_widget_class_bind_template_callback (widget_class, on_reset_clicked);
}

static void
tdm_color_row_init (TdmColorRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tdm_color_row_new (TdmMode mode, size_t series)
{
  const char *name = tdm_mode_get_series (mode, series).title;
  /* Translators: %s is a heap or a usage, such as “Local” or “Texture” */
  g_autofree char *title = g_strdup_printf (_ ("Colour of %s"), name);
  /* Translators: %s is a heap or a usage, such as “Local” or “Texture” */
  g_autofree char *reset = g_strdup_printf (_ ("Reset the Colour of %s"), name);
  TdmColorRow *self = g_object_new (TDM_TYPE_COLOR_ROW, "title", name, NULL);

  self->series = tdm_mode_get_series (mode, series);
  gtk_color_button_set_title (self->color_button, title);
  /* The focus goes to a plain button inside. */
  tdm_widget_describe (gtk_widget_get_first_child (GTK_WIDGET (self->color_button)), title, NULL);
  tdm_widget_describe (self->reset_button, reset, NULL);
  g_signal_connect_object (tdm_settings_get_default (), "changed", G_CALLBACK (show_color), self,
                           G_CONNECT_SWAPPED);
  show_color (self);
  return GTK_WIDGET (self);
}
