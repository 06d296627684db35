/* SPDX-License-Identifier: MIT */

#pragma once

/* What one command buffer could touch. Like the command buffer, it is used by one thread at a time and needs
 * no lock. It keeps handles, which a submit looks up: descriptors can change until then.
 *
 * Its work is counted in steps. A render pass is one step, and so is each copy, dispatch or trace. */

#include "uses/tdm-runs.h"

typedef enum
{
  TDM_ACCESS_FILL, /* as the target of a copy, a clear or a fill */
  TDM_ACCESS_ANY,
  TDM_ACCESS_DISCARD, /* is no use */
} TdmAccess;

/* All accesses of one kind to one object. */
typedef struct
{
  uint64_t handle;
  TdmTrackedKind kind : 16;
  TdmAccess access : 16;
  uint32_t first; /* steps */
  uint32_t last;
} TdmTouch;

typedef enum
{
  TDM_POINT_GRAPHICS,
  TDM_POINT_COMPUTE,
  TDM_POINT_RAY_TRACING,
  TDM_N_POINTS
} TdmBindPoint;

/* Where a descriptor was pushed, or with TDM_WHOLE_SET as its binding, a set was bound. */
typedef struct
{
  uint32_t set;
  uint32_t binding;
  uint32_t element;
} TdmDescriptorPlace;

#define TDM_WHOLE_SET UINT32_MAX

typedef struct
{
  TdmTracked tracked;
  TdmBuffer touches; /* TdmTouch */
  uint32_t *index;   /* a hash table of their places, plus one */
  size_t index_length;
  TdmBuffer bound[TDM_N_POINTS];
  uint32_t step;
  bool is_blind; /* it could touch anything */
} TdmCommands;

/* Defines the hook of a command. The statement sees its parameters, the tracker, and the commands as self. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TDM_DEFINE_COMMAND_HOOK(Name, parameters, arguments, statement)                                      \
  static void use_##Name (VkCommandBuffer handle, TDM_UNWRAP parameters)                                     \
  {                                                                                                          \
    TdmTracker *tracker = tdm_tracker_of (handle);                                                           \
    TdmCommands *self = tdm_tracker_find (tracker, TDM_REFERENCE (COMMAND_BUFFER, handle));                  \
    if (self != NULL)                                                                                        \
      statement;                                                                                             \
    TDM_NEXT (tracker, Name) (handle, TDM_UNWRAP arguments);                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* With the recorder's lock held. */
void tdm_commands_add (TdmTracker *tracker, VkCommandBuffer handle, TdmTracked *pool);
void tdm_commands_reset (TdmCommands *self);

static inline void
tdm_commands_begin_step (TdmCommands *self)
{
  self->step++;
}

/* In the current step. A null handle is ignored. */
void tdm_commands_touch (TdmCommands *self, TdmReference object, TdmAccess access);
/* Gives up all of an image's contents before the next step. */
void tdm_commands_discard (TdmCommands *self, TdmReference image);

void tdm_commands_bind (TdmCommands *self, TdmBindPoint point, TdmDescriptorPlace place, TdmReference object);
/* Touches all that is bound at @point. */
void tdm_commands_run (TdmCommands *self, TdmBindPoint point);
void tdm_commands_execute (TdmCommands *self, const TdmCommands *secondary);

/* With the recorder's lock held: the journal's @call submits them to its object @queue. */
void tdm_commands_submit (const TdmCommands *self, TdmTracker *tracker, uint32_t call, uint32_t queue);
