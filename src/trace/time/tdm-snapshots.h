/* SPDX-License-Identifier: MIT */

#pragma once

/* Named times. A list of them is a GArray of TdmSnapshot that owns the names. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TDM_MAX_SNAPSHOT_CHARACTERS 32
#define TDM_MAX_SNAPSHOT_BYTES 127

typedef struct
{
  char *name;
  uint64_t stored_ticks; /* absolute, as in the file */
  uint64_t ticks;        /* from the trace's start, and inside the trace */
  bool recorded;         /* taken by the traced program; cannot be edited */
} TdmSnapshot;

/* One that the program took at @ticks after @start_ticks. A list takes over its name. */
TdmSnapshot tdm_snapshot_new_recorded (const char *name, size_t length, uint64_t start_ticks, uint64_t ticks);

GArray *tdm_snapshots_new (void);
GArray *tdm_snapshots_copy (const GArray *snapshots);
/* For a list that a file fills: whether there is memory for it to go on. */
bool tdm_snapshots_can_grow (const GArray *snapshots);

/* Appends a copy. */
void tdm_snapshots_append (GArray *snapshots, const TdmSnapshot *snapshot);
/* The place of the first snapshot equal to @snapshot, or of the first with @name; -1 if there is none. */
int tdm_snapshots_find (const GArray *snapshots, const TdmSnapshot *snapshot);
int tdm_snapshots_find_name (const GArray *snapshots, const char *name);
/* The first with a name as the user typed it: exactly, or else in any letter case if only one name reads
 * so. Fails with G_IO_ERROR_NOT_FOUND if none does. */
const TdmSnapshot *tdm_snapshots_look_up (const GArray *snapshots, const char *typed, GError **error);

/* Pairs equal snapshots one to one. For each of @list, the place of its partner in @other, or TDM_NONE. */
uint32_t *tdm_snapshots_match (const GArray *list, const GArray *other);

/* Those of @list without a partner in @other, in their order. */
GArray *tdm_snapshots_subtract (const GArray *list, const GArray *other);

/* The names that both lists have, once each, in the first one's order. They are borrowed from it. */
GPtrArray *tdm_snapshots_list_shared_names (const GArray *snapshots, const GArray *others);
/* The distinct times (uint64_t) of a list that is in order of time. With a @pattern such as "Menu*", in any
 * letter case, only of those whose names match. */
GArray *tdm_snapshots_list_times (const GArray *snapshots, const char *pattern);

/* "Snapshot N", with the lowest N that is free. */
char *tdm_snapshots_suggest_name (const GArray *snapshots);
/* Whether a new snapshot may take @name, and if not, why. */
bool tdm_snapshots_check_name (const GArray *snapshots, const char *name, GError **error);

static inline TdmSnapshot *
tdm_snapshots_get (const GArray *snapshots, guint index)
{
  return &g_array_index (snapshots, TdmSnapshot, index);
}

bool tdm_snapshot_equal (const TdmSnapshot *a, const TdmSnapshot *b);
