/* SPDX-License-Identifier: MIT */

#include "settings/tdm-preferences-window.h"

#include "settings/tdm-color-row.h"
#include "settings/tdm-settings.h"
#include "widgets/tdm-pane.h"

struct _TdmPreferencesWindow
{
  AdwPreferencesWindow parent_instance;

  AdwComboRow *time_unit;
  AdwComboRow *size_unit;
  AdwComboRow *color_scheme;
  AdwPreferencesGroup *heap_colors;
  AdwPreferencesGroup *usage_colors;
};

G_DEFINE_FINAL_TYPE (TdmPreferencesWindow, tdm_preferences_window, ADW_TYPE_PREFERENCES_WINDOW)

static gboolean
choice_to_position (GValue *position, GVariant *choice, void *data)
{
  const char *const *choices = data;

  for (guint i = 0; choices[i] != NULL; i++)
    if (g_str_equal (choices[i], g_variant_get_string (choice, NULL)))
      {
        g_value_set_uint (position, i);
        return TRUE;
      }
  return FALSE;
}

static GVariant *
position_to_choice (const GValue *position, const GVariantType *type, void *choices)
{
  guint index = g_value_get_uint (position);

  return index < g_strv_length (choices) ? g_variant_new_string (((char **) choices)[index]) : NULL;
}

/* The row's items are in the order of the key's choices in the schema. */
static void
bind_choice (AdwComboRow *row, const char *name)
{
  GSettings *store = tdm_settings_get_store (tdm_settings_get_default ());
  g_autoptr (GSettingsSchema) schema = NULL;
  char **choices;

  g_object_get (store, "settings-schema", &schema, NULL);

  g_autoptr (GSettingsSchemaKey) key = g_settings_schema_get_key (schema, name);
  g_autoptr (GVariant) range = g_settings_schema_key_get_range (key);
  g_autoptr (GVariant) list = NULL;
  g_variant_get (range, "(&sv)", NULL, &list);
  choices = g_variant_dup_strv (list, NULL);
  g_settings_bind_with_mapping (store, name, row, "selected", G_SETTINGS_BIND_DEFAULT, choice_to_position,
                                position_to_choice, choices, (GDestroyNotify) g_strfreev);
}

static void
add_color_rows (AdwPreferencesGroup *group, TdmMode mode)
{
  for (size_t series = 0; series < tdm_mode_count_series (mode); series++)
    adw_preferences_group_add (group, tdm_color_row_new (mode, series));
  g_settings_bind_writable (tdm_settings_get_store (tdm_settings_get_default ()), "series-colors", group,
                            "sensitive", FALSE);
}

static void
tdm_preferences_window_class_init (TdmPreferencesWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("settings/tdm-preferences-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmPreferencesWindow, time_unit);
  gtk_widget_class_bind_template_child (widget_class, TdmPreferencesWindow, size_unit);
  gtk_widget_class_bind_template_child (widget_class, TdmPreferencesWindow, color_scheme);
  gtk_widget_class_bind_template_child (widget_class, TdmPreferencesWindow, heap_colors);
  gtk_widget_class_bind_template_child (widget_class, TdmPreferencesWindow, usage_colors);
}

static void
tdm_preferences_window_init (TdmPreferencesWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  bind_choice (self->time_unit, "time-unit");
  bind_choice (self->size_unit, "size-unit");
  bind_choice (self->color_scheme, "color-scheme");
  add_color_rows (self->heap_colors, TDM_MODE_HEAP);
  add_color_rows (self->usage_colors, TDM_MODE_COUNT);
}
