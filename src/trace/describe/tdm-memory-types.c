/* SPDX-License-Identifier: MIT */

#include "describe/tdm-memory-types.h"

#include <glib/gi18n.h>

const TdmWord *
tdm_memory_types_get_heap_word (const TdmMemoryTypes *self, uint32_t index)
{
  return index < self->n_heaps ? &tdm_heap_words[self->heaps[index]] : NULL;
}

char *
tdm_memory_types_name_heap (const TdmMemoryTypes *self, uint32_t index)
{
  const TdmWord *word = tdm_memory_types_get_heap_word (self, index);

  if (word == NULL)
    return g_strdup_printf (_ ("Heap %u"), index);
  for (uint32_t other = 0; other < self->n_heaps; other++)
    if (other != index && self->heaps[other] == self->heaps[index])
      return g_strdup_printf ("%s %u", _ (word->title), index);
  return g_strdup (_ (word->title));
}
