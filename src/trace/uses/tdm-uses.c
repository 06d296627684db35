/* SPDX-License-Identifier: MIT */

#include "uses/tdm-uses.h"

#include <glib/gi18n.h>

#include "tdm-sort.h"

const TdmWord tdm_use_words[TDM_N_USES] = {
  [TDM_USE_SEEN] = { .key = "seen", .title = N_ ("Seen") },
  [TDM_USE_NEVER] = { .key = "never", .title = N_ ("Never") },
  [TDM_USE_UNKNOWN] = { .key = "unknown", .title = N_ ("Unknown") },
};

const TdmWord tdm_activity_words[TDM_N_ACTIVITIES] = {
  [TDM_ACTIVITY_IN_USE] = { .key = "in_use",
                            .title = N_ ("In use"),
                            .explanation = N_ (
                                "The working set: what one of the last 30 frames could touch. In a run without frames, one of the last 30 submits.") },
  [TDM_ACTIVITY_IDLE] = { .key = "idle",
                          .title = N_ ("Idle"),
                          .explanation = N_ ("What is used at some time, but has not been lately.") },
  [TDM_ACTIVITY_NEVER_USED] = { .key = "never",
                                .title = N_ ("Never used"),
                                .explanation = N_ ("What no submit of the whole run could touch.") },
  [TDM_ACTIVITY_UNKNOWN] = { .key = "unknown",
                             .title = N_ ("Use unknown"),
                             .explanation = N_ (
                                 "What can be reached in a way that the recorder cannot follow, such as by its address.") },
};

const TdmWord tdm_doubt_words[TDM_N_DOUBTS] = {
  [TDM_DOUBT_NOT_FOLLOWED] = { .key = "not_followed", .title = N_ ("Its kind is not followed") },
  [TDM_DOUBT_OPAQUE_CHUNK] = { .key = "opaque_chunk", .title = N_ ("It covers a whole chunk") },
  [TDM_DOUBT_ADDRESS] = { .key = "address", .title = N_ ("It is reached by address") },
  [TDM_DOUBT_RAW_DESCRIPTOR] = { .key = "raw_descriptor", .title = N_ ("Its descriptor is outside any set") },
  [TDM_DOUBT_EXTERNAL] = { .key = "external", .title = N_ ("Its memory is external") },
  [TDM_DOUBT_HOST_COPY] = { .key = "host_copy", .title = N_ ("The CPU copies from it") },
  [TDM_DOUBT_UNKNOWN_COMMAND] = { .key = "unknown_command",
                                  .title = N_ ("An unknown command was submitted") },
  [TDM_DOUBT_SHARED_BYTES] = { .key = "shared_bytes", .title = N_ ("Another resource has the same bytes") },
  [TDM_DOUBT_DAMAGE] = { .key = "damage", .title = N_ ("The recording is damaged") },
};

G_STATIC_ASSERT (TDM_LATELY_ROUNDS == 30); /* as the words above say */

void
tdm_uses_clear (TdmUses *self)
{
  tdm_vector_clear (&self->changes.vector);
  tdm_vector_clear (&self->spans.vector);
  tdm_vector_clear (&self->plans.vector);
  tdm_vector_clear (&self->rounds.vector);
  g_free (self->resources);
  g_free (self->runs);
}

TdmResourceUses
tdm_uses_of (const TdmUses *self, uint32_t id)
{
  return id < self->n_resources ? self->resources[id]
                                : (TdmResourceUses){ .doubts = 1u << TDM_DOUBT_NOT_FOLLOWED };
}

TdmUse
tdm_uses_get_use (const TdmUses *self, uint32_t id)
{
  TdmResourceUses uses = tdm_uses_of (self, id);

  if (uses.doubts != 0)
    return TDM_USE_UNKNOWN;
  return uses.n_runs > 0 ? TDM_USE_SEEN : TDM_USE_NEVER;
}

TdmInstant
tdm_uses_get_first (const TdmUses *self, uint32_t id)
{
  TdmResourceUses uses = tdm_uses_of (self, id);

  return uses.n_runs > 0 ? self->runs[uses.first_run].first : TDM_NEVER;
}

TdmInstant
tdm_uses_get_latest (const TdmUses *self, uint32_t id, TdmInstant now)
{
  TdmResourceUses uses = tdm_uses_of (self, id);
  size_t n_begun = TDM_BISECT (i, uses.n_runs, self->runs[uses.first_run + i].first <= now);

  return n_begun > 0 ? MIN (self->runs[uses.first_run + n_begun - 1].last, now) : TDM_NEVER;
}

/* The last time of use that has begun by @now. Empty if none has. */
static TdmSpan
find_lately (const TdmUses *self, uint32_t id, TdmInstant now)
{
  TdmResourceUses uses = tdm_uses_of (self, id);
  size_t n_begun = TDM_BISECT (i, uses.n_runs, self->runs[uses.first_run + i].lately.from <= now);

  return n_begun > 0 ? self->runs[uses.first_run + n_begun - 1].lately : (TdmSpan){ 0 };
}

TdmActivity
tdm_uses_find_activity (const TdmUses *self, uint32_t id, TdmInstant now)
{
  static const TdmActivity otherwise[TDM_N_USES] = { [TDM_USE_SEEN] = TDM_ACTIVITY_IDLE,
                                                     [TDM_USE_NEVER] = TDM_ACTIVITY_NEVER_USED,
                                                     [TDM_USE_UNKNOWN] = TDM_ACTIVITY_UNKNOWN };

  /* A chunk's buffer is always in use, which says nothing about how much of it is. */
  if (tdm_uses_of (self, id).doubts & 1u << TDM_DOUBT_OPAQUE_CHUNK)
    return TDM_ACTIVITY_UNKNOWN;
  return now < find_lately (self, id, now).to ? TDM_ACTIVITY_IN_USE : otherwise[tdm_uses_get_use (self, id)];
}

TdmInstant
tdm_uses_find_activity_start (const TdmUses *self, uint32_t id, TdmInstant now)
{
  TdmSpan lately = find_lately (self, id, now);

  return now < lately.to ? lately.from : lately.to;
}

const TdmWord *
tdm_uses_get_doubt (const TdmUses *self, uint32_t id)
{
  uint16_t doubts = tdm_uses_of (self, id).doubts;

  return doubts != 0 ? &tdm_doubt_words[__builtin_ctz (doubts)] : NULL;
}
