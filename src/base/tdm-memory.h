/* SPDX-License-Identifier: MIT */

#pragma once

/* Memory whose size a trace decides. Running out is a result here, where g_malloc() would abort. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* An index that refers to nothing. */
#define TDM_NONE UINT32_MAX

/* Whether @size more bytes can be had and used, with some left over for the small blocks that nothing checks.
 * Ask before filling one of GLib's containers, and for the sum of several blocks that are not yet in use. */
bool tdm_memory_has_room (size_t size);

/* Zeroed memory to release with g_free(), or NULL. Pages that are never touched cost nothing. */
void *tdm_try_alloc (size_t count, size_t item_size) G_GNUC_MALLOC;

#define tdm_try_new(Type, count) ((Type *) tdm_try_alloc ((count), sizeof (Type)))

/* Faulting a large array in 4 KiB at a time costs more than filling it. tdm_try_alloc() does this itself. */
void tdm_prefer_huge_pages (void *memory, size_t size);

#define TDM_NO_MEMORY_MESSAGE "Out of memory"

G_NORETURN void tdm_abort_no_memory (void);

/* For a query, which has no way to fail: without memory it ends as g_malloc() does. */
static inline void
tdm_need_memory (bool got)
{
  if (G_UNLIKELY (!got))
    tdm_abort_no_memory ();
}

/* Like g_autofree, but a large block goes back to the system, where a worker's heap would keep it. */
#define tdm_autodiscard __attribute__ ((cleanup (tdm_discard_pointer)))

void tdm_discard_pointer (void *pointer_to_memory);

/* A growing array. All zeros is an empty one. */
typedef struct
{
  void *items;
  size_t length;
  size_t capacity;
} TdmVector;

/* A vector that is read as an array of its type. */
#define TDM_VECTOR_OF(Type)                                                                                  \
  union                                                                                                      \
  {                                                                                                          \
    TdmVector vector;                                                                                        \
    struct                                                                                                   \
    {                                                                                                        \
      __typeof__ (Type) *items;                                                                              \
      size_t length;                                                                                         \
    };                                                                                                       \
  }

bool tdm_vector_reserve (TdmVector *self, size_t more, size_t item_size);
void tdm_vector_clear (TdmVector *self);

/* Room for one more item, or NULL. */
static inline void *
tdm_vector_grow (TdmVector *self, size_t item_size)
{
  if (G_UNLIKELY (self->length == self->capacity) && !tdm_vector_reserve (self, 1, item_size))
    return NULL;
  return (char *) self->items + item_size * self->length++;
}

#define tdm_vector_push(self, Type) ((Type *) tdm_vector_grow ((self), sizeof (Type)))

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmVector, tdm_vector_clear)
