/* SPDX-License-Identifier: MIT */

#pragma once

/* A drop-down list of words, of which it offers those whose needs the trace meets. A choice is a word's place
 * in its array. The user's changes emit "changed". */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_CHOICE (tdm_choice_get_type ())
G_DECLARE_FINAL_TYPE (TdmChoice, tdm_choice, TDM, CHOICE, TdmPane)

/* @words must outlive it. */
void tdm_choice_set_words (TdmChoice *self, const TdmWord *words, size_t n_words);
uint32_t tdm_choice_get (TdmChoice *self);
void tdm_choice_set (TdmChoice *self, uint32_t choice);
