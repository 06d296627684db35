/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "groups/tdm-matcher.h"
#include "tdm-breakdown.h"

enum
{
  COLUMN_NAME,
  COLUMN_SHARE,
  COLUMN_COUNT,
  COLUMN_COUNTED,
  COLUMN_SIZE,
  COLUMN_DIMENSIONS,
  COLUMN_FORMAT,
  COLUMN_MIP_LEVELS,
  COLUMN_SAMPLES,
  COLUMN_DEPTH,
  N_COLUMNS
};

static TdmCell
get_image_cell (const TdmBreakdown *tree, const TdmBranch *branch, uint32_t column, TdmScratch *scratch)
{
  uint32_t row = tree->portions[branch->first].resource;
  const TdmDescription *image =
      row != TDM_NONE ? tdm_trace_get_description (tree->state->trace, tree->state->resources[row].id) : NULL;

  if (image == NULL || !tdm_description_has_shape (image)
      || !(column == COLUMN_FORMAT ? branch->has_one_format : branch->has_one_shape))
    return TDM_NULL_CELL;
  if (column == COLUMN_FORMAT)
    return tdm_cell_text (image->format_name);
  if (column != COLUMN_DIMENSIONS)
    return tdm_cell_count (column == COLUMN_SAMPLES ? image->samples : image->mip_levels);
  tdm_description_append_dimensions (image, tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmBranch *branch = tdm_breakdown_get (data, row + 1);
  TdmWide total = MAX (tdm_breakdown_get (data, 0)->counted, 1);
  g_autofree char *name = column == COLUMN_NAME ? tdm_breakdown_name (data, row + 1) : NULL;

  switch (column)
    {
    case COLUMN_NAME:
      return tdm_cell_text (g_string_append (tdm_scratch_begin_text (scratch), name)->str);
    case COLUMN_SHARE:
      return tdm_cell_number (TDM_CELL_PERCENT,
                              (uint64_t) (((TdmWide) branch->counted * 100 + total / 2) / total));
    case COLUMN_COUNT:
      return tdm_cell_if_known (TDM_CELL_COUNT, branch->n_resources);
    case COLUMN_COUNTED:
      return tdm_cell_bytes (branch->counted);
    case COLUMN_SIZE:
      return tdm_cell_bytes (branch->size);
    case COLUMN_DEPTH:
      return tdm_cell_id (branch->depth - 1);
    default:
      return get_image_cell (data, branch, column, scratch);
    }
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return tdm_breakdown_get (data, row + 1)->identity;
}

static uint32_t
get_depth (const void *data, uint32_t row)
{
  return tdm_breakdown_get (data, row + 1)->depth - 1;
}

/* The outermost classes start open, unless single things are all that they hold. */
static bool
starts_folded (const void *data, uint32_t row)
{
  const TdmBranch *branch = tdm_breakdown_get (data, row + 1);

  return branch->depth > 1 || branch->n_resources == 0 || branch->facet == TDM_FACET_FAMILY
         || branch->counted < tdm_breakdown_get (data, 0)->counted / 100;
}

static bool
matches (const void *data, uint32_t row, const char *folded, TdmScratch *scratch)
{
  const TdmBreakdown *tree = data;
  const TdmBranch *branch = tdm_breakdown_get (tree, row + 1);

  return branch->facet == TDM_FACET_NONE && branch->n_resources > 0
         && tdm_matcher_has_member (
             tdm_scratch_get_matcher (scratch, tree->state->trace, folded),
             tdm_live_resource_get_member (&tree->state->resources[tree->portions[branch->first].resource]));
}

TdmTable *
tdm_breakdown_table_new (const TdmBreakdown *breakdown)
{
  static const TdmColumn columns[N_COLUMNS] = {
    { "name", N_ ("Name"), TDM_CELL_TEXT, TDM_COLUMN_WIDE | TDM_COLUMN_TREE },
    { "share_percent", N_ ("Share"), TDM_CELL_PERCENT, TDM_COLUMN_BAR },
    { "resources", N_ ("Count"), TDM_CELL_COUNT, TDM_COLUMN_SUMMED },
    { "counted_bytes", N_ ("Counted"), TDM_CELL_BYTES, TDM_COLUMN_SUMMED },
    { "size_bytes", N_ ("Total size"), TDM_CELL_BYTES },
    { "dimensions", N_ ("Dimensions"), TDM_CELL_TEXT },
    { "format_name", N_ ("Format"), TDM_CELL_TEXT },
    { "mip_levels", N_ ("Mips"), TDM_CELL_COUNT },
    { "samples", N_ ("Samples"), TDM_CELL_COUNT },
    { "depth", N_ ("Depth"), TDM_CELL_ID, TDM_COLUMN_EXTRA },
  };
  static const char *const leading[] = { "name",       "counted_bytes", "share_percent",
                                         "resources",  "dimensions",    "format_name",
                                         "mip_levels", "samples",       NULL };
  static const TdmTableKind kind = { columns,
                                     N_COLUMNS,
                                     get_cell,
                                     .get_identity = get_identity,
                                     .get_depth = get_depth,
                                     .starts_folded = starts_folded,
                                     .matches = matches,
                                     .leading = leading };

  return tdm_table_new (&kind, breakdown->branches->len - 1, tdm_breakdown_ref (breakdown),
                        (GDestroyNotify) tdm_breakdown_unref);
}

const TdmBreakdown *
tdm_table_get_breakdown (const TdmTable *table)
{
  return table != NULL && table->kind.get_cell == get_cell ? table->data : NULL;
}

GArray *
tdm_breakdown_list_groups (const TdmBreakdown *self, uint64_t least)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0; row + 1 < self->branches->len; row++)
    {
      const TdmBranch *branch = tdm_breakdown_get (self, row + 1);

      g_array_append_vals (rows, &row, branch->counted >= least);
      row +=
          branch->facet == TDM_FACET_FAMILY || branch->n_inside == branch->n_portions ? branch->n_inside : 0;
    }
  return rows;
}
