/* SPDX-License-Identifier: MIT */

#include "uses/tdm-idleness.h"

#include <glib/gi18n.h>

#include "tdm-quantity.h"

static const struct
{
  uint32_t seconds;
  const char *title;
} idle_times[] = {
  { .seconds = 0, .title = N_ ("Idle for less than a second") },
  { .seconds = 1, .title = N_ ("Idle for 1 to 10 seconds") },
  { .seconds = 10, .title = N_ ("Idle for 10 to 60 seconds") },
  { .seconds = 60, .title = N_ ("Idle for more than a minute") },
};

#define MORE_CLASSES ((uint32_t) G_N_ELEMENTS (idle_times) - 1)

G_STATIC_ASSERT (TDM_N_IDLE_CLASSES == TDM_N_ACTIVITIES + MORE_CLASSES);

static TdmTime
clamp_to_life (const TdmTrace *trace, uint32_t id, TdmTime time)
{
  TdmSpan life = trace->resources[id].life;

  if (life.from <= time.instant && time.instant < life.to)
    return time;
  return tdm_trace_get_time (trace, tdm_trace_clamp_to_life (trace, life, time.ticks));
}

uint64_t
tdm_trace_get_idle_time (const TdmTrace *trace, uint32_t id, TdmTime time)
{
  TdmTime now = clamp_to_life (trace, id, time);
  TdmActivity activity = tdm_uses_get_activity (&trace->uses, id, now.instant);
  TdmInstant latest = tdm_uses_get_latest (&trace->uses, id, now.instant);

  if (activity == TDM_ACTIVITY_IN_USE)
    return 0;
  if (activity == TDM_ACTIVITY_UNKNOWN)
    return TDM_IDLE_TIME_UNKNOWN;
  return now.ticks - trace->instants[latest != TDM_NEVER ? latest : trace->resources[id].life.from];
}

bool
tdm_trace_parse_idle_time (const TdmTrace *trace, const char *text, uint64_t *ticks, GError **error)
{
  g_auto (TdmQuantity) quantity = { 0 };
  uint64_t seconds;
  uint64_t divisor;

  if (!tdm_quantity_parse (&quantity, text) || !tdm_quantity_is_time (&quantity, &seconds, &divisor))
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("Write an idle time with its unit, such as 5s"));
  return tdm_quantity_scale (&quantity, seconds * trace->ticks_per_second, divisor, ticks, error);
}

char *
tdm_trace_describe_use (const TdmTrace *trace, uint32_t id, const TdmUnits *units)
{
  TdmInstant first = tdm_uses_get_first (&trace->uses, id);
  TdmInstant last = tdm_uses_get_last (&trace->uses, id);
  TdmUse use = tdm_uses_get_use (&trace->uses, id);

  if (!tdm_trace_has (trace, TDM_HAS_USES))
    return NULL;
  if (first == TDM_NEVER)
    return g_strdup (
        _ (tdm_activity_words[use == TDM_USE_NEVER ? TDM_ACTIVITY_NEVER_USED : TDM_ACTIVITY_UNKNOWN].title));

  TdmShortText from = tdm_format_time (units, trace->instants[first]);
  TdmShortText to = tdm_format_time (units, trace->instants[last]);

  if (use == TDM_USE_UNKNOWN)
    return g_strdup_printf (_ ("Used at least from %s to %s"), from.text, to.text);
  if (first == last)
    return g_strdup_printf (_ ("Used only at %s"), from.text);
  return g_strdup_printf (_ ("Used from %s to %s"), from.text, to.text);
}

uint32_t
tdm_trace_get_idle_class (const TdmTrace *trace, uint32_t id, TdmTime time)
{
  TdmActivity activity = tdm_uses_get_activity (&trace->uses, id, clamp_to_life (trace, id, time).instant);

  if (activity != TDM_ACTIVITY_IDLE)
    return activity < TDM_ACTIVITY_IDLE ? activity : activity + MORE_CLASSES;

  uint64_t seconds = tdm_trace_get_idle_time (trace, id, time) / MAX (trace->ticks_per_second, 1);

  return TDM_ACTIVITY_IDLE + TDM_BISECT (i, MORE_CLASSES, idle_times[i + 1].seconds <= seconds);
}

TdmActivity
tdm_idle_class_get_activity (uint32_t idle_class)
{
  if (idle_class > TDM_ACTIVITY_IDLE + MORE_CLASSES)
    return idle_class - MORE_CLASSES;
  return MIN (idle_class, TDM_ACTIVITY_IDLE);
}

const char *
tdm_idle_class_get_title (uint32_t idle_class)
{
  TdmActivity activity = tdm_idle_class_get_activity (idle_class);

  return _ (activity == TDM_ACTIVITY_IDLE ? idle_times[idle_class - TDM_ACTIVITY_IDLE].title
                                          : tdm_activity_words[activity].title);
}
