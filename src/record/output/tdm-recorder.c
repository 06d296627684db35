/* SPDX-License-Identifier: MIT */

#include "output/tdm-recorder.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "journal/tdm-unwind.h"
#include "output/tdm-sampler.h"
#include "output/tdm-spool.h"
#include "tdm-record-protocol.h"

#define SAMPLE_NANOSECONDS (TDM_SAMPLE_MILLISECONDS * 1000000L)
#define SAMPLES_PER_FLUSH (TDM_FLUSH_MILLISECONDS / TDM_SAMPLE_MILLISECONDS)
#define EXIT_LOCK_SECONDS 2
/* Of the messages that come before the first device. */
#define MAX_EARLY_BYTES ((size_t) 1 << 20)

typedef enum
{
  PHASE_IDLE,   /* no device yet */
  PHASE_FORKED, /* a child starts a file of its own with its first call */
  PHASE_RECORDING,
  PHASE_STOPPED,
} Phase;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t filling_up = PTHREAD_COND_INITIALIZER;
static _Atomic uint32_t n_calls;

/* Under the lock. The two writers hold only what the current call wrote. */
static Phase phase;
static TdmGpu named_gpu;
static void (*on_fork) (void);
static char output[PATH_MAX];
static char launcher[NAME_MAX];
static TdmTokenWriter events;
static TdmJournalWriter journal;
static uint64_t allocated_bytes;
static uint64_t named_gpu_bytes;
static uint64_t named_gpu_peak;
static uint64_t n_objects;
static bool flush_is_due;
static bool flush_is_urgent;
static bool is_exiting;

static void
flush_now (void)
{
  if (!tdm_spool_flush ())
    phase = PHASE_STOPPED;
}

/* When the disk cannot keep up, the program waits for it. Only what no ring can hold goes in parts. */
static inline void
put (TdmRing ring, const uint8_t *bytes, size_t length)
{
  TdmBacklog *backlog = tdm_spool_get_backlog ();

  while (length > 0)
    {
      size_t part = length < backlog->capacity ? length : backlog->capacity;
      size_t room = tdm_backlog_get_room (backlog, ring);

      if (room < part)
        flush_now ();
      if (phase != PHASE_RECORDING)
        return;
      if (room < backlog->capacity / 2 && !flush_is_due)
        {
          flush_is_due = true;
          pthread_cond_signal (&filling_up);
        }
      tdm_backlog_put (backlog, ring, bytes, part);
      bytes += part;
      length -= part;
    }
}

static inline void
hand_over (void)
{
  if (events.failed || journal.failed)
    {
      tdm_spool_give_up (ENOMEM);
      phase = PHASE_STOPPED;
    }
  put (TDM_RING_EVENTS, events.bytes, events.length);
  put (TDM_RING_JOURNAL, journal.out.bytes, journal.out.length);
  events.length = journal.out.length = 0;
  if ((flush_is_urgent || is_exiting) && !tdm_spool_is_attended ())
    flush_now ();
  flush_is_urgent = false;
}

/* With the lock held. The stream's clock moves with the samples, so that the trace of a killed program lasts
 * as long as they do. */
static void
write_sample (const TdmProcessMemory *memory)
{
  if (phase != PHASE_RECORDING)
    return;

  tdm_write_time (&events, tdm_record_get_ticks ());
  tdm_spool_get_backlog ()->memory->n_objects = n_objects;
  if (memory != NULL)
    tdm_sampler_write (&journal, events.units, memory);
  hand_over ();
}

void
tdm_recorder_take_sample (void)
{
  TdmProcessMemory memory;
  bool known = tdm_process_memory_read (&memory);

  pthread_mutex_lock (&lock);
  write_sample (known ? &memory : NULL);
  pthread_mutex_unlock (&lock);
}

/* Waits until the next sample. Returns whether a flush is needed before that. */
static bool
wait_for_sample (bool *goes_on)
{
  struct timespec due;

  clock_gettime (CLOCK_MONOTONIC, &due);
  due.tv_sec += (due.tv_nsec + SAMPLE_NANOSECONDS) / 1000000000;
  due.tv_nsec = (due.tv_nsec + SAMPLE_NANOSECONDS) % 1000000000;

  pthread_mutex_lock (&lock);
  flush_is_due = false;
  while (!flush_is_due && pthread_cond_clockwait (&filling_up, &lock, CLOCK_MONOTONIC, &due) == 0)
    continue;

  bool is_early = flush_is_due;

  *goes_on = phase == PHASE_RECORDING && !is_exiting;
  pthread_mutex_unlock (&lock);
  return is_early;
}

static void *
sample_and_flush (void *data)
{
  bool goes_on = true;

  for (unsigned turn = 1;; turn++)
    {
      bool is_early = wait_for_sample (&goes_on);

      if (!goes_on)
        return NULL;
      tdm_recorder_take_sample ();
      if ((is_early || turn % SAMPLES_PER_FLUSH == 0) && !tdm_spool_flush ())
        break;
    }

  pthread_mutex_lock (&lock);
  phase = PHASE_STOPPED;
  pthread_mutex_unlock (&lock);
  return NULL;
}

/* With the lock held. Returns once the file is there, so that even an instant crash leaves one. */
static void
begin (void)
{
  uint64_t start = tdm_record_get_ticks ();
  TdmProcessMemory memory;
  pthread_t thread;
  sigset_t all;
  sigset_t before;

  tdm_token_writer_init (&events, TDM_VERSION_1_8, getpid (), start, TDM_RECORD_RATE);
  /* The spool starts the streams itself. */
  events.length = 0;
  allocated_bytes = 0;
  named_gpu_bytes = 0;
  named_gpu_peak = 0;
  phase = tdm_spool_open (output, launcher, &named_gpu, start) ? PHASE_RECORDING : PHASE_STOPPED;
  if (phase == PHASE_STOPPED)
    return;
  write_sample (tdm_process_memory_read (&memory) ? &memory : NULL);

  /* The program's signals are not for our thread. Without one, calls still flush when a ring is full. */
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  if (pthread_create (&thread, NULL, sample_and_flush, NULL) == 0)
    pthread_detach (thread);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

static void
lock_for_fork (void)
{
  pthread_mutex_lock (&lock);
  tdm_spool_lock ();
}

static void
unlock_in_parent (void)
{
  tdm_spool_unlock ();
  pthread_mutex_unlock (&lock);
}

/* The objects and the file are the parent's. */
static void
reset_in_child (void)
{
  pthread_cond_init (&filling_up, NULL);
  is_exiting = false;
  tdm_spool_reset_in_child ();
  phase = PHASE_FORKED;
  pthread_mutex_unlock (&lock);
}

bool
tdm_recorder_is_wanted (void)
{
  return secure_getenv (TDM_ENV_OUTPUT) != NULL;
}

void
tdm_recorder_start (const TdmGpu *gpu, void (*forget_parent) (void))
{
  const char *path = secure_getenv (TDM_ENV_OUTPUT);
  const char *socket_name = secure_getenv (TDM_ENV_LAUNCHER);
  const char *stacks = secure_getenv (TDM_ENV_STACKS);
  static atomic_flag watches_forks = ATOMIC_FLAG_INIT;

  if (path == NULL)
    return;
  /* Unwinding through Wine's dispatcher can crash, and would stop short of the program's own frames. */
  if (stacks != NULL && strcmp (stacks, "1") == 0 && !tdm_process_is_wine ())
    tdm_unwind_enable ();
  if (!atomic_flag_test_and_set (&watches_forks))
    pthread_atfork (lock_for_fork, unlock_in_parent, reset_in_child);
  tdm_kernel_memory_find_descriptors ();

  pthread_mutex_lock (&lock);
  if (phase == PHASE_IDLE)
    {
      /* The program may change its folder later. */
      char *folder = path[0] != '/' ? get_current_dir_name () : NULL;

      named_gpu = *gpu;
      on_fork = forget_parent;
      if (folder != NULL)
        snprintf (output, sizeof output, "%s/%s", folder, path);
      else
        snprintf (output, sizeof output, "%s", path);
      snprintf (launcher, sizeof launcher, "%s", socket_name != NULL ? socket_name : "");
      free (folder);
      begin ();
    }

  pthread_mutex_unlock (&lock);
}

/* Takes the lock if the phase is at least @earliest and recording has not stopped. */
static inline bool
lock_from (Phase earliest)
{
  pthread_mutex_lock (&lock);
  if (phase == PHASE_FORKED)
    {
      tdm_token_writer_clear (&events);
      tdm_journal_writer_clear (&journal);
      on_fork ();
      begin ();
    }
  if (phase >= earliest && phase != PHASE_STOPPED
      && (phase != PHASE_IDLE || journal.out.length < MAX_EARLY_BYTES))
    return true;
  pthread_mutex_unlock (&lock);
  return false;
}

bool
tdm_recorder_lock (void)
{
  return lock_from (PHASE_RECORDING);
}

TdmTokenWriter *
tdm_recorder_enter (void)
{
  uint64_t now = tdm_record_get_ticks ();

  if (!tdm_recorder_lock ())
    return NULL;
  tdm_write_time (&events, now);
  return &events;
}

bool
tdm_recorder_enter_early (uint64_t *units)
{
  if (!lock_from (PHASE_IDLE))
    return false;
  if (phase == PHASE_RECORDING)
    tdm_write_time (&events, tdm_record_get_ticks ());
  *units = events.units;
  return true;
}

TdmJournalWriter *
tdm_recorder_get_journal (void)
{
  return &journal;
}

void
tdm_recorder_note_no_memory (void)
{
  events.failed = true;
}

void
tdm_recorder_note_allocated (const TdmGpu *gpu, int64_t change)
{
  TdmBacklogMemory *shared = tdm_spool_get_backlog ()->memory;

  allocated_bytes += change;
  tdm_sampler_note_allocated (allocated_bytes);
  atomic_store_explicit (&shared->bytes_now, allocated_bytes, memory_order_relaxed);
  if (allocated_bytes > shared->peak_bytes)
    shared->peak_bytes = allocated_bytes;
  if (tdm_recorder_is_of_gpu (gpu))
    named_gpu_bytes += change;
  else if (change > 0 && allocated_bytes - named_gpu_bytes > named_gpu_peak)
    {
      named_gpu_bytes = allocated_bytes - named_gpu_bytes;
      named_gpu = *gpu;
      tdm_spool_set_gpu (gpu);
    }
  if (named_gpu_bytes > named_gpu_peak)
    named_gpu_peak = named_gpu_bytes;
}

void
tdm_recorder_note_objects (uint64_t count)
{
  n_objects = count;
}

bool
tdm_recorder_is_of_gpu (const TdmGpu *gpu)
{
  return tdm_gpu_is_same_model (gpu, &named_gpu);
}

void
tdm_recorder_note_likely_end (void)
{
  flush_is_urgent = true;
}

uint32_t
tdm_recorder_count_calls (void)
{
  return atomic_load_explicit (&n_calls, memory_order_relaxed);
}

void
tdm_recorder_leave (void)
{
  atomic_store_explicit (&n_calls, journal.counts[TDM_RECORD_CALL], memory_order_relaxed);
  if (phase == PHASE_RECORDING)
    hand_over ();
  pthread_mutex_unlock (&lock);
}

/* A program may call exit() from a signal handler that interrupted one of our hooks, so this must not
 * wait for the lock for ever. */
__attribute__ ((destructor)) static void
finish (void)
{
  TdmProcessMemory memory;

  if (pthread_mutex_timedlock (&lock, &(struct timespec){ .tv_sec = time (NULL) + EXIT_LOCK_SECONDS }) != 0)
    return;

  is_exiting = true;
  if (phase == PHASE_RECORDING)
    {
      write_sample (tdm_process_memory_read (&memory) ? &memory : NULL);
      tdm_spool_finish ();
    }
  pthread_mutex_unlock (&lock);
}
