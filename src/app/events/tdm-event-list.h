/* SPDX-License-Identifier: MIT */

#pragma once

/* A table of events whose selected row and the session's cursor follow each other, and whose objects
 * are links. */

#include "widgets/tdm-table-view.h"

/* Makes @view behave so. It must only be given tables of events. */
void tdm_event_list_attach (TdmTableView *view);
/* Selects the last event at or before the cursor, unless the selected one is at that very time. */
void tdm_event_list_follow_cursor (TdmTableView *view);
