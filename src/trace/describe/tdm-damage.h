/* SPDX-License-Identifier: MIT */

#pragma once

/* Why part of a trace could not be read. */

#include "tdm-text.h"
#include "tdm-units.h"

typedef enum
{
  TDM_DAMAGE_NONE,
  TDM_DAMAGE_CUT_CHUNK,
  TDM_DAMAGE_BAD_CHUNK,
  TDM_DAMAGE_CUT_TOKEN,
  TDM_DAMAGE_UNKNOWN_TOKEN,
  TDM_DAMAGE_UNKNOWN_RESOURCE,
  TDM_DAMAGE_TIME_OVERFLOW,
  TDM_DAMAGE_ZEROS,
  TDM_DAMAGE_INTERRUPTED,
  TDM_DAMAGE_NO_TIMESTAMP,
  TDM_DAMAGE_JOURNAL,
  TDM_DAMAGE_NEWER_JOURNAL,
  TDM_DAMAGE_DISK_FULL,
  TDM_DAMAGE_FILE_TOO_LARGE,
  TDM_DAMAGE_RECORDER_NO_MEMORY,
  TDM_DAMAGE_WRITE_FAILED,
  TDM_DAMAGE_UNFINISHED,
  TDM_DAMAGE_STILL_RECORDING,
  TDM_DAMAGE_BAD_SEAL,
  TDM_DAMAGE_INCONSISTENT,
  TDM_N_DAMAGE_KINDS
} TdmDamageKind;

typedef struct
{
  TdmDamageKind kind;
  bool in_stream; /* else in the container, where no known event is lost */
  uint32_t stream;
  uint64_t from_ticks; /* the stream's events after this time are lost */
} TdmDamage;

extern const TdmWord tdm_damage_words[TDM_N_DAMAGE_KINDS];

/* A sentence that says what was lost, and from when. */
char *tdm_damage_describe (const TdmDamage *self, const TdmUnits *units);
