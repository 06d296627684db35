/* SPDX-License-Identifier: MIT */

#pragma once

/* The stages of tdm_builder_finish(). After a cancel one may return true with its work half done. */

#include "build/tdm-builder.h"

/* Finds the bindings that overlap, and what each usage counts among them. */
bool tdm_builder_resolve_aliasing (TdmBuilder *self);

/* Turns the lifetimes into the ledger. */
bool tdm_builder_fill_ledger (TdmBuilder *self);
