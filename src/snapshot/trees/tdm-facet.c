/* SPDX-License-Identifier: MIT */

#include "tdm-facet.h"

#include <glib/gi18n.h>

#include "groups/tdm-grouping.h"
#include "tdm-residency.h"
#include "tdm-resource-table.h"
#include "uses/tdm-idleness.h"

const TdmWord tdm_facet_words[TDM_N_FACETS] = {
  { .key = "none", .title = N_ ("None") },
  { .key = "usage", .title = N_ ("Usage"), .needs = TDM_HAS_USAGES },
  { .key = "folder", .title = N_ ("Folder") },
  { .key = "family", .title = N_ ("Family") },
  { .key = "format", .title = N_ ("Format"), .needs = TDM_HAS_DRIVER_DETAIL },
  { .key = "preferred_heap", .title = N_ ("Preferred heap"), .needs = TDM_HAS_HEAPS },
  { .key = "actual_heap", .title = N_ ("Actual heap"), .needs = TDM_HAS_DRIVER_DETAIL },
  { .key = "allocation", .title = N_ ("Allocation"), .noun = TDM_NOUN_ALLOCATION },
  { .key = "allocation_age",
    .title = N_ ("Allocation age"),
    .noun = TDM_NOUN_ALLOCATION_AGE,
    .needs = TDM_HAS_TIME },
  { .key = "creation_age", .title = N_ ("Creation age"), .needs = TDM_HAS_TIME },
  { .key = "bind_age", .title = N_ ("Bind age"), .needs = TDM_HAS_DRIVER_DETAIL },
  { .key = "cpu_mapped", .title = N_ ("CPU mapped"), .needs = TDM_HAS_DRIVER_DETAIL },
  { .key = "in_preferred_heap", .title = N_ ("In preferred heap"), .needs = TDM_HAS_DRIVER_DETAIL },
  { .key = "commit_type", .title = N_ ("Commit type"), .needs = TDM_HAS_HEAPS },
  { .key = "aliasing", .title = N_ ("Aliasing"), .needs = TDM_HAS_ALIASING },
  { .key = "call_site", .title = N_ ("Call site"), .needs = TDM_HAS_STACKS },
  { .key = "name", .title = N_ ("Exact name") },
  { .key = "kind", .title = N_ ("Kind"), .needs = TDM_HAS_OBJECTS },
  { .key = "role", .title = N_ ("Role"), .needs = TDM_HAS_ROLES },
  { .key = "use", .title = N_ ("Activity"), .needs = TDM_HAS_USES },
  { .key = "idle_time", .title = N_ ("Idle time"), .needs = TDM_HAS_USES },
};

static uint32_t
age_of (const TdmState *state, TdmInstant since)
{
  return (uint32_t) ((TdmWide) state->trace->instants[since] * TDM_N_AGES
                     / ((TdmWide) state->time.ticks + 1));
}

static uint32_t
classify_placement (TdmFacet facet, const TdmState *state, const TdmPortion *portion)
{
  TdmPlacement placement = tdm_state_get_placement (
      state, portion->resource != TDM_NONE
                 ? tdm_state_get_held_range (state, &state->resources[portion->resource])
                 : portion->range);
  TdmHeap heap = tdm_placement_get_main_heap (&placement);

  if (heap == TDM_N_HEAPS)
    return TDM_CLASS_NONE;
  return facet == TDM_FACET_ACTUAL_HEAP
             ? heap
             : tdm_placement_get_misplaced (&placement, state->allocations[portion->allocation].heap) == 0;
}

static uint32_t
classify_resource (TdmFacet facet, const TdmState *state, const TdmLiveResource *resource)
{
  switch (facet)
    {
    case TDM_FACET_USAGE:
      return resource->usage;
    case TDM_FACET_CREATION_AGE:
      return age_of (state, state->trace->resources[resource->id].life.from);
    case TDM_FACET_BIND_AGE:
      return resource->binding != TDM_NONE
                 ? age_of (state, tdm_trace_get_bind_instant (state->trace, resource->binding))
                 : TDM_CLASS_NONE;
    case TDM_FACET_IDLE_TIME:
      return tdm_trace_get_idle_class (state->trace, resource->id, state->time);
    case TDM_FACET_COMMIT_TYPE:
      return tdm_state_get_commit_type (state, resource);

    default:
      return resource->aliased;
    }
}

bool
tdm_facet_get_grouping (TdmFacet facet, TdmGrouping *grouping)
{
  switch (facet)
    {
    case TDM_FACET_FOLDER:
      *grouping = TDM_GROUP_BY_FOLDER;
      return true;
    case TDM_FACET_FAMILY:
      *grouping = TDM_GROUP_BY_FAMILY;
      return true;
    case TDM_FACET_FORMAT:
      *grouping = TDM_GROUP_BY_FORMAT;
      return true;
    case TDM_FACET_NAME:
      *grouping = TDM_GROUP_BY_NAME;
      return true;
    case TDM_FACET_USE:
      *grouping = TDM_GROUP_BY_USE;
      return true;
    case TDM_FACET_ROLE:
      *grouping = TDM_GROUP_BY_ROLE;
      return true;
    case TDM_FACET_KIND:
      *grouping = TDM_GROUP_BY_KIND;
      return true;
    default:
      *grouping = TDM_GROUP_BY_CALL_SITE;
      return facet == TDM_FACET_CALL_SITE;
    }
}

static uint64_t
classify_group (TdmGrouper grouper, TdmMember member)
{
  if (grouper.grouping == TDM_GROUP_BY_FAMILY)
    return tdm_grouper_get_key (&grouper, member);

  if (grouper.grouping == TDM_GROUP_BY_USE)
    return member.activity;

  uint64_t key = tdm_grouper_get_title_key (&grouper, member);

  return key == 0 && grouper.grouping == TDM_GROUP_BY_FOLDER ? TDM_CLASS_NONE : key;
}

static bool
needs_allocation (TdmFacet facet)
{
  return (facet >= TDM_FACET_PREFERRED_HEAP && facet <= TDM_FACET_ALLOCATION_AGE)
         || facet == TDM_FACET_CPU_MAPPED || facet == TDM_FACET_IN_PREFERRED_HEAP;
}

uint64_t
tdm_facet_classify (TdmFacet facet, uint32_t depth, const TdmState *state, const TdmPortion *portion)
{
  const TdmLiveAllocation *allocation =
      &state->allocations[portion->allocation != TDM_NONE ? portion->allocation : 0];
  TdmGrouping grouping;

  if (portion->allocation == TDM_NONE && needs_allocation (facet))
    return TDM_CLASS_NONE;
  if (portion->resource != TDM_NONE && tdm_facet_get_grouping (facet, &grouping))
    return classify_group (tdm_grouper_new (state->trace, grouping, depth),
                           tdm_live_resource_get_member (&state->resources[portion->resource]));

  switch (facet)
    {
    case TDM_FACET_NONE:
      return portion->resource != TDM_NONE ? 0 : TDM_CLASS_NONE;
    case TDM_FACET_PREFERRED_HEAP:
      return allocation->heap;
    case TDM_FACET_ACTUAL_HEAP:
    case TDM_FACET_IN_PREFERRED_HEAP:
      return classify_placement (facet, state, portion);
    case TDM_FACET_ALLOCATION:
      return allocation->id;
    case TDM_FACET_ALLOCATION_AGE:
      return age_of (state, state->trace->allocations[allocation->id].life.from);
    case TDM_FACET_CPU_MAPPED:
      return tdm_state_is_cpu_mapped (state, allocation);
    default:
      return portion->resource != TDM_NONE
                 ? classify_resource (facet, state, &state->resources[portion->resource])
                 : TDM_CLASS_NONE;
    }
}

uint32_t
tdm_facet_count_classes (TdmFacet facet)
{
  static const uint32_t counts[TDM_N_FACETS] = {
    [TDM_FACET_NONE] = 1,
    [TDM_FACET_USAGE] = TDM_N_USAGES,
    [TDM_FACET_PREFERRED_HEAP] = TDM_N_HEAPS,
    [TDM_FACET_ACTUAL_HEAP] = TDM_N_HEAPS,
    [TDM_FACET_ALLOCATION_AGE] = TDM_N_AGES,
    [TDM_FACET_CREATION_AGE] = TDM_N_AGES,
    [TDM_FACET_BIND_AGE] = TDM_N_AGES,
    [TDM_FACET_CPU_MAPPED] = 2,
    [TDM_FACET_IN_PREFERRED_HEAP] = 2,
    [TDM_FACET_COMMIT_TYPE] = TDM_N_COMMIT_TYPES,
    [TDM_FACET_ALIASING] = 2,
    [TDM_FACET_USE] = TDM_N_ACTIVITIES,
    [TDM_FACET_IDLE_TIME] = TDM_N_IDLE_CLASSES,
  };

  return counts[facet];
}

static const char *
get_plain_name (TdmFacet facet, uint32_t value, const TdmProfile *profile)
{
  if (value == TDM_CLASS_NONE)
    return facet == TDM_FACET_ACTUAL_HEAP || facet == TDM_FACET_IN_PREFERRED_HEAP
               ? _ ("Unmapped")
               : tdm_word_get_title (&tdm_unbound_word, profile);

  switch (facet)
    {
    case TDM_FACET_USAGE:
      return tdm_word_get_title (&tdm_usage_words[value], profile);
    case TDM_FACET_PREFERRED_HEAP:
    case TDM_FACET_ACTUAL_HEAP:
      return tdm_word_get_title (&tdm_heap_words[value], profile);
    case TDM_FACET_CPU_MAPPED:
      return value ? _ ("CPU mapped") : _ ("Not CPU mapped");
    case TDM_FACET_IN_PREFERRED_HEAP:
      return value ? _ ("In its preferred heap") : _ ("Not all in its preferred heap");
    case TDM_FACET_COMMIT_TYPE:
      return _ (tdm_commit_words[value].title);
    case TDM_FACET_IDLE_TIME:
      return tdm_idle_class_get_title (value);
    case TDM_FACET_ALIASING:
      return value ? _ ("Aliased") : _ ("Not aliased");
    default:
      return tdm_profile_get_noun (profile, TDM_NOUN_RESOURCES, _ ("Resources"));
    }
}

char *
tdm_facet_name_class (TdmFacet facet, uint32_t depth, const TdmState *state, const TdmPortion *portion,
                      const TdmUnits *units)
{
  uint64_t value = tdm_facet_classify (facet, depth, state, portion);
  TdmGrouping grouping;

  if (portion->resource != TDM_NONE && tdm_facet_get_grouping (facet, &grouping))
    {
      TdmGrouper grouper = tdm_grouper_new (state->trace, grouping, depth);

      return tdm_grouper_make_title (&grouper,
                                     tdm_live_resource_get_member (&state->resources[portion->resource]));
    }
  if (value == TDM_CLASS_NONE && portion->allocation == TDM_NONE)
    return g_strdup (_ ("In no allocation"));
  if (facet == TDM_FACET_ALLOCATION)
    return tdm_describe_allocation (state->trace, value);
  if (value == TDM_CLASS_NONE || !tdm_facet_is_age (facet))
    return g_strdup (get_plain_name (facet, value, &units->profile));
  return g_strdup_printf (
      /* Translators: %s is the time at which an age class begins */
      _ ("From %s"),
      tdm_format_time (units,
                       (uint64_t) ((((TdmWide) state->time.ticks + 1) * value + TDM_N_AGES - 1) / TDM_N_AGES))
          .text);
}
