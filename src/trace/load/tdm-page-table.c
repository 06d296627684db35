/* SPDX-License-Identifier: MIT */

#include "load/tdm-page-table.h"

static bool
add_mapping (TdmOrderedMap *live, TdmTrace *trace, const TdmMapping *mapping)
{
  trace->mappings[trace->n_mappings] = *mapping;
  return tdm_ordered_map_set (live, mapping->range.base, trace->n_mappings++);
}

/* Keeps the part of @old from @base to @end mapped. */
static bool
keep_part (TdmOrderedMap *live, TdmTrace *trace, const TdmMapping *old, uint64_t base, uint64_t end)
{
  TdmMapping part = *old;

  if (base >= end)
    return true;
  part.life = (TdmSpan){ old->life.to, TDM_NEVER };
  part.range = (TdmRange){ base, end - base };
  if (part.physical != 0)
    part.physical += base - old->range.base;
  return add_mapping (live, trace, &part);
}

bool
tdm_page_table_update (TdmOrderedMap *live, TdmTrace *trace, const uint8_t *token, uint32_t event,
                       TdmInstant now)
{
  TdmRange range = { tdm_field_get (token, TDM_PAGES_VIRTUAL) * TDM_PAGE_BYTES,
                     tdm_token_pages_bytes (token) };
  uint64_t end = tdm_range_end (range);

  if (range.size == 0)
    return true;

  for (uint64_t cleared_from = end; cleared_from > range.base;)
    {
      uint32_t found = tdm_ordered_map_floor (live, cleared_from - 1);

      if (found == TDM_NONE || tdm_range_end (trace->mappings[found].range) <= range.base)
        break;

      TdmMapping *old = &trace->mappings[found];
      old->life.to = now;
      cleared_from = old->range.base;
      tdm_ordered_map_remove (live, old->range.base);
      if (!keep_part (live, trace, old, old->range.base, range.base)
          || !keep_part (live, trace, old, end, tdm_range_end (old->range)))
        return false;
    }

  TdmMapping mapping = {
    .life = { now, TDM_NEVER },
    .range = range,
    .physical = tdm_field_get (token, TDM_PAGES_PHYSICAL) * TDM_PAGE_BYTES,
    .event = event,
    .process_id = tdm_field_get (token, TDM_PAGES_PID),
  };
  return tdm_field_get (token, TDM_PAGES_UNMAP) || add_mapping (live, trace, &mapping);
}
