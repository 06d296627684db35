/* SPDX-License-Identifier: MIT */

#pragma once

/* Work that splits cleanly across cores. */

#include <stddef.h>

/* For a member that one job writes while others use its neighbours. */
#define TDM_OWN_CACHE_LINE _Alignas(128)

typedef void (*TdmParallelFunc) (size_t job, void *data);

/* How many threads tdm_parallel_run() uses at most. */
size_t tdm_parallel_width (void);

/* Calls @func for each job from 0 to @n_jobs - 1, starting them in that order, and waits for all. */
void tdm_parallel_run (size_t n_jobs, TdmParallelFunc func, void *data);
