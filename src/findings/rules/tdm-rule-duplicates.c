/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#define LEAST_SAVING TDM_MIB
#define LEAST_PERCENT 1
/* More files than this are loaded again for one reason: there is no cache. */
#define MOST_APART 3
/* A name such as “shadow map” is a purpose, which several textures can have. A file's is their content. */
#define IMAGE_FILE                                                                                           \
  "\\.(png|jpe?g|dds|ktx2?|tga|bmp|exr|hdr|tiff?|webp|avif|basis|astc|pvr|psd|gif|tex|vtf|blp|ctex|uasset)\\b"

/* The textures with one name and one description. */
typedef struct
{
  uint32_t first;
  GArray *copies; /* the ids (uint32_t) of the others, or NULL */
  uint64_t size;  /* of those */
} File;

static void
file_clear (void *data)
{
  g_clear_pointer (&((File *) data)->copies, g_array_unref);
}

static int
compare_files (const void *a, const void *b)
{
  return TDM_COMPARE (((const File *) b)->size, ((const File *) a)->size);
}

/* Those with copies in @state, the most bytes first. */
static GArray *
list_files (const TdmAnalysis *self, const TdmState *state)
{
  g_autoptr (GRegex) image_file = g_regex_new (IMAGE_FILE, G_REGEX_CASELESS, 0, NULL);
  GArray *files = g_array_new (FALSE, FALSE, sizeof (File));
  g_auto (TdmKeySet) keys = { 0 };

  g_array_set_clear_func (files, file_clear);
  for (uint32_t row = 0; row < state->n_resources; row++)
    {
      const TdmLiveResource *texture = &state->resources[row];

      if (texture->usage != TDM_USAGE_TEXTURE || texture->name == TDM_NONE || texture->counted == 0
          || tdm_analysis_is_explained (self, texture->id))
        continue;

      uint32_t number = tdm_key_set_add (
          &keys, tdm_key_join (texture->name, self->trace->resources[texture->id].description));

      if (number == files->len)
        {
          g_array_append_vals (files, &(File){ .first = texture->id }, 1);
          continue;
        }

      File *file = &g_array_index (files, File, number);

      if (file->copies == NULL
          && !g_regex_match (image_file, tdm_state_get_text (state, texture->name), 0, NULL))
        continue;
      if (file->copies == NULL)
        file->copies = g_array_new (FALSE, FALSE, sizeof (uint32_t));
      g_array_append_val (file->copies, texture->id);
      file->size += texture->counted;
    }
  g_array_sort (files, compare_files);
  g_array_set_size (files, TDM_BISECT (i, files->len, g_array_index (files, File, i).size > 0));
  return files;
}

static void
report (TdmAnalysis *self, const TdmState *state, const File *files, guint n_files)
{
  g_autoptr (GArray) copies = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint64_t size = 0;

  for (guint i = 0; i < n_files; i++)
    {
      g_array_append_vals (copies, files[i].copies->data, files[i].copies->len);
      size += files[i].size;
    }
  if (size < MAX (LEAST_SAVING, (uint64_t) tdm_totals_sum (&state->totals).virtual / 100 * LEAST_PERCENT))
    return;

  TdmFinding *finding =
      tdm_analysis_add (self, &tdm_kind_duplicates, state->time.ticks, copies->len + n_files, size);

  g_free (tdm_finding_blame_kind (finding, files[0].first));
  finding->name =
      tdm_state_get_text (state, tdm_trace_get_member (self->trace, files[0].first, finding->ticks).name);
  finding->evidence = TDM_EVIDENCE_RESOURCES;
  finding->ids = g_array_copy (copies);
  finding->saving = (TdmSaving){ .resources = g_array_ref (copies), .percent = 100 };
  for (guint i = 0; i < n_files; i++)
    g_array_append_val (finding->ids, files[i].first);
  for (guint i = 0; i < copies->len; i++)
    tdm_analysis_mark_explained (self, g_array_index (copies, uint32_t, i));

  g_autofree char *name = tdm_quote (finding->name);

  if (n_files == 1)
    finding->title = g_strdup_printf (ngettext ("%s is loaded %s time, which wastes %s",
                                                "%s is loaded %s times, which wastes %s", finding->count),
                                      name, COUNT_TEXT (finding->count), SIZE_TEXT (size));
  else
    finding->title = g_strdup_printf (
        ngettext ("%s and %s other file are loaded more than once, which wastes %s",
                  "%s and %s other files are loaded more than once, which wastes %s", n_files - 1),
        name, COUNT_TEXT (n_files - 1), SIZE_TEXT (size));
  tdm_finding_say (
      finding, "%s",
      _ ("The copies have one name, size and format, and are alive together. Load each file once, and share it."));
}

static void
find_in (TdmAnalysis *self, const TdmState *state)
{
  g_autoptr (GArray) files = list_files (self, state);

  if (files->len > MOST_APART)
    report (self, state, &g_array_index (files, File, 0), files->len);
  else
    for (guint i = 0; i < files->len; i++)
      report (self, state, &g_array_index (files, File, i), 1);
}

/* The peak may be a spike that is over before the copies are loaded. */
static void
find (TdmAnalysis *self)
{
  guint n_before = self->findings->len;

  find_in (self, tdm_analysis_get_peak (self));
  if (self->findings->len > n_before)
    return;

  g_autoptr (TdmState) played =
      tdm_state_new (self->trace, tdm_analysis_get_round_ticks (self, self->rounds->count - 1));

  find_in (self, played);
}

const TdmFindingKind tdm_kind_duplicates = {
  .word = { .key = "duplicates",
            .title = N_ ("Duplicate textures"),
            .explanation = N_ ("One image file is loaded several times over."),
            .needs = TDM_HAS_DRIVER_DETAIL | TDM_HAS_NAMES },
  .severity = TDM_FINDING_ADVICE,
  .find = find,
};
