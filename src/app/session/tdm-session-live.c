/* SPDX-License-Identifier: MIT */

/* Following a recording while it grows: it is read anew, as often as a share of one core allows. */

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include <time.h>

#include "build/tdm-load.h"
#include "calls/tdm-sites.h"
#include "session/tdm-session-private.h"
#include "settings/tdm-settings.h"
#include "tdm-recorded-file.h"
#include "tdm-recorded-process.h"
#include "tdm-snapshot-store.h"
#include "tdm-symbols.h"

#define POLL_MILLISECONDS 40
/* A running program's file changes four times a second. */
#define QUIET_TIME (3 * G_TIME_SPAN_SECOND / 2)
/* The next reading waits until the last, with all that it caused, has taken no more than this part of the
 * time. */
#define SHARE_OF_CORE 4.5
/* What the user does meanwhile counts too, but only up to this many readings' worth and a little. */
#define MOST_COST 3
#define LEAST_MOST_COST (G_TIME_SPAN_SECOND / 8)

typedef struct
{
  TdmTrace *last;
  TdmLiveSymbols *symbols;
  GStrv skip;
  GStrv keep;
  TdmMode mode;

  TdmTrace *opened;
  TdmTrace *trace;
  GArray *snapshots;
  TdmTimeline *overview;
  TdmContents contents;
  bool has_new_symbols;
} Request;

static gint64
get_cpu_time (void)
{
  struct timespec time;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * G_TIME_SPAN_SECOND + time.tv_nsec / 1000;
}

/* In microseconds, or 0. */
static gint64
get_change_time (const TdmTrace *trace)
{
  GStatBuf status;

  return g_stat (trace->path, &status) == 0
             ? status.st_mtim.tv_sec * G_TIME_SPAN_SECOND + status.st_mtim.tv_nsec / 1000
             : 0;
}

/* Whatever the views hold of the last one must still mean the same. */
static bool
continues (const TdmTrace *trace, const TdmTrace *last)
{
  return trace != NULL && trace->system.recording_version > 0 && trace->start_ticks == last->start_ticks
         && trace->system.process_id == last->system.process_id && trace->duration >= last->duration
         && trace->n_events >= last->n_events && trace->n_resources >= last->n_resources
         && trace->n_objects >= last->n_objects && trace->n_allocations >= last->n_allocations
         && trace->journal.timings.length >= last->journal.timings.length;
}

static void
read_again (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->opened = tdm_live_symbols_load (
      request->symbols,
      (TdmLoad){ .path = request->last->path, .cancellable = cancellable, .follows_recording = true },
      &request->has_new_symbols);
  if (!continues (request->opened, request->last))
    return;
  request->trace =
      tdm_trace_with_sites (request->opened, (TdmSiteRules){ (const char *const *) request->skip,
                                                             (const char *const *) request->keep });
  request->snapshots = tdm_snapshot_store_list (request->opened, NULL);
  request->contents = tdm_trace_find_contents (request->trace);
  request->overview = tdm_timeline_new (request->trace, request->mode, 0);
}

static void
request_clear (void *data)
{
  Request *request = data;

  g_clear_pointer (&request->overview, tdm_timeline_free);
  g_clear_pointer (&request->snapshots, g_array_unref);
  g_clear_pointer (&request->trace, tdm_trace_unref);
  g_clear_pointer (&request->opened, tdm_trace_unref);
  g_strfreev (request->skip);
  g_strfreev (request->keep);
  tdm_live_symbols_unref (request->symbols);
  tdm_trace_unref (request->last);
}

static void
stop_following (TdmSession *self)
{
  g_clear_handle_id (&self->live.poll, g_source_remove);
  g_clear_pointer (&self->live.symbols, tdm_live_symbols_unref);
  self->view_state.is_live = false;
  tdm_session_notify (self, TDM_CHANGED_FILE);
}

/* A view of all of it, and a selection at its end, stay so. */
static TdmChanges
follow_end (TdmSession *self, uint64_t old_end, uint64_t end)
{
  TdmViewState *view_state = &self->view_state;

  if (tdm_viewport_equal (view_state->view, (TdmViewport){ .to = old_end }))
    view_state->view.to = end;
  if (view_state->selection.base == old_end && !tdm_view_state_has_range (view_state))
    view_state->selection.base = end;
  if (view_state->selection.diff == old_end)
    view_state->selection.diff = end;
  if (self->chosen_moment == old_end)
    self->chosen_moment = end;
  return TDM_CHANGED_VIEW | TDM_CHANGED_SELECTION;
}

static void
on_read (void *owner, void *data)
{
  TdmSession *self = owner;
  Request *request = data;
  TdmViewState *view_state = &self->view_state;

  self->live.is_reading = false;
  self->live.cost = get_cpu_time () - self->live.cpu_at_start;
  self->live.change_time = request->has_new_symbols ? 0 : self->live.change_time;
  if (request->trace == NULL)
    {
      view_state->file_is_stale = true;
      stop_following (self);
      return;
    }

  TdmChanges changes = follow_end (self, view_state->trace->duration, request->trace->duration);

  view_state->is_live |= request->trace->duration > view_state->trace->duration;
  self->was_live |= view_state->is_live;
  view_state->contents = request->contents;
  tdm_job_cancel (self->sites_job);
  tdm_trace_unref (g_steal_pointer (&self->opened));
  tdm_trace_unref (g_steal_pointer (&view_state->trace));
  self->opened = g_steal_pointer (&request->opened);
  view_state->trace = g_steal_pointer (&request->trace);
  changes |= tdm_session_renew_series (self, g_steal_pointer (&request->overview));
  changes |= tdm_session_renew_snapshots (self, request->snapshots);
  if (self->range_is_suggested)
    changes |= tdm_session_suggest_range (self);
  tdm_session_request_findings (self);
  tdm_session_notify (self, changes | TDM_CHANGED_TRACE | TDM_CHANGED_FILE);
}

/* A program can be paused. One whose recorder was killed is read once more, and then shows as unfinished. */
static void
on_quiet (TdmSession *self)
{
  if (!self->opened->system.is_being_recorded)
    stop_following (self);
  else if (!tdm_path_is_being_recorded (self->opened->path))
    self->live.change_time = 0;
}

static gboolean
on_poll (void *data)
{
  TdmSession *self = data;
  GSettings *store = tdm_settings_get_store (tdm_settings_get_default ());
  gint64 change_time = get_change_time (self->opened);
  gint64 now = g_get_monotonic_time ();
  gint64 cost =
      MIN (get_cpu_time () - self->live.cpu_at_start, MOST_COST * self->live.cost + LEAST_MOST_COST);

  if (self->live.is_reading || !g_queue_is_empty (&self->edits))
    return G_SOURCE_CONTINUE;
  if (change_time == self->live.change_time && change_time != 0)
    {
      if (now - self->live.start > QUIET_TIME)
        on_quiet (self);
      return G_SOURCE_CONTINUE;
    }
  if ((double) (now - self->live.start) < SHARE_OF_CORE * (double) cost)
    return G_SOURCE_CONTINUE;
  self->live.is_reading = true;
  self->live.change_time = change_time;
  self->live.start = now;
  self->live.cpu_at_start = get_cpu_time ();
  tdm_job_submit (self->live.job,
                  &(Request){ tdm_trace_ref (self->opened), tdm_live_symbols_ref (self->live.symbols),
                              g_settings_get_strv (store, "wrappers"),
                              g_settings_get_strv (store, "not-wrappers"), self->view_state.mode },
                  sizeof (Request));
  return G_SOURCE_CONTINUE;
}

bool
tdm_session_follow (TdmSession *self)
{
  if (self->opened->system.recording_version == 0 || self->view_state.file_is_stale || self->live.job == NULL)
    return false;
  if (self->live.poll == 0)
    self->live =
        (TdmFollowing){ self->live.job, tdm_live_symbols_new (),
                        g_timeout_add (POLL_MILLISECONDS, on_poll, self), .cpu_at_start = get_cpu_time () };
  return true;
}

void
tdm_session_mark_now (TdmSession *self)
{
  tdm_session_say (self, "%s",
                   tdm_request_snapshot (self->opened->path)
                       ? _ ("Took a snapshot of now")
                       : _ ("No snapshot was taken: Tidemark did not start this recording, or it has ended"));
}

void
tdm_session_init_live (TdmSession *self)
{
  static const TdmJobKind kind = { read_again, on_read, request_clear };
  const TdmTrace *trace = self->opened;

  self->live.job = tdm_job_new (&kind, self, NULL);
  if (!trace->system.is_being_recorded || !tdm_session_follow (self))
    return;
  self->view_state.is_live = self->was_live = true;
  self->view_state.selection = (TdmSelection){ .base = trace->duration, .diff = trace->duration };
}

void
tdm_session_clear_live (TdmSession *self)
{
  g_clear_pointer (&self->live.job, tdm_job_free);
  g_clear_handle_id (&self->live.poll, g_source_remove);
  g_clear_pointer (&self->live.symbols, tdm_live_symbols_unref);
}
