/* SPDX-License-Identifier: MIT */

#include "describe/tdm-system.h"

#include "describe/tdm-crash.h"
#include "tdm-limits.h"
#include "tdm-text.h"

#include <string.h>

static void
clear_experiment (void *data)
{
  TdmExperiment *experiment = data;

  g_free (experiment->name);
  g_free (experiment->value);
  g_free (experiment->description);
}

void
tdm_system_init (TdmSystem *self)
{
  *self = (TdmSystem){
    .process_names = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .experiments = g_array_new (FALSE, FALSE, sizeof (TdmExperiment)),
  };
  g_array_set_clear_func (self->experiments, clear_experiment);
}

void
tdm_system_clear (TdmSystem *self)
{
  g_clear_pointer (&self->crash, tdm_crash_free);
  char *texts[] = { self->gpu,
                    self->memory_type,
                    self->cpu,
                    self->ram_type,
                    self->os,
                    self->os_build,
                    self->driver,
                    self->driver_version,
                    self->driver_package,
                    self->program,
                    self->date,
                    self->engine };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  g_clear_pointer (&self->process_names, g_hash_table_unref);
  g_clear_pointer (&self->experiments, g_array_unref);
  *self = (TdmSystem){ 0 };
}

void
tdm_system_set_text (char **field, const void *bytes, size_t size)
{
  g_autofree char *text = g_strstrip (tdm_text_from_bytes (bytes, MIN (size, TDM_MAX_SYSTEM_TEXT_BYTES)));

  if (*text == '\0')
    return;
  g_free (*field);
  *field = g_steal_pointer (&text);
}

const char *
tdm_system_get_process_name (const TdmSystem *self, uint32_t process_id)
{
  if (process_id == 0)
    return NULL;

  const char *name = g_hash_table_lookup (self->process_names, GUINT_TO_POINTER (process_id));
  if (name != NULL || process_id != self->process_id || self->program == NULL)
    return name;
  for (name = self->program + strlen (self->program);
       name > self->program && strchr ("/\\", name[-1]) == NULL;)
    name--;
  return name;
}

bool
tdm_system_has_engine (const TdmSystem *self, const char *name)
{
  return self->engine != NULL && tdm_text_contains (self->engine, name);
}

bool
tdm_system_is_integrated (const TdmSystem *self)
{
  return self->says_integrated
         || (self->memory_type != NULL
             && (g_str_has_prefix (self->memory_type, "DDR")
                 || g_str_has_prefix (self->memory_type, "LPDDR")));
}
