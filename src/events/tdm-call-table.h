/* SPDX-License-Identifier: MIT */

#pragma once

/* A recording's Vulkan calls as text, JSON and a table. A call reads the same in every language and unit. */

#include "tdm-trace.h"

/* As in "buffer=buffer#3 size=4 KiB usage=VERTEX_BUFFER". */
void tdm_call_append_arguments (const TdmJournal *journal, const TdmCall *call, bool with_handles,
                                GString *out);
/* The name, the arguments, the result and the call site, as one printable line. */
char *tdm_call_describe (const TdmJournal *journal, uint32_t call, bool with_handles);
bool tdm_call_has_failed (const TdmJournal *journal, uint32_t call);
/* As members of the object that @json is in. */
void tdm_call_write_json (const TdmJournal *journal, uint32_t call, TdmJson *json);
/* The resource or allocation that a call is about, or TDM_NONE. */
TdmSubject tdm_call_get_subject (const TdmTrace *trace, uint32_t call);

/* The calls from @from to @to, both included. A row's identity is its call's number. */
TdmTable *tdm_call_table_new (const TdmTrace *trace, uint64_t from, uint64_t to);

/* An id such as buffer#12 or a handle matches the calls that mention that object. Other text matches a
 * call's name, result, words, texts and call site, and its objects' names. */
typedef struct
{
  const TdmJournal *journal;
  bool *texts;
  bool *objects;
  bool *sites; /* by the stacks' text */
  bool is_number;
  uint64_t number;
} TdmCallSearch;

TdmCallSearch tdm_call_search_new (const TdmTrace *trace, const char *folded);
bool tdm_call_search_matches (const TdmCallSearch *self, uint32_t call);
void tdm_call_search_clear (TdmCallSearch *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmCallSearch, tdm_call_search_clear)
