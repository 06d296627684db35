/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>
#include <stdbool.h>

#define TDM_ERROR (tdm_error_quark ())

typedef enum
{
  TDM_ERROR_UNREADABLE, /* not a trace, or too little of one */
  TDM_ERROR_LIMIT,      /* past one of tdm-limits.h */
  TDM_ERROR_NO_MEMORY,
  TDM_ERROR_CHANGED, /* the file is no longer the trace that was opened */
  TDM_ERROR_INVALID, /* the user asked for something that cannot be */
} TdmError;

GQuark tdm_error_quark (void);

/* These set @error and return false. */
bool tdm_fail (GError **error, TdmError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
bool tdm_fail_errno (GError **error);
bool tdm_fail_no_memory (GError **error);
