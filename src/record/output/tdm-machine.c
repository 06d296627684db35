/* SPDX-License-Identifier: MIT */

#include "output/tdm-machine.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "tdm-record-protocol.h"

/* What Mesa writes for other vendors' GPUs, and RMV accepts. */
#define ANY_FAMILY UINT32_MAX
#define VENDOR_NVIDIA 0x10de
#define MAX_LINE 512

/* A heap is local if the CPU can see any of its types. With resizable BAR that leaves no invisible segment,
 * which is how a trace says so. */
TdmHeap
tdm_gpu_classify_heap (const TdmGpu *self, uint32_t index)
{
  const VkPhysicalDeviceMemoryProperties *memory = &self->memory;

  if (!(memory->memoryHeaps[index % VK_MAX_MEMORY_HEAPS].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT))
    return TDM_HEAP_HOST;
  for (uint32_t type = 0; type < memory->memoryTypeCount; type++)
    if (memory->memoryTypes[type].heapIndex == index
        && (memory->memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
      return TDM_HEAP_LOCAL;
  return TDM_HEAP_INVISIBLE;
}

TdmAdapterRecord
tdm_gpu_get_adapter (const TdmGpu *self)
{
  TdmAdapterRecord adapter = { .family = ANY_FAMILY, .device = self->properties.deviceID };

  memcpy (adapter.name, self->properties.deviceName,
          strnlen (self->properties.deviceName, sizeof adapter.name - 1));
  return adapter;
}

void
tdm_gpu_get_segments (const TdmGpu *self, TdmRdfSegment segments[TDM_N_SEGMENTS])
{
  const VkPhysicalDeviceMemoryProperties *memory = &self->memory;

  for (TdmHeap heap = 0; heap < TDM_N_SEGMENTS; heap++)
    segments[heap] = (TdmRdfSegment){ .heap = heap };
  for (uint32_t index = 0; index < memory->memoryHeapCount; index++)
    segments[tdm_gpu_classify_heap (self, index)].size += memory->memoryHeaps[index].size;
  segments[TDM_HEAP_INVISIBLE].base = segments[TDM_HEAP_LOCAL].size;
}

static void
put_text (FILE *out, const char *before, const char *text)
{
  fprintf (out, "%s\"", before);
  for (const unsigned char *at = (const unsigned char *) text; *at != '\0'; at++)
    if (*at < ' ' || *at == '"' || *at == '\\')
      fprintf (out, "\\u%04x", *at);
    else
      fputc (*at, out);
  fputc ('"', out);
}

const char *
tdm_get_system_root (void)
{
  const char *root = secure_getenv (TDM_ENV_SYSTEM_ROOT);

  return root != NULL ? root : "";
}

/* The value of the first line of a file that starts with @key, or "". It lies in @line. */
static const char *
read_setting (const char *path, const char *key, char line[MAX_LINE])
{
  char whole[PATH_MAX];

  snprintf (whole, sizeof whole, "%s%s", tdm_get_system_root (), path);

  FILE *file = fopen (whole, "re");
  bool found = false;

  while (file != NULL && !found && fgets (line, MAX_LINE, file) != NULL)
    found = strncmp (line, key, strlen (key)) == 0;
  if (file != NULL)
    fclose (file);
  if (!found)
    return "";

  char *value = line + strlen (key) + strspn (line + strlen (key), " \t:=\"");
  value[strcspn (value, "\"\n")] = '\0';
  return value;
}

/* Steam's containers, Flatpak and Toolbx show the host's files under /run/host. */
static void
put_system_name (FILE *out)
{
  static const char *const of_host[] = { "/run/host/os-release", "/run/host/etc/os-release",
                                         "/run/host/usr/lib/os-release" };
  char own_line[MAX_LINE];
  char host_line[MAX_LINE];
  char both[3 * MAX_LINE];
  const char *own = read_setting ("/etc/os-release", "PRETTY_NAME", own_line);
  const char *host = "";

  for (size_t i = 0; *host == '\0' && i < sizeof of_host / sizeof *of_host; i++)
    host = read_setting (of_host[i], "PRETTY_NAME", host_line);
  if (*host == '\0' || *own == '\0' || strcmp (host, own) == 0)
    snprintf (both, sizeof both, "%s", *host != '\0' ? host : own);
  else
    snprintf (both, sizeof both, "%s (container: %s)", host, own);
  put_text (out, "\"os\":{\"type\":\"Linux\",\"name\":", both);
}

static void
put_computer (FILE *out)
{
  struct utsname kernel = { 0 };
  char line[MAX_LINE];

  uname (&kernel);
  put_text (out, "\"cpus\":[{\"name\":", read_setting ("/proc/cpuinfo", "model name", line));
  fprintf (out, ",\"numLogicalCores\":%ld", sysconf (_SC_NPROCESSORS_ONLN));
  fprintf (out, ",\"numPhysicalCores\":%ld}],",
           strtol (read_setting ("/proc/cpuinfo", "cpu cores", line), NULL, 10));
  put_system_name (out);
  put_text (out, ",\"description\":", kernel.release);
  fprintf (out, ",\"memory\":{\"physical\":%" PRIu64 "}},",
           (uint64_t) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE));
}

static void
put_gpu (FILE *out, const TdmGpu *gpu)
{
  uint32_t version = gpu->properties.driverVersion;
  char number[64];

  if (gpu->properties.vendorID == VENDOR_NVIDIA)
    snprintf (number, sizeof number, "%u.%u.%u", version >> 22, version >> 14 & 0xff, version >> 6 & 0xff);
  else
    snprintf (number, sizeof number, "%u.%u.%u", version >> 22, version >> 12 & 0x3ff, version & 0xfff);
  put_text (out, "\"gpus\":[{\"name\":", gpu->properties.deviceName);
  fprintf (out,
           ",\"asic\":{\"ids\":{\"family\":%" PRIu32 ",\"device\":%" PRIu32 ",\"vendor\":%" PRIu32 "}}}],",
           ANY_FAMILY, gpu->properties.deviceID, gpu->properties.vendorID);
  put_text (out, "\"driver\":{\"name\":", gpu->driver.driverName);
  put_text (out,
            ",\"softwareVersion\":", gpu->driver.driverInfo[0] != '\0' ? gpu->driver.driverInfo : number);
  fputs ("},", out);
}

/* Under Wine the executable is Wine's own, and the command line has the program. Returns whether it does. */
static bool
find_windows_program (char path[PATH_MAX])
{
  FILE *file = fopen ("/proc/self/cmdline", "re");
  char *word = NULL;
  size_t size;
  bool found = false;

  while (file != NULL && !found && getdelim (&word, &size, '\0', file) > 0)
    found =
        strlen (word) > strlen (".exe") && strcasecmp (word + strlen (word) - strlen (".exe"), ".exe") == 0;
  if (found)
    snprintf (path, PATH_MAX, "%s", word);
  if (file != NULL)
    fclose (file);
  free (word);
  return found;
}

bool
tdm_process_is_wine (void)
{
  void *library = dlopen ("ntdll.so", RTLD_LAZY | RTLD_NOLOAD);

  return library != NULL && dlclose (library) == 0;
}

static void
put_memory (FILE *out, const TdmGpu *gpu)
{
  const VkPhysicalDeviceMemoryProperties *memory = &gpu->memory;

  fputs (",\"memoryHeaps\":[", out);
  for (uint32_t i = 0; i < memory->memoryHeapCount; i++)
    fprintf (out, "%s{\"kind\":%d,\"size\":%" PRIu64 "}", i > 0 ? "," : "", tdm_gpu_classify_heap (gpu, i),
             memory->memoryHeaps[i].size);
  fputs ("],\"memoryTypes\":[", out);
  for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
    fprintf (out, "%s{\"heap\":%" PRIu32 ",\"flags\":%" PRIu32 "}", i > 0 ? "," : "",
             memory->memoryTypes[i].heapIndex, memory->memoryTypes[i].propertyFlags);
  fputc (']', out);
}

static void
put_program (FILE *out, const TdmGpu *gpu)
{
  const char *name = program_invocation_short_name;
  char path[PATH_MAX] = "";
  char date[32] = "";
  struct tm now;

  if (tdm_process_is_wine () && find_windows_program (path))
    for (name = path + strlen (path); name > path && name[-1] != '\\' && name[-1] != '/';)
      name--;
  else if (readlink ("/proc/self/exe", path, sizeof path - 1) < 0)
    path[0] = '\0';
  if (localtime_r (&(time_t){ time (NULL) }, &now) != NULL)
    strftime (date, sizeof date, "%F %T", &now);
  put_text (out, "\"processes\":[{\"name\":", name);
  put_text (out, ",\"path\":", path);
  fprintf (out, ",\"processId\":%d}],\"tidemark\":{\"version\":%d", getpid (), TDM_RECORDING_VERSION);
  put_text (out, ",\"date\":", date);
  put_text (out, ",\"engine\":", gpu->engine);
  put_memory (out, gpu);
  fprintf (out, ",\"trueAddresses\":%d", gpu->has_true_addresses ? 1 : 0);
  fprintf (out, ",\"integrated\":%d,\"maxAllocations\":%" PRIu32 ",\"maxAllocationBytes\":%" PRIu64 "}",
           gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
               || gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
           gpu->properties.limits.maxMemoryAllocationCount, gpu->max_allocation_bytes & INT64_MAX);
}

char *
tdm_gpu_describe_system (const TdmGpu *self)
{
  char *json = NULL;
  size_t size;
  FILE *out = open_memstream (&json, &size);

  if (out == NULL)
    return NULL;
  fputc ('{', out);
  put_computer (out);
  put_gpu (out, self);
  put_program (out, self);
  fputc ('}', out);
  fclose (out);
  return json;
}
