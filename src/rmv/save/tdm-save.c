/* SPDX-License-Identifier: MIT */

#include "save/tdm-save.h"

#include <glib/gi18n.h>

#include "read/tdm-reader.h"
#include "tdm-rmv.h"

static const TdmContainer *
container_of (const TdmTrace *trace)
{
  return &((const TdmRmvFile *) trace->events.data)->container;
}

bool
tdm_rmv_is_in_place (const TdmTrace *trace)
{
  return container_of (trace)->in_place;
}

char *
tdm_rmv_digest_events (const TdmTrace *trace)
{
  return tdm_container_digest_events (container_of (trace));
}

bool
tdm_rmv_check_same (const TdmTrace *trace, const TdmSource *source, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autofree char *digest = tdm_container_digest_layout (source, &problem);

  if (g_error_matches (problem, TDM_ERROR, TDM_ERROR_NO_MEMORY))
    return tdm_fail_no_memory (error);
  return g_strcmp0 (digest, container_of (trace)->layout_digest) == 0
         || tdm_fail (error, TDM_ERROR_CHANGED, _ ("The file has changed since it was opened"));
}

static const TdmSaver *
saver_for (const TdmTrace *trace)
{
  return container_of (trace)->kind == TDM_CONTAINER_RDF ? &tdm_rdf_saver : &tdm_legacy_saver;
}

bool
tdm_rmv_read_snapshots (const TdmTrace *trace, const TdmSource *source, GArray *snapshots, GError **error)
{
  return tdm_rmv_check_same (trace, source, error) && saver_for (trace)->read (source, snapshots, error);
}

bool
tdm_rmv_write_snapshots (const TdmTrace *trace, TdmSource *source, const GArray *snapshots, GError **error)
{
  return saver_for (trace)->write (source, snapshots, error);
}
