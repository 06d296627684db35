/* SPDX-License-Identifier: MIT */

/* Workers outlive their jobs, because a new thread can take milliseconds to reach a core of its own.
 * The locks are those of POSIX, since ThreadSanitizer does not see GLib's. */

#include "tdm-parallel.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#define MAX_THREADS 8

typedef struct Queue
{
  atomic_size_t next_job;
  size_t n_jobs;
  TdmParallelFunc func;
  void *data;
  /* Under the lock. */
  size_t n_workers;
  struct Queue *older;
} Queue;

static struct
{
  pthread_mutex_t lock;
  pthread_cond_t queue_opened;
  pthread_cond_t worker_left;
  Queue *open; /* the newest of those that may have jobs left */
} pool = {
  .lock = PTHREAD_MUTEX_INITIALIZER,
  .queue_opened = PTHREAD_COND_INITIALIZER,
  .worker_left = PTHREAD_COND_INITIALIZER,
};

static void
run_jobs (Queue *queue)
{
  for (size_t job = queue->next_job++; job < queue->n_jobs; job = queue->next_job++)
    queue->func (job, queue->data);
}

/* Call with the lock held. Releases it while the jobs run, and closes the queue after them. */
static void
drain (Queue *queue)
{
  pthread_mutex_unlock (&pool.lock);
  run_jobs (queue);
  pthread_mutex_lock (&pool.lock);
  for (Queue **link = &pool.open; *link != NULL; link = &(*link)->older)
    if (*link == queue)
      {
        *link = queue->older;
        return;
      }
}

G_NORETURN static void *
work (void *unused)
{
  pthread_mutex_lock (&pool.lock);
  for (;;)
    {
      while (pool.open == NULL)
        pthread_cond_wait (&pool.queue_opened, &pool.lock);

      Queue *queue = pool.open;
      queue->n_workers++;
      drain (queue);
      if (--queue->n_workers == 0)
        pthread_cond_broadcast (&pool.worker_left);
    }
}

/* Workers leave signals to the program's own threads. One that cannot start leaves more for the others. */
static void
start_workers (void)
{
  sigset_t blocked;
  sigset_t before;
  pthread_t thread;

  sigfillset (&blocked);
  sigdelset (&blocked, SIGSEGV);
  sigdelset (&blocked, SIGBUS);
  pthread_sigmask (SIG_BLOCK, &blocked, &before);
  for (size_t i = tdm_parallel_width (); i > 1 && pthread_create (&thread, NULL, work, NULL) == 0; i--)
    pthread_detach (thread);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

size_t
tdm_parallel_width (void)
{
  size_t processors = g_get_num_processors ();

  return CLAMP (processors, 1, MAX_THREADS);
}

void
tdm_parallel_run (size_t n_jobs, TdmParallelFunc func, void *data)
{
  static pthread_once_t started = PTHREAD_ONCE_INIT;
  Queue queue = { .n_jobs = n_jobs, .func = func, .data = data };

  if (n_jobs < 2)
    {
      run_jobs (&queue);
      return;
    }

  pthread_once (&started, start_workers);
  pthread_mutex_lock (&pool.lock);
  queue.older = pool.open;
  pool.open = &queue;
  pthread_cond_broadcast (&pool.queue_opened);
  drain (&queue);
  while (queue.n_workers > 0)
    pthread_cond_wait (&pool.worker_left, &pool.lock);
  pthread_mutex_unlock (&pool.lock);
}
