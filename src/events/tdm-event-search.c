/* SPDX-License-Identifier: MIT */

/* Spelling out ten million events to search them would take many seconds. Instead the search text is
 * first matched against every word that an event could show, which leaves a few bit tests for each. */

#include <glib/gi18n.h>

#include "tdm-call-table.h"
#include "tdm-description.h"
#include "tdm-event-table.h"
#include "tdm-parallel.h"

#define EVENTS_PER_JOB (1u << 18)
#define MAX_TESTS 8
#define MAX_VALUES 256

/* A field, and which of its values or bits match. */
typedef struct
{
  const TdmFieldInfo *info;
  uint64_t bits;
  bool values[MAX_VALUES];
} Test;

typedef struct
{
  Test tests[MAX_TESTS];
  size_t length;
} Tests;

typedef struct
{
  const TdmTrace *trace;
  const TdmEventSet *set;
  GCancellable *cancellable;
  const char *folded;
  bool is_number;
  uint64_t number;
  bool types[TDM_N_TOKEN_TYPES];
  bool usages[TDM_N_USAGES + 1];
  bool *names;
  TdmCallSearch calls;
  Tests of_token[TDM_N_TOKEN_TYPES];
  Tests of_description[TDM_N_RESOURCE_TYPES];
  GArray **found; /* for each job */
} Search;

static bool
word_matches (const Search *self, const TdmWord *word)
{
  return word->key != NULL
         && (tdm_text_contains (_ (word->label), self->folded) || g_str_equal (word->key, self->folded));
}

static void
compile (const Search *self, const TdmFieldInfo *fields, Tests *tests)
{
  for (const TdmFieldInfo *info = fields; info->key != NULL && tests->length < MAX_TESTS; info++)
    {
      Test test = { info };
      bool any = self->is_number
                 && (info->reading == TDM_READ_ID || info->reading == TDM_READ_ADDRESS
                     || info->reading == TDM_READ_PAGE_ADDRESS);

      for (uint32_t value = 0; value < MAX_VALUES; value++)
        {
          const char *format = info->reading == TDM_READ_FORMAT ? tdm_image_format_name (value) : NULL;

          test.values[value] = format != NULL
                                   ? tdm_text_contains (format, self->folded)
                                   : value < info->n_words && word_matches (self, &info->words[value]);
          test.bits |= value < 64 ? (uint64_t) test.values[value] << value : 0;
          any |= test.values[value];
        }
      if (any)
        tests->tests[tests->length++] = test;
    }
}

static bool
passes (const Search *self, const Tests *tests, const uint8_t *bytes, bool narrow_image)
{
  for (size_t i = 0; i < tests->length; i++)
    {
      const Test *test = &tests->tests[i];
      uint64_t value =
          tdm_field_get (bytes, narrow_image ? tdm_image_field (test->info->field, true) : test->info->field);
      TdmReading reading = test->info->reading;

      if ((reading == TDM_READ_FLAGS && (value & test->bits) != 0)
          || ((reading == TDM_READ_CHOICE || reading == TDM_READ_FORMAT) && test->values[value % MAX_VALUES])
          || ((reading == TDM_READ_ID || reading == TDM_READ_ADDRESS) && value == self->number)
          || (reading == TDM_READ_PAGE_ADDRESS && value * TDM_PAGE_BYTES == self->number))
        return true;
    }
  return false;
}

static bool
covers (const Search *self, const TdmEvent *event)
{
  const uint8_t *token = event->token;
  uint32_t allocation = tdm_subject_get_allocation (event->subject);

  if (tdm_token_type (token) == TDM_TOKEN_RESOURCE_BIND)
    return tdm_range_contains (
        (TdmRange){ tdm_field_get (token, TDM_BIND_ADDRESS), tdm_field_get (token, TDM_BIND_SIZE) },
        self->number);
  if (tdm_token_type (token) == TDM_TOKEN_PAGE_TABLE_UPDATE)
    return tdm_range_contains ((TdmRange){ tdm_field_get (token, TDM_PAGES_VIRTUAL) * TDM_PAGE_BYTES,
                                           tdm_token_pages_bytes (token) },
                               self->number);
  return allocation != TDM_NONE
         && tdm_range_contains (self->trace->allocations[allocation].range, self->number);
}

static bool
subject_matches (const Search *self, const TdmEvent *event)
{
  TdmUserdata userdata;

  if (tdm_subject_is_resource (event->subject))
    {
      uint32_t name = tdm_trace_get_resource_name (self->trace, event->subject, event->ticks);

      return name != TDM_NONE ? self->names[name]
                              : self->usages[self->trace->resources[event->subject].usage]
                                    || (self->is_number && event->subject == self->number);
    }
  if (tdm_token_get_event_type (event->token) != TDM_TOKEN_USERDATA
      || !tdm_userdata_decode (event->token, &userdata))
    return false;

  g_autofree char *text = tdm_text_from_bytes (userdata.text, userdata.text_length);
  return tdm_text_contains (text, self->folded);
}

static bool
call_matches (const Search *self, const TdmEvent *event)
{
  uint32_t call = tdm_journal_find_call (&self->trace->journal, event->number);

  return call != TDM_NONE && tdm_call_search_matches (&self->calls, call);
}

static bool
event_matches (const Search *self, const TdmEvent *event)
{
  TdmTokenType type = tdm_token_get_event_type (event->token);
  TdmResourceType resource = tdm_field_get (event->token, TDM_CREATE_TYPE);

  return self->types[type] || passes (self, &self->of_token[type], event->token, false)
         || (self->is_number && covers (self, event)) || subject_matches (self, event)
         || (self->trace->journal.calls.length > 0 && call_matches (self, event))
         || (type == TDM_TOKEN_RESOURCE_CREATE
             && passes (self, &self->of_description[resource], event->token + TDM_CREATE_BYTES,
                        resource == TDM_RESOURCE_IMAGE && event->stream->version < TDM_VERSION_1_6));
}

static void
search_part (size_t job, void *data)
{
  const Search *self = data;
  g_autoptr (TdmEventReader) reader = tdm_event_reader_new (self->trace);
  uint32_t end =
      g_cancellable_is_cancelled (self->cancellable) ? 0 : MIN ((job + 1) * EVENTS_PER_JOB, self->set->count);

  self->found[job] = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  for (uint32_t place = job * EVENTS_PER_JOB; place < end; place++)
    {
      TdmEvent event = tdm_event_reader_get (reader, tdm_event_set_get (self->set, place));

      if (event_matches (self, &event))
        g_array_append_val (self->found[job], place);
    }
}

GArray *
tdm_events_search (const TdmTrace *trace, const TdmEventSet *set, const char *folded,
                   GCancellable *cancellable)
{
  size_t n_jobs = set->count / EVENTS_PER_JOB + 1;
  g_autofree Search *self = g_new0 (Search, 1);
  g_autofree bool *names = self->names = g_new (bool, trace->strings.offsets.length + 1);
  g_autofree GArray **found = self->found = g_new0 (GArray *, n_jobs);

  self->trace = trace;
  self->set = set;
  self->cancellable = cancellable;
  self->folded = folded;
  self->is_number = tdm_parse_address (folded, &self->number);
  for (uint32_t name = 0; name < trace->strings.offsets.length; name++)
    names[name] = tdm_text_contains (tdm_strings_get (&trace->strings, name), folded);
  for (TdmUsage usage = 0; usage <= TDM_USAGE_HEAP; usage++)
    self->usages[usage] = word_matches (self, &tdm_usage_words[usage]);
  for (TdmTokenType type = 0; type < TDM_N_TOKEN_TYPES; type++)
    {
      self->types[type] = word_matches (self, &tdm_event_type_words[type]);
      compile (self, tdm_event_get_fields (type), &self->of_token[type]);
    }
  for (TdmResourceType type = 0; type < TDM_N_RESOURCE_TYPES; type++)
    compile (self, tdm_description_get_fields (type), &self->of_description[type]);

  self->calls = tdm_call_search_new (trace, folded);
  tdm_parallel_run (n_jobs, search_part, self);
  tdm_call_search_clear (&self->calls);
  for (size_t job = 1; job < n_jobs; job++)
    {
      g_array_append_vals (found[0], found[job]->data, found[job]->len);
      g_array_unref (found[job]);
    }
  return found[0];
}
