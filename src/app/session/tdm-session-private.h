/* SPDX-License-Identifier: MIT */

#pragma once

#include "session/tdm-job.h"
#include "session/tdm-session.h"

struct _TdmSession
{
  GObject parent_instance;

  TdmViewState view_state;
  TdmTimeline *timelines[TDM_N_MODES]; /* the last one made for each mode */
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
void tdm_session_init_snapshots (TdmSession *self);
void tdm_session_init_navigation (TdmSession *self);
void tdm_session_update_actions (TdmSession *self);
void tdm_session_restore_snapshots (TdmSession *self, GVariant *snapshots);
