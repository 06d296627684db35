/* SPDX-License-Identifier: MIT */

#include "groups/tdm-classes.h"

#define LOG2_RECENT 12

/* A class that was met before. Most traces have few, so this spares nearly every look into the key set. */
typedef struct
{
  uint64_t origin;
  uint64_t kind; /* never 0 */
  uint32_t number;
} Recent;

/* Whether a resource has a name cannot be guessed, so this takes no branch for it. */
static inline uint32_t
get_pattern (const TdmFamilies *families, uint32_t name)
{
  uint32_t if_nameless = name == TDM_NONE ? TDM_NONE : 0;

  return families->of_names[name & ~if_nameless] | if_nameless;
}

static TdmClasses *
find_classes (const TdmTrace *trace)
{
  const TdmFamilies *families = tdm_trace_get_families (trace);
  uint32_t n_ids = tdm_trace_count_ids (trace);
  TdmClasses *self = tdm_try_alloc (sizeof *self + n_ids * sizeof *self->of_ids, 1);
  g_autofree Recent *recents = g_new0 (Recent, 1 << LOG2_RECENT);
  g_auto (TdmKeySet) keys = { 0 };

  tdm_need_memory (self != NULL);
  for (uint32_t id = 0; id < n_ids; id++)
    {
      const TdmResource *resource = &trace->resources[id];
      uint64_t origin = (uint64_t) get_pattern (families, resource->name) << 32
                        | tdm_stacks_get_of_resource (&trace->stacks, id);
      uint64_t kind = ((uint64_t) tdm_trace_get_role (trace, id) + 1) << 32 | resource->description;
      uint64_t key = tdm_key_join (origin, kind);
      Recent *recent = &recents[key >> (64 - LOG2_RECENT)];

      if (recent->origin != origin || recent->kind != kind)
        *recent = (Recent){ .origin = origin, .kind = kind, .number = tdm_key_set_add (&keys, key) };
      self->of_ids[id] = resource->renamed || resource->updated ? TDM_NONE : recent->number;
    }
  self->count = keys.keys.length;
  return self;
}

static const TdmClasses *
get_classes (const TdmTrace *trace)
{
  TdmClasses **kept = (TdmClasses **) &trace->classes;
  TdmClasses *made = g_atomic_pointer_get (kept) == NULL ? find_classes (trace) : NULL;

  /* Another thread may have been faster. */
  if (made != NULL && !g_atomic_pointer_compare_and_exchange (kept, NULL, made))
    g_free (made);
  return g_atomic_pointer_get (kept);
}

TdmClassMemo
tdm_class_memo_new (const TdmTrace *trace)
{
  const TdmClasses *classes = get_classes (trace);
  TdmClassMemo self = { .classes = classes, .numbers = g_new (uint32_t, classes->count) };

  for (uint32_t i = 0; i < classes->count; i++)
    self.numbers[i] = TDM_NOT_YET_KNOWN;
  return self;
}

void
tdm_class_memo_clear (TdmClassMemo *self)
{
  g_clear_pointer (&self->numbers, g_free);
}
