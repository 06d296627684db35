/* SPDX-License-Identifier: MIT */

#include "tdm-page.h"

#include "compare/tdm-compare-bar.h"
#include "compare/tdm-delta-pane.h"
#include "compare/tdm-growth-pane.h"
#include "compare/tdm-leaks-pane.h"
#include "compare/tdm-logs-pane.h"
#include "events/tdm-address-pane.h"
#include "events/tdm-calls-pane.h"
#include "events/tdm-events-pane.h"
#include "events/tdm-frames-pane.h"
#include "events/tdm-notices-pane.h"
#include "findings/tdm-evidence-pane.h"
#include "snapshot/tdm-allocations-pane.h"
#include "snapshot/tdm-details-pane.h"
#include "snapshot/tdm-heaps-pane.h"
#include "snapshot/tdm-overview-pane.h"
#include "snapshot/tdm-resources-pane.h"
#include "snapshot/tdm-segments-pane.h"
#include "widgets/tdm-cursor-bar.h"
#include "widgets/tdm-flame-pane.h"
#include "widgets/tdm-table-view.h"

struct _TdmPage
{
  TdmPane parent_instance;

  GtkListBox *sidebar;
  GtkLabel *question;
  GtkStack *stack;

  TdmPageId id;
};

G_DEFINE_FINAL_TYPE (TdmPage, tdm_page, TDM_TYPE_PANE)

static GType (*const pane_types[TDM_N_PLACES]) (void) = {
  [TDM_PLACE_HEAPS] = tdm_heaps_pane_get_type,
  [TDM_PLACE_OVERVIEW] = tdm_overview_pane_get_type,
  [TDM_PLACE_RESOURCES] = tdm_resources_pane_get_type,
  [TDM_PLACE_ALLOCATIONS] = tdm_allocations_pane_get_type,
  [TDM_PLACE_SEGMENTS] = tdm_segments_pane_get_type,
  [TDM_PLACE_STACKS] = tdm_flame_pane_get_type,
  [TDM_PLACE_DETAILS] = tdm_details_pane_get_type,
  [TDM_PLACE_EVIDENCE] = tdm_evidence_pane_get_type,
  [TDM_PLACE_DELTA] = tdm_delta_pane_get_type,
  [TDM_PLACE_LEAKS] = tdm_leaks_pane_get_type,
  [TDM_PLACE_GROWTH] = tdm_growth_pane_get_type,
  [TDM_PLACE_STACK_DELTA] = tdm_flame_pane_get_type,
  [TDM_PLACE_LOGS] = tdm_logs_pane_get_type,
  [TDM_PLACE_EVENTS] = tdm_events_pane_get_type,
  [TDM_PLACE_CALLS] = tdm_calls_pane_get_type,
  [TDM_PLACE_FRAMES] = tdm_frames_pane_get_type,
  [TDM_PLACE_ADDRESS] = tdm_address_pane_get_type,
  [TDM_PLACE_NOTICES] = tdm_notices_pane_get_type,
};

static void
build (TdmPage *self)
{
  gtk_box_prepend (
      GTK_BOX (self),
      g_object_new (self->id == TDM_PAGE_COMPARE ? TDM_TYPE_COMPARE_BAR : TDM_TYPE_CURSOR_BAR, NULL));
  for (TdmPlace place = tdm_page_get_first_place (self->id); place < tdm_page_get_first_place (self->id + 1);
       place++)
    gtk_list_box_append (self->sidebar,
                         g_object_new (GTK_TYPE_LIST_BOX_ROW, "child",
                                       g_object_new (GTK_TYPE_LABEL, "label",
                                                     _ (tdm_place_words[place].title), "xalign", 0.0, NULL),
                                       NULL));
}

/* A tooltip would cover the next row. */
static void
explain (TdmPage *self, GtkListBoxRow *row)
{
  if (row != NULL)
    gtk_label_set_text (
        self->question,
        tdm_pane_term (
            self,
            _ (tdm_place_questions[tdm_page_get_first_place (self->id) + gtk_list_box_row_get_index (row)])));
}

static void
explain_current (TdmPage *self)
{
  explain (self, gtk_list_box_get_selected_row (self->sidebar));
}

static void
on_pointer_moved (TdmPage *self, double x, double y)
{
  explain (self, gtk_list_box_get_row_at_y (self->sidebar, (int) y));
}

/* The sidebar offers only what has something to show. */
static bool
has_content (TdmPlace place, const TdmViewState *view_state)
{
  if (place == view_state->place)
    return true;
  if (place == TDM_PLACE_DETAILS || place == TDM_PLACE_EVIDENCE)
    return (place == TDM_PLACE_DETAILS ? view_state->resource : view_state->finding) != TDM_NONE;
  return tdm_place_suits (place, view_state->trace) && (place != TDM_PLACE_LOGS || view_state->other != NULL);
}

static void
tdm_page_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmPage *self = TDM_PAGE (pane);
  const char *key = tdm_place_words[view_state->place].key;

  if (changes & TDM_CHANGED_SESSION)
    build (self);
  for (TdmPlace first = tdm_page_get_first_place (self->id), place = first;
       place < tdm_page_get_first_place (self->id + 1); place++)
    gtk_widget_set_visible (GTK_WIDGET (gtk_list_box_get_row_at_index (self->sidebar, (int) (place - first))),
                            has_content (place, view_state));
  if (!(changes & TDM_CHANGED_PLACE) || tdm_place_get_page (view_state->place) != self->id)
    return;
  if (gtk_stack_get_child_by_name (self->stack, key) == NULL)
    gtk_stack_add_named (self->stack, g_object_new (pane_types[view_state->place](), NULL), key);
  gtk_stack_set_visible_child_name (self->stack, key);
  gtk_list_box_select_row (
      self->sidebar, gtk_list_box_get_row_at_index (
                         self->sidebar, (int) (view_state->place - tdm_page_get_first_place (self->id))));
  explain_current (self);
}

static void
on_row_activated (TdmPage *self, GtkListBoxRow *row)
{
  tdm_session_go (tdm_pane_get_session (self),
                  tdm_page_get_first_place (self->id) + gtk_list_box_row_get_index (row));
}

/* From the end, since a table of members follows the table of their groups. */
static bool
focus_selected_row (GtkWidget *widget)
{
  if (TDM_IS_TABLE_VIEW (widget))
    return tdm_table_view_focus_selected (TDM_TABLE_VIEW (widget));
  for (GtkWidget *child = gtk_widget_get_last_child (widget); child != NULL;
       child = gtk_widget_get_prev_sibling (child))
    if (gtk_widget_get_mapped (child) && focus_selected_row (child))
      return true;
  return false;
}

/* Never a search field, which would take the letters that zoom. */
static gboolean
tdm_page_grab_focus (GtkWidget *widget)
{
  TdmPage *self = TDM_PAGE (widget);
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->sidebar);

  return focus_selected_row (GTK_WIDGET (self->stack))
         || (row != NULL && gtk_widget_grab_focus (GTK_WIDGET (row)));
}

bool
tdm_page_has_stale_focus (GtkWidget *focus)
{
  GtkWidget *page = gtk_widget_get_ancestor (focus, TDM_TYPE_PAGE);

  return page != NULL && gtk_widget_get_parent (focus) == GTK_WIDGET (TDM_PAGE (page)->sidebar)
         && !gtk_list_box_row_is_selected (GTK_LIST_BOX_ROW (focus));
}

static void
tdm_page_class_init (TdmPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_page_update;
  widget_class->grab_focus = tdm_page_grab_focus;
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("tdm-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmPage, sidebar);
  gtk_widget_class_bind_template_child (widget_class, TdmPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TdmPage, question);
  gtk_widget_class_bind_template_callback (widget_class, explain_current);
  gtk_widget_class_bind_template_callback (widget_class, on_pointer_moved);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
tdm_page_init (TdmPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tdm_page_new (TdmPageId id)
{
  TdmPage *self = g_object_new (TDM_TYPE_PAGE, NULL);

  self->id = id;
  return GTK_WIDGET (self);
}
