/* SPDX-License-Identifier: MIT */

/* What each kind of record changes in the ledger. */

#include "build/tdm-stages.h"
#include "index/tdm-ledger-writer.h"
#include "index/tdm-overlaps.h"

#define PROGRESS_WHEN_FILLED 0.95

/* Enters @change in the allocation's heap. Binding a sparse image makes that heap unspecified, so an earlier
 * change is moved over at that instant. */
G_ALWAYS_INLINE static inline void
enter_in_heap (TdmLedgerWriter *self, const TdmAllocation *allocation, TdmInstant instant, TdmChange change)
{
  change.heap = tdm_allocation_get_heap (allocation, instant);
  tdm_ledger_writer_enter (self, instant, change);
  if (allocation->unspecified_from == TDM_NEVER || instant >= allocation->unspecified_from)
    return;
  tdm_ledger_writer_enter (self, allocation->unspecified_from, tdm_change_negate (change));
  change.heap = TDM_HEAP_UNSPECIFIED;
  tdm_ledger_writer_enter (self, allocation->unspecified_from, change);
}

G_ALWAYS_INLINE static inline void
enter_span_in_heap (TdmLedgerWriter *self, const TdmAllocation *allocation, TdmSpan span, TdmChange change)
{
  if (span.from >= span.to)
    return;
  enter_in_heap (self, allocation, span.from, change);
  enter_in_heap (self, allocation, span.to, tdm_change_negate (change));
}

/* Each resource that is not hidden is counted once: by enter_bindings() if it lives exactly as long as its
 * binding, by enter_updated_buffers() if its usage changes, and otherwise here. */
static void
enter_resources (TdmLedgerWriter *self, const TdmBuilder *builder)
{
  TdmRecordRange slice = tdm_ledger_writer_get_slice (self, builder->trace->n_resources);

  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmResource *resource = &builder->trace->resources[i];

      if (!builder->counted_by_binding[i] && !resource->hidden && !resource->updated)
        tdm_ledger_writer_enter_span (self, resource->life,
                                      (TdmChange){ .account = resource->usage, .count = 1 });
    }
}

/* An updated buffer is counted under each usage for as long as it has it. */
static void
enter_updated_buffers (TdmLedgerWriter *self, const TdmTrace *trace)
{
  const TdmRevision *updates = trace->buffer_usage_flags.items;

  for (size_t i = 0; i < trace->buffer_usage_flags.length;)
    {
      uint32_t number = updates[i].object;
      const TdmResource *resource = &trace->resources[number];
      TdmChange change = { .account = resource->usage, .count = resource->hidden ? 0 : 1 };
      TdmInstant from = resource->life.from;

      for (; i < trace->buffer_usage_flags.length && updates[i].object == number; i++)
        if (tdm_usage_of_buffer (updates[i].value) != change.account)
          {
            TdmInstant at = tdm_trace_get_time (trace, updates[i].ticks).instant;

            tdm_ledger_writer_enter_span (self, (TdmSpan){ .from = from, .to = at }, change);
            change.account = tdm_usage_of_buffer (updates[i].value);
            from = at;
          }
      tdm_ledger_writer_enter_span (self, (TdmSpan){ .from = from, .to = resource->life.to }, change);
    }
}

/* The bytes of those that may overlap are left to enter_alias_changes(). */
static void
enter_bindings (TdmLedgerWriter *self, const TdmBuilder *builder)
{
  const TdmTrace *trace = builder->trace;
  TdmRecordRange slice = tdm_ledger_writer_get_slice (self, trace->n_bindings);

  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmBinding *binding = &trace->bindings[i];

      if (!tdm_binding_is_placed (binding))
        continue;

      TdmChange change = {
        .account = binding->usage,
        .count = builder->counted_by_binding[binding->resource] ? 1 : 0,
        .placed = 1,
        .bytes = binding->may_overlap ? 0 : (int64_t) tdm_trace_get_held_range (trace, binding).size,
      };
      enter_span_in_heap (self, &trace->allocations[binding->allocation],
                          tdm_trace_get_held_span (trace, binding), change);
    }
}

static void
enter_alias_changes (TdmLedgerWriter *self, const TdmTrace *trace, const TdmVector *vector)
{
  TdmRecordRange slice = tdm_ledger_writer_get_slice (self, vector->length);
  const TdmAliasChange *changes = vector->items;

  for (size_t i = slice.first; i < slice.end; i++)
    enter_in_heap (self, &trace->allocations[changes[i].allocation], changes[i].instant,
                   (TdmChange){ .account = changes[i].tag, .bytes = changes[i].bytes });
}

static void
enter_allocations (TdmLedgerWriter *self, const TdmTrace *trace)
{
  TdmRecordRange slice = tdm_ledger_writer_get_slice (self, trace->n_allocations);

  for (uint32_t i = slice.first; i < slice.end; i++)
    {
      const TdmAllocation *allocation = &trace->allocations[i];

      if (allocation->life.from >= allocation->life.to)
        continue;

      int64_t start_size = (int64_t) tdm_trace_get_allocation_size (trace, i, false);
      int64_t end_size = (int64_t) tdm_trace_get_allocation_size (trace, i, true);

      enter_in_heap (self, allocation, allocation->life.from,
                     (TdmChange){ .account = TDM_ACCOUNT_REQUESTED, .count = 1, .bytes = start_size });
      enter_in_heap (self, allocation, allocation->life.to,
                     (TdmChange){ .account = TDM_ACCOUNT_REQUESTED, .count = -1, .bytes = -end_size });
    }
}

static void
enter_resizes (TdmLedgerWriter *self, const TdmTrace *trace)
{
  TdmRecordRange slice = tdm_ledger_writer_get_slice (self, trace->resizes.length);

  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmResize *resize = &trace->resizes.items[i];

      enter_in_heap (self, &trace->allocations[resize->allocation], resize->instant,
                     (TdmChange){ .account = TDM_ACCOUNT_REQUESTED, .bytes = resize->growth });
    }
}

static void
enter_mappings (TdmLedgerWriter *self, const TdmTrace *trace)
{
  TdmRecordRange slice = tdm_ledger_writer_get_slice (self, trace->n_mappings);

  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmMapping *mapping = &trace->mappings[i];
      uint64_t bytes[TDM_N_HEAPS] = { 0 };

      tdm_heaps_split (&trace->heaps, (TdmRange){ .base = mapping->physical, .size = mapping->range.size },
                       bytes);
      for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
        if (bytes[heap] > 0)
          tdm_ledger_writer_enter_span (
              self, mapping->life,
              (TdmChange){ .account = TDM_ACCOUNT_COMMITTED, .heap = heap, .bytes = (int64_t) bytes[heap] });
    }
}

static void
enter_slice (TdmLedgerWriter *writer, const void *data)
{
  const TdmBuilder *builder = data;

  /* One buffer's updates must stay together, so they are not sliced. */
  if (writer->slice == 0)
    enter_updated_buffers (writer, builder->trace);
  enter_bindings (writer, builder);
  enter_resources (writer, builder);
  enter_allocations (writer, builder->trace);
  enter_resizes (writer, builder->trace);
  enter_mappings (writer, builder->trace);
  for (size_t i = 0; i < builder->n_alias_vectors; i++)
    enter_alias_changes (writer, builder->trace, &builder->alias_changes[i]);
}

bool
tdm_builder_fill_ledger (TdmBuilder *self)
{
  self->trace->ledger =
      (TdmLedger){ .instants = self->trace->instants, .n_instants = self->trace->n_instants };
  if (!tdm_ledger_fill (&self->trace->ledger, enter_slice, self, self->load->cancellable))
    return tdm_fail_no_memory (self->load->error);
  /* After a cancel the ledger is half filled, and must not be sealed. */
  if (!tdm_load_continue (self->load, PROGRESS_WHEN_FILLED))
    return false;
  for (size_t i = 0; i < self->n_alias_vectors; i++)
    tdm_vector_clear (&self->alias_changes[i]);
  return tdm_ledger_seal (&self->trace->ledger) || tdm_fail_no_memory (self->load->error);
}
