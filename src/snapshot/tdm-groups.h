/* SPDX-License-Identifier: MIT */

#pragma once

/* Resources that share a usage and a name or, without a name, a usage and a description. Ids and
 * addresses play no part, so groups match between moments and between runs. Grouped by call site, that
 * stands in for the name. */

#include "tdm-state.h"
#include "tdm-table.h"

typedef enum
{
  TDM_GROUP_BY_NAME,
  TDM_GROUP_BY_CALL_SITE,
  TDM_N_GROUPINGS
} TdmGrouping;

typedef struct
{
  TdmUsage usage;
  TdmGrouping grouping;
  const char *name;     /* in one of the traces, or NULL */
  uint64_t description; /* packed; see tdm_group_append_description() */
  uint64_t key;
} TdmGroup;

typedef struct
{
  int64_t count;
  int64_t bytes;
} TdmTally;

/* Groups with a tally for each of some moments. It is immutable once the last moment is added. */
typedef struct
{
  GArray *groups;  /* TdmGroup */
  GArray *tallies; /* TdmTally, n_moments for each group */
  uint32_t n_moments;
  TdmGrouping grouping;
  TdmTrace *traces[2];
  TdmIdMap by_key;
  TdmStrings names; /* only with two traces, whose names have different numbers */
} TdmGroups;

/* Every state that is added must be of @trace or of @other, which may be the same. */
TdmGroups *tdm_groups_new (const TdmTrace *trace, const TdmTrace *other, uint32_t n_moments,
                           TdmGrouping grouping);
TdmGroups *tdm_groups_ref (const TdmGroups *self);
void tdm_groups_unref (TdmGroups *self);
/* Tallies the resources in @rows (NULL for all), heap resources aside. With @known_only, leaves out
 * those that would start a new group. */
void tdm_groups_add (TdmGroups *self, uint32_t moment, const TdmState *state, const GArray *rows,
                     bool known_only);
/* The numbers (uint32_t) of the groups whose bytes, or with @by_count_too whose count, differ between
 * the first and the last moment: by the size of the change, then by usage, name and description. */
GArray *tdm_groups_list_changed (const TdmGroups *self, bool by_count_too);

static inline const TdmGroup *
tdm_groups_get (const TdmGroups *self, uint32_t group)
{
  return &g_array_index (self->groups, TdmGroup, group);
}

/* The group's tallies, by moment. */
static inline TdmTally *
tdm_groups_get_tallies (const TdmGroups *self, uint32_t group)
{
  return &g_array_index (self->tallies, TdmTally, (size_t) group * self->n_moments);
}

/* The last moment's tally less the first's. */
TdmTally tdm_groups_get_change (const TdmGroups *self, uint32_t group);

/* Dimensions and format, or size; nothing if a named group's resources differ in them. */
void tdm_group_append_description (const TdmGroup *self, GString *out);
/* Those of @rows (NULL for all) that belong to the group, in any trace. */
GArray *tdm_group_find_members (const TdmGroup *self, const TdmState *state, const GArray *rows);
/* The same for every group of that usage and name or description, in any TdmGroups. */
uint64_t tdm_group_get_identity (const TdmGroup *self);

/* Every table of groups starts with the same three columns. This makes its columns for each grouping. */
/* clang-format off */
#define TDM_GROUP_COLUMNS_FROM(key, title, ...) \
  { { key, title, TDM_CELL_TEXT, TDM_COLUMN_WIDE }, \
    { "description", N_ ("Description"), TDM_CELL_TEXT, TDM_COLUMN_WIDE }, \
    { "usage", N_ ("Usage"), TDM_CELL_WORD }, __VA_ARGS__ }
#define TDM_GROUP_COLUMNS(...) \
  { TDM_GROUP_COLUMNS_FROM ("name", N_ ("Name"), __VA_ARGS__), \
    TDM_GROUP_COLUMNS_FROM ("call_site", N_ ("Call site"), __VA_ARGS__) }
/* clang-format on */
#define TDM_N_GROUP_COLUMNS 3

TdmCell tdm_group_get_cell (const TdmGroup *self, uint32_t column, TdmScratch *scratch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmGroups, tdm_groups_unref)
