/* SPDX-License-Identifier: MIT */

#pragma once

/* Replacing a file's snapshots in place. In both containers the new list is appended where readers
 * do not look, and one small write then makes it the live one. */

#include "container/tdm-container.h"

typedef struct
{
  bool (*read) (const TdmSource *source, GArray *snapshots, GError **error);
  bool (*write) (TdmSource *source, const GArray *snapshots, GError **error);
} TdmSaver;

extern const TdmSaver tdm_rdf_saver;
extern const TdmSaver tdm_legacy_saver;
