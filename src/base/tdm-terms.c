/* SPDX-License-Identifier: MIT */

#include "tdm-terms.h"

#include <glib/gi18n.h>

const char *
tdm_term (TdmDialect dialect, const char *title)
{
  return _ (title);
}
