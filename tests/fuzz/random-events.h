/* SPDX-License-Identifier: MIT */

#pragma once

/* Well-formed events that make little sense together: overlaps, reused ids, binds outside, late names. */

#include "writer/tdm-container-writer.h"

#define RANDOM_START_TICKS UINT64_C (32000)
#define RANDOM_RATE 10000000

/* Appends an event or two, about one of @spread ids and one of @spread places in the address space. */
void write_random_event (TdmTokenWriter *stream, GRand *random, uint32_t spread);

/* random-records.c: appends a record that refers only to those that @journal has counted. */
void write_random_record (TdmJournalWriter *journal, GRand *random);

/* Segments that the random page updates land in, and no streams yet. */
TdmContents random_contents_new (TdmContainerKind kind);

/* Writes three streams with that many events in all, two snapshots, and a journal unless @contents has one.
 * Equal arguments give equal files. */
void write_random_trace (const char *path, TdmContents contents, uint32_t n_events);
