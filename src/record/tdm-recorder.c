/* SPDX-License-Identifier: MIT */

#include "tdm-recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tdm-call.h"
#include "tdm-record-protocol.h"
#include "tdm-sampler.h"
#include "tdm-trace-file.h"
#include "tdm-unwind.h"

#define SAMPLE_NANOSECONDS (TDM_SAMPLE_MILLISECONDS * 1000000L)
#define SAMPLES_PER_FLUSH (TDM_FLUSH_MILLISECONDS / TDM_SAMPLE_MILLISECONDS)
#define FLUSH_BYTES ((size_t) 1 << 20)
/* More than this waits only if the disk cannot keep up. */
#define MAX_PENDING_BYTES ((size_t) 64 << 20)

enum
{
  STREAM_EVENTS,
  STREAM_SNAPSHOTS, /* the launcher's, which arrive late but carry their own time */
};

typedef enum
{
  PHASE_IDLE,   /* no device yet */
  PHASE_FORKED, /* a child starts a file of its own with its first call */
  PHASE_RECORDING,
  PHASE_STOPPED,
} Phase;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

/* Under the lock. */
static Phase phase;
static TdmGpu first_gpu;
static char output[PATH_MAX];
static char control[PATH_MAX];
static TdmTokenWriter events;
static TdmJournalWriter journal;
static pthread_t writer;
static bool has_writer;
static bool has_flushed;

/* The writer's own. */
static TdmTraceFile file = { .fd = -1 };

/* With the lock held. */
static void
stop (const char *cause)
{
  if (phase == PHASE_RECORDING && cause != NULL)
    dprintf (STDERR_FILENO, "tidemark: Recording to %s has stopped: %s. The program runs on.\n", output,
             cause);
  phase = PHASE_STOPPED;
  pthread_cond_broadcast (&changed);
}

static int
open_control (const char *name, int flags)
{
  char path[PATH_MAX + 32];

  snprintf (path, sizeof path, "%s/%s", control, name);
  return control[0] != '\0' ? open (path, flags | O_CLOEXEC) : -1;
}

/* Tells the launcher of the file. If that fails, its summary only misses one. */
static void
announce_file (void)
{
  int fd = open_control (TDM_CONTROL_FILES, O_WRONLY | O_APPEND);

  if (fd < 0)
    return;
  dprintf (fd, "%s%c", file.path, '\0');
  close (fd);
}

static void
take_snapshot_requests (TdmTokenWriter *snapshots, uint64_t start, off_t *offset)
{
  int fd = open_control (TDM_CONTROL_SNAPSHOTS, O_RDONLY);
  TdmSnapshotRequest request;

  for (; fd >= 0 && pread (fd, &request, sizeof request, *offset) == sizeof request;
       *offset += sizeof request)
    if (request.ticks >= start)
      {
        request.name[sizeof request.name - 1] = '\0';
        tdm_write_time (snapshots, request.ticks);
        tdm_write_snapshot (snapshots, request.name);
      }
  if (fd >= 0)
    close (fd);
}

static size_t
count_pending_bytes (void)
{
  return events.length + journal.out.length;
}

/* The stream's clock moves with the samples, so that the trace of a killed program lasts as long as they do.
 */
static void
take_sample (void)
{
  TdmProcessMemory memory;
  bool known = tdm_process_memory_read (&memory);

  pthread_mutex_lock (&lock);
  if (known && !events.failed)
    {
      tdm_write_time (&events, tdm_record_get_ticks ());
      tdm_sampler_write (&journal, events.units, &memory);
    }
  pthread_mutex_unlock (&lock);
}

/* Waits until @due, and returns false if a flush is needed before that. */
static bool
wait_until (const struct timespec *due)
{
  bool is_due = false;

  pthread_mutex_lock (&lock);
  while (has_flushed && phase == PHASE_RECORDING && count_pending_bytes () < FLUSH_BYTES && !is_due)
    is_due = pthread_cond_clockwait (&changed, &lock, CLOCK_MONOTONIC, due) != 0;
  pthread_mutex_unlock (&lock);
  return is_due;
}

/* Takes samples until a flush is due. There is one before every flush, and so at the very end. */
static void
sample_until_flush (void)
{
  bool goes_on = true;

  for (int i = 0; i < SAMPLES_PER_FLUSH && goes_on; i++)
    {
      struct timespec due;

      clock_gettime (CLOCK_MONOTONIC, &due);
      due.tv_sec += (due.tv_nsec + SAMPLE_NANOSECONDS) / 1000000000;
      due.tv_nsec = (due.tv_nsec + SAMPLE_NANOSECONDS) % 1000000000;
      goes_on = wait_until (&due);
      take_sample ();
    }
}

/* Swaps the pending tokens and records for the spare, empty buffers. Returns whether recording goes on. */
static bool
take_pending (TdmTokenWriter *spare, TdmBuffer *spare_records)
{
  pthread_mutex_lock (&lock);

  TdmBuffer records = journal.out;
  TdmTokenWriter taken = events;
  bool goes_on = phase == PHASE_RECORDING;
  events.bytes = spare->bytes;
  events.capacity = spare->capacity;
  events.length = 0;
  *spare = taken;
  journal.out = (TdmBuffer){ spare_records->bytes, 0, spare_records->capacity };
  *spare_records = records;
  pthread_mutex_unlock (&lock);
  return goes_on;
}

static void
report_flush (bool written)
{
  const char *cause = written ? NULL : strerror (errno);

  pthread_mutex_lock (&lock);
  if (!written)
    {
      /* A failure of the very last flush is worth the warning too. */
      phase = phase == PHASE_STOPPED && !events.failed ? PHASE_RECORDING : phase;
      stop (cause);
    }
  if (!has_flushed)
    pthread_cond_broadcast (&changed);
  has_flushed = true;
  pthread_mutex_unlock (&lock);
}

static void *
write_events (void *data)
{
  uint64_t start = *(const uint64_t *) data;
  TdmTokenWriter taken = { 0 };
  TdmTokenWriter snapshots;
  TdmBuffer records = { 0 };
  off_t requests_read = 0;
  bool written = tdm_trace_file_create (&file, output, &first_gpu);
  bool has_events = false;

  tdm_token_writer_init (&snapshots, TDM_VERSION_1_8, getpid (), start, TDM_RECORD_RATE);
  for (bool goes_on = true; written && goes_on;)
    {
      sample_until_flush ();
      goes_on = take_pending (&taken, &records);
      take_snapshot_requests (&snapshots, start, &requests_read);
      written = tdm_trace_file_append (&file, STREAM_EVENTS, &taken);
      if (written && !has_events)
        announce_file ();
      has_events |= written;
      written = written && tdm_trace_file_append_journal (&file, &records)
                && tdm_trace_file_append (&file, STREAM_SNAPSHOTS, &snapshots);
      snapshots.length = 0;
      if (written)
        report_flush (true);
    }
  if (!written)
    report_flush (false);
  tdm_trace_file_close (&file, has_events);
  tdm_token_writer_clear (&snapshots);
  tdm_token_writer_clear (&taken);
  free (records.bytes);
  return NULL;
}

/* With the lock held. Returns once the file is there, so that even an instant crash leaves one. */
static void
begin (void)
{
  static uint64_t start;
  sigset_t all;
  sigset_t before;

  start = tdm_record_get_ticks ();
  tdm_token_writer_init (&events, TDM_VERSION_1_8, getpid (), start, TDM_RECORD_RATE);
  phase = PHASE_RECORDING;
  has_flushed = false;

  /* The program's signals are not for our thread, and a file size limit must not kill the program. */
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  int error = pthread_create (&writer, NULL, write_events, &start);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  has_writer = error == 0;
  if (!has_writer)
    stop (strerror (error));
  while (has_writer && !has_flushed)
    pthread_cond_wait (&changed, &lock);
}

static void
lock_for_fork (void)
{
  pthread_mutex_lock (&lock);
}

static void
unlock_in_parent (void)
{
  pthread_mutex_unlock (&lock);
}

/* The pending tokens, the objects and the file are the parent's. */
static void
reset_in_child (void)
{
  pthread_cond_init (&changed, NULL);
  if (file.fd >= 0)
    close (file.fd);
  file.fd = -1;
  has_writer = false;
  phase = PHASE_FORKED;
  pthread_mutex_unlock (&lock);
}

bool
tdm_recorder_is_wanted (void)
{
  return secure_getenv (TDM_ENV_OUTPUT) != NULL;
}

bool
tdm_recorder_start (const TdmGpu *gpu)
{
  const char *path = secure_getenv (TDM_ENV_OUTPUT);
  const char *folder = secure_getenv (TDM_ENV_CONTROL);
  const char *stacks = secure_getenv (TDM_ENV_STACKS);
  static atomic_flag watches_forks = ATOMIC_FLAG_INIT;

  if (path == NULL)
    return false;
  if (stacks != NULL && strcmp (stacks, "1") == 0)
    tdm_unwind_enable ();
  if (!atomic_flag_test_and_set (&watches_forks))
    pthread_atfork (lock_for_fork, unlock_in_parent, reset_in_child);

  pthread_mutex_lock (&lock);
  if (phase == PHASE_IDLE)
    {
      first_gpu = *gpu;
      snprintf (output, sizeof output, "%s", path);
      snprintf (control, sizeof control, "%s", folder != NULL ? folder : "");
      begin ();
    }

  bool is_first = gpu->properties.vendorID == first_gpu.properties.vendorID
                  && gpu->properties.deviceID == first_gpu.properties.deviceID;

  pthread_mutex_unlock (&lock);
  return is_first;
}

/* Takes the lock if the phase is at least @earliest and recording has not stopped. */
static inline bool
lock_from (Phase earliest)
{
  pthread_mutex_lock (&lock);
  if (phase == PHASE_FORKED)
    {
      tdm_objects_forget (NULL);
      tdm_token_writer_clear (&events);
      tdm_journal_writer_clear (&journal);
      tdm_call_log_reset ();
      begin ();
    }
  if (phase >= earliest && phase != PHASE_STOPPED
      && (phase != PHASE_IDLE || journal.out.length < FLUSH_BYTES))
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
tdm_recorder_leave (void)
{
  events.failed |= journal.failed;
  if (events.failed || count_pending_bytes () > MAX_PENDING_BYTES)
    {
      stop (events.failed ? strerror (ENOMEM) : "The disk cannot keep up");
      events.failed = true;
    }
  else if (count_pending_bytes () >= FLUSH_BYTES)
    pthread_cond_signal (&changed);
  pthread_mutex_unlock (&lock);
}

/* A program may call exit() from a signal handler that interrupted one of our hooks, so this must not
 * wait for the lock for ever. */
__attribute__ ((destructor)) static void
finish (void)
{
  if (pthread_mutex_timedlock (&lock, &(struct timespec){ time (NULL) + 2 }) != 0)
    return;

  bool must_join = has_writer;
  if (phase == PHASE_RECORDING)
    tdm_write_time (&events, tdm_record_get_ticks ());
  has_writer = false;
  stop (NULL);
  pthread_mutex_unlock (&lock);
  if (must_join)
    pthread_join (writer, NULL);
}
