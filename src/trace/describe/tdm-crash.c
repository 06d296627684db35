/* SPDX-License-Identifier: MIT */

#include "describe/tdm-crash.h"

#include "tdm-key-set.h"
#include "tdm-limits.h"
#include "tdm-strings.h"

TdmCrash *
tdm_crash_new (void)
{
  TdmCrash self = { .ticks = UINT64_MAX,
                    .has_true_addresses = true,
                    .markers = g_array_new (FALSE, FALSE, sizeof (TdmCrashMarker)),
                    .texts = g_string_chunk_new (1024) };

  return g_memdup2 (&self, sizeof self);
}

void
tdm_crash_free (TdmCrash *self)
{
  g_array_unref (self->markers);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static bool
is_on_path (const TdmCrashMarker *marker)
{
  return marker->is_own && marker->state == TDM_MARKER_IN_PROGRESS;
}

static GStrv
spell_path (const TdmCrash *self, uint32_t leaf)
{
  GPtrArray *names = g_ptr_array_new_null_terminated (4, NULL, TRUE);

  for (uint32_t i = leaf; i != TDM_NONE; i = tdm_crash_get_marker (self, i)->parent)
    if (tdm_crash_get_marker (self, i)->is_own)
      g_ptr_array_insert (names, 0, g_strdup (tdm_crash_get_marker (self, i)->name));
  return (GStrv) g_ptr_array_free (names, FALSE);
}

GPtrArray *
tdm_crash_list_paths (const TdmCrash *self)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_autofree bool *has_inner = g_new0 (bool, self->markers->len + 1);
  g_autofree uint64_t *keys = g_new (uint64_t, self->markers->len + 1);
  g_auto (TdmKeySet) seen = { 0 };

  for (uint32_t i = self->markers->len; i-- > 0;)
    if (tdm_crash_get_marker (self, i)->parent != TDM_NONE)
      has_inner[tdm_crash_get_marker (self, i)->parent] |=
          has_inner[i] || is_on_path (tdm_crash_get_marker (self, i));
  for (uint32_t i = 0; i < self->markers->len && paths->len < TDM_MAX_MARKER_PATHS; i++)
    {
      const TdmCrashMarker *marker = tdm_crash_get_marker (self, i);
      uint64_t outer = marker->parent != TDM_NONE ? keys[marker->parent] : 0;

      keys[i] =
          marker->is_own ? tdm_key_join (outer, tdm_hash_bytes (marker->name, strlen (marker->name))) : outer;
      if (is_on_path (marker) && !has_inner[i] && tdm_key_set_add (&seen, keys[i]) == paths->len)
        g_ptr_array_add (paths, spell_path (self, i));
    }
  return paths;
}
