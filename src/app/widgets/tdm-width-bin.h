/* SPDX-License-Identifier: MIT */

#pragma once

/* Lets its child change its layout with the room that it gets. It asks for the same width whatever is in it,
 * and emits "narrowed" with a boolean whenever the child should become narrow or wide. */

#include <stdbool.h>

#include <adwaita.h>

#define TDM_TYPE_WIDTH_BIN (tdm_width_bin_get_type ())
G_DECLARE_FINAL_TYPE (TdmWidthBin, tdm_width_bin, TDM, WIDTH_BIN, AdwBin)
