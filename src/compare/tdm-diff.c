/* SPDX-License-Identifier: MIT */

/* Myers's algorithm, cut off after a number of edits and started again from the furthest point that it
 * reached. Where that is not enough, keys that occur once on each side anchor the rows first. */

#include "tdm-diff.h"

#include "tdm-sort.h"

#define MAX_EDITS 256
#define UNREACHED (-1)

/* The keys from @from up to @to on each side. */
typedef struct
{
  uint32_t from[2];
  uint32_t to[2];
} Window;

typedef struct
{
  const uint64_t *keys[2];
  uint32_t *matches;
  GCancellable *cancellable;
  /* How far along the left a path of so many edits gets on each diagonal, which is left less right. */
  int64_t reach[MAX_EDITS + 1][2 * MAX_EDITS + 3];
} Diff;

#define REACH(self, edits, diagonal) ((self)->reach[edits][MAX_EDITS + 1 + (diagonal)])

/* Where the best path of @edits edits enters the diagonal, before any matches; and in *@from, out of which.
 */
static int64_t
enter_diagonal (const Diff *self, const Window *window, int edits, int diagonal, int *from)
{
  int64_t down = diagonal < edits - 1 ? REACH (self, edits - 1, diagonal + 1) : UNREACHED;
  int64_t right = diagonal > 1 - edits ? REACH (self, edits - 1, diagonal - 1) : UNREACHED;

  if (down - diagonal > (int64_t) window->to[1] - window->from[1])
    down = UNREACHED;
  right = right != UNREACHED && right < (int64_t) window->to[0] - window->from[0] ? right + 1 : UNREACHED;
  *from = down >= right ? diagonal + 1 : diagonal - 1;
  return MAX (down, right);
}

static int64_t
slide (const Diff *self, const Window *window, int diagonal, int64_t x)
{
  const uint64_t *left = self->keys[0] + window->from[0];
  const uint64_t *right = self->keys[1] + window->from[1];
  int64_t end =
      MIN ((int64_t) window->to[0] - window->from[0], (int64_t) window->to[1] - window->from[1] + diagonal);

  while (x != UNREACHED && x < end && left[x] == right[x - diagonal])
    x++;
  return x;
}

static void
keep_path (Diff *self, const Window *window, int edits, int diagonal)
{
  for (int from = 0; edits >= 0; edits--, diagonal = from)
    for (int64_t x = edits > 0 ? enter_diagonal (self, window, edits, diagonal, &from) : 0;
         x < REACH (self, edits, diagonal); x++)
      self->matches[window->from[0] + x] = window->from[1] + x - diagonal;
}

/* Sets *@edits and *@diagonal to the best path, and returns whether it reaches the window's end. */
static bool
find_path (Diff *self, const Window *window, int *edits, int *diagonal)
{
  int64_t whole = (int64_t) window->to[0] - window->from[0] + window->to[1] - window->from[1];
  int64_t furthest = UNREACHED;

  for (int made = 0; made <= MAX_EDITS && furthest < whole; made++)
    for (int along = -made, from; along <= made; along += 2)
      {
        int64_t x =
            slide (self, window, along, made > 0 ? enter_diagonal (self, window, made, along, &from) : 0);

        REACH (self, made, along) = x;
        if (x != UNREACHED && 2 * x - along > furthest)
          {
            furthest = 2 * x - along;
            *edits = made;
            *diagonal = along;
          }
      }
  return furthest == whole;
}

static void
match_stepwise (Diff *self, Window window)
{
  while (window.from[0] < window.to[0] && window.from[1] < window.to[1]
         && !g_cancellable_is_cancelled (self->cancellable))
    {
      int edits = 0;
      int diagonal = 0;

      find_path (self, &window, &edits, &diagonal);
      keep_path (self, &window, edits, diagonal);
      window.from[0] += REACH (self, edits, diagonal);
      window.from[1] += REACH (self, edits, diagonal) - diagonal;
    }
}

/* The keys that occur once on each side, as their left place and their right one, by the left. */
static GArray *
list_unique (const Diff *self, const Window *window)
{
  size_t length = (size_t) window->to[0] + window->to[1];
  g_autofree TdmPair *all = g_new (TdmPair, length);
  GArray *unique = g_array_new (FALSE, FALSE, sizeof (TdmPair));

  for (uint32_t i = 0; i < length; i++)
    all[i] = (TdmPair){ .key = i < window->to[0] ? self->keys[0][i] : self->keys[1][i - window->to[0]],
                        .value = i };
  tdm_sort_pairs (all, length);
  for (size_t first = 0, end; first < length; first = end)
    {
      for (end = first + 1; end < length && all[end].key == all[first].key;)
        end++;
      if (end == first + 2 && all[first].value < window->to[0] && all[first + 1].value >= window->to[0])
        g_array_append_vals (
            unique, &(TdmPair){ .key = all[first].value, .value = all[first + 1].value - window->to[0] }, 1);
    }
  tdm_sort_pairs ((TdmPair *) unique->data, unique->len);
  return unique;
}

/* Keeps the longest run of unique keys that ascends on both sides, and matches what lies between them. */
static void
match_between_anchors (Diff *self, Window window)
{
  g_autoptr (GArray) unique = list_unique (self, &window);
  const TdmPair *pairs = (const TdmPair *) unique->data;
  g_autofree uint64_t *lowest_ends = g_new (uint64_t, unique->len + 1);
  g_autofree uint32_t *lasts = g_new (uint32_t, unique->len + 1);
  g_autofree uint32_t *previous = g_new (uint32_t, unique->len + 1);
  size_t longest = 0;

  for (uint32_t i = 0; i < unique->len; i++)
    {
      size_t length = longest > 0 ? tdm_count_up_to (lowest_ends, longest, pairs[i].value) : 0;

      previous[i] = length > 0 ? lasts[length - 1] : TDM_NONE;
      lowest_ends[length] = pairs[i].value;
      lasts[length] = i;
      longest = MAX (longest, length + 1);
    }
  for (uint32_t i = longest > 0 ? lasts[longest - 1] : TDM_NONE; i != TDM_NONE; i = previous[i])
    {
      self->matches[pairs[i].key] = pairs[i].value;
      match_stepwise (self, (Window){ .from = { pairs[i].key + 1, pairs[i].value + 1 },
                                      .to = { window.to[0], window.to[1] } });
      window.to[0] = pairs[i].key;
      window.to[1] = pairs[i].value;
    }
  match_stepwise (self, window);
}

uint32_t *
tdm_diff_match (const uint64_t *left, uint32_t n_left, const uint64_t *right, uint32_t n_right,
                GCancellable *cancellable)
{
  g_autofree Diff *self = g_new0 (Diff, 1);
  Window whole = { .to = { n_left, n_right } };
  int edits = 0;
  int diagonal = 0;

  self->keys[0] = left;
  self->keys[1] = right;
  self->cancellable = cancellable;
  self->matches = memset (g_new (uint32_t, n_left + 1), 0xff, n_left * sizeof (uint32_t));
  if (n_left == 0 || n_right == 0)
    return self->matches;
  if (find_path (self, &whole, &edits, &diagonal))
    keep_path (self, &whole, edits, diagonal);
  else
    match_between_anchors (self, whole);
  return self->matches;
}
