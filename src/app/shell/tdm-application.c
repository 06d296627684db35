/* SPDX-License-Identifier: MIT */

#include "shell/tdm-application.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "settings/tdm-preferences-window.h"
#include "settings/tdm-settings.h"
#include "shell/tdm-recent-list.h"
#include "shell/tdm-record-window.h"
#include "shell/tdm-sync.h"
#include "shell/tdm-window.h"
#include "tdm-error.h"
#include "tdm-open.h"
#include "tdm-program.h"
#include "tdm-ranks.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-pane.h"

#define SAMPLE_NAME "sample.rmv"
#define SHORTCUTS_PER_COLUMN 11
#define STANDARD_INPUT "/dev/stdin"

struct _TdmApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (TdmApplication, tdm_application, ADW_TYPE_APPLICATION)

/* Such a path means something else in every process. */
static bool
names_descriptor (const char *path)
{
  return g_str_equal (path, STANDARD_INPUT) || g_str_has_prefix (path, "/dev/fd/")
         || g_str_has_prefix (path, "/proc/self/");
}

static void
on_opened (TdmWindow *window)
{
  GFile *file = tdm_window_get_file (window);

  if (!names_descriptor (g_file_peek_path (file)))
    tdm_recent_list_add (file);
}

static TdmWindow *
add_window (TdmApplication *self)
{
  TdmWindow *window = tdm_window_new (GTK_APPLICATION (self));
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  /* A dialog then blocks only its own window. */
  gtk_window_group_add_window (group, GTK_WINDOW (window));
  g_signal_connect (window, "opened", G_CALLBACK (on_opened), NULL);
  return window;
}

/* Also through a link. */
static bool
is_same_file (GFile *a, GFile *b)
{
  const char *paths[] = { g_file_peek_path (a), g_file_peek_path (b) };
  GStatBuf status[2];

  return g_file_equal (a, b)
         || (paths[0] != NULL && paths[1] != NULL && g_stat (paths[0], &status[0]) == 0
             && g_stat (paths[1], &status[1]) == 0 && status[0].st_dev == status[1].st_dev
             && status[0].st_ino == status[1].st_ino);
}

/* The window that shows @file, or with NULL one that shows nothing. NULL if there is none. */
static TdmWindow *
find_window (TdmApplication *self, GFile *file)
{
  for (GList *item = gtk_application_get_windows (GTK_APPLICATION (self)); item != NULL; item = item->next)
    {
      if (!TDM_IS_WINDOW (item->data))
        continue;

      GFile *shown = tdm_window_get_file (item->data);

      if (shown == file || (shown != NULL && file != NULL && is_same_file (shown, file)))
        return item->data;
    }
  return NULL;
}

static TdmWindow *
get_empty_window (TdmApplication *self)
{
  TdmWindow *empty = find_window (self, NULL);

  return empty != NULL ? empty : add_window (self);
}

static TdmWindow *
open_window (TdmApplication *self, GFile *file)
{
  TdmWindow *window = find_window (self, file);

  if (window == NULL)
    {
      window = get_empty_window (self);
      tdm_window_open (window, file);
    }
  return window;
}

void
tdm_application_open (TdmApplication *self, GFile *file)
{
  gtk_window_present (GTK_WINDOW (open_window (self, file)));
}

void
tdm_application_open_all (TdmApplication *self, GFile *const *files, size_t n_files)
{
  g_autofree const char **paths = g_new0 (const char *, n_files + 1);

  for (size_t i = 0; i < n_files; i++)
    paths[i] = g_file_peek_path (files[i]);
  if (g_strv_length ((char **) paths) == n_files && tdm_paths_are_ranks (paths))
    {
      TdmWindow *window = get_empty_window (self);

      tdm_window_open_ranks (window, (char *const *) paths);
      gtk_window_present (GTK_WINDOW (window));
      return;
    }
  for (size_t i = 0; i < n_files; i++)
    tdm_application_open (self, files[i]);
}

void
tdm_application_replace (TdmApplication *self, GFile *before, GFile *file)
{
  for (const GList *item = gtk_application_get_windows (GTK_APPLICATION (self));
       item != NULL && before != NULL; item = item->next)
    if (TDM_IS_WINDOW (item->data) && tdm_window_get_file (item->data) != NULL
        && g_file_equal (tdm_window_get_file (item->data), before))
      {
        if (!g_file_equal (before, file) || tdm_window_is_stale (item->data))
          tdm_window_open (item->data, file);
        return;
      }
  tdm_application_open (self, file);
}

bool
tdm_application_open_sample (TdmApplication *self, GError **error)
{
  g_autofree char *data = tdm_program_get_folder (TDM_FOLDER_DATA);
  g_autofree char *original = g_build_filename (data, SAMPLE_NAME, NULL);
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "tidemark", NULL);
  g_autoptr (GFile) copy = g_file_new_build_filename (folder, SAMPLE_NAME, NULL);
  g_autofree char *bytes = NULL;
  gsize size;

  if (!g_file_query_exists (copy, NULL))
    {
      if (g_mkdir_with_parents (folder, 0700) != 0)
        return tdm_fail_errno (error);
      if (!g_file_get_contents (original, &bytes, &size, error)
          || !g_file_set_contents (g_file_peek_path (copy), bytes, (gssize) size, error))
        return false;
    }
  tdm_application_open (self, copy);
  return true;
}

static void
tdm_application_open_files (GApplication *application, GFile **files, int n_files, const char *hint)
{
  tdm_application_open_all (TDM_APPLICATION (application), files, (size_t) n_files);
}

static void
tdm_application_activate (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  gtk_window_present (window != NULL ? window : GTK_WINDOW (add_window (TDM_APPLICATION (application))));
}

/* A pipe cannot be handed to the instance that is running, so it gets one of its own. */
static gboolean
tdm_application_local_command_line (GApplication *application, char ***arguments, int *status)
{
  for (char **argument = *arguments + 1; *argument != NULL; argument++)
    {
      if (g_str_equal (*argument, "-"))
        {
          g_free (*argument);
          *argument = g_strdup (STANDARD_INPUT);
        }
      if (names_descriptor (*argument))
        g_application_set_flags (application,
                                 g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);
    }
  return G_APPLICATION_CLASS (tdm_application_parent_class)
      ->local_command_line (application, arguments, status);
}

static int
tdm_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  g_autoptr (GError) error = NULL;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("tidemark %s\n", TDM_VERSION);
      return EXIT_SUCCESS;
    }
  if (!tdm_settings_check_schema (&error))
    {
      g_printerr ("tidemark: %s\n", error->message);
      return EXIT_FAILURE;
    }
  return -1;
}

static void
on_quit (GSimpleAction *action, GVariant *parameter, void *data)
{
  /* Closing the windows, unlike quitting outright, lets a save that is under way finish. The one in
   * use goes last, so that its size is the one kept. */
  while (gtk_application_get_windows (data) != NULL)
    {
      g_autoptr (GtkWindow) window = g_object_ref (g_list_last (gtk_application_get_windows (data))->data);

      gtk_window_close (window);
      gtk_window_destroy (window);
    }
}

static void
on_new_window (GSimpleAction *action, GVariant *parameter, void *data)
{
  gtk_window_present (GTK_WINDOW (add_window (data)));
}

/* Over the window in use. */
static void
show_dialog (GtkApplication *application, GtkWindow *dialog)
{
  gtk_window_set_transient_for (dialog, gtk_application_get_active_window (application));
  gtk_window_present (dialog);
}

static void
on_preferences (GSimpleAction *action, GVariant *parameter, void *data)
{
  show_dialog (data, g_object_new (TDM_TYPE_PREFERENCES_WINDOW, NULL));
}

static void
on_shortcuts (GSimpleAction *action, GVariant *parameter, void *data)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TDM_UI ("shell/tdm-shortcuts-window.ui"));

  /* GTK 4.8 shuffles the pages when a group is added to a section that has several. */
  g_object_set (gtk_builder_get_object (builder, "section"), "max-height", SHORTCUTS_PER_COLUMN, NULL);
  show_dialog (data, GTK_WINDOW (gtk_builder_get_object (builder, "window")));
}

static void
on_about (GSimpleAction *action, GVariant *parameter, void *data)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TDM_UI ("shell/tdm-about-window.ui"));
  AdwAboutWindow *about = ADW_ABOUT_WINDOW (gtk_builder_get_object (builder, "window"));
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);
  g_autofree char *versions = g_strdup_printf (
      "Tidemark %s\nGTK %u.%u.%u\nlibadwaita %u.%u.%u\nGLib %u.%u.%u\n%s\n", TDM_VERSION,
      gtk_get_major_version (), gtk_get_minor_version (), gtk_get_micro_version (), adw_get_major_version (),
      adw_get_minor_version (), adw_get_micro_version (), glib_major_version, glib_minor_version,
      glib_micro_version, system != NULL ? system : "");

  adw_about_window_set_version (about, TDM_VERSION);
  adw_about_window_set_debug_info (about, versions);
  show_dialog (data, GTK_WINDOW (about));
}

static void
on_record (GSimpleAction *action, GVariant *parameter, void *data)
{
  gtk_window_present (g_object_new (TDM_TYPE_RECORD_WINDOW, "application", data, "transient-for",
                                    gtk_application_get_active_window (data), NULL));
}

static void
tdm_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { .name = "new-window", .activate = on_new_window },
    { .name = "record", .activate = on_record },

    { .name = "preferences", .activate = on_preferences },
    { .name = "shortcuts", .activate = on_shortcuts },
    { .name = "about", .activate = on_about },
    { .name = "quit", .activate = on_quit },
  };
  static const TdmKey accelerators[] = {
    { .trigger = "<Control>n", .action = "app.new-window" },
    { .trigger = "<Control>comma", .action = "app.preferences" },
    { .trigger = "<Control>question", .action = "app.shortcuts" },
    { .trigger = "<Control>q", .action = "app.quit" },
    { .trigger = "<Control>o", .action = "win.open" },
    { .trigger = "<Control>w", .action = "window.close" },
  };

  G_APPLICATION_CLASS (tdm_application_parent_class)->startup (application);
  tdm_add_sync_action (GTK_APPLICATION (application));
  g_set_application_name (_ ("Tidemark"));
  gtk_window_set_default_icon_name (TDM_APP_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions), application);
  for (size_t i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i].action,
                                           (const char *[]){ accelerators[i].trigger, NULL });
}

static void
tdm_application_class_init (TdmApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = tdm_application_startup;
  application_class->activate = tdm_application_activate;
  application_class->open = tdm_application_open_files;
  application_class->local_command_line = tdm_application_local_command_line;
  application_class->handle_local_options = tdm_application_handle_local_options;
}

static void
tdm_application_init (TdmApplication *self)
{
  g_autofree char *formats = tdm_list_formats ("  ");
  /* Translators: %s is a line for each kind of file */
  g_autofree char *summary = g_strdup_printf (
      _ ("Shows where GPU memory went, each file in a window of its own.\n\nIt reads:\n%s"), formats);

  g_application_set_option_context_parameter_string (G_APPLICATION (self), _ ("[FILE…]"));
  g_application_set_option_context_summary (G_APPLICATION (self), summary);
  g_application_add_main_option (G_APPLICATION (self), "version", 0, 0, G_OPTION_ARG_NONE,
                                 _ ("Print the version"), NULL);
}

TdmApplication *
tdm_application_new (void)
{
  return g_object_new (TDM_TYPE_APPLICATION, "application-id", TDM_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN, NULL);
}
