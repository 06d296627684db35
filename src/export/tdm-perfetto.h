/* SPDX-License-Identifier: MIT */

#pragma once

/* A trace as Trace Event JSON, which Perfetto opens. */

#include <stdio.h>

#include "tdm-trace.h"

/* The series as counters, frames and submits as slices, and @snapshots as instants; of a recording also its
 * work groups, queue labels, process memory, calls, messages and failed allocations. It writes as it goes,
 * and stops soon after ferror (@out). Returns how many rows of work it left out, as too many. */
uint64_t tdm_perfetto_write (const TdmTrace *trace, const GArray *snapshots, FILE *out);

/* A sentence about those rows. */
char *tdm_describe_omitted_work (uint64_t n_rows);
