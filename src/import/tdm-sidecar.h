/* SPDX-License-Identifier: MIT */
#pragma once

/* Snapshot edits of a trace that cannot take them, kept in the user's data folder as differences from the
 * file's own list. Each set belongs to one file, and follows it when it is renamed. A file without a set of
 * its own may show another's, but never changes or removes it. See docs/file-format.md. */

#include "tdm-trace.h"

typedef struct
{
  char *prefix; /* the folder, and the digest of the trace's events */
  char *path;   /* of the set that was read, or NULL */
  bool is_own;
  bool has_others; /* that the trace would show without one of its own */
  int lock;        /* a descriptor plus one */
  GArray *added;
  GArray *removed;
} TdmSidecar;

char *tdm_sidecar_get_folder (void);

/* With @for_update, creates the folder and locks it until @self is cleared. Clear it on failure too. */
bool tdm_sidecar_open (TdmSidecar *self, const TdmTrace *trace, bool for_update, GError **error);
void tdm_sidecar_clear (TdmSidecar *self);

/* The list that the user sees, given the file's. */
GArray *tdm_sidecar_apply (const TdmSidecar *self, const GArray *in_file);
/* Stores what turns @in_file into @wanted, as the set of the trace's file as that is now. */
bool tdm_sidecar_save (const TdmSidecar *self, const TdmTrace *trace, const GArray *in_file,
                       const GArray *wanted, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmSidecar, tdm_sidecar_clear)
