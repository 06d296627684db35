/* SPDX-License-Identifier: MIT */

/* Work for the GPU to time, in each place where a timestamp needs care. */

#include "scene.h"

#include <inttypes.h>

#define SIDE 512
#define N_VIEWS 2
#define MOST_RUN_AT_ONCE 3
#define PICTURE_SIZE ((VkDeviceSize) SIDE * SIDE * 4 * N_VIEWS)
#define FORMAT VK_FORMAT_R8G8B8A8_UNORM

static const VkRect2D whole = { .extent = { .width = SIDE, .height = SIDE } };
static VkCommandPool pool;
static VkImage image;
static VkImageView view;

static void
make_target (void)
{
  VkImageSubresourceRange all = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                  .baseMipLevel = 0,
                                  .levelCount = 1,
                                  .baseArrayLayer = 0,
                                  .layerCount = N_VIEWS };
  VkPhysicalDeviceVulkan11Features older = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                             .multiview = VK_TRUE };
  VkPhysicalDeviceVulkan12Features middle = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .pNext = &older,
                                              .timelineSemaphore = VK_TRUE };
  VkPhysicalDeviceVulkan13Features newer = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                             .pNext = &middle,
                                             .synchronization2 = VK_TRUE,
                                             .dynamicRendering = VK_TRUE };

  device_features = &newer;
  open_device (NULL, false);
  device_features = NULL;
  pool = create_command_pool ();
  check (vkCreateImage (device,
                        &(VkImageCreateInfo){ .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                              .pNext = NULL,
                                              .flags = 0,
                                              .imageType = VK_IMAGE_TYPE_2D,
                                              .format = FORMAT,
                                              .extent = { .width = SIDE, .height = SIDE, .depth = 1 },
                                              .mipLevels = 1,
                                              .arrayLayers = N_VIEWS,
                                              .samples = VK_SAMPLE_COUNT_1_BIT,
                                              .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                       | VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                                                       | VK_IMAGE_USAGE_TRANSFER_DST_BIT },
                        NULL, &image));
  name_object (VK_OBJECT_TYPE_IMAGE, (uint64_t) image, "canvas");
  check (vkBindImageMemory (device, image, allocate (2 * PICTURE_SIZE), 0));
  check (vkCreateImageView (device,
                            &(VkImageViewCreateInfo){ .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                      .pNext = NULL,
                                                      .flags = 0,
                                                      .image = image,
                                                      .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                                      .format = FORMAT,
                                                      .subresourceRange = all },
                            NULL, &view));

  VkCommandBuffer commands = begin_commands (pool);

  vkCmdPipelineBarrier (commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                        NULL, 0, NULL, 1,
                        &(VkImageMemoryBarrier){ .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                                 .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                 .image = image,
                                                 .subresourceRange = all });
  vkCmdClearColorImage (commands, image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){ 0 }, 1, &all);
  submit (commands);
}

static void
begin_label (VkCommandBuffer commands, const char *name)
{
  CALL (vkCmdBeginDebugUtilsLabelEXT)
  (commands, &(VkDebugUtilsLabelEXT){
                 .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pNext = NULL, .pLabelName = name });
}

static void
begin_pass (VkCommandBuffer commands, VkRenderingFlags flags, uint32_t views)
{
  VkRenderingAttachmentInfo colour = { .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .pNext = NULL,
                                       .imageView = view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL };

  vkCmdBeginRendering (commands, &(VkRenderingInfo){ .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .pNext = NULL,
                                                     .flags = flags,
                                                     .renderArea = whole,
                                                     .layerCount = 1,
                                                     .viewMask = views,
                                                     .colorAttachmentCount = 1,
                                                     .pColorAttachments = &colour });
}

/* Each coat is a little smaller than the last, so all of them show. */
static void
paint (VkCommandBuffer commands, const char *name, uint32_t n_coats)
{
  static uint32_t n_strokes;

  begin_label (commands, name);
  n_strokes++;
  for (uint32_t i = 0; i < n_coats; i++)
    vkCmdClearAttachments (
        commands, 1,
        &(VkClearAttachment){ .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                              .colorAttachment = 0,
                              .clearValue = { { { (float) i / 255, (float) n_strokes / 16, 0, 1 } } } },
        1,
        &(VkClearRect){ .rect = { .extent = { .width = SIDE - 8 * n_strokes, .height = SIDE - i / 4 } },
                        .baseArrayLayer = 0,
                        .layerCount = 1 });
  CALL (vkCmdEndDebugUtilsLabelEXT) (commands);
}

static void
paint_pass (VkCommandBuffer commands, const char *name, uint32_t n_coats, VkRenderingFlags flags,
            uint32_t views)
{
  begin_pass (commands, flags, views);
  paint (commands, name, n_coats);
  vkCmdEndRendering (commands);
}

static VkCommandBuffer
begin_named (const char *name, VkCommandBufferLevel level, VkCommandBufferUsageFlags flags)
{
  VkCommandBufferInheritanceRenderingInfo pass = {
    .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
    .colorAttachmentCount = 1,
    .pColorAttachmentFormats = &(VkFormat){ FORMAT },
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT
  };
  VkCommandBuffer commands;

  check (vkAllocateCommandBuffers (
      device,
      &(VkCommandBufferAllocateInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                      .pNext = NULL,
                                      .commandPool = pool,
                                      .level = level,
                                      .commandBufferCount = 1 },
      &commands));
  name_object (VK_OBJECT_TYPE_COMMAND_BUFFER, (uint64_t) commands, name);
  check (vkBeginCommandBuffer (
      commands, &(VkCommandBufferBeginInfo){
                    .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                    .pNext = NULL,
                    .flags = flags,
                    .pInheritanceInfo = &(VkCommandBufferInheritanceInfo){
                        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .pNext = &pass } }));
  return commands;
}

/* An allocation marks the moment at which the fence was seen. */
static void
run (const VkCommandBuffer *commands, uint32_t count)
{
  static bool uses_second_form;
  VkCommandBufferSubmitInfo infos[MOST_RUN_AT_ONCE];
  VkFence fence;

  for (uint32_t i = 0; i < count; i++)
    infos[i] = (VkCommandBufferSubmitInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                            .pNext = NULL,
                                            .commandBuffer = commands[i] };
  check (vkCreateFence (device, &(VkFenceCreateInfo){ .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO }, NULL,
                        &fence));
  uses_second_form = !uses_second_form;
  if (uses_second_form)
    check (vkQueueSubmit2 (queue, 1,
                           &(VkSubmitInfo2){ .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                             .commandBufferInfoCount = count,
                                             .pCommandBufferInfos = infos },
                           fence));
  else
    check (vkQueueSubmit (queue, 1,
                          &(VkSubmitInfo){ .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                           .commandBufferCount = count,
                                           .pCommandBuffers = commands },
                          fence));
  check (vkWaitForFences (device, 1, &fence, VK_TRUE, UINT64_MAX));
  vkFreeMemory (device, allocate (MIB), NULL);
  vkDestroyFence (device, fence, NULL);
}

static void
print_picture_hash (void)
{
  VkBuffer buffer = create_buffer ("picture", PICTURE_SIZE, VK_BUFFER_USAGE_TRANSFER_DST_BIT, NULL);
  VkDeviceMemory memory = allocate (PICTURE_SIZE);
  VkCommandBuffer commands = begin_commands (pool);
  uint64_t hash = 0;
  void *pixels;

  check (vkBindBufferMemory (device, buffer, memory, 0));
  vkCmdCopyImageToBuffer (
      commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1,
      &(VkBufferImageCopy){ .imageSubresource = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                                  .mipLevel = 0,
                                                  .baseArrayLayer = 0,
                                                  .layerCount = N_VIEWS },
                            .imageExtent = { .width = SIDE, .height = SIDE, .depth = 1 } });
  submit (commands);
  check (vkMapMemory (device, memory, 0, PICTURE_SIZE, 0, &pixels));
  for (size_t i = 0; i < PICTURE_SIZE; i++)
    hash = hash * 31 + ((const uint8_t *) pixels)[i];
  printf ("%" PRIu64 "\n", hash);
}

static void
play_timed (void)
{
  make_target ();

  VkCommandBuffer again = begin_named ("again", VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0);

  begin_label (again, "both");
  paint_pass (again, "light", 20, 0, 0);
  paint_pass (again, "heavy", 200, 0, 0);
  CALL (vkCmdEndDebugUtilsLabelEXT) (again);
  check (vkEndCommandBuffer (again));
  for (int i = 0; i < 5; i++)
    run (&again, 1);

  VkCommandBuffer inner = begin_named ("inner", VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                       VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
  VkCommandBuffer odd = begin_named ("odd", VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0);

  paint (inner, "in secondary", 4);
  check (vkEndCommandBuffer (inner));
  paint_pass (odd, "two views", 4, 0, (1 << N_VIEWS) - 1);
  begin_pass (odd, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT, 0);
  vkCmdExecuteCommands (odd, 1, &inner);
  vkCmdEndRendering (odd);
  for (int i = 0; i < 300; i++)
    {
      begin_label (odd, "many");
      CALL (vkCmdEndDebugUtilsLabelEXT) (odd);
    }
  check (vkEndCommandBuffer (odd));
  run (&odd, 1);

  VkCommandBuffer halves[] = { begin_named ("suspends", VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0),
                               begin_named ("resumes", VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0) };

  paint_pass (halves[0], "first half", 4, VK_RENDERING_SUSPENDING_BIT, 0);
  paint_pass (halves[1], "second half", 4, VK_RENDERING_RESUMING_BIT, 0);
  check (vkEndCommandBuffer (halves[0]));
  check (vkEndCommandBuffer (halves[1]));
  run (halves, 2);

  VkCommandBuffer twice =
      begin_named ("twice", VK_COMMAND_BUFFER_LEVEL_PRIMARY, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);

  paint_pass (twice, "simultaneous", 4, 0, 0);
  check (vkEndCommandBuffer (twice));
  run ((VkCommandBuffer[]){ twice, twice }, 2);
  print_picture_hash ();
}

static void
end_label (VkCommandBuffer commands)
{
  CALL (vkCmdEndDebugUtilsLabelEXT) (commands);
}

/* The three are recorded in reverse, so nothing has told of a suspension when the first labels come. */
static void
play_suspended (void)
{
  make_target ();

  VkCommandBuffer thirds[] = { begin_named ("suspends", VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0),
                               begin_named ("idles", VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0),
                               begin_named ("resumes", VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0) };

  begin_label (thirds[1], "in between");
  end_label (thirds[1]);
  begin_label (thirds[2], "around the rest");
  paint_pass (thirds[2], "second half", 4, VK_RENDERING_RESUMING_BIT, 0);
  end_label (thirds[2]);
  begin_label (thirds[0], "clear");
  vkCmdClearColorImage (thirds[0], image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){ 0 }, 1,
                        &(VkImageSubresourceRange){
                            .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1 });
  end_label (thirds[0]);
  paint_pass (thirds[0], "first half", 4, VK_RENDERING_SUSPENDING_BIT, 0);
  for (size_t i = 0; i < MOST_RUN_AT_ONCE; i++)
    check (vkEndCommandBuffer (thirds[i]));
  run (thirds, MOST_RUN_AT_ONCE);
}

/* Three views do not divide a block of queries. */
static void
play_multiview (void)
{
  VkSubpassDescription2 subpass = { .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, .viewMask = 7 };
  VkRenderPassCreateInfo2 pass = { .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass };
  VkFramebufferCreateInfo framebuffer = {
    .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, .width = SIDE, .height = SIDE, .layers = 1
  };
  VkRenderPassBeginInfo begin = { .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, .renderArea = whole };

  make_target ();
  check (vkCreateRenderPass2 (device, &pass, NULL, &begin.renderPass));
  framebuffer.renderPass = begin.renderPass;
  check (vkCreateFramebuffer (device, &framebuffer, NULL, &begin.framebuffer));

  VkCommandBuffer commands = begin_commands (pool);

  vkCmdBeginRenderPass (commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  for (int i = 0; i < 100; i++)
    {
      begin_label (commands, "eyes");
      end_label (commands);
    }
  vkCmdEndRenderPass (commands);
  submit (commands);
}

/* Each submit waits for the host, which stays half of them behind. Prints what one took in nanoseconds.
 * N_SUBMITS in the environment sets how many there are. */
static void
play_wait_before_signal (void)
{
  const char *wanted = getenv ("N_SUBMITS");
  uint64_t n_submits = wanted != NULL ? strtoull (wanted, NULL, 10) : 300;
  VkSemaphoreTypeCreateInfo type = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                     .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE };
  VkSemaphoreCreateInfo semaphore = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type };
  VkSemaphoreSignalInfo signal = { .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO };
  VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

  alarm (50);
  make_target ();
  check (vkCreateSemaphore (device, &semaphore, NULL, &signal.semaphore));

  double start = now_ns ();

  for (uint64_t value = 1; value <= n_submits; value++)
    {
      VkCommandBuffer commands = begin_named ("waits", VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0);
      VkTimelineSemaphoreSubmitInfo values = { .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .waitSemaphoreValueCount = 1,
                                               .pWaitSemaphoreValues = &value };
      VkSubmitInfo info = { .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .pNext = &values,
                            .waitSemaphoreCount = 1,
                            .pWaitSemaphores = &signal.semaphore,
                            .pWaitDstStageMask = &stage,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands };

      check (vkEndCommandBuffer (commands));
      check (vkQueueSubmit (queue, 1, &info, VK_NULL_HANDLE));
      signal.value = value / 2;
      if (value % 2 == 0)
        check (vkSignalSemaphore (device, &signal));
    }
  printf ("%.0f\n", (now_ns () - start) / (double) n_submits);
  signal.value = n_submits;
  check (vkSignalSemaphore (device, &signal));
  check (vkQueueWaitIdle (queue));
}

static void
load_level (void)
{
  VkDeviceMemory level = allocate (16 * MIB);

  check (vkBindBufferMemory (device, create_buffer ("navmesh", MIB, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, NULL),
                             allocate (MIB), 0));
  usleep (30000);
  vkFreeMemory (device, level, NULL);
}

/* For each line of input a level is loaded and left, and it leaks a buffer. A number in the line asks for so
 * many passing allocations too. */
static void
play_on_request (void)
{
  char line[16];

  open_device (NULL, false);

  VkDeviceMemory first = allocate (2 * MIB);

  puts ("ready");
  fflush (stdout);
  while (fgets (line, sizeof line, stdin) != NULL)
    {
      for (long count = strtol (line, NULL, 10); count > 0; count--)
        vkFreeMemory (device, allocate (4096), NULL);
      load_level ();
      puts ("loaded");
      fflush (stdout);
    }
  vkFreeMemory (device, first, NULL);
}

const Scene timed_scenes[] = {
  { "timed", play_timed },           { "suspended", play_suspended },
  { "multiview", play_multiview },   { "wait-before-signal", play_wait_before_signal },
  { "on-request", play_on_request }, { NULL },
};
