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

/* NULL for an unbound range. */
static const TdmDescription *
get_first_description (const TdmBreakdown *tree, const TdmBranch *branch)
{
  uint32_t row = tree->portions[branch->first].resource;

  return row != TDM_NONE ? tdm_trace_get_description (tree->state->trace, tree->state->resources[row].id)
                         : NULL;
}

static TdmCell
get_image_cell (const TdmBreakdown *tree, const TdmBranch *branch, uint32_t column, TdmScratch *scratch)
{
  const TdmDescription *image = get_first_description (tree, branch);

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

  switch (column)
    {
    case COLUMN_NAME:
      return tdm_scratch_take_text (scratch, tdm_breakdown_name (data, row + 1));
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

static TdmCell
show_cell (const void *data, uint32_t row, uint32_t column, TdmCell value, TdmScratch *scratch)
{
  const TdmBranch *branch = tdm_breakdown_get (data, row + 1);

  if (column != COLUMN_DIMENSIONS || value.kind == TDM_CELL_NULL || !branch->has_one_layer_count)
    return value;
  tdm_description_append_shape (get_first_description (data, branch), tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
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
    [COLUMN_NAME] = {
      .key = "name",
      .title = N_ ("Name"),
      .explanation = N_ ("A group, a resource or an unbound range."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE | TDM_COLUMN_TREE,
      .priority = TDM_PRIORITY_ESSENTIAL,
    },
    [COLUMN_SHARE] = {
      .key = "share_percent",
      .title = N_ ("Share"),
      .explanation = N_ ("Its share of all that is shown."),
      .kind = TDM_CELL_PERCENT,
      .flags = TDM_COLUMN_BAR,
      .priority = TDM_PRIORITY_HIGH,
    },
    [COLUMN_COUNT] = {
      .key = "resources",
      .title = N_ ("Count"),
      .explanation = N_ ("How many resources the group has."),
      .kind = TDM_CELL_COUNT,
      .flags = TDM_COLUMN_SUMMED,
    },
    [COLUMN_COUNTED] = {
      .key = "counted_bytes",
      .title = N_ ("Counted"),
      .explanation = N_ ("The memory that it really takes, with each byte that resources share counted only once."),
      .kind = TDM_CELL_BYTES,
      .flags = TDM_COLUMN_SUMMED,
      .noun = TDM_NOUN_COUNTED,
      .priority = TDM_PRIORITY_ESSENTIAL,
    },
    [COLUMN_SIZE] = {
      .key = "size_bytes",
      .title = N_ ("Total size"),
      .explanation = N_ ("The sum of the sizes, which is more than the memory taken where resources share bytes."),
      .kind = TDM_CELL_BYTES,
      .needs = TDM_HAS_ALIASING,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_DIMENSIONS] = {
      .key = "dimensions",
      .title = N_ ("Dimensions"),
      .explanation = N_ ("An image’s width and height, with its depth or its layers."),
      .kind = TDM_CELL_TEXT,
      .needs = TDM_HAS_DRIVER_DETAIL,
    },
    [COLUMN_FORMAT] = {
      .key = "format_name",
      .title = N_ ("Format"),
      .explanation = N_ ("An image’s format, as programmers write it."),
      .kind = TDM_CELL_TEXT,
      .needs = TDM_HAS_DRIVER_DETAIL,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_MIP_LEVELS] = {
      .key = "mip_levels",
      .title = N_ ("Mips"),
      .explanation = N_ ("How many mip levels an image has."),
      .kind = TDM_CELL_COUNT,
      .needs = TDM_HAS_DRIVER_DETAIL,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_SAMPLES] = {
      .key = "samples",
      .title = N_ ("Samples"),
      .explanation = N_ ("How many samples an image has for each pixel."),
      .kind = TDM_CELL_COUNT,
      .needs = TDM_HAS_DRIVER_DETAIL,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_DEPTH] = {
      .key = "depth",
      .title = N_ ("Depth"),
      .explanation = N_ ("How deep the row lies in the tree."),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
    },
  };
  static const char *const leading[] = { "name",       "counted_bytes", "share_percent",
                                         "resources",  "dimensions",    "format_name",
                                         "mip_levels", "samples",       NULL };
  static const TdmTableKind kind = {
    .columns = columns,
    .n_columns = N_COLUMNS,
    .get_cell = get_cell,
    .show_cell = show_cell,
    .get_identity = get_identity,
    .get_depth = get_depth,
    .starts_folded = starts_folded,
    .matches = matches,
    .leading = leading,
  };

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

      if (branch->counted >= least)
        g_array_append_val (rows, row);
      if (branch->facet == TDM_FACET_FAMILY || branch->n_inside == branch->n_portions)
        row += branch->n_inside;
    }
  return rows;
}
