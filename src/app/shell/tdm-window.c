/* SPDX-License-Identifier: MIT */

#include "shell/tdm-window.h"

#include "help/tdm-help-window.h"
#include "session/tdm-loader.h"
#include "settings/tdm-settings.h"
#include "shell/tdm-application.h"
#include "shell/tdm-preview.h"
#include "shell/tdm-recent-list.h"
#include "shell/tdm-toaster.h"
#include "shell/tdm-trace-view.h"
#include "tdm-notice-table.h"
#include "tdm-open.h"
#include "widgets/tdm-chooser.h"
#include "widgets/tdm-wrap-box.h"

#define BUTTON_BACK 8
#define BUTTON_FORWARD 9

struct _TdmWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  GtkStack *stack;
  AdwBin *trace_bin;
  AdwViewSwitcherTitle *switcher;
  GtkWidget *switcher_bar;
  GtkWidget *trace_buttons;
  GtkToggleButton *search_button;
  AdwStatusPage *welcome_page;

  GtkWidget *history_buttons;
  GtkButton *notices_button;
  GtkMenuButton *device_button;
  GtkMenuButton *menu_button;
  GMenuModel *trace_menu;
  GtkBox *ways_in;
  AdwStatusPage *loading_page;
  AdwStatusPage *error_page;
  GtkProgressBar *progress;
  TdmPreview *preview;

  GFile *file;
  GStrv other_ranks; /* the paths that open with it, or NULL */
  uint32_t device;   /* as in TdmLoad */
  TdmLoader *loader;
  TdmSession *session;
  TdmToaster *toaster;
};

G_DEFINE_FINAL_TYPE (TdmWindow, tdm_window, ADW_TYPE_APPLICATION_WINDOW)

static guint opened_signal;

/* On the window rather than as accelerators, which would take letters from text fields. */
static const TdmKey keys[] = {
  { .trigger = "a", .action = "win.zoom-in" },
  { .trigger = "s", .action = "win.zoom-in-fast" },
  { .trigger = "z", .action = "win.zoom-out" },
  { .trigger = "x", .action = "win.zoom-out-fast" },
  { .trigger = "h", .action = "win.zoom-reset" },
  { .trigger = "p", .action = "win.go-to-peak" },
  { .trigger = "<Control>z", .action = "win.undo-or-zoom" },
  { .trigger = "F1", .action = "win.help" },
  { .trigger = "F9", .action = "win.inspector" },
  { .trigger = "<Control>t", .action = "win.cycle-time-unit" },
  { .trigger = "<Control>d", .action = "win.add-snapshot" },
  { .trigger = "<Control>l", .action = "win.find-address" },
  { .trigger = "<Control>f", .action = "win.search" },
  { .trigger = "<Control>i", .action = "win.system-info" },
  { .trigger = "<Control>e", .action = "win.export-graph" },
  { .trigger = "<Control>r", .action = "win.reload" },
  { .trigger = "F2", .action = "win.rename-snapshot" },
  { .trigger = "Delete", .action = "win.delete-snapshots" },
  { .trigger = "<Alt>Left|Back", .action = "win.back" },
  { .trigger = "<Alt>Right|Forward", .action = "win.forward" },
  { .trigger = "<Alt>1", .action = "win.page::timeline" },
  { .trigger = "<Alt>2", .action = "win.page::snapshot" },
  { .trigger = "<Alt>3", .action = "win.page::compare" },
  { .trigger = "<Alt>4", .action = "win.page::events" },
};

static void
enable (TdmWindow *self, const char *name, bool enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)),
                               enabled);
}

static gboolean
place_switcher (GtkWidget *widget, GdkFrameClock *clock, void *data)
{
  TdmWindow *self = TDM_WINDOW (widget);

  gtk_widget_set_visible (self->switcher_bar,
                          gtk_widget_get_visible (self->trace_buttons)
                              && adw_view_switcher_title_get_title_visible (self->switcher));
  return G_SOURCE_REMOVE;
}

/* Where the header bar has no room for the switcher, it moves to the bottom. That is decided while the window
 * is being laid out, when no widget may change. */
static void
on_switcher_squeezed (GtkWidget *window)
{
  gtk_widget_add_tick_callback (window, place_switcher, NULL, NULL);
}

static void
show_stack_page (TdmWindow *self, const char *name)
{
  g_autofree char *title = self->file != NULL ? tdm_file_get_title (self->file) : g_strdup (_ ("Tidemark"));
  bool has_trace = g_str_equal (name, "trace");

  gtk_window_set_title (GTK_WINDOW (self), title);

  adw_view_switcher_title_set_view_switcher_enabled (self->switcher, has_trace);
  adw_view_switcher_title_set_title (self->switcher, has_trace ? "" : title);
  gtk_widget_set_visible (self->history_buttons, has_trace);
  gtk_widget_set_visible (self->trace_buttons, has_trace);
  gtk_stack_set_visible_child_name (self->stack, name);
  on_switcher_squeezed (GTK_WIDGET (self));
  enable (self, "cancel", self->loader != NULL);
  enable (self, "reload", has_trace);
}

static void
on_message (TdmWindow *self, AdwToast *toast)
{
  if (self->toaster != NULL)
    tdm_toaster_show (self->toaster, toast);
}

void
tdm_window_say (TdmWindow *self, const char *text)
{
  g_autoptr (AdwToast) toast = tdm_toast_new (text);

  on_message (self, toast);
}

static void
count_warnings (TdmWindow *self, TdmChanges changes)
{
  if (self->session == NULL || !(changes & TDM_CHANGED_TRACE))
    return;

  size_t warnings = tdm_trace_count_warnings (tdm_session_get_view_state (self->session)->trace);
  g_autofree char *notices =
      g_strdup_printf (ngettext ("%s Warning", "%s Warnings", warnings), tdm_format_count (warnings).text);

  adw_button_content_set_label (ADW_BUTTON_CONTENT (gtk_button_get_child (self->notices_button)),
                                tdm_format_count (warnings).text);
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (self->notices_button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  tdm_widget_describe (GTK_WIDGET (self->notices_button), notices, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->notices_button), warnings > 0);
}

static void
offer_devices (TdmWindow *self, const TdmFileFacts *origin)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  for (uint32_t device = 0; device < TDM_MAX_DEVICES; device++)
    if (origin->devices >> device & 1)
      {
        g_autofree char *label = g_strdup_printf (_ ("Device %u"), device);
        g_autofree char *action = g_strdup_printf ("win.device(%u)", device);

        g_menu_append (menu, label, action);
        if (device == origin->device)
          gtk_menu_button_set_label (self->device_button, label);
      }
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "device")),
                             g_variant_new_int32 ((int32_t) origin->device));
  gtk_menu_button_set_menu_model (self->device_button, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->device_button),
                          g_menu_model_get_n_items (G_MENU_MODEL (menu)) > 1);
}

/* The file was read again, perhaps for another device. */
static void
return_to_view (TdmSession *session, const TdmViewState *former)
{
  if (tdm_place_suits (former->place, tdm_session_get_view_state (session)))
    tdm_session_go (session, former->place);
  tdm_session_set_search (session, former->search);
}

static void
show_session (TdmWindow *self, TdmSession *session)
{
  g_autoptr (TdmSession) former = g_steal_pointer (&self->session);

  g_set_object (&self->session, session);
  g_signal_connect_object (session, "message", G_CALLBACK (on_message), self, G_CONNECT_SWAPPED);
  tdm_session_add_actions (session, G_ACTION_MAP (self));

  TdmTraceView *view = tdm_trace_view_new (session, G_ACTION_MAP (self));
  adw_view_switcher_title_set_stack (self->switcher, tdm_trace_view_get_pages (view));
  adw_bin_set_child (self->trace_bin, GTK_WIDGET (view));
  g_object_bind_property (tdm_trace_view_get_search_bar (view), "search-mode-enabled", self->search_button,
                          "active", G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  gtk_menu_button_set_menu_model (self->menu_button, self->trace_menu);
  g_signal_connect_object (session, "changed", G_CALLBACK (count_warnings), self, G_CONNECT_SWAPPED);
  count_warnings (self, TDM_CHANGED_TRACE);
  offer_devices (self, &tdm_session_get_view_state (session)->trace->origin);
  show_stack_page (self, "trace");
  gtk_widget_grab_focus (GTK_WIDGET (view));
  if (former != NULL)
    return_to_view (session, tdm_session_get_view_state (former));

  g_signal_emit (self, opened_signal, 0);
}

/* Goes back to the trace that was being reloaded, if there is one. */
static void
give_up (TdmWindow *self, const char *page)
{
  g_clear_pointer (&self->loader, tdm_loader_free);
  if (self->session == NULL)
    {
      g_clear_object (&self->file);
      g_clear_pointer (&self->other_ranks, g_strfreev);
    }
  show_stack_page (self, self->session != NULL ? "trace" : page);
}

static void
on_loaded (void *owner, TdmSession *session, const GError *error)
{
  TdmWindow *self = owner;

  g_clear_pointer (&self->loader, tdm_loader_free);
  if (session != NULL)
    show_session (self, session);
  else
    {
      g_autofree char *escaped = g_markup_escape_text (error->message, -1);

      adw_status_page_set_description (self->error_page, escaped);
      give_up (self, "error");
    }
  if (error != NULL && self->session != NULL)
    tdm_window_say (self, error->message);
}

static void
on_loading (void *owner, double fraction, TdmTimeline *preview)
{
  TdmWindow *self = owner;

  gtk_progress_bar_set_fraction (self->progress, fraction);
  if (preview != NULL)
    tdm_preview_set_timeline (self->preview, preview);
}

void
tdm_window_open (TdmWindow *self, GFile *file)
{
  g_autofree char *name = tdm_file_get_title (file);
  g_autofree char *title = g_strdup_printf (_ ("Opening “%s”"), name);

  g_set_object (&self->file, file);
  g_clear_pointer (&self->loader, tdm_loader_free);
  tdm_preview_set_timeline (self->preview, NULL);
  self->loader = tdm_loader_new (file, self->other_ranks, self->device, on_loading, on_loaded, self);
  adw_status_page_set_title (self->loading_page, title);
  show_stack_page (self, "loading");
}

void
tdm_window_open_ranks (TdmWindow *self, char *const *paths)
{
  g_autoptr (GFile) first = g_file_new_for_path (paths[0]);

  g_strfreev (self->other_ranks);
  self->other_ranks = g_strdupv ((char **) paths + 1);
  tdm_window_open (self, first);
}

GFile *
tdm_window_get_file (TdmWindow *self)
{
  return self->file;
}

bool
tdm_window_is_stale (TdmWindow *self)
{
  return self->session != NULL && tdm_session_get_view_state (self->session)->file_is_stale;
}

static TdmApplication *
application_of (void *window)
{
  return TDM_APPLICATION (gtk_window_get_application (window));
}

static void
on_file_chosen (GtkWidget *window, GFile *file)
{
  tdm_application_open (application_of (window), file);
}

static void
on_open (GSimpleAction *action, GVariant *parameter, void *self)
{
  tdm_choose_trace (self, _ ("Open Trace"), on_file_chosen);
}

static void
on_open_sample (GSimpleAction *action, GVariant *parameter, void *self)
{
  g_autoptr (GError) error = NULL;

  if (!tdm_application_open_sample (application_of (self), &error))
    tdm_window_say (self, error->message);
}

static void
on_cancel (GSimpleAction *action, GVariant *parameter, void *self)
{
  give_up (self, "welcome");
}

static void
on_reload (GSimpleAction *action, GVariant *parameter, void *self)
{
  tdm_window_open (self, TDM_WINDOW (self)->file);
}

static const char *
choose_help_page (const TdmViewState *view_state)
{
  const TdmFinding *finding = tdm_view_state_get_finding (view_state);

  if (finding != NULL && view_state->shows_inspector && view_state->target.inspect == tdm_inspect_finding)
    return finding->kind->help_page != NULL ? finding->kind->help_page : "findings#findings";
  if (view_state->place.view->page == TDM_PAGE_TIMELINE && tdm_trace_has (view_state->trace, TDM_HAS_ROLES))
    return "pytorch#see-what-fills-the-gpu";
  return tdm_place_get_help_page (view_state->place);
}

static void
on_help (GSimpleAction *action, GVariant *parameter, void *data)
{
  TdmWindow *self = data;
  const TdmViewState *view_state = self->session != NULL ? tdm_session_get_view_state (self->session) : NULL;

  tdm_help_show (GTK_APPLICATION (application_of (self)),
                 view_state != NULL ? choose_help_page (view_state) : NULL);
}

/* Ctrl+Z is RMV's key to zoom to the selection, and everybody's to undo. */
static void
on_undo_or_zoom (GSimpleAction *action, GVariant *parameter, void *data)
{
  TdmWindow *self = data;

  if (!tdm_toaster_press_button (self->toaster))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.zoom-to-selection", NULL);
}

static void
on_device (GSimpleAction *action, GVariant *parameter, void *data)
{
  TdmWindow *self = data;
  uint32_t device = (uint32_t) g_variant_get_int32 (parameter);

  if (self->session == NULL || device >= TDM_MAX_DEVICES
      || !(tdm_session_get_view_state (self->session)->trace->origin.devices >> device & 1))
    return;
  self->device = device + 1;
  tdm_window_open (self, self->file);
}

static gboolean
on_drop (TdmWindow *self, const GValue *value)
{
  g_autoptr (GSList) files = gdk_file_list_get_files (g_value_get_boxed (value));
  g_autoptr (GPtrArray) dropped = g_ptr_array_new ();

  for (const GSList *item = files; item != NULL; item = item->next)
    g_ptr_array_add (dropped, item->data);
  tdm_application_open_all (application_of (self), (GFile **) dropped->pdata, dropped->len);
  return files != NULL;
}

static void
on_button_pressed (TdmWindow *self, int n_presses, double x, double y, GtkGesture *click)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (click));
  bool retraces = self->session != NULL && (button == BUTTON_BACK || button == BUTTON_FORWARD);

  gtk_gesture_set_state (click, retraces ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  if (retraces)
    tdm_session_retrace (self->session, button == BUTTON_BACK ? -1 : +1);
}

static gboolean
leave_closed_menu (GtkWidget *window, GdkFrameClock *clock, void *data)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (window));
  GtkWidget *menu = focus != NULL ? gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) : NULL;

  if (menu == NULL || gtk_widget_get_visible (menu))
    return G_SOURCE_REMOVE;

  /* Its owner may have gone meanwhile. */
  GtkWidget *owner = gtk_widget_get_parent (menu);

  if (owner == NULL || !gtk_widget_grab_focus (owner))
    gtk_window_set_focus (GTK_WINDOW (window), NULL);
  return G_SOURCE_REMOVE;
}

/* When a menu closes from a submenu, GTK 4.8 gives the focus to an item of its first page, where all keys are
 * lost. */
static void
on_focus_moved (GtkWidget *window)
{
  gtk_widget_add_tick_callback (window, leave_closed_menu, NULL, NULL);
}

static void
tdm_window_dispose (GObject *object)
{
  TdmWindow *self = TDM_WINDOW (object);

  g_clear_pointer (&self->toaster, tdm_toaster_free);
  g_clear_pointer (&self->loader, tdm_loader_free);
  if (self->session != NULL)
    adw_view_switcher_title_set_stack (self->switcher, NULL);
  g_clear_object (&self->session);
  g_clear_object (&self->file);
  g_clear_pointer (&self->other_ranks, g_strfreev);
  G_OBJECT_CLASS (tdm_window_parent_class)->dispose (object);
}

static void
tdm_window_class_init (TdmWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_window_dispose;
  opened_signal =
      g_signal_new ("opened", TDM_TYPE_WINDOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_type_ensure (TDM_TYPE_RECENT_LIST);
  g_type_ensure (TDM_TYPE_PREVIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("shell/tdm-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, trace_bin);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, trace_buttons);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, welcome_page);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, switcher);

  gtk_widget_class_bind_template_child (widget_class, TdmWindow, history_buttons);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, notices_button);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, device_button);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, trace_menu);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, ways_in);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, loading_page);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, error_page);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, TdmWindow, preview);
  gtk_widget_class_bind_template_callback (widget_class, on_file_chosen);
}

static void
name_formats (TdmWindow *self)
{
  g_autofree char *formats = tdm_list_formats ("");
  /* Translators: %s is a line for each kind of file */
  g_autofree char *text = g_markup_printf_escaped (_ ("Open or drop one of these files:\n%s"), formats);

  adw_status_page_set_description (self->welcome_page, text);
}

static void
tdm_window_init (TdmWindow *self)
{
  static const GActionEntry actions[] = {
    { .name = "open", .activate = on_open },
    { .name = "open-sample", .activate = on_open_sample },
    { .name = "cancel", .activate = on_cancel },
    { .name = "reload", .activate = on_reload },
    { .name = "help", .activate = on_help },
    { .name = "undo-or-zoom", .activate = on_undo_or_zoom },
    { .name = "device", .activate = on_device, .parameter_type = "i", .state = "0" },
  };
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  GtkEventController *click =
      g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->toaster = tdm_toaster_new (self->toasts);

  tdm_box_wrap_children (self->ways_in);
  name_formats (self);
  g_signal_connect (self, "notify::focus-widget", G_CALLBACK (on_focus_moved), NULL);
  g_signal_connect_object (self->switcher, "notify::title-visible", G_CALLBACK (on_switcher_squeezed), self,
                           G_CONNECT_SWAPPED);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  tdm_widget_add_keys (GTK_WIDGET (self), keys, G_N_ELEMENTS (keys));
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_button_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
  tdm_settings_keep_size (tdm_settings_get_default (), GTK_WINDOW (self));
  show_stack_page (self, "welcome");
}

TdmWindow *
tdm_window_new (GtkApplication *application)
{
  return g_object_new (TDM_TYPE_WINDOW, "application", application, NULL);
}
