/* SPDX-License-Identifier: MIT */

#include "tdm-group-chooser.h"

#include "tdm-adapt.h"
#include "tdm-controls.h"

#include <glib/gi18n.h>

enum
{
  PROP_PLAIN_TITLE = 1,
};

struct _TdmGroupChooser
{
  TdmPane parent_instance;
  GtkDropDown *drop_down;
  GtkStringList *titles;
  guint n_plain;
  bool is_quiet;
};

G_DEFINE_FINAL_TYPE (TdmGroupChooser, tdm_group_chooser, TDM_TYPE_PANE)

static const struct
{
  TdmGrouping grouping;
  const char *title;
} choices[] = {
  { TDM_GROUP_BY_FAMILY, N_ ("By Family") }, { TDM_GROUP_BY_FOLDER, N_ ("By Folder") },
  { TDM_GROUP_BY_FORMAT, N_ ("By Format") }, { TDM_GROUP_BY_NAME, N_ ("By Exact Name") },
  { TDM_GROUP_BY_KIND, N_ ("By Kind") },     { TDM_GROUP_BY_CALL_SITE, N_ ("By Call Site") },
};

#define CALL_SITE_CHOICE (G_N_ELEMENTS (choices) - 1)

bool
tdm_group_chooser_is_grouped (TdmGroupChooser *self)
{
  return tdm_drop_down_get_choice (self->drop_down) >= self->n_plain;
}

TdmGrouping
tdm_group_chooser_get_grouping (TdmGroupChooser *self)
{
  guint place = tdm_drop_down_get_choice (self->drop_down) - self->n_plain;

  return choices[place < G_N_ELEMENTS (choices) ? place : 0].grouping;
}

void
tdm_group_chooser_set_grouping (TdmGroupChooser *self, TdmGrouping grouping)
{
  self->is_quiet = true;
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    if (choices[i].grouping == grouping)
      tdm_drop_down_set_choice (self->drop_down, self->n_plain + i);
  self->is_quiet = false;
}

void
tdm_group_chooser_set_plain (TdmGroupChooser *self)
{
  self->is_quiet = true;
  gtk_drop_down_set_selected (self->drop_down, 0);
  self->is_quiet = false;
}

static void
on_selected (TdmGroupChooser *self)
{
  if (!self->is_quiet)
    g_signal_emit_by_name (self, "changed");
}

static void
tdm_group_chooser_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if ((changes & TDM_CHANGED_SESSION) && tdm_trace_has (view_state->trace, TDM_HAS_STACKS))
    gtk_string_list_append (TDM_GROUP_CHOOSER (pane)->titles, _ (choices[CALL_SITE_CHOICE].title));
}

static void
tdm_group_chooser_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TdmGroupChooser *self = TDM_GROUP_CHOOSER (object);

  self->is_quiet = true;
  self->n_plain = 1;
  gtk_string_list_splice (self->titles, 0, 0, (const char *[]){ g_value_get_string (value), NULL });
  self->is_quiet = false;
}

static void
tdm_group_chooser_class_init (TdmGroupChooserClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = tdm_group_chooser_set_property;
  TDM_PANE_CLASS (klass)->update = tdm_group_chooser_update;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_PLAIN_TITLE,
      g_param_spec_string ("plain-title", NULL, NULL, "", G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new ("changed", TDM_TYPE_GROUP_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tdm_group_chooser_init (TdmGroupChooser *self)
{
  self->titles = gtk_string_list_new (NULL);
  for (size_t i = 0; i < CALL_SITE_CHOICE; i++)
    gtk_string_list_append (self->titles, _ (choices[i].title));
  self->drop_down = GTK_DROP_DOWN (gtk_drop_down_new (G_LIST_MODEL (self->titles), NULL));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->drop_down),
                               _ ("A Family Is All Whose Names Differ Only in Their Numbers"));
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (self->drop_down), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  tdm_widget_describe (self->drop_down, _ ("Grouping"), NULL);
  g_signal_connect_object (self->drop_down, "notify::selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->drop_down));
}
