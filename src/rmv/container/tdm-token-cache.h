/* SPDX-License-Identifier: MIT */

#pragma once

/* Once they are replayed, only the event list needs a file's tokens. So those of a large file are given back
 * to the system, and a part is read again, into its old place, when it is asked for. */

#include "container/tdm-container.h"

/* Takes @parts (TdmPart), and borrows the container. */
TdmTokenCache *tdm_token_cache_new (const TdmContainer *container, GArray *parts);
void tdm_token_cache_free (TdmTokenCache *self);
/* Takes the file that the parts are in. Call it before the others. */
void tdm_token_cache_set_source (TdmTokenCache *self, TdmSource *source);

/* Lets go of a stream's tokens before @end, which no thread may be reading. */
void tdm_token_cache_release (TdmTokenCache *self, uint32_t stream, const uint8_t *end);

/* Makes sure of the bytes from @first to @last, for good. Any thread may call it. Returns false if the file
 * no longer has them, which the cache remembers. */
bool tdm_token_cache_restore (TdmTokenCache *self, const uint8_t *first, const uint8_t *last);
bool tdm_token_cache_has_failed (const TdmTokenCache *self);
