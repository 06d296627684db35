/* SPDX-License-Identifier: MIT */

/* Writes the bundled sample: a made-up game that plays four levels and returns to its menu after each.
 *
 * Worth finding in it: "minimap" is never destroyed, "shader cache" fills up and then stops growing,
 * the post-processing targets alias one another, and a screenshot in level 3 spikes for two frames. */

#include <stdio.h>

#include "time/tdm-snapshots.h"
#include "writer/tdm-container-writer.h"

#define KIB UINT64_C (1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define RATE 10000000
#define START (UINT64_C (3200) * RATE)
#define MILLISECOND (RATE / 1000)
#define POOL_BYTES (128 * MIB)
#define FORMAT_RGBA8 32
#define FORMAT_R11G11B10 41
#define FORMAT_RGBA16F 71
#define FORMAT_R32F 74
#define FORMAT_BC5 95
#define FORMAT_BC7 99

typedef struct
{
  uint64_t address;
  uint64_t size;
  uint64_t used;
  TdmHeap heap;
} Block;

/* What is made together and destroyed together. */
typedef struct
{
  GArray *blocks;    /* Block */
  GArray *resources; /* uint32_t */
} Scope;

typedef struct
{
  TdmTokenWriter streams[2];
  GRand *random;
  uint64_t now;
  uint64_t next_address;
  uint32_t next_id;
  bool physical_taken[TDM_N_SEGMENTS][8 * 1024]; /* a MiB each */
  GHashTable *physical;                          /* a block's address to its first MiB */
} Game;

static const TdmRange segments[TDM_N_SEGMENTS] = { { 0, 256 * MIB },
                                                   { 256 * MIB, 4 * GIB - 256 * MIB },
                                                   { 0, 16 * GIB } };

#define KERNEL(game) (&(game)->streams[0])
#define DRIVER(game) (&(game)->streams[1])

static TdmTokenWriter *
after (Game *game, TdmTokenWriter *stream, uint64_t ticks)
{
  game->now += ticks;
  tdm_write_time (stream, game->now);
  return stream;
}

static Scope
scope_new (void)
{
  return (Scope){ g_array_new (FALSE, FALSE, sizeof (Block)), g_array_new (FALSE, FALSE, sizeof (uint32_t)) };
}

/* First fit, which leaves the segment as fragmented as a real one. */
static uint64_t
take_physical (Game *game, const Block *block)
{
  bool *taken = game->physical_taken[block->heap];
  size_t first = 1;

  for (size_t run = 0; run < block->size / MIB;)
    if (taken[first + run])
      {
        first += run + 1;
        run = 0;
      }
    else
      run++;
  memset (taken + first, true, block->size / MIB);
  g_hash_table_insert (game->physical, GSIZE_TO_POINTER (block->address), GSIZE_TO_POINTER (first));
  return segments[block->heap].base + first * MIB;
}

static Block *
allocate (Game *game, Scope *scope, uint64_t size, TdmHeap heap)
{
  Block block = { game->next_address, (size + MIB - 1) / MIB * MIB, 0, heap };

  game->next_address += block.size + 2 * MIB;
  tdm_write_allocate (after (game, DRIVER (game), 400), block.address, block.size, heap);
  tdm_write_pages (after (game, KERNEL (game), 900), block.address,
                   heap == TDM_HEAP_HOST ? 0 : take_physical (game, &block), block.size, false);
  if (heap != TDM_HEAP_INVISIBLE)
    tdm_write_cpu_map (after (game, DRIVER (game), 100), block.address, false);
  g_array_append_val (scope->blocks, block);
  return &g_array_index (scope->blocks, Block, scope->blocks->len - 1);
}

/* An address in the scope's newest block of that heap, or in a new one. */
static uint64_t
suballocate (Game *game, Scope *scope, uint64_t size, TdmHeap heap)
{
  uint64_t padded = (size + 64 * KIB - 1) / (64 * KIB) * 64 * KIB;
  Block *block = NULL;

  for (guint i = 0; i < scope->blocks->len; i++)
    if (g_array_index (scope->blocks, Block, i).heap == heap)
      block = &g_array_index (scope->blocks, Block, i);
  if (block == NULL || block->used + padded > block->size)
    block =
        allocate (game, scope, MAX (padded, heap == TDM_HEAP_INVISIBLE ? POOL_BYTES : POOL_BYTES / 8), heap);
  block->used += padded;
  return block->address + block->used - padded;
}

static void
bind_new (Game *game, Scope *scope, const char *name, uint64_t address, uint64_t size)
{
  tdm_write_bind (after (game, DRIVER (game), 64), game->next_id, address, size);
  if (name != NULL)
    tdm_write_name (DRIVER (game), game->next_id, name, 0);
  g_array_append_val (scope->resources, game->next_id);
  game->next_id++;
}

static void
add_image (Game *game, Scope *scope, const char *name, TdmImage image, uint64_t size, uint64_t address)
{
  address = address != 0 ? address : suballocate (game, scope, size, TDM_HEAP_INVISIBLE);
  tdm_write_image (after (game, DRIVER (game), 200), game->next_id, &image);
  bind_new (game, scope, name, address, size);
}

static void
add_buffer (Game *game, Scope *scope, const char *name, uint32_t usage, uint64_t size, TdmHeap heap)
{
  uint64_t address = suballocate (game, scope, size, heap);

  tdm_write_buffer (after (game, DRIVER (game), 200), game->next_id, size, usage);
  bind_new (game, scope, name, address, size);
}

static void
add_plain (Game *game, Scope *scope, const char *name, TdmResourceType type, uint64_t size, TdmHeap heap)
{
  uint64_t address = suballocate (game, scope, size, heap);

  tdm_write_create (after (game, DRIVER (game), 200), game->next_id, type);
  bind_new (game, scope, name, address, size);
}

static void
release (Game *game, Scope *scope)
{
  for (guint i = 0; i < scope->resources->len; i++)
    tdm_write_destroy (after (game, DRIVER (game), 6000), g_array_index (scope->resources, uint32_t, i));
  for (guint i = 0; i < scope->blocks->len; i++)
    {
      const Block *block = &g_array_index (scope->blocks, Block, i);

      tdm_write_free (after (game, DRIVER (game), block->size / MIB * 1200), block->address);
      tdm_write_pages (after (game, KERNEL (game), 3000), block->address, 0, block->size, true);
      if (block->heap != TDM_HEAP_HOST)
        memset (
            game->physical_taken[block->heap]
                + GPOINTER_TO_SIZE (g_hash_table_lookup (game->physical, GSIZE_TO_POINTER (block->address))),
            false, block->size / MIB);
    }
  g_array_unref (scope->blocks);
  g_array_unref (scope->resources);
}

static void
draw_frames (Game *game, int count)
{
  for (int i = 0; i < count; i++)
    {
      tdm_write_misc (after (game, DRIVER (game), (uint64_t) 9 * MILLISECOND), TDM_MISC_COMPUTE_SUBMIT);
      tdm_write_misc (
          after (game, DRIVER (game), (uint64_t) g_rand_int_range (game->random, 18, 22) * MILLISECOND),
          TDM_MISC_GRAPHICS_SUBMIT);
      tdm_write_misc (after (game, DRIVER (game), (uint64_t) 4 * MILLISECOND), TDM_MISC_PRESENT);
    }
}

static TdmImage
target (uint32_t divisor, uint32_t usage, uint8_t format)
{
  return (TdmImage){ 0, TDM_IMAGE_FOR_READING | usage, 2560 / divisor, 1440 / divisor, 0, format, 1 };
}

static void
start_renderer (Game *game, Scope *scope)
{
  Block *block = allocate (game, scope, 96 * MIB, TDM_HEAP_INVISIBLE);
  uint64_t transient = block->address;

  block->used = block->size;
  add_image (game, scope, "gbuffer albedo", target (1, TDM_IMAGE_FOR_COLOR, FORMAT_RGBA8), 15 * MIB,
             transient);
  add_image (game, scope, "gbuffer normals", target (1, TDM_IMAGE_FOR_COLOR, FORMAT_RGBA16F), 29 * MIB,
             transient + 15 * MIB);
  add_image (game, scope, "hdr colour", target (1, TDM_IMAGE_FOR_COLOR, FORMAT_RGBA16F), 29 * MIB,
             transient + 44 * MIB);
  add_image (game, scope, "scene depth", target (1, TDM_IMAGE_FOR_DEPTH, FORMAT_R32F), 15 * MIB,
             transient + 73 * MIB);
  add_image (game, scope, "bloom half", target (2, TDM_IMAGE_FOR_COLOR, FORMAT_R11G11B10), 4 * MIB,
             transient);
  add_image (game, scope, "bloom quarter", target (4, TDM_IMAGE_FOR_COLOR, FORMAT_R11G11B10), MIB,
             transient + 4 * MIB);
  add_image (game, scope, "motion blur", target (1, TDM_IMAGE_FOR_COLOR, FORMAT_R11G11B10), 15 * MIB,
             transient + 8 * MIB);
  add_image (game, scope, "tone mapped", target (1, TDM_IMAGE_FOR_COLOR, FORMAT_RGBA8), 15 * MIB,
             transient + 24 * MIB);
  add_image (game, scope, "shadow atlas", (TdmImage){ 0, TDM_IMAGE_FOR_DEPTH, 4096, 4096, 0, FORMAT_R32F, 1 },
             64 * MIB, 0);
  for (int i = 0; i < 3; i++)
    {
      add_image (game, scope, "back buffer", target (1, TDM_IMAGE_FOR_COLOR, FORMAT_RGBA8), 15 * MIB, 0);
      add_buffer (game, scope, "frame constants", TDM_BUFFER_FOR_UNIFORMS, 8 * MIB, TDM_HEAP_LOCAL);
      add_plain (game, scope, "frame commands", TDM_RESOURCE_COMMAND_ALLOCATOR, 12 * MIB, TDM_HEAP_HOST);
      add_plain (game, scope, NULL, TDM_RESOURCE_DESCRIPTOR_HEAP, 4 * MIB, TDM_HEAP_LOCAL);
      add_plain (game, scope, NULL, TDM_RESOURCE_GPU_EVENT, 8, TDM_HEAP_HOST);
    }
  add_plain (game, scope, "GPU timers", TDM_RESOURCE_QUERY_HEAP, 2 * MIB, TDM_HEAP_HOST);
}

static void
load_assets (Game *game, Scope *scope, const char *place, int count)
{
  static const char *const things[] = { "rock", "wall", "crate", "tree", "door", "lamp", "pipe", "cliff" };

  for (int i = 0; i < count; i++)
    {
      const char *thing = things[i % G_N_ELEMENTS (things)];
      uint32_t side = 512u << g_rand_int_range (game->random, 0, 3);
      g_autofree char *albedo = g_strdup_printf ("%s/%s_%02d albedo", place, thing, i / 8);
      g_autofree char *normal = g_strdup_printf ("%s/%s_%02d normal", place, thing, i / 8);
      g_autofree char *mesh = g_strdup_printf ("%s/%s_%02d mesh", place, thing, i / 8);

      game->now += (uint64_t) g_rand_int_range (game->random, 2, 14) * MILLISECOND;
      add_image (game, scope, albedo, (TdmImage){ 0, TDM_IMAGE_FOR_READING, side, side, 0, FORMAT_BC7, 10 },
                 (uint64_t) side * side / 3 * 4, 0);
      add_image (game, scope, normal, (TdmImage){ 0, TDM_IMAGE_FOR_READING, side, side, 0, FORMAT_BC5, 10 },
                 (uint64_t) side * side / 3 * 4, 0);
      add_buffer (game, scope, mesh, TDM_BUFFER_FOR_VERTICES,
                  g_rand_int_range (game->random, 100, 2400) * KIB, TDM_HEAP_INVISIBLE);
      if (i % 2 == 0)
        add_buffer (game, scope, NULL, TDM_BUFFER_FOR_RAY_TRACING,
                    g_rand_int_range (game->random, 4, 28) * (64 * KIB), TDM_HEAP_INVISIBLE);
    }
}

static void
take_screenshot (Game *game)
{
  Scope scope = scope_new ();

  add_image (game, &scope, "screenshot 8K",
             (TdmImage){ 0, TDM_IMAGE_FOR_COLOR, 7680, 4320, 0, FORMAT_RGBA16F, 1 }, 254 * MIB, 0);
  add_buffer (game, &scope, "screenshot readback", 0, 254 * MIB, TDM_HEAP_HOST);
  draw_frames (game, 2);
  release (game, &scope);
}

static void
play_level (Game *game, Scope *forever, int level)
{
  static const char *const places[] = { "harbour", "caves", "city", "summit" };
  static const int assets[] = { 90, 60, 120, 80 };
  Scope scope = scope_new ();
  Scope upload = scope_new ();

  add_buffer (game, &upload, "upload ring", 0, 96 * MIB, TDM_HEAP_HOST);
  load_assets (game, &scope, places[level], assets[level]);
  for (int i = 0; level < 2 && i < 24; i++)
    add_plain (game, forever, "shader cache", TDM_RESOURCE_PIPELINE, 256 * KIB, TDM_HEAP_LOCAL);
  add_image (game, forever, "minimap",
             (TdmImage){ 0, TDM_IMAGE_FOR_READING | TDM_IMAGE_FOR_COLOR, 4096, 4096, 0, FORMAT_RGBA8, 1 },
             64 * MIB, allocate (game, forever, 64 * MIB, TDM_HEAP_INVISIBLE)->address);
  release (game, &upload);

  for (int part = 0; part < 4; part++)
    {
      Scope streamed = scope_new ();

      load_assets (game, &streamed, "streamed", g_rand_int_range (game->random, 6, 30));
      draw_frames (game, 20);
      if (level == 2 && part == 2)
        take_screenshot (game);
      draw_frames (game, 15);
      release (game, &streamed);
    }
  release (game, &scope);
}

static void
show_menu (Game *game, GArray *snapshots)
{
  g_autofree char *name = g_strdup_printf ("Menu %u", snapshots->len + 1);

  draw_frames (game, 20);
  tdm_snapshots_append (snapshots, &(TdmSnapshot){ name, game->now });
  draw_frames (game, 20);
}

int
main (int argc, char **argv)
{
  static Game game = { .now = START, .next_address = 8 * GIB, .next_id = 1 };
  g_autoptr (GArray) snapshots = tdm_snapshots_new ();
  g_autoptr (GError) error = NULL;
  Scope forever = scope_new ();
  TdmContents contents = {
    .streams = game.streams,
    .n_streams = G_N_ELEMENTS (game.streams),
    .adapter = { "Imaginary GPU (generated sample)", 0x8f, 1, 0x1234, 500, 2200, 5, 16, 128, 213623, 96,
                 875 },
    .segments = { segments[0], segments[1], segments[2] },
    .snapshots = snapshots,
    .system_json =
        "{\"gpus\": [{\"name\": \"Imaginary GPU (generated sample)\", \"asic\": {\"ids\": {\"family\": 143, \"device\": 4660}}}],"
        "\"driver\": {\"name\": \"None: this trace is generated\"},"
        "\"processes\": [{\"name\": \"generated-sample\", \"processId\": 1000}]}",
    .compress = true,
  };

  game.random = g_rand_new_with_seed (7);
  game.physical = g_hash_table_new (NULL, NULL);
  tdm_token_writer_init (KERNEL (&game), TDM_VERSION_1_8, 1000, START, RATE);
  tdm_token_writer_init (DRIVER (&game), TDM_VERSION_1_8, 1000, START, RATE);
  game.now += (uint64_t) 200 * MILLISECOND;
  start_renderer (&game, &forever);
  show_menu (&game, snapshots);
  for (int level = 0; level < 4; level++)
    {
      play_level (&game, &forever, level);
      show_menu (&game, snapshots);
    }

  bool written = argc == 2 && tdm_contents_write (&contents, argv[1], &error);
  if (!written)
    fprintf (stderr, "%s\n", error != NULL ? error->message : "Usage: make-sample FILE");
  g_array_unref (forever.blocks);
  g_array_unref (forever.resources);
  return written ? 0 : 1;
}
