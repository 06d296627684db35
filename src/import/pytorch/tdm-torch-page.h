/* SPDX-License-Identifier: MIT */

#pragma once

/* The web page that PyTorch's memory_viz writes, which carries a snapshot in Base64. */

#include "build/tdm-load.h"
#include "tdm-source.h"

bool tdm_torch_page_recognizes (const char *start);

/* Replaces the bytes of @source by those of the snapshot. */
bool tdm_torch_page_unwrap (TdmSource *source, const TdmLoad *load);
