/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#include "tdm-lifetimes.h"

/* Reading less than this costs well under a millisecond, even without a cache. */
#define LEAST_READBACK (UINT64_C (64) << 10)
#define LEAST_ATTACHMENTS TDM_MIB
#define MOST_FAMILIES 3

/* Some of a buffer's usage flags. */
enum
{
  BUFFER_COPIED_TO = 1 << 1,
  BUFFER_FOR_STORAGE = 1 << 3 | 1 << 5,
  BUFFER_HAS_ADDRESS = 1 << 13,
};

typedef enum
{
  MISTAKE_NONE,
  MISTAKE_UNCACHED_READBACK,
  MISTAKE_ATTACHMENT_ON_HOST,
} Mistake;

/* Where a resource is, and where it would be faster. */
typedef struct
{
  Mistake mistake;
  TdmHeap heap;
  uint32_t type;
  uint32_t better_type;
} Placement;

/* The members of a family that are in slow memory. */
typedef struct
{
  Placement placement; /* of the first */
  GArray *members;     /* TdmLifetime */
  TdmAmount highest;
  TdmInstant instant;
} Family;

/* The flags must leave no doubt that data comes from the GPU. A buffer that shaders or copies can read may
 * just as well be an upload, for which memory without a cache is right. So may a storage buffer in video
 * memory, whose program falls back to a copy where it cannot map that. */
static bool
is_read_back (const TdmDescription *buffer, TdmHeap heap)
{
  uint32_t allowed = BUFFER_COPIED_TO | BUFFER_HAS_ADDRESS | (heap == TDM_HEAP_HOST ? BUFFER_FOR_STORAGE : 0);

  return (buffer->usage_flags & BUFFER_COPIED_TO) && (buffer->usage_flags & ~allowed) == 0;
}

static Mistake
suspect (const TdmTrace *trace, const TdmBinding *binding, const bool *is_mapped)
{
  const TdmDescription *description = tdm_trace_get_description (trace, binding->resource);
  const TdmAllocation *allocation = &trace->allocations[binding->allocation];
  bool is_attachment = binding->usage == TDM_USAGE_RENDER_TARGET || binding->usage == TDM_USAGE_DEPTH_STENCIL;

  /* Whoever it is shared with has a say in where it is. */
  if (allocation->external)
    return MISTAKE_NONE;
  if (description->type == TDM_RESOURCE_BUFFER && is_mapped[binding->allocation]
      && is_read_back (description, allocation->heap))
    return MISTAKE_UNCACHED_READBACK;
  if (is_attachment && allocation->heap == TDM_HEAP_HOST && !tdm_system_is_integrated (&trace->system))
    return MISTAKE_ATTACHMENT_ON_HOST;
  return MISTAKE_NONE;
}

/* It has no mistake unless the resource could have had a better type. */
static Placement
examine (const TdmTrace *trace, const TdmBinding *binding, Mistake mistake)
{
  const TdmMemoryTypes *memory = &trace->system.memory;
  const TdmAllocation *allocation = &trace->allocations[binding->allocation];
  TdmMemoryFlags wanted = mistake == MISTAKE_UNCACHED_READBACK
                              ? TDM_MEMORY_HOST_VISIBLE | TDM_MEMORY_HOST_CACHED
                              : TDM_MEMORY_DEVICE_LOCAL;
  uint32_t created = trace->resources[binding->resource].created_event;
  uint64_t type;
  uint64_t allowed;

  if (!tdm_journal_find_number (&trace->journal, allocation->created_event, "memoryTypeIndex", &type)
      || type >= memory->n_types || (memory->types[type].flags & wanted) == wanted
      || !tdm_journal_find_number (&trace->journal, created, "memoryTypeBits", &allowed))
    return (Placement){ .mistake = MISTAKE_NONE };
  for (uint32_t better = 0; better < memory->n_types; better++)
    if ((allowed >> better & 1) && (memory->types[better].flags & wanted) == wanted)
      return (Placement){
        .mistake = mistake, .heap = allocation->heap, .type = (uint32_t) type, .better_type = better
      };
  return (Placement){ .mistake = MISTAKE_NONE };
}

/* For each allocation, whether it ever is. */
static bool *
list_mapped (const TdmTrace *trace)
{
  bool *is_mapped = g_new0 (bool, trace->n_allocations + 1);

  for (uint32_t id = 0; id < trace->n_allocations; id++)
    is_mapped[id] = tdm_revisions_find (&trace->cpu_mapped, id, trace->duration) != NULL;
  return is_mapped;
}

static void
family_clear (void *data)
{
  g_array_unref (((Family *) data)->members);
}

static GArray *
list_families (const TdmAnalysis *self)
{
  const TdmTrace *trace = self->trace;
  TdmSpan asked = { .from = tdm_trace_get_time (trace, self->from).instant,
                    .to = tdm_trace_get_time (trace, self->to).instant };
  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);
  GArray *families = g_array_new (FALSE, FALSE, sizeof (Family));
  g_autofree bool *is_mapped = list_mapped (trace);
  g_auto (TdmKeySet) keys = { 0 };

  g_array_set_clear_func (families, family_clear);
  for (const TdmBinding *binding = trace->bindings; binding < trace->bindings + trace->n_bindings; binding++)
    {
      TdmSpan span = tdm_trace_get_held_span (trace, binding);
      Mistake mistake =
          tdm_binding_holds_bytes (trace, binding) && span.from <= asked.to && span.to > asked.from
              ? suspect (trace, binding, is_mapped)
              : MISTAKE_NONE;
      Placement placement = mistake != MISTAKE_NONE ? examine (trace, binding, mistake) : (Placement){ 0 };

      if (placement.mistake == MISTAKE_NONE)
        continue;

      TdmMember member = tdm_trace_get_member (trace, binding->resource, self->to);
      uint32_t place = tdm_key_set_add (&keys, tdm_grouper_get_key (&grouper, member));

      if (place == families->len)
        g_array_append_vals (
            families,
            &(Family){ .placement = placement, .members = g_array_new (FALSE, FALSE, sizeof (TdmLifetime)) },
            1);
      span.from = MAX (span.from, asked.from);
      g_array_append_vals (g_array_index (families, Family, place).members,
                           &(TdmLifetime){ .span = span, .size = binding->size, .id = binding->resource }, 1);
    }
  for (Family *family = (Family *) families->data; family < (Family *) families->data + families->len;
       family++)
    family->highest = tdm_lifetimes_find_highest (family->members, asked.to, &family->instant);
  return families;
}

static void
report (TdmAnalysis *self, const Family *family)
{
  const Placement *placement = &family->placement;
  TdmFinding *finding =
      tdm_analysis_add (self, &tdm_kind_slow_memory, MAX (self->trace->instants[family->instant], self->from),
                        family->highest.count, family->highest.bytes);
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (guint i = 0; i < family->members->len; i++)
    if (g_array_index (family->members, TdmLifetime, i).span.from <= family->instant
        && g_array_index (family->members, TdmLifetime, i).span.to > family->instant)
      g_array_append_val (ids, g_array_index (family->members, TdmLifetime, i).id);

  g_autofree char *name =
      tdm_finding_blame_family (finding, g_array_index (family->members, TdmLifetime, 0).id);

  finding->heap = &tdm_heap_words[placement->heap];
  finding->evidence = TDM_EVIDENCE_RESOURCES;
  finding->ids = ids;
  if (placement->mistake == MISTAKE_UNCACHED_READBACK)
    {
      finding->title = g_strdup_printf (_ ("%s is read back from memory without a cache"), name);
      tdm_finding_say (finding, _ ("The GPU writes its %s and the CPU maps them, in memory type %u."),
                       SIZE_TEXT (finding->size), placement->type);
      tdm_finding_say (finding, _ ("Type %u has HOST_CACHED, and is many times faster for the CPU to read."),
                       placement->better_type);
      return;
    }
  finding->title = g_strdup_printf (_ ("%s is an attachment in host memory"), name);
  tdm_finding_say (finding, _ ("Its %s are in memory type %u, which the GPU reaches over the bus."),
                   SIZE_TEXT (finding->size), placement->type);
  tdm_finding_say (finding, _ ("Type %u has DEVICE_LOCAL, and is many times faster to draw to."),
                   placement->better_type);
}

static int
compare_families (const void *a, const void *b)
{
  return TDM_COMPARE (((const Family *) b)->highest.bytes, ((const Family *) a)->highest.bytes);
}

static void
find (TdmAnalysis *self)
{
  g_autoptr (GArray) families = self->trace->system.memory.n_types > 1 ? list_families (self) : NULL;

  if (families == NULL)
    return;
  g_array_sort (families, compare_families);
  for (guint i = 0, n_reported = 0; i < families->len && n_reported < MOST_FAMILIES; i++)
    {
      const Family *family = &g_array_index (families, Family, i);
      bool is_readback = family->placement.mistake == MISTAKE_UNCACHED_READBACK;

      if ((uint64_t) family->highest.bytes < (is_readback ? LEAST_READBACK : LEAST_ATTACHMENTS))
        continue;
      report (self, family);
      n_reported++;
    }
}

static bool
lists_memory_types (const TdmTrace *trace)
{
  return trace->system.memory.n_types > 0;
}

const TdmFindingKind tdm_kind_slow_memory = {
  .word = { .key = "slow_memory",
            .title = N_ ("Slow memory"),
            .explanation = N_ ("A resource is in a memory type that is slow for what it is used for.") },
  .severity = TDM_FINDING_ADVICE,
  .help_page = "drivers#slow-memory",
  .applies = lists_memory_types,
  .find = find,
};
