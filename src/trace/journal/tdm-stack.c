/* SPDX-License-Identifier: MIT */

#include "journal/tdm-stack.h"

#include <inttypes.h>

/* A C++ template's name can fill pages. */
#define MAX_NAME_BYTES 160

TdmLocation
tdm_stack_entry_get_location (const TdmJournal *journal, TdmStackEntry entry)
{
  return entry.location != TDM_NONE ? journal->locations.items[entry.location]
                                    : (TdmLocation){ TDM_NONE, TDM_NONE };
}

const char *
tdm_stack_entry_get_module (const TdmJournal *journal, TdmStackEntry entry)
{
  uint32_t module = journal->frames.items[entry.frame].module;

  return module != TDM_NONE ? tdm_journal_get_text (journal, journal->modules.items[module].path) : NULL;
}

/* It looks only so far, since a path from a file can be of any length. */
static const char *
get_base_name (const char *path)
{
  const char *slash = path != NULL ? memrchr (path, '/', strnlen (path, 2 * (size_t) MAX_NAME_BYTES)) : NULL;

  return slash != NULL ? slash + 1 : path;
}

static bool
starts_with_any (const char *text, const char *const *prefixes)
{
  while (text != NULL && *prefixes != NULL && strncmp (text, *prefixes, strlen (*prefixes)) != 0)
    prefixes++;
  return text != NULL && *prefixes != NULL;
}

static bool
is_in_loader (const TdmJournal *journal, uint32_t frame)
{
  static const char *const names[] = { "libvulkan.so", "libVkLayer_", NULL };

  return starts_with_any (get_base_name (tdm_stack_entry_get_module (journal, (TdmStackEntry){ frame })),
                          names);
}

/* The stack's frames from the first outside Vulkan's loader and layers, up to *@end. */
static const uint32_t *
get_frames (const TdmJournal *journal, uint32_t stack, const uint32_t **end)
{
  const uint32_t *frames = journal->stack_frames.items + journal->stacks.items[stack].first;

  *end = frames + journal->stacks.items[stack].depth;
  while (frames + 1 < *end && is_in_loader (journal, *frames))
    frames++;
  return frames;
}

static uint32_t
count_entries (const TdmJournal *journal, uint32_t frame)
{
  return MAX (journal->frames.items[frame].n_locations, 1);
}

static TdmStackEntry
get_entry (const TdmJournal *journal, uint32_t frame, uint32_t place)
{
  const TdmStackFrame *record = &journal->frames.items[frame];

  return (TdmStackEntry){ frame, record->n_locations > 0 ? record->first_location + place : TDM_NONE };
}

size_t
tdm_stack_list (const TdmJournal *journal, uint32_t stack, TdmStackEntry entries[TDM_MAX_STACK_ENTRIES])
{
  const uint32_t *end;
  size_t length = 0;

  for (const uint32_t *frame = get_frames (journal, stack, &end); frame < end; frame++)
    for (uint32_t i = 0; i < count_entries (journal, *frame); i++)
      entries[length++] = get_entry (journal, *frame, i);
  return length;
}

static bool
is_plumbing (const TdmJournal *journal, TdmStackEntry entry)
{
  static const char *const modules[] = { "/usr/lib/", "/usr/lib64/", "/lib/", "/lib64/", NULL };
  static const char *const files[] = { "/usr/include/", NULL };
  static const char *const functions[] = { "vma", "Vma", "vk::", "std::", NULL };
  TdmLocation location = tdm_stack_entry_get_location (journal, entry);

  return starts_with_any (tdm_stack_entry_get_module (journal, entry), modules)
         || starts_with_any (tdm_journal_get_text (journal, location.file), files)
         || starts_with_any (tdm_journal_get_text (journal, location.function), functions);
}

void
tdm_stacks_count_plumbing (TdmJournal *journal)
{
  for (uint32_t frame = 0; frame < journal->frames.length; frame++)
    {
      uint32_t *count = &journal->frames.items[frame].n_plumbing;

      while (*count < count_entries (journal, frame)
             && is_plumbing (journal, get_entry (journal, frame, *count)))
        ++*count;
    }
}

TdmStackEntry
tdm_stack_find_site (const TdmJournal *journal, uint32_t stack)
{
  const uint32_t *end;
  const uint32_t *first = get_frames (journal, stack, &end);

  for (const uint32_t *frame = first; frame < end; frame++)
    if (journal->frames.items[*frame].n_plumbing < count_entries (journal, *frame))
      return get_entry (journal, *frame, journal->frames.items[*frame].n_plumbing);
  return get_entry (journal, *first, 0);
}

static void
append_name (GString *out, const char *name)
{
  size_t length = strnlen (name, MAX_NAME_BYTES);

  while ((name[length] & 0xc0) == 0x80)
    length--;
  g_string_append_len (out, name, (gssize) length);
  if (name[length] != '\0')
    g_string_append (out, "…");
}

static void
append_address (const TdmJournal *journal, TdmStackEntry entry, GString *out)
{
  const char *module = tdm_stack_entry_get_module (journal, entry);

  if (module != NULL)
    append_name (out, get_base_name (module));
  g_string_append_printf (out, "%s0x%" PRIx64, module != NULL ? "+" : "",
                          journal->frames.items[entry.frame].offset);
}

void
tdm_stack_entry_append (const TdmJournal *journal, TdmStackEntry entry, TdmStackStyle style, GString *out)
{
  TdmLocation location = tdm_stack_entry_get_location (journal, entry);

  if (location.function == TDM_NONE)
    append_address (journal, entry, out);
  else
    append_name (out, tdm_journal_get_text (journal, location.function));
  if (style == TDM_STACK_FUNCTION || (location.function == TDM_NONE && location.file == TDM_NONE))
    return;

  g_string_append (out, " (");
  if (location.file == TDM_NONE)
    append_address (journal, entry, out);
  else
    {
      append_name (out, get_base_name (tdm_journal_get_text (journal, location.file)));
      g_string_append_printf (out, ":%u", location.line);
    }
  g_string_append_c (out, ')');
}
