/* SPDX-License-Identifier: MIT */

#pragma once

/* One file for each command. */

#include "tdm-cli.h"

extern const TdmCommand tdm_command_address;
extern const TdmCommand tdm_command_allocations;
extern const TdmCommand tdm_command_breakdown;
extern const TdmCommand tdm_command_check;
extern const TdmCommand tdm_command_compare;
extern const TdmCommand tdm_command_events;
extern const TdmCommand tdm_command_export;
extern const TdmCommand tdm_command_findings;
extern const TdmCommand tdm_command_frames;
extern const TdmCommand tdm_command_growth;
extern const TdmCommand tdm_command_info;
extern const TdmCommand tdm_command_markers;
extern const TdmCommand tdm_command_messages;
extern const TdmCommand tdm_command_process;
extern const TdmCommand tdm_command_record;
extern const TdmCommand tdm_command_report;
extern const TdmCommand tdm_command_resource;
extern const TdmCommand tdm_command_resources;
extern const TdmCommand tdm_command_segment;
extern const TdmCommand tdm_command_snapshot_add;
extern const TdmCommand tdm_command_snapshot_delete;
extern const TdmCommand tdm_command_snapshot_list;
extern const TdmCommand tdm_command_snapshot_rename;
extern const TdmCommand tdm_command_stacks;
extern const TdmCommand tdm_command_state;
extern const TdmCommand tdm_command_summary;
extern const TdmCommand tdm_command_symbolize;
extern const TdmCommand tdm_command_timeline;
