/* SPDX-License-Identifier: MIT */

#pragma once

/* Follows a recording that grows, by reading only its new chunks. One thread at a time may use it. */

#include <gio/gio.h>

#include "tdm-tail.h"

typedef struct _TdmFollower TdmFollower;

TdmFollower *tdm_follower_new (void);
TdmFollower *tdm_follower_ref (TdmFollower *self);
void tdm_follower_unref (TdmFollower *self);

/* What the file has beyond @trace, its latest whole reading. The first call goes through all of the file.
 * NULL if it cannot be read, or is cancelled; a whole reading tells why. */
TdmTail *tdm_follower_read (TdmFollower *self, const TdmTrace *trace, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmFollower, tdm_follower_unref)
