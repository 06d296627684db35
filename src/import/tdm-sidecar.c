/* SPDX-License-Identifier: MIT */

#include "tdm-sidecar.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#include "tdm-error.h"
#include "tdm-rmv.h"
#include "time/tdm-snapshots.h"

#define FORMAT_VERSION 1
#define HEADER_GROUP "Tidemark Snapshots"
#define ADDED_PREFIX "Added "
#define REMOVED_PREFIX "Removed "
#define PIPE_SUFFIX "-pipe.ini"

char *
tdm_sidecar_get_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "tidemark", "snapshots", NULL);
}

/* The file that a set of edits belongs to. All pipes count as one. */
typedef struct
{
  char *set_path; /* named after what a rename keeps and a copy does not */
  char *uri;      /* NULL for a pipe */
  uint64_t size;
} Owner;

static Owner
owner_of (const TdmSidecar *self, const TdmTrace *trace)
{
  g_autofree char *path = g_str_equal (trace->path, "-") ? NULL : realpath (trace->path, NULL);
  GStatBuf status;

  if (path == NULL || g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return (Owner){ g_strconcat (self->prefix, PIPE_SUFFIX, NULL) };
  return (Owner){ g_strdup_printf ("%s-%jx-%jx-%jx.%lx.ini", self->prefix, (uintmax_t) status.st_ino,
                                   (uintmax_t) status.st_size, (uintmax_t) status.st_mtim.tv_sec,
                                   status.st_mtim.tv_nsec),
                  g_filename_to_uri (path, NULL, NULL), status.st_size };
}

static void
owner_clear (Owner *self)
{
  g_free (self->set_path);
  g_free (self->uri);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Owner, owner_clear)

/* How good a claim a file has to a set, from the worst. */
typedef enum
{
  CLAIM_NONE,
  CLAIM_UNOWNED, /* the set names no file */
  CLAIM_MOVED,   /* its file is gone and was of this size, as after a move to another disk */
  CLAIM_PLACE,   /* its file was at this path */
  CLAIM_OWN,
} Claim;

static Claim
weigh_claim (const TdmSidecar *self, const Owner *owner, const char *path)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (g_str_equal (path, owner->set_path))
    return CLAIM_OWN;
  if (g_strv_contains ((const char *[]){ ".ini", PIPE_SUFFIX, NULL }, path + strlen (self->prefix)))
    return CLAIM_UNOWNED;

  g_autofree char *uri =
      g_str_has_suffix (path, ".ini") && g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL)
          ? g_key_file_get_value (file, HEADER_GROUP, "File", NULL)
          : NULL;
  g_autofree char *former = uri != NULL ? g_filename_from_uri (uri, NULL, NULL) : NULL;

  if (former == NULL || owner->uri == NULL)
    return CLAIM_NONE;
  if (g_str_equal (uri, owner->uri))
    return CLAIM_PLACE;
  return g_key_file_get_uint64 (file, HEADER_GROUP, "Size", NULL) == owner->size
                 && !g_file_test (former, G_FILE_TEST_EXISTS)
             ? CLAIM_MOVED
             : CLAIM_NONE;
}

/* The set with the best claim, and of those the latest. */
static void
choose_set (TdmSidecar *self, const TdmTrace *trace, const char *folder, GDir *entries)
{
  g_auto (Owner) owner = owner_of (self, trace);
  TdmWide best = 0;

  for (const char *name; (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      Claim claim = g_str_has_prefix (path, self->prefix) ? weigh_claim (self, &owner, path) : CLAIM_NONE;
      GStatBuf status;

      if (claim == CLAIM_NONE || g_stat (path, &status) != 0)
        continue;

      TdmWide rank = (TdmWide) claim << 96 | (TdmWide) (uint64_t) status.st_mtim.tv_sec << 32
                     | (uint32_t) status.st_mtim.tv_nsec;

      self->has_others |= claim != CLAIM_OWN;
      if (rank <= best)
        continue;
      best = rank;
      self->is_own = claim == CLAIM_OWN;
      g_free (self->path);
      self->path = g_steal_pointer (&path);
    }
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
  /* A pipe may have come from any copy, so what was deleted through one stays in the files. */
  if (!self->is_own && g_str_has_suffix (self->path, PIPE_SUFFIX))
    g_array_set_size (self->removed, 0);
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
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  if (entries == NULL)
    return !for_update || tdm_fail_errno (error);

  g_autofree char *digest =
      trace->origin.digest != NULL ? g_strdup (trace->origin.digest) : tdm_rmv_digest_events (trace);

  self->prefix = g_build_filename (folder, digest, NULL);
  choose_set (self, trace, folder, entries);
  if (self->path == NULL || read_file (self, error))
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
  g_clear_pointer (&self->prefix, g_free);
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
tdm_sidecar_save (const TdmSidecar *self, const TdmTrace *trace, const GArray *in_file, const GArray *wanted,
                  GError **error)
{
  g_autoptr (GArray) added = tdm_snapshots_subtract (wanted, in_file);
  g_autoptr (GArray) removed = tdm_snapshots_subtract (in_file, wanted);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_auto (Owner) owner = owner_of (self, trace);
  /* Even an empty set keeps another's from showing. */
  bool is_needed = added->len + removed->len > 0 || self->has_others;

  g_key_file_set_integer (file, HEADER_GROUP, "Version", FORMAT_VERSION);
  if (owner.uri != NULL)
    {
      g_key_file_set_value (file, HEADER_GROUP, "File", owner.uri);
      g_key_file_set_uint64 (file, HEADER_GROUP, "Size", owner.size);
    }
  write_list (file, ADDED_PREFIX, added);
  write_list (file, REMOVED_PREFIX, removed);
  if (is_needed && !g_key_file_save_to_file (file, owner.set_path, error))
    return false;
  if (!self->is_own || (is_needed && g_str_equal (self->path, owner.set_path)))
    return true;
  return g_unlink (self->path) == 0 || errno == ENOENT || tdm_fail_errno (error);
}
