/* SPDX-License-Identifier: MIT */

#pragma once

/* Compares a run with an earlier one, so that a team with old problems can still gate on new ones. */

#include "tdm-finding.h"

/* Why the figures of @baseline cannot be set against those of @trace, or NULL. */
char *tdm_baseline_find_obstacle (const TdmTrace *baseline, const TdmTrace *trace);

/* Sets the change of each of the @findings. Takes the @earlier ones, and adds those that are fixed. */
void tdm_compare_findings (GPtrArray *findings, GPtrArray *earlier);
