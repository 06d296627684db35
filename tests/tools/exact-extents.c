/* SPDX-License-Identifier: MIT */

/* Preloaded by the tests of the window, which click where AT-SPI says that a widget is.
 *
 * GTK 4.22 adds up the positions of a widget's ancestors without their padding, counts a stack's page
 * twice, and gives hidden widgets their last size. This reports what 4.8 does: a widget's content box, which
 * is empty while it is hidden. It changes nothing but those reports. */

#include <adwaita.h>

#if GTK_CHECK_VERSION(4, 10, 0)

static GtkWidget *
widget_of (GtkAccessible *accessible)
{
  if (GTK_IS_STACK_PAGE (accessible))
    return gtk_stack_page_get_child (GTK_STACK_PAGE (accessible));
  if (ADW_IS_VIEW_STACK_PAGE (accessible))
    return adw_view_stack_page_get_child (ADW_VIEW_STACK_PAGE (accessible));
  return GTK_IS_WIDGET (accessible) ? GTK_WIDGET (accessible) : NULL;
}

/* On the window's surface, also for what is in a popover. */
static graphene_point_t
locate (GtkWidget *widget)
{
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_point_t point;
  double x;
  double y;

  if (!gtk_widget_get_mapped (widget)
      || !gtk_widget_compute_point (widget, GTK_WIDGET (native), graphene_point_zero (), &point))
    return *graphene_point_zero ();
  gtk_native_get_surface_transform (native, &x, &y);
  for (GdkSurface *surface = gtk_native_get_surface (native); GDK_IS_POPUP (surface);
       surface = gdk_popup_get_parent (GDK_POPUP (surface)))
    {
      x += gdk_popup_get_position_x (GDK_POPUP (surface));
      y += gdk_popup_get_position_y (GDK_POPUP (surface));
    }
  return (graphene_point_t){ point.x + (float) x, point.y + (float) y };
}

static gboolean
get_bounds (GtkAccessible *accessible, int *x, int *y, int *width, int *height)
{
  g_autoptr (GObject) parent = G_OBJECT (gtk_accessible_get_accessible_parent (accessible));
  GtkWidget *widget = widget_of (accessible);
  GtkWidget *outer = parent != NULL ? widget_of (GTK_ACCESSIBLE (parent)) : NULL;
  graphene_point_t at = locate (widget);
  graphene_point_t origin = outer != NULL ? locate (outer) : at;

  *x = (int) at.x - (int) origin.x;
  *y = (int) at.y - (int) origin.y;
  *width = gtk_widget_get_mapped (widget) ? gtk_widget_get_width (widget) : 0;
  *height = gtk_widget_get_mapped (widget) ? gtk_widget_get_height (widget) : 0;
  return TRUE;
}

__attribute__ ((constructor)) static void
replace_bounds (void)
{
  const GType types[] = { GTK_TYPE_WIDGET, GTK_TYPE_STACK_PAGE, ADW_TYPE_VIEW_STACK_PAGE };

  for (size_t i = 0; i < G_N_ELEMENTS (types); i++)
    {
      GtkAccessibleInterface *iface =
          g_type_interface_peek (g_type_class_ref (types[i]), GTK_TYPE_ACCESSIBLE);

      iface->get_bounds = get_bounds;
    }
  g_unsetenv ("LD_PRELOAD");
}

#endif
