/* SPDX-License-Identifier: MIT */

#include "tdm-settings.h"

#include <glib/gi18n.h>
#include <math.h>

#include "tdm-error.h"
#include "tdm-program.h"

/* A change to what a key means raises this, and converts the older settings in upgrade(). */
#define VERSION 1

struct _TdmSettings
{
  GObject parent_instance;

  GSettings *store;
  TdmPalette palette;
};

G_DEFINE_FINAL_TYPE (TdmSettings, tdm_settings, G_TYPE_OBJECT)

static guint changed_signal;

/* Our own folder comes first: GLib does not search every prefix, and may find another version. */
static GSettingsSchema *
find_schema (const char *folder)
{
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchemaSource) own =
      g_settings_schema_source_new_from_directory (folder, system, TRUE, NULL);
  GSettingsSchemaSource *source = own != NULL ? own : system;

  return source != NULL ? g_settings_schema_source_lookup (source, TDM_APP_ID, TRUE) : NULL;
}

bool
tdm_settings_check_schema (GError **error)
{
  g_autofree char *folder = tdm_program_get_folder (TDM_FOLDER_SCHEMAS);
  g_autofree char *shown = g_filename_display_name (folder);
  g_autoptr (GSettingsSchema) schema = find_schema (folder);

  return schema != NULL
         || tdm_fail (error, TDM_ERROR_UNREADABLE,
                      /* Translators: %s is a folder, and glib-compile-schemas is a command */
                      _ ("The settings schema is missing. Run glib-compile-schemas on “%s”."), shown);
}

TdmSettings *
tdm_settings_get_default (void)
{
  static TdmSettings *instance;

  if (instance == NULL)
    instance = g_object_new (TDM_TYPE_SETTINGS, NULL);
  return instance;
}

GSettings *
tdm_settings_get_store (TdmSettings *self)
{
  return self->store;
}

void
tdm_settings_get_units (TdmSettings *self, TdmUnits *units)
{
  g_autofree char *time = g_settings_get_string (self->store, "time-unit");
  g_autofree char *size = g_settings_get_string (self->store, "size-unit");

  tdm_time_unit_parse (time, &units->time);
  units->decimal_sizes = g_str_equal (size, "decimal");
}

void
tdm_settings_set_units (TdmSettings *self, const TdmUnits *units)
{
  TdmUnits stored;

  tdm_settings_get_units (self, &stored);
  if (units->time != stored.time)
    g_settings_set_string (self->store, "time-unit", tdm_time_unit_key (units->time));
  if (units->decimal_sizes != stored.decimal_sizes)
    g_settings_set_string (self->store, "size-unit", units->decimal_sizes ? "decimal" : "binary");
}

const TdmPalette *
tdm_settings_get_palette (TdmSettings *self)
{
  return &self->palette;
}

static TdmColor
color_from_rgba (const GdkRGBA *color)
{
  return (TdmColor) (lroundf (color->red * 255) << 16 | lroundf (color->green * 255) << 8
                     | lroundf (color->blue * 255));
}

bool
tdm_settings_has_color (TdmSettings *self, const char *key)
{
  g_autoptr (GVariant) colors = g_settings_get_value (self->store, "series-colors");

  return g_variant_lookup (colors, key, "&s", NULL);
}

void
tdm_settings_set_color (TdmSettings *self, const char *key, const GdkRGBA *color)
{
  g_autoptr (GVariant) colors = g_settings_get_value (self->store, "series-colors");
  g_autofree char *text = color != NULL ? g_strdup_printf ("#%06x", color_from_rgba (color)) : NULL;
  GVariantBuilder kept;
  GVariantIter iter;
  const char *other_key;
  const char *other_text;

  g_variant_builder_init (&kept, G_VARIANT_TYPE ("a{ss}"));
  g_variant_iter_init (&iter, colors);
  while (g_variant_iter_next (&iter, "{&s&s}", &other_key, &other_text))
    if (!g_str_equal (other_key, key))
      g_variant_builder_add (&kept, "{ss}", other_key, other_text);
  if (text != NULL)
    g_variant_builder_add (&kept, "{ss}", key, text);
  g_settings_set_value (self->store, "series-colors", g_variant_builder_end (&kept));
}

static gboolean
store_size (TdmSettings *self, GtkWindow *window)
{
  int width;
  int height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (self->store, "window-size", "(ii)", width, height);
  g_settings_set_boolean (self->store, "window-maximized", gtk_window_is_maximized (window));
  return GDK_EVENT_PROPAGATE;
}

void
tdm_settings_keep_size (TdmSettings *self, GtkWindow *window)
{
  int width;
  int height;

  g_settings_get (self->store, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (window, CLAMP (width, 1, G_MAXINT16), CLAMP (height, 1, G_MAXINT16));
  if (g_settings_get_boolean (self->store, "window-maximized"))
    {
      gtk_window_maximize (window);
      /* On X11, GTK 4.8 can lose the request that comes before the window shows. */
      g_signal_connect_after (window, "map", G_CALLBACK (gtk_window_maximize), NULL);
    }
  g_signal_connect_swapped (window, "close-request", G_CALLBACK (store_size), self);
}

static void
announce (TdmSettings *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
make_palette (TdmSettings *self)
{
  g_autoptr (GVariant) colors = g_settings_get_value (self->store, "series-colors");
  GVariantIter iter;
  const char *key;
  const char *text;
  GdkRGBA color;

  self->palette = *tdm_palette_get (adw_style_manager_get_dark (adw_style_manager_get_default ()));
  if (adw_style_manager_get_high_contrast (adw_style_manager_get_default ()))
    tdm_palette_heighten (&self->palette);
  g_variant_iter_init (&iter, colors);
  while (g_variant_iter_next (&iter, "{&s&s}", &key, &text))
    if (gdk_rgba_parse (&color, text))
      tdm_palette_set_series (&self->palette, key, color_from_rgba (&color));
  announce (self);
}

static void
apply_color_scheme (TdmSettings *self)
{
  g_autofree char *key = g_settings_get_string (self->store, "color-scheme");
  AdwColorScheme scheme = ADW_COLOR_SCHEME_DEFAULT;

  if (g_str_equal (key, "light"))
    scheme = ADW_COLOR_SCHEME_FORCE_LIGHT;
  else if (g_str_equal (key, "dark"))
    scheme = ADW_COLOR_SCHEME_FORCE_DARK;
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), scheme);
}

/* The mark of a newer version stays, so that it does not convert its settings twice. */
static void
upgrade (GSettings *store)
{
  if (g_settings_get_uint (store, "settings-version") < VERSION)
    g_settings_set_uint (store, "settings-version", VERSION);
}

static void
tdm_settings_finalize (GObject *object)
{
  g_object_unref (TDM_SETTINGS (object)->store);
  G_OBJECT_CLASS (tdm_settings_parent_class)->finalize (object);
}

static void
tdm_settings_class_init (TdmSettingsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_settings_finalize;
  changed_signal =
      g_signal_new ("changed", TDM_TYPE_SETTINGS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
follow (TdmSettings *self, void *source, const char *signal, void (*callback) (TdmSettings *self))
{
  g_signal_connect_object (source, signal, G_CALLBACK (callback), self, G_CONNECT_SWAPPED);
}

static void
tdm_settings_init (TdmSettings *self)
{
  g_autofree char *folder = tdm_program_get_folder (TDM_FOLDER_SCHEMAS);
  g_autoptr (GSettingsSchema) schema = find_schema (folder);

  self->store = g_settings_new_full (schema, NULL, NULL);
  upgrade (self->store);
  follow (self, self->store, "changed::time-unit", announce);
  follow (self, self->store, "changed::size-unit", announce);
  follow (self, self->store, "changed::color-scheme", apply_color_scheme);
  follow (self, self->store, "changed::series-colors", make_palette);
  follow (self, adw_style_manager_get_default (), "notify::dark", make_palette);
  follow (self, adw_style_manager_get_default (), "notify::high-contrast", make_palette);
  apply_color_scheme (self);
  make_palette (self);
}
