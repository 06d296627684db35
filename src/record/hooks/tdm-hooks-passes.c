/* SPDX-License-Identifier: MIT */

/* Render passes, and the views and framebuffers that lead from them to their images. */

#include "gpu-times/tdm-stamps.h"
#include "hooks/tdm-hooks.h"

#include <stdio.h>
#include <stdlib.h>

/* The views of all subpasses together. @info is either kind of a render pass's create info. */
static uint32_t
count_views (const VkBaseInStructure *info)
{
  const VkRenderPassMultiviewCreateInfo *multiview =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  uint32_t mask = 0;

  if (info->sType == VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2)
    {
      const VkRenderPassCreateInfo2 *pass = (const VkRenderPassCreateInfo2 *) info;

      for (uint32_t i = 0; i < pass->subpassCount; i++)
        mask |= pass->pSubpasses[i].viewMask;
    }
  else if (multiview != NULL)
    for (uint32_t i = 0; i < multiview->subpassCount; i++)
      mask |= multiview->pViewMasks[i];
  return (uint32_t) __builtin_popcount (mask);
}

void
tdm_object_note_attachments (TdmObject *self, const void *info)
{
  const VkFramebufferCreateInfo *framebuffer = info;

  if (self->type == VK_OBJECT_TYPE_RENDER_PASS)
    self->n_views = count_views (info);
  if (self->type == VK_OBJECT_TYPE_IMAGE_VIEW)
    self->viewed = ((const VkImageViewCreateInfo *) info)->image;
  if (self->type == VK_OBJECT_TYPE_FRAMEBUFFER && !(framebuffer->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT)
      && (self->views = calloc (framebuffer->attachmentCount + 1, sizeof (VkImageView))) != NULL)
    for (uint32_t i = 0; i < framebuffer->attachmentCount; i++)
      self->views[i] = framebuffer->pAttachments[i];
}

/* A pass without a name goes by its size. Returns the command buffer's work with the lock held, or NULL
 * without it. */
static TdmWorkList *
begin_group (const TdmDevice *device, VkCommandBuffer handle, VkRenderPass pass, VkExtent2D extent,
             VkRenderingFlags flags, uint32_t view_mask)
{
  TdmWorkList *work = tdm_objects_get_work (device, handle);
  char name[32];

  if (work != NULL)
    tdm_stamps_enter_pass (device, handle, work, flags, (uint32_t) __builtin_popcount (view_mask));
  if (work == NULL || !tdm_recorder_lock ())
    return NULL;
  const TdmObject *named = tdm_objects_find (device, VK_OBJECT_TYPE_RENDER_PASS, TDM_HANDLE (pass));

  if (named != NULL && named->n_views > 0)
    work->timing.n_views = named->n_views;
  snprintf (name, sizeof name, "%u×%u", extent.width, extent.height);
  tdm_work_list_begin (work, TDM_WORK_RENDER_PASS,
                       named != NULL && named->name != 0
                           ? named->name
                           : tdm_journal_define_text (tdm_recorder_get_journal (), name));
  return work;
}

static void
attach (TdmWorkList *work, const TdmDevice *device, VkImageView handle)
{
  const TdmObject *view = tdm_objects_find (device, VK_OBJECT_TYPE_IMAGE_VIEW, TDM_HANDLE (handle));
  const TdmObject *image =
      view != NULL ? tdm_objects_find (device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (view->viewed)) : NULL;

  if (image != NULL)
    tdm_work_list_attach (work, image->number, image->name, image->size);
}

static const TdmDevice *
record_pass (VkCommandBuffer handle, const VkRenderPassBeginInfo *info, VkSubpassContents contents)
{
  const TdmDevice *device = tdm_device_of (handle);
  const VkRenderPassAttachmentBeginInfo *imageless =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  TdmWorkList *work = begin_group (
      device, handle, info->renderPass, info->renderArea.extent,
      contents != VK_SUBPASS_CONTENTS_INLINE ? VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT : 0, 0);

  if (work == NULL)
    return device;

  const TdmObject *framebuffer =
      tdm_objects_find (device, VK_OBJECT_TYPE_FRAMEBUFFER, TDM_HANDLE (info->framebuffer));

  for (const VkImageView *view = framebuffer != NULL ? framebuffer->views : NULL;
       view != NULL && *view != VK_NULL_HANDLE; view++)
    attach (work, device, *view);
  for (uint32_t i = 0; imageless != NULL && i < imageless->attachmentCount; i++)
    attach (work, device, imageless->pAttachments[i]);
  tdm_recorder_leave ();
  return device;
}

static void
begin_pass (VkCommandBuffer handle, const VkRenderPassBeginInfo *info, VkSubpassContents contents)
{
  record_pass (handle, info, contents)->CmdBeginRenderPass (handle, info, contents);
}

static void
begin_pass2 (VkCommandBuffer handle, const VkRenderPassBeginInfo *info, const VkSubpassBeginInfo *subpass)
{
  record_pass (handle, info, subpass->contents)->CmdBeginRenderPass2 (handle, info, subpass);
}

static void
attach_with_resolve (TdmWorkList *work, const TdmDevice *device, const VkRenderingAttachmentInfo *attachment)
{
  if (attachment == NULL)
    return;
  attach (work, device, attachment->imageView);
  if (attachment->resolveMode != VK_RESOLVE_MODE_NONE)
    attach (work, device, attachment->resolveImageView);
}

static void
begin_rendering (VkCommandBuffer handle, const VkRenderingInfo *info)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work =
      begin_group (device, handle, VK_NULL_HANDLE, info->renderArea.extent, info->flags, info->viewMask);

  if (work != NULL)
    {
      for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        attach_with_resolve (work, device, &info->pColorAttachments[i]);
      attach_with_resolve (work, device, info->pDepthAttachment);
      attach_with_resolve (work, device, info->pStencilAttachment);
      tdm_recorder_leave ();
    }
  device->CmdBeginRendering (handle, info);
}

static const TdmDevice *
record_subpass (VkCommandBuffer handle, VkSubpassContents contents)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work != NULL)
    work->timing.takes_only_secondaries = contents != VK_SUBPASS_CONTENTS_INLINE;
  return device;
}

static void
next_subpass (VkCommandBuffer handle, VkSubpassContents contents)
{
  record_subpass (handle, contents)->CmdNextSubpass (handle, contents);
}

static void
next_subpass2 (VkCommandBuffer handle, const VkSubpassBeginInfo *begin, const VkSubpassEndInfo *end)
{
  record_subpass (handle, begin->contents)->CmdNextSubpass2 (handle, begin, end);
}

/* After the driver's call, so that the pass's time has its stores in it. */
static void
record_end (VkCommandBuffer handle)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work == NULL)
    return;
  tdm_stamps_leave_pass (device, handle, work);
  tdm_work_list_end (work, TDM_WORK_RENDER_PASS);
}

static void
end_pass (VkCommandBuffer handle)
{
  tdm_device_of (handle)->CmdEndRenderPass (handle);
  record_end (handle);
}

static void
end_pass2 (VkCommandBuffer handle, const VkSubpassEndInfo *subpass)
{
  tdm_device_of (handle)->CmdEndRenderPass2 (handle, subpass);
  record_end (handle);
}

static void
end_rendering (VkCommandBuffer handle)
{
  tdm_device_of (handle)->CmdEndRendering (handle);
  record_end (handle);
}

static void
end_rendering2 (VkCommandBuffer handle, const void *info)
{
  tdm_device_of (handle)->CmdEndRendering2 (handle, info);
  record_end (handle);
}

const TdmHook tdm_pass_hooks[] = {
  TDM_HOOK (CmdNextSubpass, next_subpass),       TDM_HOOK (CmdNextSubpass2, next_subpass2),

  TDM_HOOK (CmdBeginRenderPass, begin_pass),     TDM_HOOK (CmdBeginRenderPass2, begin_pass2),
  TDM_HOOK (CmdBeginRendering, begin_rendering), TDM_HOOK (CmdEndRenderPass, end_pass),
  TDM_HOOK (CmdEndRenderPass2, end_pass2),       TDM_HOOK (CmdEndRendering, end_rendering),
  TDM_HOOK (CmdEndRendering2, end_rendering2),   { NULL },
};
