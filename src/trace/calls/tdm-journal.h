/* SPDX-License-Identifier: MIT */

#pragma once

/* What a recording knows beyond its events: Vulkan calls, messages, the process's memory and
 * the work in each submit. In any other trace it is all zeros, which is an empty one.
 *
 * Here everything is numbered from 0, with TDM_NONE for nothing, and a text is one of @strings. */

#include "calls/tdm-stacks.h"
#include "tdm-kinds.h"
#include "tdm-sort.h"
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
  uint32_t object;   /* for the reader: its place among the objects without memory */
} TdmVulkanObject;

typedef struct
{
  uint64_t ticks;
  uint64_t arguments : 48; /* these two are for the journal's read_arguments() */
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

/* What the kernel says of the process's GPU memory. */
typedef struct
{
  uint64_t in_video_memory; /* these two are resident */
  uint64_t in_system_memory;
  uint64_t evicted; /* from video memory */
  bool is_known;
  bool knows_evicted;
} TdmKernelFigures;

typedef struct
{
  uint64_t ticks;
  uint64_t resident;
  uint64_t private;
  TdmKernelFigures kernel;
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
  uint32_t first_timing; /* its own, which those of its nodes follow; or TDM_NONE */
} TdmSubmission;

/* When the GPU ran a command buffer or one of its nodes. */
typedef struct
{
  uint64_t from; /* UINT64_MAX where that is not known */
  uint64_t to;
  uint32_t submission;
} TdmTiming;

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
  /* Arguments stay as the reader has them until they are asked for. */
  size_t (*read_arguments) (const void *data, const TdmCall *call, TdmArgument arguments[TDM_MAX_ARGUMENTS]);
  const void *argument_data;
  const TdmStacks *stacks; /* the trace's, which calls refer to */
  TdmStrings strings;

  TDM_VECTOR_OF (TdmThread) threads;
  TDM_VECTOR_OF (TdmVulkanObject) objects;
  TDM_VECTOR_OF (TdmCall) calls;

  TDM_VECTOR_OF (TdmWording) wordings;
  TDM_VECTOR_OF (TdmMessage) messages;
  TDM_VECTOR_OF (TdmMessageGroup) message_groups; /* the gravest first, then by first message */

  TDM_VECTOR_OF (TdmSample) samples;
  TDM_VECTOR_OF (TdmHeapBudget) budgets;
  uint32_t n_sampled_heaps;
  bool has_kernel_figures;

  TDM_VECTOR_OF (TdmWorkNode) nodes;
  TDM_VECTOR_OF (TdmWork) works;
  TDM_VECTOR_OF (TdmSubmission) submissions;
  TDM_VECTOR_OF (TdmTiming) timings;
  TDM_VECTOR_OF (TdmQueueLabel) queue_labels;

} TdmJournal;

/* For the builder: groups the messages. Returns false when out of memory. */
bool tdm_journal_seal (TdmJournal *self);
void tdm_journal_clear (TdmJournal *self);

/* The node that a timing is of. For a command buffer it has its name, its object and its counts. */
TdmWorkNode tdm_journal_get_timed_node (const TdmJournal *self, uint32_t timing);
/* A node's name, or else its object's id, which replaces @text's. */
const char *tdm_journal_name_node (const TdmJournal *self, const TdmWorkNode *node, GString *text);
/* The call that caused the event, or TDM_NONE. */
uint32_t tdm_journal_find_call (const TdmJournal *self, uint32_t event);
/* Returns how many there are. */
size_t tdm_journal_get_arguments (const TdmJournal *self, const TdmCall *call,
                                  TdmArgument arguments[TDM_MAX_ARGUMENTS]);
/* The number with that @name among the arguments of the call that caused the event. */
bool tdm_journal_find_number (const TdmJournal *self, uint32_t event, const char *name, uint64_t *number);
/* The object that the call is about: its first. TDM_NONE if it has none. */
uint32_t tdm_journal_get_call_object (const TdmJournal *self, const TdmCall *call);
void tdm_journal_append_object_id (const TdmJournal *self, uint32_t object, GString *out);
/* The id as a cell, which is null for TDM_NONE. Its text replaces @text's. */
TdmCell tdm_journal_get_object_cell (const TdmJournal *self, uint32_t object, GString *text);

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
