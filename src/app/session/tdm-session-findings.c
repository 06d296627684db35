/* SPDX-License-Identifier: MIT */

/* The findings, and the call sites that they and every list go by. */

#include "calls/tdm-sites.h"
#include "settings/tdm-settings.h"

#include "tdm-session-private.h"

typedef struct
{
  TdmTrace *trace;
  GPtrArray *other_devices;
  TdmUnits units;
  TdmSummary *summary;
} FindingsRequest;

static void
find (void *data, GCancellable *cancellable)
{
  FindingsRequest *request = data;
  TdmFindingsQuery query = tdm_findings_query_all (request->trace, &request->units);

  query.devices = request->other_devices;

  g_autoptr (TdmFindings) findings = tdm_findings_new (&query, cancellable);

  if (!g_cancellable_is_cancelled (cancellable))
    request->summary = tdm_summary_new (findings);
}

static void
findings_request_clear (void *data)
{
  FindingsRequest *request = data;

  g_clear_pointer (&request->summary, tdm_summary_unref);
  g_ptr_array_unref (request->other_devices);
  tdm_trace_unref (request->trace);
}

/* The place of the one about the same thing as @old, which may be NULL. */
static uint32_t
find_same (const TdmFindings *findings, const TdmFinding *old)
{
  for (guint i = 0; old != NULL && i < findings->items->len; i++)
    {
      const TdmFinding *finding = tdm_findings_get (findings, i);

      if (finding->kind == old->kind && finding->group.key == old->group.key && finding->heap == old->heap
          && finding->cause == old->cause && finding->trace->origin.device == old->trace->origin.device)
        return i;
    }
  return TDM_NONE;
}

static void
inspect_finding (TdmSession *self, TdmInspectReason reason)
{
  const TdmViewState *view_state = &self->view_state;
  TdmTarget target = { 0 };

  if (view_state->finding != TDM_NONE)
    target = (TdmTarget){ .inspect = tdm_inspect_finding,
                          .summary = view_state->summary,
                          .row = view_state->finding };
  if (view_state->finding != TDM_NONE || view_state->target.inspect == tdm_inspect_finding)
    tdm_session_inspect (self, &target, reason);
}

static void
on_found (void *owner, void *data)
{
  TdmViewState *view_state = &TDM_SESSION (owner)->view_state;
  FindingsRequest *request = data;
  bool is_first = view_state->summary == NULL;

  view_state->finding = find_same (request->summary->findings, tdm_view_state_get_finding (view_state));
  g_clear_pointer (&view_state->summary, tdm_summary_unref);
  view_state->summary = g_steal_pointer (&request->summary);

  tdm_session_notify (owner, TDM_CHANGED_FINDINGS | TDM_CHANGED_FINDING);
  if (view_state->target.inspect == tdm_inspect_finding)
    inspect_finding (owner, TDM_INSPECT_RENEW);
  /* A crash is the first finding, and the reason why the file was opened. */
  else if (is_first && view_state->trace->system.crash != NULL && view_state->target.inspect == NULL
           && !view_state->covers_view)
    tdm_session_open_finding (owner, 0);
}

void
tdm_session_request_findings (TdmSession *self)
{
  FindingsRequest request = { .trace = tdm_trace_ref (self->view_state.trace),
                              .other_devices = g_ptr_array_ref (self->view_state.other_devices),
                              .units = self->view_state.units };

  tdm_job_submit (self->findings_job, &request, sizeof request);
}

static void
show_evidence (TdmSession *self, const TdmFinding *finding)
{
  const TdmViewState *view_state = &self->view_state;

  if (finding->evidence == TDM_EVIDENCE_GROUP)
    {
      TdmGrouper grouper = tdm_grouper_new (finding->trace, TDM_GROUP_BY_FAMILY, 0);
      g_autofree char *family = tdm_grouper_make_title (
          &grouper, tdm_trace_get_member (finding->trace, finding->subject, finding->ticks));

      tdm_session_show_group (self, &finding->group, finding->name != NULL ? finding->name : family,
                              finding->size > 0 ? TDM_MODE_SIZE : TDM_MODE_COUNT);
    }
  else
    tdm_session_show_group (self, NULL, NULL, 0);
  tdm_session_select_moment (self, finding->ticks);
  if (!tdm_viewport_contains (view_state->view, finding->ticks))
    tdm_session_set_view (self, tdm_viewport_center (tdm_view_state_get_view (view_state), finding->ticks,
                                                     view_state->trace->duration));
}

void
tdm_session_select_finding (TdmSession *self, uint32_t number)
{
  TdmViewState *view_state = &self->view_state;

  if (number == view_state->finding || view_state->summary == NULL)
    return;
  view_state->finding = number < view_state->summary->findings->items->len ? number : TDM_NONE;

  const TdmFinding *finding = tdm_view_state_get_finding (view_state);

  if (finding != NULL && finding->trace == view_state->summary->findings->trace)
    show_evidence (self, finding);
  else
    tdm_session_show_group (self, NULL, NULL, 0);
  tdm_session_notify (self, TDM_CHANGED_FINDING);
}

void
tdm_session_open_finding (TdmSession *self, uint32_t finding)
{
  tdm_session_select_finding (self, finding);
  inspect_finding (self, TDM_INSPECT_OPEN);
}

void
tdm_session_open_part (TdmSession *self, uint32_t part)
{
  TdmSummary *summary = self->view_state.summary;

  switch (tdm_account_get_part (&summary->peak, part)->kind)
    {
    case TDM_PART_UNBOUND:
      tdm_session_show_time (self, "allocations", summary->peak.to);
      break;
    case TDM_PART_REST:
      tdm_session_show_time (self, "overview", summary->peak.to);
      break;
    default:
      tdm_session_select_moment (self, summary->peak.to);
      tdm_session_inspect (self, &(TdmTarget){ .inspect = tdm_inspect_part, .summary = summary, .row = part },
                           TDM_INSPECT_OPEN);
    }
}

typedef struct
{
  TdmTrace *opened;
  GStrv skip;
  GStrv keep;
  TdmTrace *like;
  TdmTrace *trace;
} SitesRequest;

static void
find_sites (void *data, GCancellable *cancellable)
{
  SitesRequest *request = data;

  request->trace =
      tdm_trace_with_sites (request->opened, (TdmSiteRules){ .skip = (const char *const *) request->skip,
                                                             .keep = (const char *const *) request->keep,
                                                             .like = request->like });
}

static void
sites_request_clear (void *data)
{
  SitesRequest *request = data;

  g_clear_pointer (&request->trace, tdm_trace_unref);
  g_clear_pointer (&request->like, tdm_trace_unref);
  g_strfreev (request->skip);
  g_strfreev (request->keep);
  tdm_trace_unref (request->opened);
}

static void
on_sites_found (void *owner, void *data)
{
  TdmSession *self = owner;
  SitesRequest *request = data;

  if (request->trace == self->view_state.trace)
    return;
  tdm_trace_unref (self->view_state.trace);
  self->view_state.trace = g_steal_pointer (&request->trace);
  if (self->view_state.other != NULL)
    tdm_session_match_sites (self->view_state.other, self->view_state.trace);
  tdm_session_request_findings (self);
  tdm_session_show_group (self, NULL, NULL, 0);
  tdm_session_restack (self);
  tdm_session_notify (self, TDM_CHANGED_TRACE);
}

static void
request_sites (TdmSession *self)
{
  GSettings *store = tdm_settings_get_store (tdm_settings_get_default ());

  if (self->sites_job != NULL)
    tdm_job_submit (
        self->sites_job,
        &(SitesRequest){ .opened = tdm_trace_ref (self->opened),
                         .skip = g_settings_get_strv (store, "wrappers"),
                         .keep = g_settings_get_strv (store, "not-wrappers"),
                         .like = self->first_trace != NULL ? tdm_trace_ref (self->first_trace) : NULL },
        sizeof (SitesRequest));
}

void
tdm_session_match_sites (TdmSession *self, const TdmTrace *first)
{
  if (first == self->first_trace)
    return;
  g_clear_pointer (&self->first_trace, tdm_trace_unref);
  self->first_trace = tdm_trace_ref (first);
  request_sites (self);
}

void
tdm_session_init_findings (TdmSession *self)
{
  static const TdmJobKind findings_kind = {
    .work = find, .done = on_found, .clear = findings_request_clear, .interrupts = true, .scans_trace = true
  };
  static const TdmJobKind sites_kind = {
    .work = find_sites, .done = on_sites_found, .clear = sites_request_clear, .interrupts = true
  };
  GSettings *store = tdm_settings_get_store (tdm_settings_get_default ());

  self->findings_job = tdm_job_new (&findings_kind, self, tdm_session_admit_job);
  self->sites_job = tdm_job_new (&sites_kind, self, tdm_session_admit_job);
  g_signal_connect_object (store, "changed::wrappers", G_CALLBACK (request_sites), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (store, "changed::not-wrappers", G_CALLBACK (request_sites), self,
                           G_CONNECT_SWAPPED);
  request_sites (self);
  tdm_session_request_findings (self);
}
