/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-trace.h"

/* Call sites: the line of each stack that a programmer would go to. docs/call-stacks.md says how wrappers are
 * found. */

/* Patterns with * and ?, for a function, a file or one of its folders. Either list may be NULL. */
typedef struct
{
  const char *const *skip; /* wrappers beyond those that are found */
  const char *const *keep; /* never wrappers; this wins */
  /* Optional: another run of the program. Sites whose lines have only moved take the keys that they have
   * there. */
  const TdmTrace *like;
} TdmSiteRules;

/* For the builder. Returns false when out of memory. */
bool tdm_trace_find_sites (TdmTrace *trace, TdmSiteRules rules, GCancellable *cancellable);

/* The same trace with the call sites that @rules give. It shares all but those, and the names that come from
 * them. */
TdmTrace *tdm_trace_with_sites (const TdmTrace *trace, TdmSiteRules rules);

/* The function that a stack's call site is in, or with @inner the wrapper that it calls. NULL if there is
 * none. */
const char *tdm_stack_get_site_function (const TdmStacks *stacks, uint32_t stack, bool inner);
