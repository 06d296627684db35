/* SPDX-License-Identifier: MIT */

#include "describe/tdm-crash.h"
#include "tdm-findings.h"

#include <glib/gi18n.h>

static TdmCell
word_or_null (const TdmWord *word)
{
  return word != NULL ? tdm_cell_word (word) : TDM_NULL_CELL;
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmFinding *finding = tdm_findings_get (data, row);
  const TdmCell cells[] = { tdm_cell_word (&tdm_finding_words[finding->kind]),
                            tdm_cell_word (&tdm_finding_severity_words[finding->severity]),
                            tdm_cell_text (finding->title),
                            tdm_cell_ticks (finding->ticks),
                            tdm_cell_count (finding->count),
                            tdm_cell_bytes (finding->size),
                            tdm_cell_text (finding->name),
                            word_or_null (finding->usage),
                            word_or_null (finding->heap),
                            tdm_cell_text (finding->call_site),
                            tdm_cell_text (finding->object),
                            word_or_null (finding->cause),
                            tdm_cell_text (finding->detail->str) };

  return cells[column];
}

TdmTable *
tdm_findings_table_new (const TdmFindings *findings)
{
  static const TdmColumn columns[] = {
    { "kind", N_ ("Kind"), TDM_CELL_WORD },
    { "severity", N_ ("Severity"), TDM_CELL_WORD },
    { "title", N_ ("Finding"), TDM_CELL_TEXT, TDM_COLUMN_WIDE },
    { "ticks", N_ ("Time"), TDM_CELL_TICKS },
    { "count", N_ ("Count"), TDM_CELL_COUNT },
    { "size_bytes", N_ ("Size"), TDM_CELL_BYTES },
    { "name", N_ ("Name"), TDM_CELL_TEXT },
    { "usage", N_ ("Usage"), TDM_CELL_WORD },
    { "heap", N_ ("Heap"), TDM_CELL_WORD },
    { "call_site", N_ ("Call site"), TDM_CELL_TEXT },
    { "object", N_ ("Object"), TDM_CELL_TEXT },
    { "cause", N_ ("Cause"), TDM_CELL_WORD },
    { "detail", N_ ("Details"), TDM_CELL_TEXT },
  };

  return tdm_table_new (&(TdmTableKind){ columns, G_N_ELEMENTS (columns), get_cell }, findings->items->len,
                        tdm_findings_ref (findings), (GDestroyNotify) tdm_findings_unref);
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
write_crash (const TdmFinding *finding, const TdmTrace *trace, TdmJson *json)
{
  g_autoptr (GPtrArray) paths = tdm_crash_list_paths (trace->system.crash);

  tdm_cell_write_json (tdm_cell_if_known (TDM_CELL_ADDRESS, trace->system.crash->address), json, "address");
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
      if (tdm_findings_get (findings, row)->kind == TDM_FINDING_CRASH && excerpt->columns == TDM_ALL_COLUMNS)
        write_crash (tdm_findings_get (findings, row), findings->trace, json);
      tdm_json_end_object (json);
    }
  tdm_json_end_array (json);
}
