/* SPDX-License-Identifier: MIT */

#include "tdm-open.h"
#include "tdm-symbols.h"

#include "journal/tdm-journal-append.h"
#include "tdm-module-file.h"
#include "tdm-sort.h"

typedef struct
{
  const TdmStacks *stacks;
  TdmJournalWriter writer;
  TdmSymbolCounts *counts;
} Resolver;

/* 0 for nothing, 1 for a function, 2 for a line. */
static int
rate_stored (const TdmStacks *stacks, const TdmStackFrame *frame)
{
  return frame->n_locations == 0 ? 0 : stacks->locations.items[frame->first_location].line == 0 ? 1 : 2;
}

static void
resolve_frame (Resolver *self, uint32_t number, TdmModuleFile *file)
{
  const TdmStackFrame *frame = &self->stacks->frames.items[number];
  int known = rate_stored (self->stacks, frame);
  TdmSymbol symbols[TDM_MAX_INLINED];
  /* A return address lies just after its call. */
  size_t n_symbols =
      file != NULL && known < 2 ? tdm_module_file_look_up (file, frame->offset - 1, symbols) : 0;
  int found = n_symbols == 0 ? 0 : symbols[0].line == 0 ? 1 : 2;

  if (found > known)
    tdm_journal_put_symbols (&self->writer, number + 1, symbols, n_symbols);
  self->counts->n_named += MAX (found, known) >= 1;
  self->counts->n_with_line += MAX (found, known) == 2;
}

static TdmModuleFile *
open_module (const TdmStacks *stacks, const TdmModule *module, const char *const *folders)
{
  const char *path = tdm_stacks_get_text (stacks, module->path);
  const char *build_id = tdm_stacks_get_text (stacks, module->build_id);
  g_autofree char *name = g_path_get_basename (path);
  TdmModuleFile *file = NULL;

  for (size_t i = 0; file == NULL && folders != NULL && folders[i] != NULL; i++)
    {
      g_autofree char *other = g_build_filename (folders[i], name, NULL);

      file = tdm_module_file_open (other, build_id);
    }
  return file != NULL ? file : tdm_module_file_open (path, build_id);
}

/* Module by module, so that only one's debug information is in memory. */
static void
resolve_frames (Resolver *self, const char *const *folders, GCancellable *cancellable)
{
  const TdmStacks *stacks = self->stacks;
  g_autofree TdmPair *order = g_new (TdmPair, stacks->frames.length + 1);
  g_autoptr (TdmModuleFile) file = NULL;

  for (uint32_t i = 0; i < stacks->frames.length; i++)
    order[i] = (TdmPair){ stacks->frames.items[i].module, i };
  tdm_sort_pairs (order, stacks->frames.length);
  for (uint32_t i = 0; i < stacks->frames.length && !g_cancellable_is_cancelled (cancellable); i++)
    {
      if (i == 0 || order[i].key != order[i - 1].key)
        {
          g_clear_pointer (&file, tdm_module_file_free);
          file = order[i].key != TDM_NONE
                     ? open_module (stacks, &stacks->modules.items[order[i].key], folders)
                     : NULL;
        }
      resolve_frame (self, order[i].value, file);
    }
}

bool
tdm_resolve_symbols (const char *path, const char *const *folders, TdmSymbolCounts *counts,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (TdmTrace) trace = tdm_trace_open (path, NULL, NULL, cancellable, error);

  if (trace == NULL)
    return false;

  Resolver resolver = { &trace->stacks, .counts = counts };

  *counts = (TdmSymbolCounts){ trace->stacks.frames.length };
  resolve_frames (&resolver, folders, cancellable);

  bool stored = !g_cancellable_set_error_if_cancelled (cancellable, error)
                && tdm_journal_append (trace, &resolver.writer, error);

  tdm_journal_writer_clear (&resolver.writer);
  return stored;
}
