/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-output.h"
#include "tdm-trace-events.h"

static void
write_events (FILE *out, void *data)
{
  const TdmInput *input = data;

  tdm_write_trace_events (input->trace, input->snapshots, out);
}

static bool
run (TdmCli *cli)
{
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = { TDM_TEXT_OPTION ("output", &output,
                                                    N_ ("The JSON file to write, or “-” for standard output"),
                                                    N_ ("FILE")),
                                   G_OPTION_ENTRY_NULL };

  if (!tdm_cli_parse (cli, entries))
    return false;
  if (output == NULL)
    return tdm_cli_refuse (cli, _ ("Give --output"));

  const TdmInput *input = tdm_cli_load (cli, tdm_cli_get_operand (cli, 0));
  if (input == NULL)
    return false;
  if (g_str_equal (output, "-"))
    {
      write_events (stdout, (void *) input);
      return true;
    }

  g_autoptr (GFile) file = g_file_new_for_path (output);
  if (!tdm_trace_check_output (input->trace, output, &cli->error))
    return false;
  return tdm_output_to_file (file, write_events, (void *) input, NULL, &cli->error)
         || tdm_cli_fail_to_write (cli, output);
}

const TdmCommand tdm_command_export = {
  "export", "TRACE", N_ ("Write Trace Event JSON, which Perfetto opens"), 1, 1, false, run
};
