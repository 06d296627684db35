/* SPDX-License-Identifier: MIT */

#include "tdm-snapshots.h"

#include <glib/gi18n.h>
#include <string.h>

#include "tdm-error.h"
#include "tdm-text.h"

static void
clear_snapshot (void *data)
{
  g_free (((TdmSnapshot *) data)->name);
}

GArray *
tdm_snapshots_new (void)
{
  GArray *snapshots = g_array_new (FALSE, FALSE, sizeof (TdmSnapshot));

  g_array_set_clear_func (snapshots, clear_snapshot);
  return snapshots;
}

GArray *
tdm_snapshots_copy (const GArray *snapshots)
{
  GArray *copy = tdm_snapshots_new ();

  for (guint i = 0; i < snapshots->len; i++)
    tdm_snapshots_append (copy, tdm_snapshots_get (snapshots, i));
  return copy;
}

void
tdm_snapshots_append (GArray *snapshots, const TdmSnapshot *snapshot)
{
  TdmSnapshot copy = *snapshot;

  copy.name = g_strdup (snapshot->name);
  g_array_append_val (snapshots, copy);
}

bool
tdm_snapshot_equal (const TdmSnapshot *a, const TdmSnapshot *b)
{
  return a->stored_ticks == b->stored_ticks && a->recorded == b->recorded && g_str_equal (a->name, b->name);
}

int
tdm_snapshots_find (const GArray *snapshots, const TdmSnapshot *snapshot)
{
  for (guint i = 0; i < snapshots->len; i++)
    if (tdm_snapshot_equal (tdm_snapshots_get (snapshots, i), snapshot))
      return (int) i;
  return -1;
}

int
tdm_snapshots_find_name (const GArray *snapshots, const char *name)
{
  for (guint i = 0; i < snapshots->len; i++)
    if (g_str_equal (tdm_snapshots_get (snapshots, i)->name, name))
      return (int) i;
  return -1;
}

static GHashTable *
collect_names (const GArray *snapshots)
{
  GHashTable *names = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < snapshots->len; i++)
    g_hash_table_add (names, tdm_snapshots_get (snapshots, i)->name);
  return names;
}

GPtrArray *
tdm_snapshots_list_shared_names (const GArray *snapshots, const GArray *others)
{
  g_autoptr (GHashTable) unmatched = collect_names (others);
  GPtrArray *shared = g_ptr_array_new ();

  for (guint i = 0; i < snapshots->len; i++)
    if (g_hash_table_remove (unmatched, tdm_snapshots_get (snapshots, i)->name))
      g_ptr_array_add (shared, tdm_snapshots_get (snapshots, i)->name);
  return shared;
}

char *
tdm_snapshots_suggest_name (const GArray *snapshots)
{
  g_autoptr (GHashTable) taken = collect_names (snapshots);

  for (guint number = 1;; number++)
    {
      /* Translators: the name of a new snapshot; at most 32 characters */
      g_autofree char *name = g_strdup_printf (_ ("Snapshot %u"), number);

      if (!g_hash_table_contains (taken, name))
        return g_steal_pointer (&name);
    }
}

bool
tdm_snapshots_check_name (const GArray *snapshots, const char *name, GError **error)
{
  if (*name == '\0')
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("A snapshot needs a name"));
  if (!g_utf8_validate (name, -1, NULL))
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("A name must be valid UTF-8"));
  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    if (tdm_text_is_control (g_utf8_get_char (at)))
      return tdm_fail (error, TDM_ERROR_INVALID, _ ("A name can have only printable characters"));
  if (g_utf8_strlen (name, -1) > TDM_MAX_SNAPSHOT_CHARACTERS)
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("A name can have at most %d characters"),
                     TDM_MAX_SNAPSHOT_CHARACTERS);
  if (strlen (name) > TDM_MAX_SNAPSHOT_BYTES)
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("A name can take at most %d bytes"),
                     TDM_MAX_SNAPSHOT_BYTES);
  if (tdm_snapshots_find_name (snapshots, name) >= 0)
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("There is already a snapshot named “%s”"), name);
  return true;
}
