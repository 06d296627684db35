/* SPDX-License-Identifier: MIT */

#pragma once

/* Sizes, counts and times as people read them. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "tdm-profile.h"

#define TDM_NANOSECONDS_PER_SECOND UINT64_C (1000000000)

__extension__ typedef unsigned __int128 TdmWide;

typedef enum
{
  TDM_TIME_TICKS,
  TDM_TIME_MILLISECONDS,
  TDM_TIME_SECONDS,
  TDM_TIME_CLOCK,
  TDM_N_TIME_UNITS
} TdmTimeUnit;

typedef struct
{
  TdmTimeUnit time;
  bool decimal_sizes;
  uint32_t ticks_per_second; /* with 0, times are always ticks */
  TdmProfile profile;        /* of the trace that is shown */
} TdmUnits;

/* A short text that needs no freeing. It lives to the end of the expression that returned it. */
typedef struct
{
  char text[64];
} TdmShortText;

TdmShortText tdm_format_count (uint64_t count);
TdmShortText tdm_format_count_change (int64_t change);
TdmShortText tdm_format_size (const TdmUnits *units, uint64_t bytes);
/* Like tdm_format_size(), without trailing zeros: for the round values of an axis. */
TdmShortText tdm_format_round_size (const TdmUnits *units, uint64_t bytes);
TdmShortText tdm_format_size_change (const TdmUnits *units, int64_t change);
TdmShortText tdm_format_exact_size (uint64_t bytes);
TdmShortText tdm_format_address (uint64_t address);
/* To the microsecond. */
TdmShortText tdm_format_time (const TdmUnits *units, uint64_t ticks);
/* To three digits, in the unit that suits it, as in 33.0 ms. Ticks and milliseconds stay if they are chosen.
 */
TdmShortText tdm_format_duration (const TdmUnits *units, uint64_t ticks);
/* With @decimals (0 to 9) digits of a second. The clock's rate must be known. */
TdmShortText tdm_format_nanoseconds (TdmTimeUnit unit, TdmWide nanoseconds, unsigned decimals);

/* The names of the time units on the command line and in actions: ticks, ms, s, clock. */
const char *tdm_time_unit_key (TdmTimeUnit unit);
bool tdm_time_unit_parse (const char *key, TdmTimeUnit *unit);

/* Untranslated: the binary ones, then the decimal ones, from bytes up. */
#define TDM_N_SIZE_UNITS 7
extern const char *const tdm_size_unit_symbols[2][TDM_N_SIZE_UNITS];

static inline uint64_t
tdm_magnitude (int64_t value)
{
  return value < 0 ? -(uint64_t) value : (uint64_t) value;
}
