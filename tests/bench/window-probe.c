/* SPDX-License-Identifier: MIT */

#include "window-probe.h"

#include <stdbool.h>
#include <time.h>

#define REST_MS 60
#define MOST_CPU_AT_REST_MS 3
#define MOST_RESTS 100

static double wall_at_start, cpu_at_start, cpu_at_turn, longest_turn;
static unsigned running_jobs;

/* The linker's --wrap sends the window's jobs through here. */
void run_counted (GTask *task, GTaskThreadFunc work) __asm__("__wrap_g_task_run_in_thread");
void run_uncounted (GTask *task, GTaskThreadFunc work) __asm__("__real_g_task_run_in_thread");

static void
on_completed (void)
{
  running_jobs--;
}

void
run_counted (GTask *task, GTaskThreadFunc work)
{
  running_jobs++;
  g_signal_connect (task, "notify::completed", on_completed, NULL);
  run_uncounted (task, work);
}

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static void
end_turn (void)
{
  double now = read_clock (CLOCK_THREAD_CPUTIME_ID);

  longest_turn = MAX (longest_turn, now - cpu_at_turn);
  cpu_at_turn = now;
}

void
tdm_probe_start (void)
{
  wall_at_start = read_clock (CLOCK_MONOTONIC);
  cpu_at_start = cpu_at_turn = read_clock (CLOCK_THREAD_CPUTIME_ID);
  longest_turn = 0;
}

TdmProbeTimes
tdm_probe_read (void)
{
  end_turn ();
  return (TdmProbeTimes){ read_clock (CLOCK_MONOTONIC) - wall_at_start, cpu_at_turn - cpu_at_start,
                          longest_turn };
}

void
tdm_probe_turn (void)
{
  end_turn ();
  g_main_context_iteration (NULL, TRUE);
}

static void
raise_flag (void *flag)
{
  *(bool *) flag = true;
}

static void
wait_for_flag (const bool *flag)
{
  while (!*flag)
    tdm_probe_turn ();
}

void
tdm_probe_wait_for_frame (GtkWidget *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (window);
  bool painted = false;
  gulong handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (raise_flag), &painted);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  wait_for_flag (&painted);
  g_signal_handler_disconnect (clock, handler);
}

void
tdm_probe_wait_for_data (GtkWidget *window)
{
  for (bool shown = false; !shown; shown = running_jobs == 0)
    {
      while (running_jobs > 0)
        tdm_probe_turn ();
      tdm_probe_wait_for_frame (window);
    }
}

void
tdm_probe_wait_for_rest (GtkWidget *window)
{
  for (int i = 0; i < MOST_RESTS; i++)
    {
      bool over = false;

      tdm_probe_wait_for_data (window);

      double before = tdm_probe_read ().cpu;
      g_timeout_add_once (REST_MS, raise_flag, &over);
      wait_for_flag (&over);
      if (running_jobs == 0 && tdm_probe_read ().cpu - before < MOST_CPU_AT_REST_MS)
        return;
    }
  g_error ("The window does not come to rest");
}
