/* SPDX-License-Identifier: MIT */

#include "tdm-units.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <langinfo.h>
#include <string.h>

#define NANOSECONDS 1000000000u
#define MINUS "\u2212"
#define ADDRESS_MASK ((UINT64_C (1) << 48) - 1)

static const char *const size_units[2][7] = {
  { N_ ("B"), N_ ("KiB"), N_ ("MiB"), N_ ("GiB"), N_ ("TiB"), N_ ("PiB"), N_ ("EiB") },
  { N_ ("B"), N_ ("kB"), N_ ("MB"), N_ ("GB"), N_ ("TB"), N_ ("PB"), N_ ("EB") },
};

static const char *const time_unit_keys[TDM_N_TIME_UNITS] = { "ticks", "ms", "s", "clock" };

G_GNUC_PRINTF (1, 2)
static TdmLabel
label_printf (const char *format, ...)
{
  TdmLabel label;
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (label.text, sizeof label.text, format, arguments);
  va_end (arguments);
  return label;
}

static const char *
sign_of (int64_t change)
{
  if (change == 0)
    return "";
  return change > 0 ? "+" : MINUS;
}

TdmLabel
tdm_format_count (uint64_t count)
{
  return label_printf ("%'" PRIu64, count);
}

TdmLabel
tdm_format_count_change (int64_t change)
{
  return label_printf ("%s%'" PRIu64, sign_of (change), tdm_magnitude (change));
}

static TdmLabel
format_size (const TdmUnits *units, uint64_t bytes, bool trim)
{
  double base = units->decimal_sizes ? 1000 : 1024;
  double value = (double) bytes;
  size_t power = 0;

  for (; value >= base - 0.005; power++)
    value /= base;

  const char *unit = _ (size_units[units->decimal_sizes][power]);
  if (trim)
    return label_printf ("%g %s", value, unit);
  return label_printf ("%.*f %s", power > 0 ? 2 : 0, value, unit);
}

TdmLabel
tdm_format_size (const TdmUnits *units, uint64_t bytes)
{
  return format_size (units, bytes, false);
}

TdmLabel
tdm_format_round_size (const TdmUnits *units, uint64_t bytes)
{
  return format_size (units, bytes, true);
}

TdmLabel
tdm_format_size_change (const TdmUnits *units, int64_t change)
{
  return label_printf ("%s%s", sign_of (change), tdm_format_size (units, tdm_magnitude (change)).text);
}

TdmLabel
tdm_format_exact_size (uint64_t bytes)
{
  return label_printf (ngettext ("%s byte", "%s bytes", bytes), tdm_format_count (bytes).text);
}

TdmLabel
tdm_format_address (uint64_t address)
{
  return label_printf ("0x%" PRIx64, address);
}

/* The first @shown of the @digits digits of @fraction, behind a decimal point. */
static TdmLabel
format_fraction (uint32_t fraction, int digits, int shown)
{
  if (shown <= 0)
    return (TdmLabel){ "" };
  return label_printf ("%s%.*s", nl_langinfo (RADIXCHAR), shown,
                       label_printf ("%0*u", digits, fraction).text);
}

TdmLabel
tdm_format_nanoseconds (TdmTimeUnit unit, TdmWide nanoseconds, unsigned decimals)
{
  uint64_t seconds = (uint64_t) (nanoseconds / NANOSECONDS);
  TdmLabel fraction = format_fraction (nanoseconds % NANOSECONDS, 9, (int) decimals);

  if (unit == TDM_TIME_CLOCK)
    return label_printf ("%" PRIu64 ":%02u:%02u%s", seconds / 3600, (unsigned) (seconds / 60 % 60),
                         (unsigned) (seconds % 60), fraction.text);
  if (unit == TDM_TIME_SECONDS || nanoseconds / 1000000 > UINT64_MAX)
    /* Translators: a time in seconds, as its whole part and its decimals */
    return label_printf (_ ("%s%s s"), tdm_format_count (seconds).text, fraction.text);

  fraction = format_fraction (nanoseconds % 1000000, 6, (int) decimals - 3);
  /* Translators: a time in milliseconds, as its whole part and its decimals */
  return label_printf (_ ("%s%s ms"), tdm_format_count ((uint64_t) (nanoseconds / 1000000)).text,
                       fraction.text);
}

TdmLabel
tdm_format_time (const TdmUnits *units, uint64_t ticks)
{
  if (units->time == TDM_TIME_TICKS || units->ticks_per_second == 0)
    return label_printf (ngettext ("%s tick", "%s ticks", ticks), tdm_format_count (ticks).text);
  return tdm_format_nanoseconds (units->time, (TdmWide) ticks * NANOSECONDS / units->ticks_per_second, 6);
}

const char *
tdm_time_unit_key (TdmTimeUnit unit)
{
  return time_unit_keys[unit];
}

bool
tdm_time_unit_parse (const char *key, TdmTimeUnit *unit)
{
  for (TdmTimeUnit candidate = 0; candidate < TDM_N_TIME_UNITS; candidate++)
    if (g_str_equal (key, time_unit_keys[candidate]))
      {
        *unit = candidate;
        return true;
      }
  return false;
}

bool
tdm_parse_scaled (const char **text, uint64_t scale, uint64_t divisor, uint64_t *result)
{
  const char *at = *text;
  TdmWide whole = 0;
  TdmWide part = 0;

  for (; g_ascii_isdigit (*at); at++)
    whole = MIN (whole * 10 + (*at - '0'), UINT64_MAX);
  if (at[0] == '.' && g_ascii_isdigit (at[1]))
    {
      size_t digits = strspn (at + 1, "0123456789");

      /* From the last digit up, so that rounding down at each step is rounding down once. */
      for (size_t i = digits; i > 0; i--)
        part = (part + (TdmWide) (at[i] - '0') * scale) / 10;
      at += 1 + digits;
    }
  if (at == *text)
    return false;

  *result = (uint64_t) MIN ((whole * scale + part) / divisor, UINT64_MAX);
  *text = at;
  return true;
}

static uint64_t
scale_of_size_unit (const char *unit)
{
  if (*unit == '\0')
    return 1;
  for (size_t decimal = 0; decimal < 2; decimal++)
    {
      uint64_t scale = 1;

      for (size_t power = 0; power < G_N_ELEMENTS (*size_units); power++, scale *= decimal ? 1000 : 1024)
        if (g_ascii_strcasecmp (unit, size_units[decimal][power]) == 0
            || g_str_equal (unit, _ (size_units[decimal][power])))
          return scale;
    }
  return 0;
}

bool
tdm_parse_size (const char *text, uint64_t *bytes)
{
  g_autoptr (GString) plain = g_string_new (text);

  g_string_replace (plain, nl_langinfo (RADIXCHAR), ".", 1);

  const char *at = g_strstrip (plain->str);
  uint64_t scale = scale_of_size_unit (at + strspn (at, "0123456789. "));

  return scale != 0 && tdm_parse_scaled (&at, scale, 1, bytes) && *bytes <= INT64_MAX
         && strpbrk (at, "0123456789.") == NULL;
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
