/* SPDX-License-Identifier: MIT */

#include "views/resources/tdm-group-button.h"

#include <glib/gi18n.h>

/* The levels, and then the colouring. */
#define N_CHOICES (TDM_BREAKDOWN_LEVELS + 1)
#define COLORING TDM_BREAKDOWN_LEVELS
/* These get a place in the menu itself, and the others one under More. */
#define LAST_COMMON_FACET TDM_FACET_PREFERRED_HEAP

static const char *const action_names[N_CHOICES] = { "first", "second", "third", "color" };

struct _TdmGroupButton
{
  TdmPane parent_instance;

  GtkMenuButton *button;
  GSimpleActionGroup *actions;
  TdmFacet choices[N_CHOICES];
};

G_DEFINE_FINAL_TYPE (TdmGroupButton, tdm_group_button, TDM_TYPE_PANE)

void
tdm_group_button_get_levels (TdmGroupButton *self, TdmFacet levels[static TDM_BREAKDOWN_LEVELS])
{
  memcpy (levels, self->choices, TDM_BREAKDOWN_LEVELS * sizeof *levels);
}

TdmFacet
tdm_group_button_get_coloring (TdmGroupButton *self)
{
  return self->choices[COLORING];
}

static void
show_choices (TdmGroupButton *self)
{
  const TdmProfile *profile = &tdm_pane_get_view_state (self)->units.profile;
  g_autoptr (GString) levels = g_string_new (NULL);

  for (size_t i = 0; i < N_CHOICES; i++)
    {
      GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self->actions), action_names[i]);

      g_simple_action_set_state (G_SIMPLE_ACTION (action), g_variant_new_uint32 (self->choices[i]));
      if (i != COLORING && self->choices[i] != TDM_FACET_NONE)
        g_string_append_printf (levels, "%s%s", levels->len > 0 ? ", " : "",
                                tdm_word_get_title (&tdm_facet_words[self->choices[i]], profile));
    }

  /* Translators: %s is a list of groupings, such as “Usage, Folder, Family” */
  g_autofree char *label =
      levels->len > 0 ? g_strdup_printf (_ ("By %s"), levels->str) : g_strdup (_ ("Ungrouped"));

  gtk_menu_button_set_label (self->button, label);
}

/* A first level starts afresh. Usages or roles alone would be too few groups to tell much. */
static void
set_first_level (TdmGroupButton *self, TdmFacet facet)
{
  for (size_t level = 0; level < TDM_BREAKDOWN_LEVELS; level++)
    self->choices[level] = facet == TDM_FACET_USAGE ? TDM_USUAL_BREAKDOWN.levels[level] : TDM_FACET_NONE;
  self->choices[0] = facet;
  if (facet == TDM_FACET_ROLE)
    self->choices[1] = TDM_FACET_FAMILY;
}

static void
on_chosen (GSimpleAction *action, GVariant *value, void *data)
{
  TdmGroupButton *self = data;
  TdmFacet facet = g_variant_get_uint32 (value);

  for (size_t i = 0; i < N_CHOICES; i++)
    if (g_str_equal (g_action_get_name (G_ACTION (action)), action_names[i]))
      {
        self->choices[i] = facet;
        if (i == 0)
          set_first_level (self, facet);
      }
  show_choices (self);
  g_signal_emit_by_name (self, "changed");
}

/* @common and @rare may be the same menu. */
static void
offer_facets (size_t choice, const TdmProfile *profile, GMenu *common, GMenu *rare)
{
  g_autofree char *action = g_strconcat ("group.", action_names[choice], NULL);

  for (TdmFacet facet = 0; facet < TDM_N_FACETS; facet++)
    if (tdm_profile_has (profile, tdm_facet_words[facet].needs))
      {
        g_autoptr (GMenuItem) item =
            g_menu_item_new (tdm_word_get_title (&tdm_facet_words[facet], profile), NULL);
        TdmGrouping grouping;

        g_menu_item_set_action_and_target (item, action, "u", facet);
        g_menu_append_item (
            facet <= LAST_COMMON_FACET || tdm_facet_get_grouping (facet, &grouping) ? common : rare, item);
      }
}

static GMenuModel *
make_menu (const TdmProfile *profile)
{
  const char *titles[N_CHOICES] = { _ ("_More"), _ ("_Then By"), _ ("_And Then By"), _ ("_Colour By") };
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) further = g_menu_new ();

  for (size_t choice = 0; choice < N_CHOICES; choice++)
    {
      g_autoptr (GMenu) submenu = g_menu_new ();

      offer_facets (choice, profile, choice == 0 ? menu : submenu, submenu);
      g_menu_append_submenu (choice == 0 ? menu : further, titles[choice], G_MENU_MODEL (submenu));
    }
  g_menu_append_section (menu, NULL, G_MENU_MODEL (further));
  return G_MENU_MODEL (menu);
}

static void
tdm_group_button_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmGroupButton *self = TDM_GROUP_BUTTON (pane);

  if (!(changes & TDM_CHANGED_SESSION))
    return;

  g_autoptr (GMenuModel) menu = make_menu (&view_state->units.profile);

  self->choices[COLORING] =
      tdm_trace_has (view_state->trace, TDM_HAS_USAGES) ? TDM_FACET_USAGE : TDM_FACET_FAMILY;
  if (tdm_trace_has (view_state->trace, TDM_HAS_ROLES))
    self->choices[COLORING] = TDM_FACET_ROLE;
  set_first_level (self, self->choices[COLORING]);
  gtk_menu_button_set_menu_model (self->button, menu);
  show_choices (self);
  g_signal_emit_by_name (self, "changed");
}

static void
tdm_group_button_finalize (GObject *object)
{
  g_object_unref (TDM_GROUP_BUTTON (object)->actions);
  G_OBJECT_CLASS (tdm_group_button_parent_class)->finalize (object);
}

static void
tdm_group_button_class_init (TdmGroupButtonClass *klass)
{
  TDM_PANE_CLASS (klass)->update = tdm_group_button_update;
  G_OBJECT_CLASS (klass)->finalize = tdm_group_button_finalize;
  g_signal_new ("changed", TDM_TYPE_GROUP_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tdm_group_button_init (TdmGroupButton *self)
{
  self->actions = g_simple_action_group_new ();
  for (size_t i = 0; i < N_CHOICES; i++)
    {
      GActionEntry entry = {
        .name = action_names[i], .parameter_type = "u", .state = "uint32 0", .activate = on_chosen
      };

      g_action_map_add_action_entries (G_ACTION_MAP (self->actions), &entry, 1, self);
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), "group", G_ACTION_GROUP (self->actions));
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "tooltip-text", _ ("Grouping"), NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->button));
}
