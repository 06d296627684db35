/* SPDX-License-Identifier: MIT */

#include "journal/tdm-work.h"

#include <string.h>

#define HEAD_FIELDS 2

typedef uint64_t Node[TDM_N_NODE_FIELDS];

static uint32_t
count_nodes (const TdmWorkList *self)
{
  return self->fields.length / sizeof (Node);
}

static uint64_t *
node_at (const TdmWorkList *self, uint32_t node)
{
  return (uint64_t *) self->fields.bytes + HEAD_FIELDS + (size_t) node * TDM_N_NODE_FIELDS;
}

static TdmWorkSpan *
span_at (const TdmWorkList *self, uint32_t node)
{
  return (TdmWorkSpan *) self->spans.bytes + node;
}

void
tdm_work_list_reset (TdmWorkList *self)
{
  *self = (TdmWorkList){
    .fields = { .bytes = self->fields.bytes, .length = 0, .capacity = self->fields.capacity },
    .timing = { .stamps = NULL,
                .family = self->timing.family,
                .is_timed = self->timing.is_timed,
                .is_primary = self->timing.is_primary },
    .spans = { .bytes = self->spans.bytes, .length = 0, .capacity = self->spans.capacity }
  };
}

/* NULL where the list is too long or too deep. What the node would have counted then goes to its parent. */
static uint64_t *
add_node (TdmWorkList *self, const Node node, uint64_t depth, TdmWorkSpan span)
{
  if (depth >= TDM_MAX_WORK_DEPTH || count_nodes (self) == TDM_MAX_WORK_NODES
      || tdm_buffer_reserve (&self->fields, HEAD_FIELDS * sizeof (uint64_t) + sizeof (Node)) == NULL
      || (self->timing.is_timed && tdm_buffer_reserve (&self->spans, sizeof span) == NULL))
    return NULL;
  if (self->timing.is_timed)
    {
      *span_at (self, count_nodes (self)) = span;
      self->spans.length += sizeof span;
    }

  uint64_t *added = memcpy (node_at (self, count_nodes (self)), node, sizeof (Node));

  added[TDM_NODE_DEPTH] = depth;
  self->fields.length += sizeof (Node);
  self->record = 0;
  return added;
}

void
tdm_work_list_begin (TdmWorkList *self, TdmWorkKind kind, uint32_t name)
{
  if (self->n_open < sizeof self->open / sizeof *self->open
      && add_node (self, (Node){ [TDM_NODE_KIND] = kind, [TDM_NODE_NAME] = name }, self->n_open,
                   (TdmWorkSpan){ .from = self->now, .to = TDM_AT_END })
             != NULL)
    self->open[self->n_open++] = (TdmOpenGroup){ .node = count_nodes (self) - 1 };
  else
    self->n_unmatched[kind]++;
}

static void
close_last (TdmWorkList *self)
{
  self->n_open--;
  if (self->timing.is_timed)
    span_at (self, self->open[self->n_open].node)->to = self->now;
}

static void
close_ended (TdmWorkList *self)
{
  while (self->n_open > 0 && self->open[self->n_open - 1].has_ended)
    close_last (self);
}

/* Ends the pass that is open at @place. The labels that began inside it go on after it, as new nodes. */
static void
end_pass (TdmWorkList *self, uint32_t place)
{
  uint32_t names[TDM_MAX_WORK_DEPTH];
  uint32_t n_names = 0;

  for (uint32_t i = place + 1; i < self->n_open; i++)
    if (!self->open[i].has_ended && node_at (self, self->open[i].node)[TDM_NODE_KIND] == TDM_WORK_LABEL)
      names[n_names++] = node_at (self, self->open[i].node)[TDM_NODE_NAME];
  while (self->n_open > place)
    close_last (self);
  close_ended (self);
  for (uint32_t i = 0; i < n_names; i++)
    tdm_work_list_begin (self, TDM_WORK_LABEL, names[i]);
}

/* Labels and render passes need not nest. A label that ends inside a pass lasts to the end of the pass. */
void
tdm_work_list_end (TdmWorkList *self, TdmWorkKind kind)
{
  uint32_t place = self->n_open;

  if (self->n_unmatched[kind] > 0)
    {
      self->n_unmatched[kind]--;
      return;
    }
  while (place > 0
         && (self->open[place - 1].has_ended
             || node_at (self, self->open[place - 1].node)[TDM_NODE_KIND] != kind))
    place--;
  if (place == 0 && kind == TDM_WORK_LABEL && self->n_outer_ends < TDM_MAX_WORK_DEPTH)
    self->outer_ends[self->n_outer_ends++] = (TdmOuterLabelEnd){
      .n_nodes = count_nodes (self), .counts = { self->counts[0], self->counts[1] }, .moment = self->now
    };
  if (place == 0)
    return;

  self->open[place - 1].has_ended = true;
  if (kind == TDM_WORK_RENDER_PASS)
    end_pass (self, place - 1);
  else
    close_ended (self);
}

void
tdm_work_list_count (TdmWorkList *self, unsigned field, uint64_t count)
{
  uint64_t *counter = self->n_open > 0 ? &node_at (self, self->open[self->n_open - 1].node)[field]
                                       : &self->counts[field - TDM_NODE_DRAWS];

  *counter = *counter + count < UINT32_MAX ? *counter + count : UINT32_MAX;
  self->record = 0;
}

void
tdm_work_list_attach (TdmWorkList *self, uint32_t image, uint32_t name, uint64_t bytes)
{
  if (self->n_open == 0 || self->n_unmatched[TDM_WORK_RENDER_PASS] > 0)
    return;
  for (uint32_t node = self->open[self->n_open - 1].node + 1; node < count_nodes (self); node++)
    if (node_at (self, node)[TDM_NODE_OBJECT] == image)
      return;
  add_node (self,
            (Node){ [TDM_NODE_KIND] = TDM_WORK_ATTACHMENT,
                    [TDM_NODE_NAME] = name,
                    [TDM_NODE_OBJECT] = image,
                    [TDM_NODE_BYTES] = bytes },
            self->n_open, (TdmWorkSpan){ .from = TDM_UNTIMED });
}

static void
copy_node (TdmWorkList *self, const Node node, uint64_t depth, TdmWorkSpan span)
{
  if (add_node (self, node, depth, span) != NULL)
    return;
  tdm_work_list_count (self, TDM_NODE_DRAWS, node[TDM_NODE_DRAWS]);
  tdm_work_list_count (self, TDM_NODE_DISPATCHES, node[TDM_NODE_DISPATCHES]);
}

void
tdm_work_list_execute (TdmWorkList *self, const TdmWorkList *secondary, uint32_t object, uint32_t name,
                       TdmWorkSpan span)
{
  if (secondary == self)
    return;
  self->ends_frame |= secondary->ends_frame;
  copy_node (self,
             (Node){ [TDM_NODE_KIND] = TDM_WORK_COMMAND_BUFFER,
                     [TDM_NODE_NAME] = name,
                     [TDM_NODE_OBJECT] = object,
                     [TDM_NODE_DRAWS] = secondary->counts[0],
                     [TDM_NODE_DISPATCHES] = secondary->counts[1] },
             self->n_open, span);
  for (uint32_t node = 0; node < count_nodes (secondary); node++)
    copy_node (self, node_at (secondary, node), self->n_open + 1 + node_at (secondary, node)[TDM_NODE_DEPTH],
               (TdmWorkSpan){ .from = TDM_UNTIMED });
}

static const TdmWorkList *
define (TdmWorkList *self, TdmJournalWriter *journal)
{
  const uint64_t *fields = self->counts;

  if (self->record != 0)
    return self;
  if (count_nodes (self) > 0)
    fields = memcpy (self->fields.bytes, self->counts, sizeof self->counts);
  self->record = tdm_journal_define (journal, TDM_RECORD_WORK, fields,
                                     HEAD_FIELDS + (size_t) count_nodes (self) * TDM_N_NODE_FIELDS);
  return self;
}

static void
copy_into_labels (TdmWorkList *self, const TdmWorkList *work, TdmOpenLabels *labels)
{
  uint64_t counted[2] = { 0 };
  uint32_t node = 0;

  self->timing.is_timed = work->timing.is_timed;
  self->now = TDM_AT_START;
  for (uint32_t i = 0; i < labels->length; i++)
    tdm_work_list_begin (self, TDM_WORK_LABEL, labels->names[i]);
  for (uint32_t i = 0; i <= work->n_outer_ends; i++)
    {
      TdmOuterLabelEnd end = i < work->n_outer_ends
                                 ? work->outer_ends[i]
                                 : (TdmOuterLabelEnd){ .n_nodes = count_nodes (work),
                                                       .counts = { work->counts[0], work->counts[1] } };

      /* A label that ends inside a pass lasts to the end of the pass. */
      for (; node < count_nodes (work) && (node < end.n_nodes || node_at (work, node)[TDM_NODE_DEPTH] > 0);
           node++)
        copy_node (self, node_at (work, node), self->n_open + node_at (work, node)[TDM_NODE_DEPTH],
                   work->timing.is_timed ? *span_at (work, node) : (TdmWorkSpan){ .from = TDM_UNTIMED });
      tdm_work_list_count (self, TDM_NODE_DRAWS, end.counts[0] - counted[0]);
      tdm_work_list_count (self, TDM_NODE_DISPATCHES, end.counts[1] - counted[1]);
      memcpy (counted, end.counts, sizeof counted);
      if (i < work->n_outer_ends && labels->length > 0)
        {
          labels->length--;
          self->now = end.moment;
          tdm_work_list_end (self, TDM_WORK_LABEL);
        }
    }
}

const TdmWorkList *
tdm_work_list_define (TdmWorkList *self, TdmOpenLabels *labels, TdmJournalWriter *journal)
{
  static TdmWorkList inside;
  bool is_inside = labels->length > 0;

  if (is_inside)
    {
      tdm_work_list_reset (&inside);
      copy_into_labels (&inside, self, labels);
    }
  for (uint32_t i = 0; i < self->n_open && labels->length < TDM_MAX_WORK_DEPTH / 2; i++)
    if (!self->open[i].has_ended && node_at (self, self->open[i].node)[TDM_NODE_KIND] == TDM_WORK_LABEL)
      labels->names[labels->length++] = node_at (self, self->open[i].node)[TDM_NODE_NAME];
  return define (is_inside ? &inside : self, journal);
}
