/* SPDX-License-Identifier: MIT */

/* What following uses costs. These are for the mock layer with MOCK_DOES_NO_WORK, which leaves only the
 * recorder's own time. Each prints nanoseconds. */

#include <time.h>

#include "use-kit.h"

#define N_DRAWS 10000
#define N_SETS 2000
#define TEXTURES_IN_SET 4
#define N_FRAMES 100
#define TABLE_SIZE 100000
#define SMALL_TABLE_SIZE 1000
#define CHANGES_IN_FRAME 16
#define FRAMES_IN_HOUR (60 * 60 * 60)
#define FRAMES_IN_FLIGHT 3

/* Of this thread, so that a busy machine matters little. */
static double
get_cpu_ns (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return (double) time.tv_sec * 1e9 + (double) time.tv_nsec;
}

static VkImageView
make_texture (void)
{
  return make_picture ("texture", 1).view;
}

static VkDescriptorSet
make_material (const Program *program)
{
  VkDescriptorSet set = make_set (program);

  for (uint32_t i = 0; i < TEXTURES_IN_SET; i++)
    write_views (set, 0, i, 1, (VkImageView[]){ make_texture () });
  return set;
}

static void
begin_again (VkCommandBuffer commands)
{
  check (
      vkBeginCommandBuffer (commands, INFO (CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
}

/* Each draw binds a set and a mesh. Returns the time of a command, and adds to that of the submits. */
static double
play_frames (double *submitting)
{
  static VkDescriptorSet sets[N_SETS];
  static VkBuffer meshes[N_SETS];
  double recording = 0;

  open_for_uses (NULL);

  Program program =
      make_program (VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, (uint32_t[]){ TEXTURES_IN_SET, 0 }, 0, N_SETS);
  VkCommandBuffer commands = begin_commands (command_pool);

  for (size_t i = 0; i < N_SETS; i++)
    {
      sets[i] = make_material (&program);
      meshes[i] = make_buffer ("mesh", VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    }
  for (int frame = 0; frame < N_FRAMES; frame++)
    {
      double start = get_cpu_ns ();

      begin_again (commands);
      for (size_t i = 0; i < N_DRAWS; i++)
        {
          size_t model = i * 7 % N_SETS;

          vkCmdBindDescriptorSets (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program.layout, 0, 1,
                                   &sets[model], 0, NULL);
          vkCmdBindVertexBuffers (commands, 0, 1, &meshes[model], &(VkDeviceSize){ 0 });
          vkCmdDraw (commands, 3, 1, 0, 0);
        }

      double recorded = get_cpu_ns ();

      submit (commands);
      end_frame ();
      recording += recorded - start;
      *submitting += get_cpu_ns () - recorded;
    }
  return recording / (3.0 * N_DRAWS * N_FRAMES);
}

static void
command_cost (void)
{
  printf ("%.1f\n", play_frames (&(double){ 0 }));
}

static void
submit_cost (void)
{
  double submitting = 0;

  play_frames (&submitting);
  printf ("%.0f\n", submitting / N_FRAMES);
}

/* The time of a frame after the first, in which a few entries of the table change. */
static void
play_table (uint32_t size)
{
  VkImageView *views = calloc (size, sizeof (VkImageView));
  const int n_frames = 20 * N_FRAMES;

  open_for_uses (NULL);

  Program program = make_program (VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, (uint32_t[]){ size, 0 }, 0, 1);
  VkDescriptorSet table = make_set (&program);
  VkCommandBuffer commands = begin_commands (command_pool);

  for (uint32_t i = 0; i < size; i++)
    {
      views[i] = make_texture ();
      write_views (table, 0, i, 1, &views[i]);
    }
  dispatch (commands, &program, table);
  submit (commands);

  double start = get_cpu_ns ();

  for (int frame = 0; frame < n_frames; frame++)
    {
      for (uint32_t i = 0; i < CHANGES_IN_FRAME; i++)
        write_views (table, 0, i, 1, &views[(i + frame) % (2 * CHANGES_IN_FRAME)]);
      resubmit (commands);
      end_frame ();
    }
  printf ("%.0f\n", (get_cpu_ns () - start) / n_frames);
  free (views);
}

static void
large_table (void)
{
  play_table (TABLE_SIZE);
}

static void
small_table (void)
{
  play_table (SMALL_TABLE_SIZE);
}

/* Each frame in flight has its own materials and targets. */
static void
steady_hour (void)
{
  const uint32_t n_materials = 100;
  const uint32_t n_targets = 8;
  VkCommandBuffer frames[FRAMES_IN_FLIGHT];

  open_for_uses (NULL);

  Program program = make_program (VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, (uint32_t[]){ TEXTURES_IN_SET, 0 }, 0,
                                  FRAMES_IN_FLIGHT * n_materials);

  for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++)
    {
      frames[i] = begin_commands (command_pool);
      for (uint32_t k = 0; k < n_materials; k++)
        dispatch (frames[i], &program, make_material (&program));
      for (uint32_t k = 0; k < n_targets; k++)
        {
          begin_rendering (frames[i], make_picture ("target", 1), VK_ATTACHMENT_LOAD_OP_CLEAR, 1);
          vkCmdEndRendering (frames[i]);
        }
      check (vkEndCommandBuffer (frames[i]));
    }
  for (int frame = 0; frame < FRAMES_IN_HOUR; frame++)
    {
      resubmit (frames[frame % FRAMES_IN_FLIGHT]);
      end_frame ();
    }
}

const Scene use_cost_scenes[] = {
  { .name = "command-cost", .play = command_cost }, { .name = "submit-cost", .play = submit_cost },
  { .name = "large-table", .play = large_table },   { .name = "small-table", .play = small_table },
  { .name = "steady-hour", .play = steady_hour },   { .name = NULL },
};
