/* SPDX-License-Identifier: MIT */
#pragma once

/* The processes that a recorded program leaves running when it ends. */

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct _TdmBackground TdmBackground;

/* Those of one run have @marker among their variables. With @adopts, they become children of this process, so
 * that their statuses can be had. The caller must then have no children but the program. */
TdmBackground *tdm_background_new (const char *marker, bool adopts);
void tdm_background_free (TdmBackground *self);

/* Makes the status of a process count: one that records, or a script that started one. */
void tdm_background_count (TdmBackground *self, pid_t process_id);
/* Collects the adopted processes that have ended. @program, if not 0, is left to its own watcher. */
void tdm_background_reap (TdmBackground *self, pid_t program);
/* The first that counts and was not 0, as a shell gives it; or 0. */
int tdm_background_get_status (const TdmBackground *self);

/* Whether it is certain that the program has no descendant left. */
bool tdm_background_is_empty (const TdmBackground *self);
/* Whether any still runs. Each would record if it created a device. */
bool tdm_background_is_running (const TdmBackground *self);
/* Their names and ids as a list for people, or NULL if there are none. */
char *tdm_background_describe (const TdmBackground *self);

/* A status of wait() as a shell gives it. */
int tdm_shell_status (int wait_status);
