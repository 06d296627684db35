/* SPDX-License-Identifier: MIT */

#include "index/tdm-span-index.h"

#include "tdm-sort.h"

#define RUN_BITS 4
#define RUN (1u << RUN_BITS)

static inline const TdmSpan *
span_at (const TdmSpanIndex *self, size_t index)
{
  return (const TdmSpan *) (self->records + index * self->record_size);
}

bool
tdm_span_index_init (TdmSpanIndex *self, const void *records, size_t record_size, uint32_t length)
{
  *self = (TdmSpanIndex){ .records = records, .record_size = record_size, .length = length };

  for (size_t level = 0, below = length; level < TDM_SPAN_INDEX_LEVELS;
       level++, below = (below + RUN - 1) / RUN)
    {
      TdmInstant *ends = self->levels[level] = tdm_try_new (TdmInstant, below / RUN + 1);

      if (ends == NULL)
        return false;
      for (size_t first = 0; first < below; first += RUN)
        {
          TdmInstant latest = 0;

          for (size_t i = first; i < MIN (first + RUN, below); i++)
            latest = MAX (latest, level == 0 ? span_at (self, i)->to : self->levels[level - 1][i]);
          ends[first / RUN] = latest;
        }
    }
  return true;
}

void
tdm_span_index_clear (TdmSpanIndex *self)
{
  for (size_t level = 0; level < TDM_SPAN_INDEX_LEVELS; level++)
    g_clear_pointer (&self->levels[level], g_free);
}

GArray *
tdm_span_index_find (const TdmSpanIndex *self, TdmInstant instant)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint64_t started = TDM_BISECT (i, self->length, span_at (self, i)->from <= instant);

  for (uint64_t first = 0; first < started;)
    {
      unsigned ended = 0; /* how many levels say that the run at @first has ended */
      uint32_t live[RUN];
      guint n_live = 0;

      while (ended < TDM_SPAN_INDEX_LEVELS && self->levels[ended][first >> RUN_BITS * (ended + 1)] <= instant)
        ended++;
      if (ended > 0)
        {
          first = ((first >> RUN_BITS * ended) + 1) << RUN_BITS * ended;
          continue;
        }
      for (uint64_t end = MIN (first + RUN, started); first < end; first++)
        {
          live[n_live] = (uint32_t) first;
          n_live += span_at (self, first)->to > instant ? 1 : 0;
        }
      g_array_append_vals (found, live, n_live);
    }
  return found;
}
