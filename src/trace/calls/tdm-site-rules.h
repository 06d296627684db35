/* SPDX-License-Identifier: MIT */

#pragma once

/* What the files that find call sites share. Those that return false are out of memory. */

#include "calls/tdm-sites.h"

/* tdm-sites.c: @patterns and @file may be NULL. */
bool tdm_site_is_listed (const char *const *patterns, const char *function, const char *file);

/* tdm-script-sites.c: for a trace whose reader has said which frames are the program's own. It also names the
 * resources that have no name of their own. */
bool tdm_trace_find_script_sites (TdmTrace *trace, TdmSiteRules rules);

/* tdm-moved-lines.c */
void tdm_stacks_follow_moved_lines (TdmStacks *self, const TdmStacks *other);
