/* SPDX-License-Identifier: MIT */

#include "build/tdm-page-table.h"

static bool
add_mapping (TdmPageTable *self, const TdmMapping *mapping)
{
  self->mappings[self->n_mappings] = *mapping;
  return tdm_ordered_map_set (&self->live, mapping->range.base, self->n_mappings++);
}

/* Keeps the part of @old from @base to @end mapped. */
static bool
keep_part (TdmPageTable *self, const TdmMapping *old, uint64_t base, uint64_t end)
{
  TdmMapping part = *old;

  if (base >= end)
    return true;
  part.life = (TdmSpan){ .from = old->life.to, .to = TDM_NEVER };
  part.range = (TdmRange){ .base = base, .size = end - base };
  if (part.physical != 0)
    part.physical += base - old->range.base;
  return add_mapping (self, &part);
}

bool
tdm_page_table_update (TdmPageTable *self, TdmMapping mapping, bool unmap)
{
  TdmRange range = mapping.range;
  uint64_t end = tdm_range_end (range);
  TdmInstant now = mapping.life.from;

  if (range.size == 0)
    return true;

  for (uint64_t cleared_from = end; cleared_from > range.base;)
    {
      uint32_t found = tdm_ordered_map_seek (&self->live, cleared_from - 1);

      if (found == TDM_NONE || tdm_range_end (self->mappings[found].range) <= range.base)
        break;

      TdmMapping *old = &self->mappings[found];
      old->life.to = now;
      cleared_from = old->range.base;
      /* Otherwise what comes to start there replaces it. */
      if (old->range.base > range.base || (old->range.base == range.base && unmap))
        tdm_ordered_map_remove (&self->live, old->range.base);
      if (!keep_part (self, old, old->range.base, range.base)
          || !keep_part (self, old, end, tdm_range_end (old->range)))
        return false;
    }

  mapping.life.to = TDM_NEVER;
  return unmap || add_mapping (self, &mapping);
}

void
tdm_page_table_clear (TdmPageTable *self)
{
  tdm_ordered_map_clear (&self->live);
}
