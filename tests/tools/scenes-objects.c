/* SPDX-License-Identifier: MIT */

/* Scenes of objects that have no memory of their own. */

#include <pthread.h>

#include "scene.h"

enum
{
  N_THREADS = 4,
  N_FRAMES = 40,
  SETS_A_FRAME = 5000,
  BUFFERS_A_FRAME = 52
};

static VkDescriptorSetLayout layout;

static VkDescriptorPool
create_descriptor_pool (uint32_t n_sets)
{
  VkDescriptorPoolSize size = { .type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .descriptorCount = n_sets };
  VkDescriptorPool pool;

  check (vkCreateDescriptorPool (
      device,
      &(VkDescriptorPoolCreateInfo){ .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = n_sets,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &size },
      NULL, &pool));
  return pool;
}

static void
allocate_sets (VkDescriptorPool pool, uint32_t count)
{
  VkDescriptorSetAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .pNext = NULL,
                                       .descriptorPool = pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &layout };
  VkDescriptorSet set;

  for (uint32_t i = 0; i < count; i++)
    check (vkAllocateDescriptorSets (device, &info, &set));
}

static void
open_with_layout (void)
{
  VkDescriptorSetLayoutBinding binding = { .binding = 0,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                           .descriptorCount = 1,
                                           .stageFlags = VK_SHADER_STAGE_ALL };

  open_device (NULL, false);
  check (vkCreateDescriptorSetLayout (
      device,
      &(VkDescriptorSetLayoutCreateInfo){ .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = 1,
                                          .pBindings = &binding },
      NULL, &layout));
}

__attribute__ ((noinline)) static VkSampler
make_sampler (void)
{
  VkSampler sampler;

  check (vkCreateSampler (device, &(VkSamplerCreateInfo){ .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO },
                          NULL, &sampler));
  name_object (VK_OBJECT_TYPE_SAMPLER, (uint64_t) sampler, "trilinear");
  return sampler;
}

/* Leaves two sets, one command buffer and three samplers. */
static void
play_objects (void)
{
  open_with_layout ();

  VkDescriptorPool reset = create_descriptor_pool (8), destroyed = create_descriptor_pool (8);
  VkCommandPool commands = create_command_pool ();

  allocate_sets (reset, 5);
  allocate_sets (destroyed, 7);
  check (vkResetDescriptorPool (device, reset, 0));
  allocate_sets (reset, 2);
  vkDestroyDescriptorPool (device, destroyed, NULL);
  for (int i = 0; i < 3; i++)
    begin_commands (commands);
  vkDestroyCommandPool (device, commands, NULL);
  begin_commands (create_command_pool ());
  for (int i = 0; i < 4; i++)
    {
      VkSampler sampler = make_sampler ();

      if (i == 1)
        vkDestroySampler (device, sampler, NULL);
    }
}

static void *
draw_frames (void *unused)
{
  VkDescriptorPool sets = create_descriptor_pool (SETS_A_FRAME / N_THREADS);
  VkCommandPool pool = create_command_pool ();
  VkCommandBuffer commands[BUFFERS_A_FRAME / N_THREADS];

  for (int frame = 0; frame < N_FRAMES; frame++)
    {
      allocate_sets (sets, SETS_A_FRAME / N_THREADS);
      for (int i = 0; i < BUFFERS_A_FRAME / N_THREADS; i++)
        commands[i] = begin_commands (pool);
      vkFreeCommandBuffers (device, pool, BUFFERS_A_FRAME / N_THREADS, commands);
      check (vkResetDescriptorPool (device, sets, 0));
    }
  return NULL;
}

/* Prints the nanoseconds of the clock that an object took, from its making to its end. */
static void
play_sets (void)
{
  pthread_t threads[N_THREADS];

  open_with_layout ();

  double start = now_ns ();

  for (int i = 0; i < N_THREADS; i++)
    pthread_create (&threads[i], NULL, draw_frames, NULL);
  for (int i = 0; i < N_THREADS; i++)
    pthread_join (threads[i], NULL);
  printf ("%.0f\n", (now_ns () - start) / (N_FRAMES * (SETS_A_FRAME + BUFFERS_A_FRAME)));
}

const Scene object_scenes[] = { { "objects", play_objects }, { "sets", play_sets }, { NULL } };
