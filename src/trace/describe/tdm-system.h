/* SPDX-License-Identifier: MIT */

#pragma once

/* The machine and the program that a trace was taken on. Texts are NULL and numbers 0 where the file
 * does not say. */

#include "describe/tdm-crash.h"
#include "describe/tdm-memory-types.h"

#include <glib.h>
#include <stdbool.h>

#include <stdint.h>

typedef struct
{
  uint32_t family;
  uint32_t revision;
  uint32_t device;
  uint32_t min_engine_mhz;
  uint32_t max_engine_mhz;
  uint32_t min_memory_mhz;
  uint32_t max_memory_mhz;
  uint32_t bus_bits;
  uint32_t megabytes_per_second;
} TdmAdapter;

typedef struct
{
  char *name;
  char *value;
  char *description;
} TdmExperiment;

typedef struct
{
  TdmAdapter adapter;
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
  char *engine; /* what the program calls its Vulkan engine */
  char *date;   /* ISO 8601, in the traced machine's time zone */
  uint32_t process_id;
  GHashTable *process_names; /* process id to name */
  GArray *experiments;       /* TdmExperiment: the driver settings in force */
  TdmCrash *crash;           /* NULL unless the GPU crashed */
  TdmMemoryTypes memory;
  bool says_integrated;
  uint64_t max_allocations; /* the device's limits */
  uint64_t max_allocation_bytes;
  uint64_t recording_version; /* above 0 in our own recordings */
  bool has_true_addresses;    /* in those; else the recorder made them up */
  bool is_being_recorded;     /* as it was read */
} TdmSystem;

void tdm_system_init (TdmSystem *self);
void tdm_system_clear (TdmSystem *self);
/* Replaces *@field with a fixed-size field's text, stripped, unless that is empty. */
void tdm_system_set_text (char **field, const void *bytes, size_t size);

/* Whether the GPU's memory is the computer's. */
bool tdm_system_is_integrated (const TdmSystem *self);

/* Whether the name that a recorded program gives its engine contains @name, which is in lower case. */
bool tdm_system_has_engine (const TdmSystem *self, const char *name);

/* Whether the allocations in that heap are the driver's own, which a recording knows no heap for. */
static inline bool
tdm_system_heap_is_drivers (const TdmSystem *self, TdmHeap heap)
{
  return heap == TDM_HEAP_UNSPECIFIED && self->recording_version > 0;
}

/* The name of a process, or NULL. */
const char *tdm_system_get_process_name (const TdmSystem *self, uint32_t process_id);
