/* SPDX-License-Identifier: MIT */

#pragma once

/* What tells a file from its copies, and stays when it is renamed. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Times are nanoseconds since 1970. */
typedef struct
{
  uint64_t device;
  uint64_t inode;
  uint64_t size;
  uint64_t modified;
  uint64_t born; /* 0 where the file system does not say */
} TdmFileIdentity;

/* False for what is not a plain file. */
bool tdm_file_identity_read (TdmFileIdentity *self, const char *path);
/* A deleted file's inode is soon used again, so a time must agree too. Devices are numbered anew at each
 * mount, and are not compared. */
bool tdm_file_identity_equal (const TdmFileIdentity *a, const TdmFileIdentity *b);
/* Whether the file is in @folder, under any name. */
bool tdm_file_identity_is_in_folder (const TdmFileIdentity *self, const char *folder);

/* The time that a file would get if it were made now. */
uint64_t tdm_get_file_time (void);
