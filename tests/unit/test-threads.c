/* SPDX-License-Identifier: MIT */

/* Everything that runs on more than one thread, at once. scripts/test-threads runs it under ThreadSanitizer.
 */

#include <pthread.h>
#include <stdatomic.h>

#include "harness.h"
#include "queries.h"
#include "random-events.h"
#include "session/tdm-job.h"
#include "tdm-event-table.h"
#include "tdm-open.h"
#include "tdm-parallel.h"
#include "tdm-residency.h"
#include "tdm-snapshot-store.h"
#include "tdm-table-select.h"
#include "tdm-timeline.h"

#define N_THREADS 3
#define FEW_EVENTS 3000
#define MANY_EVENTS 70000   /* three batches of the replay */
#define HOARD_EVENTS 280000 /* two parts of a search, and of a timeline's index */
#define N_JOBS 200

typedef void (*ThreadFunc) (size_t thread, void *data);

typedef struct
{
  pthread_t id;
  ThreadFunc func;
  size_t number;
  void *data;
} Thread;

static void *
run_thread (void *data)
{
  const Thread *thread = data;

  thread->func (thread->number, thread->data);
  return NULL;
}

static void
run_on_threads (ThreadFunc func, void *data)
{
  Thread threads[N_THREADS];

  for (size_t i = 0; i < N_THREADS; i++)
    {
      threads[i] = (Thread){ .func = func, .number = i, .data = data };
      g_assert_cmpint (pthread_create (&threads[i].id, NULL, run_thread, &threads[i]), ==, 0);
    }
  for (size_t i = 0; i < N_THREADS; i++)
    pthread_join (threads[i].id, NULL);
}

static TdmTrace *
write_and_load (uint32_t n_events)
{
  TdmContents contents = random_contents_new (TDM_CONTAINER_RDF);

  contents.compress = true;
  contents.chunk_bytes = 20000;
  write_random_trace (harness_get_path (), contents, n_events);
  return tdm_trace_open (harness_get_path (), NULL, NULL, NULL, NULL);
}

static void
count_job (size_t job, void *counts)
{
  ((int *) counts)[job]++;
}

static void
run_nested_jobs (size_t job, void *data)
{
  int counts[N_JOBS] = { 0 };

  tdm_parallel_run (job + 1, count_job, counts);
  for (size_t i = 0; i < N_JOBS; i++)
    g_assert_cmpint (counts[i], ==, i <= job);
}

static void
run_jobs (size_t thread, void *data)
{
  tdm_parallel_run (N_JOBS, run_nested_jobs, NULL);
}

static void
test_each_job_runs_once (void)
{
  run_on_threads (run_jobs, NULL);
}

static void
load_again (size_t thread, void *data)
{
  const TdmTrace *first = data;
  g_autoptr (TdmTrace) trace = tdm_trace_open (first->path, NULL, NULL, NULL, NULL);
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, first->duration / 2);
  TdmTotals expected = tdm_ledger_get_totals_at (&first->ledger, first->duration / 2);

  g_assert_cmpmem (&totals, sizeof totals, &expected, sizeof expected);
}

static void
test_loads_side_by_side (void)
{
  g_autoptr (TdmTrace) first = write_and_load (MANY_EVENTS);

  run_on_threads (load_again, first);
}

typedef struct
{
  GCancellable *cancellable;
  atomic_int steps;
  atomic_bool done;
  int cancel_after;
  bool loaded;
} Race;

/* Relaxed, so that watching the load does not order anything for the sanitizer. */
static void
count_step (double fraction, void *data)
{
  atomic_fetch_add_explicit (&((Race *) data)->steps, 1, memory_order_relaxed);
}

static void
load_or_cancel (size_t thread, void *data)
{
  Race *race = data;
  g_autoptr (GError) error = NULL;

  if (thread == 0)
    {
      g_autoptr (TdmTrace) trace =
          tdm_trace_open (harness_get_path (), count_step, race, race->cancellable, &error);

      race->loaded = trace != NULL;
      race->done = true;
      g_assert_true (race->loaded || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
      return;
    }
  while (!race->done && atomic_load_explicit (&race->steps, memory_order_relaxed) < race->cancel_after)
    g_usleep (200);
  g_cancellable_cancel (race->cancellable);
}

static void
test_cancelling_from_another_thread (void)
{
  tdm_trace_unref (write_and_load (MANY_EVENTS / 2));
  for (int step = 0;; step++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      Race race = { .cancellable = cancellable, .cancel_after = step };

      run_on_threads (load_or_cancel, &race);
      if (race.steps < step)
        {
          g_assert_true (race.loaded);
          return;
        }
    }
}

/* Each thread has a reference of its own, and whichever is last frees the state and the trace. */
static void
ask_and_let_go (size_t thread, void *data)
{
  g_autoptr (TdmState) state = data;
  TdmPlacement placement =
      tdm_state_get_placement (state, (TdmRange){ .base = 0, .size = UINT64_C (1) << 49 });

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    g_assert_cmpint (placement.heaps[heap], <=, state->totals.heaps[heap].committed);
  ask_everything (state->trace, state->trace->recorded_snapshots, thread);
}

static void
test_queries_side_by_side (void)
{
  TdmTrace *trace = write_and_load (FEW_EVENTS);
  TdmState *state = tdm_state_new (trace, trace->duration);

  tdm_trace_unref (trace);
  for (size_t i = 1; i < N_THREADS; i++)
    tdm_state_ref (state);
  run_on_threads (ask_and_let_go, state);
}

static void
test_queries_that_split (void)
{
  TdmContents contents = random_contents_new (TDM_CONTAINER_RDF);
  TdmTokenWriter stream;

  tdm_token_writer_init (&stream, TDM_VERSION_1_8, 1, 0, RANDOM_RATE);
  for (uint64_t i = 1; i <= HOARD_EVENTS; i++)
    tdm_write_allocate (&stream, i * TDM_PAGE_BYTES, TDM_PAGE_BYTES, TDM_HEAP_LOCAL);
  contents.streams = &stream;
  contents.n_streams = 1;
  g_assert_true (tdm_contents_write (&contents, harness_get_path (), NULL));
  tdm_token_writer_clear (&stream);

  g_autoptr (TdmTrace) trace = tdm_trace_open (harness_get_path (), NULL, NULL, NULL, NULL);
  g_autoptr (TdmTimeline) timeline = tdm_timeline_new (trace, TDM_MODE_HEAP, 0);
  g_autoptr (TdmTable) events =
      tdm_event_table_new (trace, tdm_events_find (trace, &TDM_ALL_EVENTS, NULL), NULL);
  g_autoptr (GArray) found =
      tdm_table_select (events, &(TdmTableQuery){ .search = "alloc", .sort_column = TDM_NONE }, NULL);

  g_assert_cmpint (tdm_timeline_get_total (timeline, 0), ==, HOARD_EVENTS * TDM_PAGE_BYTES);
  g_assert_cmpuint (found->len, ==, HOARD_EVENTS);
}

static void
add_snapshot (size_t thread, void *trace)
{
  g_autoptr (TdmSnapshotEdit) edit = tdm_snapshot_edit_new_add (trace, NULL, thread);
  g_autoptr (GArray) saved = tdm_snapshot_store_apply (trace, edit, NULL);

  g_assert_nonnull (saved);
}

static void
test_saves_side_by_side (void)
{
  g_autoptr (TdmTrace) trace = write_and_load (FEW_EVENTS);
  g_autoptr (GArray) before = tdm_snapshot_store_list (trace, NULL);

  run_on_threads (add_snapshot, trace);

  g_autoptr (GArray) after = tdm_snapshot_store_reread (trace, NULL);

  g_assert_cmpuint (after->len, ==, before->len + N_THREADS);
}

typedef struct
{
  int *n_alive;
  int question;
  int answer;
} Request;

static void
double_it (void *data, GCancellable *cancellable)
{
  ((Request *) data)->answer = 2 * ((Request *) data)->question;
}

static void
keep_answer (void *owner, void *data)
{
  *(int *) owner = ((const Request *) data)->answer;
}

static void
request_clear (void *data)
{
  --*((Request *) data)->n_alive;
}

/* The window's jobs: the newest request is answered, unless the owner lets go, and all are freed. */
static void
test_jobs (void)
{
  static const TdmJobKind kinds[] = {
    { .work = double_it, .done = keep_answer, .clear = request_clear, .interrupts = false },
    { .work = double_it, .done = keep_answer, .clear = request_clear, .interrupts = true }
  };

  for (int round = 0; round < N_JOBS; round++)
    {
      int n_requests = 1 + round % 3;
      int n_alive = n_requests;
      int answer = 0;
      bool abandoned = round % 5 == 0;
      TdmJob *job = tdm_job_new (&kinds[round % 2], &answer, NULL);

      for (int i = 1; i <= n_requests; i++)
        tdm_job_submit (job, &(Request){ .n_alive = &n_alive, .question = i }, sizeof (Request));
      if (abandoned)
        g_clear_pointer (&job, tdm_job_free);
      while (n_alive > 0)
        g_main_context_iteration (NULL, TRUE);
      g_assert_cmpint (answer, ==, abandoned ? 0 : 2 * n_requests);
      g_clear_pointer (&job, tdm_job_free);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  harness_get_path ();
  g_test_add_func ("/parallel/each-job-once", test_each_job_runs_once);
  g_test_add_func ("/load/side-by-side", test_loads_side_by_side);
  g_test_add_func ("/load/cancel", test_cancelling_from_another_thread);
  g_test_add_func ("/queries/side-by-side", test_queries_side_by_side);
  g_test_add_func ("/queries/split", test_queries_that_split);
  g_test_add_func ("/saves/side-by-side", test_saves_side_by_side);
  g_test_add_func ("/jobs", test_jobs);
  return g_test_run ();
}
