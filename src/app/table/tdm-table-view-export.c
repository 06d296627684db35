/* SPDX-License-Identifier: MIT */

/* Copying and exporting the table as it shows: its columns, its search and its order. */

#include "table/tdm-table-view-private.h"
#include "tdm-open.h"
#include "tdm-output.h"
#include "widgets/tdm-chooser.h"

#define MAX_COPIED_ROWS 1000000

typedef struct
{
  TdmTable *table;
  GArray *rows;
  TdmColumnSet columns;
  TdmUnits units;
  TdmOutputKind form;
  GFile *file; /* NULL for the clipboard */
  char *text;
  GError *error;
} Request;

static void
write_table (FILE *out, void *data)
{
  const Request *request = data;
  TdmExcerpt excerpt = { .table = request->table, .rows = request->rows, .columns = request->columns };

  if (request->form == TDM_OUTPUT_JSON_TABLE)
    tdm_excerpt_write_json (&excerpt, &(TdmJson){ .out = out }, NULL);
  else if (request->form == TDM_OUTPUT_CSV_TABLE)
    tdm_excerpt_write_csv (&excerpt, out);
  else
    tdm_excerpt_write_text (&excerpt, &request->units, out);
}

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  if (request->file != NULL)
    tdm_output_save (request->file, request->form, write_table, request, cancellable, &request->error);
  else
    request->text = tdm_output_to_string (write_table, request);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_table_unref (request->table);
  g_clear_pointer (&request->rows, g_array_unref);
  g_clear_object (&request->file);
  g_clear_error (&request->error);
  g_free (request->text);
}

static void
on_done (void *owner, void *data)
{
  const Request *request = data;
  TdmSession *session = tdm_pane_get_session (owner);
  guint n_rows = tdm_rows_count (request->table, request->rows);
  TdmShortText count = tdm_format_count (n_rows);

  if (request->error != NULL)
    tdm_session_say (session, _ ("Not exported: %s"), request->error->message);
  else if (request->file != NULL)
    tdm_session_say (session, ngettext ("%s row exported", "%s rows exported", n_rows), count.text);
  else if (request->text != NULL)
    {
      gdk_clipboard_set_text (gtk_widget_get_clipboard (owner), request->text);
      tdm_session_say (session, ngettext ("%s row copied", "%s rows copied", n_rows), count.text);
    }
}

/* Takes @rows. */
static void
submit (TdmTableView *self, GArray *rows, TdmOutputKind form, GFile *file)
{
  static const TdmJobKind kind = { .work = work, .done = on_done, .clear = request_clear };
  Request request = { .table = tdm_table_ref (self->table),
                      .rows = rows,
                      .columns = self->shown_columns,
                      .units = tdm_pane_get_view_state (self)->units,
                      .form = form,
                      .file = file != NULL ? g_object_ref (file) : NULL };

  if (self->export_job == NULL)
    self->export_job = tdm_job_new (&kind, self, NULL);
  tdm_job_submit (self->export_job, &request, sizeof request);
}

/* Those that show, or NULL for all. */
static GArray *
ref_rows (TdmTableView *self)
{
  return self->rows != NULL ? g_array_ref (self->rows) : NULL;
}

/* The selected rows, or all if none is. */
static void
on_copy (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TdmTableView *self = TDM_TABLE_VIEW (widget);

  if (self->table == NULL)
    return;

  g_autoptr (GArray) rows = tdm_table_view_get_first_selected (self) != TDM_NONE
                                ? tdm_table_view_get_selected (self)
                                : ref_rows (self);
  if (tdm_rows_count (self->table, rows) > MAX_COPIED_ROWS)
    tdm_session_say (tdm_pane_get_session (self), _ ("Too many rows to copy; export them instead"));
  else
    submit (self, g_steal_pointer (&rows),
            g_str_equal (g_variant_get_string (parameter, NULL), "csv") ? TDM_OUTPUT_CSV_TABLE
                                                                        : TDM_OUTPUT_TEXT_TABLE,
            NULL);
}

static void
on_file_chosen (GtkWidget *widget, GFile *file)
{
  TdmTableView *self = TDM_TABLE_VIEW (widget);
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *lower = g_ascii_strdown (name, -1);
  TdmOutputKind form = g_str_has_suffix (lower, ".txt") ? TDM_OUTPUT_TEXT_TABLE : TDM_OUTPUT_CSV_TABLE;

  if (self->table != NULL)
    submit (self, ref_rows (self), g_str_has_suffix (lower, ".json") ? TDM_OUTPUT_JSON_TABLE : form, file);
}

static void
on_export (GtkWidget *widget, const char *name, GVariant *parameter)
{
  tdm_choose_output (widget, _ ("Export Table as CSV, JSON or Text"),
                     tdm_pane_get_view_state (widget)->trace->path, ".csv", on_file_chosen);
}

void
tdm_table_view_install_export_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "table.copy", "s", on_copy);
  gtk_widget_class_install_action (widget_class, "table.export", NULL, on_export);
}
