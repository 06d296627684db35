/* SPDX-License-Identifier: MIT */

#pragma once

/* The records of both containers, exactly as they lie in a file. See docs/file-format.md. */

#include <stdint.h>

typedef struct
{
  char name[128];
  uint32_t family;
  uint32_t revision;
  uint32_t device;
  uint32_t min_engine_mhz;
  uint32_t max_engine_mhz;
  uint32_t memory_type;
  uint32_t memory_operations_per_clock;
  uint32_t bus_bits;
  uint32_t megabytes_per_second;
  uint32_t min_memory_mhz;
  uint32_t max_memory_mhz;
} TdmAdapterRecord;

#define TDM_RDF_MAGIC "AMD_RDF "
#define TDM_RDF_VERSION 3
#define TDM_RDF_TOKENS "RmtData"
#define TDM_RDF_SEGMENTS "GpuMemSegment"
#define TDM_RDF_ADAPTER "AdapterInfo"
#define TDM_RDF_SYSTEM "SystemInfo"
#define TDM_RDF_OVERRIDES "DriverOverrides"
#define TDM_RDF_PROCESS "TraceProcessInfo"
#define TDM_RDF_SNAPSHOT "RmvSnapshotData"
#define TDM_RDF_SNAPSHOT_INDEX "RmvSnapshotIndex"
#define TDM_RDF_STATUS "TidemarkStatus"
#define TDM_RDF_NO_SNAPSHOT 0xffff

typedef enum
{
  TDM_RDF_STORED,
  TDM_RDF_ZSTD,
} TdmRdfCompression;

typedef struct
{
  char magic[8];
  uint32_t version;
  uint32_t zero;
  uint64_t index_offset;
  uint64_t index_size;
} TdmRdfHeader;

typedef struct
{
  char name[16];
  uint8_t compression;
  uint8_t zero[3];
  uint32_t version;
  uint64_t header_offset;
  uint64_t header_size;
  uint64_t data_offset;
  uint64_t stored_size;
  uint64_t unpacked_size;
} TdmRdfEntry;

typedef struct
{
  uint32_t process_id;
  uint32_t thread_id;
  uint64_t size;
  uint32_t stream;
  uint16_t major;
  uint16_t minor;
} TdmRdfTokensHeader;

typedef struct
{
  uint32_t heap;
  uint32_t padding;
  uint64_t base;
  uint64_t size;
} TdmRdfSegment;

typedef struct
{
  char name[128];
  uint64_t ticks;
  uint32_t name_length;
  uint32_t version;
} TdmRdfSnapshot;

typedef struct
{
  uint16_t count;
  uint16_t padding;
  uint32_t version;
} TdmRdfSnapshotIndexHeader;

/* Why a recording ends before its program did. */
typedef enum
{
  TDM_STOP_NONE,
  TDM_STOP_DISK_FULL,
  TDM_STOP_FILE_TOO_LARGE,
  TDM_STOP_NO_MEMORY,
  TDM_STOP_WRITE_FAILED,
  TDM_STOP_UNFINISHED, /* from its first byte until the recorder closes it */
} TdmStopCause;

#define TDM_N_SEALED_NAMES 5

/* What a finished recording's chunks were. See tdm-seal.h. */
typedef struct
{
  uint64_t checksum;
  uint32_t n_chunks[TDM_N_SEALED_NAMES];
  uint32_t zero;
} TdmSeal;

/* The data of a recording's status chunk. Those of the first releases end after the cause. */
typedef struct
{
  uint32_t cause; /* a TdmStopCause */
  uint32_t zero;
  uint64_t recording_id; /* differs between any two */
  uint64_t run_id;       /* the same for all the processes of one launch */
  TdmSeal seal;          /* if the cause is TDM_STOP_NONE */
} TdmRecordingStatus;

#define TDM_LEGACY_MAGIC "MINI"

typedef enum
{
  TDM_LEGACY_SYSTEM = 2,
  TDM_LEGACY_TOKENS = 3,
  TDM_LEGACY_SEGMENT = 4,
  TDM_LEGACY_SNAPSHOT = 6,
  TDM_LEGACY_ADAPTER = 7,
} TdmLegacyChunkType;

typedef struct
{
  char magic[4];
  int32_t major;
  int32_t minor;
  int32_t flags;
  int32_t first_chunk;
  int32_t second, minute, hour, day, month, year, weekday, day_of_year, daylight_saving;
} TdmLegacyHeader;

typedef struct
{
  uint8_t type;
  uint8_t index;
  uint16_t zero;
  uint16_t minor;
  uint16_t major;
  int32_t size; /* with this header */
  int32_t padding;
} TdmLegacyChunk;

typedef struct
{
  char cpu_vendor[16];
  char cpu_name[48];
  uint64_t padding;
  uint64_t ticks_per_second;
  uint32_t mhz;
  int32_t logical_cores;
  int32_t physical_cores;
  int32_t ram_megabytes;
} TdmLegacySystem;

typedef struct
{
  uint64_t process_id;
  uint64_t thread_id;
} TdmLegacyTokens;

typedef struct
{
  uint64_t base;
  uint64_t size;
  int32_t heap;
  int32_t memory_index;
} TdmLegacySegment;

typedef struct
{
  uint64_t ticks;
  int32_t name_length; /* 0 in a deleted snapshot; the name follows */
  int32_t padding;
} TdmLegacySnapshot;

_Static_assert(sizeof (TdmAdapterRecord) == 172, "adapter record");
_Static_assert(sizeof (TdmRdfEntry) == 64, "RDF index entry");
_Static_assert(sizeof (TdmRdfSnapshot) == 144, "RDF snapshot");
_Static_assert(sizeof (TdmRecordingStatus) == 56, "recording status");
_Static_assert(sizeof (TdmLegacyHeader) == 56, "legacy header");
_Static_assert(sizeof (TdmLegacySystem) == 96, "legacy system chunk");
