fdtd_layer(report PUBLIC fdtd_run PRIVATE nlohmann_json::nlohmann_json fmt::fmt)
