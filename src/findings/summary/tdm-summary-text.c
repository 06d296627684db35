/* SPDX-License-Identifier: MIT */

/* The summary as sentences and as JSON. */

#include "summary/tdm-summary.h"

#include <glib/gi18n.h>

#define SIZE_TEXT(bytes) tdm_format_size (&self->findings->units, (bytes)).text
#define TIME_TEXT(ticks) tdm_format_time (&self->findings->units, (ticks)).text

static char *
describe_tensors (const TdmSummary *self)
{
  const TdmFileFacts *origin = &self->findings->trace->origin;
  GString *text = g_string_new (NULL);

  if (__builtin_popcountll (origin->devices) > 1)
    g_string_printf (text, _ ("On device %u, tensors peak at %s, with %s reserved, at %s."), origin->device,
                     SIZE_TEXT (self->bound), SIZE_TEXT (self->peak.size), TIME_TEXT (self->peak.to));
  else
    g_string_printf (text, _ ("Tensors peak at %s, with %s reserved, at %s."), SIZE_TEXT (self->bound),
                     SIZE_TEXT (self->peak.size), TIME_TEXT (self->peak.to));
  if (self->highest.bytes > self->peak.size)
    g_string_append_printf (g_string_append_c (text, ' '), _ ("Reserved memory reaches %s, at %s."),
                            SIZE_TEXT (self->highest.bytes), TIME_TEXT (self->highest.ticks));
  g_string_append_c (text, ' ');
  g_string_append (text, tdm_trace_has (self->findings->trace, TDM_HAS_STACKS)
                             ? _ ("Roles are guessed from the call stacks.")
                             : _ ("The file has no call stacks to tell roles by."));
  return g_string_free (text, FALSE);
}

char *
tdm_summary_describe_peak (const TdmSummary *self)
{
  const TdmTrace *trace = self->findings->trace;

  if (trace->n_allocations == 0)
    return g_strdup (_ ("The trace has no allocations."));
  if (!tdm_trace_has (trace, TDM_HAS_TIME))
    return g_strdup_printf (_ ("The blocks take %s."), SIZE_TEXT (self->peak.size));
  if (tdm_trace_has (trace, TDM_HAS_ROLES))
    return describe_tensors (self);
  if (__builtin_popcountll (trace->origin.devices) > 1)
    return g_strdup_printf (_ ("The peak of device %u is %s, at %s."), trace->origin.device,
                            SIZE_TEXT (self->peak.size), TIME_TEXT (self->peak.to));
  return g_strdup_printf (_ ("The peak is %s, at %s."), SIZE_TEXT (self->peak.size),
                          TIME_TEXT (self->peak.to));
}

static char *
describe_rounds (const TdmRounds *rounds)
{
  uint32_t n = rounds->count;

  switch (rounds->source)
    {
    case TDM_ROUNDS_FRAMES:
      return g_strdup_printf (ngettext ("The run has %s frame.", "The run has %s frames.", n),
                              tdm_format_count (n).text);
    case TDM_ROUNDS_STEPS:
      return g_strdup_printf (ngettext ("The run has %s step.", "The run has %s steps.", n),
                              tdm_format_count (n).text);
    case TDM_ROUNDS_SUBMITS:
      return g_strdup_printf (ngettext ("The run has %s submit.", "The run has %s submits.", n),
                              tdm_format_count (n).text);
    default:
      return g_strdup (_ ("The run has too few frames and submits to go by."));
    }
}

char *
tdm_summary_describe_gain (const TdmSummary *self)
{
  const TdmAccount *gained = &self->gained;

  if (!tdm_trace_has (self->findings->trace, TDM_HAS_TIME))
    return NULL;

  if (self->findings->rounds->source == TDM_ROUNDS_STEPS
      && !tdm_trace_has (self->findings->trace, TDM_HAS_FRAMES))
    return g_strdup (_ ("The run has no whole step."));

  g_autofree char *rounds = describe_rounds (self->findings->rounds);
  g_autofree char *change = NULL;

  if (gained->from == gained->to)
    return g_steal_pointer (&rounds);
  if (gained->size > 0)
    change = g_strdup_printf (_ ("After loading, from %s to %s, memory grew by %s."),
                              TIME_TEXT (gained->from), TIME_TEXT (gained->to), SIZE_TEXT (gained->size));
  else if (gained->size < 0)
    change = g_strdup_printf (_ ("After loading, from %s to %s, memory shrank by %s."),
                              TIME_TEXT (gained->from), TIME_TEXT (gained->to), SIZE_TEXT (-gained->size));
  else
    change = g_strdup_printf (_ ("After loading, from %s to %s, the total did not change."),
                              TIME_TEXT (gained->from), TIME_TEXT (gained->to));
  return g_strjoin (" ", rounds, change, NULL);
}

static char *
compare_with_budget (const TdmSummary *self, TdmBudgetFit fit)
{
  /* A cache's summary is of the peak of its tensors, but it is what it reserves that must fit. */
  bool is_cache = tdm_trace_has (self->findings->trace, TDM_HAS_CACHING_ALLOCATOR);

  if (fit.over == 0)
    return g_strdup_printf (is_cache ? _ ("Reserved memory fits the budget of %s, with %s to spare.")
                                     : _ ("The peak fits the budget of %s, with %s to spare."),
                            SIZE_TEXT (fit.budget), SIZE_TEXT (fit.budget - self->highest.bytes));
  return g_strdup_printf (is_cache ? _ ("Reserved memory peaks %s over the budget of %s.")
                                   : _ ("The peak is %s over the budget of %s."),
                          SIZE_TEXT (fit.over), SIZE_TEXT (fit.budget));
}

char *
tdm_summary_describe_budget (const TdmSummary *self, TdmBudgetFit fit)
{
  if (fit.over == 0)
    return compare_with_budget (self, fit);

  g_autofree char *over = compare_with_budget (self, fit);
  g_autofree char *outlook = NULL;

  if (fit.n_savings == 0)
    outlook = g_strdup (_ ("No finding would save any of it."));
  else if (fit.saved >= fit.over)
    outlook =
        g_strdup_printf (ngettext ("Acting on %u finding would save %s, which is enough.",
                                   "Acting on %u findings would save %s, which is enough.", fit.n_savings),
                         fit.n_savings, SIZE_TEXT (fit.saved));
  else
    outlook = g_strdup_printf (_ ("Acting on every finding would save %s, which leaves %s to cut."),
                               SIZE_TEXT (fit.saved), SIZE_TEXT (fit.over - fit.saved));
  return g_strjoin (" ", over, outlook, NULL);
}

/* The titles of the kinds that were asked for and that ended as @like did. Empty if there are none. */
static char *
list_kinds (const TdmFindings *findings, TdmCheck like, TdmFindingKinds *untold)
{
  GString *titles = g_string_new (NULL);

  for (uint32_t i = 0; i < TDM_N_FINDING_KINDS; i++)
    {
      TdmCheck check = findings->checks[i];

      if ((*untold & 1u << i) == 0 || check.outcome != like.outcome || check.obstacle != like.obstacle)
        continue;
      *untold &= ~(1u << i);
      g_string_append_printf (titles, "%s%s", titles->len > 0 ? ", " : "",
                              _ (tdm_finding_kinds[i]->word.title));
    }
  return g_string_free (titles, FALSE);
}

char *
tdm_findings_describe_checks (const TdmFindings *findings)
{
  GString *text = g_string_new (NULL);
  TdmFindingKinds untold = findings->kinds;
  g_autofree char *clear = list_kinds (findings, (TdmCheck){ .outcome = TDM_OUTCOME_CLEAR }, &untold);

  if (*clear != '\0')
    /* Translators: a list of kinds of finding */
    g_string_append_printf (text, _ ("Checked, and not found: %s."), clear);
  for (uint32_t i = 0; i < TDM_N_FINDING_KINDS; i++)
    {
      TdmCheck check = findings->checks[i];
      /* Nobody misses what the file could never show, unless they asked for it by name. */
      bool is_missed = check.applies || findings->kinds != TDM_ALL_FINDING_KINDS;

      if ((untold & 1u << i) == 0 || check.obstacle == NULL || !is_missed)
        continue;

      g_autofree char *kinds = list_kinds (findings, check, &untold);

      g_string_append (text, text->len > 0 ? " " : "");
      /* Translators: a list of kinds of finding, and a sentence that says why */
      g_string_append_printf (text, _ ("Not judged: %s. %s"), kinds, check.obstacle);
    }

  g_autofree char *devices = tdm_findings_describe_unjudged_devices (findings);

  if (devices != NULL)
    g_string_append_printf (text, " %s", devices);
  return g_string_free (text, FALSE);
}

char *
tdm_findings_describe_unjudged_devices (const TdmFindings *findings)
{
  TdmCheck leaks = findings->checks[tdm_finding_kind_get_number (&tdm_kind_leak)];
  g_autoptr (GString) numbers = g_string_new (NULL);

  if (leaks.outcome == TDM_OUTCOME_NOT_JUDGED || leaks.unjudged_devices == 0
      || (findings->kinds & tdm_finding_kind_get_bit (&tdm_kind_leak)) == 0)
    return NULL;
  for (uint32_t device = 0; device < 64; device++)
    if (leaks.unjudged_devices & UINT64_C (1) << device)
      g_string_append_printf (numbers, "%s%u", numbers->len > 0 ? ", " : "", device);
  return g_strdup_printf (ngettext ("Device %s ran too little to show a leak.",
                                    "Devices %s ran too little to show a leak.",
                                    __builtin_popcountll (leaks.unjudged_devices)),
                          numbers->str);
}

static void
write_parts (const TdmAccount *account, TdmJson *json)
{
  g_autoptr (TdmTable) parts = tdm_account_table_new (account);

  tdm_json_signed (json, "size_bytes", account->size);
  tdm_excerpt_write_json (&(TdmExcerpt){ .table = parts, .columns = TDM_ALL_COLUMNS }, json, "parts");
}

/* All of the causes, where the parts have only the larger. */
static void
write_reserve (const TdmReserve *reserve, TdmJson *json)
{
  tdm_json_begin_object (json, "reserve");
  for (TdmReserveCause cause = 0; cause < TDM_N_RESERVE_CAUSES; cause++)
    {
      g_autofree char *key = g_strconcat (tdm_reserve_words[cause].key, "_bytes", NULL);

      tdm_json_unsigned (json, key, reserve->sizes[cause]);
    }
  tdm_json_end_object (json);
}

static void
write_checks (const TdmFindings *findings, TdmJson *json)
{
  tdm_json_begin_array (json, "checks");
  for (uint32_t i = 0; i < TDM_N_FINDING_KINDS; i++)
    {
      TdmCheck check = findings->checks[i];
      const TdmWord *kind = &tdm_finding_kinds[i]->word;
      const char *reason = check.obstacle;

      if (check.outcome == TDM_OUTCOME_FOUND)
        reason = _ (kind->explanation);
      else if (check.outcome == TDM_OUTCOME_CLEAR)
        reason = _ ("Nothing in the trace meets the rule.");
      tdm_json_begin_object (json, NULL);
      tdm_json_string (json, "kind", kind->key);
      tdm_json_string (json, "outcome", tdm_outcome_words[check.outcome].key);
      tdm_json_string (json, "reason", reason);
      tdm_json_end_object (json);
    }
  tdm_json_end_array (json);
}

static void
write_budget (const TdmSummary *self, TdmBudgetFit fit, TdmJson *json)
{
  tdm_json_begin_object (json, "budget");
  tdm_json_unsigned (json, "size_bytes", fit.budget);
  tdm_json_unsigned (json, "over_bytes", fit.over);
  tdm_json_unsigned (json, "saved_bytes", fit.saved);
  tdm_json_boolean (json, "enough", fit.saved >= fit.over);
  tdm_json_begin_array (json, "findings");
  for (uint32_t i = 0; i < fit.n_savings; i++)
    {
      const TdmSavingStep *saving = tdm_summary_get_saving (self, i);
      const TdmFinding *finding = tdm_findings_get (self->findings, saving->finding);

      tdm_json_begin_object (json, NULL);
      tdm_json_unsigned (json, "number", saving->finding + 1);
      tdm_json_string (json, "kind", finding->kind->word.key);
      tdm_json_string (json, "name", finding->name);
      tdm_json_string (json, "title", finding->title);
      tdm_json_unsigned (json, "size_bytes", saving->size);
      tdm_json_end_object (json);
    }
  tdm_json_end_array (json);
  tdm_json_end_object (json);
}

void
tdm_summary_write_json (const TdmSummary *self, const TdmBudgetFit *fit, TdmJson *json)
{
  const TdmRounds *rounds = self->findings->rounds;

  tdm_json_begin_object (json, "peak");
  tdm_json_unsigned (json, "ticks", self->peak.to);
  write_parts (&self->peak, json);
  tdm_json_signed (json, "bound_bytes", self->bound);
  if (tdm_trace_has (self->findings->trace, TDM_HAS_CACHING_ALLOCATOR))
    write_reserve (&self->reserve, json);
  tdm_json_end_object (json);

  tdm_json_begin_object (json, "gained");
  tdm_json_unsigned (json, "from_ticks", self->gained.from);
  tdm_json_unsigned (json, "to_ticks", self->gained.to);
  write_parts (&self->gained, json);
  tdm_json_end_object (json);

  tdm_json_begin_object (json, "rounds");
  tdm_json_unsigned (json, "count", rounds->count);
  tdm_json_string (json, "source", tdm_round_source_words[rounds->source].key);
  tdm_json_end_object (json);

  write_checks (self->findings, json);
  if (fit != NULL)
    write_budget (self, *fit, json);
  else
    tdm_json_string (json, "budget", NULL);
}
