/* SPDX-License-Identifier: MIT */

#include "events/tdm-frames-pane.h"

#include "tdm-frames.h"
#include "widgets/tdm-table-view.h"

struct _TdmFramesPane
{
  TdmPane parent_instance;

  TdmTableView *frame_view;
  TdmTableView *submit_view;

  TdmJob *job;
  TdmFrames *frames;
};

G_DEFINE_FINAL_TYPE (TdmFramesPane, tdm_frames_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  TdmFrames *frames;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  ((Request *) data)->frames = tdm_frames_new (((Request *) data)->trace);
}

static void
request_clear (void *data)
{
  tdm_trace_unref (((Request *) data)->trace);
  g_clear_pointer (&((Request *) data)->frames, tdm_frames_unref);
}

/* Those of the selected frame; in a trace that never presents, all. */
static void
show_submits (TdmFramesPane *self)
{
  const TdmTrace *trace = tdm_pane_get_outlook (self)->trace;
  uint32_t frame = tdm_table_view_get_first_selected (self->frame_view);
  bool shown =
      self->frames != NULL && trace->submits.length > 0 && (frame != TDM_NONE || trace->presents.length == 0);
  g_autoptr (TdmTable) table = shown ? tdm_submit_table_new (self->frames, frame) : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->submit_view), shown);
  tdm_table_view_set_table (self->submit_view, table);
}

static void
on_done (void *owner, void *data)
{
  TdmFramesPane *self = owner;
  const TdmTrace *trace = ((Request *) data)->trace;

  self->frames = g_steal_pointer (&((Request *) data)->frames);

  g_autoptr (TdmTable) table = tdm_frame_table_new (self->frames);
  tdm_table_view_set_empty_text (
      self->frame_view, _ ("No Frames"),
      _ ("This trace has no presents and no submits. Some drivers do not record them."));
  tdm_table_view_set_table (self->frame_view, table);
  gtk_widget_set_visible (GTK_WIDGET (self->frame_view),
                          trace->presents.length > 0 || trace->submits.length == 0);
}

static void
on_picked (TdmFramesPane *self, TdmTableView *view)
{
  uint32_t row = tdm_table_view_get_first_selected (view);

  if (view == self->frame_view)
    show_submits (self);
  if (row != TDM_NONE)
    tdm_session_reveal_cursor (tdm_pane_get_session (self), TDM_CURSOR_NOW,
                               tdm_frames_table_get_span (tdm_table_view_get_table (view), row).to);
}

static void
on_activated (TdmFramesPane *self, uint32_t row, TdmTableView *view)
{
  TdmViewport span = tdm_frames_table_get_span (tdm_table_view_get_table (view), row);

  tdm_session_set_view (tdm_pane_get_session (self),
                        tdm_viewport_fit (span.from, span.to, tdm_pane_get_outlook (self)->trace->duration));
}

static void
tdm_frames_pane_update (TdmPane *pane, const TdmOutlook *outlook, TdmChanges changes)
{
  if (changes & TDM_CHANGED_SESSION)
    tdm_job_submit (TDM_FRAMES_PANE (pane)->job, &(Request){ tdm_trace_ref (outlook->trace) },
                    sizeof (Request));
}

static void
tdm_frames_pane_dispose (GObject *object)
{
  g_clear_pointer (&TDM_FRAMES_PANE (object)->job, tdm_job_free);
  g_clear_pointer (&TDM_FRAMES_PANE (object)->frames, tdm_frames_unref);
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
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, submit_view);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, show_submits);
}

static void
tdm_frames_pane_init (TdmFramesPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->job = tdm_job_new (&kind, self);
  tdm_table_view_set_empty_text (self->frame_view, _ ("Counting…"), NULL);
  tdm_table_view_set_empty_text (self->submit_view, _ ("No Submits"), _ ("This frame has none."));
}
