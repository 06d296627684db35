/* SPDX-License-Identifier: MIT */

#include "rules/tdm-rules.h"

void
tdm_find_damage (TdmInquiry *self)
{
  g_autofree char *damage = tdm_trace_describe_damage (self->trace, self->units);

  if (damage == NULL)
    return;

  TdmFinding *finding = tdm_inquiry_add (
      self, TDM_FINDING_INCOMPLETE, MIN (tdm_trace_get_damaged_from (self->trace), self->trace->duration),
      self->trace->damage->len, 0);

  finding->title =
      g_strdup (_ ("The trace is damaged or cut short, so problems may be missing from this list"));
  tdm_finding_say (finding, "%s", damage);
}
