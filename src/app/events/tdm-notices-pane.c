/* SPDX-License-Identifier: MIT */

#include "events/tdm-notices-pane.h"

#include "events/tdm-event-list.h"
#include "tdm-event-table.h"
#include "tdm-info.h"

struct _TdmNoticesPane
{
  TdmPane parent_instance;

  TdmTableView *kinds;
  GtkWidget *lower;
  GtkLabel *explanation;
  TdmTableView *occurrences;
};

G_DEFINE_FINAL_TYPE (TdmNoticesPane, tdm_notices_pane, TDM_TYPE_PANE)

static void
show_occurrences (TdmNoticesPane *self)
{
  const TdmOutlook *outlook = tdm_pane_get_outlook (self);
  uint32_t row = tdm_table_view_get_first_selected (self->kinds);

  gtk_widget_set_visible (self->lower, row != TDM_NONE);
  if (row == TDM_NONE)
    return;

  TdmNoticeKind kind = tdm_table_get_identity (tdm_table_view_get_table (self->kinds), row);
  g_autoptr (TdmTable) table =
      tdm_event_table_new (outlook->trace, tdm_events_of_notice (outlook->trace, kind), &outlook->units);
  gtk_label_set_text (self->explanation, tdm_notice_explain (kind));
  tdm_table_view_set_table (self->occurrences, table);
}

static void
tdm_notices_pane_update (TdmPane *pane, const TdmOutlook *outlook, TdmChanges changes)
{
  TdmNoticesPane *self = TDM_NOTICES_PANE (pane);

  if (changes & TDM_CHANGED_SESSION)
    {
      g_autoptr (TdmTable) table = tdm_notices_table_new (outlook->trace);

      tdm_table_view_set_table (self->kinds, table);
      tdm_table_view_select_near (self->kinds, 0);
    }
  if (changes & TDM_CHANGED_STYLE)
    show_occurrences (self);
}

static void
tdm_notices_pane_class_init (TdmNoticesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_notices_pane_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("events/tdm-notices-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, kinds);
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, lower);
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, explanation);
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, occurrences);
  gtk_widget_class_bind_template_callback (widget_class, show_occurrences);
}

static void
tdm_notices_pane_init (TdmNoticesPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_table_view_set_empty_text (self->kinds, _ ("No Notices"),
                                 _ ("Every event in this trace applied as it should."));
  tdm_event_list_attach (self->occurrences);
}
