/* SPDX-License-Identifier: MIT */

#include "snapshot/tdm-history-view.h"

#include <math.h>

#include "tdm-event-table.h"
#include "widgets/tdm-canvas.h"
#include "widgets/tdm-table-view.h"

#define MARGIN 8
#define DOT 4
#define MOST_DESCRIBED 20

struct _TdmHistoryView
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  TdmTableView *table;

  TdmJob *job;
  uint32_t resource;
  TdmTable *history;
  uint32_t n_past; /* its rows up to the cursor */
  TdmViewport span;
};

G_DEFINE_FINAL_TYPE (TdmHistoryView, tdm_history_view, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  uint32_t resource;
  TdmUnits units;
  TdmTable *history;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->history = tdm_history_table_new (
      request->trace,
      tdm_events_find (request->trace, &(TdmEventFilter){ .to = UINT64_MAX, .subject = request->resource },
                       cancellable),
      &request->units);
}

static void
request_clear (void *data)
{
  tdm_trace_unref (((Request *) data)->trace);
  g_clear_pointer (&((Request *) data)->history, tdm_table_unref);
}

static void
follow_cursor (TdmHistoryView *self)
{
  if (self->history == NULL)
    return;
  self->n_past =
      tdm_event_table_count_up_to (self->history, tdm_pane_get_view_state (self)->cursors[TDM_CURSOR_NOW]);
  tdm_table_view_redraw (self->table);
  tdm_canvas_invalidate (self->canvas);
}

static void
describe (TdmHistoryView *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (TdmScratch) scratch = { 0 };

  for (uint32_t row = 0; row < MIN (self->history->n_rows, MOST_DESCRIBED); row++)
    {
      TdmEvent event = tdm_event_table_get (self->history, row, &scratch);

      g_string_append_printf (text, "%s: %s\n",
                              _ (tdm_event_get_action (tdm_pane_get_view_state (self)->trace, &event)->title),
                              tdm_format_time (&tdm_pane_get_view_state (self)->units, event.ticks).text);
    }
  tdm_widget_describe (self->canvas, NULL, text->str);
}

static void
on_done (void *owner, void *data)
{
  TdmHistoryView *self = owner;
  const TdmTrace *trace = tdm_pane_get_view_state (self)->trace;
  TdmSpan life = trace->resources[self->resource].life;

  g_clear_pointer (&self->history, tdm_table_unref);
  self->history = g_steal_pointer (&((Request *) data)->history);
  self->span = (TdmViewport){ trace->instants[life.from],
                              life.to != TDM_NEVER ? trace->instants[life.to] : trace->duration };
  tdm_table_view_set_table (self->table, self->history);
  describe (self);
  follow_cursor (self);
}

static double
x_of (const TdmHistoryView *self, TdmRect area, uint64_t ticks)
{
  return floor (MARGIN
                + CLAMP (tdm_viewport_get_share (self->span, ticks), 0, 1) * (area.width - 2 * MARGIN));
}

/* Events that would share a dot are skipped, so a long history costs no more than the width. */
static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmHistoryView *self = owner;
  uint64_t cursor = tdm_pane_get_view_state (self)->cursors[TDM_CURSOR_NOW];
  double y = area.height - MARGIN;
  double labelled_to = 0;
  g_auto (TdmScratch) scratch = { 0 };

  tdm_paint_fill (paint, (TdmRect){ MARGIN, y - 1, area.width - 2 * MARGIN, 2 }, paint->palette->text,
                  paint->palette->line_alpha);
  for (uint32_t row = 0; self->history != NULL && row < self->history->n_rows;)
    {
      TdmEvent event = tdm_event_table_get (self->history, row, &scratch);
      const char *label = _ (tdm_event_get_action (tdm_pane_get_view_state (self)->trace, &event)->title);
      double x = x_of (self, area, event.ticks);
      double width = tdm_paint_measure (paint, label);
      double left = MIN (MAX (x - width / 2, 0), area.width - width);
      double alpha = row < self->n_past ? 1 : 0.4;
      uint32_t next = tdm_event_table_count_up_to (
          self->history, tdm_viewport_get_ticks (self->span, (x + DOT - MARGIN) / (area.width - 2 * MARGIN)));

      tdm_paint_fill_rounded (paint, (TdmRect){ x - DOT, y - DOT, 2 * DOT, 2 * DOT }, DOT,
                              paint->palette->text, alpha);
      if (left >= labelled_to)
        {
          tdm_paint_text (paint, (TdmRect){ left, 0, width, paint->line_height }, 0, label,
                          paint->palette->text, alpha);
          labelled_to = left + width + MARGIN;
        }
      row = MAX (row + 1, next);
    }
  if (tdm_viewport_contains (self->span, cursor))
    tdm_paint_fill (paint, (TdmRect){ x_of (self, area, cursor) - 1, y - MARGIN, 2, 2 * MARGIN },
                    paint->palette->accent, 1);
}

static void
click (void *owner, double x, double y, int n_presses)
{
  TdmHistoryView *self = owner;

  if (self->history != NULL)
    tdm_session_set_cursor (
        tdm_pane_get_session (self), TDM_CURSOR_NOW,
        tdm_viewport_get_ticks (
            self->span, (x - MARGIN) / (gtk_widget_get_width (GTK_WIDGET (self->canvas)) - 2 * MARGIN)));
}

static TdmRowStyle
dim_the_future (void *owner, const TdmTable *table, uint32_t row)
{
  return row >= TDM_HISTORY_VIEW (owner)->n_past ? TDM_ROW_DIM : TDM_ROW_PLAIN;
}

static void
go_to_row (TdmHistoryView *self, uint32_t row)
{
  g_auto (TdmScratch) scratch = { 0 };

  tdm_session_set_cursor (tdm_pane_get_session (self), TDM_CURSOR_NOW,
                          tdm_event_table_get (tdm_table_view_get_table (self->table), row, &scratch).ticks);
}

static void
tdm_history_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmHistoryView *self = TDM_HISTORY_VIEW (pane);

  if (view_state->resource != TDM_NONE
      && (view_state->resource != self->resource || (changes & (TDM_CHANGED_STYLE | TDM_CHANGED_TRACE))))
    tdm_job_submit (self->job,
                    &(Request){ tdm_trace_ref (view_state->trace), self->resource = view_state->resource,
                                view_state->units },
                    sizeof (Request));
  if (changes & TDM_CHANGED_CURSOR)
    follow_cursor (self);
}

static void
tdm_history_view_dispose (GObject *object)
{
  g_clear_pointer (&TDM_HISTORY_VIEW (object)->history, tdm_table_unref);
  G_OBJECT_CLASS (tdm_history_view_parent_class)->dispose (object);
}

static void
tdm_history_view_class_init (TdmHistoryViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tdm_history_view_dispose;
  TDM_PANE_CLASS (klass)->update = tdm_history_view_update;
}

static void
tdm_history_view_init (TdmHistoryView *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear, true };
  static const TdmPainter painter = { draw, NULL, NULL, click };

  tdm_pane_add_job (self, &self->job, &kind);
  self->canvas = g_object_new (TDM_TYPE_CANVAS, "height-request", 36, "margin-start", MARGIN, "margin-end",
                               MARGIN, NULL);
  self->table = g_object_new (TDM_TYPE_TABLE_VIEW, "title", _ ("History"), "vexpand", TRUE, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Timeline of the resource"), NULL);
  tdm_table_view_set_styler (self->table, dim_the_future, self);
  g_signal_connect_swapped (self->table, "activated", G_CALLBACK (go_to_row), self);
  g_signal_connect_swapped (self->table, "followed", G_CALLBACK (go_to_row), self);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->table));
}
