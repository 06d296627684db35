/* SPDX-License-Identifier: MIT */

#include "tdm-chart.h"
#include "tdm-commands.h"

#define MAX_BUCKETS 10000000
#define MIN_IMAGE_SIDE 200
#define MAX_IMAGE_SIDE 16384

typedef struct
{
  char *mode;
  char *from;
  char *to;
  char *hide;
  char *image;
  char *budget;
  int buckets;
  int width;
  int height;
  gboolean dark;
  gboolean objects;
  gboolean by_event;
} Options;

static void
options_clear (Options *self)
{
  g_free (self->mode);
  g_free (self->from);
  g_free (self->to);
  g_free (self->hide);
  g_free (self->image);
  g_free (self->budget);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static bool
is_stacked (const TdmCli *cli, const Options *options)
{
  return cli->by != NULL || cli->by_site || options->objects;
}

static bool
check_options (TdmCli *cli, const Options *options, uint32_t *mode, uint64_t *budget)
{
  const char *usual_stacked = options->objects ? "count" : "size";
  const char *usual = is_stacked (cli, options) ? usual_stacked : "heap";

  if (!tdm_cli_parse_word (cli, tdm_mode_words, TDM_N_MODES, options->mode != NULL ? options->mode : usual,
                           mode)
      || (options->budget != NULL && !tdm_cli_parse_size (cli, options->budget, budget)))
    return false;
  if (is_stacked (cli, options) && *mode == TDM_MODE_HEAP)
    return tdm_cli_refuse (cli, _ ("--by and --objects need --mode count or size"));
  if (options->buckets < 1 || options->buckets > MAX_BUCKETS)
    return tdm_cli_refuse (cli, _ ("--buckets must be from 1 to %d"), MAX_BUCKETS);
  if (MIN (options->width, options->height) < MIN_IMAGE_SIDE
      || MAX (options->width, options->height) > MAX_IMAGE_SIDE)
    return tdm_cli_refuse (cli, _ ("--width and --height must be from %d to %d"), MIN_IMAGE_SIDE,
                           MAX_IMAGE_SIDE);
  return options->image == NULL || tdm_chart_can_export (options->image)
         || tdm_cli_refuse (cli, _ ("An image’s name must end in .png or .svg"));
}

static bool
parse_hidden (TdmCli *cli, const TdmStacking *stacking, TdmMode mode, const char *text, TdmSeriesSet *hidden)
{
  size_t n_series = stacking != NULL ? stacking->n_series : tdm_mode_count_series (mode);
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  TdmWord words[TDM_MAX_SERIES];

  for (size_t i = 0; i < n_series; i++)
    {
      g_ptr_array_add (keys, tdm_text_fold (stacking != NULL ? stacking->series[i].key
                                                             : tdm_mode_get_series (mode, i).key));
      words[i] = (TdmWord){ .key = keys->pdata[i] };
    }
  return tdm_cli_parse_words (cli, words, n_series, text, hidden);
}

static TdmTimeline *
make_timeline (TdmCli *cli, const TdmTrace *trace, const Options *options, TdmMode mode, TdmViewport view)
{
  TdmStackingQuery query = {
    .mode = mode,
    .grouping = TDM_GROUP_BY_KIND,
    .with_objects = options->objects,
    .search = cli->search,
    .focus = view,
  };
  g_autoptr (TdmStacking) stacking = NULL;
  TdmSeriesSet hidden;

  if (!tdm_cli_parse_grouping (cli, &query.grouping))
    return NULL;
  if (is_stacked (cli, options))
    {
      stacking = tdm_stacking_new (trace, &query, NULL);
      /* The search has chosen resources, not buckets. */
      g_clear_pointer (&cli->search, g_free);
    }
  if (!parse_hidden (cli, stacking, mode, options->hide, &hidden))
    return NULL;
  return stacking != NULL ? tdm_timeline_new_stacked (stacking, hidden)
                          : tdm_timeline_new (trace, mode, hidden);
}

static bool
run (TdmCli *cli)
{
  g_auto (Options) options = { .buckets = 100, .width = 1280, .height = 480 };
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("mode", &options.mode, N_ ("What to stack: heap (default), count or size"), N_ ("MODE")),
    TDM_BY_OPTIONS (cli),
    TDM_OBJECTS_OPTION (&options.objects),
    TDM_FROM_OPTION (&options.from),
    TDM_TO_OPTION (&options.to),
    TDM_FLAG_OPTION ("by-event", &options.by_event, N_ ("Split the range by events rather than by time")),
    {
        .long_name = "buckets",
        .short_name = 0,
        .flags = 0,
        .arg = G_OPTION_ARG_INT,
        .arg_data = &options.buckets,
        .description = N_ ("How many parts to split the range into (default: 100)"),
        .arg_description = "N",
    },
    TDM_TEXT_OPTION ("hide", &options.hide, N_ ("Leave out these series"), N_ ("SERIES,…")),
    TDM_TEXT_OPTION ("image", &options.image, N_ ("Draw the graph to a .png or .svg file"), N_ ("FILE")),
    {
        .long_name = "width",
        .short_name = 0,
        .flags = 0,
        .arg = G_OPTION_ARG_INT,
        .arg_data = &options.width,
        .description = N_ ("The image’s width (default: 1280)"),
        .arg_description = "N",
    },
    {
        .long_name = "height",
        .short_name = 0,
        .flags = 0,
        .arg = G_OPTION_ARG_INT,
        .arg_data = &options.height,
        .description = N_ ("The image’s height (default: 480)"),
        .arg_description = "N",
    },
    TDM_TEXT_OPTION ("budget", &options.budget, N_ ("Draw a line at this size, and shade what passes it"),
                     N_ ("SIZE")),
    TDM_FLAG_OPTION ("dark", &options.dark, N_ ("Draw the image on a dark background")),
    G_OPTION_ENTRY_NULL,
  };
  uint32_t mode = TDM_MODE_HEAP;
  uint64_t budget = 0;
  TdmViewport view = { 0 };

  if (!tdm_cli_parse (cli, entries) || !check_options (cli, &options, &mode, &budget))
    return false;

  const TdmInput *input = tdm_cli_load (cli, tdm_cli_get_operand (cli, 0));
  if (input == NULL || !tdm_cli_parse_range (cli, input, options.from, options.to, &view.from, &view.to))
    return false;
  if (options.by_event)
    view.by_events = input->trace;

  g_autoptr (TdmTimeline) timeline = make_timeline (cli, input->trace, &options, mode, view);
  TdmChartSpec spec = {
    .timeline = timeline,
    .view = view,
    .units = cli->units,
    .snapshots = input->snapshots,
    .scale = 1,
    .budget = budget,
  };

  if (timeline == NULL)
    return false;
  if (options.image != NULL
      && !tdm_chart_export (&spec, tdm_palette_get (options.dark), options.width, options.height,
                            options.image, &cli->error))
    return tdm_cli_fail_to_write (cli, options.image);
  if (options.image != NULL && tdm_cli_is_for_people (cli))
    return true;

  g_autoptr (TdmTable) table =
      tdm_timeline_table_new (timeline, tdm_timeline_split_view (timeline, view, options.buckets));
  return tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_timeline = {
  .name = "timeline",
  .operands = "TRACE",
  .summary = N_ ("List or draw memory over time, keeping each bucket’s peak"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
