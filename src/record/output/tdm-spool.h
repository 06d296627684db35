/* SPDX-License-Identifier: MIT */
#pragma once

/* The way from this process's backlog to its file, and its tie to the launcher. Any thread may flush. */

#include "output/tdm-machine.h"
#include "tdm-backlog.h"

/* Creates the backlog and the file, whose streams both start at @start_ticks. */
bool tdm_spool_open (const char *output, const char *launcher, const TdmGpu *gpu, uint64_t start_ticks);
/* Names the trace after another GPU. */
void tdm_spool_set_gpu (const TdmGpu *gpu);
/* Valid once the file is open. */
TdmBacklog *tdm_spool_get_backlog (void);

/* Returns false once the recording has stopped. */
bool tdm_spool_flush (void);
/* Stops the recording for an errno, with one warning. */
void tdm_spool_give_up (int error);
/* Whether a launcher will write the backlog if this process dies. */
bool tdm_spool_is_attended (void);
/* For the program's exit. Later calls are still taken. */
void tdm_spool_finish (void);

/* For pthread_atfork(). The child lets go of the parent's file, backlog and launcher. */
void tdm_spool_lock (void);
void tdm_spool_unlock (void);
void tdm_spool_reset_in_child (void);
