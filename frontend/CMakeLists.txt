find_package(ICU REQUIRED COMPONENTS uc i18n GLOBAL)

# An object library, because steps register themselves and nothing refers to them.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ktrc_frontend OBJECT ${sources})
compile_by_folder(ktrc_frontend ${sources})
target_link_libraries(ktrc_frontend PUBLIC ktrc_ir XercesC::XercesC ICU::uc ICU::i18n)
target_precompile_headers(ktrc_frontend PRIVATE ${KTRC_STANDARD_HEADERS} step.h)
