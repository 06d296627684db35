/* SPDX-License-Identifier: MIT */

#include "calls/tdm-stacks.h"

#include <inttypes.h>

/* A C++ template's name can fill pages. */
#define MAX_NAME_BYTES 160

TdmLocation
tdm_stack_entry_get_location (const TdmStacks *self, TdmStackEntry entry)
{
  return entry.location != TDM_NONE ? self->locations.items[entry.location]
                                    : (TdmLocation){ .function = TDM_NONE, .file = TDM_NONE };
}

const char *
tdm_stack_entry_get_module (const TdmStacks *self, TdmStackEntry entry)
{
  uint32_t module = self->frames.items[entry.frame].module;

  return module != TDM_NONE ? tdm_stacks_get_text (self, self->modules.items[module].path) : NULL;
}

/* It looks only so far, since a path from a file can be of any length. */
static const char *
get_base_name (const char *path)
{
  size_t start = path != NULL ? strnlen (path, 2 * (size_t) MAX_NAME_BYTES) : 0;

  while (start > 0 && path[start - 1] != '/' && path[start - 1] != '\\')
    start--;
  return path != NULL ? path + start : NULL;
}

static bool
starts_with_any (const char *text, const char *const *prefixes)
{
  while (text != NULL && *prefixes != NULL && strncmp (text, *prefixes, strlen (*prefixes)) != 0)
    prefixes++;
  return text != NULL && *prefixes != NULL;
}

static bool
is_in_loader (const TdmStacks *self, uint32_t frame)
{
  static const char *const names[] = { "libvulkan.so", "libVkLayer_", NULL };

  return starts_with_any (
      get_base_name (tdm_stack_entry_get_module (self, (TdmStackEntry){ .frame = frame })), names);
}

/* The stack's frames from the first outside Vulkan's loader and layers, up to *@end. */
static const uint32_t *
get_frames (const TdmStacks *self, uint32_t stack, const uint32_t **end)
{
  const uint32_t *frames = self->stack_frames.items + self->stacks.items[stack].first;

  *end = frames + self->stacks.items[stack].depth;
  while (frames + 1 < *end && is_in_loader (self, *frames))
    frames++;
  return frames;
}

static uint32_t
count_entries (const TdmStacks *self, uint32_t frame)
{
  return MAX (self->frames.items[frame].n_locations, 1);
}

static TdmStackEntry
get_entry (const TdmStacks *self, uint32_t frame, uint32_t place)
{
  const TdmStackFrame *record = &self->frames.items[frame];

  return (TdmStackEntry){ .frame = frame,
                          .location = record->n_locations > 0 ? record->first_location + place : TDM_NONE };
}

size_t
tdm_stack_list (const TdmStacks *self, uint32_t stack, TdmStackEntry entries[TDM_MAX_STACK_ENTRIES])
{
  const uint32_t *end;
  size_t length = 0;

  for (const uint32_t *frame = get_frames (self, stack, &end); frame < end; frame++)
    for (uint32_t i = 0; i < count_entries (self, *frame); i++)
      entries[length++] = get_entry (self, *frame, i);
  return length;
}

/* Most of its functions implement a trait, and are named as in “<Device as wgpu_hal::Device>::create_buffer”.
 */
static bool
is_in_wgpu (const char *function)
{
  return function != NULL
         && (g_strstr_len (function, MAX_NAME_BYTES, "wgpu_hal") != NULL
             || g_strstr_len (function, MAX_NAME_BYTES, "wgpu_core") != NULL);
}

static bool
is_plumbing (const TdmStacks *self, TdmStackEntry entry)
{
  static const char *const modules[] = { "/usr/lib/",         "/usr/lib64/",   "/lib/", "/lib64/",
                                         "/run/host/usr/lib", "/run/host/lib", NULL };
  static const char *const files[] = { "/usr/include/", "/rustc/", NULL };
  static const char *const functions[] = { "vma",      "Vma",       "vk::",        "std::",
                                           "ash::",    "wgpu::",    "gpu_alloc::", "gpu_allocator::",
                                           "vk_mem::", "vulkano::", NULL };
  TdmLocation location = tdm_stack_entry_get_location (self, entry);

  return starts_with_any (tdm_stack_entry_get_module (self, entry), modules)
         || starts_with_any (tdm_stacks_get_text (self, location.file), files)
         || starts_with_any (tdm_stacks_get_text (self, location.function), functions)
         || is_in_wgpu (tdm_stacks_get_text (self, location.function));
}

/* Looks at each frame once, where many stacks can share it. */
static void
count_plumbing (TdmStacks *self)
{
  for (uint32_t frame = 0; frame < self->frames.length; frame++)
    {
      uint32_t *count = &self->frames.items[frame].n_plumbing;

      while (*count < count_entries (self, frame) && is_plumbing (self, get_entry (self, frame, *count)))
        ++*count;
    }
}

size_t
tdm_stack_list_own (const TdmStacks *self, uint32_t stack, TdmStackEntry *entries, size_t most)
{
  const uint32_t *end;
  size_t length = 0;

  for (const uint32_t *frame = get_frames (self, stack, &end); frame < end && length < most; frame++)
    for (uint32_t i = self->frames.items[*frame].n_plumbing;
         i < count_entries (self, *frame) && length < most; i++)
      entries[length++] = get_entry (self, *frame, i);
  return length;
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
append_address (const TdmStacks *self, TdmStackEntry entry, GString *out)
{
  const char *module = tdm_stack_entry_get_module (self, entry);

  if (module != NULL)
    append_name (out, get_base_name (module));
  g_string_append_printf (out, "%s0x%" PRIx64, module != NULL ? "+" : "",
                          self->frames.items[entry.frame].offset);
}

void
tdm_stack_entry_append (const TdmStacks *self, TdmStackEntry entry, TdmStackStyle style, GString *out)
{
  TdmLocation location = tdm_stack_entry_get_location (self, entry);

  if (location.function == TDM_NONE)
    append_address (self, entry, out);
  else
    append_name (out, tdm_stacks_get_text (self, location.function));
  if (style == TDM_STACK_FUNCTION
      || (location.file == TDM_NONE && (location.function == TDM_NONE || self->has_own_rule)))
    return;

  g_string_append (out, " (");
  if (location.file == TDM_NONE)
    append_address (self, entry, out);
  else
    {
      append_name (out, get_base_name (tdm_stacks_get_text (self, location.file)));
      g_string_append_printf (out, ":%u", location.line);
    }
  g_string_append_c (out, ')');
}

void
tdm_stacks_seal (TdmStacks *self)
{
  if (!self->has_own_rule)
    count_plumbing (self);
  tdm_strings_seal (&self->strings);
}

void
tdm_stacks_clear (TdmStacks *self)
{
  TdmVector *vectors[] = { &self->modules.vector, &self->frames.vector, &self->locations.vector,
                           &self->stack_frames.vector, &self->stacks.vector };

  for (size_t i = 0; i < G_N_ELEMENTS (vectors); i++)
    tdm_vector_clear (vectors[i]);
  g_clear_pointer (&self->of_resources, g_free);
  g_clear_pointer (&self->of_allocations, g_free);
  tdm_strings_clear (&self->strings);
  tdm_strings_clear (&self->sites);
}
