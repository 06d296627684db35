/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdbool.h>

typedef struct
{
  double x;
  double y;
  double width;
  double height;
} TdmRect;

static inline TdmRect
tdm_rect_at (double x, double y, double width, double height)
{
  return (TdmRect){ .x = x, .y = y, .width = width, .height = height };
}

static inline bool
tdm_rect_contains (TdmRect rect, double x, double y)
{
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}
