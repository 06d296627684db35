/* SPDX-License-Identifier: MIT */

#pragma once

/* All that a RESOURCE_CREATE says about its resource. */

#include "events/tdm-field-info.h"

/* As they lie from version 1.6 on. */
const TdmFieldInfo *tdm_description_get_fields (TdmResourceType type);

/* @token is the whole RESOURCE_CREATE; @narrow, whether it is older than version 1.6. */
void tdm_description_visit_fields (const uint8_t *token, bool narrow, const TdmFieldVisitor *visitor);
