/* SPDX-License-Identifier: MIT */

#pragma once

/* A run on several ranks leaves a snapshot for each. Opened together, they are the devices of one trace. */

#include "tdm-file-format.h"

/* Whether the load is of a folder, or of several files. */
bool tdm_load_has_ranks (const TdmLoad *load);

/* The device with a file's highest peak stands for its rank. */
TdmTrace *tdm_ranks_load (const TdmLoad *load);

/* Whether @paths, which end in NULL, are of several snapshots whose names differ only in their numbers. */
bool tdm_paths_are_ranks (const char *const *paths);
