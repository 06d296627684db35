/* SPDX-License-Identifier: MIT */

#pragma once

/* Work that splits cleanly across cores. */

#include <stddef.h>

typedef void (*TdmJobFunc) (size_t job, void *data);

/* How many threads tdm_parallel_run() uses at most. */
size_t tdm_parallel_width (void);

/* Calls @func for each job from 0 to @n_jobs - 1, starting them in that order, and waits for all. */
void tdm_parallel_run (size_t n_jobs, TdmJobFunc func, void *data);
