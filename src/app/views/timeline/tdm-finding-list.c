/* SPDX-License-Identifier: MIT */

#include "views/timeline/tdm-finding-list.h"

#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>

/* Each row is several widgets that wrap. */
#define MOST_LISTED 100

typedef struct
{
  GtkListBoxRow *widget;
  GtkLabel *saving;
  uint32_t finding;
  uint32_t lead; /* the finding that it is folded under, or TDM_NONE */
} Row;

struct _TdmFindingList
{
  TdmPane parent_instance;

  GtkListBox *list;
  GtkWidget *overflow;
  Row rows[MOST_LISTED];
  size_t n_rows;
  bool is_syncing;
};

G_DEFINE_FINAL_TYPE (TdmFindingList, tdm_finding_list, TDM_TYPE_PANE)

static GtkLabel *
add_label (GtkBox *box, const char *text, const char *style)
{
  g_autofree char *printable = tdm_text_printable (text);
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                  PANGO_WRAP_WORD_CHAR, "css-classes", (const char *[]){ style, NULL }, NULL);

  tdm_label_printf (label, "%s", printable);
  gtk_box_append (box, GTK_WIDGET (label));
  return label;
}

static void
add_row (TdmFindingList *self, const TdmFindings *findings, Row row, guint n_followers)
{
  const TdmFinding *finding = tdm_findings_get (findings, row.finding);
  const TdmWord *severity = &tdm_finding_severity_words[finding->severity];
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9));
  GtkBox *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2,
                                "hexpand", TRUE, NULL);
  GtkLabel *title =
      add_label (texts, finding->title, finding->severity >= TDM_FINDING_ADVICE ? "body" : "heading");
  g_autofree char *spoken = g_strdup_printf ("%s: %s", _ (severity->title), gtk_label_get_text (title));
  g_autofree char *kind =
      g_strdup_printf ("%s: %s", _ (severity->title), _ (finding->kind->word.explanation));

  if (row.lead == TDM_NONE)
    add_label (texts, finding->detail->str, "detail");
  row.saving = add_label (texts, "", "saving");
  if (n_followers > 0)
    tdm_label_printf (
        add_label (texts, "", "accent"),
        ngettext ("%u more finding has this cause", "%u more findings have this cause", n_followers),
        n_followers);
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", tdm_format_count (row.finding + 1).text,
                                     "tooltip-text", kind, "valign", GTK_ALIGN_START, "css-classes",
                                     (const char *[]){ "flag", severity->key, NULL }, NULL));
  gtk_box_append (box, GTK_WIDGET (texts));
  row.widget = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "visible", row.lead == TDM_NONE, NULL);
  tdm_widget_set_class (GTK_WIDGET (row.widget), "follower", row.lead != TDM_NONE);
  tdm_widget_describe (row.widget, spoken, NULL);
  gtk_list_box_append (self->list, GTK_WIDGET (row.widget));
  self->rows[self->n_rows++] = row;
}

static bool
has_row (const TdmFindingList *self, uint32_t finding)
{
  for (size_t i = 0; i < self->n_rows; i++)
    if (self->rows[i].finding == finding)
      return true;
  return false;
}

static void
show_findings (TdmFindingList *self, const TdmFindings *findings)
{
  while (self->n_rows > 0)
    gtk_list_box_remove (self->list, GTK_WIDGET (self->rows[--self->n_rows].widget));
  for (uint32_t lead = 0; lead < findings->items->len && self->n_rows < MOST_LISTED; lead++)
    {
      if (has_row (self, lead))
        continue;

      g_autoptr (GArray) followers = tdm_findings_list_followers (findings, lead);

      add_row (self, findings, (Row){ .finding = lead, .lead = TDM_NONE }, followers->len);
      for (guint i = 0; i < followers->len && self->n_rows < MOST_LISTED; i++)
        add_row (self, findings, (Row){ .finding = g_array_index (followers, uint32_t, i), .lead = lead }, 0);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->list), self->n_rows > 0);
  gtk_widget_set_visible (self->overflow, self->n_rows < findings->items->len);
}

/* Marks the findings that would bring the peak under the budget. */
static void
show_saving (const Row *row, const TdmViewState *view_state)
{
  const TdmSummary *summary = view_state->summary;
  uint32_t n_savings =
      view_state->budget > 0 ? tdm_summary_fit_budget (summary, view_state->budget).n_savings : 0;
  uint64_t size = 0;

  for (uint32_t i = 0; i < n_savings; i++)
    if (tdm_summary_get_saving (summary, i)->finding == row->finding)
      size = tdm_summary_get_saving (summary, i)->size;
  tdm_label_printf (row->saving, _ ("Would take %s off the peak"),
                    tdm_format_size (&view_state->units, size).text);
  gtk_widget_set_visible (GTK_WIDGET (row->saving), size > 0);
  if (size > 0)
    gtk_widget_set_visible (GTK_WIDGET (row->widget), TRUE);
}

static void
show_selection (TdmFindingList *self, uint32_t finding)
{
  GtkListBoxRow *selected = NULL;

  for (const Row *row = self->rows; finding != TDM_NONE && row < self->rows + self->n_rows; row++)
    {
      if (row->finding == finding)
        selected = row->widget;
      if (row->finding == finding || row->lead == finding)
        gtk_widget_set_visible (GTK_WIDGET (row->widget), TRUE);
    }
  gtk_list_box_select_row (self->list, selected);
}

static void
tdm_finding_list_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmFindingList *self = TDM_FINDING_LIST (pane);

  if (view_state->summary == NULL)
    return;

  self->is_syncing = true;
  if (changes & TDM_CHANGED_FINDINGS)
    show_findings (self, view_state->summary->findings);
  if (changes & (TDM_CHANGED_FINDINGS | TDM_CHANGED_BUDGET))
    for (size_t i = 0; i < self->n_rows; i++)
      show_saving (&self->rows[i], view_state);
  if (changes & TDM_CHANGED_FINDING)
    show_selection (self, view_state->finding);
  self->is_syncing = false;
}

static void
open_row (TdmFindingList *self, GtkListBoxRow *row)
{
  if (!self->is_syncing && gtk_widget_get_mapped (GTK_WIDGET (self)))
    tdm_session_open_finding (tdm_pane_get_session (self),
                              row != NULL ? self->rows[gtk_list_box_row_get_index (row)].finding : TDM_NONE);
}

/* Selecting the row has opened it, unless the user has closed the inspector since. */
static void
on_activated (TdmFindingList *self, GtkListBoxRow *row)
{
  open_row (self, row);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.focus-inspector", NULL);
}

/* Tab only passes through, whereas GTK would select the row that it stops at. */
static gboolean
tdm_finding_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  TdmFindingList *self = TDM_FINDING_LIST (widget);

  if (direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD)
    return tdm_pane_focus_as_one (widget, direction);
  if (gtk_widget_get_focus_child (widget) != NULL || self->n_rows == 0)
    return FALSE;

  GtkListBoxRow *selected = gtk_list_box_get_selected_row (self->list);

  return gtk_widget_grab_focus (GTK_WIDGET (selected != NULL ? selected : self->rows[0].widget));
}

static void
tdm_finding_list_class_init (TdmFindingListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_finding_list_update;
  widget_class->focus = tdm_finding_list_focus;
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/timeline/tdm-finding-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmFindingList, list);
  gtk_widget_class_bind_template_child (widget_class, TdmFindingList, overflow);
  gtk_widget_class_bind_template_callback (widget_class, open_row);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
tdm_finding_list_init (TdmFindingList *self)
{
  static const TdmKey keys[] = { { .trigger = "<Control>c", .action = "win.copy-inspector" },
                                 { .trigger = "Escape", .action = "win.show-all-groups" } };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_widget_add_keys (GTK_WIDGET (self), keys, G_N_ELEMENTS (keys));
}
