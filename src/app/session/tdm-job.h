/* SPDX-License-Identifier: MIT */

#pragma once

/* Work that can outlast a frame. A job runs one request at a time on another thread, and a newer
 * request replaces one that is still waiting. */

#include <gio/gio.h>
#include <stdbool.h>

/* A request is one block that holds both the question and the answer. */
typedef struct
{
  void (*work) (void *request, GCancellable *cancellable); /* on another thread */
  void (*done) (void *owner, void *request);
  GDestroyNotify clear; /* before the block is freed */
  /* Whether a newer request cancels the running one. If not, that one still shows, which keeps a view
   * moving during a drag. */
  bool interrupts;
} TdmJobKind;

typedef struct _TdmJob TdmJob;

TdmJob *tdm_job_new (const TdmJobKind *kind, void *owner);
/* Cancels the job; its owner is not called again. */
void tdm_job_free (TdmJob *self);
/* Copies the @size bytes of @request, and takes what they own. */
void tdm_job_submit (TdmJob *self, const void *request, size_t size);
void tdm_job_cancel (TdmJob *self);

/* From now on, work that runs out of memory is given up, and @report is called on this thread. */
void tdm_jobs_survive_no_memory (void (*report) (void));
