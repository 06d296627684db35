/* SPDX-License-Identifier: MIT */

#include "graph/tdm-graph-menus.h"
#include "tdm-changes.h"

#include <glib/gi18n.h>

GMenuModel *
tdm_snapshot_menu_new (void)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) edit = g_menu_new ();

  g_menu_append (menu, _ ("_Open Snapshot"), "win.open-snapshot");
  g_menu_append (menu, _ ("Co_mpare Snapshots"), "win.compare-snapshots");
  g_menu_append (edit, _ ("_Rename"), "win.rename-snapshot");
  g_menu_append (edit, _ ("_Delete"), "win.delete-snapshots");
  g_menu_append (edit, _ ("Delete _All"), "win.delete-all-snapshots");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (edit));
  return G_MENU_MODEL (menu);
}

GMenuModel *
tdm_range_menu_new (void)
{
  GMenu *menu = g_menu_new ();

  for (TdmResourceSet set = 0; set < TDM_N_SETS; set++)
    {
      g_autofree char *action = g_strconcat ("win.list-range::", tdm_resource_set_words[set].key, NULL);

      g_menu_append (menu, _ (tdm_resource_set_words[set].title), action);
    }
  return G_MENU_MODEL (menu);
}
