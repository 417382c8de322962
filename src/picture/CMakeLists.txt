vegbake_module(picture USES core world io)
target_include_directories(vegbake_picture PRIVATE ${PROJECT_SOURCE_DIR}/src)
