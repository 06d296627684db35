/* SPDX-License-Identifier: MIT */

#pragma once

/* A number of rows and which are selected, for a list widget. A row is nothing but its position, so
 * new data in the same rows costs the list nothing. */

#include <gtk/gtk.h>

#define TDM_TYPE_ROW_MODEL (tdm_row_model_get_type ())
G_DECLARE_FINAL_TYPE (TdmRowModel, tdm_row_model, TDM, ROW_MODEL, GObject)

void tdm_row_model_set_length (TdmRowModel *self, guint length);
/* May hold positions past the length. Unlike the user's changes, setting it does not emit "picked". */
void tdm_row_model_set_selected (TdmRowModel *self, const GtkBitset *selected);
const GtkBitset *tdm_row_model_get_selected (TdmRowModel *self);
