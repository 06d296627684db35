/* SPDX-License-Identifier: MIT */

#include "tdm-torch-rewind.h"

static void
add_blocks (const TdmTorchFile *file, const TdmTorchSegment *segment, TdmTorchMemory *memory)
{
  TdmPickleList list = tdm_pickle_get_list (&file->pickle, segment->blocks);
  uint64_t address = segment->range.base;

  for (size_t i = 0; i < list.length && address < tdm_range_end (segment->range); i++)
    {
      uint32_t number = tdm_pickle_get (list.items[i], TDM_TORCH_BLOCK);

      if (number == TDM_NONE)
        break;

      const TdmTorchBlock *block = &file->blocks.items[number];

      /* One list could be given to every segment, so a block that lies elsewhere ends it. */
      if ((block->range.base != 0 && block->range.base < address) || block->range.size == 0
          || block->range.size > segment->range.size || memory->tensors.n_live > file->blocks.length)
        break;
      address = MAX (address, block->range.base);
      if (block->is_active)
        tdm_torch_memory_add_tensor (memory,
                                     (TdmTorchRegion){ .range = { .base = address, .size = block->requested },
                                                       .stack = block->stack,
                                                       .name = block->name,
                                                       .is_waiting = !block->is_allocated,
                                                       .is_rounded = !block->states_request });
      address += block->range.size;
    }
}

static void
add_final_state (const TdmTorchHistory *history, TdmTorchMemory *memory, bool segments_only)
{
  const TdmTorchFile *file = history->file;
  TdmPickleList list = tdm_pickle_get_list (&file->pickle, file->segment_list);

  for (size_t i = 0; i < list.length && !memory->out_of_memory; i++)
    {
      uint32_t number = tdm_pickle_get (list.items[i], TDM_TORCH_SEGMENT);
      const TdmTorchSegment *segment = number != TDM_NONE ? &file->segments.items[number] : NULL;

      if (segment == NULL || segment->device != history->device)
        continue;

      TdmTorchRegion run = { .range = segment->range,
                             .stack = segment->stack,
                             .name = segment->name,
                             .is_expandable = segment->is_expandable,
                             .is_private = segment->is_private };

      if (!tdm_torch_memory_add_segment (memory, run, false))
        memory->has_overlaps |= run.range.size > 0;
      else if (!segments_only)
        add_blocks (file, segment, memory);
    }
}

/* The event takes over what the later state knows of @region, which it made. */
static void
complete_event (TdmTorchEvent *event, const TdmTorchRegion *region)
{
  event->size_differs =
      region->is_rounded ? event->size > region->range.size : event->size != region->range.size;
  if (event->size_differs)
    event->size = region->range.size;
  if (event->stack == TDM_NONE)
    event->stack = region->stack;
}

/* What a free brings back has no stack: the free's own says nothing of where it was made. */
static bool
undo (const TdmTorchFile *file, TdmTorchEvent *event, TdmTorchMemory *memory)
{
  TdmTorchRegion region = {
    .range = { .base = event->address, .size = event->size },
    .stack = TDM_NONE,
    .name = event->action == TDM_TORCH_FREE ? TDM_NONE : event->name,
    .is_expandable = event->action == TDM_TORCH_SEGMENT_UNMAP,
    .is_private = event->is_private,
    .is_waiting = file->has_free_requests,
  };
  TdmTorchRegion *later;

  switch (event->action)
    {
    case TDM_TORCH_ALLOC:
      if (!tdm_torch_memory_take_tensor (memory, event->address, &region))
        return false;
      complete_event (event, &region);
      return true;
    case TDM_TORCH_SEGMENT_ALLOC:
      if (!tdm_torch_memory_take_segment (memory, event->address, &region))
        return false;
      complete_event (event, &region);
      event->name = region.name;
      event->is_private |= region.is_private;
      return true;
    case TDM_TORCH_FREE:
      return tdm_torch_memory_add_tensor (memory, region);
    case TDM_TORCH_FREE_REQUEST:
      later = tdm_torch_set_find (&memory->tensors, event->address);
      if (later != NULL)
        later->is_waiting = false;
      return true;
    case TDM_TORCH_SEGMENT_FREE:
    case TDM_TORCH_SEGMENT_UNMAP:
      return tdm_torch_memory_add_segment (memory, region, region.is_expandable);
    case TDM_TORCH_SEGMENT_MAP:
      later = tdm_torch_set_seek (&memory->segments, event->address);
      event->is_private |= later != NULL && later->is_private;
      return tdm_torch_memory_unmap (memory, region.range);
    default:
      return true;
    }
}

uint64_t
tdm_torch_rewind (const TdmTorchHistory *history, TdmTorchMemory *memory, bool segments_only)
{
  add_final_state (history, memory, segments_only);

  uint64_t peak = memory->reserved;

  for (size_t i = history->refs.length; i-- > 0 && !memory->out_of_memory;)
    {
      TdmTorchEvent *event = tdm_torch_history_get (history, i);

      if (event != NULL && !segments_only)
        event->misfits = !undo (history->file, event, memory);
      else if (event != NULL && event->action > TDM_TORCH_FREE)
        {
          TdmTorchEvent copy = *event;

          undo (history->file, &copy, memory);
        }
      peak = MAX (peak, memory->reserved);
    }
  return peak;
}
