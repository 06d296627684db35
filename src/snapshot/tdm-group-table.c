/* SPDX-License-Identifier: MIT */

#include "tdm-group-table.h"

#include <glib/gi18n.h>

#include "groups/tdm-matcher.h"
#include "tdm-resource-table.h"

enum
{
  COLUMN_FIRST_NAME,
  COLUMN_DESCRIPTION,
  COLUMN_USAGE,
  COLUMN_FIRST_FIGURE
};

/* A list by call site starts with that, and ends with the name; all others the other way round. */
/* clang-format off */
#define COLUMNS_FROM(first, first_title, last, last_title, last_flags, ...) \
  { { first, first_title, TDM_CELL_TEXT, TDM_COLUMN_WIDE }, \
    { "description", N_ ("RMV’s description"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA }, \
    { "usage", N_ ("Usage"), TDM_CELL_WORD }, __VA_ARGS__, \
    { "kind", N_ ("Description"), TDM_CELL_TEXT }, \
    { last, last_title, TDM_CELL_TEXT, last_flags } }
#define COLUMNS(...) \
  { COLUMNS_FROM ("name", N_ ("Name"), "call_site", N_ ("Call site"), TDM_COLUMN_WIDE, __VA_ARGS__), \
    COLUMNS_FROM ("call_site", N_ ("Call site"), "name", N_ ("Name"), TDM_COLUMN_EXTRA, __VA_ARGS__) }

static const TdmColumn columns[TDM_N_FIGURES][2][13] = {
  COLUMNS ({ "resources", N_ ("Count"), TDM_CELL_COUNT, TDM_COLUMN_SUMMED },
           { "size_bytes", N_ ("Total size"), TDM_CELL_BYTES, TDM_COLUMN_SUMMED },
           { "counted_bytes", N_ ("Counted"), TDM_CELL_BYTES, TDM_COLUMN_SUMMED }),
  COLUMNS ({ "delta_resources", N_ ("Change in count"), TDM_CELL_COUNT_CHANGE, TDM_COLUMN_SUMMED },
           { "delta_bytes", N_ ("Change in size"), TDM_CELL_BYTES_CHANGE, TDM_COLUMN_SUMMED },
           { "base_resources", N_ ("Base count"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA },
           { "base_bytes", N_ ("Base size"), TDM_CELL_BYTES },
           { "diff_resources", N_ ("Diff count"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA },
           { "diff_bytes", N_ ("Diff size"), TDM_CELL_BYTES },
           { "delta_counted_bytes", N_ ("Change in counted"), TDM_CELL_BYTES_CHANGE, TDM_COLUMN_SUMMED }),
  COLUMNS ({ "verdict", N_ ("Verdict"), TDM_CELL_WORD },
           { "delta_bytes", N_ ("Change in size"), TDM_CELL_BYTES_CHANGE, TDM_COLUMN_SUMMED },
           { "delta_resources", N_ ("Change in count"), TDM_CELL_COUNT_CHANGE },
           { "first_bytes", N_ ("First size"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
           { "last_bytes", N_ ("Last size"), TDM_CELL_BYTES }),
};
/* clang-format on */

static const uint32_t n_figures[TDM_N_FIGURES] = { 3, 7, 5 };

static uint32_t
number_at (const TdmGroupList *list, uint32_t row)
{
  return g_array_index (list->order, uint32_t, row);
}

static TdmCell
get_figure (const TdmGroupList *list, uint32_t number, uint32_t figure)
{
  static const TdmWord verdicts[] = { { "growing", N_ ("Growing") },
                                      { "settled", N_ ("Settled") },
                                      { "varying", N_ ("Varying") } };
  const TdmTally *first = tdm_groups_get_tallies (list->groups, number);
  const TdmTally *last = first + list->groups->n_moments - 1;
  TdmTally change = tdm_groups_get_change (list->groups, number);
  const int64_t values[TDM_N_FIGURES][7] = {
    { last->count, last->bytes, last->counted },
    { change.count, change.bytes, first->count, first->bytes, last->count, last->bytes, change.counted },
    { 0, change.bytes, change.count, first->bytes, last->bytes },
  };
  TdmCellKind kind = columns[list->figures][0][COLUMN_FIRST_FIGURE + figure].kind;

  if (list->resources != NULL && figure == 2 && tdm_resource_table_get_state (list->resources)->is_range)
    return TDM_NULL_CELL;
  return kind == TDM_CELL_WORD ? tdm_cell_word (&verdicts[list->verdicts[number]])
                               : tdm_cell_number (kind, values[list->figures][figure]);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmGroupList *list = data;
  const TdmGroup *group = tdm_groups_get (list->groups, number_at (list, row));
  uint32_t kind_column = COLUMN_FIRST_FIGURE + n_figures[list->figures];

  /* Tensors have no other column that would say what such a row is. */
  if (column == COLUMN_FIRST_NAME && group->name == NULL
      && list->groups->traces[0]->origin.dialect == TDM_DIALECT_TENSORS)
    return tdm_cell_text (_ ("No line of the script"));
  if (column == COLUMN_FIRST_NAME || column > kind_column)
    return tdm_cell_text (column == COLUMN_FIRST_NAME || list->groups->grouping == TDM_GROUP_BY_CALL_SITE
                              ? group->name
                              : group->site);
  if (column == COLUMN_USAGE)
    return tdm_cell_word (group->remainder != NULL ? group->remainder : &tdm_usage_words[group->usage]);
  if (column != COLUMN_DESCRIPTION && column != kind_column)
    return get_figure (list, number_at (list, row), column - COLUMN_FIRST_FIGURE);
  (column == kind_column ? tdm_group_append_kind
                         : tdm_group_append_description) (group, tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  const TdmGroupList *list = data;

  return tdm_groups_get (list->groups, number_at (list, row))->id.key;
}

/* By any of its members' stacks. All groups are decided at the first call. */
static bool
matches (const void *data, uint32_t row, const char *folded, TdmScratch *scratch)
{
  const TdmGroups *groups = ((const TdmGroupList *) data)->groups;

  if (scratch->cache == NULL)
    {
      g_autoptr (TdmMatcher) first = tdm_matcher_new (groups->traces[0], folded);
      g_autoptr (TdmMatcher) second = tdm_matcher_new (groups->traces[1], folded);
      bool *found = scratch->cache = g_new0 (bool, groups->groups->len);

      scratch->free_cache = g_free;
      for (size_t i = 0; i < groups->stacks.keys.length; i++)
        {
          uint64_t key = groups->stacks.keys.items[i];

          found[key >> 32] |= tdm_matcher_has_stack (key & 1 ? second : first, (uint32_t) key >> 1);
        }
    }
  return ((const bool *) scratch->cache)[number_at (data, row)];
}

static void
list_free (void *data)
{
  TdmGroupList *list = data;

  tdm_groups_unref (list->groups);
  g_array_unref (list->order);
  g_clear_pointer (&list->resources, tdm_table_unref);
  g_free (list->verdicts);
  g_free (list);
}

TdmTable *
tdm_group_list_table_new (TdmGroupList list)
{
  static const char *const by_name[] = {
    "name",          "usage", "verdict",   "delta_bytes", "delta_resources", "resources", "size_bytes",
    "counted_bytes", "kind",  "call_site", NULL
  };
  static const char *const by_site[] = { "call_site",   "usage",           "verdict",
                                         "delta_bytes", "delta_resources", "resources",
                                         "size_bytes",  "counted_bytes",   "kind",
                                         NULL };
  bool is_by_site = list.groups->grouping == TDM_GROUP_BY_CALL_SITE;
  TdmTableKind kind = { columns[list.figures][is_by_site],
                        COLUMN_FIRST_FIGURE + n_figures[list.figures] + 2,
                        get_cell,
                        .get_identity = get_identity,
                        .matches = matches,
                        .leading = is_by_site ? by_site : by_name };

  return tdm_table_new (&kind, list.order->len, g_memdup2 (&list, sizeof list), list_free);
}

TdmTable *
tdm_group_table_new (const TdmTable *resources, TdmGrouping grouping)
{
  const TdmState *states[2];
  g_autoptr (GArray) first = tdm_resource_table_list_rows (resources, 0, &states[0]);
  g_autoptr (GArray) second = tdm_resource_table_list_rows (resources, 1, &states[1]);
  /* A single moment is the change from nothing. */
  TdmGroups *groups = tdm_groups_new (states[0]->trace, states[1]->trace, 2, grouping);

  tdm_groups_add (groups, 1, states[0], first, false);
  tdm_groups_add (groups, 1, states[1], second, false);
  return tdm_group_list_table_new ((TdmGroupList){ groups, tdm_groups_list_changed (groups, true),
                                                   TDM_FIGURES_TOTAL, tdm_table_ref (resources) });
}

TdmTable *
tdm_group_table_unfold (const TdmTable *table, uint32_t row)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  const TdmState *states[2];

  for (size_t side = 0; side < G_N_ELEMENTS (states); side++)
    {
      g_autoptr (GArray) listed =
          tdm_resource_table_list_rows (tdm_table_get_groups (table)->resources, side, &states[side]);
      g_autoptr (GArray) found =
          tdm_group_find_members (tdm_group_table_get (table, row)->id, states[side], listed);

      for (guint i = 0; i < found->len; i++)
        g_array_append_vals (
            members, &(uint32_t){ g_array_index (found, uint32_t, i) | (side > 0 ? TDM_ROW_OF_SECOND : 0) },
            1);
    }
  return tdm_resource_table_new_for_two (states[0], states[1], members);
}

const TdmGroupList *
tdm_table_get_groups (const TdmTable *table)
{
  return table != NULL && table->kind.get_cell == get_cell ? table->data : NULL;
}

const TdmGroup *
tdm_group_table_get (const TdmTable *table, uint32_t row)
{
  return tdm_groups_get (tdm_table_get_groups (table)->groups, number_at (table->data, row));
}

const TdmTally *
tdm_group_table_get_tallies (const TdmTable *table, uint32_t row)
{
  return tdm_groups_get_tallies (tdm_table_get_groups (table)->groups, number_at (table->data, row));
}
