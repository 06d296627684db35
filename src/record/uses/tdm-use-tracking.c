/* SPDX-License-Identifier: MIT */

#include "uses/tdm-use-tracking.h"

#include <pthread.h>
#include <stdlib.h>

#include "tdm-record-protocol.h"
#include "uses/tdm-plans.h"
#include "uses/tdm-unknown-commands.h"

/* Looking for idle resources costs as much as a round's uses do, so it is not done in each. */
#define ROUNDS_BETWEEN_SEARCHES 8
/* No frame has more. A program that has stopped presenting still has rounds. */
#define MOST_SUBMITS_IN_ROUND 1024

#define NAME_CALL(Name, ...) "vk" #Name,

static bool is_wanted;
/* The program got a command that has no hook, though it needs one. */
static atomic_bool has_missed_command;

static void
read_environment (void)
{
  const char *wanted = secure_getenv (TDM_ENV_USES);

  is_wanted = tdm_recorder_is_wanted () && wanted != NULL && strcmp (wanted, "1") == 0;
}

/* The answer never changes, since the hooks rely on every device having uses. */
bool
tdm_uses_are_wanted (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, read_environment);
  return is_wanted;
}

static bool
starts_with (const char *name, const char *start)
{
  return strncmp (name, start, strlen (start)) == 0;
}

static bool
is_unknown_command (const char *name)
{
  static const char *const harmless[] = { TDM_HARMLESS_COMMANDS (NAME_CALL) };

  for (size_t i = 0; i < TDM_N_ELEMENTS (harmless); i++)
    if (tdm_call_is_named (name, harmless[i]))
      return false;
  return starts_with (name, "vkCmd") && !starts_with (name, "vkCmdSet");
}

PFN_vkVoidFunction
tdm_uses_choose_call (const char *name, PFN_vkVoidFunction next)
{
  static const TdmHook *const lists[] = { tdm_use_resource_hooks,   tdm_use_doubt_hooks,
                                          tdm_use_descriptor_hooks, tdm_use_pass_hooks,
                                          tdm_use_draw_hooks,       tdm_use_transfer_hooks };

  if (next == NULL || !tdm_uses_are_wanted ())
    return next;
  for (size_t i = 0; i < TDM_N_ELEMENTS (lists); i++)
    for (const TdmHook *hook = lists[i]; hook->name != NULL; hook++)
      if (tdm_call_is_named (name, hook->name))
        return hook->function;
  if (!is_unknown_command (name))
    return next;

  PFN_vkVoidFunction hook = tdm_hook_unknown_command (name);

  if (hook != NULL)
    return hook;
  has_missed_command = true;
  return next;
}

bool
tdm_uses_start (TdmDevice *device, PFN_vkGetDeviceProcAddr get_next)
{
  static const char *const names[] = { TDM_USE_CALLS (NAME_CALL) };

  if (!tdm_uses_are_wanted ())
    return true;

  TdmTracker *self = calloc (1, sizeof *self);

  if (self == NULL)
    return false;
  self->device = device;
  self->get_next = get_next;
  for (TdmUseCall call = 0; call < TDM_N_USE_CALLS; call++)
    self->next[call] = tdm_load_call (get_next, device->handle, names[call]);
  if (tdm_tracker_lock (self))
    {
      tdm_tracker_write (self, TDM_USES_ARE_RECORDED, 0, 0);
      tdm_recorder_leave ();
    }
  device->uses = self;
  return true;
}

void
tdm_uses_finish (TdmDevice *device)
{
  TdmTracker *self = device->uses;

  if (self == NULL)
    return;

  bool is_locked = tdm_tracker_lock (self);

  while (!LIST_EMPTY (&self->all.parts))
    tdm_tracker_remove (self, LIST_FIRST (&self->all.parts));
  device->uses = NULL;
  if (is_locked)
    tdm_recorder_leave ();
  for (TdmTrackedKind kind = 0; kind < TDM_N_TRACKED_KINDS; kind++)
    tdm_handle_table_clear (&self->tables[kind]);
  tdm_dictionary_clear (&self->plans);
  free (self);
}

void
tdm_uses_forget_all (void)
{
  for (TdmEntry *entry = tdm_devices; entry != NULL; entry = entry->next)
    if (((TdmDevice *) entry)->uses != NULL)
      ((TdmDevice *) entry)->uses->has_stopped = true;
}

static void
end_round (TdmTracker *self)
{
  if (self->has_stopped)
    return;
  tdm_plan_write (self);
  self->round++;
  self->n_submits = 0;
  if (self->round % ROUNDS_BETWEEN_SEARCHES == 0)
    tdm_runs_end_idle (self);
}

void
tdm_uses_end_frame (const TdmDevice *device)
{
  device->uses->has_frames = true;
  end_round (device->uses);
}

void
tdm_uses_submit (const TdmDevice *device, uint32_t call, const TdmObject *queue, const TdmBatches *batches,
                 bool ends_frame)
{
  TdmTracker *self = device->uses;
  bool is_blind = self->is_blind || has_missed_command;

  for (uint32_t batch = 0; batch < batches->count; batch++)
    for (uint32_t i = 0; i < tdm_batches_count_buffers (batches, batch); i++)
      {
        VkCommandBuffer handle = tdm_batches_get_buffer (batches, batch, i);
        const TdmCommands *commands = tdm_tracker_find (self, TDM_REFERENCE (COMMAND_BUFFER, handle));

        if (commands != NULL)
          tdm_commands_submit (commands, self, call, queue != NULL ? queue->number : TDM_SEVERAL_QUEUES);
        is_blind |= commands == NULL || commands->is_blind;
      }
  if (is_blind && self->has_undoubted)
    {
      tdm_tracker_write (self, TDM_USES_ARE_DOUBTED, 0, TDM_DOUBT_UNKNOWN_COMMAND);
      self->has_undoubted = false;
    }
  if (ends_frame)
    tdm_uses_end_frame (device);
  else if (!self->has_frames || ++self->n_submits == MOST_SUBMITS_IN_ROUND)
    end_round (self);
}

void
tdm_uses_present (const TdmDevice *device, uint32_t call, const VkPresentInfoKHR *info)
{
  TdmTracker *self = device->uses;
  TdmRoundUse use = { .call = call, .round = self->round, .first = self->position, .last = self->position };

  for (uint32_t i = 0; i < info->swapchainCount; i++)
    {
      const TdmTracked *swapchain = tdm_tracker_find (self, TDM_REFERENCE (SWAPCHAIN, info->pSwapchains[i]));

      for (TdmTracked *image = swapchain != NULL ? LIST_FIRST (&swapchain->parts) : NULL; image != NULL;
           image = LIST_NEXT (image, in_owner))
        if (((TdmFollowed *) image)->swapchain_index == info->pImageIndices[i])
          tdm_followed_use ((TdmFollowed *) image, self, &use, false);
    }
  tdm_uses_end_frame (device);
}
