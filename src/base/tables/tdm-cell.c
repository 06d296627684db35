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

TdmCell
tdm_cell_of_flags (uint64_t flags, const TdmWord *words, size_t n_words, bool for_people, GString *text)
{
  for (g_string_truncate (text, 0); flags != 0; flags &= flags - 1)
    {
      unsigned bit = __builtin_ctzll (flags);

      if (text->len > 0)
        g_string_append (text, ", ");
      if (bit < n_words && words[bit].key != NULL)
        g_string_append (text, for_people ? _ (words[bit].title) : words[bit].key);
      else
        g_string_append_printf (text, "0x%" PRIx64, UINT64_C (1) << bit);
    }
  return tdm_cell_text (text->len == 0 && for_people ? _ ("none") : text->str);
}

void
tdm_cell_append (TdmCell cell, const TdmUnits *units, GString *out)
{
  TdmShortText label = { .text = "" };

  switch (cell.kind)
    {
    case TDM_CELL_NULL:
      break;
    case TDM_CELL_TEXT:
      tdm_text_append_printable (out, cell.text);
      break;
    case TDM_CELL_WORD:
      g_string_append (out, tdm_word_get_title (cell.word, &units->profile));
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
    case TDM_CELL_DURATION:
      label = tdm_format_duration (units, cell.number);
      break;
    case TDM_CELL_OFFSET:
      g_string_append_printf (out, "+0x%" PRIx64, cell.number);
      return;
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
