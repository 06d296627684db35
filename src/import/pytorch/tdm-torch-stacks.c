/* SPDX-License-Identifier: MIT */

#include "tdm-torch-stacks.h"

#include "tdm-limits.h"

#define MAX_DEPTH 256

typedef struct TdmTorchFrameFacts
{
  TdmTorchTraits traits;
  /* In the trace, or TDM_NONE until it is used: as it is, and as a call site that has its operator's name. */
  uint32_t number;
  uint32_t number_as_site;
} FrameFacts;

/* The frames of one stack, the innermost first. */
typedef struct
{
  const uint32_t *items;
  uint32_t depth;
} Frames;

bool
tdm_torch_stacks_init (TdmTorchStacks *self, TdmTorchFile *file, TdmStacks *stacks)
{
  TdmTorchTraits all = 0;

  *self = (TdmTorchStacks){
    .file = file,
    .stacks = stacks,
    .facts = tdm_try_new (TdmTorchStackFacts, file->stacks.length),
    .frames = tdm_try_new (FrameFacts, file->frames.length),
    .without_python = { .phase = TDM_TORCH_PHASE_UNKNOWN, .model_line = TDM_NONE },
  };
  stacks->has_own_rule = true;
  if (self->facts == NULL || self->frames == NULL)
    return false;
  for (size_t i = 0; i < file->frames.length; i++)
    {
      const TdmTorchFrame *frame = &file->frames.items[i];

      self->frames[i] = (FrameFacts){
        .traits =
            tdm_torch_frame_get_traits (tdm_torch_file_get_text (file, frame->file),
                                        tdm_torch_file_get_text (file, frame->function), frame->line > 0),
        .number = TDM_NONE,
        .number_as_site = TDM_NONE,
      };
      all |= self->frames[i].traits;
    }
  /* A backward pass runs on a thread without Python. That tells only where other events do have Python. */
  if (file->has_event_stacks && (all & TDM_TORCH_IN_PYTHON))
    self->without_python.phase = TDM_TORCH_PHASE_BACKWARD;
  return true;
}

static Frames
get_frames (const TdmTorchStacks *self, uint32_t stack)
{
  const TdmTorchStack *record = &self->file->stacks.items[stack];

  return (Frames){ .items = self->file->stack_frames.items + record->first, .depth = record->depth };
}

/* @outermost are the traits of the outermost frame of Python. */
static TdmTorchPhase
find_phase (const TdmTorchStacks *self, TdmTorchTraits traits, TdmTorchTraits outermost)
{
  /* Only autograd's thread enters Python in the midst of PyTorch, for a checkpoint, a hook or compiled code.
   */
  if ((traits & TDM_TORCH_IN_BACKWARD) || outermost == (TDM_TORCH_IN_PYTHON | TDM_TORCH_IN_RUNTIME))
    return TDM_TORCH_PHASE_BACKWARD;
  if (!(traits & TDM_TORCH_IN_PYTHON))
    return self->without_python.phase;
  if (traits & TDM_TORCH_IN_OPTIMIZER)
    return TDM_TORCH_PHASE_OPTIMIZER;
  if (traits & TDM_TORCH_IN_FORWARD)
    return TDM_TORCH_PHASE_FORWARD;
  return traits & TDM_TORCH_IN_LOADING ? TDM_TORCH_PHASE_LOADING : TDM_TORCH_PHASE_SCRIPT;
}

static TdmTorchStackFacts
find_facts (const TdmTorchStacks *self, Frames frames)
{
  TdmTorchStackFacts facts = { .is_known = true, .model_line = TDM_NONE };
  TdmTorchTraits outermost = 0;

  for (uint32_t i = 0; i < frames.depth; i++)
    {
      TdmTorchTraits traits = self->frames[frames.items[i]].traits;

      if (traits & TDM_TORCH_IN_PYTHON)
        outermost = traits;
      if ((traits & TDM_TORCH_IN_FORWARD) && !(traits & TDM_TORCH_IN_RUNTIME))
        facts.model_line = frames.items[i];
      if (facts.traits & TDM_TORCH_IN_CLOSURE)
        traits &= ~TDM_TORCH_IN_OPTIMIZER;
      facts.traits |= traits;
    }
  facts.phase = find_phase (self, facts.traits, outermost);
  return facts;
}

const TdmTorchStackFacts *
tdm_torch_stacks_get (TdmTorchStacks *self, uint32_t stack)
{
  if (stack == TDM_NONE)
    return &self->without_python;
  if (!self->facts[stack].is_known)
    self->facts[stack] = find_facts (self, get_frames (self, stack));
  return &self->facts[stack];
}

static uint32_t
copy_text (TdmTorchStacks *self, const char *text)
{
  uint32_t copy = tdm_strings_intern (&self->stacks->strings, text, strlen (text));

  self->file->pickle.out_of_memory |= copy == TDM_NONE;
  return copy;
}

/* Returns its number in the trace, or TDM_NONE when that can take no more. */
static uint32_t
add_frame (TdmTorchStacks *self, uint32_t number, bool is_operator)
{
  TdmStacks *stacks = self->stacks;
  const TdmTorchFrame *frame = &self->file->frames.items[number];
  const char *function = tdm_torch_file_get_text (self->file, frame->function);
  TdmTorchTraits traits = self->frames[number].traits;
  bool is_python = (traits & TDM_TORCH_IN_PYTHON) != 0;
  bool is_own = is_operator || (is_python && !(traits & TDM_TORCH_IN_RUNTIME));
  bool has_file = !is_operator && (is_python || frame->line > 0);

  if (stacks->frames.length == TDM_MAX_STACK_FRAMES
      || !tdm_vector_reserve (&stacks->frames.vector, 1, sizeof (TdmStackFrame))
      || !tdm_vector_reserve (&stacks->locations.vector, 1, sizeof (TdmLocation)))
    return TDM_NONE;

  g_autofree char *short_name = is_operator ? tdm_torch_frame_name_operator (function) : NULL;

  stacks->frames.items[stacks->frames.length] = (TdmStackFrame){
    .module = TDM_NONE,
    .first_location = (uint32_t) stacks->locations.length,
    .n_locations = 1,
    .n_plumbing = is_own ? 0 : 1,
    .is_wrapper = (traits & TDM_TORCH_IN_WRAPPER) != 0,
    .is_library = (traits & TDM_TORCH_IN_PACKAGE) != 0,
  };
  stacks->locations.items[stacks->locations.length++] = (TdmLocation){
    .function = copy_text (self, is_operator ? short_name : function),
    .file = has_file ? copy_text (self, tdm_torch_file_get_text (self->file, frame->file)) : TDM_NONE,
    .line = has_file ? frame->line : 0,
  };
  return (uint32_t) stacks->frames.length++;
}

/* The place of the frame that stands in for a line of the program, in a stack that has none. Else TDM_NONE.
 */
static uint32_t
find_operator (const TdmTorchStacks *self, Frames frames)
{
  uint32_t node = TDM_NONE;
  uint32_t outermost = TDM_NONE;

  for (uint32_t i = 0; i < frames.depth; i++)
    {
      TdmTorchTraits traits = self->frames[frames.items[i]].traits;

      if ((traits & TDM_TORCH_IN_PYTHON) && !(traits & (TDM_TORCH_IN_RUNTIME | TDM_TORCH_IN_WRAPPER)))
        return TDM_NONE;
      if (traits & TDM_TORCH_IN_NODE)
        node = MIN (node, i);
      if (traits & TDM_TORCH_IN_OPERATOR)
        outermost = i;
    }
  return node != TDM_NONE ? node : outermost;
}

/* The C++ frames between Python's are the interpreter's and the dispatcher's, so they stay only where they
 * are all. */
static uint32_t
add_stack (TdmTorchStacks *self, Frames frames, bool has_python)
{
  TdmStacks *stacks = self->stacks;
  size_t first = stacks->stack_frames.length;
  uint32_t site = find_operator (self, frames);

  self->file->pickle.out_of_memory |=
      !tdm_vector_reserve (&stacks->stack_frames.vector, MAX_DEPTH, sizeof (uint32_t))
      || !tdm_vector_reserve (&stacks->stacks.vector, 1, sizeof (TdmStack));
  if (self->file->pickle.out_of_memory || stacks->stacks.length == TDM_MAX_STACKS)
    return TDM_NONE;
  for (uint32_t i = 0; i < frames.depth && stacks->stack_frames.length < first + MAX_DEPTH; i++)
    {
      FrameFacts *facts = &self->frames[frames.items[i]];
      uint32_t *number = i == site ? &facts->number_as_site : &facts->number;

      if (has_python && i != site && !(facts->traits & TDM_TORCH_IN_PYTHON))
        continue;
      if (*number == TDM_NONE)
        *number = add_frame (self, frames.items[i], i == site);
      if (*number == TDM_NONE)
        break;
      stacks->stack_frames.items[stacks->stack_frames.length++] = *number;
    }
  if (stacks->stack_frames.length == first)
    return TDM_NONE;
  stacks->stacks.items[stacks->stacks.length] =
      (TdmStack){ .first = (uint32_t) first, .depth = (uint32_t) (stacks->stack_frames.length - first) };
  return (uint32_t) stacks->stacks.length++;
}

uint32_t
tdm_torch_stacks_use (TdmTorchStacks *self, uint32_t stack)
{
  if (stack == TDM_NONE)
    return TDM_NONE;

  TdmTorchStackFacts *facts = &self->facts[stack];

  if (!facts->is_used)
    {
      bool has_python = (tdm_torch_stacks_get (self, stack)->traits & TDM_TORCH_IN_PYTHON) != 0;

      facts->number = add_stack (self, get_frames (self, stack), has_python);
      facts->is_used = true;
    }
  return facts->number;
}

void
tdm_torch_stacks_clear (TdmTorchStacks *self)
{
  g_clear_pointer (&self->facts, g_free);
  g_clear_pointer (&self->frames, g_free);
}
