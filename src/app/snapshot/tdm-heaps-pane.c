/* SPDX-License-Identifier: MIT */

#include "snapshot/tdm-heaps-pane.h"

#include "snapshot/tdm-heap-card.h"
#include "tdm-allocation-sizes.h"
#include "widgets/tdm-bars.h"

struct _TdmHeapsPane
{
  TdmPane parent_instance;

  GtkWidget *cards[TDM_N_HEAPS];
  TdmBars *sizes;
};

G_DEFINE_FINAL_TYPE (TdmHeapsPane, tdm_heaps_pane, TDM_TYPE_PANE)

static void
tdm_heaps_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmHeapsPane *self = TDM_HEAPS_PANE (pane);
  const TdmTotals *totals = view_state->state != NULL ? &view_state->state->totals : NULL;

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    gtk_widget_set_visible (self->cards[heap], tdm_trace_shows_heap (view_state->trace, totals, heap));
  if (totals == NULL || !(changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE)))
    return;

  g_autoptr (TdmTable) sizes = tdm_size_class_table_new (view_state->state, NULL);

  tdm_bars_show_column (self->sizes, sizes, "count");
}

static void
tdm_heaps_pane_class_init (TdmHeapsPaneClass *klass)
{
  TDM_PANE_CLASS (klass)->update = tdm_heaps_pane_update;
}

static void
tdm_heaps_pane_init (TdmHeapsPane *self)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12,
                                 "css-classes", (const char *[]){ "padded", NULL }, NULL);

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    gtk_box_append (GTK_BOX (box), self->cards[heap] = tdm_heap_card_new (heap));
  self->sizes = g_object_new (TDM_TYPE_BARS, "title", _ ("Allocations by size"), "css-classes",
                              (const char *[]){ "card", "padded", NULL }, NULL);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->sizes));
  gtk_box_append (GTK_BOX (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", box, "vexpand", TRUE,
                                                "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}
