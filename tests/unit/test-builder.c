/* SPDX-License-Identifier: MIT */

/* A trace from the builder alone, with no file, answers like any other. */

#include "build/tdm-plain-events.h"
#include "tdm-event-table.h"
#include "tdm-output.h"
#include "tdm-questions.h"
#include "tdm-table-write.h"
#include "tdm-timeline.h"

#define BASE 0x10000

/* An image from 20 to 40, a buffer over half of it from 30 on, and a refusal at 50. */
static TdmTrace *
build (void)
{
  static const TdmDescription image = {
    .usage_flags = TDM_IMAGE_FOR_COLOR,
    .width = 64,
    .height = 32,
    .depth = 1,
    .type = TDM_RESOURCE_IMAGE,
  };
  TdmLoad load = { .path = "built" };
  g_auto (TdmBuilder) builder = { 0 };

  tdm_builder_init (&builder, &load);
  g_assert_true (tdm_builder_reserve (&builder, (TdmCapacity){ 7, 7, 1, 2, 2 })
                 && tdm_plain_events_attach (&builder, 7));
  tdm_plain_events_begin (&builder, 10, TDM_EVENT_VIRTUAL_ALLOCATE);
  tdm_builder_allocate (&builder, (TdmRange){ .base = BASE, .size = 1000 }, TDM_HEAP_HOST, false);
  tdm_plain_events_begin (&builder, 20, TDM_EVENT_RESOURCE_CREATE);
  tdm_builder_name (&builder, tdm_builder_create (&builder, tdm_builder_describe (&builder, image)), 20,
                    "sky", 3);
  tdm_plain_events_begin (&builder, 20, TDM_EVENT_RESOURCE_BIND);
  tdm_builder_bind (&builder, 0, (TdmRange){ .base = BASE, .size = 400 });
  tdm_plain_events_begin (&builder, 30, TDM_EVENT_RESOURCE_CREATE);
  tdm_builder_create (&builder,
                      tdm_builder_describe (&builder, (TdmDescription){ .type = TDM_RESOURCE_BUFFER }));
  tdm_plain_events_begin (&builder, 30, TDM_EVENT_RESOURCE_BIND);
  tdm_builder_bind (&builder, 1, (TdmRange){ .base = BASE + 200, .size = 300 });
  tdm_plain_events_begin (&builder, 40, TDM_EVENT_RESOURCE_DESTROY);
  tdm_builder_destroy (&builder, 0);
  tdm_plain_events_begin (&builder, 50, TDM_EVENT_FAILED_ALLOCATION);
  tdm_builder_fail (&builder, 7777, TDM_HEAP_LOCAL);
  g_assert_cmpuint (tdm_builder_describe (&builder, image), ==, 0);
  return tdm_builder_finish (&builder);
}

static void
test_state (void)
{
  g_autoptr (TdmTrace) trace = build ();
  g_autoptr (TdmState) state = tdm_state_new (trace, 35);

  g_assert_cmpuint (trace->duration, ==, 50);
  g_assert_cmpuint (state->n_resources, ==, 2);
  g_assert_cmpstr (tdm_state_get_text (state, state->resources[0].name), ==, "sky");
  g_assert_cmpint (state->resources[0].usage, ==, TDM_USAGE_RENDER_TARGET);
  g_assert_cmpuint (state->resources[0].counted, ==, 400);
  g_assert_cmpuint (state->resources[1].counted, ==, 100);
  g_assert_cmpint (tdm_totals_sum (&state->totals).unbound, ==, 500);
}

static void
test_timeline (void)
{
  g_autoptr (TdmTrace) trace = build ();
  g_autoptr (TdmTimeline) timeline = tdm_timeline_new (trace, TDM_MODE_SIZE, 1u << TDM_SERIES_UNBOUND);
  TdmBucket peak = tdm_timeline_get_peak (timeline, 0, 50);

  g_assert_cmpuint (peak.at, ==, 30);
  g_assert_cmpint (peak.total, ==, 500);
  g_assert_cmpint (tdm_timeline_get_total (timeline, 40), ==, 300);
}

static void
assert_cell (const TdmTable *table, uint32_t row, const char *key, const char *expected)
{
  g_auto (TdmScratch) scratch = { 0 };
  g_autoptr (GString) text = g_string_new (NULL);

  tdm_cell_append_csv (
      tdm_table_get_cell (table, row, tdm_table_kind_find_column (&table->kind, key), &scratch), text);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_events (void)
{
  g_autoptr (TdmTrace) trace = build ();
  g_autoptr (TdmTable) all =
      tdm_event_table_new (trace, tdm_events_find (trace, &TDM_ALL_EVENTS, NULL), NULL);
  g_autoptr (TdmTable) history = tdm_history_table_new (
      trace,
      tdm_events_find (trace, &(TdmEventFilter){ .hidden_types = 0, .from = 0, .to = 50, .subject = 0 },
                       NULL),
      NULL);
  g_autoptr (GArray) found =
      tdm_table_select (all, &(TdmTableQuery){ .search = "SKY", .sort_column = TDM_NONE }, NULL);

  g_assert_cmpuint (all->n_rows, ==, 7);
  assert_cell (all, 4, "type", "resource_bind");
  assert_cell (all, 4, "arguments", "address=0x100c8 size_bytes=300");
  assert_cell (all, 6, "arguments", "size_bytes=7777");
  g_assert_cmpuint (found->len, ==, 3);
  g_assert_cmpuint (history->n_rows, ==, 3);
  assert_cell (history, 2, "event", "destroyed");
  assert_cell (history, 2, "ticks", "40");
}

/* An object, and then as many buffers as a recording has got to. */
static TdmTrace *
build_recording (uint32_t n_buffers)
{
  TdmCapacity capacity = { .events = n_buffers + 1, .resources = n_buffers, .objects = 1 };
  TdmLoad load = { .path = "built" };
  g_auto (TdmBuilder) builder = { 0 };

  tdm_builder_init (&builder, &load);
  g_assert_true (tdm_builder_reserve (&builder, capacity)
                 && tdm_plain_events_attach (&builder, capacity.events));
  tdm_plain_events_begin (&builder, 0, TDM_EVENT_OBJECT_CREATE);
  tdm_builder_create_object (&builder,
                             tdm_builder_describe (&builder, (TdmDescription){ .is_object = true }));
  for (uint32_t i = 0; i < n_buffers; i++)
    {
      tdm_plain_events_begin (&builder, i + 1, TDM_EVENT_RESOURCE_CREATE);
      tdm_builder_create (&builder,
                          tdm_builder_describe (&builder, (TdmDescription){ .type = TDM_RESOURCE_BUFFER }));
    }
  return tdm_builder_finish (&builder);
}

static void
test_handles (void)
{
  g_autoptr (TdmTrace) early = build_recording (1);
  g_autoptr (TdmTrace) late = build_recording (3);

  g_assert_cmpuint (tdm_trace_find_handle (late, tdm_trace_get_handle (early, 0)), ==, 0);
  /* The object's id has moved up, and its old one is a buffer's now. */
  g_assert_cmpuint (tdm_trace_find_handle (late, tdm_trace_get_handle (early, 1)), ==, 3);
  g_assert_cmpuint (tdm_trace_find_handle (early, tdm_trace_get_handle (late, 1)), ==, TDM_NONE);
  g_assert_cmpuint (tdm_trace_find_handle (late, tdm_trace_get_handle (early, TDM_NONE)), ==, TDM_NONE);
}

typedef struct
{
  TdmExcerpt excerpt;
  TdmOutputKind kind;
} Export;

static void
write_export (FILE *out, void *data)
{
  const Export *export = data;

  if (export->kind == TDM_OUTPUT_CSV_TABLE)
    tdm_excerpt_write_csv (&export->excerpt, out);
  else if (export->kind == TDM_OUTPUT_JSON_TABLE)
    tdm_excerpt_write_json (&export->excerpt, &(TdmJson){ .out = out }, NULL);
  else
    tdm_excerpt_write_text (&export->excerpt, &(TdmUnits){ 0 }, out);
}

/* Only the window saves tables to files. */
static void
test_a_table_replaces_only_a_table (void)
{
  static const char *const of_others[] = { "Dear Ann,\nthe build is red.\n", "name,phone\nAnn,1\n",
                                           "[1, 2]\n" };
  g_autoptr (TdmTrace) trace = build ();
  g_autoptr (TdmState) state = tdm_state_new (trace, 35);
  g_autoptr (TdmTable) table = tdm_list_resources (state, &(TdmResourceQuery){ 0 });
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "table", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  for (TdmOutputKind kind = TDM_OUTPUT_CSV_TABLE; kind <= TDM_OUTPUT_TEXT_TABLE; kind++)
    {
      Export export = { .excerpt = { .table = table, .columns = TDM_ALL_COLUMNS }, .kind = kind };

      g_assert_true (tdm_output_save (file, kind, write_export, &export, NULL, NULL));
      g_assert_true (tdm_output_save (file, kind, write_export, &export, NULL, NULL));
      for (size_t i = 0; i < G_N_ELEMENTS (of_others); i++)
        {
          g_assert_true (g_file_set_contents (path, of_others[i], -1, NULL));
          g_assert_false (tdm_output_save (file, kind, write_export, &export, NULL, NULL));
        }
      g_assert_cmpint (remove (path), ==, 0);
    }
  g_assert_cmpint (remove (folder), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/builder/state", test_state);
  g_test_add_func ("/builder/timeline", test_timeline);
  g_test_add_func ("/builder/events", test_events);
  g_test_add_func ("/builder/handles", test_handles);
  g_test_add_func ("/builder/table-export", test_a_table_replaces_only_a_table);
  return g_test_run ();
}
