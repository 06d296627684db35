/* SPDX-License-Identifier: MIT */

#include "help/tdm-help-window.h"

#include "help/tdm-markdown.h"
#include "tdm-program.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-pane.h"

#define CONTENTS_PAGE "index"
#define SUFFIX ".md"
#define ANCHOR_KEY "tdm-anchor"
#define LEAST_CELL_CHARACTERS 12
#define INDENT_PIXELS 9

struct _TdmHelpWindow
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;

  GtkScrolledWindow *scroller;
  GtkBox *page;

  GPtrArray *history; /* the links that were followed; the last one shows */
};

G_DEFINE_FINAL_TYPE (TdmHelpWindow, tdm_help_window, ADW_TYPE_WINDOW)

static gboolean show_last (GtkWidget *widget, GdkFrameClock *clock, void *data);

static char *
locate (const char *name)
{
  g_autofree char *folder = tdm_program_get_folder (TDM_FOLDER_HELP);

  return g_build_filename (folder, name, NULL);
}

static gboolean
on_link (TdmHelpWindow *self, const char *link)
{
  if (g_uri_peek_scheme (link) != NULL)
    return FALSE;

  g_autofree char *current = g_strdup (self->history->pdata[self->history->len - 1]);

  current[strcspn (current, "#")] = '\0';
  g_ptr_array_add (self->history, g_strconcat (*link == '#' ? current : "", link, NULL));
  /* Not at once, since GTK still uses the label that was clicked. */
  gtk_widget_add_tick_callback (GTK_WIDGET (self), show_last, NULL, NULL);
  return TRUE;
}

static GtkWidget *
make_label (TdmHelpWindow *self, const char *text, const char *style)
{
  g_autofree char *markup = tdm_markdown_to_markup (text);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "yalign", 0.0,
                                   "css-classes", (const char *[]){ style, NULL }, NULL);

  g_signal_connect_swapped (label, "activate-link", G_CALLBACK (on_link), self);
  return label;
}

static GtkWidget *
make_heading (TdmHelpWindow *self, const TdmMarkdownBlock *block)
{
  static const char *const styles[] = { "title-1", "title-3", "heading" };
  GtkWidget *label =
      make_label (self, block->text->str, styles[MIN (block->level, G_N_ELEMENTS (styles)) - 1]);

  gtk_widget_set_margin_top (label, 12);
  g_object_set_data_full (G_OBJECT (label), ANCHOR_KEY, tdm_markdown_make_anchor (block->text->str), g_free);
  return label;
}

static GtkWidget *
make_item (TdmHelpWindow *self, const TdmMarkdownBlock *block)
{
  GtkBox *box =
      g_object_new (GTK_TYPE_BOX, "spacing", 9, "margin-start", (block->level + 1) * INDENT_PIXELS, NULL);
  GtkWidget *text = make_label (self, block->text->str, "body");

  gtk_widget_set_hexpand (text, TRUE);
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", block->label, "yalign", 0.0, NULL));
  gtk_box_append (box, text);
  return GTK_WIDGET (box);
}

static GtkWidget *
make_code (const TdmMarkdownBlock *block)
{
  return g_object_new (GTK_TYPE_LABEL, "label", block->text->str, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "selectable", TRUE, "css-classes",
                       (const char *[]){ "monospace", "code", NULL }, NULL);
}

static GtkWidget *
make_picture (const TdmMarkdownBlock *block)
{
  g_autofree char *path = locate (block->label);
  GtkWidget *picture = gtk_picture_new_for_filename (path);

  gtk_picture_set_alternative_text (GTK_PICTURE (picture), block->text->str);
  return picture;
}

static void
add_table_row (TdmHelpWindow *self, const TdmMarkdownBlock *block)
{
  g_auto (GStrv) cells = tdm_markdown_split_row (block->text->str);
  GtkWidget *grid = gtk_widget_get_last_child (GTK_WIDGET (self->page));
  bool is_heading = block->level > 0;
  int row = 0;

  if (is_heading || !GTK_IS_GRID (grid))
    {
      grid = gtk_grid_new ();
      gtk_box_append (self->page, grid);
    }
  while (gtk_grid_get_child_at (GTK_GRID (grid), 0, row) != NULL)
    row++;
  for (int column = 0; cells[column] != NULL; column++)
    {
      GtkWidget *label = make_label (self, cells[column], is_heading ? "heading" : "body");

      /* Otherwise a column of long texts would squeeze its neighbours to single letters. */
      gtk_label_set_width_chars (
          GTK_LABEL (label),
          (int) MIN (g_utf8_strlen (gtk_label_get_text (GTK_LABEL (label)), -1), LEAST_CELL_CHARACTERS));
      gtk_widget_set_hexpand (label, cells[column + 1] == NULL);
      gtk_grid_attach (GTK_GRID (grid), label, column, row, 1, 1);
    }
}

static void
add_block (TdmHelpWindow *self, const TdmMarkdownBlock *block)
{
  switch (block->kind)
    {
    case TDM_MARKDOWN_HEADING:
      gtk_box_append (self->page, make_heading (self, block));
      break;
    case TDM_MARKDOWN_PARAGRAPH:
      gtk_box_append (self->page, make_label (self, block->text->str, "body"));
      break;
    case TDM_MARKDOWN_ITEM:
      gtk_box_append (self->page, make_item (self, block));
      break;
    case TDM_MARKDOWN_CODE:
      gtk_box_append (self->page, make_code (block));
      break;
    case TDM_MARKDOWN_IMAGE:
      gtk_box_append (self->page, make_picture (block));
      break;
    case TDM_MARKDOWN_TABLE_ROW:
      add_table_row (self, block);
      break;
    }
}

/* A heading has no place until the page has been laid out. */
static gboolean
scroll_to_heading (GtkWidget *heading, GdkFrameClock *clock, void *data)
{
  TdmHelpWindow *self = data;
  graphene_rect_t bounds;

  if (gtk_widget_get_height (heading) == 0)
    return G_SOURCE_CONTINUE;
  if (gtk_widget_compute_bounds (heading, GTK_WIDGET (self->page), &bounds))
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), bounds.origin.y);
  return G_SOURCE_REMOVE;
}

static void
show_page (TdmHelpWindow *self, const char *name)
{
  g_autofree char *path = locate (name);
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;

  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (self->scroller));
  tdm_box_remove_all (self->page);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  adw_window_title_set_subtitle (self->title, "");
  if (!g_file_get_contents (path, &text, NULL, &error))
    {
      gtk_box_append (self->page, g_object_new (GTK_TYPE_LABEL, "label", error->message, "wrap", TRUE, NULL));
      return;
    }

  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GArray) blocks = tdm_markdown_parse (valid);

  for (guint i = 0; i < blocks->len; i++)
    add_block (self, &g_array_index (blocks, TdmMarkdownBlock, i));
  if (blocks->len > 0)
    adw_window_title_set_subtitle (self->title, g_array_index (blocks, TdmMarkdownBlock, 0).text->str);
}

static gboolean
show_last (GtkWidget *widget, GdkFrameClock *clock, void *data)
{
  TdmHelpWindow *self = TDM_HELP_WINDOW (widget);
  g_auto (GStrv) parts = g_strsplit (self->history->pdata[self->history->len - 1], "#", 2);

  show_page (self, parts[0]);
  gtk_widget_action_set_enabled (widget, "help.back", self->history->len > 1);
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->page));
       child != NULL && parts[1] != NULL; child = gtk_widget_get_next_sibling (child))
    if (g_strcmp0 (g_object_get_data (G_OBJECT (child), ANCHOR_KEY), parts[1]) == 0)
      gtk_widget_add_tick_callback (child, scroll_to_heading, self, NULL);
  return G_SOURCE_REMOVE;
}

static void
go_to_page (TdmHelpWindow *self, const char *page)
{
  int name_length = (int) strcspn (page, "#");

  g_ptr_array_add (self->history,
                   g_strdup_printf ("%.*s%s%s", name_length, page, SUFFIX, page + name_length));
  show_last (GTK_WIDGET (self), NULL, NULL);
}

static void
show_contents (TdmHelpWindow *self)
{
  go_to_page (self, CONTENTS_PAGE);
}

static void
on_back (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TdmHelpWindow *self = TDM_HELP_WINDOW (widget);

  if (self->history->len < 2)
    return;
  g_ptr_array_remove_index (self->history, self->history->len - 1);
  show_last (widget, NULL, NULL);
}

void
tdm_help_show (GtkApplication *application, const char *page)
{
  TdmHelpWindow *self = NULL;

  for (const GList *item = gtk_application_get_windows (application); item != NULL; item = item->next)
    if (TDM_IS_HELP_WINDOW (item->data))
      self = item->data;
  if (self == NULL)
    self = g_object_new (TDM_TYPE_HELP_WINDOW, "application", application, NULL);
  go_to_page (self, page != NULL ? page : CONTENTS_PAGE);
  gtk_window_present (GTK_WINDOW (self));
}

static void
tdm_help_window_finalize (GObject *object)
{
  g_ptr_array_unref (TDM_HELP_WINDOW (object)->history);
  G_OBJECT_CLASS (tdm_help_window_parent_class)->finalize (object);
}

static void
tdm_help_window_class_init (TdmHelpWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tdm_help_window_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("help/tdm-help-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmHelpWindow, title);

  gtk_widget_class_bind_template_child (widget_class, TdmHelpWindow, scroller);
  gtk_widget_class_bind_template_child (widget_class, TdmHelpWindow, page);
  gtk_widget_class_bind_template_callback (widget_class, show_contents);
  gtk_widget_class_install_action (widget_class, "help.back", NULL, on_back);
}

static void
tdm_help_window_init (TdmHelpWindow *self)
{
  static const TdmKey keys[] = { { .trigger = "<Alt>Left|Back", .action = "help.back" },
                                 { .trigger = "Escape", .action = "window.close" } };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->history = g_ptr_array_new_with_free_func (g_free);
  tdm_widget_add_keys (GTK_WIDGET (self), keys, G_N_ELEMENTS (keys));
}
