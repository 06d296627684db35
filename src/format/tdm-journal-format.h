/* SPDX-License-Identifier: MIT */

#pragma once

/* The journal: what a recording knows beyond its events. It is a row of records, each a type, a length
 * and fields, all unsigned LEB128 numbers. docs/file-format.md describes every field. */

#include "tdm-kinds.h"

#define TDM_RDF_JOURNAL "TidemarkJournal"
/* In the chunk's index entry. New types of record, and new fields at a record's end, do not change it. */
#define TDM_JOURNAL_VERSION 1

#define TDM_MAX_TEXT_BYTES 65535
#define TDM_MAX_WORK_NODES 65536
#define TDM_MAX_WORK_DEPTH 32
#define TDM_MAX_FAULT_ADDRESSES 64

/* Records up to TDM_RECORD_WORK define something, and those of one type are numbered from 1. A field
 * refers to an earlier one by that number, or is 0 for none. */
typedef enum
{
  TDM_RECORD_TEXT = 1,
  TDM_RECORD_THREAD,
  TDM_RECORD_OBJECT,
  TDM_RECORD_MODULE,
  TDM_RECORD_FRAME,
  TDM_RECORD_STACK,
  TDM_RECORD_WORDING,
  TDM_RECORD_CALL,
  TDM_RECORD_WORK,
  TDM_RECORD_RESULT,
  TDM_RECORD_SUBMISSION,
  TDM_RECORD_LABEL,
  TDM_RECORD_MESSAGE,
  TDM_RECORD_SAMPLE,
  TDM_RECORD_SYMBOL,
  TDM_RECORD_TIMING,
  TDM_RECORD_USE,
  TDM_RECORD_PLAN, /* these are numbered too */
  TDM_RECORD_ROUND,
  TDM_RECORD_DEVICE_LOSS,
  TDM_N_RECORD_TYPES
} TdmRecordType;

/* The flags of a DEVICE_LOSS record. */
enum
{
  TDM_LOSS_KNOWS_FAULTS = 1 << 0,
  TDM_LOSS_HAS_TRUE_ADDRESSES = 1 << 1,
};

/* The fields of each node of a WORK record. */
enum
{
  TDM_NODE_KIND,
  TDM_NODE_DEPTH,
  TDM_NODE_NAME,
  TDM_NODE_OBJECT,
  TDM_NODE_DRAWS,
  TDM_NODE_DISPATCHES,
  TDM_NODE_BYTES,
  TDM_N_NODE_FIELDS
};

/* The fields of each target in a PLAN record. */
enum
{
  TDM_PLAN_OBJECT,
  TDM_PLAN_QUEUE,
  TDM_PLAN_FIRST,
  TDM_PLAN_LAST,
  TDM_N_PLAN_FIELDS
};
