/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-finding.h"
#include "tdm-run.h"

#include <glib/gi18n.h>

/* The rules, and what they share. Each adds its own kind of finding. */

#define TDM_MIB (UINT64_C (1) << 20)

typedef struct
{
  const TdmTrace *trace;
  TdmRun run;
  uint64_t from;
  uint64_t to;
  const TdmUnits *units;
  GCancellable *cancellable;
  GPtrArray *findings;
  bool allocations_leak;
} TdmInquiry;

void tdm_find_crash (TdmInquiry *self);
void tdm_find_refusals (TdmInquiry *self);
void tdm_find_leaks (TdmInquiry *self);
void tdm_find_damage (TdmInquiry *self);
void tdm_find_overruns (TdmInquiry *self);
void tdm_find_leftovers (TdmInquiry *self);
void tdm_find_idle_memory (TdmInquiry *self);
void tdm_find_churn (TdmInquiry *self);
void tdm_find_many_allocations (TdmInquiry *self);
void tdm_find_uncompressed (TdmInquiry *self);

/* The finding belongs to @self. It has the usual severity of its kind, and needs a title. */
TdmFinding *tdm_inquiry_add (TdmInquiry *self, TdmFindingKind kind, uint64_t ticks, uint64_t count,
                             uint64_t size);

/* Makes the finding one about that resource's group, and returns what a sentence calls the group. */
char *tdm_inquiry_blame (const TdmInquiry *self, TdmFinding *finding, uint32_t id, TdmGroupId group);

/* The same for the resource's family. */
char *tdm_inquiry_blame_family (const TdmInquiry *self, TdmFinding *finding, uint32_t id);

/* Says what fills those @heaps at the finding's time, and makes that its evidence. */
void tdm_inquiry_blame_heaps (const TdmInquiry *self, TdmFinding *finding, uint32_t heaps);

/* Adds a sentence to the detail. */
void tdm_finding_say (TdmFinding *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A name from the trace, short and in quotation marks. */
char *tdm_quote (const char *name);

/* The first groups of a list of totals, each with its size. NULL if it has none. */
char *tdm_list_largest (const TdmTable *groups, uint32_t most, const TdmUnits *units);

#define SIZE_TEXT(bytes) tdm_format_size (self->units, (bytes)).text
#define TIME_TEXT(ticks) tdm_format_time (self->units, (ticks)).text
#define COUNT_TEXT(count) tdm_format_count (count).text
