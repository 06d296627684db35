/* SPDX-License-Identifier: MIT */

/* The only code of a load that meets unchecked tokens. What it lets through is whole, known, and has a time
 * that fits 64 bits, so everything after it reads tokens without checks. */

#include <glib/gi18n.h>

#include "read/tdm-reader.h"
#include "tdm-limits.h"

#define BYTES_BETWEEN_CHECKS ((size_t) 16 << 20)

typedef struct
{
  const uint8_t *token;
  const uint8_t *end;
  bool narrow;
  uint64_t clock;
  uint64_t latest;
  uint32_t version;
} Scan;

static TdmDamageKind
explain_bad_length (const uint8_t *token, size_t left)
{
  if (tdm_token_type (token) == TDM_TOKEN_RESERVED)
    return TDM_DAMAGE_UNKNOWN_TOKEN;
  if (left >= TDM_CREATE_BYTES && tdm_token_length (token, false) == 0)
    return TDM_DAMAGE_UNKNOWN_RESOURCE;
  return TDM_DAMAGE_CUT_TOKEN;
}

/* The flag is tested first: it is rarely set, while images and buffers come in no predictable order. */
static inline bool
creates_shareable_image (const uint8_t *token)
{
  return (token[TDM_CREATE_BYTES] & TDM_IMAGE_IS_SHAREABLE) != 0
         && tdm_field_get (token, TDM_CREATE_TYPE) == TDM_RESOURCE_IMAGE;
}

/* Scans the tokens that start before @stop. */
static TdmDamageKind
scan_tokens (TdmReader *self, Scan *state, const uint8_t *stop)
{
  Scan scan = *state;
  TdmDamageKind damage = TDM_DAMAGE_NONE;

  while (scan.token < stop)
    {
      const uint8_t *token = scan.token;
      TdmTokenType type = tdm_token_type (token);
      size_t length = tdm_token_length (token, scan.narrow);
      uint64_t clock = type == TDM_TOKEN_TIMESTAMP ? tdm_field_get (token, TDM_TIMESTAMP_UNITS)
                                                   : scan.clock + tdm_token_delta (token);

      if (length == 0 || length > (size_t) (scan.end - token))
        damage = explain_bad_length (token, scan.end - token);
      else if (clock > TDM_MAX_UNITS)
        damage = TDM_DAMAGE_TIME_OVERFLOW;
      else if (type == TDM_TOKEN_TIMESTAMP && clock == 0 && tdm_field_get (token, TDM_TIMESTAMP_RATE) == 0)
        damage = TDM_DAMAGE_ZEROS;
      if (damage != TDM_DAMAGE_NONE)
        break;

      self->n_tokens[type]++;
      if (type == TDM_TOKEN_RESOURCE_CREATE && creates_shareable_image (token))
        self->n_shareable_images++;
      if (type == TDM_TOKEN_USERDATA)
        {
          if (tdm_token_get_object_mark (token) == TDM_OBJECT_BEGINS)
            self->n_objects++;
          self->userdata_bytes += length;
        }
      scan.token += length;
      scan.clock = clock;
      scan.latest = MAX (scan.latest, clock);
      if (G_UNLIKELY (type == TDM_TOKEN_VIRTUAL_ALLOCATE || type == TDM_TOKEN_VIRTUAL_FREE)
          && self->previewed.length < self->previewed.vector.capacity)
        self->previewed.items[self->previewed.length++] = (TdmPreviewed){
          .token = token, .ticks = scan.latest * TDM_TICKS_PER_UNIT, .version = scan.version
        };
    }
  *state = scan;
  return damage;
}

static bool
count_events (TdmReader *self)
{
  uint64_t limit = tdm_token_limit (self->file->container.weight);
  uint64_t tokens = 0;

  for (TdmTokenType type = 0; type < TDM_N_TOKEN_TYPES; type++)
    tokens += self->n_tokens[type];

  uint64_t events = tokens - self->n_tokens[TDM_TOKEN_TIMESTAMP] - self->n_tokens[TDM_TOKEN_TIME_DELTA];

  if (events > TDM_MAX_EVENTS)
    return tdm_fail (self->load->error, TDM_ERROR_LIMIT, _ ("It has more than %s events"),
                     tdm_format_count (TDM_MAX_EVENTS).text);
  if (tokens > limit)
    return tdm_fail (self->load->error, TDM_ERROR_LIMIT,
                     _ ("It has more than %s events and time steps, the limit for a file of its size"),
                     tdm_format_count (limit).text);
  self->n_events = events;
  return true;
}

/* Sets *@last to the absolute time of the stream's last good token, if it has one. */
static bool
scan_stream (TdmReader *self, TdmStream *stream, uint64_t *last)
{
  const uint8_t *first = self->file->container.tokens + stream->offset;
  Scan scan = { .token = first,
                .end = first + stream->length,
                .narrow = stream->version < TDM_VERSION_1_6,
                .version = stream->version };
  TdmDamageKind damage = TDM_DAMAGE_NONE;

  if (stream->length == 0)
    return true;
  if (tdm_token_type (first) != TDM_TOKEN_TIMESTAMP)
    damage = TDM_DAMAGE_NO_TIMESTAMP;
  else if (stream->length < tdm_token_bytes[TDM_TOKEN_TIMESTAMP])
    damage = TDM_DAMAGE_CUT_TOKEN;
  else if (tdm_field_get (first, TDM_TIMESTAMP_UNITS) > TDM_MAX_UNITS)
    damage = TDM_DAMAGE_TIME_OVERFLOW;
  else
    {
      scan.clock = scan.latest = tdm_field_get (first, TDM_TIMESTAMP_UNITS);
      scan.token += tdm_token_bytes[TDM_TOKEN_TIMESTAMP];
    }

  while (damage == TDM_DAMAGE_NONE && scan.token < scan.end)
    {
      if (!tdm_load_continue (self->load, 0.1))
        return false;
      damage = scan_tokens (self, &scan,
                            scan.token + MIN ((size_t) (scan.end - scan.token), BYTES_BETWEEN_CHECKS));
      if (!count_events (self))
        return false;
    }

  /* A cut token is only the symptom of a cut or bad chunk. */
  if (damage != TDM_DAMAGE_NONE && (damage != TDM_DAMAGE_CUT_TOKEN || stream->damage == TDM_DAMAGE_NONE))
    stream->damage = damage;
  stream->length = scan.token - first;
  *last = scan.latest * TDM_TICKS_PER_UNIT;
  return true;
}

static bool
find_start (TdmReader *self)
{
  TdmTrace *trace = self->builder.trace;
  const GArray *streams = self->file->container.streams;
  TdmDamageKind damage = self->file->container.damage;

  trace->start_ticks = UINT64_MAX;
  for (guint i = 0; i < streams->len; i++)
    {
      const TdmStream *stream = &g_array_index (streams, TdmStream, i);
      const uint8_t *first = self->file->container.tokens + stream->offset;
      uint64_t ticks = tdm_field_get (first, TDM_TIMESTAMP_UNITS) * TDM_TICKS_PER_UNIT;

      if (stream->damage != TDM_DAMAGE_NONE)
        damage = stream->damage;
      if (stream->length > 0 && ticks < trace->start_ticks)
        {
          trace->start_ticks = ticks;
          trace->ticks_per_second = tdm_field_get (first, TDM_TIMESTAMP_RATE);
        }
    }
  if (trace->start_ticks != UINT64_MAX)
    return true;
  if (damage == TDM_DAMAGE_NONE)
    return tdm_fail (self->load->error, TDM_ERROR_UNREADABLE, _ ("It has no events"));
  /* Translators: %s is a cause, such as “a chunk is cut short” */
  return tdm_fail (self->load->error, TDM_ERROR_UNREADABLE, _ ("No stream of events can be read: %s"),
                   _ (tdm_damage_words[damage].title));
}

bool
tdm_reader_scan (TdmReader *self)
{
  TdmTrace *trace = self->builder.trace;
  const GArray *streams = self->file->container.streams;
  g_autofree uint64_t *lasts = g_new0 (uint64_t, streams->len + 1);

  if (self->load->preview != NULL)
    tdm_vector_reserve (&self->previewed.vector, TDM_MAX_PREVIEWED, sizeof (TdmPreviewed));
  for (guint i = 0; i < streams->len; i++)
    if (!scan_stream (self, &g_array_index (streams, TdmStream, i), &lasts[i]))
      return false;
  if (!find_start (self))
    return false;
  self->file->start_ticks = trace->start_ticks;

  for (guint i = 0; i < streams->len; i++)
    {
      const TdmStream *stream = &g_array_index (streams, TdmStream, i);
      TdmDamage damage = { .kind = stream->damage,
                           .in_stream = true,
                           .stream = stream->index,
                           .from_ticks = MAX (lasts[i], trace->start_ticks) - trace->start_ticks };

      trace->duration = MAX (trace->duration, damage.from_ticks);
      if (damage.kind == TDM_DAMAGE_STILL_RECORDING && self->load->follows_recording)
        continue;
      if (damage.kind != TDM_DAMAGE_NONE)
        g_array_append_val (trace->damage, damage);
    }
  if (self->file->container.damage != TDM_DAMAGE_NONE && trace->damage->len == 0)
    g_array_append_vals (trace->damage, &(TdmDamage){ .kind = self->file->container.damage }, 1);
  return true;
}
