/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-frame-lists.h"
#include "tdm-work-table.h"

/* In a recording, each submit has its work inside. */
static void
write_submits (TdmCli *cli, const TdmTrace *trace, const TdmTable *submits)
{
  g_auto (TdmScratch) scratch = { 0 };

  tdm_json_begin_array (&cli->writer, "groups");
  for (uint32_t row = 0; row < submits->n_rows && !ferror (stdout); row++)
    {
      tdm_json_begin_object (&cli->writer, NULL);
      tdm_excerpt_write_json_members (
          &(TdmExcerpt){ .table = submits, .rows = NULL, .columns = TDM_ALL_COLUMNS }, row, &cli->writer,
          &scratch);
      if (trace->journal.submissions.length > 0)
        {
          g_autoptr (TdmTable) work =
              tdm_work_table_new (trace, tdm_table_get_identity (submits, row), 1, false);

          tdm_table_write_json_tree (work, &cli->writer, "groups");
        }
      tdm_json_end_object (&cli->writer);
    }
  tdm_json_end_array (&cli->writer);
}

/* Each frame with its submits inside. */
static bool
write_tree (TdmCli *cli, const TdmTrace *trace, const TdmFrames *frames, const TdmTable *table)
{
  g_autoptr (GArray) rows = NULL;
  g_auto (TdmScratch) scratch = { 0 };
  TdmExcerpt excerpt;

  if (!tdm_cli_select (cli, table, &excerpt, &rows))
    return false;
  tdm_json_begin_array (&cli->writer, NULL);
  for (uint32_t i = 0; i < tdm_rows_count (table, rows); i++)
    {
      g_autoptr (TdmTable) submits = tdm_submit_table_new (frames, tdm_rows_get (rows, i));

      tdm_json_begin_object (&cli->writer, NULL);
      tdm_excerpt_write_json_members (&excerpt, tdm_rows_get (rows, i), &cli->writer, &scratch);
      write_submits (cli, trace, submits);
      tdm_json_end_object (&cli->writer);
    }
  tdm_json_end_array (&cli->writer);
  return true;
}

typedef struct
{
  gboolean submits;
  gboolean work;
  gboolean labels;
  gboolean gpu;
  int frame; /* from 1; 0 for all */
} Options;

/* Returns how many lists the options ask for. */
static int
choose_list (const Options *options, TdmFrameList *list)
{
  const gboolean asked[] = {
    [TDM_LIST_SUBMITS] = options->submits,
    [TDM_LIST_WORK] = options->work,
    [TDM_LIST_QUEUE_LABELS] = options->labels,
    [TDM_LIST_GPU_TIMES] = options->gpu,
  };
  int count = 0;

  *list = TDM_LIST_FRAMES;
  for (TdmFrameList candidate = 0; candidate < G_N_ELEMENTS (asked); candidate++)
    if (asked[candidate])
      {
        *list = candidate;
        count++;
      }
  return count;
}

static const char *
describe_empty_list (TdmFrameList list)
{
  if (list == TDM_LIST_QUEUE_LABELS)
    return _ ("This trace has no queue labels");
  return list == TDM_LIST_FRAMES ? _ ("This trace has no frames") : _ ("This trace has no submits");
}

static bool
run (TdmCli *cli)
{
  Options options = { 0 };
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;
  const GOptionEntry entries[] = {
    TDM_FLAG_OPTION ("submits", &options.submits,
                     N_ ("List all submits instead, also those outside any frame")),
    TDM_FLAG_OPTION ("work", &options.work,
                     N_ ("List a recording’s command buffers, labels and render passes instead")),
    TDM_FLAG_OPTION ("labels", &options.labels, N_ ("List a recording’s queue labels instead")),
    TDM_FLAG_OPTION ("gpu", &options.gpu, N_ ("Sum up the GPU’s times by name instead, from --from to --to")),
    TDM_FROM_OPTION (&from),
    TDM_TO_OPTION (&to),
    {
        .long_name = "frame",
        .short_name = 0,
        .flags = 0,
        .arg = G_OPTION_ARG_INT,
        .arg_data = &options.frame,
        .description = N_ ("With one of those, keep only what is in this frame"),
        .arg_description = "N",
    },
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  TdmFrameQuery query = { .frame = options.frame != 0 ? (uint32_t) options.frame - 1 : TDM_NONE };
  int n_forms = choose_list (&options, &query.list);

  if (input == NULL)
    return false;
  if (n_forms > 1 || (n_forms == 0 && options.frame != 0))
    return tdm_cli_refuse (cli, _ ("Choose one of --submits, --work, --labels and --gpu"));
  if ((from != NULL || to != NULL) && (!options.gpu || options.frame != 0))
    return tdm_cli_refuse (cli, _ ("--from and --to go with --gpu, in place of --frame"));
  if (options.gpu && input->trace->journal.timings.length == 0)
    return tdm_cli_refuse (
        cli, _ ("This trace has no GPU times; “tidemark-cli record --gpu-times” makes traces that do"));
  if (!tdm_cli_parse_range (cli, input, from, to, &query.range.from, &query.range.to))
    return false;
  if ((options.work || options.labels) && !tdm_cli_require_calls (cli, input))
    return false;
  if ((size_t) options.frame > input->trace->presents.length)
    return tdm_cli_refuse (cli, _ ("There is no frame %d"), options.frame);

  g_autoptr (TdmFrames) frames = tdm_frames_new (input->trace);
  g_autoptr (TdmTable) table = tdm_list_in_frames (input->trace, frames, &query);

  if (table->n_rows == 0 && options.frame == 0 && !options.gpu && tdm_cli_is_for_people (cli))
    tdm_cli_message ("%s", describe_empty_list (query.list));
  return cli->json && n_forms == 0 ? write_tree (cli, input->trace, frames, table)
                                   : tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_frames = {
  .name = "frames",
  .operands = "TRACE",
  .summary = N_ ("List the frames, with what each did to memory"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
