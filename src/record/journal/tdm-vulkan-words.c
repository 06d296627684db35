/* SPDX-License-Identifier: MIT */

#include "journal/tdm-vulkan-words.h"

#include <stdbool.h>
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

static void
spell_flags (TdmVulkanFamily family, uint32_t flags, char *text, size_t size)
{
  size_t length = 0;

  for (uint32_t flag = 1; flag != 0; flag <<= 1)
    {
      if (!(flags & flag))
        continue;

      const char *word = find_word (family, flag);
      const char *separator = length > 0 ? "|" : "";

      if (word != NULL)
        snprintf (text + length, size - length, "%s%s", separator, word);
      else
        snprintf (text + length, size - length, "%s0x%x", separator, flag);
      length = strlen (text);
    }
}

void
tdm_vulkan_spell (TdmVulkanFamily family, uint32_t value, char *text, size_t size)
{
  bool is_flags = family >= TDM_VK_BUFFER_CREATE;
  const char *word = is_flags ? NULL : find_word (family, value);

  if (is_flags && value != 0)
    spell_flags (family, value, text, size);
  else if (word != NULL)
    snprintf (text, size, "%s", word);
  else
    snprintf (text, size, "%d", (int32_t) value);
}
