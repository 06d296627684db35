/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-event-table.h"

typedef struct
{
  char *from;
  char *to;
  char *types;
  char *resource;
  char *allocation;
  char *notice;
  char *against;
  gboolean calls;
  gboolean all;
  gboolean fail;
} Options;

static void
options_clear (Options *self)
{
  char *texts[] = { self->from,       self->to,     self->types,  self->resource,
                    self->allocation, self->notice, self->against };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static bool
parse_subject (TdmCli *cli, const TdmTrace *trace, const Options *options, TdmSubject *subject)
{
  bool of_resource = options->resource != NULL;
  const char *text = of_resource ? options->resource : options->allocation;
  guint64 id = 0;

  *subject = TDM_NONE;
  if (text == NULL)
    return true;
  if (of_resource && options->allocation != NULL)
    return tdm_cli_refuse (cli, _ ("Choose one of --resource and --allocation"));
  if (!g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT32, &id, NULL)
      || id >= (of_resource ? tdm_trace_count_ids (trace) : trace->n_allocations))
    return tdm_cli_refuse (
        cli,
        of_resource
            ? _ ("There is no resource “%s”; “tidemark-cli resources” lists the ids")
            : _ ("There is no allocation “%s”; “tidemark-cli allocations --columns all” lists the ids"),
        text);
  *subject = (uint32_t) id | (of_resource ? 0 : TDM_SUBJECT_ALLOCATION);
  return true;
}

static bool
find_events (TdmCli *cli, const TdmInput *input, const Options *options, TdmEventSet *set)
{
  TdmEventFilter filter = TDM_ALL_EVENTS;
  uint32_t chosen;

  if (options->notice != NULL)
    {
      if (options->from != NULL || options->to != NULL || options->types != NULL || options->resource != NULL
          || options->allocation != NULL)
        return tdm_cli_refuse (cli, _ ("--notice cannot be combined with other filters"));
      if (!tdm_cli_parse_word (cli, tdm_notice_words, TDM_N_NOTICE_KINDS, options->notice, &chosen))
        return false;
      *set = tdm_events_of_notice (input->trace, chosen);
      return true;
    }
  if (!tdm_cli_parse_range (cli, input, options->from, options->to, &filter.from, &filter.to)
      || !parse_subject (cli, input->trace, options, &filter.subject)
      || !tdm_cli_parse_words (cli, tdm_event_type_words, TDM_N_EVENT_TYPES, options->types, &chosen))
    return false;
  filter.hidden_types = options->types != NULL ? ~chosen : 0;
  *set = tdm_events_find (input->trace, &filter, NULL);
  return true;
}

static bool
run_on_calls (TdmCli *cli, const TdmInput *input, const Options *options)
{
  uint64_t from;
  uint64_t to;

  if (options->types != NULL || options->resource != NULL || options->allocation != NULL
      || options->notice != NULL)
    return tdm_cli_refuse (
        cli, _ ("Calls are filtered with --search, which takes a name, an id such as buffer#3, or a handle"));
  if (options->against == NULL)
    return tdm_cli_parse_range (cli, input, options->from, options->to, &from, &to)
           && tdm_cli_write_calls (cli, input, from, to);
  if (options->from != NULL || options->to != NULL)
    return tdm_cli_refuse (cli, _ ("--against compares whole logs, so it takes no --from or --to"));

  const TdmInput *other = tdm_cli_load (cli, options->against);

  return other != NULL && tdm_cli_write_alignment (cli, input, other, options->all, options->fail);
}

static bool
run (TdmCli *cli)
{
  g_auto (Options) options = { 0 };
  const GOptionEntry entries[] = {
    TDM_FROM_OPTION (&options.from),
    TDM_TO_OPTION (&options.to),
    TDM_TEXT_OPTION ("type", &options.types, N_ ("Keep only these types, such as virtual_allocate"),
                     "TYPE,…"),
    TDM_TEXT_OPTION ("resource", &options.resource, N_ ("Keep only this resource’s events"), "ID"),
    TDM_TEXT_OPTION ("allocation", &options.allocation,
                     N_ ("Keep only the events of this allocation and its resources"), "ID"),
    TDM_TEXT_OPTION ("notice", &options.notice,
                     N_ ("List the events behind a kind of notice that “info” reports"), N_ ("KIND")),
    TDM_FLAG_OPTION ("calls", &options.calls, N_ ("List a recording’s Vulkan calls instead")),
    TDM_TEXT_OPTION ("against", &options.against, N_ ("List the calls that differ in this other recording"),
                     "OTHER"),
    TDM_FLAG_OPTION ("all", &options.all, N_ ("With --against, list the calls that are the same too")),
    TDM_FLAG_OPTION ("fail", &options.fail, N_ ("With --against, exit with status 1 if any call differs")),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  g_autoptr (GArray) rows = NULL;
  TdmEventSet set = { 0 };
  TdmExcerpt excerpt;

  if (input == NULL)
    return false;
  if ((options.all || options.fail) && options.against == NULL)
    return tdm_cli_refuse (cli, _ ("--all and --fail need --against"));
  if (options.calls || options.against != NULL)
    return run_on_calls (cli, input, &options);
  if (!find_events (cli, input, &options, &set))
    return false;

  g_autoptr (TdmTable) table =
      tdm_event_table_new (input->trace, set, tdm_cli_is_for_people (cli) ? &cli->units : NULL);
  if (!cli->json || cli->columns != NULL)
    return tdm_cli_write_list (cli, table, NULL);
  if (!tdm_cli_select (cli, table, &excerpt, &rows))
    return false;
  tdm_event_table_write_json (table, rows, &cli->writer, NULL);
  return true;
}

const TdmCommand tdm_command_events = {
  .name = "events",
  .operands = "TRACE",
  .summary = N_ ("List the events in order"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
