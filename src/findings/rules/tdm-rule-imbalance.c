/* SPDX-License-Identifier: MIT */

/* The devices of one run should look alike, and the fullest runs out first. */

#include "rules/tdm-analysis.h"

#include "tdm-groups.h"

/* A device stands out if its peak is this far above the usual one. */
#define LEAST_PERCENT 10
#define LEAST_BYTES ((int64_t) (64 * TDM_MIB))

static int
compare_peaks (const void *a, const void *b)
{
  const TdmTrace *left = *(const TdmTrace *const *) a;
  const TdmTrace *right = *(const TdmTrace *const *) b;
  int order = TDM_COMPARE (tdm_trace_get_main_peak (left).bytes, tdm_trace_get_main_peak (right).bytes);

  return order != 0 ? order : TDM_COMPARE (left->origin.device, right->origin.device);
}

/* From the lowest peak up. */
static GPtrArray *
list_others (const TdmAnalysis *self)
{
  GPtrArray *others = g_ptr_array_new ();

  for (guint i = 0; i < self->devices->len; i++)
    {
      TdmTrace *other = self->devices->pdata[i];

      if (other != self->trace && other->origin.is_rank == self->trace->origin.is_rank
          && other->origin.device != self->trace->origin.device)
        g_ptr_array_add (others, other);
    }
  g_ptr_array_sort (others, compare_peaks);
  return others;
}

static bool
is_far_above (const TdmTrace *trace, const TdmTrace *other)
{
  int64_t level = tdm_trace_get_main_peak (other).bytes;

  return tdm_trace_get_main_peak (trace).bytes - level >= MAX (LEAST_BYTES, level / 100 * LEAST_PERCENT);
}

/* Blames the family whose excess over @usual comes closest to the difference of the peaks. A larger excess is
 * one that another family makes up for, as where the devices run different lines. */
static void
blame (TdmAnalysis *self, TdmFinding *finding, const TdmTrace *usual)
{
  g_autoptr (TdmState) base = tdm_state_new (usual, tdm_trace_get_main_peak (usual).ticks);
  g_autoptr (TdmState) own = tdm_state_new (self->trace, finding->ticks);
  g_autoptr (TdmGroups) families = tdm_groups_new (self->trace, usual, 2, TDM_GROUP_BY_FAMILY);
  uint32_t best = TDM_NONE;
  int64_t explained = 0;
  int64_t gap = (int64_t) finding->size;

  tdm_groups_add (families, 1, own, NULL, false);
  tdm_groups_add (families, 0, base, NULL, true);
  for (uint32_t family = 0; family < families->groups->len; family++)
    {
      int64_t excess = tdm_groups_get_change (families, family).counted;

      if (excess > 0 && (best == TDM_NONE || tdm_magnitude (gap - excess) < tdm_magnitude (gap - explained)))
        {
          best = family;
          explained = excess;
        }
    }
  if (best == TDM_NONE)
    return;

  g_autofree char *title = tdm_groups_make_title (families, best);
  g_autofree char *quoted = tdm_quote (title);

  g_free (tdm_finding_blame_family (finding, tdm_groups_get (families, best)->first.id));
  tdm_finding_say (finding, _ ("It has %s more of %s."), SIZE_TEXT (explained), quoted);
}

static void
find (TdmAnalysis *self)
{
  g_autoptr (GPtrArray) others = list_others (self);
  TdmPeak peak = tdm_trace_get_main_peak (self->trace);

  if (others->len == 0 || peak.ticks < self->from || peak.ticks > self->to)
    return;

  const TdmTrace *usual = others->pdata[others->len / 2];
  int64_t level = tdm_trace_get_main_peak (usual).bytes;
  bool is_high = is_far_above (self->trace, usual);
  /* Of two devices, the fuller one is named. */
  bool is_low = others->len > 1 && is_far_above (others->pdata[0], self->trace);

  if (!is_high && !is_low)
    return;

  TdmFinding *finding =
      tdm_analysis_add (self, &tdm_kind_imbalance, peak.ticks, 1, tdm_magnitude (peak.bytes - level));
  g_autofree char *file = g_filename_display_basename (self->trace->path);

  finding->title = g_strdup_printf (is_high ? _ ("Its peak is %s above that of the other devices")
                                            : _ ("Its peak is %s below that of the other devices"),
                                    SIZE_TEXT (finding->size));
  tdm_finding_say (finding, _ ("It reaches %s, and device %u, which is typical of the others, reaches %s."),
                   SIZE_TEXT (peak.bytes), usual->origin.device, SIZE_TEXT (level));
  if (!g_str_equal (self->trace->path, usual->path))
    tdm_finding_say (finding, _ ("Its file is “%s”."), file);
  if (is_high)
    blame (self, finding, usual);
}

static bool
has_several_devices (const TdmTrace *trace)
{
  return __builtin_popcountll (trace->origin.devices) > 1;
}

static const char *
get_obstacle (const TdmAnalysis *self)
{
  return self->devices->len < 2 ? _ ("Only one device was read.") : NULL;
}

const TdmFindingKind tdm_kind_imbalance = {
  .word = { .key = "imbalance",
            .title = N_ ("Imbalance"),
            .explanation = N_ ("One device of a run needs far more or far less memory than the others.") },
  .severity = TDM_FINDING_ADVICE,
  .help_page = "pytorch#several-ranks",
  .applies = has_several_devices,
  .get_obstacle = get_obstacle,
  .find = find,
};
