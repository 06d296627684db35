/* SPDX-License-Identifier: MIT */

#include "tdm-call-match.h"

#include "tdm-diff.h"
#include "tdm-sort.h"

/* How far a call looks among the unmatched ones for another of its name. */
#define PAIRING_REACH 64
#define MAX_PAIRED_THREADS 256

/* One trace's calls as keys, which are equal for calls that probably belong together. */
typedef struct
{
  const TdmJournal *journal;
  TdmOrigin origin;
  uint64_t *texts;
  uint64_t *keys;
  GPtrArray *lanes; /* the calls (uint32_t) that are aligned as one row: all, or each thread's */
} Side;

static uint64_t
mix (uint64_t hash, uint64_t value)
{
  return (hash ^ hash >> 31 ^ value) * UINT64_C (0x9e3779b97f4a7c15) + 1;
}

static uint64_t
hash_text (const Side *self, uint32_t text)
{
  return text != TDM_NONE ? self->texts[text] : 0;
}

/* An object counts as the key of the call that first mentions it. That call's own key also takes in the name
 * of the next one to mention it, which tells a stray object from a like one that is put to use. */
static void
hash_call (Side *self, uint32_t call, uint64_t *origins, uint32_t *unused_since)
{
  const TdmCall *record = &self->journal->calls.items[call];
  TdmArgument arguments[TDM_MAX_ARGUMENTS];
  size_t length = tdm_journal_get_arguments (self->journal, record, arguments);
  uint64_t key = mix (hash_text (self, record->name), hash_text (self, record->result));

  for (const TdmArgument *argument = arguments; argument < arguments + length; argument++)
    if (argument->kind != TDM_ARGUMENT_OBJECT)
      key = mix (key,
                 tdm_argument_is_text (argument->kind) ? hash_text (self, argument->value) : argument->value);
    else if (argument->value != TDM_NONE)
      key = mix (key, origins[argument->value]);
  self->keys[call] = key;

  for (const TdmArgument *argument = arguments; argument < arguments + length; argument++)
    {
      uint32_t object = argument->kind == TDM_ARGUMENT_OBJECT ? argument->value : TDM_NONE;

      if (object != TDM_NONE && origins[object] == 0)
        {
          origins[object] = (self->origin == TDM_ORIGIN_WHOLE ? key : hash_text (self, record->name)) | 1;
          unused_since[object] = call + 1;
        }
      else if (object != TDM_NONE && unused_since[object] != 0)
        {
          self->keys[unused_since[object] - 1] =
              mix (self->keys[unused_since[object] - 1], hash_text (self, record->name));
          unused_since[object] = 0;
        }
    }
}

static Side
side_new (const TdmJournal *journal, TdmOrigin origin, bool by_thread)
{
  Side self = { journal, origin, g_new0 (uint64_t, journal->strings.offsets.length + 1),
                g_new0 (uint64_t, journal->calls.length + 1),
                g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref) };
  g_autofree uint64_t *origins = g_new0 (uint64_t, journal->objects.length + 1);
  g_autofree uint32_t *unused_since = g_new0 (uint32_t, journal->objects.length + 1);

  for (uint32_t text = 0; text < journal->strings.offsets.length; text++)
    for (const char *at = tdm_journal_get_text (journal, text); *at != '\0'; at++)
      self.texts[text] = mix (self.texts[text], (guchar) *at);
  for (size_t lane = 0; lane < (by_thread ? journal->threads.length : 1); lane++)
    g_ptr_array_add (self.lanes, g_array_new (FALSE, FALSE, sizeof (uint32_t)));
  for (uint32_t call = 0; call < journal->calls.length; call++)
    {
      hash_call (&self, call, origins, unused_since);
      g_array_append_val (self.lanes->pdata[by_thread ? journal->calls.items[call].thread : 0], call);
    }
  for (guint lane = self.lanes->len; lane-- > 0 && by_thread;)
    if (((GArray *) self.lanes->pdata[lane])->len == 0)
      g_ptr_array_remove_index (self.lanes, lane);
  return self;
}

static void
side_clear (Side *self)
{
  g_free (self->texts);
  g_free (self->keys);
  g_ptr_array_unref (self->lanes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Side, side_clear)

static uint32_t
call_at (const GArray *lane, uint32_t place)
{
  return g_array_index (lane, uint32_t, place);
}

static uint64_t
hash_lane (const Side *self, guint lane)
{
  const GArray *calls = self->lanes->pdata[lane];
  uint64_t hash = 0;

  for (guint i = 0; i < calls->len; i++)
    hash = mix (hash, self->keys[call_at (calls, i)]);
  return hash;
}

/* Threads are numbered as they first call, which is a race. Those that did the very same are paired first,
 * by moving the diff's to the base's places. */
static void
pair_lanes (const Side *base, Side *diff)
{
  guint length = diff->lanes->len;
  g_autofree TdmPair *hashes = g_new0 (TdmPair, length + 1);

  for (guint lane = 0; lane < length; lane++)
    hashes[lane].key = hash_lane (diff, lane);
  for (guint lane = 0; lane < length; lane++)
    {
      uint64_t wanted = hash_lane (base, lane);
      guint found = 0;

      while (found < length && (hashes[found].value || hashes[found].key != wanted))
        found++;
      if (found == length)
        continue;

      void *calls = diff->lanes->pdata[found];

      diff->lanes->pdata[found] = diff->lanes->pdata[lane];
      diff->lanes->pdata[lane] = calls;
      hashes[found] = hashes[lane];
      hashes[lane].value = true;
    }
}

static uint64_t *
list_keys (const Side *side, const GArray *lane)
{
  uint64_t *keys = g_new (uint64_t, lane->len + 1);

  for (guint i = 0; i < lane->len; i++)
    keys[i] = side->keys[call_at (lane, i)];
  return keys;
}

static uint64_t
get_name (const Side *side, const GArray *lane, uint32_t place)
{
  return hash_text (side, side->journal->calls.items[call_at (lane, place)].name);
}

/* Between two matches, pairs calls of the same name: their values differ, or only their keys do. */
static void
pair_by_name (const Side sides[2], const GArray *lanes[2], uint32_t *matches)
{
  for (uint32_t left = 0, right = 0, next_match = 0; left < lanes[0]->len; left++)
    {
      for (next_match = MAX (next_match, left);
           next_match < lanes[0]->len && matches[next_match] == TDM_NONE;)
        next_match++;

      uint32_t end =
          MIN (next_match < lanes[0]->len ? matches[next_match] : lanes[1]->len, right + PAIRING_REACH);

      for (uint32_t other = right; other < end && matches[left] == TDM_NONE; other++)
        if (get_name (&sides[0], lanes[0], left) == get_name (&sides[1], lanes[1], other))
          matches[left] = other;
      right = matches[left] != TDM_NONE ? matches[left] + 1 : right;
    }
}

/* Sets each of the base's calls to its partner. */
static void
match_lane (const Side sides[2], guint lane, uint32_t *partners, GCancellable *cancellable)
{
  const GArray *lanes[] = { sides[0].lanes->pdata[lane], sides[1].lanes->pdata[lane] };
  g_autofree uint64_t *left = list_keys (&sides[0], lanes[0]);
  g_autofree uint64_t *right = list_keys (&sides[1], lanes[1]);
  g_autofree uint32_t *matches = tdm_diff_match (left, lanes[0]->len, right, lanes[1]->len, cancellable);

  pair_by_name (sides, lanes, matches);
  for (guint i = 0; i < lanes[0]->len; i++)
    partners[call_at (lanes[0], i)] = matches[i] != TDM_NONE ? call_at (lanes[1], matches[i]) : TDM_NONE;
}

uint32_t *
tdm_partners_new (size_t length)
{
  return memset (g_new (uint32_t, length + 1), 0xff, (length + 1) * sizeof (uint32_t));
}

/* Threads interleave differently in every run, so as many on both sides are aligned one by one. */
uint32_t *
tdm_match_calls (const TdmJournal *base, const TdmJournal *diff, TdmOrigin origin, GCancellable *cancellable)
{
  bool by_thread = MAX (base->threads.length, diff->threads.length) <= MAX_PAIRED_THREADS;
  uint32_t *partners = tdm_partners_new (base->calls.length);

  for (;; by_thread = false)
    {
      g_auto (Side) left = side_new (base, origin, by_thread);
      g_auto (Side) right = side_new (diff, origin, by_thread);

      if (left.lanes->len != right.lanes->len)
        continue;
      pair_lanes (&left, &right);
      for (guint lane = 0; lane < left.lanes->len; lane++)
        match_lane ((const Side[]){ left, right }, lane, partners, cancellable);
      return partners;
    }
}
