/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-flame-pane.h"

#include "widgets/tdm-canvas.h"
#include "widgets/tdm-flame-drawing.h"

#define ROW_PADDING 5
#define MOST_DESCRIBED 20

struct _TdmFlamePane
{
  TdmPane parent_instance;

  GtkToggleButton *resources;
  GtkToggleButton *allocations;
  GtkLabel *picked_label;
  GtkWidget *zoom_out;
  TdmCanvas *canvas;

  TdmJob *job;
  bool compares;
  TdmFlameView view; /* without a flame at first */
  uint32_t picked;
};

G_DEFINE_FINAL_TYPE (TdmFlamePane, tdm_flame_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmState *state;
  TdmState *base;
  bool of_allocations;
  TdmFlame *flame;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->flame = tdm_flame_new (request->state, request->base, request->of_allocations);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_state_unref (request->state);
  g_clear_pointer (&request->base, tdm_state_unref);
  g_clear_pointer (&request->flame, tdm_flame_unref);
}

static void
request_flame (TdmFlamePane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  Request request = { .of_allocations = gtk_toggle_button_get_active (self->allocations) };

  if (self->compares ? view_state->comparison == NULL : view_state->state == NULL)
    return;
  request.state = tdm_state_ref (self->compares ? view_state->comparison->diff : view_state->state);
  request.base = self->compares ? tdm_state_ref (view_state->comparison->base) : NULL;
  tdm_job_submit (self->job, &request, sizeof request);
}

static char *
describe_node (TdmFlamePane *self, uint32_t node)
{
  g_autofree char *label = tdm_text_printable (tdm_flame_get_name (self->view.flame, node));
  g_autofree char *bytes = tdm_cell_to_string (tdm_flame_get_bytes (self->view.flame, node),
                                               &tdm_pane_get_view_state (self)->units);

  return g_strdup_printf ("%s: %s", label, bytes);
}

/* A screen reader gets the picked function and those that it calls. */
static void
pick (TdmFlamePane *self, uint32_t node, TdmInspectReason reason)
{
  const TdmFlame *flame = self->view.flame;
  g_autofree char *own = describe_node (self, node);
  g_autoptr (GString) text = g_string_new (own);

  self->picked = node;
  for (uint32_t child = node + 1, told = 0;
       child <= node + tdm_flame_get (flame, node)->n_inside && told < MOST_DESCRIBED;
       child += tdm_flame_get (flame, child)->n_inside + 1, told++)
    {
      g_autofree char *line = describe_node (self, child);

      g_string_append_printf (text, "\n%s", line);
    }
  gtk_label_set_text (self->picked_label, own);
  tdm_widget_describe (self->canvas, NULL, text->str);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (reason == TDM_INSPECT_RENEW && tdm_pane_get_view_state (self)->target.inspect != tdm_inspect_function)
    return;

  g_autoptr (TdmTable) table = tdm_flame_table_new (flame);

  tdm_session_inspect_row (tdm_pane_get_session (self), table, node, tdm_inspect_function, reason);
}

static void
zoom (TdmFlamePane *self, uint32_t node)
{
  self->view.zoomed = node;
  gtk_widget_set_sensitive (self->zoom_out, node != 0);
  tdm_canvas_invalidate (self->canvas);
}

static void
zoom_out (TdmFlamePane *self)
{
  zoom (self, 0);
}

/* What was picked and zoomed into stays so, as far as the new graph has it. */
static void
on_done (void *owner, void *data)
{
  TdmFlamePane *self = owner;
  g_autoptr (TdmFlame) old = self->view.flame;
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  int line_height;

  pango_layout_get_pixel_size (layout, NULL, &line_height);
  self->view.flame = g_steal_pointer (&((Request *) data)->flame);
  self->view.row_height = line_height + ROW_PADDING;
  gtk_widget_set_size_request (GTK_WIDGET (self->canvas), -1, (int) tdm_flame_view_get_height (&self->view));
  zoom (self, old != NULL ? tdm_flame_find_same (self->view.flame, old, self->view.zoomed) : 0);
  pick (self, old != NULL ? tdm_flame_find_same (self->view.flame, old, self->picked) : 0, TDM_INSPECT_RENEW);
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmFlamePane *self = owner;

  self->view.width = area.width;
  if (self->view.flame != NULL)
    tdm_flame_view_draw (&self->view, paint, &tdm_pane_get_view_state (self)->units);
}

static void
draw_picked (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmFlamePane *self = owner;

  if (self->view.flame != NULL && tdm_flame_view_get_rect (&self->view, self->picked).width > 0)
    tdm_paint_outline (paint, tdm_flame_view_get_rect (&self->view, self->picked), 2, paint->palette->text,
                       1);
}

static uint32_t
find_node (TdmFlamePane *self, double x, double y)
{
  return self->view.flame != NULL ? tdm_flame_view_find (&self->view, x, y) : TDM_NONE;
}

static char *
get_tooltip (void *owner, double x, double y)
{
  uint32_t node = find_node (owner, x, y);

  return node != TDM_NONE ? describe_node (owner, node) : NULL;
}

/* The first click may open the inspector, which moves everything under the second. */
static void
click (void *owner, double x, double y, int n_presses)
{
  uint32_t node = find_node (owner, x, y);

  if (n_presses == 2 && TDM_FLAME_PANE (owner)->view.flame != NULL)
    zoom (owner, TDM_FLAME_PANE (owner)->picked);
  else if (node != TDM_NONE)
    pick (owner, node, TDM_INSPECT_PICK);
}

static bool
press_key (void *owner, guint key)
{
  TdmFlamePane *self = owner;
  const TdmFlame *flame = self->view.flame;
  uint32_t node = self->picked;

  if (flame == NULL)
    return false;
  if (key == GDK_KEY_Return || key == GDK_KEY_Escape)
    zoom (self, key == GDK_KEY_Return ? node : 0);
  else if (key == GDK_KEY_Up)
    node = tdm_flame_get (flame, node)->parent;
  else if (key == GDK_KEY_Down)
    node = tdm_flame_get (flame, node)->n_inside > 0 ? node + 1 : node;
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    node = tdm_flame_step (flame, node, key == GDK_KEY_Left ? -1 : +1);
  else
    return false;
  if (node == TDM_NONE || node == self->picked)
    return true;
  if (tdm_flame_view_get_rect (&self->view, node).width == 0)
    zoom (self, node);
  pick (self, node, TDM_INSPECT_PICK);
  tdm_canvas_reveal (self->canvas, tdm_flame_view_get_rect (&self->view, node));
  return true;
}

static void
name_choice (GtkToggleButton *button, const char *noun)
{
  /* Translators: %s is a title, such as “Resources” */
  g_autofree char *name = g_strdup_printf (_ ("Bytes of %s"), noun);

  gtk_label_set_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), noun);
  tdm_widget_describe (button, name, NULL);
}

static void
tdm_flame_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmFlamePane *self = TDM_FLAME_PANE (pane);

  if (changes & TDM_CHANGED_SESSION)
    {
      self->compares = view_state->place.view->page == TDM_PAGE_COMPARE;
      name_choice (self->resources,
                   tdm_trace_get_noun (view_state->trace, TDM_NOUN_RESOURCES, _ ("Resources")));
      name_choice (self->allocations,
                   tdm_trace_get_noun (view_state->trace, TDM_NOUN_ALLOCATIONS, _ ("Allocations")));
    }
  if (changes & (TDM_CHANGED_STYLE | (self->compares ? TDM_CHANGED_COMPARISON : TDM_CHANGED_STATE)))
    request_flame (self);
}

static void
tdm_flame_pane_forget_trace (TdmPane *pane)
{
  g_clear_pointer (&TDM_FLAME_PANE (pane)->view.flame, tdm_flame_unref);
}

static void
tdm_flame_pane_dispose (GObject *object)
{
  g_clear_pointer (&TDM_FLAME_PANE (object)->view.flame, tdm_flame_unref);
  G_OBJECT_CLASS (tdm_flame_pane_parent_class)->dispose (object);
}

static void
tdm_flame_pane_class_init (TdmFlamePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_flame_pane_dispose;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_flame_pane_forget_trace;
  TDM_PANE_CLASS (klass)->update = tdm_flame_pane_update;
  g_type_ensure (TDM_TYPE_CANVAS);

  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("widgets/tdm-flame-pane.ui"));

  gtk_widget_class_bind_template_child (widget_class, TdmFlamePane, resources);
  gtk_widget_class_bind_template_child (widget_class, TdmFlamePane, allocations);
  gtk_widget_class_bind_template_child (widget_class, TdmFlamePane, picked_label);
  gtk_widget_class_bind_template_child (widget_class, TdmFlamePane, zoom_out);
  gtk_widget_class_bind_template_child (widget_class, TdmFlamePane, canvas);

  gtk_widget_class_bind_template_callback (widget_class, request_flame);
  gtk_widget_class_bind_template_callback (widget_class, zoom_out);
}

static void
tdm_flame_pane_init (TdmFlamePane *self)
{
  static const TdmJobKind kind = { .work = work, .done = on_done, .clear = request_clear };
  static const TdmPainter painter = { .draw = draw,
                                      .draw_overlay = draw_picked,
                                      .get_tooltip = get_tooltip,
                                      .click = click,
                                      .press_key = press_key };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_canvas_set_painter (self->canvas, &painter, self);
}
