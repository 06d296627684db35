/* SPDX-License-Identifier: MIT */

#include "tdm-span-table.h"

#include <glib/gi18n.h>

#include "tdm-resource-table.h"

/* A round with more steps is drawn to scale. */
#define MOST_CELLS 32

enum
{
  COLUMN_ID,
  COLUMN_NAME,
  COLUMN_SIZE,
  COLUMN_FIRST,
  COLUMN_LAST,
  COLUMN_SPAN,
  N_COLUMNS
};

static const TdmColumn columns[N_COLUMNS] = {
  [COLUMN_ID] = {
    .key = "id",
    .title = N_ ("Id"),
    .explanation = N_ ("The number by which commands take this resource."),
    .kind = TDM_CELL_ID,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_NAME] = {
    .key = "name",
    .title = N_ ("Name"),
    .explanation = N_ ("The name that the program gave it, or else where it was made or what it is."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_WIDE,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_SIZE] = {
    .key = "size_bytes",
    .title = N_ ("Size"),
    .explanation = N_ ("The bytes that it asks for, whether or not it shares them."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_SUMMED,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_FIRST] = {
    .key = "first_step",
    .title = N_ ("First step"),
    .explanation = N_ ("Where its first use comes in the order of the frame’s passes, copies and dispatches."),
    .kind = TDM_CELL_COUNT,
  },
  [COLUMN_LAST] = {
    .key = "last_step",
    .title = N_ ("Last step"),
    .explanation = N_ ("Where its last use comes in that order."),
    .kind = TDM_CELL_COUNT,
  },
  [COLUMN_SPAN] = {
    .key = "span",
    .title = N_ ("In use"),
    .explanation = N_ ("The part of the frame in which it is in use."),
    .kind = TDM_CELL_TEXT,
    .priority = TDM_PRIORITY_LOW,
  },
};

typedef struct
{
  TdmTrace *trace;
  GArray *spans;
  uint64_t ticks;
  uint32_t first_step;
  uint64_t n_steps;
} Rows;

static const TdmTargetSpan *
get_span (const Rows *rows, uint32_t row)
{
  return &g_array_index (rows->spans, TdmTargetSpan, row);
}

static TdmCell
draw_span (const Rows *rows, const TdmTargetSpan *span, GString *text)
{
  uint64_t n_cells = rows->n_steps <= MOST_CELLS ? MOST_CELLS / rows->n_steps * rows->n_steps : MOST_CELLS;
  uint64_t first = (span->first_step - rows->first_step) * n_cells / rows->n_steps;
  uint64_t last = ((span->last_step - rows->first_step + 1) * n_cells - 1) / rows->n_steps;

  for (uint64_t cell = 0; cell < n_cells; cell++)
    g_string_append (text, first <= cell && cell <= last ? "█" : "░");
  return tdm_cell_text (text->str);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmTargetSpan *span = get_span (rows, row);

  switch (column)
    {
    case COLUMN_ID:
      return tdm_cell_id (span->resource);
    case COLUMN_NAME:
      return tdm_scratch_take_text (scratch,
                                    tdm_describe_resource (rows->trace, span->resource, rows->ticks));
    case COLUMN_SIZE:
      return tdm_cell_bytes (tdm_trace_get_member (rows->trace, span->resource, rows->ticks).size);
    case COLUMN_FIRST:
      return tdm_cell_count (span->first_step - rows->first_step + 1);
    case COLUMN_LAST:
      return tdm_cell_count (span->last_step - rows->first_step + 1);
    default:
      return draw_span (rows, span, tdm_scratch_begin_text (scratch));
    }
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return tdm_trace_get_handle (((const Rows *) data)->trace, get_span (data, row)->resource);
}

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_trace_unref (rows->trace);
  g_array_unref (rows->spans);
  g_free (rows);
}

TdmTable *
tdm_span_table_new (const TdmTrace *trace, GArray *spans, uint64_t ticks)
{
  static const TdmTableKind kind = {
    .columns = columns, .n_columns = N_COLUMNS, .get_cell = get_cell, .get_identity = get_identity
  };
  Rows rows = {
    .trace = tdm_trace_ref (trace), .spans = g_array_ref (spans), .ticks = ticks, .first_step = UINT32_MAX
  };

  for (guint i = 0; i < spans->len; i++)
    rows.first_step = MIN (rows.first_step, get_span (&rows, i)->first_step);
  for (guint i = 0; i < spans->len; i++)
    rows.n_steps = MAX (rows.n_steps, (uint64_t) get_span (&rows, i)->last_step - rows.first_step + 1);
  return tdm_table_new (&kind, spans->len, g_memdup2 (&rows, sizeof rows), rows_free);
}

bool
tdm_table_is_of_spans (const TdmTable *table)
{
  return table != NULL && table->kind.get_cell == get_cell;
}

TdmRoundPart
tdm_span_table_get_part (const TdmTable *table, uint32_t row)
{
  const Rows *rows = table->data;
  const TdmTargetSpan *span = get_span (rows, row);

  return (TdmRoundPart){ .from = (double) (span->first_step - rows->first_step) / (double) rows->n_steps,
                         .to = (double) (span->last_step - rows->first_step + 1) / (double) rows->n_steps };
}
