/* SPDX-License-Identifier: MIT */

#include "shell/tdm-sync.h"

#include "session/tdm-job.h"

#define POLL_MS 2
#define AWAITS_FRAME_KEY "tdm-awaits-frame"
/* A frame can start work, as a treemap's first does, and its result needs another. */
#define QUIET_FRAMES 2

typedef struct
{
  GtkApplication *application; /* borrowed */
  GSimpleAction *action;
  uint32_t number;
  unsigned n_quiet_frames;
} Wait;

static gboolean
on_tick (GtkWidget *window, GdkFrameClock *clock, void *data)
{
  g_object_set_data (G_OBJECT (window), AWAITS_FRAME_KEY, NULL);
  return G_SOURCE_REMOVE;
}

static bool
awaits_frame (const GList *windows)
{
  for (const GList *item = windows; item != NULL; item = item->next)
    if (gtk_widget_get_mapped (item->data) && g_object_get_data (item->data, AWAITS_FRAME_KEY) != NULL)
      return true;
  return false;
}

static void
request_frame (void *window, void *data)
{
  g_object_set_data (window, AWAITS_FRAME_KEY, window);
  gtk_widget_add_tick_callback (window, on_tick, NULL, NULL);
}

/* It has the lowest priority, so it runs only when no event, result or frame is due. */
static gboolean
poll_windows (void *data)
{
  Wait *wait = data;
  GList *windows = gtk_application_get_windows (wait->application);

  if (tdm_jobs_count_running () > 0)
    {
      wait->n_quiet_frames = 0;
      return G_SOURCE_CONTINUE;
    }
  if (awaits_frame (windows))
    return G_SOURCE_CONTINUE;
  if (wait->n_quiet_frames++ < QUIET_FRAMES)
    {
      g_list_foreach (windows, request_frame, NULL);
      return G_SOURCE_CONTINUE;
    }
  g_simple_action_set_state (wait->action, g_variant_new_uint32 (wait->number));
  return G_SOURCE_REMOVE;
}

static void
on_sync (GSimpleAction *action, GVariant *number, void *application)
{
  Wait wait = { .application = application, .action = action, .number = g_variant_get_uint32 (number) };

  /* After this round trip, all input that was sent before has arrived. */
  gdk_display_sync (gdk_display_get_default ());
  g_timeout_add_full (G_PRIORITY_LOW, POLL_MS, poll_windows, g_memdup2 (&wait, sizeof wait), g_free);
}

void
tdm_add_sync_action (GtkApplication *application)
{
  static const GActionEntry entry = {
    .name = "sync", .activate = on_sync, .parameter_type = "u", .state = "uint32 0"
  };

  g_action_map_add_action_entries (G_ACTION_MAP (application), &entry, 1, application);
}
