/* SPDX-License-Identifier: MIT */

#pragma once

/* Everything that was ever at an address. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_ADDRESS_PANE (tdm_address_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmAddressPane, tdm_address_pane, TDM, ADDRESS_PANE, TdmPane)
