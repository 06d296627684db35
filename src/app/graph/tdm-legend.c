/* SPDX-License-Identifier: MIT */

#include "graph/tdm-legend.h"

#include "widgets/tdm-swatch.h"
#include "widgets/tdm-wrap-box.h"

#define MAX_LABEL_CHARACTERS 40
#define MAX_NARROW_LABEL_CHARACTERS 24

struct _TdmLegend
{
  TdmPane parent_instance;

  GtkBox *box;
  GtkToggleButton *buttons[TDM_MAX_SERIES];
  GString *shown; /* the mode, the contents and the keys that the buttons were made for */
};

G_DEFINE_FINAL_TYPE (TdmLegend, tdm_legend, TDM_TYPE_PANE)

static void
on_clicked (TdmLegend *self, GtkToggleButton *button)
{
  for (size_t series = 0; series < TDM_MAX_SERIES; series++)
    if (self->buttons[series] == button)
      tdm_session_set_hidden (tdm_pane_get_session (self),
                              tdm_view_state_get_hidden (tdm_pane_get_view_state (self)) ^ 1u << series);
}

static GtkToggleButton *
add_button (TdmLegend *self, const TdmViewState *view_state, size_t series)
{
  const TdmSeries *shown = tdm_timeline_get_series (view_state->timeline, series);
  g_autofree char *start = tdm_text_shorten (shown->title, view_state->is_narrow ? MAX_NARROW_LABEL_CHARACTERS
                                                                                 : MAX_LABEL_CHARACTERS);
  g_autofree char *label = tdm_text_printable (start);
  g_autofree char *explanation = tdm_series_explain (shown, tdm_timeline_get_mode (view_state->timeline));
  GtkWidget *button = g_object_new (
      GTK_TYPE_TOGGLE_BUTTON, "has-frame", FALSE, "tooltip-text", explanation, "focus-on-click", FALSE,
      "child", tdm_swatch_new (tdm_palette_get_series (view_state->palette, shown), label), NULL);

  tdm_widget_describe (button, label, explanation);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_clicked), self);
  gtk_widget_set_visible (button, tdm_contents_has_series (view_state->contents, shown));
  gtk_box_append (self->box, button);
  return GTK_TOGGLE_BUTTON (button);
}

static void
tdm_legend_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmLegend *self = TDM_LEGEND (pane);
  size_t n_series = tdm_timeline_count_series (view_state->timeline);

  if (!(changes & (TDM_CHANGED_TIMELINE | TDM_CHANGED_SERIES | TDM_CHANGED_STYLE | TDM_CHANGED_WIDTH)))
    return;

  g_autoptr (GString) old = self->shown;

  self->shown = g_string_new (NULL);
  g_string_printf (self->shown, "%d %x %x", tdm_timeline_get_mode (view_state->timeline),
                   view_state->contents.heaps, view_state->contents.usages);
  for (size_t series = 0; series < n_series; series++)
    g_string_append_printf (self->shown, "\n%s", tdm_timeline_get_series (view_state->timeline, series)->key);

  bool is_stale = (changes & (TDM_CHANGED_STYLE | TDM_CHANGED_WIDTH)) || !g_string_equal (old, self->shown);

  for (size_t series = 0; is_stale && series < TDM_MAX_SERIES; series++)
    {
      if (self->buttons[series] != NULL)
        gtk_box_remove (self->box, GTK_WIDGET (self->buttons[series]));
      self->buttons[series] = series < n_series ? add_button (self, view_state, series) : NULL;
    }
  for (size_t series = 0; series < n_series; series++)
    gtk_toggle_button_set_active (self->buttons[series],
                                  !tdm_series_set_has (tdm_view_state_get_hidden (view_state), series));
}

static void
tdm_legend_finalize (GObject *object)
{
  g_string_free (TDM_LEGEND (object)->shown, TRUE);
  G_OBJECT_CLASS (tdm_legend_parent_class)->finalize (object);
}

static void
tdm_legend_class_init (TdmLegendClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_legend_finalize;
  GTK_WIDGET_CLASS (klass)->focus = tdm_pane_focus_as_one;
  TDM_PANE_CLASS (klass)->update = tdm_legend_update;
}

static void
tdm_legend_init (TdmLegend *self)
{
  self->box = g_object_new (GTK_TYPE_BOX, "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  self->shown = g_string_new (NULL);
  tdm_box_wrap_children (self->box);
  gtk_widget_add_css_class (GTK_WIDGET (self), "legend");
  tdm_widget_describe (self->box, _ ("Legend"), NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->box));
}
