/* SPDX-License-Identifier: MIT */

#include "tdm-follower.h"

#include "container/tdm-rdf-file.h"
#include "read/tdm-reader.h"
#include "tdm-backlog.h"
#include "tdm-live-totals.h"
#include "tdm-rmv.h"
#include "tdm-sort.h"
#include "time/tdm-snapshots.h"

/* A run of a minute has about one slot for each pixel of the graph. */
#define SLOTS_PER_SECOND 40

/* The states of a short stretch of time that the tail keeps. */
typedef struct
{
  bool is_open;
  uint64_t end;
  TdmTailState largest;
  TdmTailState most_numerous;
} Slot;

struct _TdmFollower
{
  size_t n_entries;                  /* of the file's index, that have been read */
  uint64_t clocks[TDM_RING_JOURNAL]; /* of each stream, in units */
  uint64_t end;
  bool is_lost; /* after a chunk that it could not read */

  TdmLiveTotals *totals;
  int64_t n_objects;
  uint64_t total_bytes; /* as the builder counts them, against overflows */
  uint64_t now;         /* the time of the last event */
  Slot slot;
  GArray *states;
  GArray *snapshots;
};

TdmFollower *
tdm_follower_new (void)
{
  TdmFollower *self = g_atomic_rc_box_new0 (TdmFollower);

  self->totals = tdm_live_totals_new ();
  self->states = g_array_new (FALSE, FALSE, sizeof (TdmTailState));
  self->snapshots = tdm_snapshots_new ();
  return self;
}

TdmFollower *
tdm_follower_ref (TdmFollower *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
follower_clear (void *data)
{
  TdmFollower *self = data;

  tdm_live_totals_free (self->totals);
  g_array_unref (self->states);
  g_array_unref (self->snapshots);
}

void
tdm_follower_unref (TdmFollower *self)
{
  g_atomic_rc_box_release_full (self, follower_clear);
}

static TdmTailState
get_state (const TdmFollower *self)
{
  return (TdmTailState){ .ticks = self->now,
                         .totals = *tdm_live_totals_get (self->totals),
                         .n_objects = self->n_objects };
}

static bool
has_kept (const TdmFollower *self, uint64_t ticks)
{
  return self->states->len > 0
         && g_array_index (self->states, TdmTailState, self->states->len - 1).ticks == ticks;
}

/* It replaces one of the same time, since a chunk can end between two events of one instant. */
static void
keep_state (TdmFollower *self, const TdmTailState *state)
{
  if (has_kept (self, state->ticks))
    g_array_set_size (self->states, self->states->len - 1);
  g_array_append_vals (self->states, state, 1);
}

static void
close_slot (TdmFollower *self)
{
  Slot *slot = &self->slot;
  TdmTailState last = get_state (self);

  if (slot->is_open)
    {
      bool largest_is_first = slot->largest.ticks <= slot->most_numerous.ticks;

      keep_state (self, largest_is_first ? &slot->largest : &slot->most_numerous);
      keep_state (self, largest_is_first ? &slot->most_numerous : &slot->largest);
    }
  keep_state (self, &last);
  slot->is_open = false;
}

/* A slot ends at a snapshot, whose totals are therefore exact. */
static uint64_t
find_slot_end (const TdmFollower *self, const TdmTrace *trace)
{
  uint64_t end = self->now + trace->ticks_per_second / SLOTS_PER_SECOND;

  for (guint i = 0; i < self->snapshots->len; i++)
    if (tdm_snapshots_get (self->snapshots, i)->ticks >= self->now)
      end = MIN (end, tdm_snapshots_get (self->snapshots, i)->ticks);
  return end;
}

static void
end_instant (TdmFollower *self, const TdmTrace *trace)
{
  Slot *slot = &self->slot;
  TdmTailState state = get_state (self);

  if (!slot->is_open)
    {
      *slot = (Slot){
        .is_open = true, .end = find_slot_end (self, trace), .largest = state, .most_numerous = state
      };
      return;
    }

  TdmSums sums = tdm_totals_sum (&state.totals);
  TdmSums largest = tdm_totals_sum (&slot->largest.totals);
  TdmSums most = tdm_totals_sum (&slot->most_numerous.totals);

  if (sums.virtual > largest.virtual || (sums.virtual == largest.virtual && sums.bound > largest.bound))
    slot->largest = state;
  if (sums.own_resources + state.n_objects > most.own_resources + slot->most_numerous.n_objects)
    slot->most_numerous = state;
}

/* Comes before each event. The trace answers for the times that it has. */
static void
advance (TdmFollower *self, const TdmTrace *trace, uint64_t ticks)
{
  if (ticks <= self->now)
    return;
  if (ticks > trace->duration)
    {
      end_instant (self, trace);
      if (ticks > self->slot.end || self->now <= trace->duration || has_kept (self, self->now))
        close_slot (self);
    }
  self->now = ticks;
}

static void
apply_event (TdmFollower *self, const TdmTrace *trace, const uint8_t *token)
{
  TdmTokenType type = tdm_token_type (token);
  TdmObjectMark mark = tdm_token_get_object_mark (token);

  if (type == TDM_TOKEN_VIRTUAL_ALLOCATE)
    {
      TdmRange range = tdm_token_get_allocated_range (token);
      TdmHeap heap = tdm_token_get_heap (token, TDM_VERSION_1_8);

      self->total_bytes += range.size;
      if (self->total_bytes <= TDM_MAX_TOTAL_BYTES)
        tdm_live_totals_allocate (self->totals, range,
                                  tdm_heaps_has (&trace->heaps, heap) ? heap : TDM_HEAP_LOCAL);
    }
  else if (type == TDM_TOKEN_VIRTUAL_FREE)
    tdm_live_totals_deallocate (self->totals, tdm_field_get (token, TDM_FREE_ADDRESS));
  else if (type == TDM_TOKEN_RESOURCE_CREATE)
    {
      TdmDescription description = tdm_token_decode_description (token, false);

      tdm_live_totals_create (self->totals, tdm_field_get (token, TDM_CREATE_ID), &description);
    }
  else if (type == TDM_TOKEN_RESOURCE_BIND)
    tdm_live_totals_bind (self->totals, tdm_field_get (token, TDM_BIND_ID), tdm_token_get_range (token));
  else if (type == TDM_TOKEN_RESOURCE_DESTROY)
    tdm_live_totals_destroy (self->totals, tdm_field_get (token, TDM_DESTROY_ID));
  else if (mark == TDM_OBJECT_BEGINS)
    self->n_objects++;
  else if (mark == TDM_OBJECT_ENDS && self->n_objects > 0)
    self->n_objects--;
}

static void
note_snapshot (TdmFollower *self, const TdmTrace *trace, const uint8_t *token, uint64_t ticks)
{
  TdmUserdata userdata;

  if (tdm_token_type (token) != TDM_TOKEN_USERDATA || !tdm_userdata_decode (token, &userdata)
      || userdata.kind != TDM_USERDATA_SNAPSHOT || self->snapshots->len == TDM_MAX_READ_SNAPSHOTS)
    return;

  TdmSnapshot snapshot =
      tdm_snapshot_new_recorded (userdata.text, userdata.text_length, trace->start_ticks, ticks);

  g_array_append_val (self->snapshots, snapshot);
  self->slot.end = MIN (self->slot.end, ticks);
}

/* A recorder's chunks hold whole tokens. */
static bool
read_tokens (TdmFollower *self, const TdmTrace *trace, TdmRing ring, const uint8_t *token, const uint8_t *end)
{
  uint64_t *clock = &self->clocks[ring];

  for (size_t length; token < end; token += length)
    {
      TdmTokenType type = tdm_token_type (token);

      length = tdm_token_length (token, false);
      *clock = type == TDM_TOKEN_TIMESTAMP ? tdm_field_get (token, TDM_TIMESTAMP_UNITS)
                                           : *clock + tdm_token_delta (token);
      if (length == 0 || length > (size_t) (end - token) || *clock > TDM_MAX_UNITS)
        return false;

      uint64_t ticks = MAX (*clock * TDM_TICKS_PER_UNIT, trace->start_ticks) - trace->start_ticks;

      self->end = MAX (self->end, ticks);
      if (type == TDM_TOKEN_TIMESTAMP || type == TDM_TOKEN_TIME_DELTA)
        continue;
      note_snapshot (self, trace, token, ticks);
      if (ring != TDM_RING_EVENTS)
        continue;
      advance (self, trace, ticks);
      apply_event (self, trace, token);
    }
  return self->total_bytes <= TDM_MAX_TOTAL_BYTES;
}

/* Reads the chunk if it has tokens of that @ring. */
static bool
read_chunk (TdmFollower *self, const TdmTrace *trace, const TdmRdfFile *file, const TdmRdfEntry *entry,
            TdmRing ring)
{
  TdmRdfTokensHeader header;

  if (!tdm_rdf_entry_is (entry, TDM_RDF_TOKENS))
    return true;
  if (!tdm_rdf_file_read_header (file, entry, &header, sizeof header))
    return false;
  if (header.stream != ring)
    return true;

  TdmPiece piece = tdm_rdf_file_get_piece (file, entry);

  if (piece.damage != TDM_DAMAGE_NONE || piece.size > TDM_RING_BYTES)
    return false;

  g_autofree uint8_t *tokens = g_malloc0 (piece.size + TDM_TOKEN_PADDING);

  return tdm_piece_read (&piece, file->source, tokens) == TDM_PIECE_READ
         && read_tokens (self, trace, ring, tokens, tokens + piece.size);
}

static bool
read_ring (TdmFollower *self, const TdmTrace *trace, const TdmRdfFile *file, TdmRing ring,
           GCancellable *cancellable)
{
  for (size_t i = self->n_entries; i < file->n_entries; i++)
    if (g_cancellable_is_cancelled (cancellable) || !read_chunk (self, trace, file, &file->entries[i], ring))
      return false;
  return true;
}

TdmTail *
tdm_follower_read (TdmFollower *self, const TdmTrace *trace, GCancellable *cancellable)
{
  g_autoptr (TdmSource) source = tdm_source_open (trace->path, tdm_rmv_recognizes, NULL, NULL);
  g_auto (TdmRdfFile) file = { 0 };

  if (self->is_lost || source == NULL || !tdm_rdf_file_open (&file, source, NULL))
    return NULL;
  /* Snapshots come first, so that the events can stop at them. */
  self->is_lost = file.n_entries < self->n_entries
                  || !read_ring (self, trace, &file, TDM_RING_SNAPSHOTS, cancellable)
                  || !read_ring (self, trace, &file, TDM_RING_EVENTS, cancellable);
  if (self->is_lost)
    return NULL;
  self->n_entries = file.n_entries;
  close_slot (self);

  size_t n_outdated = tdm_tail_states_count_up_to (self->states, trace->duration);

  /* The last of them still holds where the trace ends. */
  if (n_outdated > 1)
    g_array_remove_range (self->states, 0, n_outdated - 1);
  return tdm_tail_new (self->end, self->states, self->snapshots);
}
