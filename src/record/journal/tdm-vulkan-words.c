/* SPDX-License-Identifier: MIT */

#include "journal/tdm-vulkan-words.h"

#include <stdio.h>
#include <string.h>

static const struct
{
  TdmVulkanFamily family;
  int64_t value;
  const char *word;
} words[] = {
#include "tdm-vulkan-words.inc"
};

static const char *
find_word (TdmVulkanFamily family, uint32_t value)
{
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (words[i].family == family && (uint32_t) words[i].value == value)
      return words[i].word;
  return NULL;
}

void
tdm_vulkan_spell (TdmVulkanFamily family, uint32_t value, char *text, size_t size)
{
  if (family < TDM_VK_BUFFER_CREATE || value == 0)
    {
      if (family < TDM_VK_BUFFER_CREATE && find_word (family, value) != NULL)
        snprintf (text, size, "%s", find_word (family, value));
      else
        snprintf (text, size, "%d", (int32_t) value);
      return;
    }

  for (size_t length = 0; value != 0; value &= value - 1, length = strlen (text))
    {
      const char *word = find_word (family, value & -value);

      if (word != NULL)
        snprintf (text + length, size - length, "%s%s", length > 0 ? "|" : "", word);
      else
        snprintf (text + length, size - length, "%s0x%x", length > 0 ? "|" : "", value & -value);
    }
}
