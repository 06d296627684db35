/* SPDX-License-Identifier: MIT */

#include "session/tdm-loader.h"
#include "tdm-open.h"

#include <glib/gi18n.h>

#include "session/tdm-job.h"
#include "settings/tdm-settings.h"
#include "tdm-error.h"

#define PROGRESS_STEPS 1000
#define PROGRESS_INTERVAL_MS 30

typedef struct
{
  int steps;
  TdmTimeline *preview;
} Progress;

struct _TdmLoader
{
  TdmJob *job;
  Progress *progress; /* shared with the request, which can outlive the loader */
  guint timer;
  TdmLoadingFunc loading;
  TdmLoadedFunc loaded;
  void *owner;
};

typedef struct
{
  GFile *file;
  GStrv more_paths;
  Progress *progress;
  TdmMode mode;
  uint32_t device;
  TdmTrace *trace;
  GPtrArray *other_devices;
  GArray *snapshots;
  TdmTimeline *timeline;
  TdmContents contents;
  GError *error;
} Request;

char *
tdm_file_get_title (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);

  return tdm_text_printable (name != NULL ? name : "");
}

static void
note_progress (double fraction, void *data)
{
  g_atomic_int_set (&((Progress *) data)->steps, (int) (fraction * PROGRESS_STEPS));
}

static void
note_preview (const TdmTrace *trace, void *data)
{
  g_atomic_pointer_set (&((Progress *) data)->preview, tdm_timeline_new (trace, TDM_MODE_HEAP, 0));
}

static void
progress_clear (void *data)
{
  g_clear_pointer (&((Progress *) data)->preview, tdm_timeline_free);
}

static void
load (void *data, GCancellable *cancellable)
{
  Request *request = data;
  const char *path = g_file_peek_path (request->file);

  if (path == NULL)
    tdm_fail (&request->error, TDM_ERROR_UNREADABLE, _ ("It is not on this computer; copy it here first"));
  else
    request->trace = tdm_trace_load (&(TdmLoad){ .path = path,
                                                 .more_paths = (const char *const *) request->more_paths,
                                                 .cancellable = cancellable,
                                                 .progress = note_progress,
                                                 .progress_data = request->progress,
                                                 .error = &request->error,
                                                 .device = request->device,
                                                 .other_devices = request->other_devices,
                                                 .preview = note_preview,
                                                 .follows_recording = true });
  if (request->trace == NULL)
    {
      g_autofree char *title = tdm_file_get_title (request->file);

      g_prefix_error (&request->error, _ ("Cannot open “%s”: "), title);
      return;
    }
  request->snapshots = tdm_snapshot_store_list (request->trace, &request->error);
  request->contents = tdm_trace_find_contents (request->trace);
  request->timeline = tdm_timeline_new (request->trace, request->mode, 0);
}

static void
request_clear (void *data)
{
  Request *request = data;

  g_object_unref (request->file);
  g_strfreev (request->more_paths);
  g_clear_pointer (&request->other_devices, g_ptr_array_unref);
  g_atomic_rc_box_release_full (request->progress, progress_clear);
  g_clear_pointer (&request->trace, tdm_trace_unref);
  g_clear_pointer (&request->snapshots, g_array_unref);
  g_clear_pointer (&request->timeline, tdm_timeline_free);
  g_clear_error (&request->error);
}

static void
on_loaded (void *owner, void *data)
{
  TdmLoader *self = owner;
  Request *request = data;
  g_autoptr (TdmSession) session = NULL;

  g_clear_handle_id (&self->timer, g_source_remove);
  if (request->trace != NULL)
    session = tdm_session_new (g_steal_pointer (&request->trace), g_steal_pointer (&request->other_devices),
                               g_steal_pointer (&request->snapshots), g_steal_pointer (&request->timeline),
                               request->contents);
  self->loaded (self->owner, session, request->error);
}

static gboolean
show_progress (void *data)
{
  TdmLoader *self = data;

  self->loading (self->owner, (double) g_atomic_int_get (&self->progress->steps) / PROGRESS_STEPS,
                 g_atomic_pointer_exchange (&self->progress->preview, NULL));
  return G_SOURCE_CONTINUE;
}

TdmLoader *
tdm_loader_new (GFile *file, char *const *more_paths, uint32_t device, TdmLoadingFunc loading,
                TdmLoadedFunc loaded, void *owner)
{
  static const TdmJobKind kind = {
    .work = load, .done = on_loaded, .clear = request_clear, .interrupts = true
  };
  TdmLoader *self = g_new (TdmLoader, 1);

  *self = (TdmLoader){ .job = tdm_job_new (&kind, self, NULL),
                       .progress = g_atomic_rc_box_new0 (Progress),
                       .timer = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self),
                       .loading = loading,
                       .loaded = loaded,
                       .owner = owner };
  show_progress (self);
  tdm_job_submit (
      self->job,
      &(Request){ .file = g_object_ref (file),
                  .more_paths = g_strdupv ((char **) more_paths),
                  .progress = g_atomic_rc_box_acquire (self->progress),
                  .mode = tdm_settings_get_mode (tdm_settings_get_default ()),
                  .device = device,
                  .other_devices = g_ptr_array_new_with_free_func ((GDestroyNotify) tdm_trace_unref) },
      sizeof (Request));
  return self;
}

void
tdm_loader_free (TdmLoader *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  tdm_job_free (self->job);
  g_atomic_rc_box_release_full (self->progress, progress_clear);
  g_free (self);
}
