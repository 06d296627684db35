/* SPDX-License-Identifier: MIT */

#include "tdm-diff.h"

#define MAX_LENGTH 60

/* Also checks that each match is of equal keys, and that they ascend. */
static uint32_t
count_matches (const uint64_t *left, uint32_t n_left, const uint64_t *right, uint32_t n_right)
{
  g_autofree uint32_t *matches = tdm_diff_match (left, n_left, right, n_right, NULL);
  uint32_t count = 0;

  for (uint32_t i = 0, next = 0; i < n_left; i++)
    if (matches[i] != TDM_NONE)
      {
        g_assert_cmpuint (matches[i], >=, next);
        g_assert_cmpuint (matches[i], <, n_right);
        g_assert_cmpuint (left[i], ==, right[matches[i]]);
        next = matches[i] + 1;
        count++;
      }
  return count;
}

static uint32_t
count_naively (const uint64_t *left, uint32_t n_left, const uint64_t *right, uint32_t n_right)
{
  uint32_t longest[MAX_LENGTH + 1][MAX_LENGTH + 1] = { 0 };

  for (uint32_t i = 0; i < n_left; i++)
    for (uint32_t j = 0; j < n_right; j++)
      longest[i + 1][j + 1] =
          left[i] == right[j] ? longest[i][j] + 1 : MAX (longest[i][j + 1], longest[i + 1][j]);
  return longest[n_left][n_right];
}

static uint64_t *
make_keys (GRand *dice, uint32_t length, int32_t n_kinds)
{
  uint64_t *keys = g_new0 (uint64_t, length + 1);

  for (uint32_t i = 0; i < length; i++)
    keys[i] = g_rand_int_range (dice, 0, n_kinds);
  return keys;
}

static void
test_short_rows_match_as_far_as_possible (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);

  for (int32_t turn = 0; turn < 2000; turn++)
    {
      uint32_t n_left = g_rand_int_range (dice, 0, MAX_LENGTH + 1);
      uint32_t n_right = g_rand_int_range (dice, 0, MAX_LENGTH + 1);
      g_autofree uint64_t *left = make_keys (dice, n_left, 2 + turn % 20);
      g_autofree uint64_t *right = make_keys (dice, n_right, 2 + turn % 20);

      g_assert_cmpuint (count_matches (left, n_left, right, n_right), ==,
                        count_naively (left, n_left, right, n_right));
    }
}

static void
test_long_rows_find_each_other_after_a_long_insertion (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (2);
  g_autofree uint64_t *right = make_keys (dice, 150000, G_MAXINT32);
  g_autofree uint64_t *left = g_new (uint64_t, 100000);

  /* Its first and last keys differ too, so no common start or end gives the answer away. */
  for (uint32_t i = 0; i < 100000; i++)
    left[i] = right[i < 50000 ? i : i + 50000];
  left[0] = left[99999] = UINT64_MAX;
  g_assert_cmpuint (count_matches (left, 100000, right, 150000), ==, 99998);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/diff/short", test_short_rows_match_as_far_as_possible);
  g_test_add_func ("/diff/long", test_long_rows_find_each_other_after_a_long_insertion);
  return g_test_run ();
}
