/* SPDX-License-Identifier: MIT */

#include "tdm-alignment.h"

#include "tdm-diff.h"
#include "tdm-sort.h"

/* How far a call looks among the unmatched ones for another of its name. */
#define PAIRING_REACH 64
#define MAX_PAIRED_THREADS 256

/* What an object counts as in a call's key. */
typedef enum
{
  ORIGIN_WHOLE, /* tells like objects apart, but a changed one changes the key of each call that uses it */
  ORIGIN_NAME,
} Origin;

/* One trace's calls as keys, which are equal for calls that probably belong together. */
typedef struct
{
  const TdmJournal *journal;
  Origin origin;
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

static bool
is_text (TdmArgumentKind kind)
{
  return kind == TDM_ARGUMENT_WORDS || kind == TDM_ARGUMENT_TEXT;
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
      key = mix (key, is_text (argument->kind) ? hash_text (self, argument->value) : argument->value);
    else if (argument->value != TDM_NONE)
      key = mix (key, origins[argument->value]);
  self->keys[call] = key;

  for (const TdmArgument *argument = arguments; argument < arguments + length; argument++)
    {
      uint32_t object = argument->kind == TDM_ARGUMENT_OBJECT ? argument->value : TDM_NONE;

      if (object != TDM_NONE && origins[object] == 0)
        {
          origins[object] = (self->origin == ORIGIN_WHOLE ? key : hash_text (self, record->name)) | 1;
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
side_new (const TdmJournal *journal, Origin origin, bool by_thread)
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

static uint32_t *
new_without_partners (size_t length)
{
  return memset (g_new (uint32_t, length + 1), 0xff, (length + 1) * sizeof (uint32_t));
}

/* Threads interleave differently in every run, so as many on both sides are aligned one by one. */
static uint32_t *
match_calls (const TdmJournal *base, const TdmJournal *diff, Origin origin, GCancellable *cancellable)
{
  bool by_thread = MAX (base->threads.length, diff->threads.length) <= MAX_PAIRED_THREADS;
  uint32_t *partners = new_without_partners (base->calls.length);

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

/* In the base's order. A call that only the diff has follows the one before it there. */
static void
list_pairs (TdmAlignment *self, const uint32_t *partners)
{
  size_t n_base = self->traces[0]->journal.calls.length;
  size_t n_diff = self->traces[1]->journal.calls.length;
  g_autofree bool *paired = g_new0 (bool, n_diff + 1);

  for (size_t call = 0; call < n_base; call++)
    if (partners[call] != TDM_NONE)
      paired[partners[call]] = true;
  for (uint32_t call = 0, extra = 0; call <= n_base; call++)
    {
      for (; extra < n_diff && !paired[extra]; extra++)
        g_array_append_vals (self->pairs, &(TdmCallPair){ { TDM_NONE, extra }, TDM_CALL_ONLY_IN_DIFF }, 1);
      if (call == n_base)
        break;
      g_array_append_vals (
          self->pairs,
          &(TdmCallPair){ { call, partners[call] },
                          partners[call] != TDM_NONE ? TDM_CALL_SAME : TDM_CALL_ONLY_IN_BASE },
          1);
      extra = partners[call] != TDM_NONE ? partners[call] + 1 : extra;
    }
}

typedef struct
{
  const TdmJournal *journal;
  const TdmCall *call;
  TdmArgument arguments[TDM_MAX_ARGUMENTS];
  size_t length;
} Half;

static void
read_halves (const TdmAlignment *self, const TdmCallPair *pair, Half halves[2])
{
  for (size_t side = 0; side < 2; side++)
    {
      halves[side].journal = &self->traces[side]->journal;
      halves[side].call = &halves[side].journal->calls.items[pair->calls[side]];
      halves[side].length =
          tdm_journal_get_arguments (halves[side].journal, halves[side].call, halves[side].arguments);
    }
}

static bool
texts_equal (const Half halves[2], uint32_t base, uint32_t diff)
{
  return g_strcmp0 (tdm_journal_get_text (halves[0].journal, base),
                    tdm_journal_get_text (halves[1].journal, diff))
         == 0;
}

/* Two objects are partners if a pair of calls has them in one place before either has another. */
static void
pair_objects (TdmAlignment *self, const TdmCallPair *pair)
{
  Half halves[2];

  read_halves (self, pair, halves);
  for (size_t i = 0; i < MIN (halves[0].length, halves[1].length); i++)
    {
      const TdmArgument *base = &halves[0].arguments[i];
      const TdmArgument *diff = &halves[1].arguments[i];

      if (base->kind != TDM_ARGUMENT_OBJECT || diff->kind != TDM_ARGUMENT_OBJECT || base->value == TDM_NONE
          || diff->value == TDM_NONE || self->partners[0][base->value] != TDM_NONE
          || self->partners[1][diff->value] != TDM_NONE)
        continue;
      self->partners[0][base->value] = diff->value;
      self->partners[1][diff->value] = base->value;
    }
}

static bool
values_equal (const TdmAlignment *self, const Half halves[2], const TdmArgument *base,
              const TdmArgument *diff)
{
  if (base->kind != diff->kind)
    return false;
  if (is_text (base->kind))
    return texts_equal (halves, base->value, diff->value);
  if (base->kind == TDM_ARGUMENT_OBJECT && base->value != TDM_NONE && diff->value != TDM_NONE)
    return self->partners[0][base->value] == diff->value;
  return base->value == diff->value;
}

static void
append_change (const Half *half, uint32_t name, GString *out)
{
  g_string_append_printf (out, "%s%s", out->len > 0 ? ", " : "",
                          name != TDM_NONE ? tdm_journal_get_text (half->journal, name) : "result");
}

void
tdm_alignment_append_changes (const TdmAlignment *self, const TdmCallPair *pair, GString *out)
{
  bool taken[TDM_MAX_ARGUMENTS] = { false };
  Half halves[2];

  read_halves (self, pair, halves);
  for (const TdmArgument *base = halves[0].arguments; base < halves[0].arguments + halves[0].length; base++)
    {
      size_t i = 0;

      while (i < halves[1].length
             && (taken[i] || !texts_equal (halves, base->name, halves[1].arguments[i].name)))
        i++;
      if (i < halves[1].length)
        taken[i] = true;
      if (i == halves[1].length || !values_equal (self, halves, base, &halves[1].arguments[i]))
        append_change (&halves[0], base->name, out);
    }
  for (size_t i = 0; i < halves[1].length; i++)
    if (!taken[i])
      append_change (&halves[1], halves[1].arguments[i].name, out);
  if (!texts_equal (halves, halves[0].call->result, halves[1].call->result))
    append_change (&halves[0], TDM_NONE, out);
}

static TdmAlignment *
align (const TdmTrace *base, const TdmTrace *diff, Origin origin, GCancellable *cancellable)
{
  TdmAlignment *self = g_atomic_rc_box_new (TdmAlignment);
  g_autofree uint32_t *partners = match_calls (&base->journal, &diff->journal, origin, cancellable);
  g_autoptr (GString) changes = g_string_new (NULL);

  *self = (TdmAlignment){ { tdm_trace_ref (base), tdm_trace_ref (diff) },
                          g_array_new (FALSE, FALSE, sizeof (TdmCallPair)),
                          g_array_new (FALSE, FALSE, sizeof (uint32_t)),
                          { new_without_partners (base->journal.objects.length),
                            new_without_partners (diff->journal.objects.length) } };
  list_pairs (self, partners);
  for (uint32_t place = 0; place < self->pairs->len && !g_cancellable_is_cancelled (cancellable); place++)
    {
      TdmCallPair *pair = &g_array_index (self->pairs, TdmCallPair, place);

      if (pair->difference == TDM_CALL_SAME)
        {
          pair_objects (self, pair);
          tdm_alignment_append_changes (self, pair, g_string_truncate (changes, 0));
          pair->difference = changes->len > 0 ? TDM_CALL_CHANGED : TDM_CALL_SAME;
        }
      if (pair->difference != TDM_CALL_SAME)
        g_array_append_val (self->differences, place);
    }
  return self;
}

TdmAlignment *
tdm_alignment_new (const TdmTrace *base, const TdmTrace *diff, GCancellable *cancellable)
{
  g_autoptr (TdmAlignment) whole = align (base, diff, ORIGIN_WHOLE, cancellable);
  g_autoptr (TdmAlignment) loose =
      whole->differences->len > 1 ? align (base, diff, ORIGIN_NAME, cancellable) : NULL;

  return loose != NULL && loose->differences->len < whole->differences->len ? g_steal_pointer (&loose)
                                                                            : g_steal_pointer (&whole);
}

TdmAlignment *
tdm_alignment_ref (const TdmAlignment *self)
{
  return g_atomic_rc_box_acquire ((TdmAlignment *) self);
}

static void
alignment_clear (void *data)
{
  TdmAlignment *self = data;

  for (size_t side = 0; side < G_N_ELEMENTS (self->traces); side++)
    {
      tdm_trace_unref (self->traces[side]);
      g_free (self->partners[side]);
    }
  g_array_unref (self->pairs);
  g_array_unref (self->differences);
}

void
tdm_alignment_unref (TdmAlignment *self)
{
  g_atomic_rc_box_release_full (self, alignment_clear);
}

uint32_t
tdm_alignment_step (const TdmAlignment *self, uint32_t place, int direction)
{
  for (place += direction; place < self->pairs->len; place += direction)
    if (tdm_alignment_get (self, place)->difference != TDM_CALL_SAME)
      return place;
  return TDM_NONE;
}
