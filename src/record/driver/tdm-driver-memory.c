/* SPDX-License-Identifier: MIT */

#include "driver/tdm-driver-memory.h"

#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "objects/tdm-address-space.h"

/* An allocation. A driver may report both a block and the smaller ones that it places in it, or several in
 * one page. */
typedef struct
{
  uint64_t from;
  uint64_t to;
  const TdmDevice *device;
  uint32_t n_blocks;
} Pages;

typedef struct Block
{
  TdmReportedRange range;
  Pages *pages;
  uint32_t id; /* of its own resource, or 0 */
  VkObjectType owner_type;
  uint64_t owner; /* the handle of the object whose resource it is, or 0 */
  LIST_ENTRY (Block) link;
} Block;

/* Trees for tsearch(). */
static void *all_pages;
static void *blocks;
static LIST_HEAD (, Block) block_list;

/* Pages that overlap are equal. */
static int
compare_pages (const void *a, const void *b)
{
  const Pages *left = a;
  const Pages *right = b;

  if (left->to <= right->from)
    return -1;
  return right->to <= left->from ? 1 : 0;
}

/* An unbind need not repeat the size. */
static int
compare_blocks (const void *a, const void *b)
{
  const TdmReportedRange *left = &((const Block *) a)->range;
  const TdmReportedRange *right = &((const Block *) b)->range;

  if (left->address != right->address)
    return left->address < right->address ? -1 : 1;
  if (left->type != right->type)
    return left->type < right->type ? -1 : 1;
  return 0;
}

static Block *
find_block (TdmReportedRange range)
{
  Block *const *node = tfind (&(Block){ .range = range }, &blocks, compare_blocks);

  return node != NULL ? *node : NULL;
}

static Pages *
allocate_pages (Pages wanted, TdmTokenWriter *out)
{
  uint64_t size = wanted.to - wanted.from;
  Pages *pages = size <= TDM_MAX_ALLOCATION ? malloc (sizeof *pages) : NULL;

  if (pages == NULL || !tdm_address_space_claim (wanted.from, size))
    {
      free (pages);
      return NULL;
    }
  *pages = wanted;
  if (tsearch (pages, &all_pages, compare_pages) == NULL)
    tdm_recorder_note_no_memory ();
  tdm_write_allocate (out, pages->from, size, TDM_HEAP_UNSPECIFIED);
  return pages;
}

static Pages *
get_pages (const TdmDevice *device, TdmReportedRange range, TdmTokenWriter *out)
{
  Pages wanted = { .from = range.address / TDM_PAGE_BYTES * TDM_PAGE_BYTES,
                   .to = (range.address + range.size + TDM_PAGE_BYTES - 1) / TDM_PAGE_BYTES * TDM_PAGE_BYTES,
                   .device = device };
  Pages *const *node = tfind (&wanted, &all_pages, compare_pages);

  if (node == NULL)
    return allocate_pages (wanted, out);
  return (*node)->device == device && (*node)->from <= wanted.from && (*node)->to >= wanted.to ? *node : NULL;
}

/* Returns its id. */
static uint32_t
write_resource (VkObjectType for_kind, TdmTokenWriter *out)
{
  static const struct
  {
    VkObjectType kind;
    TdmResourceType resource;
    const char *name;
  } uses[] = {
    { .kind = VK_OBJECT_TYPE_PIPELINE,
      .resource = TDM_RESOURCE_PIPELINE,
      .name = "Driver memory for pipelines" },
    { .kind = VK_OBJECT_TYPE_COMMAND_BUFFER,
      .resource = TDM_RESOURCE_COMMAND_ALLOCATOR,
      .name = "Driver memory for commands" },
    { .kind = VK_OBJECT_TYPE_COMMAND_POOL,
      .resource = TDM_RESOURCE_COMMAND_ALLOCATOR,
      .name = "Driver memory for commands" },
    { .kind = VK_OBJECT_TYPE_DESCRIPTOR_POOL,
      .resource = TDM_RESOURCE_DESCRIPTOR_HEAP,
      .name = "Driver memory for descriptors" },
    { .kind = VK_OBJECT_TYPE_DESCRIPTOR_SET,
      .resource = TDM_RESOURCE_DESCRIPTOR_HEAP,
      .name = "Driver memory for descriptors" },
    { .kind = VK_OBJECT_TYPE_QUERY_POOL,
      .resource = TDM_RESOURCE_INTERNAL,
      .name = "Driver memory for queries" },
    { .kind = VK_OBJECT_TYPE_UNKNOWN, .resource = TDM_RESOURCE_INTERNAL, .name = "Driver memory" },
  };
  uint32_t id = tdm_objects_take_id ();
  size_t use = 0;

  while (use < TDM_N_ELEMENTS (uses) - 1 && uses[use].kind != for_kind)
    use++;
  tdm_write_drivers_resource (out, id, uses[use].resource);
  tdm_write_name (out, id, uses[use].name, 0);
  return id;
}

bool
tdm_driver_memory_add (const TdmDevice *device, TdmReportedRange range, VkObjectType for_kind,
                       const TdmObject *owner, TdmTokenWriter *out)
{
  bool is_sound = range.size > 0 && range.size <= TDM_MAX_ALLOCATION;
  Block *block = is_sound && find_block (range) == NULL ? malloc (sizeof *block) : NULL;
  Pages *pages = block != NULL ? get_pages (device, range, out) : NULL;

  if (pages == NULL)
    {
      free (block);
      return false;
    }
  if (owner != NULL)
    *block = (Block){ .range = range, .pages = pages, .owner_type = owner->type, .owner = owner->handle };
  else
    *block = (Block){ .range = range, .pages = pages, .id = write_resource (for_kind, out) };
  pages->n_blocks++;
  tdm_write_bind (out, owner != NULL ? owner->id : block->id, range.address, range.size);
  LIST_INSERT_HEAD (&block_list, block, link);
  if (tsearch (block, &blocks, compare_blocks) == NULL)
    tdm_recorder_note_no_memory ();
  return true;
}

/* Without @out, the block stays alive in the trace, and so do its pages. */
static void
drop_block (Block *block, TdmTokenWriter *out)
{
  Pages *pages = block->pages;

  if (out != NULL && block->id != 0)
    tdm_write_destroy (out, block->id);
  tdelete (block, &blocks, compare_blocks);
  LIST_REMOVE (block, link);
  free (block);
  if (--pages->n_blocks > 0)
    return;
  if (out != NULL)
    {
      tdm_write_free (out, pages->from);
      tdm_address_space_release (pages->from);
    }
  tdelete (pages, &all_pages, compare_pages);
  free (pages);
}

void
tdm_driver_memory_remove (TdmReportedRange range, TdmTokenWriter *out)
{
  Block *block = find_block (range);

  if (block != NULL)
    drop_block (block, out);
}

static void
drop_blocks_of (const TdmDevice *device, bool leaked_too, TdmTokenWriter *out)
{
  for (Block *block = LIST_FIRST (&block_list), *next; block != NULL; block = next)
    {
      next = LIST_NEXT (block, link);
      if (block->pages->device == device
          && (leaked_too || tdm_objects_find (device, block->owner_type, block->owner) == NULL))
        drop_block (block, out);
    }
}

void
tdm_driver_memory_end_device (const TdmDevice *device, TdmTokenWriter *out)
{
  drop_blocks_of (device, false, out);
  drop_blocks_of (device, true, NULL);
}

void
tdm_driver_memory_forget_all (void)
{
  tdestroy (all_pages, free);
  tdestroy (blocks, free);
  all_pages = blocks = NULL;
  LIST_INIT (&block_list);
}
