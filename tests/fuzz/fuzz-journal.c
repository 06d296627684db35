/* SPDX-License-Identifier: MIT */

/* The input is a recording's journal. It is stored beside the same few events each time. */

#include "harness.h"
#include "journal/tdm-field-cursor.h"
#include "journal/tdm-journal-append.h"
#include "queries.h"
#include "random-events.h"
#include "tdm-open.h"

#define N_EVENTS 150

/* Symbols are looked up after a recording, and appended to it. */
static void
add_symbols (const TdmTrace *trace)
{
  TdmJournalWriter records = { 0 };

  tdm_journal_put_symbols (&records, 1, &(TdmSymbol){ "added", "added.c", 7 }, 1);
  if (tdm_journal_append (trace, &records, NULL))
    {
      g_autoptr (TdmTrace) again = tdm_trace_open (trace->path, NULL, NULL, NULL, NULL);

      g_assert_cmpuint (again->damage->len, ==, 0);
      g_assert_cmpuint (again->stacks.locations.length, ==, trace->stacks.locations.length + 1);
    }
  tdm_journal_writer_clear (&records);
}

/* The seed with the same events, so that the two logs have much in common. */
static const TdmTrace *
get_other_run (void)
{
  static TdmTrace *other;

  if (other == NULL)
    {
      write_random_trace (harness_get_path (), random_contents_new (TDM_CONTAINER_RDF), N_EVENTS);
      other = tdm_trace_open (harness_get_path (), NULL, NULL, NULL, NULL);
    }
  return other;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  const TdmTrace *other = get_other_run ();
  uint32_t seed = harness_get_seed (data, size);
  TdmJournalWriter journal = { .out = { (uint8_t *) data, size } };
  TdmContents contents = random_contents_new (TDM_CONTAINER_RDF);

  contents.journal = &journal;
  write_random_trace (harness_get_path (), contents, N_EVENTS);

  g_autoptr (TdmTrace) trace = harness_use_trace (seed);

  g_assert_nonnull (trace);
  compare_traces (seed % 2 ? trace : other, seed % 2 ? other : trace, seed);
  if (trace->stacks.frames.length > 0 && trace->damage->len == 0)
    add_symbols (trace);
  return 0;
}

/* A journal ends at its first bad record, so three times in four this keeps the records' lengths right: it
 * changes the fields of one, or adds one that refers only to those before it. */
size_t
LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  uint32_t choice = g_rand_int (random) % 4;
  const uint8_t *place = data + g_rand_int (random) % (size + 1);
  TdmFieldCursor records = { data, data + size };
  TdmFieldCursor fields = { data, data };
  TdmJournalWriter added = { .units = RANDOM_START_TICKS / TDM_TICKS_PER_UNIT };

  if (choice == 0)
    return LLVMFuzzerMutate (data, size, max_size);
  while (tdm_field_cursor_has_more (&records) && records.at < place)
    {
      added.counts[tdm_field_cursor_take_up_to (&records, TDM_N_RECORD_TYPES - 1)]++;
      fields = tdm_field_cursor_take_bytes (&records);
    }
  if (choice == 1 && fields.at < fields.end)
    {
      LLVMFuzzerMutate (data + (fields.at - data), fields.end - fields.at, fields.end - fields.at);
      return size;
    }
  write_random_record (&added, random);
  if (added.out.length <= max_size - size)
    {
      size_t at = records.at - data;

      memmove (data + at + added.out.length, data + at, size - at);
      memcpy (data + at, added.out.bytes, added.out.length);
      size += added.out.length;
    }
  tdm_journal_writer_clear (&added);
  return size;
}
