/* SPDX-License-Identifier: MIT */

#include "tdm-stack-table.h"

#include "calls/tdm-stacks.h"

#include <glib/gi18n.h>

enum
{
  COLUMN_FUNCTION,
  COLUMN_LINE,
  COLUMN_FILE,
  COLUMN_MODULE,
  COLUMN_OFFSET,
  COLUMN_INLINED,
  N_COLUMNS
};

typedef struct
{
  TdmTrace *trace;
  TdmStackEntry entries[TDM_MAX_STACK_ENTRIES];
} Rows;

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmStacks *stacks = &rows->trace->stacks;
  TdmStackEntry entry = rows->entries[row];
  const TdmStackFrame *frame = &stacks->frames.items[entry.frame];
  TdmLocation location = tdm_stack_entry_get_location (stacks, entry);

  switch (column)
    {
    case COLUMN_FUNCTION:
      if (location.function != TDM_NONE)
        return tdm_cell_text (tdm_stacks_get_text (stacks, location.function));
      tdm_stack_entry_append (stacks, entry, TDM_STACK_FUNCTION, tdm_scratch_begin_text (scratch));
      return tdm_cell_text (scratch->text->str);
    case COLUMN_LINE:
      return tdm_cell_if_known (TDM_CELL_ID, location.line);
    case COLUMN_FILE:
      return tdm_cell_text (tdm_stacks_get_text (stacks, location.file));
    case COLUMN_MODULE:
      return tdm_cell_text (tdm_stack_entry_get_module (stacks, entry));
    case COLUMN_OFFSET:
      return tdm_cell_address (frame->offset);
    default:
      return tdm_cell_flag (entry.location != TDM_NONE
                            && entry.location + 1 < frame->first_location + frame->n_locations);
    }
}

static void
rows_free (void *data)
{
  tdm_trace_unref (((Rows *) data)->trace);
  g_free (data);
}

TdmTable *
tdm_stack_table_new (const TdmTrace *trace, uint32_t stack)
{
  static const TdmColumn columns[N_COLUMNS] = {
    [COLUMN_FUNCTION] = {
      .key = "function",
      .title = N_ ("Function"),
      .explanation = N_ ("The function, or its module and offset where there are no symbols."),
      .kind = TDM_CELL_TEXT,
      .priority = TDM_PRIORITY_ESSENTIAL,
    },
    [COLUMN_LINE] = {
      .key = "line",
      .title = N_ ("Line"),
      .explanation = N_ ("The line in its source file."),
      .kind = TDM_CELL_ID,
      .priority = TDM_PRIORITY_HIGH,
    },
    [COLUMN_FILE] = {
      .key = "file",
      .title = N_ ("File"),
      .explanation = N_ ("Its source file."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE,
    },
    [COLUMN_MODULE] = {
      .key = "module",
      .title = N_ ("Module"),
      .explanation = N_ ("The program or library that holds it."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE | TDM_COLUMN_EXTRA,
    },
    [COLUMN_OFFSET] = {
      .key = "offset",
      .title = N_ ("Offset"),
      .explanation = N_ ("The return address within that module."),
      .kind = TDM_CELL_ADDRESS,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_INLINED] = {
      .key = "inlined",
      .title = N_ ("Inlined"),
      .explanation = N_ ("Whether the compiler put it inside its caller."),
      .kind = TDM_CELL_FLAG,
      .flags = TDM_COLUMN_EXTRA,
    },
  };
  static const TdmTableKind kind = { .columns = columns, .n_columns = N_COLUMNS, .get_cell = get_cell };
  Rows *rows = g_new (Rows, 1);

  rows->trace = tdm_trace_ref (trace);
  return tdm_table_new (&kind, stack != TDM_NONE ? tdm_stack_list (&trace->stacks, stack, rows->entries) : 0,
                        rows, rows_free);
}
