/* SPDX-License-Identifier: MIT */

#pragma once

/* Begins the function that `ld --wrap=name` calls in place of @name, which is then __real_name. */
#define WRAP(Result, name, ...)                                                                              \
  Result __real_##name (__VA_ARGS__);                                                                        \
  Result __wrap_##name (__VA_ARGS__);                                                                        \
  Result __wrap_##name (__VA_ARGS__)
