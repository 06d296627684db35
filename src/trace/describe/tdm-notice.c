/* SPDX-License-Identifier: MIT */

#include "describe/tdm-notice.h"

#include <glib/gi18n.h>

const TdmWord tdm_notice_words[TDM_N_NOTICE_KINDS] = {
  [TDM_NOTICE_FAILED_ALLOCATION] = {
    .key = "failed_allocation",
    .title = N_ ("Failed allocation"),
    .explanation = N_ ("The driver refused the allocation. Open one to see what was alive then."),
  },
  [TDM_NOTICE_ALLOCATION_OVERLAPS] = {
    .key = "allocation_overlaps",
    .title = N_ ("Allocation inside another"),
    .explanation = N_ ("The allocation starts inside a live one, so it is ignored and its bytes are not counted."),
  },
  [TDM_NOTICE_FREE_OF_NOTHING] = {
    .key = "free_of_nothing",
    .title = N_ ("Free of nothing"),
    .explanation = N_ ("No live allocation holds the freed address. It may have been made before the capture began."),
  },
  [TDM_NOTICE_BIND_PAST_END] = {
    .key = "bind_past_end",
    .title = N_ ("Bind past an allocation’s end"),
    .explanation = N_ ("The resource reaches past the end of its allocation. The bytes past the end are not counted."),
  },
  [TDM_NOTICE_BIND_OUTSIDE] = {
    .key = "bind_outside",
    .title = N_ ("Bind outside every allocation"),
    .explanation = N_ ("No live allocation holds the address, so the resource holds no bytes."),
  },
  [TDM_NOTICE_EVENT_MISFITS] = {
    .key = "event_misfits",
    .title = N_ ("Event that does not fit"),
    .explanation = N_ ("The event contradicts the later ones or the final state, and is ignored. Some actions may not have been recorded."),
  },
  [TDM_NOTICE_SIZES_DIFFER] = {
    .key = "sizes_differ",
    .title = N_ ("Event with another size"),
    .explanation = N_ ("The event gives another size than the free or the final state does, and the later one counts. Some actions may not have been recorded, or the file is damaged."),
  },
  [TDM_NOTICE_TOTALS_DIFFER] = {
    .key = "totals_differ",
    .title = N_ ("Totals that differ from the dump’s"),
    .explanation = N_ ("The blocks and their entries do not add up to the totals that the dump states. It may have been edited, or made while the allocator was in use."),
  },
  [TDM_NOTICE_UNKNOWN_TYPE] = {
    .key = "unknown_type",
    .title = N_ ("Unknown type or flags"),
    .explanation = N_ ("The dump has a type or flags that neither library writes, so a usage or a heap may be wrong."),
  },
  [TDM_NOTICE_MALFORMED_USERDATA] = {
    .key = "malformed_userdata",
    .title = N_ ("Malformed name or mark"),
    .explanation = N_ ("The event is too short for its kind and is ignored, so a name may be missing or an implicit resource shown."),
  },
  [TDM_NOTICE_UNKNOWN_RESOURCE] = {
    .key = "unknown_resource",
    .title = N_ ("Unknown resource"),
    .explanation = N_ ("No live resource has this id, so the event is ignored. Drivers do this for objects that they never reported."),
  },
  [TDM_NOTICE_ID_REUSED] = {
    .key = "id_reused",
    .title = N_ ("Id of a live resource reused"),
    .explanation = N_ ("A resource was created with the id of a live one, which counts as destroyed from then on."),
  },
  [TDM_NOTICE_FREED_WHILE_BOUND] = {
    .key = "freed_while_bound",
    .title = N_ ("Freed with resources still bound"),
    .explanation = N_ ("The resources stay alive as orphans and hold no bytes. Using one on the GPU would be a page fault."),
  },
  [TDM_NOTICE_UNKNOWN_ADDRESS] = {
    .key = "unknown_address",
    .title = N_ ("Map or residency change of nothing"),
    .explanation = N_ ("No live allocation holds the address, so the event changes nothing."),
  },
  [TDM_NOTICE_FURTHER_BIND] = {
    .key = "further_bind",
    .title = N_ ("Further bind of a pipeline or an image"),
    .explanation = N_ ("Only the first bind counts, so the bytes of this one read as unbound. RADV binds each shader of a pipeline and each plane of an image."),
  },
  [TDM_NOTICE_EVENTS_DROPPED] = {
    .key = "events_dropped",
    .title = N_ ("Earlier events dropped"),
    .explanation = N_ ("The history was full, so it starts late. Raise max_entries to keep more."),
  },
  [TDM_NOTICE_HOST_MEMORY_SKIPPED] = {
    .key = "host_memory_skipped",
    .title = N_ ("Pinned host memory left out"),
    .explanation = N_ ("The snapshot has pinned host memory too. Only the device’s memory is shown."),
  },
};

const TdmWord tdm_severity_words[TDM_N_SEVERITIES] = {
  { .key = "error", .title = N_ ("Error") },
  { .key = "warning", .title = N_ ("Warning") },
  { .key = "info", .title = N_ ("Information") },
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
  return _ (tdm_notice_words[kind].explanation);
}
