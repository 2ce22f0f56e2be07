# The Cell worker, on the software model of the SDK's calls.
file(GLOB spe_sources CONFIGURE_DEPENDS accel/spe/*.c accel/spe/model/*.c)
target_sources(tela_internals PRIVATE ${spe_sources})
target_compile_definitions(tela_internals PRIVATE TELA_HAVE_SPE)

# The SPE's program joins the host's kernels for 128-bit vectors, which it calls.
file(GLOB spu_sources CONFIGURE_DEPENDS accel/spe/spu/*.spu.c)
foreach(target simd_portable_4 simd_portable_8)
  target_sources(${target} PRIVATE ${spu_sources})
endforeach()
foreach(target tela_internals simd_portable_4 simd_portable_8)
  target_include_directories(${target} PRIVATE accel/spe/model)
endforeach()
