/* SPDX-License-Identifier: MIT */

#pragma once

/* A button whose popover has a checkbox for each of some words, and one for all of them. The user's
 * changes emit "changed". */

#include <adwaita.h>
#include <stdint.h>

#include "tdm-text.h"

#define TDM_TYPE_CHECK_MENU (tdm_check_menu_get_type ())
G_DECLARE_FINAL_TYPE (TdmCheckMenu, tdm_check_menu, TDM, CHECK_MENU, AdwBin)

/* Removes the words. @title is translated. */
void tdm_check_menu_reset (TdmCheckMenu *self, const char *title);
/* The word's checkbox stands for that @bit of the hidden set. */
void tdm_check_menu_add (TdmCheckMenu *self, const TdmWord *word, unsigned bit);
/* Adds each of the @words that has a key, as the bit of its place. */
void tdm_check_menu_add_all (TdmCheckMenu *self, const TdmWord *words, size_t n_words);
/* The bits whose boxes are not checked. */
uint32_t tdm_check_menu_get_hidden (TdmCheckMenu *self);
void tdm_check_menu_set_hidden (TdmCheckMenu *self, uint32_t hidden);
