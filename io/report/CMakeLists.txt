fdtd_layer(report PUBLIC fdtd_run PRIVATE fdtd_files nlohmann_json::nlohmann_json fmt::fmt)
target_compile_definitions(fdtd_report PRIVATE FDTD_VERSION="${PROJECT_VERSION}")
