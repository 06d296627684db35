/* SPDX-License-Identifier: MIT */

#include "journal/tdm-messages.h"

#include "journal/tdm-call.h"
#include "tdm-record-protocol.h"

#include <stdio.h>

static _Thread_local bool is_passing_on;

static TdmMessageLevel
level_of (VkDebugUtilsMessageSeverityFlagBitsEXT severity)
{
  return (severity >= VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT)
         + (severity >= VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT)
         + (severity >= VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT);
}

static uint32_t
define_id (TdmJournalWriter *journal, const VkDebugUtilsMessengerCallbackDataEXT *message)
{
  char number[16];

  if (message->pMessageIdName != NULL && message->pMessageIdName[0] != '\0')
    return tdm_journal_define_text (journal, message->pMessageIdName);
  snprintf (number, sizeof number, "0x%08x", (uint32_t) message->messageIdNumber);
  return tdm_journal_define_text (journal, message->messageIdNumber != 0 ? number : NULL);
}

static void
write_message (uint64_t units, TdmMessageLevel level, VkDebugUtilsMessageTypeFlagsEXT types,
               const VkDebugUtilsMessengerCallbackDataEXT *message)
{
  TdmJournalWriter *journal = tdm_recorder_get_journal ();
  uint32_t source = tdm_define_words (TDM_VK_MESSAGE_TYPE, types);
  uint32_t id = define_id (journal, message);
  uint32_t text = tdm_journal_define_text (journal, message->pMessage != NULL ? message->pMessage : "");
  uint32_t wording = tdm_journal_define (journal, TDM_RECORD_WORDING, TDM_FIELDS (level, source, id, text));
  uint32_t thread = tdm_define_thread ();

  tdm_journal_put (journal, TDM_RECORD_MESSAGE,
                   TDM_FIELDS (tdm_journal_advance (journal, units), wording, thread));
}

void
tdm_messages_remark (const TdmTokenWriter *events, const char *id, const char *text)
{
  write_message (events->units, TDM_MESSAGE_INFO, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
                 &(VkDebugUtilsMessengerCallbackDataEXT){ .pMessageIdName = id, .pMessage = text });
}

static VkBool32
on_message (VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
            const VkDebugUtilsMessengerCallbackDataEXT *message, void *data)
{
  /* Below its warnings, the loader only narrates its search for files. */
  bool is_chatter = level_of (severity) < TDM_MESSAGE_WARNING && message->pMessageIdName != NULL
                    && strcmp (message->pMessageIdName, "Loader Message") == 0;
  uint64_t units;

  if (is_chatter || is_passing_on || !tdm_recorder_enter_early (&units))
    return VK_FALSE;
  write_message (units, level_of (severity), types, message);
  tdm_recorder_leave ();
  return VK_FALSE;
}

void
tdm_messages_submit (PFN_vkSubmitDebugUtilsMessageEXT next, VkInstance instance,
                     VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                     const VkDebugUtilsMessengerCallbackDataEXT *message)
{
  on_message (severity, types, message, NULL);
  is_passing_on = true;
  if (next != NULL)
    next (instance, severity, types, message);
  is_passing_on = false;
}

const VkDebugUtilsMessengerCreateInfoEXT tdm_messenger_info = {
  .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
  .messageSeverity =
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_VERBOSE_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT
      | VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT
                 | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
  .pfnUserCallback = on_message,
};
