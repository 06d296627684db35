/* SPDX-License-Identifier: MIT */

#pragma once

/* Wraps streams of tokens in either container. */

#include "container/tdm-container.h"
#include "tdm-journal-writer.h"
#include "tdm-token-writer.h"

typedef struct
{
  TdmContainerKind kind;
  const TdmTokenWriter *streams;
  size_t n_streams;
  TdmAdapterRecord adapter;
  TdmRange segments[TDM_N_SEGMENTS];
  const GArray *snapshots; /* or NULL */
  /* RDF only: */
  const char *system_json;         /* or NULL */
  const char *overrides_json;      /* or NULL */
  const TdmJournalWriter *journal; /* or NULL */
  size_t chunk_bytes;              /* 0 for the usual size */
  bool compress;
} TdmContents;

bool tdm_contents_write (const TdmContents *self, const char *path, GError **error);
