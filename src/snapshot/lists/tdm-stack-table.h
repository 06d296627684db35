/* SPDX-License-Identifier: MIT */

#pragma once

/* One call stack as a table, from the innermost function out. */

#include "tdm-trace.h"

TdmTable *tdm_stack_table_new (const TdmTrace *trace, uint32_t stack);
