/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

/* Adds the action "sync", by which a script waits for the windows. It takes a number, and that becomes its
 * state once all earlier input has been handled, no work is running, and every window has drawn the result.
 */
void tdm_add_sync_action (GtkApplication *application);
