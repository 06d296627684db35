/* SPDX-License-Identifier: MIT */

#pragma once

/* Finds the blocks and heaps of a dump, in whichever layout it has. */

#include <json-glib/json-glib.h>

#include "tdm-trace.h"

typedef struct
{
  char *name;
  TdmHeap heap;
  uint64_t size;
  JsonObject *object; /* borrowed */
  bool is_dedicated;  /* @object is then its one entry */
} TdmVmaBlock;

typedef struct
{
  GArray *blocks;        /* TdmVmaBlock, in the file's order */
  TdmMemoryTypes memory; /* only its heaps */
  TdmHeapBudget budgets[TDM_MAX_SAMPLED_HEAPS];
  bool has_budgets;
  bool has_invisible_heap;
  uint64_t heap_sizes[TDM_N_SEGMENTS];
  const char *gpu; /* borrowed, or NULL */
  bool is_direct3d;
  bool is_integrated;
  /* What the dump says of itself. */
  uint64_t n_blocks;
  uint64_t block_bytes;
  uint64_t n_entries;
  uint64_t entry_bytes;
  bool has_unknown_flag;
  bool types_differ; /* a pool has an unknown memory type, or a type's blocks are not what it states */
} TdmVmaLayout;

bool tdm_vma_layout_read (TdmVmaLayout *self, JsonObject *root, GError **error);
void tdm_vma_layout_clear (TdmVmaLayout *self);

/* Whether @text, which may be NULL, is @word in any letter case, and but for spaces around it. */
bool tdm_vma_is_word (const char *text, const char *word);

/* These take NULL, and give NULL or 0 for a member that is missing or of another type. */
JsonObject *tdm_json_get_object (JsonObject *object, const char *key);
JsonArray *tdm_json_get_array (JsonObject *object, const char *key);
const char *tdm_json_get_text (JsonObject *object, const char *key);
uint64_t tdm_json_get_number (JsonObject *object, const char *key);
guint tdm_json_count_items (JsonArray *array);
JsonObject *tdm_json_get_item (JsonArray *array, guint index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmVmaLayout, tdm_vma_layout_clear)
