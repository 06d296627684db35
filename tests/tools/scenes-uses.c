/* SPDX-License-Identifier: MIT */

/* Each way to use a resource, or only to seem to. A resource's name starts with its right use. */

#include <signal.h>

#include "use-kit.h"

#define SIDE 16
#define TARGET_SIDE 1024
#define N_FRAMES 50
#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define SAMPLED VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
#define ONE ((const uint32_t[]){ 1, 0 })

static const VkImageSubresourceLayers layer = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1 };
static const VkExtent3D texel = { .width = 1, .height = 1, .depth = 1 };
static const VkImageSubresourceRange whole = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                               .levelCount = 1,
                                               .layerCount = 1 };

static Picture
prepare (VkCommandBuffer commands, const char *name)
{
  Picture picture = make_picture (name, SIDE);

  give_up (commands, picture);
  return picture;
}

static VkDescriptorSet
make_set_of (const Program *program, Picture picture)
{
  VkDescriptorSet set = make_set (program);

  write_views (set, 0, 0, 1, &picture.view);
  return set;
}

static void
copy_image (VkCommandBuffer commands, Picture from, Picture to)
{
  vkCmdCopyImage (commands, from.image, GENERAL, to.image, GENERAL, 1,
                  &(VkImageCopy){ .srcSubresource = layer, .dstSubresource = layer, .extent = texel });
}

static void
transfer (VkCommandBuffer commands)
{
  VkBufferImageCopy region = { .imageSubresource = layer, .imageExtent = texel };
  VkOffset3D corner = { .x = 1, .y = 1, .z = 1 };
  VkBuffer source = make_buffer ("seen: copied from", TRANSFER_BUFFER);

  prepare (commands, "never: only in a barrier");
  vkCmdCopyBuffer2 (commands,
                    INFO (CopyBufferInfo2, COPY_BUFFER_INFO_2, .srcBuffer = source,
                          .dstBuffer = make_buffer ("seen: copied to", TRANSFER_BUFFER), .regionCount = 1,
                          .pRegions = INFO (BufferCopy2, BUFFER_COPY_2, .size = 4)));
  vkCmdFillBuffer (commands, make_buffer ("seen: filled", TRANSFER_BUFFER), 0, 4, 0);
  vkCmdUpdateBuffer (commands, make_buffer ("seen: updated", TRANSFER_BUFFER), 0, 4, "abc");
  vkCmdCopyBufferToImage (commands, make_buffer ("seen: uploaded from", TRANSFER_BUFFER),
                          prepare (commands, "seen: uploaded to").image, GENERAL, 1, &region);
  vkCmdCopyImageToBuffer (commands, prepare (commands, "seen: read back from").image, GENERAL,
                          make_buffer ("seen: read back to", TRANSFER_BUFFER), 1, &region);
  copy_image (commands, prepare (commands, "seen: image copied from"),
              prepare (commands, "seen: image copied to"));
  vkCmdBlitImage (commands, prepare (commands, "seen: blitted from").image, GENERAL,
                  prepare (commands, "seen: blitted to").image, GENERAL, 1,
                  &(VkImageBlit){ .srcSubresource = layer,
                                  .srcOffsets[1] = corner,
                                  .dstSubresource = layer,
                                  .dstOffsets[1] = corner },
                  VK_FILTER_NEAREST);
  vkCmdClearColorImage (commands, prepare (commands, "seen: cleared").image, GENERAL,
                        &(VkClearColorValue){ 0 }, 1, &whole);
}

static VkBuffer
make_arguments (const char *name)
{
  VkBuffer buffer = create_buffer (name, 4096, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, NULL);
  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties properties;
  VkDeviceMemory memory;
  uint32_t type = 0;
  uint32_t *words;

  vkGetBufferMemoryRequirements (device, buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties (gpu, &properties);
  while (!(properties.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    type++;
  check (vkAllocateMemory (
      device,
      INFO (MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type),
      NULL, &memory));
  check (vkBindBufferMemory (device, buffer, memory, 0));
  check (vkMapMemory (device, memory, 0, VK_WHOLE_SIZE, 0, (void **) &words));
  for (size_t i = 0; i < 8; i++)
    words[i] = 0;
  return buffer;
}

static void
draw (VkCommandBuffer commands, const Program *program)
{
  VkDescriptorSet drawn = make_set_of (program, prepare (commands, "seen: bound at a draw"));
  VkDescriptorSet replaced =
      make_set_of (program, prepare (commands, "never: its set is replaced before a draw"));
  VkDescriptorSet other = make_set_of (program, prepare (commands, "never: bound for compute, at a draw"));
  VkBuffer vertices = make_buffer ("seen: vertices", VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);

  vkCmdBindDescriptorSets (commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1, &other, 0, NULL);
  vkCmdBindDescriptorSets (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program->layout, 0, 1, &replaced, 0,
                           NULL);
  vkCmdBindDescriptorSets (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program->layout, 0, 1, &drawn, 0, NULL);
  begin_rendering (commands, (Picture){ 0 }, VK_ATTACHMENT_LOAD_OP_LOAD, SIDE);
  vkCmdBindPipeline (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program->graphics);
  vkCmdBindVertexBuffers (commands, 0, 1, &vertices, &(VkDeviceSize){ 0 });
  vkCmdBindIndexBuffer (commands, make_buffer ("seen: indices", VK_BUFFER_USAGE_INDEX_BUFFER_BIT), 0,
                        VK_INDEX_TYPE_UINT16);
  vkCmdDrawIndexedIndirectCount (commands, make_arguments ("seen: arguments"), 0,
                                 make_arguments ("seen: count"), 0, 1, sizeof (VkDrawIndexedIndirectCommand));
  vkCmdEndRendering (commands);
}

static VkRenderPass
make_pass (VkImageLayout from, VkAttachmentLoadOp load, bool draws)
{
  VkAttachmentDescription attachment = { .format = COLOUR,
                                         .samples = VK_SAMPLE_COUNT_1_BIT,
                                         .loadOp = load,
                                         .initialLayout = from,
                                         .finalLayout = GENERAL };
  VkSubpassDescription subpass = { .colorAttachmentCount = draws ? 1 : 0,
                                   .pColorAttachments = &(VkAttachmentReference){ .layout = GENERAL } };
  VkRenderPass pass;

  check (vkCreateRenderPass (device,
                             INFO (RenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 1,
                                   .pAttachments = &attachment, .subpassCount = 1, .pSubpasses = &subpass),
                             NULL, &pass));
  return pass;
}

static void
run_pass (VkCommandBuffer commands, VkRenderPass pass, Picture target, bool is_imageless)
{
  VkFramebufferAttachmentsCreateInfo *images = INFO (
      FramebufferAttachmentsCreateInfo, FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, .attachmentImageInfoCount = 1,
      .pAttachmentImageInfos =
          INFO (FramebufferAttachmentImageInfo, FRAMEBUFFER_ATTACHMENT_IMAGE_INFO, .usage = PICTURE_USAGE,
                .width = target.side, .height = target.side, .layerCount = 1, .viewFormatCount = 1,
                .pViewFormats = &(VkFormat){ COLOUR }));
  VkRenderPassAttachmentBeginInfo *views =
      INFO (RenderPassAttachmentBeginInfo, RENDER_PASS_ATTACHMENT_BEGIN_INFO, .attachmentCount = 1,
            .pAttachments = &target.view);
  VkFramebuffer framebuffer;

  check (vkCreateFramebuffer (device,
                              INFO (FramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO,
                                    .pNext = is_imageless ? images : NULL,
                                    .flags = is_imageless ? VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT : 0,
                                    .renderPass = pass, .attachmentCount = 1, .pAttachments = &target.view,
                                    .width = target.side, .height = target.side, .layers = 1),
                              NULL, &framebuffer));
  vkCmdBeginRenderPass (commands,
                        INFO (RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO,
                              .pNext = is_imageless ? views : NULL, .renderPass = pass,
                              .framebuffer = framebuffer,
                              .renderArea.extent = { .width = SIDE, .height = SIDE }),
                        VK_SUBPASS_CONTENTS_INLINE);
  vkCmdEndRenderPass (commands);
}

static void
attach (VkCommandBuffer commands)
{
  VkRenderPass pass = make_pass (GENERAL, VK_ATTACHMENT_LOAD_OP_LOAD, true);

  run_pass (commands, pass, prepare (commands, "seen: in a framebuffer"), false);
  run_pass (commands, pass, prepare (commands, "seen: in an imageless framebuffer"), true);
  begin_rendering (commands, prepare (commands, "seen: rendered to"), VK_ATTACHMENT_LOAD_OP_LOAD, SIDE);
  vkCmdEndRendering (commands);
}

static VkDescriptorUpdateTemplate
make_template (const Program *program, VkDescriptorUpdateTemplateType type, VkDescriptorType descriptor)
{
  VkDescriptorUpdateTemplateEntry entry = { .descriptorCount = 1,
                                            .descriptorType = descriptor,
                                            .offset = sizeof (VkDescriptorImageInfo) };
  VkDescriptorUpdateTemplate template;

  check (vkCreateDescriptorUpdateTemplate (
      device,
      INFO (DescriptorUpdateTemplateCreateInfo, DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
            .descriptorUpdateEntryCount = 1, .pDescriptorUpdateEntries = &entry, .templateType = type,
            .descriptorSetLayout = program->set_layout, .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE,
            .pipelineLayout = program->layout),
      NULL, &template));
  return template;
}

static void
describe (VkCommandBuffer commands, const Program *program)
{
  Program wide = make_program (SAMPLED, (const uint32_t[]){ 1, 2, 0 }, 0, 1);
  VkDescriptorSet row = make_set (&wide);
  VkDescriptorSet rewritten = make_set_of (program, prepare (commands, "never: overwritten in its set"));
  VkDescriptorSet copied = make_set (program);
  VkDescriptorImageInfo data[2] = {
    { .imageView = prepare (commands, "never: before a template's offset").view },
    { .imageView = prepare (commands, "seen: through a template").view, .imageLayout = GENERAL },
  };

  make_set_of (program, prepare (commands, "never: in a set that is not bound"));
  write_views (row, 0, 0, 3,
               (VkImageView[]){ prepare (commands, "seen: in a first binding").view,
                                prepare (commands, "seen: run over into the next").view,
                                prepare (commands, "never: overwritten in the next").view });
  write_views (row, 1, 1, 1, (VkImageView[]){ prepare (commands, "seen: in a second element").view });
  dispatch (commands, &wide, row);
  vkUpdateDescriptorSetWithTemplate (
      device, rewritten, make_template (program, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET, SAMPLED),
      data);
  dispatch (commands, program, rewritten);
  vkUpdateDescriptorSets (device, 0, NULL, 1,
                          INFO (CopyDescriptorSet, COPY_DESCRIPTOR_SET,
                                .srcSet = make_set_of (program, prepare (commands, "seen: through a copy")),
                                .dstSet = copied, .descriptorCount = 1));
  dispatch (commands, program, copied);
}

static void
describe_buffers (VkCommandBuffer commands)
{
  Program texels = make_program (VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, ONE, 0, 1);
  Program pushed = make_program (VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, ONE,
                                 VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 1);
  VkDescriptorSet set = make_set (&texels);
  VkDescriptorBufferInfo data[2] = {
    { .buffer = make_buffer ("seen: pushed", VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT), .range = 16 },
    { .buffer = make_buffer ("seen: pushed by a template", VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT), .range = 16 },
  };
  VkBufferView view;

  check (vkCreateBufferView (
      device,
      INFO (BufferViewCreateInfo, BUFFER_VIEW_CREATE_INFO,
            .buffer = make_buffer ("seen: through a view", VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT),
            .format = COLOUR, .range = VK_WHOLE_SIZE),
      NULL, &view));
  vkUpdateDescriptorSets (device, 1,
                          INFO (WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .descriptorCount = 1,
                                .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                .pTexelBufferView = &view),
                          0, NULL);
  dispatch (commands, &texels, set);
  vkCmdBindPipeline (commands, VK_PIPELINE_BIND_POINT_COMPUTE, pushed.compute);
  CALL (vkCmdPushDescriptorSetKHR)
  (commands, VK_PIPELINE_BIND_POINT_COMPUTE, pushed.layout, 0, 1,
   INFO (WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .pBufferInfo = data));
  vkCmdDispatchIndirect (commands, make_arguments ("seen: a dispatch's arguments"), 0);
  CALL (vkCmdPushDescriptorSetWithTemplateKHR)
  (commands,
   make_template (&pushed, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
                  VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER),
   pushed.layout, 0, data);
  dispatch (commands, &pushed, VK_NULL_HANDLE);
}

static VkCommandBuffer
make_secondary (const char *filled)
{
  VkCommandBuffer commands;

  check (vkAllocateCommandBuffers (device,
                                   INFO (CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = command_pool,
                                         .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY, .commandBufferCount = 1),
                                   &commands));
  check (vkBeginCommandBuffer (
      commands, INFO (CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                      .pInheritanceInfo = INFO (CommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO,
                                                .subpass = 0))));
  vkCmdFillBuffer (commands, make_buffer (filled, TRANSFER_BUFFER), 0, 4, 0);
  check (vkEndCommandBuffer (commands));
  return commands;
}

static VkBuffer
place (const char *name, VkDeviceSize size, VkDeviceMemory memory, VkDeviceSize offset)
{
  VkBuffer buffer = create_buffer (name, size, TRANSFER_BUFFER, NULL);

  check (vkBindBufferMemory (device, buffer, memory, offset));
  return buffer;
}

static void
hide (VkCommandBuffer commands)
{
  VkDeviceMemory twice = allocate (4096);
  VkDeviceMemory chunk = allocate (2 * MIB);

  make_buffer ("never: its address could be taken", VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
  vkGetBufferDeviceAddress (device, INFO (BufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = make_buffer ("unknown: its address is taken",
                                                                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)));
  vkCmdFillBuffer (commands, place ("seen: one of twins", 4096, twice, 0), 0, 4, 0);
  place ("seen: through its twin", 4096, twice, 0);
  vkCmdFillBuffer (commands, place ("unknown: over a chunk", 2 * MIB, chunk, 0), 0, 4, 0);
  place ("unknown: a buffer inside a chunk", 4096, chunk, 0);
}

static void
ways (void)
{
  open_for_uses (VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);

  Program program = make_program (SAMPLED, ONE, 0, 16);
  VkCommandBuffer commands = begin_commands (command_pool);
  VkCommandBuffer secondary = make_secondary ("seen: in a secondary");

  make_secondary ("never: in a secondary that is not executed");
  vkCmdFillBuffer (commands, make_buffer ("never: recorded over", TRANSFER_BUFFER), 0, 4, 0);
  check (vkEndCommandBuffer (commands));
  check (
      vkBeginCommandBuffer (commands, INFO (CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
  transfer (commands);
  draw (commands, &program);
  attach (commands);
  describe (commands, &program);
  describe_buffers (commands);
  hide (commands);
  vkCmdExecuteCommands (commands, 1, &secondary);
  submit (commands);
}

/* A command of the mock layer's, with more parameters than there are registers. */
typedef void (*Mix) (VkCommandBuffer, VkBuffer, float, uint64_t, uint32_t, uint64_t, uint32_t, uint64_t,
                     float, uint64_t, uint32_t);

static void
unknown_command (void)
{
  open_for_uses (NULL);

  Mix mix = (Mix) vkGetDeviceProcAddr (device, "vkCmdMixMOCK");
  VkCommandBuffer commands = begin_commands (command_pool);

  vkDestroyBuffer (device, make_buffer ("never: gone before", TRANSFER_BUFFER), NULL);
  mix (commands, make_buffer ("unknown: given to it", TRANSFER_BUFFER), 0.5f, 1, 2, 3, 4, 5, 6.5f, 7, 8);
  submit (commands);
  make_buffer ("unknown: alive when it is submitted again", TRANSFER_BUFFER);
  resubmit (commands);
  make_buffer ("never: made afterwards", TRANSFER_BUFFER);
  submit (begin_commands (command_pool));
}

static void
killed_while_using (void)
{
  open_for_uses (NULL);

  Program program = make_program (SAMPLED, ONE, 0, 1);
  VkCommandBuffer commands = begin_commands (command_pool);

  dispatch (commands, &program, make_set_of (&program, prepare (commands, "seen: to the last")));
  prepare (commands, "never: only in a barrier");
  submit (commands);
  for (int frame = 0; frame < N_FRAMES; frame++)
    resubmit (commands);
  raise (SIGKILL);
}

/* Three targets follow each other, and the third could be the first. Each of the others has a reason why it
 * cannot share. A frame has two submits. */
static void
frame_graph (void)
{
  open_for_uses (NULL);

  Program program = make_program (SAMPLED, ONE, 0, 1);
  Picture first = make_picture ("cleared", TARGET_SIDE);
  Picture second = make_picture ("undefined", TARGET_SIDE);
  Picture third = make_picture ("discarded", TARGET_SIDE);
  Picture atlas = make_picture ("atlas", TARGET_SIDE);
  Picture cache = make_picture ("cache", TARGET_SIDE);
  Picture history[2] = { make_picture ("history 0", TARGET_SIDE), make_picture ("history 1", TARGET_SIDE) };
  VkRenderPass pass = make_pass (VK_IMAGE_LAYOUT_UNDEFINED, VK_ATTACHMENT_LOAD_OP_DONT_CARE, true);
  Picture idle = make_picture ("in no subpass", TARGET_SIDE);
  Picture linear = make_tiled_picture ("linear", TARGET_SIDE, VK_IMAGE_TILING_LINEAR);
  VkRenderPass idle_pass = make_pass (GENERAL, VK_ATTACHMENT_LOAD_OP_CLEAR, false);
  VkDescriptorSet reads_first = make_set_of (&program, first);
  VkCommandBuffer commands = begin_commands (command_pool);

  give_up (commands, first);
  give_up (commands, atlas);
  give_up (commands, history[1]);
  give_up (commands, idle);
  submit (commands);
  for (int frame = 0; frame < N_FRAMES; frame++)
    {
      commands = begin_commands (command_pool);
      begin_rendering (commands, atlas, VK_ATTACHMENT_LOAD_OP_CLEAR, SIDE);
      vkCmdEndRendering (commands);
      if (frame % 10 != 9)
        give_up (commands, cache);
      copy_image (commands, atlas, cache);
      begin_rendering (commands, first, VK_ATTACHMENT_LOAD_OP_DONT_CARE, TARGET_SIDE);
      vkCmdEndRendering (commands);
      submit (commands);
      commands = begin_commands (command_pool);
      run_pass (commands, pass, second, false);
      dispatch (commands, &program, reads_first);
      give_up (commands, third);
      copy_image (commands, second, third);
      run_pass (commands, idle_pass, idle, false);
      run_pass (commands, pass, linear, false);
      give_up (commands, history[frame % 2]);
      copy_image (commands, history[1 - frame % 2], history[frame % 2]);
      submit (commands);
      end_frame ();
    }
}

#define N_PICTURES 12
#define N_SETS 4
#define N_SLOTS 3
#define N_RANDOM_SUBMITS 600

/* What the recorder should find out, kept the plain way. Submits count from 1. */
typedef struct
{
  Picture picture;
  int number;
  int first;
  int last;
} Tally;

static void
note_use (Tally *tally, int number)
{
  if (tally->first == 0)
    tally->first = number;
  tally->last = number;
}

static void
renew (Tally *tally)
{
  static int n_made;
  char name[16];

  if (tally->number != 0)
    {
      printf ("%d %d %d\n", tally->number, tally->first, tally->last);
      destroy_picture (tally->picture);
    }
  snprintf (name, sizeof name, "%d", ++n_made);
  *tally = (Tally){ .picture = make_picture (name, SIDE), .number = n_made };
}

static uint32_t
pick (uint32_t count)
{
  return (uint32_t) (random () % count);
}

/* Prints the name, first submit and last submit of each image. Sets rest for long times, so that runs end. */
static void
random_uses (void)
{
  const char *seed = getenv ("SEED");
  Tally tallies[N_PICTURES] = { 0 };
  Tally *slots[N_SETS][N_SLOTS] = { 0 };
  VkDescriptorSet sets[N_SETS];
  bool is_drawn[N_SETS] = { true };

  srandom (seed != NULL ? strtoul (seed, NULL, 10) : 0);
  open_for_uses (NULL);

  Program program = make_program (SAMPLED, (const uint32_t[]){ N_SLOTS, 0 }, 0, N_SETS);

  for (size_t i = 0; i < N_PICTURES; i++)
    renew (&tallies[i]);
  for (size_t i = 0; i < N_SETS; i++)
    sets[i] = make_set (&program);
  for (int number = 1; number <= N_RANDOM_SUBMITS; number++)
    {
      VkCommandBuffer commands = begin_commands (command_pool);
      Tally *tally = &tallies[pick (N_PICTURES)];
      uint32_t set = pick (N_SETS);
      uint32_t slot = pick (N_SLOTS);
      uint32_t other = (set + 1) % N_SETS;

      switch (pick (16))
        {
        case 0:
          is_drawn[set] = !is_drawn[set];
          break;
        case 1:
          for (size_t i = 0; i < (size_t) N_SETS * N_SLOTS; i++)
            if (slots[i / N_SLOTS][i % N_SLOTS] == tally)
              slots[i / N_SLOTS][i % N_SLOTS] = NULL;
          renew (tally);
          break;
        case 2:
          vkCmdClearColorImage (commands, tally->picture.image, GENERAL, &(VkClearColorValue){ 0 }, 1,
                                &whole);
          note_use (tally, number);
          break;
        case 3:
          check (vkFreeDescriptorSets (device, program.pool, 1, &sets[set]));
          sets[set] = make_set (&program);
          for (size_t i = 0; i < N_SLOTS; i++)
            slots[set][i] = NULL;
          break;
        case 4:
          vkUpdateDescriptorSets (device, 0, NULL, 1,
                                  INFO (CopyDescriptorSet, COPY_DESCRIPTOR_SET, .srcSet = sets[other],
                                        .srcArrayElement = slot, .dstSet = sets[set], .descriptorCount = 1));
          slots[set][0] = slots[other][slot];
          break;
        case 5:
        case 6:
        case 7:
          /* As the set stands at the submit: the mock layer allows a write after the bind. */
          dispatch (commands, &program, is_drawn[set] ? sets[set] : VK_NULL_HANDLE);
          write_views (sets[set], 0, slot, 1, &tally->picture.view);
          slots[set][slot] = tally;
          break;
        default:
          break;
        }
      for (size_t i = 0; i < N_SETS; i++)
        if (is_drawn[i])
          dispatch (commands, &program, sets[i]);
      for (size_t i = 0; i < (size_t) N_SETS * N_SLOTS; i++)
        if (is_drawn[i / N_SLOTS] && slots[i / N_SLOTS][i % N_SLOTS] != NULL)
          note_use (slots[i / N_SLOTS][i % N_SLOTS], number);
      submit (commands);
    }
  for (size_t i = 0; i < N_PICTURES; i++)
    renew (&tallies[i]);
}

const Scene use_scenes[] = {
  { .name = "ways", .play = ways },
  { .name = "unknown-command", .play = unknown_command },
  { .name = "killed-while-using", .play = killed_while_using },
  { .name = "frame-graph", .play = frame_graph },
  { .name = "random-uses", .play = random_uses },
  { .name = NULL },
};
