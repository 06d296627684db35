/* SPDX-License-Identifier: MIT */

/* libadwaita 1.2 crashes when a toast is dismissed soon after it has taken another's place. So the overlay
 * only ever has one toast, whose words change, and the next waits until that one has faded. */

#include "shell/tdm-toaster.h"

#include "tdm-text.h"

#define FADE_MS 400

struct _TdmToaster
{
  AdwToastOverlay *overlay;
  GQueue messages; /* AdwToast; the first is the one to show */
  AdwToast *shown;
  guint fade_source;
};

static void show_first (TdmToaster *self);

static void
on_faded (void *data)
{
  TdmToaster *self = data;

  self->fade_source = 0;
  show_first (self);
}

static void
forget_shown (TdmToaster *self)
{
  if (self->shown != NULL)
    g_signal_handlers_disconnect_by_data (self->shown, self);
  g_clear_object (&self->shown);
}

static void
on_dismissed (TdmToaster *self)
{
  forget_shown (self);
  g_object_unref (g_queue_pop_head (&self->messages));
  self->fade_source = g_timeout_add_once (FADE_MS, on_faded, self);
}

static void
show_first (TdmToaster *self)
{
  AdwToast *message = g_queue_peek_head (&self->messages);

  if (message == NULL || self->fade_source != 0)
    return;
  if (self->shown == NULL)
    {
      self->shown = adw_toast_new ("");
      g_signal_connect_swapped (self->shown, "dismissed", G_CALLBACK (on_dismissed), self);
    }

  /* An action must never be seen with another's target. */
  adw_toast_set_action_name (self->shown, NULL);
  if (adw_toast_get_action_target_value (message) != NULL)
    adw_toast_set_action_target_value (self->shown, adw_toast_get_action_target_value (message));
  adw_toast_set_action_name (self->shown, adw_toast_get_action_name (message));
  adw_toast_set_button_label (self->shown, adw_toast_get_button_label (message));
  adw_toast_set_title (self->shown, adw_toast_get_title (message));
  adw_toast_set_timeout (self->shown, adw_toast_get_timeout (message));
  /* For a toast that shows already, this starts its time again. */
  adw_toast_overlay_add_toast (self->overlay, g_object_ref (self->shown));
}

void
tdm_toaster_show (TdmToaster *self, AdwToast *message)
{
  AdwToast *first = g_queue_peek_head (&self->messages);

  if (first != NULL && adw_toast_get_action_name (first) == NULL)
    g_object_unref (g_queue_pop_head (&self->messages));
  g_queue_push_head (&self->messages, g_object_ref (message));
  show_first (self);
}

bool
tdm_toaster_press_button (TdmToaster *self)
{
  if (self->shown == NULL || adw_toast_get_action_name (self->shown) == NULL)
    return false;

  g_autoptr (AdwToast) toast = g_object_ref (self->shown);

  gtk_widget_activate_action_variant (GTK_WIDGET (self->overlay), adw_toast_get_action_name (toast),
                                      adw_toast_get_action_target_value (toast));
  adw_toast_dismiss (toast);
  return true;
}

TdmToaster *
tdm_toaster_new (AdwToastOverlay *overlay)
{
  TdmToaster *self = g_new0 (TdmToaster, 1);

  self->overlay = overlay;
  return self;
}

void
tdm_toaster_free (TdmToaster *self)
{
  forget_shown (self);
  g_clear_handle_id (&self->fade_source, g_source_remove);
  g_queue_clear_full (&self->messages, g_object_unref);
  g_free (self);
}

AdwToast *
tdm_toast_new (const char *text)
{
  g_autofree char *printable = tdm_text_printable (text);
  g_autofree char *escaped = g_markup_escape_text (printable, -1);

  return adw_toast_new (escaped);
}
