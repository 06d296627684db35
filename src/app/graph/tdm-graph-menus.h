/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

/* What can be done with the selected snapshots, from a marker or from a row. */
GMenuModel *tdm_snapshot_menu_new (void);

/* The lists of what became of resources in the selected range. */
GMenuModel *tdm_range_menu_new (void);
