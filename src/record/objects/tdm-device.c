/* SPDX-License-Identifier: MIT */

#include "objects/tdm-device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const suffixes[] = { "", "KHR", "EXT" };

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

PFN_vkVoidFunction
tdm_load_call (PFN_vkGetDeviceProcAddr next, VkDevice device, const char *name)
{
  PFN_vkVoidFunction call = NULL;
  char whole[VK_MAX_EXTENSION_NAME_SIZE];

  for (size_t i = 0; call == NULL && i < TDM_N_ELEMENTS (suffixes); i++)
    {
      snprintf (whole, sizeof whole, "%s%s", name, suffixes[i]);
      call = next (device, whole);
    }
  return call;
}

bool
tdm_call_is_named (const char *call, const char *name)
{
  size_t length = strlen (name);

  for (size_t i = 0; i < TDM_N_ELEMENTS (suffixes) && strncmp (call, name, length) == 0; i++)
    if (strcmp (call + length, suffixes[i]) == 0)
      return true;
  return false;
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
