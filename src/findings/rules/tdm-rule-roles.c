/* SPDX-License-Identifier: MIT */

/* What follows from a role that has much of the peak. */

#include "rules/tdm-analysis.h"

#include "summary/tdm-reserve.h"

/* A role is large from this share of the tensors at their peak on, and from this size on. */
#define LEAST_PERCENT 25
#define LEAST_BYTES (256 * TDM_MIB)
/* Half the batch has half the activations. */
#define SAVED_BY_HALF_A_BATCH 50
/* One byte for each value, in place of four. */
#define SAVED_BY_8_BIT_STATE 75

/* The tensors of one role at the peak that no other finding has explained. */
typedef struct
{
  GArray *ids;
  uint64_t size;
  TdmPeak peak;
} Share;

static void
share_clear (Share *self)
{
  g_array_unref (self->ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Share, share_clear)

static Share
measure (const TdmAnalysis *self, TdmRole role)
{
  Share share = { .ids = g_array_new (FALSE, FALSE, sizeof (uint32_t)),
                  .peak = tdm_trace_find_main_peak (self->trace, self->from, self->to) };
  g_autoptr (TdmState) state = tdm_state_new (self->trace, share.peak.ticks);

  for (uint32_t row = 0; row < state->n_resources; row++)
    {
      const TdmLiveResource *resource = &state->resources[row];

      if (tdm_trace_get_role (self->trace, resource->id) != role || tdm_state_is_waiting (state, resource)
          || tdm_analysis_is_explained (self, resource->id))
        continue;
      g_array_append_val (share.ids, resource->id);
      share.size += resource->counted;
    }
  return share;
}

static int
get_percent (const Share *share)
{
  return (int) ((TdmWide) share->size * 100 / MAX (share->peak.bytes, 1));
}

/* NULL unless the share is large. */
static TdmFinding *
add_finding (TdmAnalysis *self, const TdmFindingKind *kind, const Share *share, uint32_t saved_percent)
{
  if (share->size < LEAST_BYTES || get_percent (share) < LEAST_PERCENT)
    return NULL;

  TdmFinding *finding =
      tdm_analysis_add (self, kind, share->peak.ticks, share->ids->len, share->size * saved_percent / 100);

  finding->evidence = TDM_EVIDENCE_RESOURCES;
  finding->ids = g_array_ref (share->ids);
  finding->saving = (TdmSaving){ .resources = g_array_ref (share->ids), .percent = saved_percent };
  return finding;
}

static bool
trains (const TdmTrace *trace)
{
  for (uint32_t id = 0; id < trace->n_resources; id++)
    if (trace->roles[id] == TDM_ROLE_GRADIENT || trace->roles[id] == TDM_ROLE_OPTIMIZER_STATE
        || trace->roles[id] == TDM_ROLE_TEMPORARY)
      return true;
  return false;
}

static void
find_activations (TdmAnalysis *self)
{
  g_auto (Share) share = measure (self, TDM_ROLE_ACTIVATION);
  TdmFinding *finding = add_finding (self, &tdm_kind_activations, &share, SAVED_BY_HALF_A_BATCH);

  if (finding == NULL)
    return;
  finding->title =
      g_strdup_printf (_ ("Activations take %s, %d%% of the peak; half the batch would save up to %s"),
                       SIZE_TEXT (share.size), get_percent (&share), SIZE_TEXT (finding->size));
  if (trains (self->trace))
    tdm_finding_say (
        finding, "%s",
        _ ("Accumulate gradients to keep the effective batch size. Checkpointing, with torch.utils.checkpoint, can save most of them for a second forward pass."));
  else
    tdm_finding_say (
        finding, "%s",
        _ ("The snapshot has no backward pass. For inference, run under torch.no_grad(); what then stays is outputs and key-value caches. For training, try torch.utils.checkpoint."));
}

static void
find_optimizer_state (TdmAnalysis *self)
{
  g_auto (Share) share = measure (self, TDM_ROLE_OPTIMIZER_STATE);
  TdmFinding *finding = add_finding (self, &tdm_kind_optimizer_state, &share, SAVED_BY_8_BIT_STATE);

  if (finding == NULL)
    return;
  finding->title = g_strdup_printf (
      _ ("Optimizer state takes %s, %d%% of the peak; an 8-bit optimizer would save up to %s"),
      SIZE_TEXT (share.size), get_percent (&share), SIZE_TEXT (finding->size));
  tdm_finding_say (
      finding, "%s",
      _ ("Adam keeps two values for each weight. Adafactor and plain SGD keep next to none, and FSDP or ZeRO spread the state over several GPUs."));
}

const TdmFindingKind tdm_kind_activations = {
  .word = { .key = "activations",
            .title = N_ ("Large activations"),
            .explanation = N_ ("What the forward pass keeps is much of the peak."),
            .needs = TDM_HAS_ROLES | TDM_HAS_STACKS },
  .severity = TDM_FINDING_ADVICE,
  .help_page = "pytorch#roles",
  .find = find_activations,
};

const TdmFindingKind tdm_kind_optimizer_state = {
  .word = { .key = "optimizer_state",
            .title = N_ ("Large optimizer state"),
            .explanation = N_ ("What the optimizer keeps is much of the peak."),
            .needs = TDM_HAS_ROLES | TDM_HAS_STACKS },
  .severity = TDM_FINDING_ADVICE,
  .help_page = "pytorch#roles",
  .find = find_optimizer_state,
};
