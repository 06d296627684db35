/* SPDX-License-Identifier: MIT */

#pragma once

/* A time as a user writes it. See docs/command-line.md. */

#include "tdm-trace.h"

/* @snapshots is the trace's list, by time. */
bool tdm_moment_parse (const TdmTrace *trace, const GArray *snapshots, const char *text, uint64_t *ticks,
                       GError **error);

/* Whether @text is a snapshot's name, and yet would be read as a number or a time. */
bool tdm_moment_is_ambiguous (const GArray *snapshots, const char *text);
