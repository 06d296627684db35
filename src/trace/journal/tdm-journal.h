/* SPDX-License-Identifier: MIT */

#pragma once

/* What a recording knows beyond its events: Vulkan calls, call stacks, messages, the process's memory and
 * the work in each submit. In any other trace it is all zeros, which is an empty one.
 *
 * Here everything is numbered from 0, with TDM_NONE for nothing, and a text is one of @strings. */

#include "tdm-cell.h"
#include "tdm-journal-format.h"
#include "tdm-strings.h"

typedef struct
{
  uint64_t system_id;
  uint32_t name;
} TdmThread;

/* A Vulkan object. Its kind and ordinal are its id, as in buffer#12, which stays the same between runs. */
typedef struct
{
  uint64_t handle;
  uint32_t kind;
  uint32_t ordinal;
  uint32_t resource; /* in the trace */
} TdmVulkanObject;

typedef struct
{
  uint64_t ticks;
  uint64_t arguments : 48; /* where they lie in the journal's bytes */
  uint64_t arguments_length : 16;
  uint32_t name;
  uint32_t result;
  uint32_t thread;
  uint32_t stack;
  uint32_t first_event; /* the events that it caused; without any, both are the next event */
  uint32_t end_event;
} TdmCall;

typedef struct
{
  uint32_t name;
  TdmArgumentKind kind;
  uint64_t value; /* a number, a text or an object */
} TdmArgument;

typedef struct
{
  uint32_t path;
  uint32_t build_id;
} TdmModule;

/* A place in the source. A return address has several where functions were inlined. */
typedef struct
{
  uint32_t function;
  uint32_t file;
  uint32_t line; /* 0 if unknown */
} TdmLocation;

typedef struct
{
  uint64_t offset;
  uint32_t module;
  uint32_t first_location; /* the innermost first; none until symbols are resolved */
  uint32_t n_locations;
  uint32_t n_plumbing; /* its entries before the first that is the program's own */
} TdmStackFrame;

typedef struct
{
  uint32_t first; /* in the journal's stack_frames, the innermost first */
  uint32_t depth;
  uint32_t site; /* the text that names its call site */
} TdmStack;

/* What a message says. Repeats share it. */
typedef struct
{
  uint32_t id;
  uint32_t text;
  uint32_t source;
  TdmMessageLevel level;
  uint32_t group;
} TdmWording;

typedef struct
{
  uint64_t ticks;
  uint32_t wording;
  uint32_t thread;
} TdmMessage;

/* The messages with one id. */
typedef struct
{
  uint32_t wording; /* of the first */
  uint32_t count;
  TdmMessageLevel level; /* the highest */
} TdmMessageGroup;

typedef struct
{
  uint64_t budget;
  uint64_t usage;
} TdmHeapBudget;

typedef struct
{
  uint64_t ticks;
  uint64_t resident;
  uint64_t private;
  uint32_t first_budget; /* one for each of Vulkan's heaps, where the driver tells */
  uint32_t n_budgets;
} TdmSample;

/* A command buffer, label, render pass or attachment. Each is followed by those inside it. */
typedef struct
{
  uint64_t draws; /* with those inside it */
  uint64_t dispatches;
  uint64_t bytes; /* of an attachment, or of a render pass's attachments */
  uint32_t name;
  uint32_t object;
  uint32_t n_inside;
  TdmWorkKind kind : 8;
  uint32_t depth : 8;
} TdmWorkNode;

/* What is recorded in one command buffer. */
typedef struct
{
  uint64_t draws;
  uint64_t dispatches;
  uint32_t first_node;
  uint32_t n_nodes;
} TdmWork;

/* One command buffer of one submit. */
typedef struct
{
  uint32_t call;
  uint32_t object;
  uint32_t name;
  uint32_t work;
} TdmSubmission;

typedef struct
{
  uint32_t name;
  uint32_t queue;
  uint32_t depth;
  uint32_t begin_call;
  uint32_t end_call; /* or TDM_NONE */
  uint32_t parent;
} TdmQueueLabel;

typedef struct
{
  const uint8_t *bytes; /* the container's */
  TdmStrings strings;

  TDM_VECTOR_OF (TdmThread) threads;
  TDM_VECTOR_OF (TdmVulkanObject) objects;
  TDM_VECTOR_OF (TdmCall) calls;

  TDM_VECTOR_OF (TdmModule) modules;
  TDM_VECTOR_OF (TdmStackFrame) frames;
  TDM_VECTOR_OF (TdmLocation) locations;
  TDM_VECTOR_OF (uint32_t) stack_frames;
  TDM_VECTOR_OF (TdmStack) stacks;
  uint32_t *resource_stacks; /* both NULL without stacks */
  uint32_t *allocation_stacks;

  TDM_VECTOR_OF (TdmWording) wordings;
  TDM_VECTOR_OF (TdmMessage) messages;
  TDM_VECTOR_OF (TdmMessageGroup) message_groups; /* the gravest first, then by first message */

  TDM_VECTOR_OF (TdmSample) samples;
  TDM_VECTOR_OF (TdmHeapBudget) budgets;
  uint32_t n_sampled_heaps;

  TDM_VECTOR_OF (TdmWorkNode) nodes;
  TDM_VECTOR_OF (TdmWork) works;
  TDM_VECTOR_OF (TdmSubmission) submissions;
  TDM_VECTOR_OF (TdmQueueLabel) queue_labels;

  TDM_VECTOR_OF (uint32_t) texts; /* each TEXT record's number in @strings */
} TdmJournal;

void tdm_journal_clear (TdmJournal *self);

/* The call that caused the event, or TDM_NONE. */
uint32_t tdm_journal_find_call (const TdmJournal *self, uint32_t event);
/* Returns how many there are. */
size_t tdm_journal_get_arguments (const TdmJournal *self, const TdmCall *call,
                                  TdmArgument arguments[TDM_MAX_ARGUMENTS]);
/* The object that the call is about: its first. TDM_NONE if it has none. */
uint32_t tdm_journal_get_call_object (const TdmJournal *self, const TdmCall *call);
void tdm_journal_append_object_id (const TdmJournal *self, uint32_t object, GString *out);
/* The id as a cell, which is null for TDM_NONE. Its text replaces @text's. */
TdmCell tdm_journal_get_object_cell (const TdmJournal *self, uint32_t object, GString *text);

/* How many of the @length records, each of which starts with its ticks, lie at or before @ticks. */
size_t tdm_count_timed (const void *records, size_t length, size_t record_size, uint64_t ticks);
#define tdm_count_timed_in(vector, ticks)                                                                    \
  tdm_count_timed ((vector).items, (vector).length, sizeof *(vector).items, (ticks))

/* NULL for TDM_NONE. */
static inline const char *
tdm_journal_get_text (const TdmJournal *self, uint32_t text)
{
  return tdm_strings_get (&self->strings, text);
}

static inline TdmCell
tdm_journal_get_cell (const TdmJournal *self, uint32_t text)
{
  return tdm_cell_text (tdm_journal_get_text (self, text));
}

static inline bool
tdm_journal_has_stacks (const TdmJournal *self)
{
  return self->resource_stacks != NULL;
}

static inline uint32_t
tdm_journal_get_resource_stack (const TdmJournal *self, uint32_t resource)
{
  return tdm_journal_has_stacks (self) ? self->resource_stacks[resource] : TDM_NONE;
}

static inline uint32_t
tdm_journal_get_allocation_stack (const TdmJournal *self, uint32_t allocation)
{
  return tdm_journal_has_stacks (self) ? self->allocation_stacks[allocation] : TDM_NONE;
}

/* The text that names a stack's call site. Both may be TDM_NONE. */
static inline uint32_t
tdm_journal_get_site (const TdmJournal *self, uint32_t stack)
{
  return stack != TDM_NONE ? self->stacks.items[stack].site : TDM_NONE;
}
