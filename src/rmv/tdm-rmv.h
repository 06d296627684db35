/* SPDX-License-Identifier: MIT */

#pragma once

/* Traces and crash dumps in AMD's format, which Tidemark's own recordings have too. See docs/file-format.md.
 */

#include "build/tdm-load.h"
#include "tdm-source.h"
#include "tdm-trace.h"

bool tdm_rmv_recognizes (const char *start);

/* Takes @source. */
TdmTrace *tdm_rmv_read (TdmSource *source, const TdmLoad *load);

/* Only reads and tokenizes the file: the floor under a load's time. Returns the number of events, or -1. */
int64_t tdm_rmv_count_events (const char *path, GError **error);

/* Whether the file at @path is known to have a damaged chunk or seal. It costs a fraction of a load. */
bool tdm_rmv_has_bad_chunks (const char *path);

/* The rest is for a trace that tdm_rmv_read() made. */

/* Whether it was read from a plain file, which could be written to. */
bool tdm_rmv_is_in_place (const TdmTrace *trace);

/* What tells its events from another trace's. Stored snapshots are filed under it, so it must never change.
 */
char *tdm_rmv_digest_events (const TdmTrace *trace);

/* Fails with TDM_ERROR_CHANGED if @source is no longer the file that the trace was read from. */
bool tdm_rmv_check_same (const TdmTrace *trace, const TdmSource *source, GError **error);

bool tdm_rmv_read_snapshots (const TdmTrace *trace, const TdmSource *source, GArray *snapshots,
                             GError **error);
bool tdm_rmv_write_snapshots (const TdmTrace *trace, TdmSource *source, const GArray *snapshots,
                              GError **error);
