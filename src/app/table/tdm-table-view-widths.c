/* SPDX-License-Identifier: MIT */

/* How wide the table's columns are, and which of them there is room for. */

#include "table/tdm-table-view-private.h"

#include <glib/gi18n.h>

#define CELL_PADDING 14
#define SORT_ARROW 22
/* The text with the most characters may not be the widest. */
#define SLACK 4
#define TREE_ROOM 48
/* Rows are measured at the start, and as many again all through the rest. */
#define MEASURED_ROWS 64
#define MOST_CHARACTERS 44
/* A text that gets less than this says too little to be worth its room. */
#define LEAST_TEXT_WIDTH 130
/* The first column says what a row is. */
#define LEAST_NAME_WIDTH 160

#define FITTED_KEY "tdm-fitted-width"

static int
measure (TdmTableView *self, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width + CELL_PADDING;
}

/* The widest that such a figure usually gets, since not every row is measured. */
static TdmShortText
make_sample (const TdmViewState *view_state, TdmCellKind kind)
{
  const uint64_t widest_size = UINT64_C (1000) << 20;

  if (kind == TDM_CELL_TICKS)
    return tdm_format_time (&view_state->units, view_state->trace->duration);
  if (kind == TDM_CELL_BYTES)
    return tdm_format_size (&view_state->units, widest_size);
  if (kind == TDM_CELL_BYTES_CHANGE)
    return tdm_format_size_change (&view_state->units, (int64_t) widest_size);
  return (TdmShortText){ .text = "" };
}

static char *
find_longest_text (TdmTableView *self, uint32_t column)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  uint32_t n_rows = tdm_rows_count (self->table, self->rows);
  uint32_t n_measured = MIN (n_rows, 2 * MEASURED_ROWS);
  g_autofree char *longest =
      g_strdup (n_measured < n_rows ? make_sample (view_state, self->column_set[column].kind).text : "");

  for (uint64_t i = 0; i < n_measured; i++)
    {
      uint64_t position = i < MEASURED_ROWS || n_rows == n_measured
                              ? i
                              : (n_rows - 1) * (i - MEASURED_ROWS + 1) / MEASURED_ROWS;
      TdmCell cell =
          tdm_table_get_cell (self->table, tdm_rows_get (self->rows, position), column, &self->scratch);
      g_autofree char *text = tdm_cell_to_string (cell, &view_state->units);

      if (strlen (text) > strlen (longest))
        {
          g_free (longest);
          longest = g_steal_pointer (&text);
        }
    }
  return g_utf8_substring (longest, 0, MIN (g_utf8_strlen (longest, -1), MOST_CHARACTERS));
}

/* Widths only grow, so that nothing jumps while the selection moves. */
static void
measure_column (TdmTableView *self, uint32_t number)
{
  const TdmColumn *column = &self->column_set[number];
  g_autofree char *text = find_longest_text (self, number);
  int title = measure (self, tdm_column_get_title (column, tdm_pane_get_profile (self))) + SORT_ARROW;
  int indent = column->flags & TDM_COLUMN_TREE ? TREE_ROOM : 0;
  int best = MAX (measure (self, text) + SLACK + indent, title);
  int least_text = number == self->order[0] ? LEAST_NAME_WIDTH : LEAST_TEXT_WIDTH + indent;
  int least = column->kind == TDM_CELL_TEXT && (column->flags & TDM_COLUMN_WIDE)
                  ? CLAMP (least_text, title, best)
                  : best;

  if (column->kind == TDM_CELL_TEXT)
    least = MIN (least, MAX (2 * LEAST_TEXT_WIDTH, title));
  self->best_widths[number] = MAX (self->best_widths[number], best);
  self->least_widths[number] = MAX (self->least_widths[number], least);
}

static bool
has (TdmColumnSet columns, uint32_t column)
{
  return (columns >> column & 1) != 0;
}

static bool
is_wide (TdmTableView *self, uint32_t column)
{
  return (self->column_set[column].flags & TDM_COLUMN_WIDE) != 0;
}

/* 0 unless the user has dragged its edge. */
static int
get_chosen_width (GtkColumnViewColumn *widget)
{
  int width = gtk_column_view_column_get_fixed_width (widget);

  return width > 0 && width != GPOINTER_TO_INT (g_object_get_data (G_OBJECT (widget), FITTED_KEY)) ? width
                                                                                                   : 0;
}

/* The last of those with the lowest priority, or TDM_NONE. The first column always stays. */
static uint32_t
find_least_important (TdmTableView *self, TdmColumnSet kept)
{
  uint32_t found = TDM_NONE;
  bool is_first = true;

  for (guint i = 0; i < self->column_widgets->len; i++)
    {
      uint32_t column = self->order[i];
      TdmPriority priority = self->column_set[column].priority;

      if (!has (kept, column))
        continue;

      bool may_go = !is_first && priority != TDM_PRIORITY_ESSENTIAL && !has (self->pinned_columns, column)
                    && column != self->sort_column;

      if (may_go && (found == TDM_NONE || priority <= self->column_set[found].priority))
        found = column;
      is_first = false;
    }
  return found;
}

typedef struct
{
  TdmColumnSet kept;
  bool keeps_picture;
  int spare; /* room beyond the least widths */
} Fit;

static Fit
drop_columns (TdmTableView *self, int room)
{
  Fit fit = { .kept = self->shown_columns, .keeps_picture = self->shows_picture, .spare = room };

  for (guint i = 0; i < self->column_widgets->len; i++)
    if (has (fit.kept, i))
      fit.spare -= self->least_widths[i];
  if (fit.keeps_picture)
    fit.spare -= self->picture->width;
  while (fit.spare < 0)
    {
      uint32_t column = find_least_important (self, fit.kept);
      bool is_important = column == TDM_NONE || self->column_set[column].priority >= TDM_PRIORITY_HIGH;

      if (is_important && fit.keeps_picture && !self->picture->is_essential)
        {
          fit.keeps_picture = false;
          fit.spare += self->picture->width;
        }
      else if (column != TDM_NONE)
        {
          fit.kept &= ~((TdmColumnSet) 1 << column);
          fit.spare += self->least_widths[column];
        }
      else
        break;
    }
  return fit;
}

static void
set_width (GtkColumnViewColumn *widget, int width)
{
  g_object_set_data (G_OBJECT (widget), FITTED_KEY, GINT_TO_POINTER (width));
  gtk_column_view_column_set_fixed_width (widget, width);
}

/* Spare room goes to the texts that are cut, from the first on. Returns the column that should take the rest.
 */
static uint32_t
widen_texts (TdmTableView *self, Fit *fit, int widths[static TDM_MAX_COLUMNS])
{
  uint32_t widest = TDM_NONE;

  for (guint i = 0; i < self->column_widgets->len; i++)
    {
      uint32_t column = self->order[i];
      int extra = CLAMP (fit->spare, 0, self->best_widths[column] - self->least_widths[column]);

      if (!has (fit->kept, column))
        continue;
      widths[column] = self->least_widths[column] + extra;
      fit->spare -= extra;
      if (widest == TDM_NONE || (is_wide (self, column) && !is_wide (self, widest)))
        widest = column;
    }
  return widest;
}

/* Until the table has been laid out, it is taken to be as wide as what it is in. */
static int
find_room (TdmTableView *self)
{
  int room = (int) gtk_adjustment_get_page_size (gtk_scrolled_window_get_hadjustment (self->scroller));

  for (GtkWidget *outer = GTK_WIDGET (self); room == 0 && outer != NULL;
       outer = gtk_widget_get_parent (outer))
    room = gtk_widget_get_width (outer);
  return room;
}

void
tdm_table_view_share_room (TdmTableView *self)
{
  Fit fit = drop_columns (self, find_room (self));
  int widths[TDM_MAX_COLUMNS] = { 0 };
  uint32_t widest = widen_texts (self, &fit, widths);
  int picture_rest = 0;

  if (fit.keeps_picture && self->picture->is_essential)
    picture_rest = MAX (fit.spare, 0);
  else if (widest != TDM_NONE)
    widths[widest] += MAX (fit.spare, 0);
  if (fit.keeps_picture)
    gtk_column_view_column_set_fixed_width (self->picture_widget, self->picture->width + picture_rest);
  for (guint column = 0; column < self->column_widgets->len; column++)
    if (has (fit.kept, column) && get_chosen_width (self->column_widgets->pdata[column]) == 0)
      set_width (self->column_widgets->pdata[column], widths[column]);
  tdm_table_view_place_columns (self, fit.kept, fit.keeps_picture);
}

void
tdm_table_view_measure_columns (TdmTableView *self)
{
  for (guint i = 0; i < self->column_widgets->len; i++)
    if (has (self->shown_columns, i))
      measure_column (self, i);
  tdm_table_view_share_room (self);
}

static gboolean
refit (void *data)
{
  TdmTableView *self = data;

  self->fit_source = 0;
  tdm_table_view_share_room (self);
  return G_SOURCE_REMOVE;
}

/* It comes while the table is being laid out, when no column may change. */
static void
on_room_changed (TdmTableView *self)
{
  if (self->fit_source == 0 && self->job != NULL)
    self->fit_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, refit, self, NULL);
}

void
tdm_table_view_init_widths (TdmTableView *self)
{
  g_signal_connect_object (gtk_scrolled_window_get_hadjustment (self->scroller), "notify::page-size",
                           G_CALLBACK (on_room_changed), self, G_CONNECT_SWAPPED);
}
