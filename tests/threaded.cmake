# What `./dev tsan` builds and runs: the tests of threaded code, and the program with its writers.
set(threaded accel_team spe_mailboxes spe_worker physics_repeatability contact_collisions
  package_side_by_side)
list(TRANSFORM threaded PREPEND test_ OUTPUT_VARIABLE programs)
add_custom_target(threaded_tests)
add_dependencies(threaded_tests tela ${programs})

foreach(backend openmp spe)
  add_test(NAME run_${backend} COMMAND tela run sphere --backend ${backend} --threads 3 --frames 12
    --set cloths.0.grid.particles=18 --set cloths.0.detail.levels=1
    --format obj,ply,pc2,usd,png --size 160x90 -o run_${backend} --overwrite)
  list(APPEND threaded run_${backend})
endforeach()
set_tests_properties(${threaded} PROPERTIES LABELS threaded)
