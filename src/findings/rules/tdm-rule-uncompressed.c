/* SPDX-License-Identifier: MIT */

#include "rules/tdm-rules.h"

#include "tdm-key-set.h"
#include "tdm-rise.h"

#define LEAST_TEXELS (512 * 512)
#define LEAST_SAVING (8 * TDM_MIB)
#define LEAST_PERCENT_OF_PEAK 2
#define MOST_FAMILIES 3

static bool
is_candidate (const TdmDescription *description)
{
  const char *format = description->format_name;

  return description->usage == TDM_USAGE_TEXTURE && format != NULL && !description->is_shareable
         && !description->is_sparse
         && (description->usage_flags & (TDM_IMAGE_FOR_READING | TDM_IMAGE_FOR_WRITING))
                == TDM_IMAGE_FOR_READING
         && (uint32_t) description->width * description->height >= LEAST_TEXELS && description->samples <= 1
         && (g_str_has_prefix (format, "R8G8B8") || g_str_has_prefix (format, "B8G8R8")
             || g_str_has_prefix (format, "A8B8G8R8"))
         && !g_str_has_suffix (format, "INT");
}

/* The lives (TdmLife) of each family's candidates. */
static GPtrArray *
list_families (const TdmInquiry *self)
{
  const TdmTrace *trace = self->trace;
  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);
  GPtrArray *families = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree bool *fits = g_new (bool, trace->descriptions.length + 1);
  g_auto (TdmKeySet) keys = { 0 };

  for (size_t i = 0; i < trace->descriptions.length; i++)
    fits[i] = is_candidate (&trace->descriptions.items[i]);
  for (uint32_t id = 0;
       id < trace->n_resources && trace->resources[id].life.from <= tdm_run_get_end (&self->run); id++)
    {
      const TdmResource *resource = &trace->resources[id];

      if (!fits[resource->description] || resource->hidden || !resource->placed
          || resource->life.to <= MAX (resource->life.from, self->run.edges[0]))
        continue;

      TdmMember member = tdm_trace_get_member (trace, id, self->to);
      uint32_t family = tdm_key_set_add (&keys, tdm_grouper_get_key (&grouper, member));

      if (family == families->len)
        g_ptr_array_add (families, g_array_new (FALSE, FALSE, sizeof (TdmLife)));
      g_array_append_vals (families->pdata[family], &(TdmLife){ resource->life, id, member.size }, 1);
    }
  return families;
}

static uint64_t
get_saving (uint64_t bytes)
{
  return bytes - bytes / 4;
}

static void
report (TdmInquiry *self, const GArray *lives, TdmHigh high)
{
  const TdmLife *items = (const TdmLife *) lives->data;
  const TdmLife *last = &items[TDM_BISECT (i, lives->len, items[i].span.from <= high.at) - 1];
  const TdmDescription *description = tdm_trace_get_description (self->trace, last->id);
  /* By then the last of them is bound and named too. */
  uint64_t ticks =
      self->trace->instants[self->trace->bindings[self->trace->resources[last->id].binding].life.from];
  TdmFinding *finding =
      tdm_inquiry_add (self, TDM_FINDING_UNCOMPRESSED, ticks, high.count, get_saving (high.bytes));
  g_autofree char *family = tdm_inquiry_blame_family (self, finding, last->id);

  finding->title = g_strdup_printf (_ ("Compressing %s would save %s"), family, SIZE_TEXT (finding->size));
  tdm_finding_say (finding, ngettext ("%s texture in %s takes %s.", "%s textures in %s take %s.", high.count),
                   COUNT_TEXT (high.count), description->format_name, SIZE_TEXT (high.bytes));
  tdm_finding_say (finding, "%s", _ ("BC7 takes one byte a texel, for textures that do not change."));
  if (description->mip_levels <= 1)
    tdm_finding_say (finding, "%s", _ ("There are no mipmaps either."));
}

void
tdm_find_uncompressed (TdmInquiry *self)
{
  g_autoptr (GPtrArray) families = list_families (self);
  g_autofree TdmHigh *highs = g_new (TdmHigh, families->len + 1);
  g_autofree TdmPair *order = g_new (TdmPair, families->len + 1);
  uint64_t least =
      MAX (LEAST_SAVING, (uint64_t) self->trace->ledger.peak.bytes / 100 * LEAST_PERCENT_OF_PEAK);

  for (guint i = 0; i < families->len; i++)
    {
      const GArray *lives = families->pdata[i];

      highs[i] =
          tdm_lives_find_high ((const TdmLife *) lives->data, lives->len, tdm_run_get_end (&self->run));
      order[i] = (TdmPair){ ~highs[i].bytes, i };
    }
  tdm_sort_pairs (order, families->len);
  for (guint i = 0;
       i < MIN (families->len, MOST_FAMILIES) && get_saving (highs[order[i].value].bytes) >= least; i++)
    report (self, families->pdata[order[i].value], highs[order[i].value]);
}
