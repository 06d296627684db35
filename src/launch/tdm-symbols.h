/* SPDX-License-Identifier: MIT */

#pragma once

/* Looks up the functions, files and lines of a recording's stacks, and stores them in the recording, so that
 * it reads on a machine without the program. */

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

#include "build/tdm-load.h"
#include "tdm-trace.h"

/* Counts of distinct return addresses, after the lookup. */
typedef struct
{
  uint32_t n_frames;
  uint32_t n_named;
  uint32_t n_with_line;
} TdmSymbolCounts;

/* Call first in main(). Distributions name a symbol server in everyone's environment, where elfutils would
 * ask it unbidden, so this takes the variable away. */
void tdm_symbol_servers_hide (void);
#define TDM_ENV_SYMBOL_SERVERS "DEBUGINFOD_URLS"
/* What the variable was, or NULL. */
const char *tdm_symbol_servers_get (void);
/* Lets lookups ask them. Call it only while there is one thread. */
bool tdm_symbol_servers_allow (GError **error);

/* Adds what is still unknown. A module is taken from its recorded path, or else by its name from one of
 * @folders (which may be NULL), and only if its build id is the recorded one. The error gives the cause
 * alone. */
bool tdm_resolve_symbols (const char *path, const char *const *folders, TdmSymbolCounts *counts,
                          GCancellable *cancellable, GError **error);

/* The symbols of a recording that still grows, kept beside it. One thread at a time may use it. */
typedef struct _TdmLiveSymbols TdmLiveSymbols;

TdmLiveSymbols *tdm_live_symbols_new (void);
TdmLiveSymbols *tdm_live_symbols_ref (TdmLiveSymbols *self);
void tdm_live_symbols_unref (TdmLiveSymbols *self);
/* Loads the recording with those that are known, and looks up its new return addresses for the next time.
 * Sets *@has_news if it found any. */
TdmTrace *tdm_live_symbols_load (TdmLiveSymbols *self, TdmLoad load, bool *has_news);
