# test_units.py runs each of these.
foreach name : ['axis', 'maps', 'viewport']
  executable('test-' + name, 'test-' + name + '.c', dependencies: timeline_dep)
endforeach
executable('test-treemap', 'test-treemap.c', dependencies: snapshot_dep)
executable('test-diff', 'test-diff.c', dependencies: compare_dep)
