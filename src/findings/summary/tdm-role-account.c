/* SPDX-License-Identifier: MIT */

/* Reserved memory by what it is for: the tensors by role, and what is free by cause. */

#include "summary/tdm-account.h"

#include <glib/gi18n.h>

#include "summary/tdm-reserve.h"
#include "tdm-groups.h"

static const char *
get_path_end (const char *site)
{
  const char *end = site + strlen (site);

  while (end > site && end[-1] != '/' && end[-1] != '\\')
    end--;
  return end;
}

/* The role's explanation, and the line that made the most of it. */
static char *
describe_role (const TdmState *state, TdmRole role, const GArray *rows, int64_t size)
{
  g_autoptr (TdmGroups) sites = tdm_groups_new (state->trace, state->trace, 1, TDM_GROUP_BY_CALL_SITE);
  const char *explanation = _ (tdm_role_words[role].explanation);
  const TdmGroup *largest = NULL;
  int64_t most = 0;

  tdm_groups_add (sites, 0, state, rows, false);
  for (uint32_t site = 0; site < sites->groups->len; site++)
    if (tdm_groups_get (sites, site)->name != NULL && tdm_groups_get_tallies (sites, site)->counted > most)
      {
        largest = tdm_groups_get (sites, site);
        most = tdm_groups_get_tallies (sites, site)->counted;
      }

  int percent = (int) ((TdmWide) most * 100 / size);

  if (largest == NULL || percent == 0)
    return g_strdup (explanation);
  if (largest->script_site == NULL)
    /* Translators: what a role is, a share, and a line of code or an operator */
    return g_strdup_printf (_ ("%s; %d%% from %s"), explanation, percent, get_path_end (largest->name));
  /* Translators: what a role is, a share, a library’s line, and the script’s line that led there */
  return g_strdup_printf (_ ("%s; %d%% from %s, by way of %s"), explanation, percent,
                          get_path_end (largest->name), get_path_end (largest->script_site));
}

static void
add_role (GArray *parts, const TdmState *state, TdmRole role)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  TdmGrouper grouper = tdm_grouper_new (state->trace, TDM_GROUP_BY_ROLE, 0);
  TdmPart part = { .kind = TDM_PART_ROLE, .key = tdm_role_words[role].key };

  for (uint32_t row = 0; row < state->n_resources; row++)
    {
      const TdmLiveResource *resource = &state->resources[row];

      if (tdm_trace_get_role (state->trace, resource->id) != role || tdm_state_is_waiting (state, resource))
        continue;
      g_array_append_val (rows, row);
      part.size += (int64_t) resource->counted;
    }
  if (part.size == 0)
    return;
  part.count = rows->len;
  part.member = tdm_live_resource_get_member (&state->resources[g_array_index (rows, uint32_t, 0)]);
  part.name = tdm_grouper_make_title (&grouper, part.member);
  part.description = describe_role (state, role, rows, part.size);
  part.group =
      (TdmGroupId){ .grouping = TDM_GROUP_BY_ROLE, .key = tdm_grouper_get_key (&grouper, part.member) };
  g_array_append_val (parts, part);
}

static void
add_causes (GArray *parts, const TdmState *state)
{
  TdmReserve reserve = tdm_reserve_measure (state);

  for (TdmReserveCause cause = 0; cause < TDM_N_RESERVE_CAUSES; cause++)
    {
      const TdmWord *word = &tdm_reserve_words[cause];

      if (reserve.sizes[cause] > 0)
        g_array_append_vals (parts,
                             &(TdmPart){ .kind = TDM_PART_UNBOUND,
                                         .key = word->key,
                                         .name = g_strdup (_ (word->title)),
                                         .description = g_strdup (_ (word->explanation)),
                                         .count = reserve.counts[cause],
                                         .size = (int64_t) reserve.sizes[cause] },
                             1);
    }
}

static int
compare_sizes (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmPart *) b)->size, ((const TdmPart *) a)->size);
}

static int
compare_kinds (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmPart *) a)->kind, ((const TdmPart *) b)->kind);
}

/* Replaces the smallest parts by one that names them. */
static void
fold_rest (GArray *parts)
{
  TdmPart rest = { .kind = TDM_PART_REST, .name = g_strdup (_ ("Everything else")) };
  GString *names = g_string_new (NULL);

  for (guint i = TDM_MOST_PARTS - 1; i < parts->len; i++)
    {
      const TdmPart *part = &g_array_index (parts, TdmPart, i);

      rest.size += part->size;
      rest.count += part->count;
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", part->name);
    }
  rest.description = g_string_free (names, FALSE);
  g_array_set_size (parts, TDM_MOST_PARTS - 1);
  g_array_append_val (parts, rest);
}

TdmAccount
tdm_account_new_by_role (const TdmState *state)
{
  TdmAccount self = { .to = state->time.ticks,
                      .size = tdm_totals_sum (&state->totals).virtual,
                      .parts = tdm_parts_new () };

  for (TdmRole role = 0; role < TDM_N_ROLES; role++)
    add_role (self.parts, state, role);
  add_causes (self.parts, state);
  g_array_sort (self.parts, compare_sizes);
  if (self.parts->len > TDM_MOST_PARTS)
    fold_rest (self.parts);
  g_array_sort (self.parts, compare_kinds);
  return self;
}
