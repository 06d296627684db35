/* SPDX-License-Identifier: MIT */

#pragma once

/* What was ever at one GPU address, and next to it. The owner of a faulting address is usually gone by
 * the time of the fault, so this looks at the whole trace. */

#include "tdm-table.h"
#include "tdm-trace.h"

/* How many neighbours are kept on each side. */
#define TDM_NEIGHBOURS 4

typedef enum
{
  TDM_ADDRESS_BINDINGS = 1 << 0,    /* that covered it, by time */
  TDM_ADDRESS_ALLOCATIONS = 1 << 1, /* that covered it, by time */
  TDM_ADDRESS_NEIGHBOURS = 1 << 2,  /* alone: the nearest bindings that did not cover it, by address */
} TdmAddressParts;

TdmTable *tdm_address_table_new (const TdmTrace *trace, uint64_t address, TdmAddressParts parts);
/* The row's resource or allocation, and the last time at which it was there. */
TdmSubject tdm_address_table_get (const TdmTable *table, uint32_t row, uint64_t *ticks);

bool tdm_table_is_of_occupants (const TdmTable *table);
