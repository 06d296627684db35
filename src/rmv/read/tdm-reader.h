/* SPDX-License-Identifier: MIT */

#pragma once

/* The stages of reading, in their order. Unless it says otherwise, each returns false only with the load's
 * error set. After a cancel one may return true with its work half done. */

#include "build/tdm-builder.h"
#include "read/tdm-merge.h"

/* The latest that a stream's clock may show. */
#define TDM_MAX_UNITS (UINT64_MAX / TDM_TICKS_PER_UNIT)

/* What is kept of the file, as the data of the trace's event source. */
typedef struct
{
  TdmContainer container;
  uint64_t start_ticks;
  TdmLane *bookmarks; /* the merge at every bookmark_step-th event, a lane for each stream */
  uint32_t bookmark_step;
  TDM_VECTOR_OF (uint32_t) texts; /* each TEXT record's number in the journal's strings */
} TdmRmvFile;

extern const TdmEventSourceKind tdm_rmv_event_source;

/* A name, a correlation or an implicit mark, waiting to be resolved. */
typedef struct
{
  size_t token; /* in the reader's copies */
  uint64_t ticks;
  uint32_t event;
  uint32_t resources_before;
} TdmNaming;

/* An allocation or a free. */
typedef struct
{
  const uint8_t *token;
  uint64_t ticks; /* absolute */
  uint32_t version;
} TdmPreviewed;

/* With more, a preview would delay the load. */
#define TDM_MAX_PREVIEWED 100000

typedef struct
{
  TdmBuilder builder;
  const TdmLoad *load;
  TdmRmvFile *file; /* the trace's */

  uint64_t n_tokens[TDM_N_TOKEN_TYPES];
  uint64_t n_shareable_images;
  uint64_t n_objects;
  uint64_t userdata_bytes;
  uint32_t n_events;

  uint32_t *driver_ids; /* of each resource; NULL if no naming and no journal can refer to them */
  TdmVector namings;    /* TdmNaming */
  TdmVector naming_tokens;
  TDM_VECTOR_OF (TdmPreviewed) previewed; /* the first ones, if the load wants a preview */
  bool has_marks;
  bool has_correlations;
  bool journal_is_unsound;
  bool knows_targets; /* whether only these images, by their driver's ids, count as colour targets */
  TdmIdMap targets;
  /* For each failed allocation that the journal has, in order: whether the driver had no room for it. */
  TDM_VECTOR_OF (bool) ran_out;
  size_t n_failures;      /* so far in the replay */
  uint64_t spelled_bytes; /* of the journal's texts, each as often as it is referred to */
} TdmReader;

/* Cuts each stream at its damage, counts the tokens, and finds the trace's start and end. */
bool tdm_reader_scan (TdmReader *self);

/* Gives the load a trace of only the allocations, if it wants one and the whole takes long. */
void tdm_reader_preview (TdmReader *self);
void tdm_reader_apply_allocate (TdmBuilder *builder, const uint8_t *token, uint32_t version);
TdmDescription tdm_token_decode_description (const uint8_t *token, bool narrow);

/* Reads a recording's journal, and finds in it what the replay needs. */
bool tdm_reader_prepare_journal (TdmReader *self);
/* Gives the builder the events in order. */
bool tdm_reader_replay (TdmReader *self);

/* Gives resources their names, and hides the implicit ones. Sets no error; false means out of memory. */
bool tdm_reader_resolve_names (void *reader);

/* Ties the journal to the events. */
bool tdm_reader_link_journal (TdmReader *self);

/* The first part of tdm_reader_prepare_journal(). Sets no error; false means out of memory. */
bool tdm_reader_read_journal (TdmReader *self, bool *is_sound);
