/* SPDX-License-Identifier: MIT */

#include "tdm-torch-memory.h"

#include "tdm-torch-file.h"

#define ADDRESS_END (UINT64_C (1) << TDM_TORCH_ADDRESS_BITS)
#define LARGEST (ADDRESS_END / 4)

TdmTorchRegion *
tdm_torch_set_seek (TdmTorchSet *self, uint64_t address)
{
  uint32_t number = tdm_ordered_map_seek (&self->by_address, address);

  return number != TDM_NONE ? &self->regions.items[number] : NULL;
}

TdmTorchRegion *
tdm_torch_set_find (TdmTorchSet *self, uint64_t address)
{
  TdmTorchRegion *region = tdm_torch_set_seek (self, address);

  return region != NULL && region->range.base == address ? region : NULL;
}

static void
insert (TdmTorchMemory *self, TdmTorchSet *set, TdmTorchRegion region)
{
  uint32_t number = set->spare > 0 ? set->spare - 1 : (uint32_t) set->regions.length;

  self->out_of_memory |= !tdm_vector_reserve (&set->regions.vector, 1, sizeof region)
                         || !tdm_ordered_map_set (&set->by_address, region.range.base, number);
  if (self->out_of_memory)
    return;
  if (set->spare > 0)
    set->spare = set->regions.items[number].resource;
  else
    set->regions.length++;
  set->regions.items[number] = region;
  set->n_live++;
}

static TdmTorchRegion
take (TdmTorchSet *set, TdmTorchRegion *region)
{
  TdmTorchRegion taken = *region;

  tdm_ordered_map_remove (&set->by_address, region->range.base);
  region->resource = set->spare;
  set->spare = (uint32_t) (region - set->regions.items) + 1;
  set->n_live--;
  return taken;
}

static bool
is_possible (TdmRange range)
{
  return range.size <= LARGEST && range.base + range.size < ADDRESS_END;
}

bool
tdm_torch_memory_add_tensor (TdmTorchMemory *self, TdmTorchRegion tensor)
{
  if (!is_possible (tensor.range) || tdm_torch_set_find (&self->tensors, tensor.range.base) != NULL)
    return false;
  insert (self, &self->tensors, tensor);
  return true;
}

bool
tdm_torch_memory_take_tensor (TdmTorchMemory *self, uint64_t address, TdmTorchRegion *tensor)
{
  TdmTorchRegion *found = tdm_torch_set_find (&self->tensors, address);

  if (found != NULL)
    *tensor = take (&self->tensors, found);
  return found != NULL;
}

/* The last tensor that starts in @range, which is then cut to what lies before it. */
static const TdmTorchRegion *
step_down (TdmTorchMemory *self, TdmRange *range)
{
  const TdmTorchRegion *tensor =
      range->size > 0 ? tdm_torch_set_seek (&self->tensors, tdm_range_end (*range) - 1) : NULL;

  if (tensor == NULL || tensor->range.base < range->base)
    return NULL;
  range->size = tensor->range.base - range->base;
  return tensor;
}

/* Its cost is that of the smaller. */
static bool
has_more_tensors (TdmTorchMemory *self, TdmRange range, TdmRange other)
{
  while (self->n_moves <= self->most_moves && step_down (self, &range) != NULL)
    if (step_down (self, &other) == NULL)
      return true;
  return false;
}

/* Binds the tensors of @range again, to the allocation that is there now. The event stays about that. */
static void
move_tensors (TdmTorchMemory *self, TdmRange range)
{
  for (const TdmTorchRegion *tensor;
       (tensor = step_down (self, &range)) != NULL && ++self->n_moves <= self->most_moves;)
    if (self->builder != NULL)
      {
        TdmSubject segment = self->builder->trace->subjects[self->builder->event];

        tdm_builder_bind (self->builder, tensor->resource, tensor->range);
        tdm_builder_set_subject (self->builder, self->builder->event, segment);
      }
}

static void
begin_run (TdmTorchMemory *self, TdmTorchRegion run)
{
  insert (self, &self->segments, run);
  self->reserved += run.range.size;
  if (self->builder != NULL)
    tdm_builder_allocate (self->builder, run.range, TDM_HEAP_LOCAL, false);
}

static TdmTorchRegion
end_run (TdmTorchMemory *self, TdmTorchRegion *run)
{
  self->reserved -= run->range.size;
  if (self->builder != NULL)
    tdm_builder_free (self->builder, run->range.base);
  return take (&self->segments, run);
}

static void
resize_run (TdmTorchMemory *self, TdmTorchRegion *run, TdmRange range)
{
  TdmTorchRegion resized = take (&self->segments, run);

  self->reserved += range.size - resized.range.size;
  if (self->builder != NULL)
    tdm_builder_resize (self->builder, resized.range.base, range);
  resized.range = range;
  insert (self, &self->segments, resized);
}

bool
tdm_torch_memory_add_segment (TdmTorchMemory *self, TdmTorchRegion segment, bool merges)
{
  TdmRange whole = segment.range;

  if (whole.size == 0 || !is_possible (whole))
    return false;

  TdmTorchRegion *left = tdm_torch_set_seek (&self->segments, tdm_range_end (whole) - 1);
  TdmTorchRegion *right = tdm_torch_set_find (&self->segments, tdm_range_end (whole));

  if (left != NULL && tdm_range_end (left->range) > whole.base)
    return false;
  left = left != NULL && left->is_expandable && tdm_range_end (left->range) == whole.base ? left : NULL;
  right = right != NULL && right->is_expandable ? right : NULL;
  whole.base = left != NULL ? left->range.base : whole.base;
  whole.size = tdm_range_end (right != NULL ? right->range : segment.range) - whole.base;
  if (!merges || (left == NULL && right == NULL) || whole.size > LARGEST)
    {
      begin_run (self, segment);
      return true;
    }

  bool keeps_left = right == NULL || (left != NULL && has_more_tensors (self, left->range, right->range));
  TdmRange absorbed = { 0 };

  if (left != NULL && right != NULL)
    absorbed = end_run (self, keeps_left ? right : left).range;
  resize_run (self, keeps_left ? left : right, whole);
  move_tensors (self, absorbed);
  return true;
}

bool
tdm_torch_memory_take_segment (TdmTorchMemory *self, uint64_t address, TdmTorchRegion *segment)
{
  TdmTorchRegion *found = tdm_torch_set_find (&self->segments, address);

  if (found != NULL)
    *segment = end_run (self, found);
  return found != NULL;
}

bool
tdm_torch_memory_unmap (TdmTorchMemory *self, TdmRange range)
{
  TdmTorchRegion *run = tdm_torch_set_seek (&self->segments, range.base);

  if (run == NULL || range.size == 0 || !is_possible (range)
      || tdm_range_end (range) > tdm_range_end (run->range))
    return false;

  TdmRange left = { .base = run->range.base, .size = range.base - run->range.base };
  TdmRange right = { .base = tdm_range_end (range),
                     .size = tdm_range_end (run->range) - tdm_range_end (range) };
  bool keeps_left = right.size == 0 || (left.size > 0 && has_more_tensors (self, left, right));

  run->is_expandable = true;

  TdmTorchRegion other = {
    .range = keeps_left ? right : left,
    .stack = run->stack,
    .name = run->name,
    .is_private = run->is_private,
    .is_expandable = true,
  };

  if (left.size + right.size == 0)
    end_run (self, run);
  else
    resize_run (self, run, keeps_left ? left : right);
  if (other.range.size > 0)
    begin_run (self, other);
  move_tensors (self, other.range);
  return true;
}

void
tdm_torch_memory_clear (TdmTorchMemory *self)
{
  TdmTorchSet *sets[] = { &self->segments, &self->tensors };

  for (size_t i = 0; i < G_N_ELEMENTS (sets); i++)
    {
      tdm_ordered_map_clear (&sets[i]->by_address);
      tdm_vector_clear (&sets[i]->regions.vector);
    }
}
