/* SPDX-License-Identifier: MIT */

/* Following a recording while it grows. The graph, its totals and the snapshots go by a tail, which is read
 * at every change. All else needs a whole reading, and those come as often as a share of one core allows. */

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <malloc.h>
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
/* The next whole reading waits until the last, with its findings, has taken no more than one in so many parts
 * of the time: few while a view shows what it gives, and many while only the findings need it. */
#define PARTS_FOR_A_VIEW 5
#define PARTS_FOR_FINDINGS 30
/* Laying out new findings costs about this much more, whatever the trace. */
#define COST_OF_SHOWING (G_TIME_SPAN_SECOND / 10)
/* What the user does meanwhile counts too, but only up to this many readings' worth and a little. */
#define MOST_COST 3
#define LEAST_MOST_COST (G_TIME_SPAN_SECOND / 8)

typedef struct
{
  TdmTrace *trace;
  TdmFollower *follower;
  TdmTail *tail;
} TailRequest;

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
read_tail (void *data, GCancellable *cancellable)
{
  TailRequest *request = data;

  request->tail = tdm_follower_read (request->follower, request->trace, cancellable);
}

static void
tail_request_clear (void *data)
{
  TailRequest *request = data;

  g_clear_pointer (&request->tail, tdm_tail_unref);
  tdm_follower_unref (request->follower);
  tdm_trace_unref (request->trace);
}

static void
read_again (void *data, GCancellable *cancellable)
{
  Request *request = data;

  /* Two readings are about to be in memory, so what is left of the one before them goes first. */
  malloc_trim (0);
  request->opened = tdm_live_symbols_load (
      request->symbols,
      (TdmLoad){ .path = request->last->path, .cancellable = cancellable, .follows_recording = true },
      &request->has_new_symbols);
  if (!continues (request->opened, request->last))
    return;
  request->trace =
      tdm_trace_with_sites (request->opened, (TdmSiteRules){ .skip = (const char *const *) request->skip,
                                                             .keep = (const char *const *) request->keep });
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
drop_follower (TdmSession *self)
{
  tdm_job_cancel (self->live.tail_job);
  g_clear_pointer (&self->live.follower, tdm_follower_unref);
}

static void
stop_following (TdmSession *self)
{
  drop_follower (self);
  g_clear_handle_id (&self->live.poll, g_source_remove);
  g_clear_pointer (&self->live.symbols, tdm_live_symbols_unref);
  self->view_state.is_live = false;
  tdm_session_notify (self, TDM_CHANGED_FILE);
}

uint64_t
tdm_view_state_get_end (const TdmViewState *self)
{
  return tdm_tail_get_end (self->tail, self->trace);
}

/* A view of all of it stays so. */
static TdmChanges
extend_view (TdmViewState *view_state, uint64_t old_end)
{
  if (tdm_viewport_equal (view_state->view, (TdmViewport){ .to = old_end }))
    view_state->view.to = tdm_view_state_get_end (view_state);
  return TDM_CHANGED_VIEW;
}

/* A selection at the end stays there. Under the graph, other pages list what only a whole reading has. */
static TdmChanges
follow_end (TdmSession *self)
{
  TdmViewState *view_state = &self->view_state;
  uint64_t old_end = self->live.followed_end;
  uint64_t end = view_state->place.view->page == TDM_PAGE_TIMELINE ? tdm_view_state_get_end (view_state)
                                                                   : view_state->trace->duration;

  self->live.followed_end = end;
  if (self->chosen_moment == old_end)
    self->chosen_moment = end;
  if (end == old_end || view_state->selection.diff != old_end || view_state->selected->len > 0)
    return 0;
  if (!tdm_view_state_has_range (view_state))
    view_state->selection.base = end;
  view_state->selection.diff = end;
  return TDM_CHANGED_SELECTION;
}

/* @snapshots may lack the newest. */
static TdmChanges
renew_snapshots (TdmSession *self, const GArray *snapshots)
{
  g_autoptr (GArray) all = tdm_tail_complete_snapshots (self->view_state.tail, snapshots);
  TdmChanges changes = tdm_session_renew_snapshots (self, all);

  return self->range_is_suggested ? changes | tdm_session_suggest_range (self) : changes;
}

static void
on_tail_read (void *owner, void *data)
{
  TdmSession *self = owner;
  TailRequest *request = data;
  TdmViewState *view_state = &self->view_state;
  uint64_t old_end = tdm_view_state_get_end (view_state);

  /* Whole readings take over, and tell what is wrong. */
  if (request->tail == NULL)
    {
      drop_follower (self);
      return;
    }
  g_clear_pointer (&view_state->tail, tdm_tail_unref);
  view_state->tail = g_steal_pointer (&request->tail);

  TdmChanges changes = renew_snapshots (self, view_state->snapshots);

  if (changes == 0 && tdm_view_state_get_end (view_state) == old_end)
    return;
  changes |= extend_view (view_state, old_end);
  changes |= follow_end (self);
  tdm_session_notify (self, changes | TDM_CHANGED_TAIL);
}

static void
on_read (void *owner, void *data)
{
  TdmSession *self = owner;
  Request *request = data;
  TdmViewState *view_state = &self->view_state;

  self->live.is_reading = false;
  self->live.reading_cost = self->live.cost = get_cpu_time () - self->live.cpu_at_start;
  self->live.change_time = request->has_new_symbols ? 0 : self->live.change_time;
  if (request->trace == NULL)
    {
      view_state->file_is_stale = true;
      stop_following (self);
      return;
    }

  uint64_t old_end = tdm_view_state_get_end (view_state);

  view_state->is_live |= request->trace->duration > view_state->trace->duration;
  self->was_live |= view_state->is_live;
  view_state->contents = request->contents;
  tdm_job_cancel (self->sites_job);
  tdm_trace_unref (g_steal_pointer (&self->opened));
  tdm_trace_unref (g_steal_pointer (&view_state->trace));
  self->opened = g_steal_pointer (&request->opened);
  view_state->trace = g_steal_pointer (&request->trace);
  if (!self->opened->system.is_being_recorded)
    drop_follower (self);

  TdmChanges changes = TDM_CHANGED_SELECTION | extend_view (view_state, old_end);

  changes |= follow_end (self);
  changes |= tdm_session_renew_series (self, g_steal_pointer (&request->overview));
  changes |= renew_snapshots (self, request->snapshots);
  tdm_session_request_findings (self);
  tdm_session_notify (self, changes | TDM_CHANGED_TRACE | TDM_CHANGED_FILE);
}

/* A program that ends cleanly has freed everything, so a selection that followed the end would show nothing.
 */
static void
announce_end (TdmSession *self)
{
  const TdmViewState *view_state = &self->view_state;
  const TdmTrace *trace = view_state->trace;
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, trace->duration);

  tdm_session_say (self, "%s", _ ("The recording has ended"));
  if (view_state->selection.base == trace->duration && view_state->selection.diff == trace->duration
      && view_state->selected->len == 0 && tdm_totals_sum (&totals).virtual == 0)
    tdm_session_select_moment (self, tdm_trace_get_main_peak (trace).ticks);
}

/* A program can be paused. One whose recorder has gone is read once more, and is then whole or unfinished. */
static void
on_quiet (TdmSession *self)
{
  bool is_being_recorded = self->opened->system.is_being_recorded;

  if (!is_being_recorded && self->live.change_time == self->live.seen_change_time)
    {
      if (self->view_state.is_live)
        announce_end (self);
      stop_following (self);
    }
  else if (is_being_recorded && !tdm_path_is_being_recorded (self->opened->path))
    {
      drop_follower (self);
      self->live.change_time = self->live.cost = self->live.reading_cost = 0;
    }
}

/* A whole reading's cost grows until its findings are made. */
static void
update_cost (TdmSession *self)
{
  const TdmSummary *summary = self->view_state.summary;
  TdmFollowing *live = &self->live;

  if (summary == NULL || summary->findings->trace != self->view_state.trace)
    live->cost = MIN (get_cpu_time () - live->cpu_at_start, MOST_COST * live->reading_cost + LEAST_MOST_COST);
}

/* From the start of one whole reading to that of the next. */
static gint64
get_pause (const TdmSession *self)
{
  const TdmViewState *view_state = &self->view_state;
  const TdmStacking *stacking = tdm_timeline_get_stacking (view_state->timeline);
  bool shows_lists = view_state->place.view->page != TDM_PAGE_TIMELINE;

  if (shows_lists && tdm_view_state_get_range (view_state).to > view_state->trace->duration)
    return 0;
  if (shows_lists || self->live.follower == NULL || view_state->stacking.is_grouped
      || (stacking != NULL && stacking->is_narrowed))
    return PARTS_FOR_A_VIEW * self->live.cost;
  return PARTS_FOR_FINDINGS * (self->live.cost + COST_OF_SHOWING);
}

static void
start_whole_reading (TdmSession *self)
{
  GSettings *store = tdm_settings_get_store (tdm_settings_get_default ());
  Request request = { .last = tdm_trace_ref (self->opened),
                      .symbols = tdm_live_symbols_ref (self->live.symbols),
                      .skip = g_settings_get_strv (store, "wrappers"),
                      .keep = g_settings_get_strv (store, "not-wrappers"),
                      .mode = self->view_state.mode };

  self->live.is_reading = true;
  self->live.change_time = self->live.seen_change_time;
  self->live.start = g_get_monotonic_time ();
  self->live.cpu_at_start = get_cpu_time ();
  tdm_job_submit (self->live.job, &request, sizeof request);
}

static void
on_file_changed (TdmSession *self, gint64 change_time)
{
  self->live.seen_change_time = change_time;
  self->live.seen_at = g_get_monotonic_time ();
  if (self->live.follower == NULL)
    return;

  TailRequest request = { .trace = tdm_trace_ref (self->opened),
                          .follower = tdm_follower_ref (self->live.follower) };

  tdm_job_submit (self->live.tail_job, &request, sizeof request);
}

static gboolean
on_poll (void *data)
{
  TdmSession *self = data;
  const TdmFollowing *live = &self->live;
  gint64 change_time = get_change_time (self->opened);
  gint64 now = g_get_monotonic_time ();
  TdmChanges changes = follow_end (self); /* the page may be another */

  if (changes != 0)
    tdm_session_notify (self, changes);
  if (change_time != live->seen_change_time)
    on_file_changed (self, change_time);
  if (live->is_reading || !g_queue_is_empty (&self->edits))
    return G_SOURCE_CONTINUE;
  update_cost (self);
  if (now - live->seen_at > QUIET_TIME)
    on_quiet (self);
  if (live->poll != 0 && (change_time != live->change_time || change_time == 0)
      && now - live->start >= get_pause (self))
    start_whole_reading (self);
  return G_SOURCE_CONTINUE;
}

bool
tdm_session_follow (TdmSession *self)
{
  if (self->opened->system.recording_version == 0 || self->view_state.file_is_stale || self->live.job == NULL)
    return false;
  if (self->live.poll == 0)
    self->live = (TdmFollowing){
      .job = self->live.job,
      .tail_job = self->live.tail_job,
      .follower = self->opened->system.is_being_recorded ? tdm_follower_new () : NULL,
      .symbols = tdm_live_symbols_new (),
      .poll = g_timeout_add (POLL_MILLISECONDS, on_poll, self),
      .followed_end = self->opened->duration,
      .seen_at = g_get_monotonic_time (),
      .cpu_at_start = get_cpu_time (),
    };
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
  static const TdmJobKind kind = { .work = read_again, .done = on_read, .clear = request_clear };
  static const TdmJobKind tail_kind = { .work = read_tail,
                                        .done = on_tail_read,
                                        .clear = tail_request_clear };
  const TdmTrace *trace = self->opened;

  self->live.job = tdm_job_new (&kind, self, NULL);
  self->live.tail_job = tdm_job_new (&tail_kind, self, NULL);
  if (!trace->system.is_being_recorded || !tdm_session_follow (self))
    return;
  self->view_state.is_live = self->was_live = true;
  self->view_state.selection = (TdmSelection){ .base = trace->duration, .diff = trace->duration };
}

void
tdm_session_clear_live (TdmSession *self)
{
  g_clear_pointer (&self->live.job, tdm_job_free);
  g_clear_pointer (&self->live.tail_job, tdm_job_free);
  g_clear_pointer (&self->live.follower, tdm_follower_unref);
  g_clear_handle_id (&self->live.poll, g_source_remove);
  g_clear_pointer (&self->live.symbols, tdm_live_symbols_unref);
}
