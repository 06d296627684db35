/* SPDX-License-Identifier: MIT */

#include "tdm-alignment.h"

#include "tdm-call-match.h"

static void
add_pair (TdmAlignment *self, uint32_t base, uint32_t diff, TdmCallDifference difference)
{
  TdmCallPair pair = { .calls = { base, diff }, .difference = difference };

  g_array_append_val (self->pairs, pair);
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
        add_pair (self, TDM_NONE, extra, TDM_CALL_ONLY_IN_DIFF);
      if (call == n_base)
        break;
      if (partners[call] == TDM_NONE)
        add_pair (self, call, TDM_NONE, TDM_CALL_ONLY_IN_BASE);
      else
        {
          add_pair (self, call, partners[call], TDM_CALL_SAME);
          extra = partners[call] + 1;
        }
    }
}

/* One call of a pair, with its arguments. */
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
  if (tdm_argument_is_text (base->kind))
    return texts_equal (halves, base->value, diff->value);
  if (base->kind == TDM_ARGUMENT_OBJECT && base->value != TDM_NONE && diff->value != TDM_NONE)
    return self->partners[0][base->value] == diff->value;
  return base->value == diff->value;
}

static void
append_change (const Half *half, uint32_t name, GString *out)
{
  if (out->len > 0)
    g_string_append (out, ", ");
  g_string_append (out, name != TDM_NONE ? tdm_journal_get_text (half->journal, name) : "result");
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
align (const TdmTrace *base, const TdmTrace *diff, TdmOrigin origin, GCancellable *cancellable)
{
  TdmAlignment *self = g_atomic_rc_box_new (TdmAlignment);
  g_autofree uint32_t *partners = tdm_match_calls (&base->journal, &diff->journal, origin, cancellable);
  g_autoptr (GString) changes = g_string_new (NULL);

  *self = (TdmAlignment){ .traces = { tdm_trace_ref (base), tdm_trace_ref (diff) },
                          .pairs = g_array_new (FALSE, FALSE, sizeof (TdmCallPair)),
                          .differences = g_array_new (FALSE, FALSE, sizeof (uint32_t)),
                          .partners = { tdm_partners_new (base->journal.objects.length),
                                        tdm_partners_new (diff->journal.objects.length) } };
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
  g_autoptr (TdmAlignment) whole = align (base, diff, TDM_ORIGIN_WHOLE, cancellable);
  g_autoptr (TdmAlignment) loose =
      whole->differences->len > 1 ? align (base, diff, TDM_ORIGIN_NAME, cancellable) : NULL;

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
