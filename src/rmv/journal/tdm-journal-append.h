/* SPDX-License-Identifier: MIT */

#pragma once

/* Adds records to the journal of a finished recording. Like a snapshot edit it only appends, and then makes
 * the result live with one small write. */

#include "tdm-journal-writer.h"
#include "tdm-trace.h"

/* The records must define nothing that others refer to by number. Without any, the file is left alone. */
bool tdm_journal_append (const TdmTrace *trace, const TdmJournalWriter *records, GError **error);
