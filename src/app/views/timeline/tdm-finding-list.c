/* SPDX-License-Identifier: MIT */

#include "tdm-finding-list.h"

#include <glib/gi18n.h>

#include "summary/tdm-summary.h"

/* Each row is several widgets that wrap. */
#define MOST_LISTED 100

struct _TdmFindingList
{
  TdmPane parent_instance;
  GtkLabel *heading;
  GtkListBox *list;
  GtkLabel *summary;
  bool is_syncing;
};

G_DEFINE_FINAL_TYPE (TdmFindingList, tdm_finding_list, TDM_TYPE_PANE)

static GtkWidget *
make_label (const char *text, const char *style)
{
  g_autofree char *printable = tdm_text_printable (text);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                    "css-classes", (const char *[]){ style, NULL }, NULL);

  tdm_label_printf (GTK_LABEL (label), "%s", printable);
  return label;
}

static GtkWidget *
make_row (const TdmFinding *finding, guint index)
{
  const TdmWord *severity = &tdm_finding_severity_words[finding->severity];
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9));
  GtkBox *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2,
                                "hexpand", TRUE, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  GtkWidget *title =
      make_label (finding->title, finding->severity >= TDM_FINDING_ADVICE ? "body" : "heading");
  g_autofree char *spoken =
      g_strdup_printf ("%s: %s", _ (severity->title), gtk_label_get_text (GTK_LABEL (title)));

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", tdm_format_count (index + 1).text,
                                     "tooltip-text", _ (severity->title), "valign", GTK_ALIGN_START,
                                     "css-classes", (const char *[]){ "flag", severity->key, NULL }, NULL));
  gtk_box_append (box, GTK_WIDGET (texts));
  gtk_box_append (texts, title);
  gtk_box_append (texts, make_label (finding->detail->str, "detail"));
  tdm_widget_describe (row, spoken, NULL);
  return row;
}

static void
show_findings (TdmFindingList *self, const TdmViewState *view_state)
{
  guint length = view_state->findings->items->len;
  g_autofree char *checks = tdm_findings_describe_checks (view_state->findings);
  g_autofree char *peak = tdm_text_printable (view_state->peak_sentence);

  while (gtk_list_box_get_row_at_index (self->list, 0) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
  for (guint i = 0; i < MIN (length, MOST_LISTED); i++)
    gtk_list_box_append (self->list, make_row (tdm_findings_get (view_state->findings, i), i));
  gtk_widget_set_visible (GTK_WIDGET (self->list), length > 0);
  if (length == 0)
    gtk_label_set_text (self->heading, _ ("Nothing Found"));
  else
    tdm_label_printf (self->heading, ngettext ("%s Finding", "%s Findings", length),
                      tdm_format_count (length).text);
  tdm_label_printf (self->summary, "%s\n\n%s", peak,
                    length > MOST_LISTED ? _ ("Export a report to see all findings.") : checks);
}

static void
tdm_finding_list_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmFindingList *self = TDM_FINDING_LIST (pane);

  self->is_syncing = true;
  if ((changes & TDM_CHANGED_FINDINGS) && view_state->findings != NULL)
    show_findings (self, view_state);
  if (changes & TDM_CHANGED_FINDING)
    gtk_list_box_select_row (self->list, view_state->finding != TDM_NONE ? gtk_list_box_get_row_at_index (
                                             self->list, (int) view_state->finding)
                                                                         : NULL);
  self->is_syncing = false;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "findings.open", view_state->finding != TDM_NONE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "findings.copy", view_state->finding != TDM_NONE);
}

static void
on_selected (TdmFindingList *self, GtkListBoxRow *row)
{
  if (!self->is_syncing && gtk_widget_get_mapped (GTK_WIDGET (self)))
    tdm_session_open_finding (tdm_pane_get_session (self),
                              row != NULL ? (uint32_t) gtk_list_box_row_get_index (row) : TDM_NONE);
}

static void
open_selected (TdmFindingList *self)
{
  tdm_session_open_finding (tdm_pane_get_session (self), tdm_pane_get_view_state (self)->finding);
}

static void
on_open (GtkWidget *widget, const char *name, GVariant *parameter)
{
  open_selected (TDM_FINDING_LIST (widget));
}

static void
on_copy (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_activate_action (widget, "win.copy-inspector", NULL);
}

static void
tdm_finding_list_class_init (TdmFindingListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_finding_list_update;
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/timeline/tdm-finding-list.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmFindingList, heading);
  gtk_widget_class_bind_template_child (widget_class, TdmFindingList, list);
  gtk_widget_class_bind_template_child (widget_class, TdmFindingList, summary);
  gtk_widget_class_bind_template_callback (widget_class, on_selected);
  gtk_widget_class_bind_template_callback (widget_class, open_selected);
  gtk_widget_class_install_action (widget_class, "findings.open", NULL, on_open);
  gtk_widget_class_install_action (widget_class, "findings.copy", NULL, on_copy);
}

static void
tdm_finding_list_init (TdmFindingList *self)
{
  static const TdmKey keys[] = { { .trigger = "<Control>c", .action = "findings.copy" },
                                 { .trigger = "Escape", .action = "win.show-all-groups" } };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_widget_add_keys (GTK_WIDGET (self), keys, G_N_ELEMENTS (keys));
}
