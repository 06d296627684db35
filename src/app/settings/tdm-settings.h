/* SPDX-License-Identifier: MIT */

#pragma once

/* What the user prefers, for all windows. The "changed" signal follows a change of the units or the palette.
 */

#include <adwaita.h>

#include "tdm-palette.h"
#include "tdm-table-write.h"

#define TDM_TYPE_SETTINGS (tdm_settings_get_type ())
G_DECLARE_FINAL_TYPE (TdmSettings, tdm_settings, TDM, SETTINGS, GObject)

/* Whether the schema is there. Nothing else here works without it. */
bool tdm_settings_check_schema (GError **error);
/* The first call applies the colour scheme, so it comes after the application's startup. */
TdmSettings *tdm_settings_get_default (void);
GSettings *tdm_settings_get_store (TdmSettings *self);

/* Leaves the clock's rate as it is. */
void tdm_settings_get_units (TdmSettings *self, TdmUnits *units);
void tdm_settings_set_units (TdmSettings *self, const TdmUnits *units);

/* The light or the dark one, with the user's colours. It changes in place. */
const TdmPalette *tdm_settings_get_palette (TdmSettings *self);
/* @key is a heap's or a usage's. */
bool tdm_settings_has_color (TdmSettings *self, const char *key);
/* NULL brings the usual colour back. */
void tdm_settings_set_color (TdmSettings *self, const char *key, const GdkRGBA *color);

/* Gives @window the size of the one that was closed last, and stores its own when it closes. */
void tdm_settings_keep_size (TdmSettings *self, GtkWindow *window);

/* Of the trace's program; 0 is none. */
uint64_t tdm_settings_get_budget (TdmSettings *self, const TdmTrace *trace);
void tdm_settings_set_budget (TdmSettings *self, const TdmTrace *trace, uint64_t bytes);
TdmMode tdm_settings_get_mode (TdmSettings *self);

/* Applies the user's choice of columns to @columns, and returns those that the user turned on. */
TdmColumnSet tdm_settings_choose_columns (TdmSettings *self, const TdmTableKind *kind, TdmColumnSet *columns);
void tdm_settings_set_column (TdmSettings *self, const TdmTableKind *kind, uint32_t column, bool shown);

/* Whether call sites look past @function, whatever the stacks say. */
void tdm_settings_set_wrapper (TdmSettings *self, const char *function, bool is_wrapper);
