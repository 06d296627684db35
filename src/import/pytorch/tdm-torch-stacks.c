/* SPDX-License-Identifier: MIT */

#include "tdm-torch-stacks.h"

#include "tdm-limits.h"

#define MAX_DEPTH 256

typedef struct TdmTorchFrameFacts
{
  bool is_known;
  bool is_python;
  bool is_own;
  TdmTorchRole role;
  uint32_t number; /* in the trace, or TDM_NONE until it is used */
} FrameFacts;

bool
tdm_torch_stacks_init (TdmTorchStacks *self, TdmTorchFile *file, TdmStacks *stacks)
{
  *self = (TdmTorchStacks){
    .file = file,
    .stacks = stacks,
    .facts = tdm_try_new (TdmTorchStackFacts, file->stacks.length),
    .frames = tdm_try_new (FrameFacts, file->frames.length),
  };
  stacks->has_own_rule = true;
  return self->facts != NULL && self->frames != NULL;
}

static TdmTorchRole
find_role (const char *path, const char *function)
{
  static const char *const setup[] = {
    "__init__", "_apply", "from_pretrained", "load_state_dict", "reset_parameters", "_init_group",
    "load",     NULL
  };
  static const char *const passes[] = { "forward", "_call_impl", "_engine_run_backward", NULL };

  if (g_strv_contains (setup, function) || g_str_has_prefix (function, "_load_")
      || strstr (path, "/torch/_dynamo/convert_frame") != NULL)
    return TDM_TORCH_IN_SETUP;
  return g_strv_contains (passes, function) || strstr (path, "/torch/optim/") != NULL
                 || strstr (path, "/torch/_inductor/") != NULL
             ? TDM_TORCH_IN_PASS
             : TDM_TORCH_IN_LOOP;
}

static FrameFacts *
get_frame (TdmTorchStacks *self, uint32_t number)
{
  const TdmTorchFrame *frame = &self->file->frames.items[number];
  FrameFacts *facts = &self->frames[number];

  if (facts->is_known)
    return facts;

  g_autofree char *path =
      g_strdelimit (g_strdup (tdm_torch_file_get_text (self->file, frame->file)), "\\", '/');
  bool is_python = g_str_has_suffix (path, ".py") || (*path == '<' && frame->line > 0);

  *facts = (FrameFacts){
    .is_known = true,
    .is_python = is_python,
    .is_own =
        is_python && strstr (path, "-packages/torch/") == NULL && strstr (path, "/pytorch/torch/") == NULL,
    .role = is_python ? find_role (path, tdm_torch_file_get_text (self->file, frame->function))
                      : TDM_TORCH_IN_LOOP,
    .number = TDM_NONE,
  };
  return facts;
}

static uint32_t
copy_text (TdmTorchStacks *self, uint32_t number)
{
  const char *text = tdm_torch_file_get_text (self->file, number);
  uint32_t copy = tdm_strings_intern (&self->stacks->strings, text, strlen (text));

  self->file->pickle.out_of_memory |= copy == TDM_NONE;
  return copy;
}

/* Returns false when the trace can take no more. */
static bool
use_frame (TdmTorchStacks *self, uint32_t number)
{
  TdmStacks *stacks = self->stacks;
  const TdmTorchFrame *frame = &self->file->frames.items[number];
  FrameFacts *facts = &self->frames[number];

  if (facts->number == TDM_NONE && stacks->frames.length < TDM_MAX_STACK_FRAMES
      && tdm_vector_reserve (&stacks->frames.vector, 1, sizeof (TdmStackFrame))
      && tdm_vector_reserve (&stacks->locations.vector, 1, sizeof (TdmLocation)))
    {
      facts->number = (uint32_t) stacks->frames.length++;
      stacks->frames.items[facts->number] = (TdmStackFrame){
        .offset = 0,
        .module = TDM_NONE,
        .first_location = facts->number,
        .n_locations = 1,
        .n_plumbing = !facts->is_own,
      };
      stacks->locations.items[stacks->locations.length++] = (TdmLocation){
        .function = copy_text (self, frame->function),
        .file = facts->is_python || frame->line > 0 ? copy_text (self, frame->file) : TDM_NONE,
        .line = frame->line,
      };
    }
  if (facts->number != TDM_NONE)
    stacks->stack_frames.items[stacks->stack_frames.length++] = facts->number;
  return facts->number != TDM_NONE;
}

/* The C++ frames between Python's are the interpreter's and the dispatcher's, so they stay only where they
 * are all. */
static uint32_t
use_stack (TdmTorchStacks *self, const uint32_t *frames, uint32_t depth, bool has_python)
{
  TdmStacks *stacks = self->stacks;
  size_t first = stacks->stack_frames.length;

  self->file->pickle.out_of_memory |=
      !tdm_vector_reserve (&stacks->stack_frames.vector, MAX_DEPTH, sizeof (uint32_t))
      || !tdm_vector_reserve (&stacks->stacks.vector, 1, sizeof (TdmStack));
  if (self->file->pickle.out_of_memory || stacks->stacks.length == TDM_MAX_STACKS)
    return TDM_NONE;
  for (uint32_t i = 0; i < depth && stacks->stack_frames.length < first + MAX_DEPTH; i++)
    if (self->frames[frames[i]].is_python == has_python && !use_frame (self, frames[i]))
      break;
  if (stacks->stack_frames.length == first)
    return TDM_NONE;
  stacks->stacks.items[stacks->stacks.length] =
      (TdmStack){ .first = (uint32_t) first, .depth = (uint32_t) (stacks->stack_frames.length - first) };
  return (uint32_t) stacks->stacks.length++;
}

TdmTorchStackFacts
tdm_torch_stacks_get (TdmTorchStacks *self, uint32_t stack)
{
  TdmTorchStackFacts facts = {
    .is_known = true, .role = TDM_TORCH_IN_LOOP, .number = TDM_NONE, .site = TDM_NONE
  };
  bool has_python = false;

  if (stack != TDM_NONE && self->facts[stack].is_known)
    return self->facts[stack];
  if (stack == TDM_NONE)
    return (TdmTorchStackFacts){
      .is_known = true, .role = TDM_TORCH_IN_PASS, .number = TDM_NONE, .site = TDM_NONE
    };

  const uint32_t *frames = self->file->stack_frames.items + self->file->stacks.items[stack].first;
  uint32_t depth = self->file->stacks.items[stack].depth;

  for (uint32_t i = 0; i < depth; i++)
    {
      const FrameFacts *frame = get_frame (self, frames[i]);

      has_python |= frame->is_python;
      facts.role = MAX (facts.role, frame->role);
      if (frame->is_own && facts.site == TDM_NONE)
        {
          const TdmTorchFrame *place = &self->file->frames.items[frames[i]];
          g_autofree char *site =
              g_strdup_printf ("%s:%u", tdm_torch_file_get_text (self->file, place->file), place->line);

          facts.site = tdm_strings_intern (&self->file->pickle.texts, site, strlen (site));
        }
    }
  /* A backward pass runs on a thread without Python. */
  facts.role = has_python ? facts.role : TDM_TORCH_IN_PASS;
  facts.number = use_stack (self, frames, depth, has_python);
  return self->facts[stack] = facts;
}

void
tdm_torch_stacks_clear (TdmTorchStacks *self)
{
  g_clear_pointer (&self->facts, g_free);
  g_clear_pointer (&self->frames, g_free);
}
