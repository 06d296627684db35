/* SPDX-License-Identifier: MIT */

#pragma once

/* A state's totals, or the change in them, as reports. */

#include "tdm-facts.h"
#include "tdm-table.h"
#include "tdm-tail.h"
#include "tdm-trace.h"

/* With @is_change, figures carry their sign. */
TdmFacts *tdm_totals_get_facts (const TdmTotals *totals, bool is_change);
/* A row for each heap, or each usage; the first column names it. */
TdmTable *tdm_heap_table_new (const TdmTotals *totals, bool is_change);
TdmTable *tdm_usage_table_new (const TdmTotals *totals, bool is_change);

extern const TdmTableKind tdm_snapshot_table_kind;

/* Row n is snapshot n, with the totals at its time. @tail may be NULL. Keeps a reference to @snapshots. */
TdmTable *tdm_snapshot_table_new (const TdmTrace *trace, const TdmTail *tail, GArray *snapshots);
const GArray *tdm_snapshot_table_get_snapshots (const TdmTable *table);
