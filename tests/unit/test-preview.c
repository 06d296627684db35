/* SPDX-License-Identifier: MIT */

/* The preview of a long load has the heaps of the whole trace. */

#include <glib/gstdio.h>

#include "tdm-open.h"
#include "writer/tdm-container-writer.h"

#define BLOCK (UINT64_C (1) << 20)
#define N_BLOCKS 64

static void
keep_preview (const TdmTrace *trace, void *data)
{
  *(TdmTrace **) data = tdm_trace_ref (trace);
}

/* Each stream frees what the other allocates. */
static void
write_trace (const char *path, uint32_t n_events)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  TdmTokenWriter streams[2];
  bool is_live[N_BLOCKS] = { false };

  for (size_t i = 0; i < G_N_ELEMENTS (streams); i++)
    tdm_token_writer_init (&streams[i], TDM_VERSION_1_8, 1, TDM_TICKS_PER_UNIT, 1000000);
  for (uint64_t event = 0; event < n_events; event++)
    {
      uint32_t block = g_rand_int (random) % N_BLOCKS;
      TdmTokenWriter *stream = &streams[is_live[block] ^ block % 2];

      tdm_write_time (stream, (event + 2) * TDM_TICKS_PER_UNIT);
      if (event % 1000 != 0)
        tdm_write_misc (stream, TDM_MISC_PRESENT);
      else if ((is_live[block] = !is_live[block]))
        tdm_write_allocate (stream, (block + 1) * BLOCK, BLOCK, block % TDM_HEAP_UNSPECIFIED);
      else
        tdm_write_free (stream, (block + 1) * BLOCK);
    }
  g_assert_true (tdm_contents_write (
      &(TdmContents){ .streams = streams, .n_streams = G_N_ELEMENTS (streams) }, path, NULL));
  for (size_t i = 0; i < G_N_ELEMENTS (streams); i++)
    tdm_token_writer_clear (&streams[i]);
}

static void
test_preview (void)
{
  g_autofree char *path = NULL;
  g_autoptr (TdmTrace) preview = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  write_trace (path, 1000000);

  g_autoptr (TdmTrace) trace =
      tdm_trace_load (&(TdmLoad){ .path = path, .progress_data = &preview, .preview = keep_preview });

  g_unlink (path);
  g_assert_nonnull (preview);
  g_assert_cmpuint (preview->n_events, ==, 1000);
  g_assert_cmpuint (preview->duration, ==, trace->duration);
  g_assert_cmpint (preview->ledger.peak.bytes, >, N_BLOCKS / 2 * BLOCK);
  for (uint64_t ticks = 0; ticks < trace->duration; ticks += trace->duration / 997)
    {
      TdmTotals early = tdm_ledger_get_totals_at (&preview->ledger, ticks);
      TdmTotals whole = tdm_ledger_get_totals_at (&trace->ledger, ticks);

      g_assert_cmpmem (&early, sizeof early, &whole, sizeof whole);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/preview/heaps", test_preview);
  return g_test_run ();
}
