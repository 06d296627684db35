/* SPDX-License-Identifier: MIT */

/* Spelling out ten million events to search them would take many seconds. Instead the search text is
 * first matched against every word that an event could show, which leaves a few bit tests for each. */

#include "events/tdm-description-fields.h"
#include "events/tdm-event-fields.h"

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
  bool is_number;
  uint64_t number;
  Tests of_token[TDM_N_EVENT_TYPES];
  Tests of_description[TDM_N_RESOURCE_TYPES];
  char folded[];
} Search;

/* Whether the word for that value, or for that bit, has the search text. */
static bool
value_matches (const Search *self, const TdmFieldInfo *info, uint32_t value)
{
  if (info->reading == TDM_READ_FORMAT && tdm_image_format_name (value) != NULL)
    return tdm_text_contains (tdm_image_format_name (value), self->folded);
  return value < info->n_words && tdm_word_matches (&info->words[value], self->folded);
}

static void
compile (const Search *self, const TdmFieldInfo *fields, Tests *tests)
{
  for (const TdmFieldInfo *info = fields; info->key != NULL && tests->length < MAX_TESTS; info++)
    {
      Test test = { .info = info };
      bool any = self->is_number
                 && (info->reading == TDM_READ_ID || info->reading == TDM_READ_ADDRESS
                     || info->reading == TDM_READ_PAGE_ADDRESS);

      for (uint32_t value = 0; value < MAX_VALUES; value++)
        {
          test.values[value] = value_matches (self, info, value);
          if (test.values[value] && value < 8 * sizeof test.bits)
            test.bits |= UINT64_C (1) << value;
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

void *
tdm_token_search_new (const char *folded)
{
  Search *self = g_malloc0 (sizeof (Search) + strlen (folded) + 1);

  memcpy (self->folded, folded, strlen (folded) + 1);
  self->is_number = tdm_parse_address (folded, &self->number);
  for (TdmEventType type = 0; type < TDM_N_EVENT_TYPES; type++)
    compile (self, tdm_event_get_fields (type), &self->of_token[type]);
  for (TdmResourceType type = 0; type < TDM_N_RESOURCE_TYPES; type++)
    compile (self, tdm_description_get_fields (type), &self->of_description[type]);
  return self;
}

/* The text of a name that belongs to no resource, or of a snapshot. */
static bool
text_matches (const Search *self, const uint8_t *token)
{
  TdmUserdata userdata;
  g_autofree char *text = tdm_userdata_decode (token, &userdata)
                              ? tdm_text_from_bytes (userdata.text, userdata.text_length)
                              : NULL;

  return text != NULL && tdm_text_contains (text, self->folded);
}

bool
tdm_token_search_matches (const void *search, const TdmEvent *event)
{
  const Search *self = search;
  const uint8_t *token = tdm_event_get_token (event);
  TdmResourceType resource = tdm_field_get (token, TDM_CREATE_TYPE);

  return passes (self, &self->of_token[event->type], token, false)
         || (event->type == TDM_EVENT_USERDATA && !tdm_subject_is_resource (event->subject)
             && text_matches (self, token))
         || (event->type == TDM_EVENT_RESOURCE_CREATE
             && passes (self, &self->of_description[resource], token + TDM_CREATE_BYTES,
                        resource == TDM_RESOURCE_IMAGE && tdm_event_get_version (event) < TDM_VERSION_1_6));
}
