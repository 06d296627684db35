/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#include "growth/tdm-growing-sets.h"

/* More families than this were left by one missing teardown. */
#define MOST_APART 3

typedef struct
{
  GArray *ids;
  uint64_t size;
  TdmInstant ended; /* when their device did */
} Leftover;

static bool
is_device (const TdmTrace *trace, uint32_t id)
{
  return g_strcmp0 (tdm_trace_get_description (trace, id)->object, "VkDevice") == 0;
}

/* The times (TdmSpan) in which some device lived, in order. Whatever is made in one belongs to a device that
 * has ended when it does. */
static GArray *
list_device_lives (const TdmTrace *trace)
{
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (TdmSpan));

  for (uint32_t id = trace->n_resources; id < tdm_trace_count_ids (trace); id++)
    {
      TdmSpan life = trace->resources[id].life;
      TdmSpan *last = spans->len > 0 ? &g_array_index (spans, TdmSpan, spans->len - 1) : NULL;

      if (!is_device (trace, id))
        continue;
      if (last != NULL && life.from < last->to)
        last->to = MAX (last->to, life.to);
      else
        g_array_append_val (spans, life);
    }
  return spans;
}

/* When the device ended that something with this life outlived, or TDM_NEVER. */
static TdmInstant
find_outlived (const TdmAnalysis *self, const GArray *devices, TdmSpan life)
{
  const TdmSpan *spans = (const TdmSpan *) devices->data;
  size_t count = life.to == TDM_NEVER ? TDM_BISECT (i, devices->len, spans[i].from <= life.from) : 0;
  TdmInstant ended = count > 0 ? spans[count - 1].to : TDM_NEVER;

  if (ended == TDM_NEVER || ended < life.from)
    return TDM_NEVER;

  uint64_t ticks = self->trace->instants[ended];

  return ticks >= self->from && ticks <= self->to ? ended : TDM_NEVER;
}

/* Under OpenGL the device is the driver's, and so is the duty to destroy what it has. */
static bool
is_own_device (const TdmTrace *trace)
{
  return !tdm_trace_has_driver_objects (trace);
}

static void
add (GArray *leftovers, uint32_t set, uint32_t id, uint64_t size, TdmInstant ended)
{
  if (set == leftovers->len)
    g_array_append_vals (leftovers, &(Leftover){ .ids = g_array_new (FALSE, FALSE, sizeof (uint32_t)) }, 1);

  Leftover *leftover = &g_array_index (leftovers, Leftover, set);

  g_array_append_val (leftover->ids, id);
  leftover->size += size;
  leftover->ended = MAX (leftover->ended, ended);
}

static int
compare_leftovers (const void *a, const void *b)
{
  const Leftover *left = a;
  const Leftover *right = b;

  return left->size != right->size ? TDM_COMPARE (right->size, left->size)
                                   : TDM_COMPARE (right->ids->len, left->ids->len);
}

static void
merge_into_first (GArray *leftovers)
{
  Leftover *all = (Leftover *) leftovers->data;

  for (guint i = 1; i < leftovers->len; i++)
    {
      g_array_append_vals (all->ids, all[i].ids->data, all[i].ids->len);
      all->size += all[i].size;
      all->ended = MAX (all->ended, all[i].ended);
      g_array_unref (all[i].ids);
    }
  g_array_set_size (leftovers, 1);
}

/* Takes the ids. */
static void
report (TdmAnalysis *self, Leftover leftover, guint n_families, TdmEvidence evidence)
{
  TdmFinding *finding = tdm_analysis_add (
      self, &tdm_kind_not_destroyed, self->trace->instants[leftover.ended], leftover.ids->len, leftover.size);
  uint32_t first = g_array_index (leftover.ids, uint32_t, 0);
  g_autofree char *what = NULL;

  if (evidence == TDM_EVIDENCE_ALLOCATIONS)
    {
      tdm_finding_blame_allocations (finding, first, leftover.ids);
      what = g_strdup ("VkDeviceMemory");
    }
  else
    {
      what = tdm_finding_blame_family (finding, first);
      finding->evidence = evidence;
      finding->ids = leftover.ids;
    }
  finding->title = g_strdup_printf (
      n_families > 1 ? ngettext ("%s object outlived its device, among them %s",
                                 "%s objects outlived their device, among them %s", finding->count)
                     : ngettext ("%s object outlived its device: %s", "%s objects outlived their device: %s",
                                 finding->count),
      COUNT_TEXT (finding->count), what);
  if (finding->size > 0)
    tdm_finding_say (finding, _ ("The size is %s."), SIZE_TEXT (finding->size));
  tdm_finding_say (finding, "%s", _ ("Vulkan wants everything destroyed before its device."));
}

/* Memory under a resource that was left is not a second finding. */
static void
find_memory (TdmAnalysis *self, const GArray *devices)
{
  const TdmTrace *trace = self->trace;
  g_autofree bool *is_held = g_new0 (bool, trace->n_allocations + 1);
  g_autoptr (GArray) leftovers = g_array_new (FALSE, FALSE, sizeof (Leftover));

  for (uint32_t i = 0; i < trace->n_bindings; i++)
    if (trace->bindings[i].life.to == TDM_NEVER && trace->bindings[i].allocation != TDM_NONE
        && !tdm_usage_is_heap (trace->bindings[i].usage))
      is_held[trace->bindings[i].allocation] = true;
  for (uint32_t id = 0; id < trace->n_allocations; id++)
    {
      TdmInstant ended = find_outlived (self, devices, trace->allocations[id].life);

      if (ended != TDM_NEVER && !is_held[id])
        add (leftovers, 0, id, tdm_trace_get_allocation_size (trace, id, true), ended);
    }
  if (leftovers->len > 0)
    report (self, g_array_index (leftovers, Leftover, 0), 1, TDM_EVIDENCE_ALLOCATIONS);
}

static void
find (TdmAnalysis *self)
{
  const TdmTrace *trace = self->trace;
  g_autoptr (GArray) devices = list_device_lives (trace);
  g_autoptr (GArray) leftovers = g_array_new (FALSE, FALSE, sizeof (Leftover));
  g_auto (TdmKeySet) keys = { 0 };

  if (devices->len == 0)
    return;

  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);

  for (uint32_t id = 0; id < tdm_trace_count_ids (trace); id++)
    {
      TdmInstant ended = find_outlived (self, devices, trace->resources[id].life);

      if (ended == TDM_NEVER || tdm_analysis_is_explained (self, id))
        continue;

      TdmMember member = tdm_trace_get_member (trace, id, self->to);

      if (tdm_resource_is_counted (&trace->resources[id]))
        add (leftovers, tdm_key_set_add (&keys, tdm_grouper_get_key (&grouper, member)), id, member.size,
             ended);
    }
  g_array_sort (leftovers, compare_leftovers);
  if (leftovers->len > MOST_APART)
    merge_into_first (leftovers);
  for (guint i = 0; i < leftovers->len; i++)
    report (self, g_array_index (leftovers, Leftover, i), (guint) keys.keys.length / leftovers->len,
            TDM_EVIDENCE_RESOURCES);
  if (!self->allocations_grow)
    find_memory (self, devices);
}

const TdmFindingKind tdm_kind_not_destroyed = {
  .word = { .key = "not_destroyed",
            .title = N_ ("Not destroyed"),
            .explanation = N_ ("Objects were still there when their device was destroyed."),
            .needs = TDM_HAS_OBJECTS },
  .severity = TDM_FINDING_WARNING,
  .applies = is_own_device,
  .find = find,
};
