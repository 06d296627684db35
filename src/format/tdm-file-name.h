/* SPDX-License-Identifier: MIT */
#pragma once

/* The names of recordings, which other programs can take, change or remove at any time. */

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* The name beside @path for a process's file: game-PID.rmv at attempt 1, then game-PID-2.rmv and so on.
 * Returns false, with errno set, when there is none. */
bool tdm_file_name_beside (char name[PATH_MAX], const char *path, uint32_t process_id, unsigned attempt);
/* Creates @path, or if that exists, a file beside it. Returns a descriptor, or -1 with errno set. */
int tdm_file_create_unique (char name[PATH_MAX], const char *path);

/* Whether @path leads to the open file. */
bool tdm_file_has_name (int fd, const char *path);
/* Where the open file is now. Returns false if it has lost its name. */
bool tdm_file_find_name (int fd, char path[PATH_MAX]);
