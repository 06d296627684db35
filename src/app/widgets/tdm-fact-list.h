/* SPDX-License-Identifier: MIT */

#pragma once

/* Shows TdmFacts, a boxed list for each section. */

#include "tdm-facts.h"
#include "widgets/tdm-pane.h"

#define TDM_TYPE_FACT_LIST (tdm_fact_list_get_type ())
G_DECLARE_FINAL_TYPE (TdmFactList, tdm_fact_list, TDM, FACT_LIST, TdmPane)

/* Rows that stay keep their widgets, so this is cheap enough to follow a cursor. */
void tdm_fact_list_set (TdmFactList *self, const TdmFacts *facts, const TdmUnits *units);
