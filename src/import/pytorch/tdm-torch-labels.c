/* SPDX-License-Identifier: MIT */

#include "tdm-torch-labels.h"

#include <glib/gi18n.h>

#define MAX_OPEN_LABELS 64

typedef struct
{
  const TdmTorchHistory *history;
  TdmTrace *trace;
  /* The annotations that have started and not yet ended, the outermost first. */
  const TdmTorchAnnotation *starts[MAX_OPEN_LABELS];
  uint32_t depth;
} Labels;

/* NULL for an item that is none, or another device's. */
static const TdmTorchAnnotation *
get_annotation (const TdmTorchHistory *history, TdmPickleRef item)
{
  uint32_t number = tdm_pickle_get (item, TDM_TORCH_ANNOTATION);

  if (number == TDM_NONE || history->file->annotations.items[number].device != history->device)
    return NULL;
  return &history->file->annotations.items[number];
}

/* Ends all but the outermost @depth at @ticks. Returns false when out of memory. */
static bool
end_labels (Labels *self, uint32_t depth, uint64_t ticks)
{
  while (self->depth > depth)
    {
      const TdmTorchAnnotation *start = self->starts[--self->depth];
      TdmSlice slice = { .from = tdm_torch_history_get_ticks (self->history, start->microseconds),
                         .to = MIN (ticks, self->trace->duration) };

      if (slice.from < slice.to
          && !tdm_tracks_add (&self->trace->tracks, _ ("Labels"), self->depth, slice,
                              tdm_torch_file_get_text (self->history->file, start->name)))
        return false;
    }
  return true;
}

/* An end ends the innermost label of its name, and all that began inside that. */
static bool
add_annotation (Labels *self, const TdmTorchAnnotation *mark)
{
  if (mark->starts)
    {
      if (self->depth < MAX_OPEN_LABELS)
        self->starts[self->depth++] = mark;
      return true;
    }
  for (uint32_t depth = self->depth; depth-- > 0;)
    if (self->starts[depth]->name == mark->name)
      return end_labels (self, depth, tdm_torch_history_get_ticks (self->history, mark->microseconds));
  return true;
}

bool
tdm_torch_add_labels (const TdmTorchHistory *history, TdmTrace *trace)
{
  TdmPickleList list = tdm_pickle_get_list (&history->file->pickle, history->file->annotation_list);
  Labels self = { .history = history, .trace = trace };

  if (history->first_microseconds == 0)
    return true;
  for (size_t i = 0; i < list.length; i++)
    {
      const TdmTorchAnnotation *mark = get_annotation (history, list.items[i]);

      if (mark != NULL && !add_annotation (&self, mark))
        return false;
    }
  return end_labels (&self, 0, trace->duration);
}

/* Of several optimizers, the first one counts. The profiler numbers its steps, so their names all differ. */
static void
add_ends (const TdmTorchHistory *history, const char *prefix, bool has_one_name, GArray *ends)
{
  TdmPickleList list = tdm_pickle_get_list (&history->file->pickle, history->file->annotation_list);
  uint32_t name = TDM_NONE;

  for (size_t i = 0; i < list.length; i++)
    {
      const TdmTorchAnnotation *end = get_annotation (history, list.items[i]);

      if (end == NULL || end->starts || tdm_torch_history_get_ticks (history, end->microseconds) == 0
          || !g_str_has_prefix (tdm_torch_file_get_text (history->file, end->name), prefix)
          || (has_one_name && name != TDM_NONE && end->name != name))
        continue;
      name = end->name;
      g_array_append_val (ends, end->microseconds);
    }
}

GArray *
tdm_torch_list_step_ends (const TdmTorchHistory *history)
{
  GArray *ends = g_array_new (FALSE, FALSE, sizeof (uint64_t));

  add_ends (history, "Optimizer.step#", true, ends);
  if (ends->len == 0)
    add_ends (history, "ProfilerStep#", false, ends);
  return ends;
}
