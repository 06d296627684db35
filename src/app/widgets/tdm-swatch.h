/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

#include "tdm-palette.h"

/* A square of @color beside a plain @label. */
GtkWidget *tdm_swatch_new (TdmColor color, const char *label);
