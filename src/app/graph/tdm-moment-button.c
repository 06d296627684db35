/* SPDX-License-Identifier: MIT */

#include "graph/tdm-moment-button.h"

#include "time/tdm-moment.h"

struct _TdmMomentButton
{
  TdmPane parent_instance;

  GtkMenuButton *button;
  GtkLabel *label;
  GtkListView *list;
  GtkEditable *entry;
  GtkLabel *problem;

  TdmSide side;
  GArray *offered; /* uint64_t: the ticks of each item in the list */
};

G_DEFINE_FINAL_TYPE (TdmMomentButton, tdm_moment_button, TDM_TYPE_PANE)

/* The snapshots of the side's trace, then its landmarks. */
static GArray *
list_moments (const TdmViewState *side)
{
  GArray *moments = tdm_snapshots_copy (side->snapshots);

  tdm_snapshots_append (moments, &(TdmSnapshot){ .name = _ ("Start"), .ticks = 0 });
  tdm_snapshots_append (
      moments,
      &(TdmSnapshot){ .name = _ ("Peak"), .ticks = tdm_tail_get_peak (side->tail, side->trace).ticks });
  tdm_snapshots_append (moments, &(TdmSnapshot){ .name = _ ("End"), .ticks = tdm_view_state_get_end (side) });
  return moments;
}

static const TdmViewState *
get_side (TdmMomentButton *self)
{
  uint64_t ticks;

  return tdm_view_state_get_side (tdm_pane_get_view_state (self), self->side, &ticks);
}

static char *
describe (const TdmSnapshot *moment, const TdmUnits *units)
{
  g_autofree char *name = tdm_text_printable (moment->name);

  return g_strdup_printf ("%s · %s", name, tdm_format_time (units, moment->ticks).text);
}

static void
tdm_moment_button_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmMomentButton *self = TDM_MOMENT_BUTTON (pane);
  uint64_t ticks;
  const TdmViewState *side = tdm_view_state_get_side (view_state, self->side, &ticks);
  g_autofree char *text = NULL;

  if (!(changes & (TDM_CHANGED_SELECTION | TDM_CHANGED_PLACE | TDM_CHANGED_SNAPSHOTS | TDM_CHANGED_STYLE)))
    return;

  g_autoptr (GArray) moments = list_moments (side);

  for (guint i = 0; i < moments->len && text == NULL; i++)
    if (tdm_snapshots_get (moments, i)->ticks == ticks)
      text = tdm_text_printable (tdm_snapshots_get (moments, i)->name);
  /* The graph under it has the time. */
  gtk_label_set_text (self->label, text != NULL ? text : tdm_format_time (&side->units, ticks).text);
}

static void
fill_list (GtkMenuButton *button, void *data)
{
  TdmMomentButton *self = data;
  g_autoptr (GArray) moments = list_moments (get_side (self));
  GtkStringList *texts = gtk_string_list_new (NULL);

  gtk_editable_set_text (self->entry, "");
  g_array_set_size (self->offered, moments->len);
  for (guint i = 0; i < moments->len; i++)
    {
      gtk_string_list_take (texts, describe (tdm_snapshots_get (moments, i), &get_side (self)->units));
      g_array_index (self->offered, uint64_t, i) = tdm_snapshots_get (moments, i)->ticks;
    }

  g_autoptr (GtkNoSelection) model = gtk_no_selection_new (G_LIST_MODEL (texts));
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (model));
}

static gboolean
close_list (GtkWidget *button, GdkFrameClock *clock, void *data)
{
  gtk_menu_button_popdown (GTK_MENU_BUTTON (button));
  return G_SOURCE_REMOVE;
}

static void
go_to (TdmMomentButton *self, uint64_t ticks)
{
  /* GTK 4.8 loses the next click if a popover closes while it is still handling one. */
  gtk_widget_add_tick_callback (GTK_WIDGET (self->button), close_list, NULL, NULL);
  tdm_session_move_side (tdm_pane_get_session (self), self->side, ticks);
}

static void
on_activate (TdmMomentButton *self, guint position)
{
  go_to (self, g_array_index (self->offered, uint64_t, position));
}

static void
on_typed (TdmMomentButton *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->problem), FALSE);
}

static void
on_entered (TdmMomentButton *self)
{
  const TdmViewState *side = get_side (self);
  g_autoptr (GError) error = NULL;
  uint64_t ticks;

  if (tdm_moment_parse (side->trace, side->snapshots, gtk_editable_get_text (self->entry), &ticks, &error))
    {
      go_to (self, ticks);
      return;
    }
  tdm_label_printf (self->problem, "%s", error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), TRUE);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                               PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 50, NULL));
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_label_set_text (GTK_LABEL (gtk_list_item_get_child (item)),
                      gtk_string_object_get_string (gtk_list_item_get_item (item)));
}

void
tdm_moment_button_set_side (TdmMomentButton *self, TdmSide side)
{
  self->side = side;
  tdm_widget_describe (self->button, side == TDM_SIDE_BASE ? _ ("Base moment") : _ ("Moment"), NULL);
}

static void
tdm_moment_button_finalize (GObject *object)
{
  g_array_unref (TDM_MOMENT_BUTTON (object)->offered);
  G_OBJECT_CLASS (tdm_moment_button_parent_class)->finalize (object);
}

static void
tdm_moment_button_class_init (TdmMomentButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tdm_moment_button_finalize;
  TDM_PANE_CLASS (klass)->update = tdm_moment_button_update;
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("graph/tdm-moment-button.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmMomentButton, button);
  gtk_widget_class_bind_template_child (widget_class, TdmMomentButton, label);
  gtk_widget_class_bind_template_child (widget_class, TdmMomentButton, list);
  gtk_widget_class_bind_template_child (widget_class, TdmMomentButton, entry);
  gtk_widget_class_bind_template_child (widget_class, TdmMomentButton, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_entered);
}

static void
tdm_moment_button_init (TdmMomentButton *self)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->offered = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  gtk_list_view_set_factory (self->list, factory);
  gtk_menu_button_set_create_popup_func (self->button, fill_list, self, NULL);
  tdm_moment_button_set_side (self, TDM_SIDE_DIFF);
}
