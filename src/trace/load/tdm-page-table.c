/* SPDX-License-Identifier: MIT */

#include "load/tdm-page-table.h"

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
  part.life = (TdmSpan){ old->life.to, TDM_NEVER };
  part.range = (TdmRange){ base, end - base };
  if (part.physical != 0)
    part.physical += base - old->range.base;
  return add_mapping (self, &part);
}

static bool
update (TdmPageTable *self, const uint8_t *token, uint32_t event, TdmInstant now)
{
  TdmRange range = { tdm_field_get (token, TDM_PAGES_VIRTUAL) * TDM_PAGE_BYTES,
                     tdm_token_pages_bytes (token) };
  uint64_t end = tdm_range_end (range);
  bool unmap = tdm_field_get (token, TDM_PAGES_UNMAP);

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

  TdmMapping mapping = {
    .life = { now, TDM_NEVER },
    .range = range,
    .physical = tdm_field_get (token, TDM_PAGES_PHYSICAL) * TDM_PAGE_BYTES,
    .event = event,
    .process_id = tdm_field_get (token, TDM_PAGES_PID),
  };
  return unmap || add_mapping (self, &mapping);
}

bool
tdm_page_table_apply (TdmPageTable *self, const uint8_t *tokens, const TdmBatch *batch)
{
  for (uint32_t i = 0, left = batch->n_page_updates; left > 0; i++)
    {
      const TdmBatchEvent *event = &batch->events[i];

      if (event->type != TDM_TOKEN_PAGE_TABLE_UPDATE)
        continue;
      left--;
      if (tdm_field_get (tokens + event->token, TDM_PAGES_KIND) == TDM_PAGES_UPDATE
          && !update (self, tokens + event->token, batch->first + i, event->instant))
        return false;
    }
  return true;
}

void
tdm_page_table_clear (TdmPageTable *self)
{
  tdm_ordered_map_clear (&self->live);
}
