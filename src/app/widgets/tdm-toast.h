/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

/* A toast that shows @text as it is, never as markup. */
AdwToast *tdm_toast_new (const char *text);
