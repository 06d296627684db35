/* SPDX-License-Identifier: MIT */

#pragma once

#include "groups/tdm-grouping.h"
#include "tdm-state.h"

/* The resources of some states, put into groups and added up. */

typedef struct
{
  TdmGroupId id;
  TdmUsage usage;
  const TdmWord *remainder; /* set in a row that stands for what is in no group; it has only a name then */
  const char *name;         /* these are NULL where the members have none, or differ */
  const char *site;
  const char *script_site;
  const TdmDescription *kind;
  /* What its members have in common: an image's dimensions and format, or else a size. */
  bool has_one_shape;
  bool has_one_layer_count;
  const TdmDescription *image; /* of @first, or NULL for what is no image */
  uint8_t side;                /* the trace of @first */
  TdmMember first;
} TdmGroup;

typedef struct
{
  int64_t count;
  int64_t bytes; /* the sum of sizes, which is more than is bound where resources overlap */
  int64_t counted;
} TdmTally;

/* Groups with a tally for each of some moments. It is immutable once the last moment is added. */
typedef struct
{
  GArray *groups;  /* TdmGroup */
  GArray *tallies; /* TdmTally, n_moments for each group */
  uint32_t n_moments;
  TdmGrouping grouping;
  TdmTrace *traces[2];
  TdmKeySet keys;
  TdmKeySet stacks; /* for searching; see tdm_groups_get_stack() */
} TdmGroups;

/* Every state that is added must be of @trace or of @other, which may be the same. */
TdmGroups *tdm_groups_new (const TdmTrace *trace, const TdmTrace *other, uint32_t n_moments,
                           TdmGrouping grouping);
void tdm_groups_unref (TdmGroups *self);

/* Tallies the resources in @rows, heap resources aside. NULL is all, with the objects unless the grouping is
 * by name or call site. With @known_only, leaves out those that would start a new group. */
void tdm_groups_add (TdmGroups *self, uint32_t moment, const TdmState *state, const GArray *rows,
                     bool known_only);
/* Call after the last state. @name is translated, and static. Returns the group's number. */
uint32_t tdm_groups_add_remainder (TdmGroups *self, const TdmWord *word, const char *name);
/* The numbers (uint32_t) of the groups whose bytes, or with @by_count_too whose count, differ between the
 * first and the last moment: by the size of the change, then by usage, name and description. What has no
 * bytes goes by count. */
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

/* A stack that some member of a group has. */
typedef struct
{
  uint32_t group;
  uint32_t stack;
  uint8_t side;
} TdmGroupStack;

/* @index counts up to the length of the keys in @self's stacks. */
TdmGroupStack tdm_groups_get_stack (const TdmGroups *self, size_t index);

/* The last moment's tally less the first's. */
TdmTally tdm_groups_get_change (const TdmGroups *self, uint32_t group);
/* Its name, or else words for what it is. */
char *tdm_groups_make_title (const TdmGroups *self, uint32_t group);
/* Dimensions and format in RMV's words, or size; nothing if its resources differ in them. */
void tdm_group_append_description (const TdmGroup *self, GString *out);
/* As much as its resources have in common, in programmers' words. */
void tdm_group_append_kind (const TdmGroup *self, GString *out);
/* Those of @rows (NULL for all) that belong to the group, in any trace. */
GArray *tdm_group_find_members (TdmGroupId group, const TdmState *state, const GArray *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmGroups, tdm_groups_unref)
