/* SPDX-License-Identifier: MIT */

#pragma once

/* Everything that was ever at an address. */

#include "widgets/tdm-pane.h"
#include "widgets/tdm-table-view.h"

#define TDM_TYPE_ADDRESS_PANE (tdm_address_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmAddressPane, tdm_address_pane, TDM, ADDRESS_PANE, TdmPane)

/* Opens the occupant in that row of a table of an address. */
void tdm_open_address_row (TdmTableView *view, uint32_t row);
