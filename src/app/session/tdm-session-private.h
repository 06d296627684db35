/* SPDX-License-Identifier: MIT */

#pragma once

#include "session/tdm-job.h"
#include "session/tdm-session.h"
#include "tdm-follower.h"
#include "tdm-symbols.h"

/* Times are in microseconds. */
typedef struct
{
  TdmJob *job;
  TdmJob *tail_job;
  TdmFollower *follower; /* NULL once the recorder has gone, or the tail cannot be read */
  TdmLiveSymbols *symbols;
  guint poll;              /* 0 while the file is not followed */
  uint64_t followed_end;   /* in ticks: a selection there moves on */
  gint64 seen_change_time; /* of the file */
  gint64 seen_at;

  /* Of the last whole reading. */
  bool is_reading;
  gint64 change_time;
  gint64 start;
  gint64 cpu_at_start;
  gint64 reading_cost;
  gint64 cost; /* with its findings */
} TdmFollowing;

struct _TdmSession
{
  GObject parent_instance;

  TdmViewState view_state;
  TdmTrace *opened; /* the trace as it was loaded, which any thread may read */
  TdmTimeline *overviews[TDM_N_MODES];
  TdmTimeline *shaped;   /* the last one made with hidden series or a stacking */
  TdmStacking *stacking; /* NULL unless it is the one that is chosen */
  TdmMode chosen_mode;   /* which a search or a group may replace for a while */
  double pointer_share;
  TdmJob *findings_job;
  TdmTrace *first_trace; /* in the session of a second trace: the one whose call sites it matches */
  TdmJob *sites_job;
  TdmJob *timeline_job;
  TdmJob *state_job;
  TdmJob *comparison_job;
  bool state_is_due;
  bool comparison_is_due;

  GQueue edits; /* TdmSnapshotEdit; the first is being saved */
  TdmJob *reread_job;
  GFileMonitor *monitor;
  guint reread_source;
  TdmFollowing live;

  bool was_live;

  /* The Compare page needs a range, and suggests one while the user has chosen only this moment. */
  bool range_is_suggested;
  uint64_t chosen_moment;

  TdmPalette palette;     /* the settings', with the colours of the stacked groups */
  GHashTable *last_modes; /* by TdmView */
  const TdmView *last_views[TDM_N_PAGES];
  GArray *back_stops;
  GArray *forward_stops;

  GPtrArray *actions;
};

/* Emits "changed", and starts the work that the changes call for. */
void tdm_session_notify (TdmSession *self, TdmChanges changes);
/* Takes a floating or new @toast. */
void tdm_session_show_toast (TdmSession *self, AdwToast *toast);
void tdm_session_init_series (TdmSession *self, TdmTimeline *timeline);
void tdm_session_clear_series (TdmSession *self);
/* Returns TDM_CHANGED_TIMELINE if the wanted one was at hand. */
TdmChanges tdm_session_request_timeline (TdmSession *self);
void tdm_session_restack (TdmSession *self);
/* Finds the call sites again, so that those whose lines have moved match the ones of @first. */
void tdm_session_match_sites (TdmSession *self, const TdmTrace *first);
void tdm_session_init_findings (TdmSession *self);
void tdm_session_request_findings (TdmSession *self);
void tdm_session_init_snapshots (TdmSession *self);
void tdm_session_init_navigation (TdmSession *self);
/* Notes where the user is, for Back. */
void tdm_session_remember (TdmSession *self);
/* Lets go of the tables and findings in the history, which keep an old trace alive. */
void tdm_session_forget_targets (TdmSession *self);
/* For the place that the user has come to. Returns what changed. */
TdmChanges tdm_session_suggest_range (TdmSession *self);
/* Gives the stacked groups their colours. */
void tdm_session_color_groups (TdmSession *self);
/* For a search, or the end of one. */
void tdm_session_narrow_graph (TdmSession *self);
void tdm_session_update_actions (TdmSession *self);
void tdm_session_init_live (TdmSession *self);
void tdm_session_clear_live (TdmSession *self);
/* Reads a recording again and again until it stops changing. Returns false for any other trace. */
bool tdm_session_follow (TdmSession *self);
void tdm_session_mark_now (TdmSession *self);
/* For a trace that has grown. These two return what changed; the first takes @overview. */
TdmChanges tdm_session_renew_series (TdmSession *self, TdmTimeline *overview);
TdmChanges tdm_session_renew_snapshots (TdmSession *self, GArray *snapshots);

void tdm_session_restore_snapshots (TdmSession *self, GVariant *snapshots);
