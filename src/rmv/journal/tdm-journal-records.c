/* SPDX-License-Identifier: MIT */

/* The only code that meets the journal's unchecked bytes. A record counts only if all of it is sound, and
 * the journal ends at the first that is not. */

#include "journal/tdm-field-cursor.h"
#include "journal/tdm-journal-loss.h"
#include "read/tdm-reader.h"
#include "tdm-journal-format.h"
#include "tdm-limits.h"

/* With these, no sum of a trace's samples or work overflows. */
#define MAX_SAMPLED_BYTES (UINT64_C (1) << 56)
#define MAX_NODE_BYTES (UINT64_C (1) << 46)
#define MAX_TIMED_TICKS (UINT64_C (1) << 56)

typedef struct
{
  TdmJournal *journal;
  TdmStacks *stacks;
  TdmUses *uses;
  TdmRmvFile *file;
  const TdmTrace *trace;
  TdmCrash **crash;
  TdmFieldCursor fields;
  uint64_t units;
  uint64_t spelled_bytes;
  TdmIdMap ordinals;    /* the last of each kind of object */
  TdmIdMap open_labels; /* the innermost of each queue */
  bool out_of_memory;
} Reader;

/* Appends an item to one of the journal's vectors if the record is sound so far, and says whether it did. */
#define ADD_TO(self, list, ...)                                                                              \
  add ((self), &(list).vector, &(__typeof__ (*(list).items)[]){ __VA_ARGS__ }, sizeof *(list).items)
#define ADD(self, member, ...) ADD_TO (self, (self)->journal->member, __VA_ARGS__)

static inline bool
add (Reader *self, TdmVector *vector, const void *item, size_t size)
{
  if (self->fields.bad || self->out_of_memory)
    return false;

  void *place = vector->length < TDM_MAX_EVENTS ? tdm_vector_grow (vector, size) : NULL;

  if (place != NULL)
    memcpy (place, item, size);
  self->out_of_memory = place == NULL;
  return place != NULL;
}

static void
require (Reader *self, bool condition)
{
  self->fields.bad |= !condition;
}

static uint64_t
take (Reader *self, uint64_t most)
{
  return tdm_field_cursor_take_up_to (&self->fields, most);
}

static uint32_t
take_optional (Reader *self, size_t count)
{
  return tdm_field_cursor_take_reference (&self->fields, count);
}

static uint32_t
take_required (Reader *self, size_t count)
{
  uint32_t number = take_optional (self, count);

  require (self, number != TDM_NONE);
  return number;
}

/* Counts a text that a record will show, and returns it. */
static uint32_t
count_text (Reader *self, uint32_t text)
{
  self->spelled_bytes += tdm_strings_get_size (&self->journal->strings, text);
  return text;
}

static uint32_t
take_object (Reader *self)
{
  uint32_t object = take_optional (self, self->journal->objects.length);

  if (object != TDM_NONE)
    count_text (self, self->journal->objects.items[object].kind);
  return object;
}

static uint32_t
take_text (Reader *self)
{
  uint32_t number = take_optional (self, self->file->texts.length);

  return number != TDM_NONE ? count_text (self, self->file->texts.items[number]) : TDM_NONE;
}

static uint32_t
take_required_text (Reader *self)
{
  uint32_t text = take_text (self);

  require (self, text != TDM_NONE);
  return text;
}

static uint64_t
take_ticks (Reader *self)
{
  self->units += take (self, UINT64_MAX / TDM_TICKS_PER_UNIT - self->units);

  uint64_t ticks =
      MAX (self->units * TDM_TICKS_PER_UNIT, self->trace->start_ticks) - self->trace->start_ticks;

  return MIN (ticks, self->trace->duration);
}

static uint32_t
intern (Reader *self, TdmStrings *strings, TdmFieldCursor text)
{
  size_t length = MIN (text.end - text.at, TDM_MAX_TEXT_BYTES);
  uint32_t number =
      tdm_strings_intern (strings, (const char *) text.at, strnlen ((const char *) text.at, length));

  self->out_of_memory |= number == TDM_NONE;
  return number;
}

/* One of the journal's texts as one of the stacks'. */
static uint32_t
copy_to_stacks (Reader *self, uint32_t text)
{
  const uint8_t *bytes = (const uint8_t *) tdm_journal_get_text (self->journal, text);

  return bytes != NULL ? intern (
             self, &self->stacks->strings,
             (TdmFieldCursor){ .at = bytes, .end = bytes + strnlen ((const char *) bytes, PATH_MAX) })
                       : TDM_NONE;
}

static void
read_text (Reader *self)
{
  ADD_TO (self, self->file->texts, intern (self, &self->journal->strings, self->fields));
}

static void
read_thread (Reader *self)
{
  uint64_t system_id = take (self, UINT64_MAX);

  ADD (self, threads, { .system_id = system_id, .name = take_text (self) });
}

/* Its resource is a driver's id until the journal is linked to the events. */
static void
read_object (Reader *self)
{
  TdmVulkanObject object = { .kind = take_required_text (self) };
  uint32_t last = tdm_id_map_get (&self->ordinals, object.kind);

  object.handle = take (self, UINT64_MAX);
  object.resource = take (self, UINT32_MAX);
  object.object = tdm_field_cursor_has_more (&self->fields) ? take_optional (self, UINT32_MAX) : TDM_NONE;
  object.ordinal = last != TDM_NONE ? last + 1 : 1;
  if (ADD (self, objects, object))
    self->out_of_memory = !tdm_id_map_set (&self->ordinals, object.kind, object.ordinal, NULL);
}

static void
read_module (Reader *self)
{
  uint32_t path = copy_to_stacks (self, take_required_text (self));

  ADD_TO (self, self->stacks->modules, { .path = path, .build_id = copy_to_stacks (self, take_text (self)) });
}

static void
read_frame (Reader *self)
{
  uint32_t module = take_optional (self, self->stacks->modules.length);

  require (self, self->stacks->frames.length < TDM_MAX_STACK_FRAMES);
  ADD_TO (self, self->stacks->frames, { .offset = take (self, UINT64_MAX), .module = module });
}

static void
read_stack (Reader *self)
{
  TdmStack stack = { .first = self->stacks->stack_frames.length, .site = TDM_NONE };

  require (self, self->stacks->stacks.length < TDM_MAX_STACKS);
  do
    ADD_TO (self, self->stacks->stack_frames, take_required (self, self->stacks->frames.length));
  while (++stack.depth < TDM_MAX_STACK_DEPTH && tdm_field_cursor_has_more (&self->fields));
  ADD_TO (self, self->stacks->stacks, stack);
}

static uint32_t
take_own_text (Reader *self)
{
  TdmFieldCursor text = tdm_field_cursor_take_bytes (&self->fields);

  return text.at < text.end ? intern (self, &self->stacks->strings, text) : TDM_NONE;
}

static void
read_symbol (Reader *self)
{
  uint32_t frame = take_required (self, self->stacks->frames.length);
  uint32_t first = self->stacks->locations.length;

  require (self, first < TDM_MAX_LOCATIONS);
  for (size_t i = 0; i < TDM_MAX_INLINED && tdm_field_cursor_has_more (&self->fields); i++)
    {
      uint32_t function = take_own_text (self);
      uint32_t file = take_own_text (self);

      ADD_TO (self, self->stacks->locations,
              { .function = function, .file = file, .line = take (self, UINT32_MAX) });
    }
  if (self->fields.bad)
    return;
  self->stacks->frames.items[frame].first_location = first;
  self->stacks->frames.items[frame].n_locations = self->stacks->locations.length - first;
}

static void
check_argument (Reader *self)
{
  take_required_text (self);

  uint64_t kind = take (self, UINT64_MAX);

  if (kind == TDM_ARGUMENT_WORDS || kind == TDM_ARGUMENT_TEXT)
    take_text (self);
  else if (kind == TDM_ARGUMENT_OBJECT)
    take_object (self);
  else
    take (self, UINT64_MAX);
}

/* Its two event numbers are the counts of skipped and own events until it is linked to them. */
static void
read_call (Reader *self)
{
  TdmCall call = { .ticks = take_ticks (self) };

  call.name = take_required_text (self);
  call.result = take_text (self);
  call.thread = take_required (self, self->journal->threads.length);
  call.stack = take_optional (self, self->stacks->stacks.length);
  call.first_event = take (self, UINT32_MAX);
  call.end_event = take (self, UINT32_MAX);
  call.arguments = self->fields.at - self->file->container.journal;
  for (size_t i = 0; i < TDM_MAX_ARGUMENTS && tdm_field_cursor_has_more (&self->fields); i++)
    check_argument (self);
  call.arguments_length = self->fields.at - self->file->container.journal - call.arguments;
  ADD (self, calls, call);
}

static void
read_result (Reader *self)
{
  uint32_t call = take_required (self, self->journal->calls.length);
  uint32_t result = take_text (self);

  if (!self->fields.bad)
    self->journal->calls.items[call].result = result;
}

/* Backwards, so that each node is whole by the time that it is added to its parent. */
static void
sum_work (TdmWorkNode *nodes, TdmWork *work)
{
  TdmWorkNode inside[TDM_MAX_WORK_DEPTH + 1] = { 0 };

  for (TdmWorkNode *node = nodes + work->n_nodes; node-- > nodes;)
    {
      TdmWorkNode *own = &inside[node->depth + 1];
      TdmWorkNode *parent = &inside[node->depth];

      node->draws += own->draws;
      node->dispatches += own->dispatches;
      node->bytes += own->bytes;
      node->n_inside = own->n_inside;
      *own = (TdmWorkNode){ 0 };
      parent->draws += node->draws;
      parent->dispatches += node->dispatches;
      parent->bytes += node->kind == TDM_WORK_ATTACHMENT ? node->bytes : 0;
      parent->n_inside += node->n_inside + 1;
    }
  work->draws += inside[0].draws;
  work->dispatches += inside[0].dispatches;
}

static void
read_work (Reader *self)
{
  TdmWork work = { .draws = take (self, UINT32_MAX), .first_node = self->journal->nodes.length };

  work.dispatches = take (self, UINT32_MAX);
  for (uint32_t deepest = 0; work.n_nodes < TDM_MAX_WORK_NODES && tdm_field_cursor_has_more (&self->fields);
       work.n_nodes++)
    {
      TdmWorkNode node = { .kind = take (self, TDM_N_WORK_KINDS - 1) };

      node.depth = take (self, MIN (deepest, TDM_MAX_WORK_DEPTH - 1));
      node.name = take_text (self);
      node.object = take_object (self);
      node.draws = take (self, UINT32_MAX);
      node.dispatches = take (self, UINT32_MAX);
      node.bytes = take (self, MAX_NODE_BYTES);
      deepest = node.depth + 1;
      ADD (self, nodes, node);
    }
  if (!self->fields.bad && !self->out_of_memory && work.n_nodes > 0)
    sum_work (self->journal->nodes.items + work.first_node, &work);
  ADD (self, works, work);
}

/* Submissions and labels belong to the call before them. */
static uint32_t
get_last_call (Reader *self)
{
  require (self, self->journal->calls.length > 0);
  return self->journal->calls.length - 1;
}

static void
read_submission (Reader *self)
{
  TdmSubmission submission = { .call = get_last_call (self), .first_timing = TDM_NONE };

  submission.object = take_object (self);
  submission.name = take_text (self);
  submission.work = take_required (self, self->journal->works.length);
  ADD (self, submissions, submission);
}

static void
read_timing (Reader *self)
{
  TdmJournal *journal = self->journal;
  uint32_t number = take_required (self, journal->submissions.length);
  uint64_t earliest = take (self, INT64_MAX);
  uint64_t base = MAX (earliest, self->trace->start_ticks) - self->trace->start_ticks;
  uint32_t first = (uint32_t) journal->timings.length;

  for (uint32_t i = 0;
       !self->fields.bad && i <= journal->works.items[journal->submissions.items[number].work].n_nodes; i++)
    {
      uint64_t start = take (self, MAX_TIMED_TICKS);
      uint64_t from = MIN (base + start - 1, self->trace->duration);
      uint64_t length = take (self, MAX_TIMED_TICKS);

      ADD (self, timings,
           { .from = start > 0 ? from : UINT64_MAX,
             .to = MIN (from + length, self->trace->duration),
             .submission = number });
    }
  if (self->fields.bad || self->out_of_memory || journal->submissions.items[number].first_timing != TDM_NONE)
    journal->timings.length = first;
  else
    journal->submissions.items[number].first_timing = first;
}

/* Without a name, it ends the queue's innermost label. */
static void
read_label (Reader *self)
{
  TdmJournal *journal = self->journal;
  uint32_t call = get_last_call (self);
  uint32_t queue = take_required (self, journal->objects.length);
  uint32_t name = take_text (self);
  uint32_t open = tdm_id_map_take (&self->open_labels, queue);

  if (name != TDM_NONE)
    {
      uint32_t depth =
          open != TDM_NONE ? MIN (journal->queue_labels.items[open].depth + 1, TDM_MAX_WORK_DEPTH) : 0;

      if (ADD (self, queue_labels,
               { .name = name,
                 .queue = queue,
                 .depth = depth,
                 .begin_call = call,
                 .end_call = TDM_NONE,
                 .parent = open }))
        open = journal->queue_labels.length - 1;
    }
  else if (open != TDM_NONE && !self->fields.bad)
    {
      journal->queue_labels.items[open].end_call = call;
      open = journal->queue_labels.items[open].parent;
    }
  if (open != TDM_NONE)
    self->out_of_memory |= !tdm_id_map_set (&self->open_labels, queue, open, NULL);
}

static void
read_wording (Reader *self)
{
  TdmWording wording = { .level = take (self, TDM_MESSAGE_ERROR), .group = TDM_NONE };

  wording.source = take_text (self);
  wording.id = take_text (self);
  wording.text = take_required_text (self);
  ADD (self, wordings, wording);
}

static void
read_message (Reader *self)
{
  TdmMessage message = { .ticks = take_ticks (self) };

  message.wording = take_required (self, self->journal->wordings.length);
  message.thread = take_required (self, self->journal->threads.length);
  ADD (self, messages, message);
}

static TdmKernelFigures
take_kernel_figures (Reader *self)
{
  uint64_t in_video_memory = take (self, UINT64_MAX);
  uint64_t in_system_memory = take (self, UINT64_MAX);
  uint64_t evicted_plus_one = take (self, UINT64_MAX);

  return (TdmKernelFigures){ .in_video_memory = MIN (in_video_memory, MAX_SAMPLED_BYTES),
                             .in_system_memory = MIN (in_system_memory, MAX_SAMPLED_BYTES),
                             .evicted = CLAMP (evicted_plus_one, 1, MAX_SAMPLED_BYTES) - 1,
                             .is_known = true,
                             .knows_evicted = evicted_plus_one > 0 };
}

static void
read_sample (Reader *self)
{
  TdmSample sample = { .ticks = take_ticks (self), .first_budget = self->journal->budgets.length };

  sample.resident = take (self, MAX_SAMPLED_BYTES);
  sample.private = take (self, MAX_SAMPLED_BYTES);
  sample.n_budgets = take (self, TDM_MAX_SAMPLED_HEAPS);
  for (uint32_t heap = 0; heap < sample.n_budgets; heap++)
    {
      uint64_t budget = take (self, UINT64_MAX);
      uint64_t usage = take (self, UINT64_MAX);

      ADD (self, budgets,
           { .budget = MIN (budget, MAX_SAMPLED_BYTES), .usage = MIN (usage, MAX_SAMPLED_BYTES) });
    }
  if (tdm_field_cursor_has_more (&self->fields))
    sample.kernel = take_kernel_figures (self);
  if (!ADD (self, samples, sample))
    return;
  self->journal->n_sampled_heaps = MAX (self->journal->n_sampled_heaps, sample.n_budgets);
  self->journal->has_kernel_figures |= sample.kernel.is_known;
}

/* The first loss is the crash. Later ones are often its consequence. */
static void
read_device_loss (Reader *self)
{
  uint64_t ticks = take_ticks (self);
  const char *call = tdm_journal_get_text (self->journal, take_required_text (self));
  const char *description = tdm_journal_get_text (self->journal, take_text (self));
  TdmCrash *crash = *self->crash == NULL ? tdm_journal_read_loss (self->journal, &self->fields) : NULL;

  if (crash == NULL)
    return;
  crash->ticks = ticks;
  crash->call = g_string_chunk_insert (crash->texts, call);
  crash->description = description != NULL ? g_string_chunk_insert (crash->texts, description) : NULL;
  *self->crash = crash;
}

/* Of the call @n_back before the last. */
static uint64_t
get_call_ticks (Reader *self, uint64_t n_back)
{
  require (self, n_back < self->journal->calls.length);
  return self->fields.bad ? 0 : self->journal->calls.items[self->journal->calls.length - 1 - n_back].ticks;
}

/* Here and in a plan, a resource is an object of the journal until that is linked to the events. What only a
 * later version understands is a reason for doubt. */
static void
read_use (Reader *self)
{
  uint64_t kind = take (self, UINT64_MAX);
  uint32_t object = take_optional (self, self->journal->objects.length);
  uint64_t value = take (self, UINT64_MAX);
  bool is_earlier = kind == TDM_USE_RUN_ENDS || kind == TDM_USE_KEPT_CONTENTS;

  ADD_TO (self, self->uses->changes,
          { .ticks = get_call_ticks (self, is_earlier ? value : 0),
            .resource = object,
            .kind = kind < TDM_N_USE_CHANGES ? (TdmUseChangeKind) kind : TDM_USE_IS_DOUBTED,
            .doubt = value < TDM_N_DOUBTS ? (TdmDoubt) value : TDM_DOUBT_NOT_FOLLOWED });
}

static void
read_plan (Reader *self)
{
  TdmPlan plan = { .first_span = self->uses->spans.length };

  for (; tdm_field_cursor_has_more (&self->fields); plan.n_spans++)
    {
      TdmTargetSpan span = { .resource = take_required (self, self->journal->objects.length) };

      span.queue = take_optional (self, self->journal->objects.length);
      span.first_step = take (self, INT32_MAX);
      span.last_step = take (self, INT32_MAX);
      require (self, span.first_step <= span.last_step);
      ADD_TO (self, self->uses->spans, span);
    }
  ADD_TO (self, self->uses->plans, plan);
}

static void
read_round (Reader *self)
{
  uint32_t plan = take_required (self, self->uses->plans.length);

  ADD_TO (self, self->uses->rounds, { .ticks = get_call_ticks (self, 0), .plan = plan });
}

static size_t
read_arguments (const void *data, const TdmCall *call, TdmArgument arguments[TDM_MAX_ARGUMENTS])
{
  const TdmRmvFile *file = data;
  const uint8_t *first = file->container.journal + call->arguments;
  TdmFieldCursor fields = { .at = first, .end = first + call->arguments_length };
  size_t length = 0;

  /* check_argument() has checked every reference. */
  while (tdm_field_cursor_has_more (&fields))
    {
      uint32_t name = file->texts.items[tdm_field_cursor_take (&fields) - 1];
      uint64_t kind = tdm_field_cursor_take (&fields);
      uint64_t value = tdm_field_cursor_take (&fields);

      if (kind == TDM_ARGUMENT_WORDS || kind == TDM_ARGUMENT_TEXT)
        value = value != 0 ? file->texts.items[value - 1] : TDM_NONE;
      else if (kind == TDM_ARGUMENT_OBJECT)
        value = (uint32_t) (value - 1);
      arguments[length++] = (TdmArgument){ .name = name,
                                           .kind = kind < TDM_N_ARGUMENT_KINDS ? kind : TDM_ARGUMENT_NUMBER,
                                           .value = value };
    }
  return length;
}

static bool
read_records (Reader *self, const uint8_t *bytes, size_t length, const TdmLoad *load)
{
  static void (*const readers[TDM_N_RECORD_TYPES]) (Reader *) = {
    [TDM_RECORD_TEXT] = read_text,
    [TDM_RECORD_THREAD] = read_thread,
    [TDM_RECORD_OBJECT] = read_object,
    [TDM_RECORD_MODULE] = read_module,
    [TDM_RECORD_FRAME] = read_frame,
    [TDM_RECORD_STACK] = read_stack,
    [TDM_RECORD_WORDING] = read_wording,
    [TDM_RECORD_CALL] = read_call,
    [TDM_RECORD_WORK] = read_work,
    [TDM_RECORD_RESULT] = read_result,
    [TDM_RECORD_SUBMISSION] = read_submission,
    [TDM_RECORD_LABEL] = read_label,
    [TDM_RECORD_MESSAGE] = read_message,
    [TDM_RECORD_SAMPLE] = read_sample,
    [TDM_RECORD_SYMBOL] = read_symbol,
    [TDM_RECORD_TIMING] = read_timing,
    [TDM_RECORD_USE] = read_use,
    [TDM_RECORD_PLAN] = read_plan,
    [TDM_RECORD_ROUND] = read_round,
    [TDM_RECORD_DEVICE_LOSS] = read_device_loss,
  };
  TdmFieldCursor records = { .at = bytes, .end = bytes + length };

  for (size_t turn = 0;
       tdm_field_cursor_has_more (&records) && !self->out_of_memory && !tdm_load_is_cancelled (load, turn);
       turn++)
    {
      uint64_t type = tdm_field_cursor_take (&records);

      self->fields = tdm_field_cursor_take_bytes (&records);
      if (!records.bad && type < TDM_N_RECORD_TYPES && readers[type] != NULL)
        readers[type](self);
      records.bad = self->fields.bad || type == 0;
    }
  return !records.bad;
}

bool
tdm_reader_read_journal (TdmReader *self, bool *is_sound)
{
  const TdmContainer *container = &self->file->container;
  TdmTrace *trace = self->builder.trace;
  Reader reader = { .journal = &trace->journal,
                    .stacks = &trace->stacks,
                    .uses = &trace->uses,
                    .file = self->file,
                    .trace = trace,
                    .crash = &trace->system.crash };

  trace->journal.read_arguments = read_arguments;
  trace->journal.argument_data = self->file;
  *is_sound = read_records (&reader, container->journal, container->journal_length, self->load);
  if (self->load->symbols_length > 0)
    read_records (&reader, self->load->symbols, self->load->symbols_length, self->load);
  tdm_id_map_clear (&reader.ordinals);
  tdm_id_map_clear (&reader.open_labels);
  self->spelled_bytes = reader.spelled_bytes;
  return !reader.out_of_memory;
}
