/* SPDX-License-Identifier: MIT */

#pragma once

/* One typed value of a report, and how it reads in the window, the terminal, JSON and CSV. */

#include "tdm-json.h"
#include "tdm-quantity.h"
#include "tdm-text.h"

typedef enum
{
  TDM_CELL_NULL,
  TDM_CELL_TEXT,
  TDM_CELL_WORD, /* one of a fixed set: its key for programs, its label for people */
  TDM_CELL_FLAG,
  TDM_CELL_ID, /* a number without digit grouping */
  TDM_CELL_COUNT,
  TDM_CELL_COUNT_CHANGE,
  TDM_CELL_BYTES,
  TDM_CELL_BYTES_CHANGE,
  TDM_CELL_TICKS,    /* a moment */
  TDM_CELL_DURATION, /* in ticks too */
  TDM_CELL_ADDRESS,
  TDM_CELL_OFFSET, /* hexadecimal for people, and a number for programs */
  TDM_CELL_PERCENT,
} TdmCellKind;

typedef struct
{
  TdmCellKind kind;
  union
  {
    uint64_t number;
    int64_t change;
    const char *text;    /* borrowed */
    const TdmWord *word; /* static; the words of a set lie in one array, in their order */
  };
} TdmCell;

#define TDM_NULL_CELL ((TdmCell){ .kind = TDM_CELL_NULL })

static inline TdmCell
tdm_cell_number (TdmCellKind kind, uint64_t number)
{
  return (TdmCell){ .kind = kind, .number = number };
}

static inline TdmCell
tdm_cell_text (const char *text)
{
  return text == NULL ? TDM_NULL_CELL : (TdmCell){ .kind = TDM_CELL_TEXT, .text = text };
}

static inline TdmCell
tdm_cell_word (const TdmWord *word)
{
  return (TdmCell){ .kind = TDM_CELL_WORD, .word = word };
}

/* Null for 0, which stands for unknown. */
static inline TdmCell
tdm_cell_if_known (TdmCellKind kind, uint64_t number)
{
  return number != 0 ? tdm_cell_number (kind, number) : TDM_NULL_CELL;
}

#define tdm_cell_flag(flag) tdm_cell_number (TDM_CELL_FLAG, (flag) != 0)
#define tdm_cell_id(id) tdm_cell_number (TDM_CELL_ID, (id))
#define tdm_cell_count(count) tdm_cell_number (TDM_CELL_COUNT, (count))
#define tdm_cell_count_change(change) tdm_cell_number (TDM_CELL_COUNT_CHANGE, (change))
#define tdm_cell_bytes(bytes) tdm_cell_number (TDM_CELL_BYTES, (bytes))
#define tdm_cell_bytes_change(change) tdm_cell_number (TDM_CELL_BYTES_CHANGE, (change))
#define tdm_cell_ticks(ticks) tdm_cell_number (TDM_CELL_TICKS, (ticks))
#define tdm_cell_duration(ticks) tdm_cell_number (TDM_CELL_DURATION, (ticks))
#define tdm_cell_address(address) tdm_cell_number (TDM_CELL_ADDRESS, (address))

/* Whether cells of this kind sit right-aligned. */
bool tdm_cell_kind_is_figure (TdmCellKind kind);

/* The @words of the bits that are set, in place of @text's content. Only people get them translated. */
TdmCell tdm_cell_of_flags (uint64_t flags, const TdmWord *words, size_t n_words, bool for_people,
                           GString *text);
/* For people: translated, in their units, without control characters. */
void tdm_cell_append (TdmCell cell, const TdmUnits *units, GString *out);
char *tdm_cell_to_string (TdmCell cell, const TdmUnits *units);
void tdm_cell_write_json (TdmCell cell, TdmJson *json, const char *key);
void tdm_cell_append_csv (TdmCell cell, GString *out);
