/* SPDX-License-Identifier: MIT */

#include "settings/tdm-settings.h"

#include <glib/gi18n.h>
#include <math.h>

#include "tdm-error.h"
#include "tdm-program.h"

/* A change to what a key means raises this, and converts the older settings in upgrade(). */
#define VERSION 2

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

TdmMode
tdm_settings_get_mode (TdmSettings *self)
{
  g_autofree char *key = g_settings_get_string (self->store, "timeline-mode");

  return tdm_words_find (tdm_mode_words, TDM_N_MODES, key);
}

static char *
name_kind (const TdmTableKind *kind)
{
  return g_strjoin (",", kind->columns[0].key, kind->n_columns > 1 ? kind->columns[1].key : NULL,
                    kind->n_columns > 2 ? kind->columns[2].key : NULL, NULL);
}

static GVariant *
get_choices (TdmSettings *self, const TdmTableKind *kind)
{
  g_autoptr (GVariant) kinds = g_settings_get_value (self->store, "table-columns");
  g_autofree char *name = name_kind (kind);
  GVariant *choices = g_variant_lookup_value (kinds, name, NULL);

  return choices != NULL ? choices : g_variant_ref_sink (g_variant_new ("a{sb}", NULL));
}

TdmColumnSet
tdm_settings_choose_columns (TdmSettings *self, const TdmTableKind *kind, TdmColumnSet *columns)
{
  g_autoptr (GVariant) choices = get_choices (self, kind);
  TdmColumnSet chosen[2] = { 0 };
  gboolean shown;

  for (uint32_t i = 0; i < kind->n_columns; i++)
    if (g_variant_lookup (choices, kind->columns[i].key, "b", &shown))
      chosen[shown] |= (TdmColumnSet) 1 << i;
  *columns = (*columns & ~chosen[false]) | chosen[true];
  return chosen[true];
}

/* A floating copy of a dictionary in which @key has the floating @value, or with NULL has none. */
static GVariant *
replace_entry (GVariant *dictionary, const char *key, GVariant *value)
{
  GVariantBuilder kept;

  g_variant_builder_init (&kept, g_variant_get_type (dictionary));
  for (size_t i = 0; i < g_variant_n_children (dictionary); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (dictionary, i);
      const char *other_key;

      g_variant_get_child (entry, 0, "&s", &other_key);
      if (!g_str_equal (other_key, key))
        g_variant_builder_add_value (&kept, entry);
    }
  if (value != NULL)
    g_variant_builder_add_value (&kept, g_variant_new_dict_entry (g_variant_new_string (key), value));
  return g_variant_builder_end (&kept);
}

void
tdm_settings_set_color (TdmSettings *self, const char *key, const GdkRGBA *color)
{
  g_autoptr (GVariant) colors = g_settings_get_value (self->store, "series-colors");

  g_settings_set_value (
      self->store, "series-colors",
      replace_entry (colors, key,
                     color != NULL ? g_variant_new_printf ("#%06x", color_from_rgba (color)) : NULL));
}

void
tdm_settings_set_column (TdmSettings *self, const TdmTableKind *kind, uint32_t column, bool shown)
{
  g_autoptr (GVariant) kinds = g_settings_get_value (self->store, "table-columns");
  g_autoptr (GVariant) choices = get_choices (self, kind);
  g_autofree char *name = name_kind (kind);

  g_settings_set_value (
      self->store, "table-columns",
      replace_entry (kinds, name,
                     replace_entry (choices, kind->columns[column].key, g_variant_new_boolean (shown))));
}

/* A file that does not name its program stands for itself. */
static char *
name_program (const TdmTrace *trace)
{
  return trace->system.program != NULL ? g_strdup (trace->system.program)
                                       : g_filename_display_basename (trace->path);
}

void
tdm_settings_set_budget (TdmSettings *self, const TdmTrace *trace, uint64_t bytes)
{
  g_autoptr (GVariant) budgets = g_settings_get_value (self->store, "budgets");
  g_autofree char *program = name_program (trace);

  g_settings_set_value (self->store, "budgets",
                        replace_entry (budgets, program, bytes > 0 ? g_variant_new_uint64 (bytes) : NULL));
}

uint64_t
tdm_settings_get_budget (TdmSettings *self, const TdmTrace *trace)
{
  g_autoptr (GVariant) budgets = g_settings_get_value (self->store, "budgets");
  g_autofree char *program = name_program (trace);
  uint64_t bytes = g_settings_get_uint64 (self->store, "budget");

  if (g_variant_lookup (budgets, program, "t", &bytes) || bytes == 0)
    return bytes;

  /* Version 1 had one budget, for no program in particular. The first that is opened takes it over. */
  g_settings_reset (self->store, "budget");
  tdm_settings_set_budget (self, trace, bytes);
  return bytes;
}

static void
set_membership (TdmSettings *self, const char *key, const char *item, bool is_member)
{
  g_auto (GStrv) items = g_settings_get_strv (self->store, key);
  GVariantBuilder kept;

  g_variant_builder_init (&kept, G_VARIANT_TYPE_STRING_ARRAY);
  for (char **other = items; *other != NULL; other++)
    if (!g_str_equal (*other, item))
      g_variant_builder_add (&kept, "s", *other);
  if (is_member)
    g_variant_builder_add (&kept, "s", item);
  g_settings_set_value (self->store, key, g_variant_builder_end (&kept));
}

void
tdm_settings_set_wrapper (TdmSettings *self, const char *function, bool is_wrapper)
{
  set_membership (self, "wrappers", function, is_wrapper);
  set_membership (self, "not-wrappers", function, !is_wrapper);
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
  if (MIN (width, height) < 1 || MAX (width, height) > G_MAXINT16)
    {
      g_autoptr (GVariant) usual = g_settings_get_default_value (self->store, "window-size");

      g_variant_get (usual, "(ii)", &width, &height);
    }
  gtk_window_set_default_size (window, width, height);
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
