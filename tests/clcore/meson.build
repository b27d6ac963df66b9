test('clcore', executable('clcore-test',
  'median_network_test.cpp', 'pace_test.cpp', 'plan_test.cpp', 'transfer_test.cpp',
  dependencies: [clcore_dep, gtest_dep]), suite: 'clcore', timeout: 120)
