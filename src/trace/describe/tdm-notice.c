/* SPDX-License-Identifier: MIT */

#include "describe/tdm-notice.h"

#include <glib/gi18n.h>

const TdmWord tdm_notice_words[TDM_N_NOTICE_KINDS] = {
  { "failed_allocation", N_ ("Failed allocation") },
  { "allocation_overlaps", N_ ("Allocation inside another") },
  { "free_of_nothing", N_ ("Free of nothing") },
  { "bind_past_end", N_ ("Bind past an allocation’s end") },
  { "bind_outside", N_ ("Bind outside every allocation") },
  { "event_misfits", N_ ("Event that does not fit") },
  { "totals_differ", N_ ("Totals that differ from the dump’s") },
  { "malformed_userdata", N_ ("Malformed name or mark") },
  { "unknown_resource", N_ ("Unknown resource") },
  { "id_reused", N_ ("Id of a live resource reused") },
  { "freed_while_bound", N_ ("Freed with resources still bound") },
  { "unknown_address", N_ ("Map or residency change of nothing") },
  { "further_bind", N_ ("Further bind of a pipeline or an image") },
  { "events_dropped", N_ ("Earlier events dropped") },
  { "host_memory_skipped", N_ ("Pinned host memory left out") },
};

const TdmWord tdm_severity_words[TDM_N_SEVERITIES] = {
  { "error", N_ ("Error") },
  { "warning", N_ ("Warning") },
  { "info", N_ ("Information") },
};

TdmSeverity
tdm_notice_get_severity (TdmNoticeKind kind)
{
  if (kind == TDM_NOTICE_FAILED_ALLOCATION)
    return TDM_SEVERITY_ERROR;
  return kind <= TDM_NOTICE_MALFORMED_USERDATA ? TDM_SEVERITY_WARNING : TDM_SEVERITY_INFO;
}

const char *
tdm_notice_explain (TdmNoticeKind kind)
{
  static const char *const explanations[TDM_N_NOTICE_KINDS] = {
    N_ ("The driver refused the allocation. Open one to see what was alive then."),
    N_ ("The allocation starts inside a live one, so it is ignored and its bytes are not counted."),
    N_ ("No live allocation holds the freed address. It may have been made before the capture began."),
    N_ ("The resource reaches past the end of its allocation. The bytes past the end are not counted."),
    N_ ("No live allocation holds the address, so the resource holds no bytes."),
    N_ ("The event contradicts the later ones or the final state, and is ignored. Some actions may not have been recorded."),
    N_ ("The blocks and their entries do not add up to the totals that the dump states. It may have been edited, or made while the allocator was in use."),
    N_ ("The event is too short for its kind and is ignored, so a name may be missing or an implicit resource shown."),
    N_ ("No live resource has this id, so the event is ignored. Drivers do this for objects that they never reported."),
    N_ ("A resource was created with the id of a live one, which counts as destroyed from then on."),
    N_ ("The resources stay alive as orphans and hold no bytes. Using one on the GPU would be a page fault."),
    N_ ("No live allocation holds the address, so the event changes nothing."),
    N_ ("Only the first bind counts, so the bytes of this one read as unbound. RADV binds each shader of a pipeline and each plane of an image."),
    N_ ("The history was full, so it starts late. Raise max_entries to keep more."),
    N_ ("The snapshot has pinned host memory too. Only the device’s memory is shown."),
  };

  return _ (explanations[kind]);
}
