/* SPDX-License-Identifier: MIT */

#pragma once

/* All that there is to say about one thing: some sentences, facts and titled tables. The window's inspector
 * shows it, and it reads the same as Markdown. */

#include "summary/tdm-summary.h"
#include "tdm-comparison.h"
#include "tdm-facts.h"

#include "tdm-listing.h"
#include "tdm-resource-table.h"
#include "tdm-table-write.h"

typedef enum
{
  TDM_LIST_OF_THINGS, /* a row may be a resource, an allocation or a group */
  TDM_LIST_OF_TIMES,  /* each row happened at a time */
} TdmListKind;

typedef struct
{
  const char *title; /* translated, and static */
  TdmTable *table;
  TdmListKind kind;
  const char *const *columns; /* static keys that end in NULL, or NULL for the table's usual columns */
  uint32_t notable_row;       /* to bring into view, or TDM_NONE */
} TdmList;

#define TDM_MAX_LISTS 4
/* For a row whose first cell is the title. */
#define TDM_ALL_BUT_FIRST_COLUMN (TDM_ALL_COLUMNS - 1)

typedef struct
{
  /* What it is made from. */
  TdmTrace *trace;
  TdmUnits units;
  uint64_t ticks;
  TdmState *state; /* may be NULL, or of another time, until it is needed */

  /* The texts are translated, and not made printable. */
  const char *kind; /* static, as in “Resource” */
  char *title;
  char *warning; /* or NULL */
  GPtrArray *paragraphs;
  TdmFacts *facts;
  TdmList lists[TDM_MAX_LISTS];
  size_t n_lists;
  char *markdown; /* if it is not just the above; or NULL */

  /* What it leads to. */
  uint32_t resource; /* these two may be TDM_NONE */
  uint32_t allocation;
  bool has_group;
  TdmRowGroup group;
} TdmInspection;

/* The thing to inspect. It holds references, and each function uses only some of its fields. */
typedef struct _TdmTarget TdmTarget;

typedef void (*TdmInspectFunc) (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);

struct _TdmTarget
{
  TdmInspectFunc inspect; /* NULL for nothing */
  bool is_in_second_trace;
  TdmHandle subject;
  char *text;
  TdmTable *table;
  uint32_t row; /* of the table, or the place of a finding or of a part of the peak */
  TdmSummary *summary;
  TdmComparison *comparison;
};

TdmTarget tdm_target_copy (const TdmTarget *self);
void tdm_target_clear (TdmTarget *self);

/* An empty one. @state may be NULL. */
TdmInspection *tdm_inspection_new (const TdmTrace *trace, const TdmUnits *units, uint64_t ticks,
                                   const TdmState *state);
void tdm_inspection_free (TdmInspection *self);
/* For a ticket: it has the file, the program and the GPU, and gives no home folder away. */
char *tdm_inspection_to_markdown (const TdmInspection *self);

/* For the functions that fill one in. */

/* Takes @text, which may be NULL. */
void tdm_inspection_add_paragraph (TdmInspection *self, char *text);
/* Takes @table. One that is NULL or empty is left out, and the result is NULL then. */
TdmList *tdm_inspection_add_list (TdmInspection *self, const char *title, TdmTable *table);
/* A fact for each of the row's cells in those @columns. A long text becomes a paragraph. */
void tdm_inspection_add_cells (TdmInspection *self, const TdmTable *table, uint32_t row,
                               TdmColumnSet columns);
/* Those of an address, and its neighbours. Returns whether it ever had an owner. */
bool tdm_inspection_add_occupants (TdmInspection *self, const char *title, uint64_t address);
void tdm_inspection_add_stack (TdmInspection *self, uint32_t stack);

/* tdm-inspect-subject.c */

/* The @subject, at the nearest time of its life. */
void tdm_inspect_subject (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
/* The resource or allocation that a row stands for, or TDM_NONE. Sets *@trace if the table names one. */
TdmHandle tdm_table_get_subject (const TdmTable *table, uint32_t row, const TdmTrace **trace);

/* tdm-inspect-rows.c: a @row of a @table. */

/* Of a breakdown, or of a table of groups. Groups that changed need the @comparison. */
void tdm_inspect_group (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
void tdm_inspect_growth (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
void tdm_inspect_function (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
void tdm_inspect_event (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
void tdm_inspect_call (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
void tdm_inspect_call_pair (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
void tdm_inspect_notice (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
/* Of any table. */
void tdm_inspect_cells (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);

/* tdm-inspect-trace.c */

void tdm_inspect_machine (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
/* The @comparison by heap, usage and size. */
void tdm_inspect_change (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
/* What matches the @text in the whole trace, or what was ever at that address. */
void tdm_inspect_search (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
/* The rows (uint32_t) of the state's resources that pass @filter and match @text, the largest first. */
GArray *tdm_state_search_resources (const TdmState *state, const TdmFilter *filter, const char *text,
                                    GCancellable *cancellable);
/* Whether a search for @text is one for an address, and which. “fault” stands for a crash's. */
bool tdm_search_get_address (const TdmTrace *trace, const char *text, uint64_t *address);

/* tdm-inspect-summary.c: a @row of the @summary. */

void tdm_inspect_finding (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);
/* A family or a folder at the peak. */
void tdm_inspect_part (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmTarget, tdm_target_clear)
