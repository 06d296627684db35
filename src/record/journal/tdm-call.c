/* SPDX-License-Identifier: MIT */

#include "journal/tdm-call.h"

#include "journal/tdm-unwind.h"

#include <sys/prctl.h>
#include <unistd.h>

#define LOG2_CACHED_TEXTS 10
#define MAX_WORDS_BYTES 1024
#define THREAD_NAME_BYTES 16
#define FIELDS_PER_ARGUMENT 3

enum
{
  FIELD_TIME,
  FIELD_NAME,
  FIELD_RESULT,
  FIELD_THREAD,
  FIELD_STACK,
  FIELD_SKIPPED_EVENTS,
  FIELD_OWN_EVENTS,
  FIRST_ARGUMENT_FIELD,
};

/* A literal by its address, or words by their family and value. It saves hashing a text for every call. */
typedef struct
{
  uint64_t key;
  uint32_t text;
} CachedText;

/* All under the recorder's lock. */
static CachedText cached_texts[1 << LOG2_CACHED_TEXTS];
static uint64_t fields[FIRST_ARGUMENT_FIELD + FIELDS_PER_ARGUMENT * TDM_MAX_ARGUMENTS];
static size_t n_fields;
static const TdmTokenWriter *events;
static uint64_t first_event;
static uint64_t n_logged_events;

/* The only thread of a forked child is the one that forked. */
static _Thread_local uint32_t thread_number;
static _Thread_local uint32_t thread_journal;
static uint32_t current_journal = 1;

void
tdm_call_log_reset (void)
{
  tdm_objects_forget (NULL);
  memset (cached_texts, 0, sizeof cached_texts);
  n_logged_events = 0;
  current_journal++;
  tdm_unwind_reset ();
}

static CachedText *
get_cached (uint64_t key)
{
  return &cached_texts[key * UINT64_C (0x9e3779b97f4a7c15) >> (64 - LOG2_CACHED_TEXTS)];
}

static inline uint32_t
define_literal (const char *literal)
{
  CachedText *cached = get_cached ((uintptr_t) literal);

  if (cached->key != (uintptr_t) literal)
    *cached = (CachedText){ .key = (uintptr_t) literal,
                            .text = tdm_journal_define_text (tdm_recorder_get_journal (), literal) };
  return cached->text;
}

uint32_t
tdm_define_words (TdmVulkanFamily family, uint32_t value)
{
  /* No address has all of its top bits set. */
  uint64_t key = ~((uint64_t) family << 32 | value);
  CachedText *cached = get_cached (key);
  char text[MAX_WORDS_BYTES];

  if (cached->key != key)
    {
      tdm_vulkan_spell (family, value, text, sizeof text);
      *cached =
          (CachedText){ .key = key, .text = tdm_journal_define_text (tdm_recorder_get_journal (), text) };
    }
  return cached->text;
}

uint32_t
tdm_define_thread (void)
{
  if (thread_journal != current_journal)
    {
      TdmJournalWriter *journal = tdm_recorder_get_journal ();
      char name[THREAD_NAME_BYTES + 1] = "";

      prctl (PR_GET_NAME, name);
      thread_number = tdm_journal_put (journal, TDM_RECORD_THREAD,
                                       TDM_FIELDS (gettid (), tdm_journal_define_text (journal, name)));
      thread_journal = current_journal;
    }
  return thread_number;
}

uint32_t
tdm_define_object (TdmObject *object)
{
  if (object != NULL && object->number == 0)
    object->number = tdm_journal_put (tdm_recorder_get_journal (), TDM_RECORD_OBJECT,
                                      TDM_FIELDS (tdm_define_words (TDM_VK_OBJECT_TYPE, object->type),
                                                  object->handle, object->id, object->serial));
  return object != NULL ? object->number : 0;
}

TdmTokenWriter *
tdm_call_begin (const char *name)
{
  TdmTokenWriter *out = tdm_recorder_enter ();

  if (out == NULL)
    return NULL;
  events = out;
  first_event = out->n_events;
  fields[FIELD_NAME] = define_literal (name);
  fields[FIELD_STACK] = 0;
  n_fields = FIRST_ARGUMENT_FIELD;
  return out;
}

TdmTokenWriter *
tdm_call_begin_traced (const char *name)
{
  TdmBacktrace backtrace;
  bool has_stack = tdm_unwind (&backtrace);
  TdmTokenWriter *out = tdm_call_begin (name);

  if (out != NULL && has_stack)
    fields[FIELD_STACK] = tdm_backtrace_define (&backtrace, tdm_recorder_get_journal ());
  return out;
}

uint32_t
tdm_call_write (VkResult result)
{
  TdmJournalWriter *journal = tdm_recorder_get_journal ();

  if (result < VK_SUCCESS)
    tdm_recorder_note_likely_end ();
  fields[FIELD_TIME] = tdm_journal_advance (journal, events->units);
  fields[FIELD_RESULT] = result != TDM_NO_RESULT ? tdm_define_words (TDM_VK_RESULT, result) : 0;
  fields[FIELD_THREAD] = tdm_define_thread ();
  fields[FIELD_SKIPPED_EVENTS] = first_event - n_logged_events;
  fields[FIELD_OWN_EVENTS] = events->n_events - first_event;
  n_logged_events = events->n_events;
  return tdm_journal_put (journal, TDM_RECORD_CALL, fields, n_fields);
}

VkResult
tdm_call_end (VkResult result)
{
  tdm_call_write (result);
  tdm_recorder_leave ();
  return result;
}

VkResult
tdm_call_amend (uint32_t call, VkResult result)
{
  if (call == 0 || result == VK_SUCCESS || tdm_recorder_enter () == NULL)
    return result;
  if (result < VK_SUCCESS)
    tdm_recorder_note_likely_end ();
  tdm_journal_put (tdm_recorder_get_journal (), TDM_RECORD_RESULT,
                   TDM_FIELDS (call, tdm_define_words (TDM_VK_RESULT, result)));
  tdm_recorder_leave ();
  return result;
}

static void
add_argument (const char *name, TdmArgumentKind kind, uint64_t value)
{
  if (n_fields == TDM_N_ELEMENTS (fields))
    return;
  fields[n_fields++] = define_literal (name);
  fields[n_fields++] = kind;
  fields[n_fields++] = value;
}

void
tdm_log_number (const char *name, uint64_t value)
{
  add_argument (name, TDM_ARGUMENT_NUMBER, value);
}

void
tdm_log_bytes (const char *name, uint64_t value)
{
  if (value == VK_WHOLE_SIZE)
    add_argument (name, TDM_ARGUMENT_WORDS, define_literal ("VK_WHOLE_SIZE"));
  else
    add_argument (name, TDM_ARGUMENT_BYTES, value);
}

void
tdm_log_real (const char *name, float value)
{
  uint32_t bits;

  memcpy (&bits, &value, sizeof bits);
  add_argument (name, TDM_ARGUMENT_REAL, bits);
}

void
tdm_log_words (const char *name, TdmVulkanFamily family, uint32_t value)
{
  add_argument (name, TDM_ARGUMENT_WORDS, tdm_define_words (family, value));
}

void
tdm_log_flags (const char *name, TdmVulkanFamily family, uint32_t value)
{
  if (value != 0)
    tdm_log_words (name, family, value);
}

void
tdm_log_text (const char *name, const char *text)
{
  add_argument (name, TDM_ARGUMENT_TEXT, tdm_journal_define_text (tdm_recorder_get_journal (), text));
}

void
tdm_log_object (const char *name, TdmObject *object)
{
  add_argument (name, TDM_ARGUMENT_OBJECT, tdm_define_object (object));
}

TdmObject *
tdm_log_handle (const char *name, const TdmDevice *device, VkObjectType type, uint64_t handle)
{
  TdmObject *object = tdm_objects_find (device, type, handle);

  tdm_log_object (name, object);
  return object;
}

void
tdm_log_device (const TdmDevice *device)
{
  tdm_log_handle ("device", device, VK_OBJECT_TYPE_DEVICE, TDM_HANDLE (device->handle));
}

void
tdm_record_destroy (const char *call, const char *name, const TdmDevice *device, VkObjectType type,
                    uint64_t handle)
{
  TdmTokenWriter *out = handle != 0 ? tdm_call_begin (call) : NULL;

  if (out == NULL)
    return;

  TdmObject *object = tdm_log_handle (name, device, type, handle);

  /* A swapchain's images are not the program's to destroy. */
  if (object != NULL && !object->is_estimated)
    tdm_object_destroy (object, out);
  tdm_call_end (TDM_NO_RESULT);
}
