/* SPDX-License-Identifier: MIT */

#include "container/tdm-crash-chunks.h"

#include "container/tdm-container.h"
#include "tdm-key-set.h"
#include "tdm-limits.h"

#define FAULT_PAGE_BYTES 4096
#define CHUNK_NAME "DDEvent"
#define KERNEL_DRIVER 0xE43C9C8Eu
#define USER_DRIVER 0x50434145u
#define PREAMBLE_BYTES 36
#define NOT_STARTED 0xFFFFAAAAu
#define FINISHED 0xFFFFBBBBu
#define SERIAL_OF(value) ((value) &0x0FFFFFFFu)

enum
{
  EVENT_FAULT = 16,
  EVENT_BEGIN = 16,
  EVENT_END,
  EVENT_PROGRESS
};

typedef struct
{
  uint8_t id;
  uint16_t size;
  const uint8_t *payload;
} Event;

typedef struct
{
  uint32_t id;
  uint32_t last_begun;
  uint32_t last_ended;
  uint32_t open; /* the innermost marker that has not ended, or TDM_NONE */

  bool walk_has_stopped;
  GArray *markers; /* TdmCrashMarker */
  TdmIdMap by_serial;
} CommandBuffer;

typedef struct
{
  TdmCrash *crash;
  TdmKeySet ids;
  GArray *buffers; /* CommandBuffer, in the order of @ids */
} Parser;

/* Little-endian. */
static uint64_t
read_number (const uint8_t *bytes, size_t size)
{
  uint64_t value = 0;

  memcpy (&value, bytes, size);
  return GUINT64_FROM_LE (value);
}

/* Returns whether the log ends with a whole event. */
static bool
visit_events (GBytes *log, void (*visit) (Parser *, Event), Parser *self)
{
  size_t size;
  const uint8_t *bytes = g_bytes_get_data (log, &size);
  size_t at = PREAMBLE_BYTES;

  while (at + 4 <= size)
    {
      Event event = { .id = bytes[at],
                      .size = (uint16_t) read_number (bytes + at + 2, 2),
                      .payload = bytes + at + 4 };

      at += 4 + (size_t) event.size;
      if (at <= size)
        visit (self, event);
    }
  return at == size;
}

static void
visit_fault (Parser *self, Event event)
{
  if (event.id == EVENT_FAULT && event.size >= 16 && self->crash->address == 0)
    {
      self->crash->address = read_number (event.payload + 8, 6);
      self->crash->precision = self->crash->address != 0 ? FAULT_PAGE_BYTES : 0;
    }
}

static void
visit_progress (Parser *self, Event event)
{
  if (event.id != EVENT_PROGRESS || event.size < 12
      || !tdm_memory_has_room (self->buffers->len * sizeof (CommandBuffer)))
    return;

  CommandBuffer buffer = { .id = (uint32_t) read_number (event.payload, 4),
                           .last_begun = (uint32_t) read_number (event.payload + 4, 4),
                           .last_ended = (uint32_t) read_number (event.payload + 8, 4),
                           .open = TDM_NONE };
  uint32_t place = tdm_key_set_try_add (&self->ids, buffer.id);

  if (place != TDM_NONE)
    g_array_index (g_array_set_size (self->buffers, self->ids.keys.length), CommandBuffer, place) = buffer;
}

static void
begin_marker (Parser *self, CommandBuffer *buffer, uint32_t value, Event event)
{
  if (buffer->markers == NULL)
    buffer->markers = g_array_new (FALSE, FALSE, sizeof (TdmCrashMarker));

  uint32_t depth =
      buffer->open != TDM_NONE ? g_array_index (buffer->markers, TdmCrashMarker, buffer->open).depth + 1 : 0;
  size_t length = MIN (read_number (event.payload + 8, 2), event.size - 10u);

  if (depth >= TDM_MAX_MARKER_DEPTH || !tdm_memory_has_room (buffer->markers->len * sizeof (TdmCrashMarker))
      || !tdm_id_map_set (&buffer->by_serial, SERIAL_OF (value), buffer->markers->len, NULL))
    return;

  g_autofree char *name = tdm_text_from_bytes (event.payload + 10, MIN (length, TDM_MAX_MARKER_NAME_BYTES));
  TdmCrashMarker marker = { .name = g_string_chunk_insert_const (self->crash->texts, name),
                            .command_buffer = buffer->id,
                            .parent = buffer->open,
                            .depth = depth,
                            .state = SERIAL_OF (value) <= SERIAL_OF (buffer->last_begun)
                                         ? TDM_MARKER_IN_PROGRESS
                                         : TDM_MARKER_NOT_BEGUN,
                            .is_own = value == SERIAL_OF (value) };

  buffer->open = buffer->markers->len;
  g_array_append_val (buffer->markers, marker);
}

static void
end_marker (CommandBuffer *buffer, uint32_t serial)
{
  uint32_t place = tdm_id_map_take (&buffer->by_serial, serial);
  bool has_finished = !buffer->walk_has_stopped && buffer->last_ended != 0
                      && buffer->last_ended != NOT_STARTED && serial <= SERIAL_OF (buffer->last_ended);

  buffer->walk_has_stopped |= serial >= SERIAL_OF (buffer->last_ended);
  if (place == TDM_NONE)
    return;

  TdmCrashMarker *marker = &g_array_index (buffer->markers, TdmCrashMarker, place);

  if (has_finished)
    marker->state = TDM_MARKER_FINISHED;
  /* Only a marker that is still open closes those inside it. */
  for (uint32_t open = buffer->open; open != TDM_NONE;
       open = g_array_index (buffer->markers, TdmCrashMarker, open).parent)
    if (open == place)
      buffer->open = marker->parent;
}

static void
visit_marker (Parser *self, Event event)
{
  uint32_t place = event.size >= 8 ? tdm_key_set_find (&self->ids, read_number (event.payload, 4)) : TDM_NONE;
  CommandBuffer *buffer = place != TDM_NONE ? &g_array_index (self->buffers, CommandBuffer, place) : NULL;

  if (buffer == NULL || buffer->last_begun == 0 || buffer->last_begun == NOT_STARTED
      || buffer->last_begun == FINISHED)
    return;
  if (event.id == EVENT_BEGIN && event.size >= 10)
    begin_marker (self, buffer, (uint32_t) read_number (event.payload + 4, 4), event);
  else if (event.id == EVENT_END)
    end_marker (buffer, SERIAL_OF (read_number (event.payload + 4, 4)));
}

static void
take_markers (TdmCrash *crash, CommandBuffer *buffer)
{
  uint32_t first = crash->markers->len;

  for (guint i = 0; buffer->markers != NULL && i < buffer->markers->len; i++)
    {
      TdmCrashMarker marker = g_array_index (buffer->markers, TdmCrashMarker, i);

      if (marker.parent != TDM_NONE)
        marker.parent += first;
      g_array_append_val (crash->markers, marker);
    }
  g_clear_pointer (&buffer->markers, g_array_unref);
  tdm_id_map_clear (&buffer->by_serial);
}

static GBytes *
read_log (const TdmRdfFile *file, const TdmRdfEntry *entry, uint64_t *allowance)
{
  TdmPiece piece = tdm_rdf_file_get_piece (file, entry);
  uint64_t cost = MAX (piece.size, piece.stored_size);
  g_autofree void *data = cost <= *allowance ? tdm_try_alloc (piece.size, 1) : NULL;

  if (data == NULL)
    return NULL;
  *allowance -= cost;
  return tdm_piece_read (&piece, file->source, data) == TDM_PIECE_READ
             ? g_bytes_new_take (g_steal_pointer (&data), piece.size)
             : NULL;
}

TdmCrash *
tdm_crash_chunks_read (const TdmRdfFile *file)
{
  g_autoptr (GPtrArray) logs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (GArray) buffers = g_array_new (FALSE, FALSE, sizeof (CommandBuffer));
  uint64_t allowance = MIN (TDM_MAX_CRASH_BYTES, tdm_unpack_limit (file->source->size));
  Parser self = { .buffers = buffers };

  for (const TdmRdfEntry *entry = file->entries; entry < file->entries + file->n_entries; entry++)
    {
      uint32_t header[3];

      if (!tdm_rdf_entry_is (entry, CHUNK_NAME))
        continue;
      if (self.crash == NULL)
        self.crash = tdm_crash_new ();

      g_autoptr (GBytes) log = tdm_rdf_file_read_header (file, entry, header, sizeof header)
                                   ? read_log (file, entry, &allowance)
                                   : NULL;

      if (log != NULL && header[2] == KERNEL_DRIVER)
        self.crash->has_whole_fault_log = visit_events (log, visit_fault, &self);
      else if (log != NULL && header[2] == USER_DRIVER)
        g_ptr_array_add (logs, g_steal_pointer (&log));
    }
  /* Progress comes last in the log, and says which command buffers matter. */
  for (guint i = 0; i < logs->len; i++)
    visit_events (logs->pdata[i], visit_progress, &self);
  for (guint i = 0; self.crash != NULL && i < logs->len; i++)
    visit_events (logs->pdata[i], visit_marker, &self);
  for (guint i = 0; self.crash != NULL && i < buffers->len; i++)
    take_markers (self.crash, &g_array_index (buffers, CommandBuffer, i));
  tdm_key_set_clear (&self.ids);
  return self.crash;
}
