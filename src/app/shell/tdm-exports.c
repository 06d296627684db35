/* SPDX-License-Identifier: MIT */

#include "shell/tdm-exports.h"

#include "report/tdm-document.h"
#include "report/tdm-report.h"
#include "tdm-open.h"
#include "tdm-output.h"
#include "tdm-perfetto.h"
#include "widgets/tdm-chooser.h"

#include <glib/gi18n.h>

#define JOB_KEY "tdm-export-job"

typedef struct
{
  TdmTrace *trace;
  GPtrArray *devices;
  TdmTrace *baseline; /* with its devices, or NULL */
  GPtrArray *baseline_devices;
  GArray *snapshots;
  TdmUnits units;
  GFile *file;
  bool is_report;
  TdmDocumentFormat format;
  uint64_t n_omitted;
  GError *error;
} Request;

static void
write_events (FILE *out, void *data)
{
  Request *request = data;

  request->n_omitted = tdm_perfetto_write (request->trace, request->snapshots, out);
}

static void
write_report (FILE *out, void *data)
{
  const Request *request = data;
  TdmFindingsQuery query = tdm_findings_query_all (request->trace, &request->units);

  query.devices = request->devices;
  query.baseline = request->baseline;
  query.baseline_devices = request->baseline_devices;

  g_autoptr (TdmFindings) findings = tdm_findings_new (&query, NULL);

  tdm_report_write (
      out, &(TdmReport){ .format = request->format, .findings = findings, .snapshots = request->snapshots });
}

static TdmOutputKind
get_output_kind (const Request *request)
{
  if (!request->is_report)
    return TDM_OUTPUT_TRACE_EVENTS;
  return request->format == TDM_DOCUMENT_HTML ? TDM_OUTPUT_HTML_REPORT : TDM_OUTPUT_MARKDOWN_REPORT;
}

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  tdm_output_save (request->file, get_output_kind (request), request->is_report ? write_report : write_events,
                   request, cancellable, &request->error);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_trace_unref (request->trace);
  g_ptr_array_unref (request->devices);
  g_clear_pointer (&request->baseline, tdm_trace_unref);
  g_clear_pointer (&request->baseline_devices, g_ptr_array_unref);
  g_array_unref (request->snapshots);
  g_object_unref (request->file);
  g_clear_error (&request->error);
}

static void
on_done (void *owner, void *data)
{
  const Request *request = data;
  g_autofree char *omitted = tdm_describe_omitted_work (request->n_omitted);
  const char *done = request->is_report ? _ ("Report exported") : _ ("Exported for Perfetto");

  if (request->error != NULL)
    tdm_session_say (tdm_pane_get_session (owner), _ ("Not exported: %s"), request->error->message);
  else
    tdm_session_say (tdm_pane_get_session (owner), "%s", request->n_omitted > 0 ? omitted : done);
}

static void
submit (GtkWidget *pane, GFile *file, bool is_report)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (pane);
  g_autofree char *name = g_file_get_basename (file);
  bool compares = is_report && view_state->other != NULL;
  uint64_t ticks;
  const TdmViewState *diff =
      compares ? tdm_view_state_get_side (view_state, TDM_SIDE_DIFF, &ticks) : view_state;
  Request request = { .trace = tdm_trace_ref (diff->trace),
                      .devices = g_ptr_array_ref (diff->other_devices),
                      .snapshots = g_array_ref (diff->snapshots),
                      .units = diff->units,
                      .file = g_object_ref (file),
                      .is_report = is_report };

  if (compares)
    {
      const TdmViewState *base = tdm_view_state_get_side (view_state, TDM_SIDE_BASE, &ticks);

      request.baseline = tdm_trace_ref (base->trace);
      request.baseline_devices = g_ptr_array_ref (base->other_devices);
    }

  if (!tdm_document_find_format (name, &request.format))
    request.format = TDM_DOCUMENT_HTML;
  tdm_job_submit (g_object_get_data (G_OBJECT (pane), JOB_KEY), &request, sizeof request);
  tdm_session_say (tdm_pane_get_session (pane), _ ("Exporting…"));
}

static void
on_events_chosen (GtkWidget *pane, GFile *file)
{
  submit (pane, file, false);
}

static void
on_report_chosen (GtkWidget *pane, GFile *file)
{
  submit (pane, file, true);
}

static void
export_events (GtkWidget *pane)
{
  tdm_choose_output (pane, _ ("Export for Perfetto"), tdm_pane_get_view_state (pane)->trace->path, ".json",
                     on_events_chosen);
}

static void
export_report (GtkWidget *pane)
{
  tdm_choose_output (pane, _ ("Export Report as HTML or Markdown"),
                     tdm_pane_get_view_state (pane)->trace->path, ".html", on_report_chosen);
}

void
tdm_add_export_actions (TdmPane *pane, GActionMap *actions)
{
  static const TdmJobKind kind = { .work = work, .done = on_done, .clear = request_clear };

  g_object_set_data_full (G_OBJECT (pane), JOB_KEY, tdm_job_new (&kind, pane, NULL),
                          (GDestroyNotify) tdm_job_free);
  tdm_action_map_add (actions, "export-events", G_CALLBACK (export_events), pane);
  tdm_action_map_add (actions, "export-report", G_CALLBACK (export_report), pane);
}
