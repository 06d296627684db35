/* SPDX-License-Identifier: MIT */

/* What is followed chunk by chunk agrees with a whole reading of the same random recording. */

#include <glib/gstdio.h>

#include "tdm-follower.h"
#include "tdm-open.h"
#include "tdm-timeline.h"
#include "tdm-token-writer.h"
#include "tdm-trace-file.h"
#include "time/tdm-snapshots.h"

#define N_SEEDS 12
#define N_FLUSHES 12
#define EVENTS_PER_FLUSH 400
#define TICKS_PER_SECOND 1000000
#define N_IDS 40
#define N_BLOCKS 6
#define BLOCK (UINT64_C (16) << 12)

typedef struct
{
  GRand *random;
  char *folder;
  TdmTraceFile file;
  TdmBacklog backlog;
  TdmTokenWriter streams[TDM_RING_JOURNAL];
  uint64_t ticks;
} Recording;

static uint32_t
pick (Recording *self, uint32_t count)
{
  return g_rand_int (self->random) % count;
}

/* Ids and addresses are drawn blindly, so many events overlap, repeat or name nothing. */
static void
write_event (Recording *self)
{
  static const TdmResourceType types[] = { TDM_RESOURCE_BUFFER, TDM_RESOURCE_BUFFER, TDM_RESOURCE_IMAGE,
                                           TDM_RESOURCE_PIPELINE, TDM_RESOURCE_HEAP };
  TdmTokenWriter *events = &self->streams[TDM_RING_EVENTS];
  uint64_t block = (1 + pick (self, N_BLOCKS)) * 2 * BLOCK;
  uint32_t id = pick (self, N_IDS);
  uint32_t chance = pick (self, 100);

  self->ticks += (uint64_t) pick (self, 3) * 20 * TDM_TICKS_PER_UNIT;
  tdm_write_time (events, self->ticks);
  if (chance < 8)
    tdm_write_allocate (events, block, BLOCK, pick (self, TDM_N_SEGMENTS));
  else if (chance < 10)
    tdm_write_free (events, block);
  else if (chance < 35)
    tdm_write_create (events, id, types[pick (self, G_N_ELEMENTS (types))]);
  else if (chance < 80)
    tdm_write_bind (events, id, block + pick (self, 17) * BLOCK / 16, pick (self, 6) * BLOCK / 16);
  else if (chance < 95)
    tdm_write_destroy (events, id);
  else if (chance < 99)
    tdm_write_object_mark (events, TDM_OBJECT_BEGINS, 7, NULL);
  else
    {
      tdm_write_time (&self->streams[TDM_RING_SNAPSHOTS], self->ticks);
      tdm_write_snapshot (&self->streams[TDM_RING_SNAPSHOTS], "Mark");
    }
}

static void
grow (Recording *self)
{
  for (int i = 0; i < EVENTS_PER_FLUSH; i++)
    write_event (self);
  for (TdmRing ring = 0; ring < TDM_RING_JOURNAL; ring++)
    {
      tdm_backlog_put (&self->backlog, ring, self->streams[ring].bytes, self->streams[ring].length);
      self->streams[ring].length = 0;
    }
  g_assert_true (tdm_trace_file_flush (&self->file, &self->backlog));
}

static void
recording_init (Recording *self, uint32_t seed)
{
  const TdmRdfSegment segments[TDM_N_SEGMENTS] = { { .base = 0, .size = 1 << 30 },
                                                   { .base = 1 << 30, .size = 1 << 30 },
                                                   { .base = 0, .size = 1 << 30 } };

  *self = (Recording){ .random = g_rand_new_with_seed (seed),
                       .folder = g_dir_make_tmp (NULL, NULL),
                       .ticks = 1000 * TDM_TICKS_PER_UNIT };

  g_autofree char *path = g_build_filename (self->folder, "run.rmv", NULL);
  uint64_t id = g_random_int ();

  g_assert_true (g_close (tdm_backlog_create (&self->backlog, id), NULL));
  tdm_backlog_unlink (&self->backlog);
  g_assert_true (tdm_trace_file_create (&self->file, path, id, 0));
  g_assert_true (tdm_trace_file_replace (&self->file, TDM_RDF_SEGMENTS, segments, sizeof segments));
  for (TdmRing ring = 0; ring < TDM_RING_JOURNAL; ring++)
    tdm_token_writer_init (&self->streams[ring], TDM_VERSION_1_8, 1, self->ticks, TICKS_PER_SECOND);
  grow (self);
  self->ticks += TDM_TICKS_PER_UNIT;
}

static void
recording_clear (Recording *self)
{
  for (TdmRing ring = 0; ring < TDM_RING_JOURNAL; ring++)
    tdm_token_writer_clear (&self->streams[ring]);
  tdm_backlog_clear (&self->backlog);
  tdm_trace_file_close (&self->file);
  g_unlink (self->file.path);
  g_rmdir (self->folder);
  g_free (self->folder);
  g_rand_free (self->random);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recording, recording_clear)

/* It answers for its last instant, so the callers let no later event share that. */
static TdmTrace *
read_whole (const Recording *self)
{
  return tdm_trace_load (&(TdmLoad){ .path = self->file.path, .follows_recording = true });
}

static void
check_totals (const TdmTail *tail, const TdmTrace *old, const TdmTrace *whole, uint64_t ticks)
{
  TdmTotals followed = tdm_tail_get_totals (tail, old, ticks);
  TdmTotals expected = tdm_ledger_get_totals_at (&whole->ledger, ticks);

  g_assert_cmpmem (&followed, sizeof followed, &expected, sizeof expected);
}

static TdmTimeline *
make_timeline (const TdmTrace *trace, TdmMode mode, bool is_stacked)
{
  if (!is_stacked)
    return tdm_timeline_new (trace, mode, 0);

  TdmStackingQuery query = { .mode = mode,
                             .grouping = TDM_GROUP_BY_FAMILY,
                             .with_objects = mode == TDM_MODE_COUNT,
                             .focus = { .to = trace->duration } };
  g_autoptr (TdmStacking) stacking = tdm_stacking_new (trace, &query, NULL);

  return tdm_timeline_new_stacked (stacking, 0);
}

static void
check_graph (const TdmTail *tail, const TdmTrace *old, const TdmTrace *whole, TdmMode mode, bool is_stacked)
{
  g_autoptr (TdmTimeline) followed = make_timeline (old, mode, is_stacked);
  g_autoptr (TdmTimeline) expected = make_timeline (whole, mode, is_stacked);

  tdm_timeline_set_tail (followed, tail);
  g_assert_cmpint (tdm_timeline_get_peak (followed, 0, whole->duration).total, ==,
                   tdm_timeline_get_peak (expected, 0, whole->duration).total);
  g_assert_cmpint (tdm_timeline_get_total (followed, whole->duration), ==,
                   tdm_timeline_get_total (expected, whole->duration));
}

static void
check_tail (const TdmTail *tail, const TdmTrace *old, const TdmTrace *whole)
{
  g_autoptr (GArray) snapshots = tdm_tail_complete_snapshots (tail, old->recorded_snapshots);

  g_assert_cmpuint (tdm_tail_get_end (tail, old), ==, whole->duration);
  g_assert_cmpint (tdm_tail_get_peak (tail, old).bytes, ==, whole->ledger.peak.bytes);
  g_assert_cmpuint (tdm_tail_states_count_up_to (tail->states, old->duration), <=, 1);
  for (guint i = 0; i < tail->states->len; i++)
    check_totals (tail, old, whole, g_array_index (tail->states, TdmTailState, i).ticks);
  check_totals (tail, old, whole, whole->duration);
  g_assert_cmpuint (snapshots->len, ==, whole->recorded_snapshots->len);
  for (guint i = 0; i < snapshots->len; i++)
    {
      g_assert_true (tdm_snapshot_equal (tdm_snapshots_get (snapshots, i),
                                         tdm_snapshots_get (whole->recorded_snapshots, i)));
      check_totals (tail, old, whole, tdm_snapshots_get (snapshots, i)->ticks);
    }
  check_graph (tail, old, whole, TDM_MODE_HEAP, false);
  check_graph (tail, old, whole, TDM_MODE_SIZE, false);
  check_graph (tail, old, whole, TDM_MODE_SIZE, true);
  check_graph (tail, old, whole, TDM_MODE_COUNT, true);
}

static void
test_agrees (void)
{
  for (uint32_t seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Recording) recording;

      recording_init (&recording, seed);

      g_autoptr (TdmFollower) follower = tdm_follower_new ();
      g_autoptr (TdmTrace) old = read_whole (&recording);

      for (int flush = 0; flush < N_FLUSHES; flush++)
        {
          grow (&recording);

          g_autoptr (TdmTail) tail = tdm_follower_read (follower, old, NULL);
          g_autoptr (TdmTrace) whole = read_whole (&recording);

          check_tail (tail, old, whole);
          if (pick (&recording, 4) != 0)
            continue;
          tdm_trace_unref (old);
          old = g_steal_pointer (&whole);
          recording.ticks += TDM_TICKS_PER_UNIT;
        }
    }
}

static void
test_gives_up_at_a_bad_token (void)
{
  g_auto (Recording) recording;

  recording_init (&recording, 0);

  g_autoptr (TdmFollower) follower = tdm_follower_new ();
  g_autoptr (TdmTrace) old = read_whole (&recording);

  tdm_write_bytes (&recording.streams[TDM_RING_EVENTS], &(uint8_t){ TDM_TOKEN_RESERVED }, 1);
  for (int flush = 0; flush < 2; flush++)
    {
      grow (&recording);
      g_assert_null (tdm_follower_read (follower, old, NULL));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/follower/agrees", test_agrees);
  g_test_add_func ("/follower/gives-up-at-a-bad-token", test_gives_up_at_a_bad_token);
  return g_test_run ();
}
