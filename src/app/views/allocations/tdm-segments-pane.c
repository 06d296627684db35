/* SPDX-License-Identifier: MIT */

#include "views/allocations/tdm-segments-pane.h"

#include "table/tdm-table-view.h"
#include "views/allocations/tdm-segment-map.h"
#include "widgets/tdm-swatch.h"

#define FACT_ROWS 3
#define NARROW_FACT_ROWS 6
/* The facts about what fills the heap start here, at the top of a column in both layouts. */
#define FIRST_CONTENT_FACT NARROW_FACT_ROWS
#define VALUE_WIDTH_CHARS 10
#define NO_TICKS UINT64_MAX

struct _TdmSegmentsPane
{
  TdmPane parent_instance;

  GtkDropDown *heap;
  GtkWidget *previous;
  GtkWidget *next;
  GtkLabel *note;
  GtkGrid *facts;
  TdmSegmentMap *map;
  GtkBox *legend;
  TdmTableView *table;

  TdmJob *job;
  TdmJob *step_job;
  TdmHeap heaps[TDM_N_HEAPS]; /* those on offer */
  TdmSegmentEvents *events[TDM_N_HEAPS];
  int steps; /* asked for and not yet taken; negative to go back */
  bool heap_is_chosen;
  GtkEventController *keys; /* on the window, while this is mapped */
  uint64_t stepped_to;      /* the moment whose change is yet to be selected, or NO_TICKS */
};

G_DEFINE_FINAL_TYPE (TdmSegmentsPane, tdm_segments_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmState *state;
  TdmHeap heap;
  TdmSegmentEvents *events;
  TdmSegment *segment;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  /* A live trace may have grown since they were listed. */
  if (request->events != NULL && request->events->n_instants != request->state->trace->n_instants)
    g_clear_pointer (&request->events, tdm_segment_events_unref);
  if (request->events == NULL)
    request->events = tdm_segment_events_new (request->state->trace, request->heap);
  request->segment = tdm_segment_new (request->state, request->events);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_state_unref (request->state);
  g_clear_pointer (&request->events, tdm_segment_events_unref);
  g_clear_pointer (&request->segment, tdm_segment_unref);
}

static TdmHeap
get_heap (TdmSegmentsPane *self)
{
  guint place = gtk_drop_down_get_selected (self->heap);

  return place < TDM_N_HEAPS ? self->heaps[place] : TDM_HEAP_LOCAL;
}

static void
offer_heaps (TdmSegmentsPane *self, const TdmHeaps *heaps)
{
  TdmWord words[TDM_N_HEAPS];
  size_t length = 0;

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    if (tdm_heaps_has (heaps, heap))
      {
        self->heaps[length] = heap;
        words[length++] = tdm_heap_words[heap];
      }
  tdm_drop_down_set_words (self->heap, words, length);
  /* Last, since a new list counts as a choice in on_heap_chosen(). */
  self->heap_is_chosen = false;
}

/* The first state that has any memory decides. */
static void
choose_heap (TdmSegmentsPane *self, const TdmTotals *totals)
{
  size_t length = g_list_model_get_n_items (gtk_drop_down_get_model (self->heap));
  uint32_t best = tdm_segment_choose_heap (totals, self->heaps, length);

  gtk_drop_down_set_selected (self->heap, best != TDM_NONE ? best : 0);
  self->heap_is_chosen = best != TDM_NONE;
}

static void
request_segment (TdmSegmentsPane *self)
{
  /* The heap's menu also notifies while the pane is outside any window, and then there is no session. */
  const TdmState *state =
      gtk_widget_get_root (GTK_WIDGET (self)) != NULL ? tdm_pane_get_view_state (self)->state : NULL;
  const TdmSegmentEvents *events = self->events[get_heap (self)];

  if (state != NULL)
    tdm_job_submit (self->job,
                    &(Request){ .state = tdm_state_ref (state),
                                .heap = get_heap (self),
                                .events = events != NULL ? tdm_segment_events_ref (events) : NULL },
                    sizeof (Request));
}

/* A fact takes two columns of the grid: its title, and its value. */
static GtkLabel *
ensure_label (TdmSegmentsPane *self, int fact_column, int row, bool is_value)
{
  int column = 2 * fact_column + (is_value ? 1 : 0);
  GtkWidget *label = gtk_grid_get_child_at (self->facts, column, row);

  if (label == NULL)
    {
      label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
      gtk_widget_add_css_class (label, is_value ? "numeric" : "dim-label");
      gtk_widget_set_hexpand (label, is_value);
      gtk_label_set_width_chars (GTK_LABEL (label), is_value ? VALUE_WIDTH_CHARS : -1);
      gtk_grid_attach (self->facts, label, column, row, 1, 1);
    }
  return GTK_LABEL (label);
}

static void
show_facts (TdmSegmentsPane *self, const TdmSegment *segment, const TdmUnits *units)
{
  g_autoptr (TdmFacts) facts = tdm_segment_get_facts (segment);
  int n_rows = tdm_pane_get_view_state (self)->is_narrow ? NARROW_FACT_ROWS : FACT_ROWS;
  int place = 0;

  for (guint i = 0; i < facts->items->len; i++)
    {
      const TdmFact *fact = &g_array_index (facts->items, TdmFact, i);

      if (fact->title == NULL || !tdm_profile_has (&units->profile, fact->needs))
        continue;

      int column = place / n_rows;
      int row = place % n_rows;
      const char *title = tdm_fact_get_title (fact, &units->profile);
      g_autofree char *text = tdm_cell_to_string (fact->value, units);
      GtkLabel *value = ensure_label (self, column, row, true);
      bool is_last_about_heap = g_strcmp0 (fact->key, "commit_limit_bytes") == 0;

      gtk_label_set_text (ensure_label (self, column, row, false), title);
      gtk_label_set_text (value, text);
      gtk_widget_set_tooltip_text (GTK_WIDGET (value), fact->value.kind == TDM_CELL_BYTES
                                                           ? tdm_format_exact_size (fact->value.number).text
                                                           : text);
      tdm_widget_describe (value, NULL, title);
      place = is_last_about_heap ? FIRST_CONTENT_FACT : place + 1;
    }
}

static void
clear_facts (TdmSegmentsPane *self)
{
  GtkWidget *label;

  while ((label = gtk_widget_get_first_child (GTK_WIDGET (self->facts))) != NULL)
    gtk_grid_remove (self->facts, label);
}

static void
show_legend (TdmSegmentsPane *self, const TdmPalette *palette)
{
  tdm_box_remove_all (self->legend);
  for (TdmBlockState state = 0; state < TDM_N_BLOCK_STATES; state++)
    gtk_box_append (self->legend, tdm_swatch_new (tdm_block_state_get_color (state, palette),
                                                  _ (tdm_block_state_words[state].title)));
  gtk_box_append (self->legend, tdm_swatch_new (tdm_block_change_get_color (palette), _ ("Latest change")));
}

static void
show_steps (TdmSegmentsPane *self)
{
  const TdmSegmentEvents *events = self->events[get_heap (self)];
  uint64_t ticks = tdm_pane_get_view_state (self)->selection.diff;
  uint64_t found;

  gtk_widget_set_sensitive (self->previous,
                            events != NULL && tdm_segment_events_step (events, ticks, -1, &found));
  gtk_widget_set_sensitive (self->next,
                            events != NULL && tdm_segment_events_step (events, ticks, +1, &found));
}

static void
select_first_change (TdmSegmentsPane *self, const TdmSegment *segment)
{
  for (guint i = 0; i < segment->blocks->len; i++)
    if (g_array_index (segment->blocks, TdmBlock, i).change != TDM_BLOCK_UNCHANGED)
      {
        tdm_table_view_select (self->table, &g_array_index (segment->blocks, TdmBlock, i).range.base, 1,
                               true);
        return;
      }
}

static void
on_done (void *owner, void *data)
{
  TdmSegmentsPane *self = owner;
  Request *request = data;
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  g_autoptr (TdmTable) table = tdm_segment_table_new (request->segment);

  g_clear_pointer (&self->events[request->heap], tdm_segment_events_unref);
  self->events[request->heap] = tdm_segment_events_ref (request->events);
  gtk_widget_set_visible (GTK_WIDGET (self->note), !request->segment->physical);
  show_facts (self, request->segment, &view_state->units);
  show_steps (self);
  tdm_table_view_set_table (self->table, table);
  if (request->state->time.ticks == view_state->selection.diff
      && self->stepped_to == view_state->selection.diff)
    {
      self->stepped_to = NO_TICKS;
      select_first_change (self, request->segment);
      tdm_segment_map_highlight (self->map, tdm_table_view_get_first_selected (self->table));
    }
}

static void
show_map (TdmSegmentsPane *self)
{
  const TdmTable *table = tdm_table_view_get_table (self->table);

  if (table != NULL)
    tdm_segment_map_set (self->map, tdm_segment_table_get_segment (table),
                         &tdm_pane_get_view_state (self)->units);
  tdm_segment_map_highlight (self->map, tdm_table_view_get_first_selected (self->table));
}

static void
on_block_picked (TdmSegmentsPane *self, uint32_t row)
{
  tdm_table_view_select (self->table,
                         &(uint64_t){ tdm_table_get_identity (tdm_table_view_get_table (self->table), row) },
                         1, true);
  tdm_segment_map_highlight (self->map, row);
}

/* A link to the allocation opens that; all else opens the resource if there is one. */
static void
on_followed (TdmSegmentsPane *self, uint32_t row, uint32_t column)
{
  const TdmTable *table = tdm_table_view_get_table (self->table);
  const TdmSegment *segment = tdm_segment_table_get_segment (table);
  const TdmBlock *block = &g_array_index (segment->blocks, TdmBlock, row);
  const TdmLiveResource *resource = column != tdm_table_kind_find_column (&table->kind, "allocation")
                                        ? tdm_segment_find_resource (segment, block)
                                        : NULL;

  if (resource != NULL)
    tdm_session_inspect_subject (tdm_pane_get_session (self), resource->id, TDM_INSPECT_LINK);
  else if (block->allocation != TDM_NONE)
    tdm_session_inspect_subject (tdm_pane_get_session (self), block->allocation | TDM_SUBJECT_ALLOCATION,
                                 TDM_INSPECT_LINK);
}

static void
on_activated (TdmSegmentsPane *self, uint32_t row)
{
  on_followed (self, row, TDM_NONE);
}

typedef struct
{
  TdmTrace *trace;
  TdmSegmentEvents *events;
  int steps;
  uint64_t from;
  uint64_t to;
} StepRequest;

static void
take_steps (void *data, GCancellable *cancellable)
{
  StepRequest *request = data;

  request->to = request->from;
  for (int i = 0; i < ABS (request->steps); i++)
    if (!tdm_segment_find_change (request->trace, request->events, request->to, request->steps > 0 ? +1 : -1,
                                  cancellable, &request->to))
      return;
}

static void
step_request_clear (void *data)
{
  tdm_trace_unref (((StepRequest *) data)->trace);
  tdm_segment_events_unref (((StepRequest *) data)->events);
}

static void
on_stepped (void *owner, void *data)
{
  TdmSegmentsPane *self = owner;
  const StepRequest *request = data;

  self->steps = 0;
  if (request->from != tdm_pane_get_view_state (self)->selection.diff)
    return;
  if (request->to != request->from)
    {
      self->stepped_to = request->to;
      tdm_session_select_moment (tdm_pane_get_session (self), request->to);
    }
  else if (request->steps != 0)
    tdm_session_say (tdm_pane_get_session (self), request->steps > 0
                                                      ? _ ("This segment has no later change")
                                                      : _ ("This segment has no earlier change"));
}

/* A step that comes while another is being looked for is added to it, so none is lost. */
static void
step (TdmSegmentsPane *self, int direction)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmSegmentEvents *events = self->events[get_heap (self)];

  if (events == NULL)
    return;
  self->steps += direction;
  tdm_job_submit (self->step_job,
                  &(StepRequest){ .trace = tdm_trace_ref (view_state->trace),
                                  .events = tdm_segment_events_ref (events),
                                  .steps = self->steps,
                                  .from = view_state->selection.diff },
                  sizeof (StepRequest));
}

static void
on_heap_chosen (TdmSegmentsPane *self)
{
  self->heap_is_chosen = true;
  self->steps = 0;
  tdm_job_cancel (self->step_job);
  request_segment (self);
}

static void
on_step_clicked (TdmSegmentsPane *self, GtkWidget *button)
{
  step (self, button == self->next ? +1 : -1);
}

static gboolean
on_key (TdmSegmentsPane *self, guint key, guint code, GdkModifierType modifiers)
{
  if ((key != GDK_KEY_comma && key != GDK_KEY_period) || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return FALSE;
  step (self, key == GDK_KEY_period ? +1 : -1);
  return TRUE;
}

static void
tdm_segments_pane_map (GtkWidget *widget)
{
  TdmSegmentsPane *self = TDM_SEGMENTS_PANE (widget);

  GTK_WIDGET_CLASS (tdm_segments_pane_parent_class)->map (widget);
  self->keys = gtk_event_controller_key_new ();
  g_signal_connect_swapped (self->keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (GTK_WIDGET (gtk_widget_get_root (widget)), self->keys);
}

static void
tdm_segments_pane_unmap (GtkWidget *widget)
{
  GtkEventController *keys = g_steal_pointer (&TDM_SEGMENTS_PANE (widget)->keys);

  gtk_widget_remove_controller (gtk_event_controller_get_widget (keys), keys);
  GTK_WIDGET_CLASS (tdm_segments_pane_parent_class)->unmap (widget);
}

static void
tdm_segments_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmSegmentsPane *self = TDM_SEGMENTS_PANE (pane);

  if (changes & TDM_CHANGED_STYLE)
    show_legend (self, view_state->palette);
  if (changes & TDM_CHANGED_SESSION)
    offer_heaps (self, &view_state->trace->heaps);
  if (!self->heap_is_chosen && view_state->state != NULL)
    choose_heap (self, &view_state->state->totals);
  if (changes & (TDM_CHANGED_SESSION | TDM_CHANGED_WIDTH))
    clear_facts (self);
  if (changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE | TDM_CHANGED_WIDTH))
    request_segment (self);
  if (changes & TDM_CHANGED_SELECTION)
    show_steps (self);
}

static void
tdm_segments_pane_forget_trace (TdmPane *pane)
{
  tdm_segment_map_clear (TDM_SEGMENTS_PANE (pane)->map);
}

static void
tdm_segments_pane_dispose (GObject *object)
{
  TdmSegmentsPane *self = TDM_SEGMENTS_PANE (object);

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    g_clear_pointer (&self->events[heap], tdm_segment_events_unref);
  G_OBJECT_CLASS (tdm_segments_pane_parent_class)->dispose (object);
}

static void
tdm_segments_pane_class_init (TdmSegmentsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_segments_pane_dispose;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_segments_pane_forget_trace;
  widget_class->map = tdm_segments_pane_map;
  widget_class->unmap = tdm_segments_pane_unmap;
  TDM_PANE_CLASS (klass)->update = tdm_segments_pane_update;
  g_type_ensure (TDM_TYPE_SEGMENT_MAP);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TDM_UI ("views/allocations/tdm-segments-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmSegmentsPane, heap);
  gtk_widget_class_bind_template_child (widget_class, TdmSegmentsPane, previous);
  gtk_widget_class_bind_template_child (widget_class, TdmSegmentsPane, next);
  gtk_widget_class_bind_template_child (widget_class, TdmSegmentsPane, note);
  gtk_widget_class_bind_template_child (widget_class, TdmSegmentsPane, facts);
  gtk_widget_class_bind_template_child (widget_class, TdmSegmentsPane, map);
  gtk_widget_class_bind_template_child (widget_class, TdmSegmentsPane, legend);
  gtk_widget_class_bind_template_child (widget_class, TdmSegmentsPane, table);
  gtk_widget_class_bind_template_callback (widget_class, on_step_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_block_picked);
  gtk_widget_class_bind_template_callback (widget_class, show_map);
  gtk_widget_class_bind_template_callback (widget_class, on_followed);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
tdm_segments_pane_init (TdmSegmentsPane *self)
{
  static const TdmJobKind kind = { .work = work, .done = on_done, .clear = request_clear };
  static const TdmJobKind step_kind = {
    .work = take_steps, .done = on_stepped, .clear = step_request_clear, .interrupts = true
  };

  self->stepped_to = NO_TICKS;
  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_pane_add_job (self, &self->step_job, &step_kind);
  g_signal_connect_object (self->heap, "notify::selected", G_CALLBACK (on_heap_chosen), self,
                           G_CONNECT_SWAPPED);
  tdm_table_view_set_empty_text (self->table, _ ("No Blocks"),
                                 _ ("This heap has no size, and nothing prefers it at this moment."));
}
