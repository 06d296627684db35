/* SPDX-License-Identifier: MIT */

#include "tdm-inspection.h"

#include "report/tdm-document.h"
#include "report/tdm-private-paths.h"
#include "tdm-address.h"
#include "tdm-output.h"
#include "tdm-stack-table.h"

#include <glib/gi18n.h>

/* A longer text reads badly beside its label. */
#define LONGEST_FACT 48
/* A ticket needs examples rather than every row. */
#define MOST_COPIED_ROWS 30

TdmTarget
tdm_target_copy (const TdmTarget *self)
{
  TdmTarget copy = *self;

  copy.text = g_strdup (self->text);
  if (self->table != NULL)
    tdm_table_ref (self->table);
  if (self->summary != NULL)
    tdm_summary_ref (self->summary);
  if (self->comparison != NULL)
    tdm_comparison_ref (self->comparison);
  return copy;
}

void
tdm_target_clear (TdmTarget *self)
{
  g_free (self->text);
  g_clear_pointer (&self->table, tdm_table_unref);
  g_clear_pointer (&self->summary, tdm_summary_unref);
  g_clear_pointer (&self->comparison, tdm_comparison_unref);
  *self = (TdmTarget){ 0 };
}

TdmInspection *
tdm_inspection_new (const TdmTrace *trace, const TdmUnits *units, uint64_t ticks, const TdmState *state)
{
  TdmInspection *self = g_new (TdmInspection, 1);

  *self = (TdmInspection){
    .trace = tdm_trace_ref (trace),
    .units = *units,
    .ticks = ticks,
    .state = state != NULL ? tdm_state_ref (state) : NULL,
    .kind = "",
    .paragraphs = g_ptr_array_new_with_free_func (g_free),
    .facts = tdm_facts_new (),
    .resource = TDM_NONE,
    .allocation = TDM_NONE,
  };
  return self;
}

void
tdm_inspection_free (TdmInspection *self)
{
  for (size_t i = 0; i < self->n_lists; i++)
    tdm_table_unref (self->lists[i].table);
  tdm_facts_free (self->facts);
  g_ptr_array_unref (self->paragraphs);
  g_free (self->warning);
  g_free (self->title);
  g_free (self->markdown);
  g_clear_pointer (&self->state, tdm_state_unref);
  tdm_trace_unref (self->trace);
  g_free (self);
}

void
tdm_inspection_add_paragraph (TdmInspection *self, char *text)
{
  if (text != NULL && *text != '\0')
    g_ptr_array_add (self->paragraphs, text);
  else
    g_free (text);
}

/* An inspector is narrow. */
static const char *const resource_columns[] = {
  "name", "size_bytes", "presence", "created_ticks", "destroyed_ticks", "call_site", NULL
};

TdmList *
tdm_inspection_add_list (TdmInspection *self, const char *title, TdmTable *table)
{
  g_autoptr (TdmTable) taken = table;

  if (table == NULL || table->n_rows == 0)
    return NULL;
  g_assert (self->n_lists < TDM_MAX_LISTS);
  self->lists[self->n_lists] =
      (TdmList){ .title = title,
                 .table = g_steal_pointer (&taken),
                 .columns = tdm_table_is_of_resources (table) ? resource_columns : NULL,
                 .notable_row = TDM_NONE };
  return &self->lists[self->n_lists++];
}

void
tdm_inspection_add_stack (TdmInspection *self, uint32_t stack)
{
  tdm_inspection_add_list (self, _ ("Call Stack"), tdm_stack_table_new (self->trace, stack));
}

bool
tdm_inspection_add_occupants (TdmInspection *self, const char *title, uint64_t address)
{
  static const char *const owner_columns[] = { "name", "offset_bytes", "fate", NULL };
  static const char *const neighbour_columns[] = { "name", "distance_bytes", "side", NULL };
  TdmList *owners = tdm_inspection_add_list (
      self, title,
      tdm_address_table_new (self->trace, address, TDM_ADDRESS_BINDINGS | TDM_ADDRESS_ALLOCATIONS));
  TdmList *neighbours = tdm_inspection_add_list (
      self, _ ("Neighbours"), tdm_address_table_new (self->trace, address, TDM_ADDRESS_NEIGHBOURS));

  if (owners != NULL)
    owners->columns = owner_columns;
  if (neighbours != NULL)
    neighbours->columns = neighbour_columns;
  return owners != NULL;
}

static void
add_cell (TdmInspection *self, const TdmColumn *column, TdmCell cell)
{
  if (cell.kind == TDM_CELL_TEXT && g_utf8_strlen (cell.text, -1) > LONGEST_FACT)
    {
      tdm_inspection_add_paragraph (self, g_strdup (cell.text));
      return;
    }

  TdmWord word = {
    .title = column->title, .explanation = column->explanation, .noun = column->noun, .needs = column->needs
  };

  tdm_facts_add_word (self->facts, &word, cell);
}

void
tdm_inspection_add_cells (TdmInspection *self, const TdmTable *table, uint32_t row, TdmColumnSet columns)
{
  g_auto (TdmScratch) scratch = { 0 };

  uint8_t order[TDM_MAX_COLUMNS];

  tdm_table_kind_get_order (&table->kind, order);
  for (uint32_t i = 0; i < table->kind.n_columns; i++)
    {
      uint32_t column = order[i];
      TdmCell cell = tdm_table_get_cell (table, row, column, &scratch);
      bool is_blank = cell.kind == TDM_CELL_NULL || (cell.kind == TDM_CELL_TEXT && *cell.text == '\0');

      if ((columns >> column & 1) && tdm_profile_has (&self->units.profile, table->kind.columns[column].needs)
          && !is_blank)
        add_cell (self, &table->kind.columns[column], cell);
    }
}

static void
write_list (const TdmDocument *document, const TdmList *list)
{
  const TdmProfile *profile = &document->units.profile;
  TdmColumnSet columns = tdm_table_kind_get_default_columns (&list->table->kind, profile);
  TdmExcerpt excerpt = { .table = list->table,
                         .columns = tdm_table_drop_empty_columns (list->table, columns) };

  tdm_document_add_heading (document, list->title);
  tdm_document_add_table (document, &excerpt, MOST_COPIED_ROWS);
}

static TdmFacts *
describe_origin (const TdmTrace *trace)
{
  g_autofree char *file = g_filename_display_basename (trace->path);
  TdmFacts *facts = tdm_facts_new ();

  tdm_facts_add (facts, NULL, N_ ("File"), tdm_cell_text (file));
  tdm_facts_add (facts, NULL, N_ ("Program"), tdm_cell_text (trace->system.program));
  tdm_facts_add (facts, NULL, N_ ("GPU"), tdm_cell_text (trace->system.gpu));
  tdm_facts_add (facts, NULL, N_ ("Driver"), tdm_cell_text (trace->system.driver));
  tdm_facts_add (facts, NULL, N_ ("Driver version"), tdm_cell_text (trace->system.driver_version));
  return facts;
}

static void
write_markdown (FILE *out, void *data)
{
  const TdmInspection *self = data;
  TdmDocument document = { .out = out, .format = TDM_DOCUMENT_MARKDOWN, .units = self->units };
  g_autoptr (TdmFacts) origin = describe_origin (self->trace);

  tdm_document_begin (&document, self->title);
  if (self->warning != NULL)
    tdm_document_add_paragraph (&document, self->warning);
  for (guint i = 0; i < self->paragraphs->len; i++)
    tdm_document_add_paragraph (&document, self->paragraphs->pdata[i]);
  if (self->facts->items->len > 0)
    tdm_document_add_facts (&document, self->facts);
  for (size_t i = 0; i < self->n_lists; i++)
    write_list (&document, &self->lists[i]);
  tdm_document_add_heading (&document, _ ("Trace"));
  tdm_document_add_facts (&document, origin);
  tdm_document_end (&document);
}

char *
tdm_inspection_to_markdown (const TdmInspection *self)
{
  g_autofree char *text = self->markdown != NULL ? g_strdup (self->markdown)
                                                 : tdm_output_to_string (write_markdown, (void *) self);

  return text != NULL ? tdm_text_hide_homes (text) : NULL;
}
