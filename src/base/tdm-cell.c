/* SPDX-License-Identifier: MIT */

#include "tdm-cell.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <string.h>

bool
tdm_cell_kind_is_figure (TdmCellKind kind)
{
  return kind >= TDM_CELL_ID;
}

void
tdm_cell_append (TdmCell cell, const TdmUnits *units, GString *out)
{
  TdmLabel label = { "" };

  switch (cell.kind)
    {
    case TDM_CELL_NULL:
      break;
    case TDM_CELL_TEXT:
      tdm_text_append_printable (out, cell.text);
      break;
    case TDM_CELL_WORD:
      g_string_append (out, _ (cell.word->label));
      break;
    case TDM_CELL_FLAG:
      g_string_append (out, cell.number ? _ ("Yes") : _ ("No"));
      break;
    case TDM_CELL_ID:
      g_string_append_printf (out, "%" PRIu64, cell.number);
      break;
    case TDM_CELL_PERCENT:
      /* Translators: a percentage */
      g_string_append_printf (out, _ ("%u%%"), (unsigned) cell.number);
      break;
    case TDM_CELL_COUNT:
      label = tdm_format_count (cell.number);
      break;
    case TDM_CELL_COUNT_CHANGE:
      label = tdm_format_count_change (cell.change);
      break;
    case TDM_CELL_BYTES:
      label = tdm_format_size (units, cell.number);
      break;
    case TDM_CELL_BYTES_CHANGE:
      label = tdm_format_size_change (units, cell.change);
      break;
    case TDM_CELL_TICKS:
      label = tdm_format_time (units, cell.number);
      break;
    case TDM_CELL_ADDRESS:
      label = tdm_format_address (cell.number);
      break;
    }
  g_string_append (out, label.text);
}

char *
tdm_cell_to_string (TdmCell cell, const TdmUnits *units)
{
  GString *out = g_string_new (NULL);

  tdm_cell_append (cell, units, out);
  return g_string_free (out, FALSE);
}

void
tdm_cell_write_json (TdmCell cell, TdmJson *json, const char *key)
{
  switch (cell.kind)
    {
    case TDM_CELL_NULL:
      tdm_json_string (json, key, NULL);
      break;
    case TDM_CELL_TEXT:
      tdm_json_string (json, key, cell.text);
      break;
    case TDM_CELL_WORD:
      tdm_json_string (json, key, cell.word->key);
      break;
    case TDM_CELL_FLAG:
      tdm_json_boolean (json, key, cell.number);
      break;
    case TDM_CELL_ADDRESS:
      tdm_json_string (json, key, tdm_format_address (cell.number).text);
      break;
    case TDM_CELL_COUNT_CHANGE:
    case TDM_CELL_BYTES_CHANGE:
      tdm_json_signed (json, key, cell.change);
      break;
    default:
      tdm_json_unsigned (json, key, cell.number);
    }
}

static void
append_csv_text (GString *out, const char *text)
{
  g_autofree char *printable = tdm_text_printable (text);
  bool quoted = strpbrk (printable, "\",;") != NULL;
  char first = printable[strspn (printable, " ")];

  if (quoted)
    g_string_append_c (out, '"');
  /* A spreadsheet would run such a field as a formula. */
  if (first != '\0' && strchr ("=+-@", first) != NULL)
    g_string_append_c (out, '\'');
  for (const char *at = printable; *at != '\0'; at++)
    {
      if (*at == '"')
        g_string_append_c (out, '"');
      g_string_append_c (out, *at);
    }
  if (quoted)
    g_string_append_c (out, '"');
}

void
tdm_cell_append_csv (TdmCell cell, GString *out)
{
  switch (cell.kind)
    {
    case TDM_CELL_NULL:
      break;
    case TDM_CELL_TEXT:
      append_csv_text (out, cell.text);
      break;
    case TDM_CELL_WORD:
      g_string_append (out, cell.word->key);
      break;
    case TDM_CELL_FLAG:
      g_string_append (out, cell.number ? "true" : "false");
      break;
    case TDM_CELL_ADDRESS:
      g_string_append_printf (out, "0x%" PRIx64, cell.number);
      break;
    case TDM_CELL_COUNT_CHANGE:
    case TDM_CELL_BYTES_CHANGE:
      g_string_append_printf (out, "%" PRId64, cell.change);
      break;
    default:
      g_string_append_printf (out, "%" PRIu64, cell.number);
    }
}
