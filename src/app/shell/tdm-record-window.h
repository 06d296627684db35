/* SPDX-License-Identifier: MIT */

#pragma once

/* Takes a command, runs it with the recorder, and opens the result. */

#include <adwaita.h>

#define TDM_TYPE_RECORD_WINDOW (tdm_record_window_get_type ())
G_DECLARE_FINAL_TYPE (TdmRecordWindow, tdm_record_window, TDM, RECORD_WINDOW, AdwWindow)
