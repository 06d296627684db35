datadir = get_option('datadir')
man1_dir = get_option('mandir') / 'man1'
completion_dir = datadir / 'bash-completion' / 'completions'

make_sample = executable('make-sample', 'make-sample.c', dependencies: rmv_writer_dep)
custom_target(
  'sample',
  output: 'sample.rmv',
  command: [make_sample, '@OUTPUT@'],
  install: true,
  install_dir: datadir / 'tidemark',
)

custom_target(
  input: 'man/tidemark-cli.1.in',
  output: 'tidemark-cli.1',
  command: [find_program('man/fill-page.py'), cli, '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: man1_dir,
)
install_data('completion/tidemark-cli', install_dir: completion_dir)

if not get_option('gui')
  subdir_done()
endif

configure_file(
  input: 'man/tidemark.1.in',
  output: 'tidemark.1',
  configuration: {'VERSION': meson.project_version()},
  install_dir: man1_dir,
)
install_data('completion/tidemark', install_dir: completion_dir)

# The manual, which F1 shows. The program in the build tree finds it through a link.
manual = meson.project_source_root() / 'docs'
install_subdir(manual, install_dir: datadir / 'tidemark' / 'help', strip_directory: true)
run_command('ln', '-sfn', manual, meson.current_build_dir() / 'help', check: true)

# The input's suffix, the output's, its type and its folder.
foreach file : [
  ['.desktop.in', '.desktop', 'desktop', 'applications'],
  ['.metainfo.xml.in', '.metainfo.xml', 'xml', 'metainfo'],
  ['.mime.xml.in', '.xml', 'xml', 'mime' / 'packages'],
]
  i18n.merge_file(
    input: app_id + file[0],
    output: app_id + file[1],
    type: file[2],
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: datadir / file[3],
  )
endforeach

foreach size, suffix : {'scalable': '.svg', 'symbolic': '-symbolic.svg'}
  install_data(
    meson.project_source_root() / 'src' / 'app' / 'icons' / size / 'apps' / app_id + suffix,
    install_dir: datadir / 'icons' / 'hicolor' / size / 'apps',
  )
endforeach

install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0' / 'schemas')
# For the program in the build tree.
gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
