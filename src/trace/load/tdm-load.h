/* SPDX-License-Identifier: MIT */

#pragma once

/* The stages of a load, in their order. Unless it says otherwise, each returns false only with the load's
 * error set. After a cancel one may return true with its work half done. */

#include "tdm-error.h"
#include "tdm-trace.h"

/* A name, a correlation or an implicit mark, waiting to be resolved. */
typedef struct
{
  const uint8_t *token;
  uint64_t ticks;
  uint32_t event;
  uint32_t resources_before;
} TdmLabelEvent;

/* A change in the bytes that one usage counts in one allocation, where bindings overlap. */
typedef struct
{
  TdmInstant instant;
  uint32_t allocation;
  int64_t bytes : 56;
  TdmUsage usage : 8;
} TdmAliasChange;

typedef struct
{
  TdmTrace *trace;
  GCancellable *cancellable;
  TdmProgressFunc progress;
  void *progress_data;
  GError **error;

  uint64_t n_tokens[TDM_N_TOKEN_TYPES];
  uint64_t n_shareable_images;
  TdmVector labels; /* TdmLabelEvent */
  bool has_marks;
  bool has_correlations;
  uint64_t spelled_bytes;   /* of the journal's texts, each as often as it is referred to */
  uint32_t *members;        /* the bindings that hold bytes, by allocation and then by time */
  uint32_t *member_starts;  /* of each allocation's in @members */
  TdmVector *alias_changes; /* TdmAliasChange; a vector for each thread */
  size_t n_alias_vectors;
} TdmLoad;

/* Reports progress, and returns false if the load was cancelled. */
bool tdm_load_continue (const TdmLoad *self, double fraction);

/* Whether a loop should give up, for any thread. It looks only at every so many values of @turn. The next
 * tdm_load_continue() reports the cancel. */
static inline bool
tdm_load_is_cancelled (const TdmLoad *self, size_t turn)
{
  return turn % 4096 == 0 && g_cancellable_is_cancelled (self->cancellable);
}

/* Cuts each stream at its damage, counts the tokens, and finds the trace's start and end. */
bool tdm_load_scan (TdmLoad *self);
/* Applies the events in order, which gives the lifetimes. */
bool tdm_load_replay (TdmLoad *self);
/* Gives resources their names, and hides the implicit ones. Sets no error; false means out of memory. */
bool tdm_load_resolve_labels (TdmLoad *self);
/* Reads a recording's journal, and ties it to the events. */
bool tdm_load_journal (TdmLoad *self);
/* The first part of that. Sets no error; false means out of memory. */
bool tdm_load_read_journal (TdmLoad *self, bool *is_sound);
/* Lists the members of each allocation. Sets no error; false means out of memory. */
bool tdm_load_group_bindings (TdmLoad *self);
/* Finds the bindings that overlap, and what each usage counts among them. */
bool tdm_load_resolve_aliasing (TdmLoad *self);
/* Turns the lifetimes into the ledger. */
bool tdm_load_post (TdmLoad *self);
