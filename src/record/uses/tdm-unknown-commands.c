/* SPDX-License-Identifier: MIT */

#include "uses/tdm-unknown-commands.h"

#include <stdlib.h>
#include <string.h>

/* Every command returns nothing or a VkResult, and its parameters are scalars. In the calling conventions of
 * Linux those go to the registers for integers or for reals, and then to the stack, which the caller clears.
 * So a function with more of each than any command has can pass on the arguments of all. */
#define WORDS(X, row)                                                                                        \
  X (row##0), X (row##1), X (row##2), X (row##3), X (row##4), X (row##5), X (row##6), X (row##7)
#define WORD(name) uintptr_t name
#define REAL(name) double name
#define NAME(name) name
#define PARAMETERS                                                                                           \
  VkCommandBuffer handle, WORDS (WORD, a), WORDS (WORD, b), WORDS (WORD, c), WORDS (WORD, d), WORDS (REAL, r)
#define ARGUMENTS handle, WORDS (NAME, a), WORDS (NAME, b), WORDS (NAME, c), WORDS (NAME, d), WORDS (NAME, r)

typedef VkResult (*AnyCommand) (PARAMETERS);

/* Of each hook's command. They are never freed. */
static char *_Atomic names[TDM_MAX_UNKNOWN_COMMANDS];

/* Returns the command below. */
static AnyCommand
note_command (VkCommandBuffer handle, size_t number)
{
  TdmTracker *tracker = tdm_tracker_of (handle);
  TdmCommands *commands = tdm_tracker_find (tracker, TDM_REFERENCE (COMMAND_BUFFER, handle));

  if (commands != NULL)
    commands->is_blind = true;
  if (tracker->next_unknown[number] == NULL)
    tracker->next_unknown[number] = tracker->get_next (tracker->device->handle, names[number]);

  PFN_vkVoidFunction next = tracker->next_unknown[number];

  return (AnyCommand) next;
}

/* clang-format off */
#define EIGHT(X, high) X (high##0) X (high##1) X (high##2) X (high##3) X (high##4) X (high##5) X (high##6) X (high##7)
#define EACH_IN_OCTAL(X) \
  EIGHT (X, 00) EIGHT (X, 01) EIGHT (X, 02) EIGHT (X, 03) EIGHT (X, 04) EIGHT (X, 05) EIGHT (X, 06) EIGHT (X, 07)
#define DEFINE_HOOK(number) \
  static VkResult pass_on_##number (PARAMETERS) { return note_command (handle, number) (ARGUMENTS); }
#define LIST_HOOK(number) (PFN_vkVoidFunction) pass_on_##number,

EACH_IN_OCTAL (DEFINE_HOOK)

static const PFN_vkVoidFunction hooks[TDM_MAX_UNKNOWN_COMMANDS] = { EACH_IN_OCTAL (LIST_HOOK) };
/* clang-format on */

PFN_vkVoidFunction
tdm_hook_unknown_command (const char *name)
{
  char *copy = strdup (name);
  PFN_vkVoidFunction hook = NULL;

  for (size_t i = 0; copy != NULL && hook == NULL && i < TDM_MAX_UNKNOWN_COMMANDS; i++)
    {
      char *taken = NULL;

      if (atomic_compare_exchange_strong (&names[i], &taken, copy))
        return hooks[i];
      if (strcmp (taken, name) == 0)
        hook = hooks[i];
    }
  free (copy);
  return hook;
}
