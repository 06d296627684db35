/* SPDX-License-Identifier: MIT */

#pragma once

/* Virtual memory at a moment, or its change between two, in a few parts that add up to it. */

#include "tdm-state.h"

#define TDM_MOST_PARTS 8

typedef enum
{
  TDM_PART_FAMILY,
  TDM_PART_FOLDER,
  TDM_PART_ROLE,
  TDM_PART_UNBOUND,
  TDM_PART_REST,
} TdmPartKind;

typedef struct
{
  TdmPartKind kind;
  const char *key;   /* static: what programs get in place of the name; or NULL */
  char *name;        /* not made printable */
  char *description; /* what makes it large, or NULL */
  int64_t count;
  int64_t size;

  /* Of a family, a folder or a role. A folder's part has every usage, and its group only that of @member. */
  TdmGroupId group;
  TdmMember member; /* of its largest family */
} TdmPart;

typedef struct
{
  uint64_t from; /* of a change */
  uint64_t to;
  bool is_change;
  int64_t size;
  GArray *parts; /* TdmPart: the groups, largest first, and then the rest and what is unbound */
} TdmAccount;

/* Of @state, less @base unless that is NULL. A folder stands in for what is in it unless one thing there has
 * @dominant_percent of it. */
TdmAccount tdm_account_new (const TdmState *base, const TdmState *state, uint32_t dominant_percent);
/* Of a cache's state: tensors by their roles, and what else is reserved by its causes. */
TdmAccount tdm_account_new_by_role (const TdmState *state);
/* An empty array that frees its parts. */
GArray *tdm_parts_new (void);
void tdm_account_clear (TdmAccount *self);

/* Row n is part n. */
TdmTable *tdm_account_table_new (const TdmAccount *self);

static inline const TdmPart *
tdm_account_get_part (const TdmAccount *self, guint index)
{
  return &g_array_index (self->parts, TdmPart, index);
}

static inline bool
tdm_part_is_group (const TdmPart *self)
{
  return self->kind == TDM_PART_FAMILY || self->kind == TDM_PART_FOLDER || self->kind == TDM_PART_ROLE;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmAccount, tdm_account_clear)
