/* SPDX-License-Identifier: MIT */

/* Render passes, and the views and framebuffers that lead from them to their images. */

#include "tdm-hooks.h"

#include <stdio.h>
#include <stdlib.h>

void
tdm_object_note_attachments (TdmObject *self, const void *info)
{
  const VkFramebufferCreateInfo *framebuffer = info;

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
begin_group (const TdmDevice *device, VkCommandBuffer handle, VkRenderPass pass, VkExtent2D extent)
{
  TdmWorkList *work = tdm_objects_get_work (device, handle);
  char name[32];

  if (work == NULL || !tdm_recorder_lock ())
    return NULL;
  const TdmObject *named = tdm_objects_find (device, VK_OBJECT_TYPE_RENDER_PASS, TDM_HANDLE (pass));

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
record_pass (VkCommandBuffer handle, const VkRenderPassBeginInfo *info)
{
  const TdmDevice *device = tdm_device_of (handle);
  const VkRenderPassAttachmentBeginInfo *imageless =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  TdmWorkList *work = begin_group (device, handle, info->renderPass, info->renderArea.extent);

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
  record_pass (handle, info)->CmdBeginRenderPass (handle, info, contents);
}

static void
begin_pass2 (VkCommandBuffer handle, const VkRenderPassBeginInfo *info, const VkSubpassBeginInfo *subpass)
{
  record_pass (handle, info)->CmdBeginRenderPass2 (handle, info, subpass);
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
  TdmWorkList *work = begin_group (device, handle, VK_NULL_HANDLE, info->renderArea.extent);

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

static void
end_pass (VkCommandBuffer handle)
{
  tdm_record_group_end (handle, TDM_WORK_RENDER_PASS)->CmdEndRenderPass (handle);
}

static void
end_pass2 (VkCommandBuffer handle, const VkSubpassEndInfo *subpass)
{
  tdm_record_group_end (handle, TDM_WORK_RENDER_PASS)->CmdEndRenderPass2 (handle, subpass);
}

static void
end_rendering (VkCommandBuffer handle)
{
  tdm_record_group_end (handle, TDM_WORK_RENDER_PASS)->CmdEndRendering (handle);
}

static void
end_rendering2 (VkCommandBuffer handle, const void *info)
{
  tdm_record_group_end (handle, TDM_WORK_RENDER_PASS)->CmdEndRendering2 (handle, info);
}

const TdmHook tdm_pass_hooks[] = {

  TDM_HOOK (CmdBeginRenderPass, begin_pass),     TDM_HOOK (CmdBeginRenderPass2, begin_pass2),
  TDM_HOOK (CmdBeginRendering, begin_rendering), TDM_HOOK (CmdEndRenderPass, end_pass),
  TDM_HOOK (CmdEndRenderPass2, end_pass2),       TDM_HOOK (CmdEndRendering, end_rendering),
  TDM_HOOK (CmdEndRendering2, end_rendering2),   { NULL },
};
