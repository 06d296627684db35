/* SPDX-License-Identifier: MIT */

#pragma once

/* The base of every view of a session: a vertical box that hears of changes while it shows, and
 * catches up when it is shown again. It takes the session of the nearest pane above it. */

#include <glib/gi18n.h>

#include "session/tdm-job.h"
#include "session/tdm-session.h"
#include "widgets/tdm-controls.h"

#define TDM_TYPE_PANE (tdm_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (TdmPane, tdm_pane, TDM, PANE, GtkBox)

struct _TdmPaneClass
{
  GtkBoxClass parent_class;

  /* The first call has all changes, TDM_CHANGED_SESSION among them. */
  void (*update) (TdmPane *self, const TdmViewState *view_state, TdmChanges changes);
  /* Optional. The trace has been replaced while the pane is hidden. It lets go of what it has from the old
   * one, or each view would keep another reading of a live recording in memory. */
  void (*forget_trace) (TdmPane *self);
};

#define TDM_UI(path) ("/org/tidemark/Tidemark/" path)

/* For the outermost pane. */
void tdm_pane_set_session (TdmPane *self, TdmSession *session);
/* @self is any pane that has a session, or lies under one that does. */
TdmSession *tdm_pane_get_session (void *self);
const TdmViewState *tdm_pane_get_view_state (void *self);
const TdmProfile *tdm_pane_get_profile (void *self);

/* Puts a job of the pane's in *@job, which is freed and cleared with the pane. */
void tdm_pane_add_job (void *self, TdmJob **job, const TdmJobKind *kind);

/* For a class's focus function: Tab stops in the pane once, and the arrow keys move inside it. */
gboolean tdm_pane_focus_as_one (GtkWidget *pane, GtkDirectionType direction);
