/* SPDX-License-Identifier: MIT */

#pragma once

/* A program or a library with its debug information, read by elfutils. */

#include "tdm-journal-writer.h"

#include <glib.h>

typedef struct _TdmModuleFile TdmModuleFile;

/* NULL unless it is an ELF file with that build id, which is hexadecimal, or NULL for none. */
TdmModuleFile *tdm_module_file_open (const char *path, const char *build_id);
void tdm_module_file_free (TdmModuleFile *self);

bool tdm_module_file_has_lines (TdmModuleFile *self);
/* What is at an offset, the innermost inlined function first. Returns how many @symbols there are; their
 * texts last as long as the file. */
size_t tdm_module_file_look_up (TdmModuleFile *self, uint64_t offset, TdmSymbol symbols[TDM_MAX_INLINED]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmModuleFile, tdm_module_file_free)
