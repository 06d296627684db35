/* SPDX-License-Identifier: MIT */

#pragma once

/* The kinds of finding. Each is one descriptor, in the file of its rule. */

#include "tdm-trace.h"

typedef enum
{
  TDM_FINDING_ERROR,
  TDM_FINDING_WARNING,
  TDM_FINDING_ADVICE,
  TDM_FINDING_NOTE, /* follows from another finding */
  TDM_N_FINDING_SEVERITIES
} TdmFindingSeverity;

extern const TdmWord tdm_finding_severity_words[TDM_N_FINDING_SEVERITIES];

typedef struct _TdmAnalysis TdmAnalysis;

typedef struct
{
  TdmWord word;                            /* with its explanation, and what it needs of a trace */
  TdmFindingSeverity severity;             /* the rule may lower it */
  bool may_warn;                           /* or raise it to a warning */
  const char *help_page;                   /* optional: the guide that says what to do about it */
  bool (*applies) (const TdmTrace *trace); /* optional, beyond those needs */
  /* Optional: why this run cannot be judged, as a translated sentence, or NULL. The rule runs all the same.
   */
  const char *(*get_obstacle) (const TdmAnalysis *analysis);
  void (*find) (TdmAnalysis *analysis);
} TdmFindingKind;

/* The rules run in this order, and later ones keep quiet about what earlier ones explain. */
#define TDM_FINDING_KINDS(KIND)                                                                              \
  KIND (crash)                                                                                               \
  KIND (out_of_memory)                                                                                       \
  KIND (leak)                                                                                                \
  KIND (incomplete)                                                                                          \
  KIND (rise)                                                                                                \
  KIND (over_heap)                                                                                           \
  KIND (not_destroyed)                                                                                       \
  KIND (spike)                                                                                               \
  KIND (duplicates)                                                                                          \
  KIND (unused)                                                                                              \
  KIND (could_share)                                                                                         \
  KIND (activations)                                                                                         \
  KIND (optimizer_state)                                                                                     \
  KIND (imbalance)                                                                                           \
  KIND (idle_memory)                                                                                         \
  KIND (slow_memory)                                                                                         \
  KIND (churn)                                                                                               \
  KIND (many_allocations)                                                                                    \
  KIND (uncompressed)

#define TDM_DECLARE_FINDING_KIND(name) extern const TdmFindingKind tdm_kind_##name;
TDM_FINDING_KINDS (TDM_DECLARE_FINDING_KIND)

#define TDM_NUMBER_FINDING_KIND(name) TDM_KIND_NUMBER_##name,
enum
{
  TDM_FINDING_KINDS (TDM_NUMBER_FINDING_KIND) TDM_N_FINDING_KINDS
};

extern const TdmFindingKind *const tdm_finding_kinds[TDM_N_FINDING_KINDS];

/* Bit n stands for the nth kind. */
typedef uint32_t TdmFindingKinds;

#define TDM_ALL_FINDING_KINDS ((1u << TDM_N_FINDING_KINDS) - 1)

uint32_t tdm_finding_kind_get_number (const TdmFindingKind *kind);
/* The kind that somebody typed, in any letter case. An unknown one is TDM_ERROR_INVALID. */
const TdmFindingKind *tdm_finding_kind_parse (const char *text, GError **error);

static inline TdmFindingKinds
tdm_finding_kind_get_bit (const TdmFindingKind *kind)
{
  return 1u << tdm_finding_kind_get_number (kind);
}
