/* SPDX-License-Identifier: MIT */

#include "tdm-environment.h"

#include "tdm-record-protocol.h"
#include "tdm-symbols.h"

static void
prepend (GSubprocessLauncher *launcher, const char *variable, const char *separator, const char *item)
{
  const char *old = g_subprocess_launcher_getenv (launcher, variable);
  g_autofree char *list = g_strjoin (separator, item, old != NULL && *old != '\0' ? old : NULL, NULL);

  g_subprocess_launcher_setenv (launcher, variable, list, TRUE);
}

static void
choose_mesa_for_egl (GSubprocessLauncher *launcher)
{
  for (const char *const *folder = g_get_system_data_dirs (); *folder != NULL; folder++)
    {
      g_autofree char *path = g_build_filename (*folder, "glvnd", "egl_vendor.d", "50_mesa.json", NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        g_subprocess_launcher_setenv (launcher, "__EGL_VENDOR_LIBRARY_FILENAMES", path, FALSE);
    }
}

/* Without a GPU, Zink refuses a software Vulkan driver unless it is told to take one. */
static void
use_zink (GSubprocessLauncher *launcher)
{
  g_subprocess_launcher_setenv (launcher, "MESA_LOADER_DRIVER_OVERRIDE", "zink", TRUE);
  g_subprocess_launcher_setenv (launcher, "__GLX_VENDOR_LIBRARY_NAME", "mesa", TRUE);
  choose_mesa_for_egl (launcher);
  if (!g_file_test ("/dev/dri", G_FILE_TEST_EXISTS) && !g_file_test ("/dev/nvidiactl", G_FILE_TEST_EXISTS))
    g_subprocess_launcher_setenv (launcher, "LIBGL_ALWAYS_SOFTWARE", "1", FALSE);
}

/* DXVK and vkd3d-proton pass names on only when asked, and Steam's container sees only some folders. */
static void
prepare_for_proton (GSubprocessLauncher *launcher, const char *output)
{
  g_autofree char *folder = g_path_get_dirname (output);

  g_subprocess_launcher_setenv (launcher, "DXVK_DEBUG", "markers", FALSE);
  prepend (launcher, "VKD3D_CONFIG", ",", "debug_utils");
  prepend (launcher, "PRESSURE_VESSEL_FILESYSTEMS_RW", ":", folder);
}

void
tdm_environment_set_up (GSubprocessLauncher *launcher, const TdmRecordingOptions *options, const char *layer,
                        const char *output, const char *socket_name)
{
  if (tdm_symbol_servers_get () != NULL)
    g_subprocess_launcher_setenv (launcher, TDM_ENV_SYMBOL_SERVERS, tdm_symbol_servers_get (), TRUE);
  for (size_t i = 0; options->variables != NULL && options->variables[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (options->variables[i], "=", 2);

      g_subprocess_launcher_setenv (launcher, parts[0], parts[1], TRUE);
    }
  /* The loader ignores the additional path once the whole path is set. */
  if (g_subprocess_launcher_getenv (launcher, "VK_LAYER_PATH") != NULL)
    prepend (launcher, "VK_LAYER_PATH", ":", layer);
  else
    prepend (launcher, "VK_ADD_LAYER_PATH", ":", layer);
  prepend (launcher, "VK_INSTANCE_LAYERS", ":", TDM_LAYER_NAME);
  g_subprocess_launcher_setenv (launcher, TDM_ENV_OUTPUT, output, TRUE);
  g_subprocess_launcher_setenv (launcher, TDM_ENV_LAUNCHER, socket_name, TRUE);
  if (options->stacks)
    g_subprocess_launcher_setenv (launcher, TDM_ENV_STACKS, "1", TRUE);
  if (options->gpu_times)
    g_subprocess_launcher_setenv (launcher, TDM_ENV_GPU_TIMES, "1", TRUE);
  if (options->uses)
    g_subprocess_launcher_setenv (launcher, TDM_ENV_USES, "1", TRUE);
  /* The validation layer would fall silent after a few repeats of a message. */
  g_subprocess_launcher_setenv (launcher, "VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0", FALSE);
  prepare_for_proton (launcher, output);
  if (options->opengl)
    use_zink (launcher);
}
