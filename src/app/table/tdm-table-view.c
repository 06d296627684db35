/* SPDX-License-Identifier: MIT */

#include "table/tdm-table-view-private.h"
#include "tdm-sort.h"
#include "tdm-tree-order.h"

/* Up to this many rows are searched and sorted without leaving the main thread. */
#define FEW_ROWS 2000
/* GTK makes widgets for about 200 rows at once, however few show. They come a few at a time instead. */
#define ROWS_WITH_WIDGETS 220
#define FIRST_ROWS 28
#define MORE_ROWS 12
#define GROW_INTERVAL_MS 8
#define SPINNER_DELAY_MS 150
#define CONTEXT_ROWS 5
/* Of the header and of each row, around their text. */
#define ROW_PADDING 6
/* A larger selection is not carried over to the next table. */
#define MAX_KEPT_SELECTION 100000

enum
{
  PROP_TITLE = 1,
  PROP_SHOWS_TITLE,
  PROP_FOLLOWS_SEARCH,
};

G_DEFINE_FINAL_TYPE (TdmTableView, tdm_table_view, TDM_TYPE_PANE)

typedef struct
{
  TdmTable *table;
  char *search;
  TdmTableQuery query;
  GArray *rows;
  TdmTableSums sums;
} Request;

static void
select_rows (void *data, GCancellable *cancellable)
{
  Request *request = data;
  bool searches = *request->search != '\0';

  if (request->table == NULL)
    return;
  if (searches || request->query.sort_column != TDM_NONE)
    request->rows = tdm_table_select (request->table, &request->query, cancellable);
  request->sums = tdm_table_get_sums (request->table, searches ? request->rows : NULL);
  if (request->rows != NULL && !searches && request->table->kind.get_depth != NULL
      && !g_cancellable_is_cancelled (cancellable))
    {
      g_autoptr (GArray) sorted = request->rows;

      request->rows = tdm_tree_sort_siblings (request->table, sorted);
    }
}

static void
request_clear (void *data)
{
  Request *request = data;

  g_clear_pointer (&request->table, tdm_table_unref);
  g_clear_pointer (&request->rows, g_array_unref);
  g_free (request->search);
}

static guint
count_rows (const TdmTableView *self)
{
  return self->table != NULL ? tdm_rows_count (self->table, self->rows) : 0;
}

uint32_t
tdm_table_view_get_row (TdmTableView *self, guint position)
{
  return position < count_rows (self) ? tdm_rows_get (self->rows, position) : TDM_NONE;
}

static void
grow_by (TdmTableView *self, guint more)
{
  guint length = g_list_model_get_n_items (G_LIST_MODEL (self->model)) + more;

  tdm_row_model_set_length (self->model,
                            length < ROWS_WITH_WIDGETS ? MIN (length, count_rows (self)) : count_rows (self));
}

static gboolean
grow (void *data)
{
  TdmTableView *self = data;

  grow_by (self, MORE_ROWS);
  if (g_list_model_get_n_items (G_LIST_MODEL (self->model)) < count_rows (self))
    return G_SOURCE_CONTINUE;
  self->grow_source = 0;
  if (self->reveal)
    tdm_table_view_scroll_to (self, gtk_bitset_get_minimum (tdm_row_model_get_selected (self->model)));
  return G_SOURCE_REMOVE;
}

/* A row that is out of view comes in with a few of those beyond it. All rows are equally high. */
static guint
add_context (TdmTableView *self, guint position)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->columns));
  guint n_rows = g_list_model_get_n_items (G_LIST_MODEL (self->model));
  double height = gtk_adjustment_get_upper (scroll) / n_rows;
  double page = gtk_adjustment_get_page_size (scroll);
  double top = position * height - gtk_adjustment_get_value (scroll);
  guint context = height > 0 ? (guint) MIN (page / height / 3, CONTEXT_ROWS) : 0;

  if (top < 0)
    return position - MIN (position, context);
  return top + height > page + 1 ? MIN (position + context, n_rows - 1) : position;
}

void
tdm_table_view_scroll_to (TdmTableView *self, guint position)
{
  /* A list that has no height yet cannot scroll, so that is tried again. */
  self->reveal = position >= g_list_model_get_n_items (G_LIST_MODEL (self->model))
                 || gtk_widget_get_height (GTK_WIDGET (self->columns)) == 0;
  if (self->reveal && position < count_rows (self) && self->grow_source == 0
      && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->grow_source = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, GROW_INTERVAL_MS, grow, self, NULL);
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->columns));
       child != NULL && !self->reveal; child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LIST_VIEW (child))
      gtk_widget_activate_action (child, "list.scroll-to-item", "u", add_context (self, position));
}

static int
compare_identities (const void *a, const void *b)
{
  return TDM_COMPARE (*(const uint64_t *) a, *(const uint64_t *) b);
}

static void
restore_selection (TdmTableView *self)
{
  g_autoptr (GtkBitset) selected = gtk_bitset_new_empty ();
  const uint64_t *wanted = (const uint64_t *) self->identities->data;
  guint n_wanted = self->identities->len;
  guint n_rows = count_rows (self);

  g_array_sort (self->identities, compare_identities);
  for (guint position = 0, missing = n_wanted; missing > 0 && position < n_rows; position++)
    {
      uint64_t identity = tdm_table_get_identity (self->table, tdm_rows_get (self->rows, position));
      size_t rank = tdm_count_up_to (wanted, n_wanted, identity);

      if (rank > 0 && wanted[rank - 1] == identity)
        missing -= gtk_bitset_add (selected, position);
    }
  tdm_row_model_set_selected (self->model, selected);
  tdm_table_view_show_sums (self);
  if (self->reveal)
    tdm_table_view_scroll_to (self, gtk_bitset_get_minimum (selected));
}

static void
show_status (TdmTableView *self)
{
  guint n_rows = count_rows (self);
  guint total = self->table != NULL ? self->table->n_rows : 0;

  const char *description = total > 0 ? _ ("Nothing here matches the search.") : self->empty_description;
  g_autofree char *escaped = g_markup_escape_text (description != NULL ? description : "", -1);

  adw_status_page_set_title (self->empty, total > 0 ? _ ("No Results") : self->empty_title);
  adw_status_page_set_description (self->empty, escaped);
  gtk_stack_set_visible_child_name (self->stack, n_rows > 0 ? "rows" : "empty");
  if (n_rows < total && *self->search != '\0')
    /* Translators: how many rows match the search, and how many there are */
    tdm_label_printf (self->count, _ ("%s of %s"), tdm_format_count (n_rows).text,
                      tdm_format_count (total).text);
  else
    tdm_label_printf (self->count, ngettext ("%s row", "%s rows", total), tdm_format_count (total).text);
  gtk_widget_set_visible (GTK_WIDGET (self->count), total > 0 && self->table->kind.starts_folded == NULL);
}

static void
stop_spinner (TdmTableView *self)
{
  g_clear_handle_id (&self->spinner_source, g_source_remove);
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), FALSE);
}

static void
start_spinner (void *data)
{
  TdmTableView *self = data;

  self->spinner_source = 0;
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), TRUE);
}

static void
hide_folded_rows (TdmTableView *self)
{
  g_autoptr (GArray) sorted = self->rows;

  if (sorted != NULL)
    self->rows = tdm_tree_drop_folded (self->table, sorted, self->toggled);
  else if (self->table->kind.starts_folded != NULL || g_hash_table_size (self->toggled) > 0)
    self->rows = tdm_table_list_unfolded (self->table, self->toggled);
}

static void
inspect_selected (TdmTableView *self, TdmInspectReason reason)
{
  uint32_t row = tdm_table_view_get_first_selected (self);

  if (self->inspect != NULL && row != TDM_NONE)
    tdm_session_inspect_row (tdm_pane_get_session (self), self->table, row, self->inspect, reason);
}

/* An inspected row of the last table gives way to the same row of this one, or to nothing. */
static void
renew_inspected (TdmTableView *self, const TdmTable *old)
{
  if (old == NULL || old == self->table || self->inspect == NULL
      || tdm_pane_get_view_state (self)->target.table != old)
    return;
  if (tdm_table_view_get_first_selected (self) != TDM_NONE)
    inspect_selected (self, TDM_INSPECT_RENEW);
  else
    tdm_session_inspect (tdm_pane_get_session (self), &(TdmTarget){ 0 }, TDM_INSPECT_RENEW);
}

/* Takes the request's table and rows, and returns the table that showed before. */
static TdmTable *
replace_rows (TdmTableView *self, Request *request)
{
  TdmTable *old = self->table;

  stop_spinner (self);
  tdm_table_view_stop_editing (self);
  tdm_scratch_clear (&self->scratch);
  g_clear_pointer (&self->rows, g_array_unref);
  self->table = g_steal_pointer (&request->table);
  self->rows = g_steal_pointer (&request->rows);
  self->shown_sums = request->sums;
  if (self->table != NULL && self->table->kind.get_depth != NULL && *self->search == '\0')
    hide_folded_rows (self);
  grow_by (self, g_list_model_get_n_items (G_LIST_MODEL (self->model)) == 0 ? FIRST_ROWS : 0);
  if (self->grow_source == 0)
    self->grow_source = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, GROW_INTERVAL_MS, grow, self, NULL);
  tdm_table_view_fit_columns (self);
  tdm_table_view_redraw (self);
  restore_selection (self);
  show_status (self);
  return old;
}

static void
on_rows_selected (void *owner, void *data)
{
  TdmTableView *self = owner;
  g_autoptr (TdmTable) old = replace_rows (self, data);

  g_signal_emit_by_name (self, "shown");
  renew_inspected (self, old);
}

void
tdm_table_view_refresh (TdmTableView *self)
{
  Request request = { .table = self->next_table != NULL ? tdm_table_ref (self->next_table) : NULL,
                      .search = g_strdup (self->search) };

  request.query = (TdmTableQuery){ .search = request.search,
                                   .sort_column = self->sort_column,
                                   .descending = self->descending };
  if (request.table != NULL && request.table->n_rows > FEW_ROWS
      && (*request.search != '\0' || self->sort_column != TDM_NONE || tdm_table_has_sums (request.table)))
    {
      if (self->spinner_source == 0)
        self->spinner_source = g_timeout_add_once (SPINNER_DELAY_MS, start_spinner, self);
      tdm_job_submit (self->job, &request, sizeof request);
      return;
    }
  tdm_job_cancel (self->job);
  select_rows (&request, NULL);
  on_rows_selected (self, &request);
  request_clear (&request);
}

void
tdm_table_view_set_table (TdmTableView *self, TdmTable *table)
{
  TdmTable *old = self->next_table;

  self->next_table = table != NULL ? tdm_table_ref (table) : NULL;
  g_clear_pointer (&old, tdm_table_unref);
  /* Without identities, a row's number says nothing about the next table. */
  if (table == NULL || table->kind.get_identity == NULL)
    g_hash_table_remove_all (self->toggled);
  if (table != NULL
      && (self->has_stale_columns || table->kind.columns != self->column_set
          || table->kind.n_columns != self->column_widgets->len))
    {
      tdm_job_cancel (self->job);
      on_rows_selected (self, &(Request){ 0 });
      tdm_table_view_set_columns (self, &table->kind);
      self->has_stale_columns = false;
    }
  tdm_table_view_refresh (self);
}

const TdmTable *
tdm_table_view_get_table (TdmTableView *self)
{
  return self->table;
}

void
tdm_table_view_set_search (TdmTableView *self, const char *text)
{
  if (g_str_equal (text, self->search))
    return;

  g_free (self->search);
  self->search = g_strdup (text);
  tdm_job_cancel (self->job);
  tdm_table_view_refresh (self);
}

void
tdm_table_view_set_inspector (TdmTableView *self, TdmInspectFunc inspect)
{
  self->inspect = inspect;
}

void
tdm_table_view_set_rows_in_view (TdmTableView *self, unsigned n_rows)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  int line_height;

  pango_layout_get_pixel_size (layout, NULL, &line_height);
  gtk_scrolled_window_set_min_content_height (self->scroller,
                                              (int) (n_rows + 1) * (line_height + ROW_PADDING + 1));
}

void
tdm_table_view_set_empty_text (TdmTableView *self, const char *title, const char *description)
{
  g_free (self->empty_title);
  g_free (self->empty_description);
  self->empty_title = g_strdup (title);
  self->empty_description = g_strdup (description);
  show_status (self);
}

void
tdm_table_view_set_menu (TdmTableView *self, GMenuModel *menu)
{
  g_set_object (&self->menu, menu);
}

void
tdm_table_view_set_picture (TdmTableView *self, const TdmPictureColumn *picture, void *owner)
{
  self->picture = picture;
  self->picture_owner = owner;
}

void
tdm_table_view_set_first_sort (TdmTableView *self, const char *key, bool descending)
{
  self->first_sort_key = key;
  self->first_descending = descending;
}

void
tdm_table_view_set_first_columns (TdmTableView *self, const char *const *keys)
{ /* The next table then gets new columns, even if it is of the same kind. */
  self->has_stale_columns |= keys != self->first_columns;
  self->first_columns = keys;
}

void
tdm_table_view_set_styler (TdmTableView *self, TdmStyleFunc get_style, void *owner)
{
  self->get_style = get_style;
  self->style_owner = owner;
}

GArray *
tdm_table_view_get_selected (TdmTableView *self)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  GtkBitsetIter iter;
  guint position;

  for (gboolean more =
           gtk_bitset_iter_init_first (&iter, tdm_row_model_get_selected (self->model), &position);
       more && position < count_rows (self); more = gtk_bitset_iter_next (&iter, &position))
    g_array_append_vals (rows, &(uint32_t){ tdm_rows_get (self->rows, position) }, 1);
  return rows;
}

uint32_t
tdm_table_view_get_first_selected (TdmTableView *self)
{
  return tdm_table_view_get_row (self, gtk_bitset_get_minimum (tdm_row_model_get_selected (self->model)));
}

void
tdm_table_view_select (TdmTableView *self, const uint64_t *identities, size_t n_identities, bool reveal)
{
  g_array_append_vals (g_array_set_size (self->identities, 0), identities, n_identities);
  self->reveal = reveal;
  restore_selection (self);
}

void
tdm_table_view_select_near (TdmTableView *self, uint32_t row)
{
  guint n_rows = count_rows (self);
  guint best = self->rows == NULL ? MIN (row, n_rows - 1) : 0;

  if (n_rows == 0)
    return;
  /* Rows after @row wrap around to a larger distance than any before it. */
  for (guint position = 1; self->rows != NULL && position < n_rows; position++)
    if (row - tdm_rows_get (self->rows, position) < row - tdm_rows_get (self->rows, best)
        && tdm_rows_get (self->rows, position) <= row)
      best = position;

  g_autoptr (GtkBitset) selected = gtk_bitset_new_range (best, 1);
  g_array_append_vals (g_array_set_size (self->identities, 0),
                       &(uint64_t){ tdm_table_get_identity (self->table, tdm_rows_get (self->rows, best)) },
                       1);
  tdm_row_model_set_selected (self->model, selected);
  if (tdm_table_view_may_follow (self))
    tdm_table_view_scroll_to (self, best);
}

static void
on_picked (TdmTableView *self)
{
  bool kept = gtk_bitset_get_size (tdm_row_model_get_selected (self->model)) <= MAX_KEPT_SELECTION;
  g_autoptr (GArray) rows = kept ? tdm_table_view_get_selected (self) : NULL;

  self->reveal = false;
  g_array_set_size (self->identities, kept ? rows->len : 0);
  for (guint i = 0; kept && i < rows->len; i++)
    g_array_index (self->identities, uint64_t, i) =
        tdm_table_get_identity (self->table, g_array_index (rows, uint32_t, i));
  tdm_table_view_show_sums (self);
  g_signal_emit_by_name (self, "picked");
  /* An inspector that lies over the table must not open while the user only moves through the rows. */
  bool only_moves = tdm_pane_get_view_state (self)->covers_view
                    && gtk_window_get_focus_visible (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))));

  if (!self->ignores_pick)
    inspect_selected (self, only_moves ? TDM_INSPECT_RENEW : TDM_INSPECT_PICK);
}

static void
on_activate (TdmTableView *self, guint position)
{
  /* Tab gives a row the focus without selecting it. */
  if (!gtk_selection_model_is_selected (GTK_SELECTION_MODEL (self->model), position))
    gtk_selection_model_select_item (GTK_SELECTION_MODEL (self->model), position, TRUE);
  inspect_selected (self, TDM_INSPECT_OPEN);
  if (tdm_table_view_get_row (self, position) != TDM_NONE)
    g_signal_emit_by_name (self, "activated", tdm_table_view_get_row (self, position));
}

static void
tdm_table_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if ((changes & TDM_CHANGED_SEARCH) && TDM_TABLE_VIEW (pane)->follows_search)
    tdm_table_view_set_search (TDM_TABLE_VIEW (pane), view_state->search);
  if (!(changes & TDM_CHANGED_STYLE))
    return;
  tdm_table_view_fit_columns (TDM_TABLE_VIEW (pane));
  tdm_table_view_redraw (TDM_TABLE_VIEW (pane));
  tdm_table_view_show_sums (TDM_TABLE_VIEW (pane));
}

static void
tdm_table_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TdmTableView *self = TDM_TABLE_VIEW (object);

  if (id == PROP_TITLE)
    {
      tdm_widget_describe (self->columns, g_value_get_string (value), NULL);
      gtk_label_set_text (self->heading, g_value_get_string (value));
    }
  else if (id == PROP_FOLLOWS_SEARCH)
    self->follows_search = g_value_get_boolean (value);
  else if (g_value_get_boolean (value))
    {
      gtk_widget_set_visible (GTK_WIDGET (self->heading), TRUE);
      gtk_widget_add_css_class (GTK_WIDGET (self), "titled");
      gtk_box_reorder_child_after (GTK_BOX (self), self->footer, NULL);
      gtk_menu_button_set_direction (self->menu_button, GTK_ARROW_DOWN);
    }
}

/* GTK restyles the rows of a table on a hidden page too, whenever the focus or the page changes, and for a
 * few tables that takes several frames. It passes over what is not visible. */
static void
tdm_table_view_map (GtkWidget *widget)
{
  gtk_widget_set_visible (GTK_WIDGET (TDM_TABLE_VIEW (widget)->stack), TRUE);
  GTK_WIDGET_CLASS (tdm_table_view_parent_class)->map (widget);
}

static void
tdm_table_view_unmap (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (tdm_table_view_parent_class)->unmap (widget);
  gtk_widget_set_visible (GTK_WIDGET (TDM_TABLE_VIEW (widget)->stack), FALSE);
}

static void
tdm_table_view_forget_trace (TdmPane *pane)
{
  TdmTableView *self = TDM_TABLE_VIEW (pane);
  GtkWidget *owner = gtk_widget_get_ancestor (gtk_widget_get_parent (GTK_WIDGET (self)), TDM_TYPE_PANE);

  /* An owner that shows has heard of the change, and will not set a table again. */
  if (gtk_widget_get_mapped (owner))
    return;
  tdm_job_cancel (self->job);
  g_clear_pointer (&self->next_table, tdm_table_unref);

  G_GNUC_UNUSED g_autoptr (TdmTable) old = replace_rows (self, &(Request){ 0 });
}

static void
tdm_table_view_dispose (GObject *object)
{
  TdmTableView *self = TDM_TABLE_VIEW (object);

  /* The sorter signals a change while the columns are destroyed. */
  if (self->job != NULL)
    g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->columns), self);
  self->edited = NULL;
  g_clear_pointer (&self->job, tdm_job_free);
  g_clear_pointer (&self->export_job, tdm_job_free);
  g_clear_handle_id (&self->grow_source, g_source_remove);
  g_clear_handle_id (&self->fit_source, g_source_remove);
  g_clear_handle_id (&self->spinner_source, g_source_remove);
  g_clear_pointer (&self->column_widgets, g_ptr_array_unref);
  g_clear_object (&self->picture_widget);
  G_OBJECT_CLASS (tdm_table_view_parent_class)->dispose (object);
}

static void
tdm_table_view_finalize (GObject *object)
{
  TdmTableView *self = TDM_TABLE_VIEW (object);

  tdm_scratch_clear (&self->scratch);
  g_clear_pointer (&self->next_table, tdm_table_unref);
  g_clear_pointer (&self->table, tdm_table_unref);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_object (&self->menu);
  g_array_unref (self->identities);
  g_hash_table_unref (self->cells);
  g_hash_table_unref (self->toggled);
  g_object_unref (self->column_actions);
  g_object_unref (self->model);
  g_free (self->search);
  g_free (self->empty_title);
  g_free (self->empty_description);
  G_OBJECT_CLASS (tdm_table_view_parent_class)->finalize (object);
}

static void
tdm_table_view_class_init (TdmTableViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = tdm_table_view_set_property;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_table_view_forget_trace;
  object_class->dispose = tdm_table_view_dispose;
  object_class->finalize = tdm_table_view_finalize;
  widget_class->map = tdm_table_view_map;
  widget_class->unmap = tdm_table_view_unmap;
  TDM_PANE_CLASS (klass)->update = tdm_table_view_update;
  g_object_class_install_property (
      object_class, PROP_TITLE,
      g_param_spec_string ("title", NULL, NULL, "", G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      object_class, PROP_SHOWS_TITLE,
      g_param_spec_boolean ("shows-title", NULL, NULL, FALSE, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      object_class, PROP_FOLLOWS_SEARCH,
      g_param_spec_boolean ("follows-search", NULL, NULL, FALSE, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new ("picked", TDM_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("shown", TDM_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("activated", TDM_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  g_signal_new ("followed", TDM_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_UINT, G_TYPE_UINT);

  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("table/tdm-table-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, heading);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, scroller);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, menu_button);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, count);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, footer);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, sums);

  gtk_widget_class_bind_template_child (widget_class, TdmTableView, spinner);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, stack);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, empty);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, overlay);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, columns);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, editor);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, popover);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, table_menu);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, column_menu);
  gtk_widget_class_bind_template_child (widget_class, TdmTableView, sort_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_install_action (widget_class, "table.sort", "u", tdm_table_view_sort);
  gtk_widget_class_install_action (widget_class, "table.follow", "u", tdm_table_view_follow);
  tdm_table_view_install_export_actions (widget_class);
  tdm_table_view_install_group_actions (widget_class);
}

static void
tdm_table_view_init (TdmTableView *self)
{
  static const TdmJobKind kind = { .work = select_rows, .done = on_rows_selected, .clear = request_clear };

  self->model = g_object_new (TDM_TYPE_ROW_MODEL, NULL);
  self->identities = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  self->cells = g_hash_table_new (NULL, NULL);
  self->toggled = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->sort_column = TDM_NONE;
  self->empty_title = g_strdup ("");
  self->search = g_strdup ("");
  gtk_widget_init_template (GTK_WIDGET (self));
  self->job = tdm_job_new (&kind, self, NULL);
  gtk_column_view_set_model (self->columns, GTK_SELECTION_MODEL (self->model));
  g_signal_connect_object (self->model, "picked", G_CALLBACK (on_picked), self, G_CONNECT_SWAPPED);
  tdm_table_view_init_columns (self);
  tdm_table_view_init_widths (self);
  tdm_table_view_init_input (self);
  tdm_table_view_init_scrolling (self);
}
