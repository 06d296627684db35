/* SPDX-License-Identifier: MIT */

/* Each map against a plain array of its values, while it fills, drains and fills again. */

#include "tdm-id-map.h"
#include "tdm-ordered-map.h"

#define N_KEYS 20000
#define N_STEPS (12 * N_KEYS)

static uint32_t *
model_new (void)
{
  uint32_t *values = g_new (uint32_t, N_KEYS);

  for (size_t i = 0; i < N_KEYS; i++)
    values[i] = TDM_NONE;
  return values;
}

static bool
should_add (GRand *random, uint32_t step)
{
  return g_rand_int_range (random, 0, 100) < (step / (N_STEPS / 3) == 1 ? 1 : 80);
}

static uint64_t
address_of (uint32_t slot)
{
  return ((uint64_t) slot << 33) + 1;
}

static uint32_t
model_floor (const uint32_t *values, uint32_t n_slots)
{
  while (n_slots > 0 && values[n_slots - 1] == TDM_NONE)
    n_slots--;
  return n_slots > 0 ? values[n_slots - 1] : TDM_NONE;
}

static void
test_ordered_map_at_random (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree uint32_t *values = model_new ();
  g_auto (TdmOrderedMap) map = { 0 };

  for (uint32_t step = 0; step < N_STEPS; step++)
    {
      uint32_t slot = g_rand_int_range (random, 0, N_KEYS);
      uint32_t probe = g_rand_int_range (random, 0, N_KEYS);
      bool adding = should_add (random, step);

      if (adding)
        g_assert_true (tdm_ordered_map_set (&map, address_of (slot), step));
      else if (values[slot] != TDM_NONE)
        tdm_ordered_map_remove (&map, address_of (slot));
      values[slot] = adding ? step : TDM_NONE;
      g_assert_cmpuint (tdm_ordered_map_seek (&map, address_of (slot)), ==, model_floor (values, slot + 1));
      g_assert_cmpuint (tdm_ordered_map_seek (&map, address_of (probe) - 1), ==, model_floor (values, probe));
    }
  tdm_ordered_map_reset (&map);
  g_assert_cmpuint (tdm_ordered_map_seek (&map, UINT64_MAX - 1), ==, TDM_NONE);
}

static void
test_ordered_map_in_order (void)
{
  g_auto (TdmOrderedMap) map = { 0 };

  for (uint32_t slot = N_KEYS; slot-- > 0;)
    g_assert_true (tdm_ordered_map_set (&map, address_of (slot), slot));
  for (uint32_t slot = 0; slot < N_KEYS; slot++)
    {
      g_assert_cmpuint (tdm_ordered_map_seek (&map, address_of (slot) + 1), ==, slot);
      tdm_ordered_map_remove (&map, address_of (slot));
      g_assert_cmpuint (tdm_ordered_map_seek (&map, address_of (slot) + 1), ==, TDM_NONE);
    }
  for (uint32_t slot = 0; slot < N_KEYS; slot++)
    {
      g_assert_true (tdm_ordered_map_set (&map, address_of (slot), slot));
      g_assert_cmpuint (tdm_ordered_map_seek (&map, UINT64_MAX - 1), ==, slot);
    }
  for (uint32_t slot = 0; slot < N_KEYS; slot++)
    g_assert_cmpuint (tdm_ordered_map_seek (&map, address_of (slot) + 1), ==, slot);
}

/* Distinct for each slot, with 0 and UINT32_MAX among them. */
static uint32_t
id_of (uint32_t slot)
{
  return slot % 2 == 0 ? slot << 16 : UINT32_MAX - (slot - 1);
}

static void
test_id_map (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autofree uint32_t *values = model_new ();
  g_auto (TdmIdMap) map = { 0 };

  for (uint32_t step = 0; step < N_STEPS; step++)
    {
      uint32_t slot = g_rand_int_range (random, 0, N_KEYS);
      uint32_t probe = g_rand_int_range (random, 0, N_KEYS);
      bool adding = should_add (random, step);
      uint32_t previous = 0;

      g_assert_cmpuint (tdm_id_map_get (&map, id_of (probe)), ==, values[probe]);
      if (adding)
        g_assert_true (tdm_id_map_set (&map, id_of (slot), step, &previous));
      else
        previous = tdm_id_map_take (&map, id_of (slot));
      g_assert_cmpuint (previous, ==, values[slot]);
      values[slot] = adding ? step : TDM_NONE;
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ordered-map/at-random", test_ordered_map_at_random);
  g_test_add_func ("/ordered-map/in-order", test_ordered_map_in_order);
  g_test_add_func ("/id-map/at-random", test_id_map);
  return g_test_run ();
}
