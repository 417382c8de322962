option(VEGBAKE_SPNG "Read PNG files of any size, with libspng" ON)
option(VEGBAKE_OPENEXR "Read EXR files with DWA, B44 or PXR24 compression, with OpenEXR" ON)
option(VEGBAKE_TIFF "Read TIFF and GeoTIFF files, with libtiff" ON)
option(VEGBAKE_GEOTIFF "Understand a GeoTIFF's projection and units, with libgeotiff" ON)

vegbake_module(image USES core world io LIBRARIES nlohmann_json::nlohmann_json)

target_include_directories(vegbake_image SYSTEM PRIVATE ${STB_INCLUDE_DIR})
set_source_files_properties(stb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
                                               COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/w,-w>)
# stb's JPEG decoder overflows its integers on a damaged file. This makes that wrap, and so be defined.
if(NOT MSVC)
  set_property(SOURCE stb.cpp APPEND PROPERTY COMPILE_OPTIONS -fwrapv)
endif()

vegbake_link(image tinyexr tinyexr.h LoadEXRImageFromMemory)
vegbake_link(image deflate libdeflate.h libdeflate_crc32 OPTION LIBDEFLATE)
vegbake_link(image spng spng.h SPNG_FMT_G8 OPTION SPNG)
vegbake_link(image OpenEXR openexr.h openexr_decode OPTION OPENEXR)  # From version 3.1.
if(TARGET vegbake::OpenEXR)
  set(vegbake_OpenEXRCore_INCLUDE_DIR ${vegbake_OpenEXR_INCLUDE_DIR})
  vegbake_link(image OpenEXRCore openexr.h openexr_decode)
  find_path(vegbake_Imath_INCLUDE_DIR ImathBox.h PATH_SUFFIXES Imath REQUIRED)
  target_include_directories(vegbake_image SYSTEM PRIVATE ${vegbake_Imath_INCLUDE_DIR})
endif()
vegbake_link(image tiff tiffio.h TIFFClientOpenExt OPTION TIFF)  # From version 4.5.
if(NOT TARGET vegbake::tiff)
  set(VEGBAKE_GEOTIFF OFF)
endif()
# Few worlds need these two, and loading them with all that they need takes longer than a small bake.
vegbake_link(image geotiff geo_normalize.h GTIFGetDefn OPTION GEOTIFF ON_DEMAND)
if(TARGET vegbake::geotiff)
  vegbake_link(image proj proj.h proj_create_from_database ON_DEMAND)
endif()

# Whoever uses the module may ask what it reads.
get_target_property(definitions vegbake_image COMPILE_DEFINITIONS)
target_compile_definitions(vegbake_image INTERFACE ${definitions})
