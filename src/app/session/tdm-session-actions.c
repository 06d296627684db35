/* SPDX-License-Identifier: MIT */

/* The window's actions that need a trace. docs/keys.md lists them. */

#include <glib/gi18n.h>
#include <math.h>

#include "session/tdm-session-private.h"
#include "tdm-settings.h"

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

/* The keys zoom about the pointer, or else the selected range or the cursor while that is in view. */
static void
zoom_by_steps (TdmSession *self, int steps)
{
  const TdmViewState *view_state = &self->view_state;
  const GArray *selected = view_state->selected;
  uint64_t focus = view_state->cursors[TDM_CURSOR_NOW];
  bool has_focus =
      view_state->place != TDM_PLACE_TIMELINE && tdm_place_get_page (view_state->place) != TDM_PAGE_COMPARE;

  if (view_state->place == TDM_PLACE_TIMELINE && self->pointer_share >= 0)
    {
      tdm_session_zoom (self, pow (ZOOM_STEP, steps), self->pointer_share);
      return;
    }
  if (view_state->place == TDM_PLACE_TIMELINE && (view_state->has_range || selected->len == 1))
    {
      focus = view_state->has_range
                  ? view_state->range.from + (view_state->range.to - view_state->range.from) / 2
                  : tdm_snapshots_get (selected, 0)->ticks;
      has_focus = true;
    }
  tdm_session_zoom (self, pow (ZOOM_STEP, steps),
                    has_focus && tdm_viewport_contains (view_state->view, focus)
                        ? tdm_viewport_get_share (view_state->view, focus)
                        : 0.5);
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
  tdm_session_set_view (self, (TdmViewport){ 0, self->view_state.trace->duration });
}

static TdmViewport
view_of_range (const TdmSession *self)
{
  return tdm_viewport_fit (self->view_state.range.from, self->view_state.range.to,
                           self->view_state.trace->duration);
}

static void
zoom_to_selection (TdmSession *self, GVariant *parameter)
{
  tdm_session_set_view (self, view_of_range (self));
}

static bool
can_zoom_in (TdmSession *self)
{
  return tdm_viewport_can_zoom_in (self->view_state.view);
}

static bool
can_zoom_out (TdmSession *self)
{
  return !tdm_viewport_equal (self->view_state.view, (TdmViewport){ 0, self->view_state.trace->duration });
}

static bool
can_zoom_to_selection (TdmSession *self)
{
  return self->view_state.has_range && !tdm_viewport_equal (self->view_state.view, view_of_range (self));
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
  uint64_t peak = view_state->trace->ledger.peak.ticks;
  bool comparing = tdm_place_get_page (view_state->place) == TDM_PAGE_COMPARE;
  TdmCursor compared =
      tdm_session_get_side (self, TDM_CURSOR_DIFF) == self ? TDM_CURSOR_DIFF : TDM_CURSOR_BASE;
  TdmViewport view = view_state->view;

  tdm_session_set_cursor (self, comparing ? compared : TDM_CURSOR_NOW, peak);
  /* With the whole trace in view there would be nowhere to go. */
  if (view_state->place == TDM_PLACE_TIMELINE && !can_zoom_out (self))
    view = tdm_viewport_zoom (view, pow (ZOOM_STEP, FAST), 0.5, view_state->trace->duration);
  self->selection_is_new[TDM_PAGE_SNAPSHOT] = false;
  if (view_state->place == TDM_PLACE_TIMELINE)
    tdm_session_set_view (self, tdm_viewport_center (view, peak, view_state->trace->duration));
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
  tdm_settings_set_units (tdm_settings_get_default (), &(TdmUnits){ time, decimal_sizes });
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

/* The Timeline page shows no cursor, so there it is the middle of the view. */
static void
add_snapshot (TdmSession *self, GVariant *parameter)
{
  const TdmViewState *view_state = &self->view_state;
  uint64_t middle = tdm_viewport_get_ticks (view_state->view, 0.5);
  bool at_peak =
      tdm_viewport_equal (view_state->view,
                          tdm_viewport_center (view_state->view, view_state->trace->ledger.peak.ticks,
                                               view_state->trace->duration))
      && can_zoom_out (self);

  if (view_state->place != TDM_PLACE_TIMELINE)
    tdm_session_add_snapshot (self, view_state->cursors[TDM_CURSOR_NOW]);
  else
    tdm_session_add_snapshot (self, at_peak ? view_state->trace->ledger.peak.ticks : middle);
}

static bool
has_one_moment (TdmSession *self)
{
  return self->view_state.is_live || tdm_place_get_page (self->view_state.place) != TDM_PAGE_COMPARE;
}

static void
look_at (TdmSession *self, GVariant *parameter)
{
  tdm_session_show_time (self, self->last_places[TDM_PAGE_SNAPSHOT], g_variant_get_uint64 (parameter));
}

static void
open_snapshot (TdmSession *self, GVariant *parameter)
{
  tdm_session_open_selected (self);
}

static void
compare_snapshots (TdmSession *self, GVariant *parameter)
{
  tdm_session_compare_selected (self);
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
  return self->view_state.place == TDM_PLACE_TIMELINE && has_editable (self->view_state.selected);
}

static bool
can_delete_all (TdmSession *self)
{
  return has_editable (self->view_state.snapshots);
}

static bool
has_range (TdmSession *self)
{
  return self->view_state.has_range;
}

static void
compare_range (TdmSession *self, GVariant *parameter)
{
  if (self->view_state.other != NULL)
    tdm_session_set_other (self, NULL);
  tdm_session_set_cursor (self, TDM_CURSOR_BASE, self->view_state.range.from);
  tdm_session_set_cursor (self, TDM_CURSOR_DIFF, self->view_state.range.to);
  tdm_session_go (self, TDM_PLACE_DELTA);
}

static void
list_range (TdmSession *self, GVariant *parameter)
{
  int fate = tdm_words_find (TDM_WORDS (tdm_fate_words), g_variant_get_string (parameter, NULL));

  if (fate < 0)
    return;
  tdm_session_set_scope (self, TDM_SCOPE_RANGE + fate);
  tdm_session_go (self, TDM_PLACE_RESOURCES);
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
show_pane (TdmSession *self, GVariant *parameter)
{
  int place = tdm_words_find (tdm_place_words, TDM_N_PLACES, g_variant_get_string (parameter, NULL));

  if (place >= 0)
    tdm_session_go (self, place);
}

static GVariant *
get_pane (TdmSession *self)
{
  return g_variant_new_string (tdm_place_words[self->view_state.place].key);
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
  { "zoom-in", NULL, zoom_in, can_zoom_in },
  { "zoom-in-fast", NULL, zoom_in_fast, can_zoom_in },
  { "zoom-out", NULL, zoom_out, can_zoom_out },
  { "zoom-out-fast", NULL, zoom_out_fast, can_zoom_out },
  { "zoom-reset", NULL, zoom_reset, can_zoom_out },
  { "zoom-to-selection", NULL, zoom_to_selection, can_zoom_to_selection },
  { "pan", "d", pan },
  { "go-to-peak", NULL, go_to_peak },
  { "mode", "s", set_mode, NULL, get_mode },
  { "time-unit", "s", set_time_unit, knows_rate, get_time_unit },
  { "cycle-time-unit", NULL, cycle_time_unit, knows_rate },
  { "size-unit", "s", set_size_unit, NULL, get_size_unit },
  { "add-snapshot", NULL, add_snapshot, has_one_moment },
  { "add-snapshot-at", "t", add_snapshot_at },
  { "look-at", "t", look_at },
  { "open-snapshot", NULL, open_snapshot, has_one_selected },
  { "compare-snapshots", NULL, compare_snapshots, has_two_selected },
  { "delete-snapshots", NULL, delete_snapshots, can_delete },
  { "delete-all-snapshots", NULL, delete_all_snapshots, can_delete_all },
  { "restore-snapshots", "a(st)", tdm_session_restore_snapshots },
  { "compare-range", NULL, compare_range, has_range },
  { "list-range", "s", list_range, has_range },
  { "open-finding", "u", open_finding },
  { "show-all-groups", NULL, show_all_groups },
  { "switch-sides", NULL, switch_sides },
  { "close-other", NULL, close_other, has_other },
  { "page", "s", show_page },
  { "pane", "s", show_pane, NULL, get_pane },
  { "back", NULL, go_back, can_go_back },
  { "forward", NULL, go_forward, can_go_forward },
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
