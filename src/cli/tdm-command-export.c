/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-output.h"
#include "tdm-perfetto.h"

typedef struct
{
  const TdmInput *input;
  uint64_t n_omitted;
} Export;

static void
write_events (FILE *out, void *data)
{
  Export *export = data;

  export->n_omitted = tdm_perfetto_write (export->input->trace, export->input->snapshots, out);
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
  g_autoptr (GFile) file = g_file_new_for_path (output);
  Export export = { .input = input };

  if (g_str_equal (output, "-"))
    write_events (stdout, &export);
  else if (!tdm_output_save (file, TDM_OUTPUT_TRACE_EVENTS, write_events, &export, NULL, &cli->error))
    return tdm_cli_fail_to_write (cli, output);

  g_autofree char *omitted = tdm_describe_omitted_work (export.n_omitted);

  if (export.n_omitted > 0)
    tdm_cli_message (_ ("Warning: %s"), omitted);
  return true;
}

const TdmCommand tdm_command_export = {
  .name = "export",
  .operands = "TRACE",
  .summary = N_ ("Write Trace Event JSON, which Perfetto opens"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = false,
  .run = run,
};
