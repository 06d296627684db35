/* SPDX-License-Identifier: MIT */

/* GLib is not built with ThreadSanitizer, which therefore misses the order that its reference counts,
 * one-time initializers and tasks give. The linker sends our calls of those here, to tell it. */

#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#include "wrap.h"

static _Thread_local GDestroyNotify next_clear;

static void
clear_after_others (void *box)
{
  GDestroyNotify clear = next_clear;

  __tsan_acquire (box);
  if (clear != NULL)
    clear (box);
}

static void
run_task (GTask *task, void *source, void *data, GCancellable *cancellable)
{
  GTaskThreadFunc func;

  __tsan_acquire (task);
  *(void **) &func = g_object_get_data (G_OBJECT (task), "func");
  func (task, source, data, cancellable);
}

/* clang-format off */
WRAP (void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear)
{
  __tsan_release (box);
  next_clear = clear;
  __real_g_atomic_rc_box_release_full (box, clear_after_others);
}

WRAP (void, g_atomic_rc_box_release, void *box)
{
  __wrap_g_atomic_rc_box_release_full (box, NULL);
}

/* Nothing tells which caller is the last, so this orders each after those before it. */
WRAP (void, g_array_unref, GArray *array)
{
  __tsan_release (array);
  __tsan_acquire (array);
  __real_g_array_unref (array);
}

WRAP (gboolean, g_once_init_enter, volatile void *place)
{
  gboolean first = __real_g_once_init_enter (place);

  __tsan_acquire ((void *) place);
  return first;
}

WRAP (void, g_once_init_leave, volatile void *place, gsize result)
{
  __tsan_release ((void *) place);
  __real_g_once_init_leave (place, result);
}

WRAP (void, g_task_run_in_thread, GTask *task, GTaskThreadFunc func)
{
  g_object_set_data (G_OBJECT (task), "func", *(void **) &func);
  __tsan_release (task);
  __real_g_task_run_in_thread (task, run_task);
}

WRAP (void, g_task_return_boolean, GTask *task, gboolean result)
{
  __tsan_release (task);
  __real_g_task_return_boolean (task, result);
}

WRAP (gboolean, g_task_propagate_boolean, GTask *task, GError **error)
{
  __tsan_acquire (task);
  return __real_g_task_propagate_boolean (task, error);
}
/* clang-format on */
