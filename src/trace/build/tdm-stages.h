/* SPDX-License-Identifier: MIT */

#pragma once

/* The stages of tdm_builder_finish(). After a cancel one may return true with its work half done. */

#include "build/tdm-builder.h"

/* Lists the members of each allocation. Sets no error; false means out of memory. */
bool tdm_builder_group_bindings (TdmBuilder *self);

/* Finds the bindings that overlap, and what each usage counts among them. */
bool tdm_builder_resolve_aliasing (TdmBuilder *self);

/* Turns the lifetimes into the ledger. */
bool tdm_builder_fill_ledger (TdmBuilder *self);
