test('compose', executable('compose-test', 'compose_test.cpp', 'plan_test.cpp', dependencies: [clcompose_dep, gtest_dep]),
  suite: 'clcore', timeout: 120)
test('clcore', executable('clcore-test', 'median_network_test.cpp', 'pace_test.cpp', 'transfer_test.cpp',
  'user_text_test.cpp', dependencies: [clcore_dep, gtest_dep]), suite: 'clcore', timeout: 120)
test('layers', find_program('check-layers'), workdir: meson.project_source_root(), suite: 'clcore')
