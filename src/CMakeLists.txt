# One library per folder. A folder sees the headers of only the folders that it links, so includes can point
# only down this list.
function(weir_room name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  set(headers ${CMAKE_CURRENT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${headers}/${name} SYMBOLIC)
  add_library(weir_${name} STATIC ${sources})
  target_include_directories(weir_${name} PUBLIC ${headers})
  target_link_libraries(weir_${name} ${ARGN})
endfunction()

weir_room(base PUBLIC fmt::fmt Threads::Threads PRIVATE FastFloat::fast_float ICU::uc simdutf::simdutf utf8proc::utf8proc
  SQLite3::SQLite3)
weir_room(table PUBLIC weir_base PRIVATE PkgConfig::xxhash)
weir_room(functions PUBLIC weir_table PRIVATE pcre2::pcre2-8-shared simdjson::simdjson utf8proc::utf8proc)
weir_room(lang PUBLIC weir_functions)
weir_room(eval PUBLIC weir_lang)
weir_room(io PUBLIC weir_table PRIVATE Arrow::arrow_shared Parquet::parquet_shared
  AdbcDriverManager::adbc_driver_manager_shared EXPAT::EXPAT MINIZIP::minizip simdjson::simdjson SQLite3::SQLite3 ${READSTAT})
weir_room(check PUBLIC weir_eval)
weir_room(transform PUBLIC weir_eval)
weir_room(diff PUBLIC weir_table)
weir_room(profile PUBLIC weir_table PRIVATE weir_lang)
weir_room(score PUBLIC weir_check)
weir_room(report PUBLIC weir_check weir_diff weir_profile weir_score weir_transform PRIVATE nlohmann_json::nlohmann_json)
weir_room(store PUBLIC weir_score PRIVATE nlohmann_json::nlohmann_json)
weir_room(project PUBLIC weir_diff weir_io weir_store weir_transform PRIVATE weir_profile nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
weir_room(sas PUBLIC weir_check weir_transform weir_io)
weir_room(cli PUBLIC weir_project weir_report weir_sas PRIVATE CLI11::CLI11 indicators::indicators)
target_compile_definitions(weir_cli PRIVATE WEIR_VERSION="${PROJECT_VERSION}")

add_executable(weir main.cpp)
target_link_libraries(weir PRIVATE weir_cli)
