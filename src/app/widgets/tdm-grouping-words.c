/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-grouping-words.h"

#include <glib/gi18n.h>

const TdmWord tdm_grouping_choices[TDM_N_GROUPINGS + 1] = {
  [TDM_GROUP_BY_FAMILY] = { .title = N_ ("By Family"),
                            .explanation = N_ ("A family is all whose names differ only in their numbers.") },
  [TDM_GROUP_BY_FOLDER] = { .title = N_ ("By Folder"),
                            .explanation = N_ ("A folder is the first part of a name, up to its slash.") },
  [TDM_GROUP_BY_CALL_SITE] = { .title = N_ ("By Call Site"),
                               .explanation = N_ ("The call site is the program’s own line that made it."),
                               .needs = TDM_HAS_STACKS },
  [TDM_GROUP_BY_FORMAT] = { .title = N_ ("By Format"),
                            .explanation = N_ ("Images are grouped by their pixel format."),
                            .needs = TDM_HAS_DRIVER_DETAIL },
  [TDM_GROUP_BY_NAME] = { .title = N_ ("By Exact Name"),
                          .explanation = N_ ("Only those with the very same name are grouped.") },
  [TDM_GROUP_BY_KIND] = { .title = N_ ("By Kind"),
                          .explanation =
                              N_ ("The kind is the usage, or the Vulkan type of an object without memory."),
                          .needs = TDM_HAS_USAGES },
  [TDM_GROUP_BY_ROLE] = { .title = N_ ("By Role"),
                          .explanation =
                              N_ ("The role is what a tensor is for, as guessed from its call stack."),
                          .needs = TDM_HAS_ROLES },
  [TDM_GROUP_BY_USE] = { .title = N_ ("By Activity"),
                         .explanation = N_ ("What is in use lately, idle, never used, or of unknown use."),
                         .needs = TDM_HAS_USES },
  [TDM_UNGROUPED] = { .title = N_ ("Ungrouped") },
};
