/* SPDX-License-Identifier: MIT */

#include <glib.h>

#include "tdm-viewport.h"

#define HOUR (UINT64_C (3600) * 10000000)
#define DURATION (400 * HOUR)

static void
assert_view (TdmViewport view, uint64_t from, uint64_t to)
{
  g_assert_cmpuint (view.from, ==, from);
  g_assert_cmpuint (view.to, ==, to);
}

static void
test_zoom_reaches_single_events_300_hours_in (void)
{
  const uint64_t event = 300 * HOUR + 32;
  TdmViewport view = { .from = 0, .to = DURATION };

  for (unsigned step = 0; tdm_viewport_can_zoom_in (view); step++)
    {
      g_assert_cmpuint (step, <, 200);
      view = tdm_viewport_zoom (view, 1.25, tdm_viewport_get_share (view, event), DURATION);
      g_assert_true (tdm_viewport_contains (view, event));
    }
  g_assert_cmpuint (view.to - view.from, ==, 256);
  g_assert_cmpfloat_with_epsilon (tdm_viewport_get_share (view, event), 0.75, 0.1);
  g_assert_cmpuint (tdm_viewport_get_ticks (view, tdm_viewport_get_share (view, event) + 0.001), ==, event);
  assert_view (tdm_viewport_zoom (view, 1e-30, 0.5, DURATION), 0, DURATION);
}

static void
test_pan_keeps_the_width_and_stops_at_the_ends (void)
{
  const TdmViewport view = { .from = 300 * HOUR, .to = 300 * HOUR + 999 };

  assert_view (tdm_viewport_pan (view, 0.5, DURATION), view.from + 500, view.to + 500);
  assert_view (tdm_viewport_pan (view, -1e-9, DURATION), view.from - 1, view.to - 1);
  assert_view (tdm_viewport_pan (view, 1e30, DURATION), DURATION - 999, DURATION);
  assert_view (tdm_viewport_pan (view, -1e30, DURATION), 0, 999);
  assert_view (tdm_viewport_center (view, 5000, DURATION), 4501, 5500);
  assert_view (tdm_viewport_center (view, DURATION, DURATION), DURATION - 999, DURATION);
}

static void
test_limits (void)
{
  assert_view (tdm_viewport_fit (1000, 5000, DURATION), 1000, 5000);
  assert_view (tdm_viewport_fit (1000, 1000, DURATION), 872, 1128);
  assert_view (tdm_viewport_fit (10, 20, 100), 0, 100);
  assert_view (tdm_viewport_zoom ((TdmViewport){ .from = 0, .to = 0 }, 2, 0.5, 0), 0, 0);
  assert_view (tdm_viewport_zoom ((TdmViewport){ .from = 0, .to = UINT64_MAX }, 0.5, 1, UINT64_MAX), 0,
               UINT64_MAX);
  g_assert_cmpuint (tdm_viewport_get_ticks ((TdmViewport){ 10, 19 }, -1), ==, 10);
  g_assert_cmpuint (tdm_viewport_get_ticks ((TdmViewport){ 10, 19 }, 2), ==, 19);
  g_assert_cmpfloat (tdm_viewport_get_share ((TdmViewport){ 10, 19 }, 5), ==, -0.5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/viewport/zoom", test_zoom_reaches_single_events_300_hours_in);
  g_test_add_func ("/viewport/pan", test_pan_keeps_the_width_and_stops_at_the_ends);
  g_test_add_func ("/viewport/limits", test_limits);
  return g_test_run ();
}
