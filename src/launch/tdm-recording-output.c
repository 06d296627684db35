/* SPDX-License-Identifier: MIT */

#include "tdm-recording-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "tdm-error.h"
#include "tdm-file-name.h"
#include "tdm-open.h"
#include "tdm-record-protocol.h"
#include "tdm-sort.h"
#include "tdm-trace.h"

static bool
exists (const char *path)
{
  GStatBuf status;

  return g_lstat (path, &status) == 0;
}

static bool
is_empty_file (const char *path)
{
  GStatBuf status;

  return g_lstat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size == 0;
}

/* The file appears only with the program's first device, so a lock on it would come too late. A socket's
 * abstract name goes with its process, however that ends. */
static bool
claim_name (TdmRecordingOutput *self, const char *folder)
{
  g_autofree char *name = g_path_get_basename (self->path);
  GStatBuf status;

  if (g_stat (folder, &status) != 0)
    return true;

  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_MD5, name, -1);
  g_autofree char *socket_name =
      g_strdup_printf ("tidemark-output-%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT "-%s",
                       (guint64) status.st_dev, (guint64) status.st_ino, digest);

  self->claim = tdm_launcher_listen (socket_name);
  return self->claim >= 0 || errno != EADDRINUSE;
}

/* An earlier run that was killed may have left its old file under the same process id. */
static bool
move_old_aside (TdmRecordingOutput *self)
{
  g_autofree char *aside = g_strdup_printf ("%s.replaced-%d", self->path, getpid ());

  for (unsigned attempt = 2; exists (aside); attempt++)
    {
      g_free (aside);
      aside = g_strdup_printf ("%s.replaced-%d-%u", self->path, getpid (), attempt);
    }
  if (g_rename (self->path, aside) != 0)
    return false;
  self->old_fd = open (aside, O_PATH | O_NOFOLLOW | O_CLOEXEC);
  self->old = g_steal_pointer (&aside);
  return true;
}

bool
tdm_recording_output_prepare (TdmRecordingOutput *self, const char *path, bool replace, GError **error)
{
  self->path = g_canonicalize_filename (path, NULL);

  g_autofree char *folder = g_path_get_dirname (self->path);
  g_autofree char *shown = g_filename_display_name (self->path);

  if (!claim_name (self, folder) || tdm_path_is_being_recorded (self->path))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("Cannot write “%s”: another recording is using it"),
                     shown);

  GStatBuf status;
  bool is_there = g_lstat (self->path, &status) == 0;

  if (is_there && !replace)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS, _ ("“%s” exists already; --force replaces it"),
                   shown);
      return false;
    }
  if (is_there && !S_ISREG (status.st_mode) && !S_ISLNK (status.st_mode))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("Cannot write “%s”: it is not a plain file"), shown);
  if (g_access (folder, W_OK) != 0 || (is_there && !move_old_aside (self)))
    {
      tdm_fail_errno (error);
      g_prefix_error (error, _ ("Cannot write “%s”: "), shown);
      return false;
    }
  return true;
}

static TdmRecordedFile *
find_holder (const TdmRecordingOutput *self, const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    {
      TdmRecordedFile *file = files->pdata[i];

      if (g_strcmp0 (file->path, self->path) == 0)
        return file;
    }
  return NULL;
}

static int
compare_files (const void *a, const void *b)
{
  const TdmRecordedFile *left = *(TdmRecordedFile *const *) a;
  const TdmRecordedFile *right = *(TdmRecordedFile *const *) b;

  if ((left->path == NULL) != (right->path == NULL))
    return left->path == NULL ? 1 : -1;
  return TDM_COMPARE (right->peak_bytes, left->peak_bytes);
}

static void
gather_files (const TdmRecordingOutput *self, GPtrArray *files, uint64_t run_id)
{
  for (guint i = 0; i < files->len; i++)
    tdm_recorded_file_verify (files->pdata[i]);

  g_autoptr (TdmRecordedFile) unannounced =
      find_holder (self, files) == NULL ? tdm_recorded_file_new_unannounced (self->path, run_id) : NULL;

  /* It may be a copy that someone made of a file that we know. */
  for (guint i = 0; unannounced != NULL && i < files->len; i++)
    if (((const TdmRecordedFile *) files->pdata[i])->recording_id == unannounced->recording_id)
      g_clear_pointer (&unannounced, tdm_recorded_file_free);
  if (unannounced != NULL)
    g_ptr_array_insert (files, 0, g_steal_pointer (&unannounced));
  g_ptr_array_sort (files, compare_files);
}

static bool
has_allocations (const char *path)
{
  g_autoptr (TdmTrace) trace = tdm_trace_open (path, NULL, NULL, NULL, NULL);

  /* What cannot be opened may still be worth more than nothing. */
  return trace != NULL ? trace->n_allocations > 0 : !is_empty_file (path);
}

static TdmRecordingOutcome
judge (const TdmRecordingOutput *self, const GPtrArray *files)
{
  if (files->len == 0)
    return TDM_OUTCOME_NOTHING;
  /* One that was cut short may be the one that would have used the most. */
  for (guint i = 0; i < files->len; i++)
    if (((const TdmRecordedFile *) files->pdata[i])->error != 0)
      return TDM_OUTCOME_FAILED;

  const TdmRecordedFile *largest = files->pdata[0];

  if (largest->path == NULL)
    return TDM_OUTCOME_NOTHING;
  if (largest->peak_bytes == 0 && !largest->was_moved && self->old != NULL && has_allocations (self->old))
    return TDM_OUTCOME_NO_ALLOCATION;
  return TDM_OUTCOME_WHOLE;
}

/* Moves the recording that has the name, unless that is @rightful. */
static void
make_way (const TdmRecordingOutput *self, const GPtrArray *files, const TdmRecordedFile *rightful)
{
  TdmRecordedFile *holder = find_holder (self, files);
  char beside[PATH_MAX];

  if (holder == NULL || holder == rightful)
    return;
  for (unsigned attempt = 1; tdm_file_name_beside (beside, self->path, holder->process_id, attempt);
       attempt++)
    if (tdm_recorded_file_move (holder, beside))
      return;
}

/* Of a file or a folder. Some file systems have nothing to flush, and say so with EINVAL. */
static bool
flush_to_disk (const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);

  if (fd < 0)
    return false;

  bool is_flushed = fsync (fd) == 0 || errno == EINVAL;
  int error = errno;

  close (fd);
  errno = error;
  return is_flushed;
}

static void
delete_old (TdmRecordingOutput *self)
{
  g_autofree char *folder = g_path_get_dirname (self->path);

  flush_to_disk (folder);
  g_unlink (self->old);
  g_clear_pointer (&self->old, g_free);
}

static void
put_old_back (TdmRecordingOutput *self)
{
  char found[PATH_MAX];

  if (!exists (self->old) && tdm_file_find_name (self->old_fd, found))
    {
      g_free (self->old);
      self->old = g_strdup (found);
      return;
    }
  if (exists (self->path) && !is_empty_file (self->path))
    return;
  self->old_is_back = g_rename (self->old, self->path) == 0;
  if (self->old_is_back)
    g_clear_pointer (&self->old, g_free);
}

TdmRecordingOutcome
tdm_recording_output_settle (TdmRecordingOutput *self, GPtrArray *files, uint64_t run_id)
{
  gather_files (self, files, run_id);

  TdmRecordedFile *largest = files->len > 0 ? files->pdata[0] : NULL;
  bool can_be_named = files->len > 0 && largest->path != NULL && !largest->was_moved;

  if (can_be_named && self->old != NULL && largest->error == 0 && !flush_to_disk (largest->path))
    largest->error = errno;

  TdmRecordingOutcome outcome = judge (self, files);

  if (can_be_named && (self->old == NULL || outcome == TDM_OUTCOME_WHOLE))
    {
      make_way (self, files, largest);

      bool is_named = g_str_equal (largest->path, self->path) || tdm_recorded_file_move (largest, self->path);

      if (is_named && self->old != NULL)
        delete_old (self);
      if (!is_named && outcome == TDM_OUTCOME_WHOLE)
        outcome = TDM_OUTCOME_NAME_TAKEN;
    }
  if (self->old != NULL)
    {
      make_way (self, files, NULL);
      put_old_back (self);
    }
  return outcome;
}

void
tdm_recording_output_clear (TdmRecordingOutput *self)
{
  if (self->old != NULL && exists (self->old))
    put_old_back (self);
  if (self->old_fd >= 0)
    close (self->old_fd);
  if (self->claim >= 0)
    close (self->claim);
  g_free (self->path);
  g_free (self->old);
  *self = TDM_RECORDING_OUTPUT_INIT;
}
