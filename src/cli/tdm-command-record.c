/* SPDX-License-Identifier: MIT */

#include <glib-unix.h>
#include <signal.h>

#include "tdm-commands.h"
#include "tdm-recording.h"
#include "tdm-symbols.h"

#define LEAST_INTERVAL_MS 10

typedef struct
{
  TdmRecording *recording;
  bool has_ended;
} Run;

/* One signal, and what is done about it. */
typedef struct
{
  Run *run;
  int number;
} Watch;

static bool
owns_terminal (void)
{
  return isatty (STDIN_FILENO) && tcgetpgrp (STDIN_FILENO) == getpgrp ();
}

static void
take_snapshot (Run *run, const char *name)
{
  const char *taken = tdm_recording_take_snapshot (run->recording, name);

  if (taken != NULL)
    tdm_cli_message (_ ("Took the snapshot “%s”"), taken);
  else
    tdm_cli_message (_ ("Could not ask for a snapshot"));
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
  tdm_recording_take_snapshot (((Run *) data)->recording, NULL);
  return G_SOURCE_CONTINUE;
}

/* We outlive the program, to sum up. Ctrl+C reaches it from the terminal by itself. */
static gboolean
on_signal (void *data)
{
  const Watch *watch = data;

  if (watch->number == SIGUSR1)
    take_snapshot (watch->run, NULL);
  else if (watch->number != SIGINT || !owns_terminal ())
    tdm_recording_stop (watch->run->recording, watch->number);
  return G_SOURCE_CONTINUE;
}

static void
on_ended (GObject *process, GAsyncResult *result, void *data)
{
  ((Run *) data)->has_ended = true;
}

static void
attend (TdmRecording *recording, bool reads_terminal, guint interval)
{
  Run run = { recording };
  Watch watches[] = { { &run, SIGUSR1 }, { &run, SIGINT }, { &run, SIGTERM }, { &run, SIGHUP } };

  for (size_t i = 0; i < G_N_ELEMENTS (watches); i++)
    g_unix_signal_add (watches[i].number, on_signal, &watches[i]);
  if (interval > 0)
    g_timeout_add (interval, on_timer, &run);
  if (reads_terminal)
    {
      tdm_cli_message (_ ("Recording. Press Enter to take a snapshot, after typing a name if you like."));
      g_unix_fd_add (STDIN_FILENO, G_IO_IN, on_line, &run);
    }
  g_subprocess_wait_async (tdm_recording_get_process (recording), NULL, on_ended, &run);
  while (!run.has_ended)
    g_main_context_iteration (NULL, TRUE);

  while (g_source_remove_by_user_data (&run))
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

/* On standard error, since standard output is the program's. */
static void
sum_up (const TdmCli *cli, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TdmTrace) trace = tdm_trace_load (path, NULL, NULL, NULL, &error);
  g_autofree char *shown = g_filename_display_name (path);

  if (trace == NULL)
    {
      tdm_cli_message (_ ("Recorded “%s”, but cannot read it: %s"), shown, error->message);
      return;
    }

  TdmUnits units = { cli->units.time, cli->units.decimal_sizes, trace->ticks_per_second };
  TdmTotals last = tdm_ledger_get_totals_at (&trace->ledger, trace->duration);
  g_autoptr (TdmFacts) facts = tdm_facts_new ();

  tdm_cli_message (_ ("Recorded “%s”"), shown);
  tdm_facts_add (facts, NULL, N_ ("Program"), tdm_cell_text (trace->container.system.program));
  tdm_facts_add (facts, NULL, N_ ("Duration"), tdm_cell_ticks (trace->duration));
  tdm_facts_add (facts, NULL, N_ ("Frames"), tdm_cell_count (trace->presents.length));
  tdm_facts_add (facts, NULL, N_ ("Allocations"), tdm_cell_count (trace->n_allocations));
  tdm_facts_add (facts, NULL, N_ ("Snapshots"), tdm_cell_count (trace->recorded_snapshots->len));
  tdm_facts_add (facts, NULL, N_ ("Peak virtual memory"), tdm_cell_bytes (trace->ledger.peak_bytes));
  tdm_facts_add (facts, NULL, N_ ("Never freed"), tdm_cell_bytes (tdm_totals_sum (&last).virtual));
  tdm_facts_add (facts, NULL, N_ ("Failed allocations"),
                 tdm_cell_if_known (TDM_CELL_COUNT, trace->failures.length));
  tdm_facts_add (facts, NULL, N_ ("Vulkan errors"),
                 tdm_cell_if_known (TDM_CELL_COUNT, count_messages (&trace->journal, TDM_MESSAGE_ERROR)));
  tdm_facts_add (facts, NULL, N_ ("Vulkan warnings"),
                 tdm_cell_if_known (TDM_CELL_COUNT, count_messages (&trace->journal, TDM_MESSAGE_WARNING)));
  tdm_facts_write_text (facts, &units, stderr);
  if (tdm_totals_sum (&last).virtual > 0)
    /* Translators: %s is a command */
    tdm_cli_message (_ ("“%s” lists what was never freed"),
                     tdm_journal_has_stacks (&trace->journal) ? "tidemark-cli resources --by-call-site TRACE"
                                                              : "tidemark-cli resources --group TRACE");
}

static bool
parse_interval (TdmCli *cli, const char *text, guint *milliseconds)
{
  bool in_seconds = text == NULL || !g_str_has_suffix (text, "ms");
  uint64_t value = 0;

  if (text != NULL
      && (!tdm_parse_scaled (&text, in_seconds ? 1000 : 1, 1, &value)
          || (*text != '\0' && !g_str_equal (text, in_seconds ? "s" : "ms")) || value < LEAST_INTERVAL_MS
          || value > G_MAXINT))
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
  gboolean keep_input = FALSE;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("output", &output, N_ ("The trace to write"), N_ ("FILE")),
    TDM_FLAG_OPTION ("force", &force, N_ ("Replace the file if it exists")),
    TDM_FLAG_OPTION ("opengl", &opengl, N_ ("Run an OpenGL program on Vulkan, through Zink")),
    TDM_FLAG_OPTION ("stacks", &stacks, N_ ("Record the call stack of each allocation, buffer and image")),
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
  if (!tdm_cli_is_for_people (cli))
    return tdm_cli_refuse (
        cli, _ ("The output of “record” is the program’s own; ask “info” for JSON or CSV afterwards"));

  bool reads_terminal = !keep_input && owns_terminal ();
  g_autoptr (TdmRecording) recording =
      tdm_recording_start (&(TdmRecordingOptions){ (const char *const *) cli->arguments + 1, output, force,
                                                   opengl, !reads_terminal, .stacks = stacks },
                           &cli->error);
  if (recording == NULL)
    return false;
  attend (recording, reads_terminal, interval);

  g_auto (GStrv) files = tdm_recording_list_files (recording);
  for (size_t i = 0; files[i] != NULL; i++)
    {
      if (stacks)
        resolve_symbols (files[i]);
      sum_up (cli, files[i]);
    }
  if (files[0] == NULL)
    tdm_cli_message ("%s", tdm_recording_explain_absence (recording));
  cli->program_status = tdm_recording_get_status (recording);
  return true;
}

const TdmCommand tdm_command_record = { "record",
                                        "--output FILE -- PROGRAM [ARG…]",
                                        N_ ("Run a Vulkan or OpenGL program, and record a trace of it"),
                                        1,
                                        G_MAXINT,
                                        false,
                                        run };
