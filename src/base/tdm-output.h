/* SPDX-License-Identifier: MIT */

#pragma once

/* Sends what a function prints to a file or to a string. */

#include <gio/gio.h>
#include <stdbool.h>
#include <stdio.h>

/* Should stop soon after ferror (@out). */
typedef void (*TdmOutputFunc) (FILE *out, void *data);

/* An existing file is replaced only if all went well. */
bool tdm_output_to_file (GFile *file, TdmOutputFunc func, void *data, GCancellable *cancellable,
                         GError **error);
/* NULL when out of memory. */
char *tdm_output_to_string (TdmOutputFunc func, void *data);
