/* SPDX-License-Identifier: MIT */

#pragma once

/* One open trace and how it is being looked at. Views read the session and ask it for changes; they
 * never talk to one another. */

#include <adwaita.h>

#include "session/tdm-job.h"
#include "tdm-changes.h"
#include "tdm-comparison.h"
#include "tdm-contents.h"
#include "tdm-tail.h"

#include "tdm-group-colors.h"
#include "tdm-inspection.h"
#include "tdm-palette.h"
#include "tdm-snapshot-store.h"
#include "tdm-timeline.h"
#include "tdm-viewport.h"
#include "views/tdm-view.h"

#define TDM_TYPE_SESSION (tdm_session_get_type ())
G_DECLARE_FINAL_TYPE (TdmSession, tdm_session, TDM, SESSION, GObject)

/* The argument of the "changed" signal. */
typedef enum
{
  TDM_CHANGED_VIEW = 1 << 0, /* the visible part of the graph */
  TDM_CHANGED_SELECTION = 1 << 1,
  TDM_CHANGED_SERIES = 1 << 2, /* the mode, the stacking or the hidden series */
  TDM_CHANGED_TIMELINE = 1 << 3,
  TDM_CHANGED_STYLE = 1 << 4, /* units or colours */
  TDM_CHANGED_SNAPSHOTS = 1 << 5,
  TDM_CHANGED_SELECTED_SNAPSHOTS = 1 << 6,
  TDM_CHANGED_STATE = 1 << 7,
  TDM_CHANGED_COMPARISON = 1 << 8,
  TDM_CHANGED_OTHER = 1 << 9,
  TDM_CHANGED_PLACE = 1 << 10,
  TDM_CHANGED_TARGET = 1 << 11, /* of the inspector, or whether that shows */
  TDM_CHANGED_SEARCH = 1 << 12,
  TDM_CHANGED_FILE = 1 << 13,
  TDM_CHANGED_FINDINGS = 1 << 14,
  TDM_CHANGED_FINDING = 1 << 15,
  TDM_CHANGED_BUDGET = 1 << 16,
  TDM_CHANGED_WORK = 1 << 17,
  TDM_CHANGED_WIDTH = 1 << 18,
  TDM_CHANGED_TRACE = 1 << 19, /* it has grown, or has other call sites */
  TDM_CHANGED_TAIL = 1 << 20,
  TDM_CHANGED_SESSION = 1 << 21, /* only in a pane's first update */
  TDM_CHANGED_ALL = (1 << 22) - 1,
} TdmChanges;

typedef enum
{
  TDM_SIDE_BASE,
  TDM_SIDE_DIFF
} TdmSide;

/* A moment if both are the same, and otherwise a range. A change is the diff less the base, which may be the
 * later one. What shows one moment shows the diff. */
typedef struct
{
  uint64_t base;
  uint64_t diff;
} TdmSelection;

/* How the user came to inspect something. */
typedef enum
{
  TDM_INSPECT_RENEW, /* it is a newer form of what is inspected already */
  TDM_INSPECT_PICK,  /* by selecting it */
  TDM_INSPECT_OPEN,  /* by a double click or Enter */
  TDM_INSPECT_LINK,  /* by a link, from which Back returns */
} TdmInspectReason;

/* How the count and size timelines are stacked, and what they are narrowed to. */
typedef struct
{
  bool is_grouped;
  TdmGrouping grouping;

  char *only_title; /* NULL, or the title of @only */
  TdmGroupId only;
} TdmStackingChoice;

typedef struct _TdmViewState TdmViewState;

struct _TdmViewState
{
  TdmTrace *trace;          /* replaced when it grows, or its call sites change */
  GPtrArray *other_devices; /* the traces of the same file, which the findings cover too */
  TdmTail *tail;            /* what a recording has gained since, or NULL */
  GArray *snapshots;        /* by time; replaced, never changed */
  GArray *selected;         /* snapshots, in the order in which they were selected */
  bool selected_in_order;   /* false after a deselection, when the table's order decides */
  bool file_is_stale;
  bool is_live;
  TdmContents contents;

  TdmUnits units; /* these two follow the settings */
  const TdmPalette *palette;
  TdmGroupColors *group_colors;
  TdmMode mode;
  TdmSeriesSet hidden_heaps;
  TdmSeriesSet hidden_usages;
  TdmSeriesSet hidden_groups;
  TdmStackingChoice stacking;
  TdmTimeline *timeline; /* these two follow the above, a moment later */
  TdmTimeline *overview; /* all of the mode, by heap or by usage */
  uint64_t budget;       /* of the trace's program, or 0 */
  TdmViewport view;      /* by time; see tdm_view_state_get_view() */
  bool is_by_events;

  TdmSummary *summary; /* with the findings; NULL at first */
  uint32_t finding;    /* the selected one, or TDM_NONE */

  TdmSelection selection;
  /* These follow the selection while their page shows. NULL at first. */
  TdmState *state;
  TdmComparison *comparison;
  TdmSession *other; /* a second trace: then its moment is compared with this one's */
  bool other_is_base;

  TdmPlace place;
  TdmResourceSet set;      /* that the Leak Finder lists */
  TdmHandle event_subject; /* what the list of events is narrowed to, or TDM_NONE */
  uint32_t work;           /* the chosen one of the journal's timings, or TDM_NONE */
  char *search;            /* never NULL */
  TdmTarget target;
  bool shows_inspector;
  bool covers_view; /* the inspector has no room beside the view */
  bool is_narrow;   /* the view has no room for two things side by side */
};

/* Takes the references; @timeline is of the mode to start in. The "message" signal carries an AdwToast for
 * the window to show. "search-wanted" asks for the search field, and "rename-wanted" for one to rename the
 * selected snapshot in. */
TdmSession *tdm_session_new (TdmTrace *trace, GPtrArray *other_devices, GArray *snapshots,
                             TdmTimeline *timeline, TdmContents contents);
/* Lives as long as the session, and is always up to date. */
const TdmViewState *tdm_session_get_view_state (TdmSession *self);
/* A TdmAdmitFunc, which refuses work that may not fit in memory, and says so. */
bool tdm_session_admit_job (void *self, const TdmJobKind *kind);
/* Shows plain text. */
void tdm_session_say (TdmSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void tdm_session_set_narrow (TdmSession *self, bool is_narrow, bool covers_view);
/* For the trace's program, in every window and from now on. 0 is none. */
void tdm_session_set_budget (TdmSession *self, uint64_t bytes);

/* The trace's duration, with its tail. */
uint64_t tdm_view_state_get_end (const TdmViewState *self);

/* The selected finding, or NULL. */
static inline const TdmFinding *
tdm_view_state_get_finding (const TdmViewState *self)
{
  if (self->summary == NULL || self->finding == TDM_NONE)
    return NULL;
  return tdm_findings_get (self->summary->findings, self->finding);
}

/* @view on the graph's axis. It borrows the trace, so it must not be kept. */
TdmViewport tdm_view_state_put_on_axis (const TdmViewState *self, TdmViewport view);

static inline TdmViewport
tdm_view_state_get_view (const TdmViewState *self)
{
  return tdm_view_state_put_on_axis (self, self->view);
}

void tdm_session_set_axis (TdmSession *self, bool is_by_events);
void tdm_session_set_view (TdmSession *self, TdmViewport view);
void tdm_session_zoom (TdmSession *self, double factor, double anchor);
void tdm_session_pan (TdmSession *self, double share);

/* Where the pointer is over the full graph, as a share of its width; below 0 if it is not. */
void tdm_session_set_pointer (TdmSession *self, double share);

/* tdm-session-selection.c */

bool tdm_view_state_has_range (const TdmViewState *self);
/* With its ends in order. */
TdmViewport tdm_view_state_get_range (const TdmViewState *self);
/* Whether a second trace is being compared, so that each side is a moment of its own trace. */
bool tdm_view_state_compares_traces (const TdmViewState *self);
/* The view state of the trace that a side lies in, and its time there. */
const TdmViewState *tdm_view_state_get_side (const TdmViewState *self, TdmSide side, uint64_t *ticks);

void tdm_session_select (TdmSession *self, TdmSelection selection);
void tdm_session_select_moment (TdmSession *self, uint64_t ticks);
/* The same, unless a range is selected: for a row of a list that the range has narrowed. */
void tdm_session_point_at (TdmSession *self, uint64_t ticks);
/* Moves one end of a range, or the whole of a moment. */
void tdm_session_move_side (TdmSession *self, TdmSide side, uint64_t ticks);
void tdm_session_switch_sides (TdmSession *self);
/* NULL goes back to comparing within this trace. */
void tdm_session_set_other (TdmSession *self, TdmSession *other);

/* tdm-session-inspector.c */

/* The inspected resource or allocation of this trace, or TDM_NONE. */
TdmSubject tdm_view_state_get_subject (const TdmViewState *self);
/* Copies @target. */
void tdm_session_inspect (TdmSession *self, const TdmTarget *target, TdmInspectReason reason);
void tdm_session_inspect_subject (TdmSession *self, TdmSubject subject, TdmInspectReason reason);
/* The resource or allocation in that row, or else the row by @inspect. With NULL, its members or its cells.
 */
void tdm_session_inspect_row (TdmSession *self, const TdmTable *table, uint32_t row, TdmInspectFunc inspect,
                              TdmInspectReason reason);
void tdm_session_close_inspector (TdmSession *self);
/* Every view follows it, and the inspector has its matches in the whole trace. */
void tdm_session_set_search (TdmSession *self, const char *search);

/* tdm-session-series.c */

/* The user's choice, which is kept for the next trace too. */
void tdm_session_set_mode (TdmSession *self, TdmMode mode);
/* Of the current mode and stacking. */
TdmSeriesSet tdm_view_state_get_hidden (const TdmViewState *self);
/* The same in every view. */
TdmColor tdm_view_state_get_group_color (const TdmViewState *self, const char *title);
void tdm_session_set_hidden (TdmSession *self, TdmSeriesSet hidden);
void tdm_session_set_grouping (TdmSession *self, bool is_grouped, TdmGrouping grouping);

/* Narrows the timeline to one group, in that mode. NULL brings back what it showed before. */
void tdm_session_show_group (TdmSession *self, const TdmGroupId *group, const char *title, TdmMode mode);

/* tdm-session-findings.c */

/* Shows its evidence in the graph. TDM_NONE selects none. */
void tdm_session_select_finding (TdmSession *self, uint32_t number);
/* The same, and inspects it. */
void tdm_session_open_finding (TdmSession *self, uint32_t finding);
/* Shows what is behind that part of the summary's peak. */
void tdm_session_open_part (TdmSession *self, uint32_t part);

/* tdm-session-snapshots.c */
/* The selection becomes their moment, or the range that they span. */
void tdm_session_select_snapshots (TdmSession *self, const GArray *snapshots, bool in_order);
/* With @toggle, as a click with Ctrl or Shift. */
void tdm_session_select_snapshot (TdmSession *self, const TdmSnapshot *snapshot, bool toggle);
void tdm_session_add_snapshot (TdmSession *self, uint64_t ticks);
/* Refuses at once a name that cannot be. */
bool tdm_session_rename_snapshot (TdmSession *self, const TdmSnapshot *snapshot, const char *name,
                                  GError **error);
/* Those that were recorded stay. */
void tdm_session_delete_snapshots (TdmSession *self, const GArray *snapshots);

/* tdm-session-navigation.c */
void tdm_session_go (TdmSession *self, TdmPlace place);
/* These two open it as it was left. */
void tdm_session_go_to_view (TdmSession *self, const TdmView *view);
void tdm_session_go_to_page (TdmSession *self, TdmPageId page);
/* By the key of a view's mode. In place of one that does not suit the trace, its page opens. */
void tdm_session_show_pane (TdmSession *self, const char *key);
/* The same, at that moment. */
void tdm_session_show_time (TdmSession *self, const char *key, uint64_t ticks);
/* The events of one resource or allocation; with TDM_NONE, of all. */
void tdm_session_show_events (TdmSession *self, TdmSubject subject);
void tdm_session_show_in_timeline (TdmSession *self, const TdmRowGroup *group);
/* Chooses timed work, or none; the second also goes to its row. */
void tdm_session_choose_work (TdmSession *self, uint32_t timing);
void tdm_session_show_work (TdmSession *self, uint32_t timing);
/* @direction is -1 for back and +1 for forward. */
bool tdm_session_can_retrace (TdmSession *self, int direction);
void tdm_session_retrace (TdmSession *self, int direction);

/* tdm-session-actions.c: gives @map the session's actions, in place of an earlier session's. */
void tdm_session_add_actions (TdmSession *self, GActionMap *map);
