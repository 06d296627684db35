/* SPDX-License-Identifier: MIT */

#pragma once

/* Runs a window's main loop by hand, and times it. All times are in milliseconds. */

#include <gtk/gtk.h>

/* What has passed since tdm_probe_start(). */
typedef struct
{
  double wall;
  double cpu;   /* of the main thread */
  double stall; /* the most of that in one turn of the main loop */
} TdmProbeTimes;

/* What the caller does between this and the next wait counts as one turn. */
void tdm_probe_start (void);
TdmProbeTimes tdm_probe_read (void);

void tdm_probe_turn (void);
/* Waits for the end of the next frame. */
void tdm_probe_wait_for_frame (GtkWidget *window);
/* Waits for the first frame that ends with no job running. */
void tdm_probe_wait_for_data (GtkWidget *window);
/* Waits until the main thread has had next to nothing to do for a while. */
void tdm_probe_wait_for_rest (GtkWidget *window);
