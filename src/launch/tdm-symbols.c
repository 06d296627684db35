/* SPDX-License-Identifier: MIT */

#include "tdm-symbols.h"
#include "tdm-open.h"

#include "journal/tdm-journal-append.h"
#include "tdm-module-file.h"
#include "tdm-sort.h"

#include <glib/gi18n.h>

typedef struct
{
  const TdmStacks *stacks;
  TdmJournalWriter writer;
  TdmSymbolCounts *counts;
} Resolver;

static char *symbol_servers;

void
tdm_symbol_servers_hide (void)
{
  symbol_servers = g_strdup (g_getenv (TDM_ENV_SYMBOL_SERVERS));
  g_unsetenv (TDM_ENV_SYMBOL_SERVERS);
}

const char *
tdm_symbol_servers_get (void)
{
  return symbol_servers;
}

bool
tdm_symbol_servers_allow (GError **error)
{
  return (symbol_servers != NULL && *symbol_servers != '\0'
          && g_setenv (TDM_ENV_SYMBOL_SERVERS, symbol_servers, TRUE))
         || tdm_fail (error, TDM_ERROR_INVALID, _ ("%s names no symbol server"), TDM_ENV_SYMBOL_SERVERS);
}

/* How much is known of a frame, from least to most. */
typedef enum
{
  KNOWN_ADDRESS,
  KNOWN_FUNCTION,
  KNOWN_LINE,
} Knowledge;

static Knowledge
rate_stored (const TdmStacks *stacks, const TdmStackFrame *frame)
{
  if (frame->n_locations == 0)
    return KNOWN_ADDRESS;
  return stacks->locations.items[frame->first_location].line != 0 ? KNOWN_LINE : KNOWN_FUNCTION;
}

static Knowledge
rate_found (const TdmSymbol *symbols, size_t n_symbols)
{
  if (n_symbols == 0)
    return KNOWN_ADDRESS;
  return symbols[0].line != 0 ? KNOWN_LINE : KNOWN_FUNCTION;
}

static void
resolve_frame (Resolver *self, uint32_t number, TdmModuleFile *file)
{
  const TdmStackFrame *frame = &self->stacks->frames.items[number];
  Knowledge known = rate_stored (self->stacks, frame);
  TdmSymbol symbols[TDM_MAX_INLINED];
  size_t n_symbols = 0;

  /* A return address lies just after its call. */
  if (file != NULL && known < KNOWN_LINE)
    n_symbols = tdm_module_file_look_up (file, frame->offset - 1, symbols);
  if (rate_found (symbols, n_symbols) > known)
    {
      known = rate_found (symbols, n_symbols);
      tdm_journal_put_symbols (&self->writer, number + 1, symbols, n_symbols);
    }
  if (known >= KNOWN_FUNCTION)
    self->counts->n_named++;
  if (known == KNOWN_LINE)
    self->counts->n_with_line++;
}

static void
add_candidates (GPtrArray *paths, const char *path)
{
  g_ptr_array_add (paths, g_strdup (path));
  g_ptr_array_add (paths, g_strconcat (path, ".debug", NULL));
}

/* The first file that has lines, or else the first that opens. */
static TdmModuleFile *
open_module (const TdmStacks *stacks, const TdmModule *module, const char *const *folders)
{
  const char *path = tdm_stacks_get_text (stacks, module->path);
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (TdmModuleFile) first = NULL;

  for (size_t i = 0; folders != NULL && folders[i] != NULL; i++)
    {
      g_autofree char *in_folder = g_build_filename (folders[i], name, NULL);

      add_candidates (paths, in_folder);
    }
  add_candidates (paths, path);
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (TdmModuleFile) file =
          tdm_module_file_open (paths->pdata[i], tdm_stacks_get_text (stacks, module->build_id));

      if (file != NULL && tdm_module_file_has_lines (file))
        return g_steal_pointer (&file);
      if (first == NULL)
        first = g_steal_pointer (&file);
    }
  return g_steal_pointer (&first);
}

/* Module by module, so that only one's debug information is in memory. */
static void
resolve_frames (Resolver *self, const char *const *folders, GCancellable *cancellable)
{
  const TdmStacks *stacks = self->stacks;
  g_autofree TdmPair *order = g_new (TdmPair, stacks->frames.length + 1);
  g_autoptr (TdmModuleFile) file = NULL;

  for (uint32_t i = 0; i < stacks->frames.length; i++)
    order[i] = (TdmPair){ .key = stacks->frames.items[i].module, .value = i };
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

  Resolver resolver = { .stacks = &trace->stacks, .counts = counts };

  *counts = (TdmSymbolCounts){ .n_frames = trace->stacks.frames.length };
  resolve_frames (&resolver, folders, cancellable);

  bool stored = !g_cancellable_set_error_if_cancelled (cancellable, error)
                && tdm_journal_append (trace, &resolver.writer, error);

  tdm_journal_writer_clear (&resolver.writer);
  return stored;
}

struct _TdmLiveSymbols
{
  TdmJournalWriter writer;
  uint32_t n_frames;
  GPtrArray *files; /* TdmModuleFile or NULL, of each module */
};

TdmLiveSymbols *
tdm_live_symbols_new (void)
{
  TdmLiveSymbols *self = g_atomic_rc_box_new0 (TdmLiveSymbols);

  self->files = g_ptr_array_new ();
  return self;
}

TdmLiveSymbols *
tdm_live_symbols_ref (TdmLiveSymbols *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
live_symbols_clear (void *data)
{
  TdmLiveSymbols *self = data;

  for (guint i = 0; i < self->files->len; i++)
    g_clear_pointer (&self->files->pdata[i], tdm_module_file_free);
  g_ptr_array_unref (self->files);
  tdm_journal_writer_clear (&self->writer);
}

void
tdm_live_symbols_unref (TdmLiveSymbols *self)
{
  g_atomic_rc_box_release_full (self, live_symbols_clear);
}

TdmTrace *
tdm_live_symbols_load (TdmLiveSymbols *self, TdmLoad load, bool *has_news)
{
  load.follows_recording = true;
  load.symbols = self->writer.out.bytes;
  load.symbols_length = self->writer.out.length;

  TdmTrace *trace = tdm_trace_load (&load);

  if (trace == NULL)
    return NULL;

  const TdmStacks *stacks = &trace->stacks;
  Resolver resolver = { .stacks = stacks, .writer = self->writer, .counts = &(TdmSymbolCounts){ 0 } };

  while (self->files->len < stacks->modules.length)
    g_ptr_array_add (self->files, open_module (stacks, &stacks->modules.items[self->files->len], NULL));
  for (; self->n_frames < stacks->frames.length; self->n_frames++)
    if (stacks->frames.items[self->n_frames].module != TDM_NONE)
      resolve_frame (&resolver, self->n_frames,
                     self->files->pdata[stacks->frames.items[self->n_frames].module]);
  self->writer = resolver.writer;
  *has_news = self->writer.out.length > load.symbols_length;
  return trace;
}
