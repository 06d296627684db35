/* SPDX-License-Identifier: MIT */

/* The window's actions that need a trace. docs/keys.md lists them. */

#include <glib/gi18n.h>
#include <math.h>

#include "session/tdm-session-private.h"
#include "settings/tdm-settings.h"

#define ZOOM_STEP 1.25
#define FAST 10

typedef struct
{
  const char *name;
  const char *parameter_type;
  void (*activate) (TdmSession *self, GVariant *parameter);
  bool (*is_enabled) (TdmSession *self);
  GVariant *(*get_state) (TdmSession *self);
} Action;

static bool
is_on (TdmSession *self, TdmPageId page)
{
  return self->view_state.place.view->page == page;
}

/* The keys zoom about the pointer, or else about the selection while that is in view. */
static void
zoom_by_steps (TdmSession *self, int steps)
{
  const TdmViewState *view_state = &self->view_state;
  TdmViewport range = tdm_view_state_get_range (view_state);
  uint64_t middle = range.from + (range.to - range.from) / 2;
  double anchor = 0.5;

  if (self->pointer_share >= 0)
    anchor = self->pointer_share;
  else if (tdm_viewport_contains (view_state->view, middle))
    anchor = tdm_viewport_get_share (tdm_view_state_get_view (view_state), middle);
  tdm_session_zoom (self, pow (ZOOM_STEP, steps), anchor);
}

static void
zoom_in (TdmSession *self, GVariant *parameter)
{
  zoom_by_steps (self, 1);
}

static void
zoom_in_fast (TdmSession *self, GVariant *parameter)
{
  zoom_by_steps (self, FAST);
}

static void
zoom_out (TdmSession *self, GVariant *parameter)
{
  zoom_by_steps (self, -1);
}

static void
zoom_out_fast (TdmSession *self, GVariant *parameter)
{
  zoom_by_steps (self, -FAST);
}

static void
zoom_reset (TdmSession *self, GVariant *parameter)
{
  tdm_session_set_view (self, (TdmViewport){ .from = 0, .to = tdm_view_state_get_end (&self->view_state) });
}

static TdmViewport
view_of_range (const TdmSession *self)
{
  TdmViewport range = tdm_view_state_get_range (&self->view_state);

  return tdm_viewport_fit (range.from, range.to, tdm_view_state_get_end (&self->view_state));
}

static void
zoom_to_selection (TdmSession *self, GVariant *parameter)
{
  tdm_session_set_view (self, view_of_range (self));
}

static bool
can_zoom_in (TdmSession *self)
{
  return tdm_viewport_can_zoom_in (tdm_view_state_get_view (&self->view_state));
}

static bool
can_zoom_out (TdmSession *self)
{
  return !tdm_viewport_equal (self->view_state.view,
                              (TdmViewport){ .from = 0, .to = tdm_view_state_get_end (&self->view_state) });
}

static bool
can_zoom_to_selection (TdmSession *self)
{
  return tdm_view_state_has_range (&self->view_state)
         && !tdm_viewport_equal (self->view_state.view, view_of_range (self));
}

static void
pan (TdmSession *self, GVariant *parameter)
{
  if (isfinite (g_variant_get_double (parameter)))
    tdm_session_pan (self, g_variant_get_double (parameter));
}

static void
go_to_peak (TdmSession *self, GVariant *parameter)
{
  const TdmViewState *view_state = &self->view_state;
  uint64_t peak = tdm_tail_get_peak (view_state->tail, view_state->trace).ticks;
  TdmViewport view = tdm_view_state_get_view (view_state);

  if (is_on (self, TDM_PAGE_COMPARE) && view_state->other == NULL)
    tdm_session_move_side (self, TDM_SIDE_DIFF, peak);
  else
    tdm_session_select_moment (self, peak);
  if (!is_on (self, TDM_PAGE_TIMELINE))
    return;
  /* With the whole trace in view there would be nowhere to go. */
  if (!can_zoom_out (self))
    view = tdm_viewport_zoom (view, pow (ZOOM_STEP, FAST), 0.5, tdm_view_state_get_end (view_state));
  tdm_session_set_view (self, tdm_viewport_center (view, peak, tdm_view_state_get_end (view_state)));
}

static void
set_mode (TdmSession *self, GVariant *parameter)
{
  int mode = tdm_words_find (tdm_mode_words, TDM_N_MODES, g_variant_get_string (parameter, NULL));

  if (mode >= 0)
    tdm_session_set_mode (self, mode);
}

static GVariant *
get_mode (TdmSession *self)
{
  return g_variant_new_string (tdm_mode_words[self->view_state.mode].key);
}

/* For every window, and for the next start. */
static void
set_units (TdmTimeUnit time, bool decimal_sizes)
{
  tdm_settings_set_units (tdm_settings_get_default (),
                          &(TdmUnits){ .time = time, .decimal_sizes = decimal_sizes });
}

static void
set_time_unit (TdmSession *self, GVariant *parameter)
{
  TdmTimeUnit unit;

  if (tdm_time_unit_parse (g_variant_get_string (parameter, NULL), &unit))
    set_units (unit, self->view_state.units.decimal_sizes);
}

static GVariant *
get_time_unit (TdmSession *self)
{
  return g_variant_new_string (tdm_time_unit_key (
      self->view_state.units.ticks_per_second != 0 ? self->view_state.units.time : TDM_TIME_TICKS));
}

static void
cycle_time_unit (TdmSession *self, GVariant *parameter)
{
  set_units ((self->view_state.units.time + 1) % TDM_N_TIME_UNITS, self->view_state.units.decimal_sizes);
}

static bool
knows_rate (TdmSession *self)
{
  return self->view_state.units.ticks_per_second != 0;
}

static void
set_size_unit (TdmSession *self, GVariant *parameter)
{
  set_units (self->view_state.units.time, g_str_equal (g_variant_get_string (parameter, NULL), "decimal"));
}

static GVariant *
get_size_unit (TdmSession *self)
{
  return g_variant_new_string (self->view_state.units.decimal_sizes ? "decimal" : "binary");
}

static void
add_snapshot_at (TdmSession *self, GVariant *parameter)
{
  tdm_session_add_snapshot (self, g_variant_get_uint64 (parameter));
}

static void
add_snapshot (TdmSession *self, GVariant *parameter)
{
  tdm_session_add_snapshot (self, self->view_state.selection.diff);
}

static bool
has_one_moment (TdmSession *self)
{
  return self->view_state.is_live || !is_on (self, TDM_PAGE_COMPARE);
}

static void
look_at (TdmSession *self, GVariant *parameter)
{
  tdm_session_go_to_page (self, TDM_PAGE_SNAPSHOT);
  tdm_session_select_moment (self, g_variant_get_uint64 (parameter));
}

static void
open_snapshot (TdmSession *self, GVariant *parameter)
{
  tdm_session_show_pane (self, "heaps");
}

static void
delete_snapshots (TdmSession *self, GVariant *parameter)
{
  tdm_session_delete_snapshots (self, self->view_state.selected);
}

static void
delete_all_snapshots (TdmSession *self, GVariant *parameter)
{
  tdm_session_delete_snapshots (self, self->view_state.snapshots);
}

static bool
has_editable (const GArray *snapshots)
{
  for (guint i = 0; i < snapshots->len; i++)
    if (!tdm_snapshots_get (snapshots, i)->recorded)
      return true;
  return false;
}

static bool
has_one_selected (TdmSession *self)
{
  return self->view_state.selected->len == 1;
}

static bool
has_two_selected (TdmSession *self)
{
  return self->view_state.selected->len == 2;
}

static bool
can_delete (TdmSession *self)
{
  return is_on (self, TDM_PAGE_TIMELINE) && has_editable (self->view_state.selected);
}

static void
rename_snapshot (TdmSession *self, GVariant *parameter)
{
  g_signal_emit_by_name (self, "rename-wanted");
}

static bool
can_rename (TdmSession *self)
{
  return has_one_selected (self) && can_delete (self);
}

static bool
can_delete_all (TdmSession *self)
{
  return has_editable (self->view_state.snapshots);
}

static bool
has_range (TdmSession *self)
{
  return tdm_view_state_has_range (&self->view_state);
}

static void
compare_range (TdmSession *self, GVariant *parameter)
{
  if (self->view_state.other != NULL)
    tdm_session_set_other (self, NULL);
  tdm_session_show_pane (self, "delta");
}

static void
list_range (TdmSession *self, GVariant *parameter)
{
  int set = tdm_words_find (TDM_WORDS (tdm_resource_set_words), g_variant_get_string (parameter, NULL));

  if (set < 0)
    return;
  if (self->view_state.other != NULL)
    tdm_session_set_other (self, NULL);
  self->view_state.set = set;
  tdm_session_show_pane (self, "leaks");
}

static void
open_finding (TdmSession *self, GVariant *parameter)
{
  tdm_session_open_finding (self, g_variant_get_uint32 (parameter));
}

static void
show_all_groups (TdmSession *self, GVariant *parameter)
{
  tdm_session_select_finding (self, TDM_NONE);
  tdm_session_show_group (self, NULL, NULL, 0);
}

static void
switch_sides (TdmSession *self, GVariant *parameter)
{
  tdm_session_switch_sides (self);
}

static void
close_other (TdmSession *self, GVariant *parameter)
{
  tdm_session_set_other (self, NULL);
}

static bool
has_other (TdmSession *self)
{
  return self->view_state.other != NULL;
}

static void
show_page (TdmSession *self, GVariant *parameter)
{
  int page = tdm_words_find (tdm_page_words, TDM_N_PAGES, g_variant_get_string (parameter, NULL));

  if (page >= 0)
    tdm_session_go_to_page (self, page);
}

static void
toggle_inspector (TdmSession *self, GVariant *parameter)
{
  const TdmTarget *target = &self->view_state.target;

  if (self->view_state.shows_inspector)
    tdm_session_close_inspector (self);
  else
    tdm_session_inspect (self,
                         target->inspect != NULL ? target : &(TdmTarget){ .inspect = tdm_inspect_machine },
                         TDM_INSPECT_OPEN);
}

static GVariant *
get_inspector (TdmSession *self)
{
  return g_variant_new_boolean (self->view_state.shows_inspector);
}

static bool
shows_system_info (TdmSession *self)
{
  return self->view_state.shows_inspector && self->view_state.target.inspect == tdm_inspect_machine;
}

static void
toggle_system_info (TdmSession *self, GVariant *parameter)
{
  if (shows_system_info (self))
    tdm_session_close_inspector (self);
  else
    tdm_session_inspect (self, &(TdmTarget){ .inspect = tdm_inspect_machine }, TDM_INSPECT_LINK);
}

static GVariant *
get_system_info (TdmSession *self)
{
  return g_variant_new_boolean (shows_system_info (self));
}

/* Three of the names are the inspector's. */
static void
show_pane (TdmSession *self, GVariant *parameter)
{
  const char *key = g_variant_get_string (parameter, NULL);
  uint32_t finding = self->view_state.finding;

  if (g_str_equal (key, "details") && !self->view_state.shows_inspector)
    toggle_inspector (self, NULL);
  else if (g_str_equal (key, "evidence"))
    tdm_session_open_finding (self, finding != TDM_NONE ? finding : 0);
  else if (g_str_equal (key, "address"))
    g_signal_emit_by_name (self, "search-wanted");
  else
    tdm_session_show_pane (self, key);
}

static GVariant *
get_pane (TdmSession *self)
{
  return g_variant_new_string (tdm_place_get_word (self->view_state.place)->key);
}

static void
go_back (TdmSession *self, GVariant *parameter)
{
  tdm_session_retrace (self, -1);
}

static void
go_forward (TdmSession *self, GVariant *parameter)
{
  tdm_session_retrace (self, +1);
}

static bool
can_go_back (TdmSession *self)
{
  return tdm_session_can_retrace (self, -1);
}

static bool
can_go_forward (TdmSession *self)
{
  return tdm_session_can_retrace (self, +1);
}

static const Action actions[] = {
  { .name = "zoom-in", .activate = zoom_in, .is_enabled = can_zoom_in },
  { .name = "zoom-in-fast", .activate = zoom_in_fast, .is_enabled = can_zoom_in },
  { .name = "zoom-out", .activate = zoom_out, .is_enabled = can_zoom_out },
  { .name = "zoom-out-fast", .activate = zoom_out_fast, .is_enabled = can_zoom_out },
  { .name = "zoom-reset", .activate = zoom_reset, .is_enabled = can_zoom_out },
  { .name = "zoom-to-selection", .activate = zoom_to_selection, .is_enabled = can_zoom_to_selection },
  { .name = "pan", .parameter_type = "d", .activate = pan },
  { .name = "go-to-peak", .activate = go_to_peak },
  { .name = "mode", .parameter_type = "s", .activate = set_mode, .get_state = get_mode },
  { .name = "time-unit",
    .parameter_type = "s",
    .activate = set_time_unit,
    .is_enabled = knows_rate,
    .get_state = get_time_unit },
  { .name = "cycle-time-unit", .activate = cycle_time_unit, .is_enabled = knows_rate },
  { .name = "size-unit", .parameter_type = "s", .activate = set_size_unit, .get_state = get_size_unit },
  { .name = "add-snapshot", .activate = add_snapshot, .is_enabled = has_one_moment },
  { .name = "add-snapshot-at", .parameter_type = "t", .activate = add_snapshot_at },
  { .name = "look-at", .parameter_type = "t", .activate = look_at },
  { .name = "open-snapshot", .activate = open_snapshot, .is_enabled = has_one_selected },
  { .name = "compare-snapshots", .activate = compare_range, .is_enabled = has_two_selected },
  { .name = "rename-snapshot", .activate = rename_snapshot, .is_enabled = can_rename },
  { .name = "delete-snapshots", .activate = delete_snapshots, .is_enabled = can_delete },
  { .name = "delete-all-snapshots", .activate = delete_all_snapshots, .is_enabled = can_delete_all },
  { .name = "restore-snapshots", .parameter_type = "a(st)", .activate = tdm_session_restore_snapshots },
  { .name = "compare-range", .activate = compare_range, .is_enabled = has_range },
  { .name = "list-range", .parameter_type = "s", .activate = list_range },
  { .name = "open-finding", .parameter_type = "u", .activate = open_finding },
  { .name = "show-all-groups", .activate = show_all_groups },
  { .name = "switch-sides", .activate = switch_sides },
  { .name = "close-other", .activate = close_other, .is_enabled = has_other },
  { .name = "page", .parameter_type = "s", .activate = show_page },
  { .name = "pane", .parameter_type = "s", .activate = show_pane, .get_state = get_pane },
  { .name = "inspector", .activate = toggle_inspector, .get_state = get_inspector },
  { .name = "system-info", .activate = toggle_system_info, .get_state = get_system_info },
  { .name = "back", .activate = go_back, .is_enabled = can_go_back },
  { .name = "forward", .activate = go_forward, .is_enabled = can_go_forward },
};

static void
on_activate (TdmSession *self, GVariant *parameter, GSimpleAction *action)
{
  guint index;

  if (g_ptr_array_find (self->actions, action, &index))
    actions[index].activate (self, parameter);
}

void
tdm_session_update_actions (TdmSession *self)
{
  for (guint i = 0; i < self->actions->len; i++)
    {
      g_simple_action_set_enabled (self->actions->pdata[i],
                                   actions[i].is_enabled == NULL || actions[i].is_enabled (self));
      if (actions[i].get_state != NULL)
        g_simple_action_set_state (self->actions->pdata[i], actions[i].get_state (self));
    }
}

void
tdm_session_add_actions (TdmSession *self, GActionMap *map)
{
  for (size_t i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      const GVariantType *type =
          actions[i].parameter_type != NULL ? G_VARIANT_TYPE (actions[i].parameter_type) : NULL;
      GSimpleAction *action =
          actions[i].get_state != NULL
              ? g_simple_action_new_stateful (actions[i].name, type, actions[i].get_state (self))
              : g_simple_action_new (actions[i].name, type);

      g_signal_connect_object (action, "activate", G_CALLBACK (on_activate), self, G_CONNECT_SWAPPED);
      g_signal_connect_object (action, "change-state", G_CALLBACK (on_activate), self, G_CONNECT_SWAPPED);
      g_ptr_array_add (self->actions, action);
      g_action_map_add_action (map, G_ACTION (action));
    }
  tdm_session_update_actions (self);
}
