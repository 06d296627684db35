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
  /* Whether its memory follows the size of the whole trace, rather than what is alive at one moment. */
  bool scans_trace;
} TdmJobKind;

typedef struct _TdmJob TdmJob;

/* Asked before each request starts. A request that it refuses is dropped. */
typedef bool (*TdmAdmitFunc) (void *owner, const TdmJobKind *kind);

/* @admit may be NULL. */
TdmJob *tdm_job_new (const TdmJobKind *kind, void *owner, TdmAdmitFunc admit);
/* Cancels the job; its owner is not called again. */
void tdm_job_free (TdmJob *self);
/* Copies the @size bytes of @request, and takes what they own. */
void tdm_job_submit (TdmJob *self, const void *request, size_t size);
void tdm_job_cancel (TdmJob *self);

/* How many requests are running that somebody still waits for, in all windows. */
unsigned tdm_jobs_count_running (void);
