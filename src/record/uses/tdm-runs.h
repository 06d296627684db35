/* SPDX-License-Identifier: MIT */

#pragma once

/* Turns uses into the journal's runs. A run's start is written at once, so a program that is killed loses no
 * use. Its end is written when the resource has been idle for a while, or is destroyed.
 *
 * A descriptor set has runs too, and holds its resources during them. So a submit costs a set's changes, and
 * not its size. All of this needs the recorder's lock, except tdm_tracker_resolve(). */

#include "uses/tdm-tracker.h"

#define TDM_SEVERAL_QUEUES 0

/* The uses within one round. */
typedef struct
{
  uint32_t call; /* the last one's number in the journal; 0 without any */
  uint32_t round;
  uint32_t queue; /* an object of the journal */
  uint64_t first; /* positions */
  uint64_t last;
} TdmRoundUse;

typedef struct
{
  VkImageAspectFlags aspects;
  VkExtent2D extent;
  uint32_t n_levels;
  uint32_t n_layers;
  bool is_volume;
} TdmImageShape;

/* Whether @range has all its levels and layers. */
static inline bool
tdm_image_shape_is_within (const TdmImageShape *self, const VkImageSubresourceRange *range)
{
  return range->baseMipLevel == 0 && range->levelCount >= self->n_levels && range->baseArrayLayer == 0
         && range->layerCount >= self->n_layers;
}

/* A buffer or an image. */
typedef struct TdmFollowed
{
  TdmTracked tracked;
  uint32_t object; /* in the journal */
  uint32_t doubts; /* a bit for each TdmDoubt */
  TdmRoundUse use; /* the latest, without those of the sets that hold it */
  uint32_t n_holders;
  bool is_running;
  bool is_listed; /* among the tracker's running ones. One that is held need not be */
  bool does_more_than_fill;
  LIST_ENTRY (TdmFollowed) in_running;
  LIST_HEAD (, TdmSlot) slots;

  TdmImageShape shape;
  uint32_t swapchain_index;
  struct
  {
    bool is_possible; /* the GPU can draw to it */
    bool is_listed;
    bool was_discarded;
    uint32_t discard_round; /* the last with a discard, and the first position of one in it */
    uint64_t discard_position;
    LIST_ENTRY (TdmFollowed) link;
  } target;
} TdmFollowed;

typedef struct
{
  TdmTracked tracked;
  TdmReference viewed;
  bool is_whole; /* it has all levels and layers of its image */
} TdmView;

/* One descriptor. */
typedef struct TdmSlot
{
  TdmFollowed *resource; /* or NULL */
  struct TdmSet *set;
  LIST_ENTRY (TdmSlot) in_resource;
  uint32_t next_written; /* see first_written */
  bool is_written;
  bool holds;
} TdmSlot;

typedef struct TdmSet
{
  TdmTracked tracked;
  struct TdmBindings *bindings;
  TdmRoundUse use;
  bool is_running;
  LIST_ENTRY (TdmSet) in_running;
  uint32_t first_written; /* of the slots that changed since its last use in this run, plus one; or 0 */
  uint32_t n_slots;
  TdmSlot slots[];
} TdmSet;

/* The buffer or image that @reference is, or is a view of. NULL if it is not followed. */
TdmFollowed *tdm_tracker_resolve (const TdmTracker *self, TdmReference reference);

/* NULL if the recorder does not know the object, or when out of memory. */
TdmFollowed *tdm_followed_new (TdmTracker *tracker, TdmReference reference, TdmTracked *owner);
void tdm_followed_use (TdmFollowed *self, TdmTracker *tracker, const TdmRoundUse *use, bool only_fills);
/* Its latest uses, with those through descriptors. */
TdmRoundUse tdm_followed_get_use (const TdmFollowed *self);
/* Writes down if a target was last used in a round that did not give it up. Plans tell that only of the
 * rounds that end while it is listed. */
void tdm_followed_note_keeping (const TdmFollowed *self, const TdmTracker *tracker);
/* @self may be NULL. */
void tdm_followed_doubt (TdmFollowed *self, const TdmTracker *tracker, TdmDoubt doubt);

void tdm_set_use (TdmSet *self, TdmTracker *tracker, const TdmRoundUse *use);
void tdm_set_write (TdmSet *self, TdmTracker *tracker, uint32_t index, TdmFollowed *resource);
/* Before it is freed. */
void tdm_set_empty (TdmSet *self, TdmTracker *tracker);

/* Ends the runs of all that has not been used lately. */
void tdm_runs_end_idle (TdmTracker *tracker);
