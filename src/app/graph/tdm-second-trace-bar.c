/* SPDX-License-Identifier: MIT */

#include "graph/tdm-second-trace-bar.h"

#include "session/tdm-loader.h"
#include "tdm-open.h"
#include "widgets/tdm-chooser.h"
#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>

#define MAX_OFFERED_PAIRS 200

struct _TdmSecondTraceBar
{
  TdmPane parent_instance;

  GtkMenuButton *pairs_button;
  GtkWidget *open_button;
  GtkWidget *close_button;
  GtkWidget *loading_box;
  GtkProgressBar *progress;

  TdmLoader *loader;
};

G_DEFINE_FINAL_TYPE (TdmSecondTraceBar, tdm_second_trace_bar, TDM_TYPE_PANE)

/* Puts the session at its snapshot of that name. */
static void
select_by_name (TdmSession *session, const char *name)
{
  const GArray *snapshots = tdm_session_get_view_state (session)->snapshots;
  int found = tdm_snapshots_find_name (snapshots, name);

  if (found >= 0)
    tdm_session_select_moment (session, tdm_snapshots_get (snapshots, found)->ticks);
}

static void
use_pair (TdmSecondTraceBar *self, const char *name)
{
  select_by_name (tdm_pane_get_session (self), name);
  if (tdm_pane_get_view_state (self)->other != NULL)
    select_by_name (tdm_pane_get_view_state (self)->other, name);
}

static void
on_use_pair (GtkWidget *widget, const char *action, GVariant *name)
{
  use_pair (TDM_SECOND_TRACE_BAR (widget), g_variant_get_string (name, NULL));
}

static GPtrArray *
list_shared_names (const TdmViewState *view_state)
{
  if (view_state->other == NULL)
    return g_ptr_array_new ();
  return tdm_snapshots_list_shared_names (view_state->snapshots,
                                          tdm_session_get_view_state (view_state->other)->snapshots);
}

static void
offer_pairs (TdmSecondTraceBar *self, const TdmViewState *view_state)
{
  g_autoptr (GPtrArray) names = list_shared_names (view_state);
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < MIN (names->len, MAX_OFFERED_PAIRS); i++)
    {
      g_autoptr (GString) label = g_string_new (NULL);

      tdm_text_append_printable (label, names->pdata[i]);
      g_string_replace (label, "_", "__", 0);

      g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);

      g_menu_item_set_action_and_target (item, "compare.use-pair", "s", names->pdata[i]);
      g_menu_append_item (menu, item);
    }
  gtk_menu_button_set_menu_model (self->pairs_button, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->pairs_button), names->len > 0);
}

static void
show_buttons (TdmSecondTraceBar *self)
{
  bool has_other = tdm_pane_get_view_state (self)->other != NULL;

  gtk_widget_set_visible (self->close_button, has_other);
  gtk_widget_set_visible (self->open_button, !has_other && self->loader == NULL);
  gtk_widget_set_visible (self->loading_box, self->loader != NULL);
}

static void
tdm_second_trace_bar_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmSecondTraceBar *self = TDM_SECOND_TRACE_BAR (pane);

  if (changes & TDM_CHANGED_OTHER)
    show_buttons (self);
  if (changes & (TDM_CHANGED_OTHER | TDM_CHANGED_SNAPSHOTS))
    offer_pairs (self, view_state);
}

static void
stop_loading (TdmSecondTraceBar *self)
{
  g_clear_pointer (&self->loader, tdm_loader_free);
  show_buttons (self);
}

static void
on_loading (void *owner, double fraction, TdmTimeline *preview)
{
  gtk_progress_bar_set_fraction (TDM_SECOND_TRACE_BAR (owner)->progress, fraction);
  g_clear_pointer (&preview, tdm_timeline_free);
}

/* Starts from the last snapshot that both traces have, or else from both peaks. */
static void
on_loaded (void *owner, TdmSession *other, const GError *error)
{
  TdmSecondTraceBar *self = owner;
  TdmSession *session = tdm_pane_get_session (self);

  stop_loading (self);
  if (error != NULL)
    tdm_session_say (session, "%s", error->message);
  if (other == NULL)
    return;

  const TdmViewState *second = tdm_session_get_view_state (other);
  g_autofree char *damage = tdm_trace_describe_damage (second->trace, &second->units);

  if (damage != NULL)
    tdm_session_say (session, _ ("The second trace is damaged and was read in part. %s"), damage);
  tdm_session_set_other (session, other);
  tdm_session_select_moment (session, tdm_trace_get_main_peak (tdm_pane_get_view_state (self)->trace).ticks);
  tdm_session_select_moment (other, tdm_trace_get_main_peak (second->trace).ticks);

  g_autoptr (GPtrArray) names = list_shared_names (tdm_pane_get_view_state (self));

  if (names->len > 0)
    use_pair (self, names->pdata[names->len - 1]);
}

static void
on_file_chosen (GtkWidget *widget, GFile *file)
{
  TdmSecondTraceBar *self = TDM_SECOND_TRACE_BAR (widget);

  g_clear_pointer (&self->loader, tdm_loader_free);
  self->loader = tdm_loader_new (file, NULL, TDM_ANY_DEVICE, on_loading, on_loaded, self);
  show_buttons (self);
}

static void
on_open_clicked (TdmSecondTraceBar *self)
{
  tdm_choose_trace (GTK_WIDGET (self), _ ("Compare with Another Trace"), on_file_chosen);
}

static void
tdm_second_trace_bar_dispose (GObject *object)
{
  g_clear_pointer (&TDM_SECOND_TRACE_BAR (object)->loader, tdm_loader_free);
  G_OBJECT_CLASS (tdm_second_trace_bar_parent_class)->dispose (object);
}

static void
tdm_second_trace_bar_class_init (TdmSecondTraceBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_second_trace_bar_update;
  G_OBJECT_CLASS (klass)->dispose = tdm_second_trace_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("graph/tdm-second-trace-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmSecondTraceBar, pairs_button);
  gtk_widget_class_bind_template_child (widget_class, TdmSecondTraceBar, open_button);
  gtk_widget_class_bind_template_child (widget_class, TdmSecondTraceBar, loading_box);
  gtk_widget_class_bind_template_child (widget_class, TdmSecondTraceBar, progress);
  gtk_widget_class_bind_template_child (widget_class, TdmSecondTraceBar, close_button);
  gtk_widget_class_bind_template_callback (widget_class, on_open_clicked);
  gtk_widget_class_bind_template_callback (widget_class, stop_loading);
  gtk_widget_class_install_action (widget_class, "compare.use-pair", "s", on_use_pair);
}

static void
tdm_second_trace_bar_init (TdmSecondTraceBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
