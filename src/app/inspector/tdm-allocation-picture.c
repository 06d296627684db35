/* SPDX-License-Identifier: MIT */

#include "inspector/tdm-allocation-picture.h"

#include <math.h>

#include "tdm-occupancy.h"
#include "widgets/tdm-canvas.h"

#define LEAST_LANE_HEIGHT 3
#define MOST_LANES 12
#define HEIGHT 36

struct _TdmAllocationPicture
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  TdmState *state; /* NULL at first */
  uint32_t allocation;
  uint32_t resource;
};

G_DEFINE_FINAL_TYPE (TdmAllocationPicture, tdm_allocation_picture, TDM_TYPE_PANE)

typedef struct
{
  TdmRect area;
  const TdmState *state;
  const TdmLiveAllocation *allocation;
  uint8_t *lanes;
  uint8_t n_lanes;
} Bar;

/* The caller frees its lanes. */
static Bar
bar_new (TdmRect area, const TdmState *state, const TdmLiveAllocation *allocation)
{
  Bar bar = { .area = area, .state = state, .allocation = allocation };

  bar.lanes = tdm_state_assign_lanes (
      state, allocation, (uint8_t) CLAMP (area.height / LEAST_LANE_HEIGHT, 1, MOST_LANES), &bar.n_lanes);
  return bar;
}

/* Only aliased resources keep to their lanes. Empty room beside the others would read as unbound. */
static TdmRect
place_member (const Bar *bar, uint32_t member)
{
  const TdmLiveResource *resource = tdm_state_get_member (bar->state, bar->allocation, member);
  TdmRange held = tdm_state_get_held_range (bar->state, resource);
  double scale = bar->area.width / (double) bar->allocation->range.size;
  double left = floor ((double) (held.base - bar->allocation->range.base) * scale);
  double width = MAX (floor ((double) (tdm_range_end (held) - bar->allocation->range.base) * scale) - left,
                      held.size > 0);
  int lane = resource->aliased ? bar->lanes[member] : 0;
  int n_lanes = resource->aliased ? bar->n_lanes : 1;
  double top = floor (bar->area.height * lane / n_lanes);
  double height = floor (bar->area.height * (lane + 1) / n_lanes) - top;

  /* A pixel is left between neighbours that can spare it. */
  return (TdmRect){ .x = bar->area.x + left,
                    .y = bar->area.y + top,
                    .width = width > 3 ? width - 1 : width,
                    .height = lane + 1 < n_lanes ? height - 1 : height };
}

/* What is narrower than this many pixels is drawn as its share of them. */
#define LEAST_SOLID_WIDTH 2
#define LEAST_SHARE 0.15

typedef struct
{
  double share;
  TdmUsage usage;
} Pixel;

/* Returns false for a resource that is wide enough to draw. */
static bool
add_share (const Bar *bar, const TdmLiveResource *resource, Pixel *pixels)
{
  TdmRange held = tdm_state_get_held_range (bar->state, resource);
  double scale = bar->area.width / (double) bar->allocation->range.size;
  double left = (double) (held.base - bar->allocation->range.base) * scale;
  double right = left + (double) held.size * scale;

  for (size_t x = (size_t) left;
       right - left < LEAST_SOLID_WIDTH && (double) x < MIN (right, bar->area.width); x++)
    {
      pixels[x].share += MIN (right, (double) x + 1) - MAX (left, (double) x);
      pixels[x].usage = resource->usage;
    }
  return right - left < LEAST_SOLID_WIDTH;
}

/* As one image, since a fill for each pixel is slow. */
static void
draw_shares (const TdmPaint *paint, TdmRect area, const Pixel *pixels)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) area.width, 1);
  uint32_t *row = (uint32_t *) cairo_image_surface_get_data (image);

  for (size_t x = 0; row != NULL && x < (size_t) area.width; x++)
    for (unsigned shift = 0; pixels[x].share > 0 && shift < 32; shift += 8)
      row[x] |= (uint32_t) (CLAMP (pixels[x].share, LEAST_SHARE, 1)
                            * ((paint->palette->usages[pixels[x].usage] | 0xff000000) >> shift & 0xff))
                << shift;
  cairo_surface_mark_dirty (image);
  cairo_save (paint->cr);
  cairo_set_source_surface (paint->cr, image, area.x, area.y);
  cairo_pattern_set_extend (cairo_get_source (paint->cr), CAIRO_EXTEND_PAD);
  cairo_pattern_set_filter (cairo_get_source (paint->cr), CAIRO_FILTER_NEAREST);
  cairo_rectangle (paint->cr, area.x, area.y, area.width, area.height);
  cairo_fill (paint->cr);
  cairo_restore (paint->cr);
  cairo_surface_destroy (image);
}

void
tdm_draw_allocation (const TdmPaint *paint, TdmRect area, const TdmState *state,
                     const TdmLiveAllocation *allocation)
{
  Bar bar = bar_new (area, state, allocation);
  g_autofree uint8_t *lanes = bar.lanes;
  double reach[MOST_LANES] = { 0 };
  GArray *rects[TDM_N_USAGES] = { NULL };
  g_autofree Pixel *pixels = g_new0 (Pixel, (size_t) area.width + 1);

  /* One fill for each usage, and nothing for pixels that are drawn already: there can be thousands. */
  for (uint32_t i = 0; i < allocation->n_members; i++)
    {
      const TdmLiveResource *resource = tdm_state_get_member (state, allocation, i);

      if (add_share (&bar, resource, pixels))
        continue;

      TdmRect rect = place_member (&bar, i);

      if (rect.x + rect.width <= reach[lanes[i]])
        continue;
      reach[lanes[i]] = rect.x + rect.width;
      if (rects[resource->usage] == NULL)
        rects[resource->usage] = g_array_new (FALSE, FALSE, sizeof (TdmRect));
      g_array_append_val (rects[resource->usage], rect);
    }

  tdm_paint_fill (paint, area, paint->palette->neutral, 1);
  for (TdmUsage usage = TDM_N_USAGES; usage-- > 0;)
    if (rects[usage] != NULL)
      {
        tdm_paint_fill_all (paint, rects[usage], paint->palette->usages[usage]);
        g_array_unref (rects[usage]);
      }
  draw_shares (paint, area, pixels);
}

static const TdmLiveAllocation *
get_allocation (const TdmAllocationPicture *self)
{
  uint32_t row = self->state != NULL ? tdm_state_find_allocation (self->state, self->allocation) : TDM_NONE;

  return row != TDM_NONE ? &self->state->allocations[row] : NULL;
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmAllocationPicture *self = owner;

  if (get_allocation (self) != NULL)
    tdm_draw_allocation (paint, area, self->state, get_allocation (self));
}

static void
draw_highlight (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmAllocationPicture *self = owner;
  const TdmLiveAllocation *allocation = get_allocation (self);

  for (uint32_t i = 0; allocation != NULL && i < allocation->n_members; i++)
    if (tdm_state_get_member (self->state, allocation, i)->id == self->resource)
      {
        Bar bar = bar_new (area, self->state, allocation);
        TdmRect rect = place_member (&bar, i);

        tdm_paint_outline (
            paint,
            (TdmRect){
                .x = rect.x - 1, .y = rect.y, .width = MAX (rect.width + 2, 4), .height = rect.height },
            2, paint->palette->text, 1);
        g_free (bar.lanes);
      }
}

static const TdmLiveResource *
find_resource (TdmAllocationPicture *self, double x, double y)
{
  const TdmLiveAllocation *allocation = get_allocation (self);

  if (allocation == NULL)
    return NULL;

  Bar bar = bar_new ((TdmRect){ .x = 0,
                                .y = 0,
                                .width = gtk_widget_get_width (GTK_WIDGET (self)),
                                .height = gtk_widget_get_height (GTK_WIDGET (self)) },
                     self->state, allocation);
  g_autofree uint8_t *lanes = bar.lanes;
  for (uint32_t i = 0; lanes != NULL && i < allocation->n_members; i++)
    if (tdm_rect_contains (place_member (&bar, i), x, y))
      return tdm_state_get_member (self->state, allocation, i);
  return NULL;
}

static char *
get_tooltip (void *owner, double x, double y)
{
  const TdmState *state = TDM_ALLOCATION_PICTURE (owner)->state;
  const TdmLiveResource *resource = find_resource (owner, x, y);
  g_autofree char *name =
      resource != NULL ? tdm_describe_resource (state->trace, resource->id, state->time.ticks) : NULL;

  return resource != NULL ? g_strdup_printf (
             "%s\n%s", name,
             tdm_format_size (&tdm_pane_get_view_state (owner)->units, resource->range.size).text)
                          : NULL;
}

static void
click (void *owner, double x, double y, int n_presses)
{
  const TdmLiveResource *resource = find_resource (owner, x, y);
  TdmTarget target = { .inspect = tdm_inspect_subject,
                       .is_in_second_trace = tdm_pane_get_view_state (owner)->target.is_in_second_trace };

  if (resource == NULL)
    return;
  target.subject = resource->id;
  tdm_session_inspect (tdm_pane_get_session (owner), &target, TDM_INSPECT_LINK);
}

static void
describe (TdmAllocationPicture *self)
{
  const TdmLiveAllocation *allocation = get_allocation (self);
  const TdmUnits *units = &tdm_pane_get_view_state (self)->units;
  g_autoptr (GString) text = g_string_new (NULL);

  if (allocation != NULL)
    g_string_printf (text, "%s: %s\n%s: %s",
                     tdm_trace_get_noun (self->state->trace, TDM_NOUN_BOUND, _ ("Bound")),
                     tdm_format_size (units, allocation->bound).text,
                     tdm_trace_get_noun (self->state->trace, TDM_NOUN_UNBOUND, _ ("Unbound")),
                     tdm_format_size (units, allocation->range.size - allocation->bound).text);
  tdm_widget_describe (self->canvas, NULL, text->str);
}

void
tdm_allocation_picture_set (TdmAllocationPicture *self, const TdmState *state, uint32_t allocation,
                            uint32_t resource)
{
  g_autoptr (TdmState) old = self->state;

  self->state = tdm_state_ref (state);
  self->allocation = allocation;
  self->resource = resource;
  describe (self);
  tdm_canvas_invalidate (self->canvas);
}

static void
tdm_allocation_picture_forget_trace (TdmPane *pane)
{
  g_clear_pointer (&TDM_ALLOCATION_PICTURE (pane)->state, tdm_state_unref);
}

static void
tdm_allocation_picture_finalize (GObject *object)
{
  g_clear_pointer (&TDM_ALLOCATION_PICTURE (object)->state, tdm_state_unref);
  G_OBJECT_CLASS (tdm_allocation_picture_parent_class)->finalize (object);
}

static void
tdm_allocation_picture_class_init (TdmAllocationPictureClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_allocation_picture_finalize;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_allocation_picture_forget_trace;
}

static void
tdm_allocation_picture_init (TdmAllocationPicture *self)
{
  static const TdmPainter painter = {
    .draw = draw, .draw_overlay = draw_highlight, .get_tooltip = get_tooltip, .click = click
  };

  self->canvas = g_object_new (TDM_TYPE_CANVAS, "height-request", HEIGHT, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Resources in the allocation"), NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
}
