/* SPDX-License-Identifier: MIT */

#include <glib-unix.h>
#include <signal.h>

#include "tdm-cli-findings.h"
#include "tdm-commands.h"
#include "tdm-finding.h"
#include "tdm-findings.h"
#include "tdm-open.h"
#include "tdm-recording.h"
#include "tdm-snapshot-store.h"
#include "tdm-symbols.h"

#define LEAST_INTERVAL_MS 10
#define TYPING_COLUMNS 26

typedef struct
{
  TdmRecording *recording;
  bool has_ended;
  const TdmUnits *units;
  bool shows_progress;
  bool reads_terminal;
} Run;

/* One signal, and what is done about it. */
typedef struct
{
  Run *run;
  int number;
} Watch;

static bool
owns_terminal (int fd)
{
  return isatty (fd) && tcgetpgrp (fd) == getpgrp ();
}

static void
take_snapshot (Run *run, const char *name)
{
  g_autofree char *taken = tdm_recording_take_snapshot (run->recording, name);

  if (taken != NULL)
    tdm_cli_message (_ ("Took the snapshot “%s”"), taken);
  else
    tdm_cli_message (_ ("No snapshot was taken, as nothing is being recorded yet"));
}

static gboolean
on_line (int fd, GIOCondition condition, void *run)
{
  char line[1024] = "";

  /* A terminal hands over one line at a time. */
  if (read (fd, line, sizeof line - 1) <= 0)
    return G_SOURCE_REMOVE;
  take_snapshot (run, g_strstrip (line));
  return G_SOURCE_CONTINUE;
}

static gboolean
on_timer (void *data)
{
  g_free (tdm_recording_take_snapshot (((Run *) data)->recording, NULL));
  return G_SOURCE_CONTINUE;
}

/* We outlive the program, to sum up. Ctrl+C reaches it from the terminal by itself. */
static gboolean
on_signal (void *data)
{
  const Watch *watch = data;

  if (watch->number == SIGUSR1)
    take_snapshot (watch->run, NULL);
  else
    tdm_recording_stop (watch->run->recording, watch->number,
                        watch->number == SIGINT && owns_terminal (STDIN_FILENO));
  return G_SOURCE_CONTINUE;
}

/* The cursor stays where it is, and where a snapshot's name is typed, that has room on the left. */
static void
show_progress (const Run *run)
{
  TdmRecordingProgress progress;

  if (!tdm_recording_get_progress (run->recording, &progress))
    return;
  fprintf (stderr, "\0337\033[?7l\033[%dG", run->reads_terminal ? TYPING_COLUMNS : 1);
  /* Translators: seconds, two sizes and a count */
  fprintf (
      stderr, ngettext ("%u s  %s, peak %s, %s object", "%u s  %s, peak %s, %s objects", progress.n_objects),
      progress.seconds, tdm_format_size (run->units, progress.bytes).text,
      tdm_format_size (run->units, progress.peak_bytes).text, tdm_format_count (progress.n_objects).text);
  fputs ("\033[K\033[?7h\0338", stderr);
}

static void
on_news (void *owner, TdmRecordingNews news)
{
  const Run *run = owner;

  if (run->shows_progress && news == TDM_RECORDING_PROGRESSED)
    show_progress (run);
  else if (run->shows_progress)
    fputs ("\033[K", stderr);
  if (news == TDM_RECORDING_IN_BACKGROUND)
    tdm_cli_message (
        _ ("The program has ended. Waiting for what it left in the background; Ctrl+C stops that."));
  ((Run *) owner)->has_ended = news == TDM_RECORDING_ENDED;
}

static void
wait_for_end (Run *run, guint interval)
{
  Watch watches[] = { { run, SIGUSR1 }, { run, SIGINT }, { run, SIGTERM }, { run, SIGHUP } };

  for (size_t i = 0; i < G_N_ELEMENTS (watches); i++)
    g_unix_signal_add (watches[i].number, on_signal, &watches[i]);
  if (interval > 0)
    g_timeout_add (interval, on_timer, run);
  if (run->reads_terminal)
    {
      tdm_cli_message (_ ("Recording. Press Enter to take a snapshot, after typing a name if you like."));
      g_unix_fd_add (STDIN_FILENO, G_IO_IN, on_line, run);
    }

  while (!run->has_ended)
    g_main_context_iteration (NULL, TRUE);

  while (g_source_remove_by_user_data (run))
    continue;
  for (size_t i = 0; i < G_N_ELEMENTS (watches); i++)
    g_source_remove_by_user_data (&watches[i]);
}

static void
resolve_symbols (const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GError) error = NULL;
  TdmSymbolCounts counts;

  if (!tdm_resolve_symbols (path, NULL, &counts, NULL, &error))
    tdm_cli_message (
        _ ("Warning: the stacks in “%s” have no symbols yet: %s. “tidemark-cli symbolize” tries again."),
        shown, error->message);
}

static size_t
count_messages (const TdmJournal *journal, TdmMessageLevel level)
{
  size_t count = 0;

  for (size_t i = 0; i < journal->message_groups.length; i++)
    count += journal->message_groups.items[i].level == level ? journal->message_groups.items[i].count : 0;
  return count;
}

/* A trace's closing summary. Returns how many resources and objects it never destroyed. */
static uint64_t
add_summary (TdmFacts *facts, const TdmTrace *trace)
{
  g_autoptr (TdmState) state = tdm_state_new (trace, trace->duration);
  TdmSums last = tdm_totals_sum (&state->totals);

  tdm_facts_add (facts, "program", N_ ("Program"), tdm_cell_text (trace->system.program));
  tdm_facts_add (facts, "process_id", NULL, tdm_cell_id (trace->system.process_id));
  tdm_facts_add (facts, "ticks_per_second", NULL, tdm_cell_count (trace->ticks_per_second));
  tdm_facts_add (facts, "duration_ticks", N_ ("Duration"), tdm_cell_ticks (trace->duration));
  tdm_facts_add (facts, "frames", N_ ("Frames"), tdm_cell_count (trace->presents.length));
  tdm_facts_add (facts, "allocations", N_ ("Allocations"), tdm_cell_count (trace->n_allocations));
  tdm_facts_add (facts, "snapshots", N_ ("Snapshots"), tdm_cell_count (trace->recorded_snapshots->len));
  tdm_facts_add (facts, "peak_virtual_bytes", N_ ("Peak virtual memory"),
                 tdm_cell_bytes (trace->ledger.peak.bytes));
  tdm_facts_add (facts, "never_freed_bytes", trace->damage->len == 0 ? N_ ("Never freed") : NULL,
                 tdm_cell_bytes (last.virtual));
  tdm_facts_add (facts, "never_destroyed_resources",
                 trace->damage->len == 0 ? N_ ("Resources never destroyed") : NULL,
                 tdm_cell_count (last.own_resources));
  tdm_facts_add (facts, "never_destroyed_objects",
                 trace->damage->len == 0 ? N_ ("Other objects never destroyed") : NULL,
                 tdm_cell_count (state->n_objects));

  const struct
  {
    const char *key;
    const char *label;
    size_t count;
  } troubles[] = {
    { "failed_allocations", N_ ("Failed allocations"), trace->failures.length },
    { "vulkan_errors", N_ ("Vulkan errors"), count_messages (&trace->journal, TDM_MESSAGE_ERROR) },
    { "vulkan_warnings", N_ ("Vulkan warnings"), count_messages (&trace->journal, TDM_MESSAGE_WARNING) },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (troubles); i++)
    tdm_facts_add (facts, troubles[i].key, troubles[i].count > 0 ? troubles[i].label : NULL,
                   tdm_cell_count (troubles[i].count));
  return last.own_resources + state->n_objects;
}

static void
print_findings (const TdmTrace *trace, const TdmUnits *units)
{
  TdmFindingsQuery query = tdm_findings_query_all (trace, units);
  g_autoptr (TdmFindings) findings = tdm_findings_new (&query, NULL);
  g_autoptr (TdmSummary) summary = tdm_summary_new (findings);

  fputc ('\n', stderr);
  tdm_cli_print_summary (summary, stderr);
  for (uint32_t place = 0; place < findings->items->len; place++)
    {
      const TdmFinding *finding = tdm_findings_get (findings, place);

      /* The launcher says itself why a recording is cut short. */
      if (finding->follows != TDM_NONE || finding->kind == &tdm_kind_incomplete)
        continue;
      fputc ('\n', stderr);
      tdm_cli_print_finding (findings, place, stderr);
    }
}

/* For people on standard error, since standard output is the program's; for programs into @facts. */
static void
sum_up (const TdmCli *cli, const TdmRecordedFile *file, bool has_stacks, TdmFacts *facts)
{
  g_autofree char *shown = g_filename_display_name (file->path);
  g_autoptr (GError) error = NULL;

  if (has_stacks && file->error == 0)
    resolve_symbols (file->path);
  if (file->displaced != NULL)
    tdm_cli_message (_ ("Warning: another file took the place of the recording, and was moved to “%s”"),
                     file->displaced);

  g_autoptr (TdmTrace) trace = tdm_trace_open (file->path, NULL, NULL, NULL, &error);

  tdm_facts_add (facts, "path", NULL, tdm_cell_text (shown));
  if (trace == NULL)
    {
      tdm_cli_message (_ ("Recorded “%s”, but cannot read it: %s"), shown, error->message);
      return;
    }

  tdm_snapshot_store_move_into_file (trace);

  uint64_t n_left = add_summary (facts, trace);
  TdmUnits units = { cli->units.time, cli->units.decimal_sizes, trace->ticks_per_second };

  if (!tdm_cli_is_for_people (cli))
    return;
  tdm_cli_message (file->error == 0 ? _ ("Recorded “%s”") : _ ("Only the start of the run is in “%s”"),
                   shown);
  tdm_facts_write_text (facts, &units, stderr);
  if (n_left > 0 && file->error == 0)
    /* Translators: %s is a command */
    tdm_cli_message (_ ("“%s” lists what was never destroyed"),
                     has_stacks ? "tidemark-cli resources --objects --by call-site TRACE"
                                : "tidemark-cli resources --objects --by family TRACE");
  else if (tdm_ledger_get_totals_at (&trace->ledger, trace->duration).usages[TDM_USAGE_HEAP].count > 0
           && file->error == 0)
    /* Translators: %s is a command */
    tdm_cli_message (_ ("“%s” lists what was never freed"), "tidemark-cli allocations TRACE");
  print_findings (trace, &units);
}

static void
report (TdmCli *cli, const TdmRecording *recording, const char *output, bool has_stacks)
{
  const TdmRecordingResult *result = tdm_recording_get_result (recording);
  g_autofree char *failure = result->is_whole ? NULL : tdm_recording_explain_failure (recording);
  g_autoptr (TdmFacts) facts = tdm_facts_new ();
  TdmRecordedFile *const *files = (TdmRecordedFile *const *) result->files->pdata;

  tdm_facts_add (facts, "program_status", NULL, tdm_cell_id (result->status));
  tdm_facts_add (facts, "complete", NULL, tdm_cell_flag (result->is_whole));
  tdm_facts_add (facts, "failure", NULL, tdm_cell_text (failure));
  tdm_facts_add (facts, "left_running", NULL, tdm_cell_text (result->left_running));
  if (result->files->len > 0 && files[0]->path != NULL)
    sum_up (cli, files[0], has_stacks, facts);

  tdm_cli_begin_object (cli);
  if (!tdm_cli_is_for_people (cli))
    tdm_cli_write_facts (cli, facts);
  if (cli->json)
    tdm_json_begin_array (&cli->writer, "others");
  for (guint i = 1; i < result->files->len && files[i]->path != NULL; i++)
    {
      g_autoptr (TdmFacts) other = tdm_facts_new ();

      sum_up (cli, files[i], has_stacks, other);
      tdm_cli_begin_object (cli);
      if (cli->json)
        tdm_cli_write_facts (cli, other);
      tdm_cli_end_object (cli);
    }
  if (cli->json)
    tdm_json_end_array (&cli->writer);
  tdm_cli_end_object (cli);

  if (failure != NULL)
    tdm_cli_message ("%s", failure);
  if (result->kept_old)
    tdm_cli_message (_ ("“%s” is still the old trace."), output);
  if (result->left_running != NULL)
    /* Translators: %s is a list of programs */
    tdm_cli_message (_ ("Warning: these were still running, and what they do next is not in this result: %s"),
                     result->left_running);
  if (result->status > 128 && result->status < 128 + NSIG)
    /* Translators: %s is a signal's description, such as “Killed” */
    tdm_cli_message (_ ("The program ended with status %d (%s)"), result->status,
                     g_strsignal (result->status - 128));
  cli->program_status = result->status == 0 && !result->is_whole ? TDM_EXIT_FILE : result->status;
}

/* A plain number is in seconds. */
static bool
parse_interval (TdmCli *cli, const char *text, guint *milliseconds)
{
  g_auto (TdmQuantity) quantity = { 0 };
  uint64_t seconds = 1;
  uint64_t divisor = 1;
  uint64_t value = 0;

  if (text == NULL)
    return true;
  if (tdm_quantity_parse (&quantity, text)
      && (*quantity.unit == '\0' || tdm_quantity_is_time (&quantity, &seconds, &divisor))
      && !tdm_quantity_scale (&quantity, 1000 * seconds, divisor, &value, &cli->error))
    return false;
  if (value < LEAST_INTERVAL_MS || value > G_MAXINT)
    return tdm_cli_refuse (cli, _ ("--every takes a time of at least %d ms, such as 5s or 250ms"),
                           LEAST_INTERVAL_MS);
  *milliseconds = (guint) value;
  return true;
}

static bool
run (TdmCli *cli)
{
  g_autofree char *output = NULL;
  g_autofree char *every = NULL;
  gboolean force = FALSE;
  gboolean opengl = FALSE;
  gboolean stacks = FALSE;
  gboolean gpu_times = FALSE;
  gboolean uses = FALSE;
  gboolean keep_input = FALSE;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("output", &output, N_ ("The trace to write"), N_ ("FILE")),
    TDM_FLAG_OPTION ("force", &force, N_ ("Replace the file if it exists")),
    TDM_FLAG_OPTION ("opengl", &opengl, N_ ("Run an OpenGL program on Vulkan, through Zink")),
    TDM_FLAG_OPTION ("stacks", &stacks, N_ ("Record the call stack of each allocation and object")),
    TDM_FLAG_OPTION ("uses", &uses, N_ ("Record which buffers and images each submit could touch")),
    TDM_FLAG_OPTION ("gpu-times", &gpu_times,
                     N_ ("Time command buffers, labels and render passes on the GPU")),
    TDM_TEXT_OPTION ("every", &every, N_ ("Take a snapshot at this interval, such as 5s"), N_ ("TIME")),
    TDM_FLAG_OPTION (
        "stdin", &keep_input,
        N_ ("Leave the terminal’s input to the program, instead of taking snapshots with Enter")),
    G_OPTION_ENTRY_NULL,
  };
  guint interval = 0;

  if (!tdm_cli_parse (cli, entries) || !parse_interval (cli, every, &interval))
    return false;
  if (output == NULL)
    return tdm_cli_refuse (cli, _ ("Give --output"));

  Run run = {
    .units = &cli->units,
    .shows_progress = owns_terminal (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0,
    .reads_terminal = !keep_input && owns_terminal (STDIN_FILENO),
  };
  TdmRecordingOptions options = {
    .command = (const char *const *) cli->arguments + 1,
    .output = output,
    .replace = force,
    .opengl = opengl,
    .keep_input = !run.reads_terminal,
    .stacks = stacks,
    .output_to_stderr = !tdm_cli_is_for_people (cli),
    .gpu_times = gpu_times,
    .uses = uses,
    .adopts_orphans = true,
  };
  g_autoptr (TdmRecording) recording = tdm_recording_start (&options, on_news, &run, &cli->error);

  if (recording == NULL)
    return false;

  run.recording = recording;
  wait_for_end (&run, interval);
  report (cli, recording, output, stacks);
  return true;
}

const TdmCommand tdm_command_record = { "record",
                                        "--output FILE -- PROGRAM [ARG…]",
                                        N_ ("Run a Vulkan or OpenGL program, and record a trace of it"),
                                        1,
                                        G_MAXINT,
                                        false,
                                        run };
