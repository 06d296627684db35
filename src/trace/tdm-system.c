/* SPDX-License-Identifier: MIT */

#include "tdm-system.h"

#include "tdm-limits.h"
#include "tdm-text.h"

#define FAMILY_RDNA_4 0x98

static void
clear_experiment (void *data)
{
  TdmExperiment *experiment = data;

  g_free (experiment->name);
  g_free (experiment->value);
  g_free (experiment->description);
}

void
tdm_system_init (TdmSystem *self)
{
  *self = (TdmSystem){
    .process_names = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .experiments = g_array_new (FALSE, FALSE, sizeof (TdmExperiment)),
  };
  g_array_set_clear_func (self->experiments, clear_experiment);
}

void
tdm_system_clear (TdmSystem *self)
{
  char *texts[] = { self->gpu,
                    self->memory_type,
                    self->cpu,
                    self->ram_type,
                    self->os,
                    self->os_build,
                    self->driver,
                    self->driver_version,
                    self->driver_package,
                    self->program,
                    self->date };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  g_clear_pointer (&self->process_names, g_hash_table_unref);
  g_clear_pointer (&self->experiments, g_array_unref);
  *self = (TdmSystem){ 0 };
}

void
tdm_system_set_text (char **field, const void *bytes, size_t size)
{
  g_autofree char *text = g_strstrip (tdm_text_from_bytes (bytes, MIN (size, TDM_MAX_SYSTEM_TEXT_BYTES)));

  if (*text == '\0')
    return;
  g_free (*field);
  *field = g_steal_pointer (&text);
}

void
tdm_system_set_adapter (TdmSystem *self, const TdmAdapterRecord *adapter)
{
  static const char *const memory_types[] = { "",    "DDR2", "DDR3", "DDR4",   "GDDR5",  "GDDR6",
                                              "HBM", "HBM2", "HBM3", "LPDDR4", "LPDDR5", "DDR5" };
  g_autofree char *number = g_strdup_printf ("%u", adapter->memory_type);
  const char *type =
      adapter->memory_type < G_N_ELEMENTS (memory_types) ? memory_types[adapter->memory_type] : number;

  self->adapter = *adapter;
  tdm_system_set_text (&self->gpu, adapter->name, sizeof adapter->name);
  tdm_system_set_text (&self->memory_type, type, strlen (type));
}

bool
tdm_system_has_resizable_bar (const TdmSystem *self)
{
  return self->has_segments && self->segments[TDM_HEAP_INVISIBLE].size == 0;
}

bool
tdm_system_is_invisible_local (const TdmSystem *self)
{
  return tdm_system_has_resizable_bar (self) || self->adapter.family == FAMILY_RDNA_4;
}

uint64_t
tdm_system_get_heap_size (const TdmSystem *self, TdmHeap heap)
{
  bool merged = tdm_system_is_invisible_local (self);

  if (heap == TDM_HEAP_UNSPECIFIED || (heap == TDM_HEAP_INVISIBLE && merged))
    return 0;
  return self->segments[heap].size
         + (heap == TDM_HEAP_LOCAL && merged ? self->segments[TDM_HEAP_INVISIBLE].size : 0);
}

size_t
tdm_system_get_heap_ranges (const TdmSystem *self, TdmHeap heap, TdmRange ranges[2])
{
  TdmRange local = self->segments[TDM_HEAP_LOCAL];
  TdmRange invisible = self->segments[TDM_HEAP_INVISIBLE];
  TdmRange shared = tdm_range_intersect (local, invisible);
  bool merged = tdm_system_is_invisible_local (self);

  if (heap != TDM_HEAP_LOCAL)
    {
      ranges[0] = invisible;
      return heap == TDM_HEAP_INVISIBLE && !merged ? 1 : 0;
    }
  ranges[0] = local;
  ranges[1] = invisible;
  if (merged && shared.size > 0)
    ranges[0] = (TdmRange){ MIN (local.base, invisible.base), local.size + invisible.size - shared.size };
  return merged && shared.size == 0 ? 2 : 1;
}

void
tdm_system_split_by_heap (const TdmSystem *self, TdmRange physical, uint64_t bytes[TDM_N_HEAPS])
{
  if (physical.base == 0)
    {
      bytes[TDM_HEAP_HOST] += physical.size;
      return;
    }

  /* A page is where its first byte is, so the segments' edges round up to pages. */
  TdmRange parts[2];
  for (TdmHeap heap = 0; heap < G_N_ELEMENTS (parts); heap++)
    {
      uint64_t base = (self->segments[heap].base + TDM_PAGE_BYTES - 1) & -TDM_PAGE_BYTES;
      uint64_t end = (tdm_range_end (self->segments[heap]) + TDM_PAGE_BYTES - 1) & -TDM_PAGE_BYTES;

      parts[heap] = tdm_range_intersect (physical, (TdmRange){ base, end - base });
    }

  uint64_t local = parts[TDM_HEAP_LOCAL].size;
  uint64_t invisible = parts[TDM_HEAP_INVISIBLE].size - tdm_range_intersect (parts[0], parts[1]).size;
  bytes[TDM_HEAP_LOCAL] += local;
  bytes[tdm_system_is_invisible_local (self) ? TDM_HEAP_LOCAL : TDM_HEAP_INVISIBLE] += invisible;
  bytes[TDM_HEAP_UNSPECIFIED] += physical.size - local - invisible;
}

const char *
tdm_system_get_process_name (const TdmSystem *self, uint32_t process_id)
{
  if (process_id == 0)
    return NULL;

  const char *name = g_hash_table_lookup (self->process_names, GUINT_TO_POINTER (process_id));
  if (name != NULL || process_id != self->process_id || self->program == NULL)
    return name;
  for (name = self->program + strlen (self->program);
       name > self->program && strchr ("/\\", name[-1]) == NULL;)
    name--;
  return name;
}
