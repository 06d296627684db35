/* SPDX-License-Identifier: MIT */

#include "tdm-event.h"

#include <glib/gi18n.h>

#include "tdm-description.h"

const TdmWord tdm_event_type_words[TDM_N_TOKEN_TYPES] = {
  [TDM_TOKEN_RESOURCE_UPDATE] = { "resource_update", N_ ("Update resource") },
  [TDM_EVENT_FAILED_ALLOCATION] = { "failed_allocation", N_ ("Failed allocation") },
  [TDM_TOKEN_PAGE_TABLE_UPDATE] = { "page_table_update", N_ ("Page table") },
  [TDM_TOKEN_USERDATA] = { "userdata", N_ ("Name or mark") },
  [TDM_TOKEN_MISC] = { "misc", N_ ("Queue") },
  [TDM_TOKEN_RESOURCE_REFERENCE] = { "resource_reference", N_ ("Residency") },
  [TDM_TOKEN_RESOURCE_BIND] = { "resource_bind", N_ ("Bind resource") },
  [TDM_TOKEN_PROCESS_EVENT] = { "process_event", N_ ("Process") },
  [TDM_TOKEN_PAGE_REFERENCE] = { "page_reference", N_ ("Page reference") },
  [TDM_TOKEN_CPU_MAP] = { "cpu_map", N_ ("CPU map") },
  [TDM_TOKEN_VIRTUAL_FREE] = { "virtual_free", N_ ("Free memory") },
  [TDM_TOKEN_VIRTUAL_ALLOCATE] = { "virtual_allocate", N_ ("Allocate memory") },
  [TDM_TOKEN_RESOURCE_CREATE] = { "resource_create", N_ ("Create resource") },
  [TDM_TOKEN_RESOURCE_DESTROY] = { "resource_destroy", N_ ("Destroy resource") },
};

/* clang-format off */
static const TdmWord owners[] = {
  TDM_WORD ("application"), TDM_WORD ("PAL"), TDM_WORD ("client driver"), TDM_WORD ("kernel driver"),
};
static const TdmWord preferences[] = {
  TDM_WORD ("local"), TDM_WORD ("invisible"), TDM_WORD ("host"), TDM_WORD ("host"),
};
static const TdmWord misc_kinds[] = {
  TDM_WORD ("graphics submit"), TDM_WORD ("compute submit"), TDM_WORD ("copy submit"), TDM_WORD ("present"),
  TDM_WORD ("invalidate"), TDM_WORD ("flush"), TDM_WORD ("trim"),
};
static const TdmWord userdata_kinds[] = {
  TDM_WORD ("name"), TDM_WORD ("snapshot"), TDM_WORD ("binary"), TDM_WORD ("reserved"),
  TDM_WORD ("correlation"), TDM_WORD ("implicit"), TDM_WORD ("name"), TDM_WORD ("implicit"),
};
static const TdmWord page_kinds[] = { TDM_WORD ("discard"), TDM_WORD ("update"), TDM_WORD ("transfer") };
static const TdmWord map_actions[] = { TDM_WORD ("map"), TDM_WORD ("unmap") };
static const TdmWord residency_actions[] = { TDM_WORD ("make resident"), TDM_WORD ("evict") };
static const TdmWord process_actions[] = { TDM_WORD ("start"), TDM_WORD ("stop") };
/* clang-format on */

static const TdmFieldInfo update_fields[] = {
  { "before", N_ ("Before"), TDM_UPDATE_BEFORE, TDM_READ_FLAGS, TDM_WORDS (tdm_buffer_usage_words) },
  { "after", N_ ("After"), TDM_UPDATE_AFTER, TDM_READ_FLAGS, TDM_WORDS (tdm_buffer_usage_words) },
  { "resource_type", N_ ("Type"), TDM_UPDATE_TYPE, TDM_READ_CHOICE, TDM_WORDS (tdm_resource_type_words) },
  { "subresource", N_ ("Subresource"), TDM_UPDATE_SUBRESOURCE, TDM_READ_ID },
  { "driver_id", N_ ("Driver id"), TDM_UPDATE_ID, TDM_READ_ID },
  { NULL },
};

static const TdmFieldInfo pages_fields[] = {
  { "action", N_ ("Action"), TDM_PAGES_UNMAP, TDM_READ_CHOICE, TDM_WORDS (map_actions) },
  { "address", N_ ("Address"), TDM_PAGES_VIRTUAL, TDM_READ_PAGE_ADDRESS },
  { "size_bytes", N_ ("Size"), TDM_PAGES_COUNT, TDM_READ_PAGE_RUN },
  { "physical_address", N_ ("Physical address"), TDM_PAGES_PHYSICAL, TDM_READ_PAGE_ADDRESS },
  { "kind", N_ ("Kind"), TDM_PAGES_KIND, TDM_READ_CHOICE, TDM_WORDS (page_kinds) },
  { "page_bytes", N_ ("Page size"), TDM_PAGES_SIZE, TDM_READ_PAGE_SIZE },
  { "process_id", N_ ("Process id"), TDM_PAGES_PID, TDM_READ_ID },
  { "by_kernel_driver", N_ ("By the kernel driver"), TDM_PAGES_BY_KERNEL, TDM_READ_FLAG },
  { NULL },
};

static const TdmFieldInfo userdata_fields[] = {
  { "kind", N_ ("Kind"), TDM_USERDATA_KIND, TDM_READ_CHOICE, TDM_WORDS (userdata_kinds) },
  { NULL },
};

static const TdmFieldInfo failure_fields[] = {
  { "size_bytes", N_ ("Size"), TDM_FAILURE_SIZE, TDM_READ_BYTES },
  { "heap", N_ ("Heap"), TDM_FAILURE_HEAP, TDM_READ_CHOICE, TDM_WORDS (tdm_heap_words) },
  { NULL },
};
static const TdmFieldInfo misc_fields[] = {
  { "kind", N_ ("Kind"), TDM_MISC_KIND, TDM_READ_CHOICE, TDM_WORDS (misc_kinds) },
  { NULL },
};

static const TdmFieldInfo reference_fields[] = {
  { "action", N_ ("Action"), TDM_REFERENCE_EVICT, TDM_READ_CHOICE, TDM_WORDS (residency_actions) },
  { "address", N_ ("Address"), TDM_REFERENCE_ADDRESS, TDM_READ_ADDRESS },
  { "queue", N_ ("Queue"), TDM_REFERENCE_QUEUE, TDM_READ_ID },
  { NULL },
};

static const TdmFieldInfo bind_fields[] = {
  { "address", N_ ("Address"), TDM_BIND_ADDRESS, TDM_READ_ADDRESS },
  { "size_bytes", N_ ("Size"), TDM_BIND_SIZE, TDM_READ_BYTES },
  { "in_system_memory", N_ ("In system memory"), TDM_BIND_IN_SYSTEM_MEMORY, TDM_READ_FLAG },
  { "driver_id", N_ ("Driver id"), TDM_BIND_ID, TDM_READ_ID },
  { NULL },
};

static const TdmFieldInfo process_fields[] = {
  { "action", N_ ("Action"), TDM_PROCESS_STOP, TDM_READ_CHOICE, TDM_WORDS (process_actions) },
  { "process_id", N_ ("Process id"), TDM_PROCESS_PID, TDM_READ_ID },
  { NULL },
};

static const TdmFieldInfo map_fields[] = {
  { "action", N_ ("Action"), TDM_MAP_UNMAP, TDM_READ_CHOICE, TDM_WORDS (map_actions) },
  { "address", N_ ("Address"), TDM_MAP_ADDRESS, TDM_READ_ADDRESS },
  { NULL },
};

static const TdmFieldInfo free_fields[] = {
  { "address", N_ ("Address"), TDM_FREE_ADDRESS, TDM_READ_ADDRESS },
  { NULL },
};

static const TdmFieldInfo allocate_fields[] = {
  { "address", N_ ("Address"), TDM_ALLOCATE_ADDRESS, TDM_READ_ADDRESS },
  { "size_bytes", N_ ("Size"), TDM_ALLOCATE_PAGES_LESS_ONE, TDM_READ_PAGES_LESS_ONE },
  { "owner", N_ ("Owner"), TDM_ALLOCATE_OWNER, TDM_READ_CHOICE, TDM_WORDS (owners) },
  { NULL },
};

static const TdmFieldInfo create_fields[] = {
  { "resource_type", N_ ("Type"), TDM_CREATE_TYPE, TDM_READ_CHOICE, TDM_WORDS (tdm_resource_type_words) },
  { "driver_id", N_ ("Driver id"), TDM_CREATE_ID, TDM_READ_ID },
  { NULL },
};

static const TdmFieldInfo destroy_fields[] = {
  { "driver_id", N_ ("Driver id"), TDM_DESTROY_ID, TDM_READ_ID },
  { NULL },
};

const TdmFieldInfo *
tdm_event_get_fields (TdmTokenType type)
{
  static const TdmFieldInfo no_fields[] = { { NULL } };
  static const TdmFieldInfo *const fields[TDM_N_TOKEN_TYPES] = {
    [TDM_TOKEN_RESOURCE_UPDATE] = update_fields,
    [TDM_TOKEN_PAGE_TABLE_UPDATE] = pages_fields,
    [TDM_TOKEN_USERDATA] = userdata_fields,
    [TDM_EVENT_FAILED_ALLOCATION] = failure_fields,
    [TDM_TOKEN_MISC] = misc_fields,
    [TDM_TOKEN_RESOURCE_REFERENCE] = reference_fields,
    [TDM_TOKEN_RESOURCE_BIND] = bind_fields,
    [TDM_TOKEN_PROCESS_EVENT] = process_fields,
    [TDM_TOKEN_CPU_MAP] = map_fields,
    [TDM_TOKEN_VIRTUAL_FREE] = free_fields,
    [TDM_TOKEN_VIRTUAL_ALLOCATE] = allocate_fields,
    [TDM_TOKEN_RESOURCE_CREATE] = create_fields,
    [TDM_TOKEN_RESOURCE_DESTROY] = destroy_fields,
  };

  return fields[type] != NULL ? fields[type] : no_fields;
}

/* These two depend on the stream's version. */
static void
for_each_allocate_field (const TdmEvent *self, bool for_people, GString *text, TdmFieldFunc func, void *data)
{
  static const TdmFieldInfo heaps = { "preferences", N_ ("Preferred heaps") };
  static const TdmFieldInfo external = { "external", N_ ("External") };
  uint64_t count =
      self->stream->version >= TDM_VERSION_1_6 ? tdm_field_get (self->token, TDM_ALLOCATE_N_PREFERENCES) : 1;

  g_string_truncate (text, 0);
  for (size_t i = 0; i < MIN (count, G_N_ELEMENTS (preferences)); i++)
    {
      const TdmWord *word =
          &preferences[(tdm_field_get (self->token, TDM_ALLOCATE_PREFERENCES) >> 2 * i) % 4];

      g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", for_people ? _ (word->label) : word->key);
    }
  func (&heaps, tdm_cell_text (count == 0 && for_people ? _ ("none") : text->str), data);
  func (&external,
        tdm_cell_flag (self->stream->version >= TDM_VERSION_1_8
                       && tdm_field_get (self->token, TDM_ALLOCATE_EXTERNAL)),
        data);
}

static void
for_each_userdata_field (const TdmEvent *self, TdmFieldFunc func, void *data)
{
  static const TdmFieldInfo name = { "text", N_ ("Text") };
  static const TdmFieldInfo id = { "driver_id", N_ ("Driver id") };
  static const TdmFieldInfo correlation = { "correlation_id", N_ ("Correlation id") };
  /* Translators: how long before this event a name or a mark took effect */
  static const TdmFieldInfo lag = { "lag_ticks", N_ ("Lag") };
  static const TdmFieldInfo hides_heap = { "hides_heap", N_ ("Hides its heap") };
  static const TdmFieldInfo size = { "size_bytes", N_ ("Size") };
  TdmUserdata userdata;
  bool whole = tdm_userdata_decode (self->token, &userdata);
  TdmUserdataKind kind = userdata.kind;

  if (!whole || (kind > TDM_USERDATA_SNAPSHOT && kind < TDM_USERDATA_CORRELATION)
      || kind > TDM_USERDATA_LATE_IMPLICIT)
    {
      func (&size, tdm_cell_bytes (tdm_field_get (self->token, TDM_USERDATA_LENGTH)), data);
      return;
    }
  if (kind == TDM_USERDATA_NAME || kind == TDM_USERDATA_LATE_NAME || kind == TDM_USERDATA_SNAPSHOT)
    {
      g_autofree char *text = tdm_text_from_bytes (userdata.text, userdata.text_length);

      func (&name, tdm_cell_text (text), data);
    }
  if (kind != TDM_USERDATA_SNAPSHOT)
    func (&id, tdm_cell_id (userdata.id), data);
  if (kind == TDM_USERDATA_CORRELATION)
    func (&correlation, tdm_cell_id (userdata.correlation_id), data);
  if (kind >= TDM_USERDATA_LATE_NAME)
    func (&lag, tdm_cell_ticks (userdata.lag), data);
  if (kind == TDM_USERDATA_LATE_IMPLICIT)
    func (&hides_heap, tdm_cell_flag (userdata.hides_heap), data);
}

void
tdm_event_for_each (const TdmEvent *self, bool for_people, GString *text, TdmFieldFunc func, void *data)
{
  TdmTokenType type = tdm_token_get_event_type (self->token);

  for (const TdmFieldInfo *info = tdm_event_get_fields (type); info->key != NULL; info++)
    func (info, tdm_field_info_read (info, self->token, for_people, text), data);
  if (type == TDM_TOKEN_VIRTUAL_ALLOCATE)
    for_each_allocate_field (self, for_people, text, func, data);
  if (type == TDM_TOKEN_USERDATA)
    for_each_userdata_field (self, func, data);
}
