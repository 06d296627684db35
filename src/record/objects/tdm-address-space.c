/* SPDX-License-Identifier: MIT */

#include "objects/tdm-address-space.h"

#include <search.h>
#include <stdlib.h>

#include "tdm-token.h"

#define FIRST_INVENTED (UINT64_C (1) << 32)
/* Drivers work from the bottom, the middle or the top of the 48 bits. */
#define FAR_FROM_DRIVERS (TDM_ADDRESS_LIMIT / 4)
#define INVENTED_ALIGNMENT (UINT64_C (64) << 10)

typedef struct
{
  uint64_t from;
  uint64_t to;
} Range;

static void *taken; /* a tree for tsearch() */
static uint64_t next_invented = FIRST_INVENTED;

/* Ranges that overlap are equal. */
static int
compare_ranges (const void *a, const void *b)
{
  const Range *left = a;
  const Range *right = b;

  if (left->to <= right->from)
    return -1;
  return right->to <= left->from ? 1 : 0;
}

static Range *
find_taken (uint64_t address, uint64_t size)
{
  Range *const *node = tfind (&(Range){ .from = address, .to = address + size }, &taken, compare_ranges);

  return node != NULL ? *node : NULL;
}

bool
tdm_address_space_claim (uint64_t address, uint64_t size)
{
  uint64_t whole_pages = (size + TDM_PAGE_BYTES - 1) / TDM_PAGE_BYTES * TDM_PAGE_BYTES;
  bool fits = address != 0 && address < TDM_ADDRESS_LIMIT && whole_pages > 0
              && whole_pages <= TDM_ADDRESS_LIMIT - address;
  Range *range = fits ? malloc (sizeof *range) : NULL;

  if (range == NULL)
    return false;
  *range = (Range){ .from = address, .to = address + whole_pages };

  Range *const *node = tsearch (range, &taken, compare_ranges);

  if (node != NULL && *node == range)
    return true;
  free (range);
  return false;
}

uint64_t
tdm_address_space_invent (uint64_t size)
{
  uint64_t room = ((size < TDM_ADDRESS_LIMIT / 2 ? size : TDM_ADDRESS_LIMIT / 2) / INVENTED_ALIGNMENT + 1)
                  * INVENTED_ALIGNMENT;
  const Range *obstacle;

  if (next_invented + room > TDM_ADDRESS_LIMIT)
    next_invented = FIRST_INVENTED;
  while ((obstacle = find_taken (next_invented, room)) != NULL
         && obstacle->to + 2 * room <= TDM_ADDRESS_LIMIT)
    next_invented = (obstacle->to / INVENTED_ALIGNMENT + 1) * INVENTED_ALIGNMENT;

  uint64_t address = next_invented;

  next_invented += room;
  tdm_address_space_claim (address, size);
  return address;
}

void
tdm_address_space_release (uint64_t address)
{
  Range *range = find_taken (address, 1);

  if (range == NULL || range->from != address)
    return;
  tdelete (range, &taken, compare_ranges);
  free (range);
}

void
tdm_address_space_make_way (void)
{
  if (next_invented < FAR_FROM_DRIVERS)
    next_invented = FAR_FROM_DRIVERS;
}

void
tdm_address_space_forget_all (void)
{
  tdestroy (taken, free);
  taken = NULL;
}
