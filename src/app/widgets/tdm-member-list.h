/* SPDX-License-Identifier: MIT */

#pragma once

/* A table of resources or allocations, filled on another thread, whose rows open their details. */

#include "widgets/tdm-table-view.h"

#define TDM_TYPE_MEMBER_LIST (tdm_member_list_get_type ())
G_DECLARE_FINAL_TYPE (TdmMemberList, tdm_member_list, TDM, MEMBER_LIST, TdmPane)

/* What the list is made from. It takes the references. */
typedef struct _TdmMemberQuery TdmMemberQuery;
struct _TdmMemberQuery
{
  TdmTable *(*find) (const TdmMemberQuery *query); /* on another thread */
  TdmTable *source;                                /* a table of groups or of stacks */
  uint32_t row;
  TdmComparison *comparison; /* may be NULL */
};

/* The list shows only while it has a query; NULL hides it. */
void tdm_member_list_show (TdmMemberList *self, const TdmMemberQuery *query);
/* Shows what the selected row of @view was folded from, if it is a folded one. */
void tdm_member_list_unfold (TdmMemberList *self, TdmTableView *view);

/* Opens the resource in that row of a table of resources, at its state's time. */
void tdm_open_resource_row (TdmTableView *view, uint32_t row);
/* The same in a table of resources or of allocations. */
void tdm_open_member_row (TdmTableView *view, uint32_t row);
/* Makes the first selected row of a table of resources the session's resource. */
void tdm_pick_resource_row (TdmTableView *view);

/* Gives each row a lifetime bar whenever @view has a table of the resources of a range. */
void tdm_show_lifetimes (TdmTableView *view);
