/* SPDX-License-Identifier: MIT */

#include "uses/tdm-plans.h"

#include <stdlib.h>

typedef uint64_t Entry[TDM_N_PLAN_FIELDS];

/* Every texture is given up once, before it is filled. A target is one that is given up again. */
void
tdm_followed_discard (TdmFollowed *self, TdmTracker *tracker, uint64_t position)
{
  if (!self->target.is_possible)
    return;
  if (self->target.was_discarded && self->target.discard_round == tracker->round)
    {
      self->target.discard_position = TDM_MIN (self->target.discard_position, position);
      return;
    }
  if (!self->target.is_listed)
    tdm_followed_note_keeping (self, tracker);
  if (self->target.was_discarded && !self->target.is_listed)
    {
      LIST_INSERT_HEAD (&tracker->targets, self, target.link);
      self->target.is_listed = true;
    }
  self->target.was_discarded = true;
  self->target.discard_round = tracker->round;
  self->target.discard_position = position;
}

/* Returns false if the target was not used in this round. One that keeps its contents is no longer watched.
 */
static bool
describe (TdmFollowed *self, const TdmTracker *tracker, Entry entry)
{
  TdmRoundUse use = tdm_followed_get_use (self);

  if (use.call == 0 || use.round != tracker->round)
    return false;

  bool is_given_up = self->target.discard_round == use.round && self->target.discard_position <= use.first
                     && use.queue != TDM_SEVERAL_QUEUES;

  entry[TDM_PLAN_OBJECT] = self->object;
  entry[TDM_PLAN_QUEUE] = is_given_up ? use.queue : 0;
  entry[TDM_PLAN_FIRST] = use.first;
  entry[TDM_PLAN_LAST] = use.last;
  if (!is_given_up)
    {
      LIST_REMOVE (self, target.link);
      self->target.is_listed = false;
    }
  return true;
}

static int
compare_numbers (const void *a, const void *b)
{
  uint64_t left = *(const uint64_t *) a;
  uint64_t right = *(const uint64_t *) b;

  if (left == right)
    return 0;
  return left < right ? -1 : 1;
}

static uint64_t
find_rank (uint64_t position, const uint64_t *positions, size_t length)
{
  return (const uint64_t *) bsearch (&position, positions, length, sizeof position, compare_numbers)
         - positions;
}

/* Only the order of the positions is kept, which is the same in rounds that differ in other work. @positions
 * has room for two for each entry. */
static void
rank_positions (Entry *entries, size_t n_entries, uint64_t *positions)
{
  size_t n_distinct = 1;

  for (size_t i = 0; i < n_entries; i++)
    {
      positions[2 * i] = entries[i][TDM_PLAN_FIRST];
      positions[2 * i + 1] = entries[i][TDM_PLAN_LAST];
    }
  qsort (positions, 2 * n_entries, sizeof *positions, compare_numbers);
  for (size_t i = 1; i < 2 * n_entries; i++)
    if (positions[i] != positions[n_distinct - 1])
      positions[n_distinct++] = positions[i];
  for (size_t i = 0; i < n_entries; i++)
    {
      entries[i][TDM_PLAN_FIRST] = find_rank (entries[i][TDM_PLAN_FIRST], positions, n_distinct);
      entries[i][TDM_PLAN_LAST] = find_rank (entries[i][TDM_PLAN_LAST], positions, n_distinct);
    }
}

static void
write_entries (TdmTracker *tracker, Entry *entries, size_t n_entries)
{
  TdmJournalWriter *journal = tdm_recorder_get_journal ();
  size_t size = n_entries * sizeof (Entry);

  qsort (entries, n_entries, sizeof (Entry), compare_numbers);

  uint32_t plan = tdm_dictionary_get (&tracker->plans, entries, size);

  if (plan == 0)
    {
      plan = tdm_journal_put (journal, TDM_RECORD_PLAN, *entries, n_entries * TDM_N_PLAN_FIELDS);
      tdm_dictionary_add (&tracker->plans, entries, size, plan);
    }
  tdm_journal_put (journal, TDM_RECORD_ROUND, TDM_FIELDS (plan));
}

void
tdm_plan_write (TdmTracker *tracker)
{
  size_t n_targets = 0;
  size_t n_entries = 0;

  for (const TdmFollowed *image = LIST_FIRST (&tracker->targets); image != NULL;
       image = LIST_NEXT (image, target.link))
    n_targets++;
  if (n_targets == 0)
    return;

  Entry *entries = calloc (n_targets, sizeof *entries);
  uint64_t *positions = calloc (2 * n_targets, sizeof *positions);

  if (entries == NULL || positions == NULL)
    tdm_recorder_note_no_memory ();
  else
    for (TdmFollowed *image = LIST_FIRST (&tracker->targets), *next; image != NULL; image = next)
      {
        next = LIST_NEXT (image, target.link);
        if (describe (image, tracker, entries[n_entries]))
          n_entries++;
      }
  if (n_entries > 0)
    {
      rank_positions (entries, n_entries, positions);
      write_entries (tracker, entries, n_entries);
    }
  free (entries);
  free (positions);
}
