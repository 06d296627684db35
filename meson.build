project(
  'tidemark',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.tidemark.Tidemark'
layer_dir = get_option('libdir') / 'tidemark'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

if host_machine.endian() != 'little' or cc.sizeof('void *') < 8
  error('Tidemark needs a 64-bit little-endian machine')
endif

add_project_arguments(
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wdouble-promotion',
    '-Wduplicated-branches',
    '-Wduplicated-cond',
    '-Wfloat-conversion',
    '-Wformat=2',
    '-Wlogical-op',
    '-Wmissing-declarations',
    '-Wmissing-prototypes',
    '-Wold-style-definition',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Tidemark"',
  '-DGETTEXT_PACKAGE="tidemark"',
  '-DTDM_APP_ID="@0@"'.format(app_id),
  '-DTDM_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  language: 'c',
)

gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
json_dep = dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system')
zstd_dep = dependency('libzstd', version: '>= 1.4', include_type: 'system')
pangocairo_dep = dependency('pangocairo', include_type: 'system')
math_dep = cc.find_library('m')

subdir('src')
subdir('data')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
