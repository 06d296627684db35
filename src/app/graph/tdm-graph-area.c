/* SPDX-License-Identifier: MIT */

#include "graph/tdm-graph-area.h"

#include "graph/tdm-graph-menus.h"
#include "graph/tdm-graph.h"
#include "graph/tdm-legend.h"
#include "graph/tdm-moment-button.h"
#include "graph/tdm-second-trace-bar.h"
#include "graph/tdm-two-trace-graph.h"
#include "widgets/tdm-choice.h"
#include "widgets/tdm-chooser.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-grouping-words.h"

#include <glib/gi18n.h>

#define FULL_HEIGHT 150
#define SLIM_HEIGHT 84
#define FIGURE_CHARACTERS 32
/* The scroll bar's arrow keys move by this part of the view. */
#define SCROLL_STEPS 20

enum
{
  AXIS_TIME,
  AXIS_EVENTS,
};

static const TdmWord axes[] = {
  [AXIS_TIME] = { .title = N_ ("Time Axis"), .explanation = N_ ("Every second has the same width.") },
  [AXIS_EVENTS] = { .title = N_ ("Event Axis"),
                    .explanation = N_ ("Every event has the same width, so waits take no room.") },
};

struct _TdmGraphArea
{
  TdmPane parent_instance;

  GtkWidget *chips;
  TdmMomentButton *base_button;
  GtkWidget *to_label;
  GtkWidget *switch_button;
  GtkWidget *clear_button;
  GtkWidget *backwards;
  GtkLabel *figures;
  AdwSplitButton *compare_button;
  GtkWidget *second_trace;
  GtkWidget *series_tools;
  GtkWidget *only;
  GtkLabel *only_label;
  TdmChoice *mode;
  TdmChoice *grouping;
  TdmChoice *axis;
  GtkWidget *view_tools;
  GtkWidget *zoom_tools;
  TdmGraph *graph;
  GtkWidget *two_traces;
  GtkWidget *under_graph;
  GtkAdjustment *adjustment;

  TdmWord groupings[TDM_N_GROUPINGS + 1]; /* the last is the graph's own */
  bool is_syncing;
};

G_DEFINE_FINAL_TYPE (TdmGraphArea, tdm_graph_area, TDM_TYPE_PANE)

static void
show_view (TdmGraphArea *self, const TdmViewState *view_state)
{
  TdmViewport places = tdm_viewport_get_places (tdm_view_state_get_view (view_state));
  TdmViewport whole = tdm_viewport_get_places (
      tdm_view_state_put_on_axis (view_state, (TdmViewport){ .to = tdm_view_state_get_end (view_state) }));
  double length = (double) (places.to - places.from) + 1;

  tdm_choice_set (self->axis, view_state->is_by_events ? AXIS_EVENTS : AXIS_TIME);
  self->is_syncing = true;
  gtk_adjustment_configure (self->adjustment, (double) places.from, 0, (double) whole.to + 1,
                            length / SCROLL_STEPS, length, length);
  self->is_syncing = false;
}

static void
on_scrolled (TdmGraphArea *self)
{
  if (self->is_syncing)
    return;

  TdmViewport places = tdm_viewport_get_places (tdm_view_state_get_view (tdm_pane_get_view_state (self)));
  double distance = gtk_adjustment_get_value (self->adjustment) - (double) places.from;

  tdm_session_pan (tdm_pane_get_session (self), distance / gtk_adjustment_get_page_size (self->adjustment));
}

static void
show_change (TdmGraphArea *self, const TdmViewState *view_state)
{
  const TdmTimeline *timeline =
      view_state->place.view->page == TDM_PAGE_TIMELINE ? view_state->timeline : view_state->overview;
  TdmViewport range = tdm_view_state_get_range (view_state);
  int64_t change = tdm_timeline_get_total (timeline, view_state->selection.diff)
                   - tdm_timeline_get_total (timeline, view_state->selection.base);

  bool is_of_reserved = tdm_trace_has (view_state->trace, TDM_HAS_CACHING_ALLOCATOR)
                        && tdm_timeline_is_whole (timeline)
                        && tdm_timeline_get_mode (timeline) != TDM_MODE_COUNT;

  /* Translators: a signed size or count, and a duration */
  tdm_label_printf (
      self->figures, is_of_reserved ? _ ("%s reserved in %s") : _ ("%s in %s"),
      tdm_mode_format_change (tdm_timeline_get_mode (timeline), &view_state->units, change).text,
      tdm_format_duration (&view_state->units, range.to - range.from).text);
}

static void
show_totals (TdmGraphArea *self, const TdmViewState *view_state)
{
  const TdmTrace *trace = view_state->trace;
  TdmTotals totals = tdm_tail_get_totals (view_state->tail, trace, view_state->selection.diff);
  TdmSums sums = tdm_totals_sum (&totals);
  g_autofree char *text =
      g_strdup_printf ("%s %s · %s %s", tdm_trace_get_noun (trace, TDM_NOUN_VIRTUAL, _ ("Virtual")),
                       tdm_format_size (&view_state->units, sums.virtual).text,
                       tdm_trace_get_noun (trace, TDM_NOUN_BOUND, _ ("Bound")),
                       tdm_format_size (&view_state->units, sums.bound).text);

  if (tdm_view_state_has_range (view_state))
    /* Translators: a time, and the totals then */
    tdm_label_printf (self->figures, _ ("At %s: %s"),
                      tdm_format_time (&view_state->units, view_state->selection.diff).text, text);
  else
    gtk_label_set_text (self->figures, text);
}

static void
show_selection (TdmGraphArea *self, const TdmViewState *view_state)
{
  TdmPageId page = view_state->place.view->page;
  bool has_range = tdm_view_state_has_range (view_state);
  bool compares = page == TDM_PAGE_COMPARE;
  bool has_time = tdm_trace_has (view_state->trace, TDM_HAS_TIME);

  gtk_widget_set_visible (self->chips, has_time);
  gtk_widget_set_visible (GTK_WIDGET (self->base_button), has_range || compares);
  gtk_widget_set_visible (self->to_label, has_range || compares);
  gtk_widget_set_visible (self->clear_button, has_range && !compares);
  gtk_widget_set_visible (self->switch_button, compares && (has_time || view_state->other != NULL));
  gtk_widget_set_visible (GTK_WIDGET (self->compare_button), has_range && page == TDM_PAGE_TIMELINE);
  gtk_widget_set_visible (self->backwards, compares && view_state->other == NULL
                                               && view_state->selection.base > view_state->selection.diff);
  /* The view has the figures of a comparison. A steady width keeps the toolbar from wrapping during a drag.
   */
  gtk_label_set_width_chars (self->figures, compares ? 0 : FIGURE_CHARACTERS);
  if (compares)
    gtk_label_set_text (self->figures, "");
  else if (has_range && page != TDM_PAGE_SNAPSHOT)
    show_change (self, view_state);
  else
    show_totals (self, view_state);
}

static void
show_series (TdmGraphArea *self, const TdmViewState *view_state)
{
  const TdmStackingChoice *choice = &view_state->stacking;
  bool is_full = view_state->place.view->page == TDM_PAGE_TIMELINE;

  tdm_choice_set (self->mode, view_state->mode);
  tdm_choice_set (self->grouping, choice->is_grouped ? choice->grouping : TDM_UNGROUPED);
  gtk_widget_set_visible (GTK_WIDGET (self->grouping),
                          is_full && view_state->mode != TDM_MODE_HEAP && choice->only_title == NULL);
  gtk_widget_set_visible (self->only, is_full && choice->only_title != NULL);
  if (choice->only_title == NULL)
    return;

  /* The group can be one of a second trace. */
  bool is_absent = view_state->other != NULL
                   && tdm_timeline_get_peak (view_state->timeline, 0, view_state->trace->duration).total == 0;

  tdm_label_printf (self->only_label, is_absent ? _ ("Not in this trace: %s") : _ ("Only %s"),
                    choice->only_title);
}

static void
show_page (TdmGraphArea *self, const TdmViewState *view_state)
{
  bool has_time = tdm_trace_has (view_state->trace, TDM_HAS_TIME);
  bool is_full = view_state->place.view->page == TDM_PAGE_TIMELINE;
  bool shows_both = tdm_view_state_compares_traces (view_state);

  gtk_widget_set_visible (GTK_WIDGET (self->graph), has_time && !shows_both);
  gtk_widget_set_size_request (GTK_WIDGET (self->graph), -1, is_full ? FULL_HEIGHT : SLIM_HEIGHT);
  gtk_widget_set_visible (self->two_traces, shows_both);
  gtk_widget_set_visible (self->under_graph, has_time && is_full);
  gtk_widget_set_visible (self->series_tools, has_time && !shows_both);
  gtk_widget_set_visible (self->view_tools, has_time && !shows_both);
  gtk_widget_set_visible (self->zoom_tools, is_full);
  gtk_widget_set_visible (GTK_WIDGET (self->axis), is_full && !view_state->trace->system.is_being_recorded);
  gtk_widget_set_visible (self->second_trace, view_state->place.view->page == TDM_PAGE_COMPARE);
}

static void
tdm_graph_area_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmGraphArea *self = TDM_GRAPH_AREA (pane);

  if (changes & (TDM_CHANGED_PLACE | TDM_CHANGED_OTHER | TDM_CHANGED_TRACE))
    show_page (self, view_state);
  if (changes & (TDM_CHANGED_PLACE | TDM_CHANGED_SERIES | TDM_CHANGED_TIMELINE))
    show_series (self, view_state);
  if (changes & (TDM_CHANGED_PLACE | TDM_CHANGED_SELECTION | TDM_CHANGED_TIMELINE | TDM_CHANGED_STYLE))
    show_selection (self, view_state);
  if (changes & TDM_CHANGED_VIEW)
    show_view (self, view_state);
}

static void
on_mode_chosen (TdmGraphArea *self)
{
  tdm_session_set_mode (tdm_pane_get_session (self), tdm_choice_get (self->mode));
}

static void
on_axis_chosen (TdmGraphArea *self)
{
  tdm_session_set_axis (tdm_pane_get_session (self), tdm_choice_get (self->axis) == AXIS_EVENTS);
}

static void
on_grouping_chosen (TdmGraphArea *self)
{
  uint32_t choice = tdm_choice_get (self->grouping);

  tdm_session_set_grouping (tdm_pane_get_session (self), choice != TDM_UNGROUPED,
                            choice != TDM_UNGROUPED ? choice : TDM_GROUP_BY_FAMILY);
}

static void
clear_range (TdmGraphArea *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  tdm_session_select_moment (tdm_pane_get_session (self), tdm_pane_get_view_state (self)->selection.diff);
}

static void
on_image_chosen (GtkWidget *widget, GFile *file)
{
  TdmGraphArea *self = TDM_GRAPH_AREA (widget);
  g_autoptr (GError) error = NULL;

  if (g_file_peek_path (file) != NULL && tdm_graph_export (self->graph, g_file_peek_path (file), &error))
    tdm_session_say (tdm_pane_get_session (self), _ ("Graph exported"));
  else
    tdm_session_say (tdm_pane_get_session (self), _ ("Not exported: %s"),
                     error != NULL ? error->message : _ ("Choose a folder on this computer"));
}

void
tdm_graph_area_export (TdmGraphArea *self)
{
  tdm_session_go_to_page (tdm_pane_get_session (self), TDM_PAGE_TIMELINE);
  tdm_choose_output (GTK_WIDGET (self), _ ("Export Graph as PNG or SVG"),
                     tdm_pane_get_view_state (self)->trace->path, ".png", on_image_chosen);
}

static gboolean
tdm_graph_area_grab_focus (GtkWidget *widget)
{
  GtkWidget *graph = GTK_WIDGET (TDM_GRAPH_AREA (widget)->graph);

  return gtk_widget_get_visible (graph) && gtk_widget_grab_focus (graph);
}

static void
tdm_graph_area_class_init (TdmGraphAreaClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_graph_area_update;
  widget_class->grab_focus = tdm_graph_area_grab_focus;
  g_type_ensure (TDM_TYPE_CHOICE);
  g_type_ensure (TDM_TYPE_GRAPH);
  g_type_ensure (TDM_TYPE_LEGEND);
  g_type_ensure (TDM_TYPE_MOMENT_BUTTON);
  g_type_ensure (TDM_TYPE_SECOND_TRACE_BAR);
  g_type_ensure (TDM_TYPE_TWO_TRACE_GRAPH);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("graph/tdm-graph-area.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, chips);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, base_button);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, to_label);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, clear_button);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, switch_button);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, backwards);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, figures);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, compare_button);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, second_trace);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, series_tools);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, only);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, only_label);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, grouping);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, mode);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, axis);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, view_tools);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, zoom_tools);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, graph);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, two_traces);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, under_graph);
  gtk_widget_class_bind_template_child (widget_class, TdmGraphArea, adjustment);
  gtk_widget_class_bind_template_callback (widget_class, clear_range);
  gtk_widget_class_bind_template_callback (widget_class, on_grouping_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_mode_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_axis_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_scrolled);
}

static void
tdm_graph_area_init (TdmGraphArea *self)
{
  g_autoptr (GMenuModel) sets = tdm_range_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  memcpy (self->groupings, tdm_grouping_choices, sizeof self->groupings);
  self->groupings[TDM_UNGROUPED] = (TdmWord){ .title = N_ ("By Usage"), .needs = TDM_HAS_USAGES };
  tdm_choice_set_words (self->grouping, TDM_WORDS (self->groupings));
  tdm_choice_set_words (self->axis, TDM_WORDS (axes));
  tdm_choice_set_words (self->mode, tdm_mode_words, TDM_N_MODES);
  tdm_moment_button_set_side (self->base_button, TDM_SIDE_BASE);
  adw_split_button_set_menu_model (self->compare_button, sets);
}
