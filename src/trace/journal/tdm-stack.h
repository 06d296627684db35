/* SPDX-License-Identifier: MIT */

#pragma once

/* A call stack as people read it: a line for each function, inlined ones too. */

#include "journal/tdm-journal.h"

#define TDM_MAX_STACK_ENTRIES (TDM_MAX_STACK_DEPTH * TDM_MAX_INLINED)

typedef struct
{
  uint32_t frame;
  uint32_t location; /* TDM_NONE without symbols */
} TdmStackEntry;

typedef enum
{
  TDM_STACK_FUNCTION,  /* load_texture */
  TDM_STACK_WITH_LINE, /* load_texture (assets.c:42) */
} TdmStackStyle;

/* Fills in @entries from the innermost out, without Vulkan's loader and layers. Returns at least 1. */
size_t tdm_stack_list (const TdmJournal *journal, uint32_t stack,
                       TdmStackEntry entries[TDM_MAX_STACK_ENTRIES]);

/* For the load: looks at each frame once, where many stacks can share it. */
void tdm_stacks_count_plumbing (TdmJournal *journal);

/* The call site: the innermost entry that is the program's own, rather than a system library's, the
 * standard library's, the Vulkan Memory Allocator's or Vulkan-Hpp's. Failing that, the innermost. */
TdmStackEntry tdm_stack_find_site (const TdmJournal *journal, uint32_t stack);

/* Without symbols, either style gives the module and the offset, as in game+0x1a2b. */
void tdm_stack_entry_append (const TdmJournal *journal, TdmStackEntry entry, TdmStackStyle style,
                             GString *out);

/* All of it is unknown for an entry without symbols. */
TdmLocation tdm_stack_entry_get_location (const TdmJournal *journal, TdmStackEntry entry);
/* The module's path, or NULL. */
const char *tdm_stack_entry_get_module (const TdmJournal *journal, TdmStackEntry entry);
