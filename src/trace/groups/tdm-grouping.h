/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-trace.h"

/* The ways to put resources into groups. A group is known by a key that ids and addresses play no part in, so
 * it is the same between moments and between traces. */

typedef enum
{
  TDM_GROUP_BY_FAMILY,
  TDM_GROUP_BY_FOLDER,
  TDM_GROUP_BY_CALL_SITE,
  TDM_GROUP_BY_FORMAT,
  TDM_GROUP_BY_NAME,
  TDM_GROUP_BY_KIND, /* the Vulkan type of an object, or else the usage */
  TDM_GROUP_BY_ROLE,
  TDM_GROUP_BY_USE, /* the activity */
  TDM_N_GROUPINGS
} TdmGrouping;

extern const TdmWord tdm_grouping_words[TDM_N_GROUPINGS];

/* A resource or an object, as it is at one time. */
typedef struct
{
  uint32_t id;
  uint32_t name;
  TdmUsage usage : 16;
  TdmActivity activity : 16;
  uint64_t size;
} TdmMember;

typedef struct
{
  const TdmTrace *trace; /* borrowed */
  const TdmFamilies *families;
  TdmGrouping grouping;
  uint32_t depth; /* of folders, as tdm_families_get_folder() takes it */
} TdmGrouper;

/* The members of one group. */
typedef struct
{
  TdmGrouping grouping;
  uint32_t depth;
  uint64_t key;
} TdmGroupId;

/* As it is at @ticks, or at the nearest time of its life. */
TdmMember tdm_trace_get_member (const TdmTrace *trace, uint32_t id, uint64_t ticks);

TdmGrouper tdm_grouper_new (const TdmTrace *trace, TdmGrouping grouping, uint32_t depth);
uint64_t tdm_grouper_get_key (const TdmGrouper *self, TdmMember member);
/* The same for groups that share a title, as a family's name can in several usages. */
uint64_t tdm_grouper_get_title_key (const TdmGrouper *self, TdmMember member);
/* The group's family, folder, call site, format, name or kind, or the key of its role or activity. NULL if it
 * has none. It lives as long as the trace. */
const char *tdm_grouper_get_name (const TdmGrouper *self, TdmMember member);
/* That name for people, or else words for what the group is. Not made printable. */
char *tdm_grouper_make_title (const TdmGrouper *self, TdmMember member);
