/* SPDX-License-Identifier: MIT */

#pragma once

/* The call stacks behind resources, allocations and calls, each kept once. Everything is numbered from 0,
 * with TDM_NONE for nothing, and a text is one of @strings. All zeros is an empty set. */

#include <gio/gio.h>

#include "tdm-cell.h"
#include "tdm-kinds.h"
#include "tdm-strings.h"

typedef struct
{
  uint32_t path;
  uint32_t build_id;
} TdmModule;

/* A place in the source. A return address has several where functions were
 * inlined. */
typedef struct
{
  uint32_t function;
  uint32_t file;
  uint32_t line; /* 0 if unknown */
} TdmLocation;

typedef struct
{
  uint64_t offset;
  uint32_t module;
  uint32_t first_location; /* the innermost first; none until symbols are resolved */
  uint32_t n_locations;
  uint32_t n_plumbing; /* its entries before the first that is the program's own */
  /* Where the reader has a rule of its own. */
  bool is_wrapper;
  bool is_library;
} TdmStackFrame;

typedef struct
{
  uint32_t frame;
  uint32_t location; /* TDM_NONE without symbols */
} TdmStackEntry;

typedef struct
{
  uint32_t first; /* in @stack_frames, the innermost first */
  uint32_t depth;
  uint32_t site;        /* in @sites: what names its call site */
  uint32_t script_site; /* in @sites: the script's own line, where the call site lies in a library */
  TdmStackEntry site_entry;
  uint64_t site_key; /* of the call site's text, so the same in every trace */
} TdmStack;

typedef struct
{
  TdmStrings strings;
  TDM_VECTOR_OF (TdmModule) modules;
  TDM_VECTOR_OF (TdmStackFrame) frames;
  TDM_VECTOR_OF (TdmLocation) locations;
  TDM_VECTOR_OF (uint32_t) stack_frames;
  TDM_VECTOR_OF (TdmStack) stacks;
  TdmStrings sites;
  /* The reader has said which frames are the program's own. The first of those that is no wrapper is the
   * site, named by its file. */
  bool has_own_rule;
  uint32_t *of_resources; /* both NULL without stacks */
  uint32_t *of_allocations;
} TdmStacks;

#define TDM_MAX_STACK_ENTRIES (TDM_MAX_STACK_DEPTH * TDM_MAX_INLINED)

typedef enum
{
  TDM_STACK_FUNCTION,  /* load_texture */
  TDM_STACK_WITH_LINE, /* load_texture (assets.c:42) */
} TdmStackStyle;

/* Fills in @entries from the innermost out, without Vulkan's loader and layers. Returns at least 1. */
size_t tdm_stack_list (const TdmStacks *self, uint32_t stack, TdmStackEntry entries[TDM_MAX_STACK_ENTRIES]);

/* The same without those of system libraries, the standard library, the Vulkan Memory Allocator and
 * Vulkan-Hpp, and at most @most. It can be 0. */
size_t tdm_stack_list_own (const TdmStacks *self, uint32_t stack, TdmStackEntry *entries, size_t most);

/* Without symbols, either style gives the module and the offset, as in game+0x1a2b. */
void tdm_stack_entry_append (const TdmStacks *self, TdmStackEntry entry, TdmStackStyle style, GString *out);

/* All of it is unknown for an entry without symbols. */
TdmLocation tdm_stack_entry_get_location (const TdmStacks *self, TdmStackEntry entry);
/* The module's path, or NULL. */
const char *tdm_stack_entry_get_module (const TdmStacks *self, TdmStackEntry entry);

/* For the builder. */
void tdm_stacks_seal (TdmStacks *self);
void tdm_stacks_clear (TdmStacks *self);

/* NULL for TDM_NONE. */
static inline const char *
tdm_stacks_get_text (const TdmStacks *self, uint32_t text)
{
  return tdm_strings_get (&self->strings, text);
}

static inline uint32_t
tdm_stacks_get_of_resource (const TdmStacks *self, uint32_t resource)
{
  return self->of_resources != NULL ? self->of_resources[resource] : TDM_NONE;
}

static inline uint32_t
tdm_stacks_get_of_allocation (const TdmStacks *self, uint32_t allocation)
{
  return self->of_allocations != NULL ? self->of_allocations[allocation] : TDM_NONE;
}

/* The text that names a stack's call site. Both may be TDM_NONE. */
static inline uint32_t
tdm_stacks_get_site (const TdmStacks *self, uint32_t stack)
{
  return stack != TDM_NONE ? self->stacks.items[stack].site : TDM_NONE;
}

static inline const char *
tdm_stacks_name_site (const TdmStacks *self, uint32_t stack)
{
  return tdm_strings_get (&self->sites, tdm_stacks_get_site (self, stack));
}

/* NULL unless the call site lies in a library. */
static inline const char *
tdm_stacks_name_script_site (const TdmStacks *self, uint32_t stack)
{
  return stack != TDM_NONE ? tdm_strings_get (&self->sites, self->stacks.items[stack].script_site) : NULL;
}
