/* SPDX-License-Identifier: MIT */

#pragma once

#include "container/tdm-rdf-file.h"
#include "describe/tdm-crash.h"

/* The DDEvent chunks of a crash dump. Whatever cannot be read of them is left out. NULL if there is none. */
TdmCrash *tdm_crash_chunks_read (const TdmRdfFile *file);
