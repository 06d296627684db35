/* SPDX-License-Identifier: MIT */

#pragma once

/* Sorts all of a trace's resources and objects into classes, once, so that whatever scans the trace needs to
 * find the group of only one member of each. Those of a class have the same family of names, description,
 * stack and role. */

#include "groups/tdm-grouping.h"

struct _TdmClasses
{
  uint32_t count;
  uint32_t of_ids[]; /* TDM_NONE for one whose name or usage changes */
};

/* Whether those of a class are always in one group. The other groupings look at exact names, sizes or times.
 */
static inline bool
tdm_grouping_goes_by_class (TdmGrouping grouping)
{
  return grouping != TDM_GROUP_BY_NAME && grouping != TDM_GROUP_BY_CALL_SITE && grouping != TDM_GROUP_BY_USE;
}

/* A number for each class, such as its group's, that is worked out when it is first needed. */
typedef struct
{
  const TdmClasses *classes; /* or NULL, and then nothing is remembered */
  uint32_t *numbers;
  uint32_t spare;
} TdmClassMemo;

#define TDM_NOT_YET_KNOWN (TDM_NONE - 1)

/* The first one of a trace makes its classes, which it then keeps. */
TdmClassMemo tdm_class_memo_new (const TdmTrace *trace);
void tdm_class_memo_clear (TdmClassMemo *self);

/* The place of the number for that resource. The caller fills it in if it holds TDM_NOT_YET_KNOWN. */
static inline uint32_t *
tdm_class_memo_find (TdmClassMemo *self, uint32_t id)
{
  if (self->classes != NULL && self->classes->of_ids[id] != TDM_NONE)
    return &self->numbers[self->classes->of_ids[id]];
  self->spare = TDM_NOT_YET_KNOWN;
  return &self->spare;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmClassMemo, tdm_class_memo_clear)
