/* SPDX-License-Identifier: MIT */

/* What the menu of any list of resources or groups offers for the selected row. */

#include "calls/tdm-sites.h"
#include "settings/tdm-settings.h"
#include "tdm-listing.h"
#include "tdm-table-view-private.h"

#include <glib/gi18n.h>

static bool
get_group (TdmTableView *self, TdmRowGroup *group)
{
  uint32_t row = tdm_table_view_get_first_selected (self);

  return row != TDM_NONE && tdm_listing_get_group (self->table, row, group);
}

static void
on_show_in_timeline (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TdmRowGroup group;

  if (get_group (TDM_TABLE_VIEW (widget), &group))
    tdm_session_show_in_timeline (tdm_pane_get_session (widget), &group);
}

static void
on_set_wrapper (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const char *function;
  gboolean is_wrapper;

  g_variant_get (parameter, "(&sb)", &function, &is_wrapper);
  tdm_settings_set_wrapper (tdm_settings_get_default (), function, is_wrapper);
}

static void
offer_wrapper (GMenu *menu, const TdmRowGroup *group, bool is_wrapper)
{
  const TdmStacks *stacks = &group->trace->stacks;
  const char *function =
      tdm_stack_get_site_function (stacks, tdm_stacks_get_of_resource (stacks, group->first.id), !is_wrapper);

  if (function == NULL)
    return;

  g_autofree char *name = tdm_text_abridge (function);
  g_autoptr (GString) label = g_string_new (NULL);

  /* Translators: %s is a function's name */
  g_string_printf (label, is_wrapper ? _ ("Treat %s as a Wrapper") : _ ("Stop Treating %s as a Wrapper"),
                   name);
  g_string_replace (label, "_", "__", 0);

  g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);

  g_menu_item_set_action_and_target (item, "table.set-wrapper", "(sb)", function, is_wrapper);
  g_menu_append_item (menu, item);
}

GMenuModel *
tdm_table_view_make_group_menu (TdmTableView *self)
{
  GMenu *menu = g_menu_new ();
  TdmRowGroup group;

  if (get_group (self, &group))
    {
      if (tdm_trace_has (group.trace, TDM_HAS_TIME))
        g_menu_append (menu, _ ("Show in _Timeline"), "table.show-in-timeline");
      offer_wrapper (menu, &group, true);
      offer_wrapper (menu, &group, false);
    }
  return G_MENU_MODEL (menu);
}

void
tdm_table_view_install_group_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "table.show-in-timeline", NULL, on_show_in_timeline);
  gtk_widget_class_install_action (widget_class, "table.set-wrapper", "(sb)", on_set_wrapper);
}
