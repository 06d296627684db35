/* SPDX-License-Identifier: MIT */

#include "tdm-parallel.h"

#include <glib.h>
#include <stdatomic.h>

#define MAX_THREADS 8

typedef struct
{
  atomic_size_t next;
  size_t n_jobs;
  TdmJobFunc func;
  void *data;
} Queue;

static void *
work (void *data)
{
  Queue *queue = data;

  for (size_t job = queue->next++; job < queue->n_jobs; job = queue->next++)
    queue->func (job, queue->data);
  return NULL;
}

size_t
tdm_parallel_width (void)
{
  size_t processors = g_get_num_processors ();

  return CLAMP (processors, 1, MAX_THREADS);
}

void
tdm_parallel_run (size_t n_jobs, TdmJobFunc func, void *data)
{
  Queue queue = { .n_jobs = n_jobs, .func = func, .data = data };
  GThread *threads[MAX_THREADS] = { NULL };
  size_t width = n_jobs > 1 ? tdm_parallel_width () : 1;

  /* A thread that cannot start only leaves more for the others. */
  for (size_t i = 1; i < MIN (width, n_jobs); i++)
    threads[i] = g_thread_try_new ("worker", work, &queue, NULL);
  work (&queue);
  for (size_t i = 1; i < width; i++)
    if (threads[i] != NULL)
      g_thread_join (threads[i]);
}
