/* SPDX-License-Identifier: MIT */

#pragma once

/* What a reader offers. tdm-open.c lists them. */

#include "build/tdm-load.h"
#include "tdm-source.h"
#include "tdm-trace.h"

#define TDM_MAX_SUFFIXES 3

typedef struct
{
  const char *title; /* untranslated, and in the plural */
  /* The usual ends of their names, without the dot, ending in NULL. Only the content decides what a file is.
   */
  const char *suffixes[TDM_MAX_SUFFIXES + 1];
  TdmRecognizeFunc recognizes;
  /* Takes @source. */
  TdmTrace *(*read) (TdmSource *source, const TdmLoad *load);
} TdmFormat;
