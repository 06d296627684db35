/* SPDX-License-Identifier: MIT */

#pragma once

#include "groups/tdm-grouping.h"
#include "tdm-rise.h"

/* Finds the sets of things that leak in a run: families, stacks, folders, and allocations that stay empty. */

typedef struct
{
  bool is_of_allocations; /* then @rise.typical is an allocation, and @group means nothing */
  TdmGroupId group;
  TdmRise rise;
  TdmHigh high;
  GArray *allocations; /* their ids (uint32_t), or NULL */
} TdmLeak;

/* An array of TdmLeak, which is incomplete if cancelled. */
GArray *tdm_run_find_leaks (const TdmRun *run, GCancellable *cancellable);

/* The lives (TdmLife) of each of the @groups' members, up to the instant @last: an array of arrays. */
GPtrArray *tdm_grouper_list_lives (const TdmGrouper *self, const TdmKeySet *groups, TdmInstant last,
                                   GCancellable *cancellable);
