/* SPDX-License-Identifier: MIT */

#include "table/tdm-row-model.h"

struct _TdmRowModel
{
  GObject parent_instance;

  guint length;
  GtkBitset *selected;
};

static guint picked_signal;

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return TDM_ROW_MODEL (model)->length;
}

static void *
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  return gtk_bitset_contains (TDM_ROW_MODEL (model)->selected, position);
}

static GtkBitset *
get_selection_in_range (GtkSelectionModel *model, guint position, guint n_items)
{
  return gtk_bitset_copy (TDM_ROW_MODEL (model)->selected);
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  g_autoptr (GtkBitset) wanted = gtk_bitset_copy (TDM_ROW_MODEL (model)->selected);
  g_autoptr (GtkBitset) added = gtk_bitset_copy (selected);

  gtk_bitset_subtract (wanted, mask);
  gtk_bitset_intersect (added, mask);
  gtk_bitset_union (wanted, added);
  tdm_row_model_set_selected (TDM_ROW_MODEL (model), wanted);
  g_signal_emit (model, picked_signal, 0);
  return TRUE;
}

static void
selection_model_init (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->get_selection_in_range = get_selection_in_range;
  iface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TdmRowModel, tdm_row_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL, selection_model_init))

void
tdm_row_model_set_length (TdmRowModel *self, guint length)
{
  guint old = self->length;
  guint kept = MIN (old, length);

  self->length = length;
  if (length != old)
    g_list_model_items_changed (G_LIST_MODEL (self), kept, old - kept, length - kept);
}

void
tdm_row_model_set_selected (TdmRowModel *self, const GtkBitset *selected)
{
  g_autoptr (GtkBitset) changed = self->selected;

  self->selected = gtk_bitset_copy (selected);
  gtk_bitset_difference (changed, self->selected);

  guint first = gtk_bitset_get_minimum (changed);
  if (first < self->length)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), first,
                                           MIN (gtk_bitset_get_maximum (changed), self->length - 1) - first
                                               + 1);
}

const GtkBitset *
tdm_row_model_get_selected (TdmRowModel *self)
{
  return self->selected;
}

static void
tdm_row_model_finalize (GObject *object)
{
  gtk_bitset_unref (TDM_ROW_MODEL (object)->selected);
  G_OBJECT_CLASS (tdm_row_model_parent_class)->finalize (object);
}

static void
tdm_row_model_class_init (TdmRowModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_row_model_finalize;
  picked_signal =
      g_signal_new ("picked", TDM_TYPE_ROW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tdm_row_model_init (TdmRowModel *self)
{
  self->selected = gtk_bitset_new_empty ();
}
