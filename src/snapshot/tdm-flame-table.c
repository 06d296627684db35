/* SPDX-License-Identifier: MIT */

/* A flame graph's tree as a table, and as folded stacks. */

#include "tdm-flame.h"

#include <glib/gi18n.h>
#include <inttypes.h>

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmFlame *flame = data;
  const TdmFlameNode *node = tdm_flame_get (flame, row);
  const TdmCell cells[] = {
    tdm_flame_get_bytes (flame, row),
    tdm_cell_number (flame->states[0] != NULL ? TDM_CELL_COUNT_CHANGE : TDM_CELL_COUNT, node->tally.count),
    tdm_cell_id (node->depth),
    tdm_cell_text (tdm_flame_get_name (flame, row)),
    tdm_cell_number (tdm_flame_get_bytes (flame, row).kind, node->tally.counted),
  };

  return cells[column];
}

static uint32_t
get_depth (const void *data, uint32_t row)
{
  return tdm_flame_get (data, row)->depth;
}

TdmTable *
tdm_flame_table_new (const TdmFlame *flame)
{
#define TREE_COLUMNS                                                                                         \
  { "depth", N_ ("Depth"), TDM_CELL_ID, TDM_COLUMN_EXTRA },                                                  \
  {                                                                                                          \
    "function", N_ ("Function"), TDM_CELL_TEXT, TDM_COLUMN_TREE | TDM_COLUMN_WIDE                            \
  }
  static const TdmColumn columns[][5] = {
    { { "size_bytes", N_ ("Total size"), TDM_CELL_BYTES },
      { "count", N_ ("Count"), TDM_CELL_COUNT },
      TREE_COLUMNS,
      { "counted_bytes", N_ ("Counted"), TDM_CELL_BYTES } },
    { { "delta_bytes", N_ ("Change in size"), TDM_CELL_BYTES_CHANGE },
      { "delta_count", N_ ("Change in count"), TDM_CELL_COUNT_CHANGE },
      TREE_COLUMNS,
      { "delta_counted_bytes", N_ ("Change in counted"), TDM_CELL_BYTES_CHANGE } },
  };
  static const char *const leading[] = { "size_bytes", "counted_bytes", "delta_bytes", "delta_counted_bytes",
                                         NULL };

  return tdm_table_new (&(TdmTableKind){ columns[flame->states[0] != NULL], G_N_ELEMENTS (*columns), get_cell,
                                         .get_depth = get_depth, .leading = leading },
                        flame->nodes->len, tdm_flame_ref (flame), (GDestroyNotify) tdm_flame_unref);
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
