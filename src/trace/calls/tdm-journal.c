/* SPDX-License-Identifier: MIT */

#include "calls/tdm-journal.h"

#include <stdlib.h>

void
tdm_journal_clear (TdmJournal *self)
{
  TdmVector *vectors[] = {
    &self->threads.vector,      &self->objects.vector,     &self->calls.vector,
    &self->wordings.vector,     &self->messages.vector,    &self->message_groups.vector,
    &self->samples.vector,      &self->budgets.vector,     &self->nodes.vector,
    &self->works.vector,        &self->submissions.vector, &self->timings.vector,
    &self->queue_labels.vector,
  };

  for (size_t i = 0; i < G_N_ELEMENTS (vectors); i++)
    tdm_vector_clear (vectors[i]);
  tdm_strings_clear (&self->strings);
}

uint32_t
tdm_journal_find_call (const TdmJournal *self, uint32_t event)
{
  size_t low = TDM_BISECT (i, self->calls.length, self->calls.items[i].end_event <= event);
  return low < self->calls.length && self->calls.items[low].first_event <= event ? low : TDM_NONE;
}

size_t
tdm_journal_get_arguments (const TdmJournal *self, const TdmCall *call,
                           TdmArgument arguments[TDM_MAX_ARGUMENTS])
{
  return self->read_arguments (self->argument_data, call, arguments);
}

bool
tdm_journal_find_number (const TdmJournal *self, uint32_t event, const char *name, uint64_t *number)
{
  uint32_t call = tdm_journal_find_call (self, event);
  TdmArgument arguments[TDM_MAX_ARGUMENTS];
  size_t length =
      call != TDM_NONE ? tdm_journal_get_arguments (self, &self->calls.items[call], arguments) : 0;

  for (size_t i = 0; i < length; i++)
    if (arguments[i].kind == TDM_ARGUMENT_NUMBER
        && g_str_equal (tdm_journal_get_text (self, arguments[i].name), name))
      {
        *number = arguments[i].value;
        return true;
      }
  return false;
}

uint32_t
tdm_journal_get_call_object (const TdmJournal *self, const TdmCall *call)
{
  TdmArgument arguments[TDM_MAX_ARGUMENTS];

  for (size_t i = 0, length = tdm_journal_get_arguments (self, call, arguments); i < length; i++)
    if (arguments[i].kind == TDM_ARGUMENT_OBJECT)
      return arguments[i].value;
  return TDM_NONE;
}

void
tdm_journal_append_object_id (const TdmJournal *self, uint32_t object, GString *out)
{
  const TdmVulkanObject *record = &self->objects.items[object];

  g_string_append_printf (out, "%s#%u", tdm_journal_get_text (self, record->kind), record->ordinal);
}

TdmCell
tdm_journal_get_object_cell (const TdmJournal *self, uint32_t object, GString *text)
{
  if (object == TDM_NONE)
    return TDM_NULL_CELL;
  tdm_journal_append_object_id (self, object, g_string_truncate (text, 0));
  return tdm_cell_text (text->str);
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
          *added = (TdmMessageGroup){ .wording = journal->messages.items[i].wording };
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
tdm_journal_seal (TdmJournal *self)
{
  tdm_strings_seal (&self->strings);
  return group_messages (self);
}

TdmWorkNode
tdm_journal_get_timed_node (const TdmJournal *self, uint32_t timing)
{
  const TdmSubmission *submission = &self->submissions.items[self->timings.items[timing].submission];
  const TdmWork *work = &self->works.items[submission->work];

  if (timing == submission->first_timing)
    return (TdmWorkNode){ .draws = work->draws,
                          .dispatches = work->dispatches,
                          .bytes = 0,
                          .name = submission->name,
                          .object = submission->object,
                          .n_inside = work->n_nodes,
                          .kind = TDM_WORK_COMMAND_BUFFER };

  TdmWorkNode node = self->nodes.items[work->first_node + timing - submission->first_timing - 1];

  node.depth++;
  return node;
}

const char *
tdm_journal_name_node (const TdmJournal *self, const TdmWorkNode *node, GString *text)
{
  const char *name = tdm_journal_get_text (self, node->name);

  if (name != NULL)
    return name;
  return node->object != TDM_NONE ? tdm_journal_get_object_cell (self, node->object, text).text : "";
}
