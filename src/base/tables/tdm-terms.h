/* SPDX-License-Identifier: MIT */

#pragma once

/* Each kind of file has its own users, who have their own words. */

#include <stdbool.h>

typedef enum
{
  TDM_DIALECT_GRAPHICS,
  TDM_DIALECT_TENSORS, /* PyTorch's: one heap, one usage, and no aliasing */
  TDM_DIALECT_DUMP,    /* one moment of an allocator */
} TdmDialect;

/* What the dialect says in place of a translated @text, which is most often that text. */
const char *tdm_term (TdmDialect dialect, const char *text) __attribute__ ((format_arg (2)));
/* Whether what has that translated title means anything there. */
bool tdm_term_applies (TdmDialect dialect, const char *title);
