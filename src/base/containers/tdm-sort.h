/* SPDX-License-Identifier: MIT */

#pragma once

/* Sorting and searching by 64-bit keys. */

#include "tdm-memory.h"

/* Without padding, since a sort is as fast as it can move them. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  uint64_t key;
  uint32_t value;
} TdmPair;

/* A stable sort by key, in linear time. */
void tdm_sort_pairs (TdmPair *pairs, size_t length);

/* How many of the ascending @values are at or below @key. */
static inline size_t
tdm_count_up_to (const uint64_t *values, size_t length, uint64_t key)
{
  size_t low = 0;

  for (; length > 1; length -= length / 2)
    low += values[low + length / 2 - 1] <= key ? length / 2 : 0;
  return length == 1 && values[low] <= key ? low + 1 : low;
}

/* -1, 0 or 1, for comparison functions. */
#define TDM_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The first @index below @length at which @is_before is false, where it is true for all before that. */
#define TDM_BISECT(index, length, is_before)                                                                 \
  __extension__({                                                                                            \
    size_t bisect_low = 0;                                                                                   \
    for (size_t bisect_high = (length); bisect_low < bisect_high;)                                           \
      {                                                                                                      \
        size_t index = bisect_low + (bisect_high - bisect_low) / 2;                                          \
        if (is_before)                                                                                       \
          bisect_low = (index) + 1;                                                                          \
        else                                                                                                 \
          bisect_high = (index);                                                                             \
      }                                                                                                      \
    bisect_low;                                                                                              \
  })

/* How many of a vector's records, which are in order of their .ticks, lie at or before @time. */
#define tdm_count_timed_in(vector, time)                                                                     \
  TDM_BISECT (timed, (vector).length, (vector).items[timed].ticks <= (time))
