/* SPDX-License-Identifier: MIT */

#include "output/tdm-kernel-memory.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "output/tdm-machine.h"

#define MAX_DESCRIPTORS 32
#define MAX_LINE 256
#define MAX_WORD 64
#define DRM_FOLDER "/dev/dri/"

/* What one descriptor's file says. Older amdgpu says “memory” for “resident”, and newer says both. */
typedef struct
{
  char id[MAX_WORD];
  char device[MAX_WORD];
  TdmKernelMemory resident;
  TdmKernelMemory memory;
  bool knows_evicted;
  uint64_t evicted;
} Client;

/* A reader that meets a search may miss a descriptor for one sample. */
static atomic_int descriptors[MAX_DESCRIPTORS];
static atomic_size_t n_descriptors;

/* What follows @prefix in @text, or NULL. */
static const char *
skip (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0 ? text + strlen (prefix) : NULL;
}

void
tdm_kernel_memory_find_descriptors (void)
{
  char path[PATH_MAX];
  size_t count = 0;

  snprintf (path, sizeof path, "%s/proc/self/fd", tdm_get_system_root ());

  DIR *folder = opendir (path);

  if (folder == NULL)
    return;
  for (const struct dirent *entry; count < MAX_DESCRIPTORS && (entry = readdir (folder)) != NULL;)
    {
      char target[sizeof DRM_FOLDER] = "";

      if (readlinkat (dirfd (folder), entry->d_name, target, sizeof target - 1) > 0
          && strcmp (target, DRM_FOLDER) == 0)
        descriptors[count++] = (int) strtol (entry->d_name, NULL, 10);
    }
  closedir (folder);
  n_descriptors = count;
}

static uint64_t
parse_bytes (const char *value)
{
  char *unit;
  uint64_t number = strtoull (value, &unit, 10);

  if (strstr (unit, "KiB") != NULL)
    return number << 10;
  return strstr (unit, "MiB") != NULL ? number << 20 : number;
}

/* Whether @region is @word, with or without a number after it. */
static bool
is_region (const char *region, const char *word)
{
  const char *rest = skip (region, word);

  return rest != NULL && rest[strspn (rest, "0123456789")] == '\0';
}

/* Other regions are a few pages of registers, or parts of these. */
static void
add_region (TdmKernelMemory *sums, const char *region, uint64_t bytes)
{
  if (is_region (region, "vram") || is_region (region, "local"))
    sums->in_video_memory += bytes;
  else if (is_region (region, "gtt") || is_region (region, "system") || is_region (region, "memory"))
    sums->in_system_memory += bytes;
  else
    return;
  sums->is_known = true;
}

static void
parse_line (Client *client, char *line)
{
  char *value = strchr (line, ':');
  const char *region;

  if (value == NULL)
    return;
  *value++ = '\0';
  value += strspn (value, " \t");
  if (strcmp (line, "drm-client-id") == 0)
    snprintf (client->id, sizeof client->id, "%s", value);
  else if (strcmp (line, "drm-pdev") == 0)
    snprintf (client->device, sizeof client->device, "%s", value);
  else if ((region = skip (line, "drm-resident-")) != NULL)
    add_region (&client->resident, region, parse_bytes (value));
  else if ((region = skip (line, "drm-memory-")) != NULL)
    add_region (&client->memory, region, parse_bytes (value));
  else if (strcmp (line, "amd-evicted-vram") == 0)
    {
      client->knows_evicted = true;
      client->evicted = parse_bytes (value);
    }
}

static Client
read_client (int descriptor)
{
  Client client = { .id = "" };
  char path[PATH_MAX];
  char line[MAX_LINE];

  snprintf (path, sizeof path, "%s/proc/self/fdinfo/%d", tdm_get_system_root (), descriptor);

  FILE *file = fopen (path, "rce");

  if (file == NULL)
    return client;
  while (fgets (line, sizeof line, file) != NULL)
    parse_line (&client, line);
  fclose (file);
  return client;
}

/* Descriptors that were duplicated are one client. */
static bool
is_counted (const Client *client, const Client *earlier, size_t n_earlier)
{
  for (size_t i = 0; *client->id != '\0' && i < n_earlier; i++)
    if (strcmp (client->id, earlier[i].id) == 0 && strcmp (client->device, earlier[i].device) == 0)
      return true;
  return false;
}

TdmKernelMemory
tdm_kernel_memory_read (void)
{
  TdmKernelMemory sums = { .is_known = false };
  Client clients[MAX_DESCRIPTORS];

  for (size_t i = 0, count = n_descriptors; i < count; i++)
    {
      clients[i] = read_client (descriptors[i]);

      const TdmKernelMemory *own = clients[i].resident.is_known ? &clients[i].resident : &clients[i].memory;

      if (!own->is_known || is_counted (&clients[i], clients, i))
        continue;
      sums.is_known = true;
      sums.knows_evicted |= clients[i].knows_evicted;
      sums.in_video_memory += own->in_video_memory;
      sums.in_system_memory += own->in_system_memory;
      sums.evicted += clients[i].evicted;
    }
  return sums;
}
