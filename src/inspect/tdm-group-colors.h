/* SPDX-License-Identifier: MIT */

#pragma once

/* One colour for each group, by its title, in every view of a window. There are more groups than colours, so
 * only those that are introduced together are sure to differ. A role has the same colour in every window. */

#include "tdm-palette.h"

typedef struct _TdmGroupColors TdmGroupColors;

TdmGroupColors *tdm_group_colors_new (void);
void tdm_group_colors_free (TdmGroupColors *self);
/* Makes at most TDM_STACKED_GROUPS @titles differ. Each keeps its colour unless an earlier one has it. */
void tdm_group_colors_introduce (TdmGroupColors *self, const char *const *titles, size_t n_titles);
/* For tdm_palette_get_category(). */
size_t tdm_group_colors_get (const TdmGroupColors *self, const char *title);
