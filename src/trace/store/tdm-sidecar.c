/* SPDX-License-Identifier: MIT */

#include "store/tdm-sidecar.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#include "tdm-error.h"
#include "tdm-snapshots.h"

#define FORMAT_VERSION 1
#define HEADER_GROUP "Tidemark Snapshots"
#define ADDED_PREFIX "Added "
#define REMOVED_PREFIX "Removed "
/* Part of the stored format: with other values, no trace would find its snapshots again. */
#define SAMPLE_BYTES UINT64_C (4096)
#define SAMPLES_PER_STREAM UINT64_C (64)

char *
tdm_sidecar_get_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "tidemark", "snapshots", NULL);
}

static char *
name_for (const TdmTrace *trace)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < trace->container.streams->len; i++)
    {
      const TdmStream *stream = &g_array_index (trace->container.streams, TdmStream, i);
      uint64_t stride = MAX (SAMPLE_BYTES, stream->length / SAMPLES_PER_STREAM);

      g_checksum_update (digest, (const guchar *) &stream->length, sizeof stream->length);
      for (uint64_t at = 0; at < stream->length; at += stride)
        g_checksum_update (digest, trace->container.tokens + stream->offset + at,
                           (gssize) MIN (SAMPLE_BYTES, stream->length - at));
    }
  return g_strconcat (g_checksum_get_string (digest), ".ini", NULL);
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
  tdm_snapshots_append (list, &(TdmSnapshot){ name, value });
  return true;
}

static bool
read_file (TdmSidecar *self, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (!g_key_file_load_from_file (file, self->path, G_KEY_FILE_NONE, error))
    return false;
  if (g_key_file_get_integer (file, HEADER_GROUP, "Version", NULL) != FORMAT_VERSION)
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("They have a version that this release does not know"));

  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  for (size_t i = 0; groups[i] != NULL; i++)
    if ((g_str_has_prefix (groups[i], ADDED_PREFIX) && !read_snapshot (file, groups[i], self->added, error))
        || (g_str_has_prefix (groups[i], REMOVED_PREFIX)
            && !read_snapshot (file, groups[i], self->removed, error)))
      return false;
  return true;
}

static bool
lock_folder (TdmSidecar *self, const char *folder, GError **error)
{
  if (g_mkdir_with_parents (folder, 0700) == 0)
    self->lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) + 1;
  if (self->lock > 0 && tdm_lock_file (self->lock - 1, LOCK_EX, NULL))
    return true;

  tdm_fail_errno (error);
  g_autofree char *shown = g_filename_display_name (folder);
  g_prefix_error (error, _ ("Cannot write to “%s”: "), shown);
  return false;
}

bool
tdm_sidecar_open (TdmSidecar *self, const TdmTrace *trace, bool for_update, GError **error)
{
  g_autofree char *folder = tdm_sidecar_get_folder ();

  *self = (TdmSidecar){ .added = tdm_snapshots_new (), .removed = tdm_snapshots_new () };
  if (for_update && !lock_folder (self, folder, error))
    return false;
  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    return true;

  g_autofree char *name = name_for (trace);
  self->path = g_build_filename (folder, name, NULL);
  if (!g_file_test (self->path, G_FILE_TEST_EXISTS) || read_file (self, error))
    return true;

  g_autofree char *shown = g_filename_display_name (self->path);
  g_prefix_error (error, _ ("Cannot read the snapshots in “%s”: "), shown);
  return false;
}

void
tdm_sidecar_clear (TdmSidecar *self)
{
  if (self->lock > 0)
    close (self->lock - 1);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->added, g_array_unref);
  g_clear_pointer (&self->removed, g_array_unref);
  self->lock = 0;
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

bool
tdm_sidecar_save (const TdmSidecar *self, const GArray *in_file, const GArray *wanted, GError **error)
{
  g_autoptr (GArray) added = tdm_snapshots_subtract (wanted, in_file);
  g_autoptr (GArray) removed = tdm_snapshots_subtract (in_file, wanted);
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (added->len + removed->len == 0)
    return g_unlink (self->path) == 0 || errno == ENOENT || tdm_fail_errno (error);
  g_key_file_set_integer (file, HEADER_GROUP, "Version", FORMAT_VERSION);
  write_list (file, ADDED_PREFIX, added);
  write_list (file, REMOVED_PREFIX, removed);
  return g_key_file_save_to_file (file, self->path, error);
}
