/* SPDX-License-Identifier: MIT */

#pragma once

/* One open trace and how it is being looked at. Views read the session and ask it for changes; they
 * never talk to one another. */

#include <adwaita.h>

#include "session/tdm-job.h"
#include "session/tdm-place.h"
#include "tdm-comparison.h"
#include "tdm-findings.h"
#include "tdm-palette.h"
#include "tdm-snapshot-store.h"
#include "tdm-timeline.h"
#include "tdm-viewport.h"

#define TDM_TYPE_SESSION (tdm_session_get_type ())
G_DECLARE_FINAL_TYPE (TdmSession, tdm_session, TDM, SESSION, GObject)

/* The argument of the "changed" signal. */
typedef enum
{
  TDM_CHANGED_VIEW = 1 << 0,
  TDM_CHANGED_RANGE = 1 << 1,
  TDM_CHANGED_SERIES = 1 << 2, /* the mode, the stacking or the hidden series */
  TDM_CHANGED_TIMELINE = 1 << 3,
  TDM_CHANGED_STYLE = 1 << 4, /* units or colours */
  TDM_CHANGED_SNAPSHOTS = 1 << 5,
  TDM_CHANGED_SELECTED = 1 << 6,
  TDM_CHANGED_CURSOR = 1 << 7,
  TDM_CHANGED_STATE = 1 << 8,
  TDM_CHANGED_PAIR = 1 << 9, /* the base or the diff cursor */
  TDM_CHANGED_COMPARISON = 1 << 10,
  TDM_CHANGED_OTHER = 1 << 11,
  TDM_CHANGED_PLACE = 1 << 12,
  TDM_CHANGED_SUBJECT = 1 << 13,
  TDM_CHANGED_FILE = 1 << 14,
  TDM_CHANGED_FINDINGS = 1 << 15,
  TDM_CHANGED_FINDING = 1 << 16,
  TDM_CHANGED_SCOPE = 1 << 17,
  TDM_CHANGED_TRACE = 1 << 18,   /* it has grown, or has other call sites */
  TDM_CHANGED_SESSION = 1 << 19, /* only in a pane's first update */
  TDM_CHANGED_WORK = 1 << 20,
  TDM_CHANGED_ALL = (1 << 21) - 1,
} TdmChanges;

typedef enum
{
  TDM_CURSOR_NOW, /* of the Snapshot and Events pages */
  TDM_CURSOR_BASE,
  TDM_CURSOR_DIFF,
  TDM_N_CURSORS
} TdmCursor;

/* What the Resource List covers. Scopes from the range's on go by TdmFate. */
typedef enum
{
  TDM_SCOPE_CURSOR,
  TDM_SCOPE_TRACE,
  TDM_SCOPE_RANGE,
  TDM_N_SCOPES = TDM_SCOPE_RANGE + TDM_FATE_ANY + 1
} TdmScope;

/* How the count and size timelines are stacked, and what they are narrowed to. */
typedef struct
{
  bool is_grouped;
  TdmGrouping grouping;
  char *search;     /* or NULL */
  char *only_title; /* NULL, or the title of @only */
  TdmGroupId only;
} TdmStackingChoice;

typedef struct
{
  TdmTrace *trace;        /* replaced when it grows, or its call sites change */
  GArray *snapshots;      /* by time; replaced, never changed */
  GArray *selected;       /* snapshots, in the order in which they were selected */
  bool selected_in_order; /* false after a deselection, when the table's order decides */
  bool file_is_stale;
  bool is_live;

  TdmUnits units; /* these two follow the settings */
  const TdmPalette *palette;
  TdmMode mode;
  TdmSeriesSet hidden_heaps;
  TdmSeriesSet hidden_usages;
  TdmSeriesSet hidden_groups;
  TdmStackingChoice stacking;
  TdmTimeline *timeline; /* these two follow the above, a moment later */
  TdmTimeline *overview; /* all of the mode, by heap or by usage */
  uint64_t budget;
  TdmViewport view;
  TdmViewport range;
  bool has_range;
  TdmScope scope;

  TdmFindings *findings; /* NULL at first */
  char *peak_sentence;
  uint32_t finding; /* the selected one, or TDM_NONE */
  uint64_t cursors[TDM_N_CURSORS];

  /* These follow the cursors while their page shows. NULL at first. */
  TdmState *state;
  TdmComparison *comparison;
  TdmSession *other; /* a second trace, which holds one of the two compared cursors */
  bool other_is_base;

  TdmPlace place;
  uint32_t resource; /* the ones last looked at, or TDM_NONE */
  uint32_t allocation;
  TdmSubject event_subject; /* what the list of events is narrowed to, or TDM_NONE */
  uint32_t work;            /* the chosen one of the journal's timings, or TDM_NONE */
} TdmViewState;

/* Takes all three; @timeline is of the mode to start in. The "message" signal carries an AdwToast for the
 * window to show. */
TdmSession *tdm_session_new (TdmTrace *trace, GArray *snapshots, TdmTimeline *timeline);
/* Lives as long as the session, and is always up to date. */
const TdmViewState *tdm_session_get_view_state (TdmSession *self);
/* A TdmAdmitFunc, which refuses work that may not fit in memory, and says so. */
bool tdm_session_admit_job (void *self, const TdmJobKind *kind);
/* Shows plain text. */
void tdm_session_say (TdmSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* The session whose trace that cursor lies in: this one, or the other. */
TdmSession *tdm_session_get_side (TdmSession *self, TdmCursor cursor);

/* The selected finding, or NULL. */
static inline const TdmFinding *
tdm_view_state_get_finding (const TdmViewState *self)
{
  return self->finding != TDM_NONE ? tdm_findings_get (self->findings, self->finding) : NULL;
}

void tdm_session_set_view (TdmSession *self, TdmViewport view);
void tdm_session_zoom (TdmSession *self, double factor, double anchor);
void tdm_session_pan (TdmSession *self, double share);
/* NULL clears it. */
void tdm_session_set_range (TdmSession *self, const TdmViewport *range);
void tdm_session_set_scope (TdmSession *self, TdmScope scope);
/* Where the pointer is over the full graph, as a share of its width; below 0 if it is not. */
void tdm_session_set_pointer (TdmSession *self, double share);
void tdm_session_set_cursor (TdmSession *self, TdmCursor cursor, uint64_t ticks);

void tdm_session_switch_sides (TdmSession *self);
/* NULL goes back to comparing within this trace. */
void tdm_session_set_other (TdmSession *self, TdmSession *other);

/* tdm-session-series.c */

/* The user's choice, which is kept for the next trace too. */
void tdm_session_set_mode (TdmSession *self, TdmMode mode);
/* Of the current mode and stacking. */
TdmSeriesSet tdm_view_state_get_hidden (const TdmViewState *self);
void tdm_session_set_hidden (TdmSession *self, TdmSeriesSet hidden);
void tdm_session_set_grouping (TdmSession *self, bool is_grouped, TdmGrouping grouping);
void tdm_session_set_search (TdmSession *self, const char *search);
/* Narrows the timeline to one group, in that mode. NULL brings back what it showed before. */
void tdm_session_show_group (TdmSession *self, const TdmGroupId *group, const char *title, TdmMode mode);

/* tdm-session-findings.c */

/* Shows its evidence in the graph. TDM_NONE selects none. */
void tdm_session_select_finding (TdmSession *self, uint32_t number);
void tdm_session_open_finding (TdmSession *self, uint32_t finding);

/* tdm-session-snapshots.c */
void tdm_session_select (TdmSession *self, const GArray *snapshots, bool in_order);
/* With @toggle, as a click with Ctrl or Shift. */
void tdm_session_select_one (TdmSession *self, const TdmSnapshot *snapshot, bool toggle);
void tdm_session_add_snapshot (TdmSession *self, uint64_t ticks);
/* Refuses at once a name that cannot be. */
bool tdm_session_rename_snapshot (TdmSession *self, const TdmSnapshot *snapshot, const char *name,
                                  GError **error);
/* Those that were recorded stay. */
void tdm_session_delete_snapshots (TdmSession *self, const GArray *snapshots);

/* tdm-session-navigation.c */
void tdm_session_go (TdmSession *self, TdmPlace place);
/* Opens the page where it was left, or on the snapshots that were selected since. */
void tdm_session_go_to_page (TdmSession *self, TdmPageId page);
void tdm_session_open_selected (TdmSession *self);
void tdm_session_compare_selected (TdmSession *self);
/* These move the cursor to the nearest time to @ticks at which the object is alive. */
void tdm_session_show_resource (TdmSession *self, TdmPlace place, uint32_t resource, uint64_t ticks);
void tdm_session_show_allocation (TdmSession *self, uint32_t allocation, uint64_t ticks);
void tdm_session_show_subject (TdmSession *self, TdmSubject subject, uint64_t ticks);
/* What is in the second trace opens in a window of that trace. */
void tdm_session_show_subject_of (TdmSession *self, const TdmTrace *trace, TdmSubject subject,
                                  uint64_t ticks);
void tdm_session_show_time (TdmSession *self, TdmPlace place, uint64_t ticks);
/* The events of one resource or allocation; with TDM_NONE, of all. */
void tdm_session_show_events (TdmSession *self, TdmSubject subject);
/* Chooses timed work, and goes to @place. */
void tdm_session_show_work (TdmSession *self, TdmPlace place, uint32_t timing);
/* Notes what was picked in a list, without going anywhere. */
void tdm_session_set_subject (TdmSession *self, uint32_t resource, uint32_t allocation);
/* @direction is -1 for back and +1 for forward. */
bool tdm_session_can_retrace (TdmSession *self, int direction);
void tdm_session_retrace (TdmSession *self, int direction);

/* tdm-session-actions.c: gives @map the session's actions, in place of an earlier session's. */
void tdm_session_add_actions (TdmSession *self, GActionMap *map);
