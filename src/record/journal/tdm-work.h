/* SPDX-License-Identifier: MIT */

#pragma once

/* What is recorded in one command buffer, as the fields of its WORK record. Like the command buffer
 * itself, it is used by one thread at a time and needs no lock. All zeros is an empty one. */

#include "tdm-journal-writer.h"

typedef struct
{
  uint32_t node;
  bool has_ended; /* but something that began inside it has not */
} TdmOpenGroup;

/* A moment on the GPU. From TDM_FIRST_QUERY on they are a command buffer's own queries. */
enum
{
  TDM_UNTIMED,
  TDM_AT_START, /* of the command buffer */
  TDM_AT_END,
  TDM_FIRST_QUERY,
};

typedef struct
{
  uint32_t from;
  uint32_t to;
} TdmWorkSpan;

/* What decides where a command buffer may have a timestamp. */
typedef struct
{
  struct TdmStamps *stamps; /* NULL until the first */
  uint32_t family;
  bool is_timed; /* these three last as long as the command buffer */
  bool is_primary;
  bool is_stamped; /* inside, and not only from outside */
  bool has_acted;
  bool resumes; /* a render pass, before it does anything else */
  bool is_suspended;
  bool will_suspend;
  bool takes_only_secondaries; /* in this subpass */
  uint32_t n_views;            /* 0 outside a render pass */
} TdmWorkTiming;

/* Where a label ends that an earlier command buffer began. */
typedef struct
{
  uint32_t n_nodes;
  uint64_t counts[2];
  uint32_t moment;
} TdmOuterLabelEnd;

/* The labels that a queue's command buffers have left open, the outermost first. */
typedef struct
{
  uint32_t names[TDM_MAX_WORK_DEPTH];
  uint32_t length;
} TdmOpenLabels;

typedef struct
{
  TdmBuffer fields;
  uint64_t counts[2]; /* the draws and dispatches outside every group */
  TdmOpenGroup open[TDM_MAX_WORK_DEPTH - 1];
  uint32_t n_open;
  uint32_t n_unmatched[TDM_N_WORK_KINDS]; /* groups that began, and have no place among the open ones */
  uint32_t record;                        /* the WORK record that holds all this, or 0 */
  TdmOuterLabelEnd outer_ends[TDM_MAX_WORK_DEPTH];
  uint32_t n_outer_ends;
  bool ends_frame;
  TdmWorkTiming timing;
  TdmBuffer spans; /* a TdmWorkSpan for each node, if it is timed */
  uint32_t now;    /* at which groups begin and end */
} TdmWorkList;

void tdm_work_list_reset (TdmWorkList *self);
/* @name is a text of the journal, or 0. */
void tdm_work_list_begin (TdmWorkList *self, TdmWorkKind kind, uint32_t name);
void tdm_work_list_end (TdmWorkList *self, TdmWorkKind kind);
/* @field is TDM_NODE_DRAWS or TDM_NODE_DISPATCHES. */
void tdm_work_list_count (TdmWorkList *self, unsigned field, uint64_t count);
/* To the render pass that has just begun. An image counts once in it. */
void tdm_work_list_attach (TdmWorkList *self, uint32_t image, uint32_t name, uint64_t bytes);
/* Adds a secondary command buffer with all that is in it. */
void tdm_work_list_execute (TdmWorkList *self, const TdmWorkList *secondary, uint32_t object, uint32_t name,
                            TdmWorkSpan span);
/* With the recorder's lock held. The work lies inside the @labels until it ends them, and updates those.
 * Returns the list as it was defined, which lasts until the next call. */
const TdmWorkList *tdm_work_list_define (TdmWorkList *self, TdmOpenLabels *labels, TdmJournalWriter *journal);
