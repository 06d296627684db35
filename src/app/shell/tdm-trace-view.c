/* SPDX-License-Identifier: MIT */

#include "shell/tdm-trace-view.h"

#include "graph/tdm-graph-area.h"
#include "inspector/tdm-inspector.h"
#include "shell/tdm-exports.h"
#include "table/tdm-table-view.h"
#include "views/tdm-view-switcher.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-width-bin.h"

#include <glib/gi18n.h>

/* Of the window's height, on the Timeline page. */
#define GRAPH_SHARE 0.5

struct _TdmTraceView
{
  TdmPane parent_instance;

  GtkInfoBar *damage_bar;
  GtkLabel *live_label;
  GtkLabel *damage_label;
  GtkInfoBar *stale_bar;
  GtkInfoBar *live_bar;
  GtkInfoBar *crash_bar;
  GtkLabel *crash_label;
  GtkInfoBar *experiments_bar;
  GtkLabel *experiments_label;
  GtkSearchBar *search_bar;
  GtkEditable *search_entry;
  AdwFlap *flap;
  GtkPaned *paned;
  TdmGraphArea *graph_area;
  AdwViewStack *pages;
  TdmInspector *inspector;

  GtkStack *view_stacks[TDM_N_PAGES]; /* each view is made when it is first shown */
  int graph_height;                   /* on the Timeline page */
  bool shows_full_graph;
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
  /* Translators: %s is a time in the trace */
  tdm_label_printf (self->live_label,
                    _ ("Recording. The trace grows while the program runs. Lists and findings reach to %s."),
                    tdm_format_time (&view_state->units, view_state->trace->duration).text);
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

static GtkWidget *
get_view (TdmTraceView *self)
{
  return gtk_stack_get_visible_child (GTK_STACK (adw_view_stack_get_visible_child (self->pages)));
}

/* The first widget of that @type that takes it. A TdmTableView does only if it has a selected row. */
static bool
focus_inside (GtkWidget *widget, GType type)
{
  if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type))
    {
      if (TDM_IS_TABLE_VIEW (widget))
        return tdm_table_view_focus_selected (TDM_TABLE_VIEW (widget));
      return GTK_IS_COLUMN_VIEW (widget) ? gtk_widget_child_focus (widget, GTK_DIR_TAB_FORWARD)
                                         : gtk_widget_grab_focus (widget);
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_mapped (child) && focus_inside (child, type))
      return true;
  return false;
}

static gboolean
tdm_trace_view_grab_focus (GtkWidget *widget)
{
  TdmTraceView *self = TDM_TRACE_VIEW (widget);
  GtkWidget *view = get_view (self);
  /* Its budget field would swallow the letter keys. */
  bool is_summary = tdm_pane_get_view_state (self)->place.view->page == TDM_PAGE_TIMELINE;

  if (view != NULL && !self->shows_full_graph
      && (focus_inside (view, TDM_TYPE_TABLE_VIEW) || focus_inside (view, TDM_TYPE_VIEW_SWITCHER)))
    return TRUE;
  return gtk_widget_grab_focus (GTK_WIDGET (self->graph_area))
         || (view != NULL && !is_summary && gtk_widget_child_focus (view, GTK_DIR_TAB_FORWARD));
}

/* GTK leaves the focus wherever it falls when its widget is hidden. */
static gboolean
restore_focus (void *data)
{
  TdmTraceView *self = data;

  self->focus_source = 0;
  if (self->old_focus == NULL || !gtk_widget_get_mapped (self->old_focus))
    gtk_widget_grab_focus (GTK_WIDGET (self));
  return G_SOURCE_REMOVE;
}

static void
keep_focus (TdmTraceView *self, bool changes_place)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  if (self->focus_source != 0)
    return;
  /* The inspector stays, but the user has turned to the new view. */
  if (changes_place && focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->inspector)))
    focus = NULL;
  g_set_weak_pointer (&self->old_focus, focus);
  self->focus_source = g_idle_add_full (G_PRIORITY_HIGH, restore_focus, self, NULL);
}

/* The slim graph takes only the height that it needs. */
static void
size_graph (TdmTraceView *self, bool is_full)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
  int default_width;
  int default_height;

  if (is_full == self->shows_full_graph)
    return;
  gtk_window_get_default_size (window, &default_width, &default_height);
  if (self->shows_full_graph)
    self->graph_height = gtk_paned_get_position (self->paned);
  if (self->graph_height == 0)
    self->graph_height =
        (int) (GRAPH_SHARE * MAX (gtk_widget_get_height (GTK_WIDGET (window)), default_height));
  self->shows_full_graph = is_full;
  gtk_paned_set_resize_start_child (self->paned, is_full);
  gtk_paned_set_position (self->paned, is_full ? self->graph_height : -1);
}

static void
show_place (TdmTraceView *self, const TdmViewState *view_state)
{
  const TdmView *view = view_state->place.view;
  GtkStack *stack = self->view_stacks[view->page];
  const char *name = view->modes[0].word.key;

  size_graph (self, view->page == TDM_PAGE_TIMELINE && tdm_trace_has (view_state->trace, TDM_HAS_TIME));
  if (gtk_stack_get_child_by_name (stack, name) == NULL)
    gtk_stack_add_named (stack, g_object_new (view->get_type (), NULL), name);
  gtk_stack_set_visible_child_name (stack, name);
  adw_view_stack_set_visible_child (self->pages, GTK_WIDGET (stack));
}

static void
offer_pages (TdmTraceView *self, const TdmViewState *view_state)
{
  for (TdmPageId page = 0; page < TDM_N_PAGES; page++)
    adw_view_stack_page_set_visible (
        adw_view_stack_get_page (self->pages, GTK_WIDGET (self->view_stacks[page])),
        tdm_page_find_place (page, view_state).view != NULL);
  /* Of one moment there is no timeline. */
  if (!tdm_trace_has (view_state->trace, TDM_HAS_TIME))
    g_object_set (adw_view_stack_get_page (self->pages, GTK_WIDGET (self->view_stacks[TDM_PAGE_TIMELINE])),
                  "title", _ ("Summary"), "icon-name", "dialog-information-symbolic", NULL);
}

static void
show_search (TdmTraceView *self, const char *search)
{
  if (*search != '\0')
    gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  if (!g_str_equal (search, gtk_editable_get_text (self->search_entry)))
    gtk_editable_set_text (self->search_entry, search);
}

/* It waits until the flap is laid out, since libadwaita 1.2 would divide by a width of 0. */
static gboolean
reveal_inspector (GtkWidget *widget, GdkFrameClock *clock, void *data)
{
  AdwFlap *flap = TDM_TRACE_VIEW (widget)->flap;

  if (gtk_widget_get_width (GTK_WIDGET (flap)) == 0)
    return G_SOURCE_CONTINUE;
  adw_flap_set_reveal_flap (flap, tdm_pane_get_view_state (widget)->shows_inspector);
  return G_SOURCE_REMOVE;
}

static void
tdm_trace_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmTraceView *self = TDM_TRACE_VIEW (pane);
  bool is_first = (changes & TDM_CHANGED_SESSION) != 0;

  if (changes & (TDM_CHANGED_FILE | TDM_CHANGED_STYLE))
    show_banners (self, view_state, is_first);
  if ((changes & TDM_CHANGED_FINDINGS) && view_state->summary != NULL
      && view_state->trace->system.crash != NULL)
    {
      g_autofree char *cause =
          tdm_text_printable (tdm_findings_get (view_state->summary->findings, 0)->title);

      tdm_label_printf (self->crash_label, "%s", cause);
    }
  if (!is_first && (changes & (TDM_CHANGED_PLACE | TDM_CHANGED_TARGET)))
    keep_focus (self, changes & TDM_CHANGED_PLACE);
  if (changes & (TDM_CHANGED_TRACE | TDM_CHANGED_OTHER))
    offer_pages (self, view_state);
  if (changes & TDM_CHANGED_PLACE)
    show_place (self, view_state);
  if (changes & TDM_CHANGED_SEARCH)
    show_search (self, view_state->search);
  if (reveal_inspector (GTK_WIDGET (self), NULL, NULL) == G_SOURCE_CONTINUE)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), reveal_inspector, NULL, NULL);
}

static void
on_page_switched (TdmTraceView *self)
{
  for (TdmPageId page = 0; page < TDM_N_PAGES && gtk_widget_get_mapped (GTK_WIDGET (self)); page++)
    if (GTK_WIDGET (self->view_stacks[page]) == adw_view_stack_get_visible_child (self->pages)
        && page != tdm_pane_get_view_state (self)->place.view->page)
      tdm_session_go_to_page (tdm_pane_get_session (self), page);
}

static void
on_banner_response (TdmTraceView *self, int response, GtkInfoBar *bar)
{
  gtk_widget_set_visible (GTK_WIDGET (bar), FALSE);
}

static void
on_narrowed (TdmTraceView *self, gboolean is_narrow)
{
  tdm_session_set_narrow (tdm_pane_get_session (self), is_narrow, adw_flap_get_folded (self->flap));
}

static void
on_search_changed (TdmTraceView *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    tdm_session_set_search (tdm_pane_get_session (self), gtk_editable_get_text (self->search_entry));
}

/* Enter leads to the matches in the whole trace, from any view. */
static void
on_search_entered (TdmTraceView *self)
{
  on_search_changed (self);
  if (*tdm_pane_get_view_state (self)->search != '\0')
    tdm_session_inspect (
        tdm_pane_get_session (self),
        &(TdmTarget){ .inspect = tdm_inspect_search, .text = tdm_pane_get_view_state (self)->search },
        TDM_INSPECT_OPEN);
}

static void
on_search_toggled (TdmTraceView *self)
{
  if (gtk_search_bar_get_search_mode (self->search_bar) || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  tdm_session_set_search (tdm_pane_get_session (self), "");
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
focus_search (TdmTraceView *self)
{
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
  gtk_editable_select_region (self->search_entry, 0, -1);
}

/* Its first list, if it has one yet. */
static void
focus_inspector (TdmTraceView *self)
{
  GtkWidget *inspector = GTK_WIDGET (self->inspector);

  if (!focus_inside (inspector, TDM_TYPE_TABLE_VIEW))
    focus_inside (inspector, GTK_TYPE_COLUMN_VIEW);
}

/* The flap decides while it is being laid out, when no widget may change. */
static gboolean
note_folding (GtkWidget *widget, GdkFrameClock *clock, void *data)
{
  on_narrowed (TDM_TRACE_VIEW (widget), tdm_pane_get_view_state (widget)->is_narrow);
  return G_SOURCE_REMOVE;
}

static void
on_folded (TdmTraceView *self)
{
  gtk_widget_add_tick_callback (GTK_WIDGET (self), note_folding, NULL, NULL);
}

TdmTraceView *
tdm_trace_view_new (TdmSession *session, GActionMap *actions)
{
  TdmTraceView *self = g_object_new (TDM_TYPE_TRACE_VIEW, NULL);

  tdm_pane_set_session (TDM_PANE (self), session);
  tdm_add_export_actions (TDM_PANE (self), actions);
  tdm_action_map_add (actions, "export-graph", G_CALLBACK (tdm_graph_area_export), self->graph_area);
  tdm_action_map_add (actions, "copy-inspector", G_CALLBACK (tdm_inspector_copy), self->inspector);
  tdm_action_map_add (actions, "focus-inspector", G_CALLBACK (focus_inspector), self);
  tdm_action_map_add (actions, "search", G_CALLBACK (focus_search), self);
  tdm_action_map_add (actions, "find-address", G_CALLBACK (focus_search), self);
  g_signal_connect_object (session, "search-wanted", G_CALLBACK (focus_search), self, G_CONNECT_SWAPPED);
  return self;
}

AdwViewStack *
tdm_trace_view_get_pages (TdmTraceView *self)
{
  return self->pages;
}

GtkSearchBar *
tdm_trace_view_get_search_bar (TdmTraceView *self)
{
  return self->search_bar;
}

static void
tdm_trace_view_dispose (GObject *object)
{
  g_clear_handle_id (&TDM_TRACE_VIEW (object)->focus_source, g_source_remove);
  g_clear_weak_pointer (&TDM_TRACE_VIEW (object)->old_focus);
  G_OBJECT_CLASS (tdm_trace_view_parent_class)->dispose (object);
}

static void
tdm_trace_view_class_init (TdmTraceViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_trace_view_update;
  G_OBJECT_CLASS (klass)->dispose = tdm_trace_view_dispose;
  widget_class->grab_focus = tdm_trace_view_grab_focus;
  g_type_ensure (TDM_TYPE_GRAPH_AREA);
  g_type_ensure (TDM_TYPE_INSPECTOR);
  g_type_ensure (TDM_TYPE_WIDTH_BIN);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("shell/tdm-trace-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, live_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, stale_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, damage_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, live_label);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, damage_label);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, crash_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, crash_label);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, experiments_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, experiments_label);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, search_bar);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, search_entry);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, flap);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, paned);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, graph_area);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, pages);
  gtk_widget_class_bind_template_child (widget_class, TdmTraceView, inspector);
  gtk_widget_class_bind_template_callback (widget_class, on_banner_response);
  gtk_widget_class_bind_template_callback (widget_class, on_search_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_folded);
  gtk_widget_class_bind_template_callback (widget_class, on_narrowed);
}

static void
tdm_trace_view_init (TdmTraceView *self)
{
  static const char *const icons[TDM_N_PAGES] = {
    [TDM_PAGE_TIMELINE] = "tdm-timeline-symbolic",
    [TDM_PAGE_SNAPSHOT] = "camera-photo-symbolic",
    [TDM_PAGE_COMPARE] = "tdm-compare-symbolic",
    [TDM_PAGE_EVENTS] = "view-list-symbolic",
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  for (TdmPageId page = 0; page < TDM_N_PAGES; page++)
    {
      self->view_stacks[page] =
          g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
      adw_view_stack_add_titled_with_icon (self->pages, GTK_WIDGET (self->view_stacks[page]),
                                           tdm_page_words[page].key, _ (tdm_page_words[page].title),
                                           icons[page]);
    }
  g_signal_connect_object (self->pages, "notify::visible-child", G_CALLBACK (on_page_switched), self,
                           G_CONNECT_SWAPPED);
}
