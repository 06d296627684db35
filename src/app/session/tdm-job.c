/* SPDX-License-Identifier: MIT */

#include "session/tdm-job.h"

#include "tdm-memory.h"

#include <unistd.h>

struct _TdmJob
{
  const TdmJobKind *kind;
  void *owner; /* NULL once it has let go */
  void *running;
  void *waiting;
  GCancellable *cancellable; /* of the running request */
};

/* One request on its thread. It holds a reference to its job. */
typedef struct
{
  TdmJob *job;
  void *request;
} Run;

static GSList *busy_jobs;
static void (*report_no_memory) (void);

static void start_next (TdmJob *self);

static void
drop (const TdmJob *self, void **request)
{
  if (*request != NULL)
    self->kind->clear (*request);
  g_clear_pointer (request, g_free);
}

static void
work (GTask *task, void *source, void *data, GCancellable *cancellable)
{
  const Run *run = data;

  run->job->kind->work (run->request, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
move_on (TdmJob *self)
{
  busy_jobs = g_slist_remove (busy_jobs, self);
  self->running = NULL;
  g_clear_object (&self->cancellable);
  start_next (self);
}

static void
on_worked (GObject *source, GAsyncResult *result, void *data)
{
  g_autofree Run *run = data;
  TdmJob *self = run->job;
  bool wanted = g_task_propagate_boolean (G_TASK (result), NULL); /* false once it is cancelled */

  if (run->request == self->running)
    move_on (self);
  if (wanted)
    self->kind->done (self->owner, run->request);
  drop (self, &run->request);
  g_rc_box_release (self);
}

static void
start_next (TdmJob *self)
{
  if (self->running != NULL || self->waiting == NULL)
    return;

  self->running = g_steal_pointer (&self->waiting);
  self->cancellable = g_cancellable_new ();

  busy_jobs = g_slist_prepend (busy_jobs, self);

  Run *run = g_memdup2 (&(Run){ g_rc_box_acquire (self), self->running }, sizeof *run);
  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_worked, run);

  g_task_set_task_data (task, run, NULL);
  g_task_run_in_thread (task, work);
}

TdmJob *
tdm_job_new (const TdmJobKind *kind, void *owner)
{
  TdmJob *self = g_rc_box_new (TdmJob);

  *self = (TdmJob){ kind, owner };
  return self;
}

void
tdm_job_free (TdmJob *self)
{
  tdm_job_cancel (self);
  self->owner = NULL;
  g_rc_box_release (self);
}

void
tdm_job_submit (TdmJob *self, const void *request, size_t size)
{
  if (self->kind->interrupts)
    g_cancellable_cancel (self->cancellable);
  drop (self, &self->waiting);
  self->waiting = g_memdup2 (request, size);
  start_next (self);
}

void
tdm_job_cancel (TdmJob *self)
{
  g_cancellable_cancel (self->cancellable);
  drop (self, &self->waiting);
}

/* The thread may have been another's helper, so nothing says whose work it was. */
static void
give_up_all (void *data)
{
  g_autoptr (GSList) jobs = g_slist_copy (busy_jobs);

  for (const GSList *item = jobs; item != NULL; item = item->next)
    {
      tdm_job_cancel (item->data);
      move_on (item->data);
    }
  report_no_memory ();
}

/* GLib ends the program when this returns, so a worker stays here for good. */
static void
on_fatal_error (const char *domain, GLogLevelFlags level, const char *message, void *main_thread)
{
  if (g_thread_self () == main_thread
      || (strstr (message, "failed to allocate") == NULL && !g_str_equal (message, TDM_NO_MEMORY_MESSAGE)))
    {
      g_log_default_handler (domain, level, message, NULL);
      return;
    }
  g_idle_add_once (give_up_all, NULL);
  for (;;)
    pause ();
}

void
tdm_jobs_survive_no_memory (void (*report) (void))
{
  report_no_memory = report;
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, g_thread_self ());
  g_log_set_handler (G_LOG_DOMAIN, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, g_thread_self ());
}
