/* SPDX-License-Identifier: MIT */

/* Measures the real window on one trace. scripts/bench runs it, on a display of its own.
 *
 *   measure-window FILE [timeline|PANE|events]...   loads FILE, and measures those parts or else all
 *
 * It prints lines of a name, the median and the worst milliseconds, between tabs. */

#include <stdio.h>

#include "shell/tdm-application.h"
#include "shell/tdm-trace-view.h"
#include "shell/tdm-window.h"
#include "table/tdm-table-view.h"
#include "tdm-sort.h"
#include "widgets/tdm-canvas.h"
#include "widgets/tdm-check-list.h"
#include "window-probe.h"

#define WIDTH 1920
#define HEIGHT 1080
#define FRAMES 60
#define CHANGES 6
#define ZOOM_STEP 1.25
#define SCROLL_STEP 60

typedef struct
{
  GtkWidget *window;
  TdmSession *session;
  const TdmViewState *view_state;
  GArray *samples; /* double, of the figure that is being measured */
} Bench;

static void
note (Bench *self, double sample)
{
  g_array_append_val (self->samples, sample);
}

static int
compare_doubles (const void *a, const void *b)
{
  return TDM_COMPARE (*(const double *) a, *(const double *) b);
}

static void
report (Bench *self, const char *subject, const char *figure)
{
  g_array_sort (self->samples, compare_doubles);
  printf ("%s: %s\t%.1f\t%.1f\n", subject, figure,
          g_array_index (self->samples, double, self->samples->len / 2),
          g_array_index (self->samples, double, self->samples->len - 1));
  g_array_set_size (self->samples, 0);
}

/* The first widget of that type that shows, or NULL. */
static void *
search_widgets (GtkWidget *widget, GType type)
{
  void *found = G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_mapped (child))
      found = search_widgets (child, type);
  return found;
}

static void *
find (void *ancestor, GType type)
{
  void *found = search_widgets (ancestor, type);

  if (found == NULL)
    g_error ("No %s shows", g_type_name (type));
  return found;
}

static TdmProbeTimes
until_frame (Bench *self)
{
  tdm_probe_wait_for_frame (self->window);
  return tdm_probe_read ();
}

static TdmProbeTimes
until_data (Bench *self)
{
  tdm_probe_wait_for_data (self->window);
  return tdm_probe_read ();
}

static TdmProbeTimes
until_rest (Bench *self)
{
  tdm_probe_wait_for_rest (self->window);
  return tdm_probe_read ();
}

static void
measure_load (Bench *self, GFile *file)
{
  tdm_probe_start ();
  tdm_window_open (TDM_WINDOW (self->window), file);
  while (search_widgets (self->window, TDM_TYPE_CANVAS) == NULL
         && search_widgets (self->window, GTK_TYPE_PROGRESS_BAR) != NULL)
    until_frame (self);
  note (self, until_frame (self).wall);
  report (self, "Loading", "first graph");
  note (self, until_rest (self).stall);
  report (self, "Loading", "stall");
  self->session = tdm_pane_get_session (find (self->window, TDM_TYPE_TRACE_VIEW));
  self->view_state = tdm_session_get_view_state (self->session);
}

static void
measure_zoom (Bench *self)
{
  for (TdmMode mode = 0; mode < TDM_N_MODES; mode++)
    {
      tdm_session_set_mode (self->session, mode);
      until_rest (self);
      for (int frame = 0; frame < FRAMES; frame++)
        {
          tdm_probe_start ();
          tdm_session_zoom (self->session, frame < FRAMES / 2 ? ZOOM_STEP : 1 / ZOOM_STEP, 0.5);
          note (self, until_frame (self).cpu);
        }
    }
  report (self, "Timeline", "zoom frame");
}

static void
measure_series (Bench *self)
{
  for (int round = 0; round < CHANGES; round++)
    {
      tdm_probe_start ();
      tdm_session_set_mode (self->session, round % TDM_N_MODES);
      tdm_session_set_hidden (self->session, round < TDM_N_MODES ? 1 : 0);
      note (self, until_rest (self).stall);
    }
  report (self, "Mode and filter", "stall");
  tdm_session_set_mode (self->session, TDM_MODE_HEAP);
}

/* The one in the middle by age of those that are alive then, or TDM_NONE. */
static uint32_t
pick_resource (const TdmTrace *trace, uint64_t ticks)
{
  g_autoptr (TdmState) state = tdm_state_new (trace, ticks);

  return state->n_resources > 0 ? state->resources[state->n_resources / 2].id : TDM_NONE;
}

/* Comes from the Timeline page, to a time that has no state yet. */
static void
measure_opening (Bench *self, const char *pane, uint64_t ticks)
{
  uint32_t resource =
      g_str_equal (pane, "details") ? pick_resource (self->view_state->trace, ticks) : TDM_NONE;

  tdm_session_close_inspector (self->session);
  tdm_session_go_to_page (self->session, TDM_PAGE_TIMELINE);
  until_rest (self);
  tdm_probe_start ();
  tdm_session_show_time (self->session, resource != TDM_NONE ? "heaps" : pane, ticks);
  tdm_session_inspect_subject (self->session, resource, TDM_INSPECT_OPEN);
  note (self, until_data (self).wall);
  report (self, pane, "open");
  note (self, until_rest (self).stall);
  report (self, pane, "opening stall");
}

static void
measure_drag (Bench *self, const char *pane)
{
  uint64_t duration = self->view_state->trace->duration;

  for (uint64_t frame = 0; frame < FRAMES; frame++)
    {
      tdm_probe_start ();
      tdm_session_select_moment (self->session, duration / 2 + duration / 4 / FRAMES * frame);
      note (self, (frame + 1 < FRAMES ? until_frame (self) : until_rest (self)).stall);
    }
  report (self, pane, "drag stall");
}

static void
measure_scroll (Bench *self, const char *pane)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (find (self->window, GTK_TYPE_COLUMN_VIEW));

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_upper (adjustment) / 2);
  until_rest (self);
  for (int frame = 0; frame < FRAMES; frame++)
    {
      tdm_probe_start ();
      gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) + SCROLL_STEP);
      note (self, until_frame (self).cpu);
    }
  report (self, pane, "scroll frame");
}

static void
measure_pane (Bench *self, const char *pane)
{
  measure_opening (self, pane, self->view_state->trace->duration / 4 * 3 + strlen (pane));
  if (g_str_equal (pane, "resources") || g_str_equal (pane, "events"))
    measure_scroll (self, pane);
  measure_drag (self, pane);
}

/* The list is in a menu that is closed. */
static void
hide_event_types (Bench *self, uint32_t hidden)
{
  GtkWidget *button =
      find (gtk_widget_get_parent (find (self->window, TDM_TYPE_TABLE_VIEW)), GTK_TYPE_MENU_BUTTON);
  GtkWidget *types = gtk_popover_get_child (gtk_menu_button_get_popover (GTK_MENU_BUTTON (button)));

  tdm_check_list_set_hidden (TDM_CHECK_LIST (types), hidden);
  g_signal_emit_by_name (types, "changed");
}

static void
measure_event_filters (Bench *self)
{
  static const char *const texts[] = { "bind", "4242", "no such text" };
  static const uint32_t types[] = { 1u << TDM_EVENT_RESOURCE_BIND, ~(1u << TDM_EVENT_RESOURCE_BIND),
                                    1u << TDM_EVENT_MISC };
  TdmTableView *table = find (self->window, TDM_TYPE_TABLE_VIEW);

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      tdm_probe_start ();
      tdm_table_view_set_search (table, texts[i]);
      note (self, until_data (self).wall);
    }
  report (self, "events", "search");
  tdm_table_view_set_search (table, "");
  for (size_t i = 0; i < G_N_ELEMENTS (types); i++)
    {
      until_rest (self);
      tdm_probe_start ();
      hide_event_types (self, types[i]);
      note (self, until_data (self).wall);
    }
  report (self, "events", "type filter");
  hide_event_types (self, 0);
  for (uint32_t quarter = 1; quarter < 4; quarter++)
    {
      until_rest (self);
      tdm_probe_start ();
      tdm_session_show_events (self->session, self->view_state->trace->n_resources / 4 * quarter);
      note (self, until_data (self).wall);
    }
  report (self, "events", "object filter");
}

static bool
is_wanted (char **parts, const char *pane)
{
  return *parts == NULL || g_strv_contains ((const char *const *) parts, pane);
}

static void
measure_parts (Bench *self, char **parts)
{
  static const char *const panes[] = { "heaps",    "overview", "resources", "allocations",
                                       "segments", "details",  "events" };

  if (is_wanted (parts, "timeline"))
    {
      measure_series (self);
      measure_zoom (self);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (panes); i++)
    if (is_wanted (parts, panes[i]))
      measure_pane (self, panes[i]);
  if (is_wanted (parts, "events"))
    measure_event_filters (self);
}

int
main (int argc, char **argv)
{
  static Bench bench;

  if (argc < 2)
    {
      fprintf (stderr, "Usage: measure-window FILE [timeline|PANE|events]...\n");
      return 2;
    }

  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argv[1]);
  g_autoptr (GError) error = NULL;
  GApplication *application = G_APPLICATION (tdm_application_new ());

  g_application_set_flags (application, G_APPLICATION_NON_UNIQUE);
  if (!g_application_register (application, NULL, &error))
    g_error ("%s", error->message);
  bench.samples = g_array_new (FALSE, FALSE, sizeof (double));
  bench.window = GTK_WIDGET (tdm_window_new (GTK_APPLICATION (application)));
  gtk_window_set_default_size (GTK_WINDOW (bench.window), WIDTH, HEIGHT);
  gtk_window_present (GTK_WINDOW (bench.window));
  until_rest (&bench);
  measure_load (&bench, file);
  measure_parts (&bench, argv + 2);
  return 0;
}
