/* SPDX-License-Identifier: MIT */

#pragma once

/* Which addresses the trace's allocations have. No two may overlap, although two devices, or a new device
 * and what an old one leaked, can have the same ones on the GPU. All of this needs the recorder's lock. */

#include <stdbool.h>
#include <stdint.h>

/* A trace has 48 bits of an address, and drivers may repeat the highest of them in the rest. */
#define TDM_ADDRESS_LIMIT (UINT64_C (1) << 48)

/* Takes the GPU's own @address, unless some of those @size bytes are taken. */
bool tdm_address_space_claim (uint64_t address, uint64_t size);
/* Takes an address that nothing had before, and returns it. */
uint64_t tdm_address_space_invent (uint64_t size);
void tdm_address_space_release (uint64_t address);

/* From now on, invents only addresses far from where drivers begin to hand out theirs. */
void tdm_address_space_make_way (void);
/* For a forked child. */
void tdm_address_space_forget_all (void);
