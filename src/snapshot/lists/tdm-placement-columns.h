/* SPDX-License-Identifier: MIT */

#pragma once

/* The columns that say where the bytes of a resource or an allocation physically are. */

#include <glib/gi18n.h>

#include "tdm-residency.h"

/* One for each TdmHeap, and one for what is unmapped. */
#define TDM_N_PLACEMENT_COLUMNS (TDM_N_HEAPS + 1)

#define TDM_PLACEMENT_COLUMN(key_, title_, explanation_)                                                     \
  {                                                                                                          \
    .key = (key_), .title = (title_), .explanation = (explanation_), .kind = TDM_CELL_BYTES,                 \
    .flags = TDM_COLUMN_EXTRA, .needs = TDM_HAS_DRIVER_DETAIL                                                \
  }

#define TDM_PLACEMENT_COLUMNS                                                                                \
  TDM_PLACEMENT_COLUMN ("physical.local_bytes", N_ ("In local"),                                             \
                        N_ ("The bytes that physically lie in the local heap.")),                            \
      TDM_PLACEMENT_COLUMN ("physical.invisible_bytes", N_ ("In invisible"),                                 \
                            N_ ("The bytes that physically lie in the invisible heap.")),                    \
      TDM_PLACEMENT_COLUMN ("physical.host_bytes", N_ ("In host"),                                           \
                            N_ ("The bytes that physically lie in system memory.")),                         \
      TDM_PLACEMENT_COLUMN ("physical.unspecified_bytes", N_ ("Elsewhere"),                                  \
                            N_ ("The bytes that are mapped to physical memory outside every heap.")),        \
      TDM_PLACEMENT_COLUMN ("physical.unmapped_bytes", N_ ("Unmapped"),                                      \
                            N_ ("The bytes that have no physical pages at this moment."))

/* @column counts from the first of them. */
static inline TdmCell
tdm_placement_get_cell (TdmPlacement self, uint32_t column)
{
  return tdm_cell_bytes (column < TDM_N_HEAPS ? self.heaps[column] : self.unmapped);
}
