/* SPDX-License-Identifier: MIT */
#pragma once

/* Rust's symbols, in both of its manglings, as short names such as wgpu_core::device::Device::create_buffer.
 * Hashes and generic arguments are left out. A method goes by its type, or where that has no path, by its
 * trait or its module. */

/* To release with g_free(). NULL unless @symbol is Rust's. */
char *tdm_rust_demangle (const char *symbol);
