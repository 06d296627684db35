/* SPDX-License-Identifier: MIT */

#include "journal/tdm-journal.h"

#include "journal/tdm-field-cursor.h"

void
tdm_journal_clear (TdmJournal *self)
{
  TdmVector *vectors[] = {
    &self->threads.vector,      &self->objects.vector,        &self->calls.vector,
    &self->modules.vector,      &self->frames.vector,         &self->locations.vector,
    &self->stack_frames.vector, &self->stacks.vector,         &self->wordings.vector,
    &self->messages.vector,     &self->message_groups.vector, &self->samples.vector,
    &self->budgets.vector,      &self->nodes.vector,          &self->works.vector,
    &self->submissions.vector,  &self->queue_labels.vector,   &self->texts.vector,
  };

  for (size_t i = 0; i < G_N_ELEMENTS (vectors); i++)
    tdm_vector_clear (vectors[i]);
  g_clear_pointer (&self->resource_stacks, g_free);
  g_clear_pointer (&self->allocation_stacks, g_free);
  tdm_strings_clear (&self->strings);
}

uint32_t
tdm_journal_find_call (const TdmJournal *self, uint32_t event)
{
  size_t low = 0;

  for (size_t high = self->calls.length; low < high;)
    {
      size_t middle = low + (high - low) / 2;

      if (self->calls.items[middle].end_event <= event)
        low = middle + 1;
      else
        high = middle;
    }
  return low < self->calls.length && self->calls.items[low].first_event <= event ? low : TDM_NONE;
}

size_t
tdm_journal_get_arguments (const TdmJournal *self, const TdmCall *call,
                           TdmArgument arguments[TDM_MAX_ARGUMENTS])
{
  TdmFieldCursor fields = { self->bytes + call->arguments,
                            self->bytes + call->arguments + call->arguments_length };
  size_t length = 0;

  /* The load has checked every reference. */
  while (tdm_field_cursor_has_more (&fields))
    {
      uint32_t name = self->texts.items[tdm_field_cursor_take (&fields) - 1];
      uint64_t kind = tdm_field_cursor_take (&fields);
      uint64_t value = tdm_field_cursor_take (&fields);

      if (kind == TDM_ARGUMENT_WORDS || kind == TDM_ARGUMENT_TEXT)
        value = value != 0 ? self->texts.items[value - 1] : TDM_NONE;
      else if (kind == TDM_ARGUMENT_OBJECT)
        value = (uint32_t) (value - 1);
      arguments[length++] =
          (TdmArgument){ name, kind < TDM_N_ARGUMENT_KINDS ? kind : TDM_ARGUMENT_NUMBER, value };
    }
  return length;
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

size_t
tdm_count_timed (const void *records, size_t length, size_t record_size, uint64_t ticks)
{
  size_t low = 0;

  for (size_t high = length; low < high;)
    {
      size_t middle = low + (high - low) / 2;

      if (*(const uint64_t *) ((const char *) records + middle * record_size) <= ticks)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
