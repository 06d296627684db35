/* SPDX-License-Identifier: MIT */

#pragma once

/* The table of snapshots under the graph. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_SNAPSHOT_LIST (tdm_snapshot_list_get_type ())
G_DECLARE_FINAL_TYPE (TdmSnapshotList, tdm_snapshot_list, TDM, SNAPSHOT_LIST, TdmPane)
