/* SPDX-License-Identifier: MIT */

#pragma once

/* A trace's snapshots as the user sees them, and edits to them. An edit is applied under a lock to the
 * list as it is on the disk then, so programs that edit one trace lose nothing of each other's. */

#include "tdm-trace.h"
#include "time/tdm-snapshots.h"

/* Why edits go to the user's data folder, as a translated phrase, or NULL if they go into the file. */
const char *tdm_snapshot_store_why_apart (const TdmTrace *trace);

/* By time, as at the load. If the data folder's part cannot be read, it sets @warning and lists the rest. */
GArray *tdm_snapshot_store_list (const TdmTrace *trace, GError **warning);
/* By time, as on the disk now. Fails with TDM_ERROR_CHANGED if the file is another trace by now. */
GArray *tdm_snapshot_store_reread (const TdmTrace *trace, GError **error);

typedef struct
{
  GArray *remove;
  GArray *add;    /* one without a name gets the next free one, here too */
  bool restoring; /* an undo: the names are taken as they are */
} TdmSnapshotEdit;

TdmSnapshotEdit *tdm_snapshot_edit_new (void);
/* Adds a snapshot at @ticks from the start. */
TdmSnapshotEdit *tdm_snapshot_edit_new_add (const TdmTrace *trace, const char *name, uint64_t ticks);
TdmSnapshotEdit *tdm_snapshot_edit_new_rename (const TdmSnapshot *snapshot, const char *name);
void tdm_snapshot_edit_free (TdmSnapshotEdit *self);

/* Saves all of @edit or none, and returns the new list by time. TDM_ERROR_INVALID is a refusal. */
GArray *tdm_snapshot_store_apply (const TdmTrace *trace, TdmSnapshotEdit *edit, GError **error);
/* For a recording that has just ended: what was added meanwhile goes from the data folder into the file. If
 * that fails it stays there, and shows all the same. */
void tdm_snapshot_store_move_into_file (const TdmTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmSnapshotEdit, tdm_snapshot_edit_free)
