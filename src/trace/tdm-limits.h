/* SPDX-License-Identifier: MIT */

#pragma once

/* What a trace may ask of us. docs/limits.md lists these for users. */

#include "tdm-source.h"

#define TDM_MAX_EVENTS 1000000000u
#define TDM_DESCRIPTION_BITS 22
#define TDM_MAX_DESCRIPTIONS (1u << TDM_DESCRIPTION_BITS)
#define TDM_MAX_STREAMS 1024u
#define TDM_MAX_CHUNKS (1u << 22)
#define TDM_MAX_INFO_BYTES (8u << 20)

#define TDM_MAX_JSON_VALUES 200000

/* Of a PyTorch snapshot. Values are those that are remembered, or wait for their list at one time. */
#define TDM_MAX_PICKLE_DEPTH 64
#define TDM_MAX_PICKLE_VALUES 250000000u
#define TDM_MAX_DEVICES 64u
/* Of an allocator's dump. */
#define TDM_MAX_DUMP_BYTES (UINT64_C (128) << 20)
#define TDM_MAX_DUMP_VALUES 4000000
/* Longer texts are cut. */
#define TDM_MAX_NAME_BYTES (32u << 10)
#define TDM_MAX_SNAPSHOT_NAME_BYTES 1024
#define TDM_MAX_SYSTEM_TEXT_BYTES 4096
/* All allocation, bind and page run sizes together. Below this, no sum or difference of sizes overflows. */
#define TDM_MAX_TOTAL_BYTES (UINT64_C (1) << 61)
/* Of a recording's journal: distinct return addresses, their places in the source, and call stacks. */
#define TDM_MAX_STACK_FRAMES (1u << 18)
#define TDM_MAX_LOCATIONS (1u << 19)
#define TDM_MAX_STACKS (1u << 20)
/* Of a crash dump: all its event chunks, how deeply markers nest, and how many places in progress are listed.
 */
#define TDM_MAX_CRASH_BYTES (256u << 20)
#define TDM_MAX_MARKER_DEPTH 64
#define TDM_MAX_MARKER_NAME_BYTES 1024
#define TDM_MAX_MARKER_PATHS 256

/* What RMV can show. */
#define TDM_MAX_SAVED_SNAPSHOTS 1024u
#define TDM_MAX_READ_SNAPSHOTS 65535u

/* The limits below go by a file's weight, which is its size on the disk. A program that repeats itself packs
 * without bound, so each chunk of one of our own recordings adds a share of what it unpacks to. */
#define TDM_CREDITED_CHUNK_BYTES (UINT64_C (4) << 20)
#define TDM_CREDIT_DIVISOR 16

/* How many tokens it may hold. A token can be as short as a byte, and its records take far more. Real
 * captures have less than one for each byte of the file, even when compressed. */
static inline uint64_t
tdm_token_limit (uint64_t size)
{
  return 1000000 + (size < TDM_MAX_UNPACKED_BYTES ? size : TDM_MAX_UNPACKED_BYTES) * 16;
}

/* How much its journal may unpack to, whose records take more memory than tokens do. */
static inline uint64_t
tdm_journal_limit (uint64_t size)
{
  return tdm_unpack_limit (size) / 4;
}

/* How much text its journal may stand for, where a record refers to a text with a byte or two. */
static inline uint64_t
tdm_spelled_limit (uint64_t size)
{
  return tdm_journal_limit (size) * 32;
}
