/* SPDX-License-Identifier: MIT */

/* Ties the journal's records to the trace's events and resources. */

#include "journal/tdm-stack.h"
#include "load/tdm-load.h"
#include "tdm-event.h"
#include "tdm-limits.h"
#include "tdm-sort.h"

#include <glib/gi18n.h>

/* The calls count only the events of the recorder's own stream. */
#define CALL_STREAM 0

static uint32_t *
allocate_stacks (uint32_t count)
{
  uint32_t *stacks = tdm_try_new (uint32_t, count);

  return stacks != NULL ? memset (stacks, 0xff, count * sizeof *stacks) : NULL;
}

static void
note_stack (TdmJournal *journal, const TdmEvent *event, uint32_t stack)
{
  TdmTokenType type = tdm_token_type (event->token);

  if (type == TDM_TOKEN_RESOURCE_CREATE)
    journal->resource_stacks[event->subject] = stack;
  else if (type == TDM_TOKEN_VIRTUAL_ALLOCATE)
    journal->allocation_stacks[tdm_subject_get_allocation (event->subject)] = stack;
}

static void
link_calls (const TdmLoad *load, TdmJournal *journal)
{
  g_autoptr (TdmEventReader) reader = tdm_event_reader_new (load->trace);
  uint32_t next = 0;

  for (size_t i = 0; i < journal->calls.length; i++)
    {
      TdmCall *call = &journal->calls.items[i];
      uint32_t skipped = call->first_event;
      uint32_t own = call->end_event;

      for (call->first_event = TDM_NONE; (skipped > 0 || own > 0) && next < load->trace->n_events; next++)
        {
          TdmEvent event = tdm_event_reader_get (reader, next);

          if (tdm_load_is_cancelled (load, next))
            return;
          if (event.stream->index != CALL_STREAM || (skipped > 0 && skipped-- > 0))
            continue;
          own--;
          call->first_event = MIN (call->first_event, next);
          if (call->stack != TDM_NONE)
            note_stack (journal, &event, call->stack);
        }
      call->first_event = MIN (call->first_event, next);
      call->end_event = next;
    }
}

static bool
link_objects (const TdmTrace *trace, TdmJournal *journal)
{
  g_auto (TdmIdMap) by_driver_id = { 0 };

  for (uint32_t i = 0; i < trace->n_resources && journal->objects.length > 0; i++)
    if (!tdm_id_map_set (&by_driver_id, tdm_field_get (tdm_trace_get_create_token (trace, i), TDM_CREATE_ID),
                         i, NULL))
      return false;
  for (size_t i = 0; i < journal->objects.length; i++)
    {
      uint32_t *resource = &journal->objects.items[i].resource;

      *resource = *resource != 0 ? tdm_id_map_get (&by_driver_id, *resource) : TDM_NONE;
    }
  return true;
}

static bool
name_sites (const TdmLoad *load, TdmJournal *journal)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t i = 0; i < journal->stacks.length && !tdm_load_is_cancelled (load, i); i++)
    {
      tdm_stack_entry_append (journal, tdm_stack_find_site (journal, i), TDM_STACK_WITH_LINE,
                              g_string_truncate (text, 0));
      journal->stacks.items[i].site = tdm_strings_intern (&journal->strings, text->str, text->len);
      if (journal->stacks.items[i].site == TDM_NONE)
        return false;
    }
  return true;
}

static int
compare_groups (const void *a, const void *b)
{
  const TdmMessageGroup *left = a;
  const TdmMessageGroup *right = b;

  return left->level != right->level ? TDM_COMPARE (right->level, left->level)
                                     : TDM_COMPARE (left->wording, right->wording);
}

/* Messages without an id are grouped by their text. */
static uint32_t
get_group_key (const TdmWording *wording)
{
  return wording->id != TDM_NONE ? wording->id : wording->text;
}

static bool
group_messages (TdmJournal *journal)
{
  g_auto (TdmIdMap) groups = { 0 };

  for (size_t i = 0; i < journal->messages.length; i++)
    {
      const TdmWording *wording = &journal->wordings.items[journal->messages.items[i].wording];
      uint32_t number = tdm_id_map_get (&groups, get_group_key (wording));

      if (number == TDM_NONE)
        {
          TdmMessageGroup *added = tdm_vector_push (&journal->message_groups.vector, TdmMessageGroup);

          number = groups.length;
          if (added == NULL || !tdm_id_map_set (&groups, get_group_key (wording), number, NULL))
            return false;
          *added = (TdmMessageGroup){ journal->messages.items[i].wording };
        }

      TdmMessageGroup *group = &journal->message_groups.items[number];

      group->count++;
      group->level = MAX (group->level, wording->level);
    }
  if (groups.length > 0)
    qsort (journal->message_groups.items, groups.length, sizeof (TdmMessageGroup), compare_groups);
  for (uint32_t i = 0; i < journal->message_groups.length; i++)
    if (!tdm_id_map_set (&groups,
                         get_group_key (&journal->wordings.items[journal->message_groups.items[i].wording]),
                         i, NULL))
      return false;
  for (size_t i = 0; i < journal->wordings.length; i++)
    journal->wordings.items[i].group = tdm_id_map_get (&groups, get_group_key (&journal->wordings.items[i]));
  return true;
}

bool
tdm_load_journal (TdmLoad *self)
{
  TdmTrace *trace = self->trace;
  TdmJournal *journal = &trace->journal;
  TdmDamage damage = { trace->container.journal_damage };
  bool is_sound = true;

  if (trace->container.journal_length > 0 && !tdm_load_read_journal (self, &is_sound))
    return tdm_fail_no_memory (self->error);
  /* A real program can pass one long label to a million calls. */
  if (trace->container.system.recording_version == 0
      && self->spelled_bytes > tdm_spelled_limit (trace->container.weight))
    return tdm_fail (self->error, TDM_ERROR_LIMIT,
                     _ ("Its call log repeats far more text than any of its size"));
  if (!is_sound)
    damage.kind = TDM_DAMAGE_JOURNAL;
  if (damage.kind != TDM_DAMAGE_NONE)
    g_array_append_val (trace->damage, damage);

  if (journal->stacks.length > 0
      && ((journal->allocation_stacks = allocate_stacks (trace->n_allocations)) == NULL
          || (journal->resource_stacks = allocate_stacks (trace->n_resources)) == NULL))
    return tdm_fail_no_memory (self->error);
  link_calls (self, journal);
  tdm_stacks_count_plumbing (journal);
  if (!link_objects (trace, journal) || !name_sites (self, journal) || !group_messages (journal))
    return tdm_fail_no_memory (self->error);
  tdm_strings_seal (&journal->strings);
  return true;
}
