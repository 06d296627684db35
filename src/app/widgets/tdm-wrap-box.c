/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-wrap-box.h"

#include <stdbool.h>

#define SPACING 6

struct _TdmToolbar
{
  GtkBox parent_instance;
};

G_DEFINE_FINAL_TYPE (TdmToolbar, tdm_toolbar, GTK_TYPE_BOX)

/* GtkRequestedSize: each child that shows, with its widths. */
static GArray *
list_children (GtkWidget *box)
{
  GArray *children = g_array_new (FALSE, FALSE, sizeof (GtkRequestedSize));

  for (GtkWidget *child = gtk_widget_get_first_child (box); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      {
        GtkRequestedSize size = { .data = child };

        gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &size.minimum_size, &size.natural_size,
                            NULL, NULL);
        g_array_append_val (children, size);
      }
  return children;
}

/* Makes each child's least width the one that it gets, and returns the room that is still left. */
static int
share_room (GtkRequestedSize *line, guint length, int room)
{
  int n_expanding = 0;

  room = gtk_distribute_natural_allocation (MAX (room, 0), length, line);
  for (guint i = 0; i < length; i++)
    n_expanding += gtk_widget_compute_expand (line[i].data, GTK_ORIENTATION_HORIZONTAL);
  for (guint i = 0; i < length && n_expanding > 0; i++)
    if (gtk_widget_compute_expand (line[i].data, GTK_ORIENTATION_HORIZONTAL))
      {
        line[i].minimum_size += room / n_expanding;
        room -= room / n_expanding--;
      }
  return room;
}

static int
measure_line (const GtkRequestedSize *line, guint length)
{
  int highest = 0;

  for (guint i = 0; i < length; i++)
    {
      int height;

      gtk_widget_measure (line[i].data, GTK_ORIENTATION_VERTICAL, line[i].minimum_size, NULL, &height, NULL,
                          NULL);
      highest = MAX (highest, height);
    }
  return highest;
}

static void
place_line (GtkWidget *box, const GtkRequestedSize *line, guint length, GtkAllocation area)
{
  bool mirrored = gtk_widget_get_direction (box) == GTK_TEXT_DIR_RTL;

  for (guint i = 0; i < length; i++)
    {
      int width = line[i].minimum_size;

      gtk_widget_size_allocate (line[i].data,
                                &(GtkAllocation){ .x = mirrored ? area.width - area.x - width : area.x,
                                                  .y = area.y,
                                                  .width = width,
                                                  .height = area.height },
                                -1);
      area.x += width + SPACING;
    }
}

/* Returns the height that the lines take in @width, and with @place puts the children there, from @top on. */
static int
flow (GtkWidget *box, int width, bool place, int top)
{
  g_autoptr (GArray) children = list_children (box);
  bool is_toolbar = TDM_IS_TOOLBAR (box);
  bool is_centered = !is_toolbar && gtk_widget_get_halign (box) != GTK_ALIGN_START;
  int y = 0;

  for (guint first = 0, length; first < children->len; first += length)
    {
      GtkRequestedSize *line = &g_array_index (children, GtkRequestedSize, first);
      int room = width - line[0].minimum_size;

      for (length = 1; first + length < children->len && SPACING + line[length].minimum_size <= room;
           length++)
        room -= SPACING + line[length].minimum_size;
      room = share_room (line, length, room);
      y += first > 0 && is_toolbar ? SPACING : 0;

      GtkAllocation area = {
        .x = is_centered ? room / 2 : 0, .y = top + y, .width = width, .height = measure_line (line, length)
      };
      if (place)
        place_line (box, line, length, area);
      y += area.height;
    }
  return y;
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *box)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* At least the widest child, and by nature one line. */
static void
measure_width (GtkWidget *box, int *minimum, int *natural)
{
  g_autoptr (GArray) children = list_children (box);

  *minimum = *natural = 0;
  for (guint i = 0; i < children->len; i++)
    {
      *minimum = MAX (*minimum, g_array_index (children, GtkRequestedSize, i).minimum_size);
      *natural += g_array_index (children, GtkRequestedSize, i).natural_size + (i > 0 ? SPACING : 0);
    }
}

static void
measure (GtkWidget *box, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    measure_width (box, minimum, natural);
  else
    *minimum = *natural = flow (box, for_size >= 0 ? for_size : G_MAXINT16, false, 0);
  *minimum_baseline = *natural_baseline = -1;
}

static void
allocate (GtkWidget *box, int width, int height, int baseline)
{
  flow (box, width, true, MAX (height - flow (box, width, false, 0), 0) / 2);
}

void
tdm_box_wrap_children (GtkBox *box)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (box),
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
}

/* After GtkBox has set its properties, which need its own layout. */
static void
tdm_toolbar_constructed (GObject *object)
{
  G_OBJECT_CLASS (tdm_toolbar_parent_class)->constructed (object);
  tdm_box_wrap_children (GTK_BOX (object));
}

static void
tdm_toolbar_class_init (TdmToolbarClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tdm_toolbar_constructed;
}

static void
tdm_toolbar_init (TdmToolbar *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "toolbar");
}
