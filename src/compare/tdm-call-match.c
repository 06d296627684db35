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
  GPtrArray *threads; /* the calls (uint32_t) of each, or all as one if they are not aligned by thread */
} Side;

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
  uint64_t key = tdm_key_join (hash_text (self, record->name), hash_text (self, record->result));

  for (const TdmArgument *argument = arguments; argument < arguments + length; argument++)
    if (argument->kind != TDM_ARGUMENT_OBJECT)
      key = tdm_key_join (key, tdm_argument_is_text (argument->kind) ? hash_text (self, argument->value)
                                                                     : argument->value);
    else if (argument->value != TDM_NONE)
      key = tdm_key_join (key, origins[argument->value]);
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
              tdm_key_join (self->keys[unused_since[object] - 1], hash_text (self, record->name));
          unused_since[object] = 0;
        }
    }
}

static Side
side_new (const TdmJournal *journal, TdmOrigin origin, bool by_thread)
{
  Side self = { .journal = journal,
                .origin = origin,
                .texts = g_new0 (uint64_t, journal->strings.offsets.length + 1),
                .keys = g_new0 (uint64_t, journal->calls.length + 1),
                .threads = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref) };
  g_autofree uint64_t *origins = g_new0 (uint64_t, journal->objects.length + 1);
  g_autofree uint32_t *unused_since = g_new0 (uint32_t, journal->objects.length + 1);

  for (uint32_t text = 0; text < journal->strings.offsets.length; text++)
    self.texts[text] =
        tdm_hash_bytes (tdm_journal_get_text (journal, text), tdm_strings_get_size (&journal->strings, text));
  for (size_t thread = 0; thread < (by_thread ? journal->threads.length : 1); thread++)
    g_ptr_array_add (self.threads, g_array_new (FALSE, FALSE, sizeof (uint32_t)));
  for (uint32_t call = 0; call < journal->calls.length; call++)
    {
      hash_call (&self, call, origins, unused_since);
      g_array_append_val (self.threads->pdata[by_thread ? journal->calls.items[call].thread : 0], call);
    }
  for (guint thread = self.threads->len; thread-- > 0 && by_thread;)
    if (((GArray *) self.threads->pdata[thread])->len == 0)
      g_ptr_array_remove_index (self.threads, thread);
  return self;
}

static void
side_clear (Side *self)
{
  g_free (self->texts);
  g_free (self->keys);
  g_ptr_array_unref (self->threads);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Side, side_clear)

static uint32_t
call_at (const GArray *thread, uint32_t place)
{
  return g_array_index (thread, uint32_t, place);
}

static uint64_t
hash_thread (const Side *self, guint thread)
{
  const GArray *calls = self->threads->pdata[thread];
  uint64_t hash = 0;

  for (guint i = 0; i < calls->len; i++)
    hash = tdm_key_join (hash, self->keys[call_at (calls, i)]);
  return hash;
}

/* Threads are numbered as they first call, which is a race. Those that did the very same are paired first,
 * by moving the diff's to the base's places. */
static void
pair_threads (const Side *base, Side *diff)
{
  guint length = diff->threads->len;
  g_autofree uint64_t *hashes = g_new (uint64_t, length + 1);
  g_autofree bool *is_paired = g_new0 (bool, length + 1);

  for (guint thread = 0; thread < length; thread++)
    hashes[thread] = hash_thread (diff, thread);
  for (guint thread = 0; thread < length; thread++)
    {
      uint64_t wanted = hash_thread (base, thread);
      guint found = 0;

      while (found < length && (is_paired[found] || hashes[found] != wanted))
        found++;
      if (found == length)
        continue;

      void *calls = diff->threads->pdata[found];

      diff->threads->pdata[found] = diff->threads->pdata[thread];
      diff->threads->pdata[thread] = calls;
      hashes[found] = hashes[thread];
      is_paired[thread] = true;
    }
}

static uint64_t *
list_keys (const Side *side, const GArray *thread)
{
  uint64_t *keys = g_new (uint64_t, thread->len + 1);

  for (guint i = 0; i < thread->len; i++)
    keys[i] = side->keys[call_at (thread, i)];
  return keys;
}

static uint64_t
get_name (const Side *side, const GArray *thread, uint32_t place)
{
  return hash_text (side, side->journal->calls.items[call_at (thread, place)].name);
}

/* Between two matches, pairs calls of the same name: their values differ, or only their keys do. */
static void
pair_by_name (const Side sides[2], const GArray *threads[2], uint32_t *matches)
{
  for (uint32_t left = 0, right = 0, next_match = 0; left < threads[0]->len; left++)
    {
      for (next_match = MAX (next_match, left);
           next_match < threads[0]->len && matches[next_match] == TDM_NONE;)
        next_match++;

      uint32_t end =
          MIN (next_match < threads[0]->len ? matches[next_match] : threads[1]->len, right + PAIRING_REACH);

      for (uint32_t other = right; other < end && matches[left] == TDM_NONE; other++)
        if (get_name (&sides[0], threads[0], left) == get_name (&sides[1], threads[1], other))
          matches[left] = other;
      right = matches[left] != TDM_NONE ? matches[left] + 1 : right;
    }
}

/* Sets each of the base's calls to its partner. */
static void
match_thread (const Side sides[2], guint thread, uint32_t *partners, GCancellable *cancellable)
{
  const GArray *threads[] = { sides[0].threads->pdata[thread], sides[1].threads->pdata[thread] };
  g_autofree uint64_t *left = list_keys (&sides[0], threads[0]);
  g_autofree uint64_t *right = list_keys (&sides[1], threads[1]);
  g_autofree uint32_t *matches = tdm_diff_match (left, threads[0]->len, right, threads[1]->len, cancellable);

  pair_by_name (sides, threads, matches);
  for (guint i = 0; i < threads[0]->len; i++)
    partners[call_at (threads[0], i)] = matches[i] != TDM_NONE ? call_at (threads[1], matches[i]) : TDM_NONE;
}

uint32_t *
tdm_partners_new (size_t length)
{
  return memset (g_new (uint32_t, length + 1), 0xff, (length + 1) * sizeof (uint32_t));
}

/* False if the two sides have not as many threads. */
static bool
match_threads (const TdmJournal *base, const TdmJournal *diff, TdmOrigin origin, bool by_thread,
               uint32_t *partners, GCancellable *cancellable)
{
  g_auto (Side) left = side_new (base, origin, by_thread);
  g_auto (Side) right = side_new (diff, origin, by_thread);

  if (left.threads->len != right.threads->len)
    return false;
  pair_threads (&left, &right);
  for (guint thread = 0; thread < left.threads->len; thread++)
    match_thread ((const Side[]){ left, right }, thread, partners, cancellable);
  return true;
}

/* Threads interleave differently in every run, so as many on both sides are aligned one by one. */
uint32_t *
tdm_match_calls (const TdmJournal *base, const TdmJournal *diff, TdmOrigin origin, GCancellable *cancellable)
{
  bool has_few_threads = MAX (base->threads.length, diff->threads.length) <= MAX_PAIRED_THREADS;
  uint32_t *partners = tdm_partners_new (base->calls.length);

  if (!has_few_threads || !match_threads (base, diff, origin, true, partners, cancellable))
    match_threads (base, diff, origin, false, partners, cancellable);
  return partners;
}
