/* SPDX-License-Identifier: MIT */

#include "tdm-snapshot-store.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "tdm-error.h"
#include "tdm-limits.h"
#include "tdm-rmv.h"
#include "tdm-sidecar.h"
#include "tdm-sort.h"

const char *
tdm_snapshot_store_why_apart (const TdmTrace *trace)
{
  g_autofree char *lower = g_ascii_strdown (trace->path, -1);
  bool is_lost_device = trace->system.crash != NULL && trace->system.crash->call != NULL;
  GStatBuf status;

  if ((trace->system.crash != NULL && !is_lost_device) || g_str_has_suffix (lower, ".rgd"))
    return _ ("This is a crash dump");
  if (trace->origin.digest != NULL)
    return _ ("This kind of file is never written to");
  if (trace->system.is_being_recorded)
    return _ ("This trace is still being recorded");
  if (trace->damage->len > 0)
    return _ ("This trace is damaged");
  if (!tdm_rmv_is_in_place (trace) || g_str_equal (trace->path, "-"))
    return _ ("This trace is compressed or came through a pipe");
  /* The mode is checked too, because root may write to anything. */
  if (g_stat (trace->path, &status) == 0
      && ((status.st_mode & 0222) == 0 || g_access (trace->path, W_OK) != 0))
    return _ ("This file is read-only");
  return NULL;
}

static int
compare_times (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmSnapshot *) a)->ticks, ((const TdmSnapshot *) b)->ticks);
}

/* The @saved snapshots and the recorded ones, by time. */
static GArray *
complete_list (const TdmTrace *trace, const GArray *saved)
{
  GArray *list = tdm_snapshots_copy (saved);

  for (guint i = 0; i < list->len; i++)
    {
      TdmSnapshot *snapshot = tdm_snapshots_get (list, i);

      snapshot->ticks =
          MIN (MAX (snapshot->stored_ticks, trace->start_ticks) - trace->start_ticks, trace->duration);
    }
  for (guint i = 0; i < trace->recorded_snapshots->len; i++)
    tdm_snapshots_append (list, tdm_snapshots_get (trace->recorded_snapshots, i));
  g_array_sort (list, compare_times);
  return list;
}

static GArray *
list_with_sidecar (const TdmTrace *trace, const GArray *in_file, GError **warning)
{
  g_auto (TdmSidecar) sidecar = { 0 };

  if (!tdm_sidecar_open (&sidecar, trace, TDM_SIDECAR_READ, warning))
    return complete_list (trace, in_file);
  if (sidecar.choice.is_ambiguous)
    tdm_fail (
        warning, TDM_ERROR_INVALID,
        _ ("Several copies of this trace have snapshots in the data folder, and nothing tells which copy this is. Give it its former name to see them"));

  g_autoptr (GArray) saved = tdm_sidecar_apply (&sidecar, in_file);

  return complete_list (trace, saved);
}

GArray *
tdm_snapshot_store_list (const TdmTrace *trace, GError **warning)
{
  return list_with_sidecar (trace, trace->saved_snapshots, warning);
}

static GArray *
read_from_file (const TdmTrace *trace, const TdmSource *source, GError **error)
{
  g_autoptr (GArray) snapshots = tdm_snapshots_new ();

  return tdm_rmv_read_snapshots (trace, source, snapshots, error) ? g_steal_pointer (&snapshots) : NULL;
}

GArray *
tdm_snapshot_store_reread (const TdmTrace *trace, GError **error)
{
  if (trace->origin.digest != NULL || g_str_equal (trace->path, "-")
      || (!tdm_rmv_is_in_place (trace) && !g_file_test (trace->path, G_FILE_TEST_IS_REGULAR)))
    return tdm_snapshot_store_list (trace, NULL);

  g_autoptr (TdmSource) source = tdm_source_open (trace->path, tdm_rmv_recognizes, NULL, error);
  g_autoptr (GArray) in_file = source != NULL ? read_from_file (trace, source, error) : NULL;
  return in_file != NULL ? list_with_sidecar (trace, in_file, NULL) : NULL;
}

TdmSnapshotEdit *
tdm_snapshot_edit_new (void)
{
  TdmSnapshotEdit *self = g_new (TdmSnapshotEdit, 1);

  *self = (TdmSnapshotEdit){ .remove = tdm_snapshots_new (), .add = tdm_snapshots_new () };
  return self;
}

TdmSnapshotEdit *
tdm_snapshot_edit_new_add (const TdmTrace *trace, const char *name, uint64_t ticks)
{
  TdmSnapshotEdit *self = tdm_snapshot_edit_new ();

  tdm_snapshots_append (
      self->add,
      &(TdmSnapshot){ .name = (char *) name, .stored_ticks = trace->start_ticks + ticks, .ticks = ticks });
  return self;
}

TdmSnapshotEdit *
tdm_snapshot_edit_new_rename (const TdmSnapshot *snapshot, const char *name)
{
  TdmSnapshotEdit *self = tdm_snapshot_edit_new ();

  tdm_snapshots_append (self->remove, snapshot);
  tdm_snapshots_append (self->add, &(TdmSnapshot){ .name = (char *) name,
                                                   .stored_ticks = snapshot->stored_ticks,
                                                   .ticks = snapshot->ticks });
  return self;
}

void
tdm_snapshot_edit_free (TdmSnapshotEdit *self)
{
  g_array_unref (self->remove);
  g_array_unref (self->add);
  g_free (self);
}

/* What is left of @saved, or NULL. */
static GArray *
remove_snapshots (const GArray *saved, const TdmSnapshotEdit *edit, GError **error)
{
  g_autoptr (GArray) missing = tdm_snapshots_subtract (edit->remove, saved);

  for (guint i = 0; i < missing->len; i++)
    {
      const TdmSnapshot *snapshot = tdm_snapshots_get (missing, i);
      g_autofree char *name = tdm_text_printable (snapshot->name);

      if (snapshot->recorded)
        tdm_fail (error, TDM_ERROR_INVALID,
                  _ ("“%s” was taken by the program while recording, and cannot be edited"), name);
      else if (edit->add->len > 0)
        tdm_fail (error, TDM_ERROR_INVALID, _ ("Another program has renamed or deleted “%s”"), name);
      else
        continue;
      return NULL;
    }
  return tdm_snapshots_subtract (saved, edit->remove);
}

static bool
add_snapshots (const TdmTrace *trace, GArray *saved, TdmSnapshotEdit *edit, GError **error)
{
  g_autoptr (GArray) others = complete_list (trace, saved);

  if (edit->add->len > edit->remove->len
      && saved->len + edit->add->len > (edit->restoring ? TDM_MAX_READ_SNAPSHOTS : TDM_MAX_SAVED_SNAPSHOTS))
    return tdm_fail (error, TDM_ERROR_INVALID,
                     _ ("A trace can hold at most %u snapshots, or RMV could not open it"),
                     TDM_MAX_SAVED_SNAPSHOTS);

  for (guint i = 0; i < edit->add->len; i++)
    {
      TdmSnapshot *snapshot = tdm_snapshots_get (edit->add, i);

      if (snapshot->name == NULL)
        snapshot->name = tdm_snapshots_suggest_name (others);
      if (!edit->restoring && !tdm_snapshots_check_name (others, snapshot->name, error))
        return false;
      tdm_snapshots_append (saved, snapshot);
    }
  return true;
}

/* Undoing a delete must not bring back a name that was given to another snapshot since. */
static bool
check_restored_names (const GArray *saved, const TdmSnapshotEdit *edit, GError **error)
{
  if (!edit->restoring)
    return true;

  g_autoptr (GPtrArray) taken = tdm_snapshots_list_shared_names (edit->add, saved);

  return taken->len == 0 || tdm_snapshots_check_name (saved, taken->pdata[0], error);
}

/* The list that @edit makes of what the user sees, or NULL. */
static GArray *
edit_list (const TdmTrace *trace, const TdmSidecar *sidecar, const GArray *in_file, TdmSnapshotEdit *edit,
           GError **error)
{
  g_autoptr (GArray) before = tdm_sidecar_apply (sidecar, in_file);
  g_autoptr (GArray) saved = remove_snapshots (before, edit, error);

  if (saved == NULL || !check_restored_names (saved, edit, error)
      || !add_snapshots (trace, saved, edit, error))
    return NULL;
  return g_steal_pointer (&saved);
}

static GArray *
apply_apart (const TdmTrace *trace, TdmSnapshotEdit *edit, GError **error)
{
  g_auto (TdmSidecar) sidecar = { 0 };

  if (!tdm_sidecar_open (&sidecar, trace, TDM_SIDECAR_CREATE, error))
    return NULL;

  g_autoptr (GArray) saved = edit_list (trace, &sidecar, trace->saved_snapshots, edit, error);

  if (saved == NULL || !tdm_sidecar_save (&sidecar, trace, trace->saved_snapshots, saved, error))
    return NULL;
  return complete_list (trace, saved);
}

static GArray *
apply_in_file (const TdmTrace *trace, TdmSnapshotEdit *edit, GError **error)
{
  g_autoptr (TdmSource) source = tdm_source_open_for_update (trace->path, error);
  g_autoptr (GArray) in_file = source != NULL ? read_from_file (trace, source, error) : NULL;
  g_auto (TdmSidecar) sidecar = { 0 };

  if (in_file == NULL || !tdm_sidecar_open (&sidecar, trace, TDM_SIDECAR_UPDATE, error))
    return NULL;
  /* What may have been deleted from some other copy must not be deleted from this one for good. */
  if (sidecar.choice.claim == TDM_CLAIM_UNOWNED)
    g_array_set_size (sidecar.removed, 0);

  g_autoptr (GArray) saved = edit_list (trace, &sidecar, in_file, edit, error);

  if (saved == NULL || !tdm_rmv_write_snapshots (trace, source, saved, error))
    return NULL;
  /* The file now holds what was kept apart, and has parted from its copies. */
  if (sidecar.choice.claim != TDM_CLAIM_NONE || sidecar.has_others)
    tdm_sidecar_save (&sidecar, trace, saved, saved, NULL);

  /* Only new names were checked, and the file may have had room only for the start of another. */
  g_autoptr (GArray) written = read_from_file (trace, source, NULL);

  return complete_list (trace, written != NULL ? written : saved);
}

GArray *
tdm_snapshot_store_apply (const TdmTrace *trace, TdmSnapshotEdit *edit, GError **error)
{
  if (tdm_snapshot_store_why_apart (trace) != NULL)
    return apply_apart (trace, edit, error);
  return apply_in_file (trace, edit, error);
}

static bool
has_edits_apart (const TdmTrace *trace)
{
  g_auto (TdmSidecar) sidecar = { 0 };

  return tdm_sidecar_open (&sidecar, trace, TDM_SIDECAR_READ, NULL)
         && sidecar.added->len + sidecar.removed->len > 0;
}

void
tdm_snapshot_store_move_into_file (const TdmTrace *trace)
{
  if (tdm_snapshot_store_why_apart (trace) != NULL || !has_edits_apart (trace))
    return;

  g_autoptr (TdmSnapshotEdit) nothing = tdm_snapshot_edit_new ();
  G_GNUC_UNUSED g_autoptr (GArray) snapshots = apply_in_file (trace, nothing, NULL);
}
