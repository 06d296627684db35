/* SPDX-License-Identifier: MIT */

/* Ties the journal's records to the trace's events and resources. */

#include "read/tdm-reader.h"
#include "tdm-event.h"
#include "tdm-limits.h"
#include "tdm-sort.h"

#include <glib/gi18n.h>

/* The calls count only the events of the recorder's own stream. */
#define CALL_STREAM 0

#define MAX_FORMAT_BYTES 64

/* The call has the Vulkan format, of which the event may have only a relative's code, or none. */
static void
link_format (TdmBuilder *builder, const TdmCall *call, uint32_t image)
{
  const TdmJournal *journal = &builder->trace->journal;
  TdmArgument arguments[TDM_MAX_ARGUMENTS];

  for (size_t i = 0, length = tdm_journal_get_arguments (journal, call, arguments); i < length; i++)
    {
      const char *name =
          arguments[i].kind == TDM_ARGUMENT_WORDS ? tdm_journal_get_text (journal, arguments[i].value) : NULL;

      if (name != NULL && g_ascii_isupper (*name) && strlen (name) <= MAX_FORMAT_BYTES
          && g_str_equal (tdm_journal_get_text (journal, arguments[i].name), "format"))
        tdm_builder_set_format (builder, image, g_intern_string (name));
    }
}

static void
link_event (TdmBuilder *builder, const TdmCall *call, const TdmEvent *event)
{
  TdmTrace *trace = builder->trace;
  size_t failure =
      event->type == TDM_EVENT_FAILED_ALLOCATION
          ? TDM_BISECT (i, trace->failures.length, trace->failures.items[i].event < event->number)
          : SIZE_MAX;

  if (failure < trace->failures.length && trace->failures.items[failure].event == event->number)
    trace->failures.items[failure].stack = call->stack;
  if (event->type == TDM_EVENT_RESOURCE_CREATE
      && tdm_description_has_shape (tdm_trace_get_description (trace, event->subject)))
    link_format (builder, call, event->subject);
  if (call->stack != TDM_NONE
      && (event->type == TDM_EVENT_RESOURCE_CREATE || event->type == TDM_EVENT_OBJECT_CREATE
          || event->type == TDM_EVENT_VIRTUAL_ALLOCATE))
    tdm_builder_set_stack (builder, event->subject, call->stack);
}

static void
link_calls (TdmBuilder *builder, TdmJournal *journal)
{
  g_autoptr (TdmEventReader) reader = tdm_event_reader_new (builder->trace);
  uint32_t next = 0;

  for (size_t i = 0; i < journal->calls.length; i++)
    {
      TdmCall *call = &journal->calls.items[i];
      uint32_t skipped = call->first_event;
      uint32_t own = call->end_event;

      for (call->first_event = TDM_NONE; (skipped > 0 || own > 0) && next < builder->trace->n_events; next++)
        {
          TdmEvent event = tdm_event_reader_get (reader, next);

          if (tdm_load_is_cancelled (builder->load, next))
            return;
          if (event.stream != CALL_STREAM)
            continue;
          if (skipped > 0)
            {
              skipped--;
              continue;
            }
          own--;
          call->first_event = MIN (call->first_event, next);
          link_event (builder, call, &event);
        }
      call->first_event = MIN (call->first_event, next);
      call->end_event = next;
    }
}

static bool
link_objects (const TdmReader *reader, TdmJournal *journal)
{
  g_auto (TdmIdMap) by_driver_id = { 0 };

  uint32_t n_resources = reader->builder.trace->n_resources;
  uint32_t n_counted = 0;

  /* The recorder's ids count up from 1, which needs no map. */
  while (journal->objects.length > 0 && n_counted < n_resources
         && reader->driver_ids[n_counted] == n_counted + 1)
    n_counted++;
  for (uint32_t i = n_counted; i < n_resources && journal->objects.length > 0; i++)
    if (!tdm_id_map_set (&by_driver_id, reader->driver_ids[i], i, NULL))
      return false;
  for (size_t i = 0; i < journal->objects.length; i++)
    {
      TdmVulkanObject *object = &journal->objects.items[i];
      uint32_t driver_id = object->resource;

      object->resource = driver_id != 0 ? tdm_id_map_get (&by_driver_id, driver_id) : TDM_NONE;
      if (object->resource == TDM_NONE && driver_id != 0 && driver_id <= n_counted)
        object->resource = driver_id - 1;
      if (object->object < reader->builder.trace->n_objects)
        object->resource = n_resources + object->object;
    }
  return true;
}

/* Nothing is known past the last call of a journal that @is_cut. */
static bool
link_uses (TdmUses *uses, const TdmJournal *journal, bool is_cut)
{
  for (size_t i = 0; i < uses->changes.length; i++)
    if (uses->changes.items[i].resource != TDM_NONE)
      uses->changes.items[i].resource = journal->objects.items[uses->changes.items[i].resource].resource;
  for (size_t i = 0; i < uses->spans.length; i++)
    uses->spans.items[i].resource = journal->objects.items[uses->spans.items[i].resource].resource;
  if (!is_cut || uses->changes.length == 0)
    return true;

  TdmUseChange *loss = tdm_vector_push (&uses->changes.vector, TdmUseChange);

  if (loss != NULL)
    *loss = (TdmUseChange){ .ticks = journal->calls.items[journal->calls.length - 1].ticks,
                            .resource = TDM_NONE,
                            .kind = TDM_USES_ARE_DOUBTED,
                            .doubt = TDM_DOUBT_DAMAGE };
  return loss != NULL;
}

/* The first releases wrote a failed allocation's token whatever the result was, so the result decides. Until
 * the calls are linked, a call's end_event is the number of its events. */
static bool
list_failures (TdmReader *self, const TdmJournal *journal)
{
  static const char *const out_of_room[] = { "ERROR_OUT_OF_DEVICE_MEMORY", "ERROR_OUT_OF_HOST_MEMORY",
                                             "ERROR_TOO_MANY_OBJECTS" };

  for (size_t i = 0; i < journal->calls.length; i++)
    {
      const TdmCall *call = &journal->calls.items[i];
      bool ran_out = false;

      /* A successful allocation has three events. */
      if (call->end_event != 1 || call->result == TDM_NONE
          || !g_str_equal (tdm_journal_get_text (journal, call->name), "vkAllocateMemory"))
        continue;
      for (size_t k = 0; k < G_N_ELEMENTS (out_of_room); k++)
        ran_out |= g_str_has_suffix (tdm_journal_get_text (journal, call->result), out_of_room[k]);

      bool *listed = tdm_vector_push (&self->ran_out.vector, bool);

      if (listed == NULL)
        return false;
      *listed = ran_out;
    }
  return true;
}

bool
tdm_reader_prepare_journal (TdmReader *self)
{
  const TdmJournal *journal = &self->builder.trace->journal;
  bool is_sound = true;

  if (self->file->container.journal_length > 0 && !tdm_reader_read_journal (self, &is_sound))
    return tdm_fail_no_memory (self->load->error);
  self->journal_is_unsound = !is_sound;
  if (!list_failures (self, journal))
    return tdm_fail_no_memory (self->load->error);
  /* Zink lets every image be drawn to, since OpenGL does not say which will be. */
  self->knows_targets =
      tdm_system_has_engine (&self->builder.trace->system, "zink") && journal->calls.length > 0;
  for (size_t i = 0; self->knows_targets && i < journal->nodes.length; i++)
    {
      const TdmWorkNode *node = &journal->nodes.items[i];

      if (node->kind == TDM_WORK_ATTACHMENT && node->object != TDM_NONE
          && !tdm_id_map_set (&self->targets, journal->objects.items[node->object].resource, 0, NULL))
        return tdm_fail_no_memory (self->load->error);
    }
  return true;
}

bool
tdm_reader_link_journal (TdmReader *self)
{
  TdmTrace *trace = self->builder.trace;
  TdmJournal *journal = &trace->journal;
  TdmDamage damage = { .kind = self->file->container.journal_damage };

  /* A real program can pass one long label to a million calls. */
  if (trace->system.recording_version == 0
      && self->spelled_bytes > tdm_spelled_limit (self->file->container.weight))
    return tdm_fail (self->load->error, TDM_ERROR_LIMIT,
                     _ ("Its call log repeats far more text than any of its size"));
  if (self->journal_is_unsound)
    damage.kind = TDM_DAMAGE_JOURNAL;
  if (damage.kind != TDM_DAMAGE_NONE)
    g_array_append_val (trace->damage, damage);

  link_calls (&self->builder, journal);
  return (link_objects (self, journal) && link_uses (&trace->uses, journal, damage.kind != TDM_DAMAGE_NONE))
         || tdm_fail_no_memory (self->load->error);
}
