/* SPDX-License-Identifier: MIT */

#include <errno.h>
#include <unistd.h>

#include "tdm-commands.h"
#include "tdm-open.h"
#include "tdm-program.h"
#include "tdm-symbols.h"

static const TdmCommand *const commands[] = {
  &tdm_command_summary,         &tdm_command_findings,
  &tdm_command_report,          &tdm_command_info,
  &tdm_command_state,           &tdm_command_breakdown,
  &tdm_command_resources,       &tdm_command_resource,
  &tdm_command_allocations,     &tdm_command_timeline,
  &tdm_command_snapshot_list,   &tdm_command_snapshot_add,
  &tdm_command_snapshot_rename, &tdm_command_snapshot_delete,
  &tdm_command_compare,         &tdm_command_growth,
  &tdm_command_check,           &tdm_command_segment,
  &tdm_command_events,          &tdm_command_frames,
  &tdm_command_address,         &tdm_command_markers,
  &tdm_command_stacks,          &tdm_command_messages,
  &tdm_command_process,         &tdm_command_export,
  &tdm_command_record,          &tdm_command_symbolize,
};

/* GLib would convert to the locale's character set; our output is always UTF-8. */
static void
print_unconverted (const char *text)
{
  fputs (text, stdout);
}

/* A load checks its memory, but a query does not, and GLib would end the program with a core dump. */
static GLogWriterOutput
write_log (GLogLevelFlags level, const GLogField *fields, gsize n_fields, void *data)
{
  for (gsize i = 0; (level & G_LOG_LEVEL_ERROR) && i < n_fields; i++)
    if (g_str_equal (fields[i].key, "MESSAGE")
        && (strstr (fields[i].value, "failed to allocate") != NULL
            || g_str_equal (fields[i].value, TDM_NO_MEMORY_MESSAGE)))
      {
        fprintf (stderr, "tidemark-cli: %s\n", _ ("There is not enough memory"));
        _exit (TDM_EXIT_FILE);
      }
  return g_log_writer_default (level, fields, n_fields, data);
}

static void
print_help (FILE *out)
{
  g_autofree char *formats = tdm_list_formats ("  ");

  fprintf (out, "%s\n\n%s\n%s\n\n%s\n", _ ("Usage: tidemark-cli COMMAND TRACE [OPTION…]"),
           _ ("Answers questions about the GPU memory in these files:"), formats, _ ("Commands:"));
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (out, "  %-16s %s\n", commands[i]->name, _ (commands[i]->summary));
  fprintf (
      out, "\n%s\n%s\n", _ ("“tidemark-cli COMMAND --help” lists a command’s options."),
      _ ("Exit status: 0 done, 1 a check failed, 2 wrong usage, 3 a file could not be read or written."));
}

/* A command's name has one word or two; *@n_words says how many. */
static const TdmCommand *
find_command (char **words, int *n_words)
{
  g_autofree char *both = g_strjoin (" ", words[0], words[1], NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      *n_words = strchr (commands[i]->name, ' ') != NULL && words[1] != NULL ? 2 : 1;
      if (g_str_equal (commands[i]->name, *n_words == 2 ? both : words[0]))
        return commands[i];
    }
  return NULL;
}

static bool
asks_for_help (const char *word)
{
  return word != NULL
         && (g_str_equal (word, "--help") || g_str_equal (word, "-h") || g_str_equal (word, "help"));
}

static TdmExit
run_without_command (char **words)
{
  bool is_snapshot = g_str_equal (words[0], "snapshot");

  if (asks_for_help (words[0]) || (is_snapshot && asks_for_help (words[1])))
    print_help (stdout);
  else if (g_str_equal (words[0], "--version"))
    printf ("tidemark-cli %s\n", TDM_VERSION);
  else
    {
      if (is_snapshot)
        tdm_cli_message (_ ("“snapshot” must be followed by list, add, rename or delete"));
      else
        tdm_cli_message (_ ("There is no command “%s”. See “tidemark-cli --help”."), words[0]);
      return TDM_EXIT_USAGE;
    }
  return TDM_EXIT_DONE;
}

/* Returns a TdmExit, or a recorded program's own status. */
static int
run (const TdmCommand *command, char **arguments)
{
  g_auto (TdmCli) cli = { .command = command, .arguments = g_strdupv (arguments), .writer.out = stdout };

  if (!command->run (&cli))
    {
      tdm_cli_message ("%s", cli.error->message);
      return cli.error->domain == G_OPTION_ERROR || g_error_matches (cli.error, TDM_ERROR, TDM_ERROR_INVALID)
                 ? TDM_EXIT_USAGE
                 : TDM_EXIT_FILE;
    }
  for (size_t i = 0; i < cli.n_inputs; i++)
    {
      TdmEventSource events = cli.inputs[i].trace->events;

      if (events.kind->has_lost_events == NULL || !events.kind->has_lost_events (events.data))
        continue;
      tdm_cli_message (_ ("“%s” changed while it was read, so some events are wrong"),
                       cli.inputs[i].trace->path);
      return TDM_EXIT_FILE;
    }
  if (fflush (stdout) != 0 || ferror (stdout))
    {
      tdm_cli_message (_ ("Cannot write the output: %s"), g_strerror (errno));
      return TDM_EXIT_FILE;
    }
  return cli.found ? TDM_EXIT_FOUND : cli.program_status;
}

int
main (int argc, char **argv)
{
  int n_words = 1;

  tdm_program_init ();
  tdm_symbol_servers_hide ();
  g_set_prgname ("tidemark-cli");
  g_set_print_handler (print_unconverted);
  g_log_set_writer_func (write_log, NULL, NULL);

  if (argc < 2)
    {
      print_help (stderr);
      return TDM_EXIT_USAGE;
    }

  const TdmCommand *command = find_command (argv + 1, &n_words);
  return command != NULL ? run (command, argv + n_words) : (int) run_without_command (argv + 1);
}
