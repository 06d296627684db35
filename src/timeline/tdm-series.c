/* SPDX-License-Identifier: MIT */

#include "tdm-series.h"

#include "tdm-trace.h"

#include <glib/gi18n.h>

const TdmWord tdm_mode_words[TDM_N_MODES] = {
  { .key = "heap", .title = N_ ("Virtual memory heap"), .noun = TDM_NOUN_VIRTUAL_MEMORY },
  { .key = "count", .title = N_ ("Resource usage count"), .noun = TDM_NOUN_RESOURCE_COUNT },
  { .key = "size", .title = N_ ("Resource usage size"), .noun = TDM_NOUN_BOUND_MEMORY },
};

size_t
tdm_mode_count_series (TdmMode mode)
{
  static const size_t counts[TDM_N_MODES] = { TDM_N_HEAPS, TDM_N_USAGES, TDM_N_USAGES + 1 };

  return counts[mode];
}

static const TdmWord *
get_word (TdmMode mode, size_t series)
{
  if (mode == TDM_MODE_HEAP)
    return &tdm_heap_words[series];
  return series == TDM_SERIES_UNBOUND ? &tdm_unbound_word : &tdm_usage_words[series];
}

TdmSeries
tdm_mode_get_series (TdmMode mode, size_t series)
{
  const TdmWord *word = get_word (mode, series);
  TdmSeriesKind kind = TDM_SERIES_OF_USAGE;

  if (mode == TDM_MODE_HEAP)
    kind = TDM_SERIES_OF_HEAP;
  else if (series == TDM_SERIES_UNBOUND)
    kind = TDM_SERIES_OF_UNBOUND;
  return (TdmSeries){ .kind = kind, .number = series, .key = word->key, .title = _ (word->title) };
}

TdmSeries
tdm_trace_get_series (const TdmTrace *trace, TdmMode mode, size_t series)
{
  TdmSeries self = tdm_mode_get_series (mode, series);

  self.title = tdm_trace_get_title (trace, get_word (mode, series));
  return self;
}

char *
tdm_series_explain (const TdmSeries *self, TdmMode mode)
{
  if (self->kind == TDM_SERIES_OF_GROUP)
    return tdm_text_abridge (self->title);
  if (self->kind == TDM_SERIES_OF_ACTIVITY)
    return g_strdup (_ (tdm_activity_words[self->number].explanation));
  if (self->kind == TDM_SERIES_OF_OTHERS)
    return g_strdup (_ ("All the smaller groups together. Search to see one of them."));
  if (self->kind == TDM_SERIES_OF_HEAP)
    return g_strjoin ("\n\n", tdm_heap_explain (self->number),
                      _ ("Shows the allocations that prefer this heap. Aliasing does not change it."), NULL);
  if (self->kind == TDM_SERIES_OF_UNBOUND)
    return g_strdup (_ (
        "Allocated memory that no resource is bound to: spare room in an allocator’s blocks, and gaps between resources."));
  return g_strjoin (
      "\n\n", tdm_usage_explain (self->number),
      mode == TDM_MODE_COUNT
          ? _ ("Every live resource counts once, aliased or not.")
          : _ (
              "Where resources overlap, each byte counts once, for the usage furthest left in the legend. Hiding a usage does not hand its bytes to another."),
      NULL);
}

int64_t
tdm_series_get_values (TdmMode mode, TdmSeriesSet hidden, const TdmTotals *totals,
                       int64_t values[TDM_MAX_SERIES])
{
  int64_t sum = 0;

  for (size_t series = 0; series < TDM_MAX_SERIES; series++)
    {
      if (series >= tdm_mode_count_series (mode) || tdm_series_set_has (hidden, series))
        values[series] = 0;
      else if (mode == TDM_MODE_HEAP)
        values[series] = totals->heaps[series].requested;
      else if (mode == TDM_MODE_COUNT)
        values[series] = totals->usages[series].count;
      else
        values[series] =
            series == TDM_SERIES_UNBOUND ? tdm_totals_sum (totals).unbound : totals->usages[series].bytes;
      sum += values[series];
    }
  return sum;
}

TdmShortText
tdm_mode_format (TdmMode mode, const TdmUnits *units, int64_t value)
{
  return mode == TDM_MODE_COUNT ? tdm_format_count (value) : tdm_format_size (units, value);
}

TdmShortText
tdm_mode_format_change (TdmMode mode, const TdmUnits *units, int64_t change)
{
  return mode == TDM_MODE_COUNT ? tdm_format_count_change (change) : tdm_format_size_change (units, change);
}

size_t
tdm_series_rank (const int64_t values[TDM_MAX_SERIES], size_t most, TdmShare shares[TDM_MAX_SERIES])
{
  size_t length = 0;

  for (size_t series = 0; series < TDM_MAX_SERIES; series++)
    {
      size_t place = length;

      if (values[series] == 0)
        continue;
      for (length++; place > 0 && shares[place - 1].value < values[series]; place--)
        shares[place] = shares[place - 1];
      shares[place] = (TdmShare){ .series = series, .value = values[series] };
    }
  /* A single leftover series might as well have its name. */
  for (; length > most + 1; length--)
    shares[length - 2] =
        (TdmShare){ .series = TDM_MAX_SERIES, .value = shares[length - 2].value + shares[length - 1].value };
  return length;
}
