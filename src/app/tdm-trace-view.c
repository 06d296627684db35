/* SPDX-License-Identifier: MIT */

#include "tdm-trace-view.h"
#include "tdm-open.h"

#include "tdm-exports.h"
#include "tdm-notice-table.h"
#include "tdm-output.h"
#include "tdm-page.h"
#include "tdm-perfetto.h"
#include "timeline/tdm-timeline-page.h"
#include "widgets/tdm-chooser.h"

struct _TdmTraceView
{
  TdmPane parent_instance;

  GtkInfoBar *damage_bar;
  GtkLabel *damage_label;
  GtkInfoBar *stale_bar;
  GtkInfoBar *live_bar;
  GtkInfoBar *crash_bar;
  GtkLabel *crash_label;
  GtkInfoBar *experiments_bar;
  GtkLabel *experiments_label;
  AdwViewStack *pages;
  TdmTimelinePage *timeline_page;

  GtkWidget *page_widgets[TDM_N_PAGES];

  GtkWidget *old_focus; /* weak: what had the focus before the place changed */
  guint focus_source;
};

G_DEFINE_FINAL_TYPE (TdmTraceView, tdm_trace_view, TDM_TYPE_PANE)

static void
show_banners (TdmTraceView *self, const TdmViewState *view_state, bool first)
{
  g_autofree char *damage = tdm_trace_describe_damage (view_state->trace, &view_state->units);
  guint n_experiments = view_state->trace->system.experiments->len;

  gtk_widget_set_visible (GTK_WIDGET (self->stale_bar), view_state->file_is_stale);
  gtk_widget_set_visible (GTK_WIDGET (self->live_bar), view_state->is_live);
  /* A recording can be cut short while it is watched. */
  if (damage != NULL && *gtk_label_get_text (self->damage_label) == '\0')
    gtk_widget_set_visible (GTK_WIDGET (self->damage_bar), TRUE);
  if (damage != NULL)
    tdm_label_printf (self->damage_label, _ ("This trace is damaged and was read in part. %s"), damage);
  if (!first)
    return;

  gtk_widget_set_visible (GTK_WIDGET (self->experiments_bar),
                          n_experiments > 0 && view_state->trace->system.crash == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->crash_bar), view_state->trace->system.crash != NULL);
  tdm_label_printf (
      self->experiments_label,
      ngettext ("%u driver experiment was on during this capture, and may have changed its memory use.",
                "%u driver experiments were on during this capture, and may have changed its memory use.",
                n_experiments),
      n_experiments);
}

/* GTK leaves the focus wherever it falls when its widget is hidden. */
static gboolean
restore_focus (void *data)
{
  TdmTraceView *self = data;
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));
  bool was_hidden = self->old_focus == NULL || !gtk_widget_get_mapped (self->old_focus)
                    || tdm_page_has_stale_focus (self->old_focus);

  self->focus_source = 0;
  if (was_hidden && !(focus != NULL && gtk_widget_get_mapped (focus) && GTK_IS_EDITABLE (focus)))
    gtk_widget_grab_focus (adw_view_stack_get_visible_child (self->pages));
  return G_SOURCE_REMOVE;
}

static void
tdm_trace_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmTraceView *self = TDM_TRACE_VIEW (pane);

  if (changes & (TDM_CHANGED_FILE | TDM_CHANGED_STYLE))
    show_banners (self, view_state, (changes & TDM_CHANGED_SESSION) != 0);

  if ((changes & TDM_CHANGED_FINDINGS) && view_state->findings != NULL
      && view_state->trace->system.crash != NULL)
    {
      g_autofree char *cause = tdm_text_printable (tdm_findings_get (view_state->findings, 0)->title);

      tdm_label_printf (self->crash_label, "%s", cause);
    }
  if ((changes & TDM_CHANGED_PLACE) && !(changes & TDM_CHANGED_SESSION) && self->focus_source == 0)
    {
      g_set_weak_pointer (&self->old_focus, gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self))));
      self->focus_source = g_idle_add_full (G_PRIORITY_HIGH, restore_focus, self, NULL);
    }
  if (changes & TDM_CHANGED_PLACE)
    adw_view_stack_set_visible_child (self->pages,
                                      self->page_widgets[tdm_place_get_page (view_state->place)]);
}

static void
on_page_switched (TdmTraceView *self)
{
  for (TdmPageId page = 0; page < TDM_N_PAGES && gtk_widget_get_mapped (GTK_WIDGET (self)); page++)
    if (self->page_widgets[page] == adw_view_stack_get_visible_child (self->pages)
        && page != tdm_place_get_page (tdm_pane_get_view_state (self)->place))
      tdm_session_go_to_page (tdm_pane_get_session (self), page);
}

static void
on_banner_response (TdmTraceView *self, int response, GtkInfoBar *bar)
{
  gtk_widget_set_visible (GTK_WIDGET (bar), FALSE);
}

static GtkWidget *
find_search_entry (GtkWidget *widget)
{
  GtkWidget *found = GTK_IS_SEARCH_ENTRY (widget) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_mapped (child) && !GTK_IS_COLUMN_VIEW (child))
      found = find_search_entry (child);
  return found;
}

static void
focus_search (TdmTraceView *self)
{
  GtkWidget *entry = find_search_entry (GTK_WIDGET (self));

  if (entry != NULL && gtk_widget_grab_focus (entry))
    gtk_editable_select_region (GTK_EDITABLE (entry), 0, -1);
}

static void
find_address (TdmTraceView *self)
{
  tdm_session_go (tdm_pane_get_session (self), TDM_PLACE_ADDRESS);
  focus_search (self);
}

static void
tdm_trace_view_dispose (GObject *object)
{

  g_clear_handle_id (&TDM_TRACE_VIEW (object)->focus_source, g_source_remove);
  g_clear_weak_pointer (&TDM_TRACE_VIEW (object)->old_focus);
  G_OBJECT_CLASS (tdm_trace_view_parent_class)->dispose (object);
}

static gboolean
tdm_trace_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (adw_view_stack_get_visible_child (TDM_TRACE_VIEW (widget)->pages));
}

static void
tdm_trace_view_class_init (TdmTraceViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_trace_view_dispose;
  TDM_PANE_CLASS (klass)->update = tdm_trace_view_update;
  widget_class->grab_focus = tdm_trace_view_grab_focus;
  g_type_ensure (TDM_TYPE_TIMELINE_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("tdm-trace-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, damage_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, damage_label);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, stale_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, live_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, experiments_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, experiments_label);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, pages);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, timeline_page);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, crash_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, crash_label);
  gtk_widget_class_bind_template_callback (widget_class, on_banner_response);
}

static void
tdm_trace_view_init (TdmTraceView *self)
{
  static const char *const icons[TDM_N_PAGES] = { NULL, "camera-photo-symbolic", "tdm-compare-symbolic",
                                                  "view-list-symbolic" };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->page_widgets[TDM_PAGE_TIMELINE] = GTK_WIDGET (self->timeline_page);
  for (TdmPageId page = TDM_PAGE_SNAPSHOT; page < TDM_N_PAGES; page++)
    {
      self->page_widgets[page] = tdm_page_new (page);
      adw_view_stack_add_titled_with_icon (self->pages, self->page_widgets[page], tdm_page_words[page].key,
                                           _ (tdm_page_words[page].title), icons[page]);
    }
  g_signal_connect_object (self->pages, "notify::visible-child", G_CALLBACK (on_page_switched), self,
                           G_CONNECT_SWAPPED);
}

/* Of one moment there is no timeline, and nothing happened. */
static void
show_one_moment (TdmTraceView *self, const TdmTrace *trace)
{
  g_object_set (adw_view_stack_get_page (self->pages, self->page_widgets[TDM_PAGE_TIMELINE]), "title",
                _ ("Findings"), "icon-name", "dialog-information-symbolic", NULL);
  g_object_set (adw_view_stack_get_page (self->pages, self->page_widgets[TDM_PAGE_SNAPSHOT]), "title",
                _ ("Memory"), NULL);
  g_object_set (adw_view_stack_get_page (self->pages, self->page_widgets[TDM_PAGE_EVENTS]), "title",
                _ ("Notices"), "visible", tdm_trace_count_warnings (trace) > 0, NULL);
}

TdmTraceView *
tdm_trace_view_new (TdmSession *session, GActionMap *actions)
{
  TdmTraceView *self = g_object_new (TDM_TYPE_TRACE_VIEW, NULL);

  tdm_pane_set_session (TDM_PANE (self), session);
  if (!tdm_trace_has (tdm_session_get_view_state (session)->trace, TDM_HAS_TIME))
    show_one_moment (self, tdm_session_get_view_state (session)->trace);
  tdm_timeline_page_add_actions (self->timeline_page, actions);
  tdm_add_export_actions (TDM_PANE (self), actions);
  tdm_action_map_add (actions, "search", G_CALLBACK (focus_search), self);
  tdm_action_map_add (actions, "find-address", G_CALLBACK (find_address), self);
  return self;
}

AdwViewStack *
tdm_trace_view_get_pages (TdmTraceView *self)
{
  return self->pages;
}
