/* SPDX-License-Identifier: MIT */

#pragma once

#include "journal/tdm-field-cursor.h"
#include "tdm-trace.h"

/* Reads a DEVICE_LOSS record from its flags on. @journal has the records before it. Returns NULL if the
 * record is not sound. */
TdmCrash *tdm_journal_read_loss (const TdmJournal *journal, TdmFieldCursor *fields);
