/* SPDX-License-Identifier: MIT */

#include "groups/tdm-grouping.h"

#include <glib/gi18n.h>

const TdmWord tdm_grouping_words[TDM_N_GROUPINGS] = {
  [TDM_GROUP_BY_FAMILY] = { .key = "family",
                            .title = N_ ("Family"),
                            .explanation =
                                N_ ("Resources with one usage whose names differ only in their numbers.") },
  [TDM_GROUP_BY_FOLDER] = { .key = "folder",
                            .title = N_ ("Folder"),
                            .explanation = N_ ("Resources whose names start with the same path.") },
  [TDM_GROUP_BY_CALL_SITE] = { .key = "call-site",
                               .title = N_ ("Call site"),
                               .explanation = N_ ("Resources that one line of the program made."),
                               .needs = TDM_HAS_STACKS },
  [TDM_GROUP_BY_FORMAT] = { .key = "format",
                            .title = N_ ("Format"),
                            .explanation = N_ ("Images with the same format."),
                            .needs = TDM_HAS_DRIVER_DETAIL },
  [TDM_GROUP_BY_NAME] = { .key = "name",
                          .title = N_ ("Name"),
                          .explanation =
                              N_ ("Resources with the very same name, or without one the same shape.") },
  [TDM_GROUP_BY_KIND] = { .key = "kind",
                          .title = N_ ("Kind"),
                          .explanation = N_ ("Resources with one usage, and objects with one Vulkan type."),
                          .needs = TDM_HAS_USAGES },
  [TDM_GROUP_BY_ROLE] = { .key = "role",
                          .title = N_ ("Role"),
                          .explanation =
                              N_ ("Tensors that serve one purpose, as guessed from their call stacks."),
                          .needs = TDM_HAS_ROLES },
  [TDM_GROUP_BY_USE] = { .key = "use",
                         .title = N_ ("Activity"),
                         .explanation =
                             N_ ("Resources that are in use, idle, never used, or of unknown use."),
                         .needs = TDM_HAS_USES },
};

TdmMember
tdm_trace_get_member (const TdmTrace *trace, uint32_t id, uint64_t ticks)
{
  const TdmResource *resource = &trace->resources[id];
  TdmMember member = { .id = id, .name = resource->name, .usage = resource->usage };
  uint32_t binding = resource->binding;

  if (resource->renamed || resource->updated || resource->rebound)
    {
      TdmTime time = tdm_trace_get_time (trace, tdm_trace_clamp_to_life (trace, resource->life, ticks));

      member.name = tdm_trace_get_resource_name (trace, id, time.ticks);
      member.usage = tdm_trace_get_resource_usage (trace, id, time.ticks);
      binding = MIN (tdm_trace_get_resource_binding (trace, id, time), binding);
    }
  member.size = binding != TDM_NONE ? trace->bindings[binding].size : 0;
  member.activity = TDM_ACTIVITY_UNKNOWN;
  if (id < trace->uses.n_resources)
    member.activity = tdm_uses_get_activity (
        &trace->uses, id,
        tdm_trace_get_time (trace, tdm_trace_clamp_to_life (trace, resource->life, ticks)).instant);
  return member;
}

TdmGrouper
tdm_grouper_new (const TdmTrace *trace, TdmGrouping grouping, uint32_t depth)
{
  return (TdmGrouper){
    .trace = trace, .families = tdm_trace_get_families (trace), .grouping = grouping, .depth = depth
  };
}

static inline uint64_t
get_site_key (const TdmTrace *trace, uint32_t id)
{
  uint32_t stack = tdm_stacks_get_of_resource (&trace->stacks, id);

  return stack != TDM_NONE ? trace->stacks.stacks.items[stack].site_key : 0;
}

static inline const TdmPattern *
get_pattern (const TdmGrouper *self, uint32_t name)
{
  if (name == TDM_NONE)
    return NULL;
  return self->grouping == TDM_GROUP_BY_FAMILY ? tdm_families_get (self->families, name)
                                               : tdm_families_get_folder (self->families, name, self->depth);
}

/* A line has no counters, and its number may differ between two runs of one script. */
static inline bool
goes_by_site (const TdmGrouper *self, TdmMember member)
{
  return tdm_trace_is_site_name (self->trace, member.name)
         && (self->grouping == TDM_GROUP_BY_FAMILY || self->grouping == TDM_GROUP_BY_NAME);
}

/* What tells groups apart that have a name; 0 for the others. */
static inline uint64_t
get_name_key (const TdmGrouper *self, TdmMember member)
{
  const TdmPattern *pattern;

  if (goes_by_site (self, member))
    return get_site_key (self->trace, member.id);
  switch (self->grouping)
    {
    case TDM_GROUP_BY_FAMILY:
    case TDM_GROUP_BY_FOLDER:
      pattern = get_pattern (self, member.name);
      return pattern != NULL ? pattern->key : 0;
    case TDM_GROUP_BY_CALL_SITE:
      return get_site_key (self->trace, member.id);
    case TDM_GROUP_BY_FORMAT:
      return (uintptr_t) tdm_trace_get_description (self->trace, member.id)->format_name;
    case TDM_GROUP_BY_NAME:
      return member.name != TDM_NONE ? self->families->name_keys[member.name] : 0;
    default:
      return (uintptr_t) tdm_grouper_get_name (self, member);
    }
}

/* Whether members without a name or a call site are told apart by their roles. */
static inline bool
goes_by_role (const TdmGrouper *self)
{
  return self->trace->roles != NULL
         && (self->grouping == TDM_GROUP_BY_FAMILY || self->grouping == TDM_GROUP_BY_NAME
             || self->grouping == TDM_GROUP_BY_CALL_SITE);
}

static inline uint64_t
get_nameless_key (const TdmGrouper *self, TdmMember member)
{
  const TdmDescription *description = tdm_trace_get_description (self->trace, member.id);

  if (goes_by_role (self))
    return self->trace->roles[member.id];
  if (self->grouping == TDM_GROUP_BY_FAMILY)
    return tdm_key_join (tdm_description_get_kind_key (description), get_site_key (self->trace, member.id));
  if (self->grouping != TDM_GROUP_BY_NAME && self->grouping != TDM_GROUP_BY_CALL_SITE)
    return 0;
  if (!tdm_description_has_shape (description))
    return member.size;
  return tdm_key_join ((uint64_t) description->width << 32 | (uint64_t) description->height << 16
                           | description->depth,
                       description->format);
}

static inline uint64_t
add_usage (const TdmGrouper *self, TdmMember member, uint64_t key)
{
  return tdm_key_join (key, member.usage != TDM_USAGE_OBJECT
                                ? member.usage
                                : (uintptr_t) tdm_trace_get_description (self->trace, member.id)->object);
}

uint64_t
tdm_grouper_get_key (const TdmGrouper *self, TdmMember member)
{
  uint64_t key = get_name_key (self, member);

  return add_usage (self, member, key != 0 ? key : ~get_nameless_key (self, member));
}

uint64_t
tdm_grouper_get_title_key (const TdmGrouper *self, TdmMember member)
{
  uint64_t key = get_name_key (self, member);

  if (key == 0 && goes_by_role (self))
    return tdm_grouper_get_key (self, member);
  if (key != 0 || self->grouping == TDM_GROUP_BY_FOLDER || self->grouping == TDM_GROUP_BY_CALL_SITE)
    return key;
  return add_usage (self, member,
                    self->grouping == TDM_GROUP_BY_FAMILY ? get_nameless_key (self, member) : 0);
}

const char *
tdm_grouper_get_name (const TdmGrouper *self, TdmMember member)
{
  const TdmPattern *pattern;

  if (goes_by_site (self, member))
    return tdm_strings_get (&self->trace->strings, member.name);
  switch (self->grouping)
    {
    case TDM_GROUP_BY_FAMILY:
    case TDM_GROUP_BY_FOLDER:
      pattern = get_pattern (self, member.name);
      return pattern != NULL ? pattern->text : NULL;
    case TDM_GROUP_BY_FORMAT:
      return tdm_trace_get_description (self->trace, member.id)->format_name;
    case TDM_GROUP_BY_NAME:
      return tdm_strings_get (&self->trace->strings, member.name);
    case TDM_GROUP_BY_KIND:
      return member.usage == TDM_USAGE_OBJECT ? tdm_trace_get_description (self->trace, member.id)->object
                                              : NULL;
    case TDM_GROUP_BY_USE:
      return tdm_activity_words[member.activity].key;
    case TDM_GROUP_BY_ROLE:
      return tdm_role_words[tdm_trace_get_role (self->trace, member.id)].key;
    default:
      return tdm_trace_name_site (self->trace, member.id);
    }
}

char *
tdm_grouper_make_title (const TdmGrouper *self, TdmMember member)
{
  const TdmDescription *description = tdm_trace_get_description (self->trace, member.id);
  const char *name = tdm_grouper_get_name (self, member);
  const char *site = tdm_trace_name_site (self->trace, member.id);
  const char *usage = member.usage == TDM_USAGE_OBJECT
                          ? description->object
                          : tdm_trace_get_title (self->trace, &tdm_usage_words[member.usage]);
  g_autoptr (GString) flags = g_string_new (NULL);
  const char *role = _ (tdm_role_words[tdm_trace_get_role (self->trace, member.id)].title);

  if (self->grouping == TDM_GROUP_BY_USE)
    return g_strdup (_ (tdm_activity_words[member.activity].title));
  if (name != NULL)
    return g_strdup (self->grouping == TDM_GROUP_BY_ROLE ? role : name);
  if (goes_by_role (self))
    /* Translators: a role, such as “Gradients” */
    return g_strdup_printf (_ ("%s (no line)"), role);
  if (self->grouping == TDM_GROUP_BY_FOLDER || self->grouping == TDM_GROUP_BY_CALL_SITE)
    return g_strdup (self->grouping == TDM_GROUP_BY_FOLDER ? _ ("In no folder") : _ ("No call stack"));
  if (self->grouping != TDM_GROUP_BY_FAMILY)
    return g_strdup (usage);
  /* Translators: a usage or a Vulkan type, and a function, as in “Texture from load_sky (sky.c:12)” */
  if (site != NULL)
    return g_strdup_printf (_ ("%s from %s"), usage, site);
  if (description->format_name != NULL)
    return g_strdup_printf ("%s %s", usage, description->format_name);
  return tdm_description_get_flags (description, flags).kind != TDM_CELL_NULL
             ? g_strdup_printf ("%s (%s)", usage, flags->str)
             : g_strdup (usage);
}
