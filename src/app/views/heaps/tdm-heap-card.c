/* SPDX-License-Identifier: MIT */

#include "views/heaps/tdm-heap-card.h"

#include "tdm-details.h"
#include "widgets/tdm-bars.h"
#include "widgets/tdm-fact-list.h"

struct _TdmHeapCard
{
  TdmPane parent_instance;

  GtkLabel *title;
  GtkLabel *explanation;
  GtkWidget *warning_box;
  GtkLabel *warning;
  TdmBars *totals;
  TdmBars *usages;
  TdmFactList *facts;

  TdmHeap heap;
};

G_DEFINE_FINAL_TYPE (TdmHeapCard, tdm_heap_card, TDM_TYPE_PANE)

static void
show_totals (TdmHeapCard *self, const TdmViewState *view_state, uint64_t size)
{
  const TdmTotals *totals = &view_state->state->totals;
  TdmHeapPressure pressure = tdm_state_get_heap_pressure (view_state->state, self->heap);
  TdmColor color = view_state->palette->heaps[self->heap];
  uint64_t requested = totals->heaps[self->heap].requested;

  tdm_bars_reset (self->totals, size);
  if (size > 0)
    tdm_bars_add (self->totals, _ ("Total size"), tdm_cell_bytes (size),
                  view_state->palette->usages[TDM_USAGE_HEAP]);
  tdm_bars_add (self->totals, _ ("Requested"), tdm_cell_bytes (requested),
                pressure == TDM_HEAP_OVERSUBSCRIBED ? view_state->palette->warning : color);
  tdm_bars_add (self->totals, _ ("Bound"), tdm_cell_bytes (totals->heaps[self->heap].bound), color);
  if (tdm_trace_has (view_state->trace, TDM_HAS_DRIVER_DETAIL))
    tdm_bars_add (self->totals, _ ("Committed"), tdm_cell_bytes (totals->heaps[self->heap].committed), color);
  tdm_bars_finish (self->totals);

  gtk_widget_set_visible (self->warning_box, pressure != TDM_HEAP_HAS_ROOM);
  gtk_widget_set_css_classes (
      self->warning_box, (const char *[]){ pressure == TDM_HEAP_OVERSUBSCRIBED ? "error" : "warning", NULL });
  if (pressure == TDM_HEAP_OVERSUBSCRIBED)
    tdm_label_printf (self->warning, _ ("Over its size by %s, so memory spills to another heap"),
                      tdm_format_size (&view_state->units, requested - size).text);
  else if (pressure == TDM_HEAP_NEARLY_FULL)
    tdm_label_printf (self->warning, _ ("Close to its size: %s left"),
                      tdm_format_size (&view_state->units, size - requested).text);
}

static void
show_usages (TdmHeapCard *self, const TdmViewState *view_state)
{
  const TdmTotals *totals = &view_state->state->totals;
  uint64_t bytes[TDM_N_USAGES];

  tdm_state_get_heap_usages (view_state->state, self->heap, bytes);
  tdm_bars_reset (self->usages, 0);
  for (TdmUsage usage = 0; usage < TDM_N_USAGES; usage++)
    if (bytes[usage] > 0)
      tdm_bars_add (self->usages, _ (tdm_usage_words[usage].title), tdm_cell_bytes (bytes[usage]),
                    view_state->palette->usages[usage]);
  tdm_bars_add (self->usages, _ (tdm_unbound_word.title),
                tdm_cell_bytes (totals->heaps[self->heap].requested - totals->heaps[self->heap].bound),
                view_state->palette->usages[TDM_USAGE_HEAP]);
  tdm_bars_finish (self->usages);
}

static void
introduce (TdmHeapCard *self, const TdmTrace *trace)
{
  const TdmHeaps *heaps = &trace->heaps;
  const char *name = _ (tdm_heap_words[self->heap].title);
  /* Translators: %s is a heap's name */
  g_autofree char *totals = g_strdup_printf (_ ("%s totals"), name);
  /* Translators: %s is a heap's name */
  g_autofree char *usages = g_strdup_printf (_ ("%s by usage"), name);
  const char *note =
      tdm_trace_has_resizable_bar (trace)
          ? _ ("Resizable BAR (SAM) is on, so the CPU sees all video memory and there is no invisible heap.")
          : _ ("On this GPU all video memory counts as local, so there is no invisible heap.");

  gtk_label_set_text (self->title, self->heap == TDM_HEAP_UNSPECIFIED ? _ ("No Preferred Heap") : name);
  tdm_label_printf (self->explanation, "%s %s", tdm_heap_explain (self->heap),
                    self->heap == TDM_HEAP_LOCAL && !tdm_heaps_has (heaps, TDM_HEAP_INVISIBLE) ? note : "");
  g_object_set (self->totals, "title", totals, NULL);
  g_object_set (self->usages, "title", usages, NULL);
}

static void
tdm_heap_card_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmHeapCard *self = TDM_HEAP_CARD (pane);
  const TdmHeaps *heaps = &view_state->trace->heaps;

  if (changes & TDM_CHANGED_SESSION)
    introduce (self, view_state->trace);
  if (changes & TDM_CHANGED_WIDTH)
    gtk_orientable_set_orientation (GTK_ORIENTABLE (gtk_widget_get_parent (GTK_WIDGET (self->facts))),
                                    view_state->is_narrow ? GTK_ORIENTATION_VERTICAL
                                                          : GTK_ORIENTATION_HORIZONTAL);
  if (view_state->state == NULL || !(changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE)))
    return;

  g_autoptr (TdmFacts) facts = tdm_state_get_heap_facts (view_state->state, self->heap);
  show_totals (self, view_state, tdm_heaps_get_size (heaps, self->heap));
  show_usages (self, view_state);
  tdm_fact_list_set (self->facts, facts, &view_state->units);
}

static void
tdm_heap_card_class_init (TdmHeapCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_heap_card_update;
  g_type_ensure (TDM_TYPE_BARS);
  g_type_ensure (TDM_TYPE_FACT_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/heaps/tdm-heap-card.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmHeapCard, title);
  gtk_widget_class_bind_template_child (widget_class, TdmHeapCard, explanation);
  gtk_widget_class_bind_template_child (widget_class, TdmHeapCard, warning_box);
  gtk_widget_class_bind_template_child (widget_class, TdmHeapCard, warning);
  gtk_widget_class_bind_template_child (widget_class, TdmHeapCard, totals);
  gtk_widget_class_bind_template_child (widget_class, TdmHeapCard, usages);
  gtk_widget_class_bind_template_child (widget_class, TdmHeapCard, facts);
}

static void
tdm_heap_card_init (TdmHeapCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tdm_heap_card_new (TdmHeap heap)
{
  TdmHeapCard *self = g_object_new (TDM_TYPE_HEAP_CARD, NULL);

  self->heap = heap;
  return GTK_WIDGET (self);
}
