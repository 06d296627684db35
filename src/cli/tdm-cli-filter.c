/* SPDX-License-Identifier: MIT */

#include "tdm-cli.h"

#include "uses/tdm-idleness.h"

void
tdm_filter_options_clear (TdmFilterOptions *self)
{
  g_free (self->at);
  g_free (self->heaps);
  g_free (self->usages);
  g_free (self->min_size);
  g_free (self->max_size);
  g_free (self->from);
  g_free (self->to);
  g_free (self->only);
  g_free (self->uses);
  g_free (self->idle_for);
}

static bool
parse_shown (TdmCli *self, const TdmWord *words, size_t n_words, const char *text, uint32_t *hidden)
{
  uint32_t shown;

  if (!tdm_cli_parse_words (self, words, n_words, text, &shown))
    return false;
  *hidden = text != NULL ? ~shown : 0;
  return true;
}

static bool
parse_uses (TdmCli *self, const TdmInput *input, const TdmFilterOptions *options, TdmFilter *filter)
{
  if (options->uses == NULL && options->idle_for == NULL)
    return true;
  return tdm_cli_require_uses (self, input)
         && parse_shown (self, TDM_WORDS (tdm_activity_words), options->uses, &filter->hidden_activities)
         && (options->idle_for == NULL
             || tdm_trace_parse_idle_time (input->trace, options->idle_for, &filter->least_idle_time,
                                           &self->error));
}

static TdmState *
look_over_range (TdmCli *self, const TdmInput *input, const TdmFilterOptions *options)
{
  uint32_t fate = TDM_FATE_ANY;
  uint64_t from;
  uint64_t to;

  if (options->at != NULL)
    {
      tdm_cli_refuse (self, _ ("Choose a moment with --at, or a range with --from and --to"));
      return NULL;
    }
  if (!tdm_cli_parse_range (self, input, options->from, options->to, &from, &to)
      || (options->only != NULL
          && !tdm_cli_parse_word (self, TDM_WORDS (tdm_fate_words), options->only, &fate)))
    return NULL;
  return tdm_state_new_over (input->trace, from, to, fate);
}

TdmState *
tdm_cli_apply_filter_options (TdmCli *self, const TdmInput *input, const TdmFilterOptions *options,
                              TdmFilter *filter)
{
  uint64_t ticks;

  *filter = (TdmFilter){ 0 };
  if (!parse_shown (self, tdm_heap_words, TDM_N_HEAPS, options->heaps, &filter->hidden_heaps)
      || !parse_shown (self, tdm_usage_words, G_N_ELEMENTS (tdm_usage_words), options->usages,
                       &filter->hidden_usages)
      || (options->min_size != NULL && !tdm_cli_parse_size (self, options->min_size, &filter->min_size))
      || (options->max_size != NULL && !tdm_cli_parse_size (self, options->max_size, &filter->max_size))
      || !parse_uses (self, input, options, filter)
      || !tdm_cli_parse_moment (self, input, options->at, "end", &ticks))
    return NULL;
  filter->has_max_size = options->max_size != NULL;
  filter->with_objects = options->usages != NULL;
  return options->from != NULL || options->to != NULL || options->only != NULL
             ? look_over_range (self, input, options)
             : tdm_state_new (input->trace, ticks);
}
