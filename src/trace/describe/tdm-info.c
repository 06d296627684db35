/* SPDX-License-Identifier: MIT */

#include "describe/tdm-info.h"

#include <glib/gi18n.h>

static TdmCell
get_addresses_cell (const TdmSystem *system)
{
  static const TdmWord invented = { .key = "recorder", .title = N_ ("Given by the recorder; not the GPU’s") };
  static const TdmWord reported = { .key = "gpu", .title = N_ ("The GPU’s own") };

  if (system->recording_version == 0)
    return TDM_NULL_CELL;
  return tdm_cell_word (system->has_true_addresses ? &reported : &invented);
}

static void
add_trace (TdmFacts *facts, const TdmTrace *trace)
{
  static const TdmWord section = { .key = NULL, .title = N_ ("Trace") };
  const TdmSystem *system = &trace->system;
  g_autoptr (GString) devices = g_string_new (NULL);

  tdm_facts_begin_section (facts, &section);
  tdm_facts_add (facts, "program", N_ ("Program"), tdm_cell_text (system->program));
  tdm_facts_add_word (
      facts, &(TdmWord){ .key = "process_id", .title = N_ ("Process id"), .needs = TDM_HAS_DRIVER_DETAIL },
      tdm_cell_id (system->process_id));
  tdm_facts_add (facts, "date", N_ ("Captured"), tdm_cell_text (system->date));
  tdm_facts_add_word (facts,
                      &(TdmWord){ .key = "duration_ticks", .title = N_ ("Duration"), .needs = TDM_HAS_TIME },
                      tdm_cell_duration (trace->duration));
  tdm_facts_add_word (
      facts, &(TdmWord){ .key = "ticks_per_second", .title = N_ ("Ticks per second"), .needs = TDM_HAS_TIME },
      tdm_cell_count (trace->ticks_per_second));
  tdm_facts_add_word (facts, &(TdmWord){ .key = "events", .title = N_ ("Events"), .needs = TDM_HAS_TIME },
                      tdm_cell_count (trace->n_events));
  tdm_facts_add_word (
      facts,
      &(TdmWord){ .key = "frames", .title = N_ ("Frames"), .noun = TDM_NOUN_FRAMES, .needs = TDM_HAS_TIME },
      tdm_cell_count (trace->presents.length));
  tdm_facts_add (facts, "calls", N_ ("Vulkan calls"),
                 tdm_cell_if_known (TDM_CELL_COUNT, trace->journal.calls.length));
  tdm_facts_add (facts, "call_stacks", N_ ("Call stacks"),
                 tdm_cell_if_known (TDM_CELL_COUNT, trace->stacks.stacks.length));
  tdm_facts_add_word (facts,
                      &(TdmWord){ .key = "peak_virtual_bytes",
                                  .title = N_ ("Peak virtual memory"),
                                  .noun = TDM_NOUN_PEAK_VIRTUAL_MEMORY },
                      tdm_cell_bytes (trace->ledger.peak.bytes));
  tdm_facts_add_word (
      facts, &(TdmWord){ .key = "peak_ticks", .title = N_ ("Time of the peak"), .needs = TDM_HAS_TIME },
      tdm_cell_ticks (trace->ledger.peak.ticks));
  tdm_facts_add (facts, "recording_version", NULL,
                 tdm_cell_if_known (TDM_CELL_ID, system->recording_version));
  tdm_facts_add (facts, "addresses", N_ ("Addresses"), get_addresses_cell (system));
  tdm_facts_add (facts, "container", N_ ("Container"), tdm_cell_word (trace->origin.format));
  for (uint32_t device = 0; device < TDM_MAX_DEVICES; device++)
    if (trace->origin.devices >> device & 1)
      g_string_append_printf (devices, "%s%u", devices->len > 0 ? ", " : "", device);
  tdm_facts_add (facts, "device", N_ ("Device"),
                 devices->len > 0 ? tdm_cell_id (trace->origin.device) : TDM_NULL_CELL);
  tdm_facts_add (facts, "devices", N_ ("Numbers of the file’s devices"),
                 tdm_cell_text (devices->len > 0 ? devices->str : NULL));
  tdm_facts_add_word (facts,
                      &(TdmWord){ .key = "streams", .title = N_ ("Streams"), .needs = TDM_HAS_DRIVER_DETAIL },
                      tdm_cell_count (trace->origin.n_streams));
  tdm_facts_add (facts, "crash_dump", system->crash != NULL ? N_ ("Crash dump") : NULL,
                 tdm_cell_flag (system->crash != NULL));
  tdm_facts_add (facts, "damaged", trace->damage->len > 0 ? N_ ("Damaged") : NULL,
                 tdm_cell_flag (trace->damage->len > 0));
}

static void
add_clock (TdmFacts *facts, const char *min_key, const char *max_key, const char *label, uint32_t min,
           uint32_t max)
{
  tdm_facts_add (facts, min_key, NULL, tdm_cell_if_known (TDM_CELL_COUNT, min));
  tdm_facts_add (facts, max_key, NULL, tdm_cell_if_known (TDM_CELL_COUNT, max));
  if (max != 0)
    tdm_facts_add_printf (facts, NULL, label, _ ("%u to %u MHz"), min, max);
}

static void
add_gpu (TdmFacts *facts, const TdmSystem *system)
{
  static const TdmWord section = { .key = NULL, .title = N_ ("GPU") };
  const TdmAdapter *adapter = &system->adapter;

  tdm_facts_begin_section (facts, &section);
  tdm_facts_add (facts, "gpu", N_ ("Name"), tdm_cell_text (system->gpu));
  tdm_facts_add (facts, "gpu_device_id", NULL, tdm_cell_if_known (TDM_CELL_ID, adapter->device));
  tdm_facts_add (facts, "gpu_family", NULL, tdm_cell_if_known (TDM_CELL_ID, adapter->family));
  if (adapter->device != 0)
    tdm_facts_add_printf (facts, NULL, N_ ("Device id"), _ ("%04X, revision %02X"), adapter->device,
                          adapter->revision);
  add_clock (facts, "min_engine_mhz", "max_engine_mhz", N_ ("Shader clock"), adapter->min_engine_mhz,
             adapter->max_engine_mhz);
}

static void
add_memory (TdmFacts *facts, const TdmTrace *self)
{
  const TdmSystem *system = &self->system;
  const TdmHeaps *heaps = &self->heaps;
  static const TdmWord section = { .key = "memory", .title = N_ ("Video Memory") };
  const TdmAdapter *adapter = &system->adapter;
  uint64_t bandwidth = (uint64_t) adapter->megabytes_per_second << 20;

  tdm_facts_begin_section (facts, &section);
  tdm_facts_add (facts, "type", N_ ("Type"), tdm_cell_text (system->memory_type));
  add_clock (facts, "min_mhz", "max_mhz", N_ ("Memory clock"), adapter->min_memory_mhz,
             adapter->max_memory_mhz);
  tdm_facts_add (facts, "bus_bits", NULL, tdm_cell_if_known (TDM_CELL_COUNT, adapter->bus_bits));
  if (adapter->bus_bits != 0)
    tdm_facts_add_printf (facts, NULL, N_ ("Bus width"), ngettext ("%u bit", "%u bits", adapter->bus_bits),
                          adapter->bus_bits);
  tdm_facts_add (facts, "bytes_per_second", NULL, tdm_cell_if_known (TDM_CELL_BYTES, bandwidth));
  if (bandwidth != 0)
    tdm_facts_add_printf (facts, NULL, N_ ("Bandwidth"), _ ("%.1f GB/s"), (double) bandwidth / 1e9);
  tdm_facts_add (facts, "local_bytes", N_ ("Local heap"),
                 tdm_cell_if_known (TDM_CELL_BYTES, tdm_heaps_get_size (heaps, TDM_HEAP_LOCAL)));
  tdm_facts_add (facts, "invisible_bytes", N_ ("Invisible heap"),
                 tdm_cell_if_known (TDM_CELL_BYTES, tdm_heaps_get_size (heaps, TDM_HEAP_INVISIBLE)));
  tdm_facts_add (facts, "host_bytes", N_ ("Host heap"),
                 tdm_cell_if_known (TDM_CELL_BYTES, tdm_heaps_get_size (heaps, TDM_HEAP_HOST)));
  tdm_facts_add (facts, "resizable_bar", N_ ("Resizable BAR (SAM)"),
                 heaps->has_segments ? tdm_cell_flag (tdm_trace_has_resizable_bar (self)) : TDM_NULL_CELL);
}

static void
add_computer (TdmFacts *facts, const TdmSystem *system)
{
  static const TdmWord computer = { .key = "computer", .title = N_ ("Computer") };
  static const TdmWord driver = { .key = "driver", .title = N_ ("Driver") };

  tdm_facts_begin_section (facts, &computer);
  tdm_facts_add (facts, "cpu", N_ ("CPU"), tdm_cell_text (system->cpu));
  tdm_facts_add (facts, "cpu_mhz", N_ ("CPU clock (MHz)"),
                 tdm_cell_if_known (TDM_CELL_COUNT, system->cpu_mhz));
  tdm_facts_add (facts, "physical_cores", N_ ("Cores"),
                 tdm_cell_if_known (TDM_CELL_COUNT, system->physical_cores));
  tdm_facts_add (facts, "logical_cores", N_ ("Threads"),
                 tdm_cell_if_known (TDM_CELL_COUNT, system->logical_cores));
  tdm_facts_add (facts, "ram_bytes", N_ ("RAM"), tdm_cell_if_known (TDM_CELL_BYTES, system->ram_bytes));
  tdm_facts_add (facts, "ram_type", N_ ("RAM type"), tdm_cell_text (system->ram_type));
  tdm_facts_add (facts, "os", N_ ("Operating system"), tdm_cell_text (system->os));
  tdm_facts_add (facts, "os_build", N_ ("Build"), tdm_cell_text (system->os_build));
  tdm_facts_begin_section (facts, &driver);
  tdm_facts_add (facts, "name", N_ ("Name"), tdm_cell_text (system->driver));
  tdm_facts_add (facts, "version", N_ ("Version"), tdm_cell_text (system->driver_version));
  tdm_facts_add (facts, "package", N_ ("Package"), tdm_cell_text (system->driver_package));
}

TdmFacts *
tdm_trace_get_info (const TdmTrace *self)
{
  TdmFacts *facts = tdm_facts_new ();

  add_trace (facts, self);
  add_gpu (facts, &self->system);
  add_memory (facts, self);
  add_computer (facts, &self->system);
  return facts;
}

static TdmCell
get_experiment_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmExperiment *experiment =
      &g_array_index (((const TdmTrace *) data)->system.experiments, TdmExperiment, row);
  const char *texts[] = { experiment->name, experiment->value, experiment->description };

  return tdm_cell_text (texts[column]);
}

TdmTable *
tdm_experiments_table_new (const TdmTrace *trace)
{
  static const TdmColumn columns[] = {
    {
        .key = "name",
        .title = N_ ("Driver experiment"),
        .explanation = N_ ("A driver setting that was changed for the capture."),
        .kind = TDM_CELL_TEXT,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "value",
        .title = N_ ("Value"),
        .explanation = N_ ("What it was set to."),
        .kind = TDM_CELL_TEXT,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "description",
        .title = N_ ("Description"),
        .explanation = N_ ("What the driver says that it does."),
        .kind = TDM_CELL_TEXT,
        .flags = TDM_COLUMN_EXTRA,
    },
  };
  static const TdmTableKind kind = { .columns = columns,
                                     .n_columns = G_N_ELEMENTS (columns),
                                     .get_cell = get_experiment_cell };

  return tdm_trace_table_new (&kind, trace, trace->system.experiments->len);
}

static TdmCell
get_damage_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmDamage *damage = &g_array_index (((const TdmTrace *) data)->damage, TdmDamage, row);
  TdmCell cells[] = { tdm_cell_word (&tdm_damage_words[damage->kind]), tdm_cell_id (damage->stream),
                      tdm_cell_ticks (damage->from_ticks) };

  return column == 0 || damage->in_stream ? cells[column] : TDM_NULL_CELL;
}

TdmTable *
tdm_damage_table_new (const TdmTrace *trace)
{
  static const TdmColumn columns[] = {
    {
        .key = "kind",
        .title = N_ ("Damage"),
        .explanation = N_ ("What is wrong with the file."),
        .kind = TDM_CELL_WORD,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "stream",
        .title = N_ ("Stream"),
        .explanation = N_ ("The stream that lost events."),
        .kind = TDM_CELL_ID,
    },
    {
        .key = "from_ticks",
        .title = N_ ("Lost after"),
        .explanation = N_ ("The time after which that stream’s events are lost."),
        .kind = TDM_CELL_TICKS,
        .priority = TDM_PRIORITY_HIGH,
    },
  };
  static const TdmTableKind kind = { .columns = columns,
                                     .n_columns = G_N_ELEMENTS (columns),
                                     .get_cell = get_damage_cell };

  return tdm_trace_table_new (&kind, trace, trace->damage->len);
}
