/* SPDX-License-Identifier: MIT */
#pragma once

/* A sidecar holds the snapshot edits of a trace that cannot take them, in the user's data folder, as
 * differences from the file's own list. It belongs to one file. A file without one may show another's, but
 * never changes or removes it. See docs/file-format.md. */

#include "tdm-sidecar-owner.h"
#include "tdm-trace.h"

typedef struct
{
  char *prefix; /* the folder, and the digest of the trace */
  TdmSidecarChoice choice;
  bool has_others; /* copies of the trace have sidecars */
  bool is_locked;
  int lock_fd;
  GArray *added;
  GArray *removed;
} TdmSidecar;

char *tdm_sidecar_get_folder (void);

typedef enum
{
  TDM_SIDECAR_READ,
  TDM_SIDECAR_UPDATE, /* locks the folder, if there is one, until the sidecar is cleared */
  TDM_SIDECAR_CREATE, /* makes the folder first */
} TdmSidecarAccess;

/* Clear @self on failure too. */
bool tdm_sidecar_open (TdmSidecar *self, const TdmTrace *trace, TdmSidecarAccess access, GError **error);
void tdm_sidecar_clear (TdmSidecar *self);

/* The list that the user sees, given the file's. */
GArray *tdm_sidecar_apply (const TdmSidecar *self, const GArray *in_file);
/* Stores what turns @in_file into @wanted, as the set of the trace's file as that is now. */
bool tdm_sidecar_save (const TdmSidecar *self, const TdmTrace *trace, const GArray *in_file,
                       const GArray *wanted, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmSidecar, tdm_sidecar_clear)
