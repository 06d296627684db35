/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-fact-list.h"

#define MAX_SHOWN_BYTES 2000
#define LONGEST_UNWRAPPED 20

struct _TdmFactList
{
  TdmPane parent_instance;

  GPtrArray *labels; /* what each row is about: its static, untranslated label */
  GPtrArray *values; /* GtkLabel, borrowed */
};

G_DEFINE_FINAL_TYPE (TdmFactList, tdm_fact_list, TDM_TYPE_PANE)

/* Boxes share out their width by laying wrapping labels out over and over, so short ones do not wrap. */
static void
set_text (void *label, const char *text)
{
  gtk_label_set_text (label, text);
  gtk_label_set_wrap (label, g_utf8_strlen (text, -1) > LONGEST_UNWRAPPED);
}

static GtkWidget *
make_row (const char *label, const char *value)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12));
  GtkWidget *name =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "yalign", 0.0, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  GtkWidget *text =
      g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "justify", GTK_JUSTIFY_RIGHT, "hexpand", TRUE,
                    "selectable", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 24, NULL);

  set_text (name, label);
  set_text (text, value);
  gtk_widget_add_css_class (name, "dim-label");
  gtk_widget_add_css_class (text, "numeric");
  gtk_box_append (box, name);
  gtk_box_append (box, text);
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, "focusable", FALSE, NULL);
}

static GtkListBox *
add_section (TdmFactList *self, const TdmWord *section, const TdmProfile *profile)
{
  GtkListBox *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "margin-bottom",
                                   12, "css-classes", (const char *[]){ "boxed-list", "facts", NULL }, NULL);

  if (section != NULL && section->title != NULL)
    gtk_box_append (GTK_BOX (self),
                    g_object_new (GTK_TYPE_LABEL, "label", tdm_word_get_title (section, profile), "xalign",
                                  0.0, "css-classes", (const char *[]){ "heading", NULL }, NULL));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (list));
  return list;
}

static void
make_rows (TdmFactList *self, const GPtrArray *shown, const TdmProfile *profile)
{
  GtkListBox *list = NULL;

  /* GTK keeps the old size of a hidden box that gains children. */
  gtk_widget_queue_resize (GTK_WIDGET (self));
  tdm_box_remove_all (GTK_BOX (self));
  g_ptr_array_set_size (self->labels, 0);
  g_ptr_array_set_size (self->values, 0);
  for (guint i = 0; i < shown->len; i++)
    {
      const TdmFact *fact = shown->pdata[i];
      GtkWidget *row = make_row (tdm_fact_get_title (fact, profile), "");

      if (i == 0 || fact->section != ((const TdmFact *) shown->pdata[i - 1])->section)
        list = add_section (self, fact->section, profile);
      if (fact->explanation != NULL)
        gtk_widget_set_tooltip_text (row, _ (fact->explanation));
      gtk_list_box_append (list, row);
      g_ptr_array_add (self->labels, (void *) fact->title);
      g_ptr_array_add (self->values,
                       gtk_widget_get_last_child (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row))));
    }
}

/* Setting one, even to what it is, asks the X server where the pointer is. */
static void
set_tooltip (GtkWidget *widget, const char *text)
{
  if (g_strcmp0 (text, gtk_widget_get_tooltip_text (widget)) != 0)
    gtk_widget_set_tooltip_text (widget, text);
}

void
tdm_fact_list_set (TdmFactList *self, const TdmFacts *facts, const TdmUnits *units)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  bool same_rows = true;

  for (guint i = 0; i < facts->items->len; i++)
    {
      TdmFact *fact = &g_array_index (facts->items, TdmFact, i);

      if (!tdm_fact_applies (fact, &units->profile))
        continue;
      same_rows &= shown->len < self->labels->len && self->labels->pdata[shown->len] == fact->title;
      g_ptr_array_add (shown, fact);
    }
  if (!same_rows || shown->len != self->labels->len)
    make_rows (self, shown, &units->profile);

  for (guint i = 0; i < shown->len; i++)
    {
      TdmCell value = ((const TdmFact *) shown->pdata[i])->value;
      g_autofree char *whole = tdm_cell_to_string (value, units);
      g_autofree char *text = tdm_text_from_bytes (whole, MAX_SHOWN_BYTES);

      set_text (self->values->pdata[i], text);
      set_tooltip (self->values->pdata[i],
                   value.kind == TDM_CELL_BYTES ? tdm_format_exact_size (value.number).text : NULL);
    }
}

static void
tdm_fact_list_finalize (GObject *object)
{
  g_ptr_array_unref (TDM_FACT_LIST (object)->labels);
  g_ptr_array_unref (TDM_FACT_LIST (object)->values);
  G_OBJECT_CLASS (tdm_fact_list_parent_class)->finalize (object);
}

/* A value takes the focus when it is clicked, to be copied, but Tab does not stop at each. */
static gboolean
tdm_fact_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return FALSE;
}

static void
tdm_fact_list_class_init (TdmFactListClass *klass)
{
  GTK_WIDGET_CLASS (klass)->focus = tdm_fact_list_focus;
  G_OBJECT_CLASS (klass)->finalize = tdm_fact_list_finalize;
}

static void
tdm_fact_list_init (TdmFactList *self)
{
  self->labels = g_ptr_array_new ();
  self->values = g_ptr_array_new ();
  gtk_box_set_spacing (GTK_BOX (self), 6);
}
