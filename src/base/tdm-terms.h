/* SPDX-License-Identifier: MIT */

#pragma once

#pragma once

/* Each kind of file has its own users, who have their own words. */

#include <stdbool.h>

typedef enum
{
  TDM_DIALECT_GRAPHICS,
  TDM_DIALECT_TENSORS, /* PyTorch's: one heap, one usage, and no aliasing */
  TDM_DIALECT_DUMP,    /* one moment of an allocator */
} TdmDialect;

/* The translation of an untranslated @title, or of what the dialect says in its place. */
const char *tdm_term (TdmDialect dialect, const char *title);
/* Whether what has that title means anything there. */
bool tdm_term_applies (TdmDialect dialect, const char *title);
