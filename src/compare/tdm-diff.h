/* SPDX-License-Identifier: MIT */

#pragma once

/* Matches two rows of keys in order, as diff does with lines. */

#include "tdm-memory.h"

#include <gio/gio.h>

/* For each of @left, the place of its match in @right, or TDM_NONE. Matches ascend. They are as many as can
 * be where the rows differ little; where they differ much, the time stays nearly linear instead. */
uint32_t *tdm_diff_match (const uint64_t *left, uint32_t n_left, const uint64_t *right, uint32_t n_right,
                          GCancellable *cancellable);
