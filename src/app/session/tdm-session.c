/* SPDX-License-Identifier: MIT */

#include "session/tdm-session-private.h"
#include <glib/gi18n.h>
#include <malloc.h>

#include "settings/tdm-settings.h"
#include "shell/tdm-toaster.h"

/* The most memory that a query takes for each record that it scans, and for each thing that is alive at its
 * moment. A query has no way to fail halfway. */
#define BYTES_PER_RECORD 48
#define BYTES_PER_LIVE_OBJECT 256

enum
{
  CHANGED,
  MESSAGE,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TdmSession, tdm_session, G_TYPE_OBJECT)

/* One kind of request serves the state and the comparison. */
typedef struct
{
  TdmTrace *traces[2];
  uint64_t ticks[2];
  TdmState *state;
  TdmComparison *comparison;
} Request;

static void
request_clear (void *data)
{
  Request *request = data;

  g_clear_pointer (&request->traces[0], tdm_trace_unref);
  g_clear_pointer (&request->traces[1], tdm_trace_unref);

  g_clear_pointer (&request->state, tdm_state_unref);
  g_clear_pointer (&request->comparison, tdm_comparison_unref);
}

static void
make_state (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->state = tdm_state_new (request->traces[0], request->ticks[0]);
}

static void
on_state_made (void *owner, void *data)
{
  TdmSession *self = owner;

  g_clear_pointer (&self->view_state.state, tdm_state_unref);
  self->view_state.state = g_steal_pointer (&((Request *) data)->state);
  tdm_session_notify (self, TDM_CHANGED_STATE);
}

static void
make_comparison (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->comparison =
      tdm_comparison_new (request->traces[0], request->ticks[0], request->traces[1], request->ticks[1]);
}

static void
on_comparison_made (void *owner, void *data)
{
  TdmSession *self = owner;

  g_clear_pointer (&self->view_state.comparison, tdm_comparison_unref);
  self->view_state.comparison = g_steal_pointer (&((Request *) data)->comparison);
  tdm_session_notify (self, TDM_CHANGED_COMPARISON);
}

static void
request_for_page (TdmSession *self)
{
  const TdmViewState *view_state = &self->view_state;
  TdmPageId page = view_state->place.view->page;
  Request request = { 0 };

  if (page == TDM_PAGE_SNAPSHOT && self->state_is_due)
    {
      request.traces[0] = tdm_trace_ref (view_state->trace);
      request.ticks[0] = view_state->selection.diff;
      self->state_is_due = false;
      tdm_job_submit (self->state_job, &request, sizeof request);
    }
  else if (page == TDM_PAGE_COMPARE && self->comparison_is_due)
    {
      for (TdmSide side = TDM_SIDE_BASE; side <= TDM_SIDE_DIFF; side++)
        request.traces[side] =
            tdm_trace_ref (tdm_view_state_get_side (view_state, side, &request.ticks[side])->trace);
      self->comparison_is_due = false;
      tdm_job_submit (self->comparison_job, &request, sizeof request);
    }
}

void
tdm_session_notify (TdmSession *self, TdmChanges changes)
{
  if (self->timeline_job == NULL)
    return;
  if (changes & TDM_CHANGED_SERIES)
    changes |= tdm_session_request_timeline (self);
  if (changes & (TDM_CHANGED_TIMELINE | TDM_CHANGED_TAIL))
    {
      tdm_timeline_set_tail (self->view_state.timeline, self->view_state.tail);
      tdm_timeline_set_tail (self->view_state.overview, self->view_state.tail);
    }
  if (changes & (TDM_CHANGED_TIMELINE | TDM_CHANGED_STYLE | TDM_CHANGED_FINDINGS))
    tdm_session_color_groups (self);
  if (changes & TDM_CHANGED_TRACE)
    tdm_session_forget_targets (self);
  if (changes & (TDM_CHANGED_SELECTION | TDM_CHANGED_TRACE))
    self->state_is_due = self->comparison_is_due = true;
  /* Otherwise a view that opens would first work through a state that nobody wants any more. */
  if (self->state_is_due && self->view_state.place.view->page != TDM_PAGE_SNAPSHOT)
    g_clear_pointer (&self->view_state.state, tdm_state_unref);
  if (self->comparison_is_due && self->view_state.place.view->page != TDM_PAGE_COMPARE)
    g_clear_pointer (&self->view_state.comparison, tdm_comparison_unref);
  request_for_page (self);
  tdm_session_update_actions (self);
  g_signal_emit (self, signals[CHANGED], 0, changes);
}

void
tdm_session_show_toast (TdmSession *self, AdwToast *toast)
{
  g_signal_emit (self, signals[MESSAGE], 0, toast);
  g_object_unref (toast);
}

void
tdm_session_say (TdmSession *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  tdm_session_show_toast (self, tdm_toast_new (text));
}

bool
tdm_session_admit_job (void *self, const TdmJobKind *kind)
{
  const TdmViewState *view_state = &TDM_SESSION (self)->view_state;
  const TdmTrace *trace = view_state->trace;
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, view_state->selection.diff);
  TdmSums alive = tdm_totals_sum (&totals);
  size_t needed = (size_t) (alive.own_resources + alive.allocations) * BYTES_PER_LIVE_OBJECT;

  if (kind->scans_trace)
    needed += ((size_t) trace->n_resources + trace->n_bindings + trace->n_allocations) * BYTES_PER_RECORD
              + (size_t) trace->n_events * sizeof (uint32_t);
  if (tdm_memory_has_room (needed))
    return true;

  tdm_session_say (self, "%s", _ ("There is not enough memory to show that"));
  return false;
}

const TdmViewState *
tdm_session_get_view_state (TdmSession *self)
{
  return &self->view_state;
}

TdmViewport
tdm_view_state_put_on_axis (const TdmViewState *self, TdmViewport view)
{
  /* What a running program has done since the last reading has no events yet. */
  view.by_events = self->is_by_events && !self->trace->system.is_being_recorded ? self->trace : NULL;
  return view;
}

void
tdm_session_set_axis (TdmSession *self, bool is_by_events)
{
  if (is_by_events == self->view_state.is_by_events)
    return;
  self->view_state.is_by_events = is_by_events;
  tdm_session_notify (self, TDM_CHANGED_VIEW | TDM_CHANGED_STYLE);
}

void
tdm_session_set_view (TdmSession *self, TdmViewport view)
{
  view.by_events = NULL;
  if (tdm_viewport_equal (view, self->view_state.view))
    return;
  self->view_state.view = view;
  tdm_session_notify (self, TDM_CHANGED_VIEW);
}

void
tdm_session_zoom (TdmSession *self, double factor, double anchor)
{
  tdm_session_set_view (self, tdm_viewport_zoom (tdm_view_state_get_view (&self->view_state), factor, anchor,
                                                 tdm_view_state_get_end (&self->view_state)));
}

void
tdm_session_pan (TdmSession *self, double share)
{
  tdm_session_set_view (self, tdm_viewport_pan (tdm_view_state_get_view (&self->view_state), share,
                                                tdm_view_state_get_end (&self->view_state)));
}

void
tdm_session_set_pointer (TdmSession *self, double share)
{
  self->pointer_share = share;
}

void
tdm_session_set_narrow (TdmSession *self, bool is_narrow, bool covers_view)
{
  self->view_state.is_narrow = is_narrow;
  self->view_state.covers_view = covers_view;
  tdm_session_notify (self, TDM_CHANGED_WIDTH);
}

void
tdm_session_set_budget (TdmSession *self, uint64_t bytes)
{
  tdm_settings_set_budget (tdm_settings_get_default (), self->opened, bytes);
}

static void
on_budgets_changed (TdmSession *self)
{
  self->view_state.budget = tdm_settings_get_budget (tdm_settings_get_default (), self->opened);
  tdm_session_notify (self, TDM_CHANGED_BUDGET);
}

static void
on_settings_changed (TdmSession *self, TdmSettings *settings)
{
  TdmUnits before = self->view_state.units;

  tdm_settings_get_units (settings, &self->view_state.units);
  self->palette = *tdm_settings_get_palette (settings);
  /* Findings are sentences, with the units in them. */
  if (self->findings_job != NULL
      && (before.time != self->view_state.units.time
          || before.decimal_sizes != self->view_state.units.decimal_sizes))
    tdm_session_request_findings (self);
  tdm_session_notify (self, TDM_CHANGED_STYLE);
}

TdmSession *
tdm_session_new (TdmTrace *trace, GPtrArray *other_devices, GArray *snapshots, TdmTimeline *timeline,
                 TdmContents contents)
{
  TdmSession *self = g_object_new (TDM_TYPE_SESSION, NULL);
  TdmSettings *settings = tdm_settings_get_default ();
  uint64_t moment = trace->system.crash != NULL ? MIN (trace->system.crash->ticks, trace->duration)
                                                : tdm_trace_get_main_peak (trace).ticks;

  self->opened = tdm_trace_ref (trace);
  self->view_state = (TdmViewState){
    .trace = trace,
    .other_devices = other_devices,
    .snapshots = snapshots,
    .selected = tdm_snapshots_new (),
    .units = tdm_trace_get_units (trace, &(TdmUnits){ 0 }),
    .contents = contents,
    .palette = &self->palette,
    .group_colors = tdm_group_colors_new (),
    .finding = TDM_NONE,
    .view = { .to = trace->duration },
    .is_by_events = tdm_trace_has (trace, TDM_HAS_TRAINING_STEPS),
    .selection = { .base = moment, .diff = moment },
    .search = g_strdup (""),
    .event_subject = TDM_NONE,
    .work = TDM_NONE,
  };
  tdm_session_init_navigation (self);
  tdm_session_init_series (self, timeline);
  tdm_session_init_snapshots (self);
  tdm_session_init_live (self);
  g_signal_connect_object (settings, "changed", G_CALLBACK (on_settings_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tdm_settings_get_store (settings), "changed::budgets",
                           G_CALLBACK (on_budgets_changed), self, G_CONNECT_SWAPPED);
  on_settings_changed (self, settings);
  on_budgets_changed (self);
  tdm_session_init_findings (self);
  return self;
}

static void
tdm_session_dispose (GObject *object)
{
  TdmSession *self = TDM_SESSION (object);

  g_clear_pointer (&self->timeline_job, tdm_job_free);
  tdm_session_clear_live (self);
  g_clear_pointer (&self->state_job, tdm_job_free);
  g_clear_pointer (&self->findings_job, tdm_job_free);
  g_clear_pointer (&self->sites_job, tdm_job_free);
  g_clear_pointer (&self->comparison_job, tdm_job_free);
  g_clear_pointer (&self->reread_job, tdm_job_free);
  g_clear_handle_id (&self->reread_source, g_source_remove);
  g_clear_object (&self->monitor);
  g_clear_object (&self->view_state.other);
  G_OBJECT_CLASS (tdm_session_parent_class)->dispose (object);
}

static void
tdm_session_finalize (GObject *object)
{
  TdmSession *self = TDM_SESSION (object);

  tdm_session_clear_series (self);
  g_clear_pointer (&self->view_state.summary, tdm_summary_unref);
  g_ptr_array_unref (self->view_state.other_devices);
  g_clear_pointer (&self->view_state.state, tdm_state_unref);
  g_clear_pointer (&self->view_state.comparison, tdm_comparison_unref);
  g_array_unref (self->view_state.snapshots);
  g_array_unref (self->view_state.selected);
  g_array_unref (self->back_stops);
  g_array_unref (self->forward_stops);
  g_hash_table_unref (self->last_modes);
  tdm_target_clear (&self->view_state.target);
  g_free (self->view_state.search);
  tdm_group_colors_free (self->view_state.group_colors);
  g_ptr_array_unref (self->actions);
  g_clear_pointer (&self->view_state.tail, tdm_tail_unref);
  tdm_trace_unref (self->view_state.trace);
  g_clear_pointer (&self->first_trace, tdm_trace_unref);
  tdm_trace_unref (self->opened);
  /* Without this, the heaps of the threads that worked on the trace would keep much of it. */
  malloc_trim (0);
  G_OBJECT_CLASS (tdm_session_parent_class)->finalize (object);
}

static void
tdm_session_class_init (TdmSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tdm_session_dispose;
  G_OBJECT_CLASS (klass)->finalize = tdm_session_finalize;
  signals[CHANGED] = g_signal_new ("changed", TDM_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("search-wanted", TDM_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("rename-wanted", TDM_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[MESSAGE] = g_signal_new ("message", TDM_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, ADW_TYPE_TOAST);
}

static void
tdm_session_init (TdmSession *self)
{
  static const TdmJobKind state_kind = { .work = make_state, .done = on_state_made, .clear = request_clear };
  static const TdmJobKind comparison_kind = { .work = make_comparison,
                                              .done = on_comparison_made,
                                              .clear = request_clear };

  self->pointer_share = -1;
  self->state_job = tdm_job_new (&state_kind, self, tdm_session_admit_job);
  self->comparison_job = tdm_job_new (&comparison_kind, self, tdm_session_admit_job);
  self->state_is_due = self->comparison_is_due = true;
  self->actions = g_ptr_array_new_with_free_func (g_object_unref);
}
