/* SPDX-License-Identifier: MIT */

#pragma once

/* The traces that were opened last and are still there. It hides while there are none.
 * The "activated" signal carries a GFile. */

#include <adwaita.h>

#define TDM_TYPE_RECENT_LIST (tdm_recent_list_get_type ())
G_DECLARE_FINAL_TYPE (TdmRecentList, tdm_recent_list, TDM, RECENT_LIST, AdwBin)

/* Adds @file to the desktop's recent files, unless the user has turned those off. */
void tdm_recent_list_add (GFile *file);
