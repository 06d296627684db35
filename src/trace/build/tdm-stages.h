/* SPDX-License-Identifier: MIT */

#pragma once

/* The stages of tdm_builder_finish(). After a cancel one may return true with its work half done. */

#include "build/tdm-builder.h"

/* Whether a binding's bytes count at any time. */
static inline bool
tdm_binding_holds_bytes (const TdmTrace *trace, const TdmBinding *binding)
{
  TdmSpan span = tdm_trace_get_held_span (trace, binding);

  return span.from < span.to && binding->size > 0 && !binding->hidden && binding->usage != TDM_USAGE_HEAP;
}

/* Finds the bindings that overlap, and what each usage counts among them. */
bool tdm_builder_resolve_aliasing (TdmBuilder *self);

/* Turns the lifetimes into the ledger. */
bool tdm_builder_fill_ledger (TdmBuilder *self);
