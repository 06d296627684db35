/* SPDX-License-Identifier: MIT */

#include "tdm-group-colors.h"

#include <glib/gi18n.h>

#include "groups/tdm-roles.h"

struct _TdmGroupColors
{
  GHashTable *categories; /* by title, of those that were introduced */
};

TdmGroupColors *
tdm_group_colors_new (void)
{
  TdmGroupColors *self = g_new (TdmGroupColors, 1);

  self->categories = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
tdm_group_colors_free (TdmGroupColors *self)
{
  g_hash_table_unref (self->categories);
  g_free (self);
}

/* TDM_N_ROLES if it is no role's title. */
static TdmRole
find_role (const char *title)
{
  TdmRole role = 0;

  while (role < TDM_N_ROLES && !g_str_equal (title, _ (tdm_role_words[role].title)))
    role++;
  return role;
}

size_t
tdm_group_colors_get (const TdmGroupColors *self, const char *title)
{
  TdmRole role = find_role (title);
  void *category;

  if (role != TDM_N_ROLES)
    return role;
  if (g_hash_table_lookup_extended (self->categories, title, NULL, &category))
    return GPOINTER_TO_SIZE (category);
  return g_str_hash (title) % TDM_STACKED_GROUPS;
}

void
tdm_group_colors_introduce (TdmGroupColors *self, const char *const *titles, size_t n_titles)
{
  const char *holders[TDM_STACKED_GROUPS] = { NULL };
  g_autoptr (GPtrArray) colorless = g_ptr_array_new ();

  g_assert (n_titles <= TDM_STACKED_GROUPS);
  for (size_t i = 0; i < n_titles; i++)
    if (find_role (titles[i]) != TDM_N_ROLES)
      holders[find_role (titles[i])] = titles[i];
  for (size_t i = 0; i < n_titles; i++)
    {
      size_t category = tdm_group_colors_get (self, titles[i]);

      if (g_hash_table_contains (self->categories, titles[i]) && holders[category] == NULL)
        holders[category] = titles[i];
      else if (g_strcmp0 (holders[category], titles[i]) != 0)
        g_ptr_array_add (colorless, (void *) titles[i]);
    }

  /* In the palette's order, in which neighbours differ in lightness. */
  for (size_t category = 0, next = 0; next < colorless->len; category++)
    if (holders[category] == NULL)
      g_hash_table_insert (self->categories, g_strdup (colorless->pdata[next++]),
                           GSIZE_TO_POINTER (category));
}
