/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#include "tdm-group-table.h"
#include "tdm-resource-table.h"

#define LEAST_TEXELS (512 * 512)
#define LEAST_SAVING (8 * TDM_MIB)
#define LEAST_PERCENT_OF_PEAK 2
#define MOST_FAMILIES 3
/* One byte a texel in place of four. */
#define SAVED_PERCENT 75
/* A texture that lives through less of the rounds is made on the fly, and cannot be compressed ahead. */
#define LEAST_LIFE_PERCENT 2

static bool
can_be_compressed (const TdmDescription *description)
{
  const char *format = description->format_name;

  if (description->usage != TDM_USAGE_TEXTURE || format == NULL || description->is_shareable
      || description->is_sparse || description->samples > 1)
    return false;

  bool is_only_read =
      (description->usage_flags & (TDM_IMAGE_FOR_READING | TDM_IMAGE_FOR_WRITING)) == TDM_IMAGE_FOR_READING;
  bool is_8_bit_color = g_str_has_prefix (format, "R8G8B8") || g_str_has_prefix (format, "B8G8R8")
                        || g_str_has_prefix (format, "A8B8G8R8");

  return is_only_read && is_8_bit_color && !g_str_has_suffix (format, "INT")
         && (uint32_t) description->width * description->height >= LEAST_TEXELS;
}

static bool
is_temporary (const TdmRounds *rounds, TdmSpan life)
{
  if (life.to > tdm_rounds_get_end_of_play (rounds))
    return false;

  uint64_t n_rounds = tdm_rounds_find (rounds, life.to) - tdm_rounds_find (rounds, life.from);

  return n_rounds * 100 < (uint64_t) rounds->count * LEAST_LIFE_PERCENT;
}

static GArray *
list_candidates (const TdmAnalysis *self, const TdmState *peak)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0; row < peak->n_resources; row++)
    {
      uint32_t id = peak->resources[row].id;

      if (can_be_compressed (tdm_trace_get_description (self->trace, id))
          && !tdm_analysis_is_explained (self, id)
          && !is_temporary (self->rounds, self->trace->resources[id].life))
        g_array_append_val (rows, row);
    }
  return rows;
}

static uint64_t
get_saving (TdmTally textures)
{
  return (uint64_t) ((TdmWide) textures.counted * SAVED_PERCENT / 100);
}

static void
report (TdmAnalysis *self, const TdmGroup *family, TdmTally textures, const GArray *candidates)
{
  const TdmState *peak = tdm_analysis_get_peak (self);
  const TdmDescription *description = tdm_trace_get_description (self->trace, family->first.id);
  g_autoptr (GArray) rows = tdm_group_find_members (family->id, peak, candidates);
  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_uncompressed, peak->time.ticks, textures.count,
                                          get_saving (textures));
  g_autofree char *name = tdm_finding_blame_family (finding, family->first.id);

  finding->saving =
      (TdmSaving){ .resources = g_array_new (FALSE, FALSE, sizeof (uint32_t)), .percent = SAVED_PERCENT };
  for (guint i = 0; i < rows->len; i++)
    g_array_append_val (finding->saving.resources, peak->resources[g_array_index (rows, uint32_t, i)].id);
  finding->title = g_strdup_printf (_ ("Compressing %s would save %s"), name, SIZE_TEXT (finding->size));
  tdm_finding_say (finding,
                   ngettext ("%s texture in %s takes %s at the peak.",
                             "%s textures in %s take %s at the peak.", textures.count),
                   COUNT_TEXT (textures.count), description->format_name, SIZE_TEXT (textures.counted));
  tdm_finding_say (finding, "%s", _ ("BC7 takes one byte a texel, for textures that do not change."));
  if (description->mip_levels <= 1)
    tdm_finding_say (finding, "%s", _ ("There are no mipmaps either."));
}

static void
find (TdmAnalysis *self)
{
  const TdmState *peak = tdm_analysis_get_peak (self);
  g_autoptr (GArray) candidates = list_candidates (self, peak);
  g_autoptr (TdmTable) textures = tdm_resource_table_new (peak, candidates);
  g_autoptr (TdmTable) families = tdm_group_table_new (textures, TDM_GROUP_BY_FAMILY);
  uint64_t least =
      MAX (LEAST_SAVING, (uint64_t) tdm_totals_sum (&peak->totals).virtual / 100 * LEAST_PERCENT_OF_PEAK);

  for (uint32_t row = 0; row < MIN (families->n_rows, MOST_FAMILIES); row++)
    {
      TdmTally tally = tdm_group_table_get_tallies (families, row)[1];

      if (get_saving (tally) >= least)
        report (self, tdm_group_table_get (families, row), tally, candidates);
    }
}

const TdmFindingKind tdm_kind_uncompressed = {
  .word = { .key = "uncompressed",
            .title = N_ ("Uncompressed textures"),
            .explanation =
                N_ ("Large colour textures at the peak would take a quarter if they were compressed."),
            .needs = TDM_HAS_DRIVER_DETAIL },
  .severity = TDM_FINDING_ADVICE,
  .find = find,
};
