/* SPDX-License-Identifier: MIT */

/* Makes of a recording's lost device what a crash dump has: a fault, and the markers in flight. */

#include "journal/tdm-journal-loss.h"

#include "tdm-journal-format.h"

#define ADDRESS_MASK ((UINT64_C (1) << 48) - 1)
/* A program that never waits in a way that the recorder sees has all its work in doubt. */
#define MOST_SUBMISSIONS 256
#define MOST_MARKERS 65536
#define MOST_QUEUES 64

/* VkDeviceFaultAddressTypeEXT */
enum
{
  ADDRESS_NONE,
  ADDRESS_READ,
  ADDRESS_WRITTEN,
  ADDRESS_EXECUTED,
  ADDRESS_OF_ANY_INSTRUCTION,
  ADDRESS_OF_INVALID_INSTRUCTION,
  ADDRESS_OF_FAULTING_INSTRUCTION,
};

/* Its submits among the calls from @finished up to @submitted were in flight. */
typedef struct
{
  uint32_t object;
  uint64_t finished;
  uint64_t submitted;
} Queue;

static void
read_addresses (TdmCrash *crash, TdmFieldCursor *fields)
{
  for (uint64_t left = tdm_field_cursor_take_up_to (fields, TDM_MAX_FAULT_ADDRESSES); left > 0; left--)
    {
      uint64_t type = tdm_field_cursor_take (fields);
      uint64_t address = tdm_field_cursor_take (fields) & ADDRESS_MASK;
      uint64_t precision = tdm_field_cursor_take (fields);

      if (type == ADDRESS_OF_INVALID_INSTRUCTION || type == ADDRESS_OF_FAULTING_INSTRUCTION)
        crash->has_whole_fault_log = false;
      if (type < ADDRESS_READ || type > ADDRESS_EXECUTED || crash->precision != 0)
        continue;
      crash->address = address;
      crash->precision = CLAMP (precision, 1, ADDRESS_MASK + 1);
    }
}

/* Returns its number. */
static uint32_t
add_marker (TdmCrash *crash, const char *name, uint32_t command_buffer, uint32_t parent)
{
  if (crash->markers->len == MOST_MARKERS)
    return parent;

  TdmCrashMarker marker = {
    .name = g_string_chunk_insert_const (crash->texts, name != NULL ? name : ""),
    .command_buffer = command_buffer,
    .parent = parent,
    .depth = parent != TDM_NONE ? tdm_crash_get_marker (crash, parent)->depth + 1 : 0,
    .state = TDM_MARKER_IN_PROGRESS,
    .is_own = true,
  };

  g_array_append_val (crash->markers, marker);
  return crash->markers->len - 1;
}

/* Adds the labels that were open on the @queue at the @call, and returns the innermost. */
static uint32_t
add_queue_labels (TdmCrash *crash, const TdmJournal *journal, uint32_t queue, uint32_t call,
                  uint32_t command_buffer)
{
  const TdmQueueLabel *labels = journal->queue_labels.items;
  uint32_t innermost = TDM_NONE;
  uint32_t depth = 0;

  for (size_t i = 0;
       i < journal->queue_labels.length && labels[i].begin_call < call && depth < TDM_MAX_WORK_DEPTH; i++)
    if (labels[i].queue == queue && labels[i].end_call > call)
      {
        innermost =
            add_marker (crash, tdm_journal_get_text (journal, labels[i].name), command_buffer, innermost);
        depth++;
      }
  return innermost;
}

static void
add_submission (TdmCrash *crash, const TdmJournal *journal, const TdmSubmission *submission, uint32_t queue)
{
  const TdmWork *work = &journal->works.items[submission->work];
  uint32_t command_buffer =
      submission->object != TDM_NONE ? journal->objects.items[submission->object].ordinal : 0;
  uint32_t parents[TDM_MAX_WORK_DEPTH + 1] = { add_queue_labels (crash, journal, queue, submission->call,
                                                                 command_buffer) };

  for (uint32_t i = 0; i < work->n_nodes; i++)
    {
      const TdmWorkNode *node = &journal->nodes.items[work->first_node + i];
      uint32_t parent = parents[node->depth];

      if (node->kind == TDM_WORK_LABEL)
        parent = add_marker (crash, tdm_journal_get_text (journal, node->name), command_buffer, parent);
      parents[node->depth + 1] = parent;
    }
}

/* The queue on which the submission was in flight, or NULL. */
static const Queue *
find_queue (const TdmJournal *journal, const TdmSubmission *submission, const Queue *queues, size_t n_queues)
{
  for (const Queue *queue = queues; queue < queues + n_queues; queue++)
    if (submission->call >= queue->finished && submission->call < queue->submitted
        && tdm_journal_get_call_object (journal, &journal->calls.items[submission->call]) == queue->object)
      return queue;
  return NULL;
}

static void
add_work_in_flight (TdmCrash *crash, const TdmJournal *journal, const Queue *queues, size_t n_queues)
{
  const TdmSubmission *submissions = journal->submissions.items;
  size_t first = journal->submissions.length;

  for (size_t count = 0; first > 0 && count < MOST_SUBMISSIONS;)
    if (find_queue (journal, &submissions[--first], queues, n_queues) != NULL)
      count++;
  for (size_t i = first; i < journal->submissions.length; i++)
    {
      const Queue *queue = find_queue (journal, &submissions[i], queues, n_queues);

      if (queue != NULL)
        add_submission (crash, journal, &submissions[i], queue->object);
    }
}

TdmCrash *
tdm_journal_read_loss (const TdmJournal *journal, TdmFieldCursor *fields)
{
  TdmCrash *crash = tdm_crash_new ();
  uint64_t flags = tdm_field_cursor_take (fields);
  Queue queues[MOST_QUEUES];

  crash->has_whole_fault_log = (flags & TDM_LOSS_KNOWS_FAULTS) != 0;
  crash->has_true_addresses = (flags & TDM_LOSS_HAS_TRUE_ADDRESSES) != 0;
  read_addresses (crash, fields);

  size_t n_queues = tdm_field_cursor_take_up_to (fields, MOST_QUEUES);

  for (size_t i = 0; i < n_queues; i++)
    {
      queues[i].object = tdm_field_cursor_take_reference (fields, journal->objects.length);
      queues[i].finished = tdm_field_cursor_take (fields);
      queues[i].submitted = tdm_field_cursor_take (fields);
    }
  if (fields->bad)
    g_clear_pointer (&crash, tdm_crash_free);
  else
    add_work_in_flight (crash, journal, queues, n_queues);
  return crash;
}
