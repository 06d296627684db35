/* SPDX-License-Identifier: MIT */

/* The input is what a user types: it is read as a moment, a size, an address, a search and a snapshot's
 * name, and each answer is put to use. It is also read as the snapshot edits in the user's data folder. */

#include <stdio.h>

#include "harness.h"
#include "queries.h"
#include "random-events.h"
#include "tdm-address.h"
#include "tdm-error.h"
#include "tdm-event-table.h"
#include "tdm-open.h"
#include "tdm-resource-table.h"
#include "tdm-sidecar.h"
#include "tdm-snapshot-store.h"
#include "tdm-table-select.h"
#include "time/tdm-moment.h"

#define N_EVENTS 60

/* On the same events with the slowest and the fastest clock, and the longest duration. */
static void
use_as_moment (const Queries *inquiry, const char *text)
{
  static const uint32_t rates[] = { 0, 1, RANDOM_RATE, UINT32_MAX };

  for (size_t i = 0; i < 2 * G_N_ELEMENTS (rates); i++)
    {
      g_autoptr (GError) error = NULL;
      TdmTrace trace = *inquiry->trace;
      uint64_t ticks;

      trace.ticks_per_second = rates[i / 2];
      trace.duration = i % 2 ? trace.duration : UINT64_MAX - TDM_TICKS_PER_UNIT + 1;
      if (!tdm_moment_parse (&trace, inquiry->snapshots, text, &ticks, &error))
        {
          g_assert_error (error, TDM_ERROR, TDM_ERROR_INVALID);
          check_sentence (g_strdup (error->message));
          continue;
        }
      g_assert_cmpuint (ticks, <=, trace.duration);
      tdm_format_time (&(TdmUnits){ inquiry->units.time, false, trace.ticks_per_second }, ticks);
      tdm_state_unref (tdm_state_new (inquiry->trace, ticks));
    }
}

static void
use_as_size_and_search (const Queries *inquiry, const char *text)
{
  const TdmTrace *trace = inquiry->trace;
  g_autoptr (TdmState) state = tdm_state_new (trace, trace->duration);
  TdmFilter filter = { 0 };
  uint64_t size;

  if (tdm_parse_size (text, &size, NULL))
    {
      g_assert_cmpuint (size, <=, INT64_MAX);
      g_assert_true (tdm_parse_size (tdm_format_count (size).text, &filter.min_size, NULL));
      g_assert_cmpuint (filter.min_size, ==, size);
      tdm_format_size (&inquiry->units, size);
    }

  g_autoptr (GArray) rows = tdm_state_filter_resources (state, &filter);
  g_autoptr (TdmTable) resources = tdm_resource_table_new (state, rows);
  g_autoptr (TdmTable) events =
      tdm_event_table_new (trace, tdm_events_find (trace, &TDM_ALL_EVENTS, NULL), NULL);

  if (!g_utf8_validate (text, -1, NULL))
    return;
  g_array_unref (tdm_table_select (resources, &(TdmTableQuery){ text, TDM_NONE }, NULL));
  g_array_unref (tdm_table_select (events, &(TdmTableQuery){ text, TDM_NONE }, NULL));
}

static void
use_as_address (const Queries *inquiry, const char *text)
{
  uint64_t address;
  uint64_t again;

  if (!tdm_parse_address (text, &address))
    return;
  g_assert_true (tdm_parse_address (tdm_format_address (address).text, &again));
  g_assert_cmpuint (again, ==, address);
  check_table (inquiry, tdm_address_table_new (inquiry->trace, address, TDM_ADDRESS_BINDINGS));
  check_table (inquiry, tdm_address_table_new (inquiry->trace, address, TDM_ADDRESS_NEIGHBOURS));
}

static void
use_as_stored_edits (const TdmTrace *trace, const uint8_t *data, size_t size, uint32_t seed)
{
  g_auto (TdmSidecar) sidecar = { 0 };
  g_autoptr (GError) warning = NULL;

  g_assert_true (tdm_sidecar_open (&sidecar, trace, TDM_SIDECAR_CREATE, NULL));

  g_autofree char *path = g_strconcat (sidecar.prefix, ".ini", NULL);

  tdm_sidecar_clear (&sidecar);
  harness_write_file (path, data, size);

  g_autoptr (GArray) snapshots = tdm_snapshot_store_list (trace, &warning);

  if (warning == NULL)
    {
      ask_everything (trace, snapshots, seed);
      harness_edit_snapshots (trace, NULL, seed);
    }
  remove (path);
}

/* Each input starts from the same file, in one of the two containers, or with edits kept apart. */
static TdmTrace *
open_trace (uint32_t variant)
{
  TdmContents contents = random_contents_new (variant == 0 ? TDM_CONTAINER_LEGACY : TDM_CONTAINER_RDF);
  g_autofree char *path = g_strconcat (harness_get_path (), variant == 2 ? ".rgd" : "", NULL);

  write_random_trace (path, contents, N_EVENTS);
  return tdm_trace_open (path, NULL, NULL, NULL, NULL);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  uint32_t seed = harness_get_seed (data, size);
  g_autofree char *text = size > 0 ? g_strndup ((const char *) data, size) : g_strdup ("");
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (TdmTrace) trace = open_trace (seed % 3);
  g_autoptr (GArray) snapshots = tdm_snapshot_store_list (trace, NULL);
  Queries inquiry = { trace, snapshots, random, { seed % TDM_N_TIME_UNITS, false, RANDOM_RATE } };

  use_as_moment (&inquiry, text);
  use_as_size_and_search (&inquiry, text);
  use_as_address (&inquiry, text);
  if (*text == '[')
    use_as_stored_edits (trace, data, size, seed);
  else
    harness_edit_snapshots (trace, text, seed);
  return 0;
}
