/* SPDX-License-Identifier: MIT */

#include "tdm-recording-output.h"
#include "tdm-open.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "tdm-error.h"
#include "tdm-sort.h"
#include "tdm-trace-file.h"
#include "tdm-trace.h"

bool
tdm_recording_output_prepare (TdmRecordingOutput *self, const char *path, bool replace, GError **error)
{
  self->path = g_canonicalize_filename (path, NULL);

  g_autofree char *folder = g_path_get_dirname (self->path);
  g_autofree char *shown = g_filename_display_name (self->path);
  g_autofree char *aside = g_strdup_printf ("%s.replaced-%d", self->path, getpid ());
  GStatBuf status;
  bool exists = g_lstat (self->path, &status) == 0;

  if (exists && !replace)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS, _ ("“%s” exists already; --force replaces it"),
                   shown);
      return false;
    }
  if (exists && !S_ISREG (status.st_mode) && !S_ISLNK (status.st_mode))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("Cannot write “%s”: it is not a plain file"), shown);
  if (g_access (folder, W_OK) != 0 || (exists && g_rename (self->path, aside) != 0))
    {
      tdm_fail_errno (error);
      g_prefix_error (error, _ ("Cannot write “%s”: "), shown);
      return false;
    }
  self->old = exists ? g_steal_pointer (&aside) : NULL;
  return true;
}

static bool
exists (const char *path)
{
  GStatBuf status;

  return g_lstat (path, &status) == 0;
}

static void
move (TdmRecordedFile *file, const char *path)
{
  if (exists (path) || g_rename (file->path, path) != 0)
    return;
  g_free (file->path);
  file->path = g_strdup (path);
}

static TdmRecordedFile *
find_named (const TdmRecordingOutput *self, const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    if (g_strcmp0 (((TdmRecordedFile *) files->pdata[i])->path, self->path) == 0)
      return files->pdata[i];
  return NULL;
}

/* A program in a sandbox can write its trace without reaching the launcher. */
static void
add_unannounced (const TdmRecordingOutput *self, GPtrArray *files)
{
  g_autoptr (TdmTrace) trace =
      find_named (self, files) == NULL ? tdm_trace_open (self->path, NULL, NULL, NULL, NULL) : NULL;

  if (trace != NULL)
    g_ptr_array_insert (
        files, 0,
        g_memdup2 (&(TdmRecordedFile){ g_strdup (self->path), NULL, trace->system.process_id,
                                       trace->ledger.peak.bytes, trace->damage->len > 0 ? EIO : 0 },
                   sizeof (TdmRecordedFile)));
}

static int
compare_files (const void *a, const void *b)
{
  const TdmRecordedFile *left = *(TdmRecordedFile *const *) a;
  const TdmRecordedFile *right = *(TdmRecordedFile *const *) b;

  return (left->path == NULL) != (right->path == NULL) ? (left->path == NULL ? 1 : -1)
                                                       : TDM_COMPARE (right->peak_bytes, left->peak_bytes);
}

bool
tdm_recording_output_settle (TdmRecordingOutput *self, GPtrArray *files, bool *kept_old)
{
  add_unannounced (self, files);
  g_ptr_array_sort (files, compare_files);

  TdmRecordedFile *largest =
      files->len > 0 && ((TdmRecordedFile *) files->pdata[0])->path != NULL ? files->pdata[0] : NULL;
  TdmRecordedFile *holder = find_named (self, files);
  bool is_whole = largest != NULL;
  char beside[PATH_MAX];

  /* One that was cut short may be the one that would have used the most. */
  for (guint i = 0; i < files->len; i++)
    is_whole &= ((TdmRecordedFile *) files->pdata[i])->error == 0;
  *kept_old = !is_whole && self->old != NULL;

  for (unsigned attempt = 1;
       holder != NULL && (holder != largest || *kept_old) && g_str_equal (holder->path, self->path)
       && tdm_trace_file_name_beside (beside, self->path, holder->process_id, attempt);
       attempt++)
    move (holder, beside);
  if (*kept_old)
    g_rename (self->old, self->path);
  else if (largest != NULL)
    move (largest, self->path);
  if (self->old != NULL && !*kept_old)
    g_unlink (self->old);
  g_clear_pointer (&self->old, g_free);
  return is_whole && g_str_equal (largest->path, self->path);
}

void
tdm_recording_output_clear (TdmRecordingOutput *self)
{
  if (self->old != NULL && !exists (self->path))
    g_rename (self->old, self->path);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->old, g_free);
}
