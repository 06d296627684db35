/* SPDX-License-Identifier: MIT */

#include "tdm-open.h"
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
  int buckets;
  int width;
  int height;
  gboolean dark;
} Options;

static void
options_clear (Options *self)
{
  g_free (self->mode);
  g_free (self->from);
  g_free (self->to);
  g_free (self->hide);
  g_free (self->image);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static bool
check_options (TdmCli *cli, const Options *options, uint32_t *mode, TdmSeriesSet *hidden)
{
  TdmWord series[TDM_MAX_SERIES];

  if (!tdm_cli_parse_word (cli, tdm_mode_words, TDM_N_MODES, options->mode != NULL ? options->mode : "heap",
                           mode))
    return false;
  for (size_t i = 0; i < tdm_mode_count_series (*mode); i++)
    series[i] = *tdm_series_get_word (*mode, i);
  if (!tdm_cli_parse_words (cli, series, tdm_mode_count_series (*mode), options->hide, hidden))
    return false;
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
run (TdmCli *cli)
{
  g_auto (Options) options = { .buckets = 100, .width = 1280, .height = 480 };
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("mode", &options.mode, N_ ("What to stack: heap (default), count or size"), N_ ("MODE")),
    TDM_FROM_OPTION (&options.from),
    TDM_TO_OPTION (&options.to),
    { "buckets", 0, 0, G_OPTION_ARG_INT, &options.buckets,
      N_ ("How many parts to split the range into (default: 100)"), "N" },
    TDM_TEXT_OPTION ("hide", &options.hide, N_ ("Leave out these series"), N_ ("SERIES,…")),
    TDM_TEXT_OPTION ("image", &options.image, N_ ("Draw the graph to a .png or .svg file"), N_ ("FILE")),
    { "width", 0, 0, G_OPTION_ARG_INT, &options.width, N_ ("The image’s width (default: 1280)"), "N" },
    { "height", 0, 0, G_OPTION_ARG_INT, &options.height, N_ ("The image’s height (default: 480)"), "N" },
    TDM_FLAG_OPTION ("dark", &options.dark, N_ ("Draw the image on a dark background")),
    G_OPTION_ENTRY_NULL,
  };
  uint32_t mode = TDM_MODE_HEAP;
  TdmSeriesSet hidden = 0;
  TdmViewport view;

  if (!tdm_cli_parse (cli, entries) || !check_options (cli, &options, &mode, &hidden))
    return false;

  const TdmInput *input = tdm_cli_load (cli, tdm_cli_get_operand (cli, 0));
  if (input == NULL || !tdm_cli_parse_range (cli, input, options.from, options.to, &view.from, &view.to))
    return false;

  g_autoptr (TdmTimeline) timeline = tdm_timeline_new (input->trace, mode, hidden);
  TdmChartSpec spec = { timeline, view, cli->units, input->snapshots, .scale = 1 };
  if (options.image != NULL
      && (!tdm_trace_check_output (input->trace, options.image, &cli->error)
          || !tdm_chart_export (&spec, tdm_palette_get (options.dark), options.width, options.height,
                                options.image, &cli->error)))
    return tdm_cli_fail_to_write (cli, options.image);
  if (options.image != NULL && tdm_cli_is_for_people (cli))
    return true;

  g_autoptr (TdmTable) table = tdm_timeline_table_new (
      timeline, tdm_timeline_get_buckets (timeline, view.from, view.to, options.buckets));
  return tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_timeline = {
  "timeline", "TRACE", N_ ("List or draw memory over time, keeping each bucket’s peak"), 1, 1, true, run
};
