/* SPDX-License-Identifier: MIT */

#include "snapshot/tdm-details-pane.h"

#include "snapshot/tdm-allocation-picture.h"
#include "snapshot/tdm-history-view.h"
#include "tdm-details.h"
#include "tdm-gpu-summary.h"
#include "tdm-occupancy.h"
#include "tdm-stack-table.h"
#include "widgets/tdm-fact-list.h"
#include "widgets/tdm-member-list.h"

struct _TdmDetailsPane
{
  TdmPane parent_instance;

  GtkWidget *work_button;

  GtkStack *stack;
  GtkLabel *title;
  GtkWidget *allocation_button;
  GtkWidget *warning_box;
  GtkLabel *warning;
  GtkWidget *picture;
  TdmFactList *facts;
  TdmTableView *call_stack;
  TdmTableView *overlaps;
};

G_DEFINE_FINAL_TYPE (TdmDetailsPane, tdm_details_pane, TDM_TYPE_PANE)

static void
show_resource (TdmDetailsPane *self, const TdmViewState *view_state)
{
  const TdmState *state = view_state->state;
  uint32_t row = tdm_state_find_resource (state, view_state->resource);
  uint32_t allocation = row != TDM_NONE && state->resources[row].allocation != TDM_NONE
                            ? state->allocations[state->resources[row].allocation].id
                            : TDM_NONE;
  g_autofree char *name = tdm_describe_resource (view_state->trace, view_state->resource, state->time.ticks);
  g_autofree char *warning = row != TDM_NONE ? tdm_state_get_resource_warning (state, row, &view_state->units)
                                             : tdm_explain_absence (view_state->trace, view_state->resource,
                                                                    state->time.ticks, &view_state->units);
  g_autoptr (TdmFacts) facts = row != TDM_NONE ? tdm_state_get_resource_facts (state, row)
                                               : tdm_get_absent_resource_facts (state, view_state->resource);
  g_autoptr (GArray) overlapping = row != TDM_NONE ? tdm_state_get_overlaps (state, row) : NULL;
  g_autoptr (TdmTable) overlaps =
      overlapping != NULL && overlapping->len > 0 ? tdm_resource_table_new (state, overlapping) : NULL;

  gtk_label_set_text (self->title, name);
  gtk_label_set_text (self->warning, warning != NULL ? warning : "");
  gtk_widget_set_visible (self->warning_box, warning != NULL);
  gtk_widget_set_sensitive (self->allocation_button, allocation != TDM_NONE);
  gtk_widget_set_visible (self->picture, allocation != TDM_NONE);
  gtk_widget_set_visible (GTK_WIDGET (self->overlaps), overlaps != NULL);
  tdm_fact_list_set (self->facts, facts);
  tdm_table_view_set_table (self->overlaps, overlaps);
  /* A buffer can move to another allocation as the cursor moves. */
  if (allocation != TDM_NONE)
    tdm_session_set_subject (tdm_pane_get_session (self), view_state->resource, allocation);
}

static void
show_stack (TdmDetailsPane *self, const TdmTrace *trace, uint32_t resource)
{
  g_autoptr (TdmTable) table =
      tdm_stack_table_new (trace, tdm_stacks_get_of_resource (&trace->stacks, resource));

  gtk_widget_set_visible (GTK_WIDGET (self->call_stack), table->n_rows > 0);
  if (table->n_rows > 0)
    tdm_table_view_set_table (self->call_stack, table);
}

static void
tdm_details_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  gtk_widget_set_visible (
      TDM_DETAILS_PANE (pane)->work_button,
      view_state->trace->journal.timings.length > 0 && view_state->resource != TDM_NONE
          && tdm_description_has_shape (tdm_trace_get_description (view_state->trace, view_state->resource)));

  TdmDetailsPane *self = TDM_DETAILS_PANE (pane);

  gtk_stack_set_visible_child_name (self->stack, view_state->resource != TDM_NONE ? "resource" : "empty");
  if (view_state->resource != TDM_NONE && (changes & (TDM_CHANGED_SUBJECT | TDM_CHANGED_TRACE)))
    show_stack (self, view_state->trace, view_state->resource);
  if (view_state->resource != TDM_NONE && view_state->state != NULL
      && (changes & (TDM_CHANGED_STATE | TDM_CHANGED_SUBJECT | TDM_CHANGED_STYLE)))
    show_resource (self, view_state);
}

static void
on_allocation_clicked (TdmDetailsPane *self)
{
  tdm_session_go (tdm_pane_get_session (self), TDM_PLACE_ALLOCATIONS);
}

static void
on_events_clicked (TdmDetailsPane *self)
{
  tdm_session_show_events (tdm_pane_get_session (self), tdm_pane_get_view_state (self)->resource);
}

static void
on_work_clicked (TdmDetailsPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  uint32_t pass =
      tdm_trace_find_drawing (view_state->trace, view_state->resource, view_state->cursors[TDM_CURSOR_NOW]);

  if (pass != TDM_NONE)
    tdm_session_show_work (tdm_pane_get_session (self), TDM_PLACE_FRAMES, pass);
  else
    tdm_session_say (tdm_pane_get_session (self), "%s", _ ("No timed render pass draws to it"));
}

static void
tdm_details_pane_class_init (TdmDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_details_pane_update;
  g_type_ensure (TDM_TYPE_ALLOCATION_PICTURE);
  g_type_ensure (TDM_TYPE_FACT_LIST);
  g_type_ensure (TDM_TYPE_HISTORY_VIEW);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("snapshot/tdm-details-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, stack);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, title);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, allocation_button);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, warning_box);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, warning);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, picture);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, facts);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, call_stack);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, overlaps);
  gtk_widget_class_bind_template_callback (widget_class, on_allocation_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_events_clicked);
  gtk_widget_class_bind_template_child (widget_class, TdmDetailsPane, work_button);
  gtk_widget_class_bind_template_callback (widget_class, on_work_clicked);
}

static void
tdm_details_pane_init (TdmDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self->overlaps, "activated", G_CALLBACK (tdm_open_resource_row), NULL);
}
