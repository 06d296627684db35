/* SPDX-License-Identifier: MIT */

#include "tdm-findings.h"

#include <glib/gi18n.h>
#include <math.h>

#include "describe/tdm-crash.h"

enum
{
  COLUMN_KIND,
  COLUMN_SEVERITY,
  COLUMN_TITLE,
  COLUMN_TICKS,
  COLUMN_COUNT,
  COLUMN_SIZE,
  COLUMN_NAME,
  COLUMN_USAGE,
  COLUMN_HEAP,
  COLUMN_CALL_SITE,
  COLUMN_SCRIPT_SITE,
  COLUMN_OBJECT,
  COLUMN_CAUSE,
  COLUMN_DETAIL,
  COLUMN_NUMBER,
  COLUMN_FOLLOWS,
  COLUMN_RATE,
  COLUMN_DEVICE,
  COLUMN_CHANGE,
  N_COLUMNS
};

static const TdmColumn columns[N_COLUMNS] = {
  [COLUMN_KIND] = { .key = "kind",
                    .title = N_ ("Kind"),
                    .kind = TDM_CELL_WORD,
                    .explanation = N_ ("The rule that made the finding.") },
  [COLUMN_SEVERITY] = { .key = "severity",
                        .title = N_ ("Severity"),
                        .kind = TDM_CELL_WORD,
                        .explanation = N_ ("How much is at stake. A note follows from another finding.") },
  [COLUMN_TITLE] = { .key = "title",
                     .title = N_ ("Finding"),
                     .kind = TDM_CELL_TEXT,
                     .flags = TDM_COLUMN_WIDE,
                     .explanation = N_ ("What is wrong, how much, and where it was made."),
                     .priority = TDM_PRIORITY_ESSENTIAL },
  [COLUMN_TICKS] = { .key = "ticks",
                     .title = N_ ("Time"),
                     .kind = TDM_CELL_TICKS,
                     .explanation = N_ ("The moment at which it shows best.") },
  [COLUMN_COUNT] = { .key = "count",
                     .title = N_ ("Count"),
                     .kind = TDM_CELL_COUNT,
                     .explanation = N_ ("How many things it is about.") },
  [COLUMN_SIZE] = { .key = "size_bytes",
                    .title = N_ ("Size"),
                    .kind = TDM_CELL_BYTES,
                    .explanation = N_ ("The bytes that leaked, were refused, or could be saved.") },
  [COLUMN_NAME] = { .key = "name",
                    .title = N_ ("Name"),
                    .kind = TDM_CELL_TEXT,
                    .explanation = N_ ("The family or folder that it is about.") },
  [COLUMN_USAGE] = { .key = "usage",
                     .title = N_ ("Usage"),
                     .kind = TDM_CELL_WORD,
                     .explanation = N_ ("What those resources are for.") },
  [COLUMN_HEAP] = { .key = "heap",
                    .title = N_ ("Heap"),
                    .kind = TDM_CELL_WORD,
                    .explanation = N_ ("The heap that they are in.") },
  [COLUMN_CALL_SITE] = { .key = "call_site",
                         .title = N_ ("Call site"),
                         .kind = TDM_CELL_TEXT,
                         .explanation = N_ ("The line that made them.") },
  [COLUMN_SCRIPT_SITE] = { .key = "script_site",
                           .title = N_ ("Called from"),
                           .kind = TDM_CELL_TEXT,
                           .explanation = N_ (
                               "The script’s own line, where the call site lies in an installed package."),
                           .needs = TDM_HAS_SITE_NAMES },
  [COLUMN_OBJECT] = { .key = "object",
                      .title = N_ ("Object"),
                      .kind = TDM_CELL_TEXT,
                      .explanation = N_ ("Their Vulkan type.") },
  [COLUMN_CAUSE] = { .key = "cause",
                     .title = N_ ("Cause"),
                     .kind = TDM_CELL_WORD,
                     .explanation = N_ ("Why the GPU crashed, or an allocation was refused.") },
  [COLUMN_DETAIL] = { .key = "detail",
                      .title = N_ ("Details"),
                      .kind = TDM_CELL_TEXT,
                      .explanation = N_ ("More figures, and what to do.") },
  [COLUMN_NUMBER] = { .key = "number",
                      .title = N_ ("Number"),
                      .kind = TDM_CELL_ID,
                      .explanation = N_ ("Its place in the list, from 1.") },
  [COLUMN_FOLLOWS] = { .key = "follows",
                       .title = N_ ("Follows"),
                       .kind = TDM_CELL_ID,
                       .explanation = N_ ("The number of the largest finding with the same cause.") },
  [COLUMN_RATE] = { .key = "bytes_per_round",
                    .title = N_ ("Per round"),
                    .kind = TDM_CELL_BYTES,
                    .explanation =
                        N_ ("How fast it grows in each frame, step or submit, with its followers.") },
  [COLUMN_DEVICE] = { .key = "device",
                      .title = N_ ("Device"),
                      .kind = TDM_CELL_ID,
                      .explanation = N_ ("Which of the file’s GPUs it is on.") },
  [COLUMN_CHANGE] = { .key = "change",
                      .title = N_ ("Change"),
                      .kind = TDM_CELL_WORD,
                      .explanation = N_ ("How it compares with the baseline.") },
};

static TdmCell
word_or_null (const TdmWord *word)
{
  return word != NULL ? tdm_cell_word (word) : TDM_NULL_CELL;
}

static TdmCell
get_rate (const TdmFinding *finding)
{
  if (finding->cause_id == TDM_NONE)
    return TDM_NULL_CELL;
  return tdm_cell_bytes (
      llround (finding->follows == TDM_NONE ? finding->cause_bytes_per_round : finding->bytes_per_round));
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmFinding *finding = tdm_findings_get (data, row);
  const TdmFileFacts *origin = &finding->trace->origin;
  const TdmCell cells[N_COLUMNS] = {
    [COLUMN_KIND] = tdm_cell_word (&finding->kind->word),
    [COLUMN_SEVERITY] = tdm_cell_word (&tdm_finding_severity_words[finding->severity]),
    [COLUMN_TITLE] = tdm_cell_text (finding->title),
    [COLUMN_TICKS] = tdm_cell_ticks (finding->ticks),
    [COLUMN_COUNT] = tdm_cell_count (finding->count),
    [COLUMN_SIZE] = tdm_cell_bytes (finding->size),
    [COLUMN_NAME] = tdm_cell_text (finding->name),
    [COLUMN_USAGE] = word_or_null (finding->usage),
    [COLUMN_HEAP] = word_or_null (finding->heap),
    [COLUMN_CALL_SITE] = tdm_cell_text (finding->call_site),
    [COLUMN_SCRIPT_SITE] =
        tdm_cell_text (tdm_stacks_name_script_site (&finding->trace->stacks, finding->stack)),
    [COLUMN_OBJECT] = tdm_cell_text (finding->object),
    [COLUMN_CAUSE] = word_or_null (finding->cause),
    [COLUMN_DETAIL] = tdm_cell_text (finding->detail->str),
    [COLUMN_NUMBER] = tdm_cell_id (row + 1),
    [COLUMN_FOLLOWS] = finding->follows != TDM_NONE ? tdm_cell_id (finding->follows + 1) : TDM_NULL_CELL,
    [COLUMN_RATE] = get_rate (finding),
    [COLUMN_DEVICE] = origin->devices != 0 ? tdm_cell_id (origin->device) : TDM_NULL_CELL,
    [COLUMN_CHANGE] = finding->change != TDM_FINDING_NOT_COMPARED
                          ? tdm_cell_word (&tdm_finding_change_words[finding->change])
                          : TDM_NULL_CELL,
  };

  return cells[column];
}

TdmTable *
tdm_findings_table_new (const TdmFindings *findings)
{
  static const TdmTableKind kind = { .columns = columns, .n_columns = N_COLUMNS, .get_cell = get_cell };

  return tdm_table_new (&kind, findings->items->len, tdm_findings_ref (findings),
                        (GDestroyNotify) tdm_findings_unref);
}

static void
write_suspect (const TdmTrace *trace, uint32_t id, TdmJson *json)
{
  TdmMember member = tdm_trace_get_member (trace, id, trace->duration);
  TdmSpan life = trace->resources[id].life;

  tdm_json_begin_object (json, "resource");
  tdm_json_unsigned (json, "id", id);
  tdm_json_string (json, "name", tdm_strings_get (&trace->strings, member.name));
  tdm_json_string (json, "usage", tdm_usage_words[member.usage].key);
  tdm_json_unsigned (json, "size_bytes", member.size);
  tdm_json_unsigned (json, "created_ticks", trace->instants[life.from]);
  tdm_cell_write_json (life.to != TDM_NEVER ? tdm_cell_ticks (trace->instants[life.to]) : TDM_NULL_CELL, json,
                       "destroyed_ticks");
  tdm_json_end_object (json);
}

static void
write_crash (const TdmFinding *finding, TdmJson *json)
{
  const TdmTrace *trace = finding->trace;
  g_autoptr (GPtrArray) paths = tdm_crash_list_paths (trace->system.crash);

  tdm_cell_write_json (trace->system.crash->precision != 0 ? tdm_cell_address (trace->system.crash->address)
                                                           : TDM_NULL_CELL,
                       json, "address");
  if (finding->subject != TDM_NONE)
    write_suspect (trace, finding->subject, json);
  else
    tdm_json_string (json, "resource", NULL);
  tdm_json_begin_array (json, "markers");
  for (guint i = 0; i < paths->len; i++)
    {
      tdm_json_begin_array (json, NULL);
      for (char **name = paths->pdata[i]; *name != NULL; name++)
        tdm_json_string (json, NULL, *name);
      tdm_json_end_array (json);
    }
  tdm_json_end_array (json);
}

void
tdm_findings_write_json (const TdmExcerpt *excerpt, TdmJson *json, const char *key)
{
  const TdmFindings *findings = excerpt->table->data;
  g_auto (TdmScratch) scratch = { 0 };

  tdm_json_begin_array (json, key);
  for (uint32_t i = 0; i < tdm_rows_count (excerpt->table, excerpt->rows); i++)
    {
      uint32_t row = tdm_rows_get (excerpt->rows, i);

      tdm_json_begin_object (json, NULL);
      tdm_excerpt_write_json_members (excerpt, row, json, &scratch);
      if (tdm_findings_get (findings, row)->kind == &tdm_kind_crash && excerpt->columns == TDM_ALL_COLUMNS)
        write_crash (tdm_findings_get (findings, row), json);
      tdm_json_end_object (json);
    }
  tdm_json_end_array (json);
}
