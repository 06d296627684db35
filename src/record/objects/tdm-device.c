/* SPDX-License-Identifier: MIT */

#include "objects/tdm-device.h"

#include <stdlib.h>

TdmEntry *_Atomic tdm_devices;

void *
tdm_entry_find (TdmEntry *list, const void *handle)
{
  while (list != NULL && list->key != *(void *const *) handle)
    list = list->next;
  return list;
}

void *
tdm_entry_claim (TdmEntry *_Atomic *list, size_t size)
{
  static char claimed;

  for (TdmEntry *entry = *list; entry != NULL; entry = entry->next)
    if (atomic_compare_exchange_strong (&entry->key, &(void *){ NULL }, &claimed))
      return entry;

  TdmEntry *entry = calloc (1, size);
  if (entry == NULL)
    return NULL;
  entry->key = &claimed;
  entry->next = *list;
  while (!atomic_compare_exchange_weak (list, &entry->next, entry))
    continue;
  return entry;
}

const TdmDevice *
tdm_device_of (const void *handle)
{
  return tdm_entry_find (tdm_devices, handle);
}

const void *
tdm_find_in_chain (const void *chain, VkStructureType type)
{
  const VkBaseInStructure *item = chain;

  while (item != NULL && item->sType != type)
    item = item->pNext;
  return item;
}

uint32_t
tdm_get_flags (const void *chain, TdmFlags2Type type, uint32_t flags)
{
  const TdmFlags2 *wider = tdm_find_in_chain (chain, (VkStructureType) type);

  return wider != NULL ? (uint32_t) wider->flags : flags;
}
