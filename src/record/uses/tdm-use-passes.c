/* SPDX-License-Identifier: MIT */

/* Attachments, and whether a pass gives up what was in them. */

#include "uses/tdm-commands.h"

#define ALL_ASPECTS (VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)

/* The aspects of an attachment that are given up. */
typedef struct
{
  VkImageAspectFlags everywhere; /* by an undefined layout */
  VkImageAspectFlags in_area;    /* by what is loaded */
} Loss;

typedef struct
{
  Loss loss;
  bool is_drawn_to;   /* otherwise Vulkan ignores what the pass says of loading it */
  uint32_t view_mask; /* of the subpasses that draw to it */
} Attachment;

typedef struct
{
  TdmTracked tracked;
  uint32_t n_attachments;
  Attachment attachments[];
} RenderPass;

typedef struct
{
  TdmTracked tracked;
  uint32_t n_layers;
  uint32_t n_views; /* 0 if it is imageless */
  VkImageView views[];
} Framebuffer;

/* The part of an attachment that a pass draws to. That is never more than one mip level. */
typedef struct
{
  VkRect2D area;
  uint32_t n_layers; /* from the first on */
} Reach;

static Reach
get_reach (VkRect2D area, uint32_t n_layers, uint32_t view_mask)
{
  uint32_t n_first_views = (uint32_t) __builtin_ctzll (~(uint64_t) view_mask);

  return (Reach){ .area = area, .n_layers = view_mask != 0 ? n_first_views : n_layers };
}

static bool
replaces_contents (VkAttachmentLoadOp load)
{
  return load == VK_ATTACHMENT_LOAD_OP_CLEAR || load == VK_ATTACHMENT_LOAD_OP_DONT_CARE;
}

static VkImageAspectFlags
choose_aspects (bool color_and_depth, bool stencil)
{
  return (color_and_depth ? VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT : 0)
         | (stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

static Loss
get_loss (VkImageLayout layout, VkImageLayout stencil_layout, VkAttachmentLoadOp load,
          VkAttachmentLoadOp stencil_load)
{
  return (Loss){
    .everywhere =
        choose_aspects (layout == VK_IMAGE_LAYOUT_UNDEFINED, stencil_layout == VK_IMAGE_LAYOUT_UNDEFINED),
    .in_area = choose_aspects (replaces_contents (load), replaces_contents (stencil_load)),
  };
}

static RenderPass *
add_pass (TdmTracker *tracker, VkRenderPass handle, uint32_t n_attachments)
{
  RenderPass *self = tdm_tracker_add (tracker, TDM_REFERENCE (RENDER_PASS, handle),
                                      sizeof *self + n_attachments * sizeof (Attachment), NULL);

  if (self != NULL)
    self->n_attachments = n_attachments;
  return self;
}

static void
note_drawing (RenderPass *self, uint32_t attachment, uint32_t view_mask)
{
  if (attachment >= self->n_attachments)
    return;
  self->attachments[attachment].is_drawn_to = true;
  self->attachments[attachment].view_mask |= view_mask;
}

/* For a subpass of either version, whose fields have the same names. */
#define NOTE_SUBPASS(self, subpass, view_mask)                                                               \
  do                                                                                                         \
    {                                                                                                        \
      for (uint32_t color = 0; color < (subpass).colorAttachmentCount; color++)                              \
        {                                                                                                    \
          note_drawing ((self), (subpass).pColorAttachments[color].attachment, (view_mask));                 \
          if ((subpass).pResolveAttachments != NULL)                                                         \
            note_drawing ((self), (subpass).pResolveAttachments[color].attachment, (view_mask));             \
        }                                                                                                    \
      if ((subpass).pDepthStencilAttachment != NULL)                                                         \
        note_drawing ((self), (subpass).pDepthStencilAttachment->attachment, (view_mask));                   \
    }                                                                                                        \
  while (false)

static uint32_t
get_view_mask (const VkRenderPassCreateInfo *info, uint32_t subpass)
{
  const VkRenderPassMultiviewCreateInfo *multiview =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);

  return multiview != NULL && subpass < multiview->subpassCount ? multiview->pViewMasks[subpass] : 0;
}

static VkResult
use_CreateRenderPass (VkDevice device, const VkRenderPassCreateInfo *info,
                      const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateRenderPass) (device, info, allocator, handle);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;

  RenderPass *self = add_pass (tracker, *handle, info->attachmentCount);

  for (uint32_t i = 0; self != NULL && i < info->attachmentCount; i++)
    {
      const VkAttachmentDescription *attachment = &info->pAttachments[i];

      self->attachments[i].loss = get_loss (attachment->initialLayout, attachment->initialLayout,
                                            attachment->loadOp, attachment->stencilLoadOp);
    }
  for (uint32_t i = 0; self != NULL && i < info->subpassCount; i++)
    NOTE_SUBPASS (self, info->pSubpasses[i], get_view_mask (info, i));
  tdm_recorder_leave ();
  return result;
}

static VkResult
use_CreateRenderPass2 (VkDevice device, const VkRenderPassCreateInfo2 *info,
                       const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateRenderPass2) (device, info, allocator, handle);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;

  RenderPass *self = add_pass (tracker, *handle, info->attachmentCount);

  for (uint32_t i = 0; self != NULL && i < info->attachmentCount; i++)
    {
      const VkAttachmentDescription2 *attachment = &info->pAttachments[i];
      const VkAttachmentDescriptionStencilLayout *stencil =
          tdm_find_in_chain (attachment->pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);

      self->attachments[i].loss =
          get_loss (attachment->initialLayout,
                    stencil != NULL ? stencil->stencilInitialLayout : attachment->initialLayout,
                    attachment->loadOp, attachment->stencilLoadOp);
    }
  for (uint32_t i = 0; self != NULL && i < info->subpassCount; i++)
    NOTE_SUBPASS (self, info->pSubpasses[i], info->pSubpasses[i].viewMask);
  tdm_recorder_leave ();
  return result;
}

static VkResult
use_CreateFramebuffer (VkDevice device, const VkFramebufferCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkFramebuffer *handle)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateFramebuffer) (device, info, allocator, handle);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;

  uint32_t n_views = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
  Framebuffer *self = tdm_tracker_add (tracker, TDM_REFERENCE (FRAMEBUFFER, *handle),
                                       sizeof *self + n_views * sizeof (VkImageView), NULL);

  if (self != NULL)
    {
      self->n_layers = info->layers;
      self->n_views = n_views;
      for (uint32_t i = 0; i < n_views; i++)
        self->views[i] = info->pAttachments[i];
    }
  tdm_recorder_leave ();
  return result;
}

/* A pass that clears one tile of an atlas keeps the rest. */
static bool
covers (VkRect2D area, const TdmImageShape *shape)
{
  return area.offset.x == 0 && area.offset.y == 0 && area.extent.width >= shape->extent.width
         && area.extent.height >= shape->extent.height;
}

/* Before the pass's step. */
static void
note_loss (TdmCommands *self, const TdmTracker *tracker, VkImageView handle, Loss loss, Reach reach)
{
  const TdmView *view = tdm_tracker_find (tracker, TDM_REFERENCE (IMAGE_VIEW, handle));
  const TdmFollowed *image = view != NULL && view->is_whole ? tdm_tracker_find (tracker, view->viewed) : NULL;

  if (image == NULL || image->shape.n_levels > 1 || image->shape.n_layers > reach.n_layers)
    return;

  VkImageAspectFlags lost = loss.everywhere | (covers (reach.area, &image->shape) ? loss.in_area : 0);

  if ((image->shape.aspects & ~lost) == 0)
    tdm_commands_discard (self, view->viewed);
}

static void
attach (TdmCommands *self, VkImageView view)
{
  tdm_commands_touch (self, TDM_REFERENCE (IMAGE_VIEW, view), TDM_ACCESS_ANY);
}

static void
begin_pass (TdmCommands *self, const TdmTracker *tracker, const VkRenderPassBeginInfo *info)
{
  const VkRenderPassAttachmentBeginInfo *imageless =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  const Framebuffer *framebuffer = tdm_tracker_find (tracker, TDM_REFERENCE (FRAMEBUFFER, info->framebuffer));
  const RenderPass *pass = tdm_tracker_find (tracker, TDM_REFERENCE (RENDER_PASS, info->renderPass));

  if (framebuffer == NULL || pass == NULL)
    {
      self->is_blind = true;
      return;
    }

  bool is_imageless = framebuffer->n_views == 0 && imageless != NULL;
  const VkImageView *views = is_imageless ? imageless->pAttachments : framebuffer->views;
  uint32_t n_views = is_imageless ? imageless->attachmentCount : framebuffer->n_views;

  for (uint32_t i = 0; i < TDM_MIN (n_views, pass->n_attachments); i++)
    {
      const Attachment *attachment = &pass->attachments[i];
      Loss loss = attachment->loss;

      if (!attachment->is_drawn_to)
        loss.in_area = 0;
      note_loss (self, tracker, views[i], loss,
                 get_reach (info->renderArea, framebuffer->n_layers, attachment->view_mask));
    }
  tdm_commands_begin_step (self);
  for (uint32_t i = 0; i < n_views; i++)
    attach (self, views[i]);
}

static bool
is_replaced (const VkRenderingAttachmentInfo *attachment)
{
  return attachment != NULL && attachment->imageView != VK_NULL_HANDLE
         && replaces_contents (attachment->loadOp);
}

static void
note_rendering_losses (TdmCommands *self, const TdmTracker *tracker, const VkRenderingInfo *info)
{
  bool replaces_depth = is_replaced (info->pDepthAttachment);
  bool replaces_stencil = is_replaced (info->pStencilAttachment);
  const VkRenderingAttachmentInfo *either =
      replaces_depth ? info->pDepthAttachment : info->pStencilAttachment;
  Loss all = { .in_area = ALL_ASPECTS };
  Reach reach = get_reach (info->renderArea, info->layerCount, info->viewMask);

  for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
    {
      const VkRenderingAttachmentInfo *color = &info->pColorAttachments[i];

      if (is_replaced (color))
        note_loss (self, tracker, color->imageView, all, reach);
      if (color->imageView != VK_NULL_HANDLE && color->resolveMode != VK_RESOLVE_MODE_NONE)
        note_loss (self, tracker, color->resolveImageView, all, reach);
    }
  if (replaces_depth || replaces_stencil)
    note_loss (self, tracker, either->imageView,
               (Loss){ .in_area = choose_aspects (replaces_depth, replaces_stencil) }, reach);
}

static void
attach_with_resolve (TdmCommands *self, const VkRenderingAttachmentInfo *attachment)
{
  if (attachment == NULL)
    return;
  attach (self, attachment->imageView);
  if (attachment->resolveMode != VK_RESOLVE_MODE_NONE)
    attach (self, attachment->resolveImageView);
}

static void
begin_rendering (TdmCommands *self, const TdmTracker *tracker, const VkRenderingInfo *info)
{
  const VkRenderingFragmentShadingRateAttachmentInfoKHR *rates =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
  const VkRenderingFragmentDensityMapAttachmentInfoEXT *densities =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);

  /* A pass that is resumed is still the same, and loads nothing. */
  if (!(info->flags & VK_RENDERING_RESUMING_BIT))
    {
      note_rendering_losses (self, tracker, info);
      tdm_commands_begin_step (self);
    }
  for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
    attach_with_resolve (self, &info->pColorAttachments[i]);
  attach_with_resolve (self, info->pDepthAttachment);
  attach_with_resolve (self, info->pStencilAttachment);
  if (rates != NULL)
    attach (self, rates->imageView);
  if (densities != NULL)
    attach (self, densities->imageView);
}

/* clang-format off */
TDM_DEFINE_DESTROY_HOOK (DestroyRenderPass, RENDER_PASS)
TDM_DEFINE_DESTROY_HOOK (DestroyFramebuffer, FRAMEBUFFER)

TDM_DEFINE_COMMAND_HOOK (CmdBeginRenderPass, (const VkRenderPassBeginInfo *info, VkSubpassContents contents),
  (info, contents), begin_pass (self, tracker, info))
TDM_DEFINE_COMMAND_HOOK (CmdBeginRenderPass2, (const VkRenderPassBeginInfo *info, const VkSubpassBeginInfo *subpass),
  (info, subpass), begin_pass (self, tracker, info))
TDM_DEFINE_COMMAND_HOOK (CmdBeginRendering, (const VkRenderingInfo *info), (info),
  begin_rendering (self, tracker, info))

const TdmHook tdm_use_pass_hooks[] = { TDM_USE_PASS_CALLS (TDM_LIST_USE_HOOK) { NULL } };
/* clang-format on */
