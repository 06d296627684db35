/* SPDX-License-Identifier: MIT */

#include "tdm-sidecar.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#include "tdm-error.h"
#include "tdm-output.h"
#include "tdm-rmv.h"
#include "time/tdm-snapshots.h"

#define FORMAT_VERSION 1
#define ADDED_PREFIX "Added "
#define REMOVED_PREFIX "Removed "

char *
tdm_sidecar_get_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "tidemark", "snapshots", NULL);
}

/* For a bad escape, GLib sets the error and returns a text all the same. */
static char *
read_value (GKeyFile *file, const char *group, const char *key, GError **error)
{
  GError *problem = NULL;
  g_autofree char *value = g_key_file_get_string (file, group, key, &problem);

  if (problem == NULL)
    return g_steal_pointer (&value);
  g_propagate_error (error, problem);
  return NULL;
}

static char *
read_name (GKeyFile *file, const char *group, GError **error)
{
  g_autofree char *escaped = g_key_file_get_value (file, group, "EscapedName", NULL);
  g_autofree char *name = escaped != NULL ? g_uri_unescape_string (escaped, NULL) : NULL;

  return name != NULL && g_utf8_validate (name, -1, NULL) ? g_steal_pointer (&name)
                                                          : read_value (file, group, "Name", error);
}

static bool
read_snapshot (GKeyFile *file, const char *group, GArray *list, GError **error)
{
  g_autofree char *name = read_name (file, group, error);
  g_autofree char *ticks = name != NULL ? read_value (file, group, "Ticks", error) : NULL;
  guint64 value;

  if (ticks == NULL || !g_ascii_string_to_unsigned (ticks, 10, 0, G_MAXUINT64, &value, error))
    return false;
  tdm_snapshots_append (list, &(TdmSnapshot){ .name = name, .stored_ticks = value });
  return true;
}

static bool
read_file (TdmSidecar *self, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (!g_key_file_load_from_file (file, self->choice.path, G_KEY_FILE_NONE, error))
    return false;
  if (g_key_file_get_integer (file, TDM_SIDECAR_GROUP, "Version", NULL) != FORMAT_VERSION)
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("They have a version that this release does not know"));

  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  for (size_t i = 0; groups[i] != NULL; i++)
    if ((g_str_has_prefix (groups[i], ADDED_PREFIX) && !read_snapshot (file, groups[i], self->added, error))
        || (g_str_has_prefix (groups[i], REMOVED_PREFIX)
            && !read_snapshot (file, groups[i], self->removed, error)))
      return false;
  /* A pipe may have come from any copy, so what was deleted through one stays in the files. */
  if (self->choice.claim != TDM_CLAIM_OWN && tdm_sidecar_is_of_pipes (self->choice.path))
    g_array_set_size (self->removed, 0);
  return true;
}

static bool
lock_folder (TdmSidecar *self, const char *folder, GError **error)
{
  self->lock_fd =
      g_mkdir_with_parents (folder, 0700) == 0 ? open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
  self->is_locked = self->lock_fd >= 0;
  if (self->is_locked && tdm_lock_file (self->lock_fd, LOCK_EX, NULL))
    return true;

  tdm_fail_errno (error);
  g_autofree char *shown = g_filename_display_name (folder);
  g_prefix_error (error, _ ("Cannot write to “%s”: "), shown);
  return false;
}

static char *
digest_content (const TdmTrace *trace)
{
  return trace->origin.digest != NULL ? g_strdup (trace->origin.digest) : tdm_rmv_digest_events (trace);
}

/* A recording's events change while it grows, but not which run it is of. */
static char *
digest_run (const TdmTrace *trace)
{
  g_autofree char *run =
      g_strdup_printf ("%" G_GUINT64_FORMAT " %u %s", trace->start_ticks, trace->system.process_id,
                       trace->system.date != NULL ? trace->system.date : "");

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, run, -1);
}

static void
choose (TdmSidecar *self, const TdmTrace *trace, const char *folder, GDir *entries)
{
  g_autofree char *content = digest_content (trace);
  /* Release 0.1 filed a recording under its content too. */
  g_autofree char *digest = trace->system.recording_version > 0 ? digest_run (trace) : g_strdup (content);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_auto (TdmSidecarOwner) owner;

  for (const char *name; (name = g_dir_read_name (entries)) != NULL;)
    if ((g_str_has_prefix (name, digest) || g_str_has_prefix (name, content))
        && g_str_has_suffix (name, ".ini"))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  tdm_sidecar_owner_init (&owner, trace->path);
  self->prefix = g_build_filename (folder, digest, NULL);
  self->choice = tdm_sidecar_choose (&owner, paths);
  self->has_others = paths->len > (self->choice.claim == TDM_CLAIM_OWN ? 1 : 0);
}

bool
tdm_sidecar_open (TdmSidecar *self, const TdmTrace *trace, TdmSidecarAccess access, GError **error)
{
  g_autofree char *folder = tdm_sidecar_get_folder ();
  bool locks = access == TDM_SIDECAR_CREATE || (access == TDM_SIDECAR_UPDATE && g_access (folder, R_OK) == 0);

  *self = (TdmSidecar){ .added = tdm_snapshots_new (), .removed = tdm_snapshots_new () };
  if (locks && !lock_folder (self, folder, error))
    return false;

  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  if (entries == NULL)
    return access != TDM_SIDECAR_CREATE || tdm_fail_errno (error);
  choose (self, trace, folder, entries);
  if (self->choice.path == NULL || read_file (self, error))
    return true;

  g_autofree char *shown = g_filename_display_name (self->choice.path);
  g_prefix_error (error, _ ("Cannot read the snapshots in “%s”: "), shown);
  return false;
}

void
tdm_sidecar_clear (TdmSidecar *self)
{
  if (self->is_locked)
    close (self->lock_fd);
  g_clear_pointer (&self->prefix, g_free);
  tdm_sidecar_choice_clear (&self->choice);
  g_clear_pointer (&self->added, g_array_unref);
  g_clear_pointer (&self->removed, g_array_unref);
  self->is_locked = false;
}

GArray *
tdm_sidecar_apply (const TdmSidecar *self, const GArray *in_file)
{
  GArray *list = tdm_snapshots_subtract (in_file, self->removed);
  g_autoptr (GArray) added = tdm_snapshots_subtract (self->added, list);

  for (guint i = 0; i < added->len; i++)
    tdm_snapshots_append (list, tdm_snapshots_get (added, i));
  return list;
}

static void
write_list (GKeyFile *file, const char *prefix, const GArray *list)
{
  for (guint i = 0; i < list->len; i++)
    {
      g_autofree char *group = g_strdup_printf ("%s%u", prefix, i);
      const char *name = tdm_snapshots_get (list, i)->name;

      g_key_file_set_string (file, group, "Name", name);
      /* A key file drops white space before a value, and escapes only some kinds of it. */
      if (strpbrk (name, "\f\v") != NULL)
        {
          g_autofree char *escaped = g_uri_escape_string (name, NULL, TRUE);

          g_key_file_set_value (file, group, "EscapedName", escaped);
        }
      g_key_file_set_uint64 (file, group, "Ticks", tdm_snapshots_get (list, i)->stored_ticks);
    }
}

static bool
write_file (const TdmSidecar *self, const TdmSidecarOwner *owner, const char *path, const GArray *added,
            const GArray *removed, GError **error)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autoptr (GFile) file = g_file_new_for_path (path);
  gsize length;

  g_key_file_set_integer (keys, TDM_SIDECAR_GROUP, "Version", FORMAT_VERSION);
  tdm_sidecar_owner_write (owner, self->choice.follows, keys);
  write_list (keys, ADDED_PREFIX, added);
  write_list (keys, REMOVED_PREFIX, removed);

  char *text = g_key_file_to_data (keys, &length, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, length);

  return tdm_output_save_bytes (file, TDM_OUTPUT_SNAPSHOT_EDITS, bytes, error);
}

bool
tdm_sidecar_save (const TdmSidecar *self, const TdmTrace *trace, const GArray *in_file, const GArray *wanted,
                  GError **error)
{
  g_autoptr (GArray) added = tdm_snapshots_subtract (wanted, in_file);
  g_autoptr (GArray) removed = tdm_snapshots_subtract (in_file, wanted);
  /* Even an empty one keeps another copy's from showing. */
  bool is_needed = added->len + removed->len > 0 || self->has_others;
  g_auto (TdmSidecarOwner) owner;

  tdm_sidecar_owner_init (&owner, trace->path);

  g_autofree char *path = tdm_sidecar_owner_build_path (&owner, self->prefix);

  if (is_needed && !write_file (self, &owner, path, added, removed, error))
    return false;
  /* Its own earlier one has another name if the file has changed since. */
  if (self->choice.claim != TDM_CLAIM_OWN || (is_needed && g_str_equal (self->choice.path, path)))
    return true;
  return g_unlink (self->choice.path) == 0 || errno == ENOENT || tdm_fail_errno (error);
}
