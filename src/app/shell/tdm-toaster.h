/* SPDX-License-Identifier: MIT */

#pragma once

/* Shows a window's toasts. The newest comes first: it replaces a plain remark, while one with a button
 * comes back afterwards. */

#include <adwaita.h>
#include <stdbool.h>

typedef struct _TdmToaster TdmToaster;

/* @overlay must outlive it. */
TdmToaster *tdm_toaster_new (AdwToastOverlay *overlay);
void tdm_toaster_free (TdmToaster *self);

/* Shows the title, button and timeout of @message, which it refs. */
void tdm_toaster_show (TdmToaster *self, AdwToast *message);

/* Of the toast that shows. Returns false if there is none with a button. */
bool tdm_toaster_press_button (TdmToaster *self);

/* A toast that shows @text as it is, never as markup. */
AdwToast *tdm_toast_new (const char *text);
