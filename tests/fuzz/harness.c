/* SPDX-License-Identifier: MIT */

#include "harness.h"
#include "tdm-open.h"
#include "tdm-rmv.h"

#include <ftw.h>
#include <stdio.h>

#include "queries.h"
#include "tdm-error.h"
#include "tdm-sidecar.h"
#include "tdm-snapshot-store.h"

#define DRAW_ONE_IN 16
#define OPEN_FOLDERS 4

static char *folder;

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return remove (path);
}

static void
remove_folder (void)
{
  nftw (folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *
harness_get_path (void)
{
  static char *path;

  if (path != NULL)
    return path;
  folder = g_dir_make_tmp ("tidemark-fuzz-XXXXXX", NULL);
  g_assert_nonnull (folder);
  atexit (remove_folder);
  g_setenv ("XDG_DATA_HOME", folder, TRUE);
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  return path = g_build_filename (folder, "input.rmv", NULL);
}

void
harness_write_file (const char *path, const void *data, size_t size)
{
  /* GLib 2.74 would leave the end of a longer file in place. */
  remove (path);
  g_assert_true (g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

uint32_t
harness_get_seed (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);

  return g_bytes_hash (bytes) * 0x9e3779b1u >> 8;
}

static void
check_saved (const TdmTrace *trace, const GArray *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TdmTrace) again = tdm_trace_open (trace->path, NULL, NULL, NULL, &error);
  g_autoptr (GArray) listed = again != NULL ? tdm_snapshot_store_list (again, &error) : NULL;

  g_assert_no_error (error);
  g_assert_nonnull (listed);

  g_autofree char *before =
      trace->origin.digest != NULL ? g_strdup (trace->origin.digest) : tdm_rmv_digest_events (trace);
  g_autofree char *after =
      again->origin.digest != NULL ? g_strdup (again->origin.digest) : tdm_rmv_digest_events (again);

  g_assert_cmpstr (after, ==, before);
  g_assert_cmpuint (again->n_events, ==, trace->n_events);
  g_assert_cmpuint (again->damage->len, ==, trace->damage->len);
  g_assert_cmpuint (listed->len, ==, expected->len);
  for (guint i = 0; i < expected->len; i++)
    g_assert_cmpint (tdm_snapshots_find (listed, tdm_snapshots_get (expected, i)), >=, 0);
}

/* Takes @edit. Returns the new list, or NULL if the edit is one that a user may not make. */
static GArray *
save (const TdmTrace *trace, TdmSnapshotEdit *edit)
{
  g_autoptr (GError) error = NULL;
  GArray *snapshots = tdm_snapshot_store_apply (trace, edit, &error);

  if (snapshots != NULL)
    check_saved (trace, snapshots);
  else
    g_assert_error (error, TDM_ERROR, TDM_ERROR_INVALID);
  tdm_snapshot_edit_free (edit);
  return snapshots;
}

void
harness_edit_snapshots (const TdmTrace *trace, const char *name, uint32_t seed)
{
  g_autoptr (GArray) snapshots = save (trace, tdm_snapshot_edit_new_add (trace, name, trace->duration / 2));
  g_auto (TdmSidecar) sidecar = { 0 };

  if (snapshots != NULL)
    {
      TdmSnapshotEdit *edit =
          tdm_snapshot_edit_new_rename (tdm_snapshots_get (snapshots, seed / 2 % snapshots->len), "renamed");

      g_array_set_size (edit->add, seed % 2);

      g_autoptr (GArray) rest = save (trace, edit);

      g_assert_true (rest == NULL || rest->len == snapshots->len - 1 + seed % 2);
    }
  /* The next input can have the same events, and would find these edits. */
  if (tdm_sidecar_open (&sidecar, trace, TDM_SIDECAR_READ, NULL) && sidecar.choice.claim == TDM_CLAIM_OWN)
    remove (sidecar.choice.path);
}

TdmTrace *
harness_use_trace (uint32_t seed)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TdmTrace) trace = tdm_trace_open (harness_get_path (), NULL, NULL, NULL, &error);

  g_assert_true ((trace == NULL) != (error == NULL));
  if (trace == NULL)
    return NULL;

  g_autoptr (GArray) snapshots = tdm_snapshot_store_list (trace, &error);

  g_assert_no_error (error);
  ask_everything (trace, snapshots, seed);
  if (seed % DRAW_ONE_IN == 0)
    draw_timeline (trace, snapshots, seed);
  harness_edit_snapshots (trace, NULL, seed);
  return g_steal_pointer (&trace);
}
