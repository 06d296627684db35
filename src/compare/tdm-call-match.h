/* SPDX-License-Identifier: MIT */

#pragma once

/* Finds which calls of two logs belong together. tdm-alignment.h then says how they differ. */

#include "tdm-trace.h"

/* What an object counts as in a call's key. */
typedef enum
{
  TDM_ORIGIN_WHOLE, /* tells like objects apart, but a changed one changes the key of each call that uses it
                     */
  TDM_ORIGIN_NAME,
} TdmOrigin;

/* For each of the base's calls, its partner among the diff's, or TDM_NONE. */
uint32_t *tdm_match_calls (const TdmJournal *base, const TdmJournal *diff, TdmOrigin origin,
                           GCancellable *cancellable);
/* That many of TDM_NONE. */
uint32_t *tdm_partners_new (size_t length);

static inline bool
tdm_argument_is_text (TdmArgumentKind kind)
{
  return kind == TDM_ARGUMENT_WORDS || kind == TDM_ARGUMENT_TEXT;
}
