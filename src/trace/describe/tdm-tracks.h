/* SPDX-License-Identifier: MIT */

#pragma once

/* Named stretches of time, which the timeline shows under its graph: a script's labels, or the work of a
 * GPU's queue. All zeros is none. */

#include "tdm-strings.h"

#define TDM_MAX_SLICE_ROWS 64

typedef struct
{
  uint64_t from;
  uint64_t to;
  uint32_t name;
  uint32_t timing; /* for work on the GPU: its place in the journal's, plus one */
} TdmSlice;

/* The slices of one track that are nested equally deep, by their start. */
typedef struct
{
  uint32_t title;
  uint32_t depth;
  TDM_VECTOR_OF (TdmSlice) slices;
} TdmSliceRow;

typedef struct
{
  TdmStrings strings;
  TDM_VECTOR_OF (TdmSliceRow) rows; /* by track, then by depth */
} TdmTracks;

/* Tracks with one title are one. Returns false when out of memory; slices past the last row are left out. */
bool tdm_tracks_add (TdmTracks *self, const char *title, uint32_t depth, TdmSlice slice, const char *name);
void tdm_tracks_seal (TdmTracks *self);
void tdm_tracks_clear (TdmTracks *self);
/* The place of the last slice that starts at or before @ticks, or 0. */
size_t tdm_slice_row_find (const TdmSliceRow *self, uint64_t ticks);
