/* SPDX-License-Identifier: MIT */

/* Heap Overview: a card for each heap, the fullest first. */

#include "tdm-allocation-sizes.h"
#include "views/heaps/tdm-heap-card.h"
#include "views/tdm-view-switcher.h"
#include "views/tdm-view.h"
#include "widgets/tdm-bars.h"
#include "widgets/tdm-pane.h"

#define TDM_TYPE_HEAPS_VIEW (tdm_heaps_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmHeapsView, tdm_heaps_view, TDM, HEAPS_VIEW, TdmPane)

struct _TdmHeapsView
{
  TdmPane parent_instance;

  GtkBox *box;
  TdmBars *sizes;
  GtkWidget *cards[TDM_N_HEAPS];
};

G_DEFINE_FINAL_TYPE (TdmHeapsView, tdm_heaps_view, TDM_TYPE_PANE)

/* Memory without a preferred heap has no size to fill, and comes last. */
static double
get_fullness (const TdmState *state, TdmHeap heap)
{
  uint64_t size = tdm_heaps_get_size (&state->trace->heaps, heap);

  return size > 0 ? (double) state->totals.heaps[heap].requested / (double) size : -1;
}

static int
compare_fullest_first (const void *a, const void *b, void *state)
{
  return TDM_COMPARE (get_fullness (state, *(const TdmHeap *) b), get_fullness (state, *(const TdmHeap *) a));
}

static void
order_cards (TdmHeapsView *self, const TdmState *state)
{
  TdmHeap heaps[TDM_N_HEAPS];
  GtkWidget *previous = NULL;

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    heaps[heap] = heap;
  g_qsort_with_data (heaps, TDM_N_HEAPS, sizeof *heaps, compare_fullest_first, (void *) state);
  for (size_t i = 0; i < TDM_N_HEAPS; i++)
    {
      GtkWidget *card = self->cards[heaps[i]];

      gtk_widget_set_visible (card, tdm_trace_shows_heap (state->trace, &state->totals, heaps[i]));
      if (gtk_widget_get_prev_sibling (card) != previous)
        gtk_box_reorder_child_after (self->box, card, previous);
      previous = card;
    }
}

static void
tdm_heaps_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmHeapsView *self = TDM_HEAPS_VIEW (pane);

  if (view_state->state == NULL || !(changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE)))
    return;

  g_autoptr (TdmTable) sizes = tdm_size_class_table_new (view_state->state, NULL);

  order_cards (self, view_state->state);
  tdm_bars_show_column (self->sizes, sizes, "count");
}

static void
tdm_heaps_view_class_init (TdmHeapsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_heaps_view_update;
  g_type_ensure (TDM_TYPE_BARS);
  g_type_ensure (TDM_TYPE_VIEW_SWITCHER);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/heaps/tdm-heaps-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmHeapsView, box);
  gtk_widget_class_bind_template_child (widget_class, TdmHeapsView, sizes);
}

static void
tdm_heaps_view_init (TdmHeapsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    {
      self->cards[heap] = tdm_heap_card_new (heap);
      gtk_widget_set_visible (self->cards[heap], FALSE);
      gtk_box_prepend (self->box, self->cards[heap]);
    }
}

static const TdmViewMode modes[] = {
  { .word = { .key = "heaps", .needs = TDM_HAS_HEAPS, .title = N_ ("Heap Overview") } }
};

const TdmView tdm_heaps_view = {
  .word = { .title = N_ ("Heap Overview"), .explanation = N_ ("How full is each heap?") },
  .page = TDM_PAGE_SNAPSHOT,
  .help_page = "views#heap-overview",
  .get_type = tdm_heaps_view_get_type,
  .modes = modes,
  .n_modes = G_N_ELEMENTS (modes),
};
