/* SPDX-License-Identifier: MIT */

#include "tdm-vma.h"

#include <glib/gi18n.h>

#include "build/tdm-plain-events.h"
#include "tdm-error.h"
#include "tdm-json-text.h"
#include "tdm-limits.h"
#include "tdm-sort.h"
#include "tdm-unpacker.h"
#include "tdm-vma-layout.h"

#define FIRST_ADDRESS (UINT64_C (1) << 32)
#define LAST_ADDRESS (UINT64_C (1) << 46)
#define BLOCK_ALIGNMENT (UINT64_C (1) << 16)
#define MAX_HEAP_BYTES (UINT64_C (1) << 60)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool
is_utf16 (const char *start)
{
  return memcmp (start, "\xff\xfe", 2) == 0 || memcmp (start, "\xfe\xff", 2) == 0
         || memcmp (start, "{", 2) == 0;
}

/* Whether it could be a JSON object, in UTF-8 or UTF-16. */
static bool
recognizes (const char *start)
{
  size_t place = 0;

  while (place < TDM_MAGIC_BYTES && g_ascii_isspace (start[place]))
    place++;
  return is_utf16 (start) || memcmp (start, BYTE_ORDER_MARK, strlen (BYTE_ORDER_MARK)) == 0
         || place == TDM_MAGIC_BYTES || start[place] == '{';
}

static JsonNode *
parse (const TdmSource *source, GError **error)
{
  if (source->size > TDM_MAX_DUMP_BYTES)
    {
      tdm_fail (error, TDM_ERROR_LIMIT,
                _ ("It is text, and larger than the %s that an allocator’s dump may have"),
                tdm_format_round_size (&(TdmUnits){ 0 }, TDM_MAX_DUMP_BYTES).text);
      return NULL;
    }

  g_autofree char *bytes =
      tdm_memory_has_room (source->size * 4) ? tdm_try_new (char, source->size + 2) : NULL;

  if (bytes == NULL || !tdm_source_read (source, 0, bytes, source->size))
    {
      tdm_fail_no_memory (error);
      return NULL;
    }

  g_autofree char *converted = is_utf16 (bytes) ? g_convert (bytes, (gssize) (source->size & ~UINT64_C (1)),
                                                             "UTF-8", "UTF-16", NULL, NULL, NULL)
                                                : NULL;
  const char *start = converted != NULL ? converted : bytes;
  g_autofree char *text = g_utf8_make_valid (
      start + (g_str_has_prefix (start, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0), -1);
  g_autoptr (GError) problem = NULL;
  g_autoptr (JsonNode) root = NULL;

  if (strstr (text, "\"Total\"") == NULL && strstr (text, "\"General\"") == NULL)
    tdm_fail (error, TDM_ERROR_UNREADABLE, "%s", _ (TDM_NOT_A_TRACE));
  else if (tdm_json_text_prepare (text, TDM_MAX_DUMP_VALUES, &problem)
           && (root = json_from_string (text, NULL)) != NULL && JSON_NODE_HOLDS_OBJECT (root))
    return g_steal_pointer (&root);
  else if (problem != NULL)
    g_propagate_error (error, g_steal_pointer (&problem));
  else
    tdm_fail (error, TDM_ERROR_UNREADABLE,
              _ ("It starts like an allocator’s dump, but its JSON is cut short or damaged"));
  return NULL;
}

/* What an API's usage flags mean. */
typedef struct
{
  uint64_t render_target;
  uint64_t depth_stencil;
  uint64_t acceleration_structure;
  uint64_t same_as_ours; /* of a buffer */
} UsageBits;

static const UsageBits vulkan_bits = {
  .render_target = 0x10, .depth_stencil = 0x20, .acceleration_structure = 0x100000, .same_as_ours = 0x1ff
};
static const UsageBits direct3d_bits = { .render_target = 0x1,
                                         .depth_stencil = 0x2,
                                         .acceleration_structure = 0x100 };

static bool
is_image (const char *type)
{
  static const char *const types[] = { "IMAGE_OPTIMAL", "IMAGE_LINEAR", "IMAGE_UNKNOWN",
                                       "TEXTURE1D",     "TEXTURE2D",    "TEXTURE3D" };

  for (size_t i = 0; i < G_N_ELEMENTS (types); i++)
    if (tdm_vma_is_word (type, types[i]))
      return true;
  return false;
}

static TdmDescription
describe (JsonObject *entry, const char *type, const UsageBits *bits)
{
  uint64_t usage = tdm_json_get_number (entry, "Usage");
  TdmDescription description = { .type = TDM_RESOURCE_INTERNAL };

  if (is_image (type))
    {
      description.type = TDM_RESOURCE_IMAGE;
      if (usage & bits->render_target)
        description.usage_flags = TDM_IMAGE_FOR_COLOR;
      else if (usage & bits->depth_stencil)
        description.usage_flags = TDM_IMAGE_FOR_DEPTH;
      else
        description.usage_flags = TDM_IMAGE_FOR_READING;
    }
  else if (tdm_vma_is_word (type, "BUFFER"))
    {
      description.type = TDM_RESOURCE_BUFFER;
      description.usage_flags = usage & bits->acceleration_structure
                                    ? TDM_BUFFER_FOR_RAY_TRACING
                                    : (uint32_t) (usage & bits->same_as_ours);
    }
  return description;
}

/* VMA 2 keeps a name or a printed pointer under one key. */
static const char *
find_name (JsonObject *entry)
{
  const char *name = tdm_json_get_text (entry, "Name");
  const char *data = tdm_json_get_text (entry, "UserData");

  if (name != NULL || data == NULL)
    return name;
  return g_regex_match_simple ("^(0x[[:xdigit:]]+|[[:xdigit:]]{8}|[[:xdigit:]]{16})$", data, 0, 0) ? NULL
                                                                                                   : data;
}

/* Returns the bytes that it says it has. */
static uint64_t
add_entry (TdmBuilder *builder, JsonObject *entry, TdmRange block, bool is_direct3d)
{
  const char *type = tdm_json_get_text (entry, "Type");
  const char *name = find_name (entry);
  uint64_t size = tdm_json_get_number (entry, "Size");
  TdmDescription description = describe (entry, type, is_direct3d ? &direct3d_bits : &vulkan_bits);

  if (entry == NULL || tdm_vma_is_word (type, "FREE"))
    return 0;
  tdm_plain_events_begin (builder, 0, TDM_EVENT_RESOURCE_CREATE);

  uint32_t id = tdm_builder_create (builder, tdm_builder_describe (builder, description));

  tdm_builder_bind (builder, id,
                    (TdmRange){ .base = block.base + MIN (tdm_json_get_number (entry, "Offset"), block.size),
                                .size = MIN (size, LAST_ADDRESS) });
  if (name != NULL && *name != '\0')
    tdm_builder_name (builder, id, 0, name, strlen (name));
  if (description.type == TDM_RESOURCE_INTERNAL && type != NULL && !tdm_vma_is_word (type, "UNKNOWN"))
    tdm_builder_note (builder, TDM_NOTICE_UNKNOWN_TYPE);
  return size;
}

static int
compare_bases (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmRange *) a)->base, ((const TdmRange *) b)->base);
}

/* Whether the entries and gaps of a block lie inside it, and none over another. */
static bool
entries_fit (JsonArray *entries, uint64_t block_size)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (TdmRange));
  uint64_t end = 0;

  for (guint i = 0; i < tdm_json_count_items (entries); i++)
    {
      JsonObject *entry = tdm_json_get_item (entries, i);
      TdmRange range = { .base = tdm_json_get_number (entry, "Offset"),
                         .size = tdm_json_get_number (entry, "Size") };

      if (range.size > 0)
        g_array_append_val (ranges, range);
    }
  g_array_sort (ranges, compare_bases);
  for (guint i = 0; i < ranges->len; i++)
    {
      TdmRange range = g_array_index (ranges, TdmRange, i);

      if (range.base < end || range.base > block_size || range.size > block_size - range.base)
        return false;
      end = tdm_range_end (range);
    }
  return true;
}

static bool
add_blocks (TdmBuilder *builder, const TdmVmaLayout *layout)
{
  static const char snapshot[] = "Dump";
  TdmRange range = { .base = FIRST_ADDRESS };
  uint64_t block_bytes = 0;
  uint64_t entry_bytes = 0;
  bool all_fit = true;

  for (guint i = 0; i < layout->blocks->len; i++)
    {
      const TdmVmaBlock *block = &g_array_index (layout->blocks, TdmVmaBlock, i);
      JsonArray *entries = block->is_dedicated ? NULL : tdm_json_get_array (block->object, "Suballocations");

      range = (TdmRange){ .base = (tdm_range_end (range) + BLOCK_ALIGNMENT) & -BLOCK_ALIGNMENT,
                          .size = block->size };
      if (range.size == 0 || range.size > LAST_ADDRESS || tdm_range_end (range) > LAST_ADDRESS)
        return tdm_fail (builder->load->error, TDM_ERROR_UNREADABLE,
                         _ ("A block of the dump has no size, or one that no GPU has"));
      tdm_plain_events_begin (builder, 0, TDM_EVENT_VIRTUAL_ALLOCATE);
      tdm_builder_allocate (builder, range, block->heap, false);
      tdm_builder_name_allocation (builder, i, block->name);
      block_bytes += range.size;
      all_fit &= entries_fit (entries, range.size);
      if (block->is_dedicated)
        entry_bytes += add_entry (builder, block->object, range, layout->is_direct3d);
      for (guint j = 0; j < tdm_json_count_items (entries); j++)
        entry_bytes += add_entry (builder, tdm_json_get_item (entries, j), range, layout->is_direct3d);
    }
  tdm_plain_events_begin (builder, 0, TDM_EVENT_USERDATA);
  tdm_builder_snapshot (builder, snapshot, strlen (snapshot));
  if (layout->has_unknown_flag)
    tdm_builder_note (builder, TDM_NOTICE_UNKNOWN_TYPE);
  if (layout->n_blocks != layout->blocks->len || layout->block_bytes != block_bytes
      || layout->n_entries != builder->trace->n_resources || layout->entry_bytes != entry_bytes
      || layout->types_differ || !all_fit)
    {
      tdm_builder_note (builder, TDM_NOTICE_TOTALS_DIFFER);
      tdm_builder_add_damage (builder, TDM_DAMAGE_INCONSISTENT);
    }
  return true;
}

static void
describe_system (TdmTrace *trace, const TdmVmaLayout *layout)
{
  TdmJournal *journal = &trace->journal;
  uint32_t n_budgets = layout->has_budgets ? layout->memory.n_heaps : 0;

  if (layout->gpu != NULL)
    tdm_system_set_text (&trace->system.gpu, layout->gpu, strlen (layout->gpu));
  trace->system.says_integrated = layout->is_integrated;
  trace->system.memory = layout->memory;
  trace->heaps.invisible_is_local = !layout->is_direct3d && !layout->has_invisible_heap;
  for (TdmHeap heap = 0; heap < TDM_N_SEGMENTS; heap++)
    trace->heaps.segments[heap].size = MIN (layout->heap_sizes[heap], MAX_HEAP_BYTES);
  if (n_budgets == 0)
    return;
  journal->budgets.vector = (TdmVector){
    .items = g_memdup2 (layout->budgets, n_budgets * sizeof (TdmHeapBudget)),
    .length = n_budgets,
    .capacity = n_budgets,
  };
  journal->samples.vector = (TdmVector){
    .items = g_memdup2 (&(TdmSample){ .n_budgets = n_budgets }, sizeof (TdmSample)),
    .length = 1,
    .capacity = 1,
  };
  journal->n_sampled_heaps = n_budgets;
}

static TdmTrace *
read_dump (TdmSource *source, const TdmLoad *load)
{
  static const TdmWord vma = { .key = "vma", .title = N_ ("Dump of the Vulkan Memory Allocator") };
  static const TdmWord d3d12ma = { .key = "d3d12ma", .title = N_ ("Dump of the D3D12 Memory Allocator") };
  g_autoptr (TdmSource) owned = source;
  g_autoptr (JsonNode) root = parse (owned, load->error);
  g_auto (TdmVmaLayout) layout = { 0 };
  g_auto (TdmBuilder) builder = { 0 };
  size_t n_entries = 0;

  if (root == NULL || !tdm_vma_layout_read (&layout, json_node_get_object (root), load->error))
    return NULL;
  for (guint i = 0; i < layout.blocks->len; i++)
    n_entries += 1
                 + tdm_json_count_items (tdm_json_get_array (
                     g_array_index (layout.blocks, TdmVmaBlock, i).object, "Suballocations"));

  uint32_t n_events = (uint32_t) n_entries + layout.blocks->len + 1;

  tdm_builder_init (&builder, load);
  builder.trace->origin = (TdmFileFacts){
    .format = layout.is_direct3d ? &d3d12ma : &vma,
    .n_streams = 1,
    .weight = source->size,
    .digest = tdm_source_digest (source, 0),
  };
  builder.trace->stated_profile.features = TDM_HAS_HEAPS | TDM_HAS_USAGES | TDM_HAS_ALIASING;
  describe_system (builder.trace, &layout);
  if (source->cut)
    tdm_builder_add_damage (&builder, TDM_DAMAGE_CUT_CHUNK);

  TdmCapacity capacity = { .events = n_events,
                           .likely_instants = 1,
                           .allocations = layout.blocks->len,
                           .resources = n_entries,
                           .bindings = n_entries };

  if (!tdm_builder_reserve (&builder, capacity) || !tdm_plain_events_attach (&builder, n_events)
      || !add_blocks (&builder, &layout))
    return NULL;
  return tdm_builder_finish (&builder);
}

const TdmFormat tdm_vma_format = {
  .title = N_ ("Dumps of VMA and D3D12MA"),
  .suffixes = { "json" },
  .recognizes = recognizes,
  .read = read_dump,
};
