/* SPDX-License-Identifier: MIT */

#pragma once

/* Two moments, of one trace or of two, and what changed from the base to the diff. It is immutable. */

#include "tdm-group-table.h"
#include "tdm-resource-table.h"

typedef struct
{
  TdmState *base;
  TdmState *diff;
  TdmTotals delta;

} TdmComparison;

TdmComparison *tdm_comparison_new (const TdmTrace *base, uint64_t base_ticks, const TdmTrace *diff,
                                   uint64_t diff_ticks);
TdmComparison *tdm_comparison_ref (const TdmComparison *self);
void tdm_comparison_unref (TdmComparison *self);

/* The groups that changed. */
TdmTable *tdm_comparison_group (const TdmComparison *self, TdmGrouping grouping);

/* Ids mean something only inside one trace, so two traces have no resource in both. */
static inline bool
tdm_comparison_is_of_one_trace (const TdmComparison *self)
{
  return self->base->trace == self->diff->trace;
}

typedef struct
{
  uint32_t presences;   /* bit n is TdmPresence n */
  bool never_destroyed; /* keeps only those that live to the trace's end */
  bool with_objects;
} TdmPresenceQuery;

/* Of one trace. Fills in @tallies for every presence, heap resources aside; those in both have the
 * diff's size. Returns the resources of the wanted presences; those in both are the base's. */
TdmTable *tdm_comparison_list_resources (const TdmComparison *self, TdmPresenceQuery query,
                                         TdmTally tallies[TDM_N_PRESENCES]);
/* The same tallies, without a list. */
void tdm_comparison_tally (const TdmComparison *self, TdmTally tallies[TDM_N_PRESENCES]);
/* The group's resources at both moments; one that is in both is listed once. */
TdmTable *tdm_comparison_get_members (const TdmComparison *self, TdmGroupId group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmComparison, tdm_comparison_unref)
