/* SPDX-License-Identifier: MIT */

#include "inspector/tdm-inspector.h"

#include "inspector/tdm-allocation-picture.h"
#include "inspector/tdm-bind-history-view.h"
#include "inspector/tdm-lifetime-bar.h"
#include "table/tdm-table-view.h"
#include "tdm-gpu-summary.h"
#include "tdm-span-table.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-fact-list.h"

#include <glib/gi18n.h>
#include <math.h>

/* A longer list scrolls by itself. */
#define MOST_ROWS_IN_VIEW 10

struct _TdmInspector
{
  TdmPane parent_instance;

  GtkLabel *kind;
  GtkLabel *title;
  GtkScrolledWindow *scroller;
  GtkLabel *warning;
  GtkLabel *text;
  GtkWidget *links;
  GtkWidget *timeline_button;
  GtkButton *allocation_button;
  GtkWidget *events_button;
  GtkWidget *pass_button;
  TdmLifetimeBar *lifetime;
  TdmAllocationPicture *picture;
  TdmBindHistoryView *bind_history;
  TdmFactList *facts;
  GtkBox *list_box;

  TdmTableView *lists[TDM_MAX_LISTS]; /* made when first needed */
  TdmJob *job;
  TdmInspection *inspection; /* NULL at first */
};

G_DEFINE_FINAL_TYPE (TdmInspector, tdm_inspector, TDM_TYPE_PANE)

typedef struct
{
  TdmTarget target;
  TdmInspection *inspection;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->target.inspect (request->inspection, &request->target, cancellable);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_target_clear (&request->target);
  g_clear_pointer (&request->inspection, tdm_inspection_free);
}

static void
request_inspection (TdmInspector *self, const TdmViewState *view_state)
{
  const TdmViewState *owner =
      view_state->target.is_in_second_trace ? tdm_session_get_view_state (view_state->other) : view_state;
  Request request = { .target = tdm_target_copy (&view_state->target),
                      .inspection = tdm_inspection_new (owner->trace, &owner->units, owner->selection.diff,
                                                        owner->state) };

  tdm_job_submit (self->job, &request, sizeof request);
}

static bool
is_of_own_trace (TdmInspector *self)
{
  return !tdm_pane_get_view_state (self)->target.is_in_second_trace;
}

static void
show_text (GtkLabel *label, const char *text)
{
  tdm_label_printf (label, "%s", text);
  gtk_widget_set_visible (GTK_WIDGET (label), *text != '\0');
}

static void
show_texts (TdmInspector *self, const TdmInspection *inspection)
{
  g_autofree char *title = tdm_text_printable (inspection->title);
  g_autofree char *warning = tdm_text_printable (inspection->warning != NULL ? inspection->warning : "");
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < inspection->paragraphs->len; i++)
    {
      if (i > 0)
        g_string_append (text, "\n\n");
      tdm_text_append_printable (text, inspection->paragraphs->pdata[i]);
    }
  gtk_label_set_text (self->kind, inspection->kind);
  show_text (self->title, title);
  show_text (self->warning, warning);
  show_text (self->text, text->str);
}

static void
show_links (TdmInspector *self, const TdmInspection *inspection)
{
  const TdmTrace *trace = inspection->trace;
  bool has_resource = inspection->resource != TDM_NONE;
  bool has_allocation = inspection->allocation != TDM_NONE;
  bool has_time = tdm_trace_has (trace, TDM_HAS_TIME);
  bool is_image =
      has_resource && tdm_description_has_shape (tdm_trace_get_description (trace, inspection->resource));

  gtk_widget_set_visible (self->links,
                          is_of_own_trace (self)
                              && (has_allocation || (has_time && (has_resource || inspection->has_group))));
  gtk_widget_set_visible (self->timeline_button, inspection->has_group && has_time);
  gtk_widget_set_visible (GTK_WIDGET (self->allocation_button), has_allocation);
  gtk_button_set_label (self->allocation_button,
                        tdm_trace_get_noun (trace, TDM_NOUN_ALLOCATIONS, _ ("Allocations")));
  tdm_widget_describe (self->allocation_button, _ ("Show in Allocations"), NULL);
  gtk_widget_set_visible (self->events_button, (has_resource || has_allocation) && has_time);
  gtk_widget_set_visible (self->pass_button, is_image && trace->journal.timings.length > 0);
}

static void
show_pictures (TdmInspector *self, const TdmInspection *inspection)
{
  bool has_time = tdm_trace_has (inspection->trace, TDM_HAS_TIME) && is_of_own_trace (self);
  bool has_resource = inspection->resource != TDM_NONE;
  bool has_allocation = inspection->allocation != TDM_NONE;

  gtk_widget_set_visible (GTK_WIDGET (self->lifetime), has_resource && has_time);
  gtk_widget_set_visible (GTK_WIDGET (self->picture), has_allocation);
  gtk_widget_set_visible (GTK_WIDGET (self->bind_history), has_allocation && !has_resource && has_time);
  if (has_resource)
    tdm_lifetime_bar_set (self->lifetime, inspection);
  if (has_allocation)
    tdm_allocation_picture_set (self->picture, inspection->state, inspection->allocation,
                                inspection->resource);
  if (has_allocation && !has_resource && has_time)
    tdm_bind_history_view_set (self->bind_history, inspection->allocation);
}

static const TdmList *
find_list (TdmInspector *self, TdmTableView *view)
{
  for (size_t i = 0; i < self->inspection->n_lists; i++)
    if (self->lists[i] == view && self->inspection->lists[i].table == tdm_table_view_get_table (view))
      return &self->inspection->lists[i];
  return NULL;
}

static uint64_t
get_time (const TdmTable *table, uint32_t row)
{
  g_auto (TdmScratch) scratch = { 0 };

  return tdm_table_get_cell (table, row, tdm_table_kind_find_column (&table->kind, "ticks"), &scratch).number;
}

static void
on_row_picked (TdmInspector *self, TdmTableView *view)
{
  const TdmList *list = find_list (self, view);
  uint32_t row = tdm_table_view_get_first_selected (view);

  if (list != NULL && list->kind == TDM_LIST_OF_TIMES && row != TDM_NONE && is_of_own_trace (self))
    tdm_session_select_moment (tdm_pane_get_session (self), get_time (list->table, row));
}

static void
on_row_activated (TdmInspector *self, uint32_t row, TdmTableView *view)
{
  if (find_list (self, view) != NULL)
    tdm_session_inspect_row (tdm_pane_get_session (self), tdm_table_view_get_table (view), row, NULL,
                             TDM_INSPECT_LINK);
}

static void
on_link_followed (TdmInspector *self, uint32_t row, uint32_t column, TdmTableView *view)
{
  const TdmList *list = find_list (self, view);

  if (list != NULL && list->kind == TDM_LIST_OF_THINGS)
    on_row_activated (self, row, view);
}

static void
draw_span (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area)
{
  TdmRoundPart part = tdm_span_table_get_part (table, row);
  TdmRect bar = {
    .x = area.x, .y = floor (area.height / 4), .width = area.width, .height = floor (area.height / 2)
  };

  tdm_paint_fill (paint, bar, paint->palette->text, paint->palette->grid_alpha);
  bar.x += floor (part.from * area.width);
  bar.width = MAX (floor (part.to * area.width) - floor (part.from * area.width), 1);
  tdm_paint_fill (paint, bar, paint->palette->activities[TDM_ACTIVITY_IN_USE], 1);
}

static TdmTableView *
add_table_view (TdmInspector *self)
{
  static const TdmPictureColumn spans = { .title = N_ ("In use"),
                                          .after = "size_bytes",
                                          .width = 140,
                                          .height = 18,
                                          .draw = draw_span,
                                          .suits = tdm_table_is_of_spans,
                                          .is_essential = true };
  TdmTableView *view = g_object_new (TDM_TYPE_TABLE_VIEW, "shows-title", TRUE, NULL);

  tdm_table_view_set_picture (view, &spans, self);
  g_signal_connect_swapped (view, "picked", G_CALLBACK (on_row_picked), self);
  g_signal_connect_swapped (view, "activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (view, "followed", G_CALLBACK (on_link_followed), self);
  gtk_box_append (self->list_box, GTK_WIDGET (view));
  return view;
}

static void
show_list (TdmTableView *view, const TdmList *list, bool is_new)
{
  g_object_set (view, "title", list->title, "visible", TRUE, NULL);
  tdm_table_view_set_rows_in_view (view, MIN (list->table->n_rows, MOST_ROWS_IN_VIEW));
  tdm_table_view_set_first_columns (view, list->columns);
  if (is_new)
    tdm_table_view_select (view, NULL, 0, false);
  tdm_table_view_set_table (view, list->table);
  if (is_new && list->notable_row != TDM_NONE)
    tdm_table_view_select (view, &(uint64_t){ tdm_table_get_identity (list->table, list->notable_row) }, 1,
                           true);
}

static void
show_lists (TdmInspector *self, const TdmInspection *inspection, bool is_new)
{
  for (size_t i = 0; i < TDM_MAX_LISTS; i++)
    if (i < inspection->n_lists)
      {
        if (self->lists[i] == NULL)
          self->lists[i] = add_table_view (self);
        show_list (self->lists[i], &inspection->lists[i], is_new);
      }
    else if (self->lists[i] != NULL)
      {
        gtk_widget_set_visible (GTK_WIDGET (self->lists[i]), FALSE);
        tdm_table_view_set_table (self->lists[i], NULL);
      }
}

static void
on_done (void *owner, void *data)
{
  TdmInspector *self = owner;
  TdmInspection *inspection = g_steal_pointer (&((Request *) data)->inspection);
  bool is_new = self->inspection == NULL || g_strcmp0 (self->inspection->title, inspection->title) != 0;

  g_clear_pointer (&self->inspection, tdm_inspection_free);
  self->inspection = inspection;
  gtk_widget_set_visible (GTK_WIDGET (self->scroller), TRUE);
  show_texts (self, inspection);
  show_links (self, inspection);
  show_pictures (self, inspection);
  tdm_fact_list_set (self->facts, inspection->facts, &inspection->units);
  gtk_widget_set_visible (GTK_WIDGET (self->facts), inspection->facts->items->len > 0);
  show_lists (self, inspection, is_new);
  if (is_new)
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static TdmSubject
get_subject (TdmInspector *self)
{
  return self->inspection->resource != TDM_NONE ? self->inspection->resource
                                                : self->inspection->allocation | TDM_SUBJECT_ALLOCATION;
}

static void
show_in_timeline (TdmInspector *self)
{
  tdm_session_show_in_timeline (tdm_pane_get_session (self), &self->inspection->group);
}

static void
show_allocation (TdmInspector *self)
{
  tdm_session_show_time (tdm_pane_get_session (self), "allocations", self->inspection->ticks);
}

static void
show_events (TdmInspector *self)
{
  tdm_session_show_events (tdm_pane_get_session (self), get_subject (self));
}

static void
show_pass (TdmInspector *self)
{
  uint32_t pass =
      tdm_trace_find_drawing (self->inspection->trace, self->inspection->resource, self->inspection->ticks);

  if (pass != TDM_NONE)
    tdm_session_show_work (tdm_pane_get_session (self), pass);
  else
    tdm_session_say (tdm_pane_get_session (self), "%s", _ ("No timed render pass draws to it"));
}

void
tdm_inspector_copy (TdmInspector *self)
{
  g_autofree char *text = self->inspection != NULL ? tdm_inspection_to_markdown (self->inspection) : NULL;

  if (text == NULL)
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  tdm_session_say (tdm_pane_get_session (self), "%s", _ ("Copied as Markdown"));
}

static void
tdm_inspector_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmInspector *self = TDM_INSPECTOR (pane);
  TdmChanges relevant = TDM_CHANGED_TARGET | TDM_CHANGED_STYLE | TDM_CHANGED_TRACE;

  /* Other targets are renewed by the view that they come from, or do not depend on the selection. */
  if (view_state->target.inspect == tdm_inspect_subject)
    relevant |= TDM_CHANGED_SELECTION;
  if (view_state->target.inspect != NULL && (changes & relevant))
    request_inspection (self, view_state);
}

static void
tdm_inspector_forget_trace (TdmPane *pane)
{
  TdmInspector *self = TDM_INSPECTOR (pane);

  g_clear_pointer (&self->inspection, tdm_inspection_free);
  gtk_widget_set_visible (GTK_WIDGET (self->scroller), FALSE);
}

static void
tdm_inspector_dispose (GObject *object)
{
  g_clear_pointer (&TDM_INSPECTOR (object)->inspection, tdm_inspection_free);
  G_OBJECT_CLASS (tdm_inspector_parent_class)->dispose (object);
}

static void
tdm_inspector_class_init (TdmInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_inspector_update;
  G_OBJECT_CLASS (klass)->dispose = tdm_inspector_dispose;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_inspector_forget_trace;
  g_type_ensure (TDM_TYPE_ALLOCATION_PICTURE);
  g_type_ensure (TDM_TYPE_BIND_HISTORY_VIEW);
  g_type_ensure (TDM_TYPE_FACT_LIST);
  g_type_ensure (TDM_TYPE_LIFETIME_BAR);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("inspector/tdm-inspector.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, kind);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, scroller);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, title);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, warning);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, text);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, links);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, timeline_button);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, allocation_button);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, events_button);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, pass_button);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, lifetime);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, picture);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, bind_history);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, facts);
  gtk_widget_class_bind_template_child (widget_class, TdmInspector, list_box);
  gtk_widget_class_bind_template_callback (widget_class, show_in_timeline);
  gtk_widget_class_bind_template_callback (widget_class, show_allocation);
  gtk_widget_class_bind_template_callback (widget_class, show_events);
  gtk_widget_class_bind_template_callback (widget_class, show_pass);
}

static void
tdm_inspector_init (TdmInspector *self)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .scans_trace = true
  };
  static const TdmKey keys[] = { { .trigger = "Escape", .action = "win.inspector" } };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_widget_add_keys (GTK_WIDGET (self), keys, G_N_ELEMENTS (keys));
}
