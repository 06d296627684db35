/* SPDX-License-Identifier: MIT */

#include "random-events.h"

#include "time/tdm-snapshots.h"

#define BASE (UINT64_C (1) << 32)
#define SLOT_PAGES 16
#define SEGMENT_PAGES 256
#define N_STREAMS 3
#define MAX_RECORDS 9000

typedef struct
{
  TdmTokenWriter *stream;
  GRand *random;
  uint32_t id;
  uint64_t address;
  uint64_t size;
} Draw;

static uint32_t
below (const Draw *self, uint32_t limit)
{
  return g_rand_int (self->random) % limit;
}

static void
write_resource (const Draw *self)
{
  static const uint32_t create_flags[] = { 0, 0, TDM_IMAGE_IS_SHAREABLE, TDM_IMAGE_IS_SPARSE };
  uint32_t kind = below (self, 4);

  if (kind == 0)
    tdm_write_buffer (self->stream, self->id, self->size, TDM_BUFFER_FOR_VERTICES);
  else if (kind == 1)
    tdm_write_image (self->stream, self->id,
                     &(TdmImage){ create_flags[below (self, 4)], below (self, 64), 64, 64, 0, 10, 1 });
  else
    tdm_write_create (self->stream, self->id,
                      kind == 2 ? TDM_RESOURCE_HEAP : below (self, TDM_N_RESOURCE_TYPES));
  if (below (self, 4) > 0)
    tdm_write_bind (self->stream, self->id, self->address, self->size);
}

static void
write_label (const Draw *self)
{
  static const char *const names[] = { "sky", "Größe", "=a,\"b\"\n", "\033[2J<b>%s", "\xff" };
  const char *name = names[below (self, G_N_ELEMENTS (names))];
  uint32_t lag = below (self, 2) * below (self, 1000);
  const uint32_t payload[] = { self->id, lag, 0, below (self, 3) };
  uint32_t kind = below (self, 8);

  if (kind == 0)
    tdm_write_userdata (self->stream, TDM_USERDATA_CORRELATION, payload, 2 * sizeof *payload);
  else if (kind == 1)
    tdm_write_userdata (self->stream, TDM_USERDATA_LATE_IMPLICIT, payload, sizeof payload);
  else if (kind == 2 && self->id < 4)
    tdm_write_snapshot (self->stream, name);
  else
    tdm_write_name (self->stream, self->id, name, lag);
}

static void
write_residency (const Draw *self)
{
  uint32_t kind = below (self, 4);
  bool undo = below (self, 3) == 0;

  if (kind == 0)
    tdm_write_cpu_map (self->stream, self->address, undo);
  else if (kind == 1)
    tdm_write_reference (self->stream, self->address, !undo);
  else
    tdm_write_pages (self->stream, self->address, below (self, 3 * SEGMENT_PAGES) * TDM_PAGE_BYTES,
                     self->size, undo);
}

static void
write_allocation (const Draw *self)
{
  if (below (self, 3) == 0)
    tdm_write_free (self->stream, self->address);
  else if (below (self, 16) == 0)
    tdm_write_failed_allocation (self->stream, self->size, below (self, TDM_N_HEAPS));
  else
    tdm_write_allocate (self->stream, self->address, self->size, below (self, TDM_N_HEAPS));
}

static void
write_change (const Draw *self)
{
  uint32_t kind = below (self, 4);

  if (kind == 0)
    tdm_write_bind (self->stream, self->id, self->address, self->size);
  else if (kind == 1)
    tdm_write_update (self->stream, self->id, below (self, 2) * TDM_BUFFER_FOR_RAY_TRACING);
  else if (kind == 2)
    tdm_write_destroy (self->stream, self->id);
  else
    tdm_write_misc (self->stream, below (self, TDM_MISC_PRESENT + 1));
}

void
write_random_event (TdmTokenWriter *stream, GRand *random, uint32_t spread)
{
  static void (*const writers[]) (const Draw *self) = { write_allocation, write_resource, write_resource,
                                                        write_change,     write_label,    write_residency };
  Draw draw = { stream, random };

  draw.id = below (&draw, spread);
  draw.address = BASE + below (&draw, spread) * TDM_PAGE_BYTES * SLOT_PAGES;
  if (below (&draw, 3) == 0)
    draw.address += below (&draw, SLOT_PAGES) * TDM_PAGE_BYTES;
  draw.size = (1 + below (&draw, 2 * SLOT_PAGES)) * TDM_PAGE_BYTES;
  tdm_write_time (stream, (stream->units + below (&draw, 3)) * TDM_TICKS_PER_UNIT);
  writers[below (&draw, G_N_ELEMENTS (writers))](&draw);
}

TdmContents
random_contents_new (TdmContainerKind kind)
{
  const uint64_t size = SEGMENT_PAGES * TDM_PAGE_BYTES;

  return (TdmContents){
    .kind = kind,
    .adapter = { "Random GPU", 0x8f },
    .segments = { { 0, size }, { size, size }, { 0, size } },
  };
}

void
write_random_trace (const char *path, TdmContents contents, uint32_t n_events)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (n_events);
  g_autoptr (GArray) snapshots = tdm_snapshots_new ();
  g_autoptr (GError) error = NULL;
  TdmTokenWriter streams[N_STREAMS];
  TdmJournalWriter journal = { 0 };

  for (size_t i = 0; i < N_STREAMS; i++)
    {
      tdm_token_writer_init (&streams[i], TDM_VERSION_1_8, 1234, RANDOM_START_TICKS, RANDOM_RATE);
      while (streams[i].n_events < n_events / N_STREAMS)
        write_random_event (&streams[i], random, n_events / 32 + 4);
    }
  tdm_snapshots_append (snapshots, &(TdmSnapshot){ (char *) "early", RANDOM_START_TICKS + 64 });
  tdm_snapshots_append (snapshots, &(TdmSnapshot){ (char *) "late", RANDOM_START_TICKS + n_events });
  for (uint32_t i = 0; contents.journal == NULL && i < MIN (n_events, MAX_RECORDS); i++)
    write_random_record (&journal, random);
  contents.journal = contents.journal != NULL ? contents.journal : &journal;
  contents.streams = streams;
  contents.n_streams = N_STREAMS;
  contents.snapshots = snapshots;
  tdm_contents_write (&contents, path, &error);
  g_assert_no_error (error);
  tdm_journal_writer_clear (&journal);
  for (size_t i = 0; i < N_STREAMS; i++)
    tdm_token_writer_clear (&streams[i]);
}
