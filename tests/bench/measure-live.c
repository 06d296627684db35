/* SPDX-License-Identifier: MIT */

/* Measures the real window while it follows a running recording. scripts/bench runs it.
 *
 *   measure-live FILE SECONDS   lets the window catch up, and then watches it for that long
 *
 * It prints the percentage of a core, and the median and the worst lag in milliseconds, between tabs. The lag
 * is how old the graph's end has become when a frame replaces it. */

#include <stdio.h>
#include <time.h>

#include "shell/tdm-application.h"
#include "shell/tdm-trace-view.h"
#include "shell/tdm-window.h"
#include "tdm-sort.h"

#define WIDTH 1920
#define HEIGHT 1080

typedef struct
{
  const TdmViewState *view_state;
  double shown; /* the graph's end, in seconds of the monotonic clock, which is the recorder's too */
  GArray *lags; /* double */
} Watch;

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

static GtkWidget *
find_trace_view (GtkWidget *widget)
{
  GtkWidget *found = TDM_IS_TRACE_VIEW (widget) && gtk_widget_get_mapped (widget) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_trace_view (child);
  return found;
}

static double
get_graph_end (const TdmViewState *view_state)
{
  return (double) (view_state->trace->start_ticks + view_state->view.to)
         / view_state->trace->ticks_per_second;
}

static void
note_lag (Watch *self)
{
  double lag = read_clock (CLOCK_MONOTONIC) - self->shown;

  g_array_append_val (self->lags, lag);
}

static void
on_painted (Watch *self)
{
  if (get_graph_end (self->view_state) == self->shown)
    return;
  note_lag (self);
  self->shown = get_graph_end (self->view_state);
}

static void
quit (void *loop)
{
  g_main_loop_quit (loop);
}

static void
run_for (guint seconds)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);

  g_timeout_add_once (seconds * 1000, quit, loop);
  g_main_loop_run (loop);
}

static int
compare_doubles (const void *a, const void *b)
{
  return TDM_COMPARE (*(const double *) a, *(const double *) b);
}

static void
watch (GtkWidget *window, guint seconds)
{
  static Watch self;

  while (find_trace_view (window) == NULL)
    run_for (1);
  self.view_state = tdm_pane_get_view_state (find_trace_view (window));
  while (self.view_state->is_live && (self.view_state->tail == NULL || tdm_jobs_count_running () > 0))
    g_main_context_iteration (NULL, TRUE);
  run_for (1);
  self.lags = g_array_new (FALSE, FALSE, sizeof (double));
  self.shown = get_graph_end (self.view_state);
  g_signal_connect_swapped (gtk_widget_get_frame_clock (window), "after-paint", G_CALLBACK (on_painted),
                            &self);

  double start = read_clock (CLOCK_PROCESS_CPUTIME_ID);

  run_for (seconds);
  note_lag (&self);
  g_array_sort (self.lags, compare_doubles);
  printf ("%.1f\t%.0f\t%.0f\n", (read_clock (CLOCK_PROCESS_CPUTIME_ID) - start) / seconds * 100,
          g_array_index (self.lags, double, self.lags->len / 2) * 1000,
          g_array_index (self.lags, double, self.lags->len - 1) * 1000);
}

int
main (int argc, char **argv)
{
  guint64 seconds;

  if (argc != 3 || !g_ascii_string_to_unsigned (argv[2], 10, 1, G_MAXUINT16, &seconds, NULL))
    {
      fprintf (stderr, "Usage: measure-live FILE SECONDS\n");
      return 2;
    }

  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argv[1]);
  g_autoptr (GError) error = NULL;
  GApplication *application = G_APPLICATION (tdm_application_new ());

  g_application_set_flags (application, G_APPLICATION_NON_UNIQUE);
  if (!g_application_register (application, NULL, &error))
    g_error ("%s", error->message);

  TdmWindow *window = tdm_window_new (GTK_APPLICATION (application));

  gtk_window_set_default_size (GTK_WINDOW (window), WIDTH, HEIGHT);
  gtk_window_present (GTK_WINDOW (window));
  tdm_window_open (window, file);
  watch (GTK_WIDGET (window), (guint) seconds);
  return 0;
}
