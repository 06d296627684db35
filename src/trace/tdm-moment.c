/* SPDX-License-Identifier: MIT */

#include "tdm-moment.h"

#include <glib/gi18n.h>

#include "tdm-error.h"
#include "tdm-snapshots.h"

#define DIGITS "0123456789"
#define FRAME_PREFIX "frame:"
#define SNAPSHOT_PREFIX "snapshot:"

static bool
is_whole_number (const char *text)
{
  return *text != '\0' && text[strspn (text, DIGITS)] == '\0';
}

static bool
parse_with_unit (const char *text, const char *unit, uint64_t scale, uint64_t divisor, uint64_t *result)
{
  return tdm_parse_scaled (&text, scale, divisor, result) && g_str_equal (text + strspn (text, " "), unit);
}

/* h:mm:ss or m:ss, with any decimals. */
static bool
parse_clock (const char *text, uint64_t rate, uint64_t *ticks)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", 4);
  guint n_parts = g_strv_length (parts);
  TdmWide sum = 0;

  if (n_parts < 2 || n_parts > 3)
    return false;
  for (guint i = 0; i < n_parts; i++)
    {
      uint64_t whole;
      uint64_t part;

      if ((i + 1 < n_parts && !is_whole_number (parts[i])) || !parse_with_unit (parts[i], "", 1, 1, &whole)
          || !parse_with_unit (parts[i], "", rate, 1, &part) || (i > 0 && whole >= 60))
        return false;
      sum = sum * 60 + part;
    }
  *ticks = (uint64_t) MIN (sum, UINT64_MAX);
  return true;
}

static bool
parse_time (const char *text, uint64_t rate, uint64_t *ticks)
{
  static const struct
  {
    const char *name;
    uint64_t per_second;
  } units[] = { { "s", 1 }, { "ms", 1000 }, { "us", 1000000 }, { "µs", 1000000 }, { "ns", 1000000000 } };

  for (size_t i = 0; i < G_N_ELEMENTS (units); i++)
    if (parse_with_unit (text, units[i].name, rate, units[i].per_second, ticks))
      return true;
  return parse_clock (text, rate, ticks);
}

static bool
find_frame (const TdmTrace *trace, const char *number, uint64_t *ticks, GError **error)
{
  uint64_t frame = g_ascii_strtoull (number, NULL, 10);

  if (trace->presents.length == 0)
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("This trace has no frames"));
  if (frame == 0 || frame > trace->presents.length)
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("There is no frame %s: this trace has frames 1 to %zu"),
                     number, trace->presents.length);
  *ticks = trace->instants[((const TdmBeat *) trace->presents.items)[frame - 1].instant];
  return true;
}

static bool
find_snapshot (const GArray *snapshots, const char *text, uint64_t *ticks, GError **error)
{
  bool prefixed = g_str_has_prefix (text, SNAPSHOT_PREFIX);
  const char *name = text + (prefixed ? strlen (SNAPSHOT_PREFIX) : 0);
  int found = tdm_snapshots_find_name (snapshots, name);

  if (found >= 0)
    {
      *ticks = tdm_snapshots_get (snapshots, found)->ticks;
      return true;
    }

  g_autofree char *printable = tdm_text_printable (name);
  if (prefixed)
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("There is no snapshot named “%s”"), printable);
  /* xgettext: no-c-format */
  const char *examples = _ (
      "Write ticks, a time such as 1.5s or 1:02:03, a share such as 50%, start, end, peak, frame:N, or a snapshot’s name");
  return tdm_fail (error, TDM_ERROR_INVALID, _ ("“%s” is not a moment of this trace. %s"), printable,
                   examples);
}

static bool
parse_unclamped (const TdmTrace *trace, const GArray *snapshots, const char *text, uint64_t *ticks,
                 GError **error)
{
  const char *keywords[] = { "start", "end", "peak" };
  const uint64_t times[] = { 0, trace->duration, trace->ledger.peak_ticks };

  for (size_t i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (g_str_equal (text, keywords[i]))
      {
        *ticks = times[i];
        return true;
      }
  if (is_whole_number (text))
    return parse_with_unit (text, "", 1, 1, ticks);
  if (parse_with_unit (text, "%", trace->duration, 100, ticks))
    return true;
  if (parse_time (text, trace->ticks_per_second, ticks))
    return trace->ticks_per_second != 0
           || tdm_fail (error, TDM_ERROR_INVALID,
                        _ ("This trace does not say how fast its clock runs; give the moment in ticks"));
  if (g_str_has_prefix (text, FRAME_PREFIX) && is_whole_number (text + strlen (FRAME_PREFIX)))
    return find_frame (trace, text + strlen (FRAME_PREFIX), ticks, error);
  return find_snapshot (snapshots, text, ticks, error);
}

bool
tdm_moment_parse (const TdmTrace *trace, const GArray *snapshots, const char *text, uint64_t *ticks,
                  GError **error)
{
  if (!parse_unclamped (trace, snapshots, text, ticks, error))
    return false;
  *ticks = MIN (*ticks, trace->duration);
  return true;
}
