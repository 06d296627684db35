/* SPDX-License-Identifier: MIT */

#pragma once

/* Which of some overlapping ranges shows at each address. */

#include "tdm-range.h"

typedef struct
{
  TdmRange range;
  uint32_t item;
} TdmLayer;

/* Of @layers (TdmLayer), an earlier one covers a later one. Returns the parts that show (TdmLayer),
 * ascending and without overlap. */
GArray *tdm_layers_flatten (const GArray *layers);
/* In such a result: the part that holds @address, or NULL. Lowers *@end to where that answer ends. */
const TdmLayer *tdm_layers_find (const GArray *parts, uint64_t address, uint64_t *end);
