/* SPDX-License-Identifier: MIT */

/* A flame graph's tree as a table, and as folded stacks. */

#include "tdm-flame.h"

#include <glib/gi18n.h>
#include <inttypes.h>

enum
{
  COLUMN_SIZE,
  COLUMN_SIZE_CHANGE,
  COLUMN_COUNT,
  COLUMN_COUNT_CHANGE,
  COLUMN_DEPTH,
  COLUMN_FUNCTION,
  COLUMN_COUNTED,
  COLUMN_COUNTED_CHANGE,
  N_COLUMNS
};

static const TdmColumn columns[N_COLUMNS] = {
  [COLUMN_SIZE] = {
    .key = "size_bytes",
    .title = N_ ("Total size"),
    .explanation = N_ ("The sum of the sizes, which is more than the memory taken where resources share bytes."),
    .kind = TDM_CELL_BYTES,
    .needs = TDM_HAS_ALIASING,
  },
  [COLUMN_SIZE_CHANGE] = {
    .key = "delta_bytes",
    .title = N_ ("Change in size"),
    .explanation = N_ ("How much the sum of the sizes has changed."),
    .kind = TDM_CELL_BYTES_CHANGE,
    .needs = TDM_HAS_ALIASING,
  },
  [COLUMN_COUNT] = {
    .key = "count",
    .title = N_ ("Count"),
    .explanation = N_ ("How many things that are alive were made under this function."),
    .kind = TDM_CELL_COUNT,
  },
  [COLUMN_COUNT_CHANGE] = {
    .key = "delta_count",
    .title = N_ ("Change in count"),
    .explanation = N_ ("How much their number has changed."),
    .kind = TDM_CELL_COUNT_CHANGE,
  },
  [COLUMN_DEPTH] = {
    .key = "depth",
    .title = N_ ("Depth"),
    .explanation = N_ ("How deep the row lies in the tree."),
    .kind = TDM_CELL_ID,
    .flags = TDM_COLUMN_EXTRA,
  },
  [COLUMN_FUNCTION] = {
    .key = "function",
    .title = N_ ("Function"),
    .explanation = N_ ("A function of the call stack, with its line."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_TREE | TDM_COLUMN_WIDE,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_COUNTED] = {
    .key = "counted_bytes",
    .title = N_ ("Counted"),
    .explanation = N_ ("The memory that it really takes, with each byte that resources share counted only once."),
    .kind = TDM_CELL_BYTES,
    .noun = TDM_NOUN_COUNTED,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_COUNTED_CHANGE] = {
    .key = "delta_counted_bytes",
    .title = N_ ("Change in memory"),
    .explanation = N_ ("The change in the memory really taken, with each byte that resources share counted only once."),
    .kind = TDM_CELL_BYTES_CHANGE,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
};

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmFlameNode *node = tdm_flame_get (data, row);
  TdmCellKind kind = columns[column].kind;

  switch (column)
    {
    case COLUMN_SIZE:
    case COLUMN_SIZE_CHANGE:
      return tdm_cell_number (kind, node->tally.bytes);
    case COLUMN_COUNT:
    case COLUMN_COUNT_CHANGE:
      return tdm_cell_number (kind, node->tally.count);
    case COLUMN_DEPTH:
      return tdm_cell_id (node->depth);
    case COLUMN_FUNCTION:
      return tdm_cell_text (tdm_flame_get_name (data, row));
    default:
      return tdm_cell_number (kind, node->tally.counted);
    }
}

static uint32_t
get_depth (const void *data, uint32_t row)
{
  return tdm_flame_get (data, row)->depth;
}

TdmTable *
tdm_flame_table_new (const TdmFlame *flame)
{
  static const char *const leading[] = { "size_bytes", "counted_bytes", "delta_bytes", "delta_counted_bytes",
                                         NULL };
  static const TdmTableKind all = {
    .columns = columns,
    .n_columns = N_COLUMNS,
    .get_cell = get_cell,
    .get_depth = get_depth,
    .leading = leading,
  };
  TdmColumnSet totals =
      TDM_COLUMN_BIT (COLUMN_SIZE) | TDM_COLUMN_BIT (COLUMN_COUNT) | TDM_COLUMN_BIT (COLUMN_COUNTED);
  TdmColumnSet changes = TDM_COLUMN_BIT (COLUMN_SIZE_CHANGE) | TDM_COLUMN_BIT (COLUMN_COUNT_CHANGE)
                         | TDM_COLUMN_BIT (COLUMN_COUNTED_CHANGE);
  TdmTableKind kind = tdm_table_kind_pick (&all, flame->states[0] != NULL ? ~totals : ~changes);

  return tdm_table_new (&kind, flame->nodes->len, tdm_flame_ref (flame), (GDestroyNotify) tdm_flame_unref);
}

const TdmFlame *
tdm_flame_table_get_flame (const TdmTable *table)
{
  return table->data;
}

void
tdm_flame_write_folded (const TdmFlame *self, FILE *out)
{
  g_autoptr (GString) path = g_string_new (NULL);
  g_autofree size_t *lengths = g_new0 (size_t, self->n_levels);

  for (uint32_t i = 1; i < self->nodes->len && !ferror (out); i++)
    {
      const TdmFlameNode *node = tdm_flame_get (self, i);
      g_autofree char *name = g_strdelimit (tdm_text_printable (tdm_flame_get_name (self, i)), ";", ',');

      g_string_append_printf (g_string_truncate (path, lengths[node->depth - 1]), "%s%s",
                              node->depth > 1 ? ";" : "", name);
      lengths[node->depth] = path->len;
      if (node->own_bytes != 0)
        fprintf (out, "%s %" PRId64 "\n", path->str, node->own_bytes);
    }
}
