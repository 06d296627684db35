/* SPDX-License-Identifier: MIT */

/* Targets that keep nothing from one round to the next, and are in use at different times of every round. */

#include "rules/tdm-use-rules.h"

#define NAMED_FAMILIES 5

/* What the targets of one queue need in one plan. */
typedef struct
{
  uint32_t plan;
  uint32_t queue;
  uint64_t sum;
  uint64_t most; /* in use at once */
  uint32_t busiest_step;
} Need;

typedef struct
{
  TdmAnalysis *analysis;
  const TdmUses *uses;
  size_t first_round; /* of the planned ones, those in play */
  size_t end_round;
  uint32_t *n_rounds; /* of each plan */
  TdmKeySet keepers;  /* the targets that ever keep their contents in play, or change their queue */
} Search;

static uint64_t
get_saving (Need need)
{
  return need.sum - need.most;
}

static uint64_t
get_size (const TdmTrace *trace, uint32_t id)
{
  return tdm_trace_get_member (trace, id, trace->duration).size;
}

static const TdmTargetSpan *
get_span (const TdmUses *uses, uint32_t plan, uint32_t index)
{
  return &uses->spans.items[uses->plans.items[plan].first_span + index];
}

static void
survey_play (Search *self)
{
  const TdmAnalysis *analysis = self->analysis;
  TdmIdMap queues = { 0 };

  self->first_round = tdm_count_timed_in (
      self->uses->rounds, tdm_analysis_get_round_ticks (analysis, analysis->rounds->n_loading - 1));
  self->end_round = tdm_count_timed_in (self->uses->rounds,
                                        tdm_analysis_get_round_ticks (analysis, analysis->rounds->count - 1));
  for (size_t round = self->first_round; round < self->end_round; round++)
    {
      uint32_t plan = self->uses->rounds.items[round].plan;

      if (self->n_rounds[plan]++ > 0)
        continue;
      for (uint32_t i = 0; i < self->uses->plans.items[plan].n_spans; i++)
        {
          const TdmTargetSpan *span = get_span (self->uses, plan, i);
          uint32_t earlier_queue = TDM_NONE;

          if (span->queue != TDM_NONE)
            tdm_need_memory (tdm_id_map_set (&queues, span->resource, span->queue, &earlier_queue));
          if (span->queue == TDM_NONE || (earlier_queue != TDM_NONE && earlier_queue != span->queue))
            tdm_key_set_add (&self->keepers, span->resource);
        }
    }
  tdm_id_map_clear (&queues);
}

static int
compare_spans (const void *a, const void *b)
{
  const TdmTargetSpan *left = a;
  const TdmTargetSpan *right = b;

  if (left->queue != right->queue)
    return TDM_COMPARE (left->queue, right->queue);
  if (left->first_step != right->first_step)
    return TDM_COMPARE (left->first_step, right->first_step);
  return TDM_COMPARE (left->last_step, right->last_step);
}

/* The spans (TdmTargetSpan) of the plan's targets that could share, by queue and then by their start. */
static GArray *
list_spans (const Search *self, uint32_t plan)
{
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (TdmTargetSpan));

  for (uint32_t i = 0; i < self->uses->plans.items[plan].n_spans; i++)
    {
      const TdmTargetSpan *span = get_span (self->uses, plan, i);
      TdmResourceUses uses = tdm_uses_of (self->uses, span->resource);

      if (uses.doubts == 0 && !uses.shares_bytes
          && uses.last_kept <= tdm_rounds_get_end_of_loading (self->analysis->rounds)
          && tdm_key_set_find (&self->keepers, span->resource) == TDM_NONE)
        g_array_append_vals (spans, span, 1);
    }
  g_array_sort (spans, compare_spans);
  return spans;
}

/* The @spans are of one queue, by their start. */
static Need
weigh_queue (const TdmTrace *trace, const TdmTargetSpan *spans, size_t length)
{
  g_autofree TdmPair *ends = g_new (TdmPair, length);
  Need need = { .queue = spans[0].queue };
  uint64_t in_use = 0;

  for (size_t i = 0; i < length; i++)
    ends[i] = (TdmPair){ .key = spans[i].last_step, .value = spans[i].resource };
  tdm_sort_pairs (ends, length);
  for (size_t i = 0, n_ended = 0; i < length; i++)
    {
      for (; ends[n_ended].key < spans[i].first_step; n_ended++)
        in_use -= get_size (trace, ends[n_ended].value);
      in_use += get_size (trace, spans[i].resource);
      need.sum += get_size (trace, spans[i].resource);
      if (in_use > need.most)
        {
          need.most = in_use;
          need.busiest_step = spans[i].first_step;
        }
    }
  return need;
}

/* Of the queue that could save the most. */
static Need
weigh_plan (const Search *self, uint32_t plan)
{
  g_autoptr (GArray) listed = list_spans (self, plan);
  const TdmTargetSpan *spans = (const TdmTargetSpan *) listed->data;
  Need best = { 0 };

  for (guint first = 0, end = 1; first < listed->len; first = end++)
    {
      while (end < listed->len && spans[end].queue == spans[first].queue)
        end++;

      Need need = weigh_queue (self->analysis->trace, spans + first, end - first);

      if (get_saving (need) > get_saving (best))
        best = need;
    }
  best.plan = plan;
  return best;
}

static int
compare_needs (const void *a, const void *b)
{
  return TDM_COMPARE (get_saving (*(const Need *) b), get_saving (*(const Need *) a));
}

/* The most that could be saved in more than half of the rounds of play. */
static Need
find_usual_need (const Search *self)
{
  const TdmRounds *rounds = self->analysis->rounds;
  g_autoptr (GArray) needs = g_array_new (FALSE, FALSE, sizeof (Need));
  uint64_t n_rounds = 0;

  for (uint32_t plan = 0;
       plan < self->uses->plans.length && !g_cancellable_is_cancelled (self->analysis->cancellable); plan++)
    if (self->n_rounds[plan] > 0)
      {
        Need need = weigh_plan (self, plan);

        g_array_append_val (needs, need);
      }
  g_array_sort (needs, compare_needs);
  for (guint i = 0; i < needs->len; i++)
    {
      n_rounds += self->n_rounds[g_array_index (needs, Need, i).plan];
      if (2 * n_rounds > rounds->count - rounds->n_loading)
        return g_array_index (needs, Need, i);
    }
  return (Need){ 0 };
}

/* Stretches each of the @usual spans up to the start of every target that may meet it in another @plan.
 * @places numbers their resources. */
static void
stretch_for_plan (const Search *self, GArray *usual, const TdmKeySet *places, uint32_t plan)
{
  g_autoptr (GArray) listed = list_spans (self, plan);
  g_autoptr (GArray) others = g_array_new (FALSE, FALSE, sizeof (TdmTargetSpan));
  /* For each of @others, the latest usual start of it and of those that start before it. */
  g_autofree uint32_t *latest_starts = g_new0 (uint32_t, listed->len + 1);
  TdmTargetSpan *spans = (TdmTargetSpan *) usual->data;
  uint32_t latest_start = 0;

  for (guint i = 0; i < listed->len; i++)
    {
      const TdmTargetSpan *other = &g_array_index (listed, TdmTargetSpan, i);
      uint32_t place = tdm_key_set_find (places, other->resource);

      if (place == TDM_NONE)
        continue;
      latest_start = MAX (latest_start, spans[place].first_step);
      latest_starts[others->len] = latest_start;
      g_array_append_vals (others, other, 1);
    }
  for (guint i = 0; i < others->len; i++)
    {
      const TdmTargetSpan *other = &g_array_index (others, TdmTargetSpan, i);
      TdmTargetSpan *span = &spans[tdm_key_set_find (places, other->resource)];
      size_t n_started = TDM_BISECT (
          at, others->len, g_array_index (others, TdmTargetSpan, at).first_step <= other->last_step);

      span->last_step = MAX (span->last_step, latest_starts[n_started - 1]);
    }
}

/* The spans of the @usual need, stretched so that those which do not meet are apart in every round of play.
 */
static GArray *
list_safe_spans (const Search *self, Need usual)
{
  g_autoptr (GArray) listed = list_spans (self, usual.plan);
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (TdmTargetSpan));
  g_auto (TdmKeySet) places = { 0 };

  for (guint i = 0; i < listed->len; i++)
    {
      const TdmTargetSpan *span = &g_array_index (listed, TdmTargetSpan, i);

      if (span->queue == usual.queue && tdm_key_set_add (&places, span->resource) == spans->len)
        g_array_append_vals (spans, span, 1);
    }
  for (uint32_t plan = 0;
       plan < self->uses->plans.length && !g_cancellable_is_cancelled (self->analysis->cancellable); plan++)
    if (self->n_rounds[plan] > 0 && plan != usual.plan)
      stretch_for_plan (self, spans, &places, plan);
  return spans;
}

static void
add_targets (TdmFinding *finding, GArray *spans, Need need)
{
  finding->spans = g_array_ref (spans);
  finding->ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  finding->saving = (TdmSaving){ .resources = g_array_new (FALSE, FALSE, sizeof (uint32_t)), .percent = 100 };
  for (guint i = 0; i < spans->len; i++)
    {
      const TdmTargetSpan *span = &g_array_index (spans, TdmTargetSpan, i);

      g_array_append_val (finding->ids, span->resource);
      /* The others would move into the memory of those that are in use at the busiest step. */
      if (span->first_step > need.busiest_step || span->last_step < need.busiest_step)
        g_array_append_val (finding->saving.resources, span->resource);
    }
  finding->count = finding->ids->len;
}

/* Names the largest target's family, and returns what a sentence calls it if all the targets are of it. */
static char *
blame (TdmFinding *finding)
{
  const uint32_t *ids = (const uint32_t *) finding->ids->data;
  TdmGrouper grouper = tdm_grouper_new (finding->trace, TDM_GROUP_BY_FAMILY, 0);
  uint32_t largest = ids[0];

  for (guint i = 1; i < finding->ids->len; i++)
    if (get_size (finding->trace, ids[i]) > get_size (finding->trace, largest))
      largest = ids[i];

  g_autofree char *name = tdm_finding_blame_family (finding, largest);

  finding->evidence = TDM_EVIDENCE_SPANS;
  for (guint i = 0; i < finding->ids->len; i++)
    if (tdm_grouper_get_key (&grouper, tdm_trace_get_member (finding->trace, ids[i], finding->ticks))
        != finding->group.key)
      {
        finding->name = NULL;
        finding->call_site = NULL;
        return NULL;
      }
  return g_steal_pointer (&name);
}

static void
name_targets (TdmFinding *finding)
{
  TdmGrouper grouper = tdm_grouper_new (finding->trace, TDM_GROUP_BY_FAMILY, 0);
  g_autoptr (GString) list = g_string_new (NULL);
  g_auto (TdmKeySet) families = { 0 };

  for (guint i = 0; i < finding->ids->len && families.keys.length < NAMED_FAMILIES; i++)
    {
      TdmMember member =
          tdm_trace_get_member (finding->trace, g_array_index (finding->ids, uint32_t, i), finding->ticks);
      size_t n_named = families.keys.length;

      if (tdm_key_set_add (&families, tdm_grouper_get_key (&grouper, member)) < n_named)
        continue;

      g_autofree char *title = tdm_grouper_make_title (&grouper, member);
      g_autofree char *quoted = tdm_quote (title);

      g_string_append_printf (list, "%s%s", n_named > 0 ? ", " : "", quoted);
    }
  tdm_finding_say (finding, _ ("Among them are %s."), list->str);
}

static void
report (const Search *search, GArray *spans, Need need)
{
  TdmAnalysis *self = search->analysis;
  size_t round = search->first_round;

  while (search->uses->rounds.items[round].plan != need.plan)
    round++;

  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_could_share,
                                          search->uses->rounds.items[round].ticks, 0, get_saving (need));

  add_targets (finding, spans, need);

  g_autofree char *name = blame (finding);

  if (name != NULL)
    finding->title =
        g_strdup_printf (_ ("Sharing memory among %s would save %s"), name, SIZE_TEXT (finding->size));
  else
    finding->title =
        g_strdup_printf (ngettext ("Sharing memory among %s target would save %s",
                                   "Sharing memory among %s targets would save %s", finding->count),
                         COUNT_TEXT (finding->count), SIZE_TEXT (finding->size));
  if (name == NULL)
    name_targets (finding);
  tdm_finding_say (finding, _ ("They take %s, but at most %s is in use at once."), SIZE_TEXT (need.sum),
                   SIZE_TEXT (need.most));
  tdm_finding_say (
      finding, "%s",
      _ ("Each is cleared or discarded before its first use in a frame. Reuse one target for several passes, or bind those whose spans do not meet to the same memory."));
}

static void
find (TdmAnalysis *self)
{
  if (tdm_analysis_check_uses (self) != NULL)
    return;

  g_autofree uint32_t *n_rounds = g_new0 (uint32_t, self->trace->uses.plans.length + 1);
  Search search = { .analysis = self, .uses = &self->trace->uses, .n_rounds = n_rounds };

  survey_play (&search);

  Need usual = find_usual_need (&search);

  if (get_saving (usual) > 0)
    {
      g_autoptr (GArray) spans = list_safe_spans (&search, usual);
      Need need = weigh_queue (self->trace, (const TdmTargetSpan *) spans->data, spans->len);

      need.plan = usual.plan;
      if (tdm_analysis_is_worth_saving (self, get_saving (need)))
        report (&search, spans, need);
    }
  tdm_key_set_clear (&search.keepers);
}

const TdmFindingKind tdm_kind_could_share = {
  .word = { .key = "could_share",
            .title = N_ ("Targets that could share"),
            .explanation =
                N_ ("Targets that keep nothing between frames are in use at different times of a frame.") },
  .severity = TDM_FINDING_ADVICE,
  .help_page = "uses#findings",
  .applies = tdm_trace_could_have_uses,
  .get_obstacle = tdm_analysis_check_uses,
  .find = find,
};
