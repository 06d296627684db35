/* SPDX-License-Identifier: MIT */

#include "summary/tdm-account.h"

#include <glib/gi18n.h>

#include "tdm-groups.h"

/* A family, or a folder that stands in for several. */
typedef struct
{
  uint32_t family; /* its number among the groups; of a folder, the largest's */
  uint32_t depth;  /* of a folder; 0 for a family */
  uint32_t n_families;
  TdmTally change;
} Item;

/* The items that lie in one folder. */
typedef struct
{
  Item sum;
  uint64_t largest; /* these two are magnitudes */
  uint64_t total;
  uint32_t n_items;
} Folder;

static Item *
get_item (const GArray *items, guint index)
{
  return &g_array_index (items, Item, index);
}

static const TdmPattern *
get_folder (const TdmGroups *families, const Item *item, uint32_t depth)
{
  uint32_t name = tdm_groups_get (families, item->family)->first.name;

  if (name == TDM_NONE)
    return NULL;
  return tdm_families_get_folder (tdm_trace_get_families (families->traces[0]), name, depth);
}

static void
add_to_folder (Folder *folder, const Item *item)
{
  uint64_t magnitude = tdm_magnitude (item->change.counted);

  if (magnitude > folder->largest)
    {
      folder->largest = magnitude;
      folder->sum.family = item->family;
    }
  folder->total += magnitude;
  folder->n_items++;
  folder->sum.n_families += item->n_families;
  folder->sum.change.count += item->change.count;
  folder->sum.change.counted += item->change.counted;
}

static bool
stands_in (const Folder *folder, uint32_t dominant_percent)
{
  /* Gains and losses that cancel out would vanish in it. */
  bool has_one_direction = 2 * tdm_magnitude (folder->sum.change.counted) > folder->total;

  return has_one_direction && (TdmWide) folder->largest * 100 < (TdmWide) folder->total * dominant_percent;
}

/* Replaces items by their folders of that @depth. */
static void
gather (GArray *items, const TdmGroups *families, uint32_t depth, uint32_t dominant_percent)
{
  g_autoptr (GArray) folders = g_array_new (FALSE, TRUE, sizeof (Folder));
  g_autofree uint32_t *numbers = g_new (uint32_t, items->len + 1);
  g_auto (TdmKeySet) keys = { 0 };
  guint n_kept = 0;

  for (guint i = 0; i < items->len; i++)
    {
      const TdmPattern *folder = get_folder (families, get_item (items, i), depth);

      numbers[i] = folder != NULL ? tdm_key_set_add (&keys, folder->key) : TDM_NONE;
      if (folder == NULL)
        continue;
      g_array_set_size (folders, keys.keys.length);
      add_to_folder (&g_array_index (folders, Folder, numbers[i]), get_item (items, i));
    }
  for (guint i = 0; i < items->len; i++)
    if (numbers[i] == TDM_NONE || !stands_in (&g_array_index (folders, Folder, numbers[i]), dominant_percent))
      *get_item (items, n_kept++) = *get_item (items, i);
  g_array_set_size (items, n_kept);
  for (guint i = 0; i < folders->len; i++)
    {
      Folder *folder = &g_array_index (folders, Folder, i);

      folder->sum.depth = depth;
      if (stands_in (folder, dominant_percent))
        g_array_append_val (items, folder->sum);
    }
}

static int
compare_items (const void *a, const void *b)
{
  return TDM_COMPARE (tdm_magnitude (((const Item *) b)->change.counted),
                      tdm_magnitude (((const Item *) a)->change.counted));
}

static GArray *
list_items (const TdmGroups *families, uint32_t dominant_percent)
{
  const TdmTrace *trace = families->traces[0];
  GArray *items = g_array_new (FALSE, FALSE, sizeof (Item));

  for (uint32_t family = 0; family < families->groups->len; family++)
    {
      Item item = { .family = family, .n_families = 1, .change = tdm_groups_get_change (families, family) };

      if (item.change.counted != 0)
        g_array_append_val (items, item);
    }
  /* The folders of a call site are only where its file lies. */
  if (!tdm_trace_has (trace, TDM_HAS_SITE_NAMES))
    for (uint32_t depth = tdm_trace_get_families (trace)->deepest; depth > 0; depth--)
      gather (items, families, depth, dominant_percent);
  g_array_sort (items, compare_items);
  return items;
}

static char *
describe_family (const TdmTrace *trace, const TdmGroup *family)
{
  const TdmDescription *first = tdm_trace_get_description (trace, family->first.id);
  const TdmWord *purpose = tdm_trace_has (trace, TDM_HAS_ROLES)
                               ? &tdm_role_words[tdm_trace_get_role (trace, family->first.id)]
                               : &tdm_usage_words[family->usage];
  GString *text = g_string_new (tdm_trace_get_title (trace, purpose));
  g_autoptr (GString) kind = g_string_new (NULL);

  tdm_group_append_kind (family, kind);
  if (kind->len > 0)
    g_string_append_printf (text, ", %s", kind->str);
  if (first->samples > 1)
    {
      g_string_append (text, ", ");
      g_string_append_printf (text, ngettext ("%u sample", "%u samples", first->samples), first->samples);
    }
  return g_string_free (text, FALSE);
}

static TdmPart
make_part (const TdmGroups *families, const Item *item)
{
  const TdmTrace *trace = families->traces[0];
  const TdmGroup *family = tdm_groups_get (families, item->family);
  TdmPart part = { .count = item->change.count, .size = item->change.counted, .member = family->first };

  if (item->depth == 0)
    {
      part.kind = TDM_PART_FAMILY;
      part.name = tdm_groups_make_title (families, item->family);
      part.description = describe_family (trace, family);
      part.group = family->id;
      return part;
    }

  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FOLDER, item->depth);

  part.kind = TDM_PART_FOLDER;
  part.name = g_strdup (tdm_grouper_get_name (&grouper, family->first));
  part.description =
      g_strdup_printf (ngettext ("Folder of %s family", "Folder of %s families", item->n_families),
                       tdm_format_count (item->n_families).text);
  part.group = (TdmGroupId){ .grouping = TDM_GROUP_BY_FOLDER,
                             .depth = item->depth,
                             .key = tdm_grouper_get_key (&grouper, family->first) };
  return part;
}

/* Assets that each have a name of their own are many small families, but come from one line or have one use.
 * NULL unless one such source has most of the items from @first on. */
static char *
describe_rest (const TdmGroups *families, const GArray *items, guint first)
{
  const TdmTrace *trace = families->traces[0];
  g_autoptr (GArray) sums = g_array_new (FALSE, TRUE, sizeof (uint64_t));
  g_auto (TdmKeySet) sources = { 0 };
  const TdmGroup *best = NULL;
  uint64_t most = 0;
  uint64_t total = 0;

  for (guint i = first; i < items->len; i++)
    {
      const TdmGroup *family = tdm_groups_get (families, get_item (items, i)->family);
      const char *site = tdm_trace_name_site (trace, family->first.id);
      uint32_t source =
          tdm_key_set_add (&sources, tdm_key_join (site != NULL ? g_str_hash (site) : 0, family->usage));
      uint64_t *sum = &g_array_index (g_array_set_size (sums, sources.keys.length), uint64_t, source);

      *sum += tdm_magnitude (get_item (items, i)->change.counted);
      total += tdm_magnitude (get_item (items, i)->change.counted);
      if (*sum > most)
        {
          most = *sum;
          best = family;
        }
    }
  if (best == NULL || 2 * most <= total || !tdm_trace_has (trace, TDM_HAS_USAGES))
    return NULL;

  const char *usage = tdm_trace_get_title (trace, &tdm_usage_words[best->usage]);
  const char *site = tdm_trace_name_site (trace, best->first.id);

  if (site == NULL)
    /* Translators: a usage such as “Texture” */
    return g_strdup_printf (_ ("Mostly %s"), usage);
  /* Translators: a usage such as “Texture”, and a function or line */
  return g_strdup_printf (_ ("Mostly %s, from %s"), usage, site);
}

static void
add_rest (GArray *parts, const TdmGroups *families, const GArray *items, int64_t bound)
{
  TdmPart rest = { .kind = TDM_PART_REST, .size = bound };

  for (guint i = 0; i < items->len; i++)
    if (i < parts->len)
      rest.size -= get_item (items, i)->change.counted;
    else
      rest.count += get_item (items, i)->change.count;
  if (rest.size == 0 && items->len == parts->len)
    return;
  rest.name = g_strdup (_ ("Everything else"));
  rest.description = describe_rest (families, items, parts->len);
  g_array_append_val (parts, rest);
}

static void
add_unbound (GArray *parts, const TdmTrace *trace, int64_t size)
{
  if (size == 0)
    return;

  TdmPart part = { .kind = TDM_PART_UNBOUND,
                   .name = g_strdup (tdm_trace_get_noun (trace, TDM_NOUN_UNBOUND, _ ("Unbound"))),
                   .description = g_strdup (tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR)
                                                ? _ ("Reserved, with no tensor in it")
                                                : _ ("Allocated, with nothing in it")),
                   .size = size };

  g_array_append_val (parts, part);
}

static void
part_clear (void *data)
{
  TdmPart *self = data;

  g_free (self->name);
  g_free (self->description);
}

GArray *
tdm_parts_new (void)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (TdmPart));

  g_array_set_clear_func (parts, part_clear);
  return parts;
}

TdmAccount
tdm_account_new (const TdmState *base, const TdmState *state, uint32_t dominant_percent)
{
  g_autoptr (TdmGroups) families = tdm_groups_new (state->trace, state->trace, 2, TDM_GROUP_BY_FAMILY);
  TdmTotals totals = base != NULL ? tdm_totals_subtract (&state->totals, &base->totals) : state->totals;
  TdmSums sums = tdm_totals_sum (&totals);
  TdmAccount self = { .from = base != NULL ? base->time.ticks : 0,
                      .to = state->time.ticks,
                      .is_change = base != NULL,
                      .size = sums.virtual,
                      .parts = tdm_parts_new () };

  tdm_groups_add (families, 1, state, NULL, false);
  if (base != NULL)
    tdm_groups_add (families, 0, base, NULL, false);

  g_autoptr (GArray) items = list_items (families, dominant_percent);

  /* Two places are kept for the rest and for what is unbound. */
  for (guint i = 0; i < MIN (items->len, TDM_MOST_PARTS - 2); i++)
    {
      TdmPart part = make_part (families, get_item (items, i));

      g_array_append_val (self.parts, part);
    }
  add_rest (self.parts, families, items, sums.bound);
  add_unbound (self.parts, state->trace, sums.virtual - sums.bound);
  return self;
}

void
tdm_account_clear (TdmAccount *self)
{
  g_clear_pointer (&self->parts, g_array_unref);
}
