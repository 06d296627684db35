/* SPDX-License-Identifier: MIT */

#include "time/tdm-moment.h"

#include <glib/gi18n.h>

#include "tdm-quantity.h"
#include "time/tdm-snapshots.h"

#define FRAME_PREFIX "frame:"
#define SNAPSHOT_PREFIX "snapshot:"

/* These win over a snapshot of the very same name. Looser spellings of them, such as End, do not. */
#define PLAIN_FORMS                                                                                          \
  "^(start|end|peak|peak:bound|frame:[0-9]+|[0-9]+|[0-9]*\\.?[0-9]+ *(%|s|ms|us|µs|ns)|([0-9]+:){1,2}[0-5]?[0-9](\\.[0-9]+)?)$"

typedef enum
{
  READ,
  REFUSED,
  OTHER_FORM
} Reading;

static Reading
refuse (GError **error, const char *message)
{
  tdm_fail (error, TDM_ERROR_INVALID, "%s", message);
  return REFUSED;
}

static Reading
require_rate (const TdmTrace *trace, GError **error)
{
  return trace->ticks_per_second != 0
             ? READ
             : refuse (error,
                       _ ("This trace does not say how fast its clock runs; give the moment in ticks"));
}

/* h:mm:ss or m:ss, with any decimals. */
static Reading
read_clock (const TdmTrace *trace, const char *text, uint64_t *ticks, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", 4);
  guint n_parts = g_strv_length (parts);
  TdmWide sum = 0;

  if (n_parts < 2 || n_parts > 3)
    return OTHER_FORM;

  for (guint i = 0; i < n_parts; i++)
    {
      g_auto (TdmQuantity) part = { 0 };
      uint64_t part_ticks = 0;

      if (!tdm_quantity_parse (&part, g_strdelimit (parts[i], ",", '.')) || *part.unit != '\0'
          || (i + 1 < n_parts && *part.fraction != '\0')
          || (i > 0 && g_ascii_strtoull (part.whole, NULL, 10) >= 60))
        return OTHER_FORM;
      tdm_quantity_scale (&part, trace->ticks_per_second, 1, &part_ticks, NULL);
      sum = sum * 60 + part_ticks;
    }
  *ticks = (uint64_t) MIN (sum, UINT64_MAX);
  return require_rate (trace, error);
}

static Reading
read_quantity (const TdmTrace *trace, const char *text, uint64_t *ticks, GError **error)
{
  g_auto (TdmQuantity) quantity = { 0 };
  uint64_t seconds;
  uint64_t divisor;

  if (!tdm_quantity_parse (&quantity, text))
    return OTHER_FORM;
  if (g_strv_contains ((const char *[]){ "", "tick", "ticks", NULL }, quantity.unit))
    return tdm_quantity_count (&quantity, ticks)
               ? READ
               : refuse (error,
                         _ ("A moment without a unit is a whole number of ticks. Add a unit, as in 1.5s"));
  if (g_str_equal (quantity.unit, "%"))
    return tdm_quantity_scale (&quantity, trace->duration, 100, ticks, error) ? READ : REFUSED;
  if (!tdm_quantity_is_time (&quantity, &seconds, &divisor))
    return read_clock (trace, text, ticks, error);
  return tdm_quantity_scale (&quantity, seconds * trace->ticks_per_second, divisor, ticks, error)
             ? require_rate (trace, error)
             : REFUSED;
}

static Reading
read_frame (const TdmTrace *trace, const char *number, uint64_t *ticks, GError **error)
{
  g_auto (TdmQuantity) quantity = { 0 };
  uint64_t frame;

  if (!tdm_quantity_parse (&quantity, number) || *quantity.unit != '\0'
      || !tdm_quantity_count (&quantity, &frame))
    return OTHER_FORM;
  if (trace->presents.length == 0)
    return refuse (error, _ ("This trace has no frames"));
  if (frame == 0 || frame > trace->presents.length)
    {
      tdm_fail (error, TDM_ERROR_INVALID, _ ("There is no frame %s: this trace has frames 1 to %zu"), number,
                trace->presents.length);
      return REFUSED;
    }
  *ticks = trace->instants[((const TdmQueueEvent *) trace->presents.items)[frame - 1].instant];
  return READ;
}

/* Every form but a snapshot's name. */
static Reading
read_form (const TdmTrace *trace, const char *text, uint64_t *ticks, GError **error)
{
  const char *keywords[] = { "start", "end", "peak" };
  const uint64_t times[] = { 0, trace->duration, trace->ledger.peak.ticks };
  g_autofree char *folded = tdm_text_fold (text);

  for (size_t i = 0; i < G_N_ELEMENTS (keywords); i++)
    if (g_str_equal (folded, keywords[i]))
      {
        *ticks = times[i];
        return READ;
      }
  if (g_str_equal (folded, "peak:bound"))
    {
      *ticks = trace->ledger.bound_peak.ticks;
      return READ;
    }
  if (g_str_has_prefix (folded, FRAME_PREFIX))
    return read_frame (trace, folded + strlen (FRAME_PREFIX), ticks, error);
  return read_quantity (trace, folded, ticks, error);
}

static bool
read_snapshot (const GArray *snapshots, const char *text, uint64_t *ticks, GError **error)
{
  bool prefixed = g_ascii_strncasecmp (text, SNAPSHOT_PREFIX, strlen (SNAPSHOT_PREFIX)) == 0;
  g_autoptr (GError) problem = NULL;
  const TdmSnapshot *found =
      tdm_snapshots_look_up (snapshots, text + (prefixed ? strlen (SNAPSHOT_PREFIX) : 0), &problem);

  if (found != NULL)
    {
      *ticks = found->ticks;
      return true;
    }
  if (prefixed || !g_error_matches (problem, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return tdm_fail (error, TDM_ERROR_INVALID, "%s", problem->message);

  g_autofree char *printable = tdm_text_printable (text);
  /* xgettext: no-c-format */
  const char *examples = _ (
      "Write ticks, a time such as 1.5s or 1:02:03, a share such as 50%, start, end, peak, peak:bound, frame:N, or a snapshot’s name");

  return tdm_fail (error, TDM_ERROR_INVALID, _ ("“%s” is not a moment of this trace. %s"), printable,
                   examples);
}

bool
tdm_moment_parse (const TdmTrace *trace, const GArray *snapshots, const char *text, uint64_t *ticks,
                  GError **error)
{
  bool is_name = tdm_snapshots_find_name (snapshots, text) >= 0
                 && !g_regex_match_simple (PLAIN_FORMS, text, G_REGEX_DOLLAR_ENDONLY, 0);
  Reading reading = is_name ? OTHER_FORM : read_form (trace, text, ticks, error);

  if (reading == REFUSED || (reading == OTHER_FORM && !read_snapshot (snapshots, text, ticks, error)))
    return false;
  *ticks = MIN (*ticks, trace->duration);
  return true;
}

bool
tdm_moment_is_ambiguous (const GArray *snapshots, const char *text)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));

  return g_ascii_isdigit (*stripped) && tdm_snapshots_find_name (snapshots, stripped) >= 0
         && g_regex_match_simple (PLAIN_FORMS, stripped, G_REGEX_DOLLAR_ENDONLY, 0);
}
