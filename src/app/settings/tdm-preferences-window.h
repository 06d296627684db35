/* SPDX-License-Identifier: MIT */

#pragma once

/* The units, the colour scheme and the colours of the series. */

#include <adwaita.h>

#define TDM_TYPE_PREFERENCES_WINDOW (tdm_preferences_window_get_type ())
G_DECLARE_FINAL_TYPE (TdmPreferencesWindow, tdm_preferences_window, TDM, PREFERENCES_WINDOW,
                      AdwPreferencesWindow)
