/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-chooser.h"
#include "tdm-open.h"

#include <glib/gi18n.h>

#define CHOICE_KEY "tdm-choice"

/* The widget owns it, so that the chooser closes with the widget. */
typedef struct
{
  GtkFileChooserNative *chooser;
  GtkWidget *widget;
  TdmChosenFunc chosen;
} Choice;

static void
choice_free (void *data)
{
  Choice *choice = data;

  gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (choice->chooser));
  g_object_unref (choice->chooser);
  g_free (choice);
}

static void
on_response (GtkNativeDialog *dialog, int response, Choice *choice)
{
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (dialog)) : NULL;

  if (file != NULL)
    choice->chosen (choice->widget, file);
}

static GtkFileChooser *
chooser_new (GtkWidget *widget, const char *title, GtkFileChooserAction action, TdmChosenFunc chosen)
{
  Choice *choice = g_new (Choice, 1);

  *choice = (Choice){ .chooser = gtk_file_chooser_native_new (
                          title, GTK_WINDOW (gtk_widget_get_root (widget)), action, NULL, NULL),
                      .widget = widget,
                      .chosen = chosen };
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (choice->chooser), TRUE);
  g_signal_connect (choice->chooser, "response", G_CALLBACK (on_response), choice);
  g_object_set_data_full (G_OBJECT (widget), CHOICE_KEY, choice, choice_free);
  return GTK_FILE_CHOOSER (choice->chooser);
}

/* Any file may be compressed. */
static void
add_suffix (GtkFileFilter *filter, const char *suffix)
{
  static const char *const endings[] = { "", ".zst", ".gz" };

  for (size_t i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      g_autofree char *whole = g_strconcat (suffix, endings[i], NULL);

      gtk_file_filter_add_suffix (filter, whole);
    }
}

void
tdm_choose_trace (GtkWidget *widget, const char *title, TdmChosenFunc chosen)
{
  GtkFileChooser *chooser = chooser_new (widget, title, GTK_FILE_CHOOSER_ACTION_OPEN, chosen);
  g_autoptr (GtkFileFilter) traces = gtk_file_filter_new ();
  g_autoptr (GtkFileFilter) all = gtk_file_filter_new ();

  gtk_file_filter_set_name (traces, _ ("Memory traces"));
  for (size_t i = 0; tdm_get_format (i) != NULL; i++)
    for (const char *const *suffix = tdm_get_format (i)->suffixes; *suffix != NULL; suffix++)
      add_suffix (traces, *suffix);
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (chooser, traces);
  gtk_file_chooser_add_filter (chooser, all);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
tdm_choose_path (GtkWidget *widget, const char *title, GtkFileChooserAction action, TdmChosenFunc chosen)
{
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser_new (widget, title, action, chosen)));
}

void
tdm_choose_output (GtkWidget *widget, const char *title, const char *trace_path, const char *suffix,
                   TdmChosenFunc chosen)
{
  GtkFileChooser *chooser = chooser_new (widget, title, GTK_FILE_CHOOSER_ACTION_SAVE, chosen);
  g_autofree char *stem = g_filename_display_basename (trace_path);
  char *dot = strrchr (stem, '.');

  if (dot != NULL)
    *dot = '\0';

  g_autofree char *name = g_strconcat (stem, suffix, NULL);
  gtk_file_chooser_set_current_name (chooser, name);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}
