/* SPDX-License-Identifier: MIT */

#include "events/tdm-frames-pane.h"

#include "tdm-frames.h"
#include "tdm-queue-labels.h"
#include "tdm-work-table.h"
#include "widgets/tdm-table-view.h"

struct _TdmFramesPane
{
  TdmPane parent_instance;

  TdmTableView *frame_view;
  TdmTableView *inside_view;
  GtkWidget *levels;
  GtkToggleButton *work_button;
  GtkToggleButton *labels_button;

  TdmJob *job;
  TdmFrames *frames;
  TdmQueueLabels *labels;
};

G_DEFINE_FINAL_TYPE (TdmFramesPane, tdm_frames_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  TdmFrames *frames;
  TdmQueueLabels *labels;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->frames = tdm_frames_new (request->trace);
  request->labels = tdm_queue_labels_new (request->trace);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_trace_unref (request->trace);
  g_clear_pointer (&request->frames, tdm_frames_unref);
  g_clear_pointer (&request->labels, tdm_queue_labels_unref);
}

static TdmTable *
list_inside (TdmFramesPane *self, const TdmTrace *trace, uint32_t frame)
{
  uint32_t first;
  uint32_t n_submits;

  if (gtk_toggle_button_get_active (self->labels_button))
    return tdm_queue_label_table_new (self->labels, frame != TDM_NONE ? tdm_frames_table_get_span (
                                                        tdm_table_view_get_table (self->frame_view), frame)
                                                                      : (TdmViewport){ 0, UINT64_MAX });
  tdm_frames_get_submits (self->frames, frame, &first, &n_submits);
  return gtk_toggle_button_get_active (self->work_button) ? tdm_work_table_new (trace, first, n_submits, true)
                                                          : tdm_submit_table_new (self->frames, frame);
}

/* Of the selected frame. A trace that never presents has no frame to select, and a recording may have labels
 * outside its frames, so there it is of the whole trace. */
static void
show_inside (TdmFramesPane *self)
{
  const TdmTrace *trace = tdm_pane_get_view_state (self)->trace;
  uint32_t frame = tdm_table_view_get_first_selected (self->frame_view);
  bool has_levels = trace->journal.submissions.length + trace->journal.queue_labels.length > 0;
  bool shown =
      self->frames != NULL
      && (has_levels || (trace->submits.length > 0 && (frame != TDM_NONE || trace->presents.length == 0)));
  g_autoptr (TdmTable) table = shown ? list_inside (self, trace, frame) : NULL;

  gtk_widget_set_visible (self->levels, has_levels);
  gtk_widget_set_visible (GTK_WIDGET (self->labels_button), trace->journal.queue_labels.length > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->inside_view), shown);
  gtk_widget_set_visible (GTK_WIDGET (self->frame_view), trace->presents.length > 0 || !shown);
  tdm_table_view_set_empty_text (self->inside_view,
                                 gtk_toggle_button_get_active (self->labels_button) ? _ ("No Queue Labels")
                                                                                    : _ ("No Submits"),
                                 _ ("This frame has none."));
  tdm_table_view_set_table (self->inside_view, table);
}

static void
on_level_toggled (TdmFramesPane *self, GtkToggleButton *button)
{
  if (self->frames == NULL || !gtk_toggle_button_get_active (button))
    return;
  g_object_set (self->inside_view, "title", gtk_button_get_label (GTK_BUTTON (button)), NULL);
  tdm_table_view_select (self->inside_view, NULL, 0, false);
  show_inside (self);
}

static void
on_done (void *owner, void *data)
{
  TdmFramesPane *self = owner;

  self->frames = g_steal_pointer (&((Request *) data)->frames);
  self->labels = g_steal_pointer (&((Request *) data)->labels);

  g_autoptr (TdmTable) table = tdm_frame_table_new (self->frames);

  tdm_table_view_set_empty_text (
      self->frame_view, _ ("No Frames"),
      _ ("This trace has no presents and no submits. Some drivers do not record them."));
  tdm_table_view_set_table (self->frame_view, table);
}

/* A row of work has only the time of its submit. */
static TdmViewport
get_span (TdmFramesPane *self, TdmTableView *view, uint32_t row)
{
  const TdmTable *table = tdm_table_view_get_table (view);
  uint64_t ticks;

  if (view == self->inside_view && gtk_toggle_button_get_active (self->labels_button))
    return tdm_queue_label_table_get_span (table, row);
  if (view == self->frame_view || !gtk_toggle_button_get_active (self->work_button))
    return tdm_frames_table_get_span (table, row);
  tdm_work_table_get_resource (table, row, &ticks);
  return (TdmViewport){ ticks, ticks };
}

static void
on_picked (TdmFramesPane *self, TdmTableView *view)
{
  uint32_t row = tdm_table_view_get_first_selected (view);

  if (view == self->frame_view)
    show_inside (self);
  if (row != TDM_NONE)
    tdm_session_set_cursor (tdm_pane_get_session (self), TDM_CURSOR_NOW, get_span (self, view, row).to);
}

static void
on_activated (TdmFramesPane *self, uint32_t row, TdmTableView *view)
{
  TdmSession *session = tdm_pane_get_session (self);
  TdmViewport span = get_span (self, view, row);

  if (view == self->inside_view && gtk_toggle_button_get_active (self->work_button))
    tdm_session_show_subject (
        session, tdm_work_table_get_resource (tdm_table_view_get_table (view), row, &span.to), span.from);
  else
    tdm_session_set_view (
        session, tdm_viewport_fit (span.from, span.to, tdm_pane_get_view_state (self)->trace->duration));
}

static void
tdm_frames_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if (changes & TDM_CHANGED_SESSION)
    tdm_job_submit (TDM_FRAMES_PANE (pane)->job, &(Request){ tdm_trace_ref (view_state->trace) },
                    sizeof (Request));
}

static void
tdm_frames_pane_dispose (GObject *object)
{
  g_clear_pointer (&TDM_FRAMES_PANE (object)->job, tdm_job_free);
  g_clear_pointer (&TDM_FRAMES_PANE (object)->frames, tdm_frames_unref);
  g_clear_pointer (&TDM_FRAMES_PANE (object)->labels, tdm_queue_labels_unref);
  G_OBJECT_CLASS (tdm_frames_pane_parent_class)->dispose (object);
}

static void
tdm_frames_pane_class_init (TdmFramesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_frames_pane_dispose;
  TDM_PANE_CLASS (klass)->update = tdm_frames_pane_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("events/tdm-frames-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, frame_view);
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, inside_view);
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, levels);
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, work_button);
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, labels_button);
  gtk_widget_class_bind_template_callback (widget_class, on_level_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, show_inside);
}

static void
tdm_frames_pane_init (TdmFramesPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->job = tdm_job_new (&kind, self);
  tdm_table_view_set_empty_text (self->frame_view, _ ("Counting…"), NULL);
}
