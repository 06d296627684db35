/* SPDX-License-Identifier: MIT */

#include "events/tdm-event-fields.h"

#include <glib/gi18n.h>

#include "describe/tdm-heaps.h"
#include "events/tdm-description-fields.h"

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
tdm_event_get_fields (TdmEventType type)
{
  static const TdmFieldInfo no_fields[] = { { NULL } };
  static const TdmFieldInfo *const fields[TDM_N_EVENT_TYPES] = {
    [TDM_EVENT_RESOURCE_UPDATE] = update_fields,
    [TDM_EVENT_PAGE_TABLE_UPDATE] = pages_fields,
    [TDM_EVENT_USERDATA] = userdata_fields,
    [TDM_EVENT_FAILED_ALLOCATION] = failure_fields,
    [TDM_EVENT_MISC] = misc_fields,
    [TDM_EVENT_RESOURCE_REFERENCE] = reference_fields,
    [TDM_EVENT_RESOURCE_BIND] = bind_fields,
    [TDM_EVENT_PROCESS_EVENT] = process_fields,
    [TDM_EVENT_CPU_MAP] = map_fields,
    [TDM_EVENT_VIRTUAL_FREE] = free_fields,
    [TDM_EVENT_VIRTUAL_ALLOCATE] = allocate_fields,
    [TDM_EVENT_RESOURCE_CREATE] = create_fields,
    [TDM_EVENT_RESOURCE_DESTROY] = destroy_fields,
  };

  return fields[type] != NULL ? fields[type] : no_fields;
}

/* These two depend on the stream's version. */
static void
visit_allocate_fields (const TdmEvent *self, const TdmFieldVisitor *visitor)
{
  static const TdmFieldInfo heaps = { .key = "preferences", .title = N_ ("Preferred heaps") };
  static const TdmFieldInfo external = { .key = "external", .title = N_ ("External") };
  uint64_t count = tdm_event_get_version (self) >= TDM_VERSION_1_6
                       ? tdm_field_get (tdm_event_get_token (self), TDM_ALLOCATE_N_PREFERENCES)
                       : 1;

  GString *text = g_string_truncate (visitor->text, 0);
  for (size_t i = 0; i < MIN (count, G_N_ELEMENTS (preferences)); i++)
    {
      const TdmWord *word =
          &preferences[(tdm_field_get (tdm_event_get_token (self), TDM_ALLOCATE_PREFERENCES) >> 2 * i) % 4];

      if (i > 0)
        g_string_append (text, ", ");
      g_string_append (text, visitor->for_people ? _ (word->title) : word->key);
    }
  tdm_visit (visitor, &heaps, tdm_cell_text (count == 0 && visitor->for_people ? _ ("none") : text->str));
  tdm_visit (visitor, &external,
             tdm_cell_flag (tdm_event_get_version (self) >= TDM_VERSION_1_8
                            && tdm_field_get (tdm_event_get_token (self), TDM_ALLOCATE_EXTERNAL)));
}

static void
visit_userdata_fields (const TdmEvent *self, const TdmFieldVisitor *visitor)
{
  static const TdmFieldInfo name = { .key = "text", .title = N_ ("Text") };
  static const TdmFieldInfo id = { .key = "driver_id", .title = N_ ("Driver id") };
  static const TdmFieldInfo correlation = { .key = "correlation_id", .title = N_ ("Correlation id") };
  /* Translators: how long before this event a name or a mark took effect */
  static const TdmFieldInfo lag = { .key = "lag_ticks", .title = N_ ("Lag") };
  static const TdmFieldInfo hides_heap = { .key = "hides_heap", .title = N_ ("Hides its heap") };
  static const TdmFieldInfo size = { .key = "size_bytes", .title = N_ ("Size") };
  TdmUserdata userdata;
  bool whole = tdm_userdata_decode (tdm_event_get_token (self), &userdata);
  TdmUserdataKind kind = userdata.kind;

  if (!whole || (kind > TDM_USERDATA_SNAPSHOT && kind < TDM_USERDATA_CORRELATION)
      || kind > TDM_USERDATA_LATE_IMPLICIT)
    {
      tdm_visit (visitor, &size,
                 tdm_cell_bytes (tdm_field_get (tdm_event_get_token (self), TDM_USERDATA_LENGTH)));
      return;
    }
  if (kind == TDM_USERDATA_NAME || kind == TDM_USERDATA_LATE_NAME || kind == TDM_USERDATA_SNAPSHOT)
    {
      g_autofree char *text = tdm_text_from_bytes (userdata.text, userdata.text_length);

      tdm_visit (visitor, &name, tdm_cell_text (text));
    }
  if (kind != TDM_USERDATA_SNAPSHOT)
    tdm_visit (visitor, &id, tdm_cell_id (userdata.id));
  if (kind == TDM_USERDATA_CORRELATION)
    tdm_visit (visitor, &correlation, tdm_cell_id (userdata.correlation_id));
  if (kind >= TDM_USERDATA_LATE_NAME)
    tdm_visit (visitor, &lag, tdm_cell_ticks (userdata.lag));
  if (kind == TDM_USERDATA_LATE_IMPLICIT)
    tdm_visit (visitor, &hides_heap, tdm_cell_flag (userdata.hides_heap));
}

static void
visit_object_fields (const uint8_t *token, const TdmFieldVisitor *visitor)
{
  static const TdmFieldInfo type = { .key = "object", .title = N_ ("Type") };
  static const TdmFieldInfo text = { .key = "text", .title = N_ ("Text") };
  size_t length;
  const char *bytes = tdm_token_get_object_name (token, &length);
  g_autofree char *name = tdm_text_from_bytes (bytes, length);

  if (tdm_token_get_object_mark (token) == TDM_OBJECT_BEGINS)
    tdm_visit (visitor, &type,
               tdm_cell_text (tdm_object_type_get_name (tdm_field_get (token, TDM_MARK_NUMBER))));
  if (tdm_token_get_object_mark (token) == TDM_OBJECT_IS_NAMED)
    tdm_visit (visitor, &text, tdm_cell_text (name));
}

void
tdm_token_visit_fields (const void *data, const TdmEvent *event, TdmFieldSet set,
                        const TdmFieldVisitor *visitor)
{
  if (set == TDM_FIELDS_DESCRIPTION)
    {
      tdm_description_visit_fields (tdm_event_get_token (event),
                                    tdm_event_get_version (event) < TDM_VERSION_1_6, visitor);
      return;
    }
  if (tdm_token_get_object_mark (tdm_event_get_token (event)) != TDM_OBJECT_MARK_NONE)
    {
      visit_object_fields (tdm_event_get_token (event), visitor);
      return;
    }
  for (const TdmFieldInfo *info = tdm_event_get_fields (event->type); info->key != NULL; info++)
    tdm_visit (visitor, info,
               tdm_field_info_read (info, tdm_event_get_token (event), visitor->for_people, visitor->text));
  if (event->type == TDM_EVENT_VIRTUAL_ALLOCATE)
    visit_allocate_fields (event, visitor);
  if (event->type == TDM_EVENT_USERDATA)
    visit_userdata_fields (event, visitor);
}
