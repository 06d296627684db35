/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-snapshot-menu.h"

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

  g_menu_append (menu, _ ("_Created"), "win.list-range::created");
  g_menu_append (menu, _ ("_Destroyed"), "win.list-range::destroyed");
  g_menu_append (menu, _ ("_Kept"), "win.list-range::kept");
  g_menu_append (menu, _ ("_Transient"), "win.list-range::transient");
  return G_MENU_MODEL (menu);
}
