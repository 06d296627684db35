/* SPDX-License-Identifier: MIT */

#include "time/tdm-snapshots.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <string.h>

#include "tdm-error.h"
#include "tdm-limits.h"
#include "tdm-memory.h"
#include "tdm-sort.h"
#include "tdm-strings.h"
#include "tdm-text.h"

#define CHECK_INTERVAL 256

static void
clear_snapshot (void *data)
{
  g_free (((TdmSnapshot *) data)->name);
}

TdmSnapshot
tdm_snapshot_new_recorded (const char *name, size_t length, uint64_t start_ticks, uint64_t ticks)
{
  return (TdmSnapshot){ .name = tdm_text_from_bytes (name, MIN (length, TDM_MAX_SNAPSHOT_NAME_BYTES)),
                        .stored_ticks = start_ticks + ticks,
                        .ticks = ticks,
                        .recorded = true };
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

bool
tdm_snapshots_can_grow (const GArray *snapshots)
{
  /* A byte that is not UTF-8 becomes three. */
  return snapshots->len % CHECK_INTERVAL != CHECK_INTERVAL - 2
         || tdm_memory_has_room (snapshots->len * sizeof (TdmSnapshot)
                                 + (size_t) CHECK_INTERVAL * 3 * TDM_MAX_SNAPSHOT_NAME_BYTES);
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

const TdmSnapshot *
tdm_snapshots_look_up (const GArray *snapshots, const char *typed, GError **error)
{
  int exact = tdm_snapshots_find_name (snapshots, typed);
  g_autofree char *wanted = tdm_text_fold (typed);
  g_autofree char *shown = tdm_text_printable (typed);
  const TdmSnapshot *found = NULL;

  if (exact >= 0)
    return tdm_snapshots_get (snapshots, exact);

  for (guint i = 0; i < snapshots->len; i++)
    {
      const TdmSnapshot *snapshot = tdm_snapshots_get (snapshots, i);
      g_autofree char *name = tdm_text_fold (snapshot->name);

      if (!g_str_equal (name, wanted))
        continue;
      if (found == NULL)
        found = snapshot;
      else if (!g_str_equal (found->name, snapshot->name))
        {
          g_autofree char *first = tdm_text_printable (found->name);
          g_autofree char *second = tdm_text_printable (snapshot->name);

          tdm_fail (error, TDM_ERROR_INVALID, _ ("“%s” is ambiguous: it could be the snapshot “%s” or “%s”"),
                    shown, first, second);
          return NULL;
        }
    }
  if (found == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("There is no snapshot named “%s”"), shown);
  return found;
}

static int
compare_snapshots (const TdmSnapshot *a, const TdmSnapshot *b)
{
  if (a->stored_ticks != b->stored_ticks)
    return TDM_COMPARE (a->stored_ticks, b->stored_ticks);
  return a->recorded != b->recorded ? TDM_COMPARE (a->recorded, b->recorded) : strcmp (a->name, b->name);
}

static int
compare_places (const void *a, const void *b, void *list)
{
  return compare_snapshots (tdm_snapshots_get (list, *(const uint32_t *) a),
                            tdm_snapshots_get (list, *(const uint32_t *) b));
}

/* The sort is stable, so the first of several equal snapshots is the first to get a partner. */
static uint32_t *
sort_places (const GArray *list)
{
  uint32_t *places = g_new (uint32_t, list->len + 1);

  for (guint i = 0; i < list->len; i++)
    places[i] = i;
  g_qsort_with_data (places, (int) list->len, sizeof *places, compare_places, (void *) list);
  return places;
}

uint32_t *
tdm_snapshots_match (const GArray *list, const GArray *other)
{
  g_autofree uint32_t *ours = sort_places (list);
  g_autofree uint32_t *theirs = sort_places (other);
  uint32_t *partners = g_new (uint32_t, list->len + 1);

  for (guint i = 0, j = 0; i < list->len;)
    {
      int order = j < other->len ? compare_snapshots (tdm_snapshots_get (list, ours[i]),
                                                      tdm_snapshots_get (other, theirs[j]))
                                 : -1;

      if (order <= 0)
        partners[ours[i++]] = order == 0 ? theirs[j] : TDM_NONE;
      if (order >= 0)
        j++;
    }
  return partners;
}

GArray *
tdm_snapshots_subtract (const GArray *list, const GArray *other)
{
  g_autofree uint32_t *partners = tdm_snapshots_match (list, other);
  GArray *rest = tdm_snapshots_new ();

  for (guint i = 0; i < list->len; i++)
    if (partners[i] == TDM_NONE)
      tdm_snapshots_append (rest, tdm_snapshots_get (list, i));
  return rest;
}

static GHashTable *
collect_names (const GArray *snapshots)
{
  GHashTable *names = g_hash_table_new (tdm_hash_text, g_str_equal);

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

GArray *
tdm_snapshots_list_times (const GArray *snapshots, const char *pattern)
{
  GArray *times = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  g_autofree char *folded = tdm_text_fold (pattern != NULL ? pattern : "*");

  for (guint i = 0; i < snapshots->len; i++)
    {
      const TdmSnapshot *snapshot = tdm_snapshots_get (snapshots, i);
      g_autofree char *name = tdm_text_fold (snapshot->name);

      if (g_pattern_match_simple (folded, name)
          && (times->len == 0 || g_array_index (times, uint64_t, times->len - 1) != snapshot->ticks))
        g_array_append_val (times, snapshot->ticks);
    }
  return times;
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
