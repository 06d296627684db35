/* SPDX-License-Identifier: MIT */

#pragma once

#include "session/tdm-job.h"
#include "session/tdm-session.h"

struct _TdmSession
{
  GObject parent_instance;

  TdmViewState view_state;
  TdmTrace *opened; /* the trace as it was loaded, which any thread may read */
  TdmTimeline *overviews[TDM_N_MODES];
  TdmTimeline *shaped;   /* the last one made with hidden series or a stacking */
  TdmStacking *stacking; /* NULL unless it is the one that is chosen */
  TdmMode mode_before_group;
  double pointer_share;
  TdmJob *findings_job;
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

  TdmPlace last_places[TDM_N_PAGES];
  bool selection_is_new[TDM_N_PAGES];
  GArray *history[2]; /* back and forward */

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
void tdm_session_init_findings (TdmSession *self);
void tdm_session_request_findings (TdmSession *self);
void tdm_session_init_snapshots (TdmSession *self);
void tdm_session_init_navigation (TdmSession *self);
void tdm_session_update_actions (TdmSession *self);
void tdm_session_restore_snapshots (TdmSession *self, GVariant *snapshots);
