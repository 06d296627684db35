/* SPDX-License-Identifier: MIT */
#pragma once

/* When a process and its launcher are killed together, the last calls stay in the backlog. Whoever comes next
 * writes them into the recording. Where that is not possible, the file stays as it is. */

/* For a reader, which has the file open as @fd. Any other kind of file is left alone. */
void tdm_recover_recording (int fd);
/* For all that this user has left behind, so that their memory is not held for ever. */
void tdm_recover_all_recordings (void);
