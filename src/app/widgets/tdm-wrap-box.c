/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-wrap-box.h"

#include <stdbool.h>

#define SPACING 6

static GtkRequisition
size_of (GtkWidget *child)
{
  GtkRequisition size;

  gtk_widget_get_preferred_size (child, NULL, &size);
  return size;
}

/* Returns the height that the lines take in @width, and with @place puts the children there. */
static int
flow (GtkWidget *box, int width, bool place)
{
  int y = 0;

  for (GtkWidget *first = gtk_widget_get_first_child (box), *next; first != NULL; first = next)
    {
      GtkRequisition line = size_of (first);

      for (next = gtk_widget_get_next_sibling (first);
           next != NULL && line.width + SPACING + size_of (next).width <= width;
           next = gtk_widget_get_next_sibling (next))
        line = (GtkRequisition){ line.width + SPACING + size_of (next).width,
                                 MAX (line.height, size_of (next).height) };

      int x = MAX (width - line.width, 0) / 2;
      for (GtkWidget *child = first; place && child != next; child = gtk_widget_get_next_sibling (child))
        {
          gtk_widget_size_allocate (child, &(GtkAllocation){ x, y, size_of (child).width, line.height }, -1);
          x += size_of (child).width + SPACING;
        }
      y += line.height;
    }
  return y;
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *box)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
measure (GtkWidget *box, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  *minimum = orientation == GTK_ORIENTATION_VERTICAL
                 ? flow (box, for_size >= 0 ? for_size : G_MAXINT / 2, false)
                 : 0;
  for (GtkWidget *child = gtk_widget_get_first_child (box);
       orientation == GTK_ORIENTATION_HORIZONTAL && child != NULL;
       child = gtk_widget_get_next_sibling (child))
    *minimum = MAX (*minimum, size_of (child).width);
  *natural = *minimum;
  *minimum_baseline = *natural_baseline = -1;
}

static void
allocate (GtkWidget *box, int width, int height, int baseline)
{
  flow (box, width, true);
}

void
tdm_box_wrap_children (GtkBox *box)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (box),
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
}
