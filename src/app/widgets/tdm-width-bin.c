/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-width-bin.h"

#define LEAST_WIDTH 480
/* With the inspector's width, this is the 900 pixels below which that lies over the view. */
#define NATURAL_WIDTH 500
/* Below this, two tables do not fit side by side. */
#define NARROW_WIDTH 800

struct _TdmWidthBin
{
  AdwBin parent_instance;

  bool is_narrow;
  guint source;
};

G_DEFINE_FINAL_TYPE (TdmWidthBin, tdm_width_bin, ADW_TYPE_BIN)

static void
announce (void *data)
{
  TdmWidthBin *self = data;

  self->source = 0;
  g_signal_emit_by_name (self, "narrowed", (gboolean) self->is_narrow);
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* A child that is still wide overflows for a frame. */
static int
fit_width (GtkWidget *child, int width)
{
  int least;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  return MAX (width, least);
}

static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  GtkWidget *child = gtk_widget_get_first_child (widget);

  *minimum = LEAST_WIDTH;
  *natural = NATURAL_WIDTH;
  *minimum_baseline = *natural_baseline = -1;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    gtk_widget_measure (child, orientation, for_size >= 0 ? fit_width (child, for_size) : -1, minimum,
                        natural, NULL, NULL);
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TdmWidthBin *self = TDM_WIDTH_BIN (widget);
  GtkWidget *child = gtk_widget_get_first_child (widget);
  int child_width = fit_width (child, width);
  int least_height;

  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, child_width, &least_height, NULL, NULL, NULL);
  gtk_widget_allocate (child, child_width, MAX (height, least_height), baseline, NULL);
  /* No widget may change while it is being laid out. */
  if (self->is_narrow != (width < NARROW_WIDTH) && self->source == 0)
    self->source = g_idle_add_once (announce, self);
  self->is_narrow = width < NARROW_WIDTH;
}

static void
tdm_width_bin_dispose (GObject *object)
{
  g_clear_handle_id (&TDM_WIDTH_BIN (object)->source, g_source_remove);
  G_OBJECT_CLASS (tdm_width_bin_parent_class)->dispose (object);
}

static void
tdm_width_bin_class_init (TdmWidthBinClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tdm_width_bin_dispose;
  g_signal_new ("narrowed", TDM_TYPE_WIDTH_BIN, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_BOOLEAN);
}

static void
tdm_width_bin_init (TdmWidthBin *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_layout_manager (GTK_WIDGET (self),
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
}
