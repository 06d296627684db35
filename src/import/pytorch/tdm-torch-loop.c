/* SPDX-License-Identifier: MIT */

/* A loop that only calls a model has no phases to go by. Whatever it does, it does at least once a round, so
 * the stack that comes most rarely marks the rounds. But the layers of a single pass repeat as well. */

#include "tdm-torch-training.h"

#include "time/tdm-rounds.h"

/* The less the stacks show of a return to the script, the more rounds it takes: more than a script that has
 * no modules is likely to have chunks, and more than a model has layers. */
#define LEAST_ROUNDS_WITHOUT_MODEL 10
#define LEAST_BARE_ROUNDS 50

/* Where in the history one stack allocates. An operator that makes several tensors at once makes one visit.
 */
typedef struct
{
  uint32_t count;
  uint32_t first;
  uint32_t last;
} Visits;

typedef struct
{
  Visits *of_stacks;
  uint32_t *of_model_lines; /* by frame: how often the outermost module came to it, plus one */
  uint32_t n_visits;
  uint32_t n_in_model;
  uint32_t n_returns; /* from a model to the script */
  uint32_t n_after_free;
  uint32_t n_kept;
  bool has_model; /* in the history or before it */
} Census;

static bool
begins_visit (const TdmTorchTraining *training, uint32_t id)
{
  const TdmTorchTensor *tensor = &training->tensors[id];

  if (tensor->stack == TDM_NONE || tensor->phase == TDM_TORCH_PHASE_LOADING)
    return false;
  return id == training->n_earlier || tensor->follows_free || tensor->stack != tensor[-1].stack;
}

static void
count_visits (Census *self, const TdmTorchTraining *training)
{
  for (uint32_t id = training->n_earlier; id < training->trace->n_resources; id++)
    {
      const TdmTorchTensor *tensor = &training->tensors[id];

      if (!begins_visit (training, id))
        continue;

      Visits *visits = &self->of_stacks[tensor->stack];

      if (visits->count++ == 0)
        visits->first = self->n_visits;
      visits->last = self->n_visits++;
      if (tensor->phase == TDM_TORCH_PHASE_FORWARD)
        self->n_in_model++;
      if (tensor->follows_script && id > training->n_earlier && tensor[-1].phase == TDM_TORCH_PHASE_FORWARD)
        self->n_returns++;
      if (tensor->follows_free)
        self->n_after_free++;
      if (training->trace->resources[id].life.to == TDM_NEVER)
        self->n_kept++;
    }
}

/* A tensor from before the history shows that its line exists, and no more. */
static void
count_model_lines (Census *self, const TdmTorchTraining *training)
{
  uint32_t previous = TDM_NONE;

  for (uint32_t id = 0; id < training->trace->n_resources; id++)
    {
      uint32_t line = tdm_torch_stacks_get (training->stacks, training->tensors[id].stack)->model_line;

      if (line == TDM_NONE)
        continue;
      self->has_model = true;
      self->of_model_lines[line] = MAX (self->of_model_lines[line], 1);
      if (id >= training->n_earlier && line != previous)
        {
          self->of_model_lines[line]++;
          previous = line;
        }
    }
}

/* The rarest of the stacks that go on all through the history, and of equals the last in a round. */
static uint32_t
choose_marker (const Census *self, size_t n_stacks)
{
  uint32_t best = TDM_NONE;

  for (uint32_t stack = 0; stack < n_stacks; stack++)
    {
      const Visits *own = &self->of_stacks[stack];
      const Visits *other = best != TDM_NONE ? &self->of_stacks[best] : NULL;

      if (own->count < TDM_LEAST_TRAINING_STEPS || own->last - own->first < self->n_visits / 2
          || own->last < self->n_visits - self->n_visits / 3)
        continue;
      if (other == NULL || own->count < other->count
          || (own->count == other->count && own->first > other->first))
        best = stack;
    }
  return best;
}

/* How many lines the @model function has come to, or 0 if it came to one of them less than once a round, as
 * to the embedding of a single pass. */
static uint32_t
count_repeated_lines (const Census *self, const TdmTorchFile *file, const TdmTorchFrame *model,
                      uint32_t n_rounds)
{
  uint32_t n_lines = 0;
  uint32_t fewest = UINT32_MAX;

  for (size_t i = 0; i < file->frames.length; i++)
    if (self->of_model_lines[i] > 0 && file->frames.items[i].file == model->file
        && file->frames.items[i].function == model->function)
      {
        n_lines++;
        fewest = MIN (fewest, self->of_model_lines[i]);
      }
  return n_lines == 1 || fewest >= n_rounds ? n_lines : 0;
}

static bool
has_layers (const Census *self, size_t n_stacks, uint32_t n_rounds)
{
  for (size_t stack = 0; stack < n_stacks; stack++)
    if (self->of_stacks[stack].count >= 2 * n_rounds)
      return true;
  return false;
}

/* A loop over a model's weights repeats too, but they differ in size. */
static bool
makes_one_size (const TdmTorchTraining *training, uint32_t marker)
{
  const TdmTrace *trace = training->trace;
  uint64_t size = 0;

  for (uint32_t id = training->n_earlier; id < trace->n_resources; id++)
    if (training->tensors[id].stack == marker && begins_visit (training, id))
      {
        uint32_t binding = trace->resources[id].binding;
        uint64_t own = binding != TDM_NONE ? trace->bindings[binding].size : 0;

        if (size != 0 && own != size)
          return false;
        size = own;
      }
  return true;
}

static bool
goes_round (const Census *self, const TdmTorchTraining *training, uint32_t marker)
{
  const TdmTorchFile *file = training->stacks->file;
  uint32_t n_rounds = self->of_stacks[marker].count;
  uint32_t line = tdm_torch_stacks_get (training->stacks, marker)->model_line;
  uint32_t n_lines =
      line != TDM_NONE ? count_repeated_lines (self, file, &file->frames.items[line], n_rounds) : 1;
  bool frees_every_round = self->n_after_free + 1 >= n_rounds;

  if (self->n_in_model == 0)
    return frees_every_round && n_rounds >= LEAST_ROUNDS_WITHOUT_MODEL && !self->has_model
           && makes_one_size (training, marker);
  if (self->n_returns + 1 >= n_rounds || (n_lines > 1 && has_layers (self, file->stacks.length, n_rounds)))
    return true;
  /* A layer keeps several tensors, for the backward pass or in a key-value cache. */
  return 2 * self->n_in_model > self->n_visits && n_lines > 0 && frees_every_round
         && n_rounds >= LEAST_BARE_ROUNDS && self->n_kept < 2 * n_rounds;
}

bool
tdm_torch_find_loop (const TdmTorchTraining *self, GArray *lasts)
{
  const TdmTorchFile *file = self->stacks->file;
  g_autofree Visits *of_stacks = tdm_try_new (Visits, file->stacks.length);
  g_autofree uint32_t *of_model_lines = tdm_try_new (uint32_t, file->frames.length);
  Census census = { .of_stacks = of_stacks, .of_model_lines = of_model_lines };

  if (of_stacks == NULL || of_model_lines == NULL)
    return false;
  count_visits (&census, self);
  count_model_lines (&census, self);

  uint32_t marker = choose_marker (&census, file->stacks.length);

  if (marker == TDM_NONE || !goes_round (&census, self, marker))
    return true;
  for (uint32_t id = self->n_earlier; id < self->trace->n_resources; id++)
    if (self->tensors[id].stack == marker && begins_visit (self, id))
      g_array_append_val (lasts, id);
  return true;
}
