/* SPDX-License-Identifier: MIT */

#pragma once

/* A checkbox for each of some words, under one for all of them. The user's changes emit "changed". */

#include "tdm-text.h"

#include <adwaita.h>

#define TDM_TYPE_CHECK_LIST (tdm_check_list_get_type ())
G_DECLARE_FINAL_TYPE (TdmCheckList, tdm_check_list, TDM, CHECK_LIST, GtkBox)

/* The word's checkbox stands for that @bit of the hidden set. A bit that has one already keeps it. */
void tdm_check_list_offer (TdmCheckList *self, const TdmWord *word, unsigned bit, const TdmProfile *profile);
/* The bits whose boxes are not checked. */
uint32_t tdm_check_list_get_hidden (TdmCheckList *self);
void tdm_check_list_set_hidden (TdmCheckList *self, uint32_t hidden);
