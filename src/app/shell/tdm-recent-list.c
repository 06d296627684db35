/* SPDX-License-Identifier: MIT */

#include "shell/tdm-recent-list.h"

#include "session/tdm-loader.h"
#include "widgets/tdm-pane.h"

#define MAX_ROWS 6
/* Who opened a file, in the desktop's list. It is not translated, unlike the application's name. */
#define OWNER "Tidemark"
#define FILE_KEY "tdm-file"

struct _TdmRecentList
{
  AdwBin parent_instance;

  GtkListBox *rows;

  TdmJob *job;
};

G_DEFINE_FINAL_TYPE (TdmRecentList, tdm_recent_list, ADW_TYPE_BIN)

static guint activated_signal;

void
tdm_recent_list_add (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *type = g_content_type_guess (name, NULL, 0, NULL);

  gtk_recent_manager_add_full (
      gtk_recent_manager_get_default (), uri,
      &(GtkRecentData){ .mime_type = type, .app_name = (char *) OWNER, .app_exec = (char *) "tidemark %f" });
}

static GFile *
file_of_row (GtkWidget *row)
{
  return g_object_get_data (G_OBJECT (row), FILE_KEY);
}

static void
on_row_activated (TdmRecentList *self, GtkWidget *row)
{
  g_autoptr (GFile) file = g_object_ref (file_of_row (row));

  g_signal_emit (self, activated_signal, 0, file);
}

static void
on_remove_clicked (GtkWidget *row)
{
  g_autofree char *uri = g_file_get_uri (file_of_row (row));

  gtk_recent_manager_remove_item (gtk_recent_manager_get_default (), uri, NULL);
}

static char *
describe_folder (GFile *file)
{
  g_autoptr (GFile) home = g_file_new_for_path (g_get_home_dir ());
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *below_home = g_file_get_relative_path (home, folder);
  g_autofree char *path =
      below_home != NULL ? g_build_filename ("~", below_home, NULL) : g_file_get_path (folder);
  g_autofree char *shown = g_filename_display_name (path);

  /* Translators: the user’s home folder */
  return tdm_text_printable (g_file_equal (home, folder) ? C_ ("folder", "Home") : shown);
}

static GtkWidget *
row_new (GFile *file)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TDM_UI ("shell/tdm-recent-row.ui"));
  GtkWidget *row = GTK_WIDGET (gtk_builder_get_object (builder, "row"));
  GObject *button = gtk_builder_get_object (builder, "remove_button");
  g_autofree char *name = tdm_file_get_title (file);
  g_autofree char *folder = describe_folder (file);
  g_autofree char *tooltip = g_build_filename (folder, name, NULL);
  /* Translators: %s is a file’s name. The file itself stays. */
  g_autofree char *remove = g_strdup_printf (_ ("Remove “%s” From the List"), name);

  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "name")), name);
  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "folder")), folder);
  gtk_widget_set_tooltip_text (row, tooltip);
  tdm_widget_describe (row, name, folder);
  tdm_widget_describe (button, remove, NULL);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_remove_clicked), row);
  g_object_set_data_full (G_OBJECT (row), FILE_KEY, g_object_ref (file), g_object_unref);
  return g_object_ref (row);
}

typedef struct
{
  GPtrArray *files; /* the latest first */
} Request;

/* A folder that is no longer mounted can take long to say so. */
static void
keep_existing (void *data, GCancellable *cancellable)
{
  GPtrArray *files = ((Request *) data)->files;
  guint kept = 0;

  while (kept < MIN (files->len, MAX_ROWS))
    if (g_file_query_file_type (files->pdata[kept], G_FILE_QUERY_INFO_NONE, cancellable)
        == G_FILE_TYPE_REGULAR)
      kept++;
    else
      g_ptr_array_remove_index (files, kept);
  g_ptr_array_set_size (files, (int) kept);
}

static bool
shows_files (TdmRecentList *self, const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    {
      GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->rows, (int) i);

      if (row == NULL || !g_file_equal (file_of_row (GTK_WIDGET (row)), files->pdata[i]))
        return false;
    }
  return gtk_list_box_get_row_at_index (self->rows, (int) files->len) == NULL;
}

static void
show_files (void *owner, void *data)
{
  TdmRecentList *self = owner;
  const GPtrArray *files = ((Request *) data)->files;
  GtkWidget *rows = GTK_WIDGET (self->rows);
  bool had_focus = gtk_widget_get_focus_child (rows) != NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), files->len > 0);
  /* Any program's history is a change, and a click on a row that is replaced meanwhile would be lost. */
  if (shows_files (self, files))
    return;
  while (gtk_widget_get_first_child (rows) != NULL)
    gtk_list_box_remove (self->rows, gtk_widget_get_first_child (rows));
  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GtkWidget) row = row_new (files->pdata[i]);

      gtk_list_box_append (self->rows, row);
    }
  if (had_focus && files->len > 0)
    gtk_widget_grab_focus (gtk_widget_get_first_child (rows));
}

static void
request_clear (void *data)
{
  g_ptr_array_unref (((Request *) data)->files);
}

static int
compare_latest_first (const void *a, const void *b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

static void
request_files (TdmRecentList *self)
{
  g_autolist (GtkRecentInfo) items =
      g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_latest_first);
  Request request = { .files = g_ptr_array_new_with_free_func (g_object_unref) };

  for (const GList *item = items; item != NULL; item = item->next)
    if (gtk_recent_info_has_application (item->data, OWNER) && gtk_recent_info_is_local (item->data))
      g_ptr_array_add (request.files, g_file_new_for_uri (gtk_recent_info_get_uri (item->data)));
  tdm_job_submit (self->job, &request, sizeof request);
}

static void
tdm_recent_list_dispose (GObject *object)
{
  g_signal_handlers_disconnect_by_data (gtk_recent_manager_get_default (), object);
  g_clear_pointer (&TDM_RECENT_LIST (object)->job, tdm_job_free);
  G_OBJECT_CLASS (tdm_recent_list_parent_class)->dispose (object);
}

static void
tdm_recent_list_class_init (TdmRecentListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_recent_list_dispose;
  activated_signal = g_signal_new ("activated", TDM_TYPE_RECENT_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_FILE);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("shell/tdm-recent-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmRecentList, rows);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
tdm_recent_list_init (TdmRecentList *self)
{
  static const TdmJobKind kind = {
    .work = keep_existing, .done = show_files, .clear = request_clear, .interrupts = true
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->job = tdm_job_new (&kind, self, NULL);
  g_signal_connect_swapped (gtk_recent_manager_get_default (), "changed", G_CALLBACK (request_files), self);
  request_files (self);
}
