/* SPDX-License-Identifier: MIT */

/* Frames: the tree of frames and their work, above the GPU's times and the queue labels. */

#include "table/tdm-table-view.h"
#include "tdm-frame-tree.h"
#include "tdm-gpu-summary.h"
#include "tdm-queue-labels.h"
#include "views/tdm-view-switcher.h"
#include "views/tdm-view.h"

#include <glib/gi18n.h>

#define TDM_TYPE_FRAMES_VIEW (tdm_frames_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmFramesView, tdm_frames_view, TDM, FRAMES_VIEW, TdmPane)

struct _TdmFramesView
{
  TdmPane parent_instance;
  TdmTableView *tree;
  TdmTableView *label_view;
  TdmTableView *summary;
  TdmJob *job;
  TdmJob *summary_job;
  TdmViewport timed_span;
  bool is_picking;
  TdmQueueLabels *labels;
};

G_DEFINE_FINAL_TYPE (TdmFramesView, tdm_frames_view, TDM_TYPE_PANE)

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
get_span (TdmFramesView *self, TdmTableView *view, uint32_t row)
{
  const TdmTable *table = tdm_table_view_get_table (view);

  return view == self->tree ? tdm_frame_tree_get_span (table, row)
                            : tdm_queue_label_table_get_span (table, row);
}

static void
show_labels (TdmFramesView *self)
{
  bool is_timed = tdm_pane_get_view_state (self)->trace->journal.timings.length > 0;
  uint32_t row = tdm_table_view_get_first_selected (self->tree);
  TdmViewport span = row != TDM_NONE ? get_span (self, self->tree, row) : (TdmViewport){ .to = UINT64_MAX };
  g_autoptr (TdmTable) table = self->labels != NULL ? tdm_queue_label_table_new (self->labels, span) : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->label_view), table != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->summary), is_timed);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->summary)), table != NULL || is_timed);
  tdm_table_view_set_table (self->label_view, table);
}

/* The chosen work is selected for as long as the moment is its end, or a range hides the moment. */
static void
select_work (TdmFramesView *self, uint64_t ticks)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmTable *table = tdm_table_view_get_table (self->tree);
  uint32_t row = table != NULL && !self->is_picking && view_state->work != TDM_NONE
                         && (view_state->trace->journal.timings.items[view_state->work].to == ticks
                             || tdm_view_state_has_range (view_state))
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
} TimesRequest;

static void
sum_up (void *data, GCancellable *cancellable)
{
  TimesRequest *request = data;

  request->table = tdm_gpu_summary_new (request->trace, request->span);
}

static void
times_request_clear (void *data)
{
  tdm_trace_unref (((TimesRequest *) data)->trace);
  g_clear_pointer (&((TimesRequest *) data)->table, tdm_table_unref);
}

static void
on_summed (void *owner, void *data)
{
  tdm_table_view_set_table (TDM_FRAMES_VIEW (owner)->summary, ((TimesRequest *) data)->table);
}

static void
on_summary_activated (TdmFramesView *self, uint32_t row)
{
  tdm_session_show_work (tdm_pane_get_session (self),
                         tdm_gpu_summary_get_worst (tdm_table_view_get_table (self->summary), row));
}

static void
follow_moment (TdmFramesView *self)
{
  const TdmTable *table = tdm_table_view_get_table (self->tree);
  uint64_t ticks = tdm_pane_get_view_state (self)->selection.diff;
  uint32_t row = tdm_table_view_get_first_selected (self->tree);

  bool is_elsewhere = row != TDM_NONE && !tdm_view_state_has_range (tdm_pane_get_view_state (self))
                      && !tdm_viewport_contains (get_span (self, self->tree, row), ticks);

  if (table != NULL && table->n_rows > 0 && (row == TDM_NONE || is_elsewhere))
    tdm_table_view_select_near (self->tree, tdm_frame_tree_find (table, ticks));
  select_work (self, ticks);
  show_labels (self);
}

static void
on_done (void *owner, void *data)
{
  TdmFramesView *self = owner;

  g_clear_pointer (&self->labels, tdm_queue_labels_unref);
  self->labels = g_steal_pointer (&((Request *) data)->labels);
  tdm_table_view_set_empty_text (
      self->tree, _ ("No Frames"),
      _ ("This trace has no presents and no submits. Some drivers do not record them."));
  tdm_table_view_set_table (self->tree, ((Request *) data)->tree);
}

static void
on_picked (TdmFramesView *self, TdmTableView *view)
{
  uint32_t row = tdm_table_view_get_first_selected (view);

  self->is_picking = true;
  if (row != TDM_NONE)
    tdm_session_point_at (tdm_pane_get_session (self), get_span (self, view, row).to);
  if (row != TDM_NONE && view == self->tree)
    tdm_session_choose_work (tdm_pane_get_session (self),
                             tdm_frame_tree_get_timing (tdm_table_view_get_table (view), row));
  self->is_picking = false;
  if (view == self->tree)
    show_labels (self);
}

static void
on_activated (TdmFramesView *self, uint32_t row, TdmTableView *view)
{
  TdmSession *session = tdm_pane_get_session (self);
  TdmViewport span = get_span (self, view, row);
  uint32_t resource =
      view == self->tree ? tdm_frame_tree_get_resource (tdm_table_view_get_table (view), row) : TDM_NONE;

  if (resource != TDM_NONE)
    {
      tdm_session_inspect_subject (session, resource, TDM_INSPECT_LINK);
      return;
    }
  tdm_session_set_view (
      session, tdm_viewport_fit (span.from, span.to, tdm_pane_get_view_state (self)->trace->duration));
  if (view == self->tree && tdm_frame_tree_get_timing (tdm_table_view_get_table (view), row) != TDM_NONE)
    tdm_session_go_to_page (session, TDM_PAGE_TIMELINE);
}

static void
request_times (TdmFramesView *self, const TdmViewState *view_state)
{
  TdmViewport span = tdm_view_state_has_range (view_state)
                         ? tdm_view_state_get_range (view_state)
                         : (TdmViewport){ .to = view_state->trace->duration };

  if (view_state->trace->journal.timings.length == 0 || tdm_viewport_equal (span, self->timed_span))
    return;
  self->timed_span = span;
  tdm_job_submit (self->summary_job,
                  &(TimesRequest){ .trace = tdm_trace_ref (view_state->trace), .span = span },
                  sizeof (TimesRequest));
}

static void
tdm_frames_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmFramesView *self = TDM_FRAMES_VIEW (pane);

  request_times (self, view_state);
  if (changes & TDM_CHANGED_TRACE)
    tdm_job_submit (self->job, &(Request){ .trace = tdm_trace_ref (view_state->trace) }, sizeof (Request));
  else if (changes & (TDM_CHANGED_SELECTION | TDM_CHANGED_WORK))
    follow_moment (self);
}

static void
tdm_frames_view_forget_trace (TdmPane *pane)
{
  TdmFramesView *self = TDM_FRAMES_VIEW (pane);

  g_clear_pointer (&self->labels, tdm_queue_labels_unref);
  self->timed_span = (TdmViewport){ 0 };
}

static void
tdm_frames_view_dispose (GObject *object)
{
  g_clear_pointer (&TDM_FRAMES_VIEW (object)->labels, tdm_queue_labels_unref);
  G_OBJECT_CLASS (tdm_frames_view_parent_class)->dispose (object);
}

static void
tdm_frames_view_class_init (TdmFramesViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_frames_view_dispose;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_frames_view_forget_trace;
  TDM_PANE_CLASS (klass)->update = tdm_frames_view_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  g_type_ensure (TDM_TYPE_VIEW_SWITCHER);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/frames/tdm-frames-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmFramesView, tree);
  gtk_widget_class_bind_template_child (widget_class, TdmFramesView, label_view);
  gtk_widget_class_bind_template_child (widget_class, TdmFramesView, summary);
  gtk_widget_class_bind_template_callback (widget_class, on_summary_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, follow_moment);
}

static void
tdm_frames_view_init (TdmFramesView *self)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .scans_trace = true
  };
  static const TdmJobKind summary_kind = { .work = sum_up, .done = on_summed, .clear = times_request_clear };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_pane_add_job (self, &self->summary_job, &summary_kind);
  tdm_table_view_set_empty_text (self->summary, _ ("No Timed Work"),
                                 _ ("The range that is selected on the timeline has none."));
  tdm_table_view_set_empty_text (self->tree, _ ("Counting…"), NULL);
  tdm_table_view_set_inspector (self->tree, tdm_inspect_cells);
  tdm_table_view_set_empty_text (self->label_view, _ ("No Queue Labels"), _ ("This frame has none."));
}

static const TdmViewMode modes[] = {
  { .word = { .key = "frames", .title = N_ ("Frames"), .needs = TDM_HAS_WORK } }
};

const TdmView tdm_frames_view = {
  .word = { .title = N_ ("Frames"),
            .noun = TDM_NOUN_FRAMES,
            .explanation = N_ ("What did each frame or training step do?") },
  .page = TDM_PAGE_EVENTS,
  .help_page = "views#frames",
  .get_type = tdm_frames_view_get_type,
  .modes = modes,
  .n_modes = G_N_ELEMENTS (modes),
};
