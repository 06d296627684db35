/* SPDX-License-Identifier: MIT */

/* The search text is matched once against every type, usage and name, which leaves a few look-ups for each
 * event. */

#include "groups/tdm-grouping.h"
#include "tdm-call-table.h"
#include "tdm-event-table.h"
#include "tdm-parallel.h"

#define EVENTS_PER_JOB (1u << 18)
typedef struct
{
  const TdmTrace *trace;
  const TdmEventSet *set;
  GCancellable *cancellable;
  const char *folded;
  bool is_number;
  uint64_t number;
  TdmRange sizes; /* those that read as the size that is searched for */
  bool types[TDM_N_EVENT_TYPES];
  bool usages[TDM_USAGE_OBJECT + 1];
  bool *names;
  bool *formats; /* by description */
  TdmCallSearch calls;
  void *fields;   /* the source's own search, or NULL */
  GArray **found; /* for each job */
} Search;

/* The addresses that an event names, or else those of its allocation. */
static TdmRange
get_range (const TdmTrace *trace, const TdmEvent *event)
{
  uint32_t allocation = tdm_subject_get_allocation (event->subject);
  TdmRange own = tdm_event_get_effect (trace, event).range;

  return own.size > 0 || allocation == TDM_NONE ? own : trace->allocations[allocation].range;
}

static uint64_t
get_size (const TdmTrace *trace, const TdmEvent *event)
{
  return tdm_subject_is_resource (event->subject) && event->type != TDM_EVENT_RESOURCE_BIND
             ? tdm_trace_get_member (trace, event->subject, trace->duration).size
             : get_range (trace, event).size;
}

/* Sizes are shown to two decimals. A bare number is an address or an id. */
static TdmRange
find_sizes (const char *folded)
{
  uint64_t size;

  if (!g_str_has_suffix (folded, "b") || !tdm_parse_size (folded, &size, NULL) || size == 0)
    return (TdmRange){ 0 };

  uint64_t reach = (UINT64_C (1) << (g_bit_storage (size) - 1) / 10 * 10) / 200;

  return (TdmRange){ .base = size - reach, .size = 2 * reach + 1 };
}

static bool
resource_matches (const Search *self, const TdmEvent *event)
{
  uint32_t name = tdm_trace_get_resource_name (self->trace, event->subject, event->ticks);
  const TdmResource *resource = &self->trace->resources[event->subject];

  /* The event that creates it shows its format, and so does what it is called without a name. */
  if (self->formats[resource->description] && (name == TDM_NONE || event->type == TDM_EVENT_RESOURCE_CREATE))
    return true;
  if (name != TDM_NONE)
    return self->names[name];
  return self->usages[resource->usage] || (self->is_number && event->subject == self->number);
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
  return self->types[event->type]
         || (self->is_number && tdm_range_contains (get_range (self->trace, event), self->number))
         || (self->sizes.size > 0 && tdm_range_contains (self->sizes, get_size (self->trace, event)))
         || (tdm_subject_is_resource (event->subject) && resource_matches (self, event))
         || (self->fields != NULL && self->trace->events.kind->matches (self->fields, event))
         || (tdm_trace_has (self->trace, TDM_HAS_CALLS) && call_matches (self, event));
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
  g_autofree bool *formats = self->formats = g_new (bool, trace->descriptions.length + 1);
  g_autofree GArray **found = self->found = g_new0 (GArray *, n_jobs);

  self->trace = trace;
  self->set = set;
  self->cancellable = cancellable;
  self->folded = folded;
  self->sizes = find_sizes (folded);
  self->is_number = tdm_parse_address (folded, &self->number);
  for (uint32_t name = 0; name < trace->strings.offsets.length; name++)
    names[name] = tdm_text_contains (tdm_strings_get (&trace->strings, name), folded);
  for (size_t i = 0; i < trace->descriptions.length; i++)
    {
      const char *format = trace->descriptions.items[i].format_name;

      formats[i] = format != NULL && tdm_text_contains (format, folded);
    }
  for (TdmUsage usage = 0; usage <= TDM_USAGE_OBJECT; usage++)
    self->usages[usage] = tdm_word_matches (&tdm_usage_words[usage], folded);
  for (TdmEventType type = 0; type < TDM_N_EVENT_TYPES; type++)
    self->types[type] = tdm_word_matches (&tdm_event_type_words[type], folded);
  self->fields = trace->events.kind->new_search != NULL ? trace->events.kind->new_search (folded) : NULL;

  self->calls = tdm_call_search_new (trace, folded);
  tdm_parallel_run (n_jobs, search_part, self);
  tdm_call_search_clear (&self->calls);
  g_free (self->fields);
  for (size_t job = 1; job < n_jobs; job++)
    {
      g_array_append_vals (found[0], found[job]->data, found[job]->len);
      g_array_unref (found[job]);
    }
  return found[0];
}
