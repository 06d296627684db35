/* SPDX-License-Identifier: MIT */

#include "tdm-frames-pane.h"

#include "tdm-frame-tree.h"
#include "tdm-gpu-summary.h"
#include "tdm-queue-labels.h"
#include "widgets/tdm-table-view.h"

#include <glib/gi18n.h>

struct _TdmFramesPane
{
  TdmPane parent_instance;
  TdmTableView *tree;
  TdmTableView *label_view;
  TdmTableView *summary;
  TdmJob *job;
  TdmJob *summary_job;
  bool is_picking;
  TdmQueueLabels *labels;
};

G_DEFINE_FINAL_TYPE (TdmFramesPane, tdm_frames_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  TdmTable *tree;
  TdmQueueLabels *labels;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->tree = tdm_frame_tree_new (request->trace);
  request->labels =
      request->trace->journal.queue_labels.length > 0 ? tdm_queue_labels_new (request->trace) : NULL;
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_trace_unref (request->trace);
  g_clear_pointer (&request->tree, tdm_table_unref);
  g_clear_pointer (&request->labels, tdm_queue_labels_unref);
}

static TdmViewport
get_span (TdmFramesPane *self, TdmTableView *view, uint32_t row)
{
  return (view == self->tree ? tdm_frame_tree_get_span
                             : tdm_queue_label_table_get_span) (tdm_table_view_get_table (view), row);
}

static void
show_labels (TdmFramesPane *self)
{
  bool is_timed = tdm_pane_get_view_state (self)->trace->journal.timings.length > 0;
  uint32_t row = tdm_table_view_get_first_selected (self->tree);
  g_autoptr (TdmTable) table =
      self->labels != NULL ? tdm_queue_label_table_new (
          self->labels, row != TDM_NONE ? get_span (self, self->tree, row) : (TdmViewport){ 0, UINT64_MAX })
                           : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->label_view), table != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->summary), is_timed);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->summary)), table != NULL || is_timed);
  tdm_table_view_set_table (self->label_view, table);
}

/* The chosen work is selected for as long as the cursor is at its end. */
static void
select_work (TdmFramesPane *self, uint64_t ticks)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmTable *table = tdm_table_view_get_table (self->tree);
  uint32_t row = table != NULL && !self->is_picking && view_state->work != TDM_NONE
                         && view_state->trace->journal.timings.items[view_state->work].to == ticks
                     ? tdm_frame_tree_find_timing (table, view_state->work)
                     : TDM_NONE;

  if (row != TDM_NONE && row != tdm_table_view_get_first_selected (self->tree))
    tdm_table_view_select_in_tree (self->tree, row);
}

typedef struct
{
  TdmTrace *trace;
  TdmViewport span;
  TdmTable *table;
} Summing;

static void
sum_up (void *data, GCancellable *cancellable)
{
  Summing *request = data;

  request->table = tdm_gpu_summary_new (request->trace, request->span);
}

static void
summing_clear (void *data)
{
  tdm_trace_unref (((Summing *) data)->trace);
  g_clear_pointer (&((Summing *) data)->table, tdm_table_unref);
}

static void
on_summed (void *owner, void *data)
{
  tdm_table_view_set_table (TDM_FRAMES_PANE (owner)->summary, ((Summing *) data)->table);
}

static void
on_summary_activated (TdmFramesPane *self, uint32_t row)
{
  tdm_session_show_work (tdm_pane_get_session (self), TDM_PLACE_FRAMES,
                         tdm_gpu_summary_get_worst (tdm_table_view_get_table (self->summary), row));
}

static void
follow_cursor (TdmFramesPane *self)
{
  const TdmTable *table = tdm_table_view_get_table (self->tree);
  uint64_t ticks = tdm_pane_get_view_state (self)->cursors[TDM_CURSOR_NOW];
  uint32_t row = tdm_table_view_get_first_selected (self->tree);

  if (table != NULL && table->n_rows > 0
      && (row == TDM_NONE || !tdm_viewport_contains (get_span (self, self->tree, row), ticks)))
    tdm_table_view_select_near (self->tree, tdm_frame_tree_find (table, ticks));
  select_work (self, ticks);
  show_labels (self);
}

static void
on_done (void *owner, void *data)
{
  TdmFramesPane *self = owner;

  g_clear_pointer (&self->labels, tdm_queue_labels_unref);
  self->labels = g_steal_pointer (&((Request *) data)->labels);
  tdm_table_view_set_empty_text (
      self->tree, _ ("No Frames"),
      _ ("This trace has no presents and no submits. Some drivers do not record them."));
  tdm_table_view_set_table (self->tree, ((Request *) data)->tree);
}

static void
on_picked (TdmFramesPane *self, TdmTableView *view)
{
  uint32_t row = tdm_table_view_get_first_selected (view);

  self->is_picking = true;
  if (row != TDM_NONE)
    tdm_session_set_cursor (tdm_pane_get_session (self), TDM_CURSOR_NOW, get_span (self, view, row).to);
  if (row != TDM_NONE && view == self->tree)
    tdm_session_show_work (tdm_pane_get_session (self), TDM_PLACE_FRAMES,
                           tdm_frame_tree_get_timing (tdm_table_view_get_table (view), row));
  self->is_picking = false;
  if (view == self->tree)
    show_labels (self);
}

static void
on_activated (TdmFramesPane *self, uint32_t row, TdmTableView *view)
{
  TdmSession *session = tdm_pane_get_session (self);
  TdmViewport span = get_span (self, view, row);
  uint32_t resource =
      view == self->tree ? tdm_frame_tree_get_resource (tdm_table_view_get_table (view), row) : TDM_NONE;

  if (resource != TDM_NONE)
    {
      tdm_session_show_subject (session, resource, span.from);
      return;
    }
  tdm_session_set_view (
      session, tdm_viewport_fit (span.from, span.to, tdm_pane_get_view_state (self)->trace->duration));
  if (view == self->tree && tdm_frame_tree_get_timing (tdm_table_view_get_table (view), row) != TDM_NONE)
    tdm_session_go (session, TDM_PLACE_TIMELINE);
}

static void
tdm_frames_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if ((changes & (TDM_CHANGED_TRACE | TDM_CHANGED_RANGE)) && view_state->trace->journal.timings.length > 0)
    tdm_job_submit (TDM_FRAMES_PANE (pane)->summary_job,
                    &(Summing){ tdm_trace_ref (view_state->trace),
                                view_state->has_range ? view_state->range
                                                      : (TdmViewport){ 0, view_state->trace->duration } },
                    sizeof (Summing));
  if (changes & TDM_CHANGED_TRACE)
    tdm_job_submit (TDM_FRAMES_PANE (pane)->job, &(Request){ tdm_trace_ref (view_state->trace) },
                    sizeof (Request));
  else if (changes & (TDM_CHANGED_CURSOR | TDM_CHANGED_WORK))
    follow_cursor (TDM_FRAMES_PANE (pane));
}

static void
tdm_frames_pane_dispose (GObject *object)
{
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
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, tree);
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, label_view);
  gtk_widget_class_bind_template_child (widget_class, TdmFramesPane, summary);
  gtk_widget_class_bind_template_callback (widget_class, on_summary_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, follow_cursor);
}

static void
tdm_frames_pane_init (TdmFramesPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear };
  static const TdmJobKind summary_kind = { sum_up, on_summed, summing_clear };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_pane_add_job (self, &self->summary_job, &summary_kind);
  tdm_table_view_set_empty_text (self->summary, _ ("No Timed Work"),
                                 _ ("The range that is selected on the timeline has none."));
  tdm_table_view_set_empty_text (self->tree, _ ("Counting…"), NULL);
  tdm_table_view_set_empty_text (self->label_view, _ ("No Queue Labels"), _ ("This frame has none."));
}
