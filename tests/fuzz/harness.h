/* SPDX-License-Identifier: MIT */

#pragma once

/* What the fuzz targets share. Each defines LLVMFuzzerTestOneInput(), which libFuzzer or replay.c calls. */

#include "tdm-trace.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* libFuzzer's own mutation, and a target's replacement for it. */
size_t LLVMFuzzerMutate (uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t max_size, unsigned int seed);

/* Where to write a trace. The first call makes a private folder, which is also the user's data folder;
 * make it before any thread starts. */
const char *harness_get_path (void);

void harness_write_file (const char *path, const void *data, size_t size);

/* A number that follows from the input alone, so that a finding repeats. */
uint32_t harness_get_seed (const uint8_t *data, size_t size);

/* Adds a snapshot, renames or deletes another, and checks after each save that the file reads as it should.
 */
void harness_edit_snapshots (const TdmTrace *trace, const char *name, uint32_t seed);

/* Opens the trace, asks it everything and edits its snapshots. Returns it, or NULL if it is refused. */
TdmTrace *harness_use_trace (uint32_t seed);
