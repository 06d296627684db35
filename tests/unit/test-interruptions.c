/* SPDX-License-Identifier: MIT */

/* Cancels at each point that looks for a cancel, and fails each allocation that may fail, one after another.
 * The linker sends those calls here. The sanitizer build then finds whatever leaks. */

#include <stdatomic.h>

#include "growth/tdm-growth-table.h"
#include "harness.h"
#include "queries.h"
#include "random-events.h"
#include "tdm-alignment.h"
#include "tdm-error.h"
#include "tdm-event-table.h"
#include "tdm-finding.h"
#include "tdm-findings.h"
#include "tdm-open.h"
#include "tdm-output.h"
#include "tdm-perfetto.h"
#include "tdm-segment.h"
#include "tdm-snapshot-store.h"
#include "tdm-stacking.h"
#include "tdm-table-select.h"
#include "wrap.h"

#define FEW_EVENTS 900
#define MANY_EVENTS 34000 /* more than one batch of the replay */

/* How many more calls go well. Below 0, it has struck. */
static atomic_llong checks_left = LLONG_MAX;
static atomic_llong allocations_left = LLONG_MAX;

/* Pairs of a file of the kernel's and what it is to hold, then NULL. */
static const char *const *kernel_files;

/* clang-format off */
WRAP (gboolean, g_cancellable_is_cancelled, GCancellable *cancellable)
{
  if (cancellable != NULL && checks_left-- == 0)
    g_cancellable_cancel (cancellable);
  return __real_g_cancellable_is_cancelled (cancellable);
}

WRAP (gboolean, g_cancellable_set_error_if_cancelled, GCancellable *cancellable, GError **error)
{
  return __wrap_g_cancellable_is_cancelled (cancellable)
         && __real_g_cancellable_set_error_if_cancelled (cancellable, error);
}

WRAP (void *, g_try_malloc, gsize size)
{
  return allocations_left-- == 0 ? NULL : __real_g_try_malloc (size);
}

WRAP (void *, g_try_malloc0_n, gsize count, gsize size)
{
  return allocations_left-- == 0 ? NULL : __real_g_try_malloc0_n (count, size);
}

WRAP (void *, g_try_realloc_n, void *memory, gsize count, gsize size)
{
  return allocations_left-- == 0 ? NULL : __real_g_try_realloc_n (memory, count, size);
}

WRAP (gboolean, g_file_get_contents, const char *path, char **text, gsize *length, GError **error)
{
  if (kernel_files == NULL)
    return __real_g_file_get_contents (path, text, length, error);
  for (const char *const *file = kernel_files; *file != NULL; file += 2)
    if (g_str_equal (file[0], path))
      return (*text = g_strdup (file[1])) != NULL;
  return FALSE;
}
/* clang-format on */

typedef struct
{
  TdmContainerKind kind;
  uint32_t n_events;
  bool gzip;
} Sample;

static void
compress_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);
  g_autoptr (GFileOutputStream) plain = g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  g_autoptr (GOutputStream) out = g_converter_output_stream_new (G_OUTPUT_STREAM (plain), G_CONVERTER (gzip));

  g_assert_true (g_output_stream_write_all (out, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                                            NULL, NULL, NULL));
}

static TdmTrace *
write_and_load (const Sample *sample)
{
  TdmContents contents = random_contents_new (sample->kind);

  contents.compress = true;
  contents.system_json = "{\"os\": {\"name\": \"Some OS\"}}";
  write_random_trace (harness_get_path (), contents, sample->n_events);
  if (sample->gzip)
    compress_file (harness_get_path ());
  return tdm_trace_open (harness_get_path (), NULL, NULL, NULL, NULL);
}

static void
assert_same_trace (const TdmTrace *trace, const TdmTrace *whole)
{
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, whole->duration);
  TdmTotals expected = tdm_ledger_get_totals_at (&whole->ledger, whole->duration);

  g_assert_cmpuint (trace->damage->len, ==, 0);
  g_assert_cmpmem (&totals, sizeof totals, &expected, sizeof expected);
  g_assert_cmpuint (trace->strings.offsets.length, ==, whole->strings.offsets.length);
  g_assert_cmpuint (trace->journal.calls.length, ==, whole->journal.calls.length);
  g_assert_cmpuint (trace->saved_snapshots->len, ==, whole->saved_snapshots->len);
  g_assert_cmpstr (trace->system.os, ==, whole->system.os);
}

static void
test_cancelling_a_load (const void *sample)
{
  g_autoptr (TdmTrace) whole = write_and_load (sample);

  /* The few points that only a large trace has come again in every batch. */
  for (long long turn = 0;; turn += whole->n_events < MANY_EVENTS / 2 ? 1 : 1 + turn / 12)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GError) error = NULL;

      checks_left = turn;

      g_autoptr (TdmTrace) trace = tdm_trace_open (whole->path, NULL, NULL, cancellable, &error);

      if (checks_left >= 0)
        {
          g_test_message ("Cancelled up to point %lld", turn);
          g_assert_cmpint (turn, >, 20);
          assert_same_trace (trace, whole);
          return;
        }
      g_assert_null (trace);
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

/* A load may do without some blocks, such as a sort's, but it must not take the lack for damage. */
static void
test_running_out_of_memory (const void *sample)
{
  g_autoptr (TdmTrace) whole = write_and_load (sample);
  long long turn = 0;

  for (bool struck = true; struck; turn++)
    {
      g_autoptr (GError) error = NULL;

      allocations_left = turn;

      g_autoptr (TdmTrace) trace = tdm_trace_open (whole->path, NULL, NULL, NULL, &error);

      struck = atomic_exchange (&allocations_left, LLONG_MAX) < 0;
      if (trace != NULL)
        assert_same_trace (trace, whole);
      else
        g_assert_error (error, TDM_ERROR, TDM_ERROR_NO_MEMORY);
    }
  g_test_message ("Failed %lld allocations", turn - 1);
  g_assert_cmpint (turn, >, 20);
}

static void
test_running_out_of_memory_in_a_save (void)
{
  long long turn = 0;

  for (bool struck = true; struck; turn++)
    {
      g_autoptr (TdmTrace) trace = write_and_load (&(Sample){ .kind = TDM_CONTAINER_RDF, .n_events = 30 });
      g_autoptr (GArray) before = tdm_snapshot_store_list (trace, NULL);
      g_autoptr (TdmSnapshotEdit) edit = tdm_snapshot_edit_new_add (trace, "new", 0);
      g_autoptr (GError) error = NULL;

      allocations_left = turn;

      g_autoptr (GArray) saved = tdm_snapshot_store_apply (trace, edit, &error);

      struck = atomic_exchange (&allocations_left, LLONG_MAX) < 0;

      g_autoptr (GArray) after = tdm_snapshot_store_reread (trace, NULL);

      g_assert_cmpuint (after->len, ==, before->len + (saved != NULL));
      if (saved == NULL)
        g_assert_error (error, TDM_ERROR, TDM_ERROR_NO_MEMORY);
    }
  g_assert_cmpint (turn, >, 5);
}

static bool
loads_with (const char *const *files)
{
  g_autoptr (GError) error = NULL;

  kernel_files = files;

  g_autoptr (TdmTrace) trace = tdm_trace_open (harness_get_path (), NULL, NULL, NULL, &error);

  kernel_files = NULL;
  g_assert_true (trace != NULL || g_error_matches (error, TDM_ERROR, TDM_ERROR_NO_MEMORY));
  return trace != NULL;
}

#define MEMINFO(available, swap) "/proc/meminfo", "MemAvailable: " #available " kB\nSwapFree: " #swap " kB\n"
#define CGROUP(most, used)                                                                                   \
  "/sys/fs/cgroup/memory.max", #most "\n", "/sys/fs/cgroup/memory.stat", "anon " #used "\n"

/* Its records take 22 MB, in arrays that are each too small to be checked. */
static void
test_a_trace_larger_than_the_machine (void)
{
  TdmContents contents = random_contents_new (TDM_CONTAINER_RDF);
  TdmTokenWriter stream;

  tdm_token_writer_init (&stream, TDM_VERSION_1_8, 1, 0, RANDOM_RATE);
  for (uint32_t id = 0; id < 350000; id++)
    {
      tdm_write_create (&stream, 1, TDM_RESOURCE_TIMESTAMP);
      tdm_write_bind (&stream, 1, 0, 0);
    }
  contents.streams = &stream;
  contents.n_streams = 1;
  g_assert_true (tdm_contents_write (&contents, harness_get_path (), NULL));
  tdm_token_writer_clear (&stream);
  g_assert_false (loads_with ((const char *const[]){ MEMINFO (20000, 0), NULL }));
  g_assert_true (loads_with ((const char *const[]){ MEMINFO (20000, 90000), CGROUP (max, 5), NULL }));
  g_assert_false (
      loads_with ((const char *const[]){ MEMINFO (9000000, 0), CGROUP (90000000, 70000000), NULL }));
  g_assert_true (loads_with ((const char *const[]){ MEMINFO (9000000, 0), CGROUP (90000000, 5), NULL }));
  g_assert_true (loads_with ((const char *const[]){ NULL }));
}

static void
search_and_sort_events (const TdmTrace *trace, GCancellable *cancellable)
{
  TdmEventFilter filter = {
    .hidden_types = 1u << TDM_EVENT_MISC, .from = 0, .to = UINT64_MAX, .subject = TDM_NONE
  };
  g_autoptr (TdmTable) table =
      tdm_event_table_new (trace, tdm_events_find (trace, &filter, cancellable), NULL);
  TdmTableQuery query = { .search = "e", .sort_column = tdm_table_kind_find_column (&table->kind, "object") };

  g_array_unref (tdm_table_select (table, &query, cancellable));
}

static void
follow_growth (const TdmTrace *trace, GCancellable *cancellable)
{
  const uint64_t ticks[] = { 0, trace->duration / 3, trace->duration / 2, trace->duration };
  g_autoptr (GArray) moments =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *ticks), ticks, G_N_ELEMENTS (ticks));
  g_autoptr (TdmTable) table = tdm_growth_table_new (
      trace, (TdmGrowthQuery){ .moments = moments, .grouping = TDM_GROUP_BY_NAME, .with_unbound = true },
      cancellable);
  TdmFindingsQuery query = tdm_findings_query_all (trace, &(TdmUnits){ 0 });

  g_autoptr (TdmStacking) stacking = tdm_stacking_new (
      trace, &(TdmStackingQuery){ .mode = TDM_MODE_SIZE, .focus = { .from = 0, .to = trace->duration } },
      cancellable);

  tdm_findings_unref (tdm_findings_new (&query, cancellable));
  g_array_unref (tdm_table_select (table, &(TdmTableQuery){ .search = "e", .sort_column = 0 }, cancellable));
}

static void
step_through_a_segment (const TdmTrace *trace, GCancellable *cancellable)
{
  g_autoptr (TdmSegmentEvents) events = tdm_segment_events_new (trace, TDM_HEAP_LOCAL);
  uint64_t ticks = trace->duration / 2;

  for (int step = 0; step < 3; step++)
    tdm_segment_find_change (trace, events, ticks, 1, cancellable, &ticks);
}

static void
align_with_another (const TdmTrace *trace, GCancellable *cancellable)
{
  g_autoptr (TdmTrace) other =
      write_and_load (&(Sample){ .kind = TDM_CONTAINER_RDF, .n_events = FEW_EVENTS / 9 });
  g_autoptr (TdmAlignment) alignment = tdm_alignment_new (trace, other, cancellable);
  g_autoptr (TdmTable) table = tdm_alignment_table_new (alignment, true);

  g_array_unref (
      tdm_table_select (table, &(TdmTableQuery){ .search = "vk", .sort_column = TDM_NONE }, cancellable));
}

static void
test_cancelling_queries (void)
{
  static void (*const queries[]) (const TdmTrace *, GCancellable *) = { search_and_sort_events, follow_growth,
                                                                        step_through_a_segment,
                                                                        align_with_another };
  g_autoptr (TdmTrace) trace =
      write_and_load (&(Sample){ .kind = TDM_CONTAINER_RDF, .n_events = MANY_EVENTS });

  for (size_t i = 0; i < G_N_ELEMENTS (queries); i++)
    {
      long long turn = 0;

      do
        {
          g_autoptr (GCancellable) cancellable = g_cancellable_new ();

          checks_left = turn;
          turn += 1 + turn / 12;
          queries[i](trace, cancellable);
        }
      while (checks_left < 0);
      g_assert_cmpint (turn, >, 3);
    }
}

typedef struct
{
  const TdmTrace *trace;
  GCancellable *cancellable;
} Export;

static void
export_and_cancel_halfway (FILE *out, void *data)
{
  const Export *export = data;

  tdm_perfetto_write (export->trace, export->trace->recorded_snapshots, out);
  fflush (out);
  g_cancellable_cancel (export->cancellable);
  tdm_perfetto_write (export->trace, export->trace->recorded_snapshots, out);
}

static void
test_cancelling_an_export (void)
{
  g_autoptr (TdmTrace) trace =
      write_and_load (&(Sample){ .kind = TDM_CONTAINER_RDF, .n_events = FEW_EVENTS });
  g_autofree char *path = g_strconcat (trace->path, ".json", NULL);
  const char *old = "{\n  \"traceEvents\": [{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 1, cut";
  g_autoptr (GFile) file = g_file_new_for_path (path);

  checks_left = LLONG_MAX;
  for (int existed = 0; existed < 2; existed++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GError) error = NULL;
      g_autofree char *text = NULL;

      if (existed)
        harness_write_file (path, old, strlen (old));
      tdm_output_save (file, TDM_OUTPUT_TRACE_EVENTS, export_and_cancel_halfway,
                       &(Export){ .trace = trace, .cancellable = cancellable }, cancellable, &error);
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
      g_file_get_contents (path, &text, NULL, NULL);
      g_assert_cmpstr (text, ==, existed ? old : NULL);
    }
}

int
main (int argc, char **argv)
{
  static const Sample large = { .kind = TDM_CONTAINER_RDF, .n_events = MANY_EVENTS };
  static const Sample small = { .kind = TDM_CONTAINER_RDF, .n_events = FEW_EVENTS };
  static const Sample mailed = { .kind = TDM_CONTAINER_LEGACY, .n_events = FEW_EVENTS, .gzip = true };

  g_test_init (&argc, &argv, NULL);
  harness_get_path ();
  g_test_add_data_func ("/cancel/load/large", &large, test_cancelling_a_load);
  g_test_add_data_func ("/cancel/load/rdf", &small, test_cancelling_a_load);
  g_test_add_data_func ("/cancel/load/gzip", &mailed, test_cancelling_a_load);
  g_test_add_func ("/cancel/queries", test_cancelling_queries);
  g_test_add_func ("/cancel/export", test_cancelling_an_export);
  g_test_add_data_func ("/memory/load/rdf", &small, test_running_out_of_memory);
  g_test_add_data_func ("/memory/load/gzip", &mailed, test_running_out_of_memory);
  g_test_add_func ("/memory/save", test_running_out_of_memory_in_a_save);
  g_test_add_func ("/memory/machine", test_a_trace_larger_than_the_machine);
  return g_test_run ();
}
