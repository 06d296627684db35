/* SPDX-License-Identifier: MIT */

#pragma once

/* The machine and the program that a trace was taken on. Texts are NULL and numbers 0 where the file
 * does not say. */

#include <glib.h>
#include <stdbool.h>

#include "tdm-chunks.h"
#include "tdm-token.h"

typedef struct
{
  uint64_t base;
  uint64_t size;
} TdmRange;

typedef struct
{
  char *name;
  char *value;
  char *description;
} TdmExperiment;

typedef struct
{
  TdmAdapterRecord adapter;
  TdmRange segments[TDM_N_SEGMENTS]; /* as the file has them */
  bool has_segments;
  char *gpu;
  char *memory_type;
  char *cpu;
  uint64_t cpu_mhz;
  uint64_t logical_cores;
  uint64_t physical_cores;
  uint64_t ram_bytes;
  char *ram_type;
  char *os;
  char *os_build;
  char *driver;
  char *driver_version;
  char *driver_package;
  char *program;
  char *date; /* ISO 8601, in the traced machine's time zone */
  uint32_t process_id;
  GHashTable *process_names; /* process id to name */
  GArray *experiments;       /* TdmExperiment: the driver settings in force */
  bool is_crash_dump;
  uint64_t recording_version; /* above 0 in our own recordings, whose addresses are made up */
} TdmSystem;

void tdm_system_init (TdmSystem *self);
void tdm_system_clear (TdmSystem *self);
void tdm_system_set_adapter (TdmSystem *self, const TdmAdapterRecord *adapter);
/* Replaces *@field with a fixed-size field's text, stripped, unless that is empty. */
void tdm_system_set_text (char **field, const void *bytes, size_t size);

/* Whether the CPU sees all video memory, so that the invisible heap reads as local. */
bool tdm_system_is_invisible_local (const TdmSystem *self);
bool tdm_system_has_resizable_bar (const TdmSystem *self);
/* 0 if unknown. */
uint64_t tdm_system_get_heap_size (const TdmSystem *self, TdmHeap heap);
/* The physical ranges of the local or the invisible heap, without overlap. Returns how many. */
size_t tdm_system_get_heap_ranges (const TdmSystem *self, TdmHeap heap, TdmRange ranges[2]);
/* Adds the bytes of a run of pages to the heaps that they lie in. Physical address 0 is the host's. */
void tdm_system_split_by_heap (const TdmSystem *self, TdmRange physical, uint64_t bytes[TDM_N_HEAPS]);
/* The name of a process, or NULL. */
const char *tdm_system_get_process_name (const TdmSystem *self, uint32_t process_id);

static inline uint64_t
tdm_range_end (TdmRange range)
{
  return range.base + range.size;
}

/* The common part; its size is 0 if there is none. */
static inline TdmRange
tdm_range_intersect (TdmRange a, TdmRange b)
{
  uint64_t base = MAX (a.base, b.base);
  uint64_t end = MIN (tdm_range_end (a), tdm_range_end (b));

  return (TdmRange){ base, end > base ? end - base : 0 };
}

static inline bool
tdm_range_contains (TdmRange range, uint64_t address)
{
  return address - range.base < range.size;
}
