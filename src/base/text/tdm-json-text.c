/* SPDX-License-Identifier: MIT */

#include "tdm-json-text.h"

#include <glib/gi18n.h>

#include "tdm-error.h"
#include "tdm-memory.h"
#include "tdm-units.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* What JSON-GLib takes. */
#define BYTES_PER_VALUE 512
#define COPIES_OF_TEXT 6
#define ESCAPE_BYTES 6

/* The value of the \u escape at @text, or -1. D3D12MA writes the digits A to F as K to P, which this mends.
 */
static int32_t
read_escape (char *text)
{
  int32_t value = 0;

  if (text[0] != '\\' || text[1] != 'u')
    return -1;
  for (char *digit = text + 2; digit < text + ESCAPE_BYTES; digit++)
    {
      if (*digit >= 'K' && *digit <= 'P')
        *digit -= 'K' - 'A';
      if (!g_ascii_isxdigit (*digit))
        return -1;
      value = value << 4 | g_ascii_xdigit_value (*digit);
    }
  return value;
}

/* Returns its length, or 0 if it is none. Half a surrogate pair and NUL become U+FFFD. */
static size_t
mend_escape (char *text)
{
  static const char replacement[] = { 'F', 'F', 'F', 'D' };
  int32_t value = read_escape (text);

  if (value < 0)
    return text[1] != '\0' && strchr ("\"\\/bfnrt", text[1]) != NULL ? 2 : 0;
  if ((value & 0xfc00) == 0xd800 && (read_escape (text + ESCAPE_BYTES) & ~0x3ff) == 0xdc00)
    return 2 * (size_t) ESCAPE_BYTES;
  if (value == 0 || (value & 0xf800) == 0xd800)
    memcpy (text + 2, replacement, sizeof replacement);
  return ESCAPE_BYTES;
}

bool
tdm_json_text_prepare (char *text, uint64_t max_values, GError **error)
{
  char *at = text + (g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0);
  uint64_t values = 0;
  int depth = 0;
  bool is_quoted = false;

  for (size_t step; *at != '\0'; at += step)
    {
      step = is_quoted && *at == '\\' ? mend_escape (at) : 1;
      /* The parser also takes one document after another, and leaks all but the last. And it takes comments
       * and single quotes, inside which brackets could hide. */
      if (step == 0 || (depth == 0 && !g_ascii_isspace (*at) && (values > 0 || (*at != '{' && *at != '[')))
          || (!is_quoted && (*at == '\'' || *at == '/' || *at == '#')))
        return false;
      is_quoted ^= *at == '"';
      if (is_quoted)
        continue;

      bool opens = *at == '[' || *at == '{';

      if (opens)
        depth++;
      else if (depth > 0 && (*at == ']' || *at == '}'))
        depth--;
      if (opens || *at == ',')
        values++;
      if (depth > TDM_MAX_JSON_DEPTH || values > max_values)
        return tdm_fail (error, TDM_ERROR_LIMIT,
                         _ ("Its JSON is nested more than %d deep or has more than %s values"),
                         TDM_MAX_JSON_DEPTH, tdm_format_count (max_values).text);
    }
  return depth == 0
         && (tdm_memory_has_room (values * BYTES_PER_VALUE + (size_t) (at - text) * COPIES_OF_TEXT)
             || tdm_fail_no_memory (error));
}
