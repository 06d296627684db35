/* SPDX-License-Identifier: MIT */

#include "tdm-vma-layout.h"

#include <glib/gi18n.h>

#include "tdm-error.h"

/* A pool's name is repeated in each of its blocks. */
#define POOL_NAME_CHARACTERS 200

static JsonNode *
get_node (JsonObject *object, const char *key, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, key) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

JsonObject *
tdm_json_get_object (JsonObject *object, const char *key)
{
  return get_node (object, key, JSON_TYPE_OBJECT) != NULL ? json_object_get_object_member (object, key)
                                                          : NULL;
}

JsonArray *
tdm_json_get_array (JsonObject *object, const char *key)
{
  return get_node (object, key, JSON_TYPE_ARRAY) != NULL ? json_object_get_array_member (object, key) : NULL;
}

const char *
tdm_json_get_text (JsonObject *object, const char *key)
{
  return get_node (object, key, G_TYPE_STRING) != NULL ? json_object_get_string_member (object, key) : NULL;
}

uint64_t
tdm_json_get_number (JsonObject *object, const char *key)
{
  /* A program that passes JSON through can turn a whole number into a real one. */
  double real =
      get_node (object, key, G_TYPE_DOUBLE) != NULL ? json_object_get_double_member (object, key) : 0;

  if (get_node (object, key, G_TYPE_INT64) != NULL)
    return (uint64_t) json_object_get_int_member (object, key);
  return real > 0 && real < 0x1p63 ? (uint64_t) real : 0;
}

guint
tdm_json_count_items (JsonArray *array)
{
  return array != NULL ? json_array_get_length (array) : 0;
}

JsonObject *
tdm_json_get_item (JsonArray *array, guint index)
{
  return JSON_NODE_HOLDS_OBJECT (json_array_get_element (array, index))
             ? json_array_get_object_element (array, index)
             : NULL;
}

static GList *
list_keys (JsonObject *object)
{
  return object != NULL ? json_object_get_members (object) : NULL;
}

bool
tdm_vma_is_word (const char *text, const char *word)
{
  if (text == NULL)
    return false;
  text += strspn (text, " ");
  return g_ascii_strncasecmp (text, word, strlen (word)) == 0
         && text[strlen (word) + strspn (text + strlen (word), " ")] == '\0';
}

static bool
has_prefix (const char *text, const char *prefix)
{
  return g_ascii_strncasecmp (text, prefix, strlen (prefix)) == 0;
}

static bool
has_flag (JsonObject *object, const char *flag)
{
  JsonArray *flags = tdm_json_get_array (object, "Flags");

  for (guint i = 0; i < tdm_json_count_items (flags); i++)
    if (json_node_get_value_type (json_array_get_element (flags, i)) == G_TYPE_STRING
        && tdm_vma_is_word (json_array_get_string_element (flags, i), flag))
      return true;
  return false;
}

/* One of Vulkan's. */
typedef struct
{
  TdmHeap heap;
  JsonObject *stats; /* or NULL */
  uint64_t block_bytes;
} MemoryType;

typedef struct
{
  TdmVmaLayout *layout;
  GHashTable *types; /* a name in lower case to its MemoryType */
  bool is_too_old;
} Walk;

/* The bytes of all blocks, from statistics in either layout. */
static uint64_t
get_block_bytes (JsonObject *stats)
{
  return tdm_json_get_number (stats, "BlockBytes") + tdm_json_get_number (stats, "UsedBytes")
         + tdm_json_get_number (stats, "UnusedBytes");
}

/* VMA writes a number for a flag that it has no word for. */
static bool
has_unknown_flag (JsonObject *type)
{
  static const char *const known[] = { "DEVICE_LOCAL",       "HOST_VISIBLE",     "HOST_COHERENT",
                                       "HOST_CACHED",        "LAZILY_ALLOCATED", "PROTECTED",
                                       "DEVICE_COHERENT",    "DEVICE_UNCACHED",  "DEVICE_COHERENT_AMD",
                                       "DEVICE_UNCACHED_AMD" };
  JsonArray *flags = tdm_json_get_array (type, "Flags");
  guint n_words = 0;
  guint n_known = 0;

  for (guint i = 0; i < tdm_json_count_items (flags); i++)
    if (json_node_get_value_type (json_array_get_element (flags, i)) == G_TYPE_STRING)
      n_words++;
  for (size_t i = 0; i < G_N_ELEMENTS (known); i++)
    if (has_flag (type, known[i]))
      n_known++;
  return flags == NULL || n_known < n_words;
}

/* A Vulkan heap is local if the CPU can see any of its @types. Direct3D's video memory is called L1. */
static TdmHeap
classify_heap (const Walk *self, const char *name, JsonObject *heap, JsonObject *types)
{
  g_autoptr (GList) keys = list_keys (types);
  TdmHeap found = has_flag (heap, "DEVICE_LOCAL") ? TDM_HEAP_INVISIBLE : TDM_HEAP_HOST;

  if (self->layout->is_direct3d)
    return tdm_vma_is_word (name, "L1") ? TDM_HEAP_INVISIBLE : TDM_HEAP_HOST;
  for (const GList *key = keys; key != NULL; key = key->next)
    {
      JsonObject *type = has_prefix (key->data, "Type ") ? tdm_json_get_object (types, key->data) : NULL;

      if (has_flag (type, "DEVICE_LOCAL") && has_flag (type, "HOST_VISIBLE"))
        return TDM_HEAP_LOCAL;
      if (has_flag (type, "DEVICE_LOCAL"))
        found = TDM_HEAP_INVISIBLE;
    }
  return found;
}

/* The index is the number in the heap's @name, since the order of keys means nothing. */
static void
read_budget (TdmVmaLayout *self, const char *name, TdmHeap kind, JsonObject *budget)
{
  uint64_t index = g_ascii_strtoull (name + strcspn (name, "0123456789"), NULL, 10);

  if (index >= TDM_MAX_SAMPLED_HEAPS)
    return;
  self->memory.heaps[index] = kind;
  self->memory.n_heaps = MAX (self->memory.n_heaps, (uint32_t) index + 1);
  self->has_budgets |= budget != NULL;
  self->budgets[index] = (TdmHeapBudget){
    .budget = tdm_json_get_number (budget, "BudgetBytes") + tdm_json_get_number (budget, "Budget"),
    .usage = tdm_json_get_number (budget, "UsageBytes") + tdm_json_get_number (budget, "Usage"),
  };
}

static void
read_heap (Walk *self, const char *name, JsonObject *heap, JsonObject *types)
{
  g_autoptr (GList) keys = list_keys (types);
  TdmHeap kind = classify_heap (self, name, heap, types);

  read_budget (self->layout, name, kind, tdm_json_get_object (heap, "Budget"));
  self->layout->heap_sizes[kind] += tdm_json_get_number (heap, "Size");
  self->layout->has_invisible_heap |= kind == TDM_HEAP_INVISIBLE;
  for (const GList *key = keys; key != NULL; key = key->next)
    if (has_prefix (key->data, "Type "))
      {
        JsonObject *object = tdm_json_get_object (types, key->data);
        MemoryType type = { .heap = kind, .stats = tdm_json_get_object (object, "Stats") };

        self->layout->has_unknown_flag |= has_unknown_flag (object);
        g_hash_table_insert (self->types, g_ascii_strdown (key->data, -1), g_memdup2 (&type, sizeof type));
      }
}

static MemoryType *
find_type (const Walk *self, const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);

  return g_hash_table_lookup (self->types, lower);
}

static TdmHeap
find_direct3d_heap (Walk *self, const char *type, JsonObject *pool)
{
  if (has_prefix (type, "GPU_UPLOAD"))
    return TDM_HEAP_LOCAL;
  if (has_prefix (type, "DEFAULT"))
    return TDM_HEAP_INVISIBLE;
  if (has_prefix (type, "CUSTOM"))
    return has_flag (pool, "MEMORY_POOL_L1") ? TDM_HEAP_INVISIBLE : TDM_HEAP_HOST;
  self->layout->types_differ |= !has_prefix (type, "UPLOAD") && !has_prefix (type, "READBACK");
  return TDM_HEAP_HOST;
}

/* Gives @block the heap of its memory type, and takes its name. */
static void
add_block (Walk *self, TdmVmaBlock block, const char *type_name, JsonObject *pool)
{
  MemoryType *type = find_type (self, type_name);

  block.heap = type != NULL ? type->heap : find_direct3d_heap (self, type_name, pool);
  if (type != NULL)
    type->block_bytes += block.size;
  g_array_append_val (self->layout->blocks, block);
}

static void
read_dedicated (Walk *self, JsonArray *list, const char *name, const char *type, JsonObject *pool)
{
  for (guint i = 0; i < tdm_json_count_items (list); i++)
    {
      JsonObject *entry = tdm_json_get_item (list, i);
      TdmVmaBlock block = {
        .name = g_strdup_printf ("%s, dedicated", name),
        .size = tdm_json_get_number (entry, "Size"),
        .object = entry,
        .is_dedicated = true,
      };

      add_block (self, block, type, pool);
    }
}

static void
read_pool (Walk *self, JsonObject *pool, const char *type, const char *own_name)
{
  JsonObject *blocks = tdm_json_get_object (pool, "Blocks");
  g_autoptr (GList) ids = list_keys (blocks);
  g_autofree char *whole =
      own_name != NULL ? g_strdup_printf ("%s, pool %s", type, own_name) : g_strdup (type);
  g_autofree char *name = tdm_text_shorten (whole, POOL_NAME_CHARACTERS);

  self->is_too_old |= tdm_json_get_array (pool, "Blocks") != NULL;
  for (const GList *id = ids; id != NULL; id = id->next)
    {
      JsonObject *object = tdm_json_get_object (blocks, id->data);
      TdmVmaBlock block = {
        .name = g_strdup_printf ("%s, block %s", name, (const char *) id->data),
        .size = tdm_json_get_number (object, "TotalBytes"),
        .object = object,
      };

      add_block (self, block, type, pool);
    }
  /* On Direct3D's first heap tier, each of a type's three pools lists the same dedicated allocations. */
  if (own_name != NULL || strstr (type, " - Textures") == NULL)
    read_dedicated (self, tdm_json_get_array (pool, "DedicatedAllocations"), name, type, pool);
}

static void
read_custom_pools (Walk *self, JsonArray *pools, const char *type)
{
  for (guint i = 0; i < tdm_json_count_items (pools); i++)
    {
      const char *name = tdm_json_get_text (tdm_json_get_item (pools, i), "Name");

      read_pool (self, tdm_json_get_item (pools, i), type, name != NULL ? name : "");
    }
}

static void
read_old_pool (Walk *self, JsonObject *pool, const char *id)
{
  g_autofree char *type =
      g_strdup_printf ("Type %" G_GUINT64_FORMAT, tdm_json_get_number (pool, "MemoryTypeIndex"));
  g_autofree char *name = g_strjoin (" - ", id, tdm_json_get_text (pool, "Name"), NULL);

  read_pool (self, pool, type, name);
}

static void
read_section (Walk *self, const char *title, JsonObject *section)
{
  g_autoptr (GList) keys = list_keys (section);

  for (const GList *key = keys; key != NULL; key = key->next)
    if (g_str_equal (title, "DefaultPools"))
      read_pool (self, tdm_json_get_object (section, key->data), key->data, NULL);
    else if (g_str_equal (title, "CustomPools"))
      read_custom_pools (self, tdm_json_get_array (section, key->data), key->data);
    else if (g_str_equal (title, "Pools"))
      read_old_pool (self, tdm_json_get_object (section, key->data), key->data);
    else if (g_str_equal (title, "DedicatedAllocations"))
      read_dedicated (self, tdm_json_get_array (section, key->data), key->data, key->data, NULL);
}

static void
read_general (TdmVmaLayout *self, JsonObject *general, JsonObject *total)
{
  self->gpu = tdm_json_get_text (general, "GPU");
  self->is_direct3d = tdm_vma_is_word (tdm_json_get_text (general, "API"), "Direct3D 12");
  self->is_integrated =
      get_node (general, "UMA", G_TYPE_BOOLEAN) != NULL && json_object_get_boolean_member (general, "UMA");
  self->heap_sizes[TDM_HEAP_INVISIBLE] =
      self->is_integrated ? 0 : tdm_json_get_number (general, "DedicatedVideoMemory");
  self->heap_sizes[TDM_HEAP_HOST] = tdm_json_get_number (general, "SharedSystemMemory");
  self->n_blocks = tdm_json_get_number (total, general != NULL ? "BlockCount" : "Blocks");
  self->n_entries = tdm_json_get_number (total, general != NULL ? "AllocationCount" : "Allocations");
  self->entry_bytes = tdm_json_get_number (total, general != NULL ? "AllocationBytes" : "UsedBytes");
  self->block_bytes = get_block_bytes (total);
}

static gboolean
differs_from_stats (void *name, void *value, void *data)
{
  const MemoryType *type = value;

  return type->stats != NULL && get_block_bytes (type->stats) != type->block_bytes;
}

bool
tdm_vma_layout_read (TdmVmaLayout *self, JsonObject *root, GError **error)
{
  JsonObject *info = tdm_json_get_object (root, "MemoryInfo");
  JsonObject *heaps = info != NULL ? info : root;
  g_autoptr (GList) heap_keys = list_keys (heaps);
  g_autoptr (GList) keys = list_keys (root);
  g_autoptr (GHashTable) types = g_hash_table_new_full (tdm_hash_text, g_str_equal, g_free, g_free);
  Walk walk = { .layout = self,
                .types = types,
                .is_too_old = tdm_json_get_object (root, "DetailedMap") != NULL };

  self->blocks = g_array_new (FALSE, FALSE, sizeof (TdmVmaBlock));
  read_general (self, tdm_json_get_object (root, "General"), tdm_json_get_object (root, "Total"));
  for (const GList *key = heap_keys; key != NULL; key = key->next)
    {
      JsonObject *heap = tdm_json_get_object (heaps, key->data);

      if (info != NULL || g_str_has_prefix (key->data, "Heap "))
        read_heap (&walk, key->data, heap, info != NULL ? tdm_json_get_object (heap, "MemoryPools") : heap);
    }
  for (const GList *key = keys; key != NULL; key = key->next)
    read_section (&walk, key->data, tdm_json_get_object (root, key->data));
  self->types_differ |= g_hash_table_find (types, differs_from_stats, NULL) != NULL;

  if (walk.is_too_old || tdm_json_get_array (root, "Pools") != NULL)
    return tdm_fail (error, TDM_ERROR_UNREADABLE,
                     _ ("It is a dump in a layout older than VMA 2.1 and D3D12MA 2.0"));
  if (tdm_json_get_object (root, "Total") == NULL
      || (info == NULL && tdm_json_get_object (root, "Heap 0") == NULL))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("It is JSON, but not a dump of VMA or D3D12MA"));
  return self->blocks->len > 0 || self->n_blocks == 0
         || tdm_fail (
             error, TDM_ERROR_UNREADABLE,
             _ ("The dump has totals but no detailed map; pass true for the detailedMap argument when you make it"));
}

void
tdm_vma_layout_clear (TdmVmaLayout *self)
{
  for (guint i = 0; self->blocks != NULL && i < self->blocks->len; i++)
    g_free (g_array_index (self->blocks, TdmVmaBlock, i).name);
  g_clear_pointer (&self->blocks, g_array_unref);
}
