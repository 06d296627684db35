/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-toast.h"

#include "tdm-text.h"

AdwToast *
tdm_toast_new (const char *text)
{
  g_autofree char *printable = tdm_text_printable (text);
  g_autofree char *escaped = g_markup_escape_text (printable, -1);
  AdwToast *toast = adw_toast_new (escaped);

  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  return toast;
}
