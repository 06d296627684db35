/* SPDX-License-Identifier: MIT */

/* Writes the benchmark's traces: `make-workload WORKLOAD EVENTS FILE`. docs/performance.md describes them. */

#include <stdio.h>

#include "writer/tdm-container-writer.h"

#define KIB UINT64_C (1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define RATE 10000000
#define BASE (8 * GIB)
#define BLOCK_BYTES (64 * MIB)
#define SLOT_BYTES (64 * KIB)
#define FORMAT_RGBA8 32

typedef struct
{
  uint32_t id;
  uint64_t address;
} Live;

typedef struct
{
  TdmTokenWriter streams[2];
  TdmContents contents;
  GRand *random;
  GArray *live;  /* Live */
  GArray *slots; /* free addresses */
  uint64_t events;
  uint64_t now;
  uint64_t pace; /* the longest pause between events, in units */
  uint64_t n_blocks;
  uint32_t n_ids;
  uint32_t id_step;
  bool name_all;
} Maker;

#define KERNEL(maker) (&(maker)->streams[0])
#define DRIVER(maker) (&(maker)->streams[1])

static uint64_t
written (const Maker *self)
{
  return KERNEL (self)->n_events + DRIVER (self)->n_events;
}

static uint64_t
below (Maker *self, uint64_t limit)
{
  return (uint64_t) (g_rand_double (self->random) * (double) limit);
}

static TdmTokenWriter *
after (Maker *self, TdmTokenWriter *stream, uint64_t units)
{
  tdm_write_time (stream, self->now += units * TDM_TICKS_PER_UNIT);
  return stream;
}

static uint32_t
add_resource (Maker *self, uint64_t address, uint64_t size, uint32_t image_usage)
{
  uint32_t id = ++self->n_ids * self->id_step;

  if (image_usage != 0)
    tdm_write_image (DRIVER (self), id, &(TdmImage){ 0, image_usage, 128, 128, 0, FORMAT_RGBA8, 1 });
  else
    tdm_write_buffer (DRIVER (self), id, size,
                      below (self, 12) == 0 ? TDM_BUFFER_FOR_RAY_TRACING : TDM_BUFFER_FOR_VERTICES);
  tdm_write_bind (DRIVER (self), id, address, size);
  return id;
}

static Live
destroy_any (Maker *self)
{
  guint index = below (self, self->live->len);
  Live victim = g_array_index (self->live, Live, index);

  g_array_remove_index_fast (self->live, index);
  tdm_write_destroy (DRIVER (self), victim.id);
  return victim;
}

static uint32_t
any_image_usage (Maker *self)
{
  static const uint32_t usages[] = { TDM_IMAGE_FOR_COLOR, TDM_IMAGE_FOR_COLOR, TDM_IMAGE_FOR_DEPTH,
                                     TDM_IMAGE_FOR_READING };

  return usages[below (self, G_N_ELEMENTS (usages))];
}

static uint64_t
add_block (Maker *self)
{
  uint64_t address = BASE + self->n_blocks * 1531 % 4096 * BLOCK_BYTES;
  bool on_host = below (self, 4) == 0;

  tdm_write_allocate (DRIVER (self), address, BLOCK_BYTES, on_host ? TDM_HEAP_HOST : TDM_HEAP_INVISIBLE);
  tdm_write_pages (after (self, KERNEL (self), 1), address,
                   on_host ? 0 : 256 * MIB + self->n_blocks * BLOCK_BYTES, BLOCK_BYTES, false);
  self->n_blocks++;
  return address;
}

static void
stream_in (Maker *self)
{
  if (self->slots->len == 0)
    for (uint64_t block = add_block (self), slot = block + BLOCK_BYTES; slot > block;)
      g_array_append_vals (self->slots, &(uint64_t){ slot -= SLOT_BYTES }, 1);

  Live made = { .address = g_array_index (self->slots, uint64_t, self->slots->len - 1) };
  char name[64];

  g_array_set_size (self->slots, self->slots->len - 1);
  made.id = add_resource (self, made.address, (1 + below (self, 256)) * 256,
                          below (self, 5) < 2 ? TDM_IMAGE_FOR_READING : 0);
  g_array_append_val (self->live, made);
  g_snprintf (name, sizeof name, "level/mesh_%u", self->name_all ? self->n_ids : self->n_ids % 5000);
  if (self->name_all || below (self, 10) < 3)
    tdm_write_name (DRIVER (self), made.id, name, 0);
}

/* Assets stream through 64 KiB slots over four level loads; each frame aliases four targets. */
static void
make_game (Maker *self)
{
  uint64_t transient = add_block (self);
  double most_alive = (double) CLAMP (self->events / 40, 50, 200000);

  while (written (self) < self->events)
    {
      double phase = (double) (written (self) * 4 % self->events) / (double) self->events;
      bool too_many = self->live->len > most_alive * (0.55 + 0.9 * ABS (phase - 0.5));
      uint32_t targets[4];

      for (int i = 0; i < 20; i++)
        {
          after (self, DRIVER (self), 1 + below (self, self->pace));
          if (self->live->len > 0 && below (self, 10) < (too_many ? 8 : 1))
            g_array_append_vals (self->slots, &(uint64_t){ destroy_any (self).address }, 1);
          else
            stream_in (self);
        }
      for (size_t i = 0; i < G_N_ELEMENTS (targets); i++)
        {
          after (self, DRIVER (self), 1);
          targets[i] = add_resource (self, transient + below (self, 24) * MIB, (4 + below (self, 28)) * MIB,
                                     any_image_usage (self));
        }
      tdm_write_misc (DRIVER (self), TDM_MISC_GRAPHICS_SUBMIT);
      tdm_write_misc (after (self, DRIVER (self), self->pace * 20), TDM_MISC_PRESENT);
      for (size_t i = 0; i < G_N_ELEMENTS (targets); i++)
        tdm_write_destroy (DRIVER (self), targets[i]);
    }
}

static void
make_overlapping (Maker *self, uint64_t most_alive, bool nested)
{
  for (uint64_t i = 0; i < 4; i++)
    tdm_write_allocate (DRIVER (self), BASE + i * GIB, GIB, TDM_HEAP_INVISIBLE);
  while (written (self) < self->events)
    {
      uint64_t size = nested ? (1 + below (self, 32768)) * 32 * KIB : (1 + below (self, 63)) * 16 * KIB;
      uint64_t address = nested ? BASE + (GIB - size) / 2
                                : BASE + below (self, 4) * GIB + below (self, (GIB - size) / 4096) * 4096;

      after (self, DRIVER (self), 1 + below (self, 39));
      g_array_append_vals (
          self->live,
          &(Live){ add_resource (self, address, size, below (self, 10) < 3 ? 0 : any_image_usage (self)) },
          1);
      if (self->live->len > most_alive)
        destroy_any (self);
    }
}

static void
make_rising (Maker *self)
{
  for (uint64_t address = BASE; written (self) < self->events; address += 16 * KIB)
    {
      tdm_write_allocate (after (self, DRIVER (self), 3), address, 8 * KIB, TDM_HEAP_HOST);
      g_array_append_vals (self->live, &(Live){ add_resource (self, address, 8 * KIB, 0), address }, 1);
      if (below (self, 2) == 0)
        tdm_write_free (after (self, DRIVER (self), 3), destroy_any (self).address);
    }
}

static void
make_paging (Maker *self)
{
  const uint64_t pages = 4 * GIB / TDM_PAGE_BYTES;

  tdm_write_allocate (DRIVER (self), BASE, 4 * GIB, TDM_HEAP_INVISIBLE);
  while (written (self) < self->events)
    tdm_write_pages (after (self, KERNEL (self), 1 + below (self, 8)),
                     BASE + below (self, pages) * TDM_PAGE_BYTES, below (self, pages) * TDM_PAGE_BYTES,
                     (1 + below (self, 64)) * TDM_PAGE_BYTES, below (self, 3) == 0);
}

static bool
make (Maker *self, const char *workload)
{
  self->id_step = g_str_equal (workload, "pointers") ? 256 : 1;
  self->name_all = g_str_equal (workload, "names");
  self->pace = g_str_equal (workload, "long")
                   ? UINT64_C (8) * 3600 * RATE / TDM_TICKS_PER_UNIT * 8 / 5 / self->events
                   : 11;
  self->contents.compress = g_str_equal (workload, "chunks");
  self->contents.chunk_bytes = self->contents.compress ? 16 * KIB : 0;

  if (g_str_equal (workload, "alias") || g_str_equal (workload, "nested"))
    make_overlapping (self, MIN (self->events / 10, *workload == 'a' ? 20000 : 50000), *workload == 'n');
  else if (g_str_equal (workload, "rising"))
    make_rising (self);
  else if (g_str_equal (workload, "paging"))
    make_paging (self);
  else if (g_strv_contains ((const char *[]){ "game", "long", "names", "pointers", "chunks", NULL },
                            workload))
    make_game (self);
  else
    return false;
  return true;
}

int
main (int argc, char **argv)
{
  static Maker maker;
  g_autoptr (GError) error = NULL;

  maker.random = g_rand_new_with_seed (1);
  maker.live = g_array_new (FALSE, FALSE, sizeof (Live));
  maker.slots = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  maker.events = argc == 4 ? g_ascii_strtoull (argv[2], NULL, 10) : 0;
  maker.now = (uint64_t) 3200 * RATE;
  maker.contents = (TdmContents){
    .streams = maker.streams,
    .n_streams = G_N_ELEMENTS (maker.streams),
    .adapter = { "Generated GPU", 0x8f },
    .segments = { { 0, 256 * MIB }, { 256 * MIB, 16 * GIB - 256 * MIB }, { 0, 32 * GIB } },
  };
  tdm_token_writer_init (KERNEL (&maker), TDM_STREAM_VERSION (0, 1), 0, maker.now, RATE);
  tdm_token_writer_init (DRIVER (&maker), TDM_VERSION_1_8, 1000, maker.now, RATE);

  if (maker.events > 0 && make (&maker, argv[1]) && tdm_contents_write (&maker.contents, argv[3], &error))
    return 0;
  fprintf (
      stderr, "%s\n",
      error != NULL
          ? error->message
          : "Usage: make-workload game|long|alias|nested|rising|paging|names|pointers|chunks EVENTS FILE");
  return 1;
}
