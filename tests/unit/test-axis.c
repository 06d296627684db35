/* SPDX-License-Identifier: MIT */

#include "tdm-axis.h"

#define SECOND UINT64_C (10000000)
#define HOUR (3600 * SECOND)

static void
assert_labels (TdmTimeUnit unit, uint64_t from, uint64_t to, const char *expected)
{
  g_autoptr (GArray) marks = tdm_ruler_get_marks (
      (TdmViewport){ .from = from, .to = to },
      &(TdmUnits){ .time = unit, .decimal_sizes = false, .ticks_per_second = SECOND }, 4);
  g_autoptr (GString) labels = g_string_new (NULL);

  for (guint i = 0; i < marks->len; i++)
    g_string_append_printf (labels, "%s%s", i > 0 ? "|" : "",
                            g_array_index (marks, TdmRulerMark, i).label.text);
  g_assert_cmpstr (labels->str, ==, expected);
}

static void
test_marks_are_round (void)
{
  assert_labels (TDM_TIME_SECONDS, 0, 3 * SECOND, "0 s|1 s|2 s|3 s");
  assert_labels (TDM_TIME_SECONDS, SECOND / 10, 3 * SECOND / 2, "0.5 s|1.0 s|1.5 s");
  assert_labels (TDM_TIME_MILLISECONDS, 0, SECOND / 20, "0 ms|20 ms|40 ms");
  assert_labels (TDM_TIME_TICKS, 130, 400, "200|300|400");
  assert_labels (TDM_TIME_CLOCK, 0, HOUR * 3 / 2, "0:00:00|0:30:00|1:00:00|1:30:00");
  assert_labels (TDM_TIME_CLOCK, 300 * HOUR, 300 * HOUR + 256,
                 "300:00:00.00000|300:00:00.00001|300:00:00.00002");
}

static void
assert_marks_are_distinct (TdmViewport view, const TdmUnits *units)
{
  g_autoptr (GArray) marks = tdm_ruler_get_marks (view, units, 10);
  const TdmRulerMark *mark = (const TdmRulerMark *) marks->data;

  g_assert_cmpuint (marks->len, >=, 2);
  g_assert_cmpuint (marks->len, <=, 11);
  g_assert_cmpfloat (mark[0].share, >=, 0);
  g_assert_cmpfloat (mark[marks->len - 1].share, <=, 1);
  for (guint i = 1; i < marks->len; i++)
    {
      g_assert_cmpfloat (mark[i].share, >, mark[i - 1].share);
      g_assert_cmpstr (mark[i].label.text, !=, mark[i - 1].label.text);
    }
}

static void
test_marks_at_every_zoom (void)
{
  const uint32_t rates[] = { 0, 1, 1000000, SECOND, UINT32_MAX };

  for (size_t i = 0; i < G_N_ELEMENTS (rates); i++)
    for (TdmTimeUnit unit = 0; unit < TDM_N_TIME_UNITS; unit++)
      for (uint64_t width = 256; width < UINT64_MAX / 4; width *= 3)
        assert_marks_are_distinct (
            (TdmViewport){ .from = 300 * HOUR, .to = 300 * HOUR + width },
            &(TdmUnits){ .time = unit, .decimal_sizes = false, .ticks_per_second = rates[i] });
}

static void
test_value_steps (void)
{
  g_assert_cmpuint (tdm_axis_get_step (0, 5, true), ==, 1);
  g_assert_cmpuint (tdm_axis_get_step (4096, 4, true), ==, 1024);
  g_assert_cmpuint (tdm_axis_get_step (4097, 4, true), ==, 2048);
  g_assert_cmpuint (tdm_axis_get_step (800, 4, false), ==, 200);
  g_assert_cmpuint (tdm_axis_get_step (801, 4, false), ==, 500);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ruler/round", test_marks_are_round);
  g_test_add_func ("/ruler/every-zoom", test_marks_at_every_zoom);
  g_test_add_func ("/axis/steps", test_value_steps);
  return g_test_run ();
}
