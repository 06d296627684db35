/* SPDX-License-Identifier: MIT */

#pragma once

/* Loads a trace on another thread and makes a session of it. */

#include "session/tdm-session.h"

typedef struct _TdmLoader TdmLoader;

/* Gets a session or an error that names the file, both borrowed. With a session, @error is a warning. */
typedef void (*TdmLoadedFunc) (void *owner, TdmSession *session, const GError *error);

/* Gets a share from 0 to 1 and, at most once, takes a graph to show meanwhile. */
typedef void (*TdmLoadingFunc) (void *owner, double fraction, TdmTimeline *preview);

/* Starts at once. @more_paths and @device are as in TdmLoad. */
TdmLoader *tdm_loader_new (GFile *file, char *const *more_paths, uint32_t device, TdmLoadingFunc loading,
                           TdmLoadedFunc loaded, void *owner);
/* Cancels the load if it is not done. It may be called from the callback. */
void tdm_loader_free (TdmLoader *self);

/* The file's name as printable text. */
char *tdm_file_get_title (GFile *file);
