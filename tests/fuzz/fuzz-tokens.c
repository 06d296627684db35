/* SPDX-License-Identifier: MIT */

/* The input is a byte of Options, then streams of tokens with SEPARATOR between them. Our writer puts a
 * sound container around them, so that every mutation reaches the events. */

#include "harness.h"
#include "random-events.h"

#define SEPARATOR "\x02STREAM"
#define MAX_STREAMS 6
#define SPREAD 6

typedef enum
{
  LEGACY = 1 << 0,
  NARROW = 1 << 1,
  RESIZABLE_BAR = 1 << 2,
  RDNA_4 = 1 << 3,
  SMALL_CHUNKS = 1 << 4,
} Options;

static TdmContents
contents_new (Options options)
{
  TdmContents contents = random_contents_new (options & LEGACY ? TDM_CONTAINER_LEGACY : TDM_CONTAINER_RDF);

  if (options & RESIZABLE_BAR)
    contents.segments[TDM_HEAP_INVISIBLE].size = 0;
  if (options & RDNA_4)
    contents.adapter.family = 0x98;
  contents.chunk_bytes = options & SMALL_CHUNKS ? 61 : 0;
  return contents;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  if (size == 0)
    return 0;

  TdmContents contents = contents_new (data[0]);
  TdmTokenWriter streams[MAX_STREAMS];

  contents.streams = streams;
  for (size_t at = 1; at < size && contents.n_streams < MAX_STREAMS;)
    {
      const uint8_t *separator = memmem (data + at, size - at, SEPARATOR, strlen (SEPARATOR));
      size_t length = separator != NULL ? (size_t) (separator - data) - at : size - at;

      streams[contents.n_streams++] = (TdmTokenWriter){
        .bytes = (uint8_t *) data + at,
        .length = length,
        .version = data[0] & NARROW ? TDM_STREAM_VERSION (0, 1) : TDM_VERSION_1_8,
      };
      at += length + strlen (SEPARATOR);
    }
  g_assert_true (tdm_contents_write (&contents, harness_get_path (), NULL));

  TdmTrace *trace = harness_use_trace (harness_get_seed (data, size));

  g_clear_pointer (&trace, tdm_trace_unref);
  return 0;
}

/* The start of the token that holds the byte at @place, or of the first one before it that is not whole. */
static size_t
find_token (const uint8_t *data, size_t size, size_t place, size_t *length)
{
  g_autofree uint8_t *padded = memcpy (g_malloc0 (size + TDM_TOKEN_PADDING), data, size);

  for (size_t at = 1;; at += *length)
    {
      *length = g_str_has_prefix ((const char *) padded + at, SEPARATOR)
                    ? strlen (SEPARATOR)
                    : tdm_token_length (padded + at, data[0] & NARROW);
      if (*length == 0 || *length > size - at)
        *length = size - at;
      if (at + *length > place || *length == 0)
        return at;
    }
}

/* Blind mutation mostly damages a stream, which hides all that follows. Three times in four this adds,
 * removes or changes whole tokens instead. */
size_t
LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  uint32_t choice = g_rand_int (random) % 8;
  TdmTokenWriter added;
  size_t length;

  if (size < 2 || choice < 2)
    return LLVMFuzzerMutate (data, size, max_size);

  size_t at = find_token (data, size, 1 + g_rand_int (random) % size, &length);

  if (choice == 2)
    {
      memmove (data + at, data + at + length, size - at - length);
      return size - length;
    }
  if (choice < 5 && length > 1)
    {
      LLVMFuzzerMutate (data + at + 1, length - 1, length - 1);
      return size;
    }
  tdm_token_writer_init (&added, data[0] & NARROW ? TDM_STREAM_VERSION (0, 1) : TDM_VERSION_1_8, 0, 0, 0);
  write_random_event (&added, random, SPREAD);
  length = added.length - tdm_token_bytes[TDM_TOKEN_TIMESTAMP];
  if (length <= max_size - size)
    {
      memmove (data + at + length, data + at, size - at);
      memcpy (data + at, added.bytes + tdm_token_bytes[TDM_TOKEN_TIMESTAMP], length);
      size += length;
    }
  tdm_token_writer_clear (&added);
  return size;
}
