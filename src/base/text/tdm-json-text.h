/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TDM_MAX_JSON_DEPTH 64

/* Makes JSON from a file safe for JSON-GLib, whose parser has no limits and aborts on some escapes. Returns
 * false if it must not be parsed, with @error set only where it is past a limit or memory is short. */
bool tdm_json_text_prepare (char *text, uint64_t max_values, GError **error);
