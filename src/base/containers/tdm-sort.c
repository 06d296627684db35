/* SPDX-License-Identifier: MIT */

#include "tdm-sort.h"

#include <string.h>

#define DIGIT_BITS 10
#define DIGITS (1 << DIGIT_BITS)
#define FEW 48

static void
insertion_sort (TdmPair *pairs, size_t length)
{
  for (size_t i = 1; i < length; i++)
    {
      TdmPair pair = pairs[i];
      size_t j = i;

      for (; j > 0 && pairs[j - 1].key > pair.key; j--)
        pairs[j] = pairs[j - 1];
      pairs[j] = pair;
    }
}

static void
sort_by_digit (const TdmPair *from, TdmPair *to, size_t length, unsigned shift)
{
  size_t starts[DIGITS + 1] = { 0 };

  for (size_t i = 0; i < length; i++)
    starts[(from[i].key >> shift) % DIGITS + 1]++;
  for (size_t digit = 1; digit < DIGITS; digit++)
    starts[digit] += starts[digit - 1];
  for (size_t i = 0; i < length; i++)
    to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

static void
reverse (TdmPair *first, TdmPair *end)
{
  for (; end - first > 1; first++)
    {
      TdmPair last = *--end;

      *end = *first;
      *first = last;
    }
}

/* Moves the pairs without @bit before those with it, keeping their order, and returns their end. */
static TdmPair *
partition (TdmPair *pairs, size_t length, uint64_t bit)
{
  if (length == 1)
    return (pairs->key & bit) == 0 ? pairs + 1 : pairs;

  TdmPair *middle = pairs + length / 2;
  TdmPair *first = partition (pairs, length / 2, bit);
  TdmPair *end = partition (middle, length - length / 2, bit);

  reverse (first, middle);
  reverse (middle, end);
  reverse (first, end);
  return first + (end - middle);
}

/* Slow, but needs no memory. @varying has the bits in which the keys differ. */
static void
sort_in_place (TdmPair *pairs, size_t length, uint64_t varying)
{
  for (uint64_t bit = 1; bit != 0; bit <<= 1)
    if (varying & bit)
      partition (pairs, length, bit);
}

void
tdm_sort_pairs (TdmPair *pairs, size_t length)
{
  uint64_t varying = 0;
  bool sorted = true;

  for (size_t i = 1; i < length; i++)
    {
      varying |= pairs[i].key ^ pairs[0].key;
      sorted &= pairs[i - 1].key <= pairs[i].key;
    }
  if (sorted)
    return;
  if (length <= FEW)
    {
      insertion_sort (pairs, length);
      return;
    }

  tdm_autodiscard TdmPair *scratch = tdm_try_new (TdmPair, length);
  if (scratch == NULL)
    {
      sort_in_place (pairs, length, varying);
      return;
    }

  TdmPair *from = pairs;
  while (varying != 0)
    {
      unsigned shift = __builtin_ctzll (varying);
      TdmPair *to = from == pairs ? scratch : pairs;

      sort_by_digit (from, to, length, shift);
      varying &= ~((uint64_t) (DIGITS - 1) << shift);
      from = to;
    }
  if (from != pairs)
    memcpy (pairs, from, length * sizeof *pairs);
}
