/* SPDX-License-Identifier: MIT */

#include "tdm-group-table.h"

#include <glib/gi18n.h>

#include "groups/tdm-matcher.h"
#include "tdm-resource-table.h"

/* Programs get the columns in this order, which is why three stand here twice. */
enum
{
  COLUMN_NAME,
  COLUMN_LEADING_SITE,
  COLUMN_DESCRIPTION,
  COLUMN_USAGE,
  COLUMN_COUNT,
  COLUMN_SIZE,
  COLUMN_COUNTED,
  COLUMN_VERDICT,
  COLUMN_COUNT_CHANGE,
  COLUMN_SIZE_CHANGE,
  COLUMN_TREND_COUNT_CHANGE,
  COLUMN_BASE_COUNT,
  COLUMN_BASE_SIZE,
  COLUMN_DIFF_COUNT,
  COLUMN_DIFF_SIZE,
  COLUMN_COUNTED_CHANGE,
  COLUMN_FIRST_SIZE,
  COLUMN_LAST_SIZE,
  COLUMN_KIND,
  COLUMN_SITE,
  COLUMN_TRAILING_NAME,
  COLUMN_SCRIPT_SITE,
  N_COLUMNS
};

static const TdmColumn columns[N_COLUMNS] = {
  [COLUMN_NAME] = {
    .key = "name",
    .title = N_ ("Name"),
    .explanation = N_ ("What the resources of the group have in common."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_WIDE,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_LEADING_SITE] = {
    .key = "call_site",
    .title = N_ ("Call site"),
    .explanation = N_ ("The innermost line of the program’s own code that made it."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_WIDE,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_DESCRIPTION] = {
    .key = "description",
    .title = N_ ("RMV’s description"),
    .explanation = N_ ("Their dimensions and format as Radeon Memory Visualizer spells them, or their size."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_DRIVER_DETAIL,
  },
  [COLUMN_USAGE] = {
    .key = "usage",
    .title = N_ ("Usage"),
    .explanation = N_ ("What it is used for."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_USAGES,
  },
  [COLUMN_COUNT] = {
    .key = "resources",
    .title = N_ ("Count"),
    .explanation = N_ ("How many resources the group has."),
    .kind = TDM_CELL_COUNT,
    .flags = TDM_COLUMN_SUMMED,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_SIZE] = {
    .key = "size_bytes",
    .title = N_ ("Total size"),
    .explanation = N_ ("The sum of the sizes, which is more than the memory taken where resources share bytes."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_SUMMED,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_COUNTED] = {
    .key = "counted_bytes",
    .title = N_ ("Counted"),
    .explanation = N_ ("The memory that it really takes, with each byte that resources share counted only once."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_SUMMED,
    .noun = TDM_NOUN_COUNTED,
    .needs = TDM_HAS_ALIASING,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_VERDICT] = {
    .key = "verdict",
    .title = N_ ("Verdict"),
    .explanation = N_ ("Whether the group keeps growing, has settled, or goes up and down."),
    .kind = TDM_CELL_WORD,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_COUNT_CHANGE] = {
    .key = "delta_resources",
    .title = N_ ("Change in count"),
    .explanation = N_ ("How much the number of resources has changed."),
    .kind = TDM_CELL_COUNT_CHANGE,
    .flags = TDM_COLUMN_SUMMED,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_SIZE_CHANGE] = {
    .key = "delta_bytes",
    .title = N_ ("Change in size"),
    .explanation = N_ ("How much the sum of the sizes has changed."),
    .kind = TDM_CELL_BYTES_CHANGE,
    .flags = TDM_COLUMN_SUMMED,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_TREND_COUNT_CHANGE] = {
    .key = "delta_resources",
    .title = N_ ("Change in count"),
    .explanation = N_ ("How much the number of resources has changed."),
    .kind = TDM_CELL_COUNT_CHANGE,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_BASE_COUNT] = {
    .key = "base_resources",
    .title = N_ ("Base count"),
    .explanation = N_ ("How many resources it has at the first of the two moments."),
    .kind = TDM_CELL_COUNT,
    .flags = TDM_COLUMN_EXTRA,
  },
  [COLUMN_BASE_SIZE] = {
    .key = "base_bytes",
    .title = N_ ("Base size"),
    .explanation = N_ ("The sum of their sizes at the first of the two moments."),
    .kind = TDM_CELL_BYTES,
  },
  [COLUMN_DIFF_COUNT] = {
    .key = "diff_resources",
    .title = N_ ("Diff count"),
    .explanation = N_ ("How many resources it has at the second of the two moments."),
    .kind = TDM_CELL_COUNT,
    .flags = TDM_COLUMN_EXTRA,
  },
  [COLUMN_DIFF_SIZE] = {
    .key = "diff_bytes",
    .title = N_ ("Diff size"),
    .explanation = N_ ("The sum of their sizes at the second of the two moments."),
    .kind = TDM_CELL_BYTES,
  },
  [COLUMN_COUNTED_CHANGE] = {
    .key = "delta_counted_bytes",
    .title = N_ ("Change in memory"),
    .explanation = N_ ("The change in the memory really taken, with each byte that resources share counted only once."),
    .kind = TDM_CELL_BYTES_CHANGE,
    .flags = TDM_COLUMN_SUMMED,
    .needs = TDM_HAS_ALIASING,
  },
  [COLUMN_FIRST_SIZE] = {
    .key = "first_bytes",
    .title = N_ ("First size"),
    .explanation = N_ ("The sum of the sizes at the first moment."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_EXTRA,
  },
  [COLUMN_LAST_SIZE] = {
    .key = "last_bytes",
    .title = N_ ("Last size"),
    .explanation = N_ ("The sum of the sizes at the last moment."),
    .kind = TDM_CELL_BYTES,
  },
  [COLUMN_KIND] = {
    .key = "kind",
    .title = N_ ("Description"),
    .explanation = N_ ("The dimensions, format or size that all its resources share."),
    .kind = TDM_CELL_TEXT,
    .needs = TDM_HAS_USAGES,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_SITE] = {
    .key = "call_site",
    .title = N_ ("Call site"),
    .explanation = N_ ("The innermost line of the program’s own code that made it."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_WIDE | TDM_COLUMN_SITE,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_TRAILING_NAME] = {
    .key = "name",
    .title = N_ ("Name"),
    .explanation = N_ ("What the resources of the group have in common."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_EXTRA,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_SCRIPT_SITE] = {
    .key = "script_site",
    .title = N_ ("Called from"),
    .explanation = N_ ("The script’s own line, where the call site lies in an installed package."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_WIDE,
    .needs = TDM_HAS_SITE_NAMES,
    .priority = TDM_PRIORITY_LOW,
  },
};

#define BIT(name) TDM_COLUMN_BIT (COLUMN_##name)

static const TdmColumnSet figure_columns[TDM_N_FIGURES] = {
  [TDM_FIGURES_TOTAL] = BIT (COUNT) | BIT (SIZE) | BIT (COUNTED),
  [TDM_FIGURES_CHANGE] = BIT (COUNT_CHANGE) | BIT (SIZE_CHANGE) | BIT (BASE_COUNT) | BIT (BASE_SIZE)
                         | BIT (DIFF_COUNT) | BIT (DIFF_SIZE) | BIT (COUNTED_CHANGE),
  [TDM_FIGURES_TREND] =
      BIT (VERDICT) | BIT (SIZE_CHANGE) | BIT (TREND_COUNT_CHANGE) | BIT (FIRST_SIZE) | BIT (LAST_SIZE),
};

static uint32_t
number_at (const TdmGroupList *list, uint32_t row)
{
  return g_array_index (list->order, uint32_t, row);
}

static TdmCell
get_figure (const TdmGroupList *list, uint32_t number, uint32_t column)
{
  const TdmTally *first = tdm_groups_get_tallies (list->groups, number);
  const TdmTally *last = first + list->groups->n_moments - 1;
  TdmTally change = tdm_groups_get_change (list->groups, number);
  bool is_of_range = list->resources != NULL && tdm_resource_table_get_state (list->resources)->is_range;

  switch (column)
    {
    case COLUMN_BASE_COUNT:
      return tdm_cell_count (first->count);
    case COLUMN_COUNT:
    case COLUMN_DIFF_COUNT:
      return tdm_cell_count (last->count);
    case COLUMN_BASE_SIZE:
    case COLUMN_FIRST_SIZE:
      return tdm_cell_bytes (first->bytes);
    case COLUMN_SIZE:
    case COLUMN_DIFF_SIZE:
    case COLUMN_LAST_SIZE:
      return tdm_cell_bytes (last->bytes);
    case COLUMN_COUNTED:
      return is_of_range ? TDM_NULL_CELL : tdm_cell_bytes (last->counted);
    case COLUMN_COUNT_CHANGE:
    case COLUMN_TREND_COUNT_CHANGE:
      return tdm_cell_count_change (change.count);
    case COLUMN_SIZE_CHANGE:
      return tdm_cell_bytes_change (change.bytes);
    default:
      return tdm_cell_bytes_change (change.counted);
    }
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  static const TdmWord verdicts[] = {
    [TDM_VERDICT_GROWING] = { .key = "growing", .title = N_ ("Growing") },
    [TDM_VERDICT_SETTLED] = { .key = "settled", .title = N_ ("Settled") },
    [TDM_VERDICT_VARYING] = { .key = "varying", .title = N_ ("Varying") },
  };
  const TdmGroupList *list = data;
  uint32_t number = number_at (list, row);
  const TdmGroup *group = tdm_groups_get (list->groups, number);

  switch (column)
    {
    case COLUMN_NAME:
    case COLUMN_LEADING_SITE:
    case COLUMN_TRAILING_NAME:
      return tdm_cell_text (group->name);
    case COLUMN_SITE:
      return tdm_cell_text (group->site);
    case COLUMN_SCRIPT_SITE:
      return tdm_cell_text (group->script_site);
    case COLUMN_USAGE:
      return tdm_cell_word (group->remainder != NULL ? group->remainder : &tdm_usage_words[group->usage]);
    case COLUMN_VERDICT:
      return tdm_cell_word (&verdicts[list->verdicts[number]]);
    case COLUMN_DESCRIPTION:
      tdm_group_append_description (group, tdm_scratch_begin_text (scratch));
      return tdm_cell_text (scratch->text->str);
    case COLUMN_KIND:
      tdm_group_append_kind (group, tdm_scratch_begin_text (scratch));
      return tdm_cell_text (scratch->text->str);
    default:
      return get_figure (list, number, column);
    }
}

static TdmCell
show_cell (const void *data, uint32_t row, uint32_t column, TdmCell value, TdmScratch *scratch)
{
  const TdmGroupList *list = data;
  bool needs_title = value.kind == TDM_CELL_NULL || list->groups->grouping == TDM_GROUP_BY_ROLE
                     || list->groups->grouping == TDM_GROUP_BY_USE;

  if ((column == COLUMN_NAME || column == COLUMN_LEADING_SITE) && needs_title
      && tdm_groups_get (list->groups, number_at (list, row))->remainder == NULL)
    return tdm_scratch_take_text (scratch, tdm_groups_make_title (list->groups, number_at (list, row)));
  return value;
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
          TdmGroupStack entry = tdm_groups_get_stack (groups, i);

          found[entry.group] |= tdm_matcher_has_stack (entry.side == 0 ? first : second, entry.stack);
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
  static const char *const by_name[] = { "name",        "usage",           "verdict",
                                         "delta_bytes", "delta_resources", "resources",
                                         "size_bytes",  "counted_bytes",   "kind",
                                         "call_site",   "script_site",     NULL };
  static const char *const by_site[] = {
    "call_site",     "usage", "verdict",     "delta_bytes", "delta_resources", "resources", "size_bytes",
    "counted_bytes", "kind",  "script_site", NULL
  };
  static const TdmTableKind all = {
    .columns = columns,
    .n_columns = N_COLUMNS,
    .get_cell = get_cell,
    .show_cell = show_cell,
    .get_identity = get_identity,
    .matches = matches,
  };
  bool is_by_site = list.groups->grouping == TDM_GROUP_BY_CALL_SITE;
  TdmColumnSet names = is_by_site ? BIT (LEADING_SITE) | BIT (TRAILING_NAME) : BIT (NAME) | BIT (SITE);
  TdmTableKind kind = tdm_table_kind_pick (&all, names | BIT (DESCRIPTION) | BIT (USAGE) | BIT (KIND)
                                                     | BIT (SCRIPT_SITE) | figure_columns[list.figures]);

  kind.leading = is_by_site ? by_site : by_name;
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
  return tdm_group_list_table_new ((TdmGroupList){
      .groups = groups,
      .order = tdm_groups_list_changed (groups, true),
      .figures = TDM_FIGURES_TOTAL,
      .resources = tdm_table_ref (resources),
  });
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
        {
          uint32_t entry = g_array_index (found, uint32_t, i) | (side > 0 ? TDM_ROW_OF_SECOND : 0);

          g_array_append_val (members, entry);
        }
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
