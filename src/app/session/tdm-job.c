/* SPDX-License-Identifier: MIT */

#include "session/tdm-job.h"

struct _TdmJob
{
  const TdmJobKind *kind;
  void *owner; /* NULL once it has let go */
  TdmAdmitFunc admit;
  void *running;
  void *waiting;
  GCancellable *cancellable; /* of the running request */
};

static unsigned n_running;

static void start_next (TdmJob *self);

static void
drop (const TdmJob *self, void **request)
{
  if (*request != NULL)
    self->kind->clear (*request);
  g_clear_pointer (request, g_free);
}

static void
work (GTask *task, void *source, void *job, GCancellable *cancellable)
{
  const TdmJob *self = job;

  self->kind->work (self->running, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
on_worked (GObject *source, GAsyncResult *result, void *job)
{
  TdmJob *self = job;
  bool wanted = g_task_propagate_boolean (G_TASK (result), NULL); /* false once it is cancelled */
  void *request = g_steal_pointer (&self->running);

  if (self->owner != NULL)
    n_running--;
  g_clear_object (&self->cancellable);
  start_next (self);
  if (wanted)
    self->kind->done (self->owner, request);
  drop (self, &request);
  g_rc_box_release (self);
}

static void
start_next (TdmJob *self)
{
  if (self->running != NULL || self->waiting == NULL)
    return;
  if (self->admit != NULL && !self->admit (self->owner, self->kind))
    {
      drop (self, &self->waiting);
      return;
    }

  self->running = g_steal_pointer (&self->waiting);
  self->cancellable = g_cancellable_new ();
  n_running++;

  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, on_worked, g_rc_box_acquire (self));

  g_task_set_task_data (task, self, NULL);
  g_task_run_in_thread (task, work);
}

TdmJob *
tdm_job_new (const TdmJobKind *kind, void *owner, TdmAdmitFunc admit)
{
  TdmJob *self = g_rc_box_new (TdmJob);

  *self = (TdmJob){ .kind = kind, .owner = owner, .admit = admit };
  return self;
}

void
tdm_job_free (TdmJob *self)
{
  tdm_job_cancel (self);
  if (self->running != NULL)
    n_running--;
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

unsigned
tdm_jobs_count_running (void)
{
  return n_running;
}
