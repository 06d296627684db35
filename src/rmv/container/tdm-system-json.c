/* SPDX-License-Identifier: MIT */

#include "container/tdm-system-json.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>

#include "tdm-error.h"
#include "tdm-json-text.h"
#include "tdm-limits.h"
#include "tdm-memory.h"

#define MEGA 1000000
/* What making a text valid can take. */
#define COPIES_OF_TEXT 6

/* Sets *@root to NULL for malformed JSON. */
static bool
parse (GBytes *json, JsonNode **root, GError **error)
{
  size_t size;
  const char *bytes = g_bytes_get_data (json, &size);

  if (!tdm_memory_has_room (size * COPIES_OF_TEXT))
    return tdm_fail_no_memory (error);

  g_autofree char *text =
      size > 0 ? g_utf8_make_valid (bytes, (gssize) strnlen (bytes, size)) : g_strdup ("");
  GError *past_limits = NULL;

  if (tdm_json_text_prepare (text, TDM_MAX_JSON_VALUES, &past_limits))
    *root = json_from_string (text, NULL);
  if (past_limits == NULL)
    return true;
  g_propagate_error (error, past_limits);
  return false;
}

/* Follows a path such as "asic.ids.device". NULL if any step is missing. */
static JsonNode *
find (JsonNode *node, const char *path)
{
  g_auto (GStrv) keys = g_strsplit (path, ".", -1);

  for (size_t i = 0; keys[i] != NULL && node != NULL; i++)
    node =
        JSON_NODE_HOLDS_OBJECT (node) ? json_object_get_member (json_node_get_object (node), keys[i]) : NULL;
  return node;
}

/* NULL past the end, or if @node is no array. */
static JsonNode *
item_at (JsonNode *node, guint index)
{
  if (node == NULL || !JSON_NODE_HOLDS_ARRAY (node)
      || index >= json_array_get_length (json_node_get_array (node)))
    return NULL;
  return json_array_get_element (json_node_get_array (node), index);
}

static bool
holds (JsonNode *node, GType type)
{
  return node != NULL && JSON_NODE_HOLDS_VALUE (node) && json_node_get_value_type (node) == type;
}

static uint64_t
get_number (JsonNode *parent, const char *path)
{
  JsonNode *node = find (parent, path);

  return holds (node, G_TYPE_INT64) ? MAX (json_node_get_int (node), 0) : 0;
}

static void
get_text (JsonNode *parent, const char *path, char **field)
{
  JsonNode *node = find (parent, path);

  if (*field == NULL && holds (node, G_TYPE_STRING))
    tdm_system_set_text (field, json_node_get_string (node), strlen (json_node_get_string (node)));
}

static void
read_gpu (TdmSystem *self, JsonNode *gpus)
{
  TdmAdapter *adapter = &self->adapter;
  JsonNode *gpu = item_at (gpus, 0);

  if (adapter->device != 0 && item_at (gpus, 1) != NULL)
    for (guint i = 0; gpu != NULL && get_number (gpu, "asic.ids.device") != adapter->device;)
      gpu = item_at (gpus, ++i);

  const struct
  {
    uint32_t *field;
    const char *path;
    uint64_t divisor;
  } figures[] = {
    { &adapter->family, "asic.ids.family", 1 },
    { &adapter->device, "asic.ids.device", 1 },
    { &adapter->revision, "asic.ids.revision", 1 },
    { &adapter->min_engine_mhz, "asic.engineClockHz.min", MEGA },
    { &adapter->max_engine_mhz, "asic.engineClockHz.max", MEGA },
    { &adapter->min_memory_mhz, "memory.memClockHz.min", MEGA },
    { &adapter->max_memory_mhz, "memory.memClockHz.max", MEGA },
    { &adapter->bus_bits, "memory.busBitWidth", 1 },
    { &adapter->megabytes_per_second, "memory.bandwidthBytesPerSec", 1 << 20 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (figures); i++)
    if (*figures[i].field == 0)
      *figures[i].field = (uint32_t) (get_number (gpu, figures[i].path) / figures[i].divisor);
  get_text (gpu, "name", &self->gpu);
  get_text (gpu, "memory.type", &self->memory_type);
}

static void
read_processes (TdmSystem *self, JsonNode *processes)
{
  JsonNode *process;

  for (guint i = 0; (process = item_at (processes, i)) != NULL; i++)
    {
      uint32_t id = (uint32_t) get_number (process, "processId");
      char *name = NULL;

      get_text (process, "name", &name);
      g_hash_table_insert (self->process_names, GUINT_TO_POINTER (id), name);
      if (id == self->process_id && id != 0)
        {
          get_text (process, "path", &self->program);
          get_text (process, "name", &self->program);
        }
    }
}

static void
read_memory_types (TdmMemoryTypes *self, JsonNode *heaps, JsonNode *types)
{
  JsonNode *item;

  *self = (TdmMemoryTypes){ 0 };
  while (self->n_heaps < G_N_ELEMENTS (self->heaps) && (item = item_at (heaps, self->n_heaps)) != NULL)
    self->heaps[self->n_heaps++] = MIN (get_number (item, "kind"), TDM_HEAP_HOST);
  while (self->n_types < G_N_ELEMENTS (self->types) && (item = item_at (types, self->n_types)) != NULL)
    self->types[self->n_types++] = (TdmMemoryType){ .flags = (uint32_t) get_number (item, "flags"),
                                                    .heap_index = (uint32_t) get_number (item, "heap") };
}

bool
tdm_system_read_info (TdmSystem *self, GBytes *json, GError **error)
{
  g_autoptr (JsonNode) root = NULL;

  if (!parse (json, &root, error))
    return false;

  JsonNode *cpu = item_at (find (root, "cpus"), 0);
  get_text (cpu, "name", &self->cpu);
  self->cpu_mhz = get_number (cpu, "speed.max");
  self->logical_cores = get_number (cpu, "numLogicalCores");
  self->physical_cores = get_number (cpu, "numPhysicalCores");
  self->ram_bytes = get_number (root, "os.memory.physical");
  get_text (root, "os.memory.name", &self->ram_type);
  get_text (root, "os.name", &self->os);
  get_text (root, "os.description", &self->os_build);
  get_text (root, "driver.name", &self->driver);
  get_text (root, "driver.softwareVersion", &self->driver_version);
  get_text (root, "driver.packagingVersion", &self->driver_package);
  get_text (root, "tidemark.date", &self->date);
  self->recording_version = get_number (root, "tidemark.version");
  get_text (root, "tidemark.engine", &self->engine);
  self->says_integrated = get_number (root, "tidemark.integrated") != 0;
  self->has_true_addresses = get_number (root, "tidemark.trueAddresses") != 0;
  self->max_allocations = get_number (root, "tidemark.maxAllocations");
  self->max_allocation_bytes = get_number (root, "tidemark.maxAllocationBytes");
  read_memory_types (&self->memory, find (root, "tidemark.memoryHeaps"), find (root, "tidemark.memoryTypes"));
  read_gpu (self, find (root, "gpus"));
  read_processes (self, find (root, "processes"));
  return true;
}

static void
read_setting (TdmSystem *self, JsonNode *setting)
{
  JsonNode *supported = find (setting, "Supported");
  JsonNode *current = find (setting, "Current");
  JsonNode *wanted = find (setting, "UserOverride");
  TdmExperiment experiment = { 0 };

  if ((holds (supported, G_TYPE_BOOLEAN) && !json_node_get_boolean (supported)) || current == NULL
      || wanted == NULL)
    return;

  g_autofree char *current_json = json_to_string (current, FALSE);
  g_autofree char *wanted_json = json_to_string (wanted, FALSE);
  if (g_strcmp0 (current_json, wanted_json) != 0)
    return;
  get_text (setting, "SettingName", &experiment.name);
  if (experiment.name == NULL)
    return;
  get_text (setting, "Description", &experiment.description);
  get_text (setting, "Current", &experiment.value);
  if (experiment.value == NULL)
    tdm_system_set_text (&experiment.value, current_json, strlen (current_json));
  g_array_append_val (self->experiments, experiment);
}

static void
read_setting_group (JsonObject *structures, const char *name, JsonNode *settings, void *data)
{
  JsonNode *setting;

  for (guint i = 0; (setting = item_at (settings, i)) != NULL; i++)
    read_setting (data, setting);
}

bool
tdm_system_read_overrides (TdmSystem *self, GBytes *json, GError **error)
{
  g_autoptr (JsonNode) root = NULL;
  JsonNode *component;

  if (!parse (json, &root, error))
    return false;

  for (guint i = 0; (component = item_at (find (root, "Components"), i)) != NULL; i++)
    {
      JsonNode *structures = find (component, "Structures");

      if (structures != NULL && JSON_NODE_HOLDS_OBJECT (structures))
        json_object_foreach_member (json_node_get_object (structures), read_setting_group, self);
    }
  return true;
}
