/* SPDX-License-Identifier: MIT */

#include "tdm-json.h"

#include "tdm-text.h"
#include "tdm-units.h"

/* Members this shallow get a line each; deeper ones share their parent's. */
#define LINE_DEPTH 1

static void
write_string (FILE *out, const char *text)
{
  const char *plain = text;

  putc_unlocked ('"', out);
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = (guchar) *at < 0x80 ? (guchar) *at : g_utf8_get_char (at);

      if (character != '"' && character != '\\' && !tdm_text_is_control (character))
        continue;
      fwrite_unlocked (plain, 1, at - plain, out);
      fprintf (out, character == '"' || character == '\\' ? "\\%c" : "\\u%04x", character);
      plain = g_utf8_next_char (at);
    }
  fputs_unlocked (plain, out);
  putc_unlocked ('"', out);
}

static void
begin_value (TdmJson *self, const char *key)
{
  if (self->needs_comma)
    fputs_unlocked (self->depth > LINE_DEPTH ? ", " : ",", self->out);
  if (self->depth == LINE_DEPTH)
    fputs_unlocked ("\n  ", self->out);
  if (key != NULL)
    {
      write_string (self->out, key);
      fputs_unlocked (": ", self->out);
    }
  self->needs_comma = true;
}

static void
begin_container (TdmJson *self, const char *key, char bracket)
{
  begin_value (self, key);
  putc_unlocked (bracket, self->out);
  self->depth++;
  self->needs_comma = false;
}

static void
end_container (TdmJson *self, char bracket)
{
  if (self->depth == LINE_DEPTH && self->needs_comma)
    putc_unlocked ('\n', self->out);
  putc_unlocked (bracket, self->out);
  self->needs_comma = true;
  if (--self->depth == 0)
    putc_unlocked ('\n', self->out);
}

void
tdm_json_begin_object (TdmJson *self, const char *key)
{
  begin_container (self, key, '{');
}

void
tdm_json_end_object (TdmJson *self)
{
  end_container (self, '}');
}

void
tdm_json_begin_array (TdmJson *self, const char *key)
{
  begin_container (self, key, '[');
}

void
tdm_json_end_array (TdmJson *self)
{
  end_container (self, ']');
}

void
tdm_json_literal (TdmJson *self, const char *key, const char *literal)
{
  begin_value (self, key);
  fputs_unlocked (literal, self->out);
}

void
tdm_json_string (TdmJson *self, const char *key, const char *value)
{
  begin_value (self, key);
  if (value == NULL)
    fputs_unlocked ("null", self->out);
  else
    write_string (self->out, value);
}

static void
write_number (TdmJson *self, const char *key, bool negative, uint64_t magnitude)
{
  char digits[24];
  char *at = digits + sizeof digits;

  *--at = '\0';
  do
    *--at = (char) ('0' + magnitude % 10);
  while ((magnitude /= 10) != 0);
  if (negative)
    *--at = '-';
  tdm_json_literal (self, key, at);
}

void
tdm_json_unsigned (TdmJson *self, const char *key, uint64_t value)
{
  write_number (self, key, false, value);
}

void
tdm_json_signed (TdmJson *self, const char *key, int64_t value)
{
  write_number (self, key, value < 0, tdm_magnitude (value));
}

void
tdm_json_boolean (TdmJson *self, const char *key, bool value)
{
  tdm_json_literal (self, key, value ? "true" : "false");
}
