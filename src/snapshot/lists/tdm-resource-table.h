/* SPDX-License-Identifier: MIT */

#pragma once

/* Lists of a state's resources and allocations. A row's identity is a resource's TdmHandle, or an
 * allocation's id. */

#include "tdm-state.h"
#include "tdm-table.h"

/* All zeros lets everything through but objects. */
typedef struct
{
  uint32_t hidden_heaps;      /* bit n is TdmHeap n; resources in no allocation pass only if none is hidden */
  uint32_t hidden_usages;     /* bit n is TdmUsage n; bit TDM_FILTER_UNBOUND hides unbound ranges */
  uint32_t hidden_activities; /* bit n is TdmActivity n */
  uint64_t least_idle_time;   /* in ticks; with any, what is of unknown use does not pass */
  uint64_t min_size;
  uint64_t max_size;
  bool has_max_size;
  bool with_objects;
} TdmFilter;

#define TDM_FILTER_UNBOUND (TDM_USAGE_OBJECT + 1)

static inline bool
tdm_filter_goes_by_use (const TdmFilter *self)
{
  return self->hidden_activities != 0 || self->least_idle_time > 0;
}

bool tdm_filter_passes_use (const TdmFilter *self, const TdmState *state, const TdmLiveResource *resource);
bool tdm_filter_passes_size (const TdmFilter *self, uint64_t size);
bool tdm_filter_passes_resource (const TdmFilter *self, const TdmState *state,
                                 const TdmLiveResource *resource);
/* The rows (uint32_t) that pass. */
GArray *tdm_state_filter_resources (const TdmState *self, const TdmFilter *filter);
/* With usages or uses hidden, an allocation passes if it holds a resource of another. */
GArray *tdm_state_filter_allocations (const TdmState *self, const TdmFilter *filter);

typedef enum
{
  TDM_ONLY_IN_BASE,
  TDM_IN_BOTH,
  TDM_ONLY_IN_DIFF,
  TDM_N_PRESENCES
} TdmPresence;

extern const TdmWord tdm_presence_words[TDM_N_PRESENCES];

/* In a list of rows, marks one of the second state. */
#define TDM_ROW_OF_SECOND (1u << 31)

/* These keep a reference to @rows, which must not change afterwards. */
TdmTable *tdm_resource_table_new (const TdmState *state, GArray *rows);
TdmTable *tdm_resource_table_new_for_two (const TdmState *first, const TdmState *second, GArray *rows);
TdmTable *tdm_allocation_table_new (const TdmState *state, GArray *rows);

/* The same with a last column that says which of the two each row is in. @first is a comparison's base. */
TdmTable *tdm_resource_table_new_compared (const TdmState *first, const TdmState *second, GArray *rows);
bool tdm_table_is_of_allocations (const TdmTable *table);
bool tdm_table_is_of_resources (const TdmTable *table);
/* Its first state. */
const TdmState *tdm_resource_table_get_state (const TdmTable *table);
/* The table's rows (uint32_t) of its first (0) or second (1) state, and that state. */
GArray *tdm_resource_table_list_rows (const TdmTable *table, size_t side, const TdmState **state);

/* The object in a table's row, and the state that it is from. */
const TdmLiveResource *tdm_resource_table_get (const TdmTable *table, uint32_t row, const TdmState **state);
const TdmLiveAllocation *tdm_allocation_table_get (const TdmTable *table, uint32_t row,
                                                   const TdmState **state);

/* What every list calls it: its own name, else its usage with its call site, else with its description. */
char *tdm_describe_resource (const TdmTrace *trace, uint32_t id, uint64_t ticks);
char *tdm_describe_allocation (const TdmTrace *trace, uint32_t id);
/* Either of those. */
char *tdm_describe_subject (const TdmTrace *trace, TdmSubject subject, uint64_t ticks);

/* Drivers overlap a few bytes of their own resources. */
#define TDM_LEAST_SAVING 4096

/* One sentence on how much is aliased in the whole state, and what that saves. NULL if next to nothing. */
char *tdm_state_describe_aliasing (const TdmState *state, const TdmUnits *units);
