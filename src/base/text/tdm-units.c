/* SPDX-License-Identifier: MIT */

#include "tdm-units.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <langinfo.h>
#include <string.h>

#define MINUS "\u2212"

const char *const tdm_size_unit_symbols[2][TDM_N_SIZE_UNITS] = {
  { N_ ("B"), N_ ("KiB"), N_ ("MiB"), N_ ("GiB"), N_ ("TiB"), N_ ("PiB"), N_ ("EiB") },
  { N_ ("B"), N_ ("kB"), N_ ("MB"), N_ ("GB"), N_ ("TB"), N_ ("PB"), N_ ("EB") },
};

static const char *const time_unit_keys[TDM_N_TIME_UNITS] = { "ticks", "ms", "s", "clock" };

G_GNUC_PRINTF (1, 2)
static TdmShortText
label_printf (const char *format, ...)
{
  TdmShortText label;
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

TdmShortText
tdm_format_count (uint64_t count)
{
  return label_printf ("%'" PRIu64, count);
}

TdmShortText
tdm_format_count_change (int64_t change)
{
  return label_printf ("%s%'" PRIu64, sign_of (change), tdm_magnitude (change));
}

static TdmShortText
format_size (const TdmUnits *units, uint64_t bytes, bool trim)
{
  double base = units->decimal_sizes ? 1000 : 1024;
  double value = (double) bytes;
  size_t power = 0;

  for (; value >= base - 0.005; power++)
    value /= base;

  const char *unit = _ (tdm_size_unit_symbols[units->decimal_sizes ? 1 : 0][power]);
  if (trim)
    return label_printf ("%g %s", value, unit);
  return label_printf ("%.*f %s", power > 0 ? 2 : 0, value, unit);
}

TdmShortText
tdm_format_size (const TdmUnits *units, uint64_t bytes)
{
  return format_size (units, bytes, false);
}

TdmShortText
tdm_format_round_size (const TdmUnits *units, uint64_t bytes)
{
  return format_size (units, bytes, true);
}

TdmShortText
tdm_format_size_change (const TdmUnits *units, int64_t change)
{
  return label_printf ("%s%s", sign_of (change), tdm_format_size (units, tdm_magnitude (change)).text);
}

TdmShortText
tdm_format_exact_size (uint64_t bytes)
{
  return label_printf (ngettext ("%s byte", "%s bytes", bytes), tdm_format_count (bytes).text);
}

TdmShortText
tdm_format_address (uint64_t address)
{
  return label_printf ("0x%" PRIx64, address);
}

/* The first @shown of the @digits digits of @fraction, behind a decimal point. */
static TdmShortText
format_fraction (uint32_t fraction, int digits, int shown)
{
  if (shown <= 0)
    return (TdmShortText){ .text = "" };
  return label_printf ("%s%.*s", nl_langinfo (RADIXCHAR), shown,
                       label_printf ("%0*u", digits, fraction).text);
}

TdmShortText
tdm_format_nanoseconds (TdmTimeUnit unit, TdmWide nanoseconds, unsigned decimals)
{
  uint64_t seconds = (uint64_t) (nanoseconds / TDM_NANOSECONDS_PER_SECOND);
  TdmShortText fraction = format_fraction (nanoseconds % TDM_NANOSECONDS_PER_SECOND, 9, (int) decimals);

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

TdmShortText
tdm_format_time (const TdmUnits *units, uint64_t ticks)
{
  if (units->time == TDM_TIME_TICKS || units->ticks_per_second == 0)
    return label_printf (ngettext ("%s tick", "%s ticks", ticks), tdm_format_count (ticks).text);
  return tdm_format_nanoseconds (units->time,
                                 (TdmWide) ticks * TDM_NANOSECONDS_PER_SECOND / units->ticks_per_second, 6);
}

/* So many that a value from 1 up has three digits, after rounding too. */
static int
choose_decimals (double value)
{
  if (value >= 99.95)
    return 0;
  return value >= 9.995 ? 1 : 2;
}

TdmShortText
tdm_format_duration (const TdmUnits *units, uint64_t ticks)
{
  /* What would round to a thousand of one unit is one of the next. */
  const double next_unit = 999.5;
  const double whole_seconds_from = 100;

  if (units->time == TDM_TIME_TICKS || units->time == TDM_TIME_MILLISECONDS || units->ticks_per_second == 0)
    return tdm_format_time (units, ticks);

  double seconds = (double) ticks / units->ticks_per_second;
  double milliseconds = seconds * 1e3;
  double microseconds = seconds * 1e6;

  if (microseconds < next_unit)
    /* Translators: microseconds */
    return label_printf (_ ("%.*f µs"), ticks > 0 ? choose_decimals (microseconds) : 0, microseconds);
  if (milliseconds < next_unit)
    return label_printf (_ ("%.*f ms"), choose_decimals (milliseconds), milliseconds);
  if (seconds >= whole_seconds_from)
    return tdm_format_nanoseconds (units->time,
                                   (TdmWide) ticks * TDM_NANOSECONDS_PER_SECOND / units->ticks_per_second, 0);
  return label_printf (_ ("%.*f s"), choose_decimals (seconds), seconds);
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
    if (g_ascii_strcasecmp (key, time_unit_keys[candidate]) == 0)
      {
        *unit = candidate;
        return true;
      }
  return false;
}
