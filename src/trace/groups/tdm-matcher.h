/* SPDX-License-Identifier: MIT */

#pragma once

#include "groups/tdm-grouping.h"

/* Finds resources by a text in their name, family, usage, format or flags, or in any function or file of
 * their stack. It remembers what it has looked at, so one serves one search on one thread. */
typedef struct _TdmMatcher TdmMatcher;

/* @trace must outlive it. */
TdmMatcher *tdm_matcher_new (const TdmTrace *trace, const char *text);
void tdm_matcher_free (TdmMatcher *self);

bool tdm_matcher_has_member (TdmMatcher *self, TdmMember member);
/* @stack may be TDM_NONE. */
bool tdm_matcher_has_stack (TdmMatcher *self, uint32_t stack);
/* For a table's matches(): the matcher that @scratch keeps, which is made anew for another trace. */
TdmMatcher *tdm_scratch_get_matcher (TdmScratch *scratch, const TdmTrace *trace, const char *folded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmMatcher, tdm_matcher_free)
