/* SPDX-License-Identifier: MIT */

#include "tdm-terms.h"

#include <glib/gi18n.h>

/* Both untranslated. A format string keeps its conversions. */
static const char *const tensor_terms[][2] = {
  { "Virtual", N_ ("Reserved") },
  { "Local", N_ ("Reserved") },
  { "Requested", N_ ("Reserved") },
  { "Bound", N_ ("Allocated") },
  { "Counted", N_ ("Memory") },
  { "Unbound", N_ ("Unallocated") },
  { "Unbound at %s", N_ ("Unallocated at %s") },
  { "Unbound %s · Largest gap %s", N_ ("Unallocated %s · Largest free block %s") },
  { "Largest gap", N_ ("Largest free block") },
  { "Virtual memory", N_ ("Reserved memory") },
  { "Bound memory", N_ ("Allocated memory") },
  { "Growth of bound memory", N_ ("Growth of allocated memory") },
  { "Peak virtual memory", N_ ("Peak reserved memory") },
  { "Virtual memory heap", N_ ("Reserved memory") },
  { "Resource usage count", N_ ("Number of tensors") },
  { "Resource usage size", N_ ("Allocated memory") },
  { "Buffer", N_ ("Tensor") },
  { "Resource", N_ ("Tensor") },
  { "Resources", N_ ("Tensors") },
  { "All resources", N_ ("All tensors") },
  { "Bound Resources", N_ ("Tensors") },
  { "Resource Overview", N_ ("Tensor Overview") },
  { "Resource List", N_ ("Tensor List") },
  { "Resource Details", N_ ("Tensor Details") },
  { "Create resource", N_ ("Allocate tensor") },
  { "Destroy resource", N_ ("Free tensor") },
  { "Allocate memory", N_ ("Reserve memory") },
  { "Free memory", N_ ("Release memory") },
  { "Allocation", N_ ("Segment") },
  { "Allocation %s", N_ ("Segment %s") },
  { "Allocations", N_ ("Segments") },
  { "All allocations", N_ ("All segments") },
  { "Allocation age", N_ ("Segment age") },
  { "Show Allocation", N_ ("Show Segment") },
  { "Frames", N_ ("Steps") },
  { "Frame", N_ ("Step") },
  { "Frame %u", N_ ("Step %u") },
  { "%s a frame", N_ ("%s a step") },
  { "By Usage", N_ ("Ungrouped") },
  { "Click a resource to see it in its allocation", N_ ("Click a tensor to see it in its segment") },
  { "How well are the allocations used?", N_ ("How well are the segments used?") },
  { "What happened to the chosen resource?", N_ ("What happened to the chosen tensor?") },
  { "Which resources came, went or stayed?", N_ ("Which tensors came, went or stayed?") },
  { "What did each frame do?", N_ ("What did each step do?") },
};

/* clang-format off */
static const char *const without_tensors[] = {
  "Usage", "Heap", "Preferred heap", "Actual heap", "In preferred heap", "Invisible", "Host", "Unspecified",
  "Committed", "Commit type", "Aliased", "Orphaned", "CPU mapped", "Bind age", "Format", "By Format", "By Kind",
  "Description", "Shader pipeline", "Descriptors", "Command buffer", "Internal", "Depth stencil",
  "Render target", "Texture", "Acceleration structure", "Submits", "Paged", "Allocated", "Freed",
  "Segment", "Commit limit", "Free", "Largest free", NULL,
};
static const char *const without_dumps[] = {
  "Created", "Destroyed", "Freed", "At", "Time", "Duration", "Ticks per second", "Events", "Frames",
  "Time of the peak", "Allocation age", "Creation age", "Bind age", "Actual heap", "In preferred heap",
  "CPU mapped", "Committed", "Orphaned", "Format", "By Format", "By Kind", NULL,
};
static const char *const without_either[] = {
  "Physical Memory", "In local", "In invisible", "In host", "Elsewhere", "Unmapped", "Committed in local",
  "Committed in invisible", "Committed in host", "Committed elsewhere", "Process id", "Streams", "Evicted",
  "External", "Marked", "Largest free or marked", "Change", "Locked", "Preference", NULL,
};
/* clang-format on */

const char *
tdm_term (TdmDialect dialect, const char *text)
{
  for (size_t i = 0; dialect == TDM_DIALECT_TENSORS && i < G_N_ELEMENTS (tensor_terms); i++)
    if (g_str_equal (text, _ (tensor_terms[i][0])))
      return _ (tensor_terms[i][1]);
  return text;
}

static bool
is_among (const char *title, const char *const *titles)
{
  while (*titles != NULL && !g_str_equal (title, _ (*titles)))
    titles++;
  return *titles != NULL;
}

bool
tdm_term_applies (TdmDialect dialect, const char *title)
{
  return dialect == TDM_DIALECT_GRAPHICS
         || !(is_among (title, without_either)
              || is_among (title, dialect == TDM_DIALECT_TENSORS ? without_tensors : without_dumps));
}
