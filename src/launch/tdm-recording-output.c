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
#include "tdm-rmv.h"
#include "tdm-sort.h"
#include "tdm-trace.h"

static bool
is_empty_file (const char *path)
{
  GStatBuf status;

  return g_lstat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size == 0;
}

/* A damaged trace may be replaced too, so its name is evidence enough. */
static bool
may_be_trace (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  g_autoptr (GMappedFile) file =
      g_str_has_suffix (lower, ".rmv") ? NULL : g_mapped_file_new (path, FALSE, NULL);
  char start[512] = "";

  if (file == NULL || g_mapped_file_get_length (file) == 0)
    return true;
  memcpy (start, g_mapped_file_get_contents (file), MIN (g_mapped_file_get_length (file), sizeof start - 1));
  return tdm_rmv_recognizes (start);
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
  if (is_there && S_ISREG (status.st_mode) && !may_be_trace (self->path))
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("“%s” is not a trace, so a recording does not replace it"),
                     shown);
  if (is_there)
    self->old_fd = open (self->path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
  if (g_access (folder, W_OK) != 0 || (is_there && self->old_fd < 0))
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

/* Adds the file at @path if a process of this run wrote it without reaching the launcher. */
static void
add_unannounced (GPtrArray *files, const char *path, uint64_t run_id)
{
  for (guint i = 0; i < files->len; i++)
    if (g_strcmp0 (((const TdmRecordedFile *) files->pdata[i])->path, path) == 0)
      return;

  g_autoptr (TdmRecordedFile) unannounced = tdm_recorded_file_new_unannounced (path, run_id);

  /* It may be a copy that someone made of a file that we know. */
  for (guint i = 0; unannounced != NULL && i < files->len; i++)
    if (((const TdmRecordedFile *) files->pdata[i])->recording_id == unannounced->recording_id)
      g_clear_pointer (&unannounced, tdm_recorded_file_free);
  if (unannounced != NULL)
    g_ptr_array_insert (files, 0, g_steal_pointer (&unannounced));
}

static void
gather_files (const TdmRecordingOutput *self, GPtrArray *files, uint64_t run_id)
{
  g_autofree char *folder = g_path_get_dirname (self->path);
  g_autofree char *stem = g_path_get_basename (self->path);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name;

  for (guint i = 0; i < files->len; i++)
    tdm_recorded_file_verify (files->pdata[i]);
  add_unannounced (files, self->path, run_id);
  /* Where the name was taken, a process has put its id before the extension. */
  if (strrchr (stem, '.') != NULL)
    *strrchr (stem, '.') = '\0';
  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    if (g_str_has_prefix (name, stem) && name[strlen (stem)] == '-')
      {
        g_autofree char *path = g_build_filename (folder, name, NULL);

        add_unannounced (files, path, run_id);
      }
  g_ptr_array_sort (files, compare_files);
}

static bool
has_allocations (const char *path)
{
  g_autoptr (TdmTrace) trace = tdm_trace_open (path, NULL, NULL, NULL, NULL);

  /* What cannot be opened may still be worth more than nothing. */
  return trace != NULL ? tdm_trace_has_own_allocations (trace) : !is_empty_file (path);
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
  if (largest->peak_bytes == 0 && !largest->was_moved && self->has_old && has_allocations (self->path))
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

/* Whether the file that was to be replaced still has the name. Any other one there is not ours to replace. */
static bool
is_old_in_place (const TdmRecordingOutput *self)
{
  GStatBuf old;
  GStatBuf named;

  return self->old_fd >= 0 && fstat (self->old_fd, &old) == 0 && g_lstat (self->path, &named) == 0
         && old.st_dev == named.st_dev && old.st_ino == named.st_ino;
}

static bool
replace_old (TdmRecordingOutput *self, TdmRecordedFile *file)
{
  g_autofree char *folder = g_path_get_dirname (self->path);

  if (g_rename (file->path, self->path) != 0)
    return false;
  flush_to_disk (folder);
  g_free (file->path);
  file->path = g_strdup (self->path);
  self->has_old = false;
  return true;
}

static bool
give_name (TdmRecordingOutput *self, const GPtrArray *files, TdmRecordedFile *file)
{
  if (self->has_old)
    return replace_old (self, file);
  make_way (self, files, file);
  return g_str_equal (file->path, self->path) || tdm_recorded_file_move (file, self->path);
}

TdmRecordingOutcome
tdm_recording_output_settle (TdmRecordingOutput *self, GPtrArray *files, uint64_t run_id)
{
  gather_files (self, files, run_id);
  self->has_old = is_old_in_place (self);

  TdmRecordedFile *largest = files->len > 0 ? files->pdata[0] : NULL;
  bool can_be_named = files->len > 0 && largest->path != NULL && !largest->was_moved;

  if (can_be_named && self->has_old && largest->error == 0 && !flush_to_disk (largest->path))
    largest->error = errno;

  TdmRecordingOutcome outcome = judge (self, files);

  if (!can_be_named || (self->has_old && outcome != TDM_OUTCOME_WHOLE) || give_name (self, files, largest))
    return outcome;
  return outcome == TDM_OUTCOME_WHOLE ? TDM_OUTCOME_NAME_TAKEN : outcome;
}

void
tdm_recording_output_clear (TdmRecordingOutput *self)
{
  if (self->old_fd >= 0)
    close (self->old_fd);
  if (self->claim >= 0)
    close (self->claim);
  g_free (self->path);
  *self = TDM_RECORDING_OUTPUT_INIT;
}
