/* SPDX-License-Identifier: MIT */

#include "build/tdm-load.h"

#include <glib/gi18n.h>

#include "tdm-error.h"
#include "tdm-limits.h"

bool
tdm_load_check_device (const TdmLoad *self, uint64_t devices)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (uint32_t device = 0; device < TDM_MAX_DEVICES; device++)
    if (devices >> device & 1)
      {
        if (self->device == TDM_ANY_DEVICE || self->device == device + 1)
          return true;
        g_string_append_printf (list, "%s%u", list->len > 0 ? ", " : "", device);
      }
  return tdm_fail (self->error, TDM_ERROR_INVALID, _ ("It has no device %u, only %s"), self->device - 1,
                   list->str);
}
