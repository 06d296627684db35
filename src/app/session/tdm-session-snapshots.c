/* SPDX-License-Identifier: MIT */

/* Selecting and editing snapshots, and following the file while it is open. */

#include <glib/gi18n.h>

#include "session/tdm-session-private.h"
#include "shell/tdm-toaster.h"
#include "tdm-error.h"

#define REREAD_DELAY_MS 200
#define UNDO_SECONDS 10

/* As in RMV, of two the one that was selected last is the base. */
static TdmSelection
span_snapshots (const GArray *snapshots)
{
  TdmSelection span = { .base = UINT64_MAX };

  if (snapshots->len == 2)
    return (TdmSelection){ .base = tdm_snapshots_get (snapshots, 1)->ticks,
                           .diff = tdm_snapshots_get (snapshots, 0)->ticks };
  for (guint i = 0; i < snapshots->len; i++)
    {
      span.base = MIN (span.base, tdm_snapshots_get (snapshots, i)->ticks);
      span.diff = MAX (span.diff, tdm_snapshots_get (snapshots, i)->ticks);
    }
  return span;
}

void
tdm_session_select_snapshots (TdmSession *self, const GArray *snapshots, bool in_order)
{
  GArray *selected = tdm_snapshots_copy (snapshots);

  g_array_unref (self->view_state.selected);
  self->view_state.selected = selected;
  self->view_state.selected_in_order = in_order;
  if (selected->len > 0)
    tdm_session_select (self, span_snapshots (selected));
  tdm_session_notify (self, TDM_CHANGED_SELECTED_SNAPSHOTS);
}

void
tdm_session_select_snapshot (TdmSession *self, const TdmSnapshot *snapshot, bool toggle)
{
  g_autoptr (GArray) selected =
      toggle ? tdm_snapshots_copy (self->view_state.selected) : tdm_snapshots_new ();
  int found = tdm_snapshots_find (selected, snapshot);

  if (found >= 0)
    g_array_remove_index (selected, found);
  else
    tdm_snapshots_append (selected, snapshot);
  tdm_session_select_snapshots (self, selected, found < 0);
}

static TdmChanges
take_snapshots (TdmSession *self, GArray *snapshots)
{
  GArray *selected = self->view_state.selected;

  g_array_unref (self->view_state.snapshots);
  self->view_state.snapshots = snapshots;
  for (guint i = selected->len; i-- > 0;)
    if (tdm_snapshots_find (snapshots, tdm_snapshots_get (selected, i)) < 0)
      g_array_remove_index (selected, i);
  return TDM_CHANGED_SNAPSHOTS | TDM_CHANGED_SELECTED_SNAPSHOTS;
}

TdmChanges
tdm_session_renew_snapshots (TdmSession *self, GArray *snapshots)
{
  bool same = snapshots->len == self->view_state.snapshots->len;

  for (guint i = 0; same && i < snapshots->len; i++)
    same = tdm_snapshot_equal (tdm_snapshots_get (snapshots, i),
                               tdm_snapshots_get (self->view_state.snapshots, i));
  return same ? 0 : take_snapshots (self, g_array_ref (snapshots));
}

/* A recording may only have grown. */
static void
mark_stale (TdmSession *self)
{
  if (tdm_session_follow (self))
    return;
  self->view_state.file_is_stale = true;
  tdm_session_notify (self, TDM_CHANGED_FILE);
}

static void
offer_undo (TdmSession *self, const GArray *deleted)
{
  g_autofree char *text =
      deleted->len == 1
          ? g_strdup_printf (_ ("“%s” deleted"), tdm_snapshots_get (deleted, 0)->name)
          : g_strdup_printf (ngettext ("%u snapshot deleted", "%u snapshots deleted", deleted->len),
                             deleted->len);
  AdwToast *toast = tdm_toast_new (text);
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE ("a(st)"));
  for (guint i = 0; i < deleted->len; i++)
    g_variant_builder_add (&list, "(st)", tdm_snapshots_get (deleted, i)->name,
                           tdm_snapshots_get (deleted, i)->stored_ticks);
  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_action_name (toast, "win.restore-snapshots");
  adw_toast_set_action_target_value (toast, g_variant_builder_end (&list));
  adw_toast_set_timeout (toast, UNDO_SECONDS);
  tdm_session_show_toast (self, toast);
}

static void
report_edit (TdmSession *self, const TdmSnapshotEdit *edit)
{
  if (edit->add->len == 0)
    offer_undo (self, edit->remove);
  else if (edit->restoring)
    return;
  else if (self->view_state.place.view->page == TDM_PAGE_TIMELINE)
    tdm_session_select_snapshots (self, edit->add, true);
  else
    tdm_session_say (self, _ ("Saved as “%s”"), tdm_snapshots_get (edit->add, 0)->name);
}

static void
save_edit (GTask *task, void *source, void *edit, GCancellable *cancellable)
{
  GError *error = NULL;
  GArray *snapshots = tdm_snapshot_store_apply (g_object_get_data (G_OBJECT (task), "trace"), edit, &error);

  if (snapshots != NULL)
    g_task_return_pointer (task, snapshots, (GDestroyNotify) g_array_unref);
  else
    g_task_return_error (task, error);
}

static void save_next (TdmSession *self);

static void
on_edit_saved (GObject *source, GAsyncResult *result, void *data)
{
  TdmSession *self = TDM_SESSION (source);
  g_autoptr (TdmSnapshotEdit) edit = g_queue_pop_head (&self->edits);
  g_autoptr (GError) error = NULL;
  GArray *snapshots = g_task_propagate_pointer (G_TASK (result), &error);

  if (snapshots != NULL)
    {
      tdm_session_notify (self, take_snapshots (self, snapshots));
      report_edit (self, edit);
    }
  else
    tdm_session_say (self, _ ("Not saved: %s"), error->message);
  if (g_error_matches (error, TDM_ERROR, TDM_ERROR_CHANGED))
    mark_stale (self);
  save_next (self);
  g_application_release (g_application_get_default ());
}

static void
save_next (TdmSession *self)
{
  if (g_queue_is_empty (&self->edits))
    return;

  g_autoptr (GTask) task = g_task_new (self, NULL, on_edit_saved, NULL);
  g_task_set_task_data (task, g_queue_peek_head (&self->edits), NULL);
  g_object_set_data_full (G_OBJECT (task), "trace", tdm_trace_ref (self->opened),
                          (GDestroyNotify) tdm_trace_unref);
  g_task_run_in_thread (task, save_edit);
}

/* Takes @edit. Unlike other work, edits are never dropped, not even when the window closes. */
static void
queue_edit (TdmSession *self, TdmSnapshotEdit *edit)
{
  if (self->view_state.is_live)
    {
      tdm_session_say (self, "%s", _ ("Snapshots can be edited once the recording has ended"));
      tdm_snapshot_edit_free (edit);
      return;
    }
  g_application_hold (g_application_get_default ());
  if (self->reread_job != NULL)
    tdm_job_cancel (self->reread_job);
  g_queue_push_tail (&self->edits, edit);
  if (self->edits.length == 1)
    save_next (self);
}

void
tdm_session_add_snapshot (TdmSession *self, uint64_t ticks)
{
  if (self->view_state.is_live)
    tdm_session_mark_now (self);
  else
    queue_edit (self, tdm_snapshot_edit_new_add (self->view_state.trace, NULL,
                                                 MIN (ticks, self->view_state.trace->duration)));
}

bool
tdm_session_rename_snapshot (TdmSession *self, const TdmSnapshot *snapshot, const char *name, GError **error)
{
  if (g_str_equal (name, snapshot->name))
    return true;
  if (!tdm_snapshots_check_name (self->view_state.snapshots, name, error))
    return false;
  queue_edit (self, tdm_snapshot_edit_new_rename (snapshot, name));
  return true;
}

void
tdm_session_delete_snapshots (TdmSession *self, const GArray *snapshots)
{
  g_autoptr (TdmSnapshotEdit) edit = tdm_snapshot_edit_new ();

  for (guint i = 0; i < snapshots->len; i++)
    if (!tdm_snapshots_get (snapshots, i)->recorded)
      tdm_snapshots_append (edit->remove, tdm_snapshots_get (snapshots, i));
  if (edit->remove->len > 0)
    queue_edit (self, g_steal_pointer (&edit));
}

void
tdm_session_restore_snapshots (TdmSession *self, GVariant *snapshots)
{
  g_autoptr (TdmSnapshotEdit) edit = tdm_snapshot_edit_new ();
  TdmSnapshot snapshot = { 0 };
  GVariantIter iter;

  edit->restoring = true;
  g_variant_iter_init (&iter, snapshots);
  while (g_variant_iter_next (&iter, "(&st)", &snapshot.name, &snapshot.stored_ticks))
    tdm_snapshots_append (edit->add, &snapshot);
  if (edit->add->len > 0)
    queue_edit (self, g_steal_pointer (&edit));
}

typedef struct
{
  TdmTrace *trace;
  GArray *snapshots;
} Reread;

static void
reread (void *data, GCancellable *cancellable)
{
  Reread *request = data;

  request->snapshots = tdm_snapshot_store_reread (request->trace, NULL);
}

static void
reread_clear (void *data)
{
  Reread *request = data;

  tdm_trace_unref (request->trace);
  g_clear_pointer (&request->snapshots, g_array_unref);
}

static void
on_reread (void *owner, void *data)
{
  TdmSession *self = owner;
  GArray *snapshots = ((Reread *) data)->snapshots;

  if (snapshots == NULL)
    mark_stale (self);
  else
    tdm_session_notify (self, tdm_session_renew_snapshots (self, snapshots));
}

static gboolean
start_reread (void *data)
{
  TdmSession *self = data;

  if (!g_queue_is_empty (&self->edits))
    return G_SOURCE_CONTINUE;
  self->reread_source = 0;
  tdm_job_submit (self->reread_job, &(Reread){ .trace = tdm_trace_ref (self->view_state.trace) },
                  sizeof (Reread));
  return G_SOURCE_REMOVE;
}

static void
on_file_changed (TdmSession *self)
{
  if (self->reread_source == 0 && self->live.poll == 0 && self->reread_job != NULL)
    self->reread_source = g_timeout_add (REREAD_DELAY_MS, start_reread, self);
}

void
tdm_session_init_snapshots (TdmSession *self)
{
  static const TdmJobKind kind = {
    .work = reread, .done = on_reread, .clear = reread_clear, .interrupts = true
  };
  /* A monitor on a symbolic link would watch the link. */
  g_autofree char *target = realpath (self->view_state.trace->path, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (target != NULL ? target : self->view_state.trace->path);

  self->reread_job = tdm_job_new (&kind, self, NULL);
  self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_changed), self, G_CONNECT_SWAPPED);
}
