/* SPDX-License-Identifier: MIT */

#pragma once

/* Paths tell who somebody is and how their machine is laid out, which a ticket has no need of. */

/* UTF-8 @text with “~” for each home folder, and only the last three parts of any longer path to a program's
 * file. */
char *tdm_text_hide_homes (const char *text);
