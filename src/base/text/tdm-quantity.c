/* SPDX-License-Identifier: MIT */

#include "tdm-quantity.h"

#include <glib/gi18n.h>
#include <string.h>

#include "tdm-text.h"

#define DIGITS "0123456789"
#define GROUP_DIGITS 3
#define ADDRESS_MASK ((UINT64_C (1) << 48) - 1)

static bool
starts_group (const char *at, char mark)
{
  return at[0] == mark && strspn (at + 1, DIGITS) == GROUP_DIGITS;
}

/* Whether the mark after the first digits surely groups them. A lone point never does, and a lone comma
 * need not: there it takes a second group or a decimal mark to be sure. */
static bool
is_grouped (const char *text)
{
  size_t first = strspn (text, DIGITS);
  const char *mark = text + first;

  if (first == 0 || first > GROUP_DIGITS || *text == '0' || *mark == '\0' || strchr (".,' _", *mark) == NULL
      || !starts_group (mark, *mark))
    return false;

  const char *next = mark + 1 + GROUP_DIGITS;

  return strchr (".,", *mark) == NULL || (*next != '\0' && strchr (".,", *next) != NULL);
}

bool
tdm_quantity_parse (TdmQuantity *self, const char *text)
{
  g_autofree char *plain = tdm_text_fold (text);
  size_t first = strspn (plain, DIGITS);
  GString *whole = g_string_new_len (plain, (gssize) first);
  const char *at = plain + first;
  char grouping = is_grouped (plain) ? *at : '\0';

  for (; grouping != '\0' && starts_group (at, grouping); at += 1 + GROUP_DIGITS)
    g_string_append_len (whole, at + 1, GROUP_DIGITS);

  size_t decimals = (*at == '.' || *at == ',') && *at != grouping ? strspn (at + 1, DIGITS) : 0;
  const char *unit = decimals > 0 ? at + 1 + decimals : at;

  *self = (TdmQuantity){
    .whole = g_string_free (whole, FALSE),
    .fraction = g_strndup (unit - decimals, decimals),
    .unit = g_strdup (unit + strspn (unit, " ")),
    .ambiguous =
        grouping == '\0' && starts_group (at, ',') && first > 0 && first <= GROUP_DIGITS && *plain != '0',
  };
  return first + decimals > 0;
}

void
tdm_quantity_clear (TdmQuantity *self)
{
  g_clear_pointer (&self->whole, g_free);
  g_clear_pointer (&self->fraction, g_free);
  g_clear_pointer (&self->unit, g_free);
}

bool
tdm_quantity_scale (const TdmQuantity *self, uint64_t scale, uint64_t divisor, uint64_t *result,
                    GError **error)
{
  TdmWide part = 0;

  if (self->ambiguous)
    /* Translators: %1$s and %2$s are the digits before and after a comma */
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("“%1$s,%2$s” is ambiguous: write %1$s%2$s or %1$s.%2$s"),
                     self->whole, self->fraction);

  /* From the last digit up, so that rounding down at each step is rounding down once. */
  for (size_t i = strlen (self->fraction); i > 0; i--)
    part = (part + (TdmWide) (self->fraction[i - 1] - '0') * scale) / 10;

  TdmWide scaled = ((TdmWide) g_ascii_strtoull (self->whole, NULL, 10) * scale + part) / divisor;

  *result = (uint64_t) MIN (scaled, UINT64_MAX);
  return true;
}

bool
tdm_quantity_count (const TdmQuantity *self, uint64_t *count)
{
  g_autofree char *digits = g_strconcat (self->whole, self->ambiguous ? self->fraction : "", NULL);
  size_t decimals = strlen (self->fraction);

  *count = g_ascii_strtoull (digits, NULL, 10);
  /* 1.000 is a thousand to some. */
  return self->ambiguous || (strspn (self->fraction, "0") == decimals && decimals != GROUP_DIGITS);
}

bool
tdm_quantity_is_time (const TdmQuantity *self, uint64_t *seconds, uint64_t *divisor)
{
  static const struct
  {
    const char *names[6];
    uint64_t seconds;
    uint64_t divisor;
  } units[] = {
    { .names = { "ns" }, .seconds = 1, .divisor = 1000000000 },
    { .names = { "us", "\u03bcs" }, .seconds = 1, .divisor = 1000000 },
    { .names = { "ms" }, .seconds = 1, .divisor = 1000 },
    { .names = { "s", "sec", "secs", "second", "seconds" }, .seconds = 1, .divisor = 1 },
    { .names = { "m", "min", "mins", "minute", "minutes" }, .seconds = 60, .divisor = 1 },
    { .names = { "h", "hour", "hours" }, .seconds = 3600, .divisor = 1 },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_strv_contains (units[i].names, self->unit))
      {
        *seconds = units[i].seconds;
        *divisor = units[i].divisor;
        return true;
      }
  return false;
}

/* A unit without its B, such as the m of 512m, is binary, as it is to ulimit, Docker and Java. */
static uint64_t
scale_of_size_unit (const char *unit)
{
  if (g_strv_contains ((const char *[]){ "", "byte", "bytes", NULL }, unit))
    return 1;

  for (size_t decimal = 0; decimal < 2; decimal++)
    {
      uint64_t scale = 1;

      for (size_t power = 0; power < TDM_N_SIZE_UNITS; power++, scale *= decimal ? 1000 : 1024)
        {
          const char *symbol = tdm_size_unit_symbols[decimal][power];

          if (g_ascii_strncasecmp (unit, symbol, strlen (unit)) == 0
              || g_ascii_strcasecmp (unit, _ (symbol)) == 0)
            return scale;
        }
    }
  return 0;
}

bool
tdm_parse_size (const char *text, uint64_t *bytes, GError **error)
{
  g_auto (TdmQuantity) quantity = { 0 };
  g_autofree char *shown = tdm_text_printable (text);
  uint64_t scale = tdm_quantity_parse (&quantity, text) ? scale_of_size_unit (quantity.unit) : 0;

  if (scale == 0)
    return tdm_fail (error, TDM_ERROR_INVALID,
                     _ ("“%s” is not a size. Write bytes, or a number and a unit such as 512MiB or 1.5GB"),
                     shown);
  if (scale == 1 && !tdm_quantity_count (&quantity, bytes))
    return tdm_fail (error, TDM_ERROR_INVALID,
                     _ ("“%s” is not a whole number of bytes. Add a unit, as in 1.5GiB"), shown);
  if (scale > 1 && !tdm_quantity_scale (&quantity, scale, 1, bytes, error))
    return false;
  return *bytes <= INT64_MAX || tdm_fail (error, TDM_ERROR_INVALID, _ ("“%s” is too large a size"), shown);
}

bool
tdm_parse_address (const char *text, uint64_t *address)
{
  g_autoptr (GString) digits = g_string_new (NULL);
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  bool prefixed = g_ascii_strncasecmp (stripped, "0x", 2) == 0;
  guint64 value;

  /* Debuggers group an address's digits with ` or _. */
  for (const char *at = stripped + (prefixed ? 2 : 0); *at != '\0'; at++)
    if (strchr ("`_'", *at) == NULL)
      g_string_append_c (digits, *at);

  bool hexadecimal = prefixed || strpbrk (stripped, "abcdefABCDEF`") != NULL || digits->str[0] == '0';
  if (!g_ascii_string_to_unsigned (digits->str, hexadecimal ? 16 : 10, 0, G_MAXUINT64, &value, NULL))
    return false;
  if (value >> 48 != 0 && value >> 48 != 0xffff)
    return false;
  *address = value & ADDRESS_MASK;
  return true;
}
