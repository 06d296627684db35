/* SPDX-License-Identifier: MIT */

#include "shell/tdm-record-window.h"

#include <signal.h>

#include "settings/tdm-settings.h"
#include "shell/tdm-application.h"
#include "tdm-recording.h"
#include "tdm-symbols.h"
#include "widgets/tdm-chooser.h"
#include "widgets/tdm-pane.h"

/* A program that forks many recording children must not bury the desktop in windows. */
#define MOST_OPENED 4

struct _TdmRecordWindow
{
  AdwWindow parent_instance;

  GtkStack *stack;
  GtkEditable *command;
  GtkEditable *folder;
  GtkEditable *variables;
  GtkCheckButton *opengl;
  GtkCheckButton *stacks;
  GtkCheckButton *uses;
  GtkCheckButton *gpu_times;
  GtkLabel *folder_label;
  GtkLabel *problem;
  GtkLabel *status;
  GtkButton *stop_button;

  TdmRecording *recording;
  TdmJob *job;
  bool was_stopped;
  char *watched; /* the file that a window was opened on, or NULL */
};

G_DEFINE_FINAL_TYPE (TdmRecordWindow, tdm_record_window, ADW_TYPE_WINDOW)

static const char *
get_folder (void)
{
  const char *documents = g_get_user_special_dir (G_USER_DIRECTORY_DOCUMENTS);

  return documents != NULL && g_file_test (documents, G_FILE_TEST_IS_DIR) ? documents : g_get_home_dir ();
}

static char *
name_output (const char *program)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%Y%m%d-%H%M%S");
  g_autofree char *stem = g_path_get_basename (program);

  return g_strdup_printf ("%s/%s-%s.rmv", get_folder (), stem, time);
}

static void
show_problem (TdmRecordWindow *self, const char *text)
{
  g_autofree char *printable = tdm_text_printable (text);

  gtk_label_set_text (self->problem, printable);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), TRUE);
  gtk_stack_set_visible_child_name (self->stack, "command");
  gtk_widget_grab_focus (GTK_WIDGET (self->command));
}

typedef struct
{
  GStrv paths;
  bool has_stacks;
} Finish;

/* A trace whose symbols cannot be stored still opens, with modules and offsets. */
static void
resolve_symbols (void *data, GCancellable *cancellable)
{
  const Finish *finish = data;
  TdmSymbolCounts counts;

  for (size_t i = 0; finish->has_stacks && finish->paths[i] != NULL; i++)
    tdm_resolve_symbols (finish->paths[i], NULL, &counts, cancellable, NULL);
}

static void
finish_clear (void *data)
{
  g_strfreev (((Finish *) data)->paths);
}

/* In the window that has shown the recording so far, if that is still there. */
static void
watch (TdmRecordWindow *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) before = self->watched != NULL ? g_file_new_for_path (self->watched) : NULL;

  g_free (self->watched);
  self->watched = g_strdup (path);
  tdm_application_replace (TDM_APPLICATION (gtk_window_get_application (GTK_WINDOW (self))), before, file);
}

static void
open_traces (void *window, void *data)
{
  const Finish *finish = data;

  /* The one that used the most memory ends up in front. */
  watch (window, finish->paths[0]);
  for (size_t i = MIN (g_strv_length (finish->paths), MOST_OPENED); i-- > 0;)
    {
      g_autoptr (GFile) file = g_file_new_for_path (finish->paths[i]);

      tdm_application_open (TDM_APPLICATION (gtk_window_get_application (window)), file);
    }
  gtk_window_destroy (window);
}

/* A recording that was cut short opens too, and says so itself. */
static void
on_news (void *owner, TdmRecordingNews news)
{
  TdmRecordWindow *self = owner;

  TdmRecordingProgress progress;

  if (news == TDM_RECORDING_PROGRESSED)
    {
      if (tdm_recording_get_progress (self->recording, &progress)
          && g_strcmp0 (progress.path, self->watched) != 0)
        watch (self, progress.path);
      return;
    }
  if (news == TDM_RECORDING_IN_BACKGROUND)
    {
      gtk_label_set_text (self->status,
                          _ ("The program has ended. Waiting for what it left in the background."));
      return;
    }

  g_autoptr (TdmRecording) recording = g_steal_pointer (&self->recording);
  const GPtrArray *files = tdm_recording_get_result (recording)->files;
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  bool has_stacks = gtk_check_button_get_active (self->stacks);
  guint n_paths = 0;

  for (; n_paths < files->len && ((const TdmRecordedFile *) files->pdata[n_paths])->path != NULL; n_paths++)
    g_strv_builder_add (paths, ((const TdmRecordedFile *) files->pdata[n_paths])->path);
  if (n_paths == 0)
    {
      g_autofree char *failure = tdm_recording_explain_failure (recording);

      show_problem (self, failure);
      return;
    }

  if (has_stacks)
    gtk_label_set_text (self->status, _ ("Looking up functions and lines…"));
  gtk_widget_set_sensitive (gtk_widget_get_parent (GTK_WIDGET (self->stop_button)), FALSE);
  tdm_job_submit (self->job, &(Finish){ .paths = g_strv_builder_end (paths), .has_stacks = has_stacks },
                  sizeof (Finish));
}

static void
on_program_chosen (GtkWidget *widget, GFile *file)
{
  TdmRecordWindow *self = TDM_RECORD_WINDOW (widget);
  g_autofree char *path = g_file_get_parse_name (file);
  g_autofree char *quoted = g_shell_quote (path);
  g_autofree char *folder = g_path_get_dirname (path);

  gtk_editable_set_text (self->command, quoted);
  gtk_editable_set_text (self->folder, folder);
}

static void
on_folder_chosen (GtkWidget *widget, GFile *file)
{
  g_autofree char *path = g_file_get_parse_name (file);

  gtk_editable_set_text (TDM_RECORD_WINDOW (widget)->folder, path);
}

static void
choose_program (GtkWidget *self)
{
  tdm_choose_path (self, _ ("Choose a Program"), GTK_FILE_CHOOSER_ACTION_OPEN, on_program_chosen);
}

static void
choose_folder (GtkWidget *self)
{
  tdm_choose_path (self, _ ("Choose a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, on_folder_chosen);
}

static GStrv
parse_variables (const char *text, GError **error)
{
  g_auto (GStrv) words = NULL;

  if (text[strspn (text, " \t")] == '\0')
    return g_new0 (char *, 1);
  if (!g_shell_parse_argv (text, NULL, &words, error))
    return NULL;
  for (char **word = words; *word != NULL; word++)
    if (**word == '=' || strchr (*word, '=') == NULL)
      {
        tdm_fail (error, TDM_ERROR_INVALID, _ ("“%s” is no variable: write it as NAME=VALUE."), *word);
        return NULL;
      }
  return g_steal_pointer (&words);
}

static void
on_start (TdmRecordWindow *self)
{
  const char *text = gtk_editable_get_text (self->command);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = NULL;

  if (self->recording != NULL)
    return;

  g_auto (GStrv) variables = parse_variables (gtk_editable_get_text (self->variables), &error);
  g_autoptr (GFile) folder = *gtk_editable_get_text (self->folder) != '\0'
                                 ? g_file_parse_name (gtk_editable_get_text (self->folder))
                                 : NULL;

  if (variables == NULL || !g_shell_parse_argv (text, NULL, &words, &error))
    {
      show_problem (self, error == NULL || g_error_matches (error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING)
                              ? _ ("Type the command that starts the program.")
                              : error->message);
      return;
    }

  g_autofree char *output = name_output (words[0]);
  self->recording = tdm_recording_start (
      &(TdmRecordingOptions){ .command = (const char *const *) words,
                              .output = output,
                              .opengl = gtk_check_button_get_active (self->opengl),
                              .own_group = true,
                              .uses = gtk_check_button_get_active (self->uses),
                              .gpu_times = gtk_check_button_get_active (self->gpu_times),
                              .stacks = gtk_check_button_get_active (self->stacks),
                              .folder = folder != NULL ? g_file_peek_path (folder) : NULL,
                              .variables = (const char *const *) variables },
      on_news, self, &error);
  if (self->recording == NULL)
    {
      show_problem (self, error->message);
      return;
    }
  self->was_stopped = false;
  gtk_button_set_label (self->stop_button, _ ("Stop"));
  gtk_label_set_text (self->status, _ ("The trace opens as soon as the program uses Vulkan."));
  gtk_stack_set_visible_child_name (self->stack, "running");
}

static void
on_snapshot (TdmRecordWindow *self)
{
  g_autofree char *name =
      self->recording != NULL ? tdm_recording_take_snapshot (self->recording, NULL) : NULL;

  if (name != NULL)
    tdm_label_printf (self->status, _ ("Took the snapshot “%s”"), name);
  else
    gtk_label_set_text (self->status, _ ("No snapshot was taken, as nothing is being recorded yet"));
}

static void
on_stop (TdmRecordWindow *self)
{
  if (self->recording != NULL)
    tdm_recording_stop (self->recording, self->was_stopped ? SIGKILL : SIGTERM, false);
  self->was_stopped = true;
  gtk_button_set_label (self->stop_button, _ ("Force Stop"));
}

static void
tdm_record_window_dispose (GObject *object)
{
  TdmRecordWindow *self = TDM_RECORD_WINDOW (object);

  g_clear_pointer (&self->job, tdm_job_free);
  g_clear_pointer (&self->watched, g_free);
  g_clear_pointer (&self->recording, tdm_recording_free);
  G_OBJECT_CLASS (tdm_record_window_parent_class)->dispose (object);
}

static void
tdm_record_window_class_init (TdmRecordWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_record_window_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("shell/tdm-record-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, command);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, opengl);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, stacks);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, gpu_times);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, uses);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, folder_label);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, problem);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, status);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, stop_button);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, folder);
  gtk_widget_class_bind_template_child (widget_class, TdmRecordWindow, variables);
  gtk_widget_class_bind_template_callback (widget_class, choose_program);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder);
  gtk_widget_class_bind_template_callback (widget_class, on_start);
  gtk_widget_class_bind_template_callback (widget_class, on_snapshot);
  gtk_widget_class_bind_template_callback (widget_class, on_stop);
}

static void
tdm_record_window_init (TdmRecordWindow *self)
{
  static const TdmJobKind kind = { .work = resolve_symbols, .done = open_traces, .clear = finish_clear };
  g_autofree char *folder = g_filename_display_name (get_folder ());
  GSettings *store = tdm_settings_get_store (tdm_settings_get_default ());

  gtk_widget_init_template (GTK_WIDGET (self));
  self->job = tdm_job_new (&kind, self, NULL);
  g_settings_bind (store, "record-command", self->command, "text", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (store, "record-folder", self->folder, "text", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (store, "record-variables", self->variables, "text", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (store, "record-opengl", self->opengl, "active", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (store, "record-uses", self->uses, "active", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (store, "record-gpu-times", self->gpu_times, "active", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (store, "record-stacks", self->stacks, "active", G_SETTINGS_BIND_DEFAULT);
  tdm_label_printf (self->folder_label, _ ("The trace is saved in %s"), folder);

  const char *obstacle = tdm_recording_get_obstacle ();

  if (obstacle != NULL)
    show_problem (self, obstacle);
}
