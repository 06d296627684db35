/* SPDX-License-Identifier: MIT */

#include "events/tdm-address-pane.h"

#include "tdm-address.h"
#include "widgets/tdm-table-view.h"

struct _TdmAddressPane
{
  TdmPane parent_instance;

  GtkEditable *entry;
  GtkStack *stack;
  AdwStatusPage *prompt;
  GtkLabel *heading;
  TdmTableView *owners;
  TdmTableView *neighbours;

  TdmJob *job;
};

G_DEFINE_FINAL_TYPE (TdmAddressPane, tdm_address_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  uint64_t address;
  TdmTable *owners;
  TdmTable *neighbours;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->owners = tdm_address_table_new (request->trace, request->address,
                                           TDM_ADDRESS_BINDINGS | TDM_ADDRESS_ALLOCATIONS);
  request->neighbours = tdm_address_table_new (request->trace, request->address, TDM_ADDRESS_NEIGHBOURS);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_trace_unref (request->trace);
  g_clear_pointer (&request->owners, tdm_table_unref);
  g_clear_pointer (&request->neighbours, tdm_table_unref);
}

static void
on_done (void *owner, void *data)
{
  TdmAddressPane *self = owner;
  const Request *request = data;

  tdm_label_printf (self->heading, _ ("Ever at %s"), tdm_format_address (request->address).text);
  tdm_table_view_set_table (self->owners, request->owners);
  tdm_table_view_set_table (self->neighbours, request->neighbours);
  gtk_stack_set_visible_child_name (self->stack, "found");
}

static void
on_search_changed (TdmAddressPane *self)
{
  const char *text = gtk_editable_get_text (self->entry);
  const TdmTrace *trace = tdm_pane_get_view_state (self)->trace;
  g_autofree char *word = tdm_text_fold (text);
  uint64_t address =
      g_str_equal (word, "fault") && trace->system.crash != NULL ? tdm_trace_find_fault_address (trace) : 0;

  if (address != 0 || tdm_parse_address (text, &address))
    {
      tdm_job_submit (self->job, &(Request){ tdm_trace_ref (trace), address }, sizeof (Request));
      return;
    }
  tdm_job_cancel (self->job);
  adw_status_page_set_title (self->prompt,
                             *text == '\0' ? _ ("Who Had This Address?") : _ ("Not an Address"));
  gtk_stack_set_visible_child_name (self->stack, "prompt");
}

/* The next address that is pasted replaces the last. */
static void
select_address (TdmAddressPane *self)
{
  gtk_editable_select_region (self->entry, 0, -1);
}

/* Ctrl+L moves no focus when the field already has it. */
static gboolean
on_key (TdmAddressPane *self, guint key, guint code, GdkModifierType modifiers)
{
  if (key == GDK_KEY_l && (modifiers & GDK_CONTROL_MASK))
    select_address (self);
  return FALSE;
}

void
tdm_open_address_row (TdmTableView *view, uint32_t row)
{
  uint64_t ticks;
  TdmSubject subject = tdm_address_table_get (tdm_table_view_get_table (view), row, &ticks);

  tdm_session_show_subject (tdm_pane_get_session (view), subject, ticks);
}

static void
tdm_address_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if (changes & TDM_CHANGED_TRACE)
    on_search_changed (TDM_ADDRESS_PANE (pane));
}

static void
tdm_address_pane_class_init (TdmAddressPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_address_pane_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("events/tdm-address-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmAddressPane, entry);
  gtk_widget_class_bind_template_child (widget_class, TdmAddressPane, stack);
  gtk_widget_class_bind_template_child (widget_class, TdmAddressPane, prompt);
  gtk_widget_class_bind_template_child (widget_class, TdmAddressPane, heading);
  gtk_widget_class_bind_template_child (widget_class, TdmAddressPane, owners);
  gtk_widget_class_bind_template_child (widget_class, TdmAddressPane, neighbours);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, select_address);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
}

static void
link_rows (TdmTableView *view)
{
  g_signal_connect (view, "activated", G_CALLBACK (tdm_open_address_row), NULL);
  g_signal_connect (view, "followed", G_CALLBACK (tdm_open_address_row), NULL);
}

static void
tdm_address_pane_init (TdmAddressPane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear, true };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_table_view_set_empty_text (self->owners, _ ("Nothing Was Ever There"),
                                 _ ("An overrun of a neighbour below may have reached it."));
  tdm_table_view_set_empty_text (self->neighbours, _ ("No Neighbours"),
                                 _ ("No other resource was ever bound."));
  link_rows (self->owners);
  link_rows (self->neighbours);
}
