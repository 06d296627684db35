/* SPDX-License-Identifier: MIT */

#include "tdm-application.h"

#include <glib/gi18n.h>

#include "tdm-error.h"
#include "tdm-program.h"
#include "tdm-record-window.h"
#include "tdm-window.h"

#define SAMPLE_NAME "sample.rmv"

struct _TdmApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (TdmApplication, tdm_application, ADW_TYPE_APPLICATION)

void
tdm_application_open (TdmApplication *self, GFile *file)
{
  TdmWindow *empty = NULL;

  for (GList *item = gtk_application_get_windows (GTK_APPLICATION (self)); item != NULL; item = item->next)
    {
      GFile *shown = TDM_IS_WINDOW (item->data) ? tdm_window_get_file (item->data) : NULL;

      if (shown != NULL && g_file_equal (shown, file))
        {
          gtk_window_present (item->data);
          return;
        }
      if (TDM_IS_WINDOW (item->data) && shown == NULL && empty == NULL)
        empty = item->data;
    }

  TdmWindow *window = empty != NULL ? empty : tdm_window_new (GTK_APPLICATION (self));
  tdm_window_open (window, file);
  gtk_window_present (GTK_WINDOW (window));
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
  for (int i = 0; i < n_files; i++)
    tdm_application_open (TDM_APPLICATION (application), files[i]);
}

static void
tdm_application_activate (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  gtk_window_present (window != NULL ? window : GTK_WINDOW (tdm_window_new (GTK_APPLICATION (application))));
}

static int
tdm_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (!g_variant_dict_contains (options, "version"))
    return -1;
  g_print ("tidemark %s\n", TDM_VERSION);
  return 0;
}

static void
on_quit (GSimpleAction *action, GVariant *parameter, void *data)
{
  /* Closing the windows, unlike quitting outright, lets a save that is under way finish. */
  while (gtk_application_get_windows (data) != NULL)
    gtk_window_destroy (gtk_application_get_windows (data)->data);
}

static void
on_about (GSimpleAction *action, GVariant *parameter, void *data)
{
  adw_show_about_window (gtk_application_get_active_window (data), "application-name", _ ("Tidemark"),
                         "application-icon", TDM_APP_ID, "version", TDM_VERSION, "comments",
                         _ ("See where video memory goes, when, and why it does not come back"),
                         "license-type", GTK_LICENSE_MIT_X11, NULL);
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
  static const GActionEntry actions[] = { { "quit", on_quit },
                                          { "about", on_about },
                                          { "record", on_record } };
  static const char *const accelerators[][2] = { { "app.quit", "<Control>q" },
                                                 { "win.open", "<Control>o" },
                                                 { "window.close", "<Control>w" } };

  G_APPLICATION_CLASS (tdm_application_parent_class)->startup (application);
  g_set_application_name (_ ("Tidemark"));
  gtk_window_set_default_icon_name (TDM_APP_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions), application);
  for (size_t i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i][0],
                                           (const char *[]){ accelerators[i][1], NULL });
}

static void
tdm_application_class_init (TdmApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = tdm_application_startup;
  application_class->activate = tdm_application_activate;
  application_class->open = tdm_application_open_files;
  application_class->handle_local_options = tdm_application_handle_local_options;
}

static void
tdm_application_init (TdmApplication *self)
{
  g_application_set_option_context_parameter_string (G_APPLICATION (self), _ ("[FILE…]"));
  g_application_add_main_option (G_APPLICATION (self), "version", 0, 0, G_OPTION_ARG_NONE,
                                 _ ("Print the version"), NULL);
}

TdmApplication *
tdm_application_new (void)
{
  return g_object_new (TDM_TYPE_APPLICATION, "application-id", TDM_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN, NULL);
}
