/* SPDX-License-Identifier: MIT */

#include "journal/tdm-unwind.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BUILD_ID_BYTES 64
#define LOG2_KNOWN_ENDS 8
#define ALIGN_UP(size, alignment) (((size) + (alignment) -1) / (alignment) * (alignment))

typedef int (*Unwinder) (void **addresses, int most);

static _Atomic Unwinder unwinder;

/* Under the recorder's lock: the journal's numbers by return addresses. */
static TdmDictionary known_stacks;
static TdmDictionary known_frames;
static unsigned long long known_unloads;

/* libunwind remembers each frame's layout, which makes it some twenty times as fast as the C library. It
 * is opened rather than linked, so that the layer also loads where it is missing. */
void
tdm_unwind_enable (void)
{
  if (unwinder != NULL)
    return;

  void *library = dlopen ("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
  Unwinder fast = library != NULL ? (Unwinder) dlsym (library, "unw_backtrace") : NULL;

  unwinder = fast != NULL ? fast : backtrace;
}

static int
count_unloads (struct dl_phdr_info *info, size_t size, void *count)
{
  *(unsigned long long *) count = info->dlpi_subs;
  return 1;
}

/* libunwind gives up at some frames, such as those of ms_abi functions, where the C library goes on. So a
 * stack is taken both ways until its end has proved to be the true one. */
static void
go_further (TdmBacktrace *self)
{
  static _Atomic uint64_t ends[1 << LOG2_KNOWN_ENDS];
  uint64_t end = (uintptr_t) self->addresses[self->depth - 1];
  _Atomic uint64_t *known = &ends[end * UINT64_C (0x9e3779b97f4a7c15) >> (64 - LOG2_KNOWN_ENDS)];

  if (*known == end)
    return;
  self->depth = backtrace (self->addresses, TDM_MAX_STACK_DEPTH + TDM_OWN_FRAMES);

  bool goes_further = self->depth > 0 && (uintptr_t) self->addresses[self->depth - 1] != end;

  /* Only an end at which both agree is remembered. */
  *known = goes_further ? 0 : end;
}

bool
tdm_unwind (TdmBacktrace *self)
{
  Unwinder unwind = unwinder;

  if (unwind == NULL)
    return false;
  dl_iterate_phdr (count_unloads, &self->n_unloads);
  self->depth = unwind (self->addresses, TDM_MAX_STACK_DEPTH + TDM_OWN_FRAMES);
  if (unwind != backtrace && self->depth > 0 && self->depth < TDM_MAX_STACK_DEPTH + TDM_OWN_FRAMES)
    go_further (self);
  return self->depth > 0;
}

typedef struct
{
  uintptr_t address;
  uintptr_t segment; /* the one that holds the address; of size 0 if no module does */
  size_t segment_size;
  uintptr_t base;
  char path[PATH_MAX];
  char build_id[2 * MAX_BUILD_ID_BYTES + 1];
} Module;

static void
read_build_id (Module *module, const ElfW (Phdr) * segment)
{
  const uint8_t *notes = (const uint8_t *) (module->base + segment->p_vaddr);
  size_t alignment = segment->p_align == 8 ? 8 : 4;

  for (size_t at = 0; at + sizeof (ElfW (Nhdr)) <= segment->p_memsz;)
    {
      const ElfW (Nhdr) *note = (const void *) (notes + at);
      size_t value = ALIGN_UP (at + sizeof *note + note->n_namesz, alignment);
      bool is_build_id = note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU"
                         && note->n_descsz <= MAX_BUILD_ID_BYTES;

      at = ALIGN_UP (value + note->n_descsz, alignment);
      for (size_t i = 0; is_build_id && at <= segment->p_memsz && i < note->n_descsz; i++)
        snprintf (module->build_id + 2 * i, 3, "%02x", notes[value + i]);
    }
}

static int
match_module (struct dl_phdr_info *info, size_t size, void *data)
{
  Module *module = data;
  const ElfW (Phdr) *end = info->dlpi_phdr + info->dlpi_phnum;

  for (const ElfW (Phdr) *segment = info->dlpi_phdr; segment < end; segment++)
    if (segment->p_type == PT_LOAD && module->address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz)
      {
        module->segment = info->dlpi_addr + segment->p_vaddr;
        module->segment_size = segment->p_memsz;
      }
  if (module->segment_size == 0)
    return 0;

  module->base = info->dlpi_addr;
  if (realpath (info->dlpi_name[0] != '\0' ? info->dlpi_name : "/proc/self/exe", module->path) == NULL)
    snprintf (module->path, sizeof module->path, "%s", info->dlpi_name);
  for (const ElfW (Phdr) *segment = info->dlpi_phdr; segment < end; segment++)
    if (segment->p_type == PT_NOTE)
      read_build_id (module, segment);
  return 1;
}

/* It is not on the stack, of which a program's thread may have little. */
static const Module *
find_module (const void *address)
{
  static Module module;

  module = (Module){ .address = (uintptr_t) address };
  dl_iterate_phdr (match_module, &module);
  return &module;
}

/* Code that was generated at run time has no module, and keeps its address. */
static uint32_t
define_frame (void *address, TdmJournalWriter *journal)
{
  uint32_t frame = tdm_dictionary_get (&known_frames, &address, sizeof address);
  uint32_t number = 0;

  if (frame != 0)
    return frame;

  const Module *module = find_module (address);

  if (module->segment_size > 0)
    {
      uint32_t path = tdm_journal_define_text (journal, module->path);
      uint32_t build_id =
          tdm_journal_define_text (journal, module->build_id[0] != '\0' ? module->build_id : NULL);

      number = tdm_journal_define (journal, TDM_RECORD_MODULE, TDM_FIELDS (path, build_id));
    }
  frame = tdm_journal_define (journal, TDM_RECORD_FRAME, TDM_FIELDS (number, module->address - module->base));
  tdm_dictionary_add (&known_frames, &address, sizeof address, frame);
  return frame;
}

/* How many of the innermost frames are the layer's, or the unwinder's inside those. */
static int
count_own_frames (const TdmBacktrace *self)
{
  static uintptr_t own_code;
  static size_t own_code_size;
  int count = 0;

  if (own_code_size == 0)
    {
      const Module *own = find_module ((const void *) count_own_frames);

      own_code = own->segment;
      own_code_size = own->segment_size;
    }
  for (int i = 0; i + 1 < self->depth && i < TDM_OWN_FRAMES; i++)
    if ((uintptr_t) self->addresses[i] - own_code < own_code_size)
      count = i + 1;
  return count;
}

uint32_t
tdm_backtrace_define (const TdmBacktrace *self, TdmJournalWriter *journal)
{
  size_t size = self->depth * sizeof *self->addresses;
  uint64_t frames[TDM_MAX_STACK_DEPTH];
  size_t depth = 0;

  if (self->n_unloads != known_unloads)
    tdm_unwind_reset ();
  known_unloads = self->n_unloads;

  uint32_t stack = tdm_dictionary_get (&known_stacks, self->addresses, size);

  if (stack != 0)
    return stack;
  for (int i = count_own_frames (self); i < self->depth && depth < TDM_MAX_STACK_DEPTH; i++)
    frames[depth++] = define_frame (self->addresses[i], journal);
  stack = tdm_journal_define (journal, TDM_RECORD_STACK, frames, depth);
  tdm_dictionary_add (&known_stacks, self->addresses, size, stack);
  return stack;
}

void
tdm_unwind_reset (void)
{
  tdm_dictionary_clear (&known_stacks);
  tdm_dictionary_clear (&known_frames);
}
