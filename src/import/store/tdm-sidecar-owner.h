/* SPDX-License-Identifier: MIT */

#pragma once

/* Which file a sidecar belongs to, and which sidecar a file shows. All sidecars here are of one trace's
 * events, so the question is only which copy of it is which. See docs/file-format.md. */

#include "tdm-file-identity.h"

#define TDM_SIDECAR_GROUP "Tidemark Snapshots"

typedef struct
{
  char *path; /* absolute; NULL for a pipe, and all pipes count as one */
  TdmFileIdentity identity;
} TdmSidecarOwner;

void tdm_sidecar_owner_init (TdmSidecarOwner *self, const char *trace_path);
void tdm_sidecar_owner_clear (TdmSidecarOwner *self);
/* Where its sidecar goes. @prefix is the folder and the trace's digest. */
char *tdm_sidecar_owner_build_path (const TdmSidecarOwner *self, const char *prefix);
/* Writes what later finds the owner again. @follows names the sidecar that this one goes on from, or is NULL.
 */
void tdm_sidecar_owner_write (const TdmSidecarOwner *self, const char *follows, GKeyFile *file);

/* How a file comes to show a sidecar. */
typedef enum
{
  TDM_CLAIM_NONE,
  TDM_CLAIM_UNOWNED,   /* the sidecar names no file */
  TDM_CLAIM_SUCCESSOR, /* its file is gone, and this one came in its stead, as by gzip or from another disk */
  TDM_CLAIM_OWN,
} TdmClaim;

typedef struct
{
  TdmClaim claim;
  char *path;        /* NULL without a claim */
  char *follows;     /* for the owner's next sidecar */
  bool is_ambiguous; /* several have an equal claim, so none is chosen */
} TdmSidecarChoice;

/* Chooses among the sidecars at @paths. */
TdmSidecarChoice tdm_sidecar_choose (const TdmSidecarOwner *owner, const GPtrArray *paths);
void tdm_sidecar_choice_clear (TdmSidecarChoice *self);
bool tdm_sidecar_is_of_pipes (const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmSidecarOwner, tdm_sidecar_owner_clear)
