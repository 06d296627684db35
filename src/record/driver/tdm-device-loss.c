/* SPDX-License-Identifier: MIT */

#include "driver/tdm-device-loss.h"

#include "journal/tdm-call.h"

#define HEAD_FIELDS 6
#define FIELDS_PER_ITEM 3

typedef struct
{
  bool is_known;
  char description[VK_MAX_DESCRIPTION_SIZE];
  VkDeviceFaultAddressInfoEXT addresses[TDM_MAX_FAULT_ADDRESSES];
  uint32_t n_addresses;
} Fault;

/* The driver gives the program the same answer when that asks too. */
static Fault
ask_for_fault (const TdmDevice *device)
{
  Fault fault = { .is_known = false };
  VkDeviceFaultCountsEXT counts = { .sType = VK_STRUCTURE_TYPE_DEVICE_FAULT_COUNTS_EXT };
  VkDeviceFaultInfoEXT info = { .sType = VK_STRUCTURE_TYPE_DEVICE_FAULT_INFO_EXT };

  if (!(device->extensions & TDM_EXTENSION_FAULT) || device->GetDeviceFaultInfoEXT == NULL
      || device->GetDeviceFaultInfoEXT (device->handle, &counts, NULL) < VK_SUCCESS)
    return fault;
  counts = (VkDeviceFaultCountsEXT){ .sType = counts.sType,
                                     .addressInfoCount =
                                         TDM_MIN (counts.addressInfoCount, TDM_MAX_FAULT_ADDRESSES) };
  info.pAddressInfos = counts.addressInfoCount > 0 ? fault.addresses : NULL;
  fault.is_known = device->GetDeviceFaultInfoEXT (device->handle, &counts, &info) >= VK_SUCCESS;
  if (fault.is_known && info.pAddressInfos != NULL)
    fault.n_addresses = TDM_MIN (counts.addressInfoCount, TDM_MAX_FAULT_ADDRESSES);
  memcpy (fault.description, info.description, sizeof fault.description - 1);
  return fault;
}

static void
write_loss (const TdmDevice *device, const char *call, const Fault *fault, const TdmProgress *progress,
            uint64_t units)
{
  TdmJournalWriter *journal = tdm_recorder_get_journal ();
  uint64_t fields[HEAD_FIELDS + FIELDS_PER_ITEM * (TDM_MAX_FAULT_ADDRESSES + TDM_MAX_FOLLOWED_QUEUES)];
  const TdmObject *object = tdm_objects_find (device, VK_OBJECT_TYPE_DEVICE, TDM_HANDLE (device->handle));
  bool has_true_addresses =
      device->facts.has_true_addresses && object != NULL && !object->has_invented_addresses;
  size_t length = 0;

  fields[length++] = tdm_journal_advance (journal, units);
  fields[length++] = tdm_journal_define_text (journal, call);
  fields[length++] =
      tdm_journal_define_text (journal, *fault->description != '\0' ? fault->description : NULL);
  fields[length++] =
      (fault->is_known ? TDM_LOSS_KNOWS_FAULTS : 0) | (has_true_addresses ? TDM_LOSS_HAS_TRUE_ADDRESSES : 0);
  fields[length++] = fault->n_addresses;
  for (uint32_t i = 0; i < fault->n_addresses; i++)
    {
      fields[length++] = fault->addresses[i].addressType;
      fields[length++] = fault->addresses[i].reportedAddress;
      fields[length++] = fault->addresses[i].addressPrecision;
    }
  fields[length++] = progress->n_queues;
  for (const TdmQueueProgress *queue = progress->queues; queue < progress->queues + progress->n_queues;
       queue++)
    {
      fields[length++] =
          tdm_define_object (tdm_objects_find (device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue->handle)));
      fields[length++] = queue->finished;
      fields[length++] = queue->submitted;
    }
  tdm_journal_put (journal, TDM_RECORD_DEVICE_LOSS, fields, length);
}

void
tdm_record_device_loss (const TdmDevice *device, const char *call, const TdmProgress *progress)
{
  Fault fault = ask_for_fault (device);
  TdmTokenWriter *out = tdm_recorder_enter ();

  if (out == NULL)
    return;
  write_loss (device, call, &fault, progress, out->units);
  /* What the program destroys in answer must not seem to have been gone at the fault. */
  tdm_write_time (out, (out->units + 1) * TDM_TICKS_PER_UNIT);
  tdm_recorder_note_likely_end ();
  tdm_recorder_leave ();
}
